//! HashLife, Bill Gosper's way to skip through time.
//!
//! Nothing travels faster than a cell a generation. So a square of side 4n decides its own middle,
//! of side 2n, n generations on. That future is found from the futures of nine overlapping squares
//! of half the side, and then of four more made from those. Each square is stored once with its
//! future, so whatever has happened before, anywhere, costs one look-up.
//!
//! - **Large leaves.** The kernel plays 64 × 64 cells for 16 generations in about the time of a few
//!   cache misses, so the recursion stops there.
//! - **Breadth first.** A look-up is two cache misses, one after the other. So the recursion works on
//!   a list of squares at a time, and their misses overlap.
//! - **Threads** take halves of a long list, and share one store. A square is claimed by the thread
//!   that first wants it. Nobody waits: what is still not done when it is needed is done again.
//! - **One way to stop.** When time is up or the store is full, the recursion unwinds. The futures
//!   found so far are in the store, so starting again loses almost nothing. Interrupts, progress,
//!   growth and garbage collection all happen in between, when no thread holds a square.

use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::time::Instant;

use anyhow::Result;
use fearless_simd::{Level, Simd, dispatch};

use crate::kernel::Kernel;
use crate::memo::Memos;
use crate::tree::{CLAIMED, Id, LEAF, Leaf, Node, Quarters, Store, Tree, UNKNOWN, four_at};

/// The most squares worked on at once, so that those they touch stay in cache.
const BATCH: usize = 256;
/// A shorter list is not worth sharing. Tests use small patterns.
const SHARED_LENGTH: usize = if cfg!(debug_assertions) { 2 } else { 48 };

/// One step of 2^`power` generations, in progress.
pub(crate) struct Step {
    power: u32,
    is_odd: bool,
}

impl Step {
    /// Gives the pattern room to grow into.
    pub fn begin(tree: &mut Tree, power: u32, is_odd: bool) -> Result<Self> {
        let widen = |tree: &mut Tree| {
            tree.trim()?;
            (tree.level..(tree.level + 2).max(power + 3)).try_for_each(|_| tree.expand())
        };
        // The last step may have left the store all but full.
        if widen(tree).is_err() {
            tree.collect(Vec::new())?;
            widen(tree)?;
        }
        Ok(Self { power, is_odd })
    }

    /// Works until the step is done, which it then says, or until about `deadline`.
    pub fn resume(
        &self,
        tree: &mut Tree,
        kernel: &Kernel,
        memos: &Memos,
        simd: Level,
        deadline: Instant,
    ) -> Result<bool> {
        loop {
            let search = Search {
                store: &tree.store,
                kernel,
                memos,
                simd,
                step: self,
                deadline,
                // What is being worked on cannot be collected, so it must be small beside the limit.
                batch: BATCH.min(1 + (tree.store.limit >> 21) as usize),
                is_shared: rayon::current_num_threads() > 1,
                has_advanced: false.into(),
                is_stopped: false.into(),
                unfinished: Mutex::default(),
            };
            let mut root = [tree.root];
            if search.futures(&mut root, &mut [0; 3], tree.level).is_some() {
                (tree.root, tree.level) = (root[0], tree.level - 1);
                return Ok(true);
            }
            let unfinished = search.unfinished.into_inner().expect("no thread has panicked");
            if tree.store.is_full() && !tree.store.grow()? {
                tree.collect(unfinished)?;
            }
            if Instant::now() >= deadline {
                return Ok(false);
            }
        }
    }
}

/// One descent. Its methods return `None` once it has to stop.
struct Search<'a> {
    store: &'a Store,
    kernel: &'a Kernel,
    memos: &'a Memos,
    simd: Level,
    step: &'a Step,
    deadline: Instant,
    batch: usize,
    is_shared: bool,
    /// A descent that is out of time still finishes one batch, so that every call gets somewhere.
    has_advanced: AtomicBool,
    is_stopped: AtomicBool,
    /// The nodes that were being worked on when it stopped.
    unfinished: Mutex<Vec<Id>>,
}

impl Search<'_> {
    /// Whether the step takes squares of this level as far as they can go.
    #[inline(always)]
    fn is_full_speed(&self, level: u32) -> bool {
        level <= self.step.power + 2
    }

    #[inline(always)]
    fn stamp(&self) -> u64 {
        u64::from(2 * self.step.power + u32::from(self.step.is_odd) + 1) << 32
    }

    #[inline(always)]
    fn recall(&self, id: Id, level: u32) -> Id {
        let node = self.store.nodes.get(id);
        if self.is_full_speed(level) {
            // The empty node's is 0, as it should be.
            return node.future.load(Acquire);
        }
        let near = node.near_future.load(Acquire);
        if id == 0 || near >> 32 << 32 == self.stamp() { near as Id } else { UNKNOWN }
    }

    #[inline(always)]
    fn remember(&self, id: Id, level: u32, future: Id) {
        let node = self.store.nodes.get(id);
        if self.is_full_speed(level) {
            node.future.store(future, Release);
        } else {
            node.near_future.store(self.stamp() | u64::from(future), Release);
        }
    }

    /// Replaces nodes of a level with their futures. `spare` is three times as long.
    #[inline(always)]
    fn futures(&self, nodes: &mut [Id], spare: &mut [u32], level: u32) -> Option<()> {
        let (places, spare) = spare.split_at_mut(nodes.len());
        let (asked, wanted) = spare.split_at_mut(nodes.len());
        asked.copy_from_slice(nodes);
        let mut unknown = 0;
        for (place, id) in (0..).zip(&mut *nodes) {
            let future = self.recall(*id, level);
            places[unknown] = place;
            unknown += usize::from(future >= CLAIMED);
            *id = future;
        }
        let (mut places, mut is_polite) = (&mut places[..unknown], true);
        while !places.is_empty() {
            let mut count = 0;
            for id in places.iter().map(|&place| asked[place as usize]) {
                if !is_polite || self.recall(id, level) == UNKNOWN {
                    if is_polite {
                        self.remember(id, level, CLAIMED);
                    }
                    wanted[count] = id;
                    count += 1;
                }
            }
            if self.solve(&wanted[..count], level).is_none() {
                self.is_stopped.store(true, Relaxed);
                self.unfinished.lock().expect("no thread has panicked").extend(&*asked);
                return None;
            }
            let mut left = 0;
            for index in 0..places.len() {
                let place = places[index] as usize;
                match self.recall(asked[place], level) {
                    CLAIMED.. => (places[left], left) = (places[index], left + 1),
                    future => nodes[place] = future,
                }
            }
            // Backwards, so as to meet the thread that claimed them rather than follow it.
            (places, is_polite) = (&mut places[..left], false);
            places.reverse();
        }
        Some(())
    }

    /// Works out and remembers the futures of nodes of a level.
    fn solve(&self, nodes: &[Id], level: u32) -> Option<()> {
        if self.is_shared && nodes.len() >= SHARED_LENGTH && level < 64 {
            let (first, second) = nodes.split_at(nodes.len() / 2);
            let done = rayon::join(|| self.solve(first, level), || self.solve(second, level));
            return done.0.and(done.1);
        }
        for batch in nodes.chunks(self.batch) {
            let is_timed = self.has_advanced.load(Relaxed) && (level % 4 == 1 || batch.len() > 8);
            if self.is_stopped.load(Relaxed) || is_timed && Instant::now() >= self.deadline {
                return None;
            }
            dispatch!(self.simd, simd => self.solve_batch(simd, batch, level))?;
            if !self.has_advanced.load(Relaxed) {
                self.has_advanced.store(true, Relaxed);
            }
        }
        Some(())
    }

    #[inline(always)]
    fn solve_batch<S: Simd>(&self, simd: S, nodes: &[Id], level: u32) -> Option<()> {
        let count = nodes.len();
        let mut space = vec![[0; 4]; count * if level == LEAF + 1 { 2 } else { 21 }];
        let (squares, space) = space.split_at_mut(count);
        let (futures, space) = space.as_flattened_mut().split_at_mut(count);
        squares.iter_mut().zip(nodes).for_each(|(square, &id)| *square = self.store.quarters(id));
        if level == LEAF + 1 {
            self.play(simd, squares, 1 << self.step.power.min(LEAF - 1), futures)?;
        } else {
            self.divide(simd, squares, level, space, futures)?;
        }
        nodes.iter().zip(futures).for_each(|(&id, future)| self.remember(id, level, *future));
        Some(())
    }

    /// Finds the futures of squares whose quarters are nodes.
    #[inline(always)]
    fn divide<S: Simd>(
        &self,
        simd: S,
        squares: &[Quarters],
        level: u32,
        space: &mut [u32],
        futures: &mut [Id],
    ) -> Option<()> {
        let count = squares.len();
        let (parts, space) = space.split_at_mut(36 * count);
        let (halfway, space) = space.split_at_mut(9 * count);
        let (ids, spare) = space.split_at_mut(5 * count);
        let parts: &mut [Quarters] = parts.as_chunks_mut().0;
        squares.as_flattened().iter().for_each(|&id| self.store.nodes.prefetch_member(id));
        let grids = squares.iter().map(
            #[inline(always)]
            |square| square.map(|quarter| self.store.quarters(quarter)),
        );
        if self.is_full_speed(level) {
            for (five, grid) in parts.as_chunks_mut().0.iter_mut().zip(grids) {
                let part = |x, y| four_at(&grid, x, y);
                *five = [part(1, 0), part(0, 1), part(1, 1), part(2, 1), part(1, 2)];
            }
            self.join(level - 1, &parts[..5 * count], ids)?;
            let nines = halfway
                .as_chunks_mut()
                .0
                .iter_mut()
                .zip(squares.iter().zip(ids.as_chunks::<5>().0));
            for (nine, (&[nw, ne, sw, se], &[n, w, c, e, s])) in nines {
                *nine = [nw, n, ne, w, c, e, sw, s, se];
            }
            self.futures(halfway, spare, level - 1)?;
        } else {
            for (nine, grid) in parts.as_chunks_mut::<9>().0.iter_mut().zip(grids) {
                *nine = std::array::from_fn(|place| four_at(&grid, place % 3, place / 3));
            }
            self.middles(simd, parts, level - 1, halfway)?;
        }
        for (four, &[nw, n, ne, w, c, e, sw, s, se]) in
            parts.as_chunks_mut().0.iter_mut().zip(halfway.as_chunks::<9>().0)
        {
            *four = [[nw, n, w, c], [n, ne, c, e], [w, c, sw, s], [c, e, s, se]];
        }
        let ids = &mut ids[..4 * count];
        self.join(level - 1, &parts[..4 * count], ids)?;
        self.futures(ids, spare, level - 1)?;
        self.join(level - 1, ids.as_chunks().0, futures)
    }

    #[inline(always)]
    fn join(&self, level: u32, squares: &[Quarters], ids: &mut [Id]) -> Option<()> {
        self.store.nodes.intern_all(
            squares,
            #[inline(always)]
            |&square| Node::new(level, square),
            ids,
        )
    }

    /// Finds the middles of squares of `level`, with no time passing.
    #[inline(always)]
    fn middles<S: Simd>(
        &self,
        simd: S,
        squares: &mut [Quarters],
        level: u32,
        ids: &mut [Id],
    ) -> Option<()> {
        if level == LEAF + 1 {
            return self.play(simd, squares, 0, ids);
        }
        squares.as_flattened().iter().for_each(|&id| self.store.nodes.prefetch_member(id));
        for square in squares.iter_mut() {
            *square = std::array::from_fn(|place| self.store.quarters(square[place])[3 - place]);
        }
        self.join(level - 1, squares, ids)
    }

    /// Runs the kernel on squares of four leaves.
    #[inline(never)]
    fn play<S: Simd>(
        &self,
        simd: S,
        squares: &[Quarters],
        generations: u32,
        ids: &mut [Id],
    ) -> Option<()> {
        const GROUP: usize = 16;
        let (leaves, mut futures) = (&self.store.leaves, [Leaf::EMPTY; GROUP]);
        let mut memo = self.memos.own().filter(|_| generations == 1 << (LEAF - 1));
        simd.vectorize(
            #[inline(always)]
            || {
                for (squares, ids) in squares.chunks(GROUP).zip(ids.chunks_mut(GROUP)) {
                    squares.as_flattened().iter().for_each(|&id| leaves.prefetch_member(id));
                    for (square, future) in squares.iter().zip(&mut futures) {
                        let quarters = square.map(|id| leaves.get(id));
                        *future = match &mut memo {
                            Some(memo) => {
                                memo.future(simd, self.kernel, quarters, self.step.is_odd)
                            }
                            None => Leaf::future(
                                simd,
                                self.kernel,
                                quarters,
                                self.step.is_odd,
                                generations,
                            ),
                        };
                    }
                    leaves.intern_all(
                        &futures[..squares.len()],
                        #[inline(always)]
                        |&leaf| leaf,
                        ids,
                    )?;
                }
                Some(())
            },
        )
    }
}
