//! Changes to a running world, whether its file schedules them or a user makes them.

use std::fmt;

use anyhow::{Context, Result, bail, ensure};
use pondlife_io::toml::{bare, blocks, flag, integer, single, text, walk};
use pondlife_io::unknown;
use toml_edit::{Document, Item, TableLike, Value};

use super::brush::{Paint, Stroke};
use super::rules::Rules;
use super::{STARTING_KEYS, typed_value};

/// Something done to a world between two ticks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change(pub(crate) Action);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Action {
    Flare,
    /// A checked key, and its value as TOML.
    Set(String, String),
    Seed(u64),
    Brush(Box<Paint>, Stroke),
}

/// A change, and the tick on reaching which it is made.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Event {
    pub tick: u64,
    pub change: Change,
}

impl Change {
    /// A solar flare, which scrambles the genomes of many bots.
    pub const FLARE: Self = Self(Action::Flare);

    /// A new value for a setting, typed as for [`Settings::set`](super::Settings::set).
    pub fn set(key: &str, value: &str) -> Result<Self> {
        Self::checked(key, &typed_value(value))
    }

    /// Another seed from here on.
    pub fn seed(seed: u64) -> Self {
        Self(Action::Seed(seed))
    }

    /// A stroke of the brush.
    pub fn brush(paint: Paint, stroke: Stroke) -> Self {
        Self(Action::Brush(paint.into(), stroke))
    }

    /// What it does, in a few words.
    pub fn summary(&self) -> String {
        match &self.0 {
            Action::Flare => "solar flare".to_owned(),
            Action::Set(key, value) => format!("{key} = {value}"),
            Action::Seed(seed) => format!("new seed {seed}"),
            Action::Brush(paint, _) => format!("brush: {}", paint.name()),
        }
    }

    fn checked(key: &str, value: &Value) -> Result<Self> {
        ensure!(!STARTING_KEYS.contains(&key), "`{key}` cannot change once a world has started");
        Rules::blank().set(key, value)?;
        // A plain rewriting, since the typed one may span lines.
        let value =
            value.as_str().map_or_else(|| bare(value), |text| Value::from(text).to_string());
        Ok(Self(Action::Set(key.to_owned(), value)))
    }
}

impl Event {
    /// Reads `[[events]]` blocks, and sorts them by tick.
    pub(super) fn read_all(item: &Item, rules: &Rules) -> Result<Vec<Self>> {
        let mut events = blocks("events", item, |table| Self::read(table, rules))?.concat();
        events.sort_by_key(|event| event.tick);
        Ok(events)
    }

    /// Reads what [`Self::write_all`] wrote.
    pub(crate) fn parse_all(text: &str, rules: &Rules) -> Result<Vec<Self>> {
        let document = Document::parse(text)?;
        document.get("events").map_or(Ok(Vec::new()), |events| Self::read_all(events, rules))
    }

    pub(crate) fn write_all(events: &[Self]) -> String {
        events.iter().map(|event| format!("\n{event}")).collect()
    }

    fn read(table: &dyn TableLike, rules: &Rules) -> Result<Vec<Self>> {
        let (mut tick, mut changes) = (None, Vec::new());
        walk(table, &mut |key, item| {
            let value = single(key, item)?;
            match (key, key.strip_prefix("set.")) {
                (_, Some(key)) => changes.push(Change::checked(key, value)?),
                _ if Paint::KEYS.contains(&key) => {
                    bail!("write `{key}` as a table: {key} = {{ at = [10, 20], radius = 3 }}")
                }
                _ if key.split('.').next().is_some_and(|key| Paint::KEYS.contains(&key)) => {}
                ("tick", _) => tick = Some(integer(value, 0..=i64::MAX as u64).context("tick")?),
                ("flare", _) => {
                    changes.extend(flag(value).context("flare")?.then_some(Change::FLARE))
                }
                ("seed", _) => changes.push(Change::seed(read_seed(value).context("seed")?)),
                ("set", _) => bail!("write `set` as a table: set = {{ sun.strength = 10 }}"),
                _ if Rules::KEYS.contains(&key) => bail!("in an event, write `set.{key}`"),
                _ => {
                    let known = ["tick", "flare", "set", "seed"].into_iter().chain(Paint::KEYS);
                    return Err(unknown("event setting", key, known));
                }
            }
            Ok(())
        })?;
        for name in Paint::KEYS {
            if let Some(brush) = table.get(name).and_then(Item::as_table_like) {
                let (paint, stroke) = Paint::read(name, brush, rules).context(name)?;
                changes.push(Change::brush(paint, stroke));
            }
        }
        let tick = tick.context("an event needs a `tick`")?;
        ensure!(table.len() > 1, "this event does nothing; give it `flare = true` or a `set`");
        Ok(changes.into_iter().map(|change| Self { tick, change }).collect())
    }
}

/// Seeds past TOML's 63 bits are written in quotes.
fn read_seed(value: &Value) -> Result<u64> {
    if value.is_str() { Ok(text(value)?.parse()?) } else { integer(value, 0..=u64::MAX) }
}

impl fmt::Display for Event {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "[[events]]\ntick = {}", self.tick)?;
        match &self.change.0 {
            Action::Flare => writeln!(out, "flare = true"),
            Action::Set(key, value) => writeln!(out, "set = {{ {key} = {value} }}"),
            Action::Brush(paint, stroke) => paint.write(*stroke, out),
            Action::Seed(seed) if i64::try_from(*seed).is_ok() => writeln!(out, "seed = {seed}"),
            Action::Seed(seed) => writeln!(out, "seed = \"{seed}\""),
        }
    }
}
