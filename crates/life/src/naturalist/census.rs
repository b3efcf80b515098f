//! Counting what random soups leave behind, as apgsearch does.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use fearless_simd::Level;
use hashbrown::HashMap;
use pondlife_io::{Shard, quoted};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::Naturalist;
use super::culture::{Ending, Patience};
use super::shape::Spot;
use crate::{Options, Rule, Universe};

/// The soups that are listed for each object, and as the longest-lived and the unsettled.
const SAMPLES: usize = 3;
const LISTED: usize = 10;
/// No soup of Life is known to come near these limits.
const PATIENCE: Patience = Patience {
    generations: 1 << 17,
    work: 1 << 21,
    population: 20_000,
    counts_from: 768,
    spacing: 32,
};

/// The objects of some soups. It is the same however the work was shared out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Census {
    /// The text that, with a number, makes each soup.
    pub root: String,
    /// The rule.
    pub rule: String,
    /// How many soups have been counted.
    pub soups: u64,
    /// How many there were of each code.
    pub objects: BTreeMap<String, u64>,
    /// The first few soups that had each.
    pub samples: BTreeMap<String, Vec<u64>>,
    /// Those that took longest to settle, longest first.
    pub longest_lived: Vec<Lifespan>,
    /// How many neither settled nor grew steadily within the limits. Nothing of theirs is counted.
    pub unsettled: u64,
    /// The first few of those.
    pub unsettled_soups: Vec<u64>,
    /// For each shard that is in it, how many of its soups are: always its first.
    pub shards: BTreeMap<String, u64>,
}

/// How long a soup lasted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lifespan {
    /// Its number.
    pub soup: u64,
    /// The generation at which it settled.
    pub generations: u64,
}

/// A naturalist for each thread, which keeps what it has learnt from round to round.
pub struct Surveyors(Vec<Naturalist>);

impl Surveyors {
    /// For the current `rayon` pool.
    pub fn new(rule: &Rule) -> Result<Self> {
        Self::check(rule)?;
        Ok(Self(
            (0..rayon::current_num_threads())
                .map(|_| Naturalist::new(rule, false, Level::new()))
                .collect(),
        ))
    }

    /// Refuses a rule that they cannot work under.
    pub fn check(rule: &Rule) -> Result<()> {
        ensure!(
            rule.board().is_none(),
            "a census is taken on the endless plane; remove the board from the rule"
        );
        Ok(())
    }
}

impl Census {
    /// The most soups.
    pub const MAX_SOUPS: u64 = 1 << 48;

    /// One with nothing counted yet.
    pub fn new(root: &str, rule: &Rule) -> Self {
        Self { root: root.to_owned(), rule: rule.to_string(), ..Self::default() }
    }

    /// One of the soups of a root: 16 × 16 cells, from a hash of the root and the number.
    pub fn soup(root: &str, number: u64, options: &Options) -> Result<Universe> {
        let cells = soup(root, number)
            .into_iter()
            .map(|cell| (i64::from(cell.x()) + 8, i64::from(cell.y()) + 8));
        let mut soup = Universe::from_cells(cells, options)?;
        soup.comments.push(format!("Soup {number} of the root {}", quoted(root)));
        Ok(soup)
    }

    /// How many of a shard's soups below the number `end` are still to be counted.
    pub fn left(&self, shard: Shard, end: u64) -> u64 {
        shard.jobs_below(end).saturating_sub(self.counted(shard))
    }

    /// How many of a shard's soups have been.
    pub fn counted(&self, shard: Shard) -> u64 {
        self.shards.get(&shard.to_string()).copied().unwrap_or(0)
    }

    /// Counts a shard's next soups below the number `end`, starting none after `time`.
    pub fn advance(&mut self, surveyors: &mut Surveyors, shard: Shard, end: u64, time: Duration) {
        let (start, first) = (Instant::now(), self.counted(shard));
        let next = AtomicU64::new(first);
        let count = |naturalist: &mut Naturalist| {
            let mut part = Self { longest_lived: self.longest_lived.clone(), ..Self::default() };
            let mut objects = HashMap::new();
            while start.elapsed() < time || part.soups == 0 {
                let index = next.fetch_add(1, Relaxed);
                if index >= shard.jobs_below(end) {
                    break;
                }
                let number = index * shard.count + shard.remainder;
                part.count(naturalist, &soup(&self.root, number), number, &mut objects);
            }
            for (code, (count, soups)) in objects {
                part.objects.insert(code.clone(), count);
                part.samples.insert(code, soups);
            }
            part
        };
        let parts: Vec<_> = surveyors.0.par_iter_mut().with_max_len(1).map(count).collect();
        self.shards
            .insert(shard.to_string(), first + parts.iter().map(|part| part.soups).sum::<u64>());
        parts.into_iter().for_each(|part| self.add(part));
    }

    /// The codes and their counts, commonest first.
    pub fn ranking(&self) -> Vec<(&str, u64)> {
        let mut ranking: Vec<_> =
            self.objects.iter().map(|(code, &count)| (code.as_str(), count)).collect();
        ranking.sort_by_key(|&(_, count)| Reverse(count));
        ranking
    }

    fn count(
        &mut self,
        naturalist: &mut Naturalist,
        soup: &[Spot],
        number: u64,
        objects: &mut HashMap<String, (u64, Vec<u64>)>,
    ) {
        let mut add = |code: &str| {
            let (count, soups) = objects.entry_ref(code).or_default();
            *count += 1;
            if soups.len() < SAMPLES && soups.last() != Some(&number) {
                soups.push(number);
            }
        };
        self.soups += 1;
        match naturalist.culture(soup, PATIENCE, &mut |_| false) {
            Ending::Settles(ash) => {
                ash.iter().for_each(|object| add(&object.species.code));
                // The exact generation is costly, and is at most the one where it was seen.
                let seen = naturalist.dish.generation;
                if self.longest_lived.get(LISTED - 1).is_none_or(|last| seen >= last.generations) {
                    self.list(vec![Lifespan {
                        soup: number,
                        generations: naturalist.settles_at(soup, &ash, seen),
                    }]);
                }
            }
            Ending::Grows(growth) => add(&growth.code),
            Ending::Recurs | Ending::Unknown => {
                self.unsettled += 1;
                self.unsettled_soups
                    .extend((self.unsettled_soups.len() < LISTED).then_some(number));
            }
        }
    }

    fn list(&mut self, more: Vec<Lifespan>) {
        self.longest_lived.extend(more);
        self.longest_lived.sort_by_key(|soup| (Reverse(soup.generations), soup.soup));
        self.longest_lived.dedup();
        self.longest_lived.truncate(LISTED);
    }

    pub(super) fn add(&mut self, other: Self) {
        self.shards.extend(other.shards);
        let keep_first = |soups: &mut Vec<u64>, more: Vec<u64>, most: usize| {
            soups.extend(more);
            soups.sort_unstable();
            soups.truncate(most);
        };
        (self.soups, self.unsettled) = (
            self.soups.saturating_add(other.soups),
            self.unsettled.saturating_add(other.unsettled),
        );
        for (code, more) in other.objects {
            let count = self.objects.entry(code).or_insert(0);
            *count = count.saturating_add(more);
        }
        other.samples.into_iter().for_each(|(code, more)| {
            keep_first(self.samples.entry(code).or_default(), more, SAMPLES)
        });
        keep_first(&mut self.unsettled_soups, other.unsettled_soups, LISTED);
        self.list(other.longest_lived);
    }
}

/// Round the origin. Each two bytes of the hash are a row, from the top bit.
fn soup(root: &str, number: u64) -> Vec<Spot> {
    let hash = Sha256::new()
        .chain_update(root)
        .chain_update(itoa::Buffer::new().format(number))
        .finalize();
    let (mut cells, mut count) = (vec![Spot::default(); 257], 0);
    for bit in 0..256 {
        cells[count] = Spot::new(bit % 16 - 8, bit / 16 - 8);
        count += usize::from(hash[bit as usize / 8] >> (7 - bit % 8) & 1);
    }
    cells.truncate(count);
    cells
}
