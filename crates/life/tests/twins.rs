//! Every engine against the plain set of cells.

mod patterns;

use std::collections::BTreeSet;

use num_bigint::BigUint;
use pondlife_life::plain::Cell;
use pondlife_life::{Fate, Format, Method, Named, Options, Runner, Universe};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use patterns::{clump, clumps, on_board, race};

fn config() -> ProptestConfig {
    ProptestConfig {
        cases: 250,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 200,
        ..Default::default()
    }
}

fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(16 << 20);
    pool.build().unwrap().install(work)
}

fn advance(universe: &mut Universe, generations: impl Into<BigUint>) {
    assert!(universe.advance(&generations.into(), &mut |_| true).unwrap());
}

fn named(name: &str, options: &Options) -> Universe {
    Universe::read(Named::find(name).unwrap().file().as_bytes(), options).unwrap()
}

fn by(method: Method) -> Options {
    Options { method, ..Options::default() }
}

fn transitions() -> impl Strategy<Value = String> {
    prop_oneof![
        3 => Just("B3/S23".to_owned()),
        2 => "B0?2?3?4?5?6?7?8?/S0?1?2?3?4?5?6?7?8?",
        1 => "B0?2?3?4?5?6?/S0?1?2?3?4?5?6?H",
        1 => "B0?1?2?3?4?/S0?1?2?3?4?V",
        2 => "B0?(2-?[ceik])?3-?[ajnqry]{1,2}(4[tyz])?/S2-?[aeikn]3(4-?[aqw]{1,3})?(5[jr])?",
        1 => "MAP[A-Za-z0-9]{85}A",
    ]
}

/// Sides around the sizes of a rim, a tile and two tiles, where the middle is a tile's corner.
fn board() -> impl Strategy<Value = String> {
    let side = || prop_oneof![1..20i64, 20..60i64, 215..235i64];
    (side(), side(), -9..9i64, 0..12).prop_map(|(w, h, shift, kind)| match kind {
        0 => format!(":P{w},{h}"),
        1 => format!(":P{w},0"),
        2 => format!(":T{w},{h}"),
        3 => format!(":T0,{h}"),
        4 => format!(":T{w}{shift:+},{h}"),
        5 => format!(":T{w},{h}{shift:+}"),
        6 => format!(":K{w}*,{h}"),
        7 => format!(":K{w},{h}*"),
        8 => format!(":K{}*+1,{h}", 2 * w),
        9 => format!(":K{w},{}*+1", 2 * h),
        10 => format!(":C{w},{h}"),
        _ => format!(":S{w}"),
    })
}

fn check(
    rule: &str,
    cells: impl IntoIterator<Item = Cell>,
    steps: &[u64],
    options: Options,
    threads: usize,
) {
    let (options, live) =
        (Options { rule: Some(rule.parse().unwrap()), ..options }, BTreeSet::from_iter(cells));
    let universe = Universe::from_cells(live.clone(), &options).unwrap();
    assert!(BTreeSet::from_iter(universe.cells().unwrap()) == live);
    on_threads(threads, || race(universe, steps));
}

fn options() -> impl Strategy<Value = Options> {
    let methods = prop::sample::select(&[Method::Fastest, Method::HashLife, Method::Tiles]);
    let widths = prop::sample::select(vec![None, Some(fearless_simd::Level::baseline())]);
    (methods, widths).prop_map(|(method, simd)| Options { simd, ..by(method) })
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn the_engines_equal_plain_life_on_the_plane(
        rule in transitions(),
        cells in clump(),
        (x, y) in prop_oneof![(-130..130i64, -130..130i64), (-1i64 << 58..1 << 58, -1i64 << 40..1 << 40)],
        steps in prop::collection::vec(prop_oneof![0..20u64, Just(32)], 1..3),
        options in options(),
        threads in 1..4usize,
    ) {
        check(&rule, cells.into_iter().map(|cell| (cell.0 + x, cell.1 + y)), &steps, options, threads);
    }

    #[test]
    fn tiles_equal_plain_life_on_every_board(
        rule in transitions(),
        board in board(),
        clumps in clumps(),
        steps in prop::collection::vec(0..22u64, 1..3),
        options in options(),
        threads in 1..4usize,
    ) {
        let rule = rule + &board;
        check(&rule, on_board(&rule, &clumps), &steps, options, threads);
    }
}

#[test]
fn gliders_cross_every_kind_of_edge_past_sleeping_tiles() {
    let glider = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];
    for board in [
        "",
        ":P300,260",
        ":T250,231",
        ":T225+7,130",
        ":K240*+1,115",
        ":K113,227*",
        ":C230,118",
        ":S229",
        ":T0,50",
    ] {
        for (dx, dy) in [(1, 1), (-1, 1), (1, -1), (-1, -1)] {
            let cells = glider.map(|(x, y)| (dx * (x + 9), dy * y)).into_iter().chain([
                (-40, 9),
                (-41, 9),
                (-42, 9),
            ]);
            check(&format!("B3/S23{board}"), cells, &[1203, 800], by(Method::Tiles), 2);
        }
    }
}

#[test]
fn long_runs_agree_between_engines_and_under_tight_memory() {
    let result = |options: Options, threads| {
        let mut soup = Universe::soup((150, 150), 0.4, 5, &options).unwrap();
        on_threads(threads, || [3001u32, 4096].map(|generations| advance(&mut soup, generations)));
        assert!(soup.memory() <= options.memory.unwrap_or(u64::MAX));
        soup.cells().unwrap()
    };
    let expected = result(by(Method::Tiles), 1);
    for threads in [1, 3] {
        for (method, memory) in [
            (Method::Fastest, None),
            (Method::HashLife, None),
            (Method::HashLife, Some(1 << 20)),
            (Method::Tiles, Some(1 << 19)),
        ] {
            assert!(
                result(Options { memory, ..by(method) }, threads) == expected,
                "{method:?} in {memory:?}"
            );
        }
    }
}

#[test]
fn dense_tiles_that_run_out_of_room_hand_over_to_hashlife() {
    let population = |memory| {
        let mut seeds =
            named("acorn", &Options { rule: "B2/S".parse().ok(), memory, ..by(Method::Tiles) });
        advance(&mut seeds, 1280u32);
        seeds.population()
    };
    let expected = population(None);
    for kibibytes in (1750..2200).step_by(150) {
        assert_eq!(population(Some(kibibytes << 10)), expected);
    }
}

/// A long step in little memory would lose its work to the collector again and again.
#[test]
fn a_pattern_that_slowly_fills_its_memory_is_an_error() {
    let options =
        Options { rule: "B2/S".parse().ok(), memory: Some(4 << 20), ..by(Method::HashLife) };
    let mut seeds = named("acorn", &options);
    let error = seeds.advance(&8192u32.into(), &mut |_| true).unwrap_err();
    assert!(error.to_string().contains("memory"), "{error}");
}

#[test]
fn many_small_steps_fit_in_any_memory_that_one_does() {
    for kibibytes in (400..700).step_by(10) {
        let options = Options { memory: Some(kibibytes << 10), ..Options::default() };
        let mut universe = named("r-pentomino", &options);
        assert_eq!(universe.find_fate(1500, &mut |_| true).unwrap(), Fate::ReachedLimit);
        assert_eq!(universe.population(), 116u8.into());
    }
}

#[test]
fn a_pattern_that_outgrows_its_memory_is_an_error_and_stays_whole() {
    for board in ["", ":T9000,9000"] {
        let options = Options {
            rule: format!("B2/S{board}").parse().ok(),
            memory: Some(1 << 20),
            ..Options::default()
        };
        let mut seeds = named("acorn", &options);
        let error = seeds.advance(&100_000u32.into(), &mut |_| true).unwrap_err();
        assert!(error.to_string().contains("raise --memory"), "{error}");
        let mut again = named("acorn", &Options { memory: None, ..options });
        advance(&mut again, seeds.generation().clone());
        assert_eq!(again.population(), seeds.population());
    }
}

#[test]
fn numbers_go_past_64_bits() {
    let far = BigUint::from(1u8) << 200u32;
    on_threads(2, || {
        let mut glider = named("glider", &Options::default());
        advance(&mut glider, &far * 4u8);
        let bounds = glider.bounds().unwrap();
        assert_eq!(
            (bounds.x, bounds.y, bounds.width),
            (far.clone().into(), far.clone().into(), 3.into())
        );

        let mut gun = named("gosper-gun", &Options::default());
        advance(&mut gun, &far * 30u8);
        assert_eq!(gun.population(), &far * 5u8 + 36u8);

        for (universe, ending) in [(glider, ".rle"), (gun, ".mc")] {
            let mut file = Vec::new();
            universe.write(Format::of(ending.as_ref()).unwrap(), &mut file).unwrap();
            let back = Universe::read(&file, &Options::default()).unwrap();
            assert_eq!(
                (back.bounds(), back.population(), back.generation()),
                (universe.bounds(), universe.population(), universe.generation())
            );
        }
    });
}

#[test]
fn a_long_run_on_a_board_skips_its_laps() {
    let on_torus =
        || named("glider", &Options { rule: "B3/S23:T21,17".parse().ok(), ..Options::default() });
    let (mut long, mut short) = (on_torus(), on_torus());
    advance(&mut long, BigUint::from(10u8).pow(30) * (4u32 * 21 * 17) + 5u8);
    advance(&mut short, 5u8);
    assert_eq!(long.cells().unwrap(), short.cells().unwrap());
}

#[test]
fn the_built_in_patterns_do_what_is_said_of_them() {
    let repeats = |since: u32, period, x: i32, y: i32| Fate::Repeats {
        since: since.into(),
        period,
        displacement: (x.into(), y.into()),
    };
    let fates = [
        ("block beehive loaf boat snake long-ship", repeats(0, 1, 0, 0)),
        ("blinker toad beacon traffic-light", repeats(0, 2, 0, 0)),
        ("pulsar", repeats(0, 3, 0, 0)),
        ("pentadecathlon", repeats(0, 15, 0, 0)),
        ("glider", repeats(0, 4, 1, 1)),
        ("lwss mwss hwss", repeats(0, 4, 2, 0)),
        ("cheshire-cat", repeats(7, 1, 0, 0)),
        ("t-tetromino", repeats(9, 2, 0, 0)),
        ("spark diehard", Fate::DiesOut),
        ("r-pentomino acorn gosper-gun puffer-train", Fate::ReachedLimit),
    ];
    for (names, fate) in fates {
        for name in names.split(' ') {
            assert_eq!(
                named(name, &Options::default()).find_fate(300, &mut |_| true).unwrap(),
                fate,
                "{name}"
            );
        }
    }
    let populations = [
        ("cheshire-cat", 4, 32u32),
        ("cheshire-cat", 6, 4),
        ("diehard", 129, 2),
        ("diehard", 130, 0),
        ("r-pentomino", 1103, 116),
        ("acorn", 5206u32, 633),
    ];
    for (name, generation, population) in populations {
        let mut universe = named(name, &Options::default());
        advance(&mut universe, generation);
        assert_eq!(universe.population(), population.into(), "{name}");
    }
    let mut lapping =
        named("glider", &Options { rule: "B3/S23:T10,10".parse().ok(), ..Options::default() });
    assert_eq!(lapping.find_fate(300, &mut |_| true).unwrap(), repeats(0, 40, 0, 0));
}

#[test]
fn a_runner_that_is_seldom_looked_at_ends_where_one_long_call_does() {
    for method in [Method::Fastest, Method::Tiles] {
        let (mut whole, mut runner) =
            (named("acorn", &by(method)), Runner::from(named("acorn", &by(method))));
        for steps in [1u32, 700, 0, 1500] {
            advance(&mut whole, steps * 3);
            (0..steps).for_each(|_| assert!(runner.advance(&3u8.into(), &mut |_| true).unwrap()));
            assert_eq!(runner.generation(), whole.generation());
            assert_eq!(runner.universe().unwrap().cells().unwrap(), whole.cells().unwrap());
        }
    }
}
