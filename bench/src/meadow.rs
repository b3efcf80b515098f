//! What evolves in the meadow, which of its features bots use and need, and its memory.

use std::collections::HashMap;
use std::io::Cursor;

use anyhow::{Result, ensure};
use pondlife_bots::{Change, Command, Genes, Settings, Size, World};
use pondlife_io::grouped;
use pondlife_lab::Follower;
use rayon::prelude::*;

use crate::{accept, evolved, heading, on_threads};

const TICKS: u64 = 100_000;
/// Mean populations are over the second half of this many ticks.
const EARLY_TICKS: u64 = 20_000;
/// This many bots are followed, for this many ticks.
const SAMPLE: (usize, u64) = (400, 40);
/// A few lifetimes: enough for harm to show, and little for selection to repair it in.
const KNOCKOUT_TICKS: u64 = 200;
/// Bots are near when they share a square with this side.
const BLOCK: u32 = 16;
/// Student's t for a 95% interval of eight values.
const T: f64 = 2.365;

/// Its name, its commands, and a setting under which they take as long but do nothing.
type Feature = (&'static str, &'static [Command], Option<(&'static str, &'static str)>);

#[rustfmt::skip]
const FEATURES: [Feature; 6] = {
    use Command::*;
    [
        ("grass senses", &[Grass, GrassHere], None),
        ("registers", &[Load, Sense, Increment, Compute, Compare, TurnBy, TurnTo, EnergyBelow], Some(("mind.registers", "0"))),
        ("calls", &[Call, Return], Some(("mind.stack", "0"))),
        ("interrupts", &[On, Mask, Unmask], Some(("mind.interrupts", "false"))),
        ("messages", &[Send, Broadcast, Receive], Some(("mind.messages", "false"))),
        ("marks", &[Mark, Smell], Some(("marks.strength", "0"))),
    ]
};

/// One seed's results.
struct Outcome {
    save: Vec<u8>,
    row: String,
    is_pass: bool,
    /// For each feature: the share of bots that ran it, and the change in population without its
    /// effect, and with its commands as jumps.
    features: Vec<[f64; 3]>,
    interrupted: f64,
}

pub fn run() -> Result<()> {
    let seeds: Vec<u64> = evolved::SEEDS.collect();
    let outcomes = seeds.par_iter().with_max_len(1).map(|&seed| on_threads(1, || evolve(seed)));
    let outcomes = outcomes.collect::<Result<Vec<_>>>()?;
    heading(
        "seed | bots | most cells held | move | mean bots | with half the regrowth | cells apart: near | far",
    );
    outcomes.iter().for_each(|outcome| println!("{}", outcome.row));
    ensure!(outcomes.iter().filter(|outcome| outcome.is_pass).count() >= 7, "too few seeds pass");

    heading(
        "feature | bots that run it: median, most | population without its effect | with its commands as jumps",
    );
    for (index, (name, _, setting)) in FEATURES.iter().enumerate() {
        let column =
            |column: usize| outcomes.iter().map(move |outcome| outcome.features[index][column]);
        let muted = setting.map_or(String::new(), |_| interval(column(1)));
        println!("| {name} | {} | {muted} | {} |", spread(column(0)), interval(column(2)));
    }
    println!(
        "| an interrupt is taken | {} | | |",
        spread(outcomes.iter().map(|outcome| outcome.interrupted))
    );

    memory(&load(&outcomes[0].save)?)
}

fn evolve(seed: u64) -> Result<Outcome> {
    let mut settings = Settings::built_in("meadow")?;
    let mut world: World = World::new(settings.clone(), seed)?;
    let halved = settings.rules().grass_regrowth.value() / 2.0;
    settings.set("grass.regrowth", &halved.to_string())?;
    let populations =
        |world: &mut World, ticks| (0..ticks).map(|_| world.step()).collect::<Vec<_>>();
    let mut usual = populations(&mut world, evolved::TICKS);
    evolved::keep("meadow", &world)?;
    usual.extend(populations(&mut world, TICKS - evolved::TICKS));
    let lean = populations(&mut World::new(settings, seed)?, EARLY_TICKS);
    let early = |bots: &[u64]| {
        bots[EARLY_TICKS as usize / 2..EARLY_TICKS as usize].iter().sum::<u64>() * 2 / EARLY_TICKS
    };
    let held = usual.iter().copied().max().unwrap_or(0) as f64 / f64::from(world.size().area());

    let mut save = Vec::new();
    world.save(&mut save)?;
    let (bots, [near, far]) = (world.population(), distances(&world));
    let (moved, interrupted, used) = follow(world)?;
    let turns_with = |changes: Vec<(String, &str)>| {
        let mut world = load(&save)?;
        for (key, value) in changes {
            world.intervene(Change::set(&key, value)?);
        }
        anyhow::Ok(populations(&mut world, KNOCKOUT_TICKS).iter().sum::<u64>() as f64)
    };
    let (control, rules) = (turns_with(Vec::new())?, Settings::built_in("meadow")?.rules().clone());
    let mut features = Vec::new();
    for ((_, commands, setting), used) in FEATURES.into_iter().zip(used) {
        let muted =
            turns_with(setting.into_iter().map(|(key, value)| (key.to_owned(), value)).collect())?;
        let numbers = commands.iter().filter_map(|&command| rules.number_of(command));
        let jumping =
            turns_with(numbers.map(|number| (format!("commands.{number}"), "jump")).collect())?;
        features.push([used, muted / control - 1.0, jumping / control - 1.0]);
    }
    let (usual, lean) = (early(&usual), early(&lean));
    let row = format!(
        "| {seed} | {} | {:.0}% | {:.0}% | {} | {} | {near:.1} | {far:.1} |",
        grouped(bots),
        100.0 * held,
        100.0 * moved,
        grouped(usual),
        grouped(lean)
    );
    let is_pass = bots > 0 && held < 0.3 && moved > 0.5 && lean < usual && far > near;
    eprintln!("seed {seed} is done");
    Ok(Outcome { save, row, is_pass, features, interrupted })
}

/// The shares of a sample of bots that move, that take an interrupt, and that run each feature.
fn follow(mut world: World) -> Result<(f64, f64, [f64; FEATURES.len()])> {
    let cells: Vec<u32> = world
        .occupants()
        .filter(|(_, held)| held.genome().is_some())
        .map(|(cell, _)| cell)
        .collect();
    let sample = cells.iter().step_by(cells.len().div_ceil(SAMPLE.0).max(1));
    let mut bots = sample
        .map(|&cell| Ok((Follower::new(&world, cell)?, Vec::new())))
        .collect::<Result<Vec<_>>>()?;
    for _ in 0..SAMPLE.1 {
        bots.iter_mut()
            .for_each(|(bot, turns)| turns.extend(bot.next.clone().map(|turn| (bot.cell, turn))));
        world.step();
        bots.iter_mut().try_for_each(|(bot, _)| bot.update(&world))?;
    }
    let share = |did: &dyn Fn(u32, &pondlife_bots::Turn) -> bool| {
        let doers =
            bots.iter().filter(|(_, turns)| turns.iter().any(|(cell, turn)| did(*cell, turn)));
        doers.count() as f64 / bots.len().max(1) as f64
    };
    let used = FEATURES.map(|(_, commands, _)| {
        share(&|_, turn| turn.steps.iter().any(|step| commands.contains(&step.command)))
    });
    Ok((share(&|cell, turn| turn.cell != cell), share(&|_, turn| turn.interrupt.is_some()), used))
}

/// The mean distance between genomes within a block, and between blocks half the world apart.
fn distances(world: &World) -> [f64; 2] {
    let (size, mut blocks) = (world.size(), HashMap::<_, Vec<&Genes>>::new());
    for (cell, occupant) in world.occupants() {
        let (x, y) = size.place(cell);
        blocks.entry((x / BLOCK, y / BLOCK)).or_default().extend(occupant.genome());
    }
    let (across, down) = (size.width() / BLOCK, size.height() / BLOCK);
    [(0, 0), (across / 2, down / 2)].map(|(dx, dy)| {
        let pairs = blocks.iter().flat_map(|(&(x, y), own)| {
            let others = blocks.get(&((x + dx) % across, (y + dy) % down));
            own.iter().zip(others.into_iter().flatten().skip(1))
        });
        let distances: Vec<f64> = pairs.map(|(a, b)| a.distance(b).into()).collect();
        distances.iter().sum::<f64>() / distances.len().max(1) as f64
    })
}

/// Evolved bots tiled over fresh grass, so that they boom to their greatest number.
fn memory(small: &World) -> Result<()> {
    let (mut settings, size) = (Settings::built_in("meadow")?, Size::new(4096, 4096)?);
    settings.resize(size);
    let bots = (0..size.area()).filter_map(|cell| {
        let ((x, y), tile) = (size.place(cell), small.size());
        Some((cell, small.get(tile.cell(x % tile.width(), y % tile.height()))?))
    });
    let (mut world, mut most) =
        (World::<pondlife_bots::Fast>::staged(settings, 1, TICKS, bots)?, 0);
    for _ in 0..600 {
        most = most.max(world.step());
    }
    let used = accept::resident()?;
    println!("\nA {size} meadow of up to {} bots takes {} MB.", grouped(most), used / 1_000_000);
    ensure!(used < 1_000_000_000, "the meadow takes too much memory");
    Ok(())
}

fn load(save: &[u8]) -> Result<World> {
    World::load(Cursor::new(save))
}

fn spread(shares: impl Iterator<Item = f64>) -> String {
    let mut shares: Vec<f64> = shares.map(|share| 100.0 * share).collect();
    shares.sort_by(f64::total_cmp);
    let median = (shares[(shares.len() - 1) / 2] + shares[shares.len() / 2]) / 2.0;
    format!("{median:.0}%, {:.0}%", shares[shares.len() - 1])
}

fn interval(changes: impl Iterator<Item = f64>) -> String {
    let changes: Vec<f64> = changes.map(|change| 100.0 * change).collect();
    let (count, mean) = (changes.len() as f64, changes.iter().sum::<f64>() / changes.len() as f64);
    let variance =
        changes.iter().map(|change| (change - mean).powi(2)).sum::<f64>() / (count - 1.0);
    format!("{mean:+.1}% ± {:.1}", T * (variance / count).sqrt())
}
