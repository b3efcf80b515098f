//! The `pondlife` command: arguments in, and files, tables and messages out.

mod arguments;
mod completions;
mod genome;
mod life;
mod run;
mod start;
mod sweep;
mod terminal;
mod view;
mod world;

use std::ffi::OsString;
use std::io::{ErrorKind, Write};

use anyhow::{Context, Result};
use clap::{CommandFactory, Parser, Subcommand};

use arguments::BadUsage;

/// An artificial-life laboratory: bots that evolve by natural selection alone, and Conway's Life.
#[derive(Parser)]
#[command(
    name = "pondlife",
    version,
    after_help = "Examples:\n  pondlife\n  pondlife run pond --ticks 50000 --image pond.png\n  \
                  pondlife life run cheshire-cat"
)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Watch and poke a world or a Life pattern in the browser (the default)
    View(Box<view::Arguments>),
    /// Let a world evolve, and write pictures, tables or a save
    Run(Box<run::Arguments>),
    /// List the built-in worlds, or print one as a file to edit
    #[command(
        subcommand,
        after_help = "Examples:\n  pondlife world list\n  pondlife world show meadow > mine.toml"
    )]
    World(world::Command),
    /// Read a genome, watch it run, find out which cells matter, or let several compete
    #[command(
        subcommand,
        after_help = "Examples:\n  pondlife genome show my.pond\n  pondlife genome duel my.pond pond"
    )]
    Genome(genome::Command),
    /// Run an experiment: a world under several settings and seeds
    Sweep(sweep::Arguments),
    /// Conway's Life and its relatives
    #[command(
        subcommand,
        after_help = "Examples:\n  pondlife life run acorn\n  pondlife life identify gosper-gun"
    )]
    Life(life::Command),
    /// Print a script with which your shell completes commands and options
    Completions(completions::Arguments),
}

/// Every command and option, for a program that describes them.
pub fn interface() -> clap::Command {
    Cli::command()
}

/// Runs the command, and returns its exit code: 0 for success, 2 for bad usage, 1 for the rest.
pub fn main(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let cli = match Cli::try_parse_from(arguments) {
        Ok(cli) => cli,
        Err(error) => {
            let _ = error.print();
            return error.exit_code() as u8;
        }
    };
    let Err(error) = dispatch(cli.command.unwrap_or_else(|| Command::View(Box::default()))) else {
        return 0;
    };
    terminal::note(format_args!("error: {error:#}"));
    if error.is::<BadUsage>() { 2 } else { 1 }
}

fn dispatch(command: Command) -> Result<()> {
    match command {
        Command::View(arguments) => view::run(&arguments),
        Command::Run(arguments) => run::run(&arguments),
        Command::World(command) => world::run(&command),
        Command::Genome(command) => genome::run(&command),
        Command::Sweep(arguments) => sweep::run(&arguments),
        Command::Life(command) => life::run(&command),
        Command::Completions(arguments) => completions::run(&arguments),
    }
}

fn print(text: impl std::fmt::Display) -> Result<()> {
    to_standard_output(|out| Ok(writeln!(out, "{text}")?))
}

/// Writes a result. A reader such as `head` that has seen enough is no failure.
fn to_standard_output(write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let is_closed = |error: &std::io::Error| error.kind() == ErrorKind::BrokenPipe;
    let mut out = std::io::stdout().lock();
    match write(&mut out).and_then(|()| Ok(out.flush()?)) {
        Err(error) if error.downcast_ref().is_some_and(is_closed) => Ok(()),
        written => written.context("cannot write to standard output"),
    }
}
