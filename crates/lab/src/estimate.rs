//! A mean over replicates, and how sure it is.

use serde::Serialize;
use statrs::distribution::{ContinuousCDF, StudentsT};

/// A mean with its 95% confidence interval, by Student's t.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Estimate {
    /// The mean.
    pub mean: f64,
    /// How far the interval reaches to each side. One value gives none.
    pub margin: Option<f64>,
}

impl Estimate {
    /// From independent values. With none, the mean is NaN.
    pub fn of(values: &[f64]) -> Self {
        let count = values.len() as f64;
        let mean = values.iter().sum::<f64>() / count;
        let variance =
            values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / (count - 1.0);
        let spread = StudentsT::new(0.0, 1.0, count - 1.0).ok();
        Self { mean, margin: spread.map(|t| t.inverse_cdf(0.975) * (variance / count).sqrt()) }
    }

    /// The ends of the interval, kept within what the quantity can be.
    pub fn interval(self, least: f64, most: f64) -> [f64; 2] {
        let margin = self.margin.unwrap_or(f64::INFINITY);
        [(self.mean - margin).max(least), (self.mean + margin).min(most)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_interval_is_that_of_the_tables() {
        // The standard error is 1.291 / 2, and t is 3.182 for three degrees of freedom.
        let Estimate { mean, margin } = Estimate::of(&[1.0, 2.0, 3.0, 4.0]);
        assert!(mean == 2.5 && (margin.unwrap() - 2.054).abs() < 1e-3);
        assert_eq!(Estimate::of(&[0.3]).interval(0.0, 1.0), [0.0, 1.0]);
    }
}
