//! A genome, decoded: from each cell, where its run of jumps and turns leads.
//!
//! Jumps and turns are about half of all commands run, and what they do does not depend on the
//! world. So a whole run of them is one [`Leap`]. Most mutants use few of their cells before they
//! die, so a leap is worked out only when a bot first needs it.

use std::hint::select_unpredictable;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use crate::commands::Command;
use crate::genome::Genes;

/// A genome and its leaps. Threads that learn the same leap at once store the same value.
#[derive(Clone, Copy)]
pub(super) struct Program<'a> {
    pub genome: &'a Genes,
    /// One for each cell of the genome.
    pub leaps: &'a [AtomicU32],
}

/// A run of jumps and turns, which may be empty, and the command that it leads to.
///
/// From the low byte: the command; its cell; what is added to the facing, below four bits that say
/// how much of the facing is kept; and the count of commands, the last included. A run is cut off
/// at the length of a turn, and only then can it lead to a jump or a turn.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Leap(u32);

/// How far a turn has got, laid out so that taking a [`Leap`] is one addition.
///
/// From the low byte: the next command; the pointer; the facing, modulo 8; and 255 less the number
/// of commands still allowed, so that running out is a carry.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(super) struct Head(u32);

const KEEP_FACING: u32 = 7 << 20;
const ONE_COMMAND: u32 = 1 << 24;

impl Program<'_> {
    #[inline(always)]
    pub fn leap(self, pointer: u8) -> Leap {
        Leap(self.leaps[usize::from(pointer) & (self.leaps.len() - 1)].load(Relaxed))
    }

    #[inline(always)]
    pub fn learn(self, pointer: u8, leap: Leap) {
        self.leaps[usize::from(pointer) & (self.leaps.len() - 1)].store(leap.0, Relaxed);
    }
}

impl Leap {
    /// Longer than any turn, so it is never taken.
    pub const UNKNOWN: Self = Self(u32::MAX);

    /// A run of `length` commands that turns a bot facing up to `facing`, and one facing any other
    /// way by as much if it `is_relative`.
    #[inline(always)]
    pub fn new(length: u8, facing: u8, is_relative: bool, to: u8, command: Command) -> Self {
        let bytes = [command as u8, to, facing, length + 1];
        Self(u32::from_le_bytes(bytes) | if is_relative { KEEP_FACING } else { 0 })
    }

    /// What a leap keeps of a head: the allowance, and maybe the facing.
    #[inline(always)]
    fn kept(self) -> u32 {
        (self.0 & KEEP_FACING) >> 4 | 0xff00_0000
    }
}

impl Head {
    /// The command of a head that has none yet.
    pub const STUCK: Command = Command::ALL[0];

    #[inline(always)]
    pub const fn new(pointer: u8, facing: u8, allowance: u8) -> Self {
        Self(u32::from_le_bytes([0, pointer, facing, !allowance]))
    }

    /// The index in [`Command::ALL`] of the command to run.
    #[inline(always)]
    pub fn command(self) -> usize {
        self.0 as u8 as usize
    }

    #[inline(always)]
    pub fn pointer(self) -> u8 {
        (self.0 >> 8) as u8
    }

    #[inline(always)]
    pub fn facing(self) -> u8 {
        (self.0 >> 16) as u8 % 8
    }

    #[inline(always)]
    pub fn allowance(self) -> u8 {
        !(self.0 >> 24) as u8
    }

    /// After a command has turned the bot.
    #[inline(always)]
    pub fn turned(self, facing: u8) -> Self {
        Self(self.0 & 0xff00_ffff | u32::from(facing) << 16)
    }

    /// After a command has moved the pointer.
    #[inline(always)]
    pub fn at(self, pointer: u8) -> Self {
        Self(self.0 & 0xffff_0000 | u32::from(pointer) << 8)
    }

    /// Goes to the next real command, and pays for it. If the turn would run out first, or the leap
    /// is unknown, the head stays [`Self::STUCK`] where it is.
    #[inline(always)]
    pub fn take(self, leap: Leap) -> Self {
        let (after, is_too_far) = (self.0 & leap.kept()).overflowing_add(leap.0);
        Self(select_unpredictable(is_too_far, self.0, after))
    }

    /// As [`Self::take`], for one turn at a time.
    #[inline(always)]
    pub fn try_take(self, leap: Leap) -> Option<Self> {
        (self.0 & leap.kept()).checked_add(leap.0).map(Self)
    }

    /// Goes to the end of the leap's jumps and turns, if the allowance covers them.
    #[inline(always)]
    pub fn land(self, leap: Leap) -> Self {
        self.take(Leap(leap.0 - ONE_COMMAND))
    }
}
