//! Playing one run of an experiment.

use std::time::{Duration, Instant};

use anyhow::Result;
use pondlife_lab::{Milestone, Modes, Statistics, Study, varieties};
use pondlife_render::report::reproduction;
use pondlife_render::{Camera, ColorMode};
use serde::{Deserialize, Serialize};

use crate::{Experiment, VERSION};

/// A run in progress.
pub struct Trial<'e> {
    experiment: &'e Experiment,
    run: usize,
    study: Study,
    played: u64,
    rows: Vec<Statistics>,
}

/// All that a finished run leaves.
#[derive(Serialize, Deserialize)]
pub struct Outcome {
    pub(crate) record: Record,
    /// The ending of each file's name, and its contents.
    pub(crate) files: Vec<(String, Vec<u8>)>,
}

/// What the tables and the report need of a run.
#[derive(Serialize, Deserialize)]
pub(crate) struct Record {
    pub version: String,
    pub experiment: String,
    pub run: usize,
    pub state_hash: String,
    pub milestones: Vec<Milestone>,
    pub modes: Vec<Modes>,
    /// The bots, main food and listing of the commonest genome.
    pub commonest: Option<(u32, String, String)>,
    pub rows: Vec<Statistics>,
}

impl<'e> Trial<'e> {
    /// Sets a run up.
    pub fn new(experiment: &'e Experiment, run: usize) -> Result<Self> {
        let study = experiment.start(run)?;
        Ok(Self { experiment, run, rows: vec![study.statistics().clone()], study, played: 0 })
    }

    /// Plays for about this long, and returns how many ticks that was: 0 once it is finished.
    /// A run whose bots have died plays on, so that it counts in every mean.
    pub fn advance(&mut self, time: Duration) -> u64 {
        let (start, before, plan) = (Instant::now(), self.played, &self.experiment.plan);
        while self.played < plan.ticks && (self.played == before || start.elapsed() < time) {
            self.study.step();
            self.played += 1;
            if self.study.world().tick().is_multiple_of(plan.every) || self.played == plan.ticks {
                self.rows.push(self.study.statistics().clone());
            }
        }
        self.played - before
    }

    /// Gathers its results.
    pub fn finish(self) -> Result<Outcome> {
        let Self { experiment, run, study, rows, .. } = self;
        let (world, rules, mut files) =
            (study.world(), study.world().habitat().rules(), Vec::new());
        let mut add = |ending: &str, write: &dyn Fn(&mut Vec<u8>) -> Result<()>| {
            let mut contents = Vec::new();
            write(&mut contents).map(|()| files.push((ending.to_owned(), contents)))
        };
        add("png", &|file| {
            Camera::for_report(world.size(), ColorMode::Diet.into())?.shoot(world).write_png(file)
        })?;
        if experiment.plan.keeps_saves {
            add("pond", &|file| study.save(file))?;
        }
        let tree = study.tree().filter(|_| experiment.plan.tree.is_some());
        if let Some(tree) = tree {
            add("phylogeny.csv", &|file| Ok(tree.write_csv(file)?))?;
        }
        let command = reproduction(world, &format!("{}.toml", experiment.stem(run)));
        let settings =
            format!("# With pondlife {VERSION}: {command}\n{}", world.settings().to_toml());
        files.push(("toml".to_owned(), settings.into()));

        let commonest = varieties(world, 1, false).pop();
        let record = Record {
            version: VERSION.to_owned(),
            experiment: experiment.fingerprint.clone(),
            run,
            state_hash: format!("{:016x}", world.state_hash()),
            milestones: study.milestones(),
            modes: tree.map(|tree| tree.modes(rules)).unwrap_or_default(),
            commonest: commonest
                .map(|most| (most.bots, most.food.name().to_owned(), most.genome.listing(rules))),
            rows,
        };
        Ok(Outcome { record, files })
    }
}
