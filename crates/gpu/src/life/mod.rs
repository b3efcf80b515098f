//! Life on the card: bands of rows, each played back and forth between two buffers.

mod column;
mod source;

use std::collections::HashMap;
use std::ops::Range;
use std::time::Instant;

use anyhow::{Result, ensure};
use pondlife_life::card::{Bitmap, Card, Sheet, Totals};
use rayon::prelude::*;
use wgpu::{BindGroup, Buffer, ComputePipeline};

use crate::adapter::{Gpu, bands};
use crate::batch::Batch;
use column::RIM;

/// Threads in a workgroup.
const GROUP: u32 = 64;
/// A pass over a band this large takes the slowest GPUs about a fifth of a second.
const MAX_BAND_BYTES: u64 = 320 << 20;
/// Rows go to and from the card in pieces of about this size.
const PIECE_BYTES: u64 = 32 << 20;
/// Threads enough to keep the largest GPUs busy. Beyond that, longer strips waste less on their rims.
const THREADS: u32 = 100_000;
const STRIP: Range<u32> = 32..512;

struct Board {
    gpu: Gpu,
    bands: Vec<Band>,
    width: u32,
    is_closed: [bool; 2],
    totals: [Totals; 2],
    /// By their generations, and whether the first of those is odd.
    passes: HashMap<(u32, bool), Pass>,
    /// Which of each band's buffers has the present cells.
    present: usize,
}

struct Band {
    rows: Range<u32>,
    buffers: [Buffer; 2],
    /// The shader's `Band`.
    numbers: [u32; 8],
    groups: u32,
}

/// The programs `play` and `join`, and their bindings for each band and each present buffer.
struct Pass {
    programs: [ComputePipeline; 2],
    bindings: Vec<[[BindGroup; 2]; 2]>,
}

impl Card for Gpu {
    fn name(&self) -> &str {
        &self.name
    }

    fn load(&self, bitmap: &Bitmap, totals: [Totals; 2]) -> Result<Box<dyn Sheet>> {
        let Bitmap { width, height, is_closed, .. } = *bitmap;
        let (columns, row_bytes) = (column::columns(width), row_bytes(width));
        let threads = u64::from(self.dispatch_limit()) * u64::from(GROUP);
        let most = (self.buffer_limit.min(MAX_BAND_BYTES) / row_bytes).min(threads) as u32;
        // A pass sees only into the next band.
        ensure!(most >= height.min(2 * RIM), "the pattern is too wide for the GPU, {}", self.name);
        let rows: Vec<_> = bands(height, most).collect();
        let sizes = rows.iter().flat_map(|rows| [rows.len() as u64 * row_bytes; 2]);
        let buffers = self.storage(sizes)?;
        let length = |band: usize| rows[band % rows.len()].len() as u32;
        let band = |(band, buffers): (usize, &[Buffer; 2])| {
            let (own, above, below) =
                (length(band), length(band + rows.len() - 1), length(band + 1));
            let strip = (own * columns / THREADS).clamp(STRIP.start, STRIP.end);
            let (before, after) = (rows[band].start, height - rows[band].end);
            Band {
                rows: rows[band].clone(),
                buffers: buffers.clone(),
                numbers: [columns, width, own, above, below, strip, before, after],
                groups: (own.div_ceil(strip) * columns).div_ceil(GROUP),
            }
        };
        let bands = buffers.as_chunks().0.iter().enumerate().map(band).collect();
        let (gpu, passes) = (self.clone(), HashMap::new());
        let board = Board { gpu, bands, width, is_closed, totals, passes, present: 0 };
        board.upload(bitmap)?;
        Ok(Box::new(board))
    }
}

fn row_bytes(width: u32) -> u64 {
    u64::from(column::columns(width)) * column::BYTES as u64
}

impl Board {
    /// The present buffers in pieces: which bytes of which, and which rows of the board those are.
    fn pieces(&self) -> impl Iterator<Item = (&Buffer, Range<u64>, Range<usize>)> {
        let row_bytes = row_bytes(self.width);
        self.bands.iter().flat_map(move |band| {
            bands(band.rows.len() as u32, PIECE_BYTES.div_ceil(row_bytes) as u32).map(move |rows| {
                let bytes = u64::from(rows.start) * row_bytes..u64::from(rows.end) * row_bytes;
                let row = |own: u32| (band.rows.start + own) as usize;
                (&band.buffers[self.present], bytes, row(rows.start)..row(rows.end))
            })
        })
    }

    fn upload(&self, bitmap: &Bitmap) -> Result<()> {
        let (mut batch, mut packed, stride) = (Batch::new(&self.gpu), Vec::new(), bitmap.stride());
        for (buffer, bytes, rows) in self.pieces() {
            packed.resize((bytes.end - bytes.start) as usize, 0);
            let rows = bitmap.bytes[rows.start * stride..rows.end * stride].par_chunks(stride);
            rows.zip(packed.par_chunks_mut(row_bytes(self.width) as usize))
                .for_each(|(row, columns)| column::pack(row, columns.as_chunks_mut().0));
            self.gpu.queue.write_buffer(buffer, bytes.start, &packed);
            batch.spend(1.0)?;
        }
        batch.finish()
    }

    fn prepare(&self, generations: u32, is_odd: bool) -> Pass {
        let phases = (0..generations as usize).map(|played| (played + usize::from(is_odd)) % 2);
        let totals: Vec<_> = phases.map(|phase| self.totals[phase]).collect();
        let programs = self.gpu.compile(&source::source(&totals, self.is_closed), ["play", "join"]);
        let buffer = |band: usize, side: usize| &self.bands[band % self.bands.len()].buffers[side];
        let bindings = |band: usize| {
            [0, 1].map(|side| {
                let (above, below) =
                    (buffer(band + self.bands.len() - 1, side), buffer(band + 1, side));
                let all =
                    [(0, above), (1, buffer(band, side)), (2, below), (3, buffer(band, 1 - side))];
                [
                    self.gpu.bind(&programs[0], &all),
                    self.gpu.bind(&programs[1], &[(3, buffer(band, side))]),
                ]
            })
        };
        Pass { bindings: (0..self.bands.len()).map(bindings).collect(), programs }
    }
}

impl Sheet for Board {
    fn advance(&mut self, is_odd: bool, generations: u64, deadline: Instant) -> Result<u64> {
        let (gpu, mut played) = (self.gpu.clone(), 0);
        let mut batch = Batch::new(&gpu);
        while played < generations && (played == 0 || Instant::now() < deadline) {
            let length = if generations - played >= RIM.into() { RIM } else { 1 };
            let key = (length, self.totals[0] != self.totals[1] && is_odd ^ (played % 2 == 1));
            if !self.passes.contains_key(&key) {
                self.passes.insert(key, self.prepare(key.0, key.1));
            }
            let Pass { programs: [play, join], bindings } = &self.passes[&key];
            let bands = self.bands.iter().zip(bindings.iter().map(|both| &both[self.present]));
            for (band, [_, buffers]) in bands.clone().filter(|_| !self.is_closed[0]) {
                batch.dispatch(
                    (join, buffers),
                    &band.numbers,
                    [(band.rows.len() as u32).div_ceil(GROUP), 1],
                );
            }
            for (band, [buffers, _]) in bands {
                batch.dispatch((play, buffers), &band.numbers, [band.groups, 1]);
                batch.spend(
                    gpu.slowness() * band.buffers[0].size() as f64 / MAX_BAND_BYTES as f64,
                )?;
            }
            (self.present, played) = (1 - self.present, played + u64::from(length));
        }
        batch.finish().map(|()| played)
    }

    fn fetch(&self, bitmap: &mut Bitmap) -> Result<()> {
        let largest = self.pieces().map(|(_, bytes, _)| bytes.end - bytes.start).max().unwrap_or(0);
        let (mut batch, porch, stride) =
            (Batch::new(&self.gpu), self.gpu.porch(largest), bitmap.stride());
        self.pieces().try_for_each(|(buffer, bytes, rows)| {
            let rows = bitmap.bytes[rows.start * stride..rows.end * stride].par_chunks_mut(stride);
            batch.read(buffer, bytes, &porch, |packed| {
                rows.zip(packed.par_chunks(row_bytes(self.width) as usize)).for_each(
                    |(row, columns)| column::unpack(columns.as_chunks().0, self.width, row),
                );
            })
        })
    }

    fn bytes(&self) -> u64 {
        self.bands.iter().flat_map(|band| &band.buffers).map(Buffer::size).sum()
    }
}
