//! What a back end must do to hold a world and move it on.

use std::ops::Range;

use anyhow::Result;

use crate::bot::{Bot, Occupant};
use crate::dice::Dice;
use crate::genome::Genes;
use crate::ground::Ground;
use crate::habitat::Habitat;
use crate::records::{Records, Strain};

/// Stores the cells and plays ticks. All engines give the same history.
///
/// Founders, events, flares, saves and the hash are [`World`](crate::World)'s, and so written once.
pub trait Engine: Sized + Send + Sync {
    /// An empty world, unless there is no memory for one.
    fn new(habitat: &Habitat) -> Result<Self>;

    /// Notes that the rules have changed.
    fn adopt(&mut self, habitat: &Habitat);

    /// What is in a cell.
    fn get(&self, cell: u32) -> Option<Occupant<'_>>;

    /// The strain of the bot in a cell.
    fn strain(&self, cell: u32) -> Option<Strain>;

    /// Replaces what is in a cell. A bot starts a strain. The ring stays as it is.
    fn put(&mut self, cell: u32, occupant: Occupant);

    /// Likewise, with a bot of the strain that is in `source`.
    fn put_clone(&mut self, cell: u32, bot: Bot, source: u32);

    /// Empties a cell. The ring stays as it is.
    fn clear(&mut self, cell: u32);

    /// Notes that a wall now stands in an empty cell, until that is cleared.
    fn build_wall(&mut self, cell: u32);

    /// The cells of resting matter, in order.
    fn resting(&self) -> impl Iterator<Item = u32>;

    /// The occupied cells of some rows, in order.
    fn occupants(&self, rows: Range<u32>) -> impl Iterator<Item = (u32, Occupant<'_>)>;

    /// The genome of each living strain, and how many bots it has.
    fn strains(&self) -> impl Iterator<Item = (&Genes, u32)>;

    /// The number of living bots.
    fn population(&self) -> u64;

    /// In `chain` order, the cells of bots and sinking matter as they take turns. Else empty.
    fn ring(&self) -> Vec<u32>;

    /// Replaces the ring.
    fn set_ring(&mut self, ring: Vec<u32>);

    /// Gives everything one turn, and returns how many of the turns were bots'.
    fn tick(
        &mut self,
        habitat: &Habitat,
        ground: &Ground,
        dice: Dice,
        records: &mut Records,
    ) -> u64;

    /// Lets grass spread, with a chance in units of 2^-16.
    fn grow(ground: &mut Ground, chance: u32, dice: Dice);
}
