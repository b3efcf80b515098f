//! `life identify` and `life census`.

use std::process::Stdio;

use serde_json::{Value, json};

use crate::Desk;

const CENSUS: &str = "life census --root pondlife";

fn timeless(mut census: Value) -> Value {
    census.as_object_mut().unwrap().retain(|key, _| key != "seconds" && key != "shards");
    census
}

#[test]
fn identify_takes_names_codes_and_files() {
    let desk = Desk::new();
    desk.write("code.txt", "\u{feff}xq4_6frc\r\n");
    for pattern in ["lwss", "xq4_6frc", "code.txt"] {
        let found = desk.json(&format!("life identify {pattern}"));
        let told = json!([
            found["kind"],
            found["name"],
            found["apgcode"],
            found["period"],
            found["settles_at"],
            found["objects"]
        ]);
        assert_eq!(
            told,
            json!(["spaceship", "lightweight spaceship", "xq4_6frc", 4, 0, { "xq4_6frc": 1 }])
        );
    }
    assert_eq!(desk.json("life identify glider")["displacement"], json!([1, 1]));
    assert_eq!(desk.json("life run half-bakery --gens 9")["population"], "14");
    assert_eq!(desk.json("life run xp2_7 --rule B3/S23:T5,5")["ending"]["period"], 2);
    assert!(desk.ok("life identify r-pentomino").contains("Escaping\n        6  glider"));
    assert!(desk.ok("life identify acorn --limit 100").contains("was not seen to"));
    desk.fails("life identify xs12_g8o653", 1, "spells 10 cells, not 12");
    desk.fails("life identify yl144_1_16_afb5", 1, "does not spell its cells");
    desk.fails("life identify xp2_7y", 1, "not a whole apgcode");
}

#[test]
fn a_census_gives_its_soups_and_all_its_outputs() {
    let desk = Desk::new();
    assert!(desk.ok("life soup --root pondlife --number 0").contains("\no2b3obo3b2obo$"));
    let census = desk.json(&format!("{CENSUS} --soups 300 --csv c.csv --report c.html"));
    let objects = census["objects"].as_object().unwrap();
    assert_eq!(
        (desk.text("c.csv").lines().count(), desk.text("c.html").matches("<img").count()),
        (objects.len() + 1, objects.len() + 10)
    );
    assert!(desk.text("c.csv").contains(&format!("\nxs4_33,block,{},", objects["xs4_33"])));
    let (rarest, _) = objects.iter().min_by_key(|(_, count)| count.as_u64()).unwrap();
    desk.ok(&format!(
        "life soup --root pondlife --number {} --out s.rle",
        census["samples"][rarest][0]
    ));
    assert!(desk.json("life identify s.rle")["objects"][rarest].is_u64());

    desk.ok("life census --root <script> --soups 2 --rule HighLife --report odd.html");
    assert!(
        !desk.text("odd.html").contains("<script") && !desk.text("odd.html").contains("<b>block")
    );
    desk.fails("life census --root a --rule B3/S23:T20,20", 2, "endless plane");
}

#[test]
fn shards_merge_and_a_save_goes_on() {
    let desk = Desk::new();
    let whole = timeless(desk.json(&format!("{CENSUS} --soups 301")));
    desk.write("0.json", desk.ok(&format!("{CENSUS} --soups 301 --shard 0/2 --json")));
    desk.ok(&format!("{CENSUS} --soups 100 --shard 1/2 --save 1.json"));
    desk.ok("life census --soups 301 --shard 1/2 --save 1.json");
    assert_eq!(timeless(desk.json("life census --merge 0.json 1.json")), whole);

    let before = desk.read("1.json");
    desk.write("notes.json", "{}");
    desk.fails("life census --merge 0.json 0.json", 1, "count twice");
    desk.fails("life census --root other --shard 1/2 --save 1.json", 1, "of the root `pondlife`");
    desk.fails("life census --shard 2/2 --save 1.json", 2, "of another shard");
    desk.fails("life census --save notes.json", 1, "not the JSON of a census");
    assert!(desk.read("1.json") == before && desk.text("notes.json") == "{}");
}

#[test]
#[cfg(unix)]
fn an_interrupted_census_keeps_its_counts() {
    let desk = Desk::new();
    let census = desk
        .command(&format!("{CENSUS} --soups 1e9 --save c.json --json"))
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    while !desk.path("c.json").exists() {
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    assert!(
        std::process::Command::new("kill")
            .args(["-INT", &census.id().to_string()])
            .status()
            .unwrap()
            .success()
    );
    let output = census.wait_with_output().unwrap();
    let stopped: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert_eq!(
        timeless(desk.json(&format!("{CENSUS} --soups {}", stopped["soups"]))),
        timeless(stopped.clone())
    );
    assert_eq!(timeless(desk.json("life census --merge c.json")), timeless(stopped));
}
