//! The ring of numbers that is a bot's program.

use std::fmt;
use std::ops::Deref;

use bytemuck::TransparentWrapper;

use crate::dice::{Dice, Purpose};

/// The lengths that a genome can have. Its numbers range as far as its length.
pub const LENGTHS: [usize; 3] = [GENES, 128, MAX_GENES];
/// The length of a genome in the pond, and the least.
pub const GENES: usize = 64;
/// The greatest length.
pub const MAX_GENES: usize = 256;

/// A ring of numbers, each below its length, wherever they are stored. Every such ring is a valid
/// program.
#[derive(Debug, PartialEq, Eq, Hash, TransparentWrapper)]
#[repr(transparent)]
pub struct Genes([u8]);

/// [`Genes`] that can be kept and copied.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Genome {
    genes: [u8; MAX_GENES],
    length: usize,
}

impl Genome {
    /// A genome of [`GENES`] cells that starts with `genes` and has `fill` in the rest, if all that
    /// fits.
    pub fn new(genes: &[u8], fill: u8) -> Option<Self> {
        Self::of_length(GENES, genes, fill)
    }

    /// Likewise, of one of the [`LENGTHS`].
    pub fn of_length(length: usize, genes: &[u8], fill: u8) -> Option<Self> {
        let mut all = [0; MAX_GENES];
        let used = all.get_mut(..length).filter(|_| LENGTHS.contains(&length))?;
        used.fill(fill);
        used.get_mut(..genes.len())?.copy_from_slice(genes);
        used.iter().all(|&gene| usize::from(gene) < length).then_some(Self { genes: all, length })
    }

    pub(crate) fn random(length: usize, dice: Dice, cell: u32) -> Self {
        let gene = |locus| (dice.roll(cell, Purpose::FounderGene, locus) as usize % length) as u8;
        Genes::wrap_ref(&(0..length as u32).map(gene).collect::<Vec<_>>()[..]).to_genome()
    }
}

impl Deref for Genome {
    type Target = Genes;

    #[inline(always)]
    fn deref(&self) -> &Genes {
        Genes::wrap_ref(&self.genes[..self.length])
    }
}

impl Genes {
    /// A view of numbers that were copied from [`Self::genes`].
    #[inline]
    pub fn from_valid(genes: &[u8]) -> &Self {
        assert!(LENGTHS.contains(&genes.len()));
        Self::wrap_ref(genes)
    }

    /// The numbers, from cell 0.
    #[inline(always)]
    pub fn genes(&self) -> &[u8] {
        &self.0
    }

    /// How many cells it has.
    #[inline(always)]
    pub fn length(&self) -> usize {
        self.0.len()
    }

    /// A position or value, taken round the ring.
    #[inline(always)]
    pub fn round(&self, number: usize) -> u8 {
        (number & (self.length() - 1)) as u8
    }

    /// The number at `locus`, counted round the ring.
    #[inline(always)]
    pub fn at(&self, locus: usize) -> u8 {
        self.0[locus & (self.length() - 1)]
    }

    /// In how many cells two genomes of one length differ.
    #[inline]
    pub fn distance(&self, other: &Self) -> u16 {
        let differences = |(a, b): (&[u8; GENES], &[u8; GENES])| {
            u16::from(a.iter().zip(b).map(|(a, b)| u8::from(a != b)).sum::<u8>())
        };
        self.0.as_chunks().0.iter().zip(other.0.as_chunks().0).map(differences).sum()
    }

    /// A copy to keep.
    #[inline(always)]
    pub fn to_genome(&self) -> Genome {
        let mut genes = [0; MAX_GENES];
        genes[..self.length()].copy_from_slice(&self.0);
        Genome { genes, length: self.length() }
    }

    /// A copy in which `changes` random cells have random values.
    #[inline(never)]
    pub(crate) fn mutated(&self, changes: u8, dice: Dice, cell: u32, why: Purpose) -> Genome {
        let mut mutant = self.to_genome();
        for change in 0..changes {
            let roll = dice.roll(cell, why, change.into()) as usize;
            mutant.genes[usize::from(self.round(roll))] = self.round(roll >> 16);
        }
        mutant
    }
}

/// The numbers, joined by spaces.
impl fmt::Display for Genes {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}", self.0[0])?;
        self.0[1..].iter().try_for_each(|gene| write!(out, " {gene}"))
    }
}

impl fmt::Display for Genome {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(&**self, out)
    }
}

impl fmt::Debug for Genome {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "Genome({self})")
    }
}
