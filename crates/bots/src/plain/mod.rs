//! The plain engine: the rules with no tricks, which tests and benchmarks hold the fast one to.
//!
//! Each cell holds its bot and its whole genome, and each turn interprets one command at a time.

mod foresight;
mod view;

use std::ops::Range;

use anyhow::{Context, Result};
use bytemuck::TransparentWrapper;
use hashbrown::HashMap;

use crate::bot::{Bot, Occupant};
use crate::dice::Dice;
use crate::engine::Engine;
use crate::genome::Genes;
use crate::ground::Ground;
use crate::habitat::{Habitat, Size};
use crate::lattice::Side;
use crate::records::{Mutant, Records, Strain, Tally};
use crate::settings::Order;
pub use foresight::{Step, Turn};
use view::View;

/// The obviously right twin of [`Fast`](crate::Fast).
#[derive(Clone)]
pub struct Plain {
    size: Size,
    cells: Vec<Cell>,
    /// Each cell's genome, end to end, and the length of one.
    genes: Vec<u8>,
    length: usize,
    /// A cell and the serial number of what was in it, which tells if that has been eaten since.
    ring: Vec<(u32, u64)>,
    serials: u64,
    /// Where its first cell lies in the world. Only a patch for [`foresight`] is less than all of it.
    corner: (u32, u32),
    /// The serial number of the bot whose `turn` is noted. No bot has 0.
    followed: u64,
    turn: Turn,
    /// For each genome cell, whether any bot has read it, if that is being noted.
    reads: Option<Vec<bool>>,
    strains: u32,
    ledger: Ledger,
}

/// What the tick in play has done, for the world's records.
#[derive(Clone, Default)]
struct Ledger {
    tally: Tally,
    #[expect(clippy::vec_box, reason = "each goes into the register in its box")]
    mutants: Vec<Box<Mutant>>,
    joiners: Vec<Strain>,
    leavers: Vec<Strain>,
}

#[derive(Clone, Copy)]
struct Cell {
    content: Content,
    strain: Strain,
    serial: u64,
    /// The last tick in which the content acted, or was born.
    acted: u64,
}

#[derive(Clone, Copy)]
enum Content {
    Empty,
    Wall,
    Bot(Bot),
    Sinking,
    Resting,
}

/// What all the turns of a tick share.
#[derive(Clone, Copy)]
struct Stage<'a> {
    habitat: &'a Habitat,
    ground: &'a Ground,
    dice: Dice,
}

impl Plain {
    fn patch(size: Size, length: usize, corner: (u32, u32)) -> Result<Self> {
        let mut cells = Vec::new();
        cells.try_reserve_exact(size.area() as usize).context("too little memory for the world")?;
        cells.resize(
            size.area() as usize,
            Cell { content: Content::Empty, strain: Strain(0), serial: 0, acted: 0 },
        );
        let genes = size.zeroed(cells.len() * length)?.into();
        Ok(Self {
            size,
            cells,
            genes,
            length,
            ring: Vec::new(),
            serials: 0,
            corner,
            followed: 0,
            turn: Turn::default(),
            reads: None,
            strains: 0,
            ledger: Ledger::default(),
        })
    }

    /// Its own number for a column of the world, if it has that column.
    fn column(&self, x: u32, world: Size) -> Option<u32> {
        Some((x + world.width() - self.corner.0) % world.width())
            .filter(|&own| own < self.size.width())
    }

    /// Likewise for a row.
    fn line(&self, y: u32, world: Size) -> Option<u32> {
        Some((y + world.height() - self.corner.1) % world.height())
            .filter(|&own| own < self.size.height())
    }

    /// The world's number for one of its own cells.
    fn world_cell(&self, index: usize, world: Size) -> u32 {
        let (x, y) = self.size.place(index as u32);
        world.cell((x + self.corner.0) % world.width(), (y + self.corner.1) % world.height())
    }

    #[inline(always)]
    fn genome(&self, index: usize, length: usize) -> &Genes {
        Genes::wrap_ref(&self.genes[index * length..][..length])
    }

    /// Starts a strain.
    fn set_genome(&mut self, index: usize, genome: &Genes) {
        self.strains = self.strains.wrapping_add(1);
        self.cells[index].strain = Strain(self.strains);
        self.genes[index * self.length..][..self.length].copy_from_slice(genome.genes());
    }

    fn lattice_tick<const RICH: bool>(&mut self, stage: Stage) -> u64 {
        let Stage { habitat, dice, .. } = stage;
        let (rows, columns) = (Side::rows(habitat), Side::columns(habitat.size));
        let own =
            |class| columns.lines(class).filter_map(|x| self.column(x, habitat.size)).collect();
        let own_columns: Vec<Vec<u32>> = (0..columns.classes() as u8).map(own).collect();
        let mut turns = 0;
        for &row_class in &rows.order(dice, 0)[..rows.classes()] {
            for row in rows.lines(row_class) {
                let Some(y) = self.line(row, habitat.size) else { continue };
                for &column_class in &columns.order(dice, row)[..columns.classes()] {
                    for &x in &own_columns[usize::from(column_class)] {
                        turns += u64::from(View::<RICH>::new(self, stage, (x, y)).play());
                    }
                }
            }
        }
        turns
    }

    fn chain_tick<const RICH: bool>(&mut self, stage: Stage) -> u64 {
        let mut turns = 0;
        let next = Vec::with_capacity(self.ring.len());
        for (cell, serial) in std::mem::replace(&mut self.ring, next) {
            if self.is_in_ring(cell, serial) {
                let place = self.size.place(cell);
                let mut view = View::<RICH>::new(self, stage, place);
                turns += u64::from(view.play());
                let (child, now) = (view.child, view.now);
                self.ring.extend(child.map(|child| (child as u32, self.cells[child].serial)));
                self.ring.push((now as u32, serial));
            }
        }
        turns
    }

    fn is_in_ring(&self, cell: u32, serial: u64) -> bool {
        let cell = &self.cells[cell as usize];
        cell.serial == serial && matches!(cell.content, Content::Bot(..) | Content::Sinking)
    }

    fn fill(&mut self, cell: usize, content: Content, acted: u64) {
        self.serials += 1;
        self.cells[cell] = Cell { content, serial: self.serials, acted, ..self.cells[cell] };
    }
}

impl Engine for Plain {
    fn new(habitat: &Habitat) -> Result<Self> {
        Self::patch(habitat.size, habitat.rules.length(), (0, 0))
    }

    fn adopt(&mut self, _: &Habitat) {}

    fn get(&self, cell: u32) -> Option<Occupant<'_>> {
        match &self.cells[cell as usize].content {
            Content::Empty | Content::Wall => None,
            Content::Bot(bot) => Some(Occupant::Bot(*bot, self.genome(cell as usize, self.length))),
            Content::Sinking => Some(Occupant::Sinking),
            Content::Resting => Some(Occupant::Resting),
        }
    }

    fn put(&mut self, cell: u32, occupant: Occupant) {
        if self.get(cell).is_none() {
            self.fill(cell as usize, Content::Empty, 0);
        }
        self.cells[cell as usize].content = match occupant {
            Occupant::Bot(bot, genome) => {
                self.set_genome(cell as usize, genome);
                Content::Bot(bot)
            }
            Occupant::Sinking => Content::Sinking,
            Occupant::Resting => Content::Resting,
        };
    }

    fn put_clone(&mut self, cell: u32, bot: Bot, source: u32) {
        let (genome, strain) = (
            self.genome(source as usize, self.length).to_genome(),
            self.cells[source as usize].strain,
        );
        self.put(cell, Occupant::Bot(bot, &genome));
        self.cells[cell as usize].strain = strain;
    }

    fn strain(&self, cell: u32) -> Option<Strain> {
        let Cell { content, strain, .. } = self.cells[cell as usize];
        matches!(content, Content::Bot(_)).then_some(strain)
    }

    fn clear(&mut self, cell: u32) {
        self.cells[cell as usize].content = Content::Empty;
    }

    fn build_wall(&mut self, cell: u32) {
        self.cells[cell as usize].content = Content::Wall;
    }

    fn resting(&self) -> impl Iterator<Item = u32> {
        (0..self.size.area())
            .filter(|&cell| matches!(self.cells[cell as usize].content, Content::Resting))
    }

    fn occupants(&self, rows: Range<u32>) -> impl Iterator<Item = (u32, Occupant<'_>)> {
        (self.size.cell(0, rows.start)..self.size.cell(0, rows.end))
            .filter_map(|cell| Some((cell, self.get(cell)?)))
    }

    fn strains(&self) -> impl Iterator<Item = (&Genes, u32)> {
        let mut strains = HashMap::new();
        for (cell, strain) in
            (0..self.size.area()).filter_map(|cell| Some((cell, self.strain(cell)?)))
        {
            strains.entry(strain).or_insert((self.genome(cell as usize, self.length), 0)).1 += 1;
        }
        strains.into_values()
    }

    fn population(&self) -> u64 {
        (0..self.size.area()).filter_map(|cell| self.strain(cell)).count() as u64
    }

    fn ring(&self) -> Vec<u32> {
        let members = self.ring.iter().filter(|&&(cell, serial)| self.is_in_ring(cell, serial));
        members.map(|&(cell, _)| cell).collect()
    }

    fn set_ring(&mut self, ring: Vec<u32>) {
        self.ring = ring.into_iter().map(|cell| (cell, self.cells[cell as usize].serial)).collect();
    }

    fn tick(
        &mut self,
        habitat: &Habitat,
        ground: &Ground,
        dice: Dice,
        records: &mut Records,
    ) -> u64 {
        let stage = Stage { habitat, ground, dice };
        let turns = match (habitat.rules.order, habitat.is_rich) {
            (Order::Lattice, false) => self.lattice_tick::<false>(stage),
            (Order::Lattice, true) => self.lattice_tick::<true>(stage),
            (Order::Chain, false) => self.chain_tick::<false>(stage),
            (Order::Chain, true) => self.chain_tick::<true>(stage),
        };
        let Ledger { tally, mutants, joiners, leavers } = std::mem::take(&mut self.ledger);
        records.tally.add(tally);
        records.enter(mutants, joiners.into_iter(), leavers.into_iter());
        turns
    }

    fn grow(ground: &mut Ground, chance: u32, dice: Dice) {
        ground.grow_plainly(chance, dice);
    }
}
