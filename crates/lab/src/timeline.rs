//! A run that can go back to any earlier tick.
//!
//! A run is a pure function of its history, so going back is loading the nearest earlier keyframe
//! and playing on from there. The clock decides only when keyframes are taken, never a result.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use pondlife_bots::{Change, World};

use crate::study::Keyframe;
use crate::{Chore, Journal, Study};

/// Keyframes take about one part in this many of the time.
const KEYFRAME_RATIO: u32 = 50;
const MAX_KEYFRAMES: usize = 2000;

/// A world, with its past and the future that it has already been through.
pub struct Timeline {
    study: Study,
    /// The latest tick that this history has been played to.
    played: u64,
    /// In order of tick.
    keyframes: Vec<Keyframe>,
    /// A tick as it was before its interventions, if no keyframe came earlier.
    untouched: Option<Keyframe>,
    budget: usize,
    keyframing: Chore,
    /// The journal as it was at `played`, while the study is short of that.
    furthest: Option<Journal>,
}

impl Timeline {
    /// Starts at the world's present tick. Keyframes may take `budget` bytes.
    pub fn new(study: Study, budget: usize) -> Self {
        Self {
            played: study.world().tick(),
            study,
            keyframes: Vec::new(),
            untouched: None,
            budget,
            keyframing: Chore::new(KEYFRAME_RATIO, Duration::from_millis(100)),
            furthest: None,
        }
    }

    /// The world as it is now.
    pub fn world(&self) -> &World {
        self.study.world()
    }

    /// It, and what has been observed of it up to now.
    pub fn study(&self) -> &Study {
        &self.study
    }

    /// The latest tick that this history has been played to, or has an intervention at.
    pub fn end(&self) -> u64 {
        self.world().interventions().next_back().map_or(0, |(tick, _)| tick).max(self.played)
    }

    /// The first of those.
    pub fn played(&self) -> u64 {
        self.played
    }

    /// The journal of all that has been played.
    pub fn journal(&self) -> Option<&Journal> {
        self.furthest.as_ref().or(self.study.journal())
    }

    /// The bytes that keyframes take.
    pub fn memory(&self) -> usize {
        self.keyframes.iter().map(Keyframe::bytes).sum()
    }

    /// Plays a tick. Before [`Self::end`], that repeats what happened, interventions and all.
    pub fn step(&mut self) -> Result<()> {
        // Only now is it certain that this tick gets no more interventions.
        if self.keyframing.is_due() {
            self.keep()?;
        }
        let start = Instant::now();
        self.study.step();
        self.world().check()?;
        self.keyframing.earn(start.elapsed());
        self.played = self.played.max(self.world().tick());
        self.furthest.take_if(|_| self.played == self.study.world().tick());
        Ok(())
    }

    /// Makes a change now. What had happened after this tick no longer will.
    pub fn intervene(&mut self, change: Change) -> Result<()> {
        let now = self.world().tick();
        // Or else retracting it from a save that has just been opened would replay the whole run.
        if self.keyframes.first().is_none_or(|first| first.tick() >= now)
            && self.world().interventions().all(|(tick, _)| tick != now)
        {
            self.untouched = Some(self.study.keyframe()?);
        }
        self.forget_from(now);
        self.study.forget_future();
        self.study.intervene(change);
        Ok(())
    }

    /// Drops the interventions of the latest tick so far that has any, and all that came after.
    /// The world goes back to that tick or earlier, and the tick is returned.
    pub fn retract(&mut self) -> Result<u64> {
        let made = self.world().interventions().map(|(tick, _)| tick);
        let tick = made.take_while(|&tick| tick <= self.world().tick()).last();
        let tick = tick.context("nothing has been done to the world up to this tick")?;
        self.forget_from(tick);
        let untouched = self.untouched.take_if(|untouched| untouched.tick() == tick);
        self.study = self.study.rewound(untouched.as_ref().or(self.keyframes.last()), tick)?;
        Ok(tick)
    }

    fn forget_from(&mut self, tick: u64) {
        self.played = tick;
        self.keyframes.retain(|keyframe| keyframe.tick() < tick);
        self.untouched.take_if(|untouched| untouched.tick() > tick);
        self.furthest = None;
    }

    /// Goes as near to `tick` as keyframes allow, without passing it. Steps do the rest.
    pub fn approach(&mut self, tick: u64) -> Result<()> {
        let now = self.world().tick();
        if tick < now && self.keyframing.is_due() {
            self.keep()?;
        }
        let nearest = self.keyframes.iter().rfind(|keyframe| keyframe.tick() <= tick);
        if tick < now || nearest.is_some_and(|keyframe| keyframe.tick() > now) {
            let earlier = self.study.rewound(nearest, u64::MAX)?;
            if earlier.watched_from() < self.study.watched_from() {
                // They would put back observations that began later than these.
                self.keyframes.clear();
            }
            let left = std::mem::replace(&mut self.study, earlier);
            self.furthest = self.furthest.take().or_else(|| left.journal().cloned());
        }
        Ok(())
    }

    /// Takes a keyframe now.
    pub fn keep(&mut self) -> Result<()> {
        let now = self.world().tick();
        if let Err(place) = self.keyframes.binary_search_by_key(&now, Keyframe::tick) {
            self.keyframes.insert(place, self.keyframing.run(|| self.study.keyframe())?);
        }
        while self.memory() > self.budget || self.keyframes.len() > MAX_KEYFRAMES {
            // Drop the one that leaves the least gap. Gaps matter less far from the present.
            let tick = |index: usize| self.keyframes.get(index).map(Keyframe::tick);
            let loss = |index: usize| {
                let before = index.checked_sub(1).and_then(tick).unwrap_or(0);
                let gap = tick(index + 1).unwrap_or(u64::MAX) - before;
                gap as f64 / (1.0 + now.abs_diff(self.keyframes[index].tick()) as f64).sqrt()
            };
            let least = (0..self.keyframes.len()).min_by(|&a, &b| loss(a).total_cmp(&loss(b)));
            self.keyframes.remove(least.expect("only keyframes take memory"));
        }
        Ok(())
    }
}
