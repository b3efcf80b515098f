//! `chain` order: one turn after another, round the ring.
//!
//! Neighbours in the ring are mostly neighbours in the water, so too few turns are independent to
//! make batches of. They are mostly clones too, though, so the processor guesses their commands well.

use fearless_simd::{Simd, dispatch};

use super::grid::{Layout, Site};
use super::kin;
use super::program::Head;
use super::tick::{Ledger, Player, Tick};
use super::window::View;
use crate::commands::{Command, Specialised};
use crate::turn;

/// The turns that are played in about twice the time that memory takes to answer.
const FORESIGHT: usize = 12;

#[derive(Default)]
pub(super) struct Chain {
    ring: Vec<Site>,
    /// For each site, how many were eaten there after their turn in this tick.
    eaten: Vec<u8>,
}

impl Chain {
    pub fn new(mut ring: Vec<u32>, layout: Layout) -> Self {
        ring.iter_mut().for_each(|cell| *cell = layout.site_of(*cell));
        Self { eaten: vec![0; if ring.is_empty() { 0 } else { layout.sites() }], ring }
    }

    pub fn ring(&self, layout: Layout) -> Vec<u32> {
        self.ring.iter().map(|&site| layout.cell(site)).collect()
    }

    pub fn play<const RICH: bool>(&mut self, tick: &Tick, ledger: &mut Ledger) {
        dispatch!(tick.level, simd => self.go_round(simd, &mut tick.player::<RICH>(ledger)));
        // Those who ended a turn at one site did so in ring order, and were eaten in it too.
        self.ring.retain(|&site| {
            let eaten = &mut self.eaten[site as usize];
            eaten.checked_sub(1).map(|fewer| *eaten = fewer).is_none()
        });
    }

    /// Rewrites the ring in place as it goes, keeping a gap behind the reader for children.
    #[inline(always)]
    fn go_round<S: Simd, const RICH: bool>(&mut self, simd: S, player: &mut Player<RICH>) {
        let (ring, mut frame) = (&mut self.ring, player.frame);
        let (mut read, mut written) = (0, 0);
        while let Some(&site) = ring.get(read) {
            read += 1;
            if player.prefetches {
                // SAFETY: as below. The gap is behind the reader.
                unsafe { frame.prefetch(&ring[read..], FORESIGHT) };
            }
            // SAFETY: the ring holds sites of the world, and no other thread is running.
            let task = unsafe { frame.begin(site) };
            // SAFETY: likewise.
            let view = unsafe { View::new(&frame, player.ledger, task) };
            let mut turn = Turn { simd, view, is_over: false };
            if !turn.view.is_due() {
                continue;
            }
            turn.play(task.head);
            let View { now, child, late_meal, is_at_rest, .. } = turn.view;
            if let Some(site) = late_meal {
                self.eaten[site as usize] += 1;
            }
            if child.is_some() || RICH && !player.ledger.unstored.is_empty() {
                player.store_mutants();
                frame = player.frame;
            }
            if let Some(child) = child {
                if written + 1 == read {
                    let gap = ring.len() / 32 + 1;
                    ring.splice(read..read, std::iter::repeat_n(0, gap));
                    read += gap;
                }
                ring[written] = child;
                written += 1;
            }
            ring[written] = now;
            written += usize::from(!is_at_rest);
        }
        ring.truncate(written);
    }
}

struct Turn<'v, 'a, S, const RICH: bool> {
    simd: S,
    view: View<'v, 'a, RICH>,
    is_over: bool,
}

impl<S: Simd, const RICH: bool> Turn<'_, '_, S, RICH> {
    #[inline(always)]
    fn play(&mut self, mut head: Head) {
        if !(self.view.tag.is_bot() && turn::is_ordinary(&mut self.view)) {
            std::hint::cold_path();
            return self.view.play_unusual();
        }
        self.view.ledger.turns += 1;
        turn::open(&mut self.view);
        if RICH {
            // An interrupt may have moved the pointer.
            head = self.view.update(head);
        }
        loop {
            let Some(next) = head.try_take(self.view.leap()) else {
                if self.view.unstick(head).is_none() {
                    return;
                }
                self.view.go_to(head);
                continue;
            };
            self.view.go_to(next);
            // SAFETY: a leap names a command.
            unsafe { *Command::ALL.get_unchecked(next.command()) }.specialise(self);
            if self.is_over {
                self.view.park();
                return turn::close(&mut self.view);
            }
            head = self.view.update(next);
        }
    }
}

impl<S: Simd, const RICH: bool> Specialised for Turn<'_, '_, S, RICH> {
    #[inline(always)]
    fn run<const COMMAND: usize>(&mut self) {
        if const { !RICH && Command::ALL[COMMAND].is_rich() } {
            // SAFETY: leaps name commands of the world's table, and one like this makes it rich.
            unsafe { std::hint::unreachable_unchecked() }
        }
        let (command, view) = (Command::ALL[COMMAND], &mut self.view);
        if command.looks() {
            view.sight =
                kin::sight(self.simd, view.frame, view.tag, view.tag_towards(command.aim(view)));
        }
        Command::execute_as::<COMMAND, _>(view);
        self.is_over = command.ends_turn();
    }
}
