//! Observers of a bot world. They read it and never change it.

mod statistics;
mod tables;

pub use statistics::Statistics;
pub use tables::{StatisticsTable, write_occupants};
