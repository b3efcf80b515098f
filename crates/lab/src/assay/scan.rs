//! Which cells of a genome matter.
//!
//! A mutant's effect is its share of the bots, less the share that the original gets from the same
//! places with the same seed. So a change that alters no turn has an effect of exactly 0, and
//! one in a cell that the original never read in that bout need not be played.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use pondlife_bots::Genome;
use serde::Serialize;

use super::{Arena, Outcome, check_bouts, draw};
use crate::{Estimate, share_out};

/// A smaller effect counts as neutral, however sure it is.
const NOTABLE: f64 = 0.05;

/// How thorough a scan is.
#[derive(Clone, Copy, Debug)]
pub struct ScanPlan {
    /// The other numbers that are tried in each cell.
    pub values: u64,
    /// The bouts for each of those.
    pub seeds: u64,
    /// The length of a bout.
    pub ticks: u64,
}

/// A scan, which can be played a little at a time.
pub struct Scan {
    arena: Arena,
    genome: Genome,
    plan: ScanPlan,
    /// A cell, its new number and a seed. The first few are the controls, and change nothing.
    bouts: Vec<(u8, u8, u64)>,
    outcomes: Vec<Outcome>,
    /// For each control so far, the cells that it read.
    reads: Vec<Vec<bool>>,
}

/// What changing a cell does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// The mutant died out in every bout.
    Lethal,
    /// It surely loses ground.
    Harmful,
    /// No effect was shown.
    Neutral,
    /// It surely gains.
    Helpful,
}

/// The bouts of one cell, or of one number in it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Finding {
    /// The cell.
    pub cell: u8,
    /// For a cell its own number, and for a replacement the new one.
    pub value: u8,
    /// What the change does.
    pub verdict: Verdict,
    /// The share of the bots that it gains, from -1 to 1.
    pub effect: f64,
    /// The 95% confidence interval of that.
    pub interval: [f64; 2],
    /// For a cell, each number that was tried.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub replacements: Vec<Finding>,
}

impl Default for ScanPlan {
    fn default() -> Self {
        Self { values: 3, seeds: 4, ticks: 1000 }
    }
}

impl Verdict {
    /// Every verdict, from bad to good.
    pub const ALL: [Self; 4] = [Self::Lethal, Self::Harmful, Self::Neutral, Self::Helpful];

    /// Its name in reports.
    pub fn name(self) -> &'static str {
        ["lethal", "harmful", "neutral", "helpful"][self as usize]
    }
}

impl Scan {
    /// The side of the usual arena.
    pub const SIDE: u64 = 48;

    /// Plans a bout for each cell that can be read, each replacement and each seed.
    pub fn new(arena: Arena, genome: Genome, plan: ScanPlan) -> Result<Self> {
        let (cells, others) = (genome.read_cells(arena.rules()), genome.length() as u64 - 1);
        ensure!(
            (1..=others).contains(&plan.values),
            "a cell can be given from 1 to {others} other numbers"
        );
        check_bouts([cells.len() as u64 * plan.values + 1, plan.seeds])?;
        let mut changes = vec![(0, genome.at(0))];
        for cell in cells {
            let others =
                (0..=genome.round(usize::MAX)).filter(|&value| value != genome.at(cell.into()));
            let mut values: Vec<u8> = others.collect();
            values.sort_by_key(|&value| draw([cell.into(), value.into(), 2]));
            changes.extend(values[..plan.values as usize].iter().map(|&value| (cell, value)));
        }
        let bouts = changes
            .into_iter()
            .flat_map(|(cell, value)| (1..=plan.seeds).map(move |seed| (cell, value, seed)));
        Ok(Self {
            arena,
            genome,
            plan,
            bouts: bouts.collect(),
            outcomes: Vec::new(),
            reads: Vec::new(),
        })
    }

    /// Plays bouts on all threads, starting none after `time`.
    pub fn advance(&mut self, time: Duration) -> Result<()> {
        let (start, ScanPlan { seeds, ticks, .. }) = (Instant::now(), self.plan);
        let has_time = || start.elapsed() < time;
        let controls = share_out(
            &self.bouts[self.reads.len()..seeds as usize],
            has_time,
            |&(.., seed), hand| {
                hand.install(|| self.arena.traced_bout(&[self.genome; 2], seed, ticks))
            },
        )?;
        for control in controls {
            let (outcome, reads) = control?;
            self.outcomes.push(outcome);
            self.reads.push(reads);
        }
        if self.reads.len() == seeds as usize {
            let outcomes =
                share_out(&self.bouts[self.outcomes.len()..], has_time, |&bout, hand| {
                    self.foregone(bout).map_or_else(|| hand.install(|| self.play(bout)), Ok)
                })?;
            self.outcomes.extend(outcomes.into_iter().collect::<Result<Vec<_>>>()?);
        }
        Ok(())
    }

    /// The control's outcome, if no bot could have told the mutant from the original in it.
    fn foregone(&self, (cell, _, seed): (u8, u8, u64)) -> Option<Outcome> {
        let (control, reads) = (&self.outcomes[seed as usize - 1], &self.reads[seed as usize - 1]);
        let looks_alike = self.arena.rules().genome_kin_difference > 0 && !control.has_mutants;
        (looks_alike && !reads[usize::from(cell)]).then(|| control.clone())
    }

    fn play(&self, (cell, value, seed): (u8, u8, u64)) -> Result<Outcome> {
        let mut genes = self.genome.genes().to_vec();
        genes[usize::from(cell)] = value;
        let mutant = Genome::of_length(genes.len(), &genes, 0).expect("the value is in range");
        self.arena.bout(&[self.genome, mutant], seed, self.plan.ticks)
    }

    /// The bouts that have been played, and all of them.
    pub fn progress(&self) -> (usize, usize) {
        (self.outcomes.len(), self.bouts.len())
    }

    /// Whether all have been.
    pub fn is_finished(&self) -> bool {
        self.outcomes.len() == self.bouts.len()
    }

    /// What is scanned.
    pub fn genome(&self) -> &Genome {
        &self.genome
    }

    /// Where.
    pub fn arena(&self) -> &Arena {
        &self.arena
    }

    /// Whether both sides lived through all the controls so far. If not, as when the genome needs
    /// prey or room, the scan shows little.
    pub fn is_viable(&self) -> bool {
        let is_even = |control: &Outcome| control.has_survivors && !control.bots.contains(&0);
        self.outcomes.iter().take(self.plan.seeds as usize).all(is_even)
    }

    /// One for each cell whose bouts have all been played.
    pub fn findings(&self) -> Vec<Finding> {
        let seeds = self.plan.seeds as usize;
        let bouts: Vec<_> = self.bouts.iter().zip(&self.outcomes).skip(seeds).collect();
        let judge = |bouts: &[(&(u8, u8, u64), &Outcome)]| {
            let effect = |&(&(.., seed), bout): &(&(u8, u8, u64), &Outcome)| {
                bout.share(1) - self.outcomes[seed as usize - 1].share(1)
            };
            // Bouts of one seed share a control, so only seeds are independent replicates.
            let of_seed = |seed| {
                let sum: f64 = bouts.iter().skip(seed).step_by(seeds).map(effect).sum();
                sum / (bouts.len() / seeds) as f64
            };
            let effects: Vec<f64> = (0..seeds).map(of_seed).collect();
            let (estimate, (cell, value, _)) = (Estimate::of(&effects), *bouts[0].0);
            let (effect, interval) = (estimate.mean, estimate.interval(-1.0, 1.0));
            let verdict = match interval {
                _ if effect < 0.0 && bouts.iter().all(|(_, bout)| bout.bots[1] == 0) => {
                    Verdict::Lethal
                }
                [_, high] if high < 0.0 && effect <= -NOTABLE => Verdict::Harmful,
                [low, _] if low > 0.0 && effect >= NOTABLE => Verdict::Helpful,
                _ => Verdict::Neutral,
            };
            Finding { cell, value, verdict, effect, interval, replacements: Vec::new() }
        };
        let of_cell = |bouts| {
            let (whole, replacements) =
                (judge(bouts), <[_]>::chunks(bouts, seeds).map(judge).collect());
            Finding { value: self.genome.at(whole.cell.into()), replacements, ..whole }
        };
        bouts.chunks_exact(seeds * self.plan.values as usize).map(of_cell).collect()
    }
}

#[cfg(test)]
mod tests {
    use pondlife_bots::{Settings, Size, World};

    use super::*;

    #[test]
    fn more_values_do_not_hide_the_luck_of_the_controls() {
        let home = World::new(Settings::built_in("pond").unwrap(), 1).unwrap();
        let arena = Arena::new(&home, Size::new(16, 16).unwrap(), Some(0)).unwrap();
        let plan = ScanPlan { values: 3, seeds: 4, ticks: 1 };
        let mut scan = Scan::new(arena, Genome::new(&[25; 64], 0).unwrap(), plan).unwrap();
        scan.advance(Duration::MAX).unwrap();
        for (index, outcome) in scan.outcomes.iter_mut().enumerate() {
            let mutants = *[30, 45, 50, 35].get(index).unwrap_or(&50);
            outcome.bots = [100 - mutants, mutants].into();
        }
        let finding = &scan.findings()[0];
        assert_eq!(finding.verdict, Verdict::Neutral);
        assert!((finding.interval[0] - (0.1 - 3.182 * 0.04564)).abs() < 1e-3);
    }

    #[test]
    fn a_bout_that_is_not_played_would_have_ended_just_so() {
        let mut skipped = 0;
        for (number, name) in (0..30).zip(["pond", "classic", "meadow"].into_iter().cycle()) {
            let home = World::new(Settings::built_in(name).unwrap(), 1).unwrap();
            let gene =
                |cell| if cell % 5 == 0 { 23 } else { 11 + (draw([number, cell, 9]) % 37) as u8 };
            let genome = Genome::new(&Vec::from_iter((0..64).map(gene)), 0).unwrap();
            let arena = Arena::new(&home, Size::new(16, 16).unwrap(), Some(0)).unwrap();
            let mut scan =
                Scan::new(arena, genome, ScanPlan { values: 1, seeds: 2, ticks: 300 }).unwrap();
            scan.advance(Duration::MAX).unwrap();
            for (&bout, outcome) in scan.bouts.iter().zip(&scan.outcomes) {
                skipped += usize::from(scan.foregone(bout).is_some());
                assert_eq!(scan.play(bout).unwrap(), *outcome, "{genome}: {bout:?}");
            }
        }
        assert!(skipped > 500, "{skipped}");
    }
}
