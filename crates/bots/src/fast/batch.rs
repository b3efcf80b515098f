//! Playing many independent turns at once, a command at a time.
//!
//! Each loop here does one short thing to every turn that needs it. The processor then has no
//! branch to guess, and works on several turns while it waits for memory.

use fearless_simd::prelude::*;

use super::grid::Site;
use super::kin::{self, Tags};
use super::program::Head;
use super::queues::{CAPACITY, Queues, Round};
use super::tick::Player;
use super::window::{Task, View};
use crate::commands::{Command, Specialised};
use crate::turn::{self, Sight, Window};

/// The turns that are opened in about twice the time that memory takes to answer.
const FORESIGHT: usize = 48;

/// The space that one thread's batches work in.
#[derive(Default)]
pub(super) struct Workspace {
    rounds: [Round; 2],
    queues: Queues,
    tags: Tags,
}

/// One round of a batch: each turn that is still going runs one command.
struct Batch<'w, 'a, S, const RICH: bool> {
    simd: S,
    player: &'w mut Player<'a, RICH>,
    now: &'w Round,
    next: &'w mut Round,
    queues: &'w Queues,
    tags: &'w mut Tags,
}

/// Plays the turns that are due at `sites`.
///
/// # Safety
///
/// The sites are in the world and at least three apart, and no other thread is using their rows or
/// those beside them. The rest of this file relies on that too.
#[inline(always)]
pub(super) unsafe fn play<S: Simd, const RICH: bool>(
    simd: S,
    player: &mut Player<RICH>,
    space: &mut Workspace,
    sites: &[Site],
) {
    let Workspace { rounds: [now, next], queues, tags } = space;
    let (mut now, mut next) = (now, next);
    for sites in sites.chunks(CAPACITY) {
        apart(
            simd,
            #[inline(always)]
            || open(player, sites, now),
        );
        while now.length > 0 {
            let commands = apart(
                simd,
                #[inline(always)]
                || queues.sort::<S, RICH>(simd, now),
            );
            next.length = 0;
            let mut batch = Batch { simd, player, now, next, queues, tags };
            commands.for_each(|command| command.specialise(&mut batch));
            (now, next) = (next, now);
        }
        player.store_mutants();
    }
}

/// Gives a loop a function of its own, and so all the registers.
#[inline(never)]
fn apart<S: Simd, T>(simd: S, work: impl FnOnce() -> T) -> T {
    simd.vectorize(work)
}

/// Starts each turn, and enters those that go on to run commands in the first round.
#[inline(always)]
fn open<const RICH: bool>(player: &mut Player<RICH>, sites: &[Site], round: &mut Round) {
    let (frame, prefetches, ledger) = (player.frame, player.prefetches, &mut *player.ledger);
    let (mut unusual, mut count) = ([std::mem::MaybeUninit::uninit(); CAPACITY], 0);
    for (index, &site) in sites.iter().enumerate() {
        if prefetches {
            // SAFETY: see `play`.
            unsafe { frame.prefetch(&sites[index..], FORESIGHT) };
        }
        // SAFETY: see `play`.
        let task = unsafe { frame.begin(site) };
        // SAFETY: see `play`.
        let view = &mut unsafe { View::new(&frame, ledger, task) };
        round.set(index, task, view.leap());
        if view.tag.is_bot() && view.is_due() && turn::is_ordinary(view) {
            turn::open(view);
            if RICH && view.pointer() != task.head.pointer() {
                std::hint::cold_path();
                round.set(index, Task { head: view.update(task.head), ..task }, view.leap());
            }
        } else {
            std::hint::cold_path();
            unusual[count % CAPACITY].write(index as u16);
            count += 1;
        }
    }
    round.length = sites.len();
    ledger.turns += (sites.len() - count) as u64;
    for index in unusual[..count].iter().rev() {
        // SAFETY: the first `count` were written; and see `play`.
        unsafe { View::new(&frame, ledger, round.swap_remove(index.assume_init().into())) }
            .play_unusual();
    }
}

impl<S: Simd, const RICH: bool> Specialised for Batch<'_, '_, S, RICH> {
    #[inline(always)]
    fn run<const COMMAND: usize>(&mut self) {
        if const { COMMAND == Head::STUCK as usize } {
            apart(
                self.simd,
                #[inline(always)]
                || self.unstick(),
            );
        } else if const { RICH || !Command::ALL[COMMAND].is_rich() } {
            apart(
                self.simd,
                #[inline(always)]
                || self.execute::<COMMAND>(),
            );
        }
    }
}

impl<S: Simd, const RICH: bool> Batch<'_, '_, S, RICH> {
    /// Runs a command for all the turns in its queue.
    #[inline(always)]
    fn execute<const COMMAND: usize>(&mut self) {
        let command = Command::ALL[COMMAND];
        let (frame, ledger) = (self.player.frame, &mut *self.player.ledger);
        let (queue, now, next) = (self.queues.of(command), self.now, &mut *self.next);
        let Tags { own, seen } = self.tags;
        if command.looks() {
            for (&index, (own, seen)) in queue.iter().zip(own.iter_mut().zip(seen)) {
                // SAFETY: see `play`.
                let view = unsafe { View::new(&frame, ledger, now.task(index.into())) };
                (*own, *seen) = (view.tag.0, view.tag_towards(command.aim(&view)).0);
            }
            kin::recognise(self.simd, &frame, self.tags, queue.len());
        }
        let first = next.length;
        for (place, (&index, &sight)) in queue.iter().zip(&self.tags.seen).enumerate() {
            let task = now.task(index.into());
            // SAFETY: see `play`.
            let view = &mut unsafe { View::new(&frame, ledger, task) };
            if command.looks() {
                // SAFETY: `recognise` left a sight for each turn.
                view.sight = unsafe { std::mem::transmute::<u8, Sight>(sight as u8) };
            }
            Command::execute_as::<COMMAND, _>(view);
            if command.ends_turn() {
                view.park();
                turn::close(view);
            } else {
                next.set(first + place, Task { head: view.update(task.head), ..task }, view.leap());
            }
        }
        next.length += if command.ends_turn() { 0 } else { queue.len() };
    }

    /// Deals with the turns that could not take their leap.
    #[inline(always)]
    fn unstick(&mut self) {
        let (frame, ledger) = (self.player.frame, &mut *self.player.ledger);
        for &index in self.queues.of(Head::STUCK) {
            let task = self.now.task(index.into());
            // SAFETY: see `play`.
            if let Some(leap) = unsafe { View::new(&frame, ledger, task) }.unstick(task.head) {
                self.next.set(self.next.length, task, leap);
                self.next.length += 1;
            }
        }
    }
}
