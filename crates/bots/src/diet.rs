//! What a bot has been living on, and the colour that this gives it.

use bytemuck::Zeroable;

/// A source of energy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Food {
    /// Photosynthesis.
    Sun,
    /// Digested minerals.
    Minerals,
    /// Other bots.
    Meat,
    /// Dead bots.
    Organic,
    /// What others shared or gave.
    Shared,
    /// Grass, in worlds that have it.
    Grass,
}

/// A bot's colour, and a fading tally of its energy from each [`Food`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Zeroable)]
#[repr(C, packed)]
pub(crate) struct Diet {
    pub colour: [u8; 3],
    /// Six 10-bit counts, all halved whenever one reaches 512, so the last few hundred energy weigh
    /// most. The top bits name the parent's main food, which stands until there is a gain.
    pub tallies: u64,
}

/// The latest gains, while they are all of one food: the food's number, above nine bits of energy.
/// Most meals are like the last, so most only add to this and leave the [`Diet`] for later.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Zeroable)]
#[repr(transparent)]
pub(crate) struct Streak(pub u16);

/// No tally or streak reaches this.
const FULL: u32 = 512;
/// The lowest bit of each tally.
const ONES: u64 = 1 | 1 << 10 | 1 << 20 | 1 << 30 | 1 << 40 | 1 << 50;
const PARENT_SHIFT: u32 = 60;

impl Food {
    /// Every food, in the order that reports list them.
    pub const ALL: [Self; 6] =
        [Self::Sun, Self::Minerals, Self::Meat, Self::Organic, Self::Shared, Self::Grass];

    /// Its name in reports.
    pub fn name(self) -> &'static str {
        ["sun", "minerals", "meat", "organic", "shared", "grass"][self as usize]
    }
}

impl Streak {
    /// Adds a gain. If that ends the streak, it starts the next, and returns the one that ended.
    #[inline(always)]
    pub fn extend(&mut self, food: Food, gain: u32) -> Option<Self> {
        let start = food as u32 * FULL;
        let so_far = u32::from(self.0.wrapping_sub(start as u16));
        if so_far + gain < FULL || gain == 0 {
            self.0 += gain as u16;
            return None;
        }
        Some(std::mem::replace(self, Self((start + gain.min(FULL - 1)) as u16)))
    }
}

impl Diet {
    pub const FOUNDER: Self = Self { colour: [0, 255, 0], tallies: 0 };

    /// What a child starts with.
    #[inline(always)]
    pub fn inherited(self) -> Self {
        Self { colour: self.colour, tallies: (self.main_food() as u64) << PARENT_SHIFT }
    }

    #[inline(always)]
    pub fn after(self, streak: Streak) -> Self {
        let (food, gain) = (u32::from(streak.0) / FULL, u32::from(streak.0) % FULL);
        self.fed(Food::ALL[food as usize], gain)
    }

    /// A gain goes to its food's tally and its food's channel, and comes off the other channels.
    #[inline(always)]
    pub fn fed(self, food: Food, gain: u32) -> Self {
        let tint: [i32; 3] = match food {
            Food::Meat | Food::Organic => [1, -1, -1],
            Food::Sun | Food::Grass => [-1, 1, -1],
            Food::Minerals => [-1, -1, 1],
            Food::Shared => [0, 0, 0],
        };
        let gain = gain.min(FULL - 1);
        let level = |i: usize| (i32::from(self.colour[i]) + tint[i] * gain as i32).clamp(0, 255);
        let sum = self.tallies + (u64::from(gain) << (10 * food as u32));
        let (is_full, halved) = (sum & (u64::from(FULL) * ONES) != 0, sum >> 1 & (511 * ONES));
        let tallies = std::hint::select_unpredictable(is_full, halved, sum);
        Self { colour: [level(0) as u8, level(1) as u8, level(2) as u8], tallies }
    }

    /// Of equals, the first in [`Food::ALL`].
    #[inline(always)]
    pub fn main_food(self) -> Food {
        let mut best = (0, self.tallies >> PARENT_SHIFT);
        for food in 0..Food::ALL.len() as u64 {
            let count = self.tallies >> (10 * food) & 1023;
            best = if count > best.0 { (count, food) } else { best };
        }
        Food::ALL[best.1 as usize]
    }

    /// Whether all that is left of its tallies is of this food.
    #[inline]
    pub fn is_only(self, food: Food) -> bool {
        let (all, own) = (self.tallies & (1023 * ONES), 1023 << (10 * food as u32));
        all != 0 && all & !own == 0
    }

    pub fn is_valid_with(self, streak: Streak) -> bool {
        let foods = Food::ALL.len() as u64;
        self.tallies & (u64::from(FULL) * ONES) == 0
            && self.tallies >> PARENT_SHIFT < foods
            && u64::from(streak.0) < foods * u64::from(FULL)
    }
}
