//! The stage that bots act on: its shape, its rules, and what each row offers.

use std::fmt;

use anyhow::{Context, Result, ensure};
use bytemuck::Zeroable;
use pondlife_io::grouped;

use crate::settings::{Fraction, Rules};

/// The light at noon in midsummer.
pub(crate) const DAYLIGHT: u32 = 256;

/// A world's size and current rules, with what follows from them.
#[derive(Clone, Debug)]
pub struct Habitat {
    pub(crate) size: Size,
    pub(crate) rules: Rules,
    pub(crate) strata: Vec<Stratum>,
    /// For the coming tick, out of [`DAYLIGHT`].
    pub(crate) light: u32,
    /// Whether its rules are, or ever were, beyond the pond's.
    pub(crate) is_rich: bool,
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
        let mut habitat = Self { size, rules, strata: Vec::new(), light: DAYLIGHT, is_rich: false };
        habitat.follow_rules();
        habitat
    }

    /// Sets the light to that after `tick` ticks. A run starts at noon in midsummer.
    pub(crate) fn turn_to(&mut self, tick: u64) {
        let phase = |length: u32, darkness: Fraction| {
            let (Some(elapsed), full) = (tick.checked_rem(length.into()), u64::from(DAYLIGHT))
            else {
                return DAYLIGHT;
            };
            // A smoothed triangle, which is close to a cosine.
            let away = 2 * full * elapsed.min(u64::from(length) - elapsed) / u64::from(length);
            DAYLIGHT
                - darkness.of((away * away * (3 * full - 2 * away) / (full * full)) as i16) as u32
        };
        let Rules { day_length, day_darkness, seasons_length, seasons_darkness, .. } = self.rules;
        let light =
            phase(day_length, day_darkness) * phase(seasons_length, seasons_darkness) / DAYLIGHT;
        if std::mem::replace(&mut self.light, light) != light {
            self.follow_rules();
        }
    }

    /// Works out again what follows from the rules and the light.
    pub(crate) fn follow_rules(&mut self) {
        self.is_rich = self.is_rich || self.rules.richness().is_some();
        let (size, rules) = (self.size, &self.rules);
        // Depths are in millionths of a row, so that shares such as 0.5 are exact.
        let (above, height) = self.depth_of(0);
        let depth = |share: Fraction| share.millionths() * i64::from(height);
        let (dark, seam) = (depth(rules.sun_reach), depth(rules.minerals_start));
        let bottom = 1_000_000 * i64::from(height);
        let (strength, richness) =
            (i64::from(rules.sun_strength), i64::from(rules.minerals_richness));
        let stratum = |row: u32| {
            let y = 1_000_000 * i64::from(row);
            let sun = if y < dark { strength - strength * y / dark } else { 0 };
            let sun = (2 * sun * i64::from(self.light) / i64::from(DAYLIGHT) + 1) / 2;
            let has_minerals = y >= seam && richness > 0;
            let minerals =
                if has_minerals { 1 + richness * (y - seam) / (bottom - seam) } else { 0 };
            Stratum { sun: sun as u16, minerals: minerals as i16 }
        };
        self.strata = (above..above + size.height).map(stratum).collect();
    }

    /// A row's number from the surface, and the rows down to the bottom. Only a slice of a deeper
    /// pond has more of either than itself.
    #[inline(always)]
    pub fn depth_of(&self, row: u32) -> (u32, u32) {
        let Rules { slice_above, slice_below, .. } = self.rules;
        (slice_above + row, slice_above + self.size.height + slice_below)
    }

    /// The share of the full sun, and of the grass's growth, that the day and the season allow.
    pub fn light(&self) -> f64 {
        f64::from(self.light) / f64::from(DAYLIGHT)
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

    /// The place next to `(x, y)`, or `None` beyond the top or the bottom unless the world `wraps`.
    #[inline(always)]
    pub fn neighbour(
        self,
        (x, y): (u32, u32),
        direction: Direction,
        wraps: bool,
    ) -> Option<(u32, u32)> {
        let (dx, dy) = direction.offset();
        let round = |line: u32, step: i32, side: u32| match line.checked_add_signed(step) {
            None => side - 1,
            Some(line) if line == side => 0,
            Some(line) => line,
        };
        let row = if wraps { Some(round(y, dy, self.height)) } else { y.checked_add_signed(dy) };
        Some((round(x, dx, self.width), row.filter(|&row| row < self.height)?))
    }

    /// An array of zeros for a world of this size. The system lends no memory until it is written.
    pub(crate) fn zeroed<T: Zeroable>(self, length: usize) -> Result<Box<[T]>> {
        let too_big =
            || format!("there is too little memory for a {self} world; choose a smaller one");
        bytemuck::allocation::try_zeroed_slice_box(length).ok().with_context(too_big)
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

    /// The way back.
    #[inline(always)]
    pub fn opposite(self) -> Self {
        Self::new(self.0 + 4)
    }

    /// Its place in a set of directions.
    #[inline(always)]
    pub fn bit(self) -> u8 {
        1 << self.number()
    }

    /// The step right and the step down.
    #[inline(always)]
    pub fn offset(self) -> (i32, i32) {
        const STEPS: [(i32, i32); 8] =
            [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)];
        STEPS[usize::from(self.number())]
    }
}
