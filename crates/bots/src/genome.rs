//! The ring of numbers that is a bot's program.

use std::fmt;

use crate::dice::{Dice, Purpose};

/// Cells in a genome, and also the number of values that a cell can hold.
pub const GENES: usize = 64;

/// A ring of [`GENES`] numbers, each below [`GENES`]. Every such ring is a valid program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Genome([u8; GENES]);

impl Genome {
    /// A genome that starts with `genes` and has `fill` in the rest, if all that fits.
    pub fn new(genes: &[u8], fill: u8) -> Option<Self> {
        let mut all = [fill; GENES];
        all.get_mut(..genes.len())?.copy_from_slice(genes);
        all.iter().all(|&gene| usize::from(gene) < GENES).then_some(Self(all))
    }

    pub(crate) fn random(dice: Dice, cell: u32) -> Self {
        Self(std::array::from_fn(|locus| {
            wrap(dice.roll(cell, Purpose::FounderGene, locus as u32) as usize)
        }))
    }

    /// The numbers, from cell 0.
    #[inline(always)]
    pub fn genes(&self) -> &[u8; GENES] {
        &self.0
    }

    /// The number at `locus`, counted round the ring.
    #[inline(always)]
    pub fn at(&self, locus: usize) -> u8 {
        self.0[locus % GENES]
    }

    /// In how many cells two genomes differ.
    #[inline]
    pub fn distance(&self, other: &Self) -> u8 {
        self.0.iter().zip(&other.0).map(|(a, b)| u8::from(a != b)).sum()
    }

    /// A copy in which `changes` random cells have random values.
    pub(crate) fn mutated(mut self, changes: u8, dice: Dice, cell: u32, why: Purpose) -> Self {
        for change in 0..changes {
            let roll = dice.roll(cell, why, change.into()) as usize;
            self.0[roll % GENES] = wrap(roll >> 16);
        }
        self
    }
}

/// A position or value taken round the ring.
#[inline(always)]
pub(crate) fn wrap(number: usize) -> u8 {
    (number % GENES) as u8
}

/// The numbers, joined by spaces.
impl fmt::Display for Genome {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}", self.0[0])?;
        self.0[1..].iter().try_for_each(|gene| write!(out, " {gene}"))
    }
}
