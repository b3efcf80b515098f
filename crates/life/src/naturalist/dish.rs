//! A small world for small patterns, in which only what is changing costs time.
//!
//! A tile owns 24 × 24 cells. With a rim of 4 from its neighbours, it is a block of the kernel that
//! fits in four vectors, and can be played for 4 generations. A tile sleeps unless something within
//! its rim changed in the last 4, so still lifes and blinkers are free.
//!
//! Each of the four vectors has the cells of one parity of row and column, a word for each row. A
//! column of tiles keeps such words end to end, so one load brings the rim above and below with it.

use fearless_simd::{Level, dispatch, prelude::*, u16x16};
use pondlife_io::Ones;

use super::shape::Spot;
use super::tile_set::{OWN, TileSet};
use super::words::Words;
use crate::Rule;
use crate::kernel::Kernel;
use crate::rule::Table;

/// The most generations in a step.
pub(super) const STEP: u64 = 4;
/// A tile's own cells along a side, and its words in each plane.
pub(super) const TILE: i32 = 24;
const WORDS: usize = 12;
/// Tiles along a side, at first and at most. It doubles when life nears an edge.
const FIRST_SIDE: usize = 64;
const MAX_SIDE: usize = 1024;
const MAX_SPARE_SIDE: usize = 256;
/// How far from the origin cells can be put.
pub(super) const REACH: i32 = (MAX_SIDE as i32 / 2 - 4) * TILE;

pub(super) struct Dish {
    kernel: Kernel,
    /// For even and odd generations since the start.
    pub tables: [Table; 2],
    pub simd: Level,
    starts_odd: bool,
    pub generation: u64,
    /// The tiles that have been played since the start.
    pub work: u64,
    /// Whether life has reached the edge of the largest dish. It then stands still.
    pub has_overflown: bool,
    side: usize,
    words: Words,
    /// Likewise, all that has lived while it was being traced.
    trace: Words,
    awake: TileSet,
    /// All that may hold something.
    touched: TileSet,
    /// The length of the last step, for which sleeping tiles are known not to change.
    stride: u64,
    due: Vec<u32>,
    blocks: Vec<Block>,
    /// The words and the trace of smaller and larger dishes, empty and ready for use.
    spares: Vec<[Words; 2]>,
}

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Block([u16; 64]);

impl Dish {
    pub fn new(rule: &Rule, starts_odd: bool, simd: Level) -> Self {
        let mut tables = rule.tables();
        tables.rotate_left(starts_odd.into());
        let [words, trace] = [0; 2].map(Words::zeros);
        let (awake, touched, due, blocks, spares) = Default::default();
        let mut dish = Self {
            kernel: Kernel::new(rule),
            tables,
            simd,
            starts_odd,
            generation: 0,
            work: 0,
            has_overflown: false,
            side: 0,
            words,
            trace,
            awake,
            touched,
            stride: 0,
            due,
            blocks,
            spares,
        };
        dish.resize(FIRST_SIDE, false);
        dish
    }

    /// Whether even and odd generations differ.
    pub fn alternates(&self) -> bool {
        self.kernel.alternates()
    }

    /// Starts again with these cells. Those beyond [`REACH`] make it overflow.
    pub fn load(&mut self, cells: &[Spot]) {
        if self.side > FIRST_SIDE {
            self.resize(FIRST_SIDE, false);
        }
        self.due.clear();
        self.touched.drain_into(&mut self.due);
        self.due.iter().for_each(|&tile| wipe(&mut self.words, tile, self.side));
        self.awake.drain_into(&mut self.due);
        let reach = cells.iter().map(|cell| cell.x().abs().max(cell.y().abs())).max().unwrap_or(0);
        (self.generation, self.work, self.stride, self.has_overflown) = (0, 0, 0, reach > REACH);
        if !self.has_overflown {
            let side = (2 * (reach / TILE) as usize + 8).next_power_of_two().min(MAX_SIDE);
            if side > self.side {
                self.resize(side, false);
            }
            cells.iter().for_each(|&cell| self.toggle(cell));
        }
    }

    /// Takes live cells out. What they have done so far must not matter to the rest.
    pub fn remove(&mut self, cells: &[Spot]) {
        cells.iter().for_each(|&cell| self.toggle(cell));
    }

    /// Whether it is as it was a step ago.
    pub fn is_asleep(&self) -> bool {
        self.stride > 0 && self.awake.iter().next().is_none()
    }

    /// Plays any number of generations.
    pub fn advance(&mut self, generations: u64) {
        (0..generations / STEP).for_each(|_| self.step::<false>(STEP));
        if !generations.is_multiple_of(STEP) {
            self.step::<false>(generations % STEP);
        }
    }

    /// Plays whole steps, and returns each cell that lived before their end, and whether it did at the start.
    pub fn envelope(&mut self, generations: u64) -> Vec<(Spot, bool)> {
        let start = self.cells();
        self.stride = 0;
        (0..generations.div_ceil(STEP)).for_each(|_| self.step::<true>(STEP));
        let mut cells = Vec::with_capacity(2 * start.len());
        for tile in self.touched.iter() {
            self.list(&self.trace, tile, &mut cells);
            wipe(&mut self.trace, tile, self.side);
        }
        cells.sort_unstable();
        let mut start = start.into_iter().peekable();
        cells.into_iter().map(|cell| (cell, start.next_if_eq(&cell).is_some())).collect()
    }

    /// The live cells, in order.
    pub fn cells(&self) -> Vec<Spot> {
        let mut cells = Vec::with_capacity(128);
        self.touched.iter().for_each(|tile| self.list(&self.words, tile, &mut cells));
        cells.sort_unstable();
        cells
    }

    pub fn population(&self) -> u64 {
        dispatch!(self.simd, _ => self.touched.iter().map(|tile| u64::from(self.population_of(tile))).sum())
    }

    /// The tiles that will be played next and have exactly so many cells.
    pub fn awake_with(&self, population: u32) -> Vec<u32> {
        dispatch!(self.simd, _ => self.awake.iter().filter(|&tile| self.population_of(tile) == population).collect())
    }

    /// The tiles that may hold something.
    pub fn touched(&self) -> impl Iterator<Item = u32> {
        self.touched.iter()
    }

    /// Adds a tile's live cells to a list, in no order.
    pub fn cells_in(&self, tile: u32, cells: &mut Vec<Spot>) {
        self.list(&self.words, tile, cells);
    }

    /// A tile's top left cell.
    #[inline(always)]
    pub fn corner(&self, tile: u32) -> Spot {
        let (column, row) = self.place(tile);
        Spot::new(column as i32 * TILE - self.origin(), row as i32 * TILE - self.origin())
    }

    fn step<const TRACES: bool>(&mut self, generations: u64) {
        if self.has_overflown {
            return;
        }
        let is_odd = self.starts_odd ^ (self.generation % 2 == 1);
        if std::mem::replace(&mut self.stride, generations) != generations
            || generations % 2 == 1 && self.alternates()
        {
            self.wake_all();
        }
        self.due.clear();
        self.awake.drain_into(&mut self.due);
        self.blocks.resize(self.blocks.len().max(self.due.len()), Block([0; 64]));
        let is_cramped = dispatch!(self.simd, simd => match (&self.kernel, generations) {
            (Kernel::Life, STEP) => self.pass::<_, true, TRACES>(simd, false, STEP as u32),
            _ => self.pass::<_, false, TRACES>(simd, is_odd, generations as u32),
        });
        (self.generation, self.work) =
            (self.generation + generations, self.work + self.due.len() as u64);
        self.has_overflown = is_cramped && self.side == MAX_SIDE;
        if is_cramped && !self.has_overflown {
            self.resize(2 * self.side, true);
        }
    }

    /// Plays the tiles that are due, and says whether one was near the edge.
    #[inline(always)]
    fn pass<S: Simd, const IS_LIFE: bool, const TRACES: bool>(
        &mut self,
        simd: S,
        is_odd: bool,
        generations: u32,
    ) -> bool {
        let (pitch, side, mut is_cramped) = (pitch(self.side), self.side, false);
        let kernel = if IS_LIFE { &Kernel::Life } else { &self.kernel };
        let own =
            u16x16::from_fn(simd, |lane| if (2..2 + WORDS).contains(&lane) { OWN } else { 0 });
        let blocks = &mut self.blocks[..self.due.len()];
        for (&tile, Block(block)) in self.due.iter().zip(&mut *blocks) {
            let (column, row) =
                (tile as usize >> side.trailing_zeros(), tile as usize & (side - 1));
            is_cramped |= column.wrapping_sub(3).max(row.wrapping_sub(3)) >= side - 6;
            let at = 4 * column * pitch + WORDS * row - 2;
            let near = &self.words[at - 4 * pitch..at + 7 * pitch + 16];
            let load = |plane: usize| {
                // SAFETY: `near` reaches from the first plane of the west tile to the last of the east.
                u16x16::from_slice(simd, unsafe {
                    near.get_unchecked(plane * pitch..plane * pitch + 16)
                })
            };
            for (plane, words) in block.as_chunks_mut::<16>().0.iter_mut().enumerate() {
                (load(4 + plane) | load(plane) >> 12 | load(8 + plane) << 12).store_slice(words);
            }
        }
        // A generation waits for the one before, so tiles take turns to keep the processor busy.
        for generation in 0..generations {
            for (&tile, Block(block)) in self.due.iter().zip(&mut *blocks) {
                for (plane, words) in
                    block.as_chunks::<16>().0.iter().enumerate().filter(|_| TRACES)
                {
                    let trace = &mut self.trace[address(tile, side) + plane * pitch - 2..][..16];
                    (u16x16::from_slice(simd, trace) | u16x16::from_slice(simd, words) & own)
                        .store_slice(trace);
                }
                kernel.step::<S, u16x16<S>>(simd, block, is_odd ^ (generation % 2 == 1));
            }
        }
        for (&tile, Block(block)) in self.due.iter().zip(&*blocks) {
            let (own_words, mut changes) = (
                &mut self.words[address(tile, side) - 2..][..3 * pitch + 16],
                u16x16::splat(simd, 0),
            );
            for (plane, words) in block.as_chunks::<16>().0.iter().enumerate() {
                // SAFETY: `own_words` reaches to the end of the last plane.
                let kept =
                    unsafe { own_words.get_unchecked_mut(plane * pitch..plane * pitch + 16) };
                let old = u16x16::from_slice(simd, kept);
                let change = (u16x16::from_slice(simd, words) ^ old) & own;
                (old ^ change).store_slice(kept);
                changes |= change;
            }
            self.awake.add_around(tile, side, changes);
        }
        self.touched.add_all(&self.awake);
        is_cramped
    }

    /// Wakes each tile that has a live cell within its rim.
    fn wake_all(&mut self) {
        let pitch = pitch(self.side);
        dispatch!(self.simd, simd => for tile in self.touched.iter() {
            let (at, mut cells) = (address(tile, self.side), [0; 16]);
            for plane in 0..4 {
                cells[2..].iter_mut().zip(&self.words[at + plane * pitch..][..WORDS]).for_each(|(cells, word)| *cells |= word);
            }
            if cells != [0; 16] {
                self.awake.add_around(tile, self.side, u16x16::from_slice(simd, &cells));
            }
        });
        self.touched.add_all(&self.awake);
    }

    /// Changes the tiles along a side. Unless it `keeps` its cells, it is left empty.
    fn resize(&mut self, side: usize, keeps: bool) {
        let length = 4 * side * pitch(side);
        let spare = self.spares.extract_if(.., |[words, _]| words.len() == length).next();
        let mut arrays = spare.unwrap_or_else(|| [length; 2].map(Words::zeros));
        let (old_side, tiles) =
            (std::mem::replace(&mut self.side, side), Vec::from_iter(self.touched.iter()));
        [self.awake, self.touched] = [side; 2].map(TileSet::new);
        for tile in tiles {
            let moved = |line: usize| line + side.saturating_sub(old_side) / 2;
            let to =
                (moved(tile as usize / old_side) * side + moved(tile as usize % old_side)) as u32;
            for (new, old) in arrays.iter_mut().zip([&mut self.words, &mut self.trace]) {
                for plane in (0..4).filter(|_| keeps) {
                    let words = &old[address(tile, old_side) + plane * pitch(old_side)..][..WORDS];
                    new[address(to, side) + plane * pitch(side)..][..WORDS].copy_from_slice(words);
                }
                wipe(old, tile, old_side);
            }
            if keeps {
                self.touched.add(to);
            }
        }
        let [words, trace] = arrays;
        let old =
            [std::mem::replace(&mut self.words, words), std::mem::replace(&mut self.trace, trace)];
        self.spares.extend((old_side <= MAX_SPARE_SIDE).then_some(old));
        self.stride = 0;
    }

    fn toggle(&mut self, cell: Spot) {
        let [x, y] = [cell.x(), cell.y()].map(|line| (line + self.origin()) as usize);
        let (column, tile, pitch) = (x / TILE as usize, TILE as usize, pitch(self.side));
        self.words[(4 * column + y % 2 * 2 + x % 2) * pitch + y / 2] ^= 4 << (x % tile / 2);
        self.touched.add((column * self.side + y / tile) as u32);
    }

    /// A tile's words in each plane, four at a time.
    #[inline(always)]
    fn quads(&self, words: &[u16], tile: u32) -> [[u64; 3]; 4] {
        let (at, pitch) = (address(tile, self.side), pitch(self.side));
        let quad = |words: &[u16; 4]| {
            words.iter().rev().fold(0, |quad, &word| quad << 16 | u64::from(word))
        };
        std::array::from_fn(|plane| {
            let words = words[at + plane * pitch..][..WORDS].as_chunks().0;
            std::array::from_fn(|part| quad(&words[part]))
        })
    }

    #[inline(always)]
    fn population_of(&self, tile: u32) -> u32 {
        self.quads(&self.words, tile).as_flattened().iter().map(|quad| quad.count_ones()).sum()
    }

    #[inline]
    fn list(&self, words: &[u16], tile: u32, cells: &mut Vec<Spot>) {
        let (corner, quads) = (self.corner(tile), self.quads(words, tile));
        let quads = quads.as_flattened();
        // One loop over those that are not empty has fewer ends to guess than twelve.
        let busy =
            (0..).zip(quads).fold(0, |busy, (index, &quad)| busy | u64::from(quad != 0) << index);
        for index in Ones(busy) {
            let (plane, part) = (index as i32 / 3, index as i32 % 3);
            let first = corner + Spot::new(plane % 2 - 4, plane / 2 + 8 * part);
            cells.extend(
                Ones(quads[index as usize])
                    .map(|bit| first + Spot::new(bit as i32 % 16 * 2, bit as i32 / 16 * 2)),
            );
        }
    }

    #[inline(always)]
    fn place(&self, tile: u32) -> (usize, usize) {
        (tile as usize >> self.side.trailing_zeros(), tile as usize & (self.side - 1))
    }

    /// The column and row of the cell (0, 0), which is in the middle of a tile.
    #[inline(always)]
    fn origin(&self) -> i32 {
        self.side as i32 / 2 * TILE + TILE / 2
    }
}

/// The words from one plane of a column to the next. The spare ones keep planes off one cache set.
#[inline(always)]
fn pitch(side: usize) -> usize {
    WORDS * side + 32
}

/// A tile's first word.
#[inline(always)]
fn address(tile: u32, side: usize) -> usize {
    4 * (tile as usize >> side.trailing_zeros()) * pitch(side)
        + WORDS * (tile as usize & (side - 1))
}

fn wipe(words: &mut [u16], tile: u32, side: usize) {
    (0..4).for_each(|plane| words[address(tile, side) + plane * pitch(side)..][..WORDS].fill(0));
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::*;

    use super::*;
    use crate::plain;

    fn spots(cells: &BTreeSet<plain::Cell>) -> Vec<Spot> {
        let spots: BTreeSet<_> =
            cells.iter().map(|&(x, y)| Spot::new(x as i32, y as i32)).collect();
        spots.into_iter().collect()
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 60,
            rng_seed: prop::test_runner::RngSeed::Fixed(1),
            failure_persistence: None,
            ..Default::default()
        })]

        /// Some start where the first dish ends, or where its bitmaps have a seam once it has grown.
        #[test]
        fn a_dish_plays_as_the_plain_twin_does(
            rule in prop::sample::select(vec!["B3/S23", "B3/S23", "B36/S125", "B2-a/S12", "B03/S23", "B2/S34H"]),
            soup in prop::collection::btree_set((0..14i64, 0..14i64), 0..120),
            corner in (prop_oneof![-40..40i64, 640..680i64, -700..-660i64], prop_oneof![-40..40i64, 640..800i64]),
            steps in prop::collection::vec(prop_oneof![1..6u64, Just(4), Just(8)], 10),
            is_odd: bool,
            is_baseline: bool,
        ) {
            let rule: Rule = rule.parse().unwrap();
            let mut dish = Dish::new(&rule, is_odd, if is_baseline { Level::baseline() } else { Level::new() });
            dish.load(&[Spot::new(1, 1), Spot::new(2, 1), Spot::new(3, 1)]);
            dish.envelope(4);
            let mut cells: BTreeSet<_> = soup.iter().map(|(x, y)| (x + corner.0, y + corner.1)).collect();
            dish.load(&spots(&cells));
            for generations in steps {
                let (start, mut envelope) = (spots(&cells), cells.clone());
                for generation in dish.generation..dish.generation + generations {
                    envelope.extend(&cells);
                    cells = plain::step(&rule, &cells, generation + u64::from(is_odd));
                }
                if generations == 8 {
                    let expected = spots(&envelope).into_iter().map(|cell| (cell, start.contains(&cell)));
                    prop_assert_eq!(dish.envelope(8), expected.collect::<Vec<_>>());
                } else {
                    dish.advance(generations);
                }
                prop_assert_eq!((dish.cells(), dish.population()), (spots(&cells), cells.len() as u64));
            }
        }
    }

    #[test]
    fn a_ship_crosses_every_seam_until_it_meets_the_edge() {
        let glider = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)].map(|(x, y)| Spot::new(x, y));
        let mut dish = Dish::new(&Rule::default(), false, Level::new());
        dish.load(&glider);
        dish.advance(4 * 12_000);
        assert_eq!(dish.cells(), glider.map(|cell| cell + Spot::new(12_000, 12_000)));
        dish.advance(4 * 500);
        assert!(dish.has_overflown);
    }
}
