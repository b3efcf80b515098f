//! Benchmarks, and checks too slow for CI. Each checks its answers and prints a Markdown table.

mod accept;
mod bots;
mod conformance;
mod evolved;
mod gpu;
mod instruments;
mod life;
mod meadow;
mod naturalist;
mod peers;

use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;
use pondlife_bots::{Size, World};
use pondlife_io::{Output, parse_size};

#[derive(Parser)]
enum Command {
    /// Time the bot engine beside its plain twin
    Bots {
        /// Built-in worlds
        #[arg(default_values = ["pond", "classic", "meadow"])]
        worlds: Vec<String>,
    },
    /// Check evolution over many seeds, memory, and a million ticks
    Accept,
    /// Check what evolves in the meadow and what it uses, and its memory
    Meadow,
    /// Time the observers, a sweep and a scan
    Instruments,
    /// Time only the scans
    Scans,
    /// Check the memory of a million ticks with a family tree
    Lineage,
    /// Save a large pond that is tiled from evolved ones
    Tile {
        /// Such as 4096x2048
        #[arg(value_parser = parse_size)]
        size: (u64, u64),
        /// The .pond file to write
        out: PathBuf,
    },
    /// Time Life beside bgolly and python-lifelib
    Life(life::Arguments),
    /// Time Life beside bgolly on every pattern in a folder that both can run
    LifeCollection {
        /// Such as Golly's Patterns/Life
        folder: PathBuf,
    },
    /// Check and time the graphics card beside the processor
    Gpu {
        /// Divide each side by this, for a card with little memory
        #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..=64))]
        shrink: u64,
    },
    /// Time the census and `identify`, and check a million soups' memory
    Naturalist,
    /// Check Life pattern files against their known results
    Conformance {
        /// Holds patterns.tar.gz, expected.tsv and census-pondlife-10000.tsv
        folder: PathBuf,
    },
}

fn main() -> Result<()> {
    match Command::parse() {
        Command::Bots { worlds } => bots::run(&worlds),
        Command::Tile { size: (width, height), out } => {
            let world: World = evolved::tiled(Size::new(width, height)?)?;
            Output::new(&out)?.write(|file| world.save(file))
        }
        Command::Gpu { shrink } => gpu::run(shrink),
        Command::Instruments => instruments::run(),
        Command::Scans => instruments::scans(),
        Command::Lineage => instruments::million(),
        Command::Meadow => meadow::run(),
        Command::Accept => accept::run(),
        Command::Life(arguments) => life::run(&arguments),
        Command::LifeCollection { folder } => life::collection(&folder),
        Command::Naturalist => naturalist::run(),
        Command::Conformance { folder } => conformance::run(&folder),
    }
}

fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build()?.install(work)
}

/// Prints the top of a table whose columns are separated by `|`.
fn heading(columns: &str) {
    println!("\n| {columns} |\n|{}", " --- |".repeat(columns.split('|').count()));
}
