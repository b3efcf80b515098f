//! The rise and fall of the main clades, for a Muller plot.
//!
//! Now and then a few bots are sampled, and their genotypes stay in the tree when they die out.
//! The clades are chosen in hindsight, as those that fill the most of the plot.

use pondlife_bots::Genome;
use serde::{Deserialize, Serialize};

use super::Tree;

/// The bots in a sample. They are evenly spaced in the order of the tree, so every clade's share is
/// right to within one of them.
const SAMPLE: u64 = 200;
const MAX_SAMPLES: usize = 128;
const FIRST_SPACING: u64 = 50;
/// A clade is drawn if it fills one part in this many of the plot, besides its drawn subclades.
const PARTS: u64 = 24;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Samples {
    spacing: u64,
    taken: Vec<Sample>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Sample {
    tick: u64,
    /// Serial numbers, and the sampled bots of each.
    genotypes: Vec<(u64, u8)>,
}

/// The main clades over time.
#[derive(Clone, Debug, PartialEq)]
pub struct Muller {
    /// The ticks of the samples, and last the present.
    pub ticks: Vec<u64>,
    /// Each lies within its ancestors, which come before it.
    pub clades: Vec<Clade>,
}

/// A genotype and all its descendants.
#[derive(Clone, Debug, PartialEq)]
pub struct Clade {
    /// That genotype's serial number.
    pub serial: u64,
    /// When it arose.
    pub born: u64,
    /// Its genome.
    pub genome: Genome,
    /// The clade's living bots.
    pub bots: u64,
    /// At each tick, where its band starts, from 0 to 1.
    pub floor: Vec<f64>,
    /// At each tick, its share of the bots.
    pub shares: Vec<f64>,
}

impl Default for Samples {
    fn default() -> Self {
        Self { spacing: FIRST_SPACING, taken: Vec::new() }
    }
}

impl Samples {
    pub fn ticks(&self) -> impl Iterator<Item = u64> {
        self.taken.iter().map(|sample| sample.tick)
    }

    pub fn serials(&self) -> impl Iterator<Item = u64> {
        self.taken.iter().flat_map(|sample| &sample.genotypes).map(|&(serial, _)| serial)
    }
}

impl Tree {
    /// The plot up to the present.
    pub fn muller(&self) -> Muller {
        let present = self.sample();
        let samples: Vec<_> = self.samples.taken.iter().chain([&present]).collect();
        let found = |&(serial, bots): &(u64, u8)| Some((self.find(serial)?, u64::from(bots)));
        let counts: Vec<Vec<_>> = samples
            .iter()
            .map(|sample| sample.genotypes.iter().filter_map(found).collect())
            .collect();
        let founders = self.main_clades(counts.iter().flatten());

        // Band 0 stands for the whole plot, and band n for the nth clade.
        let band_of =
            |serial| founders.iter().position(|&index| self.genotypes[index].serial == serial);
        let bands = self
            .inherit(0, |genotype, above| band_of(genotype.serial).map_or(above, |band| band + 1));
        let around = |&index: &usize| self.parent(index).map_or(0, |parent| bands[parent]);
        let parents: Vec<_> = [0].into_iter().chain(founders.iter().map(around)).collect();
        let columns = counts.iter().map(|counts| {
            let mut own = vec![0.0; parents.len()];
            counts
                .iter()
                .for_each(|&(index, bots)| own[bands[index]] += bots as f64 / SAMPLE as f64);
            nest(&own, &parents)
        });
        let (columns, sizes): (Vec<_>, _) = (columns.collect(), self.clade_sizes());
        let clade = |(band, &index): (usize, &usize)| {
            let (floor, shares) = columns.iter().map(|column| column[band]).unzip();
            let (founder, genome) = (&self.genotypes[index], self.genome(index).to_genome());
            Clade {
                serial: founder.serial,
                born: founder.born,
                genome,
                bots: sizes[index],
                floor,
                shares,
            }
        };
        let ticks = samples.iter().map(|sample| sample.tick).collect();
        Muller { ticks, clades: (1..).zip(&founders).map(clade).collect() }
    }

    pub(super) fn sample_clades(&mut self) {
        if self.now.is_multiple_of(self.samples.spacing) {
            let sample = self.sample();
            let Samples { spacing, taken } = &mut self.samples;
            taken.push(sample);
            if taken.len() > MAX_SAMPLES {
                *spacing = spacing.saturating_mul(2);
                taken.retain(|sample| sample.tick.is_multiple_of(*spacing));
            }
        }
    }

    fn sample(&self) -> Sample {
        // Bots are numbered so that each clade's are together. A clade's `next` is the first number
        // that neither its founder nor a subclade so far has taken.
        let (mut next, mut population) = (self.clade_sizes(), 0);
        let mut spans = Vec::new();
        for (index, genotype) in self.genotypes.iter().enumerate() {
            let size = next[index];
            let cursor = self.parent(index).map_or(&mut population, |parent| &mut next[parent]);
            let first = std::mem::replace(cursor, *cursor + size);
            next[index] = first + u64::from(genotype.bots);
            spans.extend((genotype.bots > 0).then_some((genotype.serial, first, next[index])));
        }
        let sampled_before = |bot: u64| (2 * bot * SAMPLE + population) / (2 * population);
        let counts = spans.into_iter().map(|(serial, first, end)| {
            (serial, (sampled_before(end) - sampled_before(first)) as u8)
        });
        Sample { tick: self.now, genotypes: counts.filter(|&(_, bots)| bots > 0).collect() }
    }

    /// Their founders, in order.
    fn main_clades<'c>(&self, counts: impl Iterator<Item = &'c (usize, u64)>) -> Vec<usize> {
        let mut areas = vec![0; self.genotypes.len()];
        counts.for_each(|&(index, bots)| areas[index] += bots);
        let (least, whole) =
            (areas.iter().sum::<u64>().div_ceil(PARTS).max(1), self.summed(areas.clone()));
        let mut founders = Vec::new();
        for index in (0..areas.len()).rev() {
            match self.parent(index) {
                Some(parent) if areas[index] < least => areas[parent] += areas[index],
                _ if 2 * whole[index] >= least => founders.push(index),
                _ => {}
            }
        }
        founders.reverse();
        founders
    }
}

/// The floor and height of each band. What a band has of its own goes evenly round its children.
fn nest(own: &[f64], parents: &[usize]) -> Vec<(f64, f64)> {
    let (mut bands, mut gaps): (Vec<_>, _) =
        (own.iter().map(|&own| (0.0, own)).collect(), vec![1.0; own.len()]);
    for band in (1..own.len()).rev() {
        bands[parents[band]].1 += bands[band].1;
        gaps[parents[band]] += 1.0;
    }
    let mut filled = vec![0.0; own.len()];
    for (band, &parent) in parents.iter().enumerate().skip(1) {
        bands[band].0 = filled[parent] + own[parent] / gaps[parent];
        (filled[band], filled[parent]) = (bands[band].0, bands[band].0 + bands[band].1);
    }
    bands
}
