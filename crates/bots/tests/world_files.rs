//! What a world file means, and what is said of a bad one.

use pondlife_bots::{BUILT_IN, Command, Order, Settings, World};

fn start(file: &str) -> anyhow::Result<World> {
    World::new(Settings::parse(file)?, 1)
}

#[test]
fn built_in_worlds_survive_being_shown() {
    for (name, _) in BUILT_IN {
        let settings = Settings::built_in(name).unwrap();
        assert_eq!(Settings::parse(&settings.to_toml()).unwrap(), settings);
    }
    let mut barren = Settings::built_in("pond").unwrap();
    barren.set("founders", "[]").unwrap();
    barren.set("description", "a \"quoted\"\nline").unwrap();
    assert_eq!(Settings::parse(&barren.to_toml()).unwrap(), barren);
}

#[test]
fn classic_differs_from_pond_only_in_its_order() {
    let mut rules = start("base = 'classic'").unwrap().habitat().rules().clone();
    assert_eq!(std::mem::replace(&mut rules.order, Order::Lattice), Order::Chain);
    assert_eq!(&rules, start("base = 'pond'").unwrap().habitat().rules());
}

#[test]
fn every_setting_is_shown_under_a_comment() {
    let shown = Settings::built_in("pond").unwrap().to_toml();
    let lines: Vec<_> = shown.lines().take_while(|&line| line != "[commands]").collect();
    let settings: Vec<_> =
        lines.windows(2).filter(|two| two[1].starts_with(char::is_alphabetic)).collect();
    assert!(settings.len() >= 30 && settings.iter().all(|two| two[0].starts_with("# ")));
}

#[test]
fn a_command_table_is_whole_unless_it_amends_a_base() {
    let commands = |file| start(file).unwrap().habitat().rules().commands;
    let (whole, amended) =
        (commands("commands.50 = 'eat'"), commands("base = 'pond'\ncommands.50 = 'eat'"));
    assert_eq!((whole[50], whole[47]), (Command::Eat, Command::Jump));
    assert_eq!((amended[50], amended[47]), (Command::Eat, Command::Digest));
}

#[test]
fn founders_are_placed_listed_or_random() {
    let file = "width = 8\nheight = 8\n[[founders]]\ngenome = 'random'\ncount = 63\n\
                [[founders]]\ngenome = '1, 2 3'\nfill = 4\nx = 7\ndown = 1.0";
    let world = start(file).unwrap();
    assert_eq!((world.population(), world.strains().count()), (64, 64));
    assert_eq!(world.get(63).unwrap().genome().unwrap().genes()[..5], [1, 2, 3, 4, 4]);
}

#[test]
fn events_happen_on_reaching_their_ticks_in_any_order() {
    let file = "[[events]]\ntick = 3\nset.sun.strength = 5\n[[events]]\ntick = 0\nset = { 'sun.strength' = 9 }";
    let mut world = start(file).unwrap();
    for expected in [9, 9, 9, 5, 5] {
        assert_eq!(world.habitat().strata()[0].sun, expected);
        world.step();
    }
}

#[test]
fn a_bad_file_gets_its_line_its_cause_and_its_cure() {
    let founder = |lines: &str| format!("[[founders]]\n{lines}");
    let cases = [
        (
            "\n[mutation]\nrte = 0.1".into(),
            "line 3: there is no setting `mutation.rte`; did you mean `mutation.rate`?",
        ),
        ("mutation.rate = 25".into(), "line 1: mutation.rate: must be a number from 0 to 1"),
        ("mutation.rate = nan".into(), "from 0 to 1"),
        ("sun.strength = 1.5".into(), "must be a whole number from 0 to 16,000, not `1.5`"),
        ("width = 1000000".into(), "line 1: width: must be a whole number from 8 to 65,536"),
        ("width = 65536\nheight = 65536".into(), "the area at most"),
        ("order = 'chian'".into(), "did you mean `chain`?"),
        (
            "\nbase = 'pnod'".into(),
            "line 2: there is no built-in world `pnod`; did you mean `pond`?",
        ),
        ("[commands]\n256 = 'eat'".into(), "line 2: commands: `256` is not a number from 0 to 255"),
        ("[commands]\n64 = 'eat'".into(), "commands.64 is beyond the numbers of a genome"),
        ("genome.length = 100".into(), "must be 64, 128 or 256"),
        ("walls.drawing = '''#.\n#'''".into(), "row 2 is 1 long, and the first is 2"),
        ("walls.drawing = '#x.'".into(), "draw with # and . alone"),
        ("walls.drawing = '99999999999#'".into(), "at most 4,096 pixels a side"),
        ("walls.drawing = '#'".into(), "do not fit in 384 × 192 cells with those walls"),
        ("walls.drawing = '''#\n.'''".into(), "is in a wall"),
        ("walls.map = 'a.png'".into(), "only a world opened by its path"),
        ("[[events]]\ntick = 1\nset.wraps = true".into(), "`wraps` cannot change"),
        ("[commands]\n5 = 'photosynthesize'".into(), "did you mean `photosynthesise`?"),
        ("width = 9\nwidth = 10".into(), "line 2: this is not valid TOML"),
        ("# nothing".into(), "it has no settings"),
        ("[founders]\ncount = 1".into(), "write [[founders]]"),
        (founder("genome = [1, 64]"), "line 2: genome: must be a whole number from 0 to 63"),
        (founder("genome = '1 2'"), "line 2: genome: the genome has 2 of its 64 numbers"),
        (founder("genome = 'random'\nx = 1"), "one of `y` and `down`"),
        (founder("genome = 'random'\nx = 384\ny = 0"), "outside the 384 × 192 world"),
        (founder("genome = 'random'\ncount = 1e6"), "1,000,000 founders do not fit"),
        ("[[events]]\nflare = true".into(), "an event needs a `tick`"),
        ("[[events]]\ntick = 1\nset.width = 9".into(), "line 3: `width` cannot change"),
        ("[[events]]\ntick = 1\nset.eat.cost = -1".into(), "line 3: eat.cost: must be"),
    ];
    for (file, expected) in cases {
        let message = format!("{:#}", start(&file).err().expect(&file));
        assert!(message.contains(expected), "{file:?} gave {message:?}");
    }
}
