//! Observers of a bot world, and assays of its genomes. They never change its history.
//!
//! ```
//! use pondlife_bots::{Settings, World};
//! use pondlife_lab::Study;
//!
//! let mut study: Study = Study::new(World::new(Settings::built_in("pond")?, 1)?);
//! study.keep_tree(None)?;
//! for _ in 0..1000 {
//!     study.step();
//! }
//! assert!(study.tree().is_some_and(|tree| tree.living() > 1));
//! # anyhow::Ok(())
//! ```

mod assay;
mod chore;
mod colonies;
mod crew;
mod estimate;
mod field;
mod follower;
mod journal;
mod milestones;
mod source;
mod statistics;
mod study;
mod tables;
mod timeline;
mod tree;
mod usage;
mod variety;

pub use assay::{Arena, Duel, Finding, Scan, ScanPlan, Verdict};
pub use chore::Chore;
pub use colonies::{COLONY, Colony, colonies};
pub use crew::{Hand, share_out};
pub use estimate::Estimate;
pub use field::Field;
pub use follower::Follower;
pub use journal::Journal;
pub use milestones::{Landmark, Milestone};
pub use source::Source;
pub use statistics::Statistics;
pub use study::Study;
pub use tables::{StatisticsTable, write_occupants};
pub use timeline::Timeline;
pub use tree::{Ancestor, Clade, Modes, Muller, Tree};
pub use usage::Usage;
pub use variety::{Variety, varieties};
