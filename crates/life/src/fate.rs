//! Running a pattern until it dies out or repeats.

use std::time::Instant;

use anyhow::Result;
use hashbrown::HashMap;
use num_bigint::{BigInt, BigUint};

use crate::pace::{Progress, Watch};
use crate::tree::Fingerprints;
use crate::universe::Universe;

/// A large pattern stops sooner than its limit of generations, after a few seconds' work: this many
/// new squares on the plane, or generations of a tile on a board.
const MAX_SQUARES: usize = 1_000_000;
const MAX_TILES: usize = 10_000_000;

/// How a run with no set length ended. The universe is left at that generation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fate {
    /// No cell is alive.
    DiesOut,
    /// The pattern is as it was `period` generations ago, moved right and down by `displacement`.
    Repeats {
        /// The generation that has come back.
        since: BigUint,
        /// 1 for a still life.
        period: u64,
        /// Always nothing on a bounded board.
        displacement: (BigInt, BigInt),
    },
    /// Neither happened in the generations allowed.
    ReachedLimit,
    /// Neither happened before the limit on work, which only a large pattern meets.
    TooLarge,
    /// The watcher stopped it.
    Interrupted,
}

impl Universe {
    /// Plays a generation at a time, at most `limit`, until the pattern dies out or repeats.
    /// Patterns are compared by a hash of at least 61 bits.
    pub fn find_fate(&mut self, limit: u64, watch: &mut Watch) -> Result<Fate> {
        let search =
            Search { seen: HashMap::new(), played: 0, limit, alternates: self.kernel.alternates() };
        if self.rule.board().is_some() {
            self.fate_on_board(search, watch)
        } else {
            self.fate_on_plane(search, watch)
        }
    }

    fn fate_on_plane(&mut self, mut search: Search, watch: &mut Watch) -> Result<Fate> {
        let (mut fingerprints, mut collections, mut work) = (Fingerprints::default(), 0, 0);
        loop {
            let Some(bounds) = self.bounds() else { return Ok(Fate::DiesOut) };
            if std::mem::replace(&mut collections, self.tree.store.collections) != collections {
                fingerprints.forget();
            }
            let (hash, squares) = fingerprints.of(&self.tree, &bounds);
            work += squares;
            if let Some(fate) =
                search.note(hash, (bounds.x, bounds.y), &self.generation, work > MAX_SQUARES)
            {
                return Ok(fate);
            }
            let go_on = |universe: &Self| {
                let progress =
                    Progress { generation: &universe.generation, memory: universe.memory() };
                watch(progress).then(|| Instant::now() + universe.pace.slice)
            };
            if !self.step_by_hashlife(0, go_on)? {
                return Ok(Fate::Interrupted);
            }
        }
    }

    fn fate_on_board(&mut self, mut search: Search, watch: &mut Watch) -> Result<Fate> {
        let ((mut tiles, room), mut generation, mut work) =
            (self.take_tiles()?, self.generation.clone(), 0);
        let fate = loop {
            let (Some(hash), count) = tiles.fingerprint() else { break Fate::DiesOut };
            work += count;
            if let Some(fate) = search.note(
                hash,
                Default::default(),
                &generation,
                work > MAX_TILES || tiles.bytes() > room,
            ) {
                break fate;
            }
            if !watch(Progress { generation: &generation, memory: tiles.bytes() }) {
                break Fate::Interrupted;
            }
            generation += tiles.advance(&self.kernel, generation.bit(0), 1, Instant::now(), room);
        };
        self.return_tiles(tiles, generation);
        self.catch_up()?;
        Ok(fate)
    }
}

struct Search {
    /// For each hash, and parity where that matters: when it was seen, and the pattern's corner.
    seen: HashMap<(u64, bool), (u64, (BigInt, BigInt))>,
    played: u64,
    limit: u64,
    alternates: bool,
}

impl Search {
    /// Takes in one more generation, and says if the run ends there.
    fn note(
        &mut self,
        hash: u64,
        corner: (BigInt, BigInt),
        generation: &BigUint,
        is_too_large: bool,
    ) -> Option<Fate> {
        let key = (hash, self.alternates && generation.bit(0));
        if let Some((then, (x, y))) = self.seen.insert(key, (self.played, corner.clone())) {
            let (period, displacement) = (self.played - then, (corner.0 - x, corner.1 - y));
            return Some(Fate::Repeats { since: generation - period, period, displacement });
        }
        self.played += 1;
        if self.played > self.limit {
            Some(Fate::ReachedLimit)
        } else {
            is_too_large.then_some(Fate::TooLarge)
        }
    }
}
