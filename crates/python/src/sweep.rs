//! The parts of a sweep, for `pondlife.sweep` to hand round.

use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;

use anyhow::Context;
use pondlife_sweep::{Experiment, Folder, Standing};
use pyo3::prelude::*;
use pyo3::types::PyMapping;

use crate::convert::{Result, to_toml};
use crate::work::{Progress, detached, on_threads};

/// An experiment, and the folder for its results.
#[pyclass(frozen)]
pub struct Sweep {
    experiment: Experiment,
    out: PathBuf,
}

#[pymethods]
impl Sweep {
    #[new]
    fn new(experiment: &Bound<PyAny>, out: PathBuf) -> Result<Self> {
        let experiment = if experiment.cast::<PyMapping>().is_ok() {
            let table = to_toml(experiment)?
                .as_inline_table()
                .context("an experiment is a mapping")?
                .clone();
            // Lines of a file that the user never saw would only mislead.
            let unlined = |error: anyhow::Error| {
                let message = format!("{error:#}");
                anyhow::anyhow!(
                    "{}",
                    message
                        .strip_prefix("line ")
                        .and_then(|rest| rest.split_once(": "))
                        .map_or(&*message, |(_, rest)| rest)
                )
            };
            Experiment::parse(&table.into_table().to_string(), Path::new("")).map_err(unlined)?
        } else {
            Experiment::open(&experiment.extract::<PathBuf>()?)?
        };
        Folder::open(&out, &experiment)?;
        Ok(Self { experiment, out })
    }

    /// The runs that are not finished.
    fn due(&self, py: Python) -> Result<Vec<usize>> {
        let folder = self.folder()?;
        Ok(py.detach(|| {
            (1..=self.experiment.runs())
                .filter(|&run| folder.standing(run) != Standing::Finished)
                .collect()
        }))
    }

    /// Plays some of them here, on all cores.
    fn play(&self, py: Python, runs: Vec<usize>, progress: Option<bool>) -> Result<()> {
        let (folder, progress) = (
            self.folder()?,
            Progress::new(runs.len() as u64 * self.experiment.ticks(), "tick", progress),
        );
        progress.supervise(py, |stop, done| {
            folder.play(&runs, stop, |ticks| _ = done.fetch_add(ticks, Relaxed), |_, _| ())
        })
    }

    /// All that `play_job` needs for one.
    fn job(&self, run: usize) -> Result<Vec<u8>> {
        Ok(self.experiment.job(run)?)
    }

    /// Keeps what `play_job` made of it.
    fn store(&self, py: Python, run: usize, answer: &[u8]) -> Result<()> {
        let folder = self.folder()?;
        Ok(py.detach(|| folder.store_answer(run, answer))?)
    }

    /// Writes the tables and the report, and returns a line on each run that failed.
    fn merge(&self, py: Python) -> Result<Vec<String>> {
        let folder = self.folder()?;
        let failure = |(run, standing)| match standing {
            Standing::Failed(reason) => {
                Some(format!("run {run} ({}) failed: {reason}", self.experiment.label(run)))
            }
            _ => None,
        };
        Ok((1..).zip(detached(py, || folder.merge())?).filter_map(failure).collect())
    }
}

impl Sweep {
    fn folder(&self) -> Result<Folder<'_>> {
        Ok(Folder::open(&self.out, &self.experiment)?)
    }
}

/// Plays one run on one thread, since the executor fills the cores.
#[pyfunction]
pub fn play_job(py: Python, job: &[u8]) -> Result<Vec<u8>> {
    on_threads(py, 1, || pondlife_sweep::answer(job))
}
