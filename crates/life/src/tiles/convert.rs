//! From a tree's leaves to tiles, and back.

use anyhow::Result;
use rayon::prelude::*;

use super::block::{BLOCK, Block, MIDDLE, word};
use super::seam::Seam;
use super::{Place, TILE, Tile, Tiles, locate};
use crate::tree::{Leaf, ORIGIN_ROW, SIDE, Tree};

/// Leaves and tiles are both made of squares with this side.
const UNIT: u8 = 16;
/// The corners of a leaf's four.
const UNITS: [(u8, u8); 4] = [(0, 0), (UNIT, 0), (0, UNIT), (UNIT, UNIT)];
/// The fewest tiles that are worth a thread.
const SHARE: usize = 16;

/// Where a unit is in its leaf, and in its tile's block.
#[derive(Clone, Copy)]
struct Unit {
    in_leaf: (u8, u8),
    in_block: (u8, u8),
}

impl Unit {
    /// The units of the leaf whose first cell is the users' `(x, y)`, and their tiles.
    fn of_leaf(x: i64, y: i64) -> [(Place, Self); 4] {
        UNITS.map(|in_leaf| {
            let (place, column, row) = locate(x + i64::from(in_leaf.0), y + i64::from(in_leaf.1));
            (place, Self { in_leaf, in_block: (column as u8, row as u8) })
        })
    }

    /// For each half row: the leaf's row, the parity, and the block's word.
    #[inline(always)]
    fn each_byte(self, lanes: usize, mut visit: impl FnMut(usize, usize, usize)) {
        const fn words(lanes: usize) -> [u8; BLOCK] {
            let (mut words, mut row) = ([0; BLOCK], 0);
            while row < BLOCK {
                words[row] = word(lanes, row, 0) as u8;
                row += 1;
            }
            words
        }
        static WORDS: [[u8; BLOCK]; 3] = [words(2), words(4), words(8)];
        let words = &WORDS[lanes.ilog2() as usize - 1][self.in_block.1.into()..][..UNIT.into()];
        for (row, &even) in (usize::from(self.in_leaf.1 & UNIT)..).zip(words) {
            visit(row, 0, even.into());
            visit(row, 1, (even + lanes as u8).into());
        }
    }

    fn paste(self, lanes: usize, leaf: &Leaf, block: &mut Block) {
        self.each_byte(lanes, |row, parity, word| {
            let byte = (leaf.word(row, parity) >> (self.in_leaf.0 / 2)) as u8;
            block.0[word] |= u64::from(byte) << (self.in_block.0 / 2);
        });
    }

    fn cut(self, lanes: usize, block: &Block, leaf: &mut Leaf) {
        self.each_byte(lanes, |row, parity, word| {
            let byte = (block.0[word] >> (self.in_block.0 / 2)) as u8;
            *leaf.word_mut(row, parity) |= u16::from(byte) << (self.in_leaf.0 / 2);
        });
    }
}

impl Tiles {
    /// Adds the tiles that a tree's cells are in, and fills them.
    pub(super) fn paste(&mut self, tree: &Tree) -> Result<()> {
        let (origin, mut last) = (0.into(), ((i64::MAX, 0), 0));
        let mut parts: Vec<Vec<(&Leaf, Unit)>> = Vec::new();
        tree.bands((&origin, &origin), &mut |top, leaves| {
            for (left, leaf) in leaves {
                let units = Unit::of_leaf(left, top).into_iter().zip(leaf.are_quarters_alive());
                for ((place, unit), _) in units.filter(|&(_, is_alive)| is_alive) {
                    if place != last.0 {
                        last = (place, self.find(place).unwrap_or_else(|| self.add(place, None)));
                        parts.resize_with(self.tiles.len(), Vec::new);
                    }
                    parts[last.1 as usize].push((leaf, unit));
                }
            }
            Ok(())
        })?;
        let layout = self.layout;
        let fill = |(tile, block, parts): (&mut Tile, &mut Box<Block>, &Vec<(&Leaf, Unit)>)| {
            parts.iter().for_each(|(leaf, unit)| unit.paste(layout.lanes, leaf, block));
            tile.seam = Seam::new(layout, tile.place);
            tile.seam.as_deref().map_or(0, Seam::bytes)
        };
        let tiles = (&mut self.tiles, &mut self.blocks, &parts).into_par_iter();
        self.seam_bytes = tiles.skip(1).with_min_len(SHARE).map(fill).sum();
        Ok(())
    }

    pub fn to_tree(&self, memory: u64) -> Result<Tree> {
        let span = |tile: i64| {
            (tile * TILE as i64).div_euclid(SIDE as i64)
                ..=((tile + 1) * TILE as i64 - 1).div_euclid(SIDE as i64)
        };
        let mut ids: Vec<u32> = self.places.values().copied().collect();
        ids.sort_unstable();
        Tree::from_leaves(memory, &ids, (TILE * TILE).div_ceil(SIDE * SIDE), |&id| {
            let tile = &self.tiles[id as usize];
            let places =
                span(tile.place.1).flat_map(move |y| span(tile.place.0).map(move |x| (x, y)));
            places.filter_map(move |place| Some((place, self.cut(place, tile)?)))
        })
    }

    /// The leaf at a place that overlaps `tile`, unless it is empty or an earlier tile overlaps it.
    fn cut(&self, (x, y): (i64, i64), tile: &Tile) -> Option<Leaf> {
        let units =
            Unit::of_leaf(x * SIDE as i64, y * SIDE as i64 + ORIGIN_ROW).map(|((x, y), unit)| {
                (tile.around[((y - tile.place.1 + 1) * 3 + x - tile.place.0 + 1) as usize], unit)
            });
        if units.iter().find(|unit| unit.0 != 0)?.0 != tile.around[MIDDLE] {
            return None;
        }
        let mut leaf = Leaf::EMPTY;
        units.iter().for_each(|&(id, unit)| {
            unit.cut(self.layout.lanes, &self.blocks[id as usize], &mut leaf)
        });
        (leaf != Leaf::EMPTY).then_some(leaf)
    }
}
