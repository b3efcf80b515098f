//! `pondlife life`.

use std::io::Write;
use std::process::Stdio;

use serde_json::json;

use super::*;

#[test]
fn with_no_length_a_run_says_how_it_ends_and_draws_the_result() {
    let desk = Desk::new();
    let cat = desk.ok("life run cheshire-cat");
    assert!(
        cat.contains("It repeats from generation 7 as a still life.")
            && cat.ends_with("\n  OO\n  OO\n"),
        "{cat}"
    );
    assert!(desk.ok("life run diehard").contains("It dies out at generation 130."));
    assert!(desk.ok("life run glider").contains("with period 4, moving 1 right and 1 down."));
    assert!(desk.ok("life run acorn --limit 50").contains("within the limit of 50 generations"));
}

#[test]
fn json_has_its_numbers_as_text() {
    let desk = Desk::new();
    let far = desk.json("life run glider --gens 2^72");
    let corner = (1u128 << 70).to_string();
    assert_eq!(far["bounds"], json!({ "x": corner, "y": corner, "width": "3", "height": "3" }));
    assert_eq!(
        [&far["generation"], &far["population"], &far["rule"]],
        [&(1u128 << 72).to_string()[..], "5", "B3/S23"]
    );
    assert_eq!(desk.json("life run spark --gens 1e30")["bounds"], Value::Null);
}

#[test]
fn every_listed_pattern_runs() {
    let desk = Desk::new();
    for line in desk.ok("life list").lines() {
        assert_ne!(
            desk.json(&format!("life run {} --gens 0", line.split(' ').next().unwrap()))["population"],
            "0"
        );
    }
}

#[test]
fn a_soup_can_be_piped_into_a_run() {
    let desk = Desk::new();
    let soup = "life soup --size 40x30 --density 0.3 --seed 4 --rule HighLife:T40,30";
    desk.ok(&format!("{soup} --out soup.mc.gz"));
    let mut child = desk
        .command("life run - --gens 99 --json")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(desk.ok(soup).as_bytes()).unwrap();
    let piped: Value = serde_json::from_slice(&child.wait_with_output().unwrap().stdout).unwrap();
    let from_file = desk.json("life run soup.mc.gz --gens 99");
    assert_eq!(
        (&piped["rule"], &piped["population"]),
        (&"B36/S23:T40,30".into(), &from_file["population"])
    );
}

#[test]
fn pictures_show_the_whole_run() {
    let desk = Desk::new();
    desk.ok("life run glider --gens 10 --every 4 --scale 10 --image a.png --video a.gif");
    // Three cells a side and a margin of two; over the run the glider covers 5 × 6.
    assert_eq!(desk.png_size("a.png"), (70, 70));
    assert_eq!(desk.frames("a.gif"), [(90, 100, 4); 4]);
    desk.ok("life run gosper-gun --gens 2^80 --image far.png");
    assert!(desk.png_size("far.png").0 <= 1700);
}

#[test]
#[cfg(unix)]
fn a_signal_ends_a_long_run_at_a_whole_generation() {
    let desk = Desk::new();
    let mut command = desk.command("life run acorn --rule Seeds --gens 1e9 --out b.mc --json");
    let child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    std::thread::sleep(std::time::Duration::from_secs(1));
    Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    let output = child.wait_with_output().unwrap();
    let json: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!((output.status.code(), &json["ending"]["kind"]), (Some(1), &"interrupted".into()));
    let generation = json["generation"].as_str().unwrap();
    let again = desk.json(&format!("life run acorn --rule Seeds --gens {generation}"));
    let saved = desk.json("life run b.mc --gens 0");
    assert_eq!(
        (&saved["generation"], &saved["population"]),
        (&again["generation"], &again["population"])
    );
}

#[test]
fn bad_input_is_refused_and_nothing_is_written() {
    let desk = Desk::new();
    desk.write("a.rle", "3o!");
    desk.write("prose.rle", "Dear reader, this is not a pattern!");
    for (arguments, code, message) in [
        ("run prose.rle --out b.rle", 1, "prose.rle: line 1:"),
        ("run glidr", 1, "did you mean `glider`?"),
        ("run a.rle --out a.rle", 2, "would replace the input"),
        ("run a.rle --out a.xyz", 2, "must end in .rle"),
        ("run a.rle --rule BriansBrain", 2, "more than two states"),
        ("run a.rle --memory 100", 2, "like 500M or 4G"),
        ("run a.rle --gens 1e9 --every 1 --video a.gif", 2, "raise --every"),
        ("soup --size 9x9 --density 50 --out b.rle", 2, "from 0 to 1"),
        ("soup --size 1e9x1e9 --out b.rle", 2, "memory"),
    ] {
        desk.fails(&format!("life {arguments}"), code, message);
    }
    assert_eq!((desk.text("a.rle"), desk.files()), ("3o!".to_owned(), 2));
}
