//! Genomes against each other.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::{Result, ensure};
use pondlife_bots::Genome;

use super::{Arena, Outcome, check_bouts};
use crate::{Estimate, share_out};

/// How the genomes fared.
#[derive(Clone, Debug)]
pub struct Duel {
    /// For each genome and seed, its share of the bots, averaged over the starting places.
    pub shares: Vec<Vec<f64>>,
    /// The bouts played.
    pub bouts: usize,
    /// Those in which all died. They count by the last bots alive.
    pub wipeouts: usize,
}

impl Duel {
    /// For each seed from 1, plays a bout with each genome in each one's starting places.
    /// `progress` is called after every bout.
    pub fn play(
        arena: &Arena,
        genomes: &[Genome],
        (seeds, ticks): (u64, u64),
        stop: &AtomicBool,
        progress: impl Fn() + Sync,
    ) -> Result<Self> {
        let sides = genomes.len();
        ensure!(sides >= 2, "a duel needs at least two genomes");
        check_bouts([seeds, sides as u64])?;
        let bouts: Vec<_> =
            (1..=seeds).flat_map(|seed| (0..sides).map(move |turn| (seed, turn))).collect();
        let outcomes = share_out(
            &bouts,
            || !stop.load(Relaxed),
            |&(seed, turn), hand| {
                let mut genomes = genomes.to_vec();
                genomes.rotate_right(turn);
                let mut outcome = hand.install(|| arena.bout(&genomes, seed, ticks))?;
                outcome.bots.rotate_left(turn);
                progress();
                Ok(outcome)
            },
        )?;
        let outcomes = outcomes.into_iter().collect::<Result<Vec<Outcome>>>()?;
        ensure!(outcomes.len() == bouts.len(), "interrupted");
        let shares = |side| {
            let mean = |bouts: &[Outcome]| {
                bouts.iter().map(|bout| bout.share(side)).sum::<f64>() / sides as f64
            };
            outcomes.chunks(sides).map(mean).collect()
        };
        let wipeouts = outcomes.iter().filter(|outcome| !outcome.has_survivors).count();
        Ok(Self { shares: (0..sides).map(shares).collect(), bouts: bouts.len(), wipeouts })
    }

    /// Each genome's share. Seeds are the replicates, since a seed's bouts are not independent.
    pub fn estimates(&self) -> Vec<Estimate> {
        self.shares.iter().map(|shares| Estimate::of(shares)).collect()
    }

    /// The genome whose whole interval lies above all the others'.
    pub fn winner(&self) -> Option<usize> {
        let intervals: Vec<_> =
            self.estimates().iter().map(|share| share.interval(0.0, 1.0)).collect();
        let beats =
            |side: usize, other: usize| side == other || intervals[side][0] > intervals[other][1];
        (0..intervals.len()).find(|&side| (0..intervals.len()).all(|other| beats(side, other)))
    }
}
