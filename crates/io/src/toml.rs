//! Checked reading of TOML values, and errors that remember where in the file they arose.

use std::fmt::{self, Display};
use std::ops::{Range, RangeInclusive};

use anyhow::{Context, Error, Result, anyhow};
use toml_edit::{Document, Item, Table, TableLike, Value};

use crate::{grouped, quoted};

/// Reads a whole file, and gives an error its line.
pub fn read<T>(file: &str, read: impl FnOnce(&Table) -> Result<T>) -> Result<T> {
    let document = Document::parse(file).map_err(|error| {
        Located::at(error.span(), anyhow!("this is not valid TOML: {}", error.message()))
    });
    document.and_then(|document| read(&document)).map_err(|error| Located::explain(error, file))
}

/// A whole number within `range`. `1e6` and `14.0` are whole too.
pub fn integer<T>(value: &Value, range: RangeInclusive<T>) -> Result<T>
where
    T: TryFrom<i64> + PartialOrd + Display,
{
    let from_float = || value.as_float().filter(|x| x.fract() == 0.0 && x.abs() < 1e15);
    let number = value.as_integer().or_else(|| Some(from_float()? as i64));
    let number = number.and_then(|number| T::try_from(number).ok());
    number.filter(|number| range.contains(number)).with_context(|| {
        let (least, most) = (grouped(range.start()), grouped(range.end()));
        format!("must be a whole number from {least} to {most}, not {}", shown(value))
    })
}

/// Text in quotes.
pub fn text(value: &Value) -> Result<&str> {
    value.as_str().with_context(|| format!("must be text in quotes, not {}", shown(value)))
}

/// `true` or `false`.
pub fn flag(value: &Value) -> Result<bool> {
    value.as_bool().with_context(|| format!("must be true or false, not {}", shown(value)))
}

/// A value as a message quotes it.
pub fn shown(value: &Value) -> String {
    quoted(&bare(value))
}

/// A value as TOML, without the spaces and comment around it.
pub fn bare(value: &Value) -> String {
    value.clone().decorated("", "").to_string()
}

/// Calls `visit` with the dotted key of everything in `table` that is not itself a table.
pub fn walk(table: &dyn TableLike, visit: &mut dyn FnMut(&str, &Item) -> Result<()>) -> Result<()> {
    table.iter().try_for_each(|(name, item)| {
        let visited = match item.as_table_like() {
            Some(inner) => walk(inner, &mut |key, item| visit(&format!("{name}.{key}"), item)),
            None => visit(name, item),
        };
        visited.map_err(|error| Located::at(table.key(name).and_then(|key| key.span()), error))
    })
}

/// A value, as opposed to `[[blocks]]`.
pub fn single<'a>(key: &str, item: &'a Item) -> Result<&'a Value> {
    item.as_value().with_context(|| format!("{} takes single brackets, not double", quoted(key)))
}

/// Reads each of the `[[name]]` blocks, or each table of `name = [{…}, {…}]`.
pub fn blocks<T>(
    name: &str,
    item: &Item,
    read: impl Fn(&dyn TableLike) -> Result<T>,
) -> Result<Vec<T>> {
    let read = |table: Option<&dyn TableLike>, span| {
        let table = table.with_context(|| format!("write each of the {name} under [[{name}]]"));
        table.and_then(&read).map_err(|error| Located::at(span, error))
    };
    match item {
        Item::ArrayOfTables(tables) => tables.iter().map(|t| read(Some(t), t.span())).collect(),
        Item::Value(Value::Array(values)) => {
            values.iter().map(|v| read(v.as_inline_table().map(|t| t as _), v.span())).collect()
        }
        _ => read(None, item.span()).map(|block| vec![block]),
    }
}

/// An error at a byte offset in a file.
#[derive(Debug)]
pub struct Located {
    offset: usize,
    error: Error,
}

impl Located {
    /// Gives `error` a place, unless it already has a more exact one.
    pub fn at(span: Option<Range<usize>>, error: Error) -> Error {
        match span {
            Some(span) if !error.is::<Self>() => Self { offset: span.start, error }.into(),
            _ => error,
        }
    }

    /// Turns the error's place, if it has one, into a line number of `text`.
    fn explain(error: Error, text: &str) -> Error {
        let Some(Self { offset, .. }) = error.downcast_ref() else { return error };
        let line = 1 + text.bytes().take(*offset).filter(|&byte| byte == b'\n').count();
        anyhow!("line {line}: {error:#}")
    }
}

impl Display for Located {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{:#}", self.error)
    }
}

impl std::error::Error for Located {}
