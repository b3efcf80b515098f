//! A world at one tick, in a few numbers.

use std::ops::Range;

use hashbrown::HashMap;
use pondlife_bots::{Bot, Death, Engine, Food, Occupant, Rules, Tally, World};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::colonies::{Colony, Member, Patches, Row};

/// Thinner bands would be mostly seam.
const LEAST_BAND: u32 = 16;

/// Counts over the whole world.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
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
    /// The entropy of the bots' genomes, in bits.
    pub shannon: f64,
    /// How many [`colonies`](crate::colonies) there are.
    pub colonies: u64,
    /// The bots in them.
    pub colonists: u64,
    /// The bots in the largest.
    pub largest_colony: u64,
    /// Bots that live only on what others share.
    pub parasites: u64,
    /// Births, deaths and meals since tick 0.
    pub tally: Tally,
}

/// Whether a bot has had nothing but gifts lately, and has outlived what it was born with.
pub(crate) fn is_parasite(bot: &Bot, rules: &Rules, tick: u64) -> bool {
    let has_outlived =
        || u64::from(bot.age(tick)) * rules.energy_upkeep as u64 > rules.energy_max as u64;
    bot.lives_only_on(Food::Shared) && has_outlived()
}

/// Shannon's, in bits, to six decimals.
pub(crate) fn entropy(counts: impl Iterator<Item = u64>) -> f64 {
    // Whole numbers add up to the same in any order.
    let weighted = |count: u64| (count as f64 * (count.max(1) as f64).log2() * 1e8) as u128;
    let (total, sum) =
        counts.fold((0, 0), |(total, sum), count| (total + count, sum + weighted(count)));
    let bits = (weighted(total) - sum.min(weighted(total))) as f64 / total.max(1) as f64;
    (bits / 100.0).round() / 1e6
}

/// All that takes a look at each cell.
pub(crate) fn survey(world: &World<impl Engine>) -> (Statistics, Vec<Colony>) {
    let (habitat, band) = (world.habitat(), world.size().band().max(LEAST_BAND));
    let tops = (0..world.size().height()).into_par_iter().step_by(band as usize);
    let (counts, patches) = tops
        .map(|top| Statistics::of_rows(world, top..top + band))
        .reduce(Default::default, |a, b| (a.0.plus(b.0), a.1.plus(b.1, habitat)));
    (counts, patches.finish(habitat))
}

impl Statistics {
    /// Counts, in time that follows the occupied cells.
    pub fn of(world: &World<impl Engine>) -> Self {
        let diversity = || {
            let mut bots = HashMap::new();
            world
                .strains()
                .for_each(|(genome, more)| *bots.entry(genome).or_insert(0) += u64::from(more));
            (bots.len() as u64, entropy(bots.into_values()))
        };
        let ((counts, colonies), (genomes, shannon)) = rayon::join(|| survey(world), diversity);
        Self {
            tick: world.tick(),
            genomes,
            grass: world.ground().grass(),
            shannon,
            colonies: colonies.len() as u64,
            colonists: colonies.iter().map(|colony| u64::from(colony.bots)).sum(),
            largest_colony: colonies.first().map_or(0, |colony| colony.bots.into()),
            tally: *world.tally(),
            ..counts
        }
    }

    /// Each number, under the name that tables give it.
    pub fn columns(&self) -> Vec<(String, f64)> {
        let named = |counts: &[(&str, u64)]| {
            Vec::from_iter(counts.iter().map(|&(name, count)| (name.to_owned(), count as f64)))
        };
        let each = |prefix: &str, names: &[&str], counts: &[u64]| {
            let column = |(name, &count)| (format!("{prefix}_{name}"), count as f64);
            Vec::from_iter(names.iter().zip(counts).map(column))
        };
        let (foods, tally) = (Food::ALL.map(Food::name), &self.tally);
        [
            named(&[
                ("tick", self.tick),
                ("population", self.population),
                ("organic", self.organic),
                ("deep", self.deep),
            ]),
            each("diet", &foods, &self.diet),
            named(&[("genomes", self.genomes)]),
            vec![("kin_contact".to_owned(), (self.kin_contact() * 1e6).round() / 1e6)],
            named(&[
                ("contacts", self.contacts),
                ("energy", self.energy),
                ("minerals", self.minerals),
                ("grass", self.grass),
            ]),
            vec![("shannon".to_owned(), self.shannon)],
            named(&[
                ("colonies", self.colonies),
                ("colonists", self.colonists),
                ("largest_colony", self.largest_colony),
                ("parasites", self.parasites),
                ("placed", tally.placed),
                ("births", tally.births),
                ("mutants", tally.mutants),
            ]),
            each("deaths", &Death::ALL.map(Death::name), &tally.deaths),
            each("gained", &foods, &tally.gains),
        ]
        .concat()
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
            parasites: self.parasites + other.parasites,
            ..self
        }
    }

    fn of_rows(world: &World<impl Engine>, rows: Range<u32>) -> (Self, Patches<'_>) {
        let (size, habitat) = (world.size(), world.habitat());
        let (mut counts, mut patches, mut row) = <(Self, Patches, Row)>::default();
        for y in rows {
            world.occupants_in(y..y + 1).for_each(|(cell, occupant)| {
                let Occupant::Bot(bot, genome) = occupant else {
                    counts.organic += 1;
                    return;
                };
                let food = bot.main_food();
                counts.diet[food as usize] += 1;
                counts.energy += bot.vitals.energy as u64;
                counts.minerals += bot.vitals.minerals as u64;
                if food == Food::Shared && is_parasite(&bot, habitat.rules(), world.tick()) {
                    counts.parasites += 1;
                }
                row.bots.push(Member { x: cell - size.cell(0, y), genome, label: 0 });
            });
            if !row.bots.is_empty() {
                counts.population += row.bots.len() as u64;
                counts.deep += if 2 * y >= size.height() { row.bots.len() as u64 } else { 0 };
                row.y = y;
                let (contacts, kin) = patches.add(&mut row, habitat);
                counts.contacts += contacts;
                counts.kin_contacts += kin;
            }
        }
        (counts, patches)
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
            // Five of one genome, and two others.
            shannon: 1.148835,
            tally: Tally { placed: 7, ..Tally::default() },
            ..Statistics::default()
        };
        assert_eq!(Statistics::of(&world), expected);
        assert_eq!(expected.kin_contact(), 0.5);
    }
}
