//! World files: everything that defines a world but its seed.
//!
//! A file, `--set` and an event all name a setting by one dotted key and go through one check.

mod brush;
mod event;
mod explain;
mod founder;
mod fraction;
mod map;
mod rules;
mod show;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use pondlife_io::choose;
use pondlife_io::toml::{self, Located, blocks, integer, single, text, walk};
use toml_edit::{Item, Table, Value};

pub use brush::{Paint, Stroke};
pub use event::Change;
pub(crate) use event::{Action, Event};
pub use explain::{Domain, Setting};
pub(crate) use founder::{Founder, Placing};
pub use fraction::Fraction;
use map::Map;
pub(crate) use rules::MAX_AMOUNT;
pub use rules::{Order, Rules};

use crate::commands::Command;
use crate::genome::Genome;
use crate::habitat::Size;

/// The built-in worlds: each name, and its file.
pub const BUILT_IN: &[(&str, &str)] = &[
    ("pond", POND),
    ("classic", include_str!("../../worlds/classic.toml")),
    ("sunlit", include_str!("../../worlds/sunlit.toml")),
    ("primordial", include_str!("../../worlds/primordial.toml")),
    ("sunspots", include_str!("../../worlds/sunspots.toml")),
    ("meadow", include_str!("../../worlds/meadow.toml")),
    ("islands", include_str!("../../worlds/islands.toml")),
    ("seasons", include_str!("../../worlds/seasons.toml")),
    ("kelp", include_str!("../../worlds/kelp.toml")),
];

/// Holds every setting's default and explanation.
const POND: &str = include_str!("../../worlds/pond.toml");

/// The keys that are settled once a world has started.
const STARTING_KEYS: &[&str] = &[
    "base",
    "description",
    "width",
    "height",
    "wraps",
    "slice.above",
    "slice.below",
    "genome.length",
    "grass.cover",
    "walls.map",
    "walls.drawing",
    "founders",
    "events",
];

/// A world before it has started.
#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    description: String,
    width: u32,
    height: u32,
    pub(crate) rules: Rules,
    pub(crate) walls: Map,
    pub(crate) founders: Vec<Founder>,
    /// In order of tick.
    pub(crate) events: Vec<Event>,
}

impl Settings {
    /// One of the [`BUILT_IN`] worlds.
    pub fn built_in(name: &str) -> Result<Self> {
        match choose("built-in world", name, BUILT_IN, |(name, _)| name)? {
            ("pond", file) => Self::read(file, None, |_| Ok(Self::blank())),
            (_, file) => Self::parse(file),
        }
    }

    /// Reads the text of a world file, and no other file.
    pub fn parse(file: &str) -> Result<Self> {
        Self::parse_in(file, None)
    }

    /// With a `folder`, founders may name genome files, which are found from there.
    pub fn parse_in(file: &str, folder: Option<&Path>) -> Result<Self> {
        Self::read(file, folder, |table| {
            let mut base = match table.get("base") {
                Some(base) => single("base", base)
                    .and_then(|name| Self::built_in(text(name).context("base")?))
                    .map_err(|error| Located::at(base.span(), error))?,
                None if table.is_empty() => {
                    bail!("it has no settings; start from `world show pond`")
                }
                None => Self::built_in("pond")?,
            };
            // With no base to amend, the file's table is the whole table.
            if table.contains_key("commands") && !table.contains_key("base") {
                base.rules.commands.fill(Command::Jump);
            }
            base.description.clear();
            Ok(base)
        })
    }

    /// Changes one setting. The value is TOML, but text needs no quotes.
    pub fn set(&mut self, key: &str, value: &str) -> Result<()> {
        self.set_in(key, value, Path::new(""))
    }

    /// The key that a name stands for, which may have `_` for its dot.
    pub fn key_for(name: &str) -> String {
        let key = Rules::KEYS.iter().chain(STARTING_KEYS).find(|key| key.replace('.', "_") == name);
        key.map_or_else(|| name.replacen("commands_", "commands.", 1), |&key| key.to_owned())
    }

    /// As [`Self::set`], finding any file that the value names from `folder`.
    pub fn set_in(&mut self, key: &str, value: &str, folder: &Path) -> Result<()> {
        let table = Table::from_iter([(key, typed_value(value))]);
        walk(&table, &mut |key, item| self.set_item(key, item, Some(folder)))?;
        self.fit_founders()
    }

    /// Replaces the founders with up to a hundred bots of each genome, scattered at all depths.
    pub fn found_with(&mut self, genomes: &[Genome]) {
        let room =
            u64::from(self.width) * u64::from(self.height) / 16 / genomes.len().max(1) as u64;
        let founder = |&genome| Founder::scattered(genome, room.clamp(1, 100) as u32);
        self.founders = genomes.iter().map(founder).collect();
    }

    /// The rules at tick 0.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The genomes of the founders that are not random.
    pub fn founding_genomes(&self) -> impl Iterator<Item = Genome> {
        self.founders.iter().filter_map(|founder| founder.genome)
    }

    /// A world with no walls, founders or events.
    pub fn barren(size: Size, rules: Rules) -> Self {
        Self { width: size.width(), height: size.height(), rules, ..Self::blank() }
    }

    /// A built-in world and the values to [`Self::set`] in it that give these settings, if any do.
    pub fn as_built_in(&self) -> Option<(&'static str, Vec<(String, String)>)> {
        let own = self.rules.explained();
        let recipe = |&(name, _): &(&'static str, _)| {
            let mut base = Self::built_in(name).ok()?;
            let usual = base.rules.explained();
            let changes = own.iter().zip(usual).filter(|(own, usual)| own.value != usual.value);
            let changes: Vec<_> =
                changes.map(|(own, _)| (own.key.clone(), own.value.clone())).collect();
            changes.iter().try_for_each(|(key, value)| base.set(key, value)).ok()?;
            let (description, width, height) = (self.description.clone(), self.width, self.height);
            (Self { description, width, height, ..base } == *self).then_some((name, changes))
        };
        BUILT_IN.iter().filter_map(recipe).min_by_key(|(_, changes)| changes.len())
    }

    /// Changes the width and height.
    pub fn resize(&mut self, size: Size) {
        (self.width, self.height) = (size.width(), size.height());
    }

    /// The width and height, if together they are within the limit.
    pub fn size(&self) -> Result<Size> {
        Size::new(self.width.into(), self.height.into())
    }

    /// One line about the world.
    pub fn description(&self) -> &str {
        &self.description
    }

    fn blank() -> Self {
        let (description, walls, founders, events) = Default::default();
        Self { description, width: 0, height: 0, rules: Rules::blank(), walls, founders, events }
    }

    fn read(
        file: &str,
        folder: Option<&Path>,
        base: impl FnOnce(&Table) -> Result<Self>,
    ) -> Result<Self> {
        toml::read(file, |document| {
            let mut settings = base(document)?;
            // Genomes are read last, since the command table gives their words a meaning.
            for has_genomes in [false, true] {
                walk(document, &mut |key, item| {
                    let is_due = matches!(key, "founders" | "events") == has_genomes;
                    if is_due && key != "base" {
                        settings.set_item(key, item, folder)
                    } else {
                        Ok(())
                    }
                })?;
            }
            settings.fit_founders()?;
            Ok(settings)
        })
    }

    /// Founders that were written for genomes of another length are read again.
    fn fit_founders(&mut self) -> Result<()> {
        let fitted = self.founders.iter_mut().try_for_each(|founder| founder.fit(&self.rules));
        fitted.context("a founder does not fit `genome.length`")
    }

    /// Checks what depends on several settings.
    pub(crate) fn check(&self) -> Result<()> {
        let length = self.rules.length();
        let beyond = (length..)
            .zip(&self.rules.commands[length..])
            .find(|(_, meaning)| **meaning != Command::Jump);
        if let Some((number, _)) = beyond {
            bail!(
                "commands.{number} is beyond the numbers of a genome; raise `genome.length` from {length}"
            );
        }
        let fits = |event: &Event| match &event.change.0 {
            Action::Brush(paint, _) if let Paint::Place(genome) = **paint => {
                genome.length() == length
            }
            _ => true,
        };
        ensure!(
            self.events.iter().all(fits),
            "an event places a genome that does not fit `genome.length`"
        );
        Ok(())
    }

    fn set_item(&mut self, key: &str, item: &Item, folder: Option<&Path>) -> Result<()> {
        let value = single(key, item);
        let side = |value| integer(value, Size::MIN_SIDE..=Size::MAX_SIDE).context(key.to_owned());
        match key.split_once('.').map_or(key, |(table, _)| table) {
            list @ ("founders" | "events") if list != key => {
                bail!(
                    "{list} are a list: write [[{list}]] in a file, or {list}=[{{…}}] after --set"
                )
            }
            "founders" => {
                self.founders =
                    blocks(key, item, |table| Founder::read(table, &self.rules, folder))?
            }
            "events" => self.events = Event::read_all(item, &self.rules)?,
            _ => match key {
                "base" => bail!("only a world file can name a `base`"),
                "description" => self.description = text(value?).context("description")?.to_owned(),
                "walls.drawing" => {
                    self.walls = text(value?).and_then(Map::drawn).context("walls.drawing")?
                }
                "walls.map" => {
                    let path = text(value?).and_then(|name| locate(name, folder));
                    self.walls = path.and_then(|path| Map::pictured(&path)).context("walls.map")?;
                }
                "width" => self.width = side(value?)?,
                "height" => self.height = side(value?)?,
                _ => self.rules.set(key, value?)?,
            },
        }
        Ok(())
    }
}

/// A value from the command line: TOML, else a count or a decimal such as `2^10` or `.5`, else text.
fn typed_value(text: &str) -> Value {
    let text = text.trim();
    let count = || pondlife_io::parse_count::<i64>(text).ok().map(Value::from);
    let decimal = || text.parse::<f64>().ok().map(Value::from);
    text.parse().ok().or_else(count).or_else(decimal).unwrap_or_else(|| text.into())
}

/// The path of a file that a world file names.
fn locate(name: &str, folder: Option<&Path>) -> Result<PathBuf> {
    let advice = "only a world opened by its path can name other files; `pondlife world show` writes \
                  one that holds them";
    Ok(folder.context(advice)?.join(name))
}
