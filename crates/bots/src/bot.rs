//! A bot's state apart from its genome, and what else a cell can hold.

use bytemuck::Zeroable;

use crate::diet::{Diet, Food, Streak};
use crate::genome::Genes;
use crate::mind::Mind;
use crate::settings::MAX_AMOUNT;

/// What a cell that is not empty holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Occupant<'a> {
    /// A living bot.
    Bot(Bot, &'a Genes),
    /// Organic matter on its way down.
    Sinking,
    /// Organic matter that has met an obstacle, and stays for good.
    Resting,
}

/// All of a bot but its genome.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Zeroable)]
pub struct Bot {
    /// What every turn uses.
    pub vitals: Vitals,
    pub(crate) past: Past,
    /// What only worlds beyond the pond use.
    pub mind: Mind,
}

/// The part of a bot that every turn uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Zeroable)]
#[repr(C)]
pub struct Vitals {
    /// At least 1 between turns.
    pub energy: i16,
    /// Food for `digest`, and armour.
    pub minerals: i16,
    /// The genome cell that runs next.
    pub pointer: u8,
    /// 0 is up, then clockwise to 7.
    pub facing: u8,
    pub(crate) streak: Streak,
}

/// The part of a bot that few turns use. Packed, since a world holds one for every cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Zeroable)]
#[repr(C, packed)]
pub(crate) struct Past {
    pub diet: Diet,
    /// The low 32 bits of the tick of its birth.
    pub born: u32,
}

impl<'a> Occupant<'a> {
    /// The genome, if this is a bot.
    pub fn genome(self) -> Option<&'a Genes> {
        if let Self::Bot(_, genome) = self { Some(genome) } else { None }
    }
}

impl Bot {
    /// A green bot with its pointer at 0, born at tick 0.
    pub fn founder(energy: i16, minerals: i16, facing: u8) -> Self {
        let vitals = Vitals { energy, minerals, pointer: 0, facing, streak: Streak::zeroed() };
        Self { vitals, past: Past { diet: Diet::FOUNDER, born: 0 }, mind: Mind::zeroed() }
    }

    /// Red, green and blue: inherited, and shifted by each meal.
    #[inline]
    pub fn colour(&self) -> [u8; 3] {
        self.diet().colour
    }

    /// The food that has given it most energy lately. Until it has gained any, its parent's.
    #[inline]
    pub fn main_food(&self) -> Food {
        self.diet().main_food()
    }

    /// Whether it has lately had this food and no other.
    #[inline]
    pub fn lives_only_on(&self, food: Food) -> bool {
        self.diet().is_only(food)
    }

    /// Ticks since its birth, modulo 2^32.
    #[inline]
    pub fn age(&self, tick: u64) -> u32 {
        (tick as u32).wrapping_sub(self.past.born)
    }

    #[inline(always)]
    pub(crate) fn diet(&self) -> Diet {
        self.past.diet.after(self.vitals.streak)
    }

    /// The bytes of its mind, unless they are all zero.
    #[inline]
    pub(crate) fn mind_bytes(&self) -> Option<&[u8]> {
        (self.mind != Mind::zeroed()).then(|| bytemuck::bytes_of(&self.mind))
    }

    /// Whether a run could have produced this state.
    pub(crate) fn is_valid(self, length: usize) -> bool {
        let Vitals { energy, minerals, pointer, facing, streak } = self.vitals;
        (1..=MAX_AMOUNT).contains(&energy)
            && (0..=MAX_AMOUNT).contains(&minerals)
            && usize::from(pointer) < length
            && self.mind.is_valid(length)
            && facing < 8
            && self.past.diet.is_valid_with(streak)
    }

    /// All but the mind as it is hashed and saved, the same on every processor.
    #[inline]
    pub fn to_bytes(self) -> [u8; 23] {
        let (Self { vitals, past, .. }, mut bytes) = (self, [0; 23]);
        bytes[..2].copy_from_slice(&vitals.energy.to_le_bytes());
        bytes[2..4].copy_from_slice(&vitals.minerals.to_le_bytes());
        bytes[4..6].copy_from_slice(&[vitals.pointer, vitals.facing]);
        bytes[6..8].copy_from_slice(&vitals.streak.0.to_le_bytes());
        bytes[8..11].copy_from_slice(&past.diet.colour);
        bytes[11..19].copy_from_slice(&past.diet.tallies.to_le_bytes());
        bytes[19..].copy_from_slice(&past.born.to_le_bytes());
        bytes
    }

    /// The reverse, with an empty mind.
    #[inline]
    pub fn from_bytes(bytes: [u8; 23]) -> Self {
        let [e0, e1, m0, m1, pointer, facing, s0, s1, past @ ..] = bytes;
        let [red, green, blue, tallies @ .., b0, b1, b2, b3] = past;
        let (energy, minerals) = (i16::from_le_bytes([e0, e1]), i16::from_le_bytes([m0, m1]));
        let streak = Streak(u16::from_le_bytes([s0, s1]));
        let diet = Diet { colour: [red, green, blue], tallies: u64::from_le_bytes(tallies) };
        let past = Past { diet, born: u32::from_le_bytes([b0, b1, b2, b3]) };
        Self {
            vitals: Vitals { energy, minerals, pointer, facing, streak },
            past,
            mind: Mind::zeroed(),
        }
    }
}
