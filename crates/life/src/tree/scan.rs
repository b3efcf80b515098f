//! Reading a tree's cells by their place: in reading order, or as a picture.

use anyhow::Result;
use num_bigint::BigInt;

use super::measure::Known;
use super::{Id, LEAF, Leaf, SIDE, Tree};
use crate::memory;

/// Squares of one level side by side, each with its left edge.
type Band = [(i64, Id)];

impl Tree {
    /// Calls `visit` with the top edge and the leaves of each row of leaves that has any, from the
    /// top. Edges count from the users' cell `from`, and every cell is within 2^63 of that.
    pub fn bands<'a>(
        &'a self,
        from: (&BigInt, &BigInt),
        visit: &mut impl FnMut(i64, &mut dyn Iterator<Item = (i64, &'a Leaf)>) -> Result<()>,
    ) -> Result<()> {
        // The larger squares' edges may wrap round; the leaves' come out right all the same.
        let wrapped = |offset: BigInt| {
            (offset & BigInt::from(u64::MAX)).iter_u64_digits().next().unwrap_or(0) as i64
        };
        let (x, y) = self.corner();
        let mut stack =
            vec![(self.level, wrapped(y - from.1), vec![(wrapped(x - from.0), self.root)])];
        while let Some((level, top, band)) = stack.pop() {
            if level == LEAF {
                visit(
                    top,
                    &mut band.iter().map(|&(left, leaf)| (left, self.store.leaves.get(leaf))),
                )?;
                continue;
            }
            let half = 1i64.unbounded_shl(level - 1);
            for (south, top) in [(2, top.wrapping_add(half)), (0, top)] {
                let below = self.half_of(&band, south, half);
                // A few squares can stand for a row of any length, and visitors unpack it.
                if (below.len() * 2 * size_of::<Leaf>()) as u64 > self.store.limit {
                    return Err(memory::exceeded(self.store.limit));
                }
                stack.extend((!below.is_empty()).then_some((level - 1, top, below)));
            }
        }
        Ok(())
    }

    fn half_of(&self, band: &Band, first: usize, half: i64) -> Vec<(i64, Id)> {
        let split = |&(left, id): &(i64, Id)| {
            let quarters = self.store.quarters(id);
            [(left, quarters[first]), (left.wrapping_add(half), quarters[first + 1])]
        };
        band.iter().flat_map(split).filter(|&(_, id)| id != 0).collect()
    }

    /// Calls `visit(x, y, length)` for each run of live cells in reading order, placed as in
    /// [`Self::bands`].
    pub fn runs(
        &self,
        from: (&BigInt, &BigInt),
        mut visit: impl FnMut(i64, i64, i64) -> Result<()>,
    ) -> Result<()> {
        self.bands(from, &mut |top, leaves| {
            let leaves: Vec<_> = leaves.map(|(left, leaf)| (left, leaf.rows())).collect();
            for row in 0..SIDE {
                let (y, mut run) = (top + row as i64, 0..0);
                for (left, rows) in &leaves {
                    let mut bits = u64::from(rows[row]);
                    while bits != 0 {
                        let (gap, carried) =
                            (bits.trailing_zeros(), bits + bits.isolate_lowest_one());
                        let (start, end) =
                            (left + i64::from(gap), left + i64::from(carried.trailing_zeros()));
                        if start != run.end {
                            if !run.is_empty() {
                                visit(run.start, y, run.end - run.start)?;
                            }
                            run.start = start;
                        }
                        (run.end, bits) = (end, bits & carried);
                    }
                }
                if !run.is_empty() {
                    visit(run.start, y, run.end - run.start)?;
                }
            }
            Ok(())
        })
    }

    /// The share of live cells in each pixel, row by row, where a pixel is 2^`scale` cells a side
    /// and the first holds the users' cell `from`. A pixel with any life has more than 0.
    /// `known` keeps the shares of whole squares, and is good for as long as their numbers are.
    pub fn densities(
        &self,
        from: (&BigInt, &BigInt),
        scale: u32,
        (width, height): (u32, u32),
        known: &mut Known<f32>,
    ) -> Vec<f32> {
        let mut pixels = vec![0.0; width as usize * height as usize];
        let mut add = |x: i64, y: i64, density: f32| {
            if (0..width.into()).contains(&x) && (0..height.into()).contains(&y) {
                pixels[(y * i64::from(width) + x) as usize] += density;
            }
        };
        self.visit(from, scale, (width, height), &mut |id, level, x, y| {
            if level <= scale {
                let mut leaf =
                    |id| self.store.leaves.get(id).population() as f32 / (SIDE * SIDE) as f32;
                let mean =
                    |_, parts: [f32; 4]| (parts.iter().sum::<f32>() / 4.0).max(f32::MIN_POSITIVE);
                return add(x, y, self.fold((id, level), LEAF, known, &mut leaf, &mean));
            }
            let share = 0.25f32.powi(scale as i32);
            let (rows, span) = (self.store.leaves.get(id).rows(), 1 << scale);
            for (row, rows) in (0..).zip(rows.chunks(span)) {
                let mut columns = rows.iter().fold(0, |any, row| any | row);
                while columns != 0 {
                    let column = columns.trailing_zeros() >> scale;
                    let mask = u32::MAX >> (SIDE - span) << (column << scale);
                    let cells: u32 = rows.iter().map(|row| (row & mask).count_ones()).sum();
                    add(x + i64::from(column), y + row, cells as f32 * share);
                    columns &= !mask;
                }
            }
        });
        pixels
    }

    /// Calls `draw` for each square in such a picture that has life and is a leaf or a pixel: with
    /// its number, its level, and the column and row of its first pixel.
    pub fn visit(
        &self,
        from: (&BigInt, &BigInt),
        scale: u32,
        (width, height): (u32, u32),
        draw: &mut dyn FnMut(Id, u32, i64, i64),
    ) {
        let (x, y) = self.corner();
        let (x, y) = (-((from.0 - &x) >> scale), -((from.1 - &y) >> scale));
        Canvas { tree: self, scale, width: width.into(), height: height.into(), draw }
            .approach(self.root, self.level, x, y);
    }
}

struct Canvas<'a> {
    tree: &'a Tree,
    scale: u32,
    width: i64,
    height: i64,
    draw: &'a mut dyn FnMut(Id, u32, i64, i64),
}

impl Canvas<'_> {
    /// Descends with big numbers until a square's pixels can be counted in small ones.
    fn approach(&mut self, id: Id, level: u32, x: BigInt, y: BigInt) {
        let side = BigInt::from(1) << level.saturating_sub(self.scale);
        let is_in_view = |at: &BigInt, end: i64| *at < end.into() && *at > -&side;
        if id == 0 || !is_in_view(&x, self.width) || !is_in_view(&y, self.height) {
            return;
        }
        if let (Ok(x), Ok(y), ..40) = (i64::try_from(&x), i64::try_from(&y), side.bits()) {
            return self.descend(id, level, x, y);
        }
        for (place, quarter) in self.tree.store.quarters(id).into_iter().enumerate() {
            self.approach(
                quarter,
                level - 1,
                &x + (&side >> 1) * (place % 2),
                &y + (&side >> 1) * (place / 2),
            );
        }
    }

    fn descend(&mut self, id: Id, level: u32, x: i64, y: i64) {
        let (tree, side) = (self.tree, 1 << level.saturating_sub(self.scale));
        if id == 0 || x >= self.width || y >= self.height || x + side <= 0 || y + side <= 0 {
            return;
        }
        if level <= self.scale || level == LEAF {
            (self.draw)(id, level, x, y);
        } else {
            for (place, quarter) in (0..).zip(tree.store.quarters(id)) {
                self.descend(
                    quarter,
                    level - 1,
                    x + place % 2 * side / 2,
                    y + place / 2 * side / 2,
                );
            }
        }
    }
}
