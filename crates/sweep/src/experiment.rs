//! An experiment's plan: all that its runs depend on.

use std::io::Cursor;
use std::sync::Arc;

use anyhow::Result;
use pondlife_bots::{Change, Settings, World};
use pondlife_lab::Study;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3Default;

/// Conditions, each played with every seed. It needs no other file.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Experiment {
    /// The file that it was read from, and what that says about itself.
    pub(crate) text: String,
    pub(crate) description: String,
    pub(crate) plan: Plan,
    /// The save that every run continues, if they do not start afresh.
    pub(crate) save: Option<Vec<u8>>,
    /// It differs between experiments whose results would.
    pub(crate) fingerprint: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Plan {
    pub ticks: u64,
    pub every: u64,
    pub seeds: Vec<u64>,
    /// What tells conditions apart.
    pub factors: Vec<String>,
    pub conditions: Vec<Condition>,
    pub keeps_saves: bool,
    /// The persistence, if trees are kept.
    pub tree: Option<u64>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Condition {
    /// Its value of each factor.
    pub levels: Vec<String>,
    /// A whole world file, unless a save is continued.
    pub world: Arc<str>,
    /// The keys and values to intervene with at the start.
    pub changes: Vec<(String, String)>,
}

impl Experiment {
    /// How many runs it has. They are numbered from 1, by condition and then by seed.
    pub fn runs(&self) -> usize {
        self.plan.conditions.len() * self.plan.seeds.len()
    }

    /// How long each is.
    pub fn ticks(&self) -> u64 {
        self.plan.ticks
    }

    /// A run's condition and seed, in a few words.
    pub fn label(&self, run: usize) -> String {
        let (condition, seed) = self.run(run);
        let label = self.label_of(condition);
        if self.plan.factors.is_empty() {
            format!("seed {seed}")
        } else {
            format!("{label}, seed {seed}")
        }
    }

    pub(crate) fn new(
        text: &str,
        description: String,
        plan: Plan,
        save: Option<Vec<u8>>,
    ) -> Result<Self> {
        let mut hasher = Xxh3Default::new();
        hasher.update(&serde_json::to_vec(&plan)?);
        hasher.update(save.as_deref().unwrap_or_default());
        let fingerprint = format!("{:032x}", hasher.digest128());
        Ok(Self { text: text.to_owned(), description, plan, save, fingerprint })
    }

    /// What the names of a run's files start with.
    pub(crate) fn stem(&self, run: usize) -> String {
        format!("{run:0width$}", width = self.runs().to_string().len().max(3))
    }

    pub(crate) fn run(&self, run: usize) -> (&Condition, u64) {
        let seeds = self.plan.seeds.len();
        (&self.plan.conditions[(run - 1) / seeds], self.plan.seeds[(run - 1) % seeds])
    }

    pub(crate) fn label_of(&self, condition: &Condition) -> String {
        let part = |(factor, level): (&String, &String)| match factor.as_str() {
            "treatment" => level.clone(),
            _ => format!("{factor} = {level}"),
        };
        let parts: Vec<_> = self.plan.factors.iter().zip(&condition.levels).map(part).collect();
        if parts.is_empty() { "all runs".to_owned() } else { parts.join(", ") }
    }

    /// A run, before its first tick.
    pub(crate) fn start(&self, run: usize) -> Result<Study> {
        let (condition, seed) = self.run(run);
        let mut study = match &self.save {
            Some(save) => Study::load(Cursor::new(save))?,
            None => Study::new(World::new(Settings::parse(&condition.world)?, seed)?),
        };
        if let Some(persistence) = self.plan.tree.filter(|_| study.tree().is_none()) {
            study.keep_tree(Some(persistence))?;
        }
        if self.save.is_some() {
            study.intervene(Change::seed(seed));
        }
        for (key, value) in &condition.changes {
            intervention(key, value)?.into_iter().for_each(|change| study.intervene(change));
        }
        Ok(study)
    }
}

/// What a key and a value do to a world that has started.
pub(crate) fn intervention(key: &str, value: &str) -> Result<Option<Change>> {
    match (key, value) {
        ("flare", "true") => Ok(Some(Change::FLARE)),
        ("flare", "false") => Ok(None),
        ("flare", _) => anyhow::bail!("flare: must be true or false"),
        _ => Change::set(key, value).map(Some),
    }
}
