//! What threads share during a tick, and what each keeps to itself.

use std::sync::{RwLock, RwLockReadGuard};

use fearless_simd::Level;

use super::grid::{Cells, Site, Tag};
use super::pool::Pool;
use super::window::Frame;
use crate::dice::Dice;
use crate::genome::Genes;
use crate::ground::Ground;
use crate::habitat::{Direction, Habitat};
use crate::records::{Mutant, Origin, Tally};

pub(super) struct Tick<'a> {
    pub level: Level,
    pub habitat: &'a Habitat,
    ground: &'a Ground,
    pub dice: Dice,
    pub cells: Cells<'a>,
    steps: [i32; 8],
    /// Written only to make it grow.
    pool: RwLock<Pool>,
    is_registering: bool,
}

/// What one thread's turns have done in a tick, beyond changing cells.
#[derive(Default)]
pub(super) struct Ledger {
    pub turns: u64,
    pub tally: Tally,
    pub births: Vec<Tag>,
    pub deaths: Vec<Tag>,
    /// Bots that carry their old tag, or their parent's, until [`Player::store_mutants`].
    pub unstored: Vec<(Site, Mutant)>,
    /// Those that have been stored, if they are to be registered.
    #[expect(clippy::vec_box, reason = "each goes into the register in its box")]
    pub mutants: Vec<Box<Mutant>>,
}

/// One thread's hold on a tick.
pub(super) struct Player<'a, const RICH: bool> {
    pub frame: Frame<'a, RICH>,
    pub ledger: &'a mut Ledger,
    /// Whether to call [`Frame::prefetch`].
    pub prefetches: bool,
    lock: &'a RwLock<Pool>,
    pool: Option<RwLockReadGuard<'a, Pool>>,
    is_registering: bool,
}

const UNPOISONED: &str = "no thread has panicked";

impl Ledger {
    /// Out of line, since copying a genome would crowd the loops that play turns.
    #[inline(never)]
    pub fn note_mutant(
        &mut self,
        site: Site,
        genome: &Genes,
        parent: Tag,
        origin: Origin,
        cell: u32,
    ) {
        let (strain, genome) = (parent.strain(), genome.to_genome());
        self.unstored.push((site, Mutant { strain, parent: Some(strain), origin, cell, genome }));
    }
}

impl<'a> Tick<'a> {
    pub fn new(
        habitat: &'a Habitat,
        ground: &'a Ground,
        dice: Dice,
        cells: Cells<'a>,
        pool: Pool,
        is_registering: bool,
    ) -> Self {
        let steps = std::array::from_fn(|way| cells.layout.step(Direction::new(way as u8)));
        Self {
            level: Level::new(),
            habitat,
            ground,
            dice,
            cells,
            steps,
            pool: pool.into(),
            is_registering,
        }
    }

    pub fn player<'p, const RICH: bool>(&'p self, ledger: &'p mut Ledger) -> Player<'p, RICH> {
        assert_eq!(RICH, self.habitat.is_rich);
        let Self { habitat, ground, dice, cells, ref steps, is_registering, .. } = *self;
        let pool = self.pool.read().expect(UNPOISONED);
        let allowance = habitat.rules.genome_commands_per_turn;
        let (strata, slots) = (&habitat.strata[..], pool.slots());
        let frame = Frame { habitat, ground, strata, allowance, dice, cells, steps, slots };
        let prefetches = pool.outgrows_cache();
        Player { frame, ledger, prefetches, lock: &self.pool, pool: Some(pool), is_registering }
    }

    /// Gives the pool back.
    pub fn end(self) -> Pool {
        self.pool.into_inner().expect(UNPOISONED)
    }
}

impl<const RICH: bool> Player<'_, RICH> {
    /// Gives mutants their own genomes. It must be called before any turn can see them,
    /// and outdates copies of the frame.
    pub fn store_mutants(&mut self) {
        while let Some(&(site, ref mutant)) = self.ledger.unstored.last() {
            if let Some(tag) = self.pool.as_ref().and_then(|pool| pool.add(&mutant.genome)) {
                // SAFETY: the mutant's cell is still this thread's.
                unsafe { self.frame.cells.retag::<RICH>(site, Tag::FIRST_BOT, tag) };
                self.ledger.births.push(tag);
                if self.is_registering {
                    self.ledger.mutants.push(Mutant { strain: tag.strain(), ..*mutant }.into());
                }
                self.ledger.unstored.pop();
            } else {
                self.pool = None;
                self.lock.write().expect(UNPOISONED).grow();
                self.frame.slots = self.pool.insert(self.lock.read().expect(UNPOISONED)).slots();
            }
        }
    }
}
