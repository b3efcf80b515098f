//! Runs the commands that the docs and `--help` show, in a shell.

use std::collections::HashSet;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use regex_lite::Regex;

use crate::{Desk, has_no_adapter};

const PROJECT: &str = env!("CARGO_MANIFEST_DIR");

/// What is changed outside the tour, so that it takes a moment and not an hour.
const SHORTER: [(&str, &str); 9] = [
    (r"--ticks \d{4,}", "--ticks 300"),
    (r"--soups \S+", "--soups 100"),
    (r"--size \d{4,}x\d+", "--size 64x64"),
    (r"T4096,4096", "T64,64"),
    (r"--gens 1e5", "--gens 100"),
    (r"genome (scan|duel) ([^#]*)", "genome $1 $2 --ticks 5"),
    (r"--port \d+", "--port 0"),
    (r"(?m)^ticks = .*", "ticks = 20"),
    (r"> ~/.*/", "> "),
];

fn pages() -> Vec<PathBuf> {
    let docs = std::fs::read_dir(Path::new(PROJECT).join("docs")).unwrap();
    let mut pages: Vec<_> = docs.map(|entry| entry.unwrap().path()).collect();
    pages.retain(|path| path.extension().is_some_and(|end| end == "md"));
    pages.push(Path::new(PROJECT).join("README.md"));
    pages.sort();
    pages
}

fn page(name: &str) -> String {
    std::fs::read_to_string(Path::new(PROJECT).join(name)).unwrap()
}

/// The language and the text of each fenced block.
fn blocks(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap())
}

fn commands(text: &str) -> impl Iterator<Item = &str> {
    text.lines().map(str::trim).filter(|line| line.split(' ').next() == Some("pondlife"))
}

fn shortened(text: &str) -> String {
    let shorten = |text: String, (long, short): &(&str, &str)| {
        Regex::new(long).unwrap().replace_all(&text, *short).into_owned()
    };
    SHORTER.iter().fold(text.to_owned(), shorten)
}

/// What a line prints. A laboratory is closed as soon as it has opened, and no browser is.
fn run(desk: &Desk, line: &str) -> String {
    let line = line.split(" #").next().unwrap().trim();
    let line = if line == "pondlife" { "pondlife view" } else { line };
    let is_view = line.starts_with("pondlife view");
    let line = match is_view {
        true => format!("exec {} --no-open", line.replace("--no-open", "")),
        false => line.to_owned(),
    };
    let folder = Path::new(env!("CARGO_BIN_EXE_pondlife")).parent().unwrap().display();
    let mut child = Command::new("sh")
        .args(["-c", &line])
        .current_dir(&desk.0)
        .env("PATH", format!("{folder}:{}", env!("PATH")))
        .envs([("SLURM_ARRAY_TASK_ID", "1"), ("SLURM_CPUS_PER_TASK", "1")])
        .envs([("HOME", desk.0.path()), ("XDG_DATA_HOME", desk.0.path())])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    if is_view {
        BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
        Command::new("sh").args(["-c", &format!("kill {}", child.id())]).status().unwrap();
    }
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// A block with a language is a file, which its first line names. Output is quoted as `text`.
#[test]
fn the_tour_goes_as_it_says() {
    let (desk, tour, mut printed) = (Desk::new(), page("docs/tour.md"), String::new());
    for (language, text) in blocks(&tour) {
        match language {
            "" => printed = commands(text).map(|line| run(&desk, line)).collect(),
            "text" => text.lines().filter(|line| *line != "…").for_each(|line| {
                assert!(printed.contains(line), "{line}\nis not in\n{printed}");
            }),
            _ => desk.write(text.lines().next().unwrap().trim_start_matches("# "), text),
        }
    }
}

/// Every page starts with the same files, which stand for the reader's own.
#[test]
fn the_other_commands_succeed() {
    let (own, mut seen, is_gpu_missing) = (Desk::new(), HashSet::new(), has_no_adapter());
    let experiment = page("docs/experiments.md");
    own.write("rates.toml", shortened(blocks(&experiment).next().unwrap().1));
    own.write("mine.rle", "bo$2bo$3o!");
    own.ok("run --seed 1 --ticks 4000 --tree --save my.pond");
    own.ok("life soup --size 20x20 --out soup.mc");
    own.ok("life census --root mine --soups 100 --shard 2/2 --save 2.json");
    for name in ["winner.genome", "a.genome", "b.genome"] {
        own.write(name, own.ok("genome show my.pond"));
    }
    for path in pages().iter().filter(|path| !path.ends_with("tour.md")) {
        for (_, block) in blocks(&std::fs::read_to_string(path).unwrap()) {
            if commands(block).all(|line| seen.contains(line)) {
                continue;
            }
            let desk = Desk::new();
            for file in std::fs::read_dir(&own.0).unwrap().map(Result::unwrap) {
                std::fs::copy(file.path(), desk.0.path().join(file.file_name())).unwrap();
            }
            std::fs::create_dir(desk.path("experiments")).unwrap();
            for line in commands(block).filter(|line| !is_gpu_missing || !line.contains("--gpu")) {
                let shipped = line.split(' ').filter(|word| word.starts_with("experiments/"));
                shipped.for_each(|name| desk.write(name, shortened(&page(name))));
                run(&desk, &shortened(line));
                seen.insert(line.to_owned());
            }
        }
    }
    assert!(seen.len() > 50);
}

#[test]
fn links_lead_somewhere() {
    let link = Regex::new(r"\]\(([^)#:]*)(?:#([^)]*))?\)").unwrap();
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches(['#', ' ']).to_lowercase().replace(' ', "-");
        words.replace(|letter: char| !letter.is_alphanumeric() && letter != '-', "")
    };
    for path in pages() {
        for found in link.captures_iter(&std::fs::read_to_string(&path).unwrap()) {
            let target =
                if found[1].is_empty() { path.clone() } else { path.with_file_name(&found[1]) };
            let has = |wanted: regex_lite::Match| {
                let text = std::fs::read_to_string(&target).unwrap();
                text.lines().any(|line| line.starts_with('#') && anchor(line) == wanted.as_str())
            };
            assert!(target.exists() && found.get(2).is_none_or(has), "{path:?}: {}", &found[0]);
        }
    }
}
