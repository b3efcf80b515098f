//! Which commands bots run and where they aim them, from a sample of their next turns.

use std::io::{self, Write};

use anyhow::Result;
use pondlife_bots::{Command, Engine, Step, World};
use rayon::prelude::*;

/// The most bots in a sample.
const SAMPLE: usize = 1000;

/// Counts over the sampled turns.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Usage {
    /// How many turns were sampled.
    pub turns: u64,
    /// For each of [`Command::ALL`], the times that it was run.
    pub commands: Vec<u64>,
    /// Likewise, the times that it was aimed each way, clockwise from up.
    pub aims: Vec<[u64; 8]>,
}

impl Usage {
    /// The names of the directions.
    pub const DIRECTIONS: [&str; 8] =
        ["up", "up-right", "right", "down-right", "down", "down-left", "left", "up-left"];

    /// Samples bots evenly from those whose column and row are wanted.
    pub fn of(world: &World<impl Engine>, is_wanted: impl Fn(u32, u32) -> bool) -> Result<Self> {
        let bots =
            world.occupants().filter(|(_, held)| held.genome().is_some()).map(|(cell, _)| cell);
        let is_inside = |&cell: &u32| {
            let (x, y) = world.size().place(cell);
            is_wanted(x, y)
        };
        let cells: Vec<u32> = bots.filter(is_inside).collect();
        let sample = cells.len().min(SAMPLE);
        let turn =
            |index: usize| world.rehearse(cells[(2 * index + 1) * cells.len() / (2 * sample)], 1);
        let turns: Vec<Vec<Step>> = (0..sample).into_par_iter().map(turn).collect::<Result<_>>()?;

        let (commands, aims) = (vec![0; Command::ALL.len()], vec![[0; 8]; Command::ALL.len()]);
        let mut usage = Self { turns: sample as u64, commands, aims };
        for step in turns.iter().flatten() {
            usage.commands[step.command as usize] += 1;
            step.aim
                .inspect(|aim| usage.aims[step.command as usize][usize::from(aim.number())] += 1);
        }
        Ok(usage)
    }

    /// The commands that were run, with their counts and aims, commonest first.
    pub fn ranking(&self) -> Vec<(Command, u64, [u64; 8])> {
        let row = |&command: &Command| {
            (command, self.commands[command as usize], self.aims[command as usize])
        };
        let mut rows: Vec<_> =
            Command::ALL.iter().map(row).filter(|&(_, runs, _)| runs > 0).collect();
        rows.sort_by_key(|&(_, runs, _)| !runs);
        rows
    }

    /// A row for each command that was run, and a column for each direction.
    pub fn write_csv(&self, mut out: impl Write) -> io::Result<()> {
        writeln!(
            out,
            "command,turns_sampled,runs,{}",
            Self::DIRECTIONS.join(",").replace('-', "_")
        )?;
        self.ranking().into_iter().try_for_each(|(command, runs, aims)| {
            let aims =
                aims.map(|times| if command.aims() { times.to_string() } else { String::new() });
            writeln!(out, "{},{},{runs},{}", command.name(), self.turns, aims.join(","))
        })
    }
}
