//! A world at one tick, in a few numbers.

use std::ops::Range;

use hashbrown::HashSet;
use pondlife_bots::{Engine, Food, Genes, Occupant, World};
use rayon::prelude::*;

/// Counts over the whole world.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Statistics {
    /// When they were taken.
    pub tick: u64,
    /// Living bots.
    pub population: u64,
    /// Pieces of organic matter, sinking or at rest.
    pub organic: u64,
    /// Bots in the lower half.
    pub deep: u64,
    /// Bots by main food, in the order of [`Food::ALL`].
    pub diet: [u64; Food::ALL.len()],
    /// Distinct genomes.
    pub genomes: u64,
    /// East-west pairs of adjacent bots, those across the joined edges included.
    pub contacts: u64,
    /// How many of those pairs are kin.
    pub kin_contacts: u64,
    /// The energy of all bots together.
    pub energy: u64,
    /// The minerals of all bots together.
    pub minerals: u64,
    /// Cells with grass.
    pub grass: u64,
}

impl Statistics {
    /// Counts, in time that follows the occupied cells.
    pub fn of(world: &World<impl Engine>) -> Self {
        let size = world.size();
        let bands = (0..size.height()).into_par_iter().step_by(size.band() as usize);
        let (counts, genomes) = rayon::join(
            || {
                bands
                    .map(|top| Self::of_rows(world, top..top + size.band()))
                    .reduce(Self::default, Self::plus)
            },
            || world.genomes().collect::<HashSet<_>>().len() as u64,
        );
        Self { tick: world.tick(), genomes, grass: world.ground().grass(), ..counts }
    }

    fn plus(self, other: Self) -> Self {
        Self {
            population: self.population + other.population,
            organic: self.organic + other.organic,
            deep: self.deep + other.deep,
            diet: std::array::from_fn(|food| self.diet[food] + other.diet[food]),
            contacts: self.contacts + other.contacts,
            kin_contacts: self.kin_contacts + other.kin_contacts,
            energy: self.energy + other.energy,
            minerals: self.minerals + other.minerals,
            ..self
        }
    }

    fn of_rows(world: &World<impl Engine>, rows: Range<u32>) -> Self {
        let (size, rules, mut counts) = (world.size(), world.habitat().rules(), Self::default());
        let mut west: Option<(u32, &Genes)> = None;
        world.occupants_in(rows).for_each(|(cell, occupant)| {
            let Occupant::Bot(bot, genome) = occupant else {
                counts.organic += 1;
                return;
            };
            let (x, y) = size.place(cell);
            counts.population += 1;
            counts.deep += u64::from(2 * y >= size.height());
            counts.diet[bot.main_food() as usize] += 1;
            counts.energy += bot.vitals.energy as u64;
            counts.minerals += bot.vitals.minerals as u64;
            let neighbour = match (x, west.replace((cell, genome))) {
                (0, _) => world.get(size.cell(size.width() - 1, y)).and_then(Occupant::genome),
                (_, west) => west.filter(|&(west, _)| west + 1 == cell).map(|(_, genome)| genome),
            };
            if let Some(other) = neighbour {
                counts.contacts += 1;
                counts.kin_contacts += u64::from(rules.are_kin(genome, other));
            }
        });
        counts
    }

    /// The share of contacts that are between kin, or 0 if there are none.
    pub fn kin_contact(&self) -> f64 {
        self.kin_contacts as f64 / self.contacts.max(1) as f64
    }

    /// The bots whose main food this is.
    pub fn living_on(&self, food: Food) -> u64 {
        self.diet[food as usize]
    }
}

#[cfg(test)]
mod tests {
    use pondlife_bots::{Bot, Genome, Settings, Size};

    use super::*;

    #[test]
    fn a_small_world_is_counted_right() {
        let mut settings = Settings::built_in("pond").unwrap();
        settings.resize(Size::new(8, 9).unwrap());
        let [a, near_a, far] =
            [&[][..], &[1], &[2, 2]].map(|genes| Genome::new(genes, 23).unwrap());
        let bot = |genome| Occupant::Bot(Bot::founder(10, 2, 0), genome);
        let cells = [
            // Row 0: kin across the joined edges, and strangers side by side.
            (0, bot(&a)),
            (1, bot(&far)),
            (7, bot(&near_a)),
            // The next cell by number, but not a neighbour.
            (8, bot(&a)),
            (9, Occupant::Sinking),
            (10, bot(&a)),
            // Row 4 of 9 is not yet the lower half; row 5 is.
            (32, bot(&a)),
            (40, bot(&a)),
            (71, Occupant::Resting),
        ];
        let world: World = World::staged(settings, 1, 5, cells).unwrap();
        let expected = Statistics {
            tick: 5,
            population: 7,
            organic: 2,
            deep: 1,
            diet: [7, 0, 0, 0, 0, 0],
            genomes: 3,
            contacts: 2,
            kin_contacts: 1,
            energy: 70,
            minerals: 14,
            grass: 0,
        };
        assert_eq!(Statistics::of(&world), expected);
        assert_eq!(expected.kin_contact(), 0.5);
    }
}
