//! The graphics card beside the processor, on worlds that fill it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use pondlife_bots::{Size, World};
use pondlife_gpu::Gpu;
use pondlife_io::grouped;
use pondlife_life::{Options, Runner, Universe};

use crate::{evolved, heading};

/// The card is checked against the processor after these, and then timed for at least this long.
const TICKS: u64 = 4;
const GENERATIONS: u32 = 32;
const SPELL: Duration = Duration::from_secs(3);

/// Each side is divided by `shrink`.
pub fn run(shrink: u64) -> Result<()> {
    let gpu = Gpu::open()?;
    println!(
        "On {}, beside {} threads of the processor:",
        gpu.name(),
        rayon::current_num_threads()
    );
    heading("world | on the adapter | on the processor | ratio | to and from the adapter | check");
    pond(&gpu, Size::new(8192 / shrink, 4096 / shrink)?)?;
    torus(&gpu, 65536 / shrink)?;
    let largest = Size::new(32768 / shrink, 16384 / shrink)?;
    match pondlife_bots::card::Card::tank(&*gpu, largest).map(drop) {
        Ok(()) if gpu.is_software() => println!("| {largest} pond | not run on software |"),
        Ok(()) => pond(&gpu, largest)?,
        Err(error) => println!("| {largest} pond | not run: {error} |"),
    }
    Ok(())
}

/// The work that a job reports, for each second that it is repeated.
fn rate(least: Duration, mut job: impl FnMut() -> Result<f64>) -> Result<f64> {
    let (start, mut work) = (Instant::now(), job()?);
    while start.elapsed() < least {
        work += job()?;
    }
    Ok(work / start.elapsed().as_secs_f64())
}

fn pond(gpu: &Arc<Gpu>, size: Size) -> Result<()> {
    let ticks = |world: &mut World, ticks| {
        let turns = (0..ticks).map(|_| world.step()).sum::<u64>();
        world.check().map(|()| turns as f64)
    };
    let mut world: World = evolved::tiled(size)?;
    let bots = world.population();
    ticks(&mut world, 1)?;
    let at_home = rate(Duration::ZERO, || ticks(&mut world, TICKS - 1))?;
    let hash = world.state_hash();
    drop(world);

    let mut world: World = evolved::tiled(size)?;
    let start = Instant::now();
    world.move_to(gpu.clone())?;
    ticks(&mut world, 1)?;
    let there = start.elapsed();
    ticks(&mut world, TICKS - 1)?;
    let start = Instant::now();
    world.fetch()?;
    let back = start.elapsed();
    ensure!(world.state_hash() == hash, "the {size} pond went otherwise on the adapter");
    ticks(&mut world, 1)?;
    let on_card = rate(SPELL, || ticks(&mut world, 1))?;
    println!(
        "| {size} pond, {} bots | {:.1} million turns/s | {:.1} | {:.2} | {there:.1?} and {back:.1?} | {hash:016x} |",
        grouped(bots),
        on_card / 1e6,
        at_home / 1e6,
        on_card / at_home,
    );
    Ok(())
}

fn torus(gpu: &Arc<Gpu>, side: u64) -> Result<()> {
    let options =
        Options { rule: Some(format!("B3/S23:T{side},{side}").parse()?), ..Options::default() };
    let soup = || Universe::soup((side, side), 0.35, 1, &options);
    let generations = |runner: &mut Runner, count: u32| {
        runner
            .advance(&count.into(), &mut |_| true)
            .map(|_| (side * side) as f64 * f64::from(count))
    };
    // The live cells of every 16 × 16 square.
    let census = |universe: &Universe| {
        let (corner, squares) = ((-(side as i64) / 2 - 16).into(), side as u32 / 16 + 2);
        (universe.population(), universe.densities(&corner, &corner, 4, squares, squares))
    };
    let mut runner = Runner::from(soup()?);
    generations(&mut runner, 8)?;
    let at_home = rate(Duration::ZERO, || generations(&mut runner, GENERATIONS - 8))?;
    let expected = census(runner.universe()?);
    drop(runner);

    let mut universe = soup()?;
    let start = Instant::now();
    universe.move_to(gpu.clone())?;
    let mut runner = Runner::from(universe);
    generations(&mut runner, 8)?;
    let there = start.elapsed();
    generations(&mut runner, GENERATIONS - 8)?;
    let start = Instant::now();
    let (universe, back) = (runner.universe()?, start.elapsed());
    ensure!(census(universe) == expected, "the torus went otherwise on the adapter");
    let count = if gpu.is_software() { 8 } else { 1024 };
    let on_card = rate(SPELL, || generations(&mut runner, count))?;
    println!(
        "| {side}² Life torus | {:.1} billion cell updates/s | {:.1} | {:.2} | {there:.1?} and {back:.1?} | {} cells |",
        on_card / 1e9,
        at_home / 1e9,
        on_card / at_home,
        grouped(expected.0),
    );
    Ok(())
}
