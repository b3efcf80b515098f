//! One history, whatever the engine, the number of threads, or a save in the middle.

use std::io::Cursor;

use pondlife_bots::{
    Bot, Change, Command, Engine, Fast, GENES, Genes, Genome, Occupant, Paint, Plain, Settings,
    Size, Stroke, World,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn config() -> ProptestConfig {
    ProptestConfig {
        cases: 400,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}

fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

fn played<E: Engine>(mut world: World<E>, ticks: u64) -> World<E> {
    (0..ticks).for_each(|_| _ = world.step());
    world
}

fn reloaded<A: Engine, B: Engine>(world: &World<A>) -> World<B> {
    let mut file = Vec::new();
    world.save(&mut file).unwrap();
    World::load(Cursor::new(file)).unwrap()
}

fn small(name: &str) -> World {
    let mut settings = Settings::built_in(name).unwrap();
    settings.resize(Size::new(100, 61).unwrap());
    World::new(settings, 7).unwrap()
}

/// A key and a value, often an extreme one.
fn setting() -> impl Strategy<Value = (String, String)> {
    let keys = |keys: &'static str| {
        prop::sample::select(keys.split(' ').map(String::from).collect::<Vec<_>>())
    };
    let amounts = keys(
        "sun.strength minerals.richness minerals.max minerals.digest minerals.energy energy.max \
         energy.upkeep genome.threshold_step bud.cost bud.least eat.cost eat.organic eat.meat eat.armour \
         age.max organic.lifetime grass.energy grass.interval day.length seasons.length \
         mind.low_energy marks.fade tamper.cost",
    );
    let shares = keys(
        "sun.reach minerals.start bud.child_share mutation.rate eat.victim_share share.portion \
         give.portion flare.share eat.escape grass.regrowth day.darkness links.chance links.share",
    );
    let counts = keys(
        "genome.commands_per_turn genome.kin_difference mutation.changes flare.changes \
 mind.registers mind.stack marks.strength tamper.changes links.most",
    );
    prop_oneof![
        (
            amounts,
            prop_oneof![0..4u32, 0..40u32, 0..2000u32, Just(16_000)].prop_map(|n| n.to_string())
        ),
        (shares, (0..=10).prop_map(|tenths| (f64::from(tenths) / 10.0).to_string())),
        (counts, prop_oneof![0..5u32, 0..=64u32, Just(250)].prop_map(|n| n.to_string())),
        (0..GENES, prop::sample::select(Command::ALL)).prop_map(|(number, command)| (
            format!("commands.{number}"),
            command.name().to_owned()
        )),
        (keys("order"), keys("chain lattice")),
        (keys("organic.sinks mind.interrupts mind.messages genome.sees_kin"), keys("true false")),
    ]
}

/// A crowded world of random genomes and of a few clans, rich in commands, with some odd settings.
fn crowded_world() -> impl Strategy<Value = Settings> {
    let genome = prop::collection::vec(prop_oneof![0..64u8, 23..48u8], GENES);
    let clans = prop::collection::vec((genome, 1..=1000, 0..300), 1..4);
    let size = prop_oneof![(8..24u64, 8..24u64), (60..140u64, 8..40u64)];
    (size, clans, prop::collection::vec(setting(), 0..6), any::<bool>()).prop_map(
        |((width, height), clans, changes, is_chain)| {
            let mut settings = Settings::built_in(if is_chain { "classic" } else { "pond" }).unwrap();
            settings.resize(Size::new(width, height).unwrap());
            let count = width * height / 5;
            let clans = clans.iter().map(|(genes, energy, minerals)| {
                format!("{{ genome = {genes:?}, count = {count}, energy = {energy}, minerals = {minerals} }}")
            });
            let clans = clans.collect::<Vec<_>>().join(",");
            settings.set("founders", &format!("[{clans}, {{ genome = 'random', count = {count} }}]")).unwrap();
            // A value outside its key's range is refused, and leaves the default.
            changes.iter().for_each(|(key, value)| _ = settings.set(key, value));
            settings
        },
    )
}

/// The same, with every command in its table, on ground with grass and walls.
fn rich_world() -> impl Strategy<Value = Settings> {
    let length = prop::sample::select(vec!["64", "128", "256"]);
    let genome = prop::collection::vec(prop_oneof![0..12u8, 12..64u8, 12..64u8], GENES);
    let walls = prop::collection::vec("\\.{3}|\\.\\.#|#\\.\\.|\\.#\\.", 3);
    (crowded_world(), length, any::<bool>(), prop::collection::vec(genome, 3), walls).prop_map(
        |(mut settings, length, wraps, clans, walls)| {
            let count = settings.size().unwrap().area() / 12;
            let clans = clans
                .iter()
                .map(|genes| format!("{{ genome = {genes:?}, fill = 17, count = {count} }}"));
            let founders = format!(
                "[{}, {{ genome = 'random', count = {count} }}]",
                clans.collect::<Vec<_>>().join(",")
            );
            let walls = format!("'''...\n{}\n...'''", walls.join("\n"));
            let changes = [
                ("founders", &founders[..]),
                ("genome.length", length),
                ("grass.cover", "0.4"),
                ("grass.interval", "3"),
            ];
            let changes = changes.into_iter().chain([
                ("walls.drawing", &walls[..]),
                ("wraps", if wraps { "true" } else { "false" }),
            ]);
            changes.for_each(|(key, value)| settings.set(key, value).unwrap());
            for (number, command) in (12..).zip(Command::ALL) {
                settings.set(&format!("commands.{number}"), command.name()).unwrap();
            }
            settings
        },
    )
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn the_fast_engine_equals_its_plain_twin(
        settings in prop_oneof![crowded_world(), rich_world()],
        seed: u64,
        threads in 1..4usize,
        (key, value) in setting(),
    ) {
        on_threads(threads, || {
            let mut fast = World::<Fast>::new(settings.clone(), seed).unwrap();
            let mut plain = World::<Plain>::new(settings, seed).unwrap();
            for tick in 1..=80 {
                assert_eq!(fast.step(), plain.step(), "turns in tick {tick}");
                assert_eq!(fast.state_hash(), plain.state_hash(), "tick {tick}");
                assert_eq!(fast.population(), plain.population());
                let tally = fast.tally();
                assert_eq!(tally, plain.tally());
                assert_eq!(tally.placed + tally.births - tally.deaths.iter().sum::<u64>(), fast.population());
                let change = match tick {
                    20 => Change::set(&key, &value).ok(),
                    30..35 => {
                        let genome = fast.strains().next().map(|(genome, _)| genome.to_genome());
                        let paints = [Paint::Wall, Paint::Sow, Paint::Clear, Paint::Kill, genome.map_or(Paint::Kill, Paint::Place)];
                        Some(Change::brush(paints[tick - 30], Stroke::new([tick as i32 - 33, -2], [9, 5], 1).unwrap()))
                    }
                    40 => Some(Change::FLARE),
                    _ => None,
                };
                if let Some(change) = change {
                    fast.intervene(change.clone());
                    plain.intervene(change);
                }
                if tick == 60 {
                    fast = reloaded(&plain);
                }
            }
            let distinct = |genomes: &mut dyn Iterator<Item = (&Genes, u32)>| genomes.map(|(genome, _)| genome.to_genome()).collect::<std::collections::HashSet<_>>();
            assert_eq!(distinct(&mut fast.strains()), distinct(&mut plain.strains()));
        });
    }

    /// Walkers only pay upkeep, so a second or a missed turn shows in their energy.
    #[test]
    fn every_bot_acts_exactly_once_a_tick(
        (width, height) in (8..80u32, 8..20u32),
        genomes in prop::collection::vec(prop::collection::vec(prop_oneof![1..9u8, 24..28u8], GENES), 5),
        is_chain: bool,
        seed: u64,
    ) {
        let mut settings = Settings::built_in(if is_chain { "classic" } else { "pond" }).unwrap();
        settings.resize(Size::new(width.into(), height.into()).unwrap());
        let genomes: Vec<_> = genomes.iter().map(|genes| Genome::new(genes, 0).unwrap()).collect();
        let walkers = (0..width * height).step_by(2).zip(genomes.iter().cycle());
        let walkers = walkers.map(|(cell, genome)| (cell, Occupant::Bot(Bot::founder(500, 0, 0), genome)));
        let mut world: World = World::staged(settings, seed, 0, walkers).unwrap();
        let population = world.population();
        for tick in 1..30 {
            prop_assert_eq!(world.step(), population);
            let has_paid = |(_, walker)| matches!(walker, Occupant::Bot(bot, _) if bot.vitals.energy == 500 - 3 * tick);
            prop_assert_eq!(world.occupants().filter(|&walker| has_paid(walker)).count() as u64, population);
        }
    }

    #[test]
    fn settings_survive_being_shown(settings in prop_oneof![crowded_world(), rich_world()]) {
        prop_assert_eq!(Settings::parse(&settings.to_toml()).unwrap(), settings);
    }
}

/// A change here changes every published run: raise `RULES_VERSION` with it.
const GOLDEN: [(&str, u64); 7] = [
    ("pond", 0x0326_95b1_d0d3_609f),
    ("classic", 0x2e55_27f5_5183_53ec),
    ("sunlit", 0x6fa2_a324_8e86_f20b),
    ("meadow", 0xce09_6d6a_a107_1091),
    ("islands", 0x6a0b_af9a_8bd5_7a5a),
    ("seasons", 0xff72_a60e_0f10_452b),
    ("kelp", 0x4bc8_5966_c7c7_acc6),
];

#[test]
fn the_hash_is_the_same_on_any_number_of_threads() {
    for (name, golden) in GOLDEN {
        for threads in [1, 2, 3, 8] {
            let hash = on_threads(threads, || played(small(name), 2000).state_hash());
            assert_eq!(hash, golden, "{name} on {threads} threads gave {hash:#x}");
        }
    }
}

#[test]
fn the_engine_for_richer_worlds_plays_the_pond_the_same() {
    let mut world = played(small("pond"), 500);
    world.intervene(Change::set("age.max", "1e9").unwrap());
    assert_eq!(played(world, 1500).state_hash(), GOLDEN[0].1);
}

#[test]
fn a_save_in_the_middle_changes_nothing_even_between_engines() {
    for (name, golden) in GOLDEN {
        let early = played(small(name), 700);
        assert_eq!(played(reloaded::<_, Fast>(&early), 1300).state_hash(), golden);
        assert_eq!(played(reloaded::<_, Plain>(&early), 1300).state_hash(), golden);
    }
}

#[test]
fn a_wide_crowded_world_overflows_a_batch_and_the_pool_and_still_agrees() {
    let mut settings = Settings::built_in("pond").unwrap();
    settings.resize(Size::new(5003, 12).unwrap());
    settings.set("founders", "[{ genome = '23', fill = 23, count = 45000 }]").unwrap();
    let fast = on_threads(3, || played(World::<Fast>::new(settings.clone(), 1).unwrap(), 20));
    assert_eq!(
        fast.state_hash(),
        played(World::<Plain>::new(settings, 1).unwrap(), 20).state_hash()
    );
}

#[test]
fn a_replay_and_the_shown_settings_both_repeat_the_interventions() {
    let mut world = small("pond");
    let changes = [
        Change::FLARE,
        Change::seed(u64::MAX),
        Change::set("order", "chain").unwrap(),
        Change::FLARE,
    ];
    for change in changes {
        world = reloaded(&played(world, 150));
        world.intervene(change.clone());
        world = reloaded(&world);
        world.intervene(change);
    }
    let (hash, shown) = (world.state_hash(), Settings::parse(&world.settings().to_toml()).unwrap());
    assert!(world.population() > 0);
    assert_eq!(
        played(World::<Fast>::new(shown, world.first_seed()).unwrap(), 600).state_hash(),
        hash
    );
    assert_eq!(played(world.replay().unwrap(), 600).state_hash(), hash);
}

#[test]
fn a_save_that_is_cut_or_altered_anywhere_is_refused() {
    let mut file = Vec::new();
    played(small("classic"), 150).save(&mut file).unwrap();
    for at in 0..file.len() {
        let mut altered = file.clone();
        altered[at] ^= 4;
        assert!(World::<Fast>::load(Cursor::new(altered)).is_err(), "byte {at} altered");
        assert!(World::<Fast>::load(Cursor::new(&file[..at])).is_err(), "cut at {at}");
    }
}
