//! Tick 0: the ground is laid, and the founders are placed.

use anyhow::{Result, ensure};
use pondlife_io::{available_memory, grouped};

use super::World;
use crate::bot::Occupant;
use crate::dice::{Dice, Purpose};
use crate::engine::Engine;
use crate::genome::Genome;
use crate::settings::Placing;

/// So few are not worth asking the system about its memory.
const FEW_GENOMES: u64 = 100_000;
/// What a distinct genome takes, with room for its store to grow.
const BYTES_PER_GENE: u64 = 12;

impl<E: Engine> World<E> {
    /// Builds the map's walls, and sows the first grass.
    pub(super) fn lay_ground(&mut self) {
        let (size, dice, cover) =
            (self.size(), Dice::new(self.history.seed, 0), self.habitat.rules.grass_cover);
        let map = &self.history.settings.walls;
        for cell in (0..size.area()).take_while(|_| cover.scaled() > 0 || !map.is_empty()) {
            let has_grass = cover.happens(dice.roll(cell, Purpose::Sowing, 0));
            self.ground.lay(size.place(cell), has_grass, map.covers(size.place(cell), size));
        }
        self.build_walls();
    }

    /// Tells the engine of the ground's walls.
    pub(crate) fn build_walls(&mut self) {
        let size = self.size();
        let cells = 0..if self.ground.walls() > 0 { size.area() } else { 0 };
        cells
            .filter(|&cell| self.ground.has_wall(size.place(cell)))
            .for_each(|cell| self.engine.build_wall(cell));
    }

    /// Places the founders: first those that have a place, then the scattered ones.
    pub(super) fn found(&mut self) -> Result<()> {
        let (size, dice) = (self.size(), Dice::new(self.seed, 0));
        let mut founders = self.history.settings.founders.clone();
        founders.sort_by_key(|founder| matches!(founder.placing, Placing::Scattered(_)));
        let total: u64 = founders.iter().map(|founder| u64::from(founder.placing.count())).sum();
        ensure!(
            total + self.ground.walls() <= size.area().into(),
            "{} founders do not fit in {size} cells{}",
            grouped(total),
            if self.ground.walls() > 0 { " with those walls" } else { "" }
        );
        let distinct = founders.iter().filter(|founder| founder.genome.is_none());
        let distinct: u64 = distinct.map(|founder| u64::from(founder.placing.count())).sum();
        ensure!(
            distinct < FEW_GENOMES
                || distinct * self.habitat.rules.length() as u64 * BYTES_PER_GENE
                    < available_memory(),
            "there is too little memory for {} random founders; ask for fewer",
            grouped(distinct)
        );
        let mut random_cells = (0u64..).map(|n| {
            let roll = dice.roll(n as u32, Purpose::FounderPlace, (n >> 32) as u32);
            ((u64::from(roll) * u64::from(size.area())) >> 32) as u32
        });
        self.records.tally.placed = total;
        for founder in &founders {
            let mut first_cell = None;
            for _ in 0..founder.placing.count() {
                let cell = if let Placing::At(x, y) = founder.placing {
                    let (x, y) = (x.along(size.width()), y.along(size.height()));
                    let is_inside = x < size.width() && y < size.height();
                    ensure!(
                        is_inside,
                        "the founder at x = {x}, y = {y} is outside the {size} world"
                    );
                    let cell = size.cell(x, y);
                    ensure!(self.get(cell).is_none(), "two founders are both at x = {x}, y = {y}");
                    ensure!(
                        self.is_free(cell),
                        "the founder at x = {x}, y = {y} is in a wall; move it, or scatter some with `count`"
                    );
                    cell
                } else {
                    random_cells.find(|&cell| self.is_free(cell)).expect("an endless search")
                };
                let genome = founder
                    .genome
                    .unwrap_or_else(|| Genome::random(self.habitat.rules.length(), dice, cell));
                self.place(cell, Occupant::Bot(founder.bot, &genome), first_cell)?;
                first_cell = founder.genome.map(|_| first_cell.unwrap_or(cell));
            }
        }
        Ok(())
    }
}
