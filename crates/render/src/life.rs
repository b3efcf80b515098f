//! Pictures of a Life universe.

use std::sync::Arc;

use anyhow::{Result, ensure};
use num_bigint::BigInt;
use pondlife_life::{Bounds, Outlook, Snapshot, Universe};

use crate::legend::Legend;
use crate::picture::{MAX_PIXELS, Picture, Rgb, blend};
use crate::viewport::Viewport;

const DEAD: Rgb = [10, 16, 30];
const GRID: Rgb = [24, 33, 52];
const FAINT: Rgb = [50, 140, 140];
const ALIVE: Rgb = [190, 255, 200];
/// The palette is dead, grid, then this many shades from faint to alive.
const SHADES: u8 = 64;
/// From this many pixels a cell, cells are drawn apart.
const GRID_ZOOM: u32 = 6;

/// The laws are marked only in views of at most this many cells.
const MAX_TAUGHT_CELLS: u32 = 300_000;

/// One generation, from which any view can be cut.
#[derive(Clone)]
pub struct LifeScene {
    /// The cells.
    pub snapshot: Arc<Snapshot>,
    /// Whether to mark what the next generation will do, where single cells can be seen.
    pub shows_laws: bool,
    /// Whether those marks avoid red against green.
    pub is_colour_blind: bool,
}

impl LifeScene {
    /// The colour of life in charts.
    pub const COLOUR: Rgb = ALIVE;

    /// A pixel for each dot.
    pub fn picture(&self, Viewport { x, y, width, height, scale }: Viewport) -> Picture {
        if self.shows_laws && scale == 0 && width.saturating_mul(height) <= MAX_TAUGHT_CELLS {
            let outlooks = self.snapshot.outlook((x, y), width, height);
            let pixels = outlooks.into_iter().map(|outlook| outlook as u8).collect();
            let palette = [DEAD].into_iter().chain(self.laws().map(|(colour, _)| colour)).collect();
            return Picture { width, height, pixels, palette };
        }
        // Large dots start a row lower than a multiple of their side, so ask for a late row.
        let (x, y) = (BigInt::from(x) << scale, ((BigInt::from(y) + 1) << scale) - 1);
        shaded(&self.snapshot.densities(&x, &y, scale, width, height), width, height)
    }

    /// What the colours mean.
    pub fn legend(&self) -> Legend {
        let swatches = if self.shows_laws { self.laws().into() } else { Vec::new() };
        Legend { swatches, ..Legend::default() }
    }

    /// In the order of [`Outlook`], after [`Outlook::Nothing`].
    fn laws(&self) -> [(Rgb, &'static str); Outlook::Overpopulation as usize] {
        let (birth, survival, isolation, crowding) = match self.is_colour_blind {
            false => ([34, 96, 70], ALIVE, [90, 150, 255], [255, 110, 80]),
            true => ([70, 78, 96], [250, 250, 250], [60, 130, 255], [235, 160, 20]),
        };
        [
            (birth, "will be born"),
            (survival, "survives"),
            (isolation, "dies of isolation"),
            (crowding, "dies of overpopulation"),
        ]
    }
}

/// Where a dot covers many cells, it is brighter the more of them live.
fn shaded(densities: &[f32], width: u32, height: u32) -> Picture {
    let shade = |&density: &f32| {
        if density > 0.0 { 2 + (density.sqrt() * f32::from(SHADES - 1)) as u8 } else { 0 }
    };
    let shades = (0..SHADES).map(|shade| f32::from(shade) / f32::from(SHADES - 1));
    let shades = shades.map(|part| blend([(FAINT, 1.0 - part), (ALIVE, part)]));
    let palette = [DEAD, GRID].into_iter().chain(shades).collect();
    Picture { width, height, pixels: densities.iter().map(shade).collect(), palette }
}

/// A fixed view of the plane.
#[derive(Clone, Debug)]
pub struct LifeCamera {
    x: BigInt,
    y: BigInt,
    /// A dot is 2^`scale` cells a side, and is drawn `zoom` pixels a side.
    scale: u32,
    zoom: u32,
    /// In dots.
    width: u32,
    height: u32,
}

impl LifeCamera {
    /// For a still of what lies within `bounds`.
    pub fn for_image(bounds: Option<Bounds>, zoom: Option<u32>) -> Result<Self> {
        Self::new(bounds, zoom, 1600)
    }

    /// For frames of what lies within `bounds`.
    pub fn for_video(bounds: Option<Bounds>, zoom: Option<u32>) -> Result<Self> {
        Self::new(bounds, zoom, 1100)
    }

    /// For a small picture of it, about `side` pixels each way at most.
    pub fn for_thumbnail(bounds: Option<Bounds>, side: u32) -> Result<Self> {
        let camera = Self::new(bounds, None, side)?;
        Ok(Self { zoom: (side / camera.width.max(camera.height)).clamp(1, 12), ..camera })
    }

    fn new(bounds: Option<Bounds>, zoom: Option<u32>, limit: u32) -> Result<Self> {
        const MARGIN: u32 = 2;
        let empty = Bounds { x: 0.into(), y: 0.into(), width: 8.into(), height: 8.into() };
        let Bounds { x, y, width, height } = bounds.unwrap_or(empty);
        let scale =
            if zoom.is_some() { 0 } else { (((&width).max(&height) - 1u8) / limit).bits() as u32 };
        let dots = |side: BigInt| u32::try_from((side >> scale) + 2 * MARGIN).unwrap_or(u32::MAX);
        let (width, height) = (dots(width), dots(height));
        let zoom = zoom.unwrap_or((800 / width.max(height)).clamp(1, 24));
        let pixels = (u64::from(width) * u64::from(height)).saturating_mul(u64::from(zoom).pow(2));
        ensure!(
            (1..=MAX_PIXELS).contains(&pixels),
            "at a scale of {zoom}, the picture passes the limit of 2^29 pixels; leave the scale out"
        );
        let margin = BigInt::from(MARGIN) << scale;
        Ok(Self { x: x - &margin, y: y - margin, scale, zoom, width, height })
    }

    /// Takes a picture.
    pub fn shoot(&self, universe: &Universe) -> Picture {
        let Self { width, height, zoom, .. } = *self;
        let densities = universe.densities(&self.x, &self.y, self.scale, width, height);
        let mut picture = shaded(&densities, width, height).enlarged(zoom);
        if zoom >= GRID_ZOOM {
            for (y, row) in (0..).zip(picture.pixels.chunks_mut(picture.width as usize)) {
                let step = if y % zoom == 0 { 1 } else { zoom as usize };
                row.iter_mut().step_by(step).for_each(|pixel| *pixel = 1);
            }
        }
        picture
    }
}
