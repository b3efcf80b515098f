//! The engine for dense and chaotic patterns, and for every bounded board.
//!
//! The plane is cut into tiles, and only those with life near them exist. A pass copies a rim from
//! each tile's neighbours, and plays eight generations while the block is in cache. A tile whose
//! block is as it was a pass ago will come out the same again, so it sleeps: still lifes and
//! blinkers cost nothing until something comes near.

mod block;
mod seam;

use std::time::Instant;

use anyhow::Result;
use fearless_simd::{Level, dispatch, prelude::*};
use hashbrown::HashMap;
use rayon::prelude::*;

use crate::kernel::Kernel;
use crate::rule::{Board, Rule};
use crate::tree::{Leaf, ORIGIN_ROW, SIDE, Tree};
use block::{BLANK, Block, MIDDLE, Neighbours, RIM, TILE, word};
use seam::Seam;

/// What a tile takes, with the block that it is played into.
pub(crate) const BYTES_PER_TILE: u64 = 2 * size_of::<Block>() as u64 + 256;
/// Fewer tiles than this are not worth a thread.
const TILES_PER_THREAD: usize = if cfg!(debug_assertions) { 1 } else { 12 };
/// Leaves and tiles are both made of squares with this side.
const UNIT: usize = 16;

/// A tile's column and row, counted in tiles from the tree's origin.
type Place = (i64, i64);

pub(crate) struct Tiles {
    /// The first is always blank, and stands for every tile that does not exist.
    tiles: Vec<Tile>,
    places: HashMap<Place, u32>,
    unused: Vec<u32>,
    awake: Vec<u32>,
    /// A block for each awake tile to be played into, and whom the result wakes.
    results: Vec<(Box<Block>, Neighbours)>,
    /// The generations and parity of the last pass. Tiles may sleep only through the same again.
    last_pass: Option<(u32, bool)>,
    board: Option<Board>,
    /// The most generations in a pass.
    depth: u32,
    simd: Level,
    lanes: usize,
    /// The cells of a block that are its tile's.
    own: Box<Block>,
    seam_bytes: usize,
}

struct Tile {
    place: Place,
    block: Box<Block>,
    around: [u32; 9],
    seam: Option<Box<Seam>>,
    is_awake: bool,
}

/// The users' coordinates of the first cell of a tile's block.
fn block_corner((x, y): Place) -> (i64, i64) {
    (x * TILE as i64 - RIM as i64, y * TILE as i64 - RIM as i64 + ORIGIN_ROW)
}

/// The tile that holds a users' cell, and the cell's column and row in that tile's block.
fn locate(x: i64, y: i64) -> (Place, usize, usize) {
    let place = (x.div_euclid(TILE as i64), (y - ORIGIN_ROW).div_euclid(TILE as i64));
    let (left, top) = block_corner(place);
    (place, (x - left) as usize, (y - top) as usize)
}

fn lanes_of<S: Simd>(_: S) -> usize {
    S::u64s::LEN
}

impl Tiles {
    /// Cuts up a tree whose cells are all on the board, and within 2^61 of the origin.
    pub fn new(tree: &Tree, rule: &Rule, simd: Level) -> Result<Self> {
        let (board, lanes) = (rule.board(), dispatch!(simd, simd => lanes_of(simd)));
        let is_deep =
            board.is_none_or(|board| board.is_plane() || board.unrolls(rule.is_mirrored()));
        let none = Tile {
            place: (0, 0),
            block: BLANK.clone().into(),
            around: [0; 9],
            seam: None,
            is_awake: true,
        };
        let own = Block::rectangle(lanes, RIM..RIM + TILE, RIM..RIM + TILE).into();
        let (places, unused, awake, results, last_pass, seam_bytes) = Default::default();
        let depth = if is_deep { RIM as u32 } else { 1 };
        let mut tiles = Self {
            tiles: vec![none],
            places,
            unused,
            awake,
            results,
            last_pass,
            board,
            depth,
            simd,
            lanes,
            own,
            seam_bytes,
        };
        let origin = 0.into();
        tree.bands((&origin, &origin), &mut |top, leaves| {
            leaves.for_each(|(left, leaf)| tiles.paste(left, top, leaf));
            Ok(())
        })?;
        Ok(tiles)
    }

    fn paste(&mut self, left: i64, top: i64, leaf: &Leaf) {
        for (x, y) in [(0, 0), (UNIT, 0), (0, UNIT), (UNIT, UNIT)] {
            let bytes: [[u8; 2]; UNIT] = std::array::from_fn(|row| {
                [0, 1].map(|parity| (leaf.word(y + row, parity) >> (x / 2)) as u8)
            });
            if bytes != [[0; 2]; UNIT] {
                let (place, column, row) = locate(left + x as i64, top + y as i64);
                let (id, rows) = (self.find_or_add(place), self.row_words());
                for (pair, &word) in bytes.iter().zip(&rows[row..]) {
                    for (parity, &byte) in pair.iter().enumerate() {
                        self.tiles[id as usize].block.0[usize::from(word) + parity * self.lanes] |=
                            u64::from(byte) << (column / 2);
                    }
                }
            }
        }
    }

    /// For each row of a block, the word of its even columns; the odd ones are a vector further on.
    fn row_words(&self) -> &'static [u8; block::BLOCK] {
        const fn table(lanes: usize) -> [u8; block::BLOCK] {
            let (mut table, mut row) = ([0; block::BLOCK], 0);
            while row < table.len() {
                table[row] = word(lanes, row, 0) as u8;
                row += 1;
            }
            table
        }
        static TABLES: [[u8; block::BLOCK]; 3] = [table(2), table(4), table(8)];
        &TABLES[self.lanes.ilog2() as usize - 1]
    }

    pub fn to_tree(&self, memory: u64) -> Result<Tree> {
        // Each leaf is made by the first tile of those that it overlaps.
        let leaves = self.places.iter().flat_map(|(&place, &id)| {
            let span = |tile: i64| {
                (tile * TILE as i64).div_euclid(SIDE as i64)
                    ..=((tile + 1) * TILE as i64 - 1).div_euclid(SIDE as i64)
            };
            let places = span(place.1).flat_map(move |y| span(place.0).map(move |x| (x, y)));
            places.filter_map(move |at| Some((at, self.cut(at, &self.tiles[id as usize])?)))
        });
        Tree::from_leaves(memory, leaves)
    }

    /// The leaf at a place that overlaps `tile`, unless an earlier tile overlaps it too.
    fn cut(&self, (x, y): (i64, i64), tile: &Tile) -> Option<Leaf> {
        let units = [(0, 0), (UNIT, 0), (0, UNIT), (UNIT, UNIT)].map(|(dx, dy)| {
            let (place, column, row) =
                locate(x * SIDE as i64 + dx as i64, y * SIDE as i64 + dy as i64 + ORIGIN_ROW);
            (
                tile.around
                    [((place.1 - tile.place.1 + 1) * 3 + place.0 - tile.place.0 + 1) as usize],
                dx,
                dy,
                column,
                row,
            )
        });
        if units.iter().find(|unit| unit.0 != 0)?.0 != tile.around[MIDDLE] {
            return None;
        }
        let mut leaf = Leaf::EMPTY;
        for (id, dx, dy, column, first) in units {
            let block = &self.tiles[id as usize].block;
            for (row, &word) in self.row_words()[first..][..UNIT].iter().enumerate() {
                for parity in 0..2 {
                    let byte =
                        (block.0[usize::from(word) + parity * self.lanes] >> (column / 2)) as u8;
                    *leaf.word_mut(dy + row, parity) |= u16::from(byte) << (dx / 2);
                }
            }
        }
        Some(leaf)
    }

    pub fn bytes(&self) -> u64 {
        self.tiles.len() as u64 * BYTES_PER_TILE + self.seam_bytes as u64
    }

    /// The share of tiles that are awake.
    pub fn activity(&self) -> f64 {
        self.awake.len() as f64 / self.places.len().max(1) as f64
    }

    /// Plays up to `generations`, stopping early after `deadline` or beyond `memory`. Returns how many.
    pub fn advance(
        &mut self,
        kernel: &Kernel,
        is_odd: bool,
        generations: u64,
        deadline: Instant,
        memory: u64,
    ) -> u64 {
        let (mut played, mut work) = (0, 0);
        while played < generations && self.bytes() <= memory {
            let length = (generations - played).min(self.depth.into());
            let pass = (length as u32, kernel.alternates() && is_odd ^ (played % 2 == 1));
            if self.last_pass.replace(pass) != Some(pass) {
                self.wake_all();
            } else if self.awake.is_empty() {
                played += (generations - played) / length * length;
                continue;
            }
            self.pass(kernel, pass);
            played += length;
            // Small passes are too quick to read the clock after each.
            work += 1 + self.awake.len();
            if work > 64 && (std::mem::take(&mut work), Instant::now() >= deadline).1 {
                break;
            }
        }
        played
    }

    fn pass(&mut self, kernel: &Kernel, (generations, is_odd): (u32, bool)) {
        let (awake, mut results) =
            (std::mem::take(&mut self.awake), std::mem::take(&mut self.results));
        results.resize_with(awake.len().max(results.len()), || (BLANK.clone().into(), 0));
        let play = |(ids, results): (&[u32], &mut [(Box<Block>, Neighbours)])| {
            dispatch!(self.simd, simd => {
                for (&id, (block, woken)) in ids.iter().zip(results) {
                    *woken = self.play(simd, kernel, &self.tiles[id as usize], block, is_odd, generations);
                }
            });
        };
        let threads = rayon::current_num_threads().min(awake.len() / TILES_PER_THREAD);
        if threads > 1 {
            let chunk = awake.len().div_ceil(threads).min(256);
            awake.par_chunks(chunk).zip(results.par_chunks_mut(chunk)).for_each(play);
        } else {
            play((&awake, &mut results));
        }

        // Tiles wake themselves first, which keeps the list in the order that is kind to the cache.
        for (&id, (block, woken)) in awake.iter().zip(&mut results) {
            let tile = &mut self.tiles[id as usize];
            tile.is_awake = *woken != 0;
            if tile.is_awake {
                std::mem::swap(&mut tile.block, block);
                self.awake.push(id);
            }
        }
        for (&id, &(_, woken)) in awake.iter().zip(&results) {
            self.wake(id, woken & !(1 << MIDDLE));
        }
        for &id in &awake {
            let tile = &self.tiles[id as usize];
            if !tile.is_awake && *tile.block == BLANK {
                self.remove(id);
            }
        }
        self.results = results;
    }

    #[inline(always)]
    fn play<S: Simd>(
        &self,
        simd: S,
        kernel: &Kernel,
        tile: &Tile,
        block: &mut Block,
        is_odd: bool,
        generations: u32,
    ) -> Neighbours {
        let seam = tile.seam.as_deref();
        block.gather::<S>(tile.around.map(|id| &*self.tiles[id as usize].block));
        for (place, stitches) in seam.iter().flat_map(|seam| &seam.sources) {
            let source = &self.tiles[self.places.get(place).map_or(0, |&id| id as usize)].block;
            stitches.iter().for_each(|stitch| stitch.sew(block, source));
        }
        block.play(simd, kernel, is_odd, generations, seam.and_then(|seam| seam.walls.as_ref()));
        let woken = block.settle(simd, seam.map_or(&self.own, |seam| &seam.own), &tile.block);
        woken | Neighbours::from(seam.is_some() && woken != 0) << ACROSS_SEAM
    }

    /// Wakes every tile that has life in its block.
    fn wake_all(&mut self) {
        let mut ids: Vec<(i64, i64, u32)> =
            self.places.iter().map(|(&(x, y), &id)| (y, x, id)).collect();
        ids.sort_unstable();
        ids.iter().for_each(|&(.., id)| self.wake(id, 1 << MIDDLE));
        for (.., id) in ids {
            let block = &mut self.tiles[id as usize].block;
            let woken = dispatch!(self.simd, simd => block.settle(simd, &self.own, &BLANK));
            self.wake(id, woken | Neighbours::from(woken != 0) << ACROSS_SEAM);
        }
    }

    #[inline]
    fn wake(&mut self, id: u32, mut whom: Neighbours) {
        while whom != 0 {
            let (way, tile) = (whom.trailing_zeros() as usize, &self.tiles[id as usize]);
            whom &= whom - 1;
            if way == ACROSS_SEAM {
                // Whom a tile sees across an edge, sees it.
                let sources = tile.seam.iter().flat_map(|seam| &seam.sources);
                for place in sources.map(|source| source.0).collect::<Vec<_>>() {
                    let source = self.find_or_add(place);
                    self.rouse(source);
                }
            } else if tile.around[way] != 0 {
                self.rouse(tile.around[way]);
            } else if self.is_on_board(beside(tile.place, way)) {
                let new = self.find_or_add(beside(tile.place, way));
                self.rouse(new);
            }
        }
    }

    #[inline]
    fn rouse(&mut self, id: u32) {
        if !std::mem::replace(&mut self.tiles[id as usize].is_awake, true) {
            self.awake.push(id);
        }
    }

    fn is_on_board(&self, place: Place) -> bool {
        let (left, top) = block_corner(place);
        let overlaps = |lines: std::ops::Range<i64>, edge: i64| {
            lines.start < edge + (RIM + TILE) as i64 && edge + (RIM as i64) < lines.end
        };
        self.board
            .map(Board::extent)
            .is_none_or(|(columns, rows)| overlaps(columns, left) && overlaps(rows, top))
    }

    fn find_or_add(&mut self, place: Place) -> u32 {
        if let Some(&id) = self.places.get(&place) {
            return id;
        }
        let id = self.unused.pop().unwrap_or_else(|| {
            self.tiles.push(Tile {
                place,
                block: BLANK.clone().into(),
                around: [0; 9],
                seam: None,
                is_awake: false,
            });
            self.tiles.len() as u32 - 1
        });
        self.places.insert(place, id);
        let around =
            std::array::from_fn(|way| self.places.get(&beside(place, way)).copied().unwrap_or(0));
        let seam =
            self.board.and_then(|board| Seam::new(board, place, self.depth.into(), self.lanes));
        self.seam_bytes += seam.as_ref().map_or(0, Seam::bytes);
        let tile = &mut self.tiles[id as usize];
        (tile.place, tile.around, tile.seam) = (place, around, seam.map(Box::new));
        self.link(around, id);
        id
    }

    fn remove(&mut self, id: u32) {
        let tile = &mut self.tiles[id as usize];
        self.places.remove(&tile.place);
        self.seam_bytes -= tile.seam.take().map_or(0, |seam| seam.bytes());
        let around = tile.around;
        self.link(around, 0);
        self.unused.push(id);
    }

    /// Tells the tiles `around` a place which tile is there now.
    fn link(&mut self, around: [u32; 9], id: u32) {
        for (way, neighbour) in
            around.into_iter().enumerate().filter(|&(_, neighbour)| neighbour != 0)
        {
            self.tiles[neighbour as usize].around[8 - way] = id;
        }
    }

    /// A copy of the cells, to compare with later.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot(self.living().map(|tile| (tile.place, (*tile.block).clone())).collect())
    }

    pub fn matches(&self, snapshot: &Snapshot) -> bool {
        let is_same = |tile: &Tile| *snapshot.0.get(&tile.place).unwrap_or(&BLANK) == *tile.block;
        // The awake tiles are the likely ones to differ.
        self.awake.iter().all(|&id| is_same(&self.tiles[id as usize]))
            && self.living().all(is_same)
            && self.living().count() == snapshot.0.len()
    }

    fn living(&self) -> impl Iterator<Item = &Tile> {
        self.places.values().map(|&id| &self.tiles[id as usize]).filter(|tile| *tile.block != BLANK)
    }
}

pub(crate) struct Snapshot(HashMap<Place, Block>);

/// Among [`Neighbours`], the tiles across a board's edge.
const ACROSS_SEAM: usize = 9;

fn beside((x, y): Place, way: usize) -> Place {
    (x + way as i64 % 3 - 1, y + way as i64 / 3 - 1)
}
