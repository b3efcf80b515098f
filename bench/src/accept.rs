//! Promises that take minutes to check.

use anyhow::{Context, Result, ensure};
use pondlife_bots::{Fast, Food, Settings, Size, World};
use pondlife_io::grouped;
use pondlife_lab::Statistics;

use crate::{evolved, heading};

pub fn run() -> Result<()> {
    // Memory comes first, before the allocator has freed pages to hand out again.
    long_run()?;
    memory()?;
    evolution()
}

fn evolution() -> Result<()> {
    heading(
        "seed | bots | kin contact | deep | sun | minerals | meat or organic | reaches the marks",
    );
    let mut passes = 0;
    for seed in evolved::SEEDS {
        let counts = Statistics::of(&evolved::world::<Fast>("pond", seed)?);
        let eaters = counts.living_on(Food::Meat) + counts.living_on(Food::Organic);
        let diets = [counts.living_on(Food::Sun), counts.living_on(Food::Minerals), eaters];
        let kin = counts.kin_contact();
        let is_pass = kin >= 0.9 && counts.deep >= 1000 && diets.iter().all(|&bots| bots >= 100);
        passes += u32::from(is_pass);
        let (bots, deep, diets) =
            (grouped(counts.population), grouped(counts.deep), diets.map(grouped).join(" | "));
        println!(
            "| {seed} | {bots} | {kin:.3} | {deep} | {diets} | {} |",
            if is_pass { "yes" } else { "no" }
        );
    }
    ensure!(passes >= 6, "only {passes} seeds have colonies, deep life and three diets");
    Ok(())
}

fn memory() -> Result<()> {
    let before = resident()?;
    let mut world: World = evolved::tiled(Size::new(3072, 1536)?)?;
    (0..500).for_each(|_| _ = world.step());
    let (used, genomes) = (resident()? - before, Statistics::of(&world).genomes);
    let allowed = 32 * u64::from(world.size().area()) + 400 * genomes;
    heading("world | distinct genomes | MiB used | MiB at 32 bytes a cell and 400 a genome");
    println!(
        "| tiled, {}, after 500 ticks | {} | {} | {} |",
        world.size(),
        grouped(genomes),
        used >> 20,
        allowed >> 20
    );
    ensure!(used <= allowed, "the world takes too much memory");
    Ok(())
}

fn long_run() -> Result<()> {
    let mut settings = Settings::built_in("pond")?;
    settings.resize(Size::new(192, 96)?);
    let mut world: World = World::new(settings, 1)?;
    heading("tick of a 192 × 96 pond | bots | KiB resident");
    let mut sizes = Vec::new();
    for tick in [100_000, 500_000, 1_000_000] {
        (world.tick()..tick).for_each(|_| _ = world.step());
        ensure!(world.population() > 0, "the pond died out, so this proves nothing");
        sizes.push(resident()?);
        println!(
            "| {} | {} | {} |",
            grouped(tick),
            grouped(world.population()),
            grouped(resident()? >> 10)
        );
    }
    // The pool keeps room for the most genomes that it has ever held, which can still creep up.
    ensure!(sizes[2] < sizes[0] + (512 << 10), "memory grows with time");
    Ok(())
}

pub fn resident() -> Result<u64> {
    Ok(memory_stats::memory_stats().context("this system does not report memory")?.physical_mem
        as u64)
}
