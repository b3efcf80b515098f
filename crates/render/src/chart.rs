//! Counts over time, as SVG for a dark background.

use std::ops::Range;

use anyhow::Result;
use plotters::prelude::*;

use crate::picture::Rgb;

const INK: RGBColor = RGBColor(143, 163, 184);

/// Quantities over one axis of time.
#[derive(Clone, Debug)]
pub struct Chart {
    /// What it shows.
    pub title: String,
    /// How.
    pub style: Style,
    /// When each value was taken, in order.
    pub times: Vec<f64>,
    /// In the order of drawing.
    pub layers: Vec<Layer>,
}

/// How a [`Chart`] draws its layers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// As areas, each on top of the last.
    Stacked,
    /// As lines, each in its faint band.
    Lines,
    /// As solid bands of a whole, one polygon each.
    Bands,
}

/// One quantity of a [`Chart`].
#[derive(Clone, Debug)]
pub struct Layer {
    /// What it counts.
    pub name: String,
    /// Its colour.
    pub colour: Rgb,
    /// One for each time.
    pub values: Vec<f64>,
    /// For each time, the bottom and top of its band, if it has one.
    pub band: Vec<[f64; 2]>,
}

impl Layer {
    /// One with no band.
    pub fn new(name: &str, colour: Rgb, values: Vec<f64>) -> Self {
        Self { name: name.to_owned(), colour, values, band: Vec::new() }
    }
}

impl Chart {
    /// One in the [`Style::Stacked`].
    pub fn stacked(title: &str, times: Vec<f64>, layers: Vec<Layer>) -> Self {
        Self { title: title.to_owned(), style: Style::Stacked, times, layers }
    }

    /// With labelled axes.
    pub fn svg(&self, size: (u32, u32)) -> Result<String> {
        let span = |first: f64, last: f64| first..last.max(first + 1.0).max(first * (1.0 + 1e-6));
        let ends = [self.times.first(), self.times.last()].map(|end| end.copied().unwrap_or(0.0));
        self.draw(size, span(ends[0], ends[1]), true)
    }

    /// The areas alone, from edge to edge, over a span of time.
    pub fn strip(&self, size: (u32, u32), span: Range<f64>) -> Result<String> {
        self.draw(size, span, false)
    }

    fn draw(&self, size: (u32, u32), span: Range<f64>, has_axes: bool) -> Result<String> {
        let mut floor = vec![0.0; self.times.len()];
        let band = |layer: &Layer| match self.style {
            Style::Stacked => {
                let rise = |(floor, value): (&mut f64, &f64)| {
                    [std::mem::replace(floor, *floor + value), *floor]
                };
                floor.iter_mut().zip(&layer.values).map(rise).collect()
            }
            _ => layer.band.clone(),
        };
        let bands: Vec<Vec<_>> = self.layers.iter().map(band).collect();
        let heights = bands
            .iter()
            .flatten()
            .flatten()
            .chain(self.layers.iter().flat_map(|layer| &layer.values));
        let top = match (self.style, heights.copied().fold(0.0, f64::max)) {
            (Style::Bands, _) => 1.0,
            (Style::Stacked, highest) => 1.05 * highest.max(4.0),
            (Style::Lines, highest) => 1.05 * highest.max(1.0),
        };
        let mut svg = String::new();
        let area = SVGBackend::with_string(&mut svg, size).into_drawing_area();
        let mut builder = ChartBuilder::on(&area);
        if has_axes {
            builder
                .x_label_area_size(20)
                .y_label_area_size(if top < 1e12 { 38 } else { 52 })
                .margin_top(6)
                .margin_right(14);
        }
        let mut chart = builder.build_cartesian_2d(span, 0.0..top)?;
        if has_axes {
            (chart.configure_mesh())
                .disable_x_mesh()
                .max_light_lines(0)
                .x_labels(5)
                .y_labels(5)
                .set_all_tick_mark_size(3)
                .bold_line_style(INK.mix(0.15))
                .axis_style(TRANSPARENT)
                .label_style(("sans-serif", 13).into_font().color(&INK))
                .x_label_formatter(&|&time| compact(time))
                .y_label_formatter(&|&height| match self.style {
                    Style::Bands => format!("{:.0}%", 100.0 * height),
                    _ if top < 4.0 => format!("{height:.1}"),
                    _ => compact(height),
                })
                .draw()?;
        }
        let plot = chart.plotting_area();
        for (layer, band) in self.layers.iter().zip(&bands) {
            let [floor, roof] = [0, 1].map(|edge| {
                self.times.iter().zip(band).map(move |(&time, band)| (time, band[edge]))
            });
            let colour = RGBColor(layer.colour[0], layer.colour[1], layer.colour[2]);
            let outline: Vec<_> = roof.chain(floor.rev()).collect();
            let (opacity, line) = match self.style {
                Style::Stacked if self.layers.len() == 1 => (0.25, Some(colour.stroke_width(1))),
                Style::Stacked => (0.85, None),
                Style::Lines => (0.18, Some(colour.stroke_width(2))),
                Style::Bands => (1.0, None),
            };
            plot.draw(&Polygon::new(outline, colour.mix(opacity)))?;
            if let Some(line) = line {
                let points: Vec<_> =
                    self.times.iter().copied().zip(layer.values.iter().copied()).collect();
                plot.draw(&PathElement::new(points, line))?;
            }
        }
        area.present()?;
        drop((chart, area));
        Ok(svg)
    }
}

/// A label for an axis: 1500 is 1.5k. Counts are whole, so a fraction gets none.
fn compact(number: f64) -> String {
    let units = [(1e9, "G"), (1e6, "M"), (1e3, "k"), (1.0, "")];
    let (unit, letter) = units.into_iter().find(|&(unit, _)| number >= unit).unwrap_or((1.0, ""));
    match number {
        1e12.. => format!("{number:.1e}").replace(".0e", "e"),
        _ if (number - number.round()).abs() > 1e-3 => String::new(),
        _ => format!("{}{letter}", (number / unit * 1000.0).round() / 1000.0),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn axis_labels_are_short() {
        let labels = [0.0, 0.5, 40.0, 1500.0, 2e6, 3e40].map(compact);
        assert_eq!(labels, ["0", "", "40", "1.5k", "2M", "3e40"]);
    }

    #[test]
    fn layers_are_stacked() {
        let layer = |values: [f64; 2]| Layer::new("", [1, 2, 3], values.into());
        let layers = vec![layer([50.0, 50.0]), layer([0.0, 50.0])];
        let chart = Chart::stacked("", vec![0.0, 10.0], layers);
        let svg = chart.strip((11, 106), 0.0..10.0).unwrap();
        assert!(
            svg.contains("0,55 10,55 10,105 0,105") && svg.contains("0,55 10,5 10,55 0,55"),
            "{svg}"
        );
    }

    #[test]
    fn one_moment_or_none_at_any_time_can_be_drawn() {
        for times in [vec![], vec![0.0], vec![1e300], vec![1e30, 1e30]] {
            let layers = vec![Layer::new("", [0; 3], times.clone())];
            assert!(Chart::stacked("", times, layers).svg((300, 100)).unwrap().contains("<text"));
        }
    }
}
