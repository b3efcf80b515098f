//! Measures and assays, against answers that are known beforehand.

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use pondlife_bots::{
    Bot, Command, Death, Direction, Food, Genome, Occupant, Settings, Size, World,
};
use pondlife_lab::{
    Arena, COLONY, Colony, Duel, Scan, ScanPlan, Statistics, Usage, Verdict, colonies,
};
use proptest::prelude::*;

fn settings(size: (u64, u64), changes: &[(&str, &str)]) -> Settings {
    let mut settings = Settings::built_in("pond").unwrap();
    settings.resize(Size::new(size.0, size.1).unwrap());
    changes.iter().for_each(|(key, value)| settings.set(key, value).unwrap());
    settings
}

fn pond() -> World {
    World::new(Settings::built_in("pond").unwrap(), 1).unwrap()
}

fn program(text: &str) -> Genome {
    Genome::assemble(text, pond().habitat().rules()).unwrap()
}

/// Colonies by flood fill.
fn flooded(world: &World) -> Vec<Colony> {
    let (size, rules, mut seen, mut found) =
        (world.size(), world.habitat().rules(), std::collections::HashSet::new(), Vec::new());
    let genome = |cell| world.get(cell).and_then(Occupant::genome);
    for cell in (0..size.area()).filter(|&cell| genome(cell).is_some()) {
        let (mut ahead, mut bots) = (Vec::from_iter(seen.insert(cell).then_some(cell)), 0);
        while let Some(own) = ahead.pop() {
            bots += 1;
            let near = Direction::clockwise_from(0)
                .filter_map(|way| size.neighbour(size.place(own), way, rules.wraps));
            let kin = near.map(|(x, y)| size.cell(x, y)).filter(|&other| {
                genome(other).is_some_and(|it| rules.are_kin(it, genome(own).unwrap()))
            });
            ahead.extend(kin.filter(|&other| seen.insert(other)));
        }
        found.extend((bots >= COLONY).then_some(Colony { bots, cell }));
    }
    found.sort_by_key(|colony| (!colony.bots, colony.cell));
    found
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 60,
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

    /// Near this density, groups are large and ragged. The widest worlds have several bands.
    #[test]
    fn colonies_are_what_a_flood_fill_finds(
        size in prop_oneof![(8..30u64, 20..80u64), (900..1100u64, 8..70u64)],
        percent in 40..75u64,
        wraps in "true|false",
        seed: u64,
    ) {
        // The second is kin to the first and the third, which are strangers.
        let kinds = ["[0, 0]", "[0, 1]", "[0, 1]", "[1, 1]", "[9, 9]"];
        let founders = kinds.map(|genes| format!("{{ genome = {genes}, fill = 0, count = {} }}", size.0 * size.1 * percent / 500));
        let changes = [("founders", &format!("[{}]", founders.join(","))[..]), ("wraps", &wraps)];
        let world: World = World::new(settings(size, &changes), seed).unwrap();
        prop_assert_eq!(colonies(&world), flooded(&world));
    }
}

#[test]
fn each_death_and_meal_is_put_down_to_its_cause() {
    let [plant, idler, biter, budder, giver] =
        ["fill 23", "fill 0", "29 2\nfill 0", "fill 41", "35 2\nfill 0"].map(program);
    let bot = |genome, energy, minerals| Occupant::Bot(Bot::founder(energy, minerals, 0), genome);
    let pairs = [
        [bot(&plant, 500, 0), Occupant::Resting],
        [bot(&idler, 3, 0), bot(&budder, 100, 0)],
        [bot(&biter, 300, 0), bot(&idler, 203, 0)],
        [bot(&biter, 300, 0), Occupant::Resting],
        [bot(&biter, 50, 0), bot(&idler, 500, 900)],
        [bot(&giver, 403, 0), bot(&idler, 100, 0)],
        [bot(&idler, 1000, 0), Occupant::Resting],
    ];
    // The second of each pair goes first.
    let cells =
        (0..).step_by(4).zip(pairs).flat_map(|(x, [first, second])| [(x + 1, second), (x, first)]);
    let changes = [("order", "chain"), ("mutation.rate", "0")];
    let mut world: World = World::staged(settings((32, 8), &changes), 1, 0, cells).unwrap();
    world.step();
    let tally = Statistics::of(&world).tally;
    let deaths: Vec<_> =
        Death::ALL.into_iter().zip(tally.deaths).filter(|&(_, count)| count > 0).collect();
    assert_eq!(
        deaths,
        [(Death::Starved, 1), (Death::Spent, 1), (Death::Repelled, 1), (Death::Eaten, 1)]
    );
    let gains =
        [Food::Sun, Food::Meat, Food::Organic, Food::Shared].map(|food| tally.gains[food as usize]);
    assert_eq!((gains, tally.placed, tally.births, tally.mutants), ([14, 200, 100, 100], 11, 1, 0));
}

#[test]
fn usage_gives_directions_as_the_world_has_them() {
    let genome = program(
        "a: look right empty->b wall->b organic->b stranger->b kin->b\nb: photosynthesise\nfill 0",
    );
    let bots = [(40, 0), (44, 4), (48, 4), (400, 1)]
        .map(|(cell, facing)| (cell, Occupant::Bot(Bot::founder(500, 0, facing), &genome)));
    let world: World = World::staged(settings((32, 16), &[]), 1, 0, bots).unwrap();
    let usage = Usage::of(&world, |_, y| y < 8).unwrap();
    assert_eq!(
        usage.ranking(),
        [(Command::Photosynthesise, 3, [0; 8]), (Command::Look, 3, [0, 0, 1, 0, 0, 0, 2, 0])]
    );
}

#[test]
fn a_slice_has_the_light_and_the_depth_of_its_layer() {
    let (whole, asker) =
        (pond(), program("depth? 30 yes->a no->b\na: photosynthesise\nb: digest\nfill 0"));
    let bots = [4, 5].map(|y| (8 * y, Occupant::Bot(Bot::founder(500, 0, 0), &asker)));
    let slice: World = World::staged(
        settings((8, 20), &[("slice.above", "85"), ("slice.below", "87")]),
        1,
        0,
        bots,
    )
    .unwrap();
    assert_eq!(slice.habitat().strata(), &whole.habitat().strata()[85..105]);
    assert_eq!(
        [4, 5].map(|y| slice.foresee(8 * y).unwrap().steps[0].branch),
        [Some("yes"), Some("no")]
    );
}

#[test]
fn a_genome_does_best_where_its_food_is() {
    let rows = ["fill photosynthesise", "fill digest"]
        .map(|text| Arena::best_row(&pond(), &program(text)).unwrap());
    assert!(rows[0] < 80 && rows[1] >= 96, "{rows:?}");
}

#[test]
fn a_scan_tells_what_feeds_a_bot_from_what_is_only_read_in_principle() {
    // With energy never below 0, the branch to `waste` is never taken.
    let genome = program(
        "a: energy? 0 yes->waste no->b\nb: photosynthesise\njump a\nwaste: jump waste\nfill 0",
    );
    let arena = Arena::new(&pond(), Size::new(24, 24).unwrap(), Some(10)).unwrap();
    let scan = |threads| {
        let mut scan =
            Scan::new(arena.clone(), genome, ScanPlan { values: 2, seeds: 3, ticks: 500 }).unwrap();
        while !scan.is_finished() {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| scan.advance(Duration::from_millis(20))).unwrap();
        }
        assert!(scan.is_viable());
        scan.findings()
    };
    let findings = scan(1);
    assert_eq!(findings, scan(3));
    assert_eq!(
        findings.iter().map(|finding| finding.cell).collect::<Vec<_>>(),
        [0, 1, 2, 3, 4, 5, 6]
    );
    assert_eq!(findings[4].verdict, Verdict::Lethal);
    for idle in [&findings[2], &findings[6]] {
        assert_eq!((idle.verdict, idle.interval), (Verdict::Neutral, [0.0; 2]));
    }
}

#[test]
fn a_scan_finds_the_cell_that_holds_a_bot_back() {
    // It feeds in only half of its turns, and nearly any change to cell 1 mends that.
    let arena = Arena::new(&pond(), Size::new(24, 24).unwrap(), Some(30)).unwrap();
    let mut scan =
        Scan::new(arena, Genome::new(&[23, 47, 62], 23).unwrap(), ScanPlan::default()).unwrap();
    scan.advance(Duration::MAX).unwrap();
    let findings = scan.findings();
    assert!(
        findings[1].verdict == Verdict::Helpful && findings[1].interval[0] > 0.1,
        "{:?}",
        findings[1]
    );
}

#[test]
fn a_duel_is_won_by_whoever_suits_the_depth_and_twins_tie_exactly() {
    let [plant, miner] = ["fill photosynthesise", "fill digest"].map(program);
    let duel = |genomes: &[Genome], row| {
        let arena = Arena::new(&pond(), Size::new(24, 24).unwrap(), Some(row)).unwrap();
        Duel::play(&arena, genomes, (4, 400), &AtomicBool::new(false), || ()).unwrap()
    };
    assert_eq!([5, 185].map(|row| duel(&[plant, miner], row).winner()), [Some(0), Some(1)]);
    let three = duel(&[plant, miner, plant], 5);
    let shares = three.estimates();
    assert_eq!((three.bouts, three.winner(), shares[1].mean), (12, None, 0.0));
    let twins = duel(&[plant, plant], 5).estimates()[0];
    assert!((twins.mean - 0.5).abs() < 1e-12 && twins.margin.unwrap() < 1e-12);
}
