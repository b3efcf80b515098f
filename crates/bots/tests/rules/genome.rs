//! The genome machine: the pointer, jumps, parameters and questions.

use super::*;

#[test]
fn article_a_genome_is_64_cells_of_0_to_63() {
    assert!(Genome::new(&[63; 64], 0).is_some());
    assert!(Genome::new(&[64], 0).is_none() && Genome::new(&[0; 65], 0).is_none());
}

#[test]
fn article_23_photosynthesises_moves_on_by_one_and_ends_the_turn() {
    let bots = scene("a/a").bot(&[], 100, 0).check(1, "a/a");
    let states: Vec<_> = bots.iter().map(|bot| (bot.vitals.energy, bot.vitals.pointer)).collect();
    assert_eq!(states, [(100 - 3 + 14, 1), (100 - 3 + 11, 1)]);
}

#[test]
fn article_63_in_cell_1_makes_a_two_cell_loop_that_behaves_like_its_parent() {
    for ticks in 1..70 {
        let bots = scene("a.b").bot(&[], 100, 0).bot(&[23, 63], 100, 0).check(ticks, "a.b");
        let (parent, mutant) = (bots[0].vitals, bots[1].vitals);
        assert_eq!((mutant.energy, mutant.pointer), (parent.energy, 1));
        assert_eq!(u32::from(parent.pointer), ticks % 64);
    }
}

#[test]
fn article_a_number_without_a_command_jumps_that_far_and_goes_on() {
    for number in (1..23).chain([36, 40, 42, 46]).chain(48..64) {
        let bot = scene("a").bot(&[number], 100, 0).still();
        assert_eq!((bot.energy, bot.pointer), (111, (number + 1) % 64));
    }
}

#[test]
fn article_commands_can_be_given_to_free_numbers_and_taken_away() {
    assert_eq!(
        scene("a").set("commands.50", "photosynthesise").bot(&[50], 100, 0).still().pointer,
        1
    );
    assert_eq!(scene("a").set("commands.47", "jump").bot(&[47], 100, 0).still().pointer, 48);
}

#[test]
fn article_at_most_15_commands_run_in_a_turn() {
    for (jumps, expected) in [(14, (111, 15)), (15, (97, 15)), (16, (97, 15))] {
        let bot = scene("a").bot(&vec![1; jumps], 100, 0).still();
        assert_eq!((bot.energy, bot.pointer), expected);
    }
}

#[test]
fn article_25_turns_to_its_parameter_mod_8_skips_it_and_goes_on() {
    for parameter in 0..64 {
        let bot = scene("a").bot(&[25, parameter], 100, 0).with(|bot| bot.facing = 3).still();
        assert_eq!((bot.facing, bot.pointer, bot.energy), (parameter % 8, 3, 111));
    }
}

#[test]
fn even_commands_count_from_the_facing_and_only_turn_changes_it() {
    assert_eq!(scene("a").bot(&[24, 14], 100, 0).with(|bot| bot.facing = 3).still().facing, 1);
    let stepped =
        scene("/.a").bot(&aimed(26, 2), 100, 0).with(|bot| bot.facing = 2).check(1, "//.a");
    assert_eq!(stepped[0].vitals.facing, 2);
}

#[test]
fn article_a_cell_is_a_parameter_at_one_time_and_a_command_at_another() {
    // Cell 1 is first the direction 23 mod 8, and after the jump back it is photosynthesis.
    let bot = scene("a").bot(&[25, 23, 63], 100, 0).still();
    assert_eq!((bot.facing, bot.energy, bot.pointer), (7, 111, 2));
}

#[test]
fn article_the_pointer_and_parameters_wrap() {
    let mut genes = [23; 64];
    (genes[63], genes[0]) = (25, 5);
    let bot = scene("a").bot(&genes, 100, 0).with(|bot| bot.pointer = 63).still();
    assert_eq!((bot.facing, bot.pointer), (5, 2));
}

#[test]
fn article_what_is_there_before_the_action_picks_the_branch() {
    // Step, eat, look, share and give, each to the right or into the surface.
    for command in [27, 29, 31, 33, 35] {
        let sights = [
            ("a", 2, EMPTY),
            ("a", 0, WALL),
            ("a#", 2, ORGANIC),
            ("ab", 2, STRANGER),
            ("ac", 2, KIN),
        ];
        for (drawing, direction, branch) in sights {
            let genes = aimed(command, direction);
            let scene = scene(drawing).bot(&genes, 100, 0).bot(IDLE, 100, 0);
            let scene = scene.bot(&[&genes[..], &[0]].concat(), 100, 0).with(|bot| bot.pointer = 7);
            // Only a look does not end the turn, so the photosynthesis after it runs too.
            let expected = branch + u8::from(command == 31);
            let world: World = scene.play("chain", 1);
            assert_eq!(
                living(&world).next().unwrap().0.vitals.pointer,
                expected,
                "{command} {drawing}"
            );
        }
    }
}

#[test]
fn article_a_step_moves_only_into_an_empty_cell() {
    for drawing in ["a#", "ab"] {
        scene(drawing).bot(&aimed(27, 2), 100, 0).bot(IDLE, 100, 0).still();
    }
}

#[test]
fn article_kin_differ_in_at_most_one_cell() {
    for (extra, branch) in [(&[][..], KIN), (&[1], KIN), (&[1, 1], STRANGER)] {
        let genes = aimed(31, 2);
        let scene = scene("ab").bot(&genes, 100, 0).bot(&[&genes[..], extra].concat(), 100, 0);
        let after = if extra.is_empty() { "aa" } else { "ab" };
        assert_eq!(scene.check(1, after)[0].vitals.pointer, branch + 1);
    }
}

/// Asks a question whose branches are 10 for yes and 20 for no.
fn answer(drawing: &'static str, question: &[u8], energy: i16, minerals: i16) -> bool {
    let pointer =
        scene(drawing).bot(&[question, &[10, 20]].concat(), energy, minerals).still().pointer;
    assert!(pointer == 11 || pointer == 21, "a question does not end the turn");
    pointer == 11
}

#[test]
fn article_energy_is_compared_with_15_times_the_parameter() {
    assert!(answer("a", &[38, 63], 944 + 3, 0) && !answer("a", &[38, 63], 945 + 3, 0));
}

#[test]
fn the_other_questions_are_answered() {
    assert!(answer("a", &[39, 2], 100, 29) && !answer("a", &[39, 2], 100, 30));
    assert!(answer("//a", &[37, 17], 100, 0) && !answer("//a", &[37, 16], 100, 0));
    assert!(answer("#a#/###", &[43], 100, 0) && !answer("#a#/.##", &[43], 100, 0));
    assert!(answer("///a", &[44], 100, 0) && !answer("////a", &[44], 100, 0));
    assert!(answer("////a", &[45], 100, 0) && !answer("///a", &[45], 100, 0));
}

#[test]
fn a_bot_that_cannot_tell_kin_takes_them_for_strangers() {
    let twins = scene("aa").bot(&aimed(33, 2), 500, 0);
    assert_eq!(twins.still().pointer, KIN);
    assert_eq!(twins.set("genome.sees_kin", "false").still().pointer, STRANGER);
}
