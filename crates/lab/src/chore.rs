//! Keeping side work to a small share of the time.

use std::time::{Duration, Instant};

/// Work that is due again once the main job has run for many times what it last took.
#[derive(Clone, Debug)]
pub struct Chore {
    ratio: u32,
    least: Duration,
    owed: Duration,
}

impl Chore {
    /// Due at once, and then after `ratio` times its cost, but at least `least`.
    pub fn new(ratio: u32, least: Duration) -> Self {
        Self { ratio, least, owed: Duration::ZERO }
    }

    /// Counts time that went to the main job.
    pub fn earn(&mut self, time: Duration) {
        self.owed = self.owed.saturating_sub(time);
    }

    /// Whether it has been paid for.
    pub fn is_due(&self) -> bool {
        self.owed.is_zero()
    }

    /// Does it now.
    pub fn run<T>(&mut self, work: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let result = work();
        self.owed = (start.elapsed() * self.ratio).max(self.least);
        result
    }
}
