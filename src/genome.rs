//! `pondlife genome`.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use pondlife_bots::{Bot, Genome, Occupant, Source, Vitals, World};
use pondlife_io::{grouped, open_input, parse_count};
use pondlife_lab::{Follower, commonest};

use crate::arguments::{bad_usage, count};
use crate::{print, to_standard_output};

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
                            pondlife genome trace my.pond --at 120,40 --ticks 100")]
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
}

#[derive(clap::Args)]
pub struct Subject {
    /// A genome file, - for standard input, its numbers in quotes, or a world or save
    genome: PathBuf,
    /// The cell of the bot [default: in a world, one with the commonest genome; else near the top]
    #[arg(long, value_name = "X,Y", value_parser = place)]
    at: Option<(u32, u32)>,
    /// The world whose commands and rules a genome file is read by [default: pond]
    #[arg(long, value_name = "WORLD")]
    world: Option<PathBuf>,
}

fn place(text: &str) -> Result<(u32, u32)> {
    let (x, y) = text.split_once(',').context("write it like 120,40")?;
    Ok((parse_count(x)?, parse_count(y)?))
}

pub fn run(command: &Command) -> Result<()> {
    match command {
        Command::Show { subject, numbers } => {
            let (world, cell) = subject.find(1)?;
            let genome = world.get(cell).and_then(Occupant::genome).expect("it was just found");
            let listing = genome.listing(world.habitat().rules());
            if *numbers { print(genome) } else { print(listing.trim_end()) }
        }
        Command::Trace { subject, ticks, energy } => {
            let (world, cell) = subject.find(*energy as i16)?;
            let follower = Follower::new(&world, cell)?;
            to_standard_output(|out| trace(world, follower, *ticks, out))
        }
    }
}

impl Subject {
    /// A world, and the cell of the bot in it. A genome with no world gets an empty one.
    fn find(&self, energy: i16) -> Result<(World, u32)> {
        let name = self.genome.to_string_lossy();
        let is_typed = name.contains([' ', ',', '\n'])
            && !name.contains(['.', '/', '\\'])
            && !self.genome.exists();
        if name != "-" && !is_typed && Source::is_named_by(&self.genome) {
            ensure!(
                self.world.is_none(),
                bad_usage(anyhow!("{name} has its own rules; remove --world"))
            );
            let world = open(&self.genome)?;
            let cell = self.cell(&world)?.or_else(|| commonest(&world));
            let cell = cell.with_context(|| format!("{name} has no living bots"))?;
            if world.get(cell).and_then(Occupant::genome).is_none() {
                bail!("{name} has no bot at that place; `run --ticks 0 --bots F.csv` lists them");
            }
            return Ok((world, cell));
        }

        let home = open(self.world.as_deref().unwrap_or(Path::new("pond")))?;
        let (rules, size) = (home.habitat().rules(), home.size());
        let genome = match &*name {
            "-" => Genome::read(std::io::stdin(), rules).context("standard input")?,
            _ if is_typed => Genome::assemble(&name, rules)?,
            _ => Genome::read(open_input(&self.genome)?, rules).context(name.into_owned())?,
        };
        let mut cells =
            (size.cell(size.width() / 2, size.height() / 8)..size.area()).chain(0..size.area());
        let open = cells.find(|&cell| !home.ground().has_wall(size.place(cell)));
        let cell = self.cell(&home)?.or(open).context("the world is all wall")?;
        let bot = Occupant::Bot(Bot::founder(energy, 0, 0), &genome);
        Ok((World::staged(home.settings(), home.first_seed(), home.tick(), [(cell, bot)])?, cell))
    }

    fn cell(&self, world: &World) -> Result<Option<u32>> {
        let (Some((x, y)), size) = (self.at, world.size()) else { return Ok(None) };
        let is_inside = x < size.width() && y < size.height();
        ensure!(is_inside, bad_usage(anyhow!("--at {x},{y} is outside the {size} world")));
        Ok(Some(size.cell(x, y)))
    }
}

fn open(name: &Path) -> Result<World> {
    match Source::open(name)? {
        Source::Settings(settings) => World::new(*settings, 1),
        Source::Saved(world) => Ok(*world),
    }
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
