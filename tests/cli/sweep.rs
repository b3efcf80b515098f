//! Experiments.

use std::fs;
use std::process::Stdio;

use crate::Desk;

const EXPERIMENT: &str = "ticks = 1200\nseeds = [5, 6, 7]\ntrees = true\nsaves = true\npersistence = 300\n\
    [set]\nsize = '64x32'\n[vary]\nmutation.rate = [0, 0.5]\norder = ['chain', 'lattice']";
const MERGED: [&str; 3] = ["results.csv", "runs.csv", "report.html"];

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("e.toml", EXPERIMENT);
    desk
}

fn merged(desk: &Desk, folder: &str) -> [String; 3] {
    MERGED.map(|name| desk.text(&format!("{folder}/{name}")))
}

#[test]
fn each_run_is_what_the_command_gives_and_its_settings_repeat_it() {
    let desk = desk();
    assert!(desk.ok("sweep e.toml --out a").starts_with("12 of 12 runs"));
    let run =
        "run pond --size 64x32 --set mutation.rate=0.5 --set order=chain --seed 6 --ticks 1200";
    let hash = &desk.json(&format!("{run} --stats s.csv --phylogeny t.csv"))["state_hash"];
    let (results, stats) = (desk.text("a/results.csv"), desk.text("s.csv"));
    let own = results.lines().filter_map(|row| {
        row.strip_prefix("8,0.5,chain,6,").or(row.strip_prefix("run,mutation.rate,order,seed,"))
    });
    assert!(own.eq(stats.lines()) && results.lines().count() == 1 + 12 * 13);
    assert!(desk.text("a/runs.csv").contains(&format!(
        "\n8,0.5,chain,6,finished,{},{},1200,",
        env!("CARGO_PKG_VERSION"),
        hash.as_str().unwrap()
    )));
    assert_eq!(desk.text("a/runs/008.phylogeny.csv"), desk.text("t.csv"));
    for again in ["run a/runs/008.toml --seed 6 --ticks 1200", "run a/runs/008.pond --ticks 0"] {
        assert_eq!(desk.json(again)["state_hash"], *hash);
    }
}

#[test]
fn shards_merge_to_the_unsplit_result_in_one_folder_or_several() {
    let desk = desk();
    desk.ok("sweep e.toml --out whole --threads 3");
    let shards = ["1/3", "2/3", "3/3"].map(|shard| {
        desk.command(&format!("sweep e.toml --out shared --shard {shard}"))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap()
    });
    assert!(shards.into_iter().all(|mut shard| shard.wait().unwrap().success()));
    assert!(merged(&desk, "shared") == merged(&desk, "whole"));

    assert!(desk.ok("sweep e.toml --out 0 --shard 0/2").starts_with("6 of 12"));
    assert!(
        desk.text("0/report.html").contains("Only 6 of the 12")
            && desk.text("0/runs.csv").contains(",pending,")
    );
    desk.ok("sweep e.toml --out 1 --shard 1/2");
    for file in fs::read_dir(desk.path("1/runs")).unwrap().map(Result::unwrap) {
        fs::copy(file.path(), desk.path("0/runs").join(file.file_name())).unwrap();
    }
    desk.ok("sweep e.toml --out 0 --shard 0/2");
    assert!(merged(&desk, "0") == merged(&desk, "whole"));
    desk.fails("sweep e.toml --out 0 --shard 3/2", 2, "no shard 3 of 2");
}

#[test]
fn a_killed_sweep_goes_on_without_redoing_what_was_finished() {
    let desk = Desk::new();
    desk.write("e.toml", "seeds = 12\nticks = 4000\nset.size = '96x48'");
    let mut sweep =
        desk.command("sweep e.toml --out a --threads 1").stderr(Stdio::null()).spawn().unwrap();
    while !desk.path("a/runs/002.json").exists() {
        assert!(sweep.try_wait().unwrap().is_none());
        std::thread::yield_now();
    }
    sweep.kill().and_then(|()| sweep.wait()).unwrap();
    let written = || fs::metadata(desk.path("a/runs/001.json")).unwrap().modified().unwrap();
    let before = written();
    desk.write("a/runs/002.json", "{\"cut\": ");
    desk.write(
        "e.toml",
        "# The same experiment.\r\nticks = 4e3\r\nseeds = 12\r\n[set]\r\nsize = \"96x48\"\r\n",
    );
    desk.ok("sweep e.toml --out a");
    desk.ok("sweep e.toml --out b");
    assert!(written() == before && merged(&desk, "a") == merged(&desk, "b"));
}

#[test]
fn a_folder_with_something_else_in_it_is_refused_and_left_alone() {
    let desk = desk();
    desk.ok("sweep e.toml --out a --shard 1/12");
    let before = merged(&desk, "a");
    desk.write("base.toml", "[sun]\nstrength = 15");
    for other in [
        EXPERIMENT.replace("1200", "1300"),
        EXPERIMENT.replace("0.5", "0.6"),
        format!("world = 'base.toml'\n{EXPERIMENT}"),
    ] {
        desk.write("other.toml", other);
        desk.fails("sweep other.toml --out a", 1, "holds a different experiment");
    }
    assert!(merged(&desk, "a") == before);
    desk.write("results.csv", "mine");
    desk.fails("sweep e.toml --out .", 1, "no sweep wrote");
    assert_eq!(desk.text("results.csv"), "mine");
}

#[test]
fn a_failed_run_is_reported_and_the_rest_finish() {
    let desk = Desk::new();
    let treatments = "[[treatments]]\nname = '=crowd<b>'\nfounders = [{ genome = 'random', count = 100 }]\n[[treatments]]\nname = 'none'\nfounders = []";
    desk.write(
        "e.toml",
        format!("ticks = 200\nseeds = 2\nvary.size = ['8x8', '16x16']\n{treatments}"),
    );
    let output = desk.command("sweep e.toml --out a").output().unwrap();
    let messages = String::from_utf8(output.stderr).unwrap();
    assert!(
        output.status.code() == Some(1)
            && messages.contains("size = 8x8, seed 2) failed: 100 founders do not fit"),
        "{messages}"
    );
    let [results, runs, report] = merged(&desk, "a");
    assert!(
        runs.contains("\n1,'=crowd<b>,8x8,1,failed: 100 founders")
            && runs.matches(",finished,").count() == 6
    );
    assert!(
        results.contains("\n8,none,16x16,2,200,0,")
            && report.contains("=crowd&lt;b&gt;")
            && !report.contains("<b>")
    );
}

#[test]
fn a_save_can_be_the_base() {
    let desk = Desk::new();
    desk.ok("run pond --size 64x32 --seed 1 --ticks 800 --save a.pond");
    desk.write(
        "e.toml",
        "world = 'a.pond'\nticks = 200\nseeds = 2\nset.eat.meat = 7\nvary.flare = [false, true]",
    );
    desk.ok("sweep e.toml --out a");
    let hash = &desk.json("run a.pond --seed 2 --set eat.meat=7 --flare --ticks 200")["state_hash"];
    assert!(desk.text("a/runs.csv").lines().last().unwrap().contains(hash.as_str().unwrap()));

    desk.ok("run a.pond --ticks 0 --tree --persistence 50 --save a.pond");
    desk.write("e.toml", "world = 'a.pond'\nticks = 200\nseeds = 2\npersistence = 60");
    desk.fails("sweep e.toml --out b", 1, "has a persistence of 50");
}

#[test]
fn a_bad_experiment_is_refused_by_line_before_anything_is_made() {
    let desk = Desk::new();
    let thousand = format!("{:?}", Vec::from_iter(0..1000));
    for (rest, message) in [
        ("tick = 5", "line 3: there is no experiment setting `tick`; did you mean `ticks`?"),
        ("[mutation]\nrate = 0.5", "line 3: `mutation` is a setting of a world"),
        ("[vary]\nmutaton.rate = [0.1]", "line 4: there is no setting `mutaton.rate`"),
        (
            "[vary]\nmutation.rate = [0.1,\n 7]",
            "line 5: mutation.rate: must be a number from 0 to 1",
        ),
        ("[vary]\nmutation.rate = 0.1", "needs a list"),
        ("[vary]\nmutation.rate = [0.1, 0.1]", "none twice"),
        ("world = 'pnod'", "did you mean `pond`?"),
        ("every = 0", "line 3: every: must be a whole number"),
        ("[[treatments]]\nsun.strength = 3", "needs a `name`"),
        (
            &format!("[vary]\neat.cost = {thousand}\neat.meat = {thousand}"),
            "at most 10,000 conditions",
        ),
    ] {
        desk.write("e.toml", format!("ticks = 10\nseeds = 2\n{rest}"));
        desk.fails("sweep e.toml --out a", 1, message);
    }
    assert_eq!(desk.files(), 1);
}

#[test]
fn the_shipped_experiments_run() {
    let (desk, mut count) = (Desk::new(), 0);
    for file in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/experiments")).unwrap() {
        let text = fs::read_to_string(file.unwrap().path()).unwrap();
        desk.write("e.toml", text.replace("_000", "").replace("seeds = 8", "seeds = 2"));
        count += 1;
        desk.ok(&format!("sweep e.toml --out {count}"));
    }
    assert_eq!(count, 5);
}
