//! The MODES measures of open-ended evolution (Dolson, Vostinar, Wiser and Ofria, 2019).
//!
//! Most mutants soon die out, and most mutations change nothing. So a census counts only the
//! genotypes whose descendants are alive some time later, and each only by its skeleton: the cells
//! that its program can read.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

use pondlife_bots::{Genes, Rules};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::Tree;
use crate::statistics::entropy;

/// The measures at one census.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Modes {
    /// When it was taken. It was judged a persistence later.
    pub tick: u64,
    /// The skeletons that persisted.
    pub persistent: u32,
    /// Those of them that the census before did not have.
    pub change: u32,
    /// Those that no earlier census had.
    pub novelty: u32,
    /// The most cells in one of them.
    pub complexity: u32,
    /// Their entropy by bots, in millionths of a bit.
    ecology: u32,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Filter {
    persistence: u64,
    /// The tick of the census that waits to be judged.
    census: Option<u64>,
    /// Hashes of the skeletons that persisted from the last census, and from any.
    last: BTreeSet<u64>,
    seen: BTreeSet<u64>,
    rows: Vec<Modes>,
}

impl Modes {
    /// The paper's four measures.
    pub const NAMES: [&str; 4] = ["change", "novelty", "complexity", "ecology"];

    /// Their values. Ecology is in bits.
    pub fn measures(&self) -> [f64; 4] {
        [
            self.change.into(),
            self.novelty.into(),
            self.complexity.into(),
            f64::from(self.ecology) / 1e6,
        ]
    }

    /// A row for each census.
    pub fn write_csv(rows: &[Self], mut out: impl Write) -> io::Result<()> {
        writeln!(out, "tick,persistent,{}", Self::NAMES.join(","))?;
        rows.iter().try_for_each(|row| {
            let measures = row.measures().map(|value| value.to_string()).join(",");
            writeln!(out, "{},{},{measures}", row.tick, row.persistent)
        })
    }
}

impl Filter {
    /// Of its censuses, judged or not.
    pub fn ticks(&self) -> impl Iterator<Item = u64> {
        self.rows.iter().map(|row| row.tick).chain(self.census)
    }

    pub fn new(persistence: u64) -> Self {
        let (last, seen, rows) = Default::default();
        Self { persistence: persistence.max(1), census: None, last, seen, rows }
    }
}

impl Tree {
    /// The ticks between censuses, and for which a line must last to count.
    pub fn persistence(&self) -> u64 {
        self.filter.persistence
    }

    /// Each census that is old enough to be judged.
    pub fn modes(&self, rules: &Rules) -> Vec<Modes> {
        self.filter.rows.iter().copied().chain(self.judge(rules).map(|(row, _)| row)).collect()
    }

    pub(super) fn apply_filter(&mut self, rules: &Rules) {
        if let Some((row, skeletons)) = self.judge(rules) {
            self.filter.rows.push(row);
            self.filter.seen.extend(&skeletons);
            self.filter.last = skeletons;
        }
        if self.now.is_multiple_of(self.persistence()) {
            self.filter.census = Some(self.now);
            self.genotypes.iter_mut().for_each(|genotype| genotype.counted = genotype.bots);
        }
    }

    /// The waiting census and its persistent skeletons, if its time has come.
    fn judge(&self, rules: &Rules) -> Option<(Modes, BTreeSet<u64>)> {
        let tick = self.filter.census.filter(|_| self.now.is_multiple_of(self.persistence()))?;
        // Each living bot is handed up its line, as far as the genotype that the census saw.
        let mut has_heirs: Vec<bool> =
            self.genotypes.iter().map(|genotype| genotype.bots > 0).collect();
        let (mut bots, mut complexity) = (BTreeMap::new(), 0);
        for (index, genotype) in self.genotypes.iter().enumerate().rev() {
            if has_heirs[index] && genotype.born > tick {
                self.parent(index).inspect(|&parent| has_heirs[parent] = true);
            } else if has_heirs[index] {
                let skeleton = skeleton(self.genome(index), rules);
                complexity = complexity.max(skeleton.len() as u32);
                *bots.entry(xxh3_64(skeleton.as_flattened())).or_insert(0) +=
                    u64::from(genotype.counted);
            }
        }
        let ecology = (entropy(bots.values().copied()) * 1e6).round() as u32;
        let skeletons: BTreeSet<u64> = bots.into_keys().collect();
        let [change, novelty] = [&self.filter.last, &self.filter.seen]
            .map(|known| skeletons.difference(known).count() as u32);
        Some((
            Modes {
                tick,
                persistent: skeletons.len() as u32,
                change,
                novelty,
                complexity,
                ecology,
            },
            skeletons,
        ))
    }
}

/// Each cell that can be read, and its number.
fn skeleton(genome: &Genes, rules: &Rules) -> Vec<[u8; 2]> {
    genome.read_cells(rules).into_iter().map(|at| [at, genome.at(at.into())]).collect()
}
