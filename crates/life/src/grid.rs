//! Cells as an array, a byte each and row by row.

use anyhow::Result;
use num_bigint::BigInt;

use crate::tree::{Builder, SIDE};
use crate::universe::{Options, Universe};

impl Universe {
    /// Alive wherever a byte is not 0. The first is the cell (0, 0), or on a board its corner.
    pub fn from_grid(cells: &[u8], width: usize, options: &Options) -> Result<Self> {
        let (rule, mut builder) =
            (options.rule.clone().unwrap_or_default(), Builder::new(options.memory()));
        let first =
            |lines: std::ops::Range<i64>, side: i64| if side == 0 { 0 } else { lines.start };
        let (left, top) = rule.board().map_or((0, 0), |board| {
            (first(board.extent().0, board.size().0), first(board.extent().1, board.size().1))
        });
        // Down one leaf after another, which the builder finds fastest.
        for (band, rows) in cells.chunks(SIDE * width.max(1)).enumerate() {
            for x in (0..width).step_by(SIDE) {
                for (y, row) in (top + (band * SIDE) as i64..).zip(rows.chunks(width)) {
                    builder.cells(left + x as i64, y, packed(&row[x..width.min(x + SIDE)]))?;
                }
            }
        }
        Self::new(builder.finish()?, rule, options)
    }

    /// Marks the live cells in a dead array whose first is the cell `(x, y)`.
    pub fn fill_grid(&self, x: &BigInt, y: &BigInt, width: u32, cells: &mut [bool]) {
        let height = cells.len().checked_div(width as usize).unwrap_or(0);
        self.tree.visit((x, y), 0, (width, height as u32), &mut |id, _, left, top| {
            let columns = left.max(0)..(left + SIDE as i64).min(width.into());
            let rows = (top..).zip(self.tree.store.leaves.get(id).rows());
            for (y, bits) in rows.filter(|&(y, bits)| bits != 0 && (0..height as i64).contains(&y))
            {
                let row: [bool; SIDE] = std::array::from_fn(|x| bits & 1 << x != 0);
                let seen = &row[(columns.start - left) as usize..(columns.end - left) as usize];
                cells[(y * i64::from(width) + columns.start) as usize..][..seen.len()]
                    .copy_from_slice(seen);
            }
        });
    }

    /// The levels of its quadtree, which is how deep work on it recurses.
    pub fn levels(&self) -> u32 {
        self.tree.level
    }
}

/// A bit for each byte that is not 0, the first lowest.
#[inline]
fn packed(cells: &[u8]) -> u32 {
    let mut ones = [0; SIDE];
    ones.iter_mut().zip(cells).for_each(|(one, &cell)| *one = u8::from(cell != 0));
    // The product gathers the low bit of each of eight bytes in its top byte.
    let gather = |eight: &[u8; 8]| {
        (u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u32
    };
    ones.as_chunks().0.iter().rev().fold(0, |bits, eight| bits << 8 | gather(eight))
}
