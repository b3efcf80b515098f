//! What a run has been through, in bounded memory: samples of its statistics, and its milestones.

use pondlife_bots::{Engine, World};
use serde::{Deserialize, Serialize};

use crate::milestones::{Lookout, SPACING};
use crate::{Milestone, Statistics};

const MAX_SAMPLES: usize = 256;

/// The history of a [`Study`](crate::Study).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Journal {
    start: u64,
    /// It doubles whenever there would be too many samples.
    spacing: u64,
    samples: Vec<Statistics>,
    lookout: Lookout,
}

impl Journal {
    pub(crate) fn new(start: u64) -> Self {
        Self { start, spacing: SPACING, samples: Vec::new(), lookout: Lookout::default() }
    }

    /// The tick at which it was begun.
    pub fn start(&self) -> u64 {
        self.start
    }

    /// Statistics at evenly spaced ticks.
    pub fn samples(&self) -> &[Statistics] {
        &self.samples
    }

    /// In order of tick.
    pub fn milestones(&self) -> &[Milestone] {
        self.lookout.milestones()
    }

    /// Whether a world that is at the tick `now` can have been through it.
    pub(crate) fn is_possible(&self, now: u64) -> bool {
        let samples = self.samples.iter().map(|sample| sample.tick);
        let milestones = self.milestones().iter().map(|milestone| milestone.tick);
        samples.chain([now]).is_sorted()
            && milestones.chain([now]).is_sorted()
            && self.start <= now
            && self.samples.iter().all(|sample| (0.0..=32.0).contains(&sample.shannon))
    }

    /// To be called once for each tick.
    pub(crate) fn observe<'s>(
        &mut self,
        world: &World<impl Engine>,
        statistics: impl FnOnce() -> &'s Statistics,
    ) {
        self.lookout.glance(world);
        if !world.tick().is_multiple_of(SPACING) {
            return;
        }
        let now = statistics();
        self.lookout.look(world, now);
        if now.tick.is_multiple_of(self.spacing) {
            self.samples.push(now.clone());
        }
        if self.samples.len() > MAX_SAMPLES {
            self.spacing = self.spacing.saturating_mul(2);
            self.samples.retain(|sample| sample.tick.is_multiple_of(self.spacing));
        }
    }
}
