//! The part of a world that a screen shows.

/// A rectangle of dots, each 2^`scale` cells a side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Viewport {
    /// The first column, in dots from the origin.
    pub x: i64,
    /// The first row, likewise.
    pub y: i64,
    /// Dots across.
    pub width: u32,
    /// Dots down.
    pub height: u32,
    /// The power of two of cells along a dot's side.
    pub scale: u32,
}
