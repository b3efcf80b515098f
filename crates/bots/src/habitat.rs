//! The stage that bots act on: its shape, its rules, and what each row offers.

use std::fmt;

use anyhow::{Result, ensure};
use pondlife_io::grouped;

use crate::settings::{Fraction, Rules};

/// A world's size and current rules, with what follows from them.
#[derive(Clone, Debug)]
pub struct Habitat {
    pub(crate) size: Size,
    pub(crate) rules: Rules,
    pub(crate) strata: Vec<Stratum>,
}

/// What one row yields in a turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stratum {
    /// Energy from photosynthesis.
    pub sun: u16,
    /// Minerals, gained without asking.
    pub minerals: i16,
}

/// Width and height in cells. A cell's number is `y * width + x`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    width: u32,
    height: u32,
}

/// One of the eight directions, numbered clockwise from up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Direction(u8);

impl Habitat {
    pub(crate) fn new(size: Size, rules: Rules) -> Self {
        // Depths are in millionths of a row, so that shares such as 0.5 are exact.
        let depth = |share: Fraction| share.millionths() * i64::from(size.height);
        let (dark, seam) = (depth(rules.sun_reach), depth(rules.minerals_start));
        let bottom = 1_000_000 * i64::from(size.height);
        let (strength, richness) =
            (i64::from(rules.sun_strength), i64::from(rules.minerals_richness));
        let stratum = |row: u32| {
            let y = 1_000_000 * i64::from(row);
            let sun = if y < dark { strength - strength * y / dark } else { 0 };
            let has_minerals = y >= seam && richness > 0;
            let minerals =
                if has_minerals { 1 + richness * (y - seam) / (bottom - seam) } else { 0 };
            Stratum { sun: sun as u16, minerals: minerals as i16 }
        };
        Self { size, strata: (0..size.height).map(stratum).collect(), rules }
    }

    /// The world's size.
    pub fn size(&self) -> Size {
        self.size
    }

    /// The rules in force.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// What each row yields, from the surface down.
    pub fn strata(&self) -> &[Stratum] {
        &self.strata
    }
}

impl Size {
    /// The shortest side.
    pub const MIN_SIDE: u32 = 8;
    /// The longest side.
    pub const MAX_SIDE: u32 = 65_536;
    /// The most cells.
    pub const MAX_AREA: u32 = 1 << 29;

    /// A size within the limits.
    pub fn new(width: u64, height: u64) -> Result<Self> {
        let sides = u64::from(Self::MIN_SIDE)..=u64::from(Self::MAX_SIDE);
        ensure!(
            sides.contains(&width)
                && sides.contains(&height)
                && width * height <= Self::MAX_AREA.into(),
            "a world cannot be {} × {}; each side must be from {} to {} cells, and the area at \
             most {} (32768 × 16384)",
            grouped(width),
            grouped(height),
            Self::MIN_SIDE,
            grouped(Self::MAX_SIDE),
            grouped(Self::MAX_AREA),
        );
        Ok(Self { width: width as u32, height: height as u32 })
    }

    /// Cells across.
    #[inline(always)]
    pub fn width(self) -> u32 {
        self.width
    }

    /// Cells down.
    #[inline(always)]
    pub fn height(self) -> u32 {
        self.height
    }

    /// The number of cells.
    pub fn area(self) -> u32 {
        self.width * self.height
    }

    /// How many rows are worth a thread's while, for work that looks at each cell once.
    pub fn band(self) -> u32 {
        (1u32 << 14).div_ceil(self.width)
    }

    /// The number of the cell in column `x` of row `y`.
    #[inline(always)]
    pub fn cell(self, x: u32, y: u32) -> u32 {
        y * self.width + x
    }

    /// The column and row of a cell.
    #[inline(always)]
    pub fn place(self, cell: u32) -> (u32, u32) {
        (cell % self.width, cell / self.width)
    }

    /// The place next to `(x, y)`, or `None` for a wall.
    #[inline(always)]
    pub fn neighbour(self, (x, y): (u32, u32), direction: Direction) -> Option<(u32, u32)> {
        let (dx, dy) = direction.offset();
        let x = match x.checked_add_signed(dx) {
            None => self.width - 1,
            Some(x) if x == self.width => 0,
            Some(x) => x,
        };
        Some((x, y.checked_add_signed(dy).filter(|&y| y < self.height)?))
    }
}

impl fmt::Display for Size {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} × {}", self.width, self.height)
    }
}

impl Direction {
    /// The way that organic matter sinks.
    pub const DOWN: Self = Self(4);

    /// Direction `number mod 8`.
    #[inline(always)]
    pub fn new(number: u8) -> Self {
        Self(number % 8)
    }

    /// All eight, clockwise from direction `first`.
    #[inline(always)]
    pub fn clockwise_from(first: u8) -> impl Iterator<Item = Self> {
        (0..8).map(move |turn| Self::new(first.wrapping_add(turn)))
    }

    /// Its number, below 8.
    #[inline(always)]
    pub fn number(self) -> u8 {
        self.0 % 8
    }

    /// The step right and the step down.
    #[inline(always)]
    pub fn offset(self) -> (i32, i32) {
        const STEPS: [(i32, i32); 8] =
            [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)];
        STEPS[usize::from(self.number())]
    }
}
