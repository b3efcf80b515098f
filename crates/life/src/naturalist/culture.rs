//! Growing a pattern until it is known how it ends.
//!
//! Most patterns just fall asleep. For the rest, a population that repeats or rises steadily is the
//! cue for a closer look, which alone decides.

use super::Naturalist;
use super::dish::STEP;
use super::growth::Growth;
use super::shape::{Spot, shift_between};
use super::species::Object;

/// The generations between looks for escaping gliders.
const PATROL: u64 = 32;
/// The population must have kept to its pattern for this many counts, and for two periods.
const STEADY: usize = 8;
/// The longest period that a survey allows for, unless the population shows a longer one.
const MAX_WINDOW: u64 = 4096;

/// When to give up, and how closely to watch.
#[derive(Clone, Copy)]
pub(super) struct Patience {
    pub generations: u64,
    /// Steps of a tile.
    pub work: u64,
    /// Cells in the dish.
    pub population: u64,
    /// The population is counted from this generation on, this often.
    pub counts_from: u64,
    pub spacing: u64,
}

/// How a pattern ends. The dish is left at the generation where that was seen.
pub(super) enum Ending {
    /// It is nothing but these, which never meet.
    Settles(Vec<Object>),
    /// It is as it was at the start, or a copy of that.
    Recurs,
    Grows(Growth),
    Unknown,
}

/// A culture, stopped at a multiple of [`STEP`].
struct Moment {
    generation: u64,
    cells: Vec<Spot>,
    released: Vec<Object>,
}

impl Naturalist {
    /// `is_stopped` is asked now and then.
    pub(super) fn culture(
        &mut self,
        start: &[Spot],
        patience: Patience,
        is_stopped: &mut dyn FnMut(u64) -> bool,
    ) -> Ending {
        self.dish.load(start);
        self.released.clear();
        let (mut populations, mut next_look, mut next_try) = (Vec::new(), 0, 0);
        while !self.dish.has_overflown
            && self.dish.generation < patience.generations
            && self.dish.work < patience.work
        {
            self.patrol(patience.spacing);
            let generation = self.dish.generation;
            if self.dish.is_asleep() {
                let envelope = self.dish.envelope(STEP);
                let survey = self.survey(envelope, generation, STEP);
                return if survey.is_final() {
                    self.settled(survey.objects)
                } else {
                    Ending::Unknown
                };
            } else if generation < patience.counts_from {
                continue;
            }
            let population = self.dish.population();
            if population > patience.population || is_stopped(generation) {
                break;
            } else if population == start.len() as u64
                && self.released.is_empty()
                && shift_between(start, &self.dish.cells()).is_some()
                && patience.counts_from == 0
            {
                return Ending::Recurs;
            }
            populations.push((population + 5 * self.released.len() as u64) as i64);
            if generation < next_look.max(next_try) {
                continue;
            }
            next_look = generation + generation / 16;
            if let Some((lag, rise)) = rhythm(&populations) {
                next_try = generation + generation / 2;
                if let Some(ending) = self.look_closer(lag * patience.spacing, rise) {
                    return ending;
                }
            }
        }
        Ending::Unknown
    }

    /// The first generation at which a pattern is just these objects. It is by `settled`.
    pub(super) fn settles_at(&mut self, start: &[Spot], objects: &[Object], settled: u64) -> u64 {
        let has_settled = |naturalist: &Self, generation: u64| {
            let released = naturalist.released.iter().flat_map(|glider| glider.cells(generation));
            let expected = objects.iter().flat_map(|object| object.cells(generation));
            let mut both = [
                naturalist.dish.cells().into_iter().chain(released).collect::<Vec<_>>(),
                expected.collect(),
            ];
            both.iter_mut().for_each(|cells| cells.sort_unstable());
            both[0] == both[1]
        };
        let (mut before, mut settled) = (
            Moment { generation: 0, cells: start.to_vec(), released: Vec::new() },
            settled.next_multiple_of(STEP),
        );
        while settled - before.generation > STEP {
            let middle = before.generation + (settled - before.generation) / STEP / 2 * STEP;
            self.resume(&before);
            while self.dish.generation < middle && !self.dish.has_overflown {
                self.patrol(PATROL.min(middle - self.dish.generation));
            }
            if has_settled(self, middle) {
                settled = middle;
            } else {
                before = Moment {
                    generation: middle,
                    cells: self.dish.cells(),
                    released: self.released.clone(),
                };
            }
        }
        self.resume(&before);
        while self.dish.generation < settled
            && !self.dish.has_overflown
            && !has_settled(self, self.dish.generation)
        {
            self.dish.advance(1);
        }
        self.dish.generation
    }

    fn resume(&mut self, moment: &Moment) {
        self.dish.load(&moment.cells);
        (self.dish.generation, self.released) = (moment.generation, moment.released.clone());
    }

    /// Plays whole steps, and then lets gliders go if that is due.
    fn patrol(&mut self, generations: u64) {
        let before = self.dish.generation;
        self.dish.advance(generations);
        if before / PATROL < self.dish.generation / PATROL {
            self.release_gliders();
        }
    }

    /// The population has been rising by `rise` in each `period`.
    fn look_closer(&mut self, period: u64, rise: i64) -> Option<Ending> {
        let (cells, generation) = (self.dish.cells(), self.dish.generation);
        if rise > 0 {
            return self.growth(&cells, period, rise as u64).map(Ending::Grows);
        }
        // A constant population can hide a long period.
        let window = period.max((generation / 8).min(MAX_WINDOW)).next_multiple_of(STEP);
        let survey =
            self.survey_cells(&cells, generation, window).filter(|survey| survey.is_final())?;
        Some(self.settled(survey.objects))
    }

    fn settled(&mut self, mut objects: Vec<Object>) -> Ending {
        objects.append(&mut self.released);
        Ending::Settles(objects)
    }
}

/// The least lag over which the latest counts have all risen by the same, and that rise. A longer
/// stretch counts for more, so the lag is that of the longest.
fn rhythm(counts: &[i64]) -> Option<(u64, i64)> {
    let mut best = None;
    for lag in 1..=counts.len() / 3 {
        let rises = counts
            .iter()
            .rev()
            .zip(counts.iter().rev().skip(lag))
            .map(|(after, before)| after - before);
        let rise = rises.clone().next()?;
        let length = lag + rises.take_while(|&other| other == rise).count();
        if rise >= 0
            && length >= (3 * lag).max(lag + STEADY)
            && best.is_none_or(|(longest, _)| length > longest)
        {
            best = Some((length, (lag as u64, rise)));
            if 2 * length > counts.len() {
                break;
            }
        }
    }
    best.map(|(_, rhythm)| rhythm)
}
