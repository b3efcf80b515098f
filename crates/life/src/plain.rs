//! Life over a set of cells, with no tricks: the twin that tests hold the engines to.

use std::collections::BTreeSet;

use crate::Rule;

/// A cell's column and row.
pub type Cell = (i64, i64);

/// The live cells one generation after `generation`.
pub fn step(rule: &Rule, live: &BTreeSet<Cell>, generation: u64) -> BTreeSet<Cell> {
    let table = rule.tables()[generation as usize % 2];
    let will_live = |&cell: &Cell| table[neighbourhood(rule, cell, |cell| live.contains(&cell))];
    let candidates: BTreeSet<Cell> =
        live.iter().flat_map(|&cell| around(rule, cell)).flatten().collect();
    candidates.into_iter().filter(will_live).collect()
}

/// A bit for each of the 3 × 3 cells round `cell`, as a rule's table is indexed.
pub(crate) fn neighbourhood(rule: &Rule, cell: Cell, is_live: impl Fn(Cell) -> bool) -> usize {
    around(rule, cell).fold(0, |cells, next| 2 * cells + usize::from(next.is_some_and(&is_live)))
}

/// The cell that is seen at each of those places, if any.
fn around(rule: &Rule, (x, y): Cell) -> impl Iterator<Item = Option<Cell>> {
    let seen_at = |(x, y)| rule.board().map_or(Some((x, y)), |board| board.source(x, y));
    (0..9).map(move |i| seen_at((x + i % 3 - 1, y + i / 3 - 1)))
}
