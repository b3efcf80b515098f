//! The arguments that say how a world starts, which `run` and `view` share.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use pondlife_bots::{Genome, Size, World};
use pondlife_io::{fresh_seed, open_input, parse_count, parse_size};
use pondlife_lab::{Source, Study};

use crate::arguments::{Device, bad_usage};

#[derive(clap::Args, Default, PartialEq)]
pub struct Start {
    /// The same seed gives the same history [default: a fresh one, or the save's]
    #[arg(long, value_name = "S", value_parser = parse_count::<u64>)]
    pub seed: Option<u64>,
    /// Width and height in cells, such as 768x384
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: Option<Size>,
    /// Change a setting that `world show` lists; may be repeated
    #[arg(long, value_name = "KEY=VALUE", value_parser = assignment)]
    set: Vec<(String, String)>,
    /// Start from 100 scattered bots with the genome in this file; may be repeated
    #[arg(long, value_name = "F.genome")]
    pub founder: Vec<PathBuf>,
    /// Forget a save's family tree, as --gpu needs
    #[arg(long)]
    no_tree: bool,
}

pub fn size(text: &str) -> Result<Size> {
    let (width, height) = parse_size(text)?;
    Size::new(width, height)
}

pub fn assignment(text: &str) -> Result<(String, String)> {
    let (key, value) = text.split_once('=').context("write it like mutation.rate=0.5")?;
    Ok((key.trim().to_owned(), value.to_owned()))
}

impl Start {
    /// The world that the user called `name`, as these arguments want it.
    pub fn study(&self, source: Source, name: &Path) -> Result<Study> {
        let bad_setting = |error: anyhow::Error| bad_usage(error.context("--set"));
        match source {
            Source::Settings(mut settings) => {
                for (key, value) in &self.set {
                    settings.set(key, value).map_err(bad_setting)?;
                }
                self.size.into_iter().for_each(|size| settings.resize(size));
                let read = |path: &PathBuf| {
                    Genome::read(open_input(path)?, settings.rules())
                        .with_context(|| path.display().to_string())
                };
                let genomes = self.founder.iter().map(read).collect::<Result<Vec<_>>>()?;
                if !genomes.is_empty() {
                    settings.found_with(&genomes);
                }
                let seed = self.seed.map_or_else(fresh_seed, Ok)?;
                World::new(*settings, seed)
                    .map(Study::new)
                    .with_context(|| name.display().to_string())
            }
            Source::Saved(_) if self.size.is_some() => {
                bail!(bad_usage(anyhow!("a saved world keeps its size; remove --size")))
            }
            Source::Saved(_) if !self.founder.is_empty() => {
                bail!(bad_usage(anyhow!("a saved world keeps its founders; remove --founder")))
            }
            Source::Saved(mut study) => {
                if self.no_tree {
                    study.drop_tree();
                }
                study.amend(self.seed, &self.set).map_err(bad_setting)?;
                Ok(*study)
            }
        }
    }
}

/// Puts a world on the graphics card, if the user has asked for that.
pub fn move_to(device: &Device, study: &mut Study, wants_milestones: bool) -> Result<()> {
    ensure!(
        !device.gpu || study.tree().is_none(),
        "the GPU cannot keep a family tree yet; ask for none, and forget a save's with --no-tree"
    );
    device.open()?.map_or(Ok(()), |gpu| study.move_to(gpu, wants_milestones))
}
