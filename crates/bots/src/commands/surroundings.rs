//! The effects of commands on the ground, and on neighbours' inboxes and genomes.

use super::Command;
use super::body::{answer, probe};
use super::thought::{register, store};
use crate::dice::Purpose;
use crate::diet::Food;
use crate::ground::{Ground, Place};
use crate::habitat::Direction;
use crate::mind::Interrupt;
use crate::turn::Window;

#[inline(always)]
pub(super) fn graze<'h>(window: &mut impl Window<'h>) -> u8 {
    let meal =
        i32::from(window.ground().graze(window.place())) * i32::from(window.rules().grass_energy);
    window.feed(Food::Grass, meal);
    1
}

#[inline(always)]
pub(super) fn is_on_grass<'h>(window: &mut impl Window<'h>) -> u8 {
    answer(window, 1, window.ground().has_grass(window.place()))
}

/// Branches on whether the ground in the command's direction passes a test.
#[inline(always)]
pub(super) fn survey<'h>(
    window: &mut impl Window<'h>,
    command: Command,
    test: impl Fn(&Ground, Place) -> bool,
) -> u8 {
    let ground = window.ground();
    let place = ground.neighbour(window.place(), command.aim(window));
    answer(window, 2, place.is_some_and(|place| test(ground, place)))
}

#[inline(always)]
pub(super) fn mark<'h>(window: &mut impl Window<'h>) -> u8 {
    window.ground().set_mark(window.place(), window.rules().marks_strength);
    1
}

#[inline(always)]
fn tell<'h>(window: &mut impl Window<'h>, direction: Direction, message: u8) {
    if window.rules().mind_messages && window.has_bot(direction) {
        window.neighbours_mind(direction).deliver(message, direction);
    }
}

#[inline(always)]
pub(super) fn send<'h>(window: &mut impl Window<'h>, command: Command) -> u8 {
    let (direction, message) = (command.aim(window), register(window, 2));
    tell(window, direction, message);
    3
}

#[inline(always)]
pub(super) fn broadcast<'h>(window: &mut impl Window<'h>) -> u8 {
    let message = register(window, 1);
    Direction::clockwise_from(0).for_each(|direction| tell(window, direction, message));
    2
}

#[inline(always)]
pub(super) fn receive<'h>(window: &mut impl Window<'h>) -> u8 {
    let message = window.mind().read();
    message.inspect(|&message| store(window, message.into()));
    answer(window, 2, message.is_some())
}

/// Pays for changing a genome, and says whether the bot has lived through that.
#[inline(always)]
fn pay_to_tamper<'h>(window: &mut impl Window<'h>) -> bool {
    window.me().energy -= window.rules().tamper_cost;
    window.me().energy > 0
}

#[inline(always)]
pub(super) fn mutate<'h>(window: &mut impl Window<'h>) -> u8 {
    if pay_to_tamper(window) {
        let (changes, dice, cell) = (window.rules().tamper_changes, window.dice(), window.cell());
        let mutant = window.genome().mutated(changes, dice, cell, Purpose::Tampering);
        if *mutant != *window.genome() {
            window.rewrite(None, &mutant);
        }
    }
    1
}

#[inline(always)]
pub(super) fn infect<'h>(window: &mut impl Window<'h>, command: Command) -> u8 {
    let (direction, sight, branch) = probe(window, command);
    if pay_to_tamper(window) && sight.is_bot() {
        let (changes, dice, cell) = (window.rules().tamper_changes, window.dice(), window.cell());
        let mutant =
            window.neighbours_genome(direction).mutated(changes, dice, cell, Purpose::Tampering);
        if *mutant != *window.neighbours_genome(direction) {
            window.rewrite(Some(direction), &mutant);
        }
        window.neighbours_mind(direction).alert(Interrupt::Attacked, direction);
    }
    branch
}
