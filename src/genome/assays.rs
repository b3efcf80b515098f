//! `pondlife genome scan` and `duel`.

use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anyhow::{Result, ensure};
use pondlife_bots::{Genome, Size, World};
use pondlife_io::counted;
use pondlife_lab::{Arena, Duel, Finding, Scan, ScanPlan, Verdict};
use serde_json::{Value, json};

use super::subject::{Specimen, Subject};
use crate::arguments::{Threads, bad_usage, count};
use crate::start::{assignment, size};
use crate::{print, terminal};

const MAX_COUNT: u64 = 1_000_000_000;

#[derive(clap::Args)]
pub struct ScanArguments {
    #[command(flatten)]
    subject: Subject,
    /// The other numbers to try in each cell
    #[arg(long, value_name = "N", default_value_t = ScanPlan::default().values, value_parser = count::<1, 255>)]
    values: u64,
    /// The bouts for each of those
    #[arg(long, value_name = "N", default_value_t = ScanPlan::default().seeds, value_parser = count::<1, MAX_COUNT>)]
    seeds: u64,
    /// The length of a bout
    #[arg(long, value_name = "N", default_value_t = ScanPlan::default().ticks, value_parser = count::<1, MAX_COUNT>)]
    ticks: u64,
    /// The arena's width and height [default: 48x48]
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: Option<Size>,
    #[command(flatten)]
    venue: Venue,
}

#[derive(clap::Args)]
pub struct DuelArguments {
    /// Each a genome file, numbers in quotes, or a world or save for its commonest genome
    #[arg(value_name = "GENOME", required = true, num_args = 2..=64)]
    genomes: Vec<PathBuf>,
    /// The world whose rules they meet under [default: the first one among them, or else pond]
    #[arg(long, value_name = "WORLD")]
    world: Option<PathBuf>,
    /// The seeds to play, each with every genome in each one's starting places
    #[arg(long, value_name = "N", default_value = "8", value_parser = count::<1, MAX_COUNT>)]
    seeds: u64,
    /// The length of a bout
    #[arg(long, value_name = "N", default_value = "2000", value_parser = count::<1, MAX_COUNT>)]
    ticks: u64,
    /// The arena's width and height; unless there is a --depth, it is the whole world to scale
    #[arg(long, value_name = "WxH", default_value = "96x96", value_parser = size)]
    size: Size,
    #[command(flatten)]
    venue: Venue,
}

#[derive(clap::Args)]
struct Venue {
    /// Play in the layer round this row of the world; without it, a scan uses the genome's own
    #[arg(long, value_name = "ROW", value_parser = count::<0, 65_535>)]
    depth: Option<u64>,
    /// Change a setting of the arena, where mutation.rate is 0; may be repeated
    #[arg(long, value_name = "KEY=VALUE", value_parser = assignment)]
    set: Vec<(String, String)>,
    #[command(flatten)]
    threads: Threads,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Venue {
    fn arena(&self, home: &World, size: Size, row: Option<u32>) -> Result<Arena> {
        let row = self.depth.map(|row| row as u32).or(row);
        let mut arena = Arena::new(home, size, row).map_err(bad_usage)?;
        for (key, value) in &self.set {
            arena.set(key, value).map_err(|error| bad_usage(error.context("--set")))?;
        }
        Ok(arena)
    }
}

pub fn scan(arguments: &ScanArguments) -> Result<()> {
    let &ScanArguments { ref subject, values, seeds, ticks, size, ref venue } = arguments;
    venue.threads.install(|| {
        let Specimen { study, genome, cell } = subject.find()?;
        let home = study.world();
        let row = match cell.map(|cell| home.size().place(cell)).or(subject.at) {
            Some((_, row)) => row,
            None => Arena::best_row(home, &genome)?,
        };
        let arena = venue.arena(home, size.map_or(Size::new(Scan::SIDE, Scan::SIDE), Ok)?, Some(row))?;
        let mut scan = Scan::new(arena, genome, ScanPlan { values, seeds, ticks }).map_err(bad_usage)?;
        let (stop, bar) = (terminal::catch_interrupts()?, terminal::progress_bar(scan.progress().1 as u64));
        while !scan.is_finished() && !stop.load(Relaxed) {
            scan.advance(Duration::from_secs(1))?;
            bar.set_position(scan.progress().0 as u64);
        }
        drop(bar);
        if !scan.is_viable() {
            terminal::note("The original itself barely lasts in this arena, so the scan shows little. Try another --depth or a larger --size.");
        }
        let (findings, arena) = (scan.findings(), scan.arena().describe()?);
        if venue.json {
            let (genome, is_viable) = (genome.to_string(), scan.is_viable());
            print(json!({ "genome": genome, "arena": arena, "values": values, "seeds": seeds, "ticks": ticks, "viable": is_viable, "cells": findings }))?;
        } else {
            let (values, seeds) = (counted(values, "replacement"), counted(seeds, "seed"));
            let ticks = counted(ticks, "tick");
            print(format_args!("{values} × {seeds} for each cell, in {arena}, for {ticks}\n"))?;
            print(scan_table(&scan, &findings))?;
        }
        ensure!(scan.is_finished(), "interrupted; the later cells are missing");
        Ok(())
    })
}

fn scan_table(scan: &Scan, findings: &[Finding]) -> String {
    let (genome, rules) = (scan.genome(), scan.arena().rules());
    let mut lines =
        vec![format!("cell  number  verdict  effect  95% interval  {:24}  replacements", "role")];
    for Finding { cell, value, verdict, effect, interval, replacements } in findings {
        let role = genome.role(*cell, rules);
        let [effect, low, high] =
            [*effect, interval[0], interval[1]].map(|share| (100.0 * share).round() as i32);
        let tried: Vec<_> = replacements
            .iter()
            .take(8)
            .map(|new| format!("{} {}", new.value, new.verdict.name()))
            .collect();
        let (verdict, tried) = (verdict.name(), tried.join(", "));
        lines.push(format!("{cell:4}  {value:6}  {verdict:7}  {effect:+6}  {low:+4} to {high:+4}  {role:24}  {tried}"));
    }
    let count = |kind: Verdict| {
        format!("{} {}", findings.iter().filter(|cell| cell.verdict == kind).count(), kind.name())
    };
    let unread = genome.length() - genome.read_cells(rules).len();
    lines.push(format!("\n{}, and {unread} never read.", Verdict::ALL.map(count).join(", ")));
    lines.push("An effect is the share of the bots that a change gains, in points; a tie is 0, and dying out about -50.".to_owned());
    lines.join("\n")
}

pub fn duel(arguments: &DuelArguments) -> Result<()> {
    let &DuelArguments { genomes: ref names, ref world, seeds, ticks, size, ref venue } = arguments;
    venue.threads.install(|| {
        let (home, genomes) = Subject::find_all(names, world.as_deref())?;
        let arena = venue.arena(home.world(), size, None)?;
        let (stop, bar) =
            (terminal::catch_interrupts()?, terminal::progress_bar(seeds * genomes.len() as u64));
        let duel = Duel::play(&arena, &genomes, (seeds, ticks), &stop, || bar.inc(1))?;
        drop(bar);
        if duel.wipeouts > 0 {
            terminal::note(format_args!(
                "All bots died in {} of {} bouts. Those count by who was left last.",
                duel.wipeouts, duel.bouts
            ));
        }
        let names: Vec<_> = names.iter().map(|name| name.to_string_lossy().into_owned()).collect();
        if venue.json {
            return print(json!({
                "arena": arena.describe()?,
                "seeds": seeds,
                "ticks": ticks,
                "bouts": duel.bouts,
                "wipeouts": duel.wipeouts,
                "winner": duel.winner(),
                "genomes": duel_rows(&duel, &names, &genomes),
            }));
        }
        print(format_args!(
            "{} bouts over {}, in {}, for {}\n",
            duel.bouts,
            counted(seeds, "seed"),
            arena.describe()?,
            counted(ticks, "tick")
        ))?;
        print(" share  95% interval      genome")?;
        for (name, share) in names.iter().zip(duel.estimates()) {
            let [low, high] = share.interval(0.0, 1.0).map(|end| 100.0 * end);
            print(format_args!("{:5.1}%  {low:5.1}% to {high:5.1}%  {name}", 100.0 * share.mean))?;
        }
        print(duel.winner().map_or("\nNone is clearly ahead.".to_owned(), |side| {
            format!("\n{} is ahead.", names[side])
        }))
    })
}

fn duel_rows(duel: &Duel, names: &[String], genomes: &[Genome]) -> Value {
    let row = |(side, share): (usize, pondlife_lab::Estimate)| {
        let (name, genome, interval) =
            (&names[side], genomes[side].to_string(), share.interval(0.0, 1.0));
        json!({ "name": name, "genome": genome, "share": share.mean, "interval": interval, "shares": duel.shares[side] })
    };
    duel.estimates().into_iter().enumerate().map(row).collect()
}
