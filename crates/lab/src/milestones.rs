//! Noticing and dating the great events of a pond. `docs/instruments.md` gives each one's measure.

use std::collections::{BTreeMap, VecDeque};

use pondlife_bots::{Engine, Food, Occupant, World};
use serde::{Deserialize, Serialize};

use crate::statistics::is_parasite;
use crate::{Statistics, colonies};

/// The ticks between looks.
pub(crate) const SPACING: u64 = 100;
/// A way of life is established at this many bots, or at one in this many of a smaller population.
const FEW: u64 = 10;
/// The ticks for which settlement and colonies must last, and within which a crash must come.
const WHILE: u64 = 1000;
/// A population must have been this large to suffer a mass extinction.
const MASS: u64 = 100;
/// Stasis is this many spells of a [`WHILE`] that are all alike.
const SPELLS: usize = 10;
/// Booms and busts can go on for ever.
const MAX_EXTINCTIONS: usize = 100;
/// A milestone's place is in the busiest square of this side.
const BLOCK: u32 = 16;

/// A kind of milestone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Landmark {
    /// Some bots live mainly on organic matter.
    FirstScavenger,
    /// Some live mainly on other bots.
    FirstPredator,
    /// Life lasts in the sunless lower half.
    DepthsSettled,
    /// Most bots live in colonies that are strangers to each other.
    ColoniesFormed,
    /// Some bots live only on what others share.
    Parasites,
    /// The population has halved.
    MassExtinction,
    /// It is nearly back.
    Recovery,
    /// Nothing much changes any more.
    Stasis,
}

/// Something that happened.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Milestone {
    /// What.
    pub kind: Landmark,
    /// When it was first seen.
    pub tick: u64,
    /// The column and row, unless it concerns the whole world.
    pub at: Option<(u32, u32)>,
}

/// What must be remembered between looks.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Lookout {
    milestones: Vec<Milestone>,
    /// Those that have been seen at each look for less than a [`WHILE`].
    pending: Vec<Milestone>,
    /// The population at the latest looks.
    populations: VecDeque<u64>,
    /// What it was before a mass extinction that it has not recovered from.
    lost: Option<u64>,
    /// For the latest spells, the tick that each began and its diets summed over its looks.
    spells: VecDeque<(u64, [u64; Food::ALL.len()])>,
}

impl Landmark {
    /// Every kind.
    pub const ALL: [Self; 8] = [
        Self::FirstScavenger,
        Self::FirstPredator,
        Self::DepthsSettled,
        Self::ColoniesFormed,
        Self::Parasites,
        Self::MassExtinction,
        Self::Recovery,
        Self::Stasis,
    ];

    /// Its name in summaries.
    pub fn name(self) -> &'static str {
        [
            "first scavenger",
            "first predator",
            "depths settled",
            "colonies formed",
            "parasites",
            "mass extinction",
            "recovery",
            "stasis",
        ][self as usize]
    }

    /// Its name in JSON and tables.
    pub fn key(self) -> String {
        self.name().replace(' ', "_")
    }
}

impl Lookout {
    pub fn milestones(&self) -> &[Milestone] {
        &self.milestones
    }

    /// Watches the population, which costs nothing and can crash between two looks.
    pub fn glance(&mut self, world: &World<impl Engine>) {
        let (bots, peak) =
            (world.population(), self.populations.iter().copied().max().unwrap_or(0));
        let mark = |kind, at| Milestone { kind, tick: world.tick(), at };
        if peak >= MASS
            && bots <= peak / 2
            && self.count(Landmark::MassExtinction) < MAX_EXTINCTIONS
        {
            let corpses = hotspot(world, |_, held| held.genome().is_none());
            self.record(mark(Landmark::MassExtinction, corpses));
            self.lost = self.lost.or(Some(peak));
            self.populations.clear();
        } else if self.lost.take_if(|&mut lost| bots >= lost - lost / 10).is_some() {
            self.record(mark(Landmark::Recovery, None));
        }
    }

    /// Looks for all else, every [`SPACING`] ticks.
    pub fn look(&mut self, world: &World<impl Engine>, now: &Statistics) {
        self.populations.push_back(now.population);
        self.populations.drain(..self.populations.len().saturating_sub((WHILE / SPACING) as usize));

        let (size, rules) = (world.size(), world.habitat().rules());
        let is_established = |bots: u64| bots > 0 && (bots >= FEW || bots * FEW >= now.population);
        for (kind, food) in
            [(Landmark::FirstScavenger, Food::Organic), (Landmark::FirstPredator, Food::Meat)]
        {
            let place = || {
                hotspot(
                    world,
                    |_, held| matches!(held, Occupant::Bot(bot, _) if bot.main_food() == food),
                )
            };
            self.await_first(kind, now.tick, 0, || is_established(now.living_on(food)), place);
        }

        let place = || {
            hotspot(
                world,
                |_, held| matches!(held, Occupant::Bot(bot, _) if is_parasite(&bot, rules, now.tick)),
            )
        };
        self.await_first(Landmark::Parasites, now.tick, 0, || is_established(now.parasites), place);

        let middle = size.height().div_ceil(2);
        let has_depths =
            rules.sun_strength > 0 && world.habitat().strata()[middle as usize].sun == 0;
        let is_settled = || has_depths && now.deep * 100 >= u64::from(size.area());
        let place =
            || hotspot(world, |cell, held| cell >= size.cell(0, middle) && held.genome().is_some());
        self.await_first(Landmark::DepthsSettled, now.tick, WHILE, is_settled, place);

        let place = || {
            let colony = *colonies(world).first()?;
            let genome = world.get(colony.cell)?.genome()?;
            hotspot(world, |_, held| {
                held.genome().is_some_and(|other| rules.are_kin(genome, other))
            })
        };
        self.await_first(
            Landmark::ColoniesFormed,
            now.tick,
            WHILE,
            || has_colonies(world, now),
            place,
        );

        self.await_stasis(now);
    }

    /// Records a milestone the first time that its condition has held for `lasting` ticks.
    fn await_first(
        &mut self,
        kind: Landmark,
        tick: u64,
        lasting: u64,
        holds: impl FnOnce() -> bool,
        place: impl FnOnce() -> Option<(u32, u32)>,
    ) {
        let begun = self.pending.extract_if(.., |begun| begun.kind == kind).next();
        if self.count(kind) == 0 && holds() {
            let begun = begun.unwrap_or_else(|| Milestone { kind, tick, at: place() });
            if tick.saturating_sub(begun.tick) >= lasting {
                self.record(begun)
            } else {
                self.pending.push(begun)
            }
        }
    }

    fn await_stasis(&mut self, now: &Statistics) {
        let start = now.tick - now.tick % WHILE;
        if now.tick == start {
            self.spells.drain(..self.spells.len().saturating_sub(SPELLS));
            let is_news = |last: &Milestone| last.kind == Landmark::MassExtinction;
            let ended = |last: &&Milestone| is_news(last) || last.kind == Landmark::Stasis;
            if self.milestones.iter().rfind(ended).is_none_or(is_news) && self.is_static() {
                self.record(Milestone { kind: Landmark::Stasis, tick: self.spells[0].0, at: None });
            }
            self.spells.push_back((start, Default::default()));
        }
        if let Some((_, sums)) = self.spells.back_mut() {
            sums.iter_mut().zip(now.diet).for_each(|(sum, bots)| *sum = sum.saturating_add(bots));
        }
    }

    /// Whether no diet's mean differs between spells by over a twentieth of the population.
    fn is_static(&self) -> bool {
        let bots = |(_, diets): &(_, [u64; Food::ALL.len()])| {
            diets.iter().map(|&sum| u128::from(sum)).sum()
        };
        let least: u128 = self.spells.iter().map(bots).min().unwrap_or(0);
        let is_steady = |food: usize| {
            let sums = || self.spells.iter().map(|(_, diets)| u128::from(diets[food]));
            20 * (sums().max().unwrap_or(0) - sums().min().unwrap_or(0)) <= least
        };
        let is_later = |crash: &Milestone| {
            crash.kind == Landmark::MassExtinction && crash.tick >= self.spells[0].0
        };
        self.spells.len() == SPELLS
            && least > 0
            && (0..Food::ALL.len()).all(is_steady)
            && !self.milestones.iter().any(is_later)
    }

    fn count(&self, kind: Landmark) -> usize {
        self.milestones.iter().filter(|milestone| milestone.kind == kind).count()
    }

    fn record(&mut self, milestone: Milestone) {
        let earlier = self.milestones.partition_point(|other| other.tick <= milestone.tick);
        self.milestones.insert(earlier, milestone);
    }
}

/// A founder's offspring are all kin too, so there must also be two colonies that are not.
fn has_colonies(world: &World<impl Engine>, now: &Statistics) -> bool {
    let are_distinct = || {
        let colonies = colonies(world);
        let mut genomes = colonies.iter().filter_map(|colony| world.get(colony.cell)?.genome());
        let (largest, rules) = (genomes.next(), world.habitat().rules());
        largest.is_some_and(|largest| genomes.any(|other| !rules.are_kin(largest, other)))
    };
    now.colonies >= 2
        && 2 * now.colonists >= now.population
        && now.kin_contact() >= 0.8
        && are_distinct()
}

/// The place of one of the wanted occupants, where they are thickest.
fn hotspot(
    world: &World<impl Engine>,
    is_wanted: impl Fn(u32, Occupant) -> bool,
) -> Option<(u32, u32)> {
    let mut blocks = BTreeMap::new();
    for (cell, _) in world.occupants().filter(|&(cell, held)| is_wanted(cell, held)) {
        let (x, y) = world.size().place(cell);
        let off_centre = (x % BLOCK).abs_diff(BLOCK / 2) + (y % BLOCK).abs_diff(BLOCK / 2);
        let (count, central) =
            blocks.entry((y / BLOCK, x / BLOCK)).or_insert((0, (off_centre, (x, y))));
        (*count, *central) = (*count + 1, (off_centre, (x, y)).min(*central));
    }
    blocks.into_values().max_by_key(|&(count, _)| count).map(|(_, (_, place))| place)
}
