//! The Life shader, completed for a rule and a number of generations.

use pondlife_life::card::Totals;

use super::GROUP;
use super::column::{OWN, RIM};

/// A shader that plays a generation with each of `generations`' totals in turn.
pub(super) fn source(generations: &[Totals], [across, down]: [bool; 2]) -> String {
    let is_life = generations.iter().all(|totals| {
        (0..).zip(totals).all(|(total, &lives)| lives == [total == 3, total == 3 || total == 4])
    });
    let bits = |totals: &Totals| {
        totals.as_flattened().iter().rfold(0, |bits, &lives| 2 * bits + u32::from(lives))
    };
    // Written out, since an array that a loop indexes may not stay in registers.
    let fields: String =
        (0..generations.len()).map(|stage| format!("stage{stage}: Stage, ")).collect();
    let calls = generations.iter().enumerate().map(|(stage, totals)| {
        format!(
            "var stage{stage} = (*stages).stage{stage};
            rows = two_rows(&stage{stage}, {}u, rows, y - {stage}, inside);
            (*stages).stage{stage} = stage{stage};",
            bits(totals)
        )
    });
    format!(
        "const GROUP = {GROUP}u;
        const OWN = {OWN}u;
        const RIM = {RIM}u;
        const GENERATIONS = {}i;
        const IS_LIFE = {is_life};
        const IS_CLOSED_ACROSS = {across};
        const IS_CLOSED_DOWN = {down};
        struct Stages {{ {fields} }}
        fn through(stages: ptr<function, Stages>, given: Pair, y: i32, inside: Row) -> Pair {{
            var rows = given;
            {}
            return rows;
        }}
        {}",
        generations.len(),
        calls.collect::<String>(),
        include_str!("life.wgsl"),
    )
}
