//! `pondlife run` and `pondlife world`.

use std::process::Stdio;
use std::time::Duration;

use super::*;

const SMALL: &str = "run pond --size 64x40 --seed 3";

#[test]
fn the_summary_the_tables_and_the_pictures_agree() {
    let desk = Desk::new();
    let json = desk.json(&format!(
        "{SMALL} --ticks 1010 --stats s.csv --bots b.csv --image i.png --video v.gif"
    ));
    assert_eq!((&json["seed"], &json["tick"]), (&3.into(), &1010.into()));
    let count = |key: &str| json[key].as_u64().unwrap() as usize;
    let diets = json["diet"].as_object().unwrap();
    assert!(diets.keys().eq(["sun", "minerals", "meat", "organic", "shared", "grass"]));
    assert_eq!(
        diets.values().map(|n| n.as_u64().unwrap() as usize).sum::<usize>(),
        count("population")
    );

    let bots = desk.text("b.csv");
    let rows: Vec<Vec<&str>> = bots.lines().map(|line| line.split(',').collect()).collect();
    assert_eq!(
        rows[0][..8],
        ["x", "y", "kind", "energy", "minerals", "pointer", "facing", "genome"]
    );
    assert!(rows.iter().all(|row| row.len() == rows[0].len()));
    let genomes: Vec<_> = rows.iter().filter(|row| row[2] == "bot").map(|row| row[7]).collect();
    assert!(genomes.iter().all(|genome| genome.split(' ').count() == 64));
    assert_eq!(
        (genomes.len(), rows.len() - 1 - genomes.len()),
        (count("population"), count("organic"))
    );
    assert_eq!(genomes.iter().collect::<std::collections::HashSet<_>>().len(), count("genomes"));

    // Tick 0, every 100th, and the last; the video has every 25th.
    let stats = desk.text("s.csv");
    assert_eq!(stats.lines().count(), 1 + 12);
    assert!(stats.lines().last().unwrap().starts_with(&format!("1010,{},", count("population"))));
    assert_eq!(desk.frames("v.gif"), [(768, 480, 4); 42]);
    assert_eq!(desk.png_size("i.png"), (1152, 720));
    assert_eq!(desk.files(), 4);
    assert_eq!(desk.json(&format!("{SMALL} --ticks 1010"))["state_hash"], json["state_hash"]);
}

#[test]
fn each_colour_mode_draws_its_own_picture() {
    let desk = Desk::new();
    let pictures = ["diet", "energy", "minerals", "age", "family"].map(|mode| {
        desk.ok(&format!("{SMALL} --ticks 500 --color {mode} --image i.png"));
        desk.read("i.png")
    });
    assert_eq!(std::collections::HashSet::from(pictures).len(), 5);
}

#[test]
fn mp4_goes_through_ffmpeg() {
    let desk = Desk::new();
    let arguments = "run --size 33x21 --scale 3 --seed 1 --ticks 100 --every 10 --video v.mp4";
    let without = desk.command(arguments).env("PATH", "").output().unwrap();
    assert!(String::from_utf8_lossy(&without.stderr).contains("MP4 needs ffmpeg on PATH"));
    assert_eq!((without.status.code(), desk.files()), (Some(1), 0));
    if is_installed("ffmpeg") {
        desk.ok(arguments);
        let mut decode = Command::new("ffmpeg");
        decode.arg("-i").arg(desk.path("v.mp4")).args(["-f", "rawvideo", "-pix_fmt", "gray", "-"]);
        assert_eq!(decode.output().unwrap().stdout.len(), 11 * 100 * 64);
    }
}

#[test]
fn a_fresh_seed_is_printed_and_repeats_the_run() {
    let desk = Desk::new();
    let first = desk.json("run --ticks 300");
    assert_ne!(first["seed"], desk.json("run --ticks 0")["seed"]);
    assert_eq!(
        first["state_hash"],
        desk.json(&format!("run --ticks 3e2 --seed {}", first["seed"]))["state_hash"]
    );
}

#[test]
fn a_save_goes_on_and_replays_with_its_interventions() {
    let desk = Desk::new();
    desk.ok(&format!("{SMALL} --ticks 300 --save a.pond"));
    let straight = desk.json(&format!("{SMALL} --ticks 500"))["state_hash"].take();
    assert_eq!(desk.json("run a.pond --ticks 200")["state_hash"], straight);
    let changed =
        desk.json("run a.pond --ticks 200 --set sun.strength=20 --seed 9 --flare --save a.pond");
    assert_ne!(changed["state_hash"], straight);
    assert_eq!(desk.json("run a.pond --replay")["state_hash"], changed["state_hash"]);
    desk.write("a.toml", desk.ok("world show a.pond"));
    assert_eq!(desk.json("run a.toml --seed 3 --ticks 500")["state_hash"], changed["state_hash"]);
}

#[test]
fn a_shown_world_runs_the_same_however_an_editor_saves_it() {
    let desk = Desk::new();
    let names: Vec<_> = desk
        .ok("world list")
        .lines()
        .map(|line| line.split(' ').next().unwrap().to_owned())
        .collect();
    assert_eq!(
        names,
        [
            "pond",
            "classic",
            "sunlit",
            "primordial",
            "sunspots",
            "meadow",
            "islands",
            "seasons",
            "kelp"
        ]
    );
    let hash =
        |world: &str| desk.json(&format!("run {world} --seed 1 --ticks 300"))["state_hash"].take();
    let windows = format!("\u{feff}{}", desk.ok("world show classic").replace('\n', "\r\n"));
    desk.write("utf8.toml", &windows);
    desk.write("utf16.txt", windows.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    desk.write("latin1.toml", b"base = 'classic' # caf\xe9");
    for file in ["utf8.toml", "utf16.txt", "latin1.toml"] {
        assert_eq!(hash(file), hash("classic"), "{file}");
    }
}

#[test]
fn the_run_stops_when_all_bots_are_dead() {
    let output =
        Desk::new().command("run --set sun.strength=0 --ticks 1e9 --json").output().unwrap();
    assert!(output.status.success());
    assert!(String::from_utf8_lossy(&output.stderr).contains("All bots are dead at tick 330"));
    assert_eq!(serde_json::from_slice::<Value>(&output.stdout).unwrap()["tick"], 330);
}

#[test]
fn bad_input_is_refused_before_the_run_and_nothing_is_lost() {
    let desk = Desk::new();
    desk.ok(&format!("{SMALL} --ticks 200 --save a.pond"));
    let save = desk.read("a.pond");
    desk.write("cut.pond", &save[..save.len() / 2]);
    desk.write("w.toml", "widht = 9");
    desk.write("ok.toml", "width = 9");
    for (arguments, code, message) in [
        ("cut.pond", 1, "cut.pond: the save is cut short or has been altered"),
        ("w.toml", 1, "w.toml: line 1: there is no setting `widht`; did you mean `width`?"),
        ("missing.toml", 1, "cannot read missing.toml"),
        ("pnod", 1, "did you mean `pond`?"),
        ("--set mutation.rat=1", 2, "did you mean `mutation.rate`?"),
        ("--set mutation.rate=1.5", 2, "from 0 to 1"),
        ("--size 1000000x1000000", 2, "each side must be from 8 to 65,536"),
        ("--color famly", 2, "did you mean `family`?"),
        ("--image a.jpg", 2, "must end in .png"),
        ("--threads 0", 2, "from 1 to"),
        ("--stats no/such/folder.csv", 1, "cannot write no/such/folder.csv"),
        ("--save .", 1, "it is a folder"),
        ("--stats x.csv --bots ./x.csv", 2, "would replace another output"),
        ("ok.toml --save ok.toml", 2, "would replace the input"),
        ("a.pond --stats a.pond", 2, "would replace the input"),
        ("a.pond --replay --save a.pond", 2, "would replace the input"),
        ("a.pond --size 9x9", 2, "keeps its size"),
        ("a.pond --set width=9", 2, "cannot change"),
        ("--replay", 2, "needs a .pond save"),
    ] {
        desk.fails(&format!("run {arguments} --ticks 1e12"), code, message);
    }
    assert_eq!((desk.read("a.pond"), desk.files()), (save, 4));
}

#[test]
#[cfg(unix)]
fn a_signal_ends_the_run_with_its_outputs_written() {
    for signal in ["-INT", "-TERM"] {
        let desk = Desk::new();
        let mut command =
            desk.command("run --seed 1 --ticks 1e12 --save a.pond --video v.gif --json");
        let child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        // The first draft appears once signals are being caught.
        while desk.files() == 0 {
            std::thread::sleep(Duration::from_millis(5));
        }
        Command::new("sh").args(["-c", &format!("kill {signal} {}", child.id())]).status().unwrap();
        let output = child.wait_with_output().unwrap();
        let json: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!((output.status.code(), &json["interrupted"]), (Some(1), &true.into()));
        assert_eq!(desk.json("run a.pond --ticks 0")["state_hash"], json["state_hash"]);
        assert!(!desk.frames("v.gif").is_empty());
    }
}

#[test]
fn a_kill_while_saving_leaves_the_earlier_save_whole() {
    let desk = Desk::new();
    desk.ok(
        "run --size 512x512 --set founders=[{genome='random',count=2e5}] --ticks 0 --save a.pond",
    );
    let is_being_written = |entry: std::io::Result<std::fs::DirEntry>| {
        entry.is_ok_and(|entry| {
            entry.file_name() != "a.pond" && entry.metadata().is_ok_and(|file| file.len() > 0)
        })
    };
    // A save that wins the race is tried again.
    for _ in 0..20 {
        let earlier = desk.read("a.pond");
        let mut child = desk
            .command("run a.pond --ticks 1 --save a.pond")
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        while child.try_wait().unwrap().is_none() {
            if std::fs::read_dir(&desk.0).unwrap().any(is_being_written) {
                child.kill().unwrap();
            }
        }
        if desk.files() > 1 {
            assert!(desk.read("a.pond") == earlier);
            desk.ok("run a.pond --ticks 0");
            return;
        }
    }
    panic!("no save was caught half written");
}

#[test]
fn the_world_files_in_the_docs_run() {
    let desk = Desk::new();
    desk.write("winner.genome", "fill 23");
    let docs = [
        include_str!("../../docs/own-world.md"),
        include_str!("../../docs/worlds.md"),
        include_str!("../../docs/genomes.md"),
    ];
    for doc in docs {
        desk.write("mine.toml", doc.split("```toml").nth(1).unwrap().split("```").next().unwrap());
        assert!(desk.json("run mine.toml --seed 1 --ticks 50")["population"].as_u64() > Some(0));
    }
}
