//! Parting a cluster into objects: the smallest sets of its cells that go on alone as they did
//! together. A bi-block is two, and an aircraft carrier one.
//!
//! Cells that touch, in one generation or from one to the next, are an island. Islands can affect
//! each other only by keeping a dead cell dead. So parting them is colouring them in such a way that
//! no one colour would give birth at any of those sites.

use petgraph::unionfind::UnionFind;

use super::shape::{Spot, for_neighbours, grouped};
use crate::rule::Table;

/// Some still lifes part into three or four, but not into two.
const MAX_COLOURS: u8 = 4;
/// After this many tries at a colouring, the islands are taken to be one object.
const MAX_TRIES: u32 = 1 << 16;

/// A dead cell between islands.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Site {
    /// Each island beside it, in order, and the neighbours that it gives it.
    sides: Vec<(u32, usize)>,
    /// Which of the rule's tables applies.
    parity: usize,
}

/// The first phase of each part.
pub(super) fn parts(
    phases: &[Vec<Spot>],
    displacement: Spot,
    tables: &[Table; 2],
) -> Vec<Vec<Spot>> {
    let islands = islands(phases, displacement);
    let mut sites = Vec::new();
    let is_alone = islands[0].iter().all(|&island| island == islands[0][0]);
    for (time, (phase, islands)) in phases.iter().zip(&islands).enumerate().filter(|_| !is_alone) {
        let mut sides = Vec::new();
        for (cell, &island) in phase.iter().zip(islands) {
            sides.extend((0..).zip(cell.around()).map(|(place, site)| (site, island, 1 << place)));
        }
        sides.sort_unstable();
        for sides in
            sides.chunk_by(|a, b| a.0 == b.0).filter(|sides| sides[0].1 != sides[sides.len() - 1].1)
        {
            let sides = sides
                .chunk_by(|a, b| a.1 == b.1)
                .map(|side| (side[0].1, side.iter().map(|side| side.2).sum()));
            sites.push(Site { sides: sides.collect(), parity: time % 2 });
        }
    }
    sites.sort_unstable();
    sites.dedup();

    // An island is known by the index of one of its cells in the first phase.
    let mut owners = UnionFind::new(phases[0].len());
    join_inseparable(sites, tables, &mut owners);
    grouped(islands[0].iter().map(|&island| owners.find(island)).zip(phases[0].iter().copied()))
}

/// For each cell of each phase, the first cell of the first phase that is of its island.
fn islands(phases: &[Vec<Spot>], displacement: Spot) -> Vec<Vec<u32>> {
    let starts: Vec<u32> = phases
        .iter()
        .scan(0, |next, phase| Some(std::mem::replace(next, *next + phase.len() as u32)))
        .collect();
    let mut sets = UnionFind::new(phases.iter().map(Vec::len).sum());
    let again: Vec<_> = phases[0].iter().map(|&cell| cell + displacement).collect();
    for (time, (phase, &start)) in phases.iter().zip(&starts).enumerate() {
        let next = phases.get(time + 1).map_or((&again, 0), |next| (next, starts[time + 1]));
        for (others, first) in [(phase, start), next] {
            for_neighbours(phase, others, 1, -1..=1, |a, b| {
                _ = sets.union(start + a as u32, first + b as u32)
            });
        }
    }
    let (labels, mut firsts) = (sets.into_labeling(), hashbrown::HashMap::new());
    let mut island = |index: u32| *firsts.entry(labels[index as usize]).or_insert(index);
    phases
        .iter()
        .zip(starts)
        .map(|(phase, start)| (start..start + phase.len() as u32).map(&mut island).collect())
        .collect()
}

fn join_inseparable(mut sites: Vec<Site>, tables: &[Table; 2], owners: &mut UnionFind<u32>) {
    sites.retain(|site| {
        (1..1 << site.sides.len())
            .any(|chosen| site.gives_birth(tables, |side| chosen >> side & 1 == 1))
    });
    let mut islands: Vec<u32> =
        sites.iter().flat_map(|site| &site.sides).map(|side| side.0).collect();
    islands.sort_unstable();
    islands.dedup();
    let place = |island: u32| islands.partition_point(|&other| other < island) as u32;
    let mut ties = UnionFind::new(islands.len());
    for site in &sites {
        site.sides.iter().for_each(|side| _ = ties.union(place(site.sides[0].0), place(side.0)));
    }
    let labelled = sites.into_iter().map(|site| (ties.find(place(site.sides[0].0)), site));
    for sites in grouped(labelled.collect::<Vec<_>>()) {
        let tied: Vec<u32> = islands
            .iter()
            .copied()
            .filter(|&island| ties.equiv(place(island), place(sites[0].sides[0].0)))
            .collect();
        let Some(colours) =
            (2..=MAX_COLOURS).find_map(|most| colouring(&tied, &sites, most, tables))
        else {
            tied.iter().for_each(|&island| _ = owners.union(tied[0], island));
            continue;
        };
        for colour in 0..MAX_COLOURS {
            let has = |side: &(u32, usize)| {
                colours[tied.partition_point(|&other| other < side.0)] == colour
            };
            let narrowed = sites.iter().map(|site| Site {
                sides: site.sides.iter().copied().filter(has).collect(),
                ..*site
            });
            join_inseparable(narrowed.collect(), tables, owners);
        }
    }
}

/// A colour for each island, not all the same, with which no site gives birth.
fn colouring(islands: &[u32], sites: &[Site], most: u8, tables: &[Table; 2]) -> Option<Vec<u8>> {
    let place = |island: u32| islands.partition_point(|&other| other < island);
    let mut closed_by = vec![Vec::new(); islands.len()];
    sites.iter().for_each(|site| closed_by[place(site.sides[site.sides.len() - 1].0)].push(site));
    let mut colours = vec![0];
    for _ in 0..MAX_TRIES {
        let is_barren = |site: &&Site| {
            (0..most).all(|colour| {
                !site.gives_birth(tables, |side| colours[place(site.sides[side].0)] == colour)
            })
        };
        if closed_by[colours.len() - 1].iter().all(is_barren) {
            if colours.len() < islands.len() {
                colours.push(0);
                continue;
            } else if colours.iter().any(|&colour| colour > 0) {
                return Some(colours);
            }
        }
        // Colours are first used in order, since their names make no difference.
        loop {
            let (last, highest) = (colours.pop()?, *colours.iter().max()?);
            if last <= highest && last + 1 < most {
                colours.push(last + 1);
                break;
            }
        }
    }
    None
}

impl Site {
    /// With only some of its sides, by their index.
    fn gives_birth(&self, tables: &[Table; 2], is_there: impl Fn(usize) -> bool) -> bool {
        let sides = self.sides.iter().enumerate().filter(|&(index, _)| is_there(index));
        tables[self.parity][sides.map(|(_, side)| side.1).sum::<usize>()]
    }
}
