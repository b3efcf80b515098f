use pondlife_bots::{Change, Command, Fast, Settings, Size, World};
use proptest::prelude::*;

use crate::worlds::{GOLDEN, crowded_world, played, race, reloaded, setting, small};
use crate::{config, open, refusal, shared};

const CELL_BYTES: u64 = 96;

proptest! {
    #![proptest_config(config(60))]

    #[test]
    fn the_card_equals_the_plain_twin_however_it_is_split(
        mut settings in crowded_world(),
        seed: u64,
        rows in prop_oneof![6..12u64, Just(1000)],
        lifetime in prop::sample::select(&["0", "16", "40"]),
        (key, value) in setting(),
    ) {
        let Some(gpu) = shared() else { return Ok(()) };
        let gpu = gpu.with_buffer_limit(rows * CELL_BYTES * u64::from(settings.size().unwrap().width()));
        settings.set("order", "lattice").unwrap();
        settings.set("organic.lifetime", lifetime).unwrap();
        prop_assume!(World::<Fast>::new(settings.clone(), 0).unwrap().move_to(gpu.clone()).is_ok());
        let (world, _) = race(settings, seed, &key, &value, |world| world.move_to(gpu.clone()).unwrap());
        world.check().unwrap();
    }
}

#[test]
fn the_golden_hashes_hold_and_a_save_moves_both_ways() {
    let Some(gpu) = shared() else { return };
    let on_card = |mut world: World| world.move_to(gpu.clone()).map(|()| world).unwrap();
    for (name, golden) in GOLDEN.into_iter().filter(|(name, _)| ["pond", "sunlit"].contains(name)) {
        assert_eq!(played(on_card(small(name)), 2000).state_hash(), golden, "{name}");
        let early: World = reloaded(&played(on_card(small(name)), 300));
        assert_eq!(played(on_card(reloaded(&played(early, 1400))), 300).state_hash(), golden);
    }
}

#[test]
fn a_world_file_s_events_and_walls_play_as_on_the_processor() {
    let Some(gpu) = shared() else { return };
    let file = "width = 203\nheight = 40\nday.length = 50\nday.darkness = 0.5\n\
        founders = [{ genome = 'random', count = 3000 }, { genome = '23', fill = 23, count = 500 }]\n\
        walls.drawing = '''\n.#..\n....\n..#.'''\n\
        [[events]]\ntick = 20\nflare = true\n\
        [[events]]\ntick = 30\nseed = 5\nset = { sun.strength = 20, commands.3 = 'bud' }";
    let [mut on_card, at_home] =
        [(); 2].map(|()| World::<Fast>::new(Settings::parse(file).unwrap(), 1).unwrap());
    on_card.move_to(gpu).unwrap();
    let [on_card, at_home] = [on_card, at_home].map(|world| played(world, 100));
    assert!(at_home.population() > 100 && at_home.ground().walls() > 0);
    assert_eq!((on_card.state_hash(), on_card.tally()), (at_home.state_hash(), at_home.tally()));
    let rewound = on_card.rewound(None).unwrap();
    assert!(rewound.card().is_some());
    assert_eq!(played(rewound, 100).state_hash(), at_home.state_hash());
}

#[test]
fn what_the_card_cannot_do_is_refused_by_name() {
    let Some(gpu) = shared() else { return };
    let moved = |mut world: World| refusal(world.move_to(gpu.clone()));
    assert!(moved(small("classic")).contains("`chain` order"));
    assert!(moved(small("meadow")).contains("the meadow's additions yet, such as `wraps = true`"));
    let later = Settings::parse("[[events]]\ntick = 900\nset = { age.max = 50 }").unwrap();
    assert!(
        moved(World::new(later, 1).unwrap())
            .contains("`age.max = 50`, which this world has from tick 900")
    );
    let mut traced = small("pond");
    traced.open_register();
    assert!(moved(traced).contains("family tree"));

    let mut world = small("pond");
    world.move_to(gpu.clone()).unwrap();
    for command in Command::ALL.iter().filter(|command| command.is_rich()) {
        let change = Change::set("commands.1", command.name()).unwrap();
        assert!(
            refusal(world.admit(&change)).contains(&format!("the command `{}`", command.name()))
        );
    }
    world.intervene(Change::set("order", "chain").unwrap());
    assert!(refusal(played(world, 1).check()).contains("`chain` order"));
}

#[test]
fn a_world_that_does_not_fit_is_refused_and_plays_on_where_it_was() {
    let Some(gpu) = shared() else { return };
    let mut world = small("pond");
    assert!(
        refusal(world.move_to(gpu.with_buffer_limit(5 * 100 * CELL_BYTES))).contains("too wide")
    );
    assert_eq!(played(world, 2000).state_hash(), GOLDEN[0].1);

    let size = Size::new(32768, 16384).unwrap();
    if gpu.is_software() && pondlife_io::available_memory() < CELL_BYTES * u64::from(size.area()) {
        assert!(
            refusal(pondlife_bots::card::Card::tank(&*gpu, size)).contains("too little memory")
        );
    }
}

#[test]
fn a_lost_device_is_an_error_and_no_save_is_made_of_it() {
    for steps_after in [0, 1] {
        let Some(gpu) = open() else { return };
        let mut world = small("pond");
        world.move_to(gpu.clone()).unwrap();
        let world = played(world, 10);
        gpu.lose();
        let world = played(world, steps_after);
        assert!(refusal(world.save(Vec::new())).contains("has failed"));
        assert!(refusal(world.check()).contains(gpu.name()));
        assert!(world.keyframe().is_err());
    }
}
