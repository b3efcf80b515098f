//! One cell's turn in the plain engine.

use super::{Content, Plain, Stage, Step};
use crate::bot::{Bot, Past, Vitals};
use crate::commands::{Command, Operand};
use crate::dice::Dice;
use crate::genome::{GENES, Genes};
use crate::ground::{Ground, Place};
use crate::habitat::{Direction, Habitat, Stratum};
use crate::mind::{Interrupt, Mind};
use crate::records::{Mutant, Origin, Tally};
use crate::turn::{self, Death, Sight, Window};

pub(super) struct View<'a, const RICH: bool> {
    pond: &'a mut Plain,
    habitat: &'a Habitat,
    ground: &'a Ground,
    dice: Dice,
    place: (u32, u32),
    /// Where the one whose turn it is has got to.
    pub now: usize,
    pub child: Option<usize>,
    /// What it dies of, if it does.
    cause: Death,
}

impl<'a, const RICH: bool> View<'a, RICH> {
    #[inline(always)]
    pub fn new(
        pond: &'a mut Plain,
        Stage { habitat, ground, dice }: Stage<'a>,
        place: Place,
    ) -> Self {
        let now = pond.size.cell(place.0, place.1) as usize;
        Self { pond, habitat, ground, dice, place, now, child: None, cause: Death::Starved }
    }

    /// Plays the turn, if the cell has one to play, and says whether it was a bot's.
    #[inline(always)]
    pub fn play(&mut self) -> bool {
        let cell = &mut self.pond.cells[self.now];
        let is_bot = match cell.content {
            Content::Bot(..) => true,
            Content::Sinking => false,
            Content::Empty | Content::Wall | Content::Resting => return false,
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
            } else if self.pond.reads.is_some() {
                self.think(Self::execute_and_mark);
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
        let (at, genome) = (self.pointer(), self.genome().to_genome());
        let seen = command
            .looks()
            .then(|| Sight::NAMES[self.perceive(self.see(command.aim(self))) as usize]);
        let aim = command.aims().then(|| command.aim(self));
        command.execute(self);
        let (after, mind) = (*self.me(), *self.mind());
        let instruction = genome.instruction(at, self.rules());
        let taken: Vec<_> = instruction.exits().filter(|&(_, to)| to == after.pointer).collect();
        let answer = if let [(name, _)] = taken[..] { name } else { None };
        self.pond.turn.steps.push(Step { at, command, aim, branch: seen.or(answer), after, mind });
    }

    /// Of the branches, only those that lead where it went can have been read.
    #[cold]
    fn execute_and_mark(&mut self, command: Command) {
        let (at, genome) = (usize::from(self.pointer()), self.genome().to_genome());
        command.execute(self);
        let went = self.pointer();
        let is_read = |&(cell, operand): &(usize, &Operand)| {
            operand.branch().is_none() || genome.round(at + usize::from(genome.at(cell))) == went
        };
        let operands = (at + 1..).zip(command.operands()).filter(is_read).map(|(cell, _)| cell);
        if let Some(reads) = &mut self.pond.reads {
            operands.chain([at]).for_each(|cell| reads[usize::from(genome.round(cell))] = true);
        }
    }

    #[inline(always)]
    fn is_followed(&self, index: usize) -> bool {
        self.pond.cells[index].serial == self.pond.followed && self.pond.turn.death.is_none()
    }

    /// The index of a neighbouring cell, or `None` beyond the top or the bottom.
    #[inline(always)]
    fn index(&self, direction: Direction) -> Option<usize> {
        let (x, y) =
            self.pond.size.neighbour(self.place, direction, RICH && self.habitat.rules.wraps)?;
        Some(self.pond.size.cell(x, y) as usize)
    }

    #[inline(always)]
    fn inside(&self, direction: Direction) -> usize {
        self.index(direction).expect("nothing is done to a wall")
    }

    #[inline(always)]
    fn actor(&self) -> &Bot {
        let Content::Bot(bot) = &self.pond.cells[self.now].content else { unreachable!() };
        bot
    }

    #[inline(always)]
    fn genome_in(&self, index: usize) -> &Genes {
        self.pond.genome(index, if RICH { self.pond.length } else { GENES })
    }

    /// Gives the bot in a cell a genome that differs from that of its strain so far.
    fn branch_off(&mut self, index: usize, genome: &Genes, origin: Origin) {
        let (parent, cell) = (Some(self.pond.cells[index].strain), self.cell());
        self.pond.set_genome(index, genome);
        let (strain, genome) = (self.pond.cells[index].strain, genome.to_genome());
        self.pond.ledger.mutants.push(Mutant { strain, parent, origin, cell, genome }.into());
    }

    /// Copies the genome of the one whose turn it is.
    fn bequeath(&mut self, to: usize) {
        let length = self.genome().length();
        self.pond.genes.copy_within(self.now * length..(self.now + 1) * length, to * length);
    }

    #[inline(always)]
    fn bot(&mut self, index: usize) -> &mut Bot {
        let Content::Bot(bot) = &mut self.pond.cells[index].content else { unreachable!() };
        bot
    }
}

impl<'a, const RICH: bool> Window<'a> for View<'a, RICH> {
    const IS_RICH: bool = RICH;

    fn ground(&self) -> &'a Ground {
        self.ground
    }

    fn place(&self) -> Place {
        self.place
    }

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
        let row = self.place.1 + self.pond.corner.1;
        row.checked_sub(self.habitat.size.height()).unwrap_or(row)
    }

    fn stratum(&self) -> Stratum {
        self.habitat.strata[self.row() as usize]
    }

    #[inline(always)]
    fn pointer(&self) -> u8 {
        self.actor().vitals.pointer
    }

    #[inline(always)]
    fn point(&mut self, pointer: u8) {
        self.me().pointer = pointer;
    }

    #[inline(always)]
    fn facing(&self) -> u8 {
        self.actor().vitals.facing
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
    fn mind(&mut self) -> &mut Mind {
        &mut self.bot(self.now).mind
    }

    #[inline(always)]
    fn genome(&self) -> &Genes {
        self.genome_in(self.now)
    }

    #[inline(always)]
    fn see(&self, direction: Direction) -> Sight {
        let Some(index) = self.index(direction) else { return Sight::Wall };
        match &self.pond.cells[index].content {
            Content::Empty => Sight::Empty,
            Content::Wall => Sight::Wall,
            Content::Sinking | Content::Resting => Sight::Organic,
            Content::Bot(_) if self.rules().are_kin(self.genome_in(index), self.genome()) => {
                Sight::Kin
            }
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

    fn has_bot(&self, direction: Direction) -> bool {
        self.index(direction).is_some_and(|i| matches!(self.pond.cells[i].content, Content::Bot(_)))
    }

    fn neighbours_mind(&mut self, direction: Direction) -> &mut Mind {
        &mut self.bot(self.inside(direction)).mind
    }

    fn neighbours_genome(&self, direction: Direction) -> &Genes {
        self.genome_in(self.inside(direction))
    }

    fn rewrite(&mut self, direction: Option<Direction>, genome: &Genes) {
        let (index, origin) = direction
            .map_or((self.now, Origin::Tampering), |way| (self.inside(way), Origin::Infection));
        self.pond.ledger.leavers.push(self.pond.cells[index].strain);
        self.branch_off(index, genome, origin);
        self.pond.ledger.joiners.push(self.pond.cells[index].strain);
    }

    fn note_interrupt(&mut self, interrupt: Interrupt) {
        if self.is_followed(self.now) {
            self.pond.turn.interrupt = Some(interrupt);
        }
    }

    fn travel(&mut self, direction: Direction) {
        let to = self.inside(direction);
        self.bequeath(to);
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
            self.pond.turn.death = Some(self.see(direction).eaten());
        }
        if self.has_bot(direction) {
            self.pond.ledger.leavers.push(self.pond.cells[index].strain);
        }
        self.pond.cells[index].content = Content::Empty;
    }

    fn spawn(&mut self, direction: Direction, child: Bot, mutant: Option<&Genes>) {
        let index = self.inside(direction);
        self.pond.fill(index, Content::Bot(child), self.dice.tick());
        self.pond.cells[index].strain = self.pond.cells[self.now].strain;
        match mutant {
            Some(genome) => self.branch_off(index, genome, Origin::Birth),
            None => self.bequeath(index),
        }
        self.pond.ledger.joiners.push(self.pond.cells[index].strain);
        self.child = Some(index);
        if self.is_followed(self.now) {
            self.pond.turn.child = Some(self.pond.world_cell(index, self.habitat.size));
        }
    }

    fn tally(&mut self) -> &mut Tally {
        &mut self.pond.ledger.tally
    }

    fn cause(&mut self) -> &mut Death {
        &mut self.cause
    }

    fn die(&mut self) {
        if self.is_followed(self.now) {
            self.pond.turn.death = Some(self.cause);
        }
        self.pond.ledger.leavers.push(self.pond.cells[self.now].strain);
        self.pond.cells[self.now].content = Content::Sinking;
    }

    fn rest(&mut self) {
        self.pond.cells[self.now].content = Content::Resting;
    }
}
