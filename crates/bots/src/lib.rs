//! A pond of bots whose genomes are programs, evolving by natural selection alone.
//!
//! ```
//! use pondlife_bots::{Settings, World};
//!
//! let mut settings = Settings::built_in("pond")?;
//! settings.set("mutation.rate", "0.5")?;
//! let mut world: World = World::new(settings, 1)?;
//! for _ in 0..100 {
//!     world.step();
//! }
//! assert!(world.population() > 1);
//! # anyhow::Ok(())
//! ```
//!
//! A run is a pure function of its settings, its seed and its logged interventions.

mod bot;
pub mod card;
mod commands;
mod dice;
mod diet;
mod engine;
mod fast;
mod genome;
mod ground;
mod habitat;
mod lattice;
mod mind;
mod plain;
mod records;
mod save;
mod settings;
mod text;
mod turn;
mod world;

pub use bot::{Bot, Occupant, Vitals};
pub use commands::Command;
pub use diet::Food;
pub use engine::Engine;
pub use fast::Fast;
pub use genome::{GENES, Genes, Genome, LENGTHS, MAX_GENES};
pub use ground::{Ground, Place};
pub use habitat::{Direction, Habitat, Size, Stratum};
pub use mind::{Interrupt, Mind};
pub use plain::{Plain, Step, Turn};
pub use records::{Entry, Mutant, Origin, Records, Strain, Tally};
pub use save::{Keyframe, MAGIC};
pub use settings::{
    BUILT_IN, Change, Domain, Fraction, Order, Paint, Rules, Setting, Settings, Stroke,
};
pub use text::{Instruction, MAX_GENOME_BYTES};
pub use turn::Death;
pub use world::World;
