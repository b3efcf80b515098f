//! Pictures of a Life universe.

use anyhow::{Result, ensure};
use num_bigint::BigInt;
use pondlife_life::{Bounds, Universe};

use crate::picture::{MAX_PIXELS, Picture, Rgb, blend};

const DEAD: Rgb = [10, 16, 30];
const GRID: Rgb = [24, 33, 52];
const FAINT: Rgb = [50, 140, 140];
const ALIVE: Rgb = [190, 255, 200];
/// The palette is dead, grid, then this many shades from faint to alive.
const SHADES: u8 = 64;
/// From this many pixels a cell, cells are drawn apart.
const GRID_ZOOM: u32 = 6;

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
            "at {zoom} pixels a cell, the picture passes the limit of 2^29 pixels"
        );
        let margin = BigInt::from(MARGIN) << scale;
        Ok(Self { x: x - &margin, y: y - margin, scale, zoom, width, height })
    }

    /// Takes a picture. Where a dot covers many cells, it is brighter the more of them live.
    pub fn shoot(&self, universe: &Universe) -> Picture {
        let Self { width, height, zoom, .. } = *self;
        let shade = |density: f32| {
            if density > 0.0 { 2 + (density.sqrt() * f32::from(SHADES - 1)) as u8 } else { 0 }
        };
        let pixels =
            universe.densities(&self.x, &self.y, self.scale, width, height).into_iter().map(shade);
        let shades = (0..SHADES).map(|shade| f32::from(shade) / f32::from(SHADES - 1));
        let shades = shades.map(|part| blend([(FAINT, 1.0 - part), (ALIVE, part)]));
        let palette = [DEAD, GRID].into_iter().chain(shades).collect();
        let mut picture =
            Picture { width, height, pixels: pixels.collect(), palette }.enlarged(zoom);
        if zoom >= GRID_ZOOM {
            for (y, row) in (0..).zip(picture.pixels.chunks_mut(picture.width as usize)) {
                let step = if y % zoom == 0 { 1 } else { zoom as usize };
                row.iter_mut().step_by(step).for_each(|pixel| *pixel = 1);
            }
        }
        picture
    }
}
