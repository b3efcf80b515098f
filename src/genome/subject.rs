//! Finding the genome that a user names.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use pondlife_bots::{Genome, Occupant, Rules};
use pondlife_io::{open_input, parse_count};
use pondlife_lab::{Source, Study, varieties};

use crate::arguments::bad_usage;

#[derive(clap::Args)]
pub struct Subject {
    /// A genome file, - for standard input, its numbers in quotes, or a world or save
    genome: PathBuf,
    /// The cell of the bot [default: in a world, one with the commonest genome]
    #[arg(long, value_name = "X,Y", value_parser = place)]
    pub at: Option<(u32, u32)>,
    /// The world whose commands and rules a genome file is read by [default: pond]
    #[arg(long, value_name = "WORLD")]
    world: Option<PathBuf>,
}

/// A genome, and the world whose rules it lives by.
pub struct Specimen {
    pub study: Study,
    pub genome: Genome,
    /// Where a bot has it, if it was found in that world.
    pub cell: Option<u32>,
}

pub fn place(text: &str) -> Result<(u32, u32)> {
    let (x, y) = text.split_once(',').context("write it like 120,40")?;
    Ok((parse_count(x)?, parse_count(y)?))
}

impl Subject {
    pub fn named(name: &Path, at: Option<(u32, u32)>) -> Self {
        Self { genome: name.to_owned(), at, world: None }
    }

    pub fn find(&self) -> Result<Specimen> {
        let (name, is_world) = (self.genome.display(), is_world(&self.genome));
        ensure!(
            !is_world || self.world.is_none(),
            bad_usage(anyhow!("{name} has its own rules; remove --world"))
        );
        let study = open(if is_world { Some(&self.genome) } else { self.world.as_deref() })?;
        let (world, size) = (study.world(), study.world().size());
        if let Some((x, y)) = self.at {
            let is_inside = x < size.width() && y < size.height();
            ensure!(is_inside, bad_usage(anyhow!("--at {x},{y} is outside the {size} world")));
        }
        if !is_world {
            return Ok(Specimen {
                genome: read(&self.genome, world.habitat().rules())?,
                study,
                cell: None,
            });
        }
        let cell = self
            .at
            .map(|(x, y)| size.cell(x, y))
            .or_else(|| Some(varieties(world, 1, false).pop()?.cell));
        let cell = cell.with_context(|| format!("{name} has no living bots"))?;
        let genome = world.get(cell).and_then(Occupant::genome).map(|genes| genes.to_genome());
        let genome = genome.with_context(|| {
            format!("{name} has no bot at that place; `run --ticks 0 --bots F.csv` lists them")
        })?;
        Ok(Specimen { study, genome, cell: Some(cell) })
    }

    /// Several genomes, and the one world whose rules they all live by.
    pub fn find_all(names: &[PathBuf], world: Option<&Path>) -> Result<(Study, Vec<Genome>)> {
        let home = open(world.or(names.iter().map(PathBuf::as_path).find(|name| is_world(name))))?;
        let rules = home.world().habitat().rules();
        let find = |name: &PathBuf| {
            if !is_world(name) {
                return read(name, rules);
            }
            let Specimen { study, genome, .. } = Self::named(name, None).find()?;
            let own = study.world().habitat().rules();
            let is_understood = own.length() == rules.length()
                && (world.is_some() || own.commands == rules.commands);
            ensure!(
                is_understood,
                "the genomes of {} have other commands or another length; name one --world for all",
                name.display()
            );
            Ok(genome)
        };
        let genomes = names.iter().map(find).collect::<Result<_>>()?;
        Ok((home, genomes))
    }
}

fn is_typed(name: &Path) -> bool {
    let text = name.to_string_lossy();
    text.contains([' ', ',', '\n']) && !text.contains(['.', '/', '\\']) && !name.exists()
}

fn is_world(name: &Path) -> bool {
    name != "-" && !is_typed(name) && Source::is_named_by(name)
}

fn open(name: Option<&Path>) -> Result<Study> {
    Source::open(name.unwrap_or(Path::new("pond")))?.into_study(1)
}

fn read(name: &Path, rules: &Rules) -> Result<Genome> {
    match name {
        _ if name == "-" => Genome::read(std::io::stdin(), rules).context("standard input"),
        _ if is_typed(name) => Genome::assemble(&name.to_string_lossy(), rules),
        _ => Genome::read(open_input(name)?, rules).with_context(|| name.display().to_string()),
    }
}
