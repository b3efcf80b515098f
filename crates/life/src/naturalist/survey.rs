//! Proving that a pattern has settled.

use super::Naturalist;
use super::shape::{Spot, grouped, labels};
use super::species::Object;

/// Cells further apart than this have no neighbour in common.
const TOUCH: i32 = 2;
/// The longest period that a glance allows for.
const BRIEF: u64 = 16;

/// A pattern at one generation, in parts that keep apart for a while.
pub(super) struct Survey {
    /// Those that repeat within that while.
    pub objects: Vec<Object>,
    /// The cells of the others, in order.
    pub rest: Vec<Spot>,
}

impl Naturalist {
    /// From all the cells that live in `window` generations, and whether each does at the first.
    pub(super) fn survey(
        &mut self,
        envelope: Vec<(Spot, bool)>,
        generation: u64,
        window: u64,
    ) -> Survey {
        let cells: Vec<_> = envelope.iter().map(|&(cell, _)| cell).collect();
        let living =
            labels(&cells, TOUCH).into_iter().zip(envelope).filter(|&(_, (_, is_alive))| is_alive);
        let (mut objects, mut rest) = (Vec::with_capacity(32), Vec::new());
        for cluster in grouped(living.map(|(label, (cell, _))| (label, cell))) {
            if !self.recognise(&cluster, generation, window, &mut objects) {
                rest.extend(cluster);
            }
        }
        rest.sort_unstable();
        Survey { objects, rest }
    }

    /// The clusters of one generation that would repeat on their own, and the cells of the others.
    pub(super) fn glance(&mut self, cells: &[Spot]) -> (Vec<Object>, Vec<Spot>) {
        let Survey { objects, rest } =
            self.survey(cells.iter().map(|&cell| (cell, true)).collect(), 0, BRIEF);
        (objects, rest)
    }

    /// A survey from the cells of one generation.
    pub(super) fn survey_cells(
        &mut self,
        cells: &[Spot],
        generation: u64,
        window: u64,
    ) -> Option<Survey> {
        self.scratch.load(cells);
        let envelope = self.scratch.envelope(window);
        (!self.scratch.has_overflown).then(|| self.survey(envelope, generation, window))
    }
}

impl Survey {
    /// Whether all of it repeats, and no ship can ever come near anything else.
    pub fn is_final(&self) -> bool {
        let moves = |object: &Object| object.species.displacement != Spot::default();
        if !self.rest.is_empty() || !self.objects.iter().any(moves) {
            return self.rest.is_empty();
        }
        let courses: Vec<_> =
            self.objects.iter().map(|object| (object.berth(), object.species.velocity())).collect();
        let ships = courses.iter().filter(|(_, velocity)| *velocity != [0.0; 2]);
        !ships
            .into_iter()
            .any(|ship| courses.iter().any(|other| ship.1 != other.1 && may_meet(ship, other)))
    }
}

type Course = ([[f64; 2]; 2], [f64; 2]);

/// Whether there is a time to come at which two berths touch on both axes.
fn may_meet((berth, velocity): &Course, (other, other_velocity): &Course) -> bool {
    let (margin, mut times) = (f64::from(TOUCH) + 1e-6, [0.0, f64::INFINITY]);
    for axis in 0..2 {
        let gaps =
            [other[axis][0] - berth[axis][1] - margin, other[axis][1] - berth[axis][0] + margin];
        // With no speed between them, these are infinite, and of opposite signs if they overlap.
        let [a, b] = gaps.map(|gap| gap / (velocity[axis] - other_velocity[axis]));
        times = [times[0].max(a.min(b)), times[1].min(a.max(b))];
    }
    times[0] <= times[1] && times[0].is_finite()
}
