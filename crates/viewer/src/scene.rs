//! What the lab publishes, and the frames that are cut from it.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use pondlife_render::{Chart, Legend, LifeScene, PondScene, css};
use serde_json::{Value, json};

use crate::protocol::View;

/// The size of a chart in the side panel.
const CHART_SIZE: (u32, u32) = (312, 118);

/// All that a page can show at one moment.
#[derive(Clone, Default)]
pub(crate) struct Scene {
    pub canvas: Option<Arc<Canvas>>,
    pub parts: Parts,
}

/// A still of a world.
pub(crate) enum Canvas {
    Pond(PondScene),
    Life(LifeScene),
}

/// Named pieces of JSON. A page is sent only those that have changed.
#[derive(Clone, Default)]
pub(crate) struct Parts(BTreeMap<&'static str, Arc<Value>>);

impl Parts {
    pub fn set(&mut self, name: &'static str, value: Value) {
        if self.0.get(name).is_none_or(|old| **old != value) {
            self.0.insert(name, value.into());
        }
    }

    pub fn set_legend(&mut self, Legend { ramp, ends, swatches }: Legend) {
        let swatches: Vec<_> =
            swatches.into_iter().map(|(colour, name)| (css(colour), name)).collect();
        let ramp: Vec<_> = ramp.into_iter().map(css).collect();
        self.set("legend", json!({ "ramp": ramp, "ends": ends, "swatches": swatches }));
    }

    /// `now` picks the values that stand beside the names.
    pub fn set_charts(&mut self, charts: &[Chart], now: usize) -> Result<()> {
        let chart = |chart: &Chart| {
            let layers = chart.layers.iter().map(|layer| {
                json!({ "name": layer.name, "colour": css(layer.colour), "now": layer.values.get(now) })
            });
            let layers: Vec<_> = layers.collect();
            Ok(json!({ "title": chart.title, "svg": chart.svg(CHART_SIZE)?, "layers": layers }))
        };
        self.set("charts", charts.iter().map(chart).collect::<Result<_>>()?);
        Ok(())
    }

    fn since(&self, old: &Self) -> BTreeMap<&'static str, &Value> {
        let is_new = |(name, value): &(&&str, &Arc<Value>)| {
            old.0.get(**name).is_none_or(|old| !Arc::ptr_eq(old, value))
        };
        self.0.iter().filter(is_new).map(|(name, value)| (*name, &**value)).collect()
    }
}

impl Scene {
    /// What takes a page from the `last` frame that it had to this scene, if anything has changed.
    ///
    /// A frame is the length of a JSON header in 4 bytes, the header, and the planes that it names.
    pub fn frame(&self, view: View, (last, last_view): &(Self, Option<View>)) -> Option<Vec<u8>> {
        let is_shown = |canvas: &&Arc<Canvas>| {
            *last_view == Some(view)
                && last.canvas.as_ref().is_some_and(|old| Arc::ptr_eq(old, canvas))
        };
        let (canvas, parts) =
            (self.canvas.as_ref().filter(|c| !is_shown(c)), self.parts.since(&last.parts));
        if canvas.is_none() && parts.is_empty() {
            return None;
        }
        let planes = canvas.map(|canvas| canvas.planes(view)).unwrap_or_default();
        let lengths: Vec<_> = planes.iter().map(|(name, plane)| (name, plane.len())).collect();
        let header = json!({ "parts": parts, "view": view, "planes": lengths }).to_string();
        let mut frame = [&(header.len() as u32).to_le_bytes(), header.as_bytes()].concat();
        planes.iter().for_each(|(_, plane)| frame.extend_from_slice(plane));
        Some(frame)
    }
}

impl Canvas {
    fn planes(&self, view: View) -> Vec<(&'static str, Vec<u8>)> {
        let (viewport, mut planes) = (view.viewport(), Vec::new());
        let picture = match self {
            Self::Life(scene) => scene.picture(viewport),
            Self::Pond(scene) => {
                planes.push(("water", scene.water(viewport)));
                planes.extend(view.is_close.then(|| ("facings", scene.facings(viewport))));
                scene.picture(viewport)
            }
        };
        planes.extend([("palette", picture.palette.into_flattened()), ("pixels", picture.pixels)]);
        planes
    }
}
