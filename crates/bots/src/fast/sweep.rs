//! The scheduler for `lattice` order.
//!
//! The rows of a class are independent, so each thread takes a band of them, and a batch holds one
//! class of columns from each of several rows.

use std::ops::Range;
use std::time::Instant;

use fearless_simd::{Simd, dispatch};
use rayon::prelude::*;

use super::batch::{self, Workspace};
use super::grid::{Cells, Layout, Site};
use super::queues::CAPACITY;
use super::tick::{Ledger, Player, Tick};
use crate::lattice::Side;

/// With fewer turns than this, a thread costs more to wake than it saves. Tests use tiny worlds.
const TURNS_PER_THREAD: u32 = if cfg!(debug_assertions) { 8 } else { 400 };

pub(super) struct Sweep {
    /// For each class of columns, a row's bitmap with those columns set.
    columns: Vec<Vec<u64>>,
    /// For each row, the seconds that a turn near it has lately taken. It decides only who plays
    /// the row, so timing cannot change a result.
    costs: Vec<f32>,
    /// The rows of the class in play that are not idle.
    rows: Vec<Row>,
}

/// What one thread keeps from tick to tick, on cache lines of its own.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct Worker {
    pub ledger: Ledger,
    space: Box<Workspace>,
}

#[derive(Clone, Copy)]
struct Row {
    y: u32,
    actors: u32,
}

impl Sweep {
    pub fn new(layout: Layout) -> Self {
        let side = Side::columns(layout.size);
        let mask = |class| {
            let mut mask = vec![0; layout.words_per_row()];
            side.lines(class).for_each(|x| mask[x as usize / 64] |= 1 << (x % 64));
            mask
        };
        let columns = (0..side.classes() as u8).map(mask).collect();
        Self { columns, costs: vec![3e-8; layout.size.height() as usize], rows: Vec::new() }
    }

    pub fn play<const RICH: bool>(&mut self, tick: &Tick, workers: &mut Vec<Worker>) {
        let side = Side::rows(tick.habitat);
        for &class in &side.order(tick.dice, 0)[..side.classes()] {
            // SAFETY: no other thread is running.
            let row = |y| Row { y, actors: unsafe { tick.cells.actors_in_row(y) } };
            let rows = side.lines(class).map(row);
            self.rows.clear();
            self.rows.extend(rows.filter(|row| row.actors > 0));
            let actors: u32 = self.rows.iter().map(|row| row.actors).sum();
            let threads = ((actors / TURNS_PER_THREAD) as usize).min(rayon::current_num_threads());
            if threads <= 1 {
                self.play_band::<RICH>(tick, &mut workers[0], 0..self.rows.len());
                continue;
            }
            workers.resize_with(threads.max(workers.len()), Worker::default);
            let bands = self.bands(threads);
            let play = |(worker, band): (_, &Range<usize>)| {
                let start = Instant::now();
                self.play_band::<RICH>(tick, worker, band.clone());
                start.elapsed().as_secs_f32()
            };
            let seconds: Vec<f32> = workers.par_iter_mut().zip(&bands).map(play).collect();
            bands.into_iter().zip(seconds).for_each(|(band, seconds)| self.learn(band, seconds));
        }
    }

    fn cost(&self, row: &Row) -> f32 {
        self.costs[row.y as usize] * row.actors as f32
    }

    /// Cuts the rows into bands that should take equally long.
    fn bands(&self, count: usize) -> Vec<Range<usize>> {
        let share = self.rows.iter().map(|row| self.cost(row)).sum::<f32>() / count as f32;
        let (mut bands, mut start, mut sum) = (Vec::with_capacity(count), 0, 0.0);
        for (index, cost) in self.rows.iter().map(|row| self.cost(row)).enumerate() {
            if bands.len() + 1 < count && sum + cost / 2.0 > share * (bands.len() + 1) as f32 {
                bands.push(std::mem::replace(&mut start, index)..index);
            }
            sum += cost;
        }
        bands.push(start..self.rows.len());
        bands
    }

    /// Nudges the costs of a band's rows towards what it took, but little for one interruption.
    fn learn(&mut self, band: Range<usize>, seconds: f32) {
        let expected: f32 = self.rows[band.clone()].iter().map(|row| self.cost(row)).sum();
        let factor = 0.75 + 0.25 * (seconds / expected).clamp(0.8, 1.25);
        for row in &self.rows[band] {
            let cost = &mut self.costs[row.y as usize];
            *cost = (*cost * factor).clamp(1e-9, 1e-5);
        }
    }

    /// Threads that run at once must have bands that do not overlap.
    fn play_band<const RICH: bool>(&self, tick: &Tick, worker: &mut Worker, band: Range<usize>) {
        let (mut player, rows) = (tick.player::<RICH>(&mut worker.ledger), &self.rows[band]);
        dispatch!(tick.level, simd => self.play_rows(simd, &mut player, &mut worker.space, rows));
    }

    #[inline(always)]
    fn play_rows<S: Simd, const RICH: bool>(
        &self,
        simd: S,
        player: &mut Player<RICH>,
        space: &mut Workspace,
        mut rows: &[Row],
    ) {
        let (cells, dice) = (player.frame.cells, player.frame.dice);
        let side = Side::columns(cells.layout.size);
        let (mut sites, mut orders) = (Vec::with_capacity(2 * CAPACITY), Vec::new());
        while !rows.is_empty() {
            // A third of a row is in each batch; leave a margin for uneven thirds.
            let mut actors = 0;
            let fits = |row: &&Row| {
                actors += row.actors as usize;
                actors < CAPACITY * 5 / 2
            };
            let group;
            (group, rows) = rows.split_at(rows.iter().take_while(fits).count().max(1));
            orders.clear();
            orders.extend(group.iter().map(|row| side.order(dice, row.y)));
            for place in 0..side.classes() {
                sites.clear();
                // SAFETY: the rows are this thread's, and three apart, as are a class's columns.
                unsafe {
                    for (row, order) in group.iter().zip(&orders) {
                        find(cells, row.y, &self.columns[usize::from(order[place])], &mut sites);
                    }
                    batch::play(simd, player, space, &sites);
                }
            }
        }
    }
}

/// Adds the sites of a row's actors that are in `columns`.
///
/// # Safety
///
/// No other thread is using the row.
#[inline(always)]
unsafe fn find(cells: Cells, y: u32, columns: &[u64], sites: &mut Vec<Site>) {
    /// Sites written at a time whether or not there are so many, since the number of bursts is
    /// easier to guess than the number of bits.
    const BURST: usize = 8;
    // SAFETY: the caller's. Room is reserved for each actor and one burst more, and the length
    // covers only real ones.
    unsafe {
        sites.reserve(cells.actors_in_row(y) as usize + BURST);
        let (mut first, mut length) = (cells.layout.site(0, y), sites.len());
        for (actors, columns) in cells.actors(y).iter().zip(columns) {
            let (mut bits, mut next) = (actors & columns, sites.as_mut_ptr().add(length));
            length += bits.count_ones() as usize;
            while bits != 0 {
                for _ in 0..BURST {
                    next.write(first + bits.trailing_zeros());
                    (bits, next) = (bits & bits.wrapping_sub(1), next.add(1));
                }
            }
            first += 64;
        }
        sites.set_len(length);
    }
}
