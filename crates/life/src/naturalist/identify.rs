//! What one pattern is, and what becomes of it.

use std::collections::BTreeMap;

use anyhow::Result;
use num_bigint::BigUint;
use num_integer::Integer;
use serde::Serialize;

use super::culture::{Ending, Patience};
use super::dish::{REACH, STEP};
use super::shape::{Spot, shift_between};
use super::species::{MAX_PHASE_CELLS, Object};
use super::{Naturalist, apgcode, names};
use crate::{Fate, Progress, Universe, Watch};

/// A larger pattern is only watched for a repeat.
const MAX_POPULATION: u64 = 1 << 20;
/// The steps of a tile that a search may take for each generation of its limit, on average.
const WORK_PER_GENERATION: u64 = 200;

/// What a pattern is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(into = "&str")]
pub enum Kind {
    /// No cell is left in the end.
    DiesOut,
    /// It never changes.
    StillLife,
    /// It comes back in the same place.
    Oscillator,
    /// It comes back in another.
    Spaceship,
    /// It becomes objects that never meet.
    Settles,
    /// It stays in place, and grows by what it sends out.
    Gun,
    /// It moves, and grows by what it leaves.
    Puffer,
    /// It grows steadily, in some other way.
    Grows,
    /// None of that was shown within the limit.
    #[default]
    Unknown,
}

/// All that has been found out about a pattern.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Identity {
    /// What it is.
    pub kind: Kind,
    /// Its common name.
    pub name: Option<&'static str>,
    /// Its code, or that of the one object that it becomes.
    pub apgcode: Option<String>,
    /// Its period, or that of what it becomes.
    pub period: Option<u64>,
    /// The columns right and rows down that it moves in a period, if all of it moves alike.
    pub displacement: Option<[i64; 2]>,
    /// That as a share of a cell a generation, such as `c/4 diagonal`.
    pub speed: Option<String>,
    /// The generations until it is nothing but `objects`.
    pub settles_at: Option<u64>,
    /// Its cells then.
    pub population: Option<u64>,
    /// How many there are of each code.
    pub objects: BTreeMap<String, u64>,
    /// How far it was played.
    pub generations: u64,
}

impl From<Kind> for &str {
    fn from(kind: Kind) -> Self {
        [
            "dies out",
            "still life",
            "oscillator",
            "spaceship",
            "settles",
            "gun",
            "puffer",
            "grows",
            "unknown",
        ][kind as usize]
    }
}

impl Kind {
    pub(super) fn of_periodic(period: u64, moves: bool) -> Self {
        match (moves, period) {
            (true, _) => Self::Spaceship,
            (false, 1) => Self::StillLife,
            (false, _) => Self::Oscillator,
        }
    }
}

impl Identity {
    /// The generations that are usually waited.
    pub const LIMIT: u64 = 100_000;

    /// Something that repeats, or grows, in this way.
    pub(super) fn moving(kind: Kind, period: u64, [x, y]: [i64; 2]) -> Self {
        let (far, near) =
            (x.unsigned_abs().max(y.unsigned_abs()), x.unsigned_abs().min(y.unsigned_abs()));
        let common = far.gcd(&near).gcd(&period);
        let times = if far == common { String::new() } else { (far / common).to_string() };
        let speed = match (near, period / common) {
            (0, 1) => "c orthogonal".to_owned(),
            (0, time) => format!("{times}c/{time} orthogonal"),
            (_, 1) if near == far => "c diagonal".to_owned(),
            (_, time) if near == far => format!("{times}c/{time} diagonal"),
            (_, time) => format!("({},{})c/{time}", far / common, near / common),
        };
        Self {
            kind,
            period: Some(period),
            displacement: Some([x, y]),
            speed: (far > 0).then_some(speed),
            ..Self::default()
        }
    }
}

impl Universe {
    /// Finds out what it is, playing a copy for at most about `limit` generations, and fewer if it
    /// is large. A search that the watcher stops ends as [`Kind::Unknown`].
    pub fn identify(&self, limit: u64, watch: &mut Watch) -> Result<Identity> {
        let bounds = self.bounds().unwrap_or_default();
        let fits = self.rule.board().is_none()
            && bounds.width.clone().max(bounds.height.clone()) <= REACH.into();
        if !fits || self.population() > MAX_POPULATION.into() {
            return self.identify_whole(limit, watch);
        }
        let mut cells = Vec::new();
        let [left, top] =
            [&bounds.width, &bounds.height].map(|side| -i32::try_from(side).unwrap_or(0) / 2);
        self.tree.runs((&bounds.x, &bounds.y), |x, y, length| {
            cells.extend((x..x + length).map(|x| Spot::new(left + x as i32, top + y as i32)));
            Ok(())
        })?;
        let mut naturalist = Naturalist::new(&self.rule, self.generation.bit(0), self.simd);
        let mut is_stopped =
            |played: u64| !watch(Progress { generation: &(&self.generation + played), memory: 0 });
        Ok(naturalist.identify(&cells, limit, &mut is_stopped))
    }

    /// On a board, or when it is huge, it can only be seen to die or to repeat as a whole.
    fn identify_whole(&self, limit: u64, watch: &mut Watch) -> Result<Identity> {
        let mut copy = self.duplicate()?;
        let fate = copy.find_fate(limit, watch)?;
        let played =
            |generation: &BigUint| u64::try_from(generation - &self.generation).unwrap_or(u64::MAX);
        let (generations, population) =
            (played(&copy.generation), u64::try_from(copy.population()).ok());
        Ok(match fate {
            Fate::DiesOut => Identity {
                kind: Kind::DiesOut,
                settles_at: Some(generations),
                population,
                generations,
                ..Identity::default()
            },
            Fate::Repeats { since, period, displacement: (x, y) } => {
                let (shift, settles_at) =
                    ([x, y].map(|cells| i64::try_from(cells).unwrap_or(0)), played(&since));
                let kind = if settles_at > 0 {
                    Kind::Settles
                } else {
                    Kind::of_periodic(period, shift != [0; 2])
                };
                let mut identity = Identity {
                    settles_at: Some(settles_at),
                    population,
                    generations,
                    ..Identity::moving(kind, period, shift)
                };
                if let Ok(seen) = copy.sightings(None).map(|seen| seen.counts()) {
                    identity.objects = seen.unwrap_or_default();
                }
                if let (Some((code, 1)), 1) =
                    (identity.objects.first_key_value(), identity.objects.len())
                {
                    (identity.name, identity.apgcode) = (
                        names::name_of(code, &self.rule).filter(|_| settles_at == 0),
                        Some(code.clone()),
                    );
                }
                identity
            }
            _ => Identity { generations, ..Identity::default() },
        })
    }
}

impl Naturalist {
    pub(super) fn identify(
        &mut self,
        cells: &[Spot],
        limit: u64,
        is_stopped: &mut dyn FnMut(u64) -> bool,
    ) -> Identity {
        let work = limit.max(1000).saturating_mul(WORK_PER_GENERATION);
        let patience = Patience {
            generations: limit.max(STEP),
            work,
            population: 2 * MAX_POPULATION,
            counts_from: 0,
            spacing: STEP,
        };
        let (ending, generations) =
            (self.culture(cells, patience, is_stopped), self.dish.generation);
        let mut identity = match ending {
            Ending::Settles(objects) => self.of_ash(cells, &objects, generations),
            Ending::Recurs => self.of_recurring(cells, generations),
            Ending::Grows(growth) => {
                let identity =
                    match growth.displacement.map(|shift| [shift.x().into(), shift.y().into()]) {
                        Some(shift) => Identity::moving(
                            if shift == [0; 2] { Kind::Gun } else { Kind::Puffer },
                            growth.period,
                            shift,
                        ),
                        None => Identity {
                            kind: Kind::Grows,
                            period: Some(growth.period),
                            ..Identity::default()
                        },
                    };
                Identity { apgcode: Some(growth.code), ..identity }
            }
            Ending::Unknown => Identity::default(),
        };
        let by_code = identity.apgcode.as_deref().filter(|_| identity.kind != Kind::Settles);
        identity.name = names::name_of_shape(cells, &self.rule)
            .or_else(|| names::name_of(by_code?, &self.rule));
        Identity { generations, ..identity }
    }

    fn of_ash(&mut self, cells: &[Spot], objects: &[Object], generations: u64) -> Identity {
        let settles_at = self.settles_at(cells, objects, generations);
        let population = objects.iter().map(|object| object.cells(settles_at).count() as u64).sum();
        let period = objects.iter().try_fold(1, |period: u64, object| {
            (period / period.gcd(&object.species.period())).checked_mul(object.species.period())
        });
        let is_rigid =
            objects.iter().all(|object| object.species.velocity() == objects[0].species.velocity());
        let mut identity = match (objects.first(), period) {
            (None, _) => Identity { kind: Kind::DiesOut, ..Identity::default() },
            (Some(Object { species, .. }), Some(period)) if is_rigid => {
                let shift = [species.displacement.x(), species.displacement.y()].map(|cells| {
                    i64::from(cells).saturating_mul((period / species.period()) as i64)
                });
                let kind = if settles_at > 0 {
                    Kind::Settles
                } else {
                    Kind::of_periodic(period, shift != [0; 2])
                };
                let apgcode = match objects {
                    [only] => Some(only.species.code.clone()),
                    _ => (settles_at == 0).then(|| self.whole_code(cells, period, shift != [0; 2])),
                };
                Identity { apgcode, ..Identity::moving(kind, period, shift) }
            }
            _ => Identity { kind: Kind::Settles, period, ..Identity::default() },
        };
        objects.iter().for_each(|object| {
            *identity.objects.entry(object.species.code.clone()).or_insert(0) += 1
        });
        Identity { settles_at: Some(settles_at), population: Some(population), ..identity }
    }

    /// It is back after `generations`, and so its period divides that.
    fn of_recurring(&mut self, cells: &[Spot], generations: u64) -> Identity {
        self.scratch.load(cells);
        let stride = 1 + u64::from(self.scratch.alternates());
        let mut periods = (1..=generations)
            .filter(|&period| generations.is_multiple_of(period) && period.is_multiple_of(stride));
        let found = periods.find_map(|period| {
            self.scratch.advance(period - self.scratch.generation);
            Some((period, shift_between(cells, &self.scratch.cells())?))
        });
        let Some((period, shift)) = found else { return Identity::default() };
        let (mut objects, moves) = (Vec::new(), shift != Spot::default());
        // Taken as one cluster, it is parted all the same.
        let is_parted = period * cells.len() as u64 <= MAX_PHASE_CELLS
            && self.recognise(cells, 0, period, &mut objects);
        let code = if let [only] = &objects[..] {
            only.species.code.clone()
        } else {
            self.whole_code(cells, period, moves)
        };
        let mut identity = Identity::moving(
            Kind::of_periodic(period, moves),
            period,
            [shift.x().into(), shift.y().into()],
        );
        let codes =
            objects.iter().map(|object| &object.species.code).chain((!is_parted).then_some(&code));
        codes.for_each(|code| *identity.objects.entry(code.clone()).or_insert(0) += 1);
        Identity {
            apgcode: Some(code),
            settles_at: Some(0),
            population: Some(cells.len() as u64),
            ..identity
        }
    }

    fn whole_code(&mut self, cells: &[Spot], period: u64, moves: bool) -> String {
        if period.saturating_mul(cells.len() as u64) > MAX_PHASE_CELLS {
            return apgcode::of_periodic(None, cells.len() as u64, period, moves);
        }
        let phases = self.phases(cells, period);
        self.code(&phases, moves)
    }
}
