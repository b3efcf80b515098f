//! The patterns that every back end is held to plain Life on.

use std::collections::BTreeSet;

use pondlife_life::plain::{self, Cell};
use pondlife_life::{Rule, Universe};
use proptest::prelude::*;

pub fn clump() -> impl Strategy<Value = Vec<Cell>> {
    prop::collection::vec((-6..6i64, -6..6i64), 3..90)
}

/// Clumps, and for each the third of a board that it is in, across and down.
pub fn clumps() -> impl Strategy<Value = Vec<(Vec<Cell>, i64, i64)>> {
    prop::collection::vec((clump(), 0..3i64, 0..3i64), 1..3)
}

/// Their cells at the corners, the edges and the middle of a rule's board.
pub fn on_board(rule: &str, clumps: &[(Vec<Cell>, i64, i64)]) -> Vec<Cell> {
    let (columns, rows) = rule.parse::<Rule>().unwrap().board().unwrap().extent();
    let along = |lines: &std::ops::Range<i64>, third: i64, cell: i64| {
        let scale = if lines.end > 1000 { 1 << 50 } else { 1 };
        let middle = [lines.start + 3, 0, lines.end - 4][third as usize] / scale;
        (middle + cell).clamp(lines.start, lines.end - 1)
    };
    let mut all = Vec::new();
    for (cells, x, y) in clumps {
        all.extend(
            cells.iter().map(|cell| (along(&columns, *x, cell.0), along(&rows, *y, cell.1))),
        );
    }
    all
}

/// Plays `steps` one after another from generation 0, and compares after each.
pub fn race(mut universe: Universe, steps: &[u64]) {
    let (rule, mut generation) = (universe.rule().clone(), 0);
    let mut live = BTreeSet::from_iter(universe.cells().unwrap());
    for &step in steps {
        assert!(universe.advance(&step.into(), &mut |_| true).unwrap());
        live = (generation..generation + step)
            .fold(live, |live, generation| plain::step(&rule, &live, generation));
        generation += step;
        assert!(BTreeSet::from_iter(universe.cells().unwrap()) == live, "generation {generation}");
        assert_eq!(universe.population(), live.len().into());
    }
}
