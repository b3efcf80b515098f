//! The settings that may change while a world runs, each with its key and range.
//!
//! Their defaults and explanations are in `worlds/pond.toml`.

use anyhow::{Context, Result};
use pondlife_io::{choose, quoted, unknown};
use toml_edit::Value;

use super::fraction::Fraction;
use super::value::{fraction, integer, text};
use crate::commands::Command;
use crate::genome::{GENES, Genome};

/// No amount of energy or minerals exceeds this, so the sum of two fits in 16 bits.
pub(crate) const MAX_AMOUNT: i16 = 16_000;

macro_rules! rules {
    ($($field:ident: $type:ty = $key:literal, $read:expr;)*) => {
        /// The numbers and the command table that turns are played by.
        #[derive(Clone, Debug, PartialEq, Eq)]
        pub struct Rules {
            $(#[doc = concat!("The setting `", $key, "`.")] pub $field: $type,)*
            /// The meaning of each number in a genome.
            pub commands: [Command; GENES],
        }

        impl Rules {
            pub(super) const KEYS: &[&str] = &[$($key),*];

            pub(super) fn blank() -> Self {
                Self { $($field: Default::default(),)* commands: [Command::Jump; GENES] }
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
    sun_strength: i16 = "sun.strength", amount::<0>;
    sun_reach: Fraction = "sun.reach", fraction;
    minerals_richness: i16 = "minerals.richness", amount::<0>;
    minerals_start: Fraction = "minerals.start", fraction;
    minerals_max: i16 = "minerals.max", amount::<0>;
    minerals_digest: i16 = "minerals.digest", amount::<0>;
    minerals_energy: i16 = "minerals.energy", amount::<0>;
    energy_max: i16 = "energy.max", amount::<1>;
    energy_upkeep: i16 = "energy.upkeep", amount::<0>;
    genome_commands_per_turn: u8 = "genome.commands_per_turn", |value| integer(value, 1..=250);
    genome_threshold_step: i16 = "genome.threshold_step", amount::<0>;
    genome_kin_difference: u8 = "genome.kin_difference", |value| integer(value, 0..=GENES as u8);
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
    share_portion: Fraction = "share.portion", fraction;
    give_portion: Fraction = "give.portion", fraction;
    flare_share: Fraction = "flare.share", fraction;
    flare_changes: u8 = "flare.changes", |value| integer(value, 0..=255);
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
    /// Whether bots with these genomes take each other for kin.
    #[inline]
    pub fn are_kin(&self, a: &Genome, b: &Genome) -> bool {
        std::ptr::eq(a, b) || a.distance(b) <= self.genome_kin_difference
    }

    /// The lowest number that means a command.
    pub fn number_of(&self, command: Command) -> Option<u8> {
        self.commands.iter().position(|&meaning| meaning == command).map(|number| number as u8)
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
        let slot = (0..GENES).find(|slot| slot.to_string() == number);
        let slot = slot.with_context(|| {
            let (number, last) = (quoted(number), GENES - 1);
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

/// A field as a world file has it.
struct Written(Value);

impl From<i16> for Written {
    fn from(number: i16) -> Self {
        Self(i64::from(number).into())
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
