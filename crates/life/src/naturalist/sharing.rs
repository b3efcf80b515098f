//! Taking a census in parts: over several calls, several processes or several machines.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use pondlife_io::{Output, Shard, decode_text, grouped, open_input, quoted, read_limited};

use super::{Census, Surveyors};
use crate::Rule;

const ROUND: Duration = Duration::from_millis(250);
const SAVE_INTERVAL: Duration = Duration::from_secs(5);
const MAX_FILE_BYTES: u64 = 256 << 20;
/// A census that is spread has shards of about this many soups, but no more shards than that.
const SHARD_SOUPS: u64 = 5000;
const MAX_SHARDS: u64 = 1024;

impl Census {
    /// The sum of some JSON files, if there are any. They must be of one root and rule, and of these
    /// if they are given.
    pub fn read<'p>(
        paths: impl IntoIterator<Item = &'p PathBuf>,
        root: Option<&str>,
        rule: Option<&Rule>,
    ) -> Result<Option<Self>> {
        let mut sum = None;
        for path in paths {
            let bytes = read_limited(open_input(path)?, MAX_FILE_BYTES)
                .with_context(|| path.display().to_string())?;
            let part: Self = serde_json::from_str(&decode_text(&bytes))
                .with_context(|| format!("{} is not the JSON of a census", path.display()))?;
            let rule = rule.cloned().map_or_else(|| part.rule.parse(), Ok)?;
            let sum = sum.get_or_insert_with(|| Self::new(root.unwrap_or(&part.root), &rule));
            sum.merge(part).with_context(|| path.display().to_string())?;
        }
        Ok(sum)
    }

    /// Writes one.
    pub fn write(&self, output: &Output) -> Result<()> {
        output.write(|file| Ok(serde_json::to_writer(file, self)?))
    }

    /// The shards that make it up to `end` soups: as many as it was begun with, or else one unless
    /// it `is_spread`.
    pub fn plan(&self, end: u64, is_spread: bool) -> Result<Vec<Shard>> {
        ensure!(end <= Self::MAX_SOUPS, "a census has at most 2^48 soups");
        let begun = self.shards.keys().next().map(|name| name.parse::<Shard>()).transpose()?;
        let count = begun.map_or(
            if is_spread { end.div_ceil(SHARD_SOUPS).clamp(1, MAX_SHARDS) } else { 1 },
            |shard| shard.count,
        );
        ensure!(count <= 1 << 20, "it has too many shards to finish in one go");
        let shards: Vec<_> = (0..count).map(|remainder| Shard { remainder, count }).collect();
        let fits = shards.iter().all(|&shard| self.counted(shard) <= shard.jobs_below(end));
        ensure!(fits, "it already has soups beyond the first {}", grouped(end));
        Ok(shards)
    }

    /// Counts the rest of some shards on all threads until `stop` is raised, keeping it in `save`
    /// every few seconds and at the end.
    pub fn take(
        &mut self,
        shards: &[Shard],
        end: u64,
        save: Option<&Output>,
        stop: &AtomicBool,
        mut progress: impl FnMut(&Self),
    ) -> Result<()> {
        let (mut surveyors, mut saved) = (Surveyors::new(&self.rule.parse()?)?, None::<Instant>);
        for &shard in shards {
            while self.left(shard, end) > 0 && !stop.load(Relaxed) {
                self.advance(&mut surveyors, shard, end, ROUND);
                progress(self);
                if saved.is_none_or(|saved| saved.elapsed() >= SAVE_INTERVAL) {
                    save.iter().try_for_each(|save| self.write(save))?;
                    saved = Some(Instant::now());
                }
            }
        }
        save.iter().try_for_each(|save| self.write(save))
    }

    /// One with no counts, that goes on with a shard from where this one has got to.
    pub fn blank_after(&self, shard: Shard) -> Self {
        let shards = [(shard.to_string(), self.counted(shard))].into();
        Self { root: self.root.clone(), rule: self.rule.clone(), shards, ..Self::default() }
    }

    /// Takes such a one back, when it has gone on.
    pub fn absorb(&mut self, piece: Self) -> Result<()> {
        self.check_kinship(&piece)?;
        let follows = |(name, counted): (&String, &u64)| {
            self.shards.get(name).unwrap_or(&0).checked_add(piece.soups) == Some(*counted)
        };
        ensure!(
            piece.shards.len() == 1 && piece.shards.iter().all(follows),
            "those soups do not follow on from these"
        );
        self.add(piece);
        Ok(())
    }

    /// Takes in other shards of the same census.
    pub fn merge(&mut self, other: Self) -> Result<()> {
        self.check_kinship(&other)?;
        let totals = other.shards.values().try_fold(0u64, |sum, &soups| sum.checked_add(soups));
        ensure!(
            totals == Some(other.soups) && other.soups <= Self::MAX_SOUPS,
            "it does not say which {} soups it has",
            grouped(other.soups)
        );
        let first = self
            .shards
            .keys()
            .chain(other.shards.keys())
            .next()
            .map(|name| name.parse::<Shard>())
            .transpose()?;
        for name in other.shards.keys() {
            let shard: Shard = name.parse()?;
            let is_new = *name == shard.to_string() && !self.shards.contains_key(name);
            ensure!(
                is_new && first.is_some_and(|first| first.count == shard.count),
                "shard {shard} may have soups that are counted already, which would count twice"
            );
        }
        self.add(other);
        Ok(())
    }

    fn check_kinship(&self, other: &Self) -> Result<()> {
        let [own, theirs] = [self, other].map(|census| {
            format!("the root {} under {}", quoted(&census.root), quoted(&census.rule))
        });
        ensure!(
            (&self.root, &self.rule) == (&other.root, &other.rule),
            "it is of {theirs}, not of {own}"
        );
        Ok(())
    }
}
