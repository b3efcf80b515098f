//! Keeping an eye on one bot until it dies.

use anyhow::{Context, Result};
use pondlife_bots::{Bot, Death, Engine, Genome, Occupant, Turn, World};

/// The turns that are rehearsed, to have an idea of a bot's habits before it has been watched.
const REHEARSAL: u64 = 200;

/// One bot, from tick to tick.
#[derive(Clone, Debug)]
pub struct Follower {
    /// Where it is, or where it died.
    pub cell: u32,
    /// As it was last seen alive.
    pub bot: Bot,
    /// Its genome, which a flare can change.
    pub genome: Genome,
    /// When it was last seen alive, or when it died.
    pub tick: u64,
    /// How often each genome cell has run: in a rehearsal on a copy of its surroundings when it was
    /// picked, and in every turn since.
    pub runs: Vec<u32>,
    /// The children that it has had since it was picked.
    pub children: u32,
    /// Its last turn.
    pub last: Option<Turn>,
    /// Its next turn, or how it died.
    pub next: Result<Turn, Death>,
}

impl Follower {
    /// Picks the bot in `cell`.
    pub fn new(world: &World<impl Engine>, cell: u32) -> Result<Self> {
        let (bot, genome) = living(world, cell).context("there is no bot in that cell")?;
        let (next, runs) = (Ok(world.foresee(cell)?), rehearsed(world, cell)?);
        Ok(Self { cell, bot, genome, tick: world.tick(), runs, children: 0, last: None, next })
    }

    /// Catches up with the world, after each tick and each intervention.
    pub fn update(&mut self, world: &World<impl Engine>) -> Result<()> {
        let Ok(turn) = self.next.clone() else { return Ok(()) };
        if std::mem::replace(&mut self.tick, world.tick()) != world.tick() {
            for step in &turn.steps {
                let runs = &mut self.runs[usize::from(step.at)];
                (*runs, self.bot.vitals, self.bot.mind) =
                    (runs.saturating_add(1), step.after, step.mind);
            }
            self.children += u32::from(turn.child.is_some());
            self.cell = turn.cell;
            if let Some(death) = self.last.insert(turn).death {
                self.next = Err(death);
                return Ok(());
            }
        }
        let is_same = |(bot, _): &(Bot, Genome)| bot.age(self.tick) == self.bot.age(self.tick);
        let Some((bot, genome)) = living(world, self.cell).filter(is_same) else {
            self.next = Err(Death::Brushed);
            return Ok(());
        };
        if std::mem::replace(&mut self.genome, genome) != genome {
            self.runs = rehearsed(world, self.cell)?;
        }
        (self.bot, self.next) = (bot, Ok(world.foresee(self.cell)?));
        Ok(())
    }
}

fn rehearsed(world: &World<impl Engine>, cell: u32) -> Result<Vec<u32>> {
    let mut runs = vec![0; world.habitat().rules().length()];
    world.rehearse(cell, REHEARSAL)?.iter().for_each(|step| runs[usize::from(step.at)] += 1);
    Ok(runs)
}

fn living(world: &World<impl Engine>, cell: u32) -> Option<(Bot, Genome)> {
    let Occupant::Bot(bot, genome) = world.get(cell)? else { return None };
    Some((bot, genome.to_genome()))
}
