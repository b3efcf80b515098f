//! Conway's Life and its two-state relatives, on an unbounded plane or a bounded board.
//!
//! ```
//! use pondlife_life::{Options, Universe};
//!
//! let mut universe = Universe::read(b"b2o$2o$bo!", &Options::default())?;
//! universe.advance(&1103u32.into(), &mut |_| true)?;
//! assert_eq!(universe.population(), 116u32.into());
//! # anyhow::Ok(())
//! ```
//!
//! A [`Universe`] is a quadtree. It moves on by HashLife or by tiles, whichever is measured to be
//! faster, and both do their arithmetic in one vector kernel.

pub mod card;
mod edit;
mod fate;
mod formats;
mod grid;
mod hashlife;
mod kernel;
mod library;
mod memo;
mod memory;
mod naturalist;
mod outlook;
mod pace;
pub mod plain;
mod rule;
mod runner;
mod snapshot;
mod soup;
mod tiles;
mod tree;
mod universe;

pub use edit::Clipping;
pub use fate::Fate;
pub use formats::Format;
pub use library::{LIBRARY, Named};
pub use naturalist::{Census, Identity, Kind, Lifespan, Sighting, Sightings, Surveyors, name_of};
pub use outlook::Outlook;
pub use pace::{Method, Progress, Watch};
pub use rule::{Board, NAMES as RULE_NAMES, Rule};
pub use runner::Runner;
pub use snapshot::Snapshot;
pub use tree::{Bounds, Symmetry};
pub use universe::{Options, Universe};
