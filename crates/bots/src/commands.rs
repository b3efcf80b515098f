//! The genome's commands. Each is declared once, in the table below, and both engines run it.
//!
//! An effect returns how far the pointer moves. A command that does not end the turn may change
//! only the pointer and the facing; the fast engine relies on that to cut loops short.

use crate::bot::Vitals;
use crate::diet::Food;
use crate::genome::{GENES, wrap};
use crate::habitat::Direction;
use crate::turn::{self, Death, Sight, Window};

macro_rules! commands {
    (|$window:ident, $command:ident|
        $($variant:ident $name:literal, $parameters:expr, ends_turn: $ends:literal,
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
            #[inline(always)]
            pub const fn parameters(self) -> Parameters {
                use {Origin::*, Parameters::*};
                match self { $(Self::$variant => $parameters,)* }
            }

            /// Whether the turn is over once it has run.
            #[inline(always)]
            pub const fn ends_turn(self) -> bool {
                match self { $(Self::$variant => $ends,)* }
            }

            /// Runs it, and moves the pointer on.
            #[inline(always)]
            pub(crate) fn execute<'h>(self, $window: &mut impl Window<'h>) {
                let $command = self;
                let advance: u8 = match self { $(Self::$variant => $effect,)* };
                $window.point(wrap(usize::from($window.pointer()) + usize::from(advance)));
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
    Jump "jump", Nothing, ends_turn: false,
        "Move the pointer ahead by the command's own number", jump(window);
    Photosynthesise "photosynthesise", Nothing, ends_turn: true,
        "Gain the row's sun", photosynthesise(window);
    Turn "turn", Direction(Facing), ends_turn: false,
        "Face a direction, counted from the facing", face(window, command);
    TurnAbsolute "turn-absolute", Direction(Up), ends_turn: false,
        "Face a direction, counted from up", face(window, command);
    Step "step", DirectionAndSights(Facing), ends_turn: true,
        "Move to an empty cell, counted from the facing", step(window, command);
    StepAbsolute "step-absolute", DirectionAndSights(Up), ends_turn: true,
        "Move to an empty cell, counted from up", step(window, command);
    Eat "eat", DirectionAndSights(Facing), ends_turn: true,
        "Eat a bot or organic matter, counted from the facing", eat(window, command);
    EatAbsolute "eat-absolute", DirectionAndSights(Up), ends_turn: true,
        "Eat a bot or organic matter, counted from up", eat(window, command);
    Look "look", DirectionAndSights(Facing), ends_turn: false,
        "Branch on what is there, counted from the facing", look(window, command);
    LookAbsolute "look-absolute", DirectionAndSights(Up), ends_turn: false,
        "Branch on what is there, counted from up", look(window, command);
    Share "share", DirectionAndSights(Facing), ends_turn: true,
        "Even out with a poorer bot, counted from the facing", share(window, command);
    ShareAbsolute "share-absolute", DirectionAndSights(Up), ends_turn: true,
        "Even out with a poorer bot, counted from up", share(window, command);
    Give "give", DirectionAndSights(Facing), ends_turn: true,
        "Give a bot part of everything, counted from the facing", give(window, command);
    GiveAbsolute "give-absolute", DirectionAndSights(Up), ends_turn: true,
        "Give a bot part of everything, counted from up", give(window, command);
    Depth "depth?", DepthAndAnswers, ends_turn: false,
        "Is the bot above this many 64ths of the depth?", is_shallow(window);
    Energy "energy?", AmountAndAnswers, ends_turn: false,
        "Is its energy below the threshold?", is_low_on_energy(window);
    Minerals "minerals?", AmountAndAnswers, ends_turn: false,
        "Are its minerals below the threshold?", is_low_on_minerals(window);
    Bud "bud", Nothing, ends_turn: true,
        "Split off a child now", bud(window);
    Surrounded "surrounded?", Answers, ends_turn: false,
        "Is no neighbouring cell empty?", is_surrounded(window);
    Sunny "sunny?", Answers, ends_turn: false,
        "Is the row's sun above the upkeep?", is_sunny(window);
    MineralRich "mineral-rich?", Answers, ends_turn: false,
        "Does the row yield minerals?", is_mineral_rich(window);
    Digest "digest", Nothing, ends_turn: true,
        "Turn minerals into energy", digest(window);
}

/// How a command reads the cells after it. A branch is added to the pointer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Parameters {
    /// It reads none.
    Nothing,
    /// A direction.
    Direction(Origin),
    /// A direction, then branches for empty, wall, organic, stranger and kin.
    DirectionAndSights(Origin),
    /// A threshold of energy or minerals, then branches for yes and no.
    AmountAndAnswers,
    /// A share of the depth, then branches for yes and no.
    DepthAndAnswers,
    /// Branches for yes and no.
    Answers,
}

/// What one cell after a command stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operand {
    Direction(Origin),
    Amount,
    Depth,
    /// How far the pointer moves in the case of this name.
    Branch(&'static str),
}

impl Parameters {
    /// A cell at a time.
    pub(crate) fn operands(self) -> &'static [Operand] {
        use Operand::{Amount, Branch, Depth, Direction};
        const fn aimed(origin: Origin) -> [Operand; 6] {
            let [empty, wall, organic, stranger, kin] = Sight::NAMES;
            let aim = Direction(origin);
            [aim, Branch(empty), Branch(wall), Branch(organic), Branch(stranger), Branch(kin)]
        }
        static AIMED: [[Operand; 6]; 2] = [aimed(Origin::Facing), aimed(Origin::Up)];
        match self {
            Self::Nothing => &[],
            Self::Direction(origin) => &AIMED[origin as usize][..1],
            Self::DirectionAndSights(origin) => &AIMED[origin as usize],
            Self::AmountAndAnswers => &[Amount, Branch("yes"), Branch("no")],
            Self::DepthAndAnswers => &[Depth, Branch("yes"), Branch("no")],
            Self::Answers => &[Branch("yes"), Branch("no")],
        }
    }
}

impl Operand {
    pub(crate) fn branch(self) -> Option<&'static str> {
        if let Self::Branch(name) = self { Some(name) } else { None }
    }
}

/// What a direction is counted from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// The way the bot faces.
    Facing,
    /// The top of the world.
    Up,
}

/// Code to be compiled once for each command; see [`Command::specialise`].
pub(crate) trait Specialised {
    /// Runs for `Command::ALL[COMMAND]`.
    fn run<const COMMAND: usize>(&mut self);
}

impl Command {
    /// Whether it branches on what it sees.
    #[inline(always)]
    pub(crate) fn looks(self) -> bool {
        matches!(self.parameters(), Parameters::DirectionAndSights(_))
    }

    /// The direction that its first parameter names.
    #[inline(always)]
    pub(crate) fn aim<'h>(self, window: &impl Window<'h>) -> Direction {
        let is_from_up = matches!(
            self.parameters(),
            Parameters::Direction(Origin::Up) | Parameters::DirectionAndSights(Origin::Up)
        );
        Direction::new(if is_from_up { 0 } else { window.facing() }.wrapping_add(window.gene(1)))
    }
}

/// Looks where the command points: the direction, what is there, and the branch for that.
#[inline(always)]
fn probe<'h>(window: &impl Window<'h>, command: Command) -> (Direction, Sight, u8) {
    let direction = command.aim(window);
    let sight = window.see(direction);
    (direction, sight, window.gene(2 + sight as u8))
}

#[inline(always)]
fn jump<'h>(window: &mut impl Window<'h>) -> u8 {
    window.gene(0)
}

#[inline(always)]
fn face<'h>(window: &mut impl Window<'h>, command: Command) -> u8 {
    window.face(command.aim(window));
    2
}

#[inline(always)]
fn look<'h>(window: &mut impl Window<'h>, command: Command) -> u8 {
    probe(window, command).2
}

#[inline(always)]
fn step<'h>(window: &mut impl Window<'h>, command: Command) -> u8 {
    let (direction, sight, branch) = probe(window, command);
    if sight == Sight::Empty {
        window.travel(direction);
    }
    branch
}

#[inline(always)]
fn photosynthesise<'h>(window: &mut impl Window<'h>) -> u8 {
    window.feed(Food::Sun, window.stratum().sun.into());
    1
}

#[inline(always)]
fn digest<'h>(window: &mut impl Window<'h>) -> u8 {
    let rules = window.rules();
    let me = window.me();
    let used = me.minerals.min(rules.minerals_digest);
    me.minerals -= used;
    window.feed(Food::Minerals, i32::from(used) * i32::from(rules.minerals_energy));
    1
}

#[inline(always)]
fn bud<'h>(window: &mut impl Window<'h>) -> u8 {
    turn::bud(window);
    1
}

#[inline(always)]
fn eat<'h>(window: &mut impl Window<'h>, command: Command) -> u8 {
    let rules = window.rules();
    let (direction, sight, branch) = probe(window, command);
    window.me().energy -= rules.eat_cost;
    if sight == Sight::Organic {
        window.consume(direction);
        window.feed(Food::Organic, rules.eat_organic.into());
    } else if sight.is_bot() {
        attack(window, direction);
    }
    branch
}

/// Minerals cancel minerals, and what is left of the victim's must be bitten through with energy.
#[inline(always)]
fn attack<'h>(window: &mut impl Window<'h>, direction: Direction) {
    let rules = window.rules();
    let victim = *window.neighbour(direction);
    let me = window.me();
    let armour = (victim.minerals - me.minerals).max(0);
    me.minerals = (me.minerals - victim.minerals).max(0);
    let effort = i32::from(armour) * i32::from(rules.eat_armour);
    if armour == 0 || i32::from(me.energy) > effort {
        let meal = i32::from(rules.eat_meat) + i32::from(rules.eat_victim_share.of(victim.energy));
        window.feed(Food::Meat, meal - effort);
        window.consume(direction);
    } else {
        let bitten_off = me.energy.max(0).checked_div(rules.eat_armour).unwrap_or(0);
        window.doom(Death::Repelled);
        window.neighbour(direction).minerals = armour - bitten_off;
    }
}

#[inline(always)]
fn share<'h>(window: &mut impl Window<'h>, command: Command) -> u8 {
    let portion = window.rules().share_portion;
    donate(window, command, |mine, theirs| portion.of((mine - theirs).max(0)))
}

#[inline(always)]
fn give<'h>(window: &mut impl Window<'h>, command: Command) -> u8 {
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
        other.energy = (other.energy + energy).min(rules.energy_max);
        other.minerals = (other.minerals + minerals).min(rules.minerals_max);
        let me = window.me();
        me.energy -= energy;
        me.minerals -= minerals;
        let past = window.neighbours_past(direction);
        past.diet = past.diet.fed(Food::Shared, energy as u32);
    }
    branch
}

/// The branch at `first` for yes, or the one after it for no.
#[inline(always)]
fn answer<'h>(window: &mut impl Window<'h>, first: u8, yes: bool) -> u8 {
    window.gene(first + u8::from(!yes))
}

#[inline(always)]
fn is_below<'h>(window: &mut impl Window<'h>, amount: i16) -> u8 {
    let threshold = i32::from(window.gene(1)) * i32::from(window.rules().genome_threshold_step);
    answer(window, 2, i32::from(amount) < threshold)
}

#[inline(always)]
fn is_low_on_energy<'h>(window: &mut impl Window<'h>) -> u8 {
    let energy = window.me().energy;
    is_below(window, energy)
}

#[inline(always)]
fn is_low_on_minerals<'h>(window: &mut impl Window<'h>) -> u8 {
    let minerals = window.me().minerals;
    is_below(window, minerals)
}

#[inline(always)]
fn is_shallow<'h>(window: &mut impl Window<'h>) -> u8 {
    let limit = u32::from(window.gene(1)) * window.habitat().size.height();
    answer(window, 2, window.row() * (GENES as u32) < limit)
}

#[inline(always)]
fn is_surrounded<'h>(window: &mut impl Window<'h>) -> u8 {
    let has_room =
        Direction::clockwise_from(0).fold(false, |room, way| room | window.is_empty(way));
    answer(window, 1, !has_room)
}

#[inline(always)]
fn is_sunny<'h>(window: &mut impl Window<'h>) -> u8 {
    answer(window, 1, window.stratum().sun as i16 > window.rules().energy_upkeep)
}

#[inline(always)]
fn is_mineral_rich<'h>(window: &mut impl Window<'h>) -> u8 {
    answer(window, 1, window.stratum().minerals > 0)
}
