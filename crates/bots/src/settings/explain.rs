//! The settings that can change while a world runs, each with its explanation from `pond.toml`.

use toml_edit::{DocumentMut, Value};

use super::{Order, POND, Rules, STARTING_KEYS};
use crate::commands::Command;

/// A setting, ready for a form.
#[derive(Clone, Debug, PartialEq)]
pub struct Setting {
    /// What [`Change::set`](super::Change::set) calls it.
    pub key: String,
    /// Its value, as it would be typed.
    pub value: String,
    /// What it does to the world.
    pub help: String,
    /// What it can be.
    pub domain: Domain,
}

/// The values that a setting takes.
#[derive(Clone, Debug, PartialEq)]
pub enum Domain {
    /// Whole numbers.
    Count,
    /// From 0 to 1.
    Share,
    /// One of these names.
    Choice(Vec<&'static str>),
}

impl Rules {
    /// Every setting in the order of a world file, then what each number of a genome means.
    pub fn explained(&self) -> Vec<Setting> {
        let document: DocumentMut = POND.parse().expect("pond.toml is valid");
        let rule = |(key, value): (&str, Value)| {
            let (table, name) = match key.split_once('.') {
                Some((table, name)) => (&document[table], name),
                None => (document.as_item(), key),
            };
            let comment = table.as_table().and_then(|table| table.key(name));
            let comment = comment.and_then(|key| key.leaf_decor().prefix()?.as_str());
            let lines = comment.unwrap_or_default().lines();
            let help: Vec<_> = lines.filter_map(|line| line.strip_prefix("# ")).collect();
            let (value, domain) = match value {
                Value::Float(share) => (share.value().to_string(), Domain::Share),
                Value::String(order) => {
                    (order.into_value(), Domain::Choice(Order::ALL.map(Order::name).into()))
                }
                Value::Boolean(flag) => {
                    (flag.value().to_string(), Domain::Choice(vec!["true", "false"]))
                }
                count => (count.to_string(), Domain::Count),
            };
            Setting { key: key.to_owned(), value, help: help.join(" "), domain }
        };
        let command = |number: usize| Setting {
            key: format!("commands.{number}"),
            value: self.commands[number].name().to_owned(),
            help: self.commands[number].help().to_owned(),
            domain: Domain::Choice(Command::ALL.iter().map(|command| command.name()).collect()),
        };
        self.values()
            .filter(|(key, _)| !STARTING_KEYS.contains(key))
            .map(rule)
            .chain((0..self.length()).map(command))
            .collect()
    }
}
