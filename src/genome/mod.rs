//! `pondlife genome`.

mod assays;
pub mod subject;

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};
use pondlife_bots::{Bot, Occupant, Vitals, World};
use pondlife_io::grouped;
use pondlife_lab::Follower;

use crate::arguments::count;
use crate::{print, to_standard_output};
use subject::{Specimen, Subject, place};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Print a genome as a program, which can be edited and read back
    #[command(after_help = "Examples:\n  pondlife genome show my.pond > winner.genome\n  \
                            pondlife genome show winner.genome --numbers")]
    Show {
        #[command(flatten)]
        subject: Subject,
        /// Print the numbers instead
        #[arg(long)]
        numbers: bool,
    },
    /// Print each command that a bot runs: alone in empty water, or where it lives in a save
    #[command(after_help = "Examples:\n  pondlife genome trace winner.genome --at 0,150\n  \
                            pondlife genome trace my.pond --ticks 100")]
    Trace {
        #[command(flatten)]
        subject: Subject,
        /// How many turns to follow
        #[arg(long, value_name = "N", default_value = "10", value_parser = count::<1, 1_000_000>)]
        ticks: u64,
        /// The energy that a lone bot starts with
        #[arg(long, value_name = "N", default_value = "500", value_parser = count::<1, 16_000>)]
        energy: u64,
    },
    /// List the mutations from the founder to a bot, in a save that has a family tree
    #[command(after_help = "Examples:\n  pondlife run pond --tree --save my.pond\n  \
                            pondlife genome lineage my.pond")]
    Lineage {
        /// A .pond save
        save: PathBuf,
        /// The cell of the bot [default: one with the commonest genome]
        #[arg(long, value_name = "X,Y", value_parser = place)]
        at: Option<(u32, u32)>,
    },
    /// Find out which cells matter, by growing mutants against the original
    #[command(after_help = "Examples:\n  pondlife genome scan my.pond\n  \
                            pondlife genome scan winner.genome --depth 150 --json")]
    Scan(assays::ScanArguments),
    /// Let two or more genomes compete
    #[command(after_help = "Examples:\n  pondlife genome duel a.genome b.genome\n  \
                            pondlife genome duel my.pond pond --seeds 20")]
    Duel(assays::DuelArguments),
}

pub fn run(command: &Command) -> Result<()> {
    match command {
        Command::Show { subject, numbers } => {
            let Specimen { study, genome, .. } = subject.find()?;
            let listing = genome.listing(study.world().habitat().rules());
            if *numbers { print(genome) } else { print(listing.trim_end()) }
        }
        Command::Trace { subject, ticks, energy } => {
            let (world, cell) = release(subject.find()?, subject.at, *energy as i16)?;
            let follower = Follower::new(&world, cell)?;
            to_standard_output(|out| trace(world, follower, *ticks, out))
        }
        Command::Lineage { save, at } => lineage(&Subject::named(save, *at).find()?),
        Command::Scan(arguments) => assays::scan(arguments),
        Command::Duel(arguments) => assays::duel(arguments),
    }
}

/// A world, and the cell of the bot in it. A genome with no place gets an empty world.
fn release(specimen: Specimen, at: Option<(u32, u32)>, energy: i16) -> Result<(World, u32)> {
    let (home, size) = (specimen.study.world(), specimen.study.world().size());
    if let Some(cell) = specimen.cell {
        return Ok((specimen.study.into_world(), cell));
    }
    let mut cells =
        (size.cell(size.width() / 2, size.height() / 8)..size.area()).chain(0..size.area());
    let open = cells.find(|&cell| !home.ground().has_wall(size.place(cell)));
    let cell = at.map(|(x, y)| size.cell(x, y)).or(open).context("the world is all wall")?;
    let bot = Occupant::Bot(Bot::founder(energy, 0, 0), &specimen.genome);
    Ok((World::staged(home.settings(), home.first_seed(), home.tick(), [(cell, bot)])?, cell))
}

fn lineage(Specimen { study, cell, .. }: &Specimen) -> Result<()> {
    let (world, advice) = (
        study.world(),
        "that needs a save with a family tree; `pondlife run SAVE --replay --tree --save NEW` adds one",
    );
    let (tree, strain) =
        study.tree().zip(cell.and_then(|cell| world.strain(cell))).context(advice)?;
    to_standard_output(|out| {
        writeln!(out, "{:>13}  {:11}  {:7}  change", "tick", "place", "origin")?;
        for ancestor in tree.lineage(strain) {
            let (place, change) = (
                format!("{},{}", ancestor.at.0, ancestor.at.1),
                ancestor.describe(world.habitat().rules()),
            );
            writeln!(
                out,
                "{:>13}  {place:11}  {:7}  {change}",
                grouped(ancestor.tick),
                ancestor.origin.name()
            )?;
        }
        Ok(())
    })
}

fn trace(mut world: World, mut follower: Follower, ticks: u64, out: &mut dyn Write) -> Result<()> {
    for _ in 0..ticks {
        let Ok(turn) = &follower.next else { break };
        let ((x, y), tick) = (world.size().place(follower.cell), grouped(world.tick() + 1));
        let Vitals { energy, minerals, .. } = follower.bot.vitals;
        writeln!(out, "Tick {tick}: at {x},{y} with energy {energy} and minerals {minerals}")?;
        if let Some(interrupt) = turn.interrupt {
            writeln!(out, "  Interrupt: {}", interrupt.name())?;
        }
        let mut mind = follower.bot.mind;
        for step in &turn.steps {
            let what = step.describe(&follower.genome, world.habitat().rules());
            write!(out, "  {:2}: {what:40} -> {}", step.at, step.after.pointer)?;
            let before = std::mem::replace(&mut mind, step.mind);
            if before.registers != mind.registers {
                write!(out, "  registers {:?}", mind.registers)?;
            }
            if before.stack() != mind.stack() {
                write!(out, "  stack {:?}", mind.stack())?;
            }
            writeln!(out)?;
        }
        if let Some((x, y)) = turn.child.map(|child| world.size().place(child)) {
            writeln!(out, "  It buds a child at {x},{y}.")?;
        }
        world.step();
        follower.update(&world)?;
    }
    if let Err(death) = follower.next {
        writeln!(out, "It {}.", death.story())?;
    }
    Ok(())
}
