//! Files of each format version, in `tests/samples`, open whole. They are never written anew.

use crate::Desk;

fn with_sample(name: &str) -> Desk {
    let (desk, samples) = (Desk::new(), concat!(env!("CARGO_MANIFEST_DIR"), "/tests/samples"));
    desk.write(name, std::fs::read(format!("{samples}/1/{name}")).unwrap());
    desk
}

/// Between them they have walls, grass, minds, a ring, interventions, an event to come and trees.
#[test]
fn saves_of_version_1_open_go_on_and_replay() {
    for (name, hashes, births, genotypes) in [
        ("pond.pond", ["7721985574bbbfff", "d5a640f6387620bf"], 1475, Some(406)),
        ("classic.pond", ["e4a0b23f1bde660b", "4b347029635fa38c"], 1259, None),
        ("meadow.pond", ["b5af6ee8a16d5f42", "1d4d7c8509c04fbf"], 1255, Some(478)),
    ] {
        let desk = with_sample(name);
        for how in ["--ticks 0", "--replay"] {
            let end = desk.json(&format!("run {name} {how}"));
            assert_eq!((&end["state_hash"], &end["births"]), (&hashes[0].into(), &births.into()));
            assert_eq!(end["tree"]["arisen"].as_u64(), genotypes);
            assert_eq!(end["milestones"][0]["kind"], "first_predator");
        }
        assert_eq!(desk.json(&format!("run {name} --ticks 200"))["state_hash"], hashes[1]);
    }
}

#[test]
fn a_census_of_version_1_goes_on() {
    let desk = with_sample("census.json");
    assert_eq!(desk.json("life census --merge census.json")["objects"]["xs4_33"], 76);
    let count =
        |more| desk.json(&format!("life census --root sample --soups 60 --shard 1/2 {more}"));
    assert_eq!(count("--save census.json")["objects"], count("")["objects"]);
}

#[test]
fn a_pattern_of_version_1_keeps_its_generation() {
    let end = with_sample("gun.mc.gz").json("life run gun.mc.gz --gens 0");
    assert_eq!(end["generation"], (1u128 << 70).to_string());
    assert_eq!(end["population"], "196765270119568550621");
}
