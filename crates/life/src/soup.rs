//! Counters placed at random.

use anyhow::{Result, ensure};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::tree::{Builder, SIDE};
use crate::universe::{Options, Universe};

const MAX_SIDE: u64 = 2_000_000_000;

impl Universe {
    /// A rectangle round the origin in which each cell is alive with the chance `density`.
    pub fn soup(
        (width, height): (u64, u64),
        density: f64,
        seed: u64,
        options: &Options,
    ) -> Result<Self> {
        ensure!(
            [width, height].iter().all(|side| (1..=MAX_SIDE).contains(side)),
            "a soup's sides are from 1 to 2,000,000,000"
        );
        ensure!((0.0..=1.0).contains(&density), "a density is from 0 to 1, such as 0.35");
        let mut builder = Builder::new(options.memory());
        let (across, down) = (width.div_ceil(SIDE as u64), height.div_ceil(SIDE as u64));
        builder.check_room((across + 1) * (down + 1))?;

        // Each binary digit of the density, from the last, halves the chance of life or of death.
        let digits = (density * 2f64.powi(32)).round() as u64;
        let word = |x: u64, y: u64| {
            (digits.trailing_zeros()..32).fold(
                if digits >> 32 == 1 { u32::MAX } else { 0 },
                |cells, digit| {
                    let key = [x as u32, y as u32, digit].map(u32::to_le_bytes);
                    let coins = xxh3_64_with_seed(key.as_flattened(), seed) as u32;
                    if digits >> digit & 1 == 1 { cells | coins } else { cells & coins }
                },
            )
        };
        let (left, top) = (-(width as i64 / 2), -(height as i64 / 2));
        for (band, column) in
            (0..down).flat_map(|band| (0..across).map(move |column| (band, column)))
        {
            let (x, y) = (column * SIDE as u64, band * SIDE as u64);
            let mask = u32::MAX >> (x + SIDE as u64).saturating_sub(width);
            for y in y..height.min(y + SIDE as u64) {
                builder.cells(left + x as i64, top + y as i64, word(column, y) & mask)?;
            }
        }
        let mut soup =
            Self::new(builder.finish()?, options.rule.clone().unwrap_or_default(), options)?;
        soup.comments
            .push(format!("A random soup: {width} x {height}, density {density}, seed {seed}"));
        Ok(soup)
    }
}
