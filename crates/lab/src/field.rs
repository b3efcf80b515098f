//! One number for each cell of a world.

use pondlife_bots::{Engine, Occupant, World};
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
        let is_on_ground = matches!(self, Self::Grass | Self::Marks);
        let reads_ground = is_on_ground || self == Self::Kind && ground.walls() > 0;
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
                world
                    .occupants_in(top..if is_on_ground { top } else { top + size.band() })
                    .for_each(|(cell, occupant)| {
                        cells[(cell - size.cell(0, top)) as usize] =
                            number(self.of(occupant, world.tick()));
                    });
            },
        );
    }

    #[inline(always)]
    fn of(self, occupant: Occupant, tick: u64) -> u32 {
        match (self, occupant) {
            (Self::Kind, Occupant::Bot(..)) => 1,
            (Self::Kind, Occupant::Sinking) => 2,
            (Self::Kind, Occupant::Resting) => 3,
            (Self::Energy, Occupant::Bot(bot, _)) => bot.vitals.energy as u32,
            (Self::Minerals, Occupant::Bot(bot, _)) => bot.vitals.minerals as u32,
            (Self::Age, Occupant::Bot(bot, _)) => bot.age(tick),
            (Self::Facing, Occupant::Bot(bot, _)) => bot.vitals.facing.into(),
            (Self::Food, Occupant::Bot(bot, _)) => bot.main_food() as u32 + 1,
            _ => 0,
        }
    }
}
