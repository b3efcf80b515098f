//! One turn, as both engines and both orders play it.
//!
//! A bot's turn is [`open`], then commands until one ends it or the allowance is used, then
//! [`close`]. It sees the world only through a [`Window`], which is why distant turns are
//! independent.

use bytemuck::Zeroable;

use crate::bot::{Bot, Past, Vitals};
use crate::dice::{Dice, Purpose};
use crate::diet::{Food, Streak};
use crate::genome::Genes;
use crate::ground::{Ground, Place};
use crate::habitat::{Direction, Habitat, Stratum};
use crate::mind::{Interrupt, Mind};
use crate::records::Tally;
use crate::settings::Rules;

/// The 3 × 3 cells around where a turn starts.
///
/// Every birth passes through [`Self::spawn`], and every death through [`Self::consume`] or
/// [`Self::die`]. Nothing looks around after [`Self::travel`].
pub(crate) trait Window<'h> {
    /// Whether the world has anything beyond the pond's rules. Engines are compiled both ways, so
    /// that the pond pays nothing for the rest. Only a rich window has minds.
    const IS_RICH: bool;

    fn habitat(&self) -> &'h Habitat;
    fn ground(&self) -> &'h Ground;
    /// Where on that ground the middle cell is.
    fn place(&self) -> Place;
    fn dice(&self) -> Dice;
    /// The number of the middle cell.
    fn cell(&self) -> u32;
    fn row(&self) -> u32;
    fn stratum(&self) -> Stratum;

    fn pointer(&self) -> u8;
    fn point(&mut self, pointer: u8);
    fn facing(&self) -> u8;
    fn face(&mut self, direction: Direction);

    /// The bot whose turn it is, wherever it has moved. Its pointer and facing may be stale.
    fn me(&mut self) -> &mut Vitals;
    fn past(&mut self) -> &mut Past;
    fn mind(&mut self) -> &mut Mind;
    fn genome(&self) -> &Genes;
    /// What is in the direction that the running command aims at.
    fn see(&self, direction: Direction) -> Sight;
    /// Whether a neighbouring cell is empty.
    fn is_empty(&self, direction: Direction) -> bool;
    /// Whether it holds a bot.
    fn has_bot(&self, direction: Direction) -> bool;
    /// The bot that was seen there.
    fn neighbour(&mut self, direction: Direction) -> &mut Vitals;
    fn neighbours_past(&mut self, direction: Direction) -> &mut Past;
    fn neighbours_mind(&mut self, direction: Direction) -> &mut Mind;
    fn neighbours_genome(&self, direction: Direction) -> &Genes;

    /// Moves the bot or the sinking matter to an empty cell.
    fn travel(&mut self, direction: Direction);
    /// Removes the bot or organic matter that was seen there.
    fn consume(&mut self, direction: Direction);
    /// Puts a child in an empty cell, with the parent's genome unless it is a `mutant`.
    fn spawn(&mut self, direction: Direction, child: Bot, mutant: Option<&Genes>);
    /// Gives a neighbour, or else the bot, another genome. It must live to the end of this turn.
    fn rewrite(&mut self, direction: Option<Direction>, genome: &Genes);
    /// Turns the bot into sinking matter.
    fn die(&mut self);
    /// Turns the sinking matter into resting matter.
    fn rest(&mut self);

    fn tally(&mut self) -> &mut Tally;
    /// What the bot dies of if its energy is gone when its turn closes.
    fn cause(&mut self) -> &mut Death;

    #[inline(always)]
    fn rules(&self) -> &'h Rules {
        &self.habitat().rules
    }

    /// Takes all the bot's energy, so that it dies when its turn closes.
    #[inline(always)]
    fn doom(&mut self, cause: Death) {
        (self.me().energy, *self.cause()) = (0, cause);
    }

    /// What the bot takes a sight for.
    #[inline(always)]
    fn perceive(&self, sight: Sight) -> Sight {
        let is_blind = Self::IS_RICH && !self.rules().genome_sees_kin;
        if is_blind && sight == Sight::Kin { Sight::Stranger } else { sight }
    }

    /// Hears that the turn starts with an interrupt.
    #[inline(always)]
    fn note_interrupt(&mut self, _: Interrupt) {}

    /// Changes the energy by `gain`, up to the cap. Diet and colour note a gain but not a loss.
    #[inline(always)]
    fn feed(&mut self, food: Food, gain: i32) {
        let max = self.rules().energy_max;
        let me = self.me();
        let taken = gain.min(i32::from(max) - i32::from(me.energy));
        me.energy = (i32::from(me.energy) + taken) as i16;
        if let Some(ended) = me.streak.extend(food, gain.max(0) as u32) {
            self.past().diet = self.past().diet.after(ended);
        }
        self.tally().gains[food as usize] += taken.max(0) as u64;
    }

    /// The genome cell that is `offset` after the pointer.
    #[inline(always)]
    fn address(&self, offset: u8) -> u8 {
        self.genome().round(usize::from(self.pointer()) + usize::from(offset))
    }

    /// The number `offset` cells after the pointer.
    #[inline(always)]
    fn gene(&self, offset: u8) -> u8 {
        self.genome().at(usize::from(self.pointer()) + usize::from(offset))
    }
}

/// What is in a direction. Its number is the branch that it picks, less 2.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Sight {
    /// Nothing.
    Empty,
    /// A wall, or the world's top or bottom.
    Wall,
    /// Sinking or resting matter.
    Organic,
    /// A bot that is not kin.
    Stranger,
    /// A bot with much the same genome.
    Kin,
}

/// How a bot's life ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Death {
    /// Its energy ran out.
    Starved,
    /// It reached `age.max`.
    Aged,
    /// It budded with no empty cell beside it.
    Crowded,
    /// It budded with too little energy.
    Spent,
    /// It bit a bot whose minerals it could not get through.
    Repelled,
    /// A stranger ate it.
    Eaten,
    /// One of its kin ate it.
    Cannibalised,
    /// A brush killed it or took its cell.
    Brushed,
}

impl Death {
    /// Every cause, in the order that reports list them.
    pub const ALL: [Self; 8] = [
        Self::Starved,
        Self::Aged,
        Self::Crowded,
        Self::Spent,
        Self::Repelled,
        Self::Eaten,
        Self::Cannibalised,
        Self::Brushed,
    ];

    /// Its name in reports.
    pub fn name(self) -> &'static str {
        ["starved", "aged", "crowded", "spent", "repelled", "eaten", "cannibalised", "brushed"]
            [self as usize]
    }

    /// What happened, as words to follow "It".
    pub fn story(self) -> &'static str {
        match self {
            Self::Starved => "ran out of energy and starved",
            Self::Aged => "died of old age",
            Self::Crowded => "had no room for a child, and died budding",
            Self::Spent => "had too little energy for a child, and died budding",
            Self::Repelled => "attacked a bot armoured with minerals, and died of the effort",
            Self::Eaten => "was eaten by a stranger",
            Self::Cannibalised => "was eaten by one of its own kin",
            Self::Brushed => "was struck by a brush",
        }
    }
}

impl Sight {
    /// What each is called, in order.
    pub const NAMES: [&str; 5] = ["empty", "wall", "organic", "stranger", "kin"];

    /// What a bot that looks like this to its eater dies of.
    #[inline(always)]
    pub(crate) fn eaten(self) -> Death {
        if self == Self::Kin { Death::Cannibalised } else { Death::Eaten }
    }

    #[inline(always)]
    pub(crate) fn is_bot(self) -> bool {
        matches!(self, Self::Stranger | Self::Kin)
    }
}

/// Starts a bot's turn, and says whether it gets to run commands.
#[inline(always)]
pub(crate) fn open<'h, W: Window<'h>>(window: &mut W) -> bool {
    let (rules, stratum) = (window.rules(), window.stratum());
    let runs_commands = is_ordinary(window);
    if is_aged(window) {
        window.doom(Death::Aged);
    } else if window.me().energy >= rules.energy_max {
        bud(window, false);
    } else {
        let me = window.me();
        me.energy -= rules.energy_upkeep;
        me.minerals = (me.minerals + stratum.minerals).min(rules.minerals_max);
    }
    if W::IS_RICH && runs_commands {
        feed_links(window);
        heed_interrupts(window);
    }
    runs_commands
}

/// Whether the bot is not so full that it must bud, nor about to starve or to die of age.
#[inline(always)]
pub(crate) fn is_ordinary<'h>(window: &mut impl Window<'h>) -> bool {
    let (rules, energy) = (window.rules(), window.me().energy);
    rules.energy_upkeep < energy && energy < rules.energy_max && !is_aged(window)
}

#[inline(always)]
pub(crate) fn age<'h>(window: &mut impl Window<'h>) -> u32 {
    (window.dice().tick() as u32).wrapping_sub(window.past().born)
}

#[inline(always)]
fn is_aged<'h, W: Window<'h>>(window: &mut W) -> bool {
    W::IS_RICH && window.rules().age_max > 0 && age(window) >= window.rules().age_max
}

/// A bit for each direction in which both ends have a link.
#[inline(always)]
pub(crate) fn links<'h, W: Window<'h>>(window: &mut W) -> u8 {
    let own = if W::IS_RICH { window.mind().links } else { 0 };
    if own == 0 {
        return 0;
    }
    let is_whole = |way: &Direction| {
        own & way.bit() != 0
            && window.has_bot(*way)
            && window.neighbours_mind(*way).links & way.opposite().bit() != 0
    };
    Direction::clockwise_from(0).filter(is_whole).map(Direction::bit).sum()
}

/// Energy flows to each linked bot that has less.
#[inline(always)]
fn feed_links<'h>(window: &mut impl Window<'h>) {
    let (links, portion) = (links(window), window.rules().links_share);
    if links == 0 {
        return;
    }
    for way in Direction::clockwise_from(0).filter(|way| links & way.bit() != 0) {
        let gift = portion.of((window.me().energy - window.neighbour(way).energy).max(0));
        window.me().energy -= gift;
        window.neighbour(way).energy += gift;
        let past = window.neighbours_past(way);
        past.diet = past.diet.fed(Food::Shared, gift as u32);
        window.tally().gains[Food::Shared as usize] += gift as u64;
    }
}

/// An interrupt is a call to its handler from wherever the bot was.
#[inline(always)]
fn heed_interrupts<'h>(window: &mut impl Window<'h>) {
    let rules = window.rules();
    if !window.mind().is_listening() || !rules.mind_interrupts {
        return;
    }
    let (is_low, pointer) = (window.me().energy < rules.mind_low_energy, window.pointer());
    if let Some((interrupt, handler)) = window.mind().take_interrupt(is_low) {
        window.mind().push(pointer, rules.mind_stack);
        window.point(handler);
        window.note_interrupt(interrupt);
    }
}

/// Ends a bot's turn.
#[inline(always)]
pub(crate) fn close<'h>(window: &mut impl Window<'h>) {
    if window.me().energy <= 0 {
        window.die();
        let cause = *window.cause();
        window.tally().deaths[cause as usize] += 1;
    }
}

/// The whole turn of a piece of sinking matter.
#[inline(always)]
pub(crate) fn sink<'h>(window: &mut impl Window<'h>) {
    let falls = window.rules().organic_sinks && window.is_empty(Direction::DOWN);
    if falls { window.travel(Direction::DOWN) } else { window.rest() }
}

/// Splits off a child, or else leaves the bot with no energy.
#[inline(always)]
pub(crate) fn bud<'h, W: Window<'h>>(window: &mut W, wants_link: bool) {
    let (rules, dice, cell) = (window.rules(), window.dice(), window.cell());
    let parent = *window.me();
    let energy = parent.energy - rules.bud_cost;
    let room = Direction::clockwise_from(window.facing()).find(|&way| window.is_empty(way));
    let Some(direction) = room.filter(|_| energy >= rules.bud_least) else {
        return window.doom(if room.is_none() { Death::Crowded } else { Death::Spent });
    };
    let (given, kept) = (rules.bud_child_share, rules.bud_child_share.rest());
    let vitals = Vitals {
        energy: given.of(energy).clamp(1, rules.energy_max),
        minerals: given.of(parent.minerals),
        pointer: 0,
        facing: Direction::new(dice.roll(cell, Purpose::ChildFacing, 0) as u8).number(),
        streak: Streak(0),
    };
    let diet = window.past().diet.after(parent.streak).inherited();
    let mut child =
        Bot { vitals, past: Past { diet, born: dice.tick() as u32 }, mind: Mind::zeroed() };
    if W::IS_RICH
        && (wants_link || rules.links_chance.happens(dice.roll(cell, Purpose::IsLinked, 0)))
        && links(window).count_ones() < rules.links_most.into()
    {
        window.mind().links |= direction.bit();
        child.mind.links = direction.opposite().bit();
    }
    let mutant = (rules.mutation_rate.happens(dice.roll(cell, Purpose::IsMutant, 0)))
        .then(|| window.genome().mutated(rules.mutation_changes, dice, cell, Purpose::Mutation));
    let me = window.me();
    (me.energy, me.minerals) = (kept.of(energy).min(rules.energy_max), kept.of(parent.minerals));
    let mutant = mutant.as_deref().filter(|&mutant| mutant != window.genome());
    window.spawn(direction, child, mutant);
    window.tally().births += 1;
    window.tally().mutants += u64::from(mutant.is_some());
}
