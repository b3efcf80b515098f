//! A set of a dish's tiles, as a bitmap.

use fearless_simd::{prelude::*, u16x16};
use pondlife_io::Ones;

/// The bits of a word that are a tile's own, and those of them that its neighbours see.
pub(super) const OWN: u16 = 0x3ffc;
const WEST: u16 = 0x000c;
const EAST: u16 = 0x3000;

/// Tiles are numbered down each column in turn.
#[derive(Default)]
pub(super) struct TileSet {
    bits: Vec<u64>,
    /// The words outside which it has none.
    span: (usize, usize),
}

impl TileSet {
    const NONE: (usize, usize) = (usize::MAX, 0);

    /// An empty one, for a dish with so many tiles along a side.
    pub fn new(side: usize) -> Self {
        Self { bits: vec![0; side * side / 64 + 1], span: Self::NONE }
    }

    pub fn add(&mut self, tile: u32) {
        let word = tile as usize / 64;
        self.bits[word] |= 1 << (tile % 64);
        self.span = (self.span.0.min(word), self.span.1.max(word + 1));
    }

    /// Adds a tile if it has any of these cells, and each neighbour that has one in its rim.
    #[inline(always)]
    pub fn add_around<S: Simd>(&mut self, tile: u32, side: usize, cells: u16x16<S>) {
        let (above, stride) = (tile as usize - 1, side / 64);
        let (first, last) = (above / 64 - stride, above / 64 + stride + 1);
        let words = &mut self.bits[first..=last];
        for (column, mask) in [WEST, OWN, EAST].into_iter().enumerate() {
            let rows = !(cells & mask).simd_eq(0).to_bitmask() as u16;
            let three = u64::from(rows & WEST != 0)
                | u64::from(rows != 0) << 1
                | u64::from(rows & EAST != 0) << 2;
            words[column * stride] |= three << (above % 64);
            if above % 64 > 61 {
                words[column * stride + 1] |= three >> (64 - above % 64);
            }
        }
        self.span = (self.span.0.min(first), self.span.1.max(last + 1));
    }

    #[inline(always)]
    pub fn add_all(&mut self, other: &Self) {
        (other.span.0..other.span.1).for_each(|word| self.bits[word] |= other.bits[word]);
        self.span = (self.span.0.min(other.span.0), self.span.1.max(other.span.1));
    }

    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = u32> + use<'_> {
        (self.span.0..self.span.1)
            .flat_map(|word| Ones(self.bits[word]).map(move |bit| 64 * word as u32 + bit))
    }

    #[inline(always)]
    pub fn drain_into(&mut self, tiles: &mut Vec<u32>) {
        let (first, end) = std::mem::replace(&mut self.span, Self::NONE);
        for (word, bits) in self.bits.iter_mut().enumerate().take(end).skip(first) {
            tiles.extend(Ones(std::mem::take(bits)).map(|bit| 64 * word as u32 + bit));
        }
    }
}
