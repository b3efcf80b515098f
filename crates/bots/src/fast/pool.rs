//! Each genome and its decoded program, stored once for all the bots that inherit it.
//!
//! Threads add mutants during a tick. Counting bots and freeing slots waits until the tick ends,
//! so that no two threads write to one count.

use std::cell::UnsafeCell;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use bytemuck::TransparentWrapper;
use prefetch_index::prefetch_index;

use super::grid::Tag;
use super::program::Program;
use crate::genome::{GENES, Genes};

/// A slot is a genome, and then a leap of four bytes for each of its cells.
const BYTES_PER_GENE: usize = 5;

/// With more genomes than this, fetching programs ahead of their turns saves more than it costs.
/// Tests use tiny worlds.
const CACHED_GENOMES: usize = if cfg!(debug_assertions) { 8 } else { 1000 };

/// A cache line of a slot.
#[repr(C, align(64))]
struct Line(UnsafeCell<[u8; 64]>);

#[derive(Default)]
pub(super) struct Pool {
    /// By tag; the tags that are not bots have blanks, so that any tag may be looked up.
    lines: Vec<Line>,
    /// Of each genome.
    length: usize,
    bots: Vec<u32>,
    free: Vec<Tag>,
    /// How many of `free`, from its end, have been taken in this tick.
    taken: AtomicUsize,
}

// SAFETY: through `&Pool` only `add` writes, to a free slot that its atomic counter gave to that
// call alone. Another thread learns the tag from the grid, after the threads have next met.
unsafe impl Sync for Pool {}

impl Pool {
    pub fn new(cells: u32, length: usize) -> Self {
        let mut pool = Self { length, ..Self::default() };
        // Growing means holding two copies for a moment, so ask for ample addresses now. They take
        // no memory until they are used, and the pool can do without them.
        let _ = pool.lines.try_reserve_exact((cells as usize / 6).min(1 << 24) * BYTES_PER_GENE);
        pool.grow();
        pool
    }

    /// Forgets every leap, since new rules may read genomes differently.
    pub fn forget_leaps(&mut self) {
        for slot in self.lines.chunks_mut(self.length / 64 * BYTES_PER_GENE) {
            slot[self.length / 64..].iter_mut().for_each(|line| line.0.get_mut().fill(u8::MAX));
        }
    }

    #[inline]
    pub fn genome(&self, tag: Tag) -> &Genes {
        assert!((tag.0 as usize) < self.bots.len());
        // SAFETY: a tag in use names a slot that is not being written.
        unsafe { self.slots().program::<true>(tag).genome }
    }

    /// The genome of each slot that is in use, and its bots.
    pub fn living(&self) -> impl Iterator<Item = (&Genes, u32)> {
        let used = (0..).zip(&self.bots).filter(|&(_, &bots)| bots > 0);
        used.map(|(slot, &bots)| (self.genome(Tag(slot)), bots))
    }

    /// Whether turns are likely to wait for their programs.
    pub fn outgrows_cache(&self) -> bool {
        self.bots.len() - self.free.len() > CACHED_GENOMES
    }

    pub fn slots(&self) -> Slots {
        Slots { start: self.lines.as_ptr().cast_mut().cast(), length: self.length }
    }

    /// Stores a genome that no bot has yet, unless the pool must grow first.
    #[inline(always)]
    pub fn add(&self, genome: &Genes) -> Option<Tag> {
        let tag = *self.free.iter().nth_back(self.taken.fetch_add(1, Relaxed))?;
        assert_eq!(genome.length(), self.length);
        // SAFETY: the slot is free, and the counter gave it to this call alone. A leap of all ones
        // is unknown.
        unsafe {
            let slot = self.slots().start.add(tag.0 as usize * self.length * BYTES_PER_GENE);
            slot.copy_from_nonoverlapping(genome.genes().as_ptr(), self.length);
            slot.add(self.length).write_bytes(u8::MAX, self.length * (BYTES_PER_GENE - 1));
        }
        Some(tag)
    }

    /// Adds free slots, if there are none.
    pub fn grow(&mut self) {
        self.drop_taken();
        if self.free.is_empty() {
            let old = self.bots.len();
            let new = old + (old / 16).max(256);
            self.lines.resize_with(new * self.length / 64 * BYTES_PER_GENE, || {
                Line([u8::MAX; 64].into())
            });
            self.bots.resize(new, 0);
            self.free.extend((old as u32..new as u32).rev().map(Tag).filter(|tag| tag.is_bot()));
        }
    }

    /// Stores a genome that no bot has yet, between ticks.
    pub fn insert(&mut self, genome: &Genes) -> Tag {
        self.grow();
        let tag = self.add(genome).expect("the pool has just grown");
        self.drop_taken();
        tag
    }

    pub fn retain(&mut self, tag: Tag) {
        self.bots[tag.0 as usize] += 1;
    }

    pub fn release(&mut self, tag: Tag) {
        let bots = &mut self.bots[tag.0 as usize];
        *bots -= 1;
        if *bots == 0 {
            self.free.push(tag);
        }
    }

    /// Forgets the free slots that [`Self::add`] has used.
    pub fn drop_taken(&mut self) {
        let taken = std::mem::take(self.taken.get_mut());
        self.free.truncate(self.free.len().saturating_sub(taken));
    }
}

/// The pool's programs, to be read without bounds checks.
#[derive(Clone, Copy)]
pub(super) struct Slots {
    start: *mut u8,
    length: usize,
}

impl Slots {
    /// Starts to fetch a slot, or the first part of a long one.
    #[inline(always)]
    pub fn prefetch<const RICH: bool>(self, tag: Tag) {
        let first = tag.0 as usize * if RICH { self.length } else { GENES } * BYTES_PER_GENE;
        // SAFETY: the slice is empty, and only lends its address.
        let start = unsafe { std::slice::from_raw_parts(self.start, 0) };
        (0..BYTES_PER_GENE)
            .for_each(|line| prefetch_index(start, first + line * size_of::<Line>()));
    }

    /// # Safety
    ///
    /// The tag is from the grid, and the pool has not grown since [`Pool::slots`]. Unless
    /// `RICH`, genomes have the pond's length.
    #[inline(always)]
    pub unsafe fn program<'a, const RICH: bool>(self, tag: Tag) -> Program<'a> {
        let length = if RICH { self.length } else { GENES };
        // SAFETY: the caller's. Slots are aligned, and no genome is shorter than the pond's.
        unsafe {
            std::hint::assert_unchecked(length >= GENES);
            let slot = self.start.add(tag.0 as usize * length * BYTES_PER_GENE);
            let genome = Genes::wrap_ref(std::slice::from_raw_parts(slot, length));
            Program { genome, leaps: std::slice::from_raw_parts(slot.add(length).cast(), length) }
        }
    }
}
