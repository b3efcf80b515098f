//! Chance without a stream: a roll is a hash of the seed, the tick, a cell and a purpose.
//!
//! So no roll depends on how many came before it, and turns may run in any order. The arithmetic
//! is 32-bit, which a shader can repeat.

/// The rolls of one tick of one run.
#[derive(Clone, Copy, Debug)]
pub struct Dice {
    keys: [u32; 2],
    tick: u64,
}

/// What a roll decides. The numbers are part of the rules: add new ones at the end.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "each is named for what it decides")]
pub enum Purpose {
    RowOrder = 1,
    ColumnOrder,
    ChildFacing,
    IsMutant,
    Mutation,
    FlareHit,
    FlareMutation,
    FounderGene,
    FounderPlace,
    Again,
    PlacedFacing,
    Growth,
    Sowing,
    Rot,
    Whim,
    Tampering,
    Escape,
    IsLinked,
}

impl Dice {
    pub(crate) fn new(seed: u64, tick: u64) -> Self {
        let words = [seed as u32, (seed >> 32) as u32, tick as u32, (tick >> 32) as u32];
        let key = |start| words.iter().fold(start, |key, word| mix(key ^ word).wrapping_add(start));
        Self { keys: [key(GOLDEN), key(!GOLDEN)], tick }
    }

    /// Other rolls for the same tick, for something that happens in it a second time.
    pub(crate) fn again(self) -> Self {
        Self { keys: [0, 1].map(|key| self.roll(key, Purpose::Again, 0)), ..self }
    }

    /// The tick that these rolls belong to.
    pub fn tick(self) -> u64 {
        self.tick
    }

    /// All that a roll takes from the seed and the tick.
    pub fn keys(self) -> [u32; 2] {
        self.keys
    }

    /// The `index`th roll for `purpose` at `cell`.
    #[inline(always)]
    pub(crate) fn roll(self, cell: u32, purpose: Purpose, index: u32) -> u32 {
        let what = (index << 8 | purpose as u32).wrapping_mul(GOLDEN);
        mix(mix(cell ^ self.keys[0]).wrapping_add(self.keys[1]) ^ what)
    }
}

const GOLDEN: u32 = 0x9e37_79b9;

/// MurmurHash3's finaliser: each input bit flips about half of the output bits.
#[inline(always)]
fn mix(word: u32) -> u32 {
    let word = (word ^ word >> 16).wrapping_mul(0x85eb_ca6b);
    let word = (word ^ word >> 13).wrapping_mul(0xc2b2_ae35);
    word ^ word >> 16
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Chi-squared of the pairs' low four bits each, which has 255 degrees of freedom.
    fn chi_squared(pair: impl Fn(u32) -> (u32, u32)) -> f64 {
        let mut counts = [0.0; 256];
        for (a, b) in (0..256_000).map(pair) {
            counts[(a % 16 * 16 + b % 16) as usize] += 1.0;
        }
        counts.iter().map(|count: &f64| (count - 1000.0).powi(2) / 1000.0).sum()
    }

    #[test]
    fn rolls_that_differ_in_one_input_are_independent() {
        let roll = |seed: u32, tick: u32, cell, purpose, index| {
            Dice::new(seed.into(), tick.into()).roll(cell, purpose, index)
        };
        let (a, b) = (Purpose::IsMutant, Purpose::Mutation);
        let scores = [
            chi_squared(|n| (roll(2 * n, 1, 1, a, 0), roll(2 * n + 1, 1, 1, a, 0))),
            chi_squared(|n| (roll(1, 2 * n, 1, a, 0), roll(1, 2 * n + 1, 1, a, 0))),
            chi_squared(|n| (roll(1, 1, 2 * n, a, 0), roll(1, 1, 2 * n + 1, a, 0))),
            chi_squared(|n| (roll(1, 1, n, a, 0) >> 28, roll(1, 1, n, b, 0))),
            chi_squared(|n| (roll(1, 1, n, b, 0), roll(1, 1, n, b, 1))),
            chi_squared(|n| (roll(1, 1, n, b, 0), roll(1, 1, n, b, 0) >> 16)),
        ];
        assert!(scores.iter().all(|score| (170.0..350.0).contains(score)), "{scores:?}");
    }
}
