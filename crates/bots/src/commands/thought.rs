//! The effects of commands on registers, the stack and interrupts.

use super::body::{answer, threshold};
use super::operands::Operand;
use crate::dice::Purpose;
use crate::genome::GENES;
use crate::habitat::{DAYLIGHT, Direction};
use crate::mind::{Interrupt, REGISTERS};
use crate::turn::{self, Window};

const SENSES: [&str; 12] = [
    "energy", "minerals", "age", "facing", "depth", "light", "crowd", "grass", "mark", "source",
    "links", "chance",
];
const OPERATORS: [&str; 8] = ["plus", "minus", "times", "over", "becomes", "and", "or", "xor"];

pub(super) const SENSE: Operand = Operand::Choice("sense", &SENSES);
pub(super) const OPERATOR: Operand = Operand::Choice("operator", &OPERATORS);

/// `sense age` counts in this many ticks.
const TICKS_OF_AGE: u32 = 16;

/// The register that the parameter at `offset` names. One that the world lacks reads as 0.
#[inline(always)]
pub(super) fn register<'h>(window: &mut impl Window<'h>, offset: u8) -> u8 {
    let index = window.gene(offset) % REGISTERS as u8;
    if index < window.rules().mind_registers {
        window.mind().registers[usize::from(index)]
    } else {
        0
    }
}

/// Stores a value, taken round the ring, in the register that the first parameter names.
#[inline(always)]
pub(super) fn store<'h>(window: &mut impl Window<'h>, value: usize) {
    let (index, value) = (window.gene(1) % REGISTERS as u8, window.genome().round(value));
    if index < window.rules().mind_registers {
        window.mind().registers[usize::from(index)] = value;
    }
}

#[inline(always)]
pub(super) fn load<'h>(window: &mut impl Window<'h>) -> u8 {
    store(window, window.gene(2).into());
    3
}

#[inline(always)]
pub(super) fn increment<'h>(window: &mut impl Window<'h>) -> u8 {
    let value = register(window, 1);
    store(window, usize::from(value) + 1);
    2
}

#[inline(always)]
pub(super) fn compute<'h>(window: &mut impl Window<'h>) -> u8 {
    let (a, b) = (register(window, 1), register(window, 3));
    let results: [u8; OPERATORS.len()] = [
        a.wrapping_add(b),
        a.wrapping_sub(b),
        a.wrapping_mul(b),
        a / b.max(1),
        b,
        a & b,
        a | b,
        a ^ b,
    ];
    store(window, results[usize::from(window.gene(2)) % OPERATORS.len()].into());
    4
}

#[inline(always)]
pub(super) fn compare<'h>(window: &mut impl Window<'h>) -> u8 {
    let ordering = register(window, 1).cmp(&register(window, 2));
    window.gene(4u8.wrapping_add_signed(ordering as i8))
}

/// What is too large for a register fills it.
#[inline(always)]
pub(super) fn sense<'h>(window: &mut impl Window<'h>) -> u8 {
    let (length, habitat) = (window.genome().length() as u32, window.habitat());
    let steps = |amount: i16| {
        amount as u32 * length / (GENES as u32 * habitat.rules.genome_threshold_step.max(1) as u32)
    };
    let (ground, place, around) = (window.ground(), window.place(), Direction::clockwise_from(0));
    let value = match SENSES[usize::from(window.gene(2)) % SENSES.len()] {
        "energy" => steps(window.me().energy),
        "minerals" => steps(window.me().minerals),
        "age" => turn::age(window) / TICKS_OF_AGE,
        "facing" => window.facing().into(),
        "depth" => window.row() * length / habitat.size.height(),
        "light" => habitat.light * length / DAYLIGHT,
        "crowd" => around.filter(|&way| window.has_bot(way)).count() as u32,
        "grass" => {
            let cells = around.filter_map(|way| ground.neighbour(place, way)).chain([place]);
            cells.filter(|&cell| ground.has_grass(cell)).count() as u32
        }
        "mark" => ground.mark(place).into(),
        "source" => window.mind().source().number().into(),
        "links" => turn::links(window).count_ones(),
        _ => window.dice().roll(window.cell(), Purpose::Whim, window.pointer().into()) % length,
    };
    store(window, value.min(length - 1) as usize);
    3
}

/// Faces the direction in a register, counted from `origin`.
#[inline(always)]
pub(super) fn face_register<'h>(window: &mut impl Window<'h>, origin: u8) -> u8 {
    let direction = Direction::new(origin.wrapping_add(register(window, 1)));
    window.face(direction);
    2
}

#[inline(always)]
pub(super) fn is_energy_below_register<'h>(window: &mut impl Window<'h>) -> u8 {
    let (steps, energy) = (register(window, 1), window.me().energy);
    answer(window, 2, i32::from(energy) < threshold(window.rules(), window.genome(), steps))
}

#[inline(always)]
pub(super) fn call<'h>(window: &mut impl Window<'h>) -> u8 {
    let (next, room) = (window.address(2), window.rules().mind_stack);
    window.mind().push(next, room);
    window.gene(1)
}

#[inline(always)]
pub(super) fn go_back<'h>(window: &mut impl Window<'h>) -> u8 {
    window.mind().pop().map_or(1, |address| address.wrapping_sub(window.pointer()))
}

#[inline(always)]
fn interrupt<'h>(window: &impl Window<'h>) -> Interrupt {
    Interrupt::ALL[usize::from(window.gene(1)) % Interrupt::ALL.len()]
}

#[inline(always)]
pub(super) fn set_handler<'h>(window: &mut impl Window<'h>) -> u8 {
    let (interrupt, address) = (interrupt(window), window.address(window.gene(2)));
    window.mind().set_handler(interrupt, address);
    3
}

#[inline(always)]
pub(super) fn set_masked<'h>(window: &mut impl Window<'h>, is_masked: bool) -> u8 {
    let interrupt = interrupt(window);
    if is_masked {
        window.mind().mask(interrupt)
    } else {
        window.mind().unmask(interrupt)
    }
    2
}
