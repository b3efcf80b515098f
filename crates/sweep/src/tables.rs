//! An experiment's CSV files: a row for each run and sampled tick, and a row for each run.

use anyhow::Result;
use csv::Writer;
use pondlife_io::{Draft, as_cell};
use pondlife_lab::{Landmark, Modes, Statistics};

use crate::trial::Record;
use crate::{Experiment, Standing, VERSION};

pub(crate) struct Tables<'e> {
    experiment: &'e Experiment,
    results: Writer<Draft>,
    runs: Writer<Draft>,
    /// The columns of `runs`.
    width: usize,
}

impl<'e> Tables<'e> {
    pub fn new(experiment: &'e Experiment, results: Draft, runs: Draft) -> Result<Self> {
        let factors = experiment.plan.factors.iter().map(|factor| as_cell(factor));
        let lead: Vec<_> =
            ["run".to_owned()].into_iter().chain(factors).chain(["seed".to_owned()]).collect();
        let measures: Vec<_> =
            Statistics::default().columns().into_iter().map(|(name, _)| name).collect();
        let status = ["status", "version", "state_hash"].map(str::to_owned);
        let modes = Modes::NAMES.map(|name| format!("mean_{name}"));
        // A count of parasites is among the measures too.
        let milestones = Landmark::ALL.map(|kind| format!("tick_of_{}", kind.key()));
        let of_runs = [&lead[..], &status, &measures, &milestones, &modes].concat();
        let (mut results, mut runs) = (Writer::from_writer(results), Writer::from_writer(runs));
        results.write_record([lead, measures].concat())?;
        runs.write_record(&of_runs)?;
        Ok(Self { experiment, results, runs, width: of_runs.len() })
    }

    pub fn add(&mut self, run: usize, record: Result<&Record, &Standing>) -> Result<()> {
        let (condition, seed) = self.experiment.run(run);
        let levels = condition.levels.iter().map(|level| as_cell(level));
        let mut row: Vec<_> =
            [run.to_string()].into_iter().chain(levels).chain([seed.to_string()]).collect();
        let measures =
            |row: &Statistics| row.columns().into_iter().map(|(_, value)| value.to_string());
        match record {
            Err(Standing::Failed(reason)) => row.push(format!("failed: {reason}")),
            Err(_) => row.push("pending".to_owned()),
            Ok(Record { rows, state_hash, milestones, modes, .. }) => {
                for sample in rows {
                    self.results.write_record(row.iter().cloned().chain(measures(sample)))?;
                }
                row.extend(["finished", VERSION, state_hash].map(str::to_owned));
                row.extend(rows.last().into_iter().flat_map(measures));
                let first = |kind| milestones.iter().find(|milestone| milestone.kind == kind);
                row.extend(
                    Landmark::ALL.map(|kind| {
                        first(kind).map_or(String::new(), |first| first.tick.to_string())
                    }),
                );
                let mean = |measure: usize| {
                    modes.iter().map(|row| row.measures()[measure]).sum::<f64>()
                        / modes.len() as f64
                };
                row.extend(
                    (0..Modes::NAMES.len())
                        .filter(|_| !modes.is_empty())
                        .map(|measure| format!("{:.6}", mean(measure))),
                );
            }
        }
        row.resize(self.width, String::new());
        Ok(self.runs.write_record(row)?)
    }

    pub fn publish(self) -> Result<()> {
        [self.results, self.runs]
            .into_iter()
            .try_for_each(|table| table.into_inner().map_err(|error| error.into_error())?.publish())
    }
}
