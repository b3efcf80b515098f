//! State to pixels, once, for every front end.
//!
//! Pictures are indexed: a byte a pixel and a palette. So PNGs are small and GIFs need no
//! quantising.

mod life;
mod palette;
mod picture;
mod pond;
mod video;

pub use life::LifeCamera;
pub use palette::ColorMode;
pub use picture::{Picture, Rgb};
pub use pond::Camera;
pub use video::Video;
