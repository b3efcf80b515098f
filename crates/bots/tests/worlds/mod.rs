//! The worlds that every back end is held to the plain twin on.

use std::io::Cursor;

use pondlife_bots::{Change, Command, Engine, GENES, Paint, Plain, Settings, Size, Stroke, World};
use proptest::prelude::*;

pub fn played<E: Engine>(mut world: World<E>, ticks: u64) -> World<E> {
    (0..ticks).for_each(|_| _ = world.step());
    world
}

pub fn reloaded<A: Engine, B: Engine>(world: &World<A>) -> World<B> {
    let mut file = Vec::new();
    world.save(&mut file).unwrap();
    World::load(Cursor::new(file)).unwrap()
}

pub fn small(name: &str) -> World {
    let mut settings = Settings::built_in(name).unwrap();
    settings.resize(Size::new(100, 61).unwrap());
    World::new(settings, 7).unwrap()
}

/// A key and a value, often an extreme one.
pub fn setting() -> impl Strategy<Value = (String, String)> {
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
pub fn crowded_world() -> impl Strategy<Value = Settings> {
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

/// A change here changes every published run: raise `RULES_VERSION` with it.
pub const GOLDEN: [(&str, u64); 7] = [
    ("pond", 0x0326_95b1_d0d3_609f),
    ("classic", 0x2e55_27f5_5183_53ec),
    ("sunlit", 0x6fa2_a324_8e86_f20b),
    ("meadow", 0xce09_6d6a_a107_1091),
    ("islands", 0x6a0b_af9a_8bd5_7a5a),
    ("seasons", 0xff72_a60e_0f10_452b),
    ("kelp", 0x4bc8_5966_c7c7_acc6),
];

/// Compares each tick with the plain twin's, through a new setting, brushes, a flare and a save.
/// `prepare` is done to the world under test whenever it is made.
pub fn race(
    settings: Settings,
    seed: u64,
    key: &str,
    value: &str,
    prepare: impl Fn(&mut World),
) -> (World, World<Plain>) {
    let mut fast = World::new(settings.clone(), seed).unwrap();
    let mut plain = World::<Plain>::new(settings, seed).unwrap();
    prepare(&mut fast);
    for tick in 1..=80 {
        assert_eq!(fast.step(), plain.step(), "turns in tick {tick}");
        assert_eq!(fast.population(), plain.population());
        assert_eq!(fast.state_hash(), plain.state_hash(), "tick {tick}");
        let tally = fast.tally();
        assert_eq!(tally, plain.tally());
        assert_eq!(
            tally.placed + tally.births - tally.deaths.iter().sum::<u64>(),
            fast.population()
        );
        let change = match tick {
            20 => Change::set(key, value).ok().filter(|change| fast.admit(change).is_ok()),
            30..35 => {
                let genome = fast.strains().next().map(|(genome, _)| genome.to_genome());
                let paints = [
                    Paint::Wall,
                    Paint::Sow,
                    Paint::Clear,
                    Paint::Kill,
                    genome.map_or(Paint::Kill, Paint::Place),
                ];
                Some(Change::brush(
                    paints[tick - 30],
                    Stroke::new([tick as i32 - 33, -2], [9, 5], 1).unwrap(),
                ))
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
            prepare(&mut fast);
        }
    }
    (fast, plain)
}
