//! Letting gliders go.
//!
//! Conway showed that nothing in Life spreads along a diagonal faster than a glider flies. So one
//! that is ahead of all else in its own direction can never be touched again.

use super::Naturalist;
use super::dish::{STEP, TILE};
use super::shape::{Orientation, Spot, corners};
use super::species::Object;

/// How far ahead it must be, in columns plus rows: what two cells that touch can differ by, and
/// what a front and a glider can gain and lose between their even strides.
const LEAD: i32 = 8;

/// The glider of each 3 × 3 picture, with the picture's corner at the origin. It is empty unless
/// the rule has gliders and Life's speed limit.
pub(super) type Gliders = Vec<Option<Object>>;

impl Naturalist {
    pub(super) fn find_gliders(&mut self) -> Gliders {
        let glider = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)].map(|(x, y)| Spot::new(x, y));
        if self.orientations.len() < 8
            || self.scratch.alternates()
            || !self.has_speed_limit()
            || self.recurrence(&glider, STEP) != Some((STEP, Spot::new(1, 1)))
        {
            return Vec::new();
        }
        let (phases, mut gliders) = (self.phases(&glider, STEP), vec![None; 512]);
        for (phase, orientation) in
            phases.iter().flat_map(|phase| Orientation::all().map(move |way| (phase, way)))
        {
            let [corner, _] = corners(phase.iter().map(|&cell| orientation.of(cell)));
            let mut cells: Vec<_> =
                phase.iter().map(|&cell| orientation.of(cell) - corner).collect();
            cells.sort_unstable();
            let mut objects = Vec::new();
            if let Some(picture) = picture(&cells, Spot::default())
                .filter(|_| self.recognise(&cells, 0, STEP, &mut objects))
            {
                gliders[picture] = objects.pop();
            }
        }
        gliders
    }

    /// Whether what lies behind a diagonal can pass it by only one cell in two generations. That
    /// depends on a few cells near the line.
    fn has_speed_limit(&mut self) -> bool {
        let near = [(-1, -1), (0, -1), (1, -1), (-1, 0), (0, 0), (-1, 1), (2, -2), (-2, 2)]
            .map(|(x, y)| Spot::new(x, y));
        (0..1 << near.len()).all(|chosen: u32| {
            let cells =
                (0..).zip(near).filter(|(bit, _)| chosen >> bit & 1 == 1).map(|(_, cell)| cell);
            self.scratch.load(&cells.collect::<Vec<_>>());
            (0..2).all(|_| {
                self.scratch.advance(1);
                self.scratch.cells().iter().all(|cell| cell.x() + cell.y() <= 1)
            })
        })
    }

    /// Moves those that have escaped, and are alone in a tile, from the dish to the released.
    pub(super) fn release_gliders(&mut self) {
        let (mut cells, mut others) = (Vec::new(), Vec::new());
        for tile in if self.gliders.is_empty() { Vec::new() } else { self.dish.awake_with(5) } {
            cells.clear();
            self.dish.cells_in(tile, &mut cells);
            let [corner, _] = corners(cells.iter().copied());
            let Some(Some(glider)) = picture(&cells, corner).map(|picture| &self.gliders[picture])
            else {
                continue;
            };
            let way = glider.species.displacement;
            let progress = |cell: Spot| way.x() * cell.x() + way.y() * cell.y();
            let line = cells.iter().map(|&cell| progress(cell)).min().unwrap_or(0) - LEAD;
            let is_behind = |other: u32| {
                let front = Spot::new(way.x().max(0), way.y().max(0)) * i64::from(TILE - 1);
                other == tile || progress(self.dish.corner(other) + front) <= line || {
                    others.clear();
                    self.dish.cells_in(other, &mut others);
                    others.iter().all(|&cell| progress(cell) <= line)
                }
            };
            if self.dish.touched().all(is_behind) {
                self.released.push(Object {
                    offset: glider.offset + corner,
                    generation: self.dish.generation,
                    ..glider.clone()
                });
                self.dish.remove(&cells);
            }
        }
    }
}

/// A bit for each cell, if all are within the 3 × 3 from a corner.
fn picture(cells: &[Spot], corner: Spot) -> Option<usize> {
    let bit = |cell: Spot| (cell.x() < 3 && cell.y() < 3).then(|| 1 << (3 * cell.y() + cell.x()));
    cells.iter().map(|&cell| bit(cell - corner)).sum()
}
