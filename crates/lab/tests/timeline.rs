//! Going back is exact, however few keyframes there are.

use std::io::Cursor;

use pondlife_bots::{Change, Genome, Paint, Settings, Size, Stroke, World};
use pondlife_lab::{Study, Timeline};
use proptest::prelude::*;

fn timeline(name: &str, budget: usize) -> Timeline {
    let mut settings = Settings::built_in(name).unwrap();
    settings.resize(Size::new(40, 23).unwrap());
    settings.set("energy.upkeep", "2").unwrap();
    settings.set("founders", "[{ genome = 'random', count = 300 }]").unwrap();
    let mut study = Study::new(World::new(settings, 3).unwrap());
    study.keep_tree(Some(20)).unwrap();
    Timeline::new(study, budget)
}

/// The world, its journal and its tree.
fn saved(study: &Study) -> Vec<u8> {
    let mut file = Vec::new();
    study.save(&mut file).unwrap();
    file
}

fn seek(timeline: &mut Timeline, tick: u64) {
    timeline.approach(tick).unwrap();
    while timeline.world().tick() < tick {
        timeline.step().unwrap();
    }
}

#[derive(Clone, Debug)]
enum Act {
    Play(u64),
    Keep,
    /// To this many hundredths of the history.
    Seek(u64),
    Intervene(Change),
}

fn act() -> impl Strategy<Value = Act> {
    let plant = Paint::Place(Genome::new(&[], 23).unwrap());
    let paints =
        prop::sample::select(vec![Paint::Kill, Paint::Clear, Paint::Wall, Paint::Sow, plant]);
    let brush = (paints, [-5..45, -5..28], [-5..45, -5..28], 0..5u32).prop_map(
        |(paint, from, to, radius)| Change::brush(paint, Stroke::new(from, to, radius).unwrap()),
    );
    let others = [("order", "chain"), ("order", "lattice"), ("sun.strength", "30")]
        .map(|(key, value)| Change::set(key, value).unwrap());
    let others = [&others[..], &[Change::FLARE, Change::seed(9)]].concat();
    prop_oneof![
        3 => (1..30u64).prop_map(Act::Play),
        2 => Just(Act::Keep),
        2 => (0..=100u64).prop_map(Act::Seek),
        1 => brush.prop_map(Act::Intervene),
        1 => prop::sample::select(others).prop_map(Act::Intervene),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 100,
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn every_tick_comes_back_as_it_was_and_a_save_replays_the_last_branch(
        acts in prop::collection::vec(act(), 40),
        name in prop::sample::select(vec!["pond", "classic", "meadow", "seasons", "kelp"]),
        budget in prop::sample::select(vec![0, 60_000, 1 << 30]),
    ) {
        let mut timeline = timeline(name, budget);
        let mut hashes = vec![timeline.world().state_hash()];
        for act in acts {
            match act {
                Act::Keep => timeline.keep().unwrap(),
                Act::Seek(share) => {
                    let tick = timeline.end() * share / 100;
                    seek(&mut timeline, tick);
                }
                Act::Play(ticks) => for _ in 0..ticks {
                    timeline.step().unwrap();
                    if timeline.world().tick() == hashes.len() as u64 {
                        hashes.push(timeline.world().state_hash());
                    }
                },
                Act::Intervene(change) => {
                    timeline.intervene(change).unwrap();
                    hashes.truncate(timeline.world().tick() as usize);
                    hashes.push(timeline.world().state_hash());
                }
            }
            prop_assert_eq!(timeline.world().state_hash(), hashes[timeline.world().tick() as usize]);
            prop_assert_eq!(timeline.end() + 1, hashes.len() as u64);
            prop_assert!(timeline.memory() <= budget);
        }

        let file = saved(timeline.study());
        let mut unbroken: Study = Study::load(Cursor::new(&file)).unwrap().replay(None).unwrap();
        (0..timeline.world().tick()).for_each(|_| _ = unbroken.step());
        prop_assert!(saved(&unbroken) == file, "the observers were not rewound");

        let mut replay = World::<pondlife_bots::Plain>::load(Cursor::new(file)).unwrap().replay().unwrap();
        for hash in hashes {
            prop_assert_eq!(replay.state_hash(), hash);
            replay.step();
        }
    }
}

#[test]
fn samples_stay_few_and_evenly_spaced_and_lose_a_discarded_future() {
    let mut timeline = timeline("pond", 0);
    seek(&mut timeline, 30_000);
    let ticks = |timeline: &Timeline| {
        timeline.journal().unwrap().samples().iter().map(|s| s.tick).collect::<Vec<_>>()
    };
    assert_eq!(ticks(&timeline), (0..30_000).step_by(200).collect::<Vec<_>>());
    seek(&mut timeline, 200);
    assert_eq!(ticks(&timeline).len(), 150);
    timeline.intervene(Change::FLARE).unwrap();
    assert_eq!(ticks(&timeline), [0, 100]);
}

#[test]
fn retracting_gives_the_history_that_would_have_been() {
    let (mut touched, mut untouched) = (timeline("meadow", 1 << 30), timeline("meadow", 0));
    for (tick, change) in [(0, Change::seed(5)), (30, Change::FLARE), (30, Change::seed(7))] {
        seek(&mut touched, tick);
        touched.intervene(change).unwrap();
    }
    seek(&mut touched, 40);
    touched.keep().unwrap();
    for tick in [30, 0] {
        assert_eq!(touched.retract().unwrap(), tick);
        seek(&mut touched, 50);
    }
    seek(&mut untouched, 50);
    assert_eq!(touched.world().state_hash(), untouched.world().state_hash());
    assert!(touched.retract().is_err());
}

#[test]
fn retracting_from_a_save_that_has_just_been_opened_replays_nothing() {
    let mut first = timeline("pond", 0);
    seek(&mut first, 30);
    let file = saved(first.study());
    let mut opened = Timeline::new(Study::load(Cursor::new(&file)).unwrap(), 1 << 30);
    for played_to in [30, 35] {
        opened.intervene(Change::FLARE).unwrap();
        opened.intervene(Change::seed(7)).unwrap();
        seek(&mut opened, played_to);
        assert_eq!(opened.retract().unwrap(), 30);
        assert!(saved(opened.study()) == file);
    }
}
