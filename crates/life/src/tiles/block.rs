//! One tile's cells: gathering its rim from its neighbours, playing it, and seeing what changed.

use std::ops::Range;

use fearless_simd::prelude::*;
use prefetch_index::prefetch_index;

use crate::kernel::{Kernel, word_index};

/// A block has this many cells a side: a tile, and a rim all round.
pub(super) const BLOCK: usize = 128;
/// The rim's width, and so the most generations in a pass.
pub(super) const RIM: usize = 8;
/// A tile has this many cells a side.
pub(super) const TILE: usize = BLOCK - 2 * RIM;

/// The bits of a word that are in the tile, and those of them in its left and right neighbours' rims.
const OWN: u64 = u64::MAX << RIM >> (RIM / 2);
const THIRDS: [u64; 3] = [OWN & ((1 << RIM) - 1), OWN, OWN & !(u64::MAX >> RIM)];
/// How far a word shifts to line up with the next tile's.
const PITCH: u32 = TILE as u32 / 2;
/// In words.
const CACHE_LINE: usize = 8;

/// A block in the kernel's layout. Between passes its rim is blank.
#[derive(Clone, PartialEq, Eq)]
#[repr(align(64))]
pub(super) struct Block(pub [u64; 2 * BLOCK]);

pub(super) static BLANK: Block = Block([0; _]);

/// A bit for each of a tile and its eight neighbours, in reading order.
pub(super) type Neighbours = u16;
pub(super) const MIDDLE: usize = 4;

/// Where a block keeps a row's even or odd columns, for vectors of `lanes` words.
#[inline(always)]
pub(super) const fn word(lanes: usize, row: usize, parity: usize) -> usize {
    word_index(BLOCK, lanes, row, parity)
}

impl Block {
    /// A block with the cells of a rectangle set.
    pub fn rectangle(lanes: usize, columns: Range<usize>, rows: Range<usize>) -> Self {
        let mut block = BLANK.clone();
        for parity in 0..2 {
            let bits = columns.clone().filter(|x| x % 2 == parity).map(|x| 1 << (x / 2)).sum();
            rows.clone().for_each(|row| block.0[word(lanes, row, parity)] = bits);
        }
        block
    }

    /// Becomes the middle of these tiles, with its rim filled from the others.
    #[inline(always)]
    pub fn gather<S: Simd>(&mut self, around: [&Self; 9]) {
        let merged = |first: usize, index: usize| {
            around[first].0[index] >> PITCH
                | around[first + 1].0[index]
                | around[first + 2].0[index] << PITCH
        };
        for (index, word) in self.0.iter_mut().enumerate() {
            *word = merged(3, index);
        }
        let word = |row, parity| word(S::u64s::LEN, row, parity);
        for row in 0..RIM {
            for parity in 0..2 {
                self.0[word(row, parity)] = merged(0, word(TILE + row, parity));
                self.0[word(RIM + TILE + row, parity)] = merged(6, word(RIM + row, parity));
            }
        }
    }

    /// Plays up to [`RIM`] generations. Cells outside `walls`, if there are any, stay dead.
    /// Meanwhile it fetches the `coming` blocks into cache, a few lines at a time so as never to wait.
    #[inline(always)]
    pub fn play<S: Simd>(
        &mut self,
        simd: S,
        kernel: &Kernel,
        is_odd: bool,
        generations: u32,
        walls: Option<&Self>,
        coming: Option<[&Self; 4]>,
    ) {
        let mut lines = (0..2 * BLOCK).step_by(CACHE_LINE);
        kernel.advance::<S, S::u64s>(
            simd,
            &mut self.0,
            is_odd,
            generations,
            #[inline(always)]
            |words| {
                for line in lines.by_ref().take(2 * BLOCK / CACHE_LINE / RIM) {
                    coming.iter().flatten().for_each(|block| prefetch_index(&block.0[..], line));
                }
                if let Some(walls) = walls {
                    words.iter_mut().zip(&walls.0).for_each(|(word, inside)| *word &= inside);
                }
            },
        );
    }

    /// Clears all but the cells of `own`, and returns whose blocks differ from when it was `old`.
    #[inline(always)]
    pub fn settle<S: Simd>(&mut self, simd: S, own: &Self, old: &Self) -> Neighbours {
        let lanes = S::u64s::LEN;
        // For each band of rows as high as the rim, the columns that changed.
        let mut bands = [0; BLOCK / RIM];
        let (per_strip, words) = (bands.len() / lanes, 2 * RIM * lanes);
        for band in 0..per_strip {
            let mut changes = S::u64s::splat(simd, 0);
            for at in (band * words..(band + 1) * words).step_by(lanes) {
                let new = S::u64s::from_slice(simd, &self.0[at..at + lanes])
                    & S::u64s::from_slice(simd, &own.0[at..at + lanes]);
                changes |= new ^ S::u64s::from_slice(simd, &old.0[at..at + lanes]);
                new.store_slice(&mut self.0[at..at + lanes]);
            }
            for lane in 0..lanes {
                bands[lane * per_strip + band] = changes[lane];
            }
        }
        let rows = [bands[1], bands.iter().fold(0, |all, band| all | band), bands[bands.len() - 2]];
        (0..9).map(|tile| Neighbours::from(rows[tile / 3] & THIRDS[tile % 3] != 0) << tile).sum()
    }
}
