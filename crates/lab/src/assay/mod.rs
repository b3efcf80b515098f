//! Trying genomes out, in a small world of their own.

mod duel;
mod scan;

use anyhow::{Result, ensure};
use pondlife_bots::{Bot, Engine, Fast, Genome, Occupant, Plain, Rules, Settings, Size, World};
use pondlife_io::grouped;
use xxhash_rust::xxh3::xxh3_64;

use crate::Tree;
pub use duel::Duel;
pub use scan::{Finding, Scan, ScanPlan, Verdict};

/// One cell in this many starts with a bot, which leaves room to show who breeds faster.
const SPARSENESS: usize = 16;
/// The ticks that corpses last where they would for ever. They would choke a small closed world, and
/// so favour whoever bred slowest.
const ROT: u32 = 100;
const MAX_AREA: u32 = 1 << 22;
/// The most bouts in an assay.
const MAX_BOUTS: u64 = 1_000_000;
/// The ticks between counts of who is left.
const ROUND: u64 = 16;

/// Open water or ground under some world's rules, in which children do not mutate and corpses rot.
#[derive(Clone, Debug)]
pub struct Arena {
    settings: Settings,
}

/// How a bout ended.
#[derive(Clone, Debug, PartialEq)]
struct Outcome {
    /// The bots of each side, at the last count that found any.
    bots: Vec<u64>,
    /// Whether they were alive at the end.
    has_survivors: bool,
    /// Whether any genome changed.
    has_mutants: bool,
}

impl Arena {
    /// With a `row`, the layer of the home world that lies round it. With none, that whole world to
    /// scale.
    pub fn new(home: &World, size: Size, row: Option<u32>) -> Result<Self> {
        ensure!(size.area() <= MAX_AREA, "an arena has at most {} cells", grouped(MAX_AREA));
        let height = home.size().height();
        ensure!(
            row.is_none_or(|row| row < height),
            "the depth must be one of the world's {height} rows"
        );
        let mut rules =
            Rules { mutation_rate: Default::default(), ..home.habitat().rules().clone() };
        if rules.organic_lifetime == 0 {
            rules.organic_lifetime = ROT;
        }
        match row.map(|row| home.habitat().depth_of(row)) {
            Some((row, depth)) => {
                let spare = depth.saturating_sub(size.height());
                rules.slice_above = row.saturating_sub(size.height() / 2).min(spare);
                rules.slice_below = spare - rules.slice_above;
            }
            None => {
                let scaled = |rows: u32| {
                    (u64::from(rows) * u64::from(size.height()) / u64::from(home.size().height()))
                        .min(Size::MAX_SIDE.into()) as u32
                };
                (rules.slice_above, rules.slice_below) =
                    (scaled(rules.slice_above), scaled(rules.slice_below));
            }
        }
        Ok(Self { settings: Settings::barren(size, rules) })
    }

    /// The row of the home world at which a genome does best, by a short trial at all depths.
    pub fn best_row(home: &World, genome: &Genome) -> Result<u32> {
        const TRIAL: u64 = 1000;
        let (height, size) =
            (home.size().height(), Size::new(16, home.size().height().min(256).into())?);
        let (mut world, mut row) =
            (Self::new(home, size, None)?.fill::<Fast>(&[*genome], 1)?.0, size.height() / 2);
        while world.population() > 0 {
            let mut bots = world.occupants().filter(|(_, held)| held.genome().is_some());
            row = bots
                .nth(world.population() as usize / 2)
                .map_or(row, |(cell, _)| size.place(cell).1);
            drop(bots);
            if world.tick() >= TRIAL {
                break;
            }
            (0..ROUND).for_each(|_| _ = world.step());
        }
        Ok(row * height / size.height())
    }

    /// Changes a setting, as [`Settings::set`] does.
    pub fn set(&mut self, key: &str, value: &str) -> Result<()> {
        let length = self.rules().length();
        self.settings.set(key, value)?;
        ensure!(self.rules().length() == length, "an arena keeps its world's `genome.length`");
        ensure!(
            self.settings.size()?.area() <= MAX_AREA,
            "an arena has at most {} cells",
            grouped(MAX_AREA)
        );
        Ok(())
    }

    /// What is played there.
    pub fn rules(&self) -> &Rules {
        self.settings.rules()
    }

    /// In a few words.
    pub fn describe(&self) -> Result<String> {
        let (size, Rules { slice_above, slice_below, .. }) = (self.settings.size()?, self.rules());
        let rows = format!(" at rows {slice_above} to {}", slice_above + size.height() - 1);
        Ok(format!("{size} cells{}", if slice_above + slice_below > 0 { &rows } else { "" }))
    }

    /// Lets the sides grow from equal numbers, until the time is up or one is left.
    fn bout(&self, sides: &[Genome], seed: u64, ticks: u64) -> Result<Outcome> {
        let (mut world, places) = self.fill::<Fast>(sides, seed)?;
        Ok(Self::play(&mut world, &places, sides, ticks))
    }

    /// The same, slowly, and for each genome cell whether it was ever read.
    fn traced_bout(&self, sides: &[Genome], seed: u64, ticks: u64) -> Result<(Outcome, Vec<bool>)> {
        let (mut world, places) = self.fill::<Plain>(sides, seed)?;
        world.cells_read();
        Ok((Self::play(&mut world, &places, sides, ticks), world.cells_read().to_vec()))
    }

    fn play(
        world: &mut World<impl Engine>,
        places: &[u32],
        sides: &[Genome],
        ticks: u64,
    ) -> Outcome {
        let mut tree = Tree::plant(world, Tree::PERSISTENCE);
        let side_of = |cell| {
            places.iter().position(|&place| place == cell).expect("a root was placed") % sides.len()
        };
        let roots: Vec<_> = tree.dynasties().map(|(cell, _)| (cell, side_of(cell))).collect();
        let mut bots = Vec::new();
        while world.population() > 0 {
            bots = vec![0; sides.len()];
            for (cell, descendants) in tree.dynasties() {
                roots
                    .iter()
                    .filter(|root| root.0 == cell)
                    .for_each(|&(_, side)| bots[side] += descendants);
            }
            if world.tick() == ticks
                || sides.len() > 1 && bots.iter().filter(|&&bots| bots > 0).count() == 1
            {
                break;
            }
            for _ in 0..ROUND.min(ticks - world.tick()) {
                world.step();
                tree.follow(world);
            }
        }
        Outcome {
            bots,
            has_survivors: world.population() > 0,
            has_mutants: tree.arisen() > sides.len() as u64,
        }
    }

    /// The world at tick 0, and the cells that the sides were dealt in turn. Those depend on the
    /// seed alone.
    fn fill<E: Engine>(&self, sides: &[Genome], seed: u64) -> Result<(World<E>, Vec<u32>)> {
        let ground: World = World::staged(self.settings.clone(), seed, 0, [])?;
        let (size, rules) = (ground.size(), self.rules());
        let mut places: Vec<u32> =
            (0..size.area()).filter(|&cell| !ground.ground().has_wall(size.place(cell))).collect();
        places.sort_by_cached_key(|&cell| draw([seed, cell.into(), 0]));
        places.truncate(places.len() / SPARSENESS / sides.len() * sides.len());
        ensure!(!places.is_empty(), "{} genomes do not fit in {size} cells", sides.len());
        let half = u64::from(rules.energy_max.unsigned_abs()).div_ceil(2);
        let founders = places.iter().zip(sides.iter().cycle()).map(|(&cell, genome)| {
            // Bots that started alike would all bud at once.
            let roll = draw([seed, cell.into(), 1]);
            let energy = (half.div_ceil(2) + (roll >> 8) % half) as i16;
            (cell, Occupant::Bot(Bot::founder(energy, 0, roll as u8 % 8), genome))
        });
        Ok((World::staged(self.settings.clone(), seed, 0, founders)?, places))
    }
}

impl Outcome {
    fn share(&self, side: usize) -> f64 {
        self.bots[side] as f64 / self.bots.iter().sum::<u64>() as f64
    }
}

fn check_bouts(factors: [u64; 2]) -> Result<()> {
    let bouts = factors[0].saturating_mul(factors[1]);
    ensure!(
        (1..=MAX_BOUTS).contains(&bouts),
        "a scan or a duel has from 1 to {} bouts, not {}",
        grouped(MAX_BOUTS),
        grouped(bouts)
    );
    Ok(())
}

/// A random number that depends only on these.
fn draw(keys: [u64; 3]) -> u64 {
    xxh3_64(keys.map(u64::to_le_bytes).as_flattened())
}
