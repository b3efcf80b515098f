use serde_json::Value;

use crate::{Desk, has_no_adapter};

fn without(mut summary: Value, keys: &[&str]) -> Value {
    keys.iter().for_each(|key| assert!(summary.as_object_mut().unwrap().remove(*key).is_some()));
    summary
}

#[test]
fn a_run_on_the_card_writes_what_one_on_the_processor_does() {
    if has_no_adapter() {
        return;
    }
    let desk = Desk::new();
    let run = |name: &str, more: &str| {
        let outputs =
            format!("--save {name}.pond --stats {name}.csv --image {name}.png --video {name}.gif");
        desk.json(&format!("run sunspots --seed 4 --size 70x40 --ticks 400 {outputs} {more}"))
    };
    let (there, here) = (run("there", "--gpu"), run("here", "--no-milestones"));
    assert!(there["adapter"].is_string() && here["adapter"].is_null());
    assert_eq!(without(there, &["seconds", "adapter"]), without(here, &["seconds", "adapter"]));
    for ending in ["pond", "csv", "png", "gif"] {
        assert!(
            desk.read(&format!("there.{ending}")) == desk.read(&format!("here.{ending}")),
            "{ending}"
        );
    }
    let hash = |more| {
        desk.json(&format!("run there.pond --ticks 150 --flare {more}"))["state_hash"].clone()
    };
    assert_eq!(hash("--gpu --report report.html"), hash("--tree --save tree.pond"));
    desk.fails("run tree.pond --gpu", 1, "--no-tree");
    assert_eq!(
        desk.json("run tree.pond --ticks 20 --gpu --no-tree")["state_hash"],
        desk.json("run tree.pond --ticks 20")["state_hash"]
    );

    desk.fails("run classic --gpu", 1, "`chain` order");
    desk.fails("view meadow --gpu", 1, "the meadow's additions");
    desk.fails("run --gpu --phylogeny tree.csv", 1, "family tree");
}

#[test]
fn life_on_the_card_ends_as_on_the_processor() {
    if has_no_adapter() {
        return;
    }
    let desk = Desk::new();
    let run = |name, more| desk.json(&format!("life run acorn --gens 300 --out {name}.rle {more}"));
    let keys = ["seconds", "adapter"];
    assert_eq!(without(run("there", "--gpu"), &keys), without(run("here", ""), &keys));
    assert_eq!(desk.text("there.rle"), desk.text("here.rle"));
    desk.fails("life run acorn --gpu", 2, "--gens");
    desk.fails("life run acorn --gpu --gens 1 --rule tlife", 1, "B3/S2-i34q");
}

#[test]
fn with_no_adapter_only_the_gpu_is_refused() {
    let desk = Desk::new();
    let run = |line| desk.command(line).env("WGPU_BACKEND", "noop").output().unwrap();
    assert!(run("run --ticks 10 --save my.pond").status.success());
    let (saved, refused) = (desk.read("my.pond"), run("run my.pond --gpu --save my.pond"));
    assert!(String::from_utf8_lossy(&refused.stderr).contains("no GPU was found"));
    assert_eq!((refused.status.code(), desk.read("my.pond")), (Some(1), saved));
}
