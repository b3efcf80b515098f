//! Objects that repeat, and working out which of them a cluster of cells is.

use std::sync::Arc;

use super::shape::{Spot, corners, shift_between};
use super::{Naturalist, apgcode, separation};

/// No more clusters are remembered than this, nor any with more cells than that.
/// Few shapes are common, and those are soon learnt again.
const MAX_KNOWN: usize = 1 << 12;
const MAX_KNOWN_CELLS: usize = 200;
/// The most cells in all the phases of an object.
pub(super) const MAX_PHASE_CELLS: u64 = 1 << 22;

/// A still life, an oscillator or a spaceship, in one orientation.
#[derive(Debug)]
pub(super) struct Species {
    pub code: String,
    /// Its cells in each generation of a period.
    pub phases: Vec<Vec<Spot>>,
    /// How far it moves in that time.
    pub displacement: Spot,
}

/// One of a species, at a place and time.
#[derive(Clone, Debug)]
pub(super) struct Object {
    pub species: Arc<Species>,
    /// Where and when it has the first phase.
    pub offset: Spot,
    pub generation: u64,
}

/// What a cluster is, seen from its first cell.
pub(super) enum Known {
    /// It repeats with this period, and has these parts.
    Periodic(u64, Vec<Arc<Species>>),
    /// It does not repeat within this many generations.
    Restless(u64),
}

impl Species {
    pub fn period(&self) -> u64 {
        self.phases.len() as u64
    }

    /// Cells a generation, across and down.
    pub fn velocity(&self) -> [f64; 2] {
        [self.displacement.x(), self.displacement.y()]
            .map(|cells| f64::from(cells) / self.period() as f64)
    }
}

impl Object {
    /// Where its cells are at any generation, if it has always been alone.
    pub fn cells(&self, generation: u64) -> impl Iterator<Item = Spot> {
        let (time, period) =
            (generation as i64 - self.generation as i64, self.species.period() as i64);
        let offset = self.offset + self.species.displacement * time.div_euclid(period);
        self.species.phases[time.rem_euclid(period) as usize].iter().map(move |&cell| cell + offset)
    }

    /// For each axis, the range that it keeps within, which moves at its velocity.
    pub fn berth(&self) -> [[f64; 2]; 2] {
        let (velocity, mut berth) = (self.species.velocity(), [[f64::MAX, f64::MIN]; 2]);
        for (time, phase) in self.species.phases.iter().enumerate() {
            for corner in corners(phase.iter().map(|&cell| cell + self.offset)) {
                for (axis, line) in [corner.x(), corner.y()].into_iter().enumerate() {
                    let line = f64::from(line) - velocity[axis] * time as f64;
                    berth[axis] = [berth[axis][0].min(line), berth[axis][1].max(line)];
                }
            }
        }
        berth
    }
}

impl Naturalist {
    /// Adds the objects that a cluster is at a generation, if alone it repeats within `patience`.
    pub(super) fn recognise(
        &mut self,
        cluster: &[Spot],
        generation: u64,
        patience: u64,
        objects: &mut Vec<Object>,
    ) -> bool {
        let offset = cluster[0];
        let shape: Vec<_> = cluster.iter().map(|&cell| cell - offset).collect();
        let mut add = |known: &Known| match known {
            Known::Periodic(period, parts) if *period <= patience => {
                objects.extend(parts.iter().map(|species| Object {
                    species: species.clone(),
                    offset,
                    generation,
                }));
                Some(true)
            }
            Known::Restless(tried) if *tried < patience => None,
            _ => Some(false),
        };
        self.known.get(&shape).and_then(&mut add).unwrap_or_else(|| {
            let known = self.work_out(&shape, patience);
            let is_periodic = add(&known) == Some(true);
            if self.known.len() >= MAX_KNOWN {
                self.known.clear();
            }
            if shape.len() <= MAX_KNOWN_CELLS {
                self.known.insert(shape, known);
            }
            is_periodic
        })
    }

    fn work_out(&mut self, cells: &[Spot], patience: u64) -> Known {
        let period = self.recurrence(cells, patience);
        let Some((period, displacement)) =
            period.filter(|(period, _)| period * cells.len() as u64 <= MAX_PHASE_CELLS)
        else {
            return Known::Restless(patience);
        };
        let phases = self.phases(cells, period);
        let parts = separation::parts(&phases, displacement, &self.scratch.tables);
        let species = |part: Vec<Spot>| {
            let (period, displacement) =
                self.recurrence(&part, period).expect("a part repeats with its whole");
            let phases = self.phases(&part, period);
            Arc::new(Species {
                code: self.code(&phases, displacement != Spot::default()),
                phases,
                displacement,
            })
        };
        Known::Periodic(period, parts.into_iter().map(species).collect())
    }

    /// The first generation at which some cells are back, and how far they have moved.
    pub(super) fn recurrence(&mut self, cells: &[Spot], patience: u64) -> Option<(u64, Spot)> {
        let dish = &mut self.scratch;
        dish.load(cells);
        while dish.generation < patience && !dish.has_overflown {
            dish.advance(1 + u64::from(dish.alternates()));
            let population = dish.population();
            if let Some(shift) = (population == cells.len() as u64)
                .then(|| shift_between(cells, &dish.cells()))
                .flatten()
            {
                return Some((dish.generation, shift));
            } else if dish.is_asleep() || population > 1000 + 10 * cells.len() as u64 {
                break;
            }
        }
        None
    }

    pub(super) fn phases(&mut self, cells: &[Spot], period: u64) -> Vec<Vec<Spot>> {
        self.scratch.load(cells);
        let next = |_| {
            self.scratch.advance(1);
            self.scratch.cells()
        };
        [cells.to_vec()].into_iter().chain((1..period).map(next)).collect()
    }

    /// Under B0, only even generations are spelt, since a code is read as generation 0.
    pub(super) fn code(&self, phases: &[Vec<Spot>], moves: bool) -> String {
        let (first, stride) = if self.scratch.alternates() {
            (usize::from(self.scratch.tables != self.rule.tables()), 2)
        } else {
            (0, 1)
        };
        let shape = apgcode::shape(phases.iter().skip(first).step_by(stride), &self.orientations);
        apgcode::of_periodic(shape, phases[0].len() as u64, phases.len() as u64, moves)
    }
}
