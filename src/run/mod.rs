//! `pondlife run`: its arguments, and the loop that steps the world.

mod outputs;
mod summary;

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail, ensure};
use pondlife_bots::{Change, Size, Source, World};
use pondlife_io::{fresh_seed, grouped, parse_count, parse_size};
use pondlife_render::ColorMode;

use crate::arguments::{Threads, bad_usage, count, file_ending};
use crate::{print, terminal};
use outputs::Outputs;
use summary::Summary;

const DEFAULT_TICKS: u64 = 10_000;
const MAX_TICKS: u64 = 1_000_000_000_000_000;

const EXAMPLES: &str = "\
Counts may be typed 1000000, 1_000_000, 1e6 or 2^20.

Examples:
  pondlife run pond --seed 1 --ticks 50000 --image pond.png --save my.pond
  pondlife run my.pond --ticks 5000 --flare --video flare.gif --color family
  pondlife run sunlit --set mutation.rate=0.5 --stats stats.csv --json";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A built-in name (see `world list`), a .toml world file or a .pond save
    #[arg(default_value = "pond")]
    world: PathBuf,
    /// How many more ticks to play [default: 10000; with --replay, as many as were saved]
    #[arg(long, value_name = "N", value_parser = count::<0, MAX_TICKS>)]
    ticks: Option<u64>,
    /// The same seed gives the same history [default: a fresh one, or the save's]
    #[arg(long, value_name = "S", value_parser = parse_count::<u64>)]
    seed: Option<u64>,
    /// Width and height in cells, such as 768x384
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: Option<Size>,
    /// Change a setting that `world show` lists; may be repeated
    #[arg(long, value_name = "KEY=VALUE", value_parser = assignment)]
    set: Vec<(String, String)>,
    /// Start with a solar flare
    #[arg(long)]
    flare: bool,
    /// Start a save's history again from tick 0, with its interventions
    #[arg(long)]
    replay: bool,
    #[command(flatten)]
    threads: Threads,

    /// Save the world at the end, and every five minutes
    #[arg(long, value_name = "F.pond", help_heading = "Outputs")]
    save: Option<PathBuf>,
    /// Write statistics over time
    #[arg(long, value_name = "F.csv", help_heading = "Outputs")]
    stats: Option<PathBuf>,
    /// Write a row for each occupied cell at the end
    #[arg(long, value_name = "F.csv", help_heading = "Outputs")]
    bots: Option<PathBuf>,
    /// Write a picture of the end
    #[arg(long, value_name = "F.png", value_parser = file_ending(&["png"]), help_heading = "Outputs")]
    image: Option<PathBuf>,
    /// Write an animation; MP4 needs ffmpeg on PATH
    #[arg(long, value_name = "F.gif|F.mp4", value_parser = file_ending(&["gif", "mp4"]), help_heading = "Outputs")]
    video: Option<PathBuf>,
    /// What a bot's colour shows: diet, energy, minerals, age or family
    #[arg(
        long,
        alias = "colour",
        value_name = "MODE",
        default_value = "diet",
        help_heading = "Outputs"
    )]
    color: ColorMode,
    /// Pixels along each side of a cell [default: to fill a screen]
    #[arg(long, value_name = "N", value_parser = count::<1, 256>, help_heading = "Outputs")]
    scale: Option<u64>,
    /// Ticks between frames of --video and rows of --stats
    #[arg(long, value_name = "N", default_value = "25", value_parser = count::<1, MAX_TICKS>, help_heading = "Outputs")]
    every: u64,
    /// Print the summary as one JSON object
    #[arg(long, help_heading = "Outputs")]
    json: bool,
}

fn size(text: &str) -> Result<Size> {
    let (width, height) = parse_size(text)?;
    Size::new(width, height)
}

fn assignment(text: &str) -> Result<(String, String)> {
    let (key, value) = text.split_once('=').context("write it like mutation.rate=0.5")?;
    Ok((key.trim().to_owned(), value.to_owned()))
}

pub fn run(arguments: &Arguments) -> Result<()> {
    arguments.threads.install(|| {
        let source = Source::open(&arguments.world)?;
        let is_continued = matches!(source, Source::Saved(_)) && !arguments.replay;
        let (mut world, ticks) = prepare(source, arguments)?;
        let interrupt = terminal::catch_interrupts()?;
        let mut outputs = Outputs::open(arguments, is_continued, &world)?;
        let mut summary = Summary::default();
        // Whatever stopped the run, what it has reached is worth keeping.
        let played = play(&mut world, ticks, &mut outputs, &interrupt, &mut summary);
        let written = outputs.close(&world);

        let tick = grouped(world.tick());
        if world.population() == 0 {
            terminal::note(format_args!("All bots are dead at tick {tick}."));
        }
        print(if arguments.json {
            summary.json(&world).to_string()
        } else {
            summary.text(&world)
        })?;
        played.and(written)?;
        ensure!(!summary.is_interrupted, "interrupted at tick {tick}; the outputs end there");
        Ok(())
    })
}

/// The world as the arguments want it to start, and how many ticks to play.
fn prepare(source: Source, arguments: &Arguments) -> Result<(World, u64)> {
    let bad_setting = |error: anyhow::Error| bad_usage(error.context("--set"));
    let (mut world, default_ticks) = match source {
        Source::Settings(_) if arguments.replay => {
            bail!(bad_usage(anyhow!("--replay needs a .pond save; make one with --save")))
        }
        Source::Settings(mut settings) => {
            for (key, value) in &arguments.set {
                settings.set(key, value).map_err(bad_setting)?;
            }
            arguments.size.into_iter().for_each(|size| settings.resize(size));
            let seed = arguments.seed.map_or_else(fresh_seed, Ok)?;
            let world = World::new(*settings, seed)
                .with_context(|| arguments.world.display().to_string())?;
            if arguments.seed.is_none() {
                terminal::note(format_args!("Seed {seed}; repeat this run with --seed {seed}"));
            }
            (world, DEFAULT_TICKS)
        }
        Source::Saved(_) if arguments.size.is_some() => {
            bail!(bad_usage(anyhow!("a saved world keeps its size; remove --size")))
        }
        Source::Saved(saved) => {
            let (saved_ticks, replay) = (saved.tick(), arguments.replay);
            let mut world = if replay { saved.replay()? } else { *saved };
            if let Some(seed) = arguments.seed.filter(|&seed| seed != world.seed()) {
                world.intervene(Change::seed(seed));
            }
            for (key, value) in &arguments.set {
                world.intervene(Change::set(key, value).map_err(bad_setting)?);
            }
            (world, if replay { saved_ticks } else { DEFAULT_TICKS })
        }
    };
    if arguments.flare {
        world.intervene(Change::FLARE);
    }
    Ok((world, arguments.ticks.unwrap_or(default_ticks)))
}

fn play(
    world: &mut World,
    ticks: u64,
    outputs: &mut Outputs,
    interrupt: &AtomicBool,
    summary: &mut Summary,
) -> Result<()> {
    let (bar, mut shown) = (terminal::progress_bar(ticks), Instant::now());
    for played in 0..ticks {
        summary.is_interrupted = interrupt.load(Relaxed);
        if summary.is_interrupted || world.population() == 0 {
            break;
        }
        let start = Instant::now();
        summary.bot_turns += world.step();
        summary.stepping += start.elapsed();
        outputs.observe(world)?;
        if start - shown > Duration::from_millis(100) {
            bar.set_message(format!(
                "tick {}, {} bots",
                grouped(world.tick()),
                grouped(world.population())
            ));
            bar.set_position(played);
            shown = start;
        }
    }
    Ok(())
}
