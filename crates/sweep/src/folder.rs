//! The folder that holds an experiment's results.
//!
//! A run is finished once its record exists, and that is written last. Every file appears whole or
//! not at all, so any number of processes can share the folder, and any of them can be killed.

use std::fs;
use std::io::{ErrorKind, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use pondlife_io::Output;
use pondlife_lab::{Hand, share_out};
use serde_json::{Value, json};

use crate::report::Report;
use crate::tables::Tables;
use crate::trial::Record;
use crate::{Experiment, Outcome, Trial, VERSION};

const MANIFEST: &str = "experiment.json";
const OUTPUTS: [&str; 4] = ["runs", "results.csv", "runs.csv", "report.html"];
/// A run looks up this often.
const SLICE: Duration = Duration::from_millis(100);

/// The results of one experiment.
pub struct Folder<'e> {
    experiment: &'e Experiment,
    path: PathBuf,
}

/// How far a run has got.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Standing {
    /// It has not been played to its end.
    Pending,
    /// It failed, for this reason. It is tried again the next time.
    Failed(String),
    /// Its results are there.
    Finished,
}

impl<'e> Folder<'e> {
    /// Makes the folder, or checks that it holds this experiment.
    pub fn open(path: &Path, experiment: &'e Experiment) -> Result<Self> {
        let (name, manifest) = (path.display(), path.join(MANIFEST));
        // The manifest comes first, so it must be looked for last.
        let in_the_way = OUTPUTS.into_iter().find(|output| path.join(output).exists());
        if !manifest.exists() {
            if let Some(output) = in_the_way {
                anyhow::bail!(
                    "{name} already has a `{output}` that no sweep wrote; choose another folder"
                );
            }
            fs::create_dir_all(path).with_context(|| format!("cannot make the folder {name}"))?;
            let own = json!({ "version": VERSION, "fingerprint": experiment.fingerprint, "runs": experiment.runs(), "file": experiment.text });
            let mut draft = Output::new(&manifest)?.draft()?;
            writeln!(draft, "{own:#}")?;
            draft.publish_unless_there()?;
        }
        let found: Value = serde_json::from_slice(&fs::read(&manifest)?).unwrap_or_default();
        if let Some(version) = found["version"].as_str().filter(|&version| version != VERSION) {
            anyhow::bail!(
                "{name} holds results of pondlife {}, and this is {VERSION}; choose another folder",
                pondlife_io::quoted(version)
            );
        }
        ensure!(
            found["fingerprint"] == *experiment.fingerprint,
            "{name} holds a different experiment; choose another folder"
        );
        fs::create_dir_all(path.join("runs")).with_context(|| format!("cannot write in {name}"))?;
        Ok(Self { experiment, path: path.to_owned() })
    }

    /// How far a run has got.
    pub fn standing(&self, run: usize) -> Standing {
        match self.record(run) {
            Ok(_) => Standing::Finished,
            Err(standing) => standing,
        }
    }

    /// Plays some runs on all threads until `stop` is raised. `progress` hears of each few ticks, and
    /// `ended` of each run's end. An error is the folder's: one of a run is only that run's.
    pub fn play(
        &self,
        runs: &[usize],
        stop: &AtomicBool,
        progress: impl Fn(u64) + Sync,
        ended: impl Fn(usize, Standing) + Sync,
    ) -> Result<()> {
        let is_broken = AtomicBool::new(false);
        let may_go_on = || !stop.load(Relaxed) && !is_broken.load(Relaxed);
        let play = |run: usize, hand: &mut Hand| {
            let mut trial = hand.install(|| Trial::new(self.experiment, run))?;
            while let ticks @ 1.. = hand.install(|| trial.advance(SLICE)) {
                progress(ticks);
                if !may_go_on() {
                    return Ok(None);
                }
            }
            hand.install(|| trial.finish()).map(Some)
        };
        let stored = share_out(runs, may_go_on, |&run, hand| {
            let outcome = catch_unwind(AssertUnwindSafe(|| play(run, hand)));
            let outcome =
                outcome.unwrap_or_else(|_| Err(anyhow!("pondlife has a fault that this run met")));
            let Some(outcome) = outcome.transpose() else { return Ok(()) };
            let standing =
                self.store(run, outcome).inspect_err(|_| is_broken.store(true, Relaxed))?;
            ended(run, standing);
            Ok(())
        });
        stored?.into_iter().collect()
    }

    /// Keeps what came of a run.
    pub fn store(&self, run: usize, outcome: Result<Outcome>) -> Result<Standing> {
        let write = |ending: &str, contents: &[u8]| {
            Output::new(&self.file(run, ending))?.write(|file| Ok(file.write_all(contents)?))
        };
        let Outcome { record, files } = match outcome {
            Ok(outcome) => outcome,
            Err(error) => {
                let reason = format!("{error:#}");
                return write("failed", reason.as_bytes()).map(|()| Standing::Failed(reason));
            }
        };
        ensure!(
            self.is_own(&record, run),
            "these are not the results of run {run} of this experiment and version"
        );
        files.iter().try_for_each(|(ending, contents)| write(ending, contents))?;
        write("json", &serde_json::to_vec(&record)?)?;
        match fs::remove_file(self.file(run, "failed")) {
            Err(error) if error.kind() != ErrorKind::NotFound => Err(error.into()),
            _ => Ok(Standing::Finished),
        }
    }

    /// Writes the tables and the report of all that is finished, and returns each run's standing.
    pub fn merge(&self) -> Result<Vec<Standing>> {
        loop {
            let [results, runs, page] =
                [1, 2, 3].map(|output| Output::new(&self.path.join(OUTPUTS[output])));
            let mut tables = Tables::new(self.experiment, results?.draft()?, runs?.draft()?)?;
            let (mut report, mut standings) = (Report::new(self.experiment), Vec::new());
            for run in 1..=self.experiment.runs() {
                let record = self.record(run);
                tables.add(run, record.as_ref())?;
                standings.push(record.as_ref().err().cloned().unwrap_or(Standing::Finished));
                report.add(run, record, || fs::read(self.file(run, "png")).ok());
            }
            tables.publish()?;
            page?.write(|file| Ok(file.write_all(report.finish()?.as_bytes())?))?;
            // Another shard may have finished meanwhile, and had its fuller tables replaced by these.
            let is_current = |(run, old): (usize, &Standing)| {
                *old == Standing::Finished || *old == self.standing(run)
            };
            if (1..).zip(&standings).all(is_current) {
                return Ok(standings);
            }
        }
    }

    /// A record that cannot be read, or is another experiment's, does not count.
    fn record(&self, run: usize) -> Result<Record, Standing> {
        let record = fs::read(self.file(run, "json"))
            .ok()
            .and_then(|json| serde_json::from_slice(&json).ok());
        let failure = || {
            fs::read_to_string(self.file(run, "failed")).map_or(Standing::Pending, Standing::Failed)
        };
        record.filter(|record| self.is_own(record, run)).ok_or_else(failure)
    }

    fn is_own(&self, record: &Record, run: usize) -> bool {
        (&*record.version, &record.experiment, record.run)
            == (VERSION, &self.experiment.fingerprint, run)
            && !record.rows.is_empty()
    }

    fn file(&self, run: usize, ending: &str) -> PathBuf {
        self.path.join("runs").join(format!("{}.{ending}", self.experiment.stem(run)))
    }
}
