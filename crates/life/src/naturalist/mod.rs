//! Telling what a pattern is, and what becomes of it.
//!
//! A pattern grows in a [`dish`], where only what is changing costs time. [`culture`] lets gliders
//! go once nothing can catch them, and notices when the rest may have settled. A [`survey`] then
//! proves that: it cuts the cells into clusters that never touch, and finds that each repeats.
//! [`separation`] parts a cluster into its objects, and each distinct cluster is worked out once.

mod apgcode;
mod census;
mod culture;
mod dish;
mod escape;
mod growth;
mod identify;
mod names;
mod separation;
mod shape;
mod sharing;
mod sightings;
mod species;
mod survey;
mod tile_set;
mod words;

use fearless_simd::Level;
use hashbrown::HashMap;

use crate::Rule;
pub(crate) use apgcode::{cells_of, is_apgcode};
pub use census::{Census, Lifespan, Surveyors};
use dish::Dish;
use escape::Gliders;
pub use identify::{Identity, Kind};
pub(crate) use names::code_named;
pub use names::name_of;
use shape::{Orientation, Spot};
pub use sightings::{Sighting, Sightings};
use species::{Known, Object};

/// Studies patterns under one rule on the plane, and remembers the shapes that it has met.
struct Naturalist {
    rule: Rule,
    /// Those under which the rule is the same.
    orientations: Vec<Orientation>,
    /// For the pattern in hand, and for its parts.
    dish: Dish,
    scratch: Dish,
    gliders: Gliders,
    /// The gliders that have been let go from the pattern in hand.
    released: Vec<Object>,
    known: HashMap<Vec<Spot>, Known>,
}

impl Naturalist {
    /// `is_odd` is for the generation that patterns start at, which matters under B0.
    fn new(rule: &Rule, is_odd: bool, simd: Level) -> Self {
        let mut naturalist = Self {
            rule: rule.clone(),
            orientations: Orientation::kept_by(rule),
            dish: Dish::new(rule, is_odd, simd),
            scratch: Dish::new(rule, is_odd, simd),
            gliders: Gliders::default(),
            released: Vec::new(),
            known: HashMap::new(),
        };
        naturalist.gliders = naturalist.find_gliders();
        naturalist
    }
}
