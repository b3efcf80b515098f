use pondlife_life::{Named, Options, Runner, Universe};
use proptest::prelude::*;

use crate::patterns::{clump, clumps, on_board, race};
use crate::{config, open, refusal, shared};

fn under(rule: &str) -> Options {
    Options { rule: Some(rule.parse().unwrap()), ..Options::default() }
}

fn transitions() -> impl Strategy<Value = String> {
    prop_oneof![Just("B3/S23".to_owned()), "B0?1?2?3?4?5?6?7?8?/S0?1?2?3?4?5?6?7?8?"]
}

/// Sides around the sizes of a rim, a strip, a column and two columns.
fn board() -> impl Strategy<Value = String> {
    let side = || prop_oneof![1..20i64, 28..70i64, 92..116i64, 204..228i64];
    (side(), side(), "[PT]", 0..6).prop_map(|(width, height, kind, endless)| match endless {
        0 => format!(":{kind}{width},0"),
        1 => format!(":{kind}0,{height}"),
        _ => format!(":{kind}{width},{height}"),
    })
}

fn played(mut universe: Universe, generations: u32) -> Vec<(i64, i64)> {
    assert!(universe.advance(&generations.into(), &mut |_| true).unwrap());
    universe.cells().unwrap()
}

proptest! {
    #![proptest_config(config(40))]

    #[test]
    fn the_card_equals_plain_life_on_boards(
        rule in transitions(),
        board in board(),
        clumps in clumps(),
        steps in prop::collection::vec(0..22u64, 1..3),
        is_split: bool,
    ) {
        let (Some(gpu), rule) = (shared(), rule + &board) else { return Ok(()) };
        let mut universe = Universe::from_cells(on_board(&rule, &clumps), &under(&rule)).unwrap();
        let is_split = is_split && !board[2..].starts_with('0');
        universe.move_to(if is_split { gpu.with_buffer_limit(16 * 48) } else { gpu }).unwrap();
        race(universe, &steps);
    }
}

proptest! {
    #![proptest_config(config(10))]

    #[test]
    fn the_card_equals_plain_life_on_the_plane(
        rule in transitions(),
        cells in clump(),
        (x, y) in prop_oneof![(-130..130i64, -130..130i64), (-1i64 << 58..1 << 58, -1i64 << 40..1 << 40)],
        steps in prop::collection::vec(0..20u64, 1..3),
    ) {
        let Some(gpu) = shared() else { return Ok(()) };
        let cells = cells.into_iter().map(|cell| (cell.0 + x, cell.1 + y));
        let mut universe = Universe::from_cells(cells, &under(&rule)).unwrap();
        universe.move_to(gpu).unwrap();
        race(universe, &steps);
    }
}

#[test]
fn soups_end_as_on_the_processor_though_they_outgrow_their_frames() {
    let Some(gpu) = shared() else { return };
    // Seeds spreads at the speed of light.
    for (rule, generations) in
        [("B3/S23:T1000,700", 501), ("B36/S23:P1000,700", 300), ("B2/S", 530), ("B3/S23", 900)]
    {
        let soup = || Universe::soup((1000, 700), 0.4, 1, &under(rule)).unwrap();
        let mut on_card = soup();
        on_card.move_to(gpu.with_buffer_limit(100_000)).unwrap();
        assert!(played(on_card, generations) == played(soup(), generations), "{rule}");
    }
}

#[test]
fn what_the_card_cannot_do_is_refused_by_name() {
    let Some(gpu) = shared() else { return };
    let glider = |rule| {
        Universe::from_cells([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)], &under(rule)).unwrap()
    };
    for (rule, name) in [
        ("B2-a/S12", "B2-a/S12"),
        ("B2/S34H", "B2/S34H"),
        ("Life:K20*,20", "K20*,20"),
        ("Life:T20+1,20", "T20+1,20"),
    ] {
        assert!(refusal(glider(rule).move_to(gpu.clone())).contains(name), "{rule}");
        let mut universe = glider("Life");
        universe.move_to(gpu.clone()).unwrap();
        assert!(refusal(universe.set_rule(rule.parse().unwrap())).contains(name));
    }
    for (rule, cause) in [("Life:T2000000000,20", "at most"), ("Life:T9000000,9000000", "memory")] {
        let mut universe = glider(rule);
        universe.move_to(gpu.clone()).unwrap();
        assert!(refusal(universe.advance(&1u8.into(), &mut |_| true)).contains(cause));
    }
}

#[test]
fn a_lost_device_is_an_error_and_the_pattern_goes_back_to_when_it_was_last_seen() {
    for steps_after in [0u8, 1] {
        let Some(gpu) = open() else { return };
        let acorn = || {
            Universe::read(Named::find("acorn").unwrap().file().as_bytes(), &under("Life")).unwrap()
        };
        let mut universe = acorn();
        universe.move_to(gpu.clone()).unwrap();
        universe.advance(&8u8.into(), &mut |_| true).unwrap();
        let mut runner = Runner::from(universe);
        runner.advance(&8u8.into(), &mut |_| true).unwrap();
        gpu.lose();
        let result =
            runner.advance(&steps_after.into(), &mut |_| true).and_then(|_| runner.universe());
        assert!(refusal(result).contains("has failed"));
        assert_eq!(*runner.generation(), 8u8.into());
        assert_eq!(runner.universe().unwrap().cells().unwrap(), played(acorn(), 8));
    }
}
