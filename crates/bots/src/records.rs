//! What a world notes for its observers. None of it feeds back into the run.

use bytemuck::{Pod, Zeroable};
use hashbrown::HashMap;
use serde::{Deserialize, Serialize};

use crate::diet::Food;
use crate::genome::Genome;
use crate::turn::Death;

/// Running totals since tick 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable, Serialize, Deserialize)]
#[repr(C)]
pub struct Tally {
    /// Founders, and bots put there with a brush.
    pub placed: u64,
    /// Children.
    pub births: u64,
    /// Those of them whose genome differs from their parent's.
    pub mutants: u64,
    /// In the order of [`Death::ALL`].
    pub deaths: [u64; Death::ALL.len()],
    /// Energy taken in, in the order of [`Food::ALL`].
    pub gains: [u64; Food::ALL.len()],
}

/// An engine's number for bots that have one genome by descent. It is used again once they are dead.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Strain(pub u32);

/// How a strain came to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// It was put there.
    Founder,
    /// A child differed from its parent.
    Birth,
    /// A solar flare changed a bot.
    Flare,
    /// A neighbour's `infect` did.
    Infection,
    /// Its own `mutate` did.
    Tampering,
}

/// A new strain.
#[derive(Clone, Copy, Debug)]
pub struct Mutant {
    /// Its number.
    pub strain: Strain,
    /// What it arose from, unless it is a founder.
    pub parent: Option<Strain>,
    /// How.
    pub origin: Origin,
    /// Where the turn or the change that made it took place.
    pub cell: u32,
    /// Its genome.
    pub genome: Genome,
}

/// A line of the register. A bot whose genome changes leaves one strain and joins another.
#[derive(Clone, Debug)]
pub enum Entry {
    /// A strain begins, with no bots yet.
    Arises(Box<Mutant>),
    /// It gains a bot.
    Joins(Strain),
    /// It loses one.
    Leaves(Strain),
}

/// The tally, and the register if that is being kept.
#[derive(Default)]
pub struct Records {
    pub(crate) tally: Tally,
    pub(crate) register: Option<Vec<Entry>>,
}

impl Tally {
    pub(crate) const WORDS: usize = size_of::<Self>() / 8;

    pub(crate) fn add(&mut self, other: Self) {
        let sums: &mut [u64; Self::WORDS] = bytemuck::cast_mut(self);
        let other: [u64; Self::WORDS] = bytemuck::cast(other);
        sums.iter_mut().zip(other).for_each(|(sum, more)| *sum = sum.wrapping_add(more));
    }
}

impl Origin {
    /// Every origin. Saves number them in this order.
    pub const ALL: [Self; 5] =
        [Self::Founder, Self::Birth, Self::Flare, Self::Infection, Self::Tampering];

    /// Its name in tables.
    pub fn name(self) -> &'static str {
        ["founder", "birth", "flare", "infect", "mutate"][self as usize]
    }
}

impl Records {
    /// Registers a tick's turns, in an order that does not depend on who played them when: new
    /// strains by cell, but after a parent that is new too, and then the bots.
    #[expect(clippy::vec_box, reason = "each goes into the register in its box")]
    pub(crate) fn enter(
        &mut self,
        mut mutants: Vec<Box<Mutant>>,
        joiners: impl Iterator<Item = Strain>,
        leavers: impl Iterator<Item = Strain>,
    ) {
        let Some(register) = &mut self.register else { return };
        let can_chain = mutants.iter().any(|mutant| mutant.origin != Origin::Birth);
        let parents = mutants.iter().filter(|_| can_chain);
        let parents: HashMap<_, _> = parents.map(|new| (new.strain, new.parent)).collect();
        let depth = |new: &Mutant| {
            std::iter::successors(new.parent, |parent| *parents.get(parent)?).count()
        };
        mutants.sort_by_cached_key(|mutant| (depth(mutant), mutant.cell));
        register.extend(mutants.into_iter().map(Entry::Arises));
        register.extend(joiners.map(Entry::Joins).chain(leavers.map(Entry::Leaves)));
    }
}
