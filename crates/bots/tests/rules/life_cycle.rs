//! Budding, mutation, death and the ring.

use super::*;

#[test]
fn article_energy_is_capped_at_1000_and_then_the_bot_must_bud() {
    let scene = scene("/a").bot(&[], 995, 101);
    assert_eq!(scene.still().energy, 1000);
    let [child, parent] = scene.check(2, "a/a")[..] else { panic!() };
    assert_eq!([stock(child), stock(parent)], [(425, 50); 2]);
    assert_eq!(parent.vitals.pointer, 1, "budding was its whole turn");
    assert_eq!((child.age(2), parent.age(2)), (0, 2));
}

#[test]
fn article_a_full_bot_with_no_room_dies() {
    scene("#a#/###").bot(&[], 1000, 0).check(1, "#v#/###");
}

#[test]
fn the_child_takes_the_first_empty_cell_clockwise_from_the_facing() {
    scene("/.a/.##").bot(&[41], 400, 0).with(|bot| bot.facing = 3).check(1, "/.a/a##");
}

#[test]
fn a_bot_too_poor_to_bud_dies_childless() {
    scene("/a").bot(&[41], 154, 0).check(1, "/v");
    assert_eq!(
        scene("/a").bot(&[41], 155, 0).check(1, "a/a").into_iter().map(stock).collect::<Vec<_>>(),
        [(1, 0); 2]
    );
}

#[test]
fn article_a_child_starts_at_cell_0_with_its_parents_colour() {
    let [child, parent] = scene("/a").bot(&[47, 41], 100, 100).check(2, "a/a")[..] else {
        panic!()
    };
    assert_eq!((child.vitals.pointer, parent.vitals.pointer), (0, 2));
    assert_eq!((child.colour(), child.main_food()), ([0, 0, 255], Food::Minerals));
}

#[test]
fn article_one_child_in_four_has_one_random_cell_changed() {
    let founder = Genome::new(&[], 23).unwrap();
    let parents = (1..64).flat_map(|y| (0..384).map(move |x| 3 * y * 384 + x));
    let parents = parents.map(|cell| (cell, Occupant::Bot(Bot::founder(1000, 0, 0), &founder)));
    let mut world: World =
        World::staged(Settings::built_in("classic").unwrap(), 1, 0, parents).unwrap();
    world.step();
    let children: Vec<_> = living(&world).filter(|(bot, _)| bot.age(1) == 0).collect();
    assert_eq!(children.len(), 63 * 384);
    let mutants: Vec<_> =
        children.iter().map(|child| child.1).filter(|&genome| *genome != *founder).collect();
    // A quarter, less the one in 64 whose new value is the old.
    assert!((5750..6150).contains(&mutants.len()), "{}", mutants.len());
    assert!(mutants.iter().all(|mutant| mutant.distance(&founder) == 1));
    assert!((0..64).all(|locus| mutants.iter().any(|mutant| mutant.at(locus) != 23)));
    assert!((0..64).all(|value| mutants.iter().any(|mutant| mutant.genes().contains(&value))));
    assert!((0..8).all(|facing| children.iter().any(|child| child.0.vitals.facing == facing)));
}

#[test]
fn article_a_bot_out_of_energy_dies_before_it_can_act() {
    scene("a").bot(&[], 3, 0).check(1, "v");
    assert_eq!(scene("a").bot(IDLE, 4, 0).still().energy, 1);
}

#[test]
fn article_bots_do_not_die_of_age() {
    let ancient = scene("a").set("sun.strength", "3").bot(&[], 500, 0).check(100_000, "a")[0];
    assert_eq!(ancient.age(100_000), 100_000);
}

#[test]
fn article_bots_take_turns_round_a_ring_and_a_child_comes_just_before_its_parent() {
    assert_eq!(built_in("classic").ring().len(), 1);
    // The middle bot buds downwards, and the first dies and keeps its place as it sinks.
    let scene = scene("a.b.c")
        .bot(IDLE, 3, 0)
        .bot(&[], 1000, 0)
        .with(|bot| bot.facing = 4)
        .bot(IDLE, 99, 0);
    assert_eq!(scene.play::<Fast>("chain", 2).ring(), [8, 10, 2, 4]);
    assert_eq!(scene.play::<Plain>("chain", 2).ring(), [8, 10, 2, 4]);
}

#[test]
fn the_earlier_in_the_ring_wins_a_cell() {
    let world: World =
        scene("a.b").bot(&aimed(27, 2), 99, 0).bot(&aimed(27, 6), 50, 0).play("chain", 1);
    assert_eq!(world.ring(), [1, 2]);
}
