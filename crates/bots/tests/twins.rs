//! One history, whatever the engine, the number of threads, or a save in the middle.

mod worlds;

use std::io::Cursor;

use pondlife_bots::{
    Bot, Change, Command, Fast, GENES, Genes, Genome, Occupant, Plain, Settings, Size, World,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use worlds::{GOLDEN, crowded_world, played, race, reloaded, setting, small};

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
            let (fast, plain) = race(settings, seed, &key, &value, |_| ());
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
