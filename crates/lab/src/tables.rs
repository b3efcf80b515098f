//! CSV for pandas, R and spreadsheets. Every field is a number or a fixed word, so none is quoted.

use std::io::{self, Write};

use hashbrown::HashMap;
use pondlife_bots::{Engine, Occupant, Vitals, World};

use crate::Statistics;

/// [`Statistics`] over time, a row each.
pub struct StatisticsTable<W>(W);

impl<W: Write> StatisticsTable<W> {
    /// Writes the header.
    pub fn new(mut out: W) -> io::Result<Self> {
        let names: Vec<_> =
            Statistics::default().columns().into_iter().map(|(name, _)| name).collect();
        writeln!(out, "{}", names.join(","))?;
        Ok(Self(out))
    }

    /// Writes a row.
    pub fn add(&mut self, row: &Statistics) -> io::Result<()> {
        let values: Vec<_> = row.columns().iter().map(|(_, value)| value.to_string()).collect();
        writeln!(self.0, "{}", values.join(","))
    }

    /// Gives the writer back.
    pub fn finish(self) -> W {
        self.0
    }
}

/// Writes a row for each occupied cell.
pub fn write_occupants(world: &World<impl Engine>, mut out: impl Write) -> io::Result<()> {
    writeln!(out, "x,y,kind,energy,minerals,pointer,facing,genome,age,food,red,green,blue")?;
    // Neighbours share genomes, and a genome is most of a row's text.
    let mut texts = HashMap::new();
    for (cell, occupant) in world.occupants() {
        let (x, y) = world.size().place(cell);
        match occupant {
            Occupant::Sinking => writeln!(out, "{x},{y},sinking,,,,,,,,,,")?,
            Occupant::Resting => writeln!(out, "{x},{y},resting,,,,,,,,,,")?,
            Occupant::Bot(bot, genome) => {
                if texts.len() > 50_000 {
                    texts.clear();
                }
                let genome = texts.entry(genome).or_insert_with(|| genome.to_string());
                let Vitals { energy, minerals, pointer, facing, .. } = bot.vitals;
                let (age, food) = (bot.age(world.tick()), bot.main_food().name());
                let [red, green, blue] = bot.colour();
                writeln!(
                    out,
                    "{x},{y},bot,{energy},{minerals},{pointer},{facing},{genome},{age},{food},{red},{green},{blue}"
                )?;
            }
        }
    }
    Ok(())
}
