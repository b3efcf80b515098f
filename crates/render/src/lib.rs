//! State to pixels, once, for every front end.
//!
//! Pictures are indexed: a byte a pixel and a palette. So PNGs are small and GIFs need no
//! quantising.

mod chart;
mod legend;
mod life;
mod palette;
mod picture;
mod pond;
mod pond_charts;
pub mod report;
mod video;
mod viewport;

pub use chart::{Chart, Layer, Style};
pub use legend::Legend;
pub use life::{LifeCamera, LifeScene};
pub use palette::{ColorMode, Colours, distinct};
pub use picture::{Picture, Rgb, css};
pub use pond::{Camera, Lit, PondScene};
pub use video::Video;
pub use viewport::Viewport;
