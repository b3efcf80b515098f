//! The bots that a world starts with.

use std::fmt;
use std::path::Path;

use anyhow::{Context, Result, bail};
use pondlife_io::{open_input, unknown};
use toml_edit::{TableLike, Value};

use super::fraction::Fraction;
use super::rules::{Rules, amount};
use super::value::{fraction, integer, single, text, walk};
use crate::bot::{Bot, Vitals};
use crate::genome::{GENES, Genome};
use crate::habitat::Size;

/// One `[[founders]]` block.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Founder {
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

impl Founder {
    /// `count` bots in random places.
    pub(super) fn scattered(genome: Genome, count: u32) -> Self {
        Self { genome: Some(genome), bot: default_bot(), placing: Placing::Scattered(count) }
    }

    /// Genome files are found from `folder`. With none, a founder may not name one.
    pub(super) fn read(
        table: &dyn TableLike,
        rules: &Rules,
        folder: Option<&Path>,
    ) -> Result<Self> {
        let fill = table.get("fill").and_then(|fill| read_gene(fill.as_value()?).ok());
        let (mut genomes, mut count) = (Vec::new(), None);
        let (mut x, mut y) = (Vec::new(), Vec::new());
        let mut bot = default_bot();
        walk(table, &mut |key, item| {
            let value = single(key, item)?;
            let cells = || integer(value, 0..=Size::MAX_SIDE - 1).map(Coordinate::Cells);
            let share = || fraction(value).map(Coordinate::Share);
            let read = match key {
                "genome" => read_genome(value, fill, rules).map(|read| genomes.push(read)),
                "file" => read_file(value, rules, folder).map(|read| genomes.push(Some(read))),
                "fill" => read_gene(value).map(drop),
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
        let [genome] = genomes[..] else {
            bail!("a founder needs a `genome` (numbers, a program or \"random\") or else a `file`");
        };
        Ok(Self { genome, bot, placing })
    }
}

fn default_bot() -> Bot {
    Bot::founder(990, 0, 0)
}

/// A list of numbers or a text, or `None` for "random".
fn read_genome(value: &Value, fill: Option<u8>, rules: &Rules) -> Result<Option<Genome>> {
    let text = match value.as_array() {
        Some(list) => list.iter().map(|gene| Ok(format!("{} ", read_gene(gene)?))).collect(),
        None => text(value).map(str::to_owned),
    }?;
    let is_random = text.trim().eq_ignore_ascii_case("random");
    (!is_random).then(|| Genome::assemble_over(&text, fill, rules)).transpose()
}

fn read_file(value: &Value, rules: &Rules, folder: Option<&Path>) -> Result<Genome> {
    let folder = folder.context(
        "only a world opened by its path can name other files; put the program in `genome` instead",
    )?;
    let path = folder.join(text(value)?);
    Genome::read(open_input(&path)?, rules).with_context(|| path.display().to_string())
}

fn read_gene(value: &Value) -> Result<u8> {
    integer(value, 0..=(GENES - 1) as u8)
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

/// The block as a world file has it.
impl fmt::Display for Founder {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "[[founders]]")?;
        match self.genome.as_ref().map(Genome::genes) {
            None => writeln!(out, "genome = \"random\"")?,
            Some(genes) => {
                let fill = genes[GENES - 1];
                let listed =
                    genes.iter().rposition(|&gene| gene != fill).map_or(1, |last| last + 1);
                let listed: Vec<_> = genes[..listed].iter().map(u8::to_string).collect();
                writeln!(out, "genome = \"{}\"\nfill = {fill}", listed.join(" "))?;
            }
        }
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
