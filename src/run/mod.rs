//! `pondlife run`: its arguments, and the loop that steps the world.

mod outputs;
mod summary;

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail, ensure};
use pondlife_bots::{Change, Size};
use pondlife_io::grouped;
use pondlife_lab::{Source, Study};
use pondlife_life::LIBRARY;
use pondlife_render::ColorMode;

use crate::arguments::{Device, Threads, bad_usage, count, file_ending};
use crate::genome::subject::place;
use crate::start::{Start, move_to, size};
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
  pondlife run sunlit --set mutation.rate=0.5 --stats stats.csv --json
  pondlife run pond --ticks 50000 --report pond.html --phylogeny tree.csv
  pondlife run primordial --size 8192x4096 --gpu --save big.pond";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A built-in name (see `world list`), a .toml world file or a .pond save
    #[arg(default_value = "pond")]
    world: PathBuf,
    /// How many more ticks to play [default: 10000; with --replay, as many as were saved]
    #[arg(long, value_name = "N", value_parser = count::<0, MAX_TICKS>)]
    ticks: Option<u64>,
    #[command(flatten)]
    start: Start,
    /// Start with a solar flare
    #[arg(long)]
    flare: bool,
    /// Start a save's history again from tick 0, with its interventions
    #[arg(long)]
    replay: bool,
    /// Keep a family tree, which a save then holds; --phylogeny, --modes and --report imply it
    #[arg(long, conflicts_with = "no_tree")]
    tree: bool,
    /// The ticks for which a line of descent must last to count in --modes [default: 2000]
    #[arg(long, value_name = "N", value_parser = count::<1, MAX_TICKS>)]
    persistence: Option<u64>,
    /// Do not look for milestones, and forget those of a save
    #[arg(long, conflicts_with = "report")]
    no_milestones: bool,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    device: Device,

    /// Save the world at the end, and every five minutes
    #[arg(long, value_name = "F.pond", help_heading = "Outputs")]
    save: Option<PathBuf>,
    /// Write statistics over time
    #[arg(long, value_name = "F.csv", help_heading = "Outputs")]
    stats: Option<PathBuf>,
    /// Write a row for each occupied cell at the end
    #[arg(long, value_name = "F.csv", help_heading = "Outputs")]
    bots: Option<PathBuf>,
    /// Write the family tree at the end, as the ALife Data Standard's CSV or as Newick
    #[arg(long, value_name = "F.csv|F.nwk", value_parser = file_ending(&["csv", "nwk", "newick", "tre", "tree"]), help_heading = "Outputs")]
    phylogeny: Option<PathBuf>,
    /// Write the MODES measures of open-ended evolution over time
    #[arg(long, value_name = "F.csv", help_heading = "Outputs")]
    modes: Option<PathBuf>,
    /// Write which commands and directions a sample of bots use at the end
    #[arg(long, value_name = "F.csv", help_heading = "Outputs")]
    usage: Option<PathBuf>,
    /// Write one web page with pictures, plots, milestones and the main genomes
    #[arg(long, value_name = "F.html", value_parser = file_ending(&["html", "htm"]), help_heading = "Outputs")]
    report: Option<PathBuf>,
    /// Write a picture of the end
    #[arg(long, value_name = "F.png", value_parser = file_ending(&["png"]), help_heading = "Outputs")]
    image: Option<PathBuf>,
    /// Write an animation; MP4 needs ffmpeg on PATH
    #[arg(long, value_name = "F.gif|F.mp4", value_parser = file_ending(&["gif", "mp4"]), help_heading = "Outputs")]
    video: Option<PathBuf>,
    /// What a bot's colour shows: diet, energy, minerals, age, family or mind
    #[arg(
        long,
        alias = "colour",
        value_name = "MODE",
        default_value = "diet",
        help_heading = "Outputs"
    )]
    color: ColorMode,
    /// Use colours that do not rely on red against green
    #[arg(long, alias = "colour-blind", help_heading = "Outputs")]
    color_blind: bool,
    /// Pixels along each side of a cell [default: to fill a screen]
    #[arg(long, value_name = "N", value_parser = count::<1, 256>, help_heading = "Outputs")]
    scale: Option<u64>,
    /// Keep --image, --video and --usage to these cells, such as 120,40,96x48
    #[arg(long, value_name = "X,Y,WxH", value_parser = region, help_heading = "Outputs")]
    crop: Option<((u32, u32), Size)>,
    /// Ticks between frames of --video and rows of --stats [default: 25 and 100]
    #[arg(long, value_name = "N", value_parser = count::<1, MAX_TICKS>, help_heading = "Outputs")]
    every: Option<u64>,
    /// Print the summary as one JSON object
    #[arg(long, help_heading = "Outputs")]
    json: bool,
}

fn region(text: &str) -> Result<((u32, u32), Size)> {
    let (corner, cells) = text.rsplit_once(',').context("write it like 120,40,96x48")?;
    Ok((place(corner)?, size(cells)?))
}

pub fn run(arguments: &Arguments) -> Result<()> {
    arguments.threads.install(|| {
        let name = arguments.world.to_string_lossy();
        ensure!(
            Source::file(&arguments.world).is_some()
                || LIBRARY.iter().all(|life| life.name != name),
            bad_usage(anyhow!("`{name}` is a Life pattern; use `pondlife life run {name}`"))
        );
        let source = Source::open(&arguments.world)?;
        let is_continued = matches!(source, Source::Saved(_)) && !arguments.replay;
        let draws_seed = matches!(source, Source::Settings(_)) && arguments.start.seed.is_none();
        let (mut study, ticks) = prepare(source, arguments)?;
        if draws_seed {
            let seed = study.world().first_seed();
            terminal::note(format_args!("Seed {seed}; repeat this run with --seed {seed}"));
        }
        let interrupt = terminal::catch_interrupts()?;
        let mut outputs = Outputs::open(arguments, is_continued, &study, ticks)?;
        let mut summary = Summary::default();
        // Whatever stopped the run, what it has reached is worth keeping.
        let played = play(&mut study, ticks, &mut outputs, &interrupt, &mut summary);
        study.world().fetch()?;
        let written = outputs.close(&study);

        let world = study.world();
        let tick = grouped(world.tick());
        if world.population() == 0 {
            terminal::note(format_args!("All bots are dead at tick {tick}."));
        }
        print(if arguments.json {
            summary.json(&study).to_string()
        } else {
            summary.text(&study)
        })?;
        played.and(written)?;
        ensure!(!summary.is_interrupted, "interrupted at tick {tick}; the outputs end there");
        Ok(())
    })
}

/// The world as the arguments want it to start, and how many ticks to play.
fn prepare(source: Source, arguments: &Arguments) -> Result<(Study, u64)> {
    let (source, default_ticks) = match source {
        Source::Settings(_) if arguments.replay => {
            bail!(bad_usage(anyhow!("--replay needs a .pond save; make one with --save")))
        }
        Source::Saved(saved) if arguments.replay => {
            let ticks = saved.world().tick();
            (Source::Saved(saved.replay(arguments.persistence)?.into()), ticks)
        }
        source => (source, DEFAULT_TICKS),
    };
    let mut study = arguments.start.study(source, &arguments.world)?;
    let Arguments { tree, phylogeny, modes, report, persistence, .. } = arguments;
    let report_has_tree = report.is_some() && !arguments.device.gpu;
    if *tree || persistence.is_some() || phylogeny.is_some() || modes.is_some() || report_has_tree {
        if study.tree().is_none() && study.world().tick() > 0 {
            terminal::note(
                "The save has no family tree, so one starts here. With --replay, it starts from the founder.",
            );
        }
        study.keep_tree(*persistence).map_err(bad_usage)?;
    }
    if arguments.no_milestones {
        study.drop_journal();
    }
    if arguments.flare {
        study.intervene(Change::FLARE);
    }
    move_to(&arguments.device, &mut study, report.is_some())?;
    Ok((study, arguments.ticks.unwrap_or(default_ticks)))
}

fn play(
    study: &mut Study,
    ticks: u64,
    outputs: &mut Outputs,
    interrupt: &AtomicBool,
    summary: &mut Summary,
) -> Result<()> {
    let (bar, mut shown) = (terminal::progress_bar(ticks), Instant::now());
    for played in 0..ticks {
        summary.is_interrupted = interrupt.load(Relaxed);
        if summary.is_interrupted || study.world().population() == 0 {
            break;
        }
        let start = Instant::now();
        summary.bot_turns += study.step();
        summary.stepping += start.elapsed();
        study.world().check()?;
        outputs.observe(study)?;
        let world = study.world();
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
