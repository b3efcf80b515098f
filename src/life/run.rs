//! `pondlife life run`.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;

use anyhow::{Context, Result, anyhow, ensure};
use indicatif::HumanBytes;
use num_bigint::BigUint;
use pondlife_io::{grouped, parse_count};
use pondlife_life::{Fate, Options, Progress, Universe, Watch};
use pondlife_render::LifeCamera;

use super::pattern::Pattern;
use super::report::Report;
use super::{UniverseArguments, film, pattern_file, write_pattern};
use crate::arguments::{Claims, Device, Threads, bad_usage, count, file_ending};
use crate::{print, terminal};

const EXAMPLES: &str = "\
Counts may be typed 1000000, 1_000_000, 1e6 or 2^20.

Examples:
  pondlife life run cheshire-cat
  pondlife life run acorn --gens 5206 --image acorn.png
  pondlife life run gosper-gun --gens 2^100 --out gun.mc
  pondlife life run soup.mc --gens 1e5 --gpu --out ash.mc
  pondlife life run glider --rule B3/S23:T12,12 --video glider.gif";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    pattern: Pattern,
    /// How many generations to play [default: until it dies out or repeats]
    #[arg(long, value_name = "N", value_parser = parse_count::<BigUint>)]
    gens: Option<BigUint>,
    /// With no --gens, the most generations to wait
    #[arg(long, value_name = "N", default_value = "10000", conflicts_with = "gens", value_parser = count::<0, 1_000_000>)]
    limit: u64,
    #[command(flatten)]
    universe: UniverseArguments,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    device: Device,

    /// Write the result as .rle, .mc, .cells or .lif, with or without .gz
    #[arg(long, value_name = "F", value_parser = pattern_file, help_heading = "Outputs")]
    out: Option<PathBuf>,
    /// Write a picture of the result
    #[arg(long, value_name = "F.png", value_parser = file_ending(&["png"]), help_heading = "Outputs")]
    image: Option<PathBuf>,
    /// Write an animation; MP4 needs ffmpeg on PATH
    #[arg(long, value_name = "F.gif|F.mp4", value_parser = file_ending(&["gif", "mp4"]), help_heading = "Outputs")]
    video: Option<PathBuf>,
    /// Pixels along each side of a cell [default: to fit a screen]
    #[arg(long, value_name = "N", value_parser = count::<1, 256>, help_heading = "Outputs")]
    scale: Option<u64>,
    /// Generations between frames [default: for at most 500 frames]
    #[arg(long, value_name = "N", value_parser = parse_count::<BigUint>, help_heading = "Outputs")]
    every: Option<BigUint>,
    /// Print the summary as one JSON object
    #[arg(long, help_heading = "Outputs")]
    json: bool,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    ensure!(
        arguments.gens.is_some() || !arguments.device.gpu,
        bad_usage(anyhow!("the GPU cannot watch for a pattern to repeat yet; give --gens"))
    );
    let mut claims = Claims::default();
    arguments.pattern.file().inspect(|file| claims.input(file));
    let out = claims.output("--out", arguments.out.as_ref())?;
    let image = claims.output("--image", arguments.image.as_ref())?;
    let video = claims.output("--video", arguments.video.as_ref())?;
    let every = |generations: &BigUint| {
        film::interval(generations, arguments.every.as_ref()).map_err(bad_usage)
    };
    if let Some(video) = &video {
        pondlife_render::Video::check(video)?;
        every(&arguments.gens.clone().unwrap_or(arguments.limit.into()))?;
    }

    let (options, zoom) = (arguments.universe.options(), arguments.scale.map(|n| n as u32));
    let (name, bytes) = (arguments.pattern.name(), arguments.pattern.bytes(&options)?);
    arguments.threads.install(|| {
        let gpu = arguments.device.open()?;
        let start = |bytes: &[u8], options: &Options| {
            let mut universe = Universe::read(bytes, options).context(name.clone())?;
            gpu.iter().try_for_each(|gpu| universe.move_to(gpu.clone())).map(|()| universe)
        };
        let mut universe = start(&bytes, &options)?;
        // A video plays the pattern again, once it is known how long and how large the run is.
        let video = video.map(|video| (video, bytes));
        let (first, interrupt) = (universe.generation().clone(), terminal::catch_interrupts()?);
        let clock = Instant::now();
        let goal = arguments.gens.clone().unwrap_or(arguments.limit.into());
        let fate = watching(&first, &goal, &interrupt, |watch| match &arguments.gens {
            Some(gens) => Ok((!universe.advance(gens, watch)?).then_some(Fate::Interrupted)),
            None => universe.find_fate(arguments.limit, watch).map(Some),
        });
        let fate =
            fate.with_context(|| format!("at generation {}", grouped(universe.generation())))?;
        let report = Report::new(&universe, fate, arguments.limit, clock.elapsed());
        let printed = print(if arguments.json { report.json().to_string() } else { report.text() });

        let written = out.map(|out| write_pattern(&universe, &out));
        let drawn = image.map(|image| {
            let camera = LifeCamera::for_image(film::stage(&universe), zoom)?;
            image.write(|file| camera.shoot(&universe).write_png(file))
        });
        let (last, is_interrupted) = (universe.generation().clone(), report.is_interrupted());
        drop(universe);
        let filmed = video.map(|(video, bytes)| {
            let (played, start) = (&last - &first, || start(&bytes, &options));
            // The first interrupt ended the run; only another ends the filming of it.
            interrupt.store(false, Relaxed);
            watching(&first, &played, &interrupt, |watch| {
                film::record(start, &played, &every(&played)?, zoom, video, watch)
            })
        });
        [written, drawn, filmed, Some(printed)].into_iter().flatten().collect::<Result<()>>()?;
        ensure!(
            !is_interrupted,
            "interrupted at generation {}; the outputs end there",
            grouped(last)
        );
        Ok(())
    })
}

/// Does `work` under a progress bar that runs for `generations` from `first`.
pub fn watching<T>(
    first: &BigUint,
    generations: &BigUint,
    interrupt: &AtomicBool,
    work: impl FnOnce(&mut Watch) -> T,
) -> T {
    const STEPS: u64 = 1000;
    let (mut bar, mut shown) = (None, Instant::now());
    work(&mut |Progress { generation, memory }| {
        if shown.elapsed().as_millis() >= 100 {
            let bar = bar.get_or_insert_with(|| terminal::progress_bar(STEPS));
            let done = (generation - first) * STEPS / (generations + 1u8);
            bar.set_message(format!("generation {}, {}", grouped(generation), HumanBytes(memory)));
            bar.set_position(done.try_into().unwrap_or(STEPS));
            shown = Instant::now();
        }
        !interrupt.load(Relaxed)
    })
}
