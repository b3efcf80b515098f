//! Genomes as text.

use pondlife_bots::{Command, GENES, Genome, LENGTHS, Rules, Settings};
use proptest::prelude::*;

fn pond() -> Rules {
    Settings::built_in("pond").unwrap().rules().clone()
}

#[track_caller]
fn check(text: &str, genes: &[u8], fill: u8) {
    assert_eq!(Genome::assemble(text, &pond()).unwrap(), Genome::new(genes, fill).unwrap());
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000,
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn numbers_to_text_to_numbers_loses_nothing_under_any_command_table(
        genes in prop::collection::vec(prop_oneof![0..=255u8, 0..64u8, 23..48u8], 0..=256),
        fill in 0..64u8,
        length in prop::sample::select(&LENGTHS[..]),
        meanings in prop::collection::vec((0..GENES, prop::sample::select(Command::ALL)), 0..60),
    ) {
        let genes: Vec<u8> = genes.into_iter().take(length).map(|gene| gene & (length - 1) as u8).collect();
        let (genome, mut rules) = (Genome::of_length(length, &genes, fill).unwrap(), pond());
        rules.genome_length = length as u32;
        meanings.into_iter().for_each(|(number, command)| rules.commands[number] = command);
        for text in [genome.listing(&rules), genome.to_string()] {
            prop_assert_eq!(Genome::assemble(&text, &rules).unwrap(), genome, "{}", text);
        }
    }
}

#[test]
fn a_listing_names_directions_branches_thresholds_and_shared_cells() {
    let genome = Genome::new(&[38, 20, 5, 6, 9, 25, 26, 23, 59, 59, 59, 59, 59], 0).unwrap();
    let expected = " 0: energy? 20 yes->5 no->6       # below 300
 4: jump 13
 5: turn-absolute right+24
 6: step ahead-left+16 empty->1 wall->1 organic->1 stranger->1 kin->1  # also a parameter of 5
";
    let listing = genome.listing(&pond());
    let wanted = |line: &&str| [" 0", " 4", " 5", " 6"].contains(&&line[..2]);
    let lines: Vec<_> = listing.lines().filter(wanted).collect();
    assert_eq!(lines, expected.lines().collect::<Vec<_>>());
}

#[test]
fn labels_and_left_out_branches_are_worked_out() {
    let text = "start: look right stranger->bite else->start\n\
                bite: eat right kin->start\n\
                jump start\n\
                fill photosynthesise";
    check(text, &[30, 2, 0, 0, 0, 7, 0, 28, 2, 7, 7, 7, 7, 57, 50], 23);
}

#[test]
fn text_is_read_as_people_type_and_paste_it() {
    check(
        "\u{feff}Turn  RIGHT\r\n\tsunny? yes → 0, no=2 # why: not\rFill 7\r\n",
        &[24, 2, 44, 62, 0],
        7,
    );
    check(&format!("\"[{}]\"", ["5"; 64].join(", ")), &[], 5);
    check("63: turn 9\nfill 23", &[[9].as_slice(), &[23; 62], &[24]].concat(), 0);
}

#[test]
fn a_bad_genome_gets_its_line_its_cause_and_its_cure() {
    let cases = [
        ("", "there is no genome"),
        ("23 23", "2 of its 64 numbers"),
        (&"1 ".repeat(65), "65 numbers; the most is 64"),
        ("fill 0\n64", "line 2: must be a whole number from 0 to 63, not `64`"),
        ("fill 0\nphotosynthesize", "line 2: there is no command `photosynthesize`; did you mean"),
        ("fill 0\nstep", "line 2: `step` needs its direction"),
        ("fill 0\nstep up", "direction is one of ahead, ahead-right"),
        ("fill 0\nturn left+3", "a multiple of 8"),
        ("fill 0\nbud now", "`now` is one word too many"),
        ("fill 0\neat left kni->3", "did you mean `kin`?"),
        ("fill 0\neat left kin 3", "write each branch like empty->12"),
        ("fill 0\nstart: jump strat", "no label `strat`; did you mean `start`?"),
        ("fill 0\na: bud\na: bud", "line 3: the label `a` is used twice"),
        ("fill 0\njump 23", "23 means `photosynthesise`"),
        ("fill 0\neat@23 left", "23 does not mean `eat`"),
        ("fill 0\nturn left\n1: bud", "line 3: this makes cell 1 hold 41, but line 2 shares"),
    ];
    for (text, expected) in cases {
        let message = format!("{:#}", Genome::assemble(text, &pond()).expect_err(text));
        assert!(message.contains(expected), "{text:?} gave {message:?}");
    }
}

#[test]
fn a_founders_program_is_read_under_the_files_own_table_wherever_that_stands() {
    let file = "[[founders]]\ngenome = 'fill digest'\n[commands]\n5 = 'digest'";
    let genomes: Vec<_> = Settings::parse(file).unwrap().founding_genomes().collect();
    assert_eq!(genomes, [Genome::new(&[], 5).unwrap()]);
}

#[test]
fn a_world_that_came_as_bytes_cannot_name_a_file() {
    let file = format!("[[founders]]\nfile = '{}/Cargo.toml'", env!("CARGO_MANIFEST_DIR"));
    let error = Settings::parse(&file).err().unwrap();
    assert!(format!("{error:#}").contains("only a world opened by its path"), "{error:#}");
}
