//! What a graphics card must do to play a pond, and what it needs to know of the rules.

use anyhow::Result;

use crate::bot::Occupant;
pub use crate::dice::{Dice, Purpose};
use crate::habitat::{Habitat, Size};
pub use crate::lattice::Side;
use crate::records::Tally;
pub use crate::turn::Sight;

/// A graphics card, or software that stands in for one.
pub trait Card: Send + Sync {
    /// What to tell users that it is.
    fn name(&self) -> &str;

    /// Makes room for a pond.
    fn tank(&self, size: Size) -> Result<Box<dyn Tank>>;
}

/// What a cell holds, as it goes to and from a card.
#[derive(Clone, Copy)]
pub enum Content<'a> {
    /// A wall.
    Wall,
    /// A bot or organic matter.
    Occupant(Occupant<'a>),
}

/// Calls back with the column and content of each cell of a row that is not empty.
pub type Rows<'a> = dyn Fn(u32, &mut dyn FnMut(u32, Content)) + Sync + 'a;

/// A pond's cells on a [`Card`].
pub trait Tank: Send + Sync {
    /// Replaces every cell.
    fn load(&mut self, rows: &Rows) -> Result<()>;

    /// Gives everything a turn in `lattice` order, and lets matter rot. Returns how many of the
    /// turns were bots', and what they did.
    fn tick(&mut self, habitat: &Habitat, dice: Dice) -> Result<(u64, Tally)>;

    /// Calls back with the number and content of each cell that is not empty, in order.
    fn fetch(&self, put: &mut dyn FnMut(u32, Content)) -> Result<()>;
}
