//! What the colours of a picture mean.

use crate::picture::Rgb;

/// A key to a picture's colours.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Legend {
    /// A smooth scale, from low to high. It may be empty.
    pub ramp: Vec<Rgb>,
    /// The words at the scale's two ends.
    pub ends: [String; 2],
    /// Single colours, and what each marks.
    pub swatches: Vec<(Rgb, &'static str)>,
}
