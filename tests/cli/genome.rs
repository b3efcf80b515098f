//! `pondlife genome`, and genome files as founders.

use crate::Desk;

const HUNTER: &str = "start: look ahead stranger->bite else->spin\n\
                      spin: turn right\nphotosynthesise\njump start\n\
                      bite: eat ahead else->start\nfill 0\n";

#[test]
fn an_evolved_genome_goes_to_text_and_back_unchanged() {
    let desk = Desk::new();
    desk.ok("run primordial --seed 1 --size 96x48 --ticks 500 --save a.pond --bots a.csv");
    let table = desk.text("a.csv");
    let bots =
        table.lines().map(|row| row.split(',').collect::<Vec<_>>()).filter(|row| row[2] == "bot");
    let bots: Vec<_> = bots.collect();
    for bot in bots.iter().step_by(bots.len() / 5) {
        desk.write("a.genome", desk.ok(&format!("genome show a.pond --at {},{}", bot[0], bot[1])));
        assert_eq!(desk.ok("genome show a.genome --numbers").trim(), bot[7]);
    }
    let copies = |genome: &str| bots.iter().filter(|bot| bot[7] == genome).count();
    let commonest = desk.ok("genome show a.pond --numbers");
    assert_eq!(Some(copies(commonest.trim())), bots.iter().map(|bot| copies(bot[7])).max());
    let typed = desk.command("genome show --numbers").arg(commonest.trim()).output().unwrap();
    assert_eq!(typed.stdout, commonest.as_bytes());
}

#[test]
fn a_trace_lists_each_command_and_the_end() {
    let desk = Desk::new();
    desk.write("hunter.genome", HUNTER);
    let trace = desk.ok("genome trace hunter.genome --at 5,0 --ticks 1");
    let words: Vec<_> =
        trace.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    let expected = [
        "Tick 1: at 5,0 with energy 500 and minerals 0",
        "0: look ahead: wall -> 7",
        "7: turn right -> 9",
        "9: photosynthesise -> 10",
    ];
    assert_eq!(words, expected);
    let starving = desk.ok("genome trace hunter.genome --at 5,150 --energy 7");
    assert!(
        starving.contains("Tick 3") && starving.ends_with("It ran out of energy and starved.\n")
    );
}

#[test]
fn a_genome_file_founds_a_world_from_the_command_line_or_from_beside_a_world_file() {
    let desk = Desk::new();
    std::fs::create_dir(desk.path("mine")).unwrap();
    desk.write("mine/hunter.genome", HUNTER);
    desk.write("mine/world.toml", "[[founders]]\nfile = 'hunter.genome'\ncount = 100");
    let named = desk.json("run mine/world.toml --seed 1 --ticks 200 --save a.pond");
    let given = desk.json("run pond --founder mine/hunter.genome --seed 1 --ticks 200");
    assert_eq!(named["state_hash"], given["state_hash"]);
    desk.fails(
        "run --founder mine/hunter.genome --bots mine/hunter.genome --seed 1",
        2,
        "would replace",
    );
    // The save holds the genome, and no longer needs its file.
    std::fs::remove_dir_all(desk.path("mine")).unwrap();
    assert_eq!(desk.json("run a.pond --replay")["state_hash"], named["state_hash"]);
}

#[test]
fn mistakes_are_explained() {
    let desk = Desk::new();
    desk.write("bad.genome", "fill 0\nstpe ahead");
    desk.fails(
        "genome show bad.genome",
        1,
        "bad.genome: line 2: there is no command `stpe`; did you mean `step`?",
    );
    desk.fails("genome show pond --at 0,0", 1, "no bot at that place");
    desk.fails("genome trace pond --at 384,0", 2, "outside the 384 × 192 world");
    desk.fails("view pnod --no-open", 1, "did you mean `pond`?");
    desk.fails("view glider --seed 1 --no-open", 2, "are for bot worlds");
}
