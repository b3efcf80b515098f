//! One number for each cell of a world.

use std::ops::Range;

use pondlife_bots::{Bot, Engine, Occupant, World};
use rayon::prelude::*;

/// What the number is. Where there is no such thing, it is 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    /// 1 for a bot, 2 for sinking matter, 3 for resting matter and 4 for a wall.
    Kind,
    /// A bot's energy.
    Energy,
    /// Its minerals.
    Minerals,
    /// Its age.
    Age,
    /// The way that it faces.
    Facing,
    /// Its main food, counted from 1 in the order of [`Food::ALL`](pondlife_bots::Food::ALL).
    Food,
    /// 1 for grass.
    Grass,
    /// The strength of a mark.
    Marks,
}

impl Field {
    /// Every field.
    pub const ALL: [Self; 8] = [
        Self::Kind,
        Self::Energy,
        Self::Minerals,
        Self::Age,
        Self::Facing,
        Self::Food,
        Self::Grass,
        Self::Marks,
    ];

    /// What users call it.
    pub fn name(self) -> &'static str {
        ["kind", "energy", "minerals", "age", "facing", "food", "grass", "marks"][self as usize]
    }

    /// Writes it into zeros, one for each cell.
    pub fn fill<T: TryFrom<u32> + Default + Send>(
        self,
        world: &World<impl Engine>,
        cells: &mut [T],
    ) {
        let (size, ground, number) =
            (world.size(), world.ground(), |value: u32| T::try_from(value).unwrap_or_default());
        let reads_ground =
            matches!(self, Self::Grass | Self::Marks) || self == Self::Kind && ground.walls() > 0;
        cells.par_chunks_mut(size.cell(0, size.band()) as usize).enumerate().for_each(
            |(band, cells)| {
                let top = band as u32 * size.band();
                for (y, row) in
                    (top..).zip(cells.chunks_mut(size.width() as usize)).filter(|_| reads_ground)
                {
                    for (x, cell) in (0..).zip(row) {
                        *cell = number(match self {
                            Self::Grass => ground.has_grass((x, y)).into(),
                            Self::Marks => ground.mark((x, y)).into(),
                            _ => 4 * u32::from(ground.has_wall((x, y))),
                        });
                    }
                }
                let rows = top..top + size.band();
                // A loop for each field, so that none loads more of a bot than it shows.
                match self {
                    Self::Kind => paint(world, rows, cells, |held| match held {
                        Occupant::Bot(..) => 1,
                        Occupant::Sinking => 2,
                        Occupant::Resting => 3,
                    }),
                    Self::Energy => {
                        paint(world, rows, cells, of_bot(|bot| bot.vitals.energy as u32))
                    }
                    Self::Minerals => {
                        paint(world, rows, cells, of_bot(|bot| bot.vitals.minerals as u32))
                    }
                    Self::Age => paint(world, rows, cells, of_bot(|bot| bot.age(world.tick()))),
                    Self::Facing => {
                        paint(world, rows, cells, of_bot(|bot| bot.vitals.facing.into()))
                    }
                    Self::Food => {
                        paint(world, rows, cells, of_bot(|bot| bot.main_food() as u32 + 1))
                    }
                    Self::Grass | Self::Marks => {}
                }
            },
        );
    }
}

/// Writes a number for each occupant of some rows into the cells of those rows.
fn paint<T: TryFrom<u32> + Default>(
    world: &World<impl Engine>,
    rows: Range<u32>,
    cells: &mut [T],
    number: impl Fn(Occupant) -> u32,
) {
    let first = world.size().cell(0, rows.start);
    world.occupants_in(rows).for_each(|(cell, held)| {
        cells[(cell - first) as usize] = T::try_from(number(held)).unwrap_or_default();
    });
}

fn of_bot(number: impl Fn(Bot) -> u32) -> impl Fn(Occupant) -> u32 {
    move |held| if let Occupant::Bot(bot, _) = held { number(bot) } else { 0 }
}
