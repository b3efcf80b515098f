//! What the next generation will do to each cell, and by which law.

use crate::plain::{self, Cell};
use crate::rule::CENTRE;
use crate::universe::Universe;

/// A cell's prospects.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outlook {
    /// It stays dead.
    Nothing,
    /// It comes to life.
    Birth,
    /// It lives on.
    Survival,
    /// It dies, with fewer neighbours than any survivor has.
    Isolation,
    /// It dies, with no fewer.
    Overpopulation,
}

impl Universe {
    /// The outlook of each cell of a rectangle, row by row from `(left, top)`.
    pub fn outlook(&self, (left, top): Cell, width: u32, height: u32) -> Vec<Outlook> {
        let (across, down) = (i64::from(width) + 2, i64::from(height) + 2);
        let region =
            |(x, y): Cell, width, height| self.densities(&x.into(), &y.into(), 0, width, height);
        let near = region((left - 1, top - 1), width + 2, height + 2);
        // Across a board's edge, a neighbour may be anywhere.
        let is_live = |(x, y): Cell| match (x - left + 1, y - top + 1) {
            (i, j) if (0..across).contains(&i) && (0..down).contains(&j) => {
                near[(j * across + i) as usize] > 0.0
            }
            _ => region((x, y), 1, 1)[0] > 0.0,
        };
        let table = self.rule.tables()[usize::from(self.generation.bit(0))];
        let survivors = (0..table.len()).filter(|&cells| cells & CENTRE != 0 && table[cells]);
        let fewest = survivors.map(usize::count_ones).min().unwrap_or(u32::MAX);
        let extent = self.rule.board().map(|board| board.extent());
        let outlook = |(x, y): Cell| {
            if extent.as_ref().is_some_and(|(xs, ys)| !xs.contains(&x) || !ys.contains(&y)) {
                return Outlook::Nothing;
            }
            let cells = plain::neighbourhood(&self.rule, (x, y), is_live);
            match (cells & CENTRE != 0, table[cells]) {
                (false, false) => Outlook::Nothing,
                (false, true) => Outlook::Birth,
                (true, true) => Outlook::Survival,
                (true, false) if cells.count_ones() < fewest => Outlook::Isolation,
                (true, false) => Outlook::Overpopulation,
            }
        };
        let rows = top..top + i64::from(height);
        rows.flat_map(|y| (left..left + i64::from(width)).map(move |x| (x, y)))
            .map(outlook)
            .collect()
    }
}
