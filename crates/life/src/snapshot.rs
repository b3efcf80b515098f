//! A universe stopped at one generation, for other threads to look at while it moves on.

use std::ops::Deref;
use std::sync::Mutex;

use anyhow::Result;
use num_bigint::BigInt;

use crate::tree::Known;
use crate::universe::Universe;

/// A copy that never changes, and so can remember what drawing it has worked out.
pub struct Snapshot {
    universe: Universe,
    densities: Mutex<Known<f32>>,
}

impl Snapshot {
    /// Takes time in proportion to the pattern's distinct squares.
    pub fn of(universe: &Universe) -> Result<Self> {
        Ok(Self { universe: universe.duplicate()?, densities: Mutex::default() })
    }

    /// As [`Universe::densities`], but quicker after the first time.
    pub fn densities(
        &self,
        x: &BigInt,
        y: &BigInt,
        scale: u32,
        width: u32,
        height: u32,
    ) -> Vec<f32> {
        let known = &mut self.densities.lock().expect("no thread has panicked");
        self.tree.densities((x, y), scale, (width, height), known)
    }
}

impl Deref for Snapshot {
    type Target = Universe;

    fn deref(&self) -> &Universe {
        &self.universe
    }
}
