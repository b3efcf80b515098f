//! The charts of a pond's history.

use pondlife_bots::{Death, Food};
use pondlife_lab::{Modes, Muller, Statistics};

use crate::chart::{Chart, Layer, Style};
use crate::palette::{Colours, distinct};
use crate::picture::Rgb;

const DIVERSITY: Rgb = [190, 160, 255];

impl Chart {
    /// A pond's bots by diet, and then the rest of what it has.
    pub fn of_pond(samples: &[&Statistics], colours: Colours) -> Vec<Self> {
        type Count<'c> = &'c dyn Fn(&Statistics) -> u64;
        let level = |name, colour, count: Count| {
            Layer::new(name, colour, samples.iter().map(|sample| count(sample) as f64).collect())
        };
        // A sample shows the rate that led up to it, and the first one the rate after it.
        let rate = |name, colour, ticks: f64, total: Count| {
            let rate = |[before, after]: &[&Statistics; 2]| {
                let rise = total(after).saturating_sub(total(before)) as f64;
                (rise * ticks / after.tick.saturating_sub(before.tick).max(1) as f64).round()
            };
            let rates: Vec<f64> = samples.array_windows().map(rate).collect();
            Layer::new(
                name,
                colour,
                rates.first().or(Some(&0.0)).into_iter().chain(&rates).copied().collect(),
            )
        };
        let diets =
            Food::ALL.map(|food| level(food.name(), colours.of_food(food), &|s| s.living_on(food)));
        let meals = Food::ALL.map(|food| {
            rate(food.name(), colours.of_food(food), 1.0, &|s| s.tally.gains[food as usize])
        });
        let deaths = Death::ALL.map(|cause| {
            rate(cause.name(), distinct(cause as usize), 100.0, &|s| s.tally.deaths[cause as usize])
        });
        let colonists = [
            level("in the largest", distinct(0), &|s| s.largest_colony),
            level("in others", distinct(2), &|s| s.colonists.saturating_sub(s.largest_colony)),
        ];
        let charts = [
            ("Bots by main food", diets.into()),
            ("Grass", vec![level("cells", colours.grass(), &|s| s.grass)]),
            ("Organic matter", vec![level("pieces", colours.organic(), &|s| s.organic)]),
            ("Diversity", vec![level("distinct genomes", DIVERSITY, &|s| s.genomes)]),
            ("Bots in colonies", colonists.into()),
            ("Energy taken in each tick", meals.into()),
            (
                "Births in 100 ticks",
                vec![rate("children", distinct(2), 100.0, &|s| s.tally.births)],
            ),
            ("Deaths in 100 ticks", deaths.into()),
        ];
        let times: Vec<_> = samples.iter().map(|sample| sample.tick as f64).collect();
        let chart = |(index, (title, mut layers)): (usize, (&str, Vec<Layer>))| {
            layers.retain(|layer| layer.values.iter().any(|&value| value > 0.0));
            (index == 0 || !layers.is_empty()).then(|| Self::stacked(title, times.clone(), layers))
        };
        charts.into_iter().enumerate().filter_map(chart).collect()
    }

    /// A Muller plot, with a layer for each clade.
    pub fn of_clades(muller: &Muller, colours: Colours) -> Self {
        let layers = muller.clades.iter().map(|clade| Layer {
            name: clade.serial.to_string(),
            colour: colours.of_genome(&clade.genome),
            values: clade.shares.clone(),
            band: clade
                .floor
                .iter()
                .zip(&clade.shares)
                .map(|(&floor, share)| [floor, floor + share])
                .collect(),
        });
        let times = muller.ticks.iter().map(|&tick| tick as f64).collect();
        Self { title: "Clades".to_owned(), style: Style::Bands, times, layers: layers.collect() }
    }

    /// One for each of the four measures.
    pub fn of_modes(rows: &[Modes]) -> Vec<Self> {
        let titles = [
            ("Change", "skeletons new since the last census"),
            ("Novelty", "skeletons never seen before"),
            ("Complexity", "cells in the largest skeleton"),
            ("Ecology", "bits of entropy among skeletons"),
        ];
        let chart = |(measure, (title, name)): (usize, (&str, &str))| {
            let (times, values) =
                rows.iter().map(|row| (row.tick as f64, row.measures()[measure])).unzip();
            Self::stacked(title, times, vec![Layer::new(name, DIVERSITY, values)])
        };
        titles.into_iter().enumerate().map(chart).collect()
    }
}
