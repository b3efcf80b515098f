//! An experiment's page: means and intervals across seeds, condition by condition.

use anyhow::Result;
use maud::{Html, html};
use pondlife_bots::Food;
use pondlife_io::grouped;
use pondlife_lab::{Estimate, Landmark, Statistics};
use pondlife_render::report::{attachment, figures, genome, page, photo};
use pondlife_render::{Chart, Layer, Style, distinct};

use crate::trial::Record;
use crate::{Experiment, Standing};

/// The conditions that are plotted and pictured, the seeds pictured of each, and a plot's points.
const SHOWN: usize = 12;
const PICTURED: usize = 4;
const POINTS: usize = 200;
const LISTED_FAILURES: usize = 100;

/// A name, the most that it can be, and how to measure it. The first few are in the table too.
type Measure = (&'static str, f64, fn(&Statistics) -> f64);
const TABLED: usize = 6;
const MEASURES: [Measure; 9] = [
    ("Bots", f64::MAX, |now| now.population as f64),
    ("Bots in the lower half", f64::MAX, |now| now.deep as f64),
    ("Predators", f64::MAX, |now| now.living_on(Food::Meat) as f64),
    ("Kin contact", 1.0, Statistics::kin_contact),
    ("Colonies", f64::MAX, |now| now.colonies as f64),
    ("Shannon diversity in bits", f64::MAX, |now| now.shannon),
    ("Bots in colonies", f64::MAX, |now| now.colonists as f64),
    ("Organic matter", f64::MAX, |now| now.organic as f64),
    ("Distinct genomes", f64::MAX, |now| now.genomes as f64),
];

/// Takes in the runs in order, and holds no more than one condition's.
pub(crate) struct Report<'e> {
    experiment: &'e Experiment,
    records: Vec<Record>,
    photos: Vec<Html>,
    finished: usize,
    failures: Vec<String>,
    charts: Vec<Chart>,
    /// For each condition so far: its rows of two tables, its pictures and its main genome.
    sections: [Vec<Html>; 4],
}

impl<'e> Report<'e> {
    pub fn new(experiment: &'e Experiment) -> Self {
        let chart = |(title, ..): Measure| Chart {
            title: title.to_owned(),
            style: Style::Lines,
            times: Vec::new(),
            layers: Vec::new(),
        };
        let (records, photos, failures, sections) = Default::default();
        Self {
            experiment,
            records,
            photos,
            finished: 0,
            failures,
            charts: MEASURES.map(chart).into(),
            sections,
        }
    }

    pub fn add(
        &mut self,
        run: usize,
        record: Result<Record, Standing>,
        picture: impl FnOnce() -> Option<Vec<u8>>,
    ) {
        let (condition, seed) = self.experiment.run(run);
        match record {
            Ok(mut record) => {
                if self.is_shown() && self.photos.len() < PICTURED {
                    self.photos.extend(picture().map(|png| photo(&png, &format!("Seed {seed}"))));
                }
                let (stride, last) =
                    (record.rows.len().div_ceil(POINTS + 1), record.rows.len() - 1);
                let rows = record
                    .rows
                    .into_iter()
                    .enumerate()
                    .filter(|(index, _)| index % stride == 0 || *index == last);
                record.rows = rows.map(|(_, row)| row).collect();
                self.records.push(record);
                self.finished += 1;
            }
            Err(Standing::Failed(reason)) => {
                self.failures.push(format!("Run {run} ({}): {reason}", self.experiment.label(run)))
            }
            Err(_) => {}
        }
        if run.is_multiple_of(self.experiment.plan.seeds.len()) && !self.records.is_empty() {
            self.sum_up(&self.experiment.label_of(condition));
        }
    }

    fn is_shown(&self) -> bool {
        self.sections[0].len() < SHOWN
    }

    fn sum_up(&mut self, label: &str) {
        let (records, photos) =
            (std::mem::take(&mut self.records), std::mem::take(&mut self.photos));
        let points = records.iter().map(|record| record.rows.len()).min().unwrap_or(0);
        let estimate = |point: usize, (.., measure): &Measure| {
            Estimate::of(
                &records.iter().map(|record| measure(&record.rows[point])).collect::<Vec<_>>(),
            )
        };
        if self.is_shown() {
            for (chart, measure) in self.charts.iter_mut().zip(&MEASURES) {
                let estimates: Vec<_> = (0..points).map(|point| estimate(point, measure)).collect();
                let band = estimates
                    .iter()
                    .filter(|mean| mean.margin.is_some())
                    .map(|mean| mean.interval(0.0, measure.1));
                let line = Layer::new(
                    label,
                    distinct(chart.layers.len()),
                    estimates.iter().map(|at| at.mean).collect(),
                );
                chart.layers.push(Layer { band: band.collect(), ..line });
                chart.times = records[0].rows.iter().map(|row| row.tick as f64).collect();
            }
            self.sections[2]
                .push(html! { h3 { (label) } .photos { @for photo in photos { (photo) } } });
            if let Some((run, (bots, food, listing))) =
                records.iter().find_map(|record| Some((record.run, record.commonest.as_ref()?)))
            {
                self.sections[3].push(genome(
                    &format!("{}: ", self.experiment.label(run)),
                    *bots,
                    food,
                    listing,
                ));
            }
        }
        self.sections[0].push(html! {
            tr {
                td { (label) }
                td { (records.len()) }
                td { (records.iter().filter(|record| record.rows[points - 1].population == 0).count()) }
                @for measure in &MEASURES[..TABLED] { td { (shown(estimate(points - 1, measure))) } }
            }
        });
        self.sections[1].push(html! {
            tr { td { (label) } @for kind in Landmark::ALL { td { (frequency(&records, kind)) } } }
        });
    }

    pub fn finish(self) -> Result<String> {
        let (Experiment { plan, text, description, .. }, runs) =
            (self.experiment, self.experiment.runs());
        let [ends, milestones, pictures, genomes] =
            self.sections.each_ref().map(|parts| html! { @for part in parts { (part) } });
        let body = html! {
            @if self.finished < runs { p { strong { "Only " (grouped(self.finished)) " of the " (grouped(runs)) " runs are finished." } } }
            @if !self.failures.is_empty() {
                h2 { "Failed runs" }
                ul { @for failure in self.failures.iter().take(LISTED_FAILURES) { li { (failure) } } }
            }
            @if self.finished > 0 {
                h2 { "At the end" }
                p { "Means across seeds, with 95% confidence intervals. A run whose bots have died counts as zeros." }
                .scrolls { table {
                    tr { th { "Condition" } th { "Runs" } th { "Extinct" } @for (name, ..) in &MEASURES[..TABLED] { th { (name) } } }
                    (ends)
                } }
                h2 { "Over time" }
                @if self.sections[0].len() > SHOWN { p { "The first " (SHOWN) " conditions are plotted and pictured. results.csv has them all." } }
                (figures(&self.charts)?)
                h2 { "Milestones" }
                p { "How many runs reached each, and the median tick among those that did." }
                .scrolls { table { tr { th { "Condition" } @for kind in Landmark::ALL { th { (kind.name()) } } } (milestones) } }
                h2 { "Pictures of the end" }
                (pictures)
                h2 { "Main genomes" }
                p { "The commonest in one run of each condition." }
                .genomes { (genomes) }
            }
            h2 { "To reproduce it" }
            pre { "pondlife sweep experiment.toml --out results" }
            (attachment("experiment.toml", text))
            p { "Each run's full settings, and the command for that run alone, are in its .toml file under runs/." }
        };
        let plural = |count: usize, noun: &str| {
            format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
        };
        let lead = format!(
            "{} × {}, for {} ticks each.",
            plural(plan.conditions.len(), "condition"),
            plural(plan.seeds.len(), "seed"),
            grouped(plan.ticks)
        );
        Ok(page(if description.is_empty() { "An experiment" } else { description }, &lead, body))
    }
}

fn shown(Estimate { mean, margin }: Estimate) -> Html {
    let number =
        |value: f64| if mean >= 100.0 { grouped(value.round()) } else { format!("{value:.2}") };
    html! { (number(mean)) @if let Some(margin) = margin { " " small { "± " (number(margin)) } } }
}

fn frequency(records: &[Record], kind: Landmark) -> Html {
    let first = |record: &Record| {
        Some(record.milestones.iter().find(|milestone| milestone.kind == kind)?.tick)
    };
    let mut ticks: Vec<u64> = records.iter().filter_map(first).collect();
    ticks.sort_unstable();
    html! {
        (ticks.len()) " of " (records.len())
        @if let Some(&upper) = ticks.get(ticks.len() / 2) { br; small { (grouped(upper.midpoint(ticks[(ticks.len() - 1) / 2]))) } }
    }
}
