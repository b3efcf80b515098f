//! How a command reads the cells that follow it.

use crate::mind::Interrupt;

/// What one cell after a command stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operand {
    Direction(Origin),
    /// What it is called, and the names that it picks from, round and round.
    Choice(&'static str, &'static [&'static str]),
    Number,
    /// A threshold of energy or minerals.
    Amount,
    /// A share of the depth.
    Depth,
    /// How far the pointer moves in the case of this name.
    Branch(&'static str),
    /// How far off a cell is that the pointer may go to, though it also goes straight on.
    Address(&'static str),
}

/// What a direction is counted from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    Facing,
    Up,
}

pub(super) const AHEAD: Operand = Operand::Direction(Origin::Facing);
pub(super) const UP: Operand = Operand::Direction(Origin::Up);
pub(super) const YES: Operand = Operand::Branch("yes");
pub(super) const NO: Operand = Operand::Branch("no");
pub(super) const REGISTER: Operand = Operand::Choice("register", &["a", "b", "c", "d"]);
pub(super) const INTERRUPT: Operand = Operand::Choice("interrupt", &Interrupt::NAMES);

/// A direction, then a branch for each thing that can be seen there.
pub(super) const fn sights(direction: Operand) -> [Operand; 6] {
    use Operand::Branch;
    let [empty, wall, organic, stranger, kin] = crate::turn::Sight::NAMES;
    [direction, Branch(empty), Branch(wall), Branch(organic), Branch(stranger), Branch(kin)]
}

impl Operand {
    pub(crate) fn branch(self) -> Option<&'static str> {
        if let Self::Branch(name) = self { Some(name) } else { None }
    }

    /// What it is called and its names, if it picks from some.
    pub(crate) fn choices(self) -> Option<(&'static str, &'static [&'static str])> {
        #[rustfmt::skip]
        const DIRECTIONS: [[&str; 8]; 2] = [
            ["ahead", "ahead-right", "right", "behind-right", "behind", "behind-left", "left", "ahead-left"],
            ["up", "up-right", "right", "down-right", "down", "down-left", "left", "up-left"],
        ];
        match self {
            Self::Direction(origin) => Some(("direction", &DIRECTIONS[origin as usize])),
            Self::Choice(what, names) => Some((what, names)),
            _ => None,
        }
    }
}
