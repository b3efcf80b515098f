//! What a tile at a board's edge sees beyond it.

use super::block::{BLOCK, Block, RIM, TILE, word};
use super::{Layout, Place, block_corner, locate};

/// Worked out once for a tile, from `Board::source`, so that every shape of board is the same here.
pub(super) struct Seam {
    /// The tile's cells that are on the board.
    pub own: Block,
    /// On a plane, the block's cells that are.
    pub walls: Option<Block>,
    /// The tiles seen across the edge, and what comes from each.
    pub sources: Vec<(Place, Vec<Stitch>)>,
}

/// Some bits of one word, brought from another.
#[derive(Clone, Copy)]
pub(super) struct Stitch {
    to: u8,
    from: u8,
    rotation: u8,
    mask: u64,
}

impl Seam {
    /// The seam of a tile whose block sticks out of the board, filled as far as a pass can see.
    pub fn new(Layout { board, depth, lanes }: Layout, place: Place) -> Option<Box<Self>> {
        let board = board?;
        let ((left, top), (columns, rows)) = (block_corner(place), board.extent());
        let within = |margin: usize, beyond: i64| {
            let clip = |at: i64| at.clamp(margin as i64, (BLOCK - margin) as i64) as usize;
            let across = clip(columns.start - beyond - left)..clip(columns.end + beyond - left);
            (across, clip(rows.start - beyond - top)..clip(rows.end + beyond - top))
        };
        let (inside, own, seen) = (within(0, 0), within(RIM, 0), within(0, depth.into()));
        if inside == (0..BLOCK, 0..BLOCK) {
            return None;
        }
        let walls =
            board.is_plane().then(|| Block::rectangle(lanes, inside.0.clone(), inside.1.clone()));
        let mut seam =
            Self { own: Block::rectangle(lanes, own.0, own.1), walls, sources: Vec::new() };
        for (row, parity) in seen.1.flat_map(|row| [(row, 0), (row, 1)]) {
            let skipped =
                if inside.1.contains(&row) { inside.0.clone() } else { seen.0.end..seen.0.end };
            let outside = (seen.0.start..skipped.start).chain(skipped.end..seen.0.end);
            for column in outside.filter(|column| column % 2 == parity) {
                if let Some((x, y)) = board.source(left + column as i64, top + row as i64) {
                    let (source, from_column, from_row) = locate(x, y);
                    let (to, from) = (
                        word(lanes, row, parity) as u8,
                        word(lanes, from_row, from_column % 2) as u8,
                    );
                    let rotation = ((BLOCK + column / 2 - from_column / 2) % 64) as u8;
                    seam.add(source, Stitch { to, from, rotation, mask: 1 << (column / 2) });
                }
            }
        }
        const { assert!(2 * BLOCK <= 256 && TILE.is_multiple_of(2)) };
        Some(seam.into())
    }

    fn add(&mut self, source: Place, stitch: Stitch) {
        let index = self.sources.iter().position(|known| known.0 == source).unwrap_or_else(|| {
            self.sources.push((source, Vec::new()));
            self.sources.len() - 1
        });
        let stitches = &mut self.sources[index].1;
        match stitches.last_mut() {
            Some(last)
                if (last.to, last.from, last.rotation)
                    == (stitch.to, stitch.from, stitch.rotation) =>
            {
                last.mask |= stitch.mask;
            }
            _ => stitches.push(stitch),
        }
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>()
            + self.sources.iter().map(|source| size_of_val(&source.1[..])).sum::<usize>()
    }
}

impl Stitch {
    #[inline(always)]
    pub fn sew(self, block: &mut Block, source: &Block) {
        block.0[usize::from(self.to)] |=
            source.0[usize::from(self.from)].rotate_left(self.rotation.into()) & self.mask;
    }
}
