//! Running a pattern until it dies out or repeats.

use std::time::{Duration, Instant};

use anyhow::Result;
use hashbrown::HashMap;
use num_bigint::{BigInt, BigUint};

use crate::pace::{Progress, Watch};
use crate::tree::Fingerprints;
use crate::universe::Universe;

/// A large pattern stops sooner than its limit of generations: once this many squares are new.
const MAX_NEW_SQUARES: usize = 3_000_000;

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
    /// Patterns are compared by their size and a 61-bit hash.
    pub fn find_fate(&mut self, limit: u64, watch: &mut Watch) -> Result<Fate> {
        let (mut seen, mut fingerprints) = (HashMap::new(), Fingerprints::default());
        let (mut numbering, mut work, is_board) = (None, 0, self.rule.board().is_some());
        for played in 0.. {
            let Some(bounds) = self.bounds() else { return Ok(Fate::DiesOut) };
            let now = Some((self.pace.replaced, self.tree.store.collections));
            if std::mem::replace(&mut numbering, now) != now {
                fingerprints.forget();
            }
            let (hash, new_squares) = fingerprints.of(&self.tree, &bounds);
            work += new_squares;
            let corner = (bounds.x, bounds.y);
            let phase = self.kernel.alternates() && played % 2 == 1;
            let key = (hash, bounds.width, bounds.height, phase, is_board.then(|| corner.clone()));
            if let Some((then, (x, y))) = seen.insert(key, (played, corner.clone())) {
                let (period, displacement) = (played - then, (corner.0 - x, corner.1 - y));
                return Ok(Fate::Repeats {
                    since: &self.generation - period,
                    period,
                    displacement,
                });
            }
            let mut go_on = |universe: &Self| {
                watch(Progress {
                    generation: &universe.generation,
                    memory: universe.tree.store.bytes(),
                })
            };
            if played == limit {
                break;
            } else if work > MAX_NEW_SQUARES {
                return Ok(Fate::TooLarge);
            }
            let is_played = if is_board {
                go_on(self) && self.advance(&1u8.into(), &mut |_| true)?
            } else {
                self.step_by_hashlife(0, |universe| {
                    go_on(universe).then(|| Instant::now() + Duration::from_millis(100))
                })?
            };
            if !is_played {
                return Ok(Fate::Interrupted);
            }
        }
        Ok(Fate::ReachedLimit)
    }
}
