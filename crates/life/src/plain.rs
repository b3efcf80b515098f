//! Life over a set of cells, with no tricks: the twin that tests hold the engines to.

use std::collections::BTreeSet;

use crate::Rule;

/// A cell's column and row.
pub type Cell = (i64, i64);

/// The live cells one generation after `generation`.
pub fn step(rule: &Rule, live: &BTreeSet<Cell>, generation: u64) -> BTreeSet<Cell> {
    let table = rule.tables()[generation as usize % 2];
    let seen_at = |(x, y)| rule.board().map_or(Some((x, y)), |board| board.source(x, y));
    let around = |(x, y): Cell| (0..9).map(move |i| seen_at((x + i % 3 - 1, y + i / 3 - 1)));
    let will_live = |&cell: &Cell| {
        let is_live = |cell: Option<Cell>| cell.is_some_and(|cell| live.contains(&cell));
        table[around(cell).fold(0, |cells, next| 2 * cells + usize::from(is_live(next)))]
    };
    let candidates: BTreeSet<Cell> = live.iter().flat_map(|&cell| around(cell)).flatten().collect();
    candidates.into_iter().filter(will_live).collect()
}
