//! Runs as messages, for workers that share no disk with their driver.

use std::time::Duration;

use anyhow::{Context, Result, anyhow};

use crate::{Experiment, Folder, Outcome, Trial};

impl Experiment {
    /// All that [`answer`] needs to play one run.
    pub fn job(&self, run: usize) -> Result<Vec<u8>> {
        let (own, mut slim) = ((run - 1) / self.plan.seeds.len(), self.clone());
        let others = slim.plan.conditions.iter_mut().enumerate().filter(|&(index, _)| index != own);
        others.for_each(|(_, condition)| condition.world = "".into());
        Ok(postcard::to_vec(&(slim, run))?)
    }
}

/// Plays a job. A run that fails is answered too, with its reason.
pub fn answer(job: &[u8]) -> Result<Vec<u8>> {
    let (experiment, run): (Experiment, usize) =
        postcard::from_bytes(job).context("this is not a job")?;
    let outcome = Trial::new(&experiment, run).and_then(|mut trial| {
        trial.advance(Duration::MAX);
        trial.finish()
    });
    Ok(postcard::to_vec(&outcome.map_err(|error| format!("{error:#}")))?)
}

impl Folder<'_> {
    /// Keeps what [`answer`] made of a run's job.
    pub fn store_answer(&self, run: usize, answer: &[u8]) -> Result<()> {
        let outcome: Result<Outcome, String> =
            postcard::from_bytes(answer).context("this is not a run's answer")?;
        self.store(run, outcome.map_err(|reason| anyhow!(reason))).map(drop)
    }
}
