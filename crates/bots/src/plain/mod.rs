//! The plain engine: the rules with no tricks, which tests and benchmarks hold the fast one to.
//!
//! Each cell holds its bot and its whole genome, and each turn interprets one command at a time.

mod foresight;

use std::ops::Range;

use anyhow::{Context, Result};

use crate::bot::{Bot, Occupant, Past, Vitals};
use crate::commands::Command;
use crate::dice::Dice;
use crate::engine::Engine;
use crate::genome::Genome;
use crate::habitat::{Direction, Habitat, Size, Stratum};
use crate::lattice::Side;
use crate::settings::Order;
use crate::turn::{self, Death, Sight, Window};
pub use foresight::{Step, Turn};

/// The obviously right twin of [`Fast`](crate::Fast).
#[derive(Clone)]
pub struct Plain {
    size: Size,
    cells: Vec<Cell>,
    /// A cell and the serial number of what was in it, which tells if that has been eaten since.
    ring: Vec<(u32, u64)>,
    serials: u64,
    /// Where its first cell lies in the world. Only a patch for [`foresight`] is less than all of it.
    corner: (u32, u32),
    /// The serial number of the bot whose `turn` is noted. No bot has 0.
    followed: u64,
    turn: Turn,
}

#[derive(Clone, Copy)]
struct Cell {
    content: Content,
    serial: u64,
    /// The last tick in which the content acted, or was born.
    acted: u64,
}

#[derive(Clone, Copy)]
enum Content {
    Empty,
    Bot(Bot, Genome),
    Sinking,
    Resting,
}

impl Plain {
    fn patch(size: Size, corner: (u32, u32)) -> Result<Self> {
        let mut cells = Vec::new();
        cells.try_reserve_exact(size.area() as usize).context("too little memory for the world")?;
        cells.resize(size.area() as usize, Cell { content: Content::Empty, serial: 0, acted: 0 });
        let turn = Turn { steps: Vec::new(), child: None, cell: 0, death: None };
        Ok(Self { size, cells, ring: Vec::new(), serials: 0, corner, followed: 0, turn })
    }

    /// Its own number for a column of the world, if it has that column.
    #[inline(always)]
    fn column(&self, x: u32, world: Size) -> Option<u32> {
        let own = if x < self.corner.0 { x + world.width() } else { x } - self.corner.0;
        (own < self.size.width()).then_some(own)
    }

    /// Likewise for a row.
    fn line(&self, y: u32) -> Option<u32> {
        y.checked_sub(self.corner.1).filter(|&own| own < self.size.height())
    }

    /// The world's number for one of its own cells.
    fn world_cell(&self, index: usize, world: Size) -> u32 {
        let (x, y) = self.size.place(index as u32);
        world.cell((x + self.corner.0) % world.width(), y + self.corner.1)
    }

    fn lattice_tick(&mut self, habitat: &Habitat, dice: Dice) -> u64 {
        let (rows, columns) = (Side::rows(habitat.size), Side::columns(habitat.size));
        let own =
            |class| columns.lines(class).filter_map(|x| self.column(x, habitat.size)).collect();
        let own_columns: Vec<Vec<u32>> = (0..columns.classes() as u8).map(own).collect();
        let mut turns = 0;
        for &row_class in &rows.order(dice, 0)[..rows.classes()] {
            for row in rows.lines(row_class) {
                let Some(y) = self.line(row) else { continue };
                for &column_class in &columns.order(dice, row)[..columns.classes()] {
                    for &x in &own_columns[usize::from(column_class)] {
                        turns += u64::from(self.view(habitat, dice, (x, y)).play());
                    }
                }
            }
        }
        turns
    }

    fn chain_tick(&mut self, habitat: &Habitat, dice: Dice) -> u64 {
        let mut turns = 0;
        let next = Vec::with_capacity(self.ring.len());
        for (cell, serial) in std::mem::replace(&mut self.ring, next) {
            if self.is_in_ring(cell, serial) {
                let mut view = self.view(habitat, dice, self.size.place(cell));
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

    #[inline(always)]
    fn view<'a>(&'a mut self, habitat: &'a Habitat, dice: Dice, place: (u32, u32)) -> View<'a> {
        let now = self.size.cell(place.0, place.1) as usize;
        View { pond: self, habitat, dice, place, now, child: None, cause: Death::Starved }
    }

    fn fill(&mut self, cell: usize, content: Content, acted: u64) {
        self.serials += 1;
        self.cells[cell] = Cell { content, serial: self.serials, acted };
    }
}

impl Engine for Plain {
    fn new(habitat: &Habitat) -> Result<Self> {
        Self::patch(habitat.size, (0, 0))
    }

    fn adopt(&mut self, _: &Habitat) {}

    fn get(&self, cell: u32) -> Option<Occupant<'_>> {
        match &self.cells[cell as usize].content {
            Content::Empty => None,
            Content::Bot(bot, genome) => Some(Occupant::Bot(*bot, genome)),
            Content::Sinking => Some(Occupant::Sinking),
            Content::Resting => Some(Occupant::Resting),
        }
    }

    fn put(&mut self, cell: u32, occupant: Occupant) {
        if self.get(cell).is_none() {
            self.fill(cell as usize, Content::Empty, 0);
        }
        self.cells[cell as usize].content = match occupant {
            Occupant::Bot(bot, genome) => Content::Bot(bot, *genome),
            Occupant::Sinking => Content::Sinking,
            Occupant::Resting => Content::Resting,
        };
    }

    fn clear(&mut self, cell: u32) {
        self.cells[cell as usize].content = Content::Empty;
    }

    fn occupants(&self, rows: Range<u32>) -> impl Iterator<Item = (u32, Occupant<'_>)> {
        (self.size.cell(0, rows.start)..self.size.cell(0, rows.end))
            .filter_map(|cell| Some((cell, self.get(cell)?)))
    }

    fn genomes(&self) -> impl Iterator<Item = &Genome> {
        self.cells.iter().filter_map(|cell| match &cell.content {
            Content::Bot(_, genome) => Some(genome),
            _ => None,
        })
    }

    fn population(&self) -> u64 {
        self.genomes().count() as u64
    }

    fn ring(&self) -> Vec<u32> {
        let members = self.ring.iter().filter(|&&(cell, serial)| self.is_in_ring(cell, serial));
        members.map(|&(cell, _)| cell).collect()
    }

    fn set_ring(&mut self, ring: Vec<u32>) {
        self.ring = ring.into_iter().map(|cell| (cell, self.cells[cell as usize].serial)).collect();
    }

    fn tick(&mut self, habitat: &Habitat, dice: Dice) -> u64 {
        match habitat.rules.order {
            Order::Lattice => self.lattice_tick(habitat, dice),
            Order::Chain => self.chain_tick(habitat, dice),
        }
    }
}

/// One cell's turn.
struct View<'a> {
    pond: &'a mut Plain,
    habitat: &'a Habitat,
    dice: Dice,
    place: (u32, u32),
    /// Where the one whose turn it is has got to.
    now: usize,
    child: Option<usize>,
    /// What it dies of, if it does.
    cause: Death,
}

impl View<'_> {
    /// Plays the turn, if the cell has one to play, and says whether it was a bot's.
    #[inline(always)]
    fn play(&mut self) -> bool {
        let cell = &mut self.pond.cells[self.now];
        let is_bot = match cell.content {
            Content::Bot(..) => true,
            Content::Sinking => false,
            Content::Empty | Content::Resting => return false,
        };
        if std::mem::replace(&mut cell.acted, self.dice.tick()) == self.dice.tick() {
            return false;
        }
        if !is_bot {
            turn::sink(self);
            return false;
        }
        if turn::open(self) {
            if self.is_followed(self.now) {
                self.think(Self::execute_and_note);
            } else {
                self.think(|view, command| command.execute(view));
            }
        }
        turn::close(self);
        true
    }

    #[inline(always)]
    fn think(&mut self, execute: impl Fn(&mut Self, Command)) {
        let rules = self.rules();
        for _ in 0..rules.genome_commands_per_turn {
            let command = rules.commands[usize::from(self.gene(0))];
            execute(self, command);
            if command.ends_turn() {
                break;
            }
        }
    }

    #[cold]
    fn execute_and_note(&mut self, command: Command) {
        let (at, genome) = (self.pointer(), *self.genome());
        let seen = command.looks().then(|| Sight::NAMES[self.see(command.aim(self)) as usize]);
        command.execute(self);
        let after = *self.me();
        let instruction = genome.instruction(at, self.rules());
        let taken: Vec<_> = instruction.exits().filter(|&(_, to)| to == after.pointer).collect();
        let answer = if let [(name, _)] = taken[..] { name } else { None };
        self.pond.turn.steps.push(Step { at, command, branch: seen.or(answer), after });
    }

    #[inline(always)]
    fn is_followed(&self, index: usize) -> bool {
        self.pond.cells[index].serial == self.pond.followed && self.pond.turn.death.is_none()
    }

    /// The index of a neighbouring cell, or `None` for a wall.
    #[inline(always)]
    fn index(&self, direction: Direction) -> Option<usize> {
        let (x, y) = self.pond.size.neighbour(self.place, direction)?;
        Some(self.pond.size.cell(x, y) as usize)
    }

    #[inline(always)]
    fn inside(&self, direction: Direction) -> usize {
        self.index(direction).expect("nothing is done to a wall")
    }

    #[inline(always)]
    fn actor(&self) -> (&Bot, &Genome) {
        let Content::Bot(bot, genome) = &self.pond.cells[self.now].content else { unreachable!() };
        (bot, genome)
    }

    #[inline(always)]
    fn bot(&mut self, index: usize) -> &mut Bot {
        let Content::Bot(bot, _) = &mut self.pond.cells[index].content else { unreachable!() };
        bot
    }
}

impl<'a> Window<'a> for View<'a> {
    fn habitat(&self) -> &'a Habitat {
        self.habitat
    }

    fn dice(&self) -> Dice {
        self.dice
    }

    fn cell(&self) -> u32 {
        let index = self.pond.size.cell(self.place.0, self.place.1);
        self.pond.world_cell(index as usize, self.habitat.size)
    }

    fn row(&self) -> u32 {
        self.place.1 + self.pond.corner.1
    }

    fn stratum(&self) -> Stratum {
        self.habitat.strata[self.row() as usize]
    }

    #[inline(always)]
    fn pointer(&self) -> u8 {
        self.actor().0.vitals.pointer
    }

    #[inline(always)]
    fn point(&mut self, pointer: u8) {
        self.me().pointer = pointer;
    }

    #[inline(always)]
    fn facing(&self) -> u8 {
        self.actor().0.vitals.facing
    }

    #[inline(always)]
    fn face(&mut self, direction: Direction) {
        self.me().facing = direction.number();
    }

    #[inline(always)]
    fn me(&mut self) -> &mut Vitals {
        &mut self.bot(self.now).vitals
    }

    #[inline(always)]
    fn past(&mut self) -> &mut Past {
        &mut self.bot(self.now).past
    }

    #[inline(always)]
    fn genome(&self) -> &Genome {
        self.actor().1
    }

    #[inline(always)]
    fn see(&self, direction: Direction) -> Sight {
        let Some(index) = self.index(direction) else { return Sight::Wall };
        match &self.pond.cells[index].content {
            Content::Empty => Sight::Empty,
            Content::Sinking | Content::Resting => Sight::Organic,
            Content::Bot(_, genome) if self.rules().are_kin(genome, self.genome()) => Sight::Kin,
            Content::Bot(..) => Sight::Stranger,
        }
    }

    #[inline(always)]
    fn is_empty(&self, direction: Direction) -> bool {
        self.index(direction).is_some_and(|i| matches!(self.pond.cells[i].content, Content::Empty))
    }

    #[inline(always)]
    fn neighbour(&mut self, direction: Direction) -> &mut Vitals {
        &mut self.bot(self.inside(direction)).vitals
    }

    #[inline(always)]
    fn neighbours_past(&mut self, direction: Direction) -> &mut Past {
        &mut self.bot(self.inside(direction)).past
    }

    fn travel(&mut self, direction: Direction) {
        let to = self.inside(direction);
        self.pond.cells[to] = self.pond.cells[self.now];
        self.pond.cells[self.now].content = Content::Empty;
        self.now = to;
        if self.is_followed(to) {
            self.pond.turn.cell = self.pond.world_cell(to, self.habitat.size);
        }
    }

    fn consume(&mut self, direction: Direction) {
        let index = self.inside(direction);
        if self.is_followed(index) {
            let is_kin = self.see(direction) == Sight::Kin;
            self.pond.turn.death = Some(if is_kin { Death::Cannibalised } else { Death::Eaten });
        }
        self.pond.cells[index].content = Content::Empty;
    }

    fn spawn(&mut self, direction: Direction, child: Bot, mutant: Option<Genome>) {
        let (index, genome) = (self.inside(direction), mutant.unwrap_or(*self.genome()));
        self.pond.fill(index, Content::Bot(child, genome), self.dice.tick());
        self.child = Some(index);
        if self.is_followed(self.now) {
            self.pond.turn.child = Some(self.pond.world_cell(index, self.habitat.size));
        }
    }

    fn doom(&mut self, cause: Death) {
        (self.me().energy, self.cause) = (0, cause);
    }

    fn die(&mut self) {
        if self.is_followed(self.now) {
            self.pond.turn.death = Some(self.cause);
        }
        self.pond.cells[self.now].content = Content::Sinking;
    }

    fn rest(&mut self) {
        self.pond.cells[self.now].content = Content::Resting;
    }
}
