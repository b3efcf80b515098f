//! `pondlife sweep`.

use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use anyhow::{Result, ensure};
use pondlife_io::{Shard, grouped};
use pondlife_sweep::{Experiment, Folder, Standing};

use crate::arguments::Threads;
use crate::{print, terminal};

const EXAMPLES: &str = "\
An experiment file:
  world = \"pond\"
  ticks = 50_000
  seeds = 8
  [vary]
  mutation.rate = [0.1, 0.25, 0.5]

Examples:
  pondlife sweep rates.toml --out rates
  pondlife sweep rates.toml --out rates --shard $SLURM_ARRAY_TASK_ID/12";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A TOML file with a world, settings to vary, seeds and ticks
    experiment: PathBuf,
    /// The folder for the results; runs that are already there are not played again
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Play only the Ith of N equal shares of the runs; I may count from 0 or from 1
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    threads: Threads,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let (experiment, shard) =
        (Experiment::open(&arguments.experiment)?, arguments.shard.unwrap_or_default());
    let folder = Folder::open(&arguments.out, &experiment)?;
    let own: Vec<_> = (1..=experiment.runs()).filter(|&run| shard.has(run as u64)).collect();
    let due: Vec<_> =
        own.iter().copied().filter(|&run| folder.standing(run) != Standing::Finished).collect();
    if due.len() < own.len() {
        terminal::note(format_args!(
            "{} of {} runs were finished before.",
            grouped(own.len() - due.len()),
            grouped(own.len())
        ));
    }

    let stop = terminal::catch_interrupts()?;
    let (bar, ended) =
        (terminal::progress_bar(due.len() as u64 * experiment.ticks()), AtomicUsize::new(0));
    let tell = |run: usize, standing: Standing| {
        let count = format!("{}/{}", ended.fetch_add(1, Relaxed) + 1, due.len());
        let end = if let Standing::Failed(reason) = standing {
            format!("failed: {reason}")
        } else {
            "finished".to_owned()
        };
        bar.suspend(|| {
            terminal::note(format_args!("[{count}] Run {run} ({}) {end}", experiment.label(run)))
        });
    };
    arguments.threads.install(|| folder.play(&due, &stop, |ticks| bar.inc(ticks), tell))?;
    drop(bar);

    let standings = folder.merge()?;
    let finished = standings.iter().filter(|standing| **standing == Standing::Finished).count();
    let [results, report] = ["results.csv", "report.html"].map(|name| arguments.out.join(name));
    print(format_args!(
        "{} of {} runs are finished.\n  {}\n  {}",
        grouped(finished),
        grouped(standings.len()),
        results.display(),
        report.display()
    ))?;
    let unfinished = own.iter().filter(|&&run| standings[run - 1] != Standing::Finished).count();
    ensure!(
        unfinished == 0 || !stop.load(Relaxed),
        "interrupted; the same command goes on from here"
    );
    ensure!(
        unfinished == 0,
        "{} of the runs failed; runs.csv gives the reasons",
        grouped(unfinished)
    );
    Ok(())
}
