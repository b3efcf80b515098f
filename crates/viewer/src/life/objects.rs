//! Life's objects, as pages are told of them.

use std::collections::BTreeMap;

use anyhow::Result;
use pondlife_life::{Sighting, Sightings};
use serde_json::{Value, json};

use super::LifeSession;

/// The most kinds that are listed, and places for each.
const MAX_KINDS: usize = 500;
const MAX_FRAMES: usize = 2000;

impl LifeSession {
    /// The smallest object that a cell is in or beside.
    pub(super) fn object_at(&self, [x, y]: [i64; 2]) -> Result<Value> {
        let objects = self.editor.universe().sightings(Some((x, y)))?.objects;
        let gap = |&Sighting { frame: [left, top, width, height], .. }: &Sighting| {
            let outside = |line: i64, first: i64, length: i64| {
                (first - line).max(line + 1 - first - length).max(0)
            };
            (outside(x, left, width).max(outside(y, top, height)), width * height)
        };
        let nearest = objects.into_iter().filter(|object| gap(object).0 <= 1).min_by_key(gap);
        Ok(nearest
            .map(|Sighting { identity, frame }| json!({ "identity": identity, "frames": [frame] }))
            .into())
    }

    pub(super) fn objects(&self) -> Result<Value> {
        let Sightings { objects, unsettled } = self.editor.universe().sightings(None)?;
        let mut kinds = BTreeMap::new();
        for Sighting { identity, frame } in objects {
            kinds.entry(identity.apgcode.clone()).or_insert((identity, Vec::new())).1.push(frame);
        }
        let mut kinds: Vec<_> = kinds.into_values().collect();
        kinds.sort_by_key(|(_, frames)| !frames.len());
        let listed = kinds.iter().take(MAX_KINDS).map(|(identity, frames)| {
            json!({ "identity": identity, "count": frames.len(), "frames": frames[..frames.len().min(MAX_FRAMES)] })
        });
        Ok(json!({
            "generation": self.editor.universe().generation().to_string(),
            "kinds": listed.collect::<Value>(),
            "unlisted": kinds.len().saturating_sub(MAX_KINDS),
            "unsettled": unsettled,
        }))
    }
}
