//! Sorting a round's turns by their next command.
//!
//! Pushing each turn to its queue would make every push wait for the last, in case they moved the
//! same end. Instead, a vector pass for each common command picks out its turns.

use fearless_simd::{prelude::*, u8x64, u16x8};
use pondlife_io::Ones;

use super::grid::{Site, Tag};
use super::program::{Head, Leap};
use super::window::Task;
use crate::commands::Command;

/// The most turns in a batch: enough to spread the cost of starting each loop, and few enough that
/// their cells stay in cache.
pub(super) const CAPACITY: usize = 1024;
const WORDS: usize = CAPACITY / 64;
const QUEUES: usize = Command::ALL.len();
/// A command with less than one in this many of the turns is not worth a pass of its own.
const RARE: usize = 10;

/// The turns that will run a command in the same round, each with the leap that leads to it.
#[repr(align(64))]
pub(super) struct Round {
    /// Before and after the leap. Updated in place, they would be written with masked stores,
    /// which are very slow on some processors.
    before: [Head; CAPACITY],
    after: [Head; CAPACITY],
    sites: [Site; CAPACITY],
    tags: [Tag; CAPACITY],
    leaps: [Leap; CAPACITY],
    pub length: usize,
}

/// For each command, the indices in a [`Round`] of the turns that run it.
pub(super) struct Queues {
    queues: [Queue; QUEUES],
    lengths: [u16; QUEUES],
    rare: Queue,
}

/// With room for [`list`] to write past the end.
type Queue = [u16; CAPACITY + 8];

impl Default for Round {
    fn default() -> Self {
        let (heads, leaps) = ([Head::new(0, 0, 0); CAPACITY], [Leap::UNKNOWN; CAPACITY]);
        Self {
            before: heads,
            after: heads,
            sites: [0; CAPACITY],
            tags: [Tag::EMPTY; CAPACITY],
            leaps,
            length: 0,
        }
    }
}

impl Round {
    /// A turn as it is after the sort.
    #[inline(always)]
    pub fn task(&self, index: usize) -> Task {
        let index = index % CAPACITY;
        Task { head: self.after[index], site: self.sites[index], tag: self.tags[index] }
    }

    #[inline(always)]
    pub fn set(&mut self, index: usize, task: Task, leap: Leap) {
        let index = index % CAPACITY;
        (self.before[index], self.leaps[index]) = (task.head, leap);
        (self.sites[index], self.tags[index]) = (task.site, task.tag);
    }

    /// Takes a turn out, and puts the last in its place.
    #[inline(always)]
    pub fn swap_remove(&mut self, index: usize) -> Task {
        let task = |index: usize| Task { head: self.before[index], ..self.task(index) };
        let (removed, last) = (task(index), task(self.length - 1));
        self.length -= 1;
        self.set(index, last, self.leaps[self.length]);
        removed
    }
}

impl Default for Queues {
    fn default() -> Self {
        Self { queues: [[0; _]; QUEUES], lengths: [0; QUEUES], rare: [0; _] }
    }
}

impl Queues {
    /// Lets each turn take its leap, and queues it for the command there. Returns those commands.
    #[inline(always)]
    pub fn sort<S: Simd, const RICH: bool>(
        &mut self,
        simd: S,
        round: &mut Round,
    ) -> impl Iterator<Item = Command> + use<S, RICH> {
        const { assert!(QUEUES <= u64::BITS as usize) };
        let length = round.length;
        // A vector holds twice as many of the narrow set, which is enough for the pond's commands.
        let (mut commands, mut wide, mut narrow) = ([[u8::MAX; 64]; WORDS], 0u64, 0u32);
        let turns = round.before[..length].iter().zip(&round.leaps).zip(&mut round.after);
        for (((before, &leap), head), command) in turns.zip(commands.as_flattened_mut()) {
            *head = before.take(leap);
            *command = head.command() as u8;
            if RICH { wide |= 1 << head.command() } else { narrow |= 1 << head.command() }
        }
        let present = wide | u64::from(narrow);

        let (commands, mut rare) = (&commands[..length.div_ceil(64)], [0; WORDS]);
        for command in Ones(present).map(|command| command as usize) {
            let (mut members, mut count) = ([0; WORDS], 0);
            for (members, commands) in members.iter_mut().zip(commands) {
                *members =
                    u8x64::load_array_ref(simd, commands).simd_eq(command as u8).to_bitmask();
                count += members.count_ones() as usize;
            }
            self.lengths[command] = if count * RARE < length {
                rare.iter_mut().zip(members).for_each(|(rare, members)| *rare |= members);
                0
            } else {
                list(simd, &members[..commands.len()], &mut self.queues[command]) as u16
            };
        }
        let count = list(simd, &rare[..commands.len()], &mut self.rare);
        for &index in &self.rare[..count] {
            let command = round.task(index.into()).head.command();
            self.queues[command][usize::from(self.lengths[command])] = index;
            self.lengths[command] += 1;
        }
        Ones(present).map(|command| Command::ALL[command as usize])
    }

    /// The queue of a command that the last sort returned.
    #[inline(always)]
    pub fn of(&self, command: Command) -> &[u16] {
        &self.queues[command as usize][..self.lengths[command as usize].into()]
    }
}

/// Writes the positions of the set bits, eight bits at a time with no branch, and counts them.
#[inline(always)]
fn list<S: Simd>(simd: S, bitmap: &[u64], queue: &mut Queue) -> usize {
    static POSITIONS: [[u16; 8]; 256] = {
        let (mut table, mut index) = ([[0; 8]; 256], 0);
        while index < 256 * 8 {
            let (byte, bit) = (index / 8, index % 8);
            table[byte][(byte & ((1usize << bit) - 1)).count_ones() as usize] = bit as u16;
            index += 1;
        }
        table
    };
    assert!(bitmap.len() <= WORDS);
    let (mut count, mut first) = (0, u16x8::splat(simd, 0));
    for word in bitmap {
        for byte in word.to_le_bytes().map(usize::from) {
            let positions = first + u16x8::load_array_ref(simd, &POSITIONS[byte]);
            // SAFETY: fewer than `CAPACITY` bits have been counted, and a queue has 8 places more.
            positions.store_slice(unsafe { queue.get_unchecked_mut(count..count + 8) });
            (count, first) = (count + byte.count_ones() as usize, first + 8);
        }
    }
    count
}
