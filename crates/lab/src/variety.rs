//! The commonest genomes of a world.

use hashbrown::HashMap;
use pondlife_bots::{Engine, Food, Genome, Occupant, World};

/// All the bots that have one genome.
#[derive(Clone, Debug)]
pub struct Variety {
    /// That genome.
    pub genome: Genome,
    /// How many they are.
    pub bots: u32,
    /// The cell of the middle one, counted from the top.
    pub cell: u32,
    /// The main food of most of them.
    pub food: Food,
}

/// Up to `most` varieties, commonest first. With `apart`, none is kin to a commoner one.
pub fn varieties(world: &World<impl Engine>, most: usize, apart: bool) -> Vec<Variety> {
    let mut bots = HashMap::new();
    world.strains().for_each(|(genome, more)| *bots.entry(genome).or_insert(0) += more);
    let mut ranking: Vec<_> = bots.into_iter().collect();
    ranking.sort_unstable_by_key(|&(genome, bots)| (!bots, genome.genes()));

    let (rules, mut chosen) = (world.habitat().rules(), Vec::<Variety>::new());
    for (genome, bots) in ranking {
        if chosen.len() == most {
            break;
        } else if apart && chosen.iter().any(|commoner| rules.are_kin(&commoner.genome, genome)) {
            continue;
        }
        let (mut cells, mut diets) = (Vec::new(), [0u32; Food::ALL.len()]);
        for (cell, occupant) in world.occupants() {
            if let Occupant::Bot(bot, own) = occupant
                && own == genome
            {
                cells.push(cell);
                diets[bot.main_food() as usize] += 1;
            }
        }
        let food = Food::ALL
            .into_iter()
            .min_by_key(|&food| !diets[food as usize])
            .expect("there are foods");
        chosen.push(Variety {
            genome: genome.to_genome(),
            bots,
            cell: cells[cells.len() / 2],
            food,
        });
    }
    chosen
}
