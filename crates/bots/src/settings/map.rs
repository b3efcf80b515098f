//! A map of walls, from a picture or a drawing, which is stretched over the world.

use std::fmt::{self, Write};
use std::io::BufReader;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use pondlife_io::{open_input, quoted};

use crate::ground::Place;
use crate::habitat::Size;

const MAX_SIDE: usize = 4096;
const TOO_LARGE: &str = "a map has at most 4,096 pixels a side; it is stretched to fit the world";

/// Rows of one length, in which `true` is a wall. With no rows, there are no walls.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Map(Vec<Vec<bool>>);

impl Map {
    /// Reads rows of `#` for wall and `.` for open ground. A number repeats what follows it.
    pub(super) fn drawn(text: &str) -> Result<Self> {
        let mut rows = Vec::new();
        for line in text.lines().map(str::trim).filter(|line| !line.is_empty()) {
            let mut row = Vec::new();
            for run in line.split_inclusive(['#', '.']) {
                let count = run.strip_suffix(['#', '.']).and_then(|count| match count {
                    "" => Some(1),
                    _ => count.parse::<usize>().ok(),
                });
                let Some(count) = count else {
                    bail!("row {}: draw with # and . alone, not {}", rows.len() + 1, quoted(run));
                };
                ensure!(count <= MAX_SIDE - row.len() && rows.len() < MAX_SIDE, TOO_LARGE);
                row.resize(row.len() + count, run.ends_with('#'));
            }
            let (number, length, first) =
                (rows.len() + 1, row.len(), rows.first().map_or(row.len(), Vec::len));
            ensure!(
                length == first && length > 0,
                "row {number} is {length} long, and the first is {first}"
            );
            rows.push(row);
        }
        Ok(Self(rows))
    }

    /// Reads a PNG, in which dark pixels are walls. Transparent ones are not.
    pub(super) fn pictured(path: &Path) -> Result<Self> {
        let mut decoder = png::Decoder::new(BufReader::new(open_input(path)?));
        decoder.set_transformations(png::Transformations::ALPHA | png::Transformations::STRIP_16);
        let unreadable = || format!("{} is not a whole PNG picture", path.display());
        let mut reader = decoder.read_info().with_context(unreadable)?;
        let (width, height) = reader.info().size();
        ensure!(width.max(height) as usize <= MAX_SIDE, TOO_LARGE);
        let mut pixels = vec![0; reader.output_buffer_size().context(TOO_LARGE)?];
        let frame = reader.next_frame(&mut pixels).with_context(unreadable)?;
        let is_wall = |pixel: &[u8]| {
            let (alpha, colour) = pixel.split_last().expect("a pixel has channels");
            *alpha >= 128
                && colour.iter().map(|&level| usize::from(level)).sum::<usize>()
                    < 128 * colour.len()
        };
        let row = |row: &[u8]| row.chunks(frame.color_type.samples()).map(is_wall).collect();
        Ok(Self(pixels[..frame.buffer_size()].chunks(frame.line_size).map(row).collect()))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether a cell is a wall. Blending the four nearest pixels rounds a small map's corners.
    pub(crate) fn covers(&self, (x, y): Place, size: Size) -> bool {
        // The two pixels that a line of cells lies between, and their weights.
        let between = |line: u32, lines: u32, pixels: usize| {
            let span = 2 * u64::from(lines);
            let at = ((2 * u64::from(line) + 1) * pixels as u64).saturating_sub(lines.into());
            let first = (at / span) as usize;
            [(first, span - at % span), ((first + 1).min(pixels - 1), at % span)]
        };
        let Some(top) = self.0.first() else { return false };
        let (columns, rows) =
            (between(x, size.width(), top.len()), between(y, size.height(), self.0.len()));
        let weights = rows.iter().flat_map(|&(row, down)| {
            columns.map(|(column, across)| u64::from(self.0[row][column]) * across * down)
        });
        weights.sum::<u64>() >= 2 * u64::from(size.area())
    }
}

/// As [`Map::drawn`] reads it, with counts if it is too wide to look at anyway.
impl fmt::Display for Map {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        for row in &self.0 {
            for run in row.chunk_by(|a, b| a == b && row.len() > 120) {
                if run.len() > 1 {
                    write!(out, "{}", run.len())?;
                }
                out.write_char(if run[0] { '#' } else { '.' })?;
            }
            writeln!(out)?;
        }
        Ok(())
    }
}
