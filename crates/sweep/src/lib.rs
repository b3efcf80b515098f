//! Experiments: one world, played under several conditions and seeds.
//!
//! An [`Experiment`] numbers its runs. A [`Trial`] plays one, anywhere, to an [`Outcome`] that depends
//! on nothing else. A [`Folder`] keeps the outcomes, and merges them into tables and a report.

mod experiment;
mod file;
mod folder;
mod job;
mod report;
mod tables;
mod trial;

pub use experiment::Experiment;
pub use folder::{Folder, Standing};
pub use job::answer;
pub use trial::{Outcome, Trial};

/// The version of the program, which every result records.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");
