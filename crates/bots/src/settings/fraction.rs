//! Shares and chances, held as integers so that every machine agrees on them.

use anyhow::{Context, Result};
use pondlife_io::toml::shown;
use toml_edit::Value;

/// A number from 0 to 1, with nine decimals.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Fraction {
    billionths: u32,
    /// In units of 2^-16, rounded up so that 0.1 of 1000 is 100. Products fit in 32 bits.
    scale: u32,
}

const BILLION: u64 = 1_000_000_000;

pub(super) fn fraction(value: &Value) -> Result<Fraction> {
    let number = value.as_float().or_else(|| Some(value.as_integer()? as f64));
    number.and_then(Fraction::new).with_context(|| {
        format!("must be a number from 0 to 1 with up to nine decimals, not {}", shown(value))
    })
}

impl Fraction {
    /// The nearest fraction, if `value` is from 0 to 1 and would not be rounded to nothing.
    pub fn new(value: f64) -> Option<Self> {
        let fits = value == 0.0 || (1e-9..=1.0).contains(&value);
        fits.then(|| Self::from_billionths((value * BILLION as f64).round() as u64))
    }

    #[inline(always)]
    fn from_billionths(billionths: u64) -> Self {
        Self { billionths: billionths as u32, scale: (billionths << 16).div_ceil(BILLION) as u32 }
    }

    /// As a decimal number.
    pub fn value(self) -> f64 {
        f64::from(self.billionths) / BILLION as f64
    }

    /// In units of 2^-16.
    pub fn scaled(self) -> u32 {
        self.scale
    }

    pub(crate) fn millionths(self) -> i64 {
        i64::from(self.billionths) / 1000
    }

    /// One less this.
    #[inline(always)]
    pub fn rest(self) -> Self {
        Self::from_billionths(BILLION - u64::from(self.billionths))
    }

    /// This share of an amount that is not negative, rounded down.
    #[inline(always)]
    pub(crate) fn of(self, amount: i16) -> i16 {
        ((amount as u32 * self.scale) >> 16) as i16
    }

    /// The line this far along a side.
    pub(crate) fn along(self, side: u32) -> u32 {
        ((u64::from(side) * u64::from(self.billionths) / BILLION) as u32).min(side - 1)
    }

    /// How many of the 2^32 rolls it happens on, which are the lowest.
    pub fn odds(self) -> u64 {
        (u64::from(self.billionths) << 32).div_ceil(BILLION)
    }

    /// Whether something with this chance happens on a roll.
    #[inline(always)]
    pub(crate) fn happens(self, roll: u32) -> bool {
        u64::from(roll) * BILLION < u64::from(self.billionths) << 32
    }
}
