//! The fast engine beside its plain twin.

use std::time::Instant;

use anyhow::{Result, ensure};
use pondlife_bots::{Engine, Fast, Plain, Settings, Size, World};
use pondlife_io::grouped;

use crate::{evolved, heading, on_threads};

/// Stretches of each run. The first only warms it up.
const STRETCHES: usize = 9;

/// A world to time, and for how many ticks.
#[derive(Clone, Copy)]
enum Case<'a> {
    Evolved(&'a str, u64),
    Tiled,
}

/// A run that is timed a stretch at a time.
struct Run<E: Engine> {
    world: World<E>,
    /// In a stretch. Grass grows equally often in each.
    ticks: u64,
    threads: usize,
    /// Millions of bot turns a second.
    rates: Vec<f64>,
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
    let (mut plain, mut fast) = (Run::<Plain>::new(case, 1)?, Run::<Fast>::new(case, 1)?);
    let mut two = is_parallel.then(|| Run::<Fast>::new(case, 2)).transpose()?;
    let bots = grouped(plain.world.population());
    // By turns, so that a slow spell of the machine falls on all alike.
    for _ in 0..STRETCHES {
        plain.stretch()?;
        two.iter_mut().chain([&mut fast]).try_for_each(Run::stretch)?;
    }
    let hash = plain.world.state_hash();
    ensure!(
        two.iter().chain([&fast]).all(|run| run.world.state_hash() == hash),
        "{label}: the hashes differ"
    );
    let (plain, fast, two) = (plain.rate(), fast.rate(), two.as_ref().map(Run::rate));
    let (ratio, gain) = (fast / plain, two.map(|two| two / fast));
    let two = two.zip(gain).map_or("|".to_owned(), |(two, gain)| format!("{two:.1} | {gain:.2}×"));
    println!("| {label} | {bots} | {plain:.1} | {fast:.1} | {ratio:.2}× | {two} |");
    Ok((ratio, gain))
}

impl<E: Engine + Send> Run<E> {
    fn new(case: Case, threads: usize) -> Result<Self> {
        let (world, ticks) = match case {
            Case::Evolved(name, seed) => (evolved::world(name, seed)?, 112),
            Case::Tiled => (evolved::tiled(Size::new(3072, 1536)?)?, 5),
        };
        Ok(Self { world, ticks, threads, rates: Vec::new() })
    }

    fn stretch(&mut self) -> Result<()> {
        on_threads(self.threads, || {
            let start = Instant::now();
            let turns: u64 = (0..self.ticks).map(|_| self.world.step()).sum();
            self.rates.push(turns as f64 / start.elapsed().as_secs_f64() / 1e6);
            Ok(())
        })
    }

    fn rate(&self) -> f64 {
        self.rates[1..].iter().copied().fold(0.0, f64::max)
    }
}
