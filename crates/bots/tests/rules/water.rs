//! The world: its edges, sun, minerals, founder and organic matter.

use super::*;

#[test]
fn article_left_and_right_wrap() {
    scene("/a").bot(&aimed(27, 6), 100, 0).check(1, "/.......a");
    scene("/.......a").bot(&aimed(27, 3), 100, 0).check(1, "//a");
}

#[test]
fn article_top_and_bottom_are_walls() {
    assert_eq!(scene("a").bot(&aimed(27, 0), 100, 0).still().pointer, WALL);
    assert_eq!(scene("///////a").bot(&aimed(27, 5), 100, 0).still().pointer, WALL);
}

#[test]
fn article_sun_is_stronger_higher_up_and_absent_from_the_lower_half() {
    for (y, stratum) in built_in("classic").habitat().strata().iter().enumerate() {
        assert_eq!(usize::from(stratum.sun), if y < 96 { 14 - 28 * y / 192 } else { 0 });
    }
}

#[test]
fn article_minerals_are_richer_deeper_down() {
    for (y, stratum) in built_in("classic").habitat().strata().iter().enumerate() {
        assert_eq!(stratum.minerals as usize, if y < 96 { 0 } else { 1 + 6 * (y - 96) / 192 });
    }
    let bots = scene("///a/a///a/").bot(IDLE, 100, 0).check(2, "///a/a///a");
    assert_eq!(bots.into_iter().map(stock).collect::<Vec<_>>(), [(94, 0), (94, 2), (94, 6)]);
    assert_eq!(scene("///////a").bot(IDLE, 100, 999).still().minerals, 1000);
}

#[test]
fn article_the_first_world_has_no_minerals() {
    assert!(built_in("sunlit").habitat().strata().iter().all(|stratum| stratum.minerals == 0));
}

#[test]
fn article_there_are_eight_directions() {
    let after = [".a", "..a", "/..a", "//..a", "//.a", "//a", "/a", "a"];
    for (direction, after) in (0..).zip(after) {
        scene("/.a").bot(&aimed(27, direction), 100, 0).check(1, after);
    }
}

#[test]
fn article_the_one_founder_is_all_23() {
    let founder = Genome::new(&[23; 64], 0).unwrap();
    let expected = (24 * 384 + 192, Occupant::Bot(Bot::founder(990, 0, 0), &founder));
    assert_eq!(built_in("classic").occupants().collect::<Vec<_>>(), [expected]);
}

#[test]
fn article_the_dead_sink_from_the_next_tick_until_something_is_in_the_way() {
    let starving = scene("a///#").bot(IDLE, 3, 0);
    for (ticks, after) in (1..).zip(["v///#", "/v//#", "//v/#", "//#/#", "//#/#"]) {
        starving.check(ticks, after);
    }
    scene("//////v").check(2, "///////#");
}

#[test]
fn article_resting_matter_stays_when_the_obstacle_leaves() {
    scene("v/a").bot(&[23, 27, 2, EMPTY], 100, 0).check(4, "#/.a");
}

#[test]
fn another_sinking_piece_is_an_obstacle() {
    let world: World = scene("v/v").play("chain", 1);
    assert_eq!(
        world.occupants().collect::<Vec<_>>(),
        [(0, Occupant::Resting), (16, Occupant::Sinking)]
    );
}

#[test]
fn article_a_flare_scrambles_every_second_bot() {
    let mut settings = Settings::built_in("pond").unwrap();
    settings.set("founders", "[{ genome = '23', fill = 23, count = 20000 }]").unwrap();
    let mut world: World = World::new(settings, 1).unwrap();
    let mut changed = |flares| {
        (0..flares).for_each(|_| world.intervene(Change::FLARE));
        let distances =
            living(&world).map(|(_, genome)| genome.distance(&Genome::new(&[], 23).unwrap()));
        distances.filter(|&distance| distance > 0).map(usize::from).collect::<Vec<_>>()
    };
    let hit = changed(1);
    assert!((9700..10_300).contains(&hit.len()));
    // 32 changes reach 64 (1 - (63/64)^32) = 25.3 cells, and one in 64 gets its old value.
    assert!((247..252).contains(&(10 * hit.iter().sum::<usize>() / hit.len())));
    assert!((14_700..15_300).contains(&changed(1).len()), "a second flare picks its own victims");
}
