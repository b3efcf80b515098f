//! Reading an experiment file. `docs/experiments.md` gives its keys.

use std::collections::HashSet;
use std::io::Cursor;
use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use pondlife_bots::{Settings, Size};
use pondlife_io::toml::{self, Located, bare, blocks, flag, integer, single, text, walk};
use pondlife_io::{
    counted, decode_text, grouped, open_input, parse_size, quoted, read_limited, unknown,
};
use pondlife_lab::{Source, Study, Tree};
use toml_edit::{Item, Table, TableLike, Value};

use crate::experiment::{Condition, Experiment, Plan, intervention};

const MAX_FILE_BYTES: u64 = 16 << 20;
const MAX_SAVE_BYTES: u64 = 1 << 30;
const MAX_CONDITIONS: usize = 10_000;
const MAX_RUNS: usize = 1_000_000;
const MAX_ROWS: u64 = 100_000;
const MAX_TICKS: u64 = 1_000_000_000_000;
const KEYS: [&str; 11] = [
    "description",
    "world",
    "ticks",
    "seeds",
    "every",
    "saves",
    "trees",
    "persistence",
    "set",
    "vary",
    "treatments",
];

/// A key and a value, and where the file has them.
#[derive(Clone)]
struct Assignment {
    key: String,
    value: String,
    span: Option<Range<usize>>,
}

/// One value of a factor.
struct Level {
    name: String,
    assignments: Vec<Assignment>,
}

impl Experiment {
    /// Reads a file, and any that it names.
    pub fn open(path: &Path) -> Result<Self> {
        let file = open_input(path)?;
        let read = || {
            let bytes = read_limited(file, MAX_FILE_BYTES)?;
            Self::parse(&decode_text(&bytes), path.parent().unwrap_or(Path::new("")))
        };
        read().with_context(|| path.display().to_string())
    }

    /// Reads the text of one, whose other files are found from `folder`.
    pub fn parse(file: &str, folder: &Path) -> Result<Self> {
        ensure!(!file.contains('\0'), "this is not an experiment file, which is TOML in UTF-8");
        toml::read(file, |table| {
            if let Some((key, _)) = table.iter().find(|(key, _)| !KEYS.contains(key)) {
                let error = match Settings::built_in("pond")?
                    .rules()
                    .explained()
                    .iter()
                    .any(|rule| rule.key.split('.').next() == Some(key))
                {
                    true => anyhow::anyhow!(
                        "{} is a setting of a world; put it under [set] or [vary]",
                        quoted(key)
                    ),
                    false => unknown("experiment setting", key, KEYS),
                };
                return Err(Located::at(table.key(key).and_then(|key| key.span()), error));
            }
            let ticks = field(table, "ticks", |value| integer(value, 0..=MAX_TICKS))?;
            let ticks = ticks.context("an experiment needs `ticks`, such as ticks = 50_000")?;
            let every = field(table, "every", |value| {
                integer(value, ticks.div_ceil(MAX_ROWS).max(1)..=MAX_TICKS)
            })?;
            let seeds = field(table, "seeds", read_seeds)?;
            let seeds =
                seeds.context("an experiment needs `seeds`: how many, or a list of them")?;
            let persistence = field(table, "persistence", |value| integer(value, 1..=MAX_TICKS))?;
            let keeps_trees = field(table, "trees", flag)?.unwrap_or(persistence.is_some());

            let base = field(table, "world", |name| open_world(text(name)?, folder))?;
            let (settings, save) = base.map_or_else(|| open_world("pond", folder), Ok)?;
            if let Some(save) = save.as_ref().filter(|_| persistence.is_some()) {
                <Study>::load(Cursor::new(save))?.keep_tree(persistence)?;
            }
            let fixed = table
                .get("set")
                .map(|set| assignments(section("set", set)?))
                .transpose()?
                .unwrap_or_default();
            let (factors, levels): (Vec<_>, Vec<_>) = read_factors(table)?.into_iter().unzip();
            let count =
                levels.iter().fold(1, |count: usize, levels| count.saturating_mul(levels.len()));
            ensure!(
                count <= MAX_CONDITIONS && count * seeds.len() <= MAX_RUNS,
                "an experiment has at most {} conditions and {} runs, and this has {} of {}",
                grouped(MAX_CONDITIONS),
                grouped(MAX_RUNS),
                counted(count, "condition"),
                counted(seeds.len(), "seed"),
            );
            let conditions = (0..count)
                .map(|index| condition(settings.clone(), &fixed, &crossed(&levels, index), folder));
            let plan = Plan {
                ticks,
                every: every.unwrap_or(100 * ticks.div_ceil(100 * 200).max(1)),
                seeds,
                factors,
                conditions: conditions.collect::<Result<_>>()?,
                keeps_saves: field(table, "saves", flag)?.unwrap_or(false),
                tree: keeps_trees.then(|| persistence.unwrap_or(Tree::PERSISTENCE)),
            };
            let description = field(table, "description", |value| text(value).map(str::to_owned))?;
            Self::new(file, description.unwrap_or_default(), plan, save)
        })
    }
}

fn field<T>(table: &Table, key: &str, read: impl Fn(&Value) -> Result<T>) -> Result<Option<T>> {
    let read = |item: &Item| {
        single(key, item)
            .and_then(&read)
            .context(key.to_owned())
            .map_err(|error| Located::at(item.span(), error))
    };
    table.get(key).map(read).transpose()
}

fn section<'i>(name: &str, item: &'i Item) -> Result<&'i dyn TableLike> {
    item.as_table_like().ok_or_else(|| {
        Located::at(item.span(), anyhow::anyhow!("write [{name}], and the settings under it"))
    })
}

/// Settings to start from, or else the bytes of a save to continue.
fn open_world(name: &str, folder: &Path) -> Result<(Option<Settings>, Option<Vec<u8>>)> {
    let path = folder.join(name);
    let is_file =
        Source::file(name.as_ref()).is_some() || Settings::built_in(name).is_err() && path.exists();
    match Source::open(if is_file { &path } else { name.as_ref() })? {
        Source::Settings(settings) => Ok((Some(*settings), None)),
        Source::Saved(_) => Ok((None, Some(read_limited(open_input(&path)?, MAX_SAVE_BYTES)?))),
    }
}

fn read_seeds(value: &Value) -> Result<Vec<u64>> {
    let Some(list) = value.as_array() else {
        return Ok((1..=integer(value, 1..=MAX_RUNS as u64)?).collect());
    };
    let seeds =
        list.iter().map(|seed| integer(seed, 0..=i64::MAX as u64)).collect::<Result<Vec<_>>>()?;
    ensure!(
        !seeds.is_empty() && are_distinct(&seeds),
        "must list one seed or more, and none twice"
    );
    Ok(seeds)
}

fn assignments(table: &dyn TableLike) -> Result<Vec<Assignment>> {
    let mut all = Vec::new();
    walk(table, &mut |key, item| {
        let value = item.clone().into_value().ok().context("it has no value")?;
        all.push(Assignment { key: key.to_owned(), value: bare(&value), span: item.span() });
        Ok(())
    })?;
    Ok(all)
}

fn read_factors(table: &Table) -> Result<Vec<(String, Vec<Level>)>> {
    let mut factors = Vec::new();
    let mut add = |key: &str, levels: Vec<Level>| {
        let names: Vec<_> = levels.iter().map(|level| &level.name).collect();
        ensure!(
            !names.is_empty() && are_distinct(&names),
            "{} must list one value or more, and none twice",
            quoted(key)
        );
        ensure!(factors.iter().all(|(other, _)| other != key), "{} is varied twice", quoted(key));
        factors.push((key.to_owned(), levels));
        Ok(())
    };
    if let Some(item) = table.get("treatments") {
        let levels = blocks("treatments", item, |block| {
            let name = block
                .get("name")
                .and_then(Item::as_str)
                .context("a treatment needs a `name` in quotes")?;
            let assignments =
                assignments(block)?.into_iter().filter(|set| set.key != "name").collect();
            Ok(Level { name: name.to_owned(), assignments })
        })?;
        add("treatment", levels).map_err(|error| Located::at(item.span(), error))?;
    }
    if let Some(item) = table.get("vary") {
        walk(section("vary", item)?, &mut |key, item| {
            let Some(values) = item.as_array() else {
                bail!("{} needs a list of values, such as [1, 2]", quoted(key))
            };
            let level = |value: &Value| Level {
                name: value.as_str().map_or_else(|| bare(value), str::to_owned),
                assignments: vec![Assignment {
                    key: key.to_owned(),
                    value: bare(value),
                    span: value.span(),
                }],
            };
            add(key, values.iter().map(level).collect())
        })?;
    }
    Ok(factors)
}

/// One level of each factor. The last factor changes fastest.
fn crossed(factors: &[Vec<Level>], mut index: usize) -> Vec<&Level> {
    let mut levels = Vec::new();
    for factor in factors.iter().rev() {
        levels.insert(0, &factor[index % factor.len()]);
        index /= factor.len();
    }
    levels
}

/// With no `settings`, a save is continued, and each assignment is an intervention.
fn condition(
    mut settings: Option<Settings>,
    fixed: &[Assignment],
    levels: &[&Level],
    folder: &Path,
) -> Result<Condition> {
    let varied: Vec<_> = levels.iter().flat_map(|level| &level.assignments).collect();
    let mut changes = Vec::new();
    for (index, Assignment { key, value, span }) in
        fixed.iter().chain(varied.iter().copied()).enumerate()
    {
        let overridden = varied
            .iter()
            .take(index.saturating_sub(fixed.len()))
            .any(|earlier| earlier.key == *key);
        let applied = match (&mut settings, key.as_str()) {
            _ if overridden => {
                Err(anyhow::anyhow!("{} is both varied and set by a treatment", quoted(key)))
            }
            (Some(settings), "size") => {
                parse_size(&value.trim_matches(['"', '\'', '[', ']']).replace(',', "x"))
                    .and_then(|(width, height)| Size::new(width, height))
                    .map(|size| settings.resize(size))
            }
            (None, "size") => Err(anyhow::anyhow!("a saved world keeps its size")),
            (None, _) | (_, "flare") => {
                intervention(key, value).map(|_| changes.push((key.clone(), value.clone())))
            }
            (Some(settings), _) => settings.set_in(key, value, folder),
        };
        applied.map_err(|error| Located::at(span.clone(), error))?;
    }
    let world = settings.map(|settings| settings.to_toml().into()).unwrap_or_default();
    Ok(Condition {
        levels: levels.iter().map(|level| level.name.clone()).collect(),
        world,
        changes,
    })
}

fn are_distinct<T: std::hash::Hash + Eq>(items: &[T]) -> bool {
    items.iter().collect::<HashSet<_>>().len() == items.len()
}
