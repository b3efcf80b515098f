//! Colonies: bots that are joined, through kin side by side or corner to corner.
//!
//! Each run of kin along a row gets a label, and labels that touch are united. Bands of rows are
//! labelled on their own threads, and then sewn together in the same way.

use pondlife_bots::{Engine, Genes, Habitat, World};

use crate::statistics::survey;

/// The fewest bots that make a colony.
pub const COLONY: u32 = 100;

/// One of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Colony {
    /// Its size.
    pub bots: u32,
    /// Its first cell.
    pub cell: u32,
}

/// A world's colonies, largest first.
pub fn colonies(world: &World<impl Engine>) -> Vec<Colony> {
    survey(world).1
}

/// The groups of kin in some rows.
#[derive(Default)]
pub(crate) struct Patches<'w> {
    /// For each label, the one that it was united with. A root has itself, and its group's totals.
    forest: Vec<(u32, Colony)>,
    first: Row<'w>,
    last: Row<'w>,
}

#[derive(Clone, Default)]
pub(crate) struct Row<'w> {
    pub y: u32,
    /// From west to east.
    pub bots: Vec<Member<'w>>,
}

#[derive(Clone, Copy)]
pub(crate) struct Member<'w> {
    pub x: u32,
    pub genome: &'w Genes,
    pub label: u32,
}

impl<'w> Patches<'w> {
    /// Takes in the next row that has bots, and leaves it empty. Returns its pairs of adjacent
    /// bots, and how many of those are kin.
    pub fn add(&mut self, row: &mut Row<'w>, habitat: &Habitat) -> (u64, u64) {
        let (size, rules, is_first) = (habitat.size(), habitat.rules(), self.forest.is_empty());
        let (mut contacts, mut kin, mut west) = (0, 0, None::<Member>);
        for bot in &mut row.bots {
            let neighbour = west.filter(|west| west.x + 1 == bot.x);
            contacts += u64::from(neighbour.is_some());
            match neighbour.filter(|west| rules.are_kin(west.genome, bot.genome)) {
                Some(west) => (bot.label, kin) = (west.label, kin + 1),
                None => {
                    bot.label = self.forest.len() as u32;
                    self.forest
                        .push((bot.label, Colony { bots: 0, cell: size.cell(bot.x, row.y) }));
                }
            }
            self.forest[bot.label as usize].1.bots += 1;
            west = Some(*bot);
        }
        if let [first, .., last] = row.bots[..]
            && last.x - first.x == size.width() - 1
        {
            contacts += 1;
            kin += u64::from(rules.are_kin(first.genome, last.genome));
            self.link(first, last, habitat);
        }
        if is_first {
            self.first = row.clone();
        }
        let above = std::mem::take(&mut self.last);
        self.sew(&above, row, habitat);
        self.last = std::mem::replace(row, above);
        row.bots.clear();
        (contacts, kin)
    }

    /// These rows, and then some lower ones.
    pub fn plus(mut self, mut lower: Self, habitat: &Habitat) -> Self {
        if self.forest.is_empty() || lower.forest.is_empty() {
            return if self.forest.is_empty() { lower } else { self };
        }
        let offset = self.forest.len() as u32;
        self.forest.extend(lower.forest.iter().map(|&(up, group)| (up + offset, group)));
        lower.first.bots.iter_mut().chain(&mut lower.last.bots).for_each(|bot| bot.label += offset);
        let above = std::mem::replace(&mut self.last, lower.last);
        self.sew(&above, &lower.first, habitat);
        self
    }

    /// When all the world's rows are in.
    pub fn finish(mut self, habitat: &Habitat) -> Vec<Colony> {
        if habitat.rules().wraps {
            let (above, below) = (std::mem::take(&mut self.last), std::mem::take(&mut self.first));
            self.sew(&above, &below, habitat);
        }
        let roots = (0..).zip(self.forest).filter(|&(label, (up, _))| label == up);
        let mut colonies: Vec<_> =
            roots.map(|(_, (_, group))| group).filter(|group| group.bots >= COLONY).collect();
        colonies.sort_by_key(|colony| (!colony.bots, colony.cell));
        colonies
    }

    /// Links the bots of two rows, if one is just above the other.
    fn sew(&mut self, above: &Row, below: &Row, habitat: &Habitat) {
        let size = habitat.size();
        if (above.y + 1) % size.height() != below.y {
            return;
        }
        let (mut near, mut linked) = (&above.bots[..], None);
        for &bot in &below.bots {
            while let [west, rest @ ..] = near
                && west.x + 1 < bot.x
            {
                near = rest;
            }
            for &other in near.iter().take_while(|other| other.x <= bot.x + 1) {
                let pair = Some((bot.label, other.label));
                if linked != pair && self.link(bot, other, habitat) {
                    linked = pair;
                }
            }
        }
        for (west, east) in [(above, below), (below, above)] {
            if let (Some(&west), Some(&east)) = (west.bots.first(), east.bots.last())
                && (west.x, east.x) == (0, size.width() - 1)
            {
                self.link(west, east, habitat);
            }
        }
    }

    /// Unites two neighbours' groups if they are kin, and says whether they are now in one.
    #[inline]
    fn link(&mut self, one: Member, other: Member, habitat: &Habitat) -> bool {
        let (a, b) = (self.root(one.label), self.root(other.label));
        let is_linked = a == b || habitat.rules().are_kin(one.genome, other.genome);
        if is_linked && a != b {
            // Labels go in order of cell, so the lower one has the group's first.
            let (kept, joined) = (a.min(b) as usize, a.max(b) as usize);
            self.forest[joined].0 = kept as u32;
            self.forest[kept].1.bots += self.forest[joined].1.bots;
        }
        is_linked
    }

    #[inline]
    fn root(&mut self, mut label: u32) -> u32 {
        loop {
            let up = self.forest[label as usize].0;
            if up == label {
                return label;
            }
            let above = self.forest[up as usize].0;
            (self.forest[label as usize].0, label) = (above, above);
        }
    }
}
