//! The field guide: moments of built-in worlds that show what foo52ru saw.

use anyhow::Result;
use pondlife_bots::Settings;
use serde::Serialize;

/// Where and when to look.
#[derive(Serialize)]
pub(crate) struct Sight {
    pub name: &'static str,
    about: &'static str,
    pub world: &'static str,
    pub seed: u64,
    pub tick: u64,
    /// The left, top, width and height.
    pub cells: [u32; 4],
    pub colour: &'static str,
}

impl Sight {
    pub fn all() -> Vec<Self> {
        Vec::new()
    }

    pub fn settings(&self) -> Result<Settings> {
        Settings::built_in(self.world)
    }
}
