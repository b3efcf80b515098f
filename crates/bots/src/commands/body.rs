//! The effects of the pond's commands: moving, feeding, sharing and asking.

use super::Command;
use crate::bot::Vitals;
use crate::dice::Purpose;
use crate::diet::Food;
use crate::genome::{GENES, Genes};
use crate::habitat::Direction;
use crate::mind::Interrupt;
use crate::settings::Rules;
use crate::turn::{self, Death, Sight, Window};

/// Looks where the command points: the direction, what is there, and the branch for that.
#[inline(always)]
pub(super) fn probe<'h>(window: &impl Window<'h>, command: Command) -> (Direction, Sight, u8) {
    let direction = command.aim(window);
    let sight = window.see(direction);
    (direction, sight, window.gene(2 + window.perceive(sight) as u8))
}

#[inline(always)]
pub(super) fn jump<'h>(window: &mut impl Window<'h>) -> u8 {
    window.gene(0)
}

#[inline(always)]
pub(super) fn face<'h>(window: &mut impl Window<'h>, command: Command) -> u8 {
    window.face(command.aim(window));
    2
}

#[inline(always)]
pub(super) fn look<'h>(window: &mut impl Window<'h>, command: Command) -> u8 {
    probe(window, command).2
}

#[inline(always)]
pub(super) fn step<'h, W: Window<'h>>(window: &mut W, command: Command) -> u8 {
    let (direction, sight, branch) = probe(window, command);
    if sight == Sight::Empty && turn::links(window) == 0 {
        if W::IS_RICH {
            // Half a link must not find another half in a new place.
            window.mind().links = 0;
        }
        window.travel(direction);
    } else if W::IS_RICH {
        window.mind().raise(Interrupt::Blocked);
    }
    branch
}

#[inline(always)]
pub(super) fn photosynthesise<'h>(window: &mut impl Window<'h>) -> u8 {
    window.feed(Food::Sun, window.stratum().sun.into());
    1
}

#[inline(always)]
pub(super) fn digest<'h>(window: &mut impl Window<'h>) -> u8 {
    let rules = window.rules();
    let me = window.me();
    let used = me.minerals.min(rules.minerals_digest);
    me.minerals -= used;
    window.feed(Food::Minerals, i32::from(used) * i32::from(rules.minerals_energy));
    1
}

#[inline(always)]
pub(super) fn bud<'h>(window: &mut impl Window<'h>, wants_link: bool) -> u8 {
    turn::bud(window, wants_link);
    1
}

#[inline(always)]
pub(super) fn eat<'h>(window: &mut impl Window<'h>, command: Command) -> u8 {
    let rules = window.rules();
    let (direction, sight, branch) = probe(window, command);
    window.me().energy -= rules.eat_cost;
    if sight == Sight::Organic {
        window.consume(direction);
        window.feed(Food::Organic, rules.eat_organic.into());
    } else if sight.is_bot() {
        attack(window, direction, sight);
    }
    branch
}

/// Minerals cancel minerals, and what is left of the victim's must be bitten through with energy.
#[inline(always)]
fn attack<'h, W: Window<'h>>(window: &mut W, direction: Direction, sight: Sight) {
    let rules = window.rules();
    if W::IS_RICH {
        window.neighbours_mind(direction).alert(Interrupt::Attacked, direction);
        if rules.eat_escape.happens(window.dice().roll(window.cell(), Purpose::Escape, 0)) {
            return;
        }
    }
    let victim = *window.neighbour(direction);
    let me = window.me();
    let armour = (victim.minerals - me.minerals).max(0);
    me.minerals = (me.minerals - victim.minerals).max(0);
    let effort = i32::from(armour) * i32::from(rules.eat_armour);
    if armour == 0 || i32::from(me.energy) > effort {
        let meal = i32::from(rules.eat_meat) + i32::from(rules.eat_victim_share.of(victim.energy));
        window.feed(Food::Meat, meal - effort);
        window.consume(direction);
        window.tally().deaths[sight.eaten() as usize] += 1;
    } else {
        let bitten_off = me.energy.max(0).checked_div(rules.eat_armour).unwrap_or(0);
        window.doom(Death::Repelled);
        window.neighbour(direction).minerals = armour - bitten_off;
    }
}

#[inline(always)]
pub(super) fn share<'h>(window: &mut impl Window<'h>, command: Command) -> u8 {
    let portion = window.rules().share_portion;
    donate(window, command, |mine, theirs| portion.of((mine - theirs).max(0)))
}

#[inline(always)]
pub(super) fn give<'h>(window: &mut impl Window<'h>, command: Command) -> u8 {
    let portion = window.rules().give_portion;
    donate(window, command, |mine, _| portion.of(mine))
}

/// Hands a bot `amount(mine, theirs)` of energy and of minerals.
#[inline(always)]
fn donate<'h>(
    window: &mut impl Window<'h>,
    command: Command,
    amount: impl Fn(i16, i16) -> i16,
) -> u8 {
    let rules = window.rules();
    let (direction, sight, branch) = probe(window, command);
    if sight.is_bot() {
        let Vitals { energy, minerals, .. } = *window.me();
        let other = window.neighbour(direction);
        let (energy, minerals) = (amount(energy, other.energy), amount(minerals, other.minerals));
        let taken = energy.min(rules.energy_max - other.energy);
        other.energy += taken;
        other.minerals = (other.minerals + minerals).min(rules.minerals_max);
        let me = window.me();
        me.energy -= energy;
        me.minerals -= minerals;
        let past = window.neighbours_past(direction);
        past.diet = past.diet.fed(Food::Shared, energy as u32);
        window.tally().gains[Food::Shared as usize] += taken.max(0) as u64;
    }
    branch
}

/// The branch at `first` for yes, or the one after it for no.
#[inline(always)]
pub(super) fn answer<'h>(window: &mut impl Window<'h>, first: u8, yes: bool) -> u8 {
    window.gene(first + u8::from(!yes))
}

/// The amount that a number stands for. The greatest is the same for a genome of any length.
#[inline(always)]
pub(crate) fn threshold(rules: &Rules, genome: &Genes, steps: u8) -> i32 {
    (i32::from(steps) * i32::from(rules.genome_threshold_step))
        >> (genome.length() / GENES).trailing_zeros()
}

#[inline(always)]
fn is_below<'h>(window: &mut impl Window<'h>, amount: i16) -> u8 {
    let threshold = threshold(window.rules(), window.genome(), window.gene(1));
    answer(window, 2, i32::from(amount) < threshold)
}

#[inline(always)]
pub(super) fn is_low_on_energy<'h>(window: &mut impl Window<'h>) -> u8 {
    let energy = window.me().energy;
    is_below(window, energy)
}

#[inline(always)]
pub(super) fn is_low_on_minerals<'h>(window: &mut impl Window<'h>) -> u8 {
    let minerals = window.me().minerals;
    is_below(window, minerals)
}

#[inline(always)]
pub(super) fn is_shallow<'h>(window: &mut impl Window<'h>) -> u8 {
    let (row, depth) = window.habitat().depth_of(window.row());
    let limit = u32::from(window.gene(1)) * depth;
    answer(window, 2, row * (window.genome().length() as u32) < limit)
}

#[inline(always)]
pub(super) fn is_surrounded<'h>(window: &mut impl Window<'h>) -> u8 {
    let has_room =
        Direction::clockwise_from(0).fold(false, |room, way| room | window.is_empty(way));
    answer(window, 1, !has_room)
}

#[inline(always)]
pub(super) fn is_sunny<'h>(window: &mut impl Window<'h>) -> u8 {
    answer(window, 1, window.stratum().sun as i16 > window.rules().energy_upkeep)
}

#[inline(always)]
pub(super) fn is_mineral_rich<'h>(window: &mut impl Window<'h>) -> u8 {
    answer(window, 1, window.stratum().minerals > 0)
}
