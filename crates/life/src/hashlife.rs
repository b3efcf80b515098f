//! HashLife, Bill Gosper's way to skip through time.
//!
//! Nothing travels faster than a cell a generation. So a square of side 4n decides its own middle,
//! of side 2n, n generations on. That future is found from the futures of nine overlapping squares
//! of half the side, and then of four more made from those. Each square is stored once with its
//! future, so whatever has happened before, anywhere, costs one look-up.
//!
//! - **Large leaves.** The kernel plays 64 × 64 cells for 16 generations in about the time of a few
//!   cache misses, so the recursion stops there.
//! - **Look-ups in groups.** The places of all nine squares are asked for before any is needed.
//! - **Threads** take different squares of the nine, and share one store.
//! - **One way to stop.** When time is up or the store is full, the recursion unwinds. The futures
//!   found so far are in the store, so starting again loses almost nothing. Interrupts, progress,
//!   growth and garbage collection all happen in between, when no thread holds a square.

use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::time::Instant;

use anyhow::Result;
use fearless_simd::{Level, dispatch};

use crate::kernel::Kernel;
use crate::tree::{Id, LEAF, Leaf, Member, Node, Quarters, Store, Tree, UNKNOWN, four_at};

/// Below these levels a square is too little work to offer to another thread. Above them, offers
/// would only deepen the stack.
const SHARED_LEVELS: std::ops::Range<u32> = 9..64;
/// The clock is read from this level up.
const TIMED_LEVEL: u32 = 9;

/// One step of 2^`power` generations, in progress.
pub(crate) struct Step {
    power: u32,
    is_odd: bool,
}

impl Step {
    /// Gives the pattern room to grow into.
    pub fn begin(tree: &mut Tree, power: u32, is_odd: bool) -> Result<Self> {
        tree.trim()?;
        tree.expand()?;
        tree.expand()?;
        while tree.level < power + 3 {
            tree.expand()?;
        }
        Ok(Self { power, is_odd })
    }

    /// Works until the step is done, which it then says, or until about `deadline`.
    pub fn resume(
        &self,
        tree: &mut Tree,
        kernel: &Kernel,
        simd: Level,
        deadline: Instant,
    ) -> Result<bool> {
        loop {
            let search = Search {
                store: &tree.store,
                kernel,
                simd,
                step: self,
                deadline,
                is_shared: rayon::current_num_threads() > 1,
                has_advanced: false.into(),
                is_stopped: false.into(),
                unfinished: Mutex::new(vec![tree.root]),
            };
            if let Some(future) = search.future(tree.root, tree.level) {
                (tree.root, tree.level) = (future, tree.level - 1);
                return Ok(true);
            }
            let mut roots = search.unfinished.into_inner().expect("no thread has panicked");
            if tree.store.is_full() && !tree.store.grow()? {
                let collected = tree.store.collect(&mut roots);
                tree.root = roots[0];
                collected?;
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
    simd: Level,
    step: &'a Step,
    deadline: Instant,
    is_shared: bool,
    /// A descent that is out of time still finishes one square, so that every call gets somewhere.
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

    /// The future of a node whose quarters are nodes.
    fn future(&self, id: Id, level: u32) -> Option<Id> {
        let known = self.recall(id, level);
        if known != UNKNOWN {
            return Some(known);
        }
        if level >= TIMED_LEVEL && self.is_out_of_time() {
            return None;
        }
        let (mut nine, mut four) = ([0; 9], [0; 4]);
        let Some(future) = self.work_out(id, level, &mut nine, &mut four) else {
            self.is_stopped.store(true, Relaxed);
            self.unfinished
                .lock()
                .expect("no thread has panicked")
                .extend(nine.iter().chain(&four));
            return None;
        };
        self.remember(id, level, future);
        if level >= TIMED_LEVEL && !self.has_advanced.load(Relaxed) {
            self.has_advanced.store(true, Relaxed);
        }
        Some(future)
    }

    fn is_out_of_time(&self) -> bool {
        self.is_stopped.load(Relaxed)
            || self.has_advanced.load(Relaxed) && Instant::now() >= self.deadline
    }

    #[inline(always)]
    fn work_out(&self, id: Id, level: u32, nine: &mut [Id; 9], four: &mut [Id; 4]) -> Option<Id> {
        let [nw, ne, sw, se] = self.store.quarters(id);
        let grid = [nw, ne, sw, se].map(|quarter| self.store.quarters(quarter));
        let parts: [Quarters; 9] = std::array::from_fn(|part| four_at(&grid, part % 3, part / 3));
        let halfway = if self.is_full_speed(level) {
            let [n, w, c, e, s] = self.join(level - 1, [1, 3, 4, 5, 7].map(|part| parts[part]))?;
            *nine = [nw, n, ne, w, c, e, sw, s, se];
            self.futures(nine, level - 1)?
        } else {
            self.middles(parts, level - 1)?
        };
        let corner = |first: usize| [0, 1, 3, 4].map(|offset| halfway[first + offset]);
        *four = self.join(level - 1, [0, 1, 3, 4].map(corner))?;
        self.store.try_join(level - 1, self.futures(four, level - 1)?)
    }

    #[inline(always)]
    fn join<const N: usize>(&self, level: u32, squares: [Quarters; N]) -> Option<[Id; N]> {
        let hashes = squares.map(|quarters| Node::new(level, quarters).hash());
        hashes.iter().for_each(|&hash| self.store.nodes.prefetch(hash));
        let mut ids = [0; N];
        for i in 0..N {
            if squares[i] != [0; 4] {
                ids[i] = self.store.nodes.intern(Node::new(level, squares[i]), hashes[i])?;
            }
        }
        Some(ids)
    }

    /// The middles of squares of `level`, with no time passing.
    fn middles(&self, squares: [Quarters; 9], level: u32) -> Option<[Id; 9]> {
        if level > LEAF + 1 {
            let middle = |quarters: Quarters| {
                [0, 1, 2, 3].map(|place| self.store.quarters(quarters[place])[3 - place])
            };
            return self.join(level - 1, squares.map(middle));
        }
        let mut ids = [0; 9];
        self.play(&squares, 0, &mut ids)?;
        Some(ids)
    }

    #[inline(always)]
    fn futures<const N: usize>(&self, nodes: &[Id; N], level: u32) -> Option<[Id; N]> {
        let mut futures = nodes.map(|id| self.recall(id, level));
        let (mut places, mut wanted, mut count) = ([0; N], [0; N], 0);
        for place in 0..N {
            (places[count], wanted[count]) = (place, nodes[place]);
            count += usize::from(futures[place] == UNKNOWN);
        }
        if count > 0 {
            self.replace_with_futures(&mut wanted[..count], level)?;
            (0..count).for_each(|i| futures[places[i]] = wanted[i]);
        }
        Some(futures)
    }

    fn replace_with_futures(&self, nodes: &mut [Id], level: u32) -> Option<()> {
        if level == LEAF + 1 {
            let (mut squares, mut futures) = ([[0; 4]; 9], [0; 9]);
            squares
                .iter_mut()
                .zip(&*nodes)
                .for_each(|(square, &id)| *square = self.store.quarters(id));
            self.play(&squares[..nodes.len()], 1 << self.step.power.min(LEAF - 1), &mut futures)?;
            nodes.iter_mut().zip(futures).for_each(|(id, future)| {
                self.remember(std::mem::replace(id, future), level, future)
            });
        } else if nodes.len() > 1 && self.is_shared && SHARED_LEVELS.contains(&level) {
            let (first, second) = nodes.split_at_mut(nodes.len() / 2);
            // The second half goes backwards, so that the two seldom want the same square at once.
            second.reverse();
            let done = rayon::join(
                || self.replace_with_futures(first, level),
                || self.replace_with_futures(second, level),
            );
            second.reverse();
            done.0.and(done.1)?;
        } else {
            for id in nodes {
                *id = self.future(*id, level)?;
            }
        }
        Some(())
    }

    /// Runs the kernel on up to nine squares of four leaves.
    #[inline(never)]
    fn play(&self, squares: &[Quarters], generations: u32, futures: &mut [Id; 9]) -> Option<()> {
        let leaves = &self.store.leaves;
        for &leaf in squares.as_flattened() {
            let bytes = bytemuck::bytes_of(leaves.get(leaf));
            [0, 64].into_iter().for_each(|line| prefetch_index::prefetch_index(bytes, line));
        }
        dispatch!(self.simd, simd => {
            // Each leaf is looked up after the next is played, while its place in the index arrives.
            let mut waiting: Option<(usize, Leaf, u32)> = None;
            for (place, square) in squares.iter().enumerate().filter(|(_, square)| **square != [0; 4]) {
                let leaf = Leaf::future(simd, self.kernel, square.map(|id| leaves.get(id)), self.step.is_odd, generations);
                if !leaf.is_same(&Leaf::EMPTY) {
                    let hash = leaf.hash();
                    leaves.prefetch(hash);
                    if let Some((place, leaf, hash)) = waiting.replace((place, leaf, hash)) {
                        futures[place] = leaves.intern(leaf, hash)?;
                    }
                }
            }
            if let Some((place, leaf, hash)) = waiting {
                futures[place] = leaves.intern(leaf, hash)?;
            }
            Some(())
        })
    }
}
