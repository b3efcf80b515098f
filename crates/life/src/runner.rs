//! A universe that is played in many short calls, and looked at seldom.

use anyhow::Result;
use num_bigint::BigUint;

use crate::pace::Watch;
use crate::rule::Rule;
use crate::universe::Universe;

/// Leaves the cells with the engine that plays them, until they are asked for.
pub struct Runner(Universe);

impl From<Universe> for Runner {
    fn from(universe: Universe) -> Self {
        Self(universe)
    }
}

impl Runner {
    /// As [`Universe::advance`].
    pub fn advance(&mut self, generations: &BigUint, watch: &mut Watch) -> Result<bool> {
        self.0.run_ahead(generations, watch)
    }

    /// The universe. If its cells cannot be had, it goes back to when they last were.
    pub fn universe(&mut self) -> Result<&Universe> {
        self.0.catch_up()?;
        Ok(&self.0)
    }

    /// As [`Universe::generation`].
    pub fn generation(&self) -> &BigUint {
        self.0.generation()
    }

    /// As [`Universe::rule`].
    pub fn rule(&self) -> &Rule {
        self.0.rule()
    }

    /// As [`Universe::levels`], when the cells were last had.
    pub fn levels(&self) -> u32 {
        self.0.levels()
    }

    /// The name of the card that it plays on.
    pub fn card_name(&self) -> Option<&str> {
        self.0.card().map(|card| card.name())
    }
}
