//! The engine for dense and chaotic patterns, and for every bounded board.
//!
//! The plane is cut into tiles, and only those with life near them exist. A pass copies a rim from
//! each tile's neighbours, and plays eight generations while the block is in cache. A tile whose
//! block is as it was a pass ago will come out the same again, so it sleeps: still lifes and
//! blinkers cost nothing until something comes near.

mod block;
mod convert;
mod seam;

use std::time::Instant;

use anyhow::Result;
use fearless_simd::{Level, dispatch, prelude::*};
use hashbrown::HashMap;
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

use crate::kernel::Kernel;
use crate::rule::{Board, Rule};
use crate::tree::{ORIGIN_ROW, Tree};
use block::{BLANK, Block, MIDDLE, Neighbours, RIM, TILE};
use seam::Seam;

/// What a tile takes, with the block that it is played into.
pub(crate) const BYTES_PER_TILE: u64 = 2 * size_of::<Block>() as u64 + 256;
/// Fewer tiles than this are not worth a thread.
const TILES_PER_THREAD: usize = if cfg!(debug_assertions) { 1 } else { 12 };
/// So many tiles stay in a core's own cache from pass to pass.
const CACHED_TILES: usize = 128;

/// A tile's column and row, counted in tiles from the tree's origin.
type Place = (i64, i64);

pub(crate) struct Tiles {
    /// The first is always blank, and stands for every tile that does not exist.
    tiles: Vec<Tile>,
    /// What changes from pass to pass is kept apart and small, so that little moves between cores.
    #[expect(clippy::vec_box, reason = "a pass swaps blocks rather than copying them")]
    blocks: Vec<Box<Block>>,
    is_awake: Vec<bool>,
    places: HashMap<Place, u32>,
    unused: Vec<u32>,
    awake: Vec<u32>,
    /// A block for each awake tile to be played into, and whom the result wakes.
    results: Vec<(Box<Block>, Neighbours)>,
    /// The generations and parity of the last pass. Tiles may sleep only through the same again.
    last_pass: Option<(u32, bool)>,
    layout: Layout,
    simd: Level,
    /// The cells of a block that are its tile's.
    own: Box<Block>,
    seam_bytes: usize,
}

#[derive(Clone, Copy)]
struct Layout {
    board: Option<Board>,
    /// The most generations in a pass.
    depth: u32,
    /// The words in a vector.
    lanes: usize,
}

struct Tile {
    place: Place,
    around: [u32; 9],
    seam: Option<Box<Seam>>,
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
        let none = Tile { place: (0, 0), around: [0; 9], seam: None };
        let own = Block::rectangle(lanes, RIM..RIM + TILE, RIM..RIM + TILE).into();
        let (places, unused, awake, results, last_pass, seam_bytes) = Default::default();
        let depth = if is_deep { RIM as u32 } else { 1 };
        let mut tiles = Self {
            tiles: vec![none],
            blocks: vec![BLANK.clone().into()],
            is_awake: vec![false],
            places,
            unused,
            awake,
            results,
            last_pass,
            layout: Layout { board, depth, lanes },
            simd,
            own,
            seam_bytes,
        };
        tiles.paste(tree)?;
        Ok(tiles)
    }

    pub fn bytes(&self) -> u64 {
        self.tiles.len() as u64 * BYTES_PER_TILE + self.seam_bytes as u64
    }

    /// How many tiles there are.
    pub fn count(&self) -> usize {
        self.places.len()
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
            let length = (generations - played).min(self.layout.depth.into());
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
            if work > 64 {
                work = 0;
                if Instant::now() >= deadline {
                    break;
                }
            }
        }
        played
    }

    fn pass(&mut self, kernel: &Kernel, pass: (u32, bool)) {
        let (awake, mut results) =
            (std::mem::take(&mut self.awake), std::mem::take(&mut self.results));
        results.resize_with(awake.len().max(results.len()), || (BLANK.clone().into(), 0));
        let is_large = awake.len() > CACHED_TILES;
        let play = |(ids, results): (&[u32], &mut [(Box<Block>, Neighbours)])| {
            dispatch!(self.simd, simd => {
                let mut rest = results;
                for (index, &id) in ids.iter().enumerate() {
                    let (block, woken) = rest.split_off_first_mut().expect("there is one for each");
                    let next = ids.get(index + 1).zip(rest.first()).filter(|_| is_large);
                    let coming = next.map(|(&id, (result, _))| self.new_blocks(id, result));
                    let tile = &self.tiles[id as usize];
                    *woken = self.play(simd, kernel, tile, block, pass, coming);
                }
            });
        };
        let threads = rayon::current_num_threads().min(awake.len() / TILES_PER_THREAD);
        if threads > 1 {
            // Equal shares keep each tile on one core from pass to pass.
            let chunk = awake.len().div_ceil(threads);
            awake.par_chunks(chunk).zip(results.par_chunks_mut(chunk)).for_each(play);
        } else {
            play((&awake, &mut results));
        }

        // Tiles wake themselves first, which keeps the list in the order that is kind to the cache.
        for (&id, (block, woken)) in awake.iter().zip(&mut results) {
            self.is_awake[id as usize] = *woken != 0;
            if *woken != 0 {
                std::mem::swap(&mut self.blocks[id as usize], block);
                self.awake.push(id);
            }
        }
        for (&id, &(_, woken)) in awake.iter().zip(&results) {
            // In a busy field all are awake already, which this finds without a branch.
            let around = (0..).zip(self.tiles[id as usize].around);
            let busy = around.map(|(way, id)| Neighbours::from(self.is_awake[id as usize]) << way);
            self.wake(id, woken & !busy.sum::<Neighbours>());
        }
        for &id in &awake {
            if !self.is_awake[id as usize] && *self.blocks[id as usize] == BLANK {
                self.remove(id);
            }
        }
        self.results = results;
    }

    /// What playing a tile touches that playing the one to its west did not.
    #[inline(always)]
    fn new_blocks<'a>(&'a self, id: u32, result: &'a Block) -> [&'a Block; 4] {
        let east = |way: usize| &*self.blocks[self.tiles[id as usize].around[way] as usize];
        [result, east(2), east(5), east(8)]
    }

    #[inline(always)]
    fn play<S: Simd>(
        &self,
        simd: S,
        kernel: &Kernel,
        tile: &Tile,
        block: &mut Block,
        (generations, is_odd): (u32, bool),
        coming: Option<[&Block; 4]>,
    ) -> Neighbours {
        let seam = tile.seam.as_deref();
        block.gather::<S>(tile.around.map(|id| &*self.blocks[id as usize]));
        for (place, stitches) in seam.iter().flat_map(|seam| &seam.sources) {
            let source = &self.blocks[self.find(*place).unwrap_or(0) as usize];
            stitches.iter().for_each(|stitch| stitch.sew(block, source));
        }
        let walls = seam.and_then(|seam| seam.walls.as_ref());
        block.play(simd, kernel, is_odd, generations, walls, coming);
        let woken = block.settle(
            simd,
            seam.map_or(&self.own, |seam| &seam.own),
            &self.blocks[tile.around[MIDDLE] as usize],
        );
        woken | Neighbours::from(seam.is_some() && woken != 0) << ACROSS_SEAM
    }

    /// Wakes every tile that has life in its block.
    fn wake_all(&mut self) {
        let mut ids: Vec<(i64, i64, u32)> =
            self.places.iter().map(|(&(x, y), &id)| (y, x, id)).collect();
        ids.sort_unstable();
        ids.iter().for_each(|&(.., id)| self.wake(id, 1 << MIDDLE));
        for (.., id) in ids {
            let block = &mut self.blocks[id as usize];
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
        if !std::mem::replace(&mut self.is_awake[id as usize], true) {
            self.awake.push(id);
        }
    }

    fn is_on_board(&self, place: Place) -> bool {
        let (left, top) = block_corner(place);
        let overlaps = |lines: std::ops::Range<i64>, edge: i64| {
            lines.start < edge + (RIM + TILE) as i64 && edge + (RIM as i64) < lines.end
        };
        self.layout
            .board
            .map(Board::extent)
            .is_none_or(|(columns, rows)| overlaps(columns, left) && overlaps(rows, top))
    }

    fn find(&self, place: Place) -> Option<u32> {
        self.places.get(&place).copied()
    }

    fn find_or_add(&mut self, place: Place) -> u32 {
        self.find(place).unwrap_or_else(|| self.add(place, Seam::new(self.layout, place)))
    }

    fn add(&mut self, place: Place, seam: Option<Box<Seam>>) -> u32 {
        let id = self.unused.pop().unwrap_or_else(|| {
            self.tiles.push(Tile { place, around: [0; 9], seam: None });
            self.blocks.push(BLANK.clone().into());
            self.is_awake.push(false);
            self.tiles.len() as u32 - 1
        });
        self.places.insert(place, id);
        let around = std::array::from_fn(|way| self.find(beside(place, way)).unwrap_or(0));
        self.seam_bytes += seam.as_deref().map_or(0, Seam::bytes);
        let tile = &mut self.tiles[id as usize];
        (tile.place, tile.around, tile.seam) = (place, around, seam);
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

    /// A hash of the cells and their places, unless there are none; and how many tiles they are in.
    pub fn fingerprint(&self) -> (Option<u64>, usize) {
        let hash = |((x, y), block): (Place, &Block)| {
            xxh3_64(bytemuck::bytes_of(&[
                x as u64,
                y as u64,
                xxh3_64(bytemuck::bytes_of(&block.0)),
            ]))
        };
        (self.living().map(hash).reduce(u64::wrapping_add), self.places.len())
    }

    /// A copy of the cells, to compare with later.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot(self.living().map(|(place, block)| (place, block.clone())).collect())
    }

    pub fn matches(&self, snapshot: &Snapshot) -> bool {
        let is_same =
            |(place, block): (Place, &Block)| snapshot.0.get(&place).unwrap_or(&BLANK) == block;
        // The awake tiles are the likely ones to differ.
        self.awake
            .iter()
            .all(|&id| is_same((self.tiles[id as usize].place, &self.blocks[id as usize])))
            && self.living().all(is_same)
            && self.living().count() == snapshot.0.len()
    }

    fn living(&self) -> impl Iterator<Item = (Place, &Block)> {
        let all = self.places.iter().map(|(&place, &id)| (place, &*self.blocks[id as usize]));
        all.filter(|&(_, block)| *block != BLANK)
    }
}

pub(crate) struct Snapshot(HashMap<Place, Block>);

/// Among [`Neighbours`], the tiles across a board's edge.
const ACROSS_SEAM: usize = 9;

fn beside((x, y): Place, way: usize) -> Place {
    (x + way as i64 % 3 - 1, y + way as i64 / 3 - 1)
}
