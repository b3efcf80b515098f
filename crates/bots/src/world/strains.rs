//! Which bots share a genome by descent, and the register of how that changes.

use hashbrown::HashMap;

use super::World;
use crate::bot::{Bot, Occupant};
use crate::engine::Engine;
use crate::genome::Genes;
use crate::records::{Entry, Mutant, Origin, Strain};

impl<E: Engine> World<E> {
    /// That of the bot in a cell.
    #[inline]
    pub fn strain(&self, cell: u32) -> Option<Strain> {
        self.engine.strain(cell)
    }

    /// Each living strain's genome and bots. Two strains can have equal genomes.
    pub fn strains(&self) -> impl Iterator<Item = (&Genes, u32)> {
        self.engine.strains()
    }

    /// Gives all bots with one genome one strain, whatever their descent.
    pub fn merge_strains(&mut self) {
        let mut first_cells = HashMap::new();
        let clones = self.occupants().filter_map(|(cell, occupant)| {
            let first = *first_cells.entry(occupant.genome()?).or_insert(cell);
            (self.strain(first) != self.strain(cell)).then_some((cell, first))
        });
        let clones: Vec<_> = clones.collect();
        drop(first_cells);
        for (cell, first) in clones {
            if let Some(Occupant::Bot(bot, _)) = self.get(cell) {
                self.put_clone(cell, bot, first);
            }
        }
    }

    /// From now on, notes every change to the strains, and keeps them apart in saves and keyframes.
    pub fn open_register(&mut self) {
        self.records.register = Some(Vec::new());
    }

    /// Stops that.
    pub fn close_register(&mut self) {
        self.records.register = None;
    }

    /// Takes what has been noted since the last call.
    pub fn read_register(&mut self) -> impl Iterator<Item = Entry> {
        self.records.register.iter_mut().flat_map(|register| register.drain(..))
    }

    /// Replaces what is in a cell with the first bot of a strain.
    pub(super) fn put_first(&mut self, cell: u32, bot: Bot, genome: &Genes, origin: Origin) {
        let old = self.strain(cell);
        self.engine.put(cell, Occupant::Bot(bot, genome));
        if let (Some(strain), Some(register)) = (self.strain(cell), &mut self.records.register) {
            let (parent, genome) = (old.filter(|_| origin != Origin::Founder), genome.to_genome());
            register.push(Entry::Arises(Mutant { strain, parent, origin, cell, genome }.into()));
        }
        self.note_change(cell, old);
    }

    /// Replaces it with a bot of the strain that is in `source`.
    pub(super) fn put_clone(&mut self, cell: u32, bot: Bot, source: u32) {
        let old = self.strain(cell);
        self.engine.put_clone(cell, bot, source);
        self.note_change(cell, old);
    }

    /// Registers that a cell no longer holds its `old` bot, and what it holds instead.
    pub(super) fn note_change(&mut self, cell: u32, old: Option<Strain>) {
        let new = self.strain(cell);
        if let Some(register) = &mut self.records.register {
            register.extend([new.map(Entry::Joins), old.map(Entry::Leaves)].into_iter().flatten());
        }
    }
}
