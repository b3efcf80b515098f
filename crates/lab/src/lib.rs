//! Observers of a bot world. They never change its history.

mod chore;
mod follower;
mod statistics;
mod tables;
mod timeline;

pub use chore::Chore;
pub use follower::{Follower, commonest};
pub use statistics::Statistics;
pub use tables::{StatisticsTable, write_occupants};
pub use timeline::Timeline;
