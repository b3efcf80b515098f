//! The bots that a world starts with.

use std::fmt;

use anyhow::{Context, Result, bail, ensure};
use pondlife_io::{quoted, unknown};
use toml_edit::{TableLike, Value};

use super::fraction::Fraction;
use super::rules::amount;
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

const KEYS: [&str; 10] =
    ["genome", "fill", "x", "y", "across", "down", "count", "energy", "minerals", "facing"];

impl Founder {
    pub(super) fn read(table: &dyn TableLike) -> Result<Self> {
        let (mut genes, mut fill, mut count) = (None, None, None);
        let (mut x, mut y) = (Vec::new(), Vec::new());
        let mut bot = Bot::founder(990, 0, 0);
        walk(table, &mut |key, item| {
            let value = single(key, item)?;
            let cells = || integer(value, 0..=Size::MAX_SIDE - 1).map(Coordinate::Cells);
            let share = || fraction(value).map(Coordinate::Share);
            let read = match key {
                "genome" => read_genes(value).map(|read| genes = Some(read)),
                "fill" => read_gene(value).map(|read| fill = Some(read)),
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
        let genes = genes.context("a founder needs a `genome`: numbers, or \"random\"")?;
        let genome = genes.map(|genes: Vec<u8>| {
            let length = genes.len();
            ensure!(length <= GENES, "the genome has {length} numbers; the most is {GENES}");
            ensure!(
                length == GENES || fill.is_some(),
                "the genome has {length} of its {GENES} numbers; add the rest, or a `fill` for them"
            );
            Ok(Genome::new(&genes, fill.unwrap_or(0)).expect("each gene was checked"))
        });
        Ok(Self { genome: genome.transpose()?, bot, placing })
    }
}

/// The numbers of a list or a string, or `None` for "random".
fn read_genes(value: &Value) -> Result<Option<Vec<u8>>> {
    if let Some(list) = value.as_array() {
        return list.iter().map(read_gene).collect::<Result<_>>().map(Some);
    }
    let text = text(value)?;
    if text.trim().eq_ignore_ascii_case("random") {
        return Ok(None);
    }
    let words = text.split(|c: char| c.is_whitespace() || c == ',').filter(|word| !word.is_empty());
    let gene = |word: &str| match word.parse::<i64>() {
        Ok(number) => read_gene(&number.into()),
        Err(_) => bail!("{} is not a number; write numbers, or \"random\"", quoted(word)),
    };
    words.map(gene).collect::<Result<_>>().map(Some)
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
