//! The parts of a census, for `pondlife.census` to hand round.

use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use pondlife_io::{Output, Shard, fresh_seed};
use pondlife_life::{Rule, Surveyors, name_of};
use pyo3::prelude::*;

use crate::convert::{Result, count, to_python};
use crate::work::{Progress, on_threads};

/// A census that is being taken, and the file that keeps it.
#[pyclass]
pub struct Census {
    census: pondlife_life::Census,
    rule: Rule,
    shards: Vec<Shard>,
    end: u64,
    save: Option<Output>,
}

#[pymethods]
impl Census {
    #[new]
    fn new(
        root: Option<String>,
        soups: &Bound<PyAny>,
        rule: Option<&str>,
        save: Option<PathBuf>,
        is_spread: bool,
    ) -> Result<Self> {
        let (rule, end): (Option<Rule>, u64) = (rule.map(str::parse).transpose()?, count(soups)?);
        let census = match pondlife_life::Census::read(
            save.iter().filter(|save| save.exists()),
            root.as_deref(),
            rule.as_ref(),
        )? {
            Some(saved) => saved,
            None => {
                let root = root.map_or_else(|| fresh_seed().map(|seed| format!("p{seed}")), Ok)?;
                pondlife_life::Census::new(&root, &rule.unwrap_or_default())
            }
        };
        let (shards, rule) = (census.plan(end, is_spread)?, census.rule.parse()?);
        Ok(Self { census, rule, shards, end, save: save.as_deref().map(Output::new).transpose()? })
    }

    /// The soups that are still to be counted.
    #[getter]
    fn left(&self) -> u64 {
        self.shards.iter().map(|&shard| self.census.left(shard, self.end)).sum()
    }

    /// Counts them here, on all cores.
    fn count(&mut self, py: Python, progress: Option<bool>) -> Result<()> {
        Progress::new(self.left(), "soup", progress).supervise(py, |stop, done| {
            let before = self.census.soups;
            self.census.take(&self.shards, self.end, self.save.as_ref(), stop, |census| {
                done.store(census.soups - before, Relaxed)
            })
        })
    }

    /// All that `count_piece` needs, for each shard that has soups left.
    fn pieces(&self) -> Result<Vec<Vec<u8>>> {
        let due = self.shards.iter().filter(|&&shard| self.census.left(shard, self.end) > 0);
        Ok(due
            .map(|&shard| {
                serde_json::to_vec(&(self.census.blank_after(shard), shard.to_string(), self.end))
            })
            .collect::<serde_json::Result<_>>()?)
    }

    /// Takes in what `count_piece` made of one.
    fn absorb(&mut self, piece: &[u8]) -> Result<()> {
        self.census.absorb(serde_json::from_slice(piece)?)?;
        Ok(self.save.iter().try_for_each(|save| self.census.write(save))?)
    }

    /// What the command's JSON has, and the common names.
    fn result<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyAny>> {
        let mut json = serde_json::to_value(&self.census)?;
        let named = |code: &String| Some((code.clone(), name_of(code, &self.rule)?));
        json["names"] = self.census.objects.keys().filter_map(named).collect();
        to_python(py, &json)
    }
}

/// Counts one shard on one thread, since the executor fills the cores.
#[pyfunction]
pub fn count_piece(py: Python, piece: &[u8]) -> Result<Vec<u8>> {
    let (mut census, shard, end): (pondlife_life::Census, String, u64) =
        serde_json::from_slice(piece)?;
    on_threads(py, 1, || {
        census.advance(
            &mut Surveyors::new(&census.rule.parse()?)?,
            shard.parse()?,
            end,
            Duration::MAX,
        );
        Ok(serde_json::to_vec(&census)?)
    })
}
