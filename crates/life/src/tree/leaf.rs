//! The smallest squares of the tree, laid out so that four of them are a block for the kernel.

use bytemuck::{Pod, Zeroable};
use fearless_simd::{Simd, u32x8};

use crate::kernel::{Kernel, word_index};

/// A leaf has this many cells a side.
pub(crate) const SIDE: usize = 32;

/// Rows from the top, each with its leftmost cell in the lowest bit.
pub(crate) type Rows = [u32; SIDE];

/// Each row's even and odd columns, in four strips.
#[derive(Clone, Copy, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Leaf([u16; 2 * SIDE]);

impl Leaf {
    pub const EMPTY: Self = Self([0; 2 * SIDE]);

    pub fn from_rows(rows: &Rows) -> Self {
        let every_other = |bits: u32| {
            let steps = [(1, 0x3333_3333), (2, 0x0f0f_0f0f), (4, 0x00ff_00ff), (8, 0xffff)];
            steps
                .iter()
                .fold(bits & 0x5555_5555, |bits, (shift, mask)| (bits | bits >> shift) & mask)
        };
        let (even, odd) = (rows.map(every_other), rows.map(|row| every_other(row >> 1)));
        let mut leaf = Self::EMPTY;
        for row in 0..SIDE {
            (*leaf.word_mut(row, 0), *leaf.word_mut(row, 1)) = (even[row] as u16, odd[row] as u16);
        }
        leaf
    }

    pub fn rows(&self) -> Rows {
        let spread = |bits: u16| {
            let steps = [(8, 0x00ff_00ff), (4, 0x0f0f_0f0f), (2, 0x3333_3333), (1, 0x5555_5555)];
            steps.iter().fold(u32::from(bits), |bits, (shift, mask)| (bits | bits << shift) & mask)
        };
        std::array::from_fn(|row| spread(self.word(row, 0)) | spread(self.word(row, 1)) << 1)
    }

    /// A row's even or odd columns.
    #[inline(always)]
    pub fn word(&self, row: usize, parity: usize) -> u16 {
        self.0[word_index(SIDE, 4, row, parity)]
    }

    #[inline(always)]
    pub fn word_mut(&mut self, row: usize, parity: usize) -> &mut u16 {
        &mut self.0[word_index(SIDE, 4, row, parity)]
    }

    /// Whether each square of half the side has any life, in reading order.
    pub fn are_quarters_alive(&self) -> [bool; 4] {
        let any = |strips: [u16; 4], word: &[u16; 4]| std::array::from_fn(|i| strips[i] | word[i]);
        let strips = self.0.as_chunks().0.iter().fold([0; 4], any);
        let [[nw, ne], [sw, se]] =
            [strips[0] | strips[1], strips[2] | strips[3]].map(u16::to_le_bytes);
        [nw, ne, sw, se].map(|columns| columns != 0)
    }

    pub fn population(&self) -> u32 {
        bytemuck::cast_slice::<_, u64>(&self.0).iter().map(|word| word.count_ones()).sum()
    }

    /// The middle of a square of four leaves, up to 16 generations on.
    #[inline(always)]
    pub fn future<S: Simd>(
        simd: S,
        kernel: &Kernel,
        quarters: [&Self; 4],
        is_odd: bool,
        generations: u32,
    ) -> Self {
        #[repr(align(64))]
        struct Words([u32; 4 * SIDE]);
        let mut block = Words([0; _]);
        for (half, [west, east]) in quarters.as_chunks().0.iter().enumerate() {
            let mut joined = [0; 2 * SIDE];
            for (word, (&west, &east)) in joined.iter_mut().zip(west.0.iter().zip(&east.0)) {
                *word = u32::from(west) | u32::from(east) << 16;
            }
            for (vector, strips) in
                block.0.as_chunks_mut::<8>().0.iter_mut().zip(joined.as_chunks::<4>().0)
            {
                vector[4 * half..][..4].copy_from_slice(strips);
            }
        }
        kernel.advance::<S, u32x8<S>>(simd, &mut block.0, is_odd, generations, |_| ());
        let mut middle = [0; 2 * SIDE];
        for (strips, vector) in
            middle.as_chunks_mut::<4>().0.iter_mut().zip(block.0.as_chunks::<8>().0)
        {
            strips.copy_from_slice(&vector[2..6]);
        }
        let mut leaf = Self::EMPTY;
        leaf.0.iter_mut().zip(middle).for_each(|(word, middle)| *word = (middle >> 8) as u16);
        leaf
    }
}
