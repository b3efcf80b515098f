//! `pondlife life`.

mod census;
mod film;
mod identify;
mod pattern;
mod report;
mod run;

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use pondlife_io::{Output, available_memory, fresh_seed, parse_count, parse_size};
use pondlife_life::{Census, Format, LIBRARY, Options, Rule, Universe};

use crate::arguments::bad_usage;
use crate::{print, terminal};

const MIN_MEMORY: u64 = 4 << 20;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Play a pattern, for some generations or until it dies out or repeats
    Run(Box<run::Arguments>),
    /// Say what a pattern is, and what becomes of it
    Identify(Box<identify::Arguments>),
    /// Count the objects that random soups leave behind
    Census(Box<census::Arguments>),
    /// Place counters at random, or write one of a census's soups
    Soup(Box<Soup>),
    /// List the built-in patterns
    List,
}

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  pondlife life soup --size 256x256 --rule B3/S23:T256,256 --out soup.rle\n  \
                  pondlife life soup --root pondlife --number 1168"
)]
pub struct Soup {
    /// Width and height in cells, such as 256x256
    #[arg(long, value_name = "WxH", value_parser = parse_size, required_unless_present = "root")]
    size: Option<(u64, u64)>,
    /// The root of a census, instead of a size
    #[arg(long, value_name = "TEXT", requires = "number", conflicts_with_all = ["size", "density", "seed"])]
    root: Option<String>,
    /// Which of that root's soups
    #[arg(long, value_name = "N", requires = "root", value_parser = parse_count::<u64>)]
    number: Option<u64>,
    /// The chance that each cell is alive
    #[arg(long, value_name = "P", default_value_t = 0.5)]
    density: f64,
    /// The same seed gives the same soup [default: a fresh one]
    #[arg(long, value_name = "S", value_parser = parse_count::<u64>)]
    seed: Option<u64>,
    #[command(flatten)]
    universe: UniverseArguments,
    /// Write .rle, .mc, .cells or .lif, with or without .gz [default: RLE on standard output]
    #[arg(long, value_name = "F", value_parser = pattern_file)]
    out: Option<PathBuf>,
}

#[derive(clap::Args)]
struct UniverseArguments {
    /// A rule such as B36/S23, HighLife or B3/S23:T100,100 [default: Life, unless a file names one]
    #[arg(long, value_name = "R", value_parser = rule)]
    rule: Option<Rule>,
    /// The most memory to use, such as 500M or 4G [default: half of what is available]
    #[arg(long, value_name = "SIZE", value_parser = memory)]
    memory: Option<u64>,
}

impl UniverseArguments {
    fn options(&self) -> Options {
        Options { rule: self.rule.clone(), memory: self.memory, ..Options::default() }
    }
}

fn rule(text: &str) -> Result<Rule, String> {
    text.parse().map_err(|error| format!("{error:#}"))
}

fn memory(text: &str) -> Result<u64> {
    let size = ::parse_size::Config::new().with_binary().parse_size(text).ok();
    let bytes = size.context("write it like 500M or 4G")?;
    ensure!(
        bytes >= MIN_MEMORY,
        "that is {bytes} bytes, and the least is 4M; write it like 500M or 4G"
    );
    let available = available_memory();
    ensure!(bytes <= available, "only {}M are available", available >> 20);
    Ok(bytes)
}

fn pattern_file(text: &str) -> Result<PathBuf> {
    Format::of(text.as_ref()).map(|_| text.into())
}

fn write_pattern(universe: &Universe, output: &Output) -> Result<()> {
    output.write(|file| universe.write(Format::of(output.path())?, file))
}

pub fn run(command: &Command) -> Result<()> {
    match command {
        Command::Run(arguments) => run::run(arguments),
        Command::Identify(arguments) => identify::run(arguments),
        Command::Census(arguments) => census::run(arguments),
        Command::Soup(arguments) => soup(arguments),
        Command::List => LIBRARY
            .iter()
            .try_for_each(|named| print(format_args!("{:24}{}", named.name, named.about))),
    }
}

fn soup(arguments: &Soup) -> Result<()> {
    let output = arguments.out.as_deref().map(Output::new).transpose()?;
    let seed = arguments.seed.map_or_else(fresh_seed, Ok)?;
    let options = arguments.universe.options();
    let soup = match arguments.root.as_ref().zip(arguments.number) {
        Some((root, number)) => Census::soup(root, number, &options),
        None => {
            Universe::soup(arguments.size.unwrap_or_default(), arguments.density, seed, &options)
        }
    };
    let soup = soup.map_err(bad_usage)?;
    if arguments.seed.is_none() && arguments.root.is_none() {
        terminal::note(format_args!("Seed {seed}; repeat this soup with --seed {seed}"));
    }
    match output {
        // An interrupt waits for the file, as in other commands, so that no draft is left behind.
        Some(output) => terminal::catch_interrupts().and_then(|_| write_pattern(&soup, &output)),
        None => crate::to_standard_output(|out| soup.write(Format::RLE, out)),
    }
}
