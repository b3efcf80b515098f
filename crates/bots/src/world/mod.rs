//! A running world: its settings, its history of interventions, and an engine with its cells.

mod forces;
mod founding;
mod keeper;
mod strains;

use std::ops::Range;

use anyhow::{Result, ensure};
use hashbrown::HashMap;
use xxhash_rust::xxh3::Xxh3Default;

use crate::bot::Occupant;
use crate::dice::Dice;
use crate::engine::Engine;
use crate::fast::Fast;
use crate::ground::Ground;
use crate::habitat::{Habitat, Size};
use crate::records::{Records, Tally};
use crate::settings::{Action, Change, Event, Order, Settings};
use keeper::Keeper;

/// A pond at some tick. The fast engine shares its work among the current `rayon` pool.
pub struct World<E = Fast> {
    pub(crate) history: History,
    pub(crate) engine: Keeper<E>,
    pub(crate) ground: Ground,
    pub(crate) tick: u64,
    pub(crate) records: Records,
    habitat: Habitat,
    seed: u64,
    /// The rolls for this tick's next flare.
    flare_dice: Dice,
}

/// All that a run is a function of.
#[derive(Clone)]
pub(crate) struct History {
    pub settings: Settings,
    pub seed: u64,
    /// In order of tick. During a replay, some are still to come.
    pub interventions: Vec<Event>,
}

impl<E: Engine> World<E> {
    /// Tick 0 of a new run.
    pub fn new(settings: Settings, seed: u64) -> Result<Self> {
        Self::begin(History { settings, seed, interventions: Vec::new() })
    }

    /// Tick 0 of this run. Its interventions happen again as their ticks are reached.
    pub fn replay(self) -> Result<Self> {
        drop(self.engine);
        Self::begin(self.history)
    }

    /// Plays one tick, and returns how many bots had a turn. On a card, [`Self::check`] follows.
    pub fn step(&mut self) -> u64 {
        self.tick += 1;
        let dice = Dice::new(self.seed, self.tick);
        let turns = self.engine.tick(&self.habitat, &self.ground, dice, &mut self.records);
        self.weather(dice);
        self.arrive();
        turns
    }

    /// Makes a change now, and logs it.
    pub fn intervene(&mut self, change: Change) {
        self.apply(&change);
        let log = &mut self.history.interventions;
        let past = log.partition_point(|event| event.tick <= self.tick);
        log.insert(past, Event { tick: self.tick, change });
    }

    /// Drops the interventions that a replay has not reached yet.
    pub fn forget_future(&mut self) {
        self.history.interventions.retain(|event| event.tick <= self.tick);
    }

    /// The logged interventions and their ticks, in order, those still to come included.
    pub fn interventions(&self) -> impl DoubleEndedIterator<Item = (u64, &Change)> {
        self.history.interventions.iter().map(|event| (event.tick, &event.change))
    }

    /// The changes that its world file schedules, likewise.
    pub fn events(&self) -> impl Iterator<Item = (u64, &Change)> {
        self.history.settings.events.iter().map(|event| (event.tick, &event.change))
    }

    /// Ticks played.
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// The seed in use.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The size, and the rules in force.
    pub fn habitat(&self) -> &Habitat {
        &self.habitat
    }

    /// The grass, walls and marks.
    pub fn ground(&self) -> &Ground {
        &self.ground
    }

    /// The width and height.
    pub fn size(&self) -> Size {
        self.habitat.size
    }

    /// The number of living bots.
    pub fn population(&self) -> u64 {
        self.engine.population()
    }

    /// What is in a cell, numbered as by [`Size::cell`].
    pub fn get(&self, cell: u32) -> Option<Occupant<'_>> {
        self.engine.get(cell)
    }

    /// The occupied cells, in order.
    pub fn occupants(&self) -> impl Iterator<Item = (u32, Occupant<'_>)> {
        self.occupants_in(0..self.size().height())
    }

    /// Those of some rows, so that threads can share a world's.
    pub fn occupants_in(&self, rows: Range<u32>) -> impl Iterator<Item = (u32, Occupant<'_>)> {
        let height = self.size().height();
        self.engine.occupants(rows.start.min(height)..rows.end.min(height))
    }

    /// Births, deaths and meals so far.
    pub fn tally(&self) -> &Tally {
        &self.records.tally
    }

    /// In `chain` order, the cells of bots and sinking matter as they take turns. Else empty.
    pub fn ring(&self) -> Vec<u32> {
        self.engine.ring()
    }

    /// Settings that repeat this run from its first seed, with interventions as events.
    pub fn settings(&self) -> Settings {
        let mut settings = self.history.settings.clone();
        settings.events = self.history.timeline();
        settings
    }

    /// The settings that the run started with.
    pub fn first_settings(&self) -> &Settings {
        &self.history.settings
    }

    /// The seed that the run started with.
    pub fn first_seed(&self) -> u64 {
        self.history.seed
    }

    /// A fingerprint of the size, the contents of every cell, the ring and the ground.
    pub fn state_hash(&self) -> u64 {
        let mut hasher = Xxh3Default::new();
        let mut bytes = [self.size().width(), self.size().height()].map(u32::to_le_bytes).concat();
        for (cell, occupant) in self.occupants() {
            bytes.extend(cell.to_le_bytes());
            match occupant {
                Occupant::Bot(bot, genome) => {
                    bytes.push(if bot.mind_bytes().is_some() { 3 } else { 0 });
                    bytes.extend(bot.to_bytes());
                    bytes.extend(bot.mind_bytes().unwrap_or_default());
                    bytes.extend(genome.genes());
                }
                Occupant::Sinking => bytes.push(1),
                Occupant::Resting => bytes.push(2),
            }
            if bytes.len() > 1 << 14 {
                hasher.update(&bytes);
                bytes.clear();
            }
        }
        bytes.extend(self.ring().into_iter().flat_map(u32::to_le_bytes));
        hasher.update(&bytes);
        hasher.update(&self.ground.to_bytes().unwrap_or_default());
        hasher.digest()
    }

    /// A world at `tick` with exactly these contents, in place of founders and all that followed,
    /// on the ground that it started with. In `chain` order they take turns as listed. Bots that
    /// are given the very same genome, not just an equal one, are of one strain.
    pub fn staged<'a>(
        settings: Settings,
        seed: u64,
        tick: u64,
        occupants: impl IntoIterator<Item = (u32, Occupant<'a>)>,
    ) -> Result<Self> {
        let mut world =
            Self::empty_at(History { settings, seed, interventions: Vec::new() }, tick)?;
        world.lay_ground();
        let (mut ring, is_chain) = (Vec::new(), world.habitat.rules.order == Order::Chain);
        let mut first_cells = HashMap::new();
        for (cell, occupant) in occupants {
            let first = occupant
                .genome()
                .map(|genes| *first_cells.entry(genes.genes().as_ptr()).or_insert(cell));
            world.place(cell, occupant, first.filter(|&first| first != cell))?;
            ring.extend((is_chain && occupant != Occupant::Resting).then_some(cell));
        }
        world.engine.set_ring(ring);
        world.records.tally.placed = world.population();
        Ok(world)
    }

    /// Fills an empty cell with something from outside, which is checked first. A bot joins the
    /// strain that is in `source`, or else starts one.
    pub(crate) fn place(
        &mut self,
        cell: u32,
        occupant: Occupant,
        source: Option<u32>,
    ) -> Result<()> {
        ensure!(cell < self.size().area(), "cell {cell} is outside the world");
        ensure!(self.is_free(cell), "cell {cell} is taken");
        let (length, is_rich) = (self.habitat.rules.length(), self.habitat.is_rich);
        let is_valid = match occupant {
            Occupant::Bot(bot, genome) => {
                genome.length() == length
                    && bot.is_valid(length)
                    && (is_rich || bot.mind_bytes().is_none())
            }
            _ => true,
        };
        ensure!(is_valid, "the bot in cell {cell} is in an impossible state");
        match (occupant, source) {
            (Occupant::Bot(bot, _), Some(source)) => self.engine.put_clone(cell, bot, source),
            _ => self.engine.put(cell, occupant),
        }
        Ok(())
    }

    /// A world with nothing in it, and with the rules and seed that `history` has at `tick`.
    pub(crate) fn empty_at(history: History, tick: u64) -> Result<Self> {
        let mut world = Self::empty(history)?;
        // Changes are cheap to make again while there are no bots for them to affect.
        for event in world.history.timeline().iter().take_while(|event| event.tick <= tick) {
            world.jump_to(event.tick);
            if !matches!(event.change.0, Action::Brush(..)) {
                world.apply(&event.change);
            }
        }
        world.jump_to(tick);
        Ok(world)
    }

    fn empty(history: History) -> Result<Self> {
        history.settings.check()?;
        let habitat = Habitat::new(history.settings.size()?, history.settings.rules.clone());
        let (engine, ground) =
            (Keeper::new(E::new(&habitat)?), Ground::new(habitat.size, habitat.rules.wraps)?);
        let (seed, flare_dice) = (history.seed, Dice::new(history.seed, 0));
        Ok(Self {
            history,
            engine,
            ground,
            tick: 0,
            records: Records::default(),
            habitat,
            seed,
            flare_dice,
        })
    }

    fn is_free(&self, cell: u32) -> bool {
        self.get(cell).is_none() && !self.ground.has_wall(self.size().place(cell))
    }

    fn jump_to(&mut self, tick: u64) {
        if tick != self.tick {
            (self.tick, self.flare_dice) = (tick, Dice::new(self.seed, tick));
            self.habitat.turn_to(tick);
        }
    }

    pub(crate) fn begin(history: History) -> Result<Self> {
        let mut world = Self::empty(history)?;
        world.lay_ground();
        world.found()?;
        world.form_ring();
        world.arrive();
        Ok(world)
    }

    /// Makes the changes that are due on reaching this tick.
    fn arrive(&mut self) {
        self.flare_dice = Dice::new(self.seed, self.tick);
        self.habitat.turn_to(self.tick);
        let due = [&self.history.settings.events, &self.history.interventions].map(|events| {
            let later = &events[events.partition_point(|event| event.tick < self.tick)..];
            &later[..later.partition_point(|event| event.tick == self.tick)]
        });
        for event in due.concat() {
            self.apply(&event.change);
        }
    }

    fn apply(&mut self, change: &Change) {
        match change.0 {
            Action::Flare => self.flare(),
            Action::Brush(ref paint, stroke) => self.brush(**paint, stroke),
            Action::Seed(seed) => (self.seed, self.flare_dice) = (seed, Dice::new(seed, self.tick)),
            Action::Set(ref key, ref value) => {
                let order = self.habitat.rules.order;
                self.habitat.rules.amend(key, value);
                self.habitat.follow_rules();
                self.habitat.turn_to(self.tick);
                self.engine.adopt(&self.habitat);
                if self.habitat.rules.order != order {
                    self.form_ring();
                }
            }
        }
    }

    /// The cells of all that takes turns, in order.
    pub(crate) fn actors(&self) -> impl Iterator<Item = u32> {
        self.occupants()
            .filter(|(_, occupant)| *occupant != Occupant::Resting)
            .map(|(cell, _)| cell)
    }

    /// Starts a `chain` in cell order, or ends one.
    fn form_ring(&mut self) {
        let ring = match self.habitat.rules.order {
            Order::Chain => self.actors().collect(),
            Order::Lattice => Vec::new(),
        };
        self.engine.set_ring(ring);
    }
}

impl History {
    /// Every change in the order it is made: at each tick the file's events, then interventions.
    fn timeline(&self) -> Vec<Event> {
        let mut events = [&self.settings.events[..], &self.interventions].concat();
        events.sort_by_key(|event| event.tick);
        events
    }
}
