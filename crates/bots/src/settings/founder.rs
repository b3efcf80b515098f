//! The bots that a world starts with.

use std::fmt;
use std::path::Path;

use anyhow::{Context, Result, bail};
use pondlife_io::toml::{integer, single, text, walk};
use pondlife_io::{decode_text, open_input, read_limited, unknown};
use toml_edit::{TableLike, Value};

use super::fraction::{Fraction, fraction};
use super::rules::{Rules, amount};
use crate::bot::{Bot, Vitals};
use crate::genome::Genome;
use crate::habitat::Size;
use crate::text::MAX_GENOME_BYTES;

/// One `[[founders]]` block.
#[derive(Clone, Debug)]
pub(crate) struct Founder {
    /// The genome's text and `fill`, as they were given.
    source: (String, Option<u8>),
    /// `None` gives each bot a random genome of its own.
    pub genome: Option<Genome>,
    pub bot: Bot,
    pub placing: Placing,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Placing {
    /// One bot, across and down.
    At(Coordinate, Coordinate),
    /// This many bots, in random empty cells.
    Scattered(u32),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Coordinate {
    Cells(u32),
    /// Follows the world's size.
    Share(Fraction),
}

const KEYS: [&str; 11] =
    ["genome", "file", "fill", "x", "y", "across", "down", "count", "energy", "minerals", "facing"];

impl PartialEq for Founder {
    fn eq(&self, other: &Self) -> bool {
        (self.genome, self.bot, self.placing) == (other.genome, other.bot, other.placing)
    }
}

impl Founder {
    /// Reads the genome again, if its length is not that of the rules.
    pub(super) fn fit(&mut self, rules: &Rules) -> Result<()> {
        if self.genome.is_some_and(|genome| genome.length() != rules.length()) {
            self.genome = assemble(&self.source, rules)?;
        }
        Ok(())
    }

    /// `count` bots in random places.
    pub(super) fn scattered(genome: Genome, count: u32) -> Self {
        Self {
            source: (genome.to_string(), None),
            genome: Some(genome),
            bot: default_bot(),
            placing: Placing::Scattered(count),
        }
    }

    /// Genome files are found from `folder`. With none, a founder may not name one.
    pub(super) fn read(
        table: &dyn TableLike,
        rules: &Rules,
        folder: Option<&Path>,
    ) -> Result<Self> {
        let fill = table.get("fill").and_then(|fill| read_gene(fill.as_value()?, rules).ok());
        let (mut genomes, mut count) = (Vec::new(), None);
        let (mut x, mut y) = (Vec::new(), Vec::new());
        let mut bot = default_bot();
        walk(table, &mut |key, item| {
            let value = single(key, item)?;
            let cells = || integer(value, 0..=Size::MAX_SIDE - 1).map(Coordinate::Cells);
            let share = || fraction(value).map(Coordinate::Share);
            let read = match key {
                "genome" | "file" => read_text(key, value, rules, folder).and_then(|text| {
                    let source = (text, fill);
                    assemble(&source, rules).map(|genome| genomes.push((source, genome)))
                }),
                "fill" => read_gene(value, rules).map(drop),
                "x" => cells().map(|read| x.push(read)),
                "y" => cells().map(|read| y.push(read)),
                "across" => share().map(|read| x.push(read)),
                "down" => share().map(|read| y.push(read)),
                "count" => integer(value, 1..=Size::MAX_AREA).map(|read| count = Some(read)),
                "energy" => amount::<1>(value).map(|read| bot.vitals.energy = read),
                "minerals" => amount::<0>(value).map(|read| bot.vitals.minerals = read),
                "facing" => integer(value, 0..=7).map(|read| bot.vitals.facing = read),
                _ => return Err(unknown("founder setting", key, KEYS)),
            };
            read.with_context(|| key.to_owned())
        })?;
        let placing = match (&x[..], &y[..], count) {
            ([], [], count) => Placing::Scattered(count.unwrap_or(1)),
            (&[x], &[y], None | Some(1)) => Placing::At(x, y),
            ([_], [_], _) => bail!("only one founder fits in a place; remove `count` or the place"),
            _ => {
                bail!("a founder's place needs one of `x` and `across`, and one of `y` and `down`")
            }
        };
        let Ok([(source, genome)]) = <[_; 1]>::try_from(genomes) else {
            bail!("a founder needs a `genome` (numbers, a program or \"random\") or else a `file`");
        };
        Ok(Self { source, genome, bot, placing })
    }
}

fn default_bot() -> Bot {
    Bot::founder(990, 0, 0)
}

/// The text of a `genome`, which may be a list of numbers, or of a `file`.
fn read_text(key: &str, value: &Value, rules: &Rules, folder: Option<&Path>) -> Result<String> {
    match (key, value.as_array()) {
        ("file", _) => {
            let file = open_input(&super::locate(text(value)?, folder)?)?;
            Ok(decode_text(&read_limited(file, MAX_GENOME_BYTES)?).into())
        }
        (_, Some(list)) => {
            list.iter().map(|gene| Ok(format!("{} ", read_gene(gene, rules)?))).collect()
        }
        _ => text(value).map(str::to_owned),
    }
}

/// `None` for "random".
fn assemble((text, fill): &(String, Option<u8>), rules: &Rules) -> Result<Option<Genome>> {
    let is_random = text.trim().eq_ignore_ascii_case("random");
    (!is_random).then(|| Genome::assemble_over(text, *fill, rules)).transpose()
}

fn read_gene(value: &Value, rules: &Rules) -> Result<u8> {
    integer(value, 0..=(rules.length() - 1) as u8)
}

impl Placing {
    pub(crate) fn count(self) -> u32 {
        if let Self::Scattered(count) = self { count } else { 1 }
    }
}

impl Coordinate {
    pub(crate) fn along(self, side: u32) -> u32 {
        match self {
            Self::Cells(line) => line,
            Self::Share(share) => share.along(side),
        }
    }
}

impl Founder {
    /// The block as a world file has it. The genome is as it was given, unless the rules have
    /// since given that another meaning.
    pub(super) fn write(&self, rules: &Rules, out: &mut impl fmt::Write) -> fmt::Result {
        let is_faithful = assemble(&self.source, rules).is_ok_and(|genome| genome == self.genome);
        let (text, fill) = match self.genome {
            Some(genome) if !is_faithful => &(genome.to_string(), None),
            _ => &self.source,
        };
        writeln!(out, "[[founders]]\ngenome = {}", Value::from(text))?;
        fill.iter().try_for_each(|fill| writeln!(out, "fill = {fill}"))?;
        match self.placing {
            Placing::Scattered(count) => writeln!(out, "count = {count}")?,
            Placing::At(x, y) => {
                for (coordinate, cells, share) in [(x, "x", "across"), (y, "y", "down")] {
                    match coordinate {
                        Coordinate::Cells(line) => writeln!(out, "{cells} = {line}")?,
                        Coordinate::Share(part) => writeln!(out, "{share} = {}", part.value())?,
                    }
                }
            }
        }
        let Vitals { energy, minerals, facing, .. } = self.bot.vitals;
        writeln!(out, "energy = {energy}\nminerals = {minerals}\nfacing = {facing}")
    }
}
