//! A cell as the shaders hold it. Like the cards that run them, it is little-endian.

use bytemuck::{Pod, Zeroable};
use pondlife_bots::card::Content;
use pondlife_bots::{Bot, GENES, Genes, Occupant};

/// The kinds of cell. Zeros are empty.
pub(super) const EMPTY: u32 = 0;
pub(super) const WALL: u32 = 1;
pub(super) const RESTING: u32 = 2;
pub(super) const SINKING: u32 = 3;
pub(super) const BOT: u32 = 4;
pub(super) const KINDS: u32 = 7;
/// Beside the kind of what takes turns: a bit that flips with each tick, as it has its turn.
pub(super) const PARITY: u32 = 8;
/// The bits of a food's number.
pub(super) const FOOD_BITS: u32 = 3;

const TALLY_BITS: u32 = 30;

/// Three of the 32-byte sectors that a card reads memory in. Only a bot's has more than its kind.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Cell {
    kind: u32,
    /// Energy, minerals, pointer, facing and streak.
    vitals: [u8; 8],
    born: [u8; 4],
    colour: [u8; 4],
    tallies: [u32; 2],
    /// Its parent's main food. Once it is gathered, the cell's number is above that.
    last: u32,
    genome: [u8; GENES],
}

impl Cell {
    pub const BYTES: u64 = size_of::<Self>() as u64;

    /// With the `parity` of what has had its turn.
    pub fn new(content: Content, parity: u32) -> Self {
        let bare = |kind| Self { kind, ..Self::zeroed() };
        let (bot, genome) = match content {
            Content::Wall => return bare(WALL),
            Content::Occupant(Occupant::Resting) => return bare(RESTING),
            Content::Occupant(Occupant::Sinking) => return bare(SINKING | parity),
            Content::Occupant(Occupant::Bot(bot, genome)) => (bot, genome),
        };
        let [e0, e1, m0, m1, pointer, facing, s0, s1, past @ ..] = bot.to_bytes();
        let [red, green, blue, tallies @ .., b0, b1, b2, b3] = past;
        let part =
            |part| (u64::from_le_bytes(tallies) >> (part * TALLY_BITS)) as u32 % (1 << TALLY_BITS);
        Self {
            kind: BOT | parity,
            vitals: [e0, e1, m0, m1, pointer, facing, s0, s1],
            born: [b0, b1, b2, b3],
            colour: [red, green, blue, 0],
            tallies: [part(0), part(1)],
            last: part(2),
            genome: genome.genes().try_into().expect("longer genomes are refused"),
        }
    }

    /// The number of one that was gathered.
    pub fn number(&self) -> u32 {
        self.last >> FOOD_BITS
    }

    /// What is in one that is not empty.
    pub fn content(&self) -> Content<'_> {
        Content::Occupant(match self.kind & KINDS {
            WALL => return Content::Wall,
            RESTING => Occupant::Resting,
            SINKING => Occupant::Sinking,
            _ => {
                let parts = [self.tallies[0], self.tallies[1], self.last % (1 << FOOD_BITS)];
                let tallies =
                    parts.iter().rfold(0, |all, &part| all << TALLY_BITS | u64::from(part));
                let mut bytes = [0; 23];
                bytes[..8].copy_from_slice(&self.vitals);
                bytes[8..11].copy_from_slice(&self.colour[..3]);
                bytes[11..19].copy_from_slice(&tallies.to_le_bytes());
                bytes[19..].copy_from_slice(&self.born);
                Occupant::Bot(Bot::from_bytes(bytes), Genes::from_valid(&self.genome))
            }
        })
    }
}
