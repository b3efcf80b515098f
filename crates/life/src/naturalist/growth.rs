//! Guns and puffers.

use num_bigint::BigUint;

use super::shape::{Spot, contains};
use super::{Naturalist, apgcode};
use crate::{Method, Options, Universe};

/// HashLife checks the growth after 2 to these powers of periods. By the last, whatever was on
/// course for anything in the largest dish has met it.
const CHECKS: [u32; 3] = [3, 8, 20];
/// Steady growth needs little memory, so what fills half of this has turned into something else. A
/// limit on time would make the answer depend on the machine's load.
const CHECK_MEMORY: u64 = 1 << 28;
/// The engine's period can be this many times its population's.
const MAX_MULTIPLE: u64 = 6;

/// Something that adds cells at a steady rate for ever.
pub(super) struct Growth {
    pub code: String,
    /// The period of its engine, and how far that moves in one. Not all have one that can be found.
    pub period: u64,
    pub displacement: Option<Spot>,
}

impl Naturalist {
    /// What some cells are, if they go on gaining `rise` in each `period`.
    pub(super) fn growth(&mut self, cells: &[Spot], period: u64, rise: u64) -> Option<Growth> {
        self.keeps_growing(cells, period, rise).then_some(())?;
        let engine = self.survey_cells(cells, 0, period)?.rest;
        // Alone, its code owes nothing to whatever blinks in the ash.
        let code = self.growth_code(&engine, period).or_else(|| self.growth_code(cells, period))?;
        let stride = (1..=MAX_MULTIPLE).find_map(|multiple| self.stride(cells, multiple * period));
        Some(Growth {
            code,
            period: stride.map_or(period, |(period, _)| period),
            displacement: stride.map(|(_, shift)| shift),
        })
    }

    fn keeps_growing(&self, cells: &[Spot], period: u64, rise: u64) -> bool {
        let (rule, memory, simd) =
            (Some(self.rule.clone()), Some(CHECK_MEMORY), Some(self.dish.simd));
        let options =
            Options { rule, memory, method: Method::HashLife, simd, ..Options::default() };
        let listed = cells.iter().map(|cell| (cell.x().into(), cell.y().into()));
        let Ok(mut universe) = Universe::from_cells(listed, &options) else { return false };
        universe.generation = u8::from(self.dish.tables != self.rule.tables()).into();
        let mut played = 0;
        CHECKS.into_iter().all(|power| {
            let generations =
                BigUint::from((period << power) - std::mem::replace(&mut played, period << power));
            universe
                .advance(&generations, &mut |reached| reached.memory < CHECK_MEMORY / 2)
                .unwrap_or(false)
                && universe.population() == (cells.len() as u64 + (rise << power)).into()
        })
    }

    fn growth_code(&mut self, cells: &[Spot], period: u64) -> Option<String> {
        self.scratch.load(cells);
        let count = |_| {
            self.scratch.advance(1);
            self.scratch.population() as i64
        };
        let populations: Vec<_> = (0..4 * period).map(count).collect();
        apgcode::of_growth(&populations).filter(|_| !self.scratch.has_overflown)
    }

    /// The engine's own period and displacement, given a multiple of that period.
    fn stride(&mut self, cells: &[Spot], period: u64) -> Option<(u64, Spot)> {
        let engine = self.survey_cells(cells, 0, period)?.rest;
        let (_, restless) = self.glance(&engine);
        let mut after = |generations: u64| {
            self.scratch.load(cells);
            self.scratch.advance(generations);
            self.scratch.cells()
        };
        // A gun's works are all still there a period later. A puffer's are found further on.
        let (once, twice) = (after(period), after(2 * period));
        let gone: Vec<_> = engine.iter().copied().filter(|&cell| !contains(&once, cell)).collect();
        let stays = !restless.is_empty() && restless.iter().all(|&cell| contains(&once, cell));
        let shift = match gone.first().filter(|_| !stays) {
            None => Spot::default(),
            Some(&first) => {
                let fits = |&shift: &Spot| {
                    gone.iter().all(|&cell| {
                        contains(&once, cell + shift) && contains(&twice, cell + shift * 2)
                    })
                };
                let overlap = |&shift: &Spot| {
                    engine.iter().filter(|&&cell| contains(&once, cell + shift)).count()
                };
                once.iter().map(|&cell| cell - first).filter(fits).max_by_key(overlap)?
            }
        };
        // A shorter period must bring back the works, and all that a puffer has just left too.
        let is_mark = |&cell: &Spot| {
            if shift == Spot::default() { contains(&engine, cell) } else { !contains(cells, cell) }
        };
        let marks: Vec<_> = once
            .iter()
            .copied()
            .filter(|cell| is_mark(cell) && contains(&twice, *cell + shift))
            .collect();
        (1..=period as i32).rev().find_map(|parts| {
            let divides =
                [period as i32, shift.x(), shift.y()].iter().all(|whole| whole % parts == 0);
            let (part, shift) =
                (period / parts as u64, Spot::new(shift.x() / parts, shift.y() / parts));
            let later = divides.then(|| after(period + part))?;
            marks.iter().all(|&cell| contains(&later, cell + shift)).then_some((part, shift))
        })
    }
}
