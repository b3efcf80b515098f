//! Life beside its peers.

use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Result, ensure};
use pondlife_life::{Method, Options, Universe};

use crate::peers::{self, MEGABYTES, Outcome};
use crate::{heading, on_threads};

/// A file, the log2 of its generations, and the population that other programs agree on.
const CASES: [(&str, u32, u32); 10] = [
    ("torus1024.rle", 11, 35_592),
    ("soup1024.rle", 13, 34_782),
    ("lidka-predecessor.mc", 15, 1623),
    ("breeder.mc", 14, 367_465),
    ("metapixel-galaxy.mc", 20, 6_835_194),
    ("twinprimes.mc", 20, 3_898_612),
    ("unlimited-novelty.mc", 22, 17_015_452),
    ("caterpillar.mc", 8, 11_976_812),
    ("gemini.mc", 16, 847_373),
    ("pi.mc", 32, 1_189_533),
];
const PEER_LIMIT: f64 = 120.0;

#[derive(clap::Args)]
pub struct Arguments {
    /// Holds the gzipped patterns of the table; without it, only random tori are timed
    folder: Option<PathBuf>,
    /// A Python that has python-lifelib
    #[arg(long)]
    python: Option<PathBuf>,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    tori()?;
    let Some(folder) = &arguments.folder else { return Ok(()) };
    heading(
        "pattern | generations | pondlife | with the cap | one thread | bgolly | lifelib | bgolly ÷ pondlife | lifelib ÷ pondlife",
    );
    for (name, power, population) in CASES {
        let file = folder.join(format!("{name}.gz"));
        let check = |outcome: Outcome| {
            ensure!(
                outcome.population == population.to_string(),
                "{name}: a population of {}",
                outcome.population
            );
            Ok(outcome.seconds)
        };
        let ours = |options: &[&str]| check(peers::pondlife(&file, power, options)?);
        let (default, capped) = (ours(&[])?, ours(&["--memory", &format!("{MEGABYTES}M")])?);
        let single = ours(&["--threads", "1"])?;
        let bgolly = peers::bgolly(&file, power, PEER_LIMIT)?.map(check).transpose()?;
        // lifelib has no torus.
        let python = arguments.python.as_ref().filter(|_| !name.starts_with("torus"));
        let lifelib = python.map(|python| peers::lifelib(python, &file, power, PEER_LIMIT));
        let lifelib = lifelib.transpose()?.flatten().map(check).transpose()?;
        let times = [bgolly, lifelib]
            .map(|peer| peer.map_or(String::new(), |seconds| format!("{seconds:.3}")))
            .join(" | ");
        let ratios = [bgolly, lifelib]
            .map(|peer| peer.map_or(String::new(), |seconds| format!("{:.1}×", seconds / default)))
            .join(" | ");
        println!(
            "| {name} | 2^{power} | {default:.3} | {capped:.3} | {single:.3} | {times} | {ratios} |"
        );
    }
    Ok(())
}

/// The first 500 generations of random tori, turning them from and into a tree included.
fn tori() -> Result<()> {
    const GENERATIONS: u32 = 500;
    heading("random torus | rule | billion cell updates a second | two threads | gain");
    for (side, rule, repeats) in
        [(4096, "B3/S23", 25), (32_768, "B3/S23", 3), (4096, "B36/S23", 9), (4096, "B3/S2-i34q", 5)]
    {
        let options =
            Options { rule: Some(format!("{rule}:T{side},{side}").parse()?), ..Options::default() };
        let time = |threads| {
            let mut universe = Universe::soup((side, side), 0.5, 1, &options)?;
            let start = Instant::now();
            on_threads(threads, || universe.advance(&GENERATIONS.into(), &mut |_| true))?;
            let rate =
                (side * side) as f64 * f64::from(GENERATIONS) / start.elapsed().as_secs_f64() / 1e9;
            anyhow::Ok((rate, universe))
        };
        let ((mut one, first), (mut two, second)) = (time(1)?, time(2)?);
        for _ in 1..repeats {
            (one, two) = (one.max(time(1)?.0), two.max(time(2)?.0));
        }
        ensure!(first.population() == second.population(), "threads changed the result");
        check_middle(&first, side, rule, GENERATIONS)?;
        println!("| {side}² | {rule} | {one:.1} | {two:.1} | {:.2}× |", two / one);
    }
    Ok(())
}

/// The middle of a torus cannot yet have heard of its edges, so it must match HashLife on the plane.
fn check_middle(torus: &Universe, side: u64, rule: &str, generations: u32) -> Result<()> {
    const SEEN: u32 = 64;
    let (reach, corner) = (SEEN + 2 * generations, -i64::from(generations));
    let cut = |universe: &Universe, corner: i64, side| {
        universe.densities(&corner.into(), &corner.into(), 0, side, side)
    };
    let cells = cut(&Universe::soup((side, side), 0.5, 1, &Options::default())?, corner, reach);
    let live = (0..).zip(cells).filter(|&(_, cell)| cell > 0.0);
    let live = live
        .map(|(index, _)| (corner + index % i64::from(reach), corner + index / i64::from(reach)));
    let options =
        Options { rule: Some(rule.parse()?), method: Method::HashLife, ..Options::default() };
    let mut plane = Universe::from_cells(live, &options)?;
    plane.advance(&generations.into(), &mut |_| true)?;
    ensure!(
        cut(&plane, 0, SEEN) == cut(torus, 0, SEEN),
        "the engines disagree on the {side}² torus"
    );
    Ok(())
}

/// Each pattern runs for as many generations as take bgolly a fifth of a second or more.
pub fn collection(folder: &Path) -> Result<()> {
    let mut ratios = Vec::new();
    heading("pattern | generations | pondlife | bgolly | ratio");
    for entry in walkdir::WalkDir::new(folder).sort_by_file_name() {
        let file = entry?.into_path();
        let universe = std::fs::read(&file)
            .ok()
            .and_then(|bytes| Universe::read(&bytes, &Options::default()).ok());
        // bgolly's -m counts from generation 0.
        if universe.is_none_or(|universe| universe.generation().bits() > 0) {
            continue;
        }
        let mut last = None;
        for power in (6..=24).step_by(3) {
            let Some(outcome) = peers::bgolly(&file, power, 2.0)? else { break };
            if last.insert((power, outcome)).1.seconds > 0.2 {
                break;
            }
        }
        let Some((power, theirs)) = last else { continue };
        let (ours, name) =
            (peers::pondlife(&file, power, &[])?, file.strip_prefix(folder)?.display());
        // bgolly abbreviates large populations.
        let is_same = ours.population == theirs.population || theirs.population.contains('e');
        ensure!(is_same, "{name}: {} cells, and bgolly has {}", ours.population, theirs.population);
        ratios.push(theirs.seconds / ours.seconds);
        println!(
            "| {name} | 2^{power} | {:.3} | {:.3} | {:.1}× |",
            ours.seconds,
            theirs.seconds,
            theirs.seconds / ours.seconds
        );
    }
    ratios.sort_by(f64::total_cmp);
    ensure!(!ratios.is_empty(), "there are no patterns to compare");
    let slower = ratios.iter().filter(|&&ratio| ratio < 1.0).count();
    println!(
        "\n{} patterns, {slower} slower; worst {:.1}×, median {:.1}×",
        ratios.len(),
        ratios[0],
        ratios[ratios.len() / 2]
    );
    Ok(())
}
