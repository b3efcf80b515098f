//! Benchmarks, and checks too slow for CI. Each checks its answers and prints a Markdown table.

mod accept;
mod bots;
mod evolved;

use anyhow::Result;
use clap::Parser;

#[derive(Parser)]
enum Command {
    /// Time the bot engine beside its plain twin
    Bots,
    /// Check evolution over many seeds, memory, and a million ticks
    Accept,
}

fn main() -> Result<()> {
    match Command::parse() {
        Command::Bots => bots::run(),
        Command::Accept => accept::run(),
    }
}

fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build()?.install(work)
}

/// Prints the top of a table whose columns are separated by `|`.
fn heading(columns: &str) {
    println!("\n| {columns} |\n|{}", " --- |".repeat(columns.split('|').count()));
}
