//! The genome's commands. Each is declared once, in the table below, and both engines run it.
//!
//! An effect returns how far the pointer moves. One that moves the bot, takes energy or changes a
//! genome must end the turn.

mod body;
mod operands;
mod surroundings;
mod thought;

use crate::ground::Ground;
use crate::habitat::Direction;
use crate::turn::Window;
pub(crate) use body::threshold;
use body::*;
pub(crate) use operands::Operand;
use operands::*;
use surroundings::*;
use thought::*;

macro_rules! commands {
    (|$window:ident, $command:ident|
        $($variant:ident $name:literal, $operands:expr, ends_turn: $ends:literal,
        $help:literal, $effect:expr;)*) => {
        /// What a number in a genome can mean.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[repr(u8)]
        pub enum Command {
            $(#[doc = $help] $variant,)*
        }

        impl Command {
            /// Every command.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// Its name in world files.
            pub const fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            /// What it does, in a line.
            pub const fn help(self) -> &'static str {
                match self { $(Self::$variant => $help,)* }
            }

            /// How it reads the cells that follow it.
            pub(crate) const fn operands(self) -> &'static [Operand] {
                match self { $(Self::$variant => const { &$operands },)* }
            }

            /// Whether the turn is over once it has run.
            #[inline(always)]
            pub const fn ends_turn(self) -> bool {
                match self { $(Self::$variant => $ends,)* }
            }

            /// Whether it branches on what it sees.
            #[inline(always)]
            pub(crate) fn looks(self) -> bool {
                use Operand::{Branch, Direction};
                match self {
                    $(Self::$variant => const {
                        matches!(Self::$variant.operands(), [Direction(_), Branch(_), _, _, _, _])
                    },)*
                }
            }

            /// Whether its direction is counted from up, and not from the facing.
            #[inline(always)]
            pub fn aims_from_up(self) -> bool {
                match self {
                    $(Self::$variant => const { matches!(Self::$variant.operands(), [Operand::Direction(Origin::Up), ..]) },)*
                }
            }

            /// Runs it, and moves the pointer on.
            #[inline(always)]
            pub(crate) fn execute<'h, W: Window<'h>>(self, window: &mut W) {
                match self {
                    $(Self::$variant => Self::execute_as::<{ Self::$variant as usize }, W>(window),)*
                }
            }

            /// The same for `Command::ALL[COMMAND]`, with no other command's code compiled in.
            #[inline(always)]
            pub(crate) fn execute_as<'h, const COMMAND: usize, W: Window<'h>>($window: &mut W) {
                let $command = Self::ALL[COMMAND];
                let advance: u8 = $(
                    if const { COMMAND == Self::$variant as usize && (W::IS_RICH || !Self::$variant.is_rich()) } {
                        $effect
                    } else
                )* { unreachable!("a world with this command is rich") };
                $window.point($window.address(advance));
            }

            /// Calls a copy of `routine` that was compiled for this command alone.
            #[inline(always)]
            pub(crate) fn specialise(self, routine: &mut impl Specialised) {
                match self { $(Self::$variant => routine.run::<{ Self::$variant as usize }>(),)* }
            }
        }
    };
}

commands! {
    |window, command|
    Jump "jump", [], ends_turn: false,
        "Move the pointer ahead by the command's own number", jump(window);
    Photosynthesise "photosynthesise", [], ends_turn: true,
        "Gain the row's sun", photosynthesise(window);
    Turn "turn", [AHEAD], ends_turn: false,
        "Face a direction, counted from the facing", face(window, command);
    TurnAbsolute "turn-absolute", [UP], ends_turn: false,
        "Face a direction, counted from up", face(window, command);
    Step "step", sights(AHEAD), ends_turn: true,
        "Move to an empty cell, counted from the facing", step(window, command);
    StepAbsolute "step-absolute", sights(UP), ends_turn: true,
        "Move to an empty cell, counted from up", step(window, command);
    Eat "eat", sights(AHEAD), ends_turn: true,
        "Eat a bot or organic matter, counted from the facing", eat(window, command);
    EatAbsolute "eat-absolute", sights(UP), ends_turn: true,
        "Eat a bot or organic matter, counted from up", eat(window, command);
    Look "look", sights(AHEAD), ends_turn: false,
        "Branch on what is there, counted from the facing", look(window, command);
    LookAbsolute "look-absolute", sights(UP), ends_turn: false,
        "Branch on what is there, counted from up", look(window, command);
    Share "share", sights(AHEAD), ends_turn: true,
        "Even out with a poorer bot, counted from the facing", share(window, command);
    ShareAbsolute "share-absolute", sights(UP), ends_turn: true,
        "Even out with a poorer bot, counted from up", share(window, command);
    Give "give", sights(AHEAD), ends_turn: true,
        "Give a bot part of everything, counted from the facing", give(window, command);
    GiveAbsolute "give-absolute", sights(UP), ends_turn: true,
        "Give a bot part of everything, counted from up", give(window, command);
    Depth "depth?", [Operand::Depth, YES, NO], ends_turn: false,
        "Is the bot above this share of the depth?", is_shallow(window);
    Energy "energy?", [Operand::Amount, YES, NO], ends_turn: false,
        "Is its energy below the threshold?", is_low_on_energy(window);
    Minerals "minerals?", [Operand::Amount, YES, NO], ends_turn: false,
        "Are its minerals below the threshold?", is_low_on_minerals(window);
    Bud "bud", [], ends_turn: true,
        "Split off a child now", bud(window, false);
    Surrounded "surrounded?", [YES, NO], ends_turn: false,
        "Is no neighbouring cell empty?", is_surrounded(window);
    Sunny "sunny?", [YES, NO], ends_turn: false,
        "Is the row's sun above the upkeep?", is_sunny(window);
    MineralRich "mineral-rich?", [YES, NO], ends_turn: false,
        "Does the row yield minerals?", is_mineral_rich(window);
    Digest "digest", [], ends_turn: true,
        "Turn minerals into energy", digest(window);

    Graze "graze", [], ends_turn: true,
        "Eat the grass underfoot", graze(window);
    Grass "grass?", [AHEAD, YES, NO], ends_turn: false,
        "Is there grass that way?", survey(window, command, Ground::has_grass);
    GrassHere "grass-here?", [YES, NO], ends_turn: false,
        "Is there grass underfoot?", is_on_grass(window);
    Load "load", [REGISTER, Operand::Number], ends_turn: false,
        "Put a number in a register", load(window);
    Sense "sense", [REGISTER, SENSE], ends_turn: false,
        "Put what a sense tells in a register", sense(window);
    Increment "increment", [REGISTER], ends_turn: false,
        "Add one to a register", increment(window);
    Compute "compute", [REGISTER, OPERATOR, REGISTER], ends_turn: false,
        "Combine two registers into the first", compute(window);
    Compare "compare",
        [REGISTER, REGISTER, Operand::Branch("less"), Operand::Branch("equal"), Operand::Branch("more")],
        ends_turn: false,
        "Branch on how one register compares with another", compare(window);
    TurnBy "turn-by", [REGISTER], ends_turn: false,
        "Face a register's direction, counted from the facing", face_register(window, window.facing());
    TurnTo "turn-to", [REGISTER], ends_turn: false,
        "Face a register's direction, counted from up", face_register(window, 0);
    EnergyBelow "energy-below?", [REGISTER, YES, NO], ends_turn: false,
        "Is its energy below a register's threshold?", is_energy_below_register(window);
    Goto "goto", [Operand::Branch("to")], ends_turn: false,
        "Go to any cell", window.gene(1);
    Call "call", [Operand::Address("calls")], ends_turn: false,
        "Go to a cell, and note where to return to", call(window);
    Return "return", [], ends_turn: false,
        "Go back to where the last call or interrupt left off", go_back(window);
    On "on", [INTERRUPT, Operand::Address("handler")], ends_turn: false,
        "Set the cell that an interrupt leads to, and unmask it", set_handler(window);
    Mask "mask", [INTERRUPT], ends_turn: false,
        "Ignore an interrupt", set_masked(window, true);
    Unmask "unmask", [INTERRUPT], ends_turn: false,
        "Heed an interrupt", set_masked(window, false);
    Send "send", [AHEAD, REGISTER], ends_turn: false,
        "Send a register to the bot that way", send(window, command);
    Broadcast "broadcast", [REGISTER], ends_turn: false,
        "Send a register to all neighbours", broadcast(window);
    Receive "receive", [REGISTER, YES, NO], ends_turn: false,
        "Is there a new message? If so, put it in a register", receive(window);
    Mark "mark", [], ends_turn: false,
        "Leave a mark on the ground", mark(window);
    Smell "smell?", [AHEAD, YES, NO], ends_turn: false,
        "Is there a mark that way?", survey(window, command, |ground, place| ground.mark(place) > 0);
    Mutate "mutate", [], ends_turn: true,
        "Change its own genome at random", mutate(window);
    Infect "infect", sights(AHEAD), ends_turn: true,
        "Change a neighbour's genome at random", infect(window, command);
    BudLinked "bud-linked", [], ends_turn: true,
        "Split off a child that stays attached", bud(window, true);
    Unlink "unlink", [], ends_turn: false,
        "Break its links", { window.mind().links = 0; 1 };
}

/// Code to be compiled once for each command; see [`Command::specialise`].
pub(crate) trait Specialised {
    /// Runs for `Command::ALL[COMMAND]`.
    fn run<const COMMAND: usize>(&mut self);
}

impl Command {
    /// Whether it is beyond the pond's commands, and so needs a rich window.
    pub const fn is_rich(self) -> bool {
        self as u8 > Self::Digest as u8
    }

    /// Whether its first parameter is a direction.
    pub fn aims(self) -> bool {
        matches!(self.operands(), [Operand::Direction(_), ..])
    }

    /// The direction that its first parameter names.
    #[inline(always)]
    pub(crate) fn aim<'h>(self, window: &impl Window<'h>) -> Direction {
        Direction::new(
            if self.aims_from_up() { 0 } else { window.facing() }.wrapping_add(window.gene(1)),
        )
    }
}
