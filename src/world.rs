//! `pondlife world`.

use std::path::PathBuf;

use anyhow::Result;
use pondlife_bots::{BUILT_IN, Settings};
use pondlife_lab::Source;

use crate::print;

#[derive(clap::Subcommand)]
pub enum Command {
    /// List the built-in worlds
    List,
    /// Print a world as a commented TOML file, to edit and run
    #[command(after_help = "Examples:\n  pondlife world show pond > mine.toml")]
    Show {
        /// A built-in name, a .toml world file or a .pond save
        #[arg(default_value = "pond")]
        world: PathBuf,
    },
}

pub fn run(command: &Command) -> Result<()> {
    match command {
        Command::List => BUILT_IN.iter().try_for_each(|(name, _)| {
            print(format_args!("{name:12}{}", Settings::built_in(name)?.description()))
        }),
        Command::Show { world } => {
            let file = match Source::open(world)? {
                Source::Settings(settings) => settings.to_toml(),
                Source::Saved(study) => {
                    let world = study.world();
                    let (seed, tick) = (world.first_seed(), world.tick());
                    let how =
                        format!("# With --seed {seed} --ticks {tick}, this repeats the saved run.");
                    format!("{how}\n{}", world.settings().to_toml())
                }
            };
            print(file.trim_end())
        }
    }
}
