//! Every distinct square, stored once, within a limit on memory.
//!
//! A square of level `n` has 2^n cells a side. At [`LEAF`] it is a leaf, and above that a node with
//! four quarters. The empty square is 0 at every level.

use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};

use anyhow::Result;
use xxhash_rust::xxh3::xxh3_64;

use super::leaf::Leaf;
use super::table::{Id, Member, Table};
use crate::memory;

pub(crate) const LEAF: u32 = 5;
/// A future that has not been worked out.
pub(crate) const UNKNOWN: Id = Id::MAX;
/// A future that some thread has set out to find.
pub(crate) const CLAIMED: Id = UNKNOWN - 1;

const FIRST_CAPACITY: usize = 1024;
const MAX_CAPACITY: usize = 1 << 31;

/// North-west, north-east, south-west and south-east.
pub(crate) type Quarters = [Id; 4];

#[repr(C, align(32))]
pub(crate) struct Node {
    pub quarters: Quarters,
    pub level: u32,
    /// The middle, as far on as it can be known: 2^(level - 2) generations.
    pub future: AtomicU32,
    /// The middle after the shorter step last asked for, below a stamp for that step that is not 0.
    pub near_future: AtomicU64,
}

pub(crate) struct Store {
    pub nodes: Table<Node>,
    pub leaves: Table<Leaf>,
    /// In bytes.
    pub limit: u64,
    /// How many times the squares have been renumbered.
    pub collections: u64,
}

impl Node {
    #[inline(always)]
    pub fn new(level: u32, quarters: Quarters) -> Self {
        Self { quarters, level, future: UNKNOWN.into(), near_future: 0.into() }
    }
}

// SAFETY: it holds only integers.
unsafe impl Member for Node {
    #[inline(always)]
    fn is_empty(&self) -> bool {
        bytemuck::cast::<_, u128>(self.quarters) == 0
    }

    #[inline(always)]
    fn hash(&self) -> u32 {
        let [north, south]: [u64; 2] = bytemuck::cast(self.quarters);
        let product =
            u128::from(north ^ 0x9e37_79b9_7f4a_7c15) * u128::from(south ^ 0xc2b2_ae3d_27d4_eb4f);
        let folded = product as u64 ^ (product >> 64) as u64 ^ u64::from(self.level);
        (folded.wrapping_mul(0x1656_67b1_9e37_79f9) >> 32) as u32
    }

    #[inline(always)]
    fn is_same(&self, other: &Self) -> bool {
        let bits = |node: &Self| bytemuck::cast::<_, u128>(node.quarters);
        (bits(self) == bits(other)) & (self.level == other.level)
    }
}

// SAFETY: it holds only integers.
unsafe impl Member for Leaf {
    #[inline(always)]
    fn is_empty(&self) -> bool {
        self.is_same(&Self::EMPTY)
    }

    #[inline(always)]
    fn hash(&self) -> u32 {
        xxh3_64(bytemuck::bytes_of(self)) as u32
    }

    #[inline(always)]
    fn is_same(&self, other: &Self) -> bool {
        bytemuck::cast_ref::<_, [u64; 16]>(self)
            .iter()
            .zip(bytemuck::cast_ref::<_, [u64; 16]>(other))
            .fold(0, |any, (a, b)| any | a ^ b)
            == 0
    }
}

impl Store {
    /// With room for so many leaves and the nodes over them, if the limit allows.
    pub fn new(limit: u64, leaves: usize) -> Result<Self> {
        let pairs =
            (leaves / 2).min((limit / 2 / Self::bytes_for(1, 2)) as usize).min(MAX_CAPACITY / 4);
        Ok(Self {
            nodes: Table::new(FIRST_CAPACITY + pairs)?,
            leaves: Table::new(FIRST_CAPACITY + 2 * pairs)?,
            limit,
            collections: 0,
        })
    }

    #[inline(always)]
    pub fn quarters(&self, node: Id) -> Quarters {
        self.nodes.get(node).quarters
    }

    /// The node with these quarters. It may make room, but renumbers nothing.
    pub fn join(&mut self, level: u32, quarters: Quarters) -> Result<Id> {
        self.with_room(|store| store.nodes.intern(Node::new(level, quarters)))
    }

    /// As [`Self::join`], for a leaf.
    pub fn leaf(&mut self, leaf: &Leaf) -> Result<Id> {
        self.with_room(|store| store.leaves.intern(*leaf))
    }

    /// Tries `add` again, with more room, for as long as it finds the store full.
    pub fn with_room<T>(&mut self, add: impl Fn(&Self) -> Option<T>) -> Result<T> {
        loop {
            match add(self) {
                Some(added) => return Ok(added),
                None if self.grow()? => {}
                None => return Err(memory::exceeded(self.limit)),
            }
        }
    }

    pub fn is_full(&self) -> bool {
        self.nodes.is_full() || self.leaves.is_full()
    }

    /// The bytes in use.
    pub fn bytes(&self) -> u64 {
        Self::bytes_for(self.nodes.len(), self.leaves.len())
    }

    fn bytes_for(nodes: usize, leaves: usize) -> u64 {
        nodes as u64 * Table::<Node>::BYTES + leaves as u64 * Table::<Leaf>::BYTES
    }

    /// How many times the present contents would fit. A fifth is kept back for resizing and marks.
    fn headroom(&self) -> f64 {
        let by_number = MAX_CAPACITY as f64 / self.nodes.len().max(self.leaves.len()) as f64;
        (0.8 * self.limit as f64 / self.bytes() as f64).min(by_number)
    }

    /// Gives both tables room in proportion to their use, if the limit leaves enough to be worth it.
    pub fn grow(&mut self) -> Result<bool> {
        let factor = self.headroom().min(if self.bytes() < 8 << 20 { 4.0 } else { 2.0 });
        if factor < 1.2 {
            return Ok(false);
        }
        self.fit(factor)?;
        Ok(true)
    }

    fn fit(&mut self, factor: f64) -> Result<()> {
        let room = |length: usize| (length as f64 * factor) as usize + FIRST_CAPACITY;
        self.leaves.resize(room(self.leaves.len()))?;
        self.nodes.resize(room(self.nodes.len()))
    }

    /// Frees all that the nodes `roots` do not need, and renumbers them. Their own futures stay, so
    /// that work can go on from where it stopped, and so do others, up to half of the store.
    pub fn collect(&mut self, roots: &mut [Id]) -> Result<()> {
        let demand = [self.nodes.len(), self.leaves.len()];
        let mut marks = self.mark_roots(roots);
        self.mark_costly(&mut marks);
        self.sweep(marks, roots);
        // Whichever table is still nearly full gets a larger share.
        let lengths = [self.nodes.len(), self.leaves.len()];
        let is_crowded = lengths.iter().zip(demand).any(|(length, demand)| 4 * length > 3 * demand);
        if (is_crowded || self.is_full()) && !self.grow()? {
            return Err(memory::exceeded(self.limit));
        }
        Ok(())
    }

    /// Frees all but one node, shrinks to fit, and returns the node's new number.
    pub fn keep_only(&mut self, root: Id) -> Result<Id> {
        let mut roots = [root];
        self.sweep(self.mark_roots(&roots), &mut roots);
        self.fit(1.0)?;
        Ok(roots[0])
    }

    fn sweep(&mut self, marks: [Marks; 2], roots: &mut [Id]) {
        let [nodes, leaves] = marks.map(Marks::ranked);
        self.leaves.compact(leaves.marked(), |_| ());
        self.nodes.compact(nodes.marked(), |node| {
            let below = if node.level == LEAF + 1 { &leaves } else { &nodes };
            node.quarters =
                node.quarters.map(|id| below.rank(id).expect("a kept node's quarters are kept"));
            let (future, near) = (node.future.get_mut(), node.near_future.get_mut());
            *future = below.rank(*future).unwrap_or(UNKNOWN);
            *near = below.rank(*near as Id).map_or(0, |id| *near >> 32 << 32 | u64::from(id));
        });
        roots.iter_mut().for_each(|root| *root = nodes.rank(*root).expect("roots are kept"));
        self.collections += 1;
    }

    /// Marks for nodes and for leaves: the roots, their futures, and all that those are made of.
    fn mark_roots(&self, roots: &[Id]) -> [Marks; 2] {
        let mut marks = [self.nodes.len(), self.leaves.len()].map(Marks::new);
        roots.iter().for_each(|&root| self.mark(root, &mut marks));
        marks
    }

    /// Marks nodes that have futures, from the highest level down, since those took longest to find.
    fn mark_costly(&self, marks: &mut [Marks; 2]) {
        // The index has no numbers that were handed out but not used, whose nodes are stale.
        let mut solved: Vec<Vec<Id>> = Vec::new();
        for id in self.nodes.ids() {
            let node = self.nodes.get(id);
            if node.future.load(Relaxed) < CLAIMED {
                solved.resize_with(solved.len().max(node.level as usize + 1), Vec::new);
                solved[node.level as usize].push(id);
            }
        }
        for mut ids in solved.into_iter().rev() {
            ids.sort_unstable();
            for id in ids.into_iter().rev() {
                if 2 * Self::bytes_for(marks[0].count, marks[1].count) > self.bytes() {
                    return;
                }
                self.mark(id, marks);
            }
        }
    }

    /// Marks a node and its futures.
    fn mark(&self, id: Id, marks: &mut [Marks; 2]) {
        let node = self.nodes.get(id);
        self.mark_square(id, node.level, marks);
        for future in [node.future.load(Relaxed), node.near_future.load(Relaxed) as Id] {
            if future < CLAIMED && id != 0 {
                self.mark_square(future, node.level - 1, marks);
            }
        }
    }

    fn mark_square(&self, id: Id, level: u32, marks: &mut [Marks; 2]) {
        if marks[usize::from(level == LEAF)].set(id) && level > LEAF {
            let node = self.nodes.get(id);
            node.quarters
                .iter()
                .for_each(|&quarter| self.mark_square(quarter, node.level - 1, marks));
        }
    }

    pub fn forget_futures(&mut self) {
        (1..self.nodes.len())
            .for_each(|id| self.nodes.get(id as Id).future.store(UNKNOWN, Relaxed));
    }
}

/// A bit for each number. 0 is always marked, so that it keeps its number.
struct Marks {
    bits: Vec<u64>,
    count: usize,
    /// The marks before each word.
    before: Vec<Id>,
}

impl Marks {
    fn new(length: usize) -> Self {
        let mut bits = vec![0; length.div_ceil(64)];
        bits[0] = 1;
        Self { bits, count: 1, before: Vec::new() }
    }

    /// Whether the mark is new.
    fn set(&mut self, id: Id) -> bool {
        let (word, bit) = (&mut self.bits[id as usize / 64], 1 << (id % 64));
        // Written as a branch: counting with `usize::from(is_new)` was lost in Rust 1.95 release builds.
        if *word & bit != 0 {
            return false;
        }
        *word |= bit;
        self.count += 1;
        true
    }

    fn ranked(self) -> Self {
        let before = self
            .bits
            .iter()
            .scan(0, |sum, word| Some(std::mem::replace(sum, *sum + word.count_ones())));
        Self { before: before.collect(), ..self }
    }

    /// The new number of one that is marked.
    fn rank(&self, id: Id) -> Option<Id> {
        let word = self.bits.get(id as usize / 64)? << (63 - id % 64);
        (word >> 63 == 1).then(|| self.before[id as usize / 64] + word.count_ones() - 1)
    }

    fn marked(&self) -> impl Iterator<Item = Id> {
        (1..64 * self.bits.len() as u64)
            .map(|id| id as Id)
            .filter(|&id| self.bits[id as usize / 64] >> (id % 64) & 1 == 1)
    }
}
