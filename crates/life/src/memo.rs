//! One more level of HashLife, below the leaves, for rules whose kernel is slow.
//!
//! A square of four leaves is cut into thirteen of half the side. Most of those are empty or were
//! met a moment ago, so a small cache of their futures saves most of the kernel's work.

use std::sync::{Mutex, MutexGuard};

use bytemuck::{Pod, Zeroable};
use fearless_simd::{prelude::*, u8x32, u16x16};
use xxhash_rust::xxh3::xxh3_64;

use crate::kernel::{Kernel, word_index};
use crate::tree::{Leaf, SIDE};

/// Below this [`Kernel::cost`], cutting up costs more than it saves.
const WORTHWHILE_COST: f64 = 2.0;
const FIRST_ENTRIES: usize = 1 << 8;
const MAX_ENTRIES: u64 = 1 << 15;
const MAX_THREADS: usize = 64;
/// The side of a patch, and of the future of four.
const PATCH: usize = SIDE / 2;

/// A cache for each thread, made when it is first used.
pub(crate) struct Memos {
    memos: Vec<Mutex<Memo>>,
    memory: u64,
}

#[derive(Default)]
#[repr(align(128))]
pub(crate) struct Memo {
    /// For even and odd generations in turn.
    entries: Vec<Entry>,
    misses: usize,
}

/// Each row's even and odd columns, in eight strips.
#[derive(Clone, Copy, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(32))]
struct Patch([u8; 2 * PATCH]);

/// All zeros says that nothing comes of nothing, which is true.
#[derive(Clone, Copy, Zeroable)]
struct Entry {
    four: [Patch; 4],
    future: Patch,
}

impl Memos {
    pub fn new(cost_of_rule: f64, memory: u64) -> Self {
        let count = if cost_of_rule < WORTHWHILE_COST { 0 } else { MAX_THREADS };
        Self { memos: std::iter::repeat_with(Mutex::default).take(count).collect(), memory }
    }

    /// This thread's, if the rule has any.
    pub fn own(&self) -> Option<MutexGuard<'_, Memo>> {
        let mut memo =
            self.memos.get(rayon::current_thread_index().unwrap_or(0))?.try_lock().ok()?;
        // It starts small, since touching all its pages would take longer than a short run.
        if memo.misses >= memo.entries.len() {
            let share =
                self.memory / 32 / rayon::current_num_threads() as u64 / size_of::<Entry>() as u64;
            let length = FIRST_ENTRIES
                .max(8 * memo.entries.len())
                .min(1 << share.clamp(2, MAX_ENTRIES).ilog2());
            if length > memo.entries.len() {
                memo.entries = bytemuck::zeroed_vec(length);
            }
            memo.misses = 0;
        }
        Some(memo)
    }
}

impl Memo {
    /// The middle of a square of four leaves, 16 generations on.
    #[inline(always)]
    pub fn future<S: Simd>(
        &mut self,
        simd: S,
        kernel: &Kernel,
        quarters: [&Leaf; 4],
        is_odd: bool,
    ) -> Leaf {
        let mut grid = [[Patch::zeroed(); 4]; 4];
        for (place, leaf) in quarters.into_iter().enumerate() {
            each_word(|row, parity, south, byte| {
                let [west, east] = leaf.word(row, parity).to_le_bytes();
                let patches = &mut grid[place / 2 * 2 + south][place % 2 * 2..];
                (patches[0].0[byte], patches[1].0[byte]) = (west, east);
            });
        }
        // Nine futures and then four, each written over a patch that is no longer needed.
        for (x, y) in
            [3, 2].into_iter().flat_map(|side| (0..side * side).map(move |i| (i % side, i / side)))
        {
            let four = [grid[y][x], grid[y][x + 1], grid[y + 1][x], grid[y + 1][x + 1]];
            grid[y][x] = self.recall(simd, kernel, &four, is_odd);
        }
        let mut leaf = Leaf::EMPTY;
        each_word(|row, parity, south, byte| {
            *leaf.word_mut(row, parity) =
                u16::from_le_bytes([grid[south][0].0[byte], grid[south][1].0[byte]]);
        });
        leaf
    }

    #[inline(always)]
    fn recall<S: Simd>(
        &mut self,
        simd: S,
        kernel: &Kernel,
        four: &[Patch; 4],
        is_odd: bool,
    ) -> Patch {
        let differs = |other: &[Patch; 4]| {
            let [a, b]: [&[u64; 16]; 2] = [four, other].map(bytemuck::cast_ref);
            a.iter().zip(b).fold(0, |any, (a, b)| any | a ^ b) != 0
        };
        if !differs(&Zeroable::zeroed()) {
            return Patch::zeroed();
        }
        let slot = (2 * xxh3_64(bytemuck::bytes_of(four)) as u32 as usize + usize::from(is_odd))
            & (self.entries.len() - 1);
        let entry = &mut self.entries[slot];
        if differs(&entry.four) {
            self.misses += 1;
            let mut block = [0; 4 * PATCH];
            for (south, [west, east]) in four.as_chunks().0.iter().enumerate() {
                let widen = |patch: &Patch| u8x32::load_array_ref(simd, &patch.0).widen();
                let (west, east) = (widen(west), widen(east));
                let joined =
                    [west.0 | east.0 << 8, west.1 | east.1 << 8].map(|words| words.to_array());
                let strips = joined.as_flattened().as_chunks::<8>().0;
                for (vector, strips) in block.as_chunks_mut::<16>().0.iter_mut().zip(strips) {
                    vector[8 * south..][..8].copy_from_slice(strips);
                }
            }
            kernel.advance::<S, u16x16<S>>(simd, &mut block, is_odd, PATCH as u32 / 2, |_| ());
            let mut middle = [0; 2 * PATCH];
            for (strips, vector) in
                middle.as_chunks_mut::<8>().0.iter_mut().zip(block.as_chunks::<16>().0)
            {
                strips.copy_from_slice(&vector[4..12]);
            }
            let future = Patch(middle.map(|word| (word >> 4) as u8));
            *entry = Entry { four: *four, future };
        }
        entry.future
    }
}

/// For each word of a leaf: its row and parity, whether it is in the south half, and its patch's byte.
#[inline(always)]
fn each_word(mut visit: impl FnMut(usize, usize, usize, usize)) {
    for south in 0..2 {
        for row in 0..PATCH {
            for parity in 0..2 {
                visit(south * PATCH + row, parity, south, word_index(PATCH, 8, row, parity));
            }
        }
    }
}
