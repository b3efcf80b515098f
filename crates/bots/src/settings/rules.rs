//! The settings that may change while a world runs, each with its key and range.
//!
//! Their defaults and explanations are in `worlds/pond.toml`.

use anyhow::{Context, Result};
use pondlife_io::toml::{flag, integer, text};
use pondlife_io::{choose, quoted, unknown};
use toml_edit::Value;

use super::fraction::{Fraction, fraction};
use crate::commands::Command;
use crate::genome::{GENES, Genes, LENGTHS, MAX_GENES};
use crate::habitat::Size;
use crate::mind::{REGISTERS, STACK};

/// No amount of energy or minerals exceeds this, so the sum of two fits in 16 bits.
pub(crate) const MAX_AMOUNT: i16 = 16_000;
/// Resting matter gets its chance to rot once in this many ticks.
const ROT_INTERVAL: u64 = 16;

macro_rules! rules {
    ($($field:ident: $type:ty = $key:literal, $read:expr;)*) => {
        /// The numbers and the command table that turns are played by.
        #[derive(Clone, Debug, PartialEq, Eq)]
        pub struct Rules {
            $(#[doc = concat!("The setting `", $key, "`.")] pub $field: $type,)*
            /// The meaning of each number in a genome. Those beyond its length are never met.
            pub commands: [Command; MAX_GENES],
        }

        impl Rules {
            pub(super) const KEYS: &[&str] = &[$($key),*];

            pub(super) fn blank() -> Self {
                Self { $($field: Default::default(),)* commands: [Command::Jump; MAX_GENES] }
            }

            pub(super) fn set(&mut self, key: &str, value: &Value) -> Result<()> {
                match key {
                    $($key => self.$field = $read(value).context($key)?,)*
                    _ => return self.set_command(key, value),
                }
                Ok(())
            }

            /// Every key but the commands', with its value.
            pub(super) fn values(&self) -> impl Iterator<Item = (&'static str, Value)> {
                [$(($key, Written::from(self.$field).0)),*].into_iter()
            }
        }
    };
}

rules! {
    order: Order = "order", Order::read;
    wraps: bool = "wraps", flag;
    slice_above: u32 = "slice.above", |value| integer(value, 0..=Size::MAX_SIDE);
    slice_below: u32 = "slice.below", |value| integer(value, 0..=Size::MAX_SIDE);
    sun_strength: i16 = "sun.strength", amount::<0>;
    sun_reach: Fraction = "sun.reach", fraction;
    minerals_richness: i16 = "minerals.richness", amount::<0>;
    minerals_start: Fraction = "minerals.start", fraction;
    minerals_max: i16 = "minerals.max", amount::<0>;
    minerals_digest: i16 = "minerals.digest", amount::<0>;
    minerals_energy: i16 = "minerals.energy", amount::<0>;
    energy_max: i16 = "energy.max", amount::<1>;
    energy_upkeep: i16 = "energy.upkeep", amount::<0>;
    age_max: u32 = "age.max", ticks::<0>;
    genome_length: u32 = "genome.length", length;
    genome_commands_per_turn: u8 = "genome.commands_per_turn", |value| integer(value, 1..=250);
    genome_threshold_step: i16 = "genome.threshold_step", amount::<0>;
    genome_kin_difference: u32 = "genome.kin_difference", |value| integer(value, 0..=MAX_GENES as u32);
    genome_sees_kin: bool = "genome.sees_kin", flag;
    bud_cost: i16 = "bud.cost", amount::<0>;
    bud_least: i16 = "bud.least", amount::<2>;
    bud_child_share: Fraction = "bud.child_share", fraction;
    mutation_rate: Fraction = "mutation.rate", fraction;
    mutation_changes: u8 = "mutation.changes", |value| integer(value, 0..=255);
    eat_cost: i16 = "eat.cost", amount::<0>;
    eat_organic: i16 = "eat.organic", amount::<0>;
    eat_meat: i16 = "eat.meat", amount::<0>;
    eat_victim_share: Fraction = "eat.victim_share", fraction;
    eat_armour: i16 = "eat.armour", amount::<0>;
    eat_escape: Fraction = "eat.escape", fraction;
    share_portion: Fraction = "share.portion", fraction;
    give_portion: Fraction = "give.portion", fraction;
    flare_share: Fraction = "flare.share", fraction;
    flare_changes: u8 = "flare.changes", |value| integer(value, 0..=255);
    organic_sinks: bool = "organic.sinks", flag;
    organic_lifetime: u32 = "organic.lifetime", ticks::<0>;
    grass_cover: Fraction = "grass.cover", fraction;
    grass_energy: i16 = "grass.energy", amount::<0>;
    grass_regrowth: Fraction = "grass.regrowth", fraction;
    grass_interval: u32 = "grass.interval", ticks::<1>;
    day_length: u32 = "day.length", ticks::<0>;
    day_darkness: Fraction = "day.darkness", fraction;
    seasons_length: u32 = "seasons.length", ticks::<0>;
    seasons_darkness: Fraction = "seasons.darkness", fraction;
    mind_registers: u8 = "mind.registers", |value| integer(value, 0..=REGISTERS as u8);
    mind_stack: u8 = "mind.stack", |value| integer(value, 0..=STACK as u8);
    mind_interrupts: bool = "mind.interrupts", flag;
    mind_low_energy: i16 = "mind.low_energy", amount::<0>;
    mind_messages: bool = "mind.messages", flag;
    marks_strength: u8 = "marks.strength", |value| integer(value, 0..=255);
    marks_fade: u32 = "marks.fade", ticks::<1>;
    tamper_cost: i16 = "tamper.cost", amount::<0>;
    tamper_changes: u8 = "tamper.changes", |value| integer(value, 0..=255);
    links_chance: Fraction = "links.chance", fraction;
    links_most: u8 = "links.most", |value| integer(value, 0..=8);
    links_share: Fraction = "links.share", at_most_half;
}

/// Who takes their turn when.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Order {
    /// Cells three apart go together, so any number of threads can share the work.
    #[default]
    Lattice,
    /// Round one ring, in which a child comes just before its parent.
    Chain,
}

impl Rules {
    /// The cells in a genome.
    #[inline]
    pub fn length(&self) -> usize {
        self.genome_length as usize
    }

    /// Whether some number means a command.
    pub fn has(&self, command: Command) -> bool {
        self.number_of(command).is_some()
    }

    /// The first setting with which a turn needs anything that the pond's does not.
    pub(crate) fn richness(&self) -> Option<String> {
        let settings = [
            ("wraps", self.wraps),
            ("genome.length", self.length() > GENES),
            ("age.max", self.age_max > 0),
            ("genome.sees_kin", !self.genome_sees_kin),
            ("eat.escape", self.eat_escape != Fraction::default()),
            ("links.chance", self.links_chance != Fraction::default()),
        ];
        let command = self.commands[..self.length()].iter().find(|command| command.is_rich());
        let setting = settings.into_iter().find(|&(_, is_rich)| is_rich);
        let setting = setting.and_then(|(key, _)| self.values().find(|(known, _)| *known == key));
        setting
            .map(|(key, value)| format!("`{key} = {value}`"))
            .or_else(|| Some(format!("the command `{}`", command?.name())))
    }

    /// On how many of the 2^32 rolls resting matter rots after a tick.
    pub fn rot_odds(&self, tick: u64) -> u64 {
        let odds = (ROT_INTERVAL << 32).checked_div(self.organic_lifetime.into());
        odds.filter(|_| tick.is_multiple_of(ROT_INTERVAL)).unwrap_or(0)
    }

    /// Whether bots with these genomes take each other for kin.
    #[inline]
    pub fn are_kin(&self, a: &Genes, b: &Genes) -> bool {
        std::ptr::eq(a, b) || u32::from(a.distance(b)) <= self.genome_kin_difference
    }

    /// The lowest number that means a command.
    pub fn number_of(&self, command: Command) -> Option<u8> {
        self.commands[..self.length()]
            .iter()
            .position(|&meaning| meaning == command)
            .map(|number| number as u8)
    }

    /// Makes a change that was checked when it was logged.
    pub(crate) fn amend(&mut self, key: &str, value: &str) {
        self.set(key, &super::typed_value(value)).expect("a checked change");
    }

    fn set_command(&mut self, key: &str, value: &Value) -> Result<()> {
        let Some(number) = key.strip_prefix("commands.") else {
            let known = Self::KEYS.iter().chain(super::STARTING_KEYS).chain(&["commands.23"]);
            return Err(unknown("setting", key, known));
        };
        let slot = (0..MAX_GENES).find(|slot| slot.to_string() == number);
        let slot = slot.with_context(|| {
            let (number, last) = (quoted(number), MAX_GENES - 1);
            format!("commands: {number} is not a number from 0 to {last}; write 50 = \"eat\"")
        })?;
        let command =
            text(value).and_then(|name| choose("command", name, Command::ALL, Command::name));
        self.commands[slot] = command.with_context(|| key.to_owned())?;
        Ok(())
    }
}

impl Order {
    pub(super) const ALL: [Self; 2] = [Self::Lattice, Self::Chain];

    /// Its name in world files.
    pub fn name(self) -> &'static str {
        match self {
            Self::Lattice => "lattice",
            Self::Chain => "chain",
        }
    }

    fn read(value: &Value) -> Result<Self> {
        choose("turn order", text(value)?, &Self::ALL, Self::name)
    }
}

pub(super) fn amount<const LEAST: i16>(value: &Value) -> Result<i16> {
    integer(value, LEAST..=MAX_AMOUNT)
}

fn ticks<const LEAST: u32>(value: &Value) -> Result<u32> {
    integer(value, LEAST..=1_000_000_000)
}

fn length(value: &Value) -> Result<u32> {
    let length =
        integer(value, 0..=u32::MAX).ok().filter(|&length| LENGTHS.contains(&(length as usize)));
    length.context("must be 64, 128 or 256")
}

/// A half evens two bots out.
fn at_most_half(value: &Value) -> Result<Fraction> {
    let share = fraction(value).ok().filter(|share| share.value() <= 0.5);
    share.context("must be a number from 0 to 0.5 with up to nine decimals")
}

/// A field as a world file has it.
struct Written(Value);

impl From<i16> for Written {
    fn from(number: i16) -> Self {
        Self(i64::from(number).into())
    }
}

impl From<u32> for Written {
    fn from(number: u32) -> Self {
        Self(i64::from(number).into())
    }
}

impl From<bool> for Written {
    fn from(flag: bool) -> Self {
        Self(flag.into())
    }
}

impl From<u8> for Written {
    fn from(number: u8) -> Self {
        i16::from(number).into()
    }
}

impl From<Fraction> for Written {
    fn from(fraction: Fraction) -> Self {
        Self(fraction.value().into())
    }
}

impl From<Order> for Written {
    fn from(order: Order) -> Self {
        Self(order.name().into())
    }
}
