//! Eating, sharing, digesting, and what they do to diet and colour.

use super::*;

/// A bot with these stocks, after the upkeep, that bites one with those.
fn bite(mine: (i16, i16), theirs: (i16, i16), after: &str) -> (i16, i16) {
    let scene = scene("ab").set("energy.upkeep", "0").bot(&aimed(29, 2), mine.0, mine.1);
    stock(scene.bot(IDLE, theirs.0, theirs.1).check(1, after)[0])
}

#[test]
fn article_bots_eat_organic_matter() {
    assert_eq!(
        stock(scene("a#").bot(&aimed(29, 2), 100, 0).check(1, "a")[0]),
        (100 - 3 - 4 + 100, 0)
    );
}

#[test]
fn a_bite_costs_first_and_death_is_checked_last() {
    assert_eq!(scene("a").bot(&aimed(29, 2), 100, 0).still().energy, 93);
    scene("a").bot(&aimed(29, 2), 7, 0).check(1, "v");
    assert_eq!(stock(scene("a#").bot(&aimed(29, 2), 4, 0).check(1, "a")[0]), (97, 0));
}

#[test]
fn article_bots_eat_bots_and_leave_nothing() {
    assert_eq!(bite((100, 50), (301, 30), "a"), (96 + 100 + 150, 20));
}

#[test]
fn minerals_are_armour() {
    assert_eq!(bite((105, 10), (100, 60), "a"), (101 + 150 - 100, 0));
    assert_eq!(bite((900, 0), (2, 400), "a"), (896 + 101 - 800, 0), "a meal can be a loss");
    assert_eq!(bite((104, 10), (100, 60), "vb"), (100, 0));
    assert_eq!(bite((45, 10), (100, 60), "vb"), (100, 50 - 20));
}

#[test]
fn article_sharing_evens_out_energy_and_minerals_and_ends_the_turn() {
    let share = |mine: (i16, i16), theirs: (i16, i16), command| {
        let scene = scene("ab").set("energy.upkeep", "0").bot(&aimed(command, 2), mine.0, mine.1);
        scene
            .bot(IDLE, theirs.0, theirs.1)
            .check(1, "ab")
            .into_iter()
            .map(stock)
            .collect::<Vec<_>>()
    };
    assert_eq!(share((301, 10), (100, 90), 33), [(201, 10), (200, 90)]);
    assert_eq!(share((100, 90), (301, 10), 33), [(100, 50), (301, 50)]);
    assert_eq!(share((403, 400), (100, 950), 35), [(303, 300), (200, 1000)], "giving");
}

#[test]
fn digesting_turns_up_to_100_minerals_into_4_energy_each() {
    assert_eq!(stock(scene("a").bot(&[47], 100, 130).check(1, "a")[0]), (497, 30));
    assert_eq!(stock(scene("a").bot(&[47], 100, 7).check(1, "a")[0]), (125, 0));
}

#[test]
fn article_sun_makes_green_minerals_blue_and_eating_red_with_mixtures_between() {
    let colour = |drawing, genes: &[u8], minerals, ticks| {
        scene(drawing).bot(genes, 100, minerals).check(ticks, "a")[0].colour()
    };
    assert_eq!(colour("a", &[], 0, 1), [0, 255, 0]);
    assert_eq!(colour("a", &[47], 100, 1), [0, 0, 255]);
    assert_eq!(colour("a#", &aimed(29, 2), 0, 1), [100, 155, 0]);
    assert_eq!(colour("a", &[47], 100, 3), [0, 28, 227]);
}

#[test]
fn the_main_food_is_what_has_given_most_lately() {
    let digester = scene("a").set("energy.max", "9000").bot(&[47, 23, 63], 100, 100);
    assert_eq!(digester.check(10, "a")[0].main_food(), Food::Minerals);
    assert_eq!(digester.check(60, "a")[0].main_food(), Food::Sun);
    assert_eq!(scene("a#").bot(&aimed(29, 2), 9, 0).check(1, "a")[0].main_food(), Food::Organic);
    let two = |command| scene("ab").bot(&aimed(command, 2), 900, 0).bot(IDLE, 100, 0);
    assert_eq!(two(29).check(1, "a")[0].main_food(), Food::Meat);
    let parasite = two(33).check(1, "ab")[1];
    assert_eq!((parasite.main_food(), parasite.colour()), (Food::Shared, [0, 255, 0]));
}
