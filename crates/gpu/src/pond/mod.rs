//! The pond on the card: bands of rows, each with a copy of the row on either side.
//!
//! A tick is a dispatch for each class of rows and of columns, with a thread for each cell. Turns
//! of one class cannot touch, so they need no locks. After each class of rows, the bands swap the
//! rows at their seams.

mod cell;
mod source;

use std::ops::Range;

use anyhow::{Result, ensure};
use bytemuck::Zeroable;
use pondlife_bots::card::{Card, Content, Dice, Rows, Side, Tank};
use pondlife_bots::{GENES, Habitat, Size, Tally};
use rayon::prelude::*;
use wgpu::{BindGroup, Buffer, BufferUsages, ComputePipeline};

use crate::adapter::{Gpu, bands};
use crate::batch::Batch;
use cell::Cell;
use source::TALLY_WORDS;

/// Threads in a workgroup.
const GROUP: u32 = 64;
/// A class of a band this large takes the slowest GPUs a fraction of a second, whatever the rules.
const MAX_BAND_BYTES: u64 = 1 << 30;
/// Cells go to and from the card in pieces of about this size.
const PIECE_BYTES: u64 = 48 << 20;
/// The count that comes before gathered cells, and its padding.
const COUNT_BYTES: u64 = 16;
const RULES_BYTES: u64 = 256;
/// The words of the shader's `Stratum`.
const STRATUM_WORDS: usize = 3;

/// `play`, `rot` and `gather`.
pub(crate) type Programs = [ComputePipeline; 3];

struct Pond {
    gpu: Gpu,
    programs: Programs,
    size: Size,
    bands: Vec<Band>,
    rules: Buffer,
    stage: Buffer,
    tallies: Buffer,
    gathered: Buffer,
    porch: Buffer,
    /// That of the last tick.
    parity: u32,
}

struct Band {
    rows: Range<u32>,
    cells: Buffer,
    /// For each of the [`Programs`].
    bindings: [BindGroup; 3],
}

impl Card for Gpu {
    fn name(&self) -> &str {
        &self.name
    }

    fn tank(&self, size: Size) -> Result<Box<dyn Tank>> {
        let (row_bytes, height) = (u64::from(size.width()) * Cell::BYTES, u64::from(size.height()));
        let most =
            (self.buffer_limit.min(MAX_BAND_BYTES) / row_bytes).min(self.dispatch_limit().into());
        // A band has at least two rows of its own, so that no row is in two seams.
        ensure!(most >= 6, "the world is too wide for the GPU, {}", self.name);
        let rows: Vec<_> = bands(size.height(), most as u32 - 2).collect();
        let piece = COUNT_BYTES + (PIECE_BYTES / row_bytes).min(most - 1).min(height) * row_bytes;
        let tally_bytes = 4 * TALLY_WORDS as u64 * height;
        let shared = [4 * (GENES as u64 + STRATUM_WORDS as u64 * height), tally_bytes, piece];
        let own = rows.iter().map(|rows| (rows.len() as u64 + 2) * row_bytes);
        let mut buffers = self.storage(shared.into_iter().chain(own))?.into_iter();
        let [stage, tallies, gathered] = shared.map(|_| buffers.next().expect("these come first"));
        let rules = self.buffer(RULES_BYTES, BufferUsages::UNIFORM | BufferUsages::COPY_DST);

        let compile = || self.compile(&source::source(), ["play", "rot", "gather"]);
        let programs = self.pond.get_or_init(compile).clone();
        let band = |(rows, cells): (Range<u32>, Buffer)| {
            let others: [&[_]; 3] = [&[(2, &stage), (3, &tallies)], &[], &[(4, &gathered)]];
            let bind = |program: usize| {
                self.bind(
                    &programs[program],
                    &[&[(0, &rules), (1, &cells)], others[program]].concat(),
                )
            };
            Band { bindings: std::array::from_fn(bind), rows, cells }
        };
        let bands = rows.into_iter().zip(buffers).map(band).collect();
        let (gpu, porch) = (self.clone(), self.porch(piece.max(tally_bytes)));
        self.check()?;
        Ok(Box::new(Pond {
            gpu,
            programs,
            size,
            bands,
            rules,
            stage,
            tallies,
            gathered,
            porch,
            parity: 0,
        }))
    }
}

impl Pond {
    fn row_bytes(&self) -> u64 {
        u64::from(self.size.width()) * Cell::BYTES
    }

    /// Where one of the world's rows is in a band's buffer.
    fn offset(&self, band: &Band, row: i64) -> u64 {
        (row + 1 - i64::from(band.rows.start)) as u64 * self.row_bytes()
    }

    /// The rows that go to or from the card at a time.
    fn piece_rows(&self) -> u32 {
        (self.gathered.size() / self.row_bytes()) as u32
    }

    /// A row's first column that is not empty, and its cells from there to the last.
    fn span(&self, rows: &Rows, row: i64) -> (u32, Vec<Cell>) {
        let Some(row) = u32::try_from(row).ok().filter(|&row| row < self.size.height()) else {
            return (0, vec![Cell::new(Content::Wall, 0); self.size.width() as usize]);
        };
        let mut found = Vec::new();
        rows(row, &mut |x, content| found.push((x, Cell::new(content, self.parity))));
        let columns = found.iter().map(|&(x, _)| x);
        let (first, end) =
            (columns.clone().min().unwrap_or(0), columns.max().map_or(0, |last| last + 1));
        let mut cells = vec![Cell::zeroed(); (end - first) as usize];
        found.into_iter().for_each(|(x, cell)| cells[(x - first) as usize] = cell);
        (first, cells)
    }

    /// Tells the shaders the rules, the command table, and what each row yields and in what order.
    fn set_stage(&self, habitat: &Habitat, dice: Dice) {
        let mut stage: Vec<u32> =
            habitat.rules().commands[..GENES].iter().map(|&command| command as u32).collect();
        for (row, stratum) in (0..).zip(habitat.strata()) {
            let order = Side::columns(self.size).order(dice, row);
            let order = order.iter().rfold(0, |all, &class| all << 4 | u32::from(class));
            let words: [u32; STRATUM_WORDS] = [stratum.sun.into(), stratum.minerals as u32, order];
            stage.extend(words);
        }
        let rules = source::rules(habitat, dice, self.parity);
        self.gpu.queue.write_buffer(&self.stage, 0, bytemuck::cast_slice(&stage));
        self.gpu.queue.write_buffer(&self.rules, 0, bytemuck::cast_slice(&rules));
    }

    /// Each row at a seam is copied from the band whose turns, in the rows of `class`, could reach it.
    fn mend_seams(&self, batch: &mut Batch, class: u32) {
        for [above, below] in self.bands.array_windows() {
            let seam = below.rows.start;
            for row in [seam - 1, seam] {
                let acting =
                    (row - 1..).find(|acting| acting % 3 == class).expect("one row in three");
                let (from, to) = if acting < seam { (above, below) } else { (below, above) };
                let [source, goal] = [from, to].map(|band| self.offset(band, row.into()));
                batch.encoder.copy_buffer_to_buffer(
                    &from.cells,
                    source,
                    &to.cells,
                    goal,
                    self.row_bytes(),
                );
            }
        }
    }
}

impl Tank for Pond {
    fn load(&mut self, rows: &Rows) -> Result<()> {
        let mut batch = Batch::new(&self.gpu);
        for band in &self.bands {
            batch.encoder.clear_buffer(&band.cells, 0, None);
            // Writes go before the commands that they are sent with.
            batch.spend(1.0)?;
            for piece in bands(band.rows.len() as u32 + 2, self.piece_rows()) {
                let row = |own: u32| i64::from(band.rows.start + own) - 1;
                let spans: Vec<_> =
                    piece.clone().into_par_iter().map(|own| self.span(rows, row(own))).collect();
                for (own, (first, cells)) in
                    piece.zip(spans).filter(|(_, (_, cells))| !cells.is_empty())
                {
                    let offset = self.offset(band, row(own)) + u64::from(first) * Cell::BYTES;
                    self.gpu.queue.write_buffer(&band.cells, offset, bytemuck::cast_slice(&cells));
                }
                batch.spend(1.0)?;
            }
        }
        batch.finish()
    }

    fn tick(&mut self, habitat: &Habitat, dice: Dice) -> Result<(u64, Tally)> {
        self.parity ^= cell::PARITY;
        self.set_stage(habitat, dice);
        let (mut batch, [play, rot, _]) = (Batch::new(&self.gpu), &self.programs);
        let (rows, columns, width) =
            (Side::rows(habitat), Side::columns(self.size), self.size.width());
        let share =
            |band: &Band| self.gpu.slowness() * band.cells.size() as f64 / MAX_BAND_BYTES as f64;
        batch.encoder.clear_buffer(&self.tallies, 0, None);
        for class in rows.order(dice, 0)[..rows.classes()].iter().map(|&class| u32::from(class)) {
            for band in &self.bands {
                let Some(first) = band.rows.clone().find(|row| row % 3 == class) else { continue };
                let groups = [(width / 3).div_ceil(GROUP), (band.rows.end - first).div_ceil(3)];
                for step in 0..columns.classes() as u32 {
                    batch.dispatch(
                        (play, &band.bindings[0]),
                        &[band.rows.start, first, step],
                        groups,
                    );
                }
                batch.spend(share(band))?;
            }
            self.mend_seams(&mut batch, class);
        }
        for band in self.bands.iter().filter(|_| habitat.rules().rot_odds(dice.tick()) > 0) {
            let groups = [width.div_ceil(GROUP), band.rows.len() as u32 + 2];
            batch.dispatch((rot, &band.bindings[1]), &[band.rows.start, 0, 0], groups);
            batch.spend(share(band))?;
        }
        batch.read(&self.tallies, 0..self.tallies.size(), &self.porch, |bytes| {
            let mut sums = [0u64; TALLY_WORDS];
            for row in bytemuck::cast_slice::<u8, [u32; TALLY_WORDS]>(bytes) {
                sums.iter_mut().zip(row).for_each(|(sum, &more)| *sum += u64::from(more));
            }
            let tally: Tally = bytemuck::cast(sums);
            (tally.placed, Tally { placed: 0, ..tally })
        })
    }

    fn fetch(&self, put: &mut dyn FnMut(u32, Content)) -> Result<()> {
        let mut batch = Batch::new(&self.gpu);
        for band in &self.bands {
            for piece in bands(band.rows.len() as u32, self.piece_rows()) {
                let groups = [self.size.width().div_ceil(GROUP), piece.len() as u32];
                batch.encoder.clear_buffer(&self.gathered, 0, Some(COUNT_BYTES));
                let gather = (&self.programs[2], &band.bindings[2]);
                batch.dispatch(gather, &[band.rows.start, piece.start + 1, 0], groups);
                let count: u32 =
                    batch.read(&self.gathered, 0..4, &self.porch, bytemuck::pod_read_unaligned)?;
                let bytes = 0..COUNT_BYTES + u64::from(count) * Cell::BYTES;
                batch.read(&self.gathered, bytes, &self.porch, |bytes| {
                    let cells: &[Cell] = bytemuck::cast_slice(&bytes[COUNT_BYTES as usize..]);
                    let mut order: Vec<_> = cells.iter().map(Cell::number).zip(cells).collect();
                    order.sort_by_key(|&(number, _)| number);
                    order.into_iter().for_each(|(number, cell)| put(number, cell.content()));
                })?;
            }
        }
        Ok(())
    }
}
