//! Family trees, milestones, assays and reports.

use crate::Desk;

const SMALL: &str = "pond --size 96x48 --seed 3";

#[test]
fn a_broken_run_and_a_replay_observe_what_an_unbroken_run_does() {
    let desk = Desk::new();
    let outputs =
        |name: &str| format!("--phylogeny {name}.csv --modes {name}-modes.csv --persistence 500");
    desk.ok(&format!("run {SMALL} --ticks 3000 --tree --persistence 500 --save a.pond"));
    let resumed =
        desk.json(&format!("run a.pond --flare --ticks 3000 --save a.pond {}", outputs("resumed")));
    let replayed = desk.json(&format!("run a.pond --replay --threads 1 {}", outputs("replayed")));
    let unwatched = desk.json(&format!(
        "run {SMALL} --ticks 6000 --set events=[{{tick=3000,flare=true}}] --no-milestones"
    ));
    assert!(
        resumed["milestones"].as_array().unwrap().len() >= 2
            && desk.text("resumed.csv").contains(",flare,")
    );
    for key in ["milestones", "tree", "deaths", "gained", "state_hash"] {
        assert_eq!(resumed[key], replayed[key], "{key}");
    }
    for ending in [".csv", "-modes.csv"] {
        assert_eq!(desk.text(&format!("resumed{ending}")), desk.text(&format!("replayed{ending}")));
    }
    assert_eq!(desk.text("resumed-modes.csv").lines().count(), 13);
    assert!(
        unwatched["state_hash"] == resumed["state_hash"]
            && unwatched["tree"].is_null()
            && unwatched["watched_from"].is_null()
    );
    assert!(desk.ok("run a.pond --ticks 0").contains("\nMilestones\n  first "));
    desk.fails("run a.pond --persistence 7", 2, "has a persistence of 500");
    desk.fails("run a.pond --phylogeny t.txt", 2, "must end in .csv");
}

#[test]
fn a_lineage_needs_a_tree_and_leads_from_the_founder() {
    let desk = Desk::new();
    desk.ok(&format!("run {SMALL} --ticks 3000 --save a.pond"));
    desk.fails("genome lineage a.pond", 1, "--replay --tree");
    desk.ok("run a.pond --replay --tree --save b.pond");
    let mut genes = ["23"; 64];
    let lineage = desk.ok("genome lineage b.pond");
    for words in lineage
        .lines()
        .skip(2)
        .map(|line| Vec::from_iter(line.split([' ', ':']).filter(|word| !word.is_empty())))
    {
        genes[words[4].parse::<usize>().unwrap()] = words[7].trim_end_matches(',');
    }
    assert!(lineage.lines().count() > 3);
    assert_eq!(genes.join(" "), desk.ok("genome show b.pond --numbers").trim());
}

#[test]
fn a_report_stands_alone_and_its_command_reproduces_the_run() {
    let desk = Desk::new();
    desk.write("odd.toml", "description = '<script>alert(1)</script>'\nwidth = 64\nheight = 32\n[[events]]\ntick = 9\nflare = true");
    desk.ok("run odd.toml --seed 4 --ticks 500 --save a.pond");
    for (start, is_built_in) in [
        (&format!("{SMALL} --set eat.meat=150 --set order=chain")[..], true),
        ("a.pond --set sun.strength=20", false),
    ] {
        let hash = &desk.json(&format!("run {start} --ticks 4100 --report r.html --save b.pond"))["state_hash"];
        let page = desk.text("r.html");
        assert!(
            !page.contains("<script")
                && page.matches("src=\"").count() == page.matches("src=\"data:").count()
        );
        assert!(
            page.contains(hash.as_str().unwrap())
                && page.contains("<h2>Milestones")
                && page.matches("<svg").count() > 6
        );
        let command = page.split("<pre>pondlife ").nth(1).unwrap().split('<').next().unwrap();
        assert_eq!(
            command.starts_with("run classic --size 96x48 --set eat.meat=150 --seed 3"),
            is_built_in,
            "{command}"
        );
        desk.write("world.toml", desk.ok("world show b.pond"));
        assert_eq!(desk.json(command)["state_hash"], *hash);
    }
    desk.ok("run pond --size 8x8 --set founders=[] --ticks 0 --report empty.html");
}

#[test]
fn a_crop_keeps_pictures_and_usage_to_some_cells() {
    let desk = Desk::new();
    desk.ok("run pond --ticks 0 --crop 188,20,16x8 --scale 2 --image a.png --usage in.csv");
    desk.ok("run pond --ticks 0 --crop 380,20,16x8 --usage out.csv");
    assert_eq!(desk.png_size("a.png"), (32, 16));
    assert!(
        desk.text("in.csv").ends_with("\nphotosynthesise,1,1,,,,,,,,\n")
            && desk.text("out.csv").lines().count() == 1
    );
    desk.fails("run pond --crop 0,190,8x8", 2, "beyond the 384 × 192 world");
}

#[test]
fn scans_and_duels_take_files_and_saves() {
    let desk = Desk::new();
    desk.write("plant.genome", "a: photosynthesise\njump a\nfill 0");
    desk.write("miner.genome", "a: digest\njump a\nfill 0");
    desk.ok("run pond --founder miner.genome --set mutation.rate=0 --seed 1 --ticks 400 --save deep.pond");
    for subject in ["miner.genome", "deep.pond"] {
        let scan = desk.json(&format!("genome scan {subject} --size 32x32 --ticks 600"));
        let cells = scan["cells"].as_array().unwrap();
        assert!(
            cells.len() == 2 && cells[0]["verdict"] == "lethal" && scan["viable"] == true,
            "{scan}"
        );
        assert_eq!(cells[0]["replacements"].as_array().unwrap().len(), 3);
    }
    assert!(
        desk.ok("genome scan plant.genome --size 32x32 --ticks 600").contains("and 62 never read")
    );
    assert_eq!(desk.json("genome scan plant.genome --depth 190 --size 16x16")["viable"], false);

    let duel = |depth| {
        desk.json(&format!(
            "genome duel plant.genome deep.pond --size 24x24 --ticks 500 --depth {depth}"
        ))
    };
    assert_eq!([duel(0)["winner"].clone(), duel(191)["winner"].clone()], [0, 1]);
    desk.fails("genome duel plant.genome", 2, "2 values required");
    desk.fails("genome duel pond meadow", 1, "other commands");
    desk.fails("genome duel pond pond --depth 192", 2, "192 rows");
    desk.fails("genome scan pond --values 64", 2, "from 1 to 63");
    desk.fails("genome scan pond --seeds 1e9", 2, "1,000,000 bouts");
}
