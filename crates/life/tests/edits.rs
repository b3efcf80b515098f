//! Edits of a tree do what the same edits of a set of cells do.

use std::collections::BTreeSet;

use pondlife_life::plain::{self, Cell};
use pondlife_life::{Bounds, Method, Options, Outlook, Rule, Snapshot, Symmetry, Universe};
use proptest::prelude::*;

fn cells_of(universe: &Universe) -> BTreeSet<Cell> {
    universe.cells().unwrap().into_iter().collect()
}

fn universe(cells: &BTreeSet<Cell>, options: &Options) -> Universe {
    Universe::from_cells(cells.iter().copied(), options).unwrap()
}

fn frame([x, y, width, height]: [i64; 4]) -> Bounds {
    Bounds { x: x.into(), y: y.into(), width: width.into(), height: height.into() }
}

fn scatter(reach: i64) -> impl Strategy<Value = BTreeSet<Cell>> {
    prop::collection::btree_set((-reach..reach, -reach..reach), 0..600)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 300,
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn a_rectangle_is_cut_turned_moved_and_pasted(
        cells in scatter(80),
        (x, y, width, height) in (-150..90i64, -150..90i64, 1..200i64, 1..200i64),
        symmetry in prop::sample::select(vec![Symmetry::Clockwise, Symmetry::LeftRight, Symmetry::UpDown]),
        (dx, dy) in prop_oneof![(-70..70i64, -70..70i64), Just((1 << 40, -5))],
    ) {
        let mut edited = universe(&cells, &Options::default());
        let before = Snapshot::of(&edited).unwrap();
        let (inside, outside): (BTreeSet<Cell>, BTreeSet<Cell>) =
            cells.iter().partition(|(i, j)| (x..x + width).contains(i) && (y..y + height).contains(j));
        let frame = frame([x, y, width, height]);
        let clipping = edited.cut(&frame).unwrap();
        prop_assert_eq!(&cells_of(&edited.holding(&clipping).unwrap()), &inside);
        prop_assert_eq!(&cells_of(&edited), &outside);

        let turned = clipping.turned(symmetry).unwrap();
        edited.paste(&turned.moved(&dx.into(), &dy.into()).unwrap()).unwrap();
        let slack = (width - height) / 2;
        let image = inside.iter().map(|&(i, j)| match symmetry {
            Symmetry::LeftRight => (2 * x + width - 1 - i, j),
            Symmetry::UpDown => (i, 2 * y + height - 1 - j),
            Symmetry::Clockwise => (x + slack + height - 1 - (j - y), y - slack + (i - x)),
        });
        let expected: BTreeSet<Cell> = image.map(|(i, j)| (i + dx, j + dy)).chain(outside).collect();
        prop_assert_eq!(cells_of(&edited), expected);
        let again = (0..3).fold(turned, |clipping, _| clipping.turned(symmetry).unwrap());
        prop_assert_eq!(again.frame(), &frame);
        prop_assert_eq!(cells_of(&before), cells);
    }

    #[test]
    fn what_is_drawn_between_steps_is_played_under_the_rule_in_force(
        (cells, drawn, erased) in (scatter(16), scatter(20), scatter(12)),
        method in prop::sample::select(vec![Method::HashLife, Method::Tiles]),
        rule in prop::sample::select(vec!["B3/S23", "B36/S125", "B3/S23:T100,100"]),
    ) {
        let (mut fast, mut slow) = (universe(&cells, &Options { method, ..Options::default() }), cells);
        for round in 0..3 {
            match round {
                0 => {}
                1 => {
                    fast.draw(drawn.iter().copied(), true).unwrap();
                    fast.draw(erased.iter().copied(), false).unwrap();
                    slow = &(&slow | &drawn) - &erased;
                }
                _ => fast.set_rule(rule.parse().unwrap()).unwrap(),
            }
            fast.advance(&4u8.into(), &mut |_| true).unwrap();
            slow = (0..4).fold(slow, |cells, _| plain::step(fast.rule(), &cells, 0));
            prop_assert_eq!(&cells_of(&fast), &slow);
        }
    }

    #[test]
    fn the_outlook_is_what_then_happens(
        cells in scatter(12),
        rule in prop::sample::select(vec!["B3/S23", "B3/S23:K24*,24", "B2-a/S12:P24,24"]),
        (left, top) in (-16..10i64, -16..10i64),
    ) {
        let rule: Rule = rule.parse().unwrap();
        let next = plain::step(&rule, &cells, 0);
        let shown = universe(&cells, &Options { rule: Some(rule), ..Options::default() });
        for (index, outlook) in (0..).zip(shown.outlook((left, top), 9, 11)) {
            let cell = (left + index % 9, top + index / 9);
            let expected = match outlook {
                Outlook::Nothing => (false, false),
                Outlook::Birth => (false, true),
                Outlook::Survival => (true, true),
                Outlook::Isolation | Outlook::Overpopulation => (true, false),
            };
            prop_assert_eq!((cells.contains(&cell), next.contains(&cell)), expected);
        }
    }
}

#[test]
fn the_outlook_names_conways_laws() {
    use Outlook::*;
    let pattern = Universe::read(b"3o2bo$3o!", &Options::default()).unwrap();
    let expected = [Survival, Overpopulation, Survival, Nothing, Nothing, Isolation];
    assert_eq!(pattern.outlook((0, 0), 6, 1), expected);
    assert_eq!(pattern.outlook((1, 2), 1, 1), [Birth]);
}

#[test]
fn what_would_leave_the_board_is_refused_and_changes_nothing() {
    let mut board = Universe::read(b"x=3,y=1,rule=B3/S23:T8,8\n3o!", &Options::default()).unwrap();
    let cells = cells_of(&board);
    let far = board.copy(&frame([-4, -4, 8, 8])).unwrap().moved(&4.into(), &0.into()).unwrap();
    assert!(board.paste(&far).is_err() && board.set_rule("B3/S23:T2,2".parse().unwrap()).is_err());
    board.draw([(4, 0)], true).unwrap();
    assert_eq!((cells_of(&board), board.rule().to_string()), (cells, "B3/S23:T8,8".to_owned()));
}

#[test]
fn a_pattern_billions_of_cells_wide_is_edited_at_once() {
    let gun = pondlife_life::Named::find("gosper-gun").unwrap().file();
    let mut universe = Universe::read(gun.as_bytes(), &Options::default()).unwrap();
    universe.advance(&(1u64 << 40).into(), &mut |_| true).unwrap();
    let population = universe.population();
    let stream = universe.cut(&frame([1000, 0, 1 << 37, 1 << 37])).unwrap();
    assert!(universe.population() < &population * 2u8 / 3u8);
    universe
        .paste(
            &stream
                .turned(Symmetry::Clockwise)
                .unwrap()
                .moved(&0.into(), &(-1i64 << 38).into())
                .unwrap(),
        )
        .unwrap();
    assert_eq!(universe.population(), population);
}
