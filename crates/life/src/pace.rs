//! Moving a universe on, by whichever engine is doing better.
//!
//! Tiles take a time that is easy to foresee. HashLife may be a million times faster or ten times
//! slower, and only trying tells. So HashLife goes first, and runs until it has fallen behind what
//! tiles would have done by a small share of the whole job. Then tiles take over, and HashLife gets
//! another try once they have run for many times what the last try lost.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use num_bigint::BigUint;

use crate::card::{Card, Dense};
use crate::hashlife::Step;
use crate::memo::Memos;
use crate::memory;
use crate::tiles::{BYTES_PER_TILE, Snapshot, Tiles};
use crate::universe::Universe;

/// How often the watcher is called, by default.
pub(crate) const SLICE: Duration = Duration::from_millis(100);
/// The share of the job's time on tiles that HashLife may lose.
const PATIENCE: f64 = 0.15;
/// Tiles run for this many times what HashLife lost, before it tries again.
const PENANCE: f64 = 12.0;
/// HashLife's first step is 2 to this power, and each may be twice the last.
const FIRST_POWER: u64 = 5;
/// A step that collects garbage more often than this is redoing lost work, and is halved.
const MAX_COLLECTIONS: u64 = 64;
/// A first guess at the seconds that one thread takes for a generation of a tile, under Life.
const TILE_SECONDS: f64 = 1.5e-7;
/// Turning a tile from and into a tree takes as long as this many generations.
const CONVERSION: f64 = 60.0;
/// A board is compared with its past once in this many generations.
const COMPARISON: u64 = 128;

/// How to move a universe on. The result is the same; tests and benchmarks choose.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Method {
    /// Whichever is faster, from moment to moment.
    #[default]
    Fastest,
    /// HashLife, unless there is a board.
    HashLife,
    /// Tiles, unless they would not fit.
    Tiles,
}

/// How far a run has got.
pub struct Progress<'a> {
    /// The last generation completed.
    pub generation: &'a BigUint,
    /// The bytes in use.
    pub memory: u64,
}

/// Called several times a second. If it returns `false`, the run stops at a whole generation.
pub type Watch<'a> = dyn FnMut(Progress) -> bool + 'a;

/// What has been learnt about the engines, kept from one call to the next.
pub(crate) struct Pace {
    pub method: Method,
    /// How often the watcher is called.
    pub slice: Duration,
    /// HashLife's next step is at most 2 to this power.
    power: u64,
    /// The cells as an engine holds them, in at most one of these two ways.
    tiles: Option<Tiles>,
    pub dense: Option<Dense>,
    /// The tree's generation, while the engine's cells are ahead of it.
    behind: Option<BigUint>,
    /// It plays in place of the other engines.
    pub card: Option<Arc<dyn Card>>,
    /// The guessed seconds for a generation of a tile, and the share of tiles that were awake.
    tile_seconds: f64,
    activity: f64,
    /// The seconds that HashLife is behind tiles, and that tiles are still to run for.
    lag: f64,
    penance: f64,
    /// A job shorter than this is not worth another try.
    worthwhile: f64,
    memos: Memos,
    /// The parity of the generations that the tree's futures start from.
    are_futures_odd: bool,
}

impl Pace {
    pub fn new(method: Method, slice: Duration, cost_of_rule: f64, memory: u64) -> Self {
        let tile_seconds = TILE_SECONDS * cost_of_rule;
        Self {
            method,
            slice,
            power: FIRST_POWER,
            tiles: None,
            dense: None,
            behind: None,
            card: None,
            tile_seconds,
            activity: 1.0,
            lag: 0.0,
            penance: 0.0,
            worthwhile: 0.0,
            memos: Memos::new(cost_of_rule, memory),
            are_futures_odd: false,
        }
    }

    /// With the same choices, and nothing learnt.
    pub fn afresh(&self, cost_of_rule: f64, memory: u64) -> Self {
        Self { card: self.card.clone(), ..Self::new(self.method, self.slice, cost_of_rule, memory) }
    }

    /// To be called when the tree's cells are changed.
    pub fn forget_cells(&mut self) {
        (self.tiles, self.dense) = (None, None);
    }
}

/// One call's goal and watcher.
pub(crate) struct Run<'a, 'w> {
    goal: BigUint,
    watch: &'a mut Watch<'w>,
    watched: Instant,
    slice: Duration,
    is_stopped: bool,
}

impl Run<'_, '_> {
    /// The generations that are still to play, or as many as 64 bits can count.
    pub fn left_from(&self, generation: &BigUint) -> u64 {
        u64::try_from(&self.goal - generation).unwrap_or(u64::MAX)
    }

    pub fn next_report(&self) -> Instant {
        Instant::now() + self.slice
    }

    pub fn report(&mut self, generation: &BigUint, memory: u64) {
        if self.watched.elapsed() >= self.slice {
            self.is_stopped = !(self.watch)(Progress { generation, memory });
            self.watched = Instant::now();
        }
    }
}

fn approximately(number: &BigUint) -> f64 {
    u64::try_from(number).map_or(1e20, |number| number as f64)
}

impl Universe {
    /// Plays `generations`, and says whether it got to the end before `watch` stopped it.
    pub fn advance(&mut self, generations: &BigUint, watch: &mut Watch) -> Result<bool> {
        let is_done = self.run_ahead(generations, watch);
        self.catch_up().and(is_done)
    }

    /// The same, but the tree may be left behind, until [`Self::catch_up`].
    pub(crate) fn run_ahead(&mut self, generations: &BigUint, watch: &mut Watch) -> Result<bool> {
        let run = &mut Run {
            goal: &self.generation + generations,
            watch,
            watched: Instant::now(),
            slice: self.pace.slice,
            is_stopped: false,
        };
        while self.generation < run.goal && !run.is_stopped {
            if self.tree.root == 0 {
                self.generation = run.goal.clone();
            } else if let Some(card) = self.pace.card.clone() {
                self.on_card(&*card, run)?;
            } else if self.rule.board().is_some() {
                self.on_tiles(run, f64::INFINITY)?;
            } else {
                self.pace.power = self.on_the_plane(run, self.pace.power)?;
            }
        }
        Ok(self.generation == run.goal)
    }

    /// A stretch on tiles, or a step of HashLife of up to 2^`power`. Returns the next such power.
    fn on_the_plane(&mut self, run: &mut Run, power: u64) -> Result<u64> {
        let left = &run.goal - &self.generation;
        // Taking the low bits first keeps small steps from coming last, when the pattern is largest.
        let power = power.min(left.trailing_zeros().unwrap_or(0));
        let tiles =
            if self.pace.method == Method::HashLife { f64::INFINITY } else { self.tile_count() };
        let fits = self.tree.level <= 60
            && tiles * (BYTES_PER_TILE as f64) < self.tree.store.limit as f64 / 2.0;
        let threads = (0.8 * rayon::current_num_threads() as f64).min(tiles / 60.0).max(1.0);
        let per_generation =
            self.pace.tile_seconds * (tiles * self.pace.activity).max(1.0) / threads;
        let conversion = CONVERSION * TILE_SECONDS * tiles;
        let job = approximately(&left) * per_generation;

        if fits && self.pace.method == Method::Tiles {
            self.on_tiles(run, f64::INFINITY)?;
        } else if fits && (self.pace.penance > 0.0 || job < self.pace.worthwhile) {
            self.on_tiles(
                run,
                self.pace.penance.max(job.min(self.pace.worthwhile)) + PENANCE * conversion,
            )?;
        } else {
            let patience = if fits { PATIENCE * job + conversion } else { f64::INFINITY };
            self.catch_up()?;
            let (start, expected) = (Instant::now(), 2f64.powi(power as i32) * per_generation);
            let (is_done, collections) =
                self.by_hashlife(run, power, expected + patience - self.pace.lag)?;
            let lag = self.pace.lag + start.elapsed().as_secs_f64()
                - if is_done { expected } else { 0.0 };
            self.pace.lag = lag.max(0.0);
            if !run.is_stopped && (!is_done || lag > patience) {
                self.pace.penance = PENANCE * std::mem::take(&mut self.pace.lag);
                self.pace.worthwhile = self.pace.penance;
            }
            let next = if collections > MAX_COLLECTIONS {
                power.saturating_sub(1)
            } else {
                power + u64::from(is_done && collections < MAX_COLLECTIONS / 8)
            };
            return Ok(next.max(FIRST_POWER));
        }
        Ok(FIRST_POWER)
    }

    /// About how many tiles the pattern covers.
    fn tile_count(&self) -> f64 {
        let held = self.pace.tiles.as_ref().map(|tiles| tiles.count() as f64);
        held.unwrap_or_else(|| 1.3 * self.tree.occupied(7))
    }

    /// Works on a step of 2^`power` generations while `go_on` gives deadlines. Says if it was done.
    pub(crate) fn step_by_hashlife(
        &mut self,
        power: u32,
        mut go_on: impl FnMut(&Self) -> Option<Instant>,
    ) -> Result<bool> {
        self.pace.forget_cells();
        let is_odd = self.kernel.alternates() && self.generation.bit(0);
        if power > 0 && std::mem::replace(&mut self.pace.are_futures_odd, is_odd) != is_odd {
            self.tree.store.forget_futures();
        }
        let step = Step::begin(&mut self.tree, power, is_odd)?;
        while let Some(deadline) = go_on(self) {
            if step.resume(&mut self.tree, &self.kernel, &self.pace.memos, self.simd, deadline)? {
                self.generation += BigUint::from(1u8) << power;
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Tries a step for about `seconds`. Says if it was done, and how often it collected garbage.
    fn by_hashlife(&mut self, run: &mut Run, power: u64, seconds: f64) -> Result<(bool, u64)> {
        let (start, before) = (Instant::now(), self.tree.store.collections);
        let collections = |universe: &Self| universe.tree.store.collections - before;
        let is_done = self.step_by_hashlife(power as u32, |universe| {
            run.report(&universe.generation, universe.tree.store.bytes());
            let left = (seconds - start.elapsed().as_secs_f64()).min(run.slice.as_secs_f64());
            let is_thrashing = power > FIRST_POWER && collections(universe) > MAX_COLLECTIONS;
            (left > 0.0 && !run.is_stopped && !is_thrashing)
                .then(|| Instant::now() + Duration::from_secs_f64(left))
        })?;
        Ok((is_done, collections(self)))
    }

    /// Plays on tiles for about `seconds`, and leaves the tree behind.
    fn on_tiles(&mut self, run: &mut Run, seconds: f64) -> Result<()> {
        let (start, limit, is_board) =
            (Instant::now(), self.tree.store.limit, self.rule.board().is_some());
        let (mut tiles, room) = self.take_tiles()?;
        let (mut generation, mut cycle) = (self.generation.clone(), Cycle::default());
        while generation < run.goal && !run.is_stopped && tiles.bytes() <= room {
            let spent = start.elapsed().as_secs_f64();
            if spent >= seconds && generation > self.generation {
                break;
            }
            let deadline = Instant::now()
                + Duration::from_secs_f64((seconds - spent).clamp(0.0, run.slice.as_secs_f64()));
            let left = run.left_from(&generation);
            let wanted =
                if is_board { left.min(COMPARISON - cycle.played % COMPARISON) } else { left };
            let played = tiles.advance(&self.kernel, generation.bit(0), wanted, deadline, room);
            generation += played;
            if let Some(period) = is_board.then(|| cycle.find(&tiles, played, left, room)).flatten()
            {
                generation += (&run.goal - &generation) / period * period;
            }
            run.report(&generation, tiles.bytes());
        }

        let is_out_of_room = generation < run.goal && tiles.bytes() > room;
        self.pace.activity = tiles.activity().max(0.01);
        self.return_tiles(tiles, generation);
        self.pace.penance =
            if is_out_of_room { 0.0 } else { self.pace.penance - start.elapsed().as_secs_f64() };
        if is_out_of_room {
            self.catch_up()?;
            (self.pace.tiles, self.pace.method) = (None, Method::HashLife);
        }
        if is_out_of_room && is_board { Err(memory::exceeded(limit)) } else { Ok(()) }
    }

    /// The cells as tiles, and the bytes that those may grow to.
    pub(crate) fn take_tiles(&mut self) -> Result<(Tiles, u64)> {
        let limit = self.tree.store.limit;
        self.pace.dense = None;
        let tiles = match self.pace.tiles.take() {
            Some(tiles) => tiles,
            None if self.tile_count() * BYTES_PER_TILE as f64 > limit as f64 => {
                return Err(memory::exceeded(limit));
            }
            None => Tiles::new(&self.tree, &self.rule, self.simd)?,
        };
        // The old tree is kept in case the new one does not fit, but not its garbage.
        if self.pace.behind.is_none() {
            self.tree.shed()?;
        }
        // On the plane, tiles that run out of room must still leave enough for their tree.
        let sixths = if self.rule.board().is_some() { 4 } else { 3 };
        Ok((tiles, limit.saturating_sub(self.tree.store.bytes()) / 6 * sixths))
    }

    /// Takes back tiles that have reached `generation`.
    pub(crate) fn return_tiles(&mut self, tiles: Tiles, generation: BigUint) {
        self.pace.tiles = Some(tiles);
        self.run_ahead_to(generation);
    }

    /// Notes that an engine's cells have reached `generation`.
    pub(crate) fn run_ahead_to(&mut self, generation: BigUint) {
        self.pace.behind.get_or_insert(std::mem::replace(&mut self.generation, generation));
    }

    /// Brings the tree up to date, or else goes back to it.
    pub(crate) fn catch_up(&mut self) -> Result<()> {
        let limit = self.tree.store.limit;
        let tree = match (&self.pace.behind, &self.pace.tiles, &self.pace.dense) {
            (Some(_), Some(tiles), _) => {
                let room = limit.saturating_sub(tiles.bytes()).max(limit / 4);
                tiles.to_tree(room).map_err(|_| memory::exceeded(limit))
            }
            (Some(_), _, Some(dense)) => dense.to_tree(limit),
            _ => return Ok(()),
        };
        self.tree = tree.inspect_err(|_| self.fall_back())?;
        (self.tree.store.limit, self.pace.behind) = (limit, None);
        Ok(())
    }

    /// Gives up what an engine has played since the tree was up to date.
    pub(crate) fn fall_back(&mut self) {
        self.pace.forget_cells();
        self.pace.behind.take().into_iter().for_each(|generation| self.generation = generation);
    }
}

/// Brent's search for a cycle. A board has only so many states, so a long run can skip the laps.
#[derive(Default)]
struct Cycle {
    played: u64,
    past: Option<(u64, Snapshot)>,
}

impl Cycle {
    /// A number of generations after which the board is the same, once one is known.
    fn find(&mut self, tiles: &Tiles, played: u64, left: u64, room: u64) -> Option<u64> {
        self.played += played;
        if played == 0 || !self.played.is_multiple_of(COMPARISON) {
            return None;
        }
        if let Some((then, _)) = self.past.as_ref().filter(|(_, past)| tiles.matches(past)) {
            return Some(self.played - then);
        }
        if self.played.is_power_of_two() && left / 16 > self.played && 2 * tiles.bytes() < room {
            self.past = None;
            self.past = Some((self.played, tiles.snapshot()));
        }
        None
    }
}
