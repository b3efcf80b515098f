//! A stroke of the brush, which kills, clears, builds, sows or places bots.

use std::fmt;

use anyhow::{Context, Result, bail, ensure};
use pondlife_io::toml::{integer, single, text, walk};
use pondlife_io::unknown;
use toml_edit::{TableLike, Value};

use super::rules::Rules;
use crate::genome::Genome;
use crate::habitat::Size;

/// Strokes may run past a joined edge, by as much as the widest world.
const COORDINATES: std::ops::RangeInclusive<i32> = -(1 << 17)..=1 << 17;
const MAX_RADIUS: u32 = 256;

/// What a brush does to each cell under it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(clippy::large_enum_variant, reason = "there are few, and they are handier as `Copy`")]
pub enum Paint {
    /// A bot becomes organic matter.
    Kill,
    /// The cell is left empty and bare.
    Clear,
    /// A wall replaces whatever was there.
    Wall,
    /// Grass grows there, unless it is a wall.
    Sow,
    /// A newborn bot with this genome replaces whatever was there, unless that is a wall.
    Place(Genome),
}

/// The cells within a radius of a straight line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stroke {
    from: [i32; 2],
    to: [i32; 2],
    radius: u32,
}

impl Stroke {
    /// From one column and row to another. A radius of 0 is one cell wide.
    pub fn new(from: [i32; 2], to: [i32; 2], radius: u32) -> Result<Self> {
        let is_near = from.iter().chain(&to).all(|line| COORDINATES.contains(line));
        ensure!(is_near, "the stroke is far outside the world");
        ensure!(radius <= MAX_RADIUS, "a brush's radius is at most {MAX_RADIUS}");
        Ok(Self { from, to, radius })
    }

    /// The cells of a world that it covers, in order.
    pub(crate) fn cells(self, size: Size, wraps: bool) -> Vec<u32> {
        let ([x0, y0], [x1, y1]) = (self.from.map(i64::from), self.to.map(i64::from));
        let (radius, steps) = (i64::from(self.radius), (x1 - x0).abs().max((y1 - y0).abs()).max(1));
        let along = |from: i64, to: i64, step: i64| {
            from + (2 * (to - from) * step + steps).div_euclid(2 * steps)
        };
        // The shape is convex, so it is one span of each row.
        let top = y0.min(y1) - radius;
        let mut spans = vec![(i64::MAX, i64::MIN); ((y1 - y0).abs() + 2 * radius + 1) as usize];
        for dy in -radius..=radius {
            let half = (radius * radius + radius - dy * dy).isqrt();
            for step in 0..=steps {
                let (x, span) =
                    (along(x0, x1, step), &mut spans[(along(y0, y1, step) + dy - top) as usize]);
                *span = (span.0.min(x - half), span.1.max(x + half));
            }
        }
        let (width, height) = (i64::from(size.width()), i64::from(size.height()));
        let row = |(y, (left, right)): (i64, (i64, i64))| {
            let columns = (left..=right).take(width as usize);
            columns.map(move |x| size.cell(x.rem_euclid(width) as u32, y.rem_euclid(height) as u32))
        };
        let rows = (top..).zip(spans).filter(|(y, _)| wraps || (0..height).contains(y));
        let mut cells: Vec<u32> = rows.flat_map(row).collect();
        cells.sort_unstable();
        cells.dedup();
        cells
    }
}

impl Paint {
    /// The keys that name a brush in an event.
    pub(super) const KEYS: [&str; 5] = ["kill", "clear", "wall", "sow", "place"];

    /// Its key in an event.
    pub fn name(self) -> &'static str {
        match self {
            Self::Kill => "kill",
            Self::Clear => "clear",
            Self::Wall => "wall",
            Self::Sow => "sow",
            Self::Place(_) => "place",
        }
    }

    /// Reads the table under one of [`Self::KEYS`].
    pub(super) fn read(name: &str, table: &dyn TableLike, rules: &Rules) -> Result<(Self, Stroke)> {
        let (mut from, mut to, mut radius, mut genome) = (None, None, 0, None);
        walk(table, &mut |key, item| {
            let value = single(key, item)?;
            let read = match key {
                "at" => point(value).map(|read| from = Some(read)),
                "to" => point(value).map(|read| to = Some(read)),
                "radius" => integer(value, 0..=MAX_RADIUS).map(|read| radius = read),
                "genome" if name == "place" => (text(value))
                    .and_then(|text| Genome::assemble(text, rules))
                    .map(|read| genome = Some(read)),
                _ => return Err(unknown("brush setting", key, ["at", "to", "radius"])),
            };
            read.with_context(|| key.to_owned())
        })?;
        let from = from.context("a brush needs a place: at = [x, y]")?;
        let paint = match name {
            "kill" => Self::Kill,
            "clear" => Self::Clear,
            "wall" => Self::Wall,
            "sow" => Self::Sow,
            _ => Self::Place(genome.context("`place` needs a `genome`")?),
        };
        Ok((paint, Stroke::new(from, to.unwrap_or(from), radius)?))
    }

    pub(super) fn write(self, stroke: Stroke, out: &mut fmt::Formatter) -> fmt::Result {
        let Stroke { from, to, radius } = stroke;
        write!(out, "{} = {{ at = {from:?}, to = {to:?}, radius = {radius}", self.name())?;
        if let Self::Place(genome) = self {
            write!(out, ", genome = \"{genome}\"")?;
        }
        writeln!(out, " }}")
    }
}

fn point(value: &Value) -> Result<[i32; 2]> {
    let [x, y] = value.as_array().into_iter().flatten().collect::<Vec<_>>()[..] else {
        bail!("must be a column and a row, such as [10, 20]");
    };
    Ok([integer(x, COORDINATES)?, integer(y, COORDINATES)?])
}
