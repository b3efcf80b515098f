//! Counts over time, as SVG for a dark background.

use std::ops::Range;

use anyhow::Result;
use plotters::prelude::*;
use pondlife_bots::Food;
use pondlife_lab::Statistics;

use crate::palette::Colours;
use crate::picture::Rgb;

const INK: RGBColor = RGBColor(143, 163, 184);
const DIVERSITY: Rgb = [190, 160, 255];

/// Stacked areas over one axis of time.
#[derive(Clone, Debug)]
pub struct Chart {
    /// What it shows.
    pub title: &'static str,
    /// When each value was taken, in order.
    pub times: Vec<f64>,
    /// From the bottom up.
    pub layers: Vec<Layer>,
}

/// One quantity of a [`Chart`].
#[derive(Clone, Debug)]
pub struct Layer {
    /// What it counts.
    pub name: &'static str,
    /// Its colour.
    pub colour: Rgb,
    /// One for each time.
    pub values: Vec<f64>,
}

impl Chart {
    /// A pond's population by diet, its grass if any, its organic matter and its diversity.
    pub fn of_pond(samples: &[&Statistics], colours: Colours) -> Vec<Self> {
        let layer = |name, colour, count: &dyn Fn(&Statistics) -> u64| Layer {
            name,
            colour,
            values: samples.iter().map(|sample| count(sample) as f64).collect(),
        };
        let diets =
            Food::ALL.map(|food| layer(food.name(), colours.of_food(food), &|s| s.living_on(food)));
        let diets = diets.into_iter().filter(|diet| diet.values.iter().any(|&bots| bots > 0.0));
        let times: Vec<_> = samples.iter().map(|sample| sample.tick as f64).collect();
        let has_grass = samples.iter().any(|sample| sample.grass > 0);
        [
            ("Bots by main food", diets.collect()),
            ("Grass", vec![layer("cells", colours.grass(), &|s| s.grass)]),
            ("Organic matter", vec![layer("pieces", colours.organic(), &|s| s.organic)]),
            ("Diversity", vec![layer("distinct genomes", DIVERSITY, &|s| s.genomes)]),
        ]
        .into_iter()
        .filter(|(title, _)| has_grass || *title != "Grass")
        .map(|(title, layers)| Self { title, times: times.clone(), layers })
        .collect()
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
        let mut floors = vec![vec![0.0; self.times.len()]];
        for layer in &self.layers {
            floors.push(
                floors[floors.len() - 1].iter().zip(&layer.values).map(|(a, b)| a + b).collect(),
            );
        }
        let top = floors[floors.len() - 1].iter().copied().fold(4.0, f64::max);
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
        let mut chart = builder.build_cartesian_2d(span, 0.0..1.05 * top)?;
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
                .y_label_formatter(&|&count| compact(count))
                .draw()?;
        }
        for (layer, edges) in self.layers.iter().zip(floors.windows(2)) {
            let [floor, roof] =
                [0, 1].map(|edge| self.times.iter().copied().zip(edges[edge].iter().copied()));
            let colour = RGBColor(layer.colour[0], layer.colour[1], layer.colour[2]);
            let outline: Vec<_> = roof.clone().chain(floor.rev()).collect();
            let opacity = if self.layers.len() == 1 { 0.25 } else { 0.85 };
            chart.plotting_area().draw(&Polygon::new(outline, colour.mix(opacity)))?;
            if self.layers.len() == 1 {
                chart.plotting_area().draw(&PathElement::new(roof.collect::<Vec<_>>(), colour))?;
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
        let layer = |values: [f64; 2]| Layer { name: "", colour: [1, 2, 3], values: values.into() };
        let layers = vec![layer([50.0, 50.0]), layer([0.0, 50.0])];
        let chart = Chart { title: "", times: vec![0.0, 10.0], layers };
        let svg = chart.strip((11, 106), 0.0..10.0).unwrap();
        assert!(
            svg.contains("0,55 10,55 10,105 0,105") && svg.contains("0,55 10,5 10,55 0,55"),
            "{svg}"
        );
    }

    #[test]
    fn one_moment_or_none_at_any_time_can_be_drawn() {
        for times in [vec![], vec![0.0], vec![1e300], vec![1e30, 1e30]] {
            let layers = vec![Layer { name: "", colour: [0; 3], values: times.clone() }];
            assert!(Chart { title: "", times, layers }.svg((300, 100)).unwrap().contains("<text"));
        }
    }
}
