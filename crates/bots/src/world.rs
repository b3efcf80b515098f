//! A running world: its settings, its history of interventions, and an engine with its cells.

use std::ops::Range;

use anyhow::{Result, ensure};
use pondlife_io::grouped;
use xxhash_rust::xxh3::Xxh3Default;

use crate::bot::{Bot, Occupant};
use crate::dice::{Dice, Purpose};
use crate::engine::Engine;
use crate::fast::Fast;
use crate::genome::{Genes, Genome};
use crate::ground::{CERTAIN, Ground};
use crate::habitat::{DAYLIGHT, Habitat, Size};
use crate::settings::{Action, Change, Event, Order, Paint, Placing, Settings, Stroke};

/// Resting matter gets its chance to rot once in this many ticks.
const ROT_INTERVAL: u64 = 16;

/// A pond at some tick. The fast engine shares its work among the current `rayon` pool.
pub struct World<E = Fast> {
    pub(crate) history: History,
    pub(crate) engine: E,
    pub(crate) ground: Ground,
    pub(crate) tick: u64,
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

    /// Plays one tick, and returns how many bots had a turn.
    pub fn step(&mut self) -> u64 {
        self.tick += 1;
        let dice = Dice::new(self.seed, self.tick);
        let turns = self.engine.tick(&self.habitat, &self.ground, dice);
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

    /// Whether a stroke of the brush would change anything.
    pub fn is_touched_by(&self, paint: Paint, stroke: Stroke) -> bool {
        stroke.cells(self.size(), self.habitat.rules.wraps).into_iter().any(|cell| {
            let (ground, place) = (&self.ground, self.size().place(cell));
            match paint {
                Paint::Kill => self.get(cell).and_then(Occupant::genome).is_some(),
                Paint::Clear => {
                    !self.is_free(cell) || ground.has_grass(place) || ground.mark(place) > 0
                }
                Paint::Sow => !ground.has_wall(place) && !ground.has_grass(place),
                Paint::Wall | Paint::Place(_) => !ground.has_wall(place),
            }
        })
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
        self.engine.occupants(rows.start..rows.end.min(self.size().height()))
    }

    /// Each living genome, at least once.
    pub fn genomes(&self) -> impl Iterator<Item = &Genes> {
        self.engine.genomes()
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
    /// on the ground that it started with. In `chain` order they take turns as listed.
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
        for (cell, occupant) in occupants {
            world.place(cell, occupant)?;
            ring.extend((is_chain && occupant != Occupant::Resting).then_some(cell));
        }
        world.engine.set_ring(ring);
        Ok(world)
    }

    /// Fills an empty cell with something from outside, which is checked first.
    pub(crate) fn place(&mut self, cell: u32, occupant: Occupant) -> Result<()> {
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
        self.engine.put(cell, occupant);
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
        let (engine, ground) = (E::new(&habitat)?, Ground::new(habitat.size, habitat.rules.wraps)?);
        let (seed, flare_dice) = (history.seed, Dice::new(history.seed, 0));
        Ok(Self { history, engine, ground, tick: 0, habitat, seed, flare_dice })
    }

    fn is_free(&self, cell: u32) -> bool {
        self.get(cell).is_none() && !self.ground.has_wall(self.size().place(cell))
    }

    /// Builds the map's walls, and sows the first grass.
    fn lay_ground(&mut self) {
        let (size, dice, cover) =
            (self.size(), Dice::new(self.history.seed, 0), self.habitat.rules.grass_cover);
        let map = &self.history.settings.walls;
        for cell in (0..size.area()).take_while(|_| cover.scaled() > 0 || !map.is_empty()) {
            let has_grass = cover.happens(dice.roll(cell, Purpose::Sowing, 0));
            self.ground.lay(size.place(cell), has_grass, map.covers(size.place(cell), size));
        }
        self.build_walls();
    }

    /// Tells the engine of the ground's walls.
    pub(crate) fn build_walls(&mut self) {
        let size = self.size();
        let cells = 0..if self.ground.walls() > 0 { size.area() } else { 0 };
        cells
            .filter(|&cell| self.ground.has_wall(size.place(cell)))
            .for_each(|cell| self.engine.build_wall(cell));
    }

    /// After a tick's turns, grass spreads, marks fade and organic matter rots.
    fn weather(&mut self, dice: Dice) {
        let rules = &self.habitat.rules;
        if self.tick.is_multiple_of(rules.grass_interval.into()) {
            let chance = rules.grass_regrowth.scaled().min(CERTAIN) * self.habitat.light / DAYLIGHT;
            E::grow(&mut self.ground, chance, dice);
        }
        if self.tick.is_multiple_of(rules.marks_fade.into()) {
            self.ground.fade();
        }
        if rules.organic_lifetime > 0 && self.tick.is_multiple_of(ROT_INTERVAL) {
            let odds = (ROT_INTERVAL << 32) / u64::from(rules.organic_lifetime);
            let rots = |&cell: &u32| u64::from(dice.roll(cell, Purpose::Rot, 0)) < odds;
            let rotten: Vec<u32> = self.engine.resting().filter(rots).collect();
            rotten.into_iter().for_each(|cell| self.engine.clear(cell));
        }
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

    /// Places the founders: first those that have a place, then the scattered ones.
    fn found(&mut self) -> Result<()> {
        let (size, dice) = (self.size(), Dice::new(self.seed, 0));
        let mut founders = self.history.settings.founders.clone();
        founders.sort_by_key(|founder| matches!(founder.placing, Placing::Scattered(_)));
        let total: u64 = founders.iter().map(|founder| u64::from(founder.placing.count())).sum();
        ensure!(
            total + self.ground.walls() <= size.area().into(),
            "{} founders do not fit in {size} cells{}",
            grouped(total),
            if self.ground.walls() > 0 { " with those walls" } else { "" }
        );
        let mut random_cells = (0u64..).map(|n| {
            let roll = dice.roll(n as u32, Purpose::FounderPlace, (n >> 32) as u32);
            ((u64::from(roll) * u64::from(size.area())) >> 32) as u32
        });
        for founder in &founders {
            for _ in 0..founder.placing.count() {
                let cell = if let Placing::At(x, y) = founder.placing {
                    let (x, y) = (x.along(size.width()), y.along(size.height()));
                    let is_inside = x < size.width() && y < size.height();
                    ensure!(
                        is_inside,
                        "the founder at x = {x}, y = {y} is outside the {size} world"
                    );
                    let cell = size.cell(x, y);
                    ensure!(self.get(cell).is_none(), "two founders are both at x = {x}, y = {y}");
                    ensure!(
                        self.is_free(cell),
                        "the founder at x = {x}, y = {y} is in a wall; move it, or scatter some with `count`"
                    );
                    cell
                } else {
                    random_cells.find(|&cell| self.is_free(cell)).expect("an endless search")
                };
                let genome = founder
                    .genome
                    .unwrap_or_else(|| Genome::random(self.habitat.rules.length(), dice, cell));
                self.engine.put(cell, Occupant::Bot(founder.bot, &genome));
            }
        }
        Ok(())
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
            Action::Brush(paint, stroke) => self.brush(paint, stroke),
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

    /// In `chain` order, a placed bot takes the turn of what it replaces, or else goes last.
    fn brush(&mut self, paint: Paint, stroke: Stroke) {
        let (mut ring, dice) = (self.ring(), Dice::new(self.seed, self.tick));
        let acts = |held: Option<Occupant>| held.is_some_and(|held| held != Occupant::Resting);
        for cell in stroke.cells(self.size(), self.habitat.rules.wraps) {
            let place = self.size().place(cell);
            match (paint, self.get(cell)) {
                (Paint::Clear | Paint::Wall, _) => {
                    self.ground.lay(place, false, paint == Paint::Wall);
                    self.ground.set_mark(place, 0);
                    self.engine.clear(cell);
                    if paint == Paint::Wall {
                        self.engine.build_wall(cell);
                    }
                }
                _ if self.ground.has_wall(place) => {}
                (Paint::Sow, _) => self.ground.lay(place, true, false),
                (Paint::Kill, Some(Occupant::Bot(..))) => self.engine.put(cell, Occupant::Sinking),
                (Paint::Place(genome), held) if genome.length() == self.habitat.rules.length() => {
                    ring.extend((!acts(held)).then_some(cell));
                    let facing = dice.roll(cell, Purpose::PlacedFacing, 0) as u8 % 8;
                    let mut bot = Bot::founder((self.habitat.rules.energy_max + 1) / 2, 0, facing);
                    bot.past.born = self.tick as u32;
                    self.engine.put(cell, Occupant::Bot(bot, &genome));
                }
                _ => {}
            }
        }
        if self.habitat.rules.order == Order::Chain {
            ring.retain(|&cell| acts(self.get(cell)));
            self.engine.set_ring(ring);
        }
    }

    fn flare(&mut self) {
        self.flare_dice = self.flare_dice.again();
        let (rules, dice) = (&self.habitat.rules, self.flare_dice);
        let is_hit = |&cell: &u32| rules.flare_share.happens(dice.roll(cell, Purpose::FlareHit, 0));
        let hit: Vec<u32> = self.occupants().map(|(cell, _)| cell).filter(is_hit).collect();
        for cell in hit {
            if let Some(Occupant::Bot(bot, genome)) = self.engine.get(cell) {
                let genome =
                    genome.mutated(rules.flare_changes, dice, cell, Purpose::FlareMutation);
                self.engine.put(cell, Occupant::Bot(bot, &genome));
            }
        }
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
