//! What the observers cost, how a sweep scales, and how long a scan takes.

use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use pondlife_bots::{Settings, Size, World};
use pondlife_io::grouped;
use pondlife_lab::{Arena, Scan, ScanPlan, Study, varieties};
use pondlife_sweep::{Experiment, Folder};

use crate::{evolved, heading, on_threads};

/// The studies take turns this often, so that a busy machine slows them alike.
const SPELL: u64 = 100;

pub fn run() -> Result<()> {
    heading("world | threads | milestones and statistics | those and the tree");
    for (name, seed) in [("pond", 1), ("pond", 2), ("classic", 1), ("meadow", 1)] {
        for threads in
            [1, 2].into_iter().filter(|&threads| threads == 1 || seed == 1 && name == "pond")
        {
            let costs = on_threads(threads, || observers(|| evolved::world(name, seed), 2000))?;
            println!("| {name}, seed {seed}, from tick 50,000 | {threads} | {costs} |");
        }
    }
    let young = || World::new(Settings::built_in("pond")?, 1);
    println!("| pond, seed 1, from tick 0 | 1 | {} |", on_threads(1, || observers(young, 10_000))?);

    heading("sweep of 8 runs | 1 thread | 2 threads | ratio");
    let [(one, table), (two, same)] = [on_threads(1, sweep)?, on_threads(2, sweep)?];
    ensure!(table == same, "the sweeps disagree");
    println!("| pond, 15,000 ticks | {one:.1} s | {two:.1} s | {:.2} |", one / two);
    scans()
}

pub fn scans() -> Result<()> {
    heading("default scan | cells | seconds");
    for (name, seed) in (1..=6).map(|seed| ("pond", seed)).chain([("meadow", 1)]) {
        let world = evolved::world(name, seed)?;
        let (start, commonest) =
            (Instant::now(), varieties(&world, 1, false).pop().context("it died out")?);
        let arena = Arena::new(
            &world,
            Size::new(Scan::SIDE, Scan::SIDE)?,
            Some(world.size().place(commonest.cell).1),
        )?;
        let mut scan = Scan::new(arena, commonest.genome, ScanPlan::default())?;
        scan.advance(Duration::MAX)?;
        ensure!(scan.is_finished(), "the scan of {name} {seed} is unfinished");
        println!(
            "| {name}, seed {seed} | {} | {:.1} |",
            scan.findings().len(),
            start.elapsed().as_secs_f64()
        );
    }
    Ok(())
}

/// The time that they add to a world with none.
fn observers(world: impl Fn() -> Result<World>, ticks: u64) -> Result<String> {
    let mut studies = [Study::new(world()?), Study::new(world()?), Study::new(world()?)];
    studies[0].drop_journal();
    studies[2].keep_tree(None)?;
    let mut times = [Duration::ZERO; 3];
    for turn in 0..3 * ticks / SPELL {
        let (which, start) = (((turn + turn / 3) % 3) as usize, Instant::now());
        (0..SPELL).for_each(|_| _ = studies[which].step());
        times[which] += start.elapsed();
    }
    let hashes = studies.map(|study| study.world().state_hash());
    ensure!(hashes == [hashes[0]; 3], "an observer changed the run");
    let [journal, tree] =
        [1, 2].map(|which| 100.0 * (times[which].div_duration_f64(times[0]) - 1.0));
    Ok(format!("{journal:+.1}% | {tree:+.1}%"))
}

fn sweep() -> Result<(f64, Vec<u8>)> {
    let (out, start) = (tempfile::tempdir()?, Instant::now());
    let experiment = Experiment::parse("ticks = 15_000\nseeds = 8", out.path())?;
    let (folder, runs) =
        (Folder::open(out.path(), &experiment)?, Vec::from_iter(1..=experiment.runs()));
    folder.play(&runs, &AtomicBool::new(false), |_| (), |_, _| ())?;
    folder.merge()?;
    Ok((start.elapsed().as_secs_f64(), std::fs::read(out.path().join("results.csv"))?))
}

pub fn million() -> Result<()> {
    let mut study: Study = Study::new(World::new(Settings::built_in("pond")?, 1)?);
    study.keep_tree(None)?;
    heading("tick | bots | genotypes arisen | held | depth | peak MB");
    let mut peak = 0;
    for _ in 0..10 {
        for _ in 0..10_000 {
            (0..10).for_each(|_| _ = study.step());
            peak = peak.max(crate::accept::resident()?);
        }
        let (world, tree) = (study.world(), study.tree().context("it was kept")?);
        let counts = [
            world.tick(),
            world.population(),
            tree.arisen(),
            tree.held() as u64,
            tree.depth().into(),
        ];
        println!("| {} | {} |", counts.map(grouped).join(" | "), peak / 1_000_000);
    }
    study
        .milestones()
        .iter()
        .for_each(|milestone| println!("{}: {}", milestone.kind.name(), milestone.tick));
    ensure!(peak < 500_000_000, "that is over 500 MB");
    Ok(())
}
