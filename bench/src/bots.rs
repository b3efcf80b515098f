//! The fast engine beside its plain twin.

use std::time::Instant;

use anyhow::{Result, ensure};
use pondlife_bots::{Engine, Fast, Plain, Settings, Size, World};
use pondlife_io::grouped;

use crate::{evolved, heading, on_threads};

const REPEATS: usize = 3;

/// A world to time, and for how many ticks.
#[derive(Clone, Copy)]
enum Case<'a> {
    Evolved(&'a str, u64),
    Tiled,
}

struct Timing {
    /// Millions of bot turns a second.
    rate: f64,
    bots: u64,
    hash: u64,
}

pub fn run(worlds: &[String]) -> Result<()> {
    heading("world | bots | plain | fast | ratio | two threads | gain");
    for name in worlds {
        let seeds = evolved::SEEDS.map(|seed| compare(Case::Evolved(name, seed)));
        let ratios = seeds.collect::<Result<Vec<_>>>()?;
        let mean = |pick: fn(&(f64, Option<f64>)) -> Option<f64>| {
            let logs = ratios.iter().map(|pair| Some(pick(pair)?.ln())).sum::<Option<f64>>();
            logs.map_or(String::new(), |logs| {
                format!("**{:.2}×**", (logs / ratios.len() as f64).exp())
            })
        };
        println!(
            "| **{name}, geometric mean** | | | | {} | | {} |",
            mean(|r| Some(r.0)),
            mean(|r| r.1)
        );
    }
    if worlds.iter().all(|name| name != "pond") {
        return Ok(());
    }
    compare(Case::Tiled)?;

    heading("young world, first 1,000 ticks | bots at the end | µs a tick");
    for (width, height) in [(384, 192), (8192, 4096)] {
        let mut settings = Settings::built_in("pond")?;
        settings.resize(Size::new(width, height)?);
        let (mut world, start) = (World::<Fast>::new(settings, 1)?, Instant::now());
        on_threads(1, || Ok((0..1000).map(|_| world.step()).sum::<u64>()))?;
        println!(
            "| {} | {} | {} |",
            world.size(),
            grouped(world.population()),
            start.elapsed().as_millis()
        );
    }
    Ok(())
}

/// Prints a row, and returns the ratio to the plain twin and the gain from a second thread.
fn compare(case: Case) -> Result<(f64, Option<f64>)> {
    let (label, is_parallel) = match case {
        Case::Evolved(name, seed) => (format!("{name}, seed {seed}"), name != "classic"),
        Case::Tiled => ("tiled, 3072 × 1536".to_owned(), true),
    };
    let (plain, fast) = (time::<Plain>(case, 1)?, time::<Fast>(case, 1)?);
    let two = is_parallel.then(|| time::<Fast>(case, 2)).transpose()?;
    ensure!(
        two.iter().chain([&fast]).all(|timing| timing.hash == plain.hash),
        "{label}: the hashes differ"
    );
    let (ratio, gain) = (fast.rate / plain.rate, two.as_ref().map(|two| two.rate / fast.rate));
    let two =
        two.zip(gain).map_or("|".to_owned(), |(two, gain)| format!("{:.1} | {gain:.2}×", two.rate));
    println!(
        "| {label} | {} | {:.1} | {:.1} | {ratio:.2}× | {two} |",
        grouped(plain.bots),
        plain.rate,
        fast.rate
    );
    Ok((ratio, gain))
}

/// The best of a few stretches of one run, after a warm-up. Grass grows equally often in each.
fn time<E: Engine + Send>(case: Case, threads: usize) -> Result<Timing> {
    let (mut world, ticks): (World<E>, _) = match case {
        Case::Evolved(name, seed) => (evolved::world(name, seed)?, 208),
        Case::Tiled => (evolved::tiled(Size::new(3072, 1536)?)?, 10),
    };
    let bots = world.population();
    on_threads(threads, || {
        let mut stretch = || {
            let start = Instant::now();
            let turns: u64 = (0..ticks).map(|_| world.step()).sum();
            turns as f64 / start.elapsed().as_secs_f64() / 1e6
        };
        stretch();
        let rate = (0..REPEATS).map(|_| stretch()).fold(0.0, f64::max);
        Ok(Timing { rate, bots, hash: world.state_hash() })
    })
}
