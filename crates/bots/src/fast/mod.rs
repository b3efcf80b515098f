//! The fast engine. It plays the same turns as [`Plain`](crate::Plain), in a cheaper way.
//!
//! An interpreter spends its time on jumps, on comparing genomes, and on wrong guesses of which
//! command comes next. So:
//!
//! - Bots share their genome in a [`pool`], where it is decoded into a [`program`] that has its runs
//!   of jumps and turns folded away, and where [`kin`] are mostly known by their slot.
//! - The [`grid`] keeps what every turn uses small, and has a bit for each cell that takes turns, so
//!   empty water costs next to nothing.
//! - In `lattice` order, a [`sweep`] gathers about a thousand turns that cannot touch each other. A
//!   [`batch`] sorts them into [`queues`] by command, and empties each in a loop with nothing to
//!   guess.
//! - In [`chain`] order, turns go one by one.
//! - A world with many genomes outgrows the cache, so both fetch what later turns will need.

mod batch;
mod chain;
mod grid;
mod kin;
mod pool;
mod program;
mod queues;
mod sweep;
mod tick;
mod window;

use std::ops::Range;

use anyhow::Result;
use bytemuck::Zeroable;

use crate::bot::{Bot, Occupant};
use crate::dice::Dice;
use crate::engine::Engine;
use crate::genome::Genes;
use crate::ground::Ground;
use crate::habitat::Habitat;
use crate::records::{Records, Strain};
use crate::settings::Order;
use chain::Chain;
use grid::{Grid, Site, Tag};
use pool::Pool;
use sweep::{Sweep, Worker};
use tick::Tick;

/// The engine that worlds use unless told otherwise.
pub struct Fast {
    grid: Grid,
    pool: Pool,
    workers: Vec<Worker>,
    sweep: Sweep,
    chain: Chain,
    population: u64,
}

impl Fast {
    fn replace(&mut self, cell: u32, tag: Tag, bot: Bot) {
        let old = self.grid.put(cell, tag, bot);
        if tag.is_bot() {
            self.pool.retain(tag);
            self.population += 1;
        }
        if old.is_bot() {
            self.pool.release(old);
            self.population -= 1;
        }
    }

    #[inline]
    fn occupant(&self, site: Site) -> Option<Occupant<'_>> {
        match self.grid.tag(site) {
            Tag::EMPTY | Tag::WALL => None,
            Tag::SINKING => Some(Occupant::Sinking),
            Tag::RESTING => Some(Occupant::Resting),
            tag => Some(Occupant::Bot(self.grid.bot(site), self.pool.genome(tag))),
        }
    }
}

impl Engine for Fast {
    fn new(habitat: &Habitat) -> Result<Self> {
        let grid = Grid::new(habitat)?;
        // Pictures and `chain` order need this much later, when it is too late to refuse the world.
        let _room = std::hint::black_box(habitat.size.zeroed::<u64>(habitat.size.area() as usize)?);
        let (sweep, workers) = (Sweep::new(grid.layout), vec![Worker::default()]);
        Ok(Self {
            grid,
            pool: Pool::new(habitat.size.area(), habitat.rules.length()),
            workers,
            sweep,
            chain: Chain::default(),
            population: 0,
        })
    }

    fn adopt(&mut self, habitat: &Habitat) {
        if habitat.is_rich {
            self.grid.make_room_for_minds();
        }
        self.pool.forget_leaps();
    }

    fn get(&self, cell: u32) -> Option<Occupant<'_>> {
        self.occupant(self.grid.layout.site_of(cell))
    }

    fn put(&mut self, cell: u32, occupant: Occupant) {
        let (tag, bot) = match occupant {
            Occupant::Bot(bot, genome) => (self.pool.insert(genome), bot),
            Occupant::Sinking => (Tag::SINKING, Bot::zeroed()),
            Occupant::Resting => (Tag::RESTING, Bot::zeroed()),
        };
        self.replace(cell, tag, bot);
    }

    fn put_clone(&mut self, cell: u32, bot: Bot, source: u32) {
        let Strain(slot) = self.strain(source).expect("only a bot is cloned");
        self.replace(cell, Tag(slot), bot);
    }

    #[inline]
    fn strain(&self, cell: u32) -> Option<Strain> {
        Some(self.grid.tag(self.grid.layout.site_of(cell)))
            .filter(|tag| tag.is_bot())
            .map(Tag::strain)
    }

    fn clear(&mut self, cell: u32) {
        self.replace(cell, Tag::EMPTY, Bot::zeroed());
    }

    fn build_wall(&mut self, cell: u32) {
        self.replace(cell, Tag::WALL, Bot::zeroed());
    }

    fn resting(&self) -> impl Iterator<Item = u32> {
        self.grid.resting().map(|(cell, _)| cell)
    }

    fn occupants(&self, rows: Range<u32>) -> impl Iterator<Item = (u32, Occupant<'_>)> {
        self.grid.occupied(rows).filter_map(|(cell, site)| Some((cell, self.occupant(site)?)))
    }

    fn strains(&self) -> impl Iterator<Item = (&Genes, u32)> {
        self.pool.living()
    }

    fn population(&self) -> u64 {
        self.population
    }

    fn ring(&self) -> Vec<u32> {
        self.chain.ring(self.grid.layout)
    }

    fn set_ring(&mut self, ring: Vec<u32>) {
        self.chain = Chain::new(ring, self.grid.layout);
    }

    fn grow(ground: &mut Ground, chance: u32, dice: Dice) {
        ground.grow(chance, dice);
    }

    fn tick(
        &mut self,
        habitat: &Habitat,
        ground: &Ground,
        dice: Dice,
        records: &mut Records,
    ) -> u64 {
        let (cells, pool) = (self.grid.begin_tick(), std::mem::take(&mut self.pool));
        let tick = Tick::new(habitat, ground, dice, cells, pool, records.register.is_some());
        match (habitat.rules.order, habitat.is_rich) {
            (Order::Lattice, false) => self.sweep.play::<false>(&tick, &mut self.workers),
            (Order::Lattice, true) => self.sweep.play::<true>(&tick, &mut self.workers),
            (Order::Chain, false) => self.chain.play::<false>(&tick, &mut self.workers[0].ledger),
            (Order::Chain, true) => self.chain.play::<true>(&tick, &mut self.workers[0].ledger),
        }
        self.pool = tick.end();

        let ledgers = self.workers.iter_mut().map(|worker| &mut worker.ledger);
        let mutants = ledgers.flat_map(|ledger| ledger.mutants.drain(..)).collect();
        let ledgers = || self.workers.iter().map(|worker| &worker.ledger);
        records.enter(
            mutants,
            ledgers().flat_map(|ledger| &ledger.births).map(|tag| tag.strain()),
            ledgers().flat_map(|ledger| &ledger.deaths).map(|tag| tag.strain()),
        );

        // Births first: a genome's last bot may have died after its child was born elsewhere.
        self.pool.drop_taken();
        let mut turns = 0;
        for ledger in self.workers.iter_mut().map(|worker| &mut worker.ledger) {
            turns += std::mem::take(&mut ledger.turns);
            records.tally.add(std::mem::take(&mut ledger.tally));
            self.population += ledger.births.len() as u64;
            ledger.births.drain(..).for_each(|tag| self.pool.retain(tag));
        }
        for ledger in self.workers.iter_mut().map(|worker| &mut worker.ledger) {
            self.population -= ledger.deaths.len() as u64;
            ledger.deaths.drain(..).for_each(|tag| self.pool.release(tag));
        }
        turns
    }
}
