//! `pondlife completions`.

use anyhow::Result;
use clap::{Arg, Command, ValueHint};
use clap_complete::Shell;
use pondlife_render::ColorMode;

const EXAMPLES: &str = "\
Examples:
  source <(pondlife completions bash)    # in ~/.bashrc
  source <(pondlife completions zsh)     # in ~/.zshrc, after compinit
  pondlife completions fish > ~/.config/fish/completions/pondlife.fish";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The shell that will read it
    shell: Shell,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    // The generator panics if it cannot write, so it is kept from the pipe.
    let (mut script, mut interface) = (Vec::new(), hinted(crate::interface()));
    clap_complete::generate(arguments.shell, &mut interface, "pondlife", &mut script);
    crate::to_standard_output(|out| Ok(out.write_all(&script)?))
}

/// Left alone, shells offer file names for every value, and bash splits them at spaces.
fn hinted(command: Command) -> Command {
    let hint = |argument: Arg| match argument.get_value_hint() {
        _ if !argument.get_action().takes_values() => argument,
        _ if argument.get_id() == "color" => {
            argument.value_parser(ColorMode::ALL.map(ColorMode::name))
        }
        ValueHint::AnyPath => argument.value_hint(ValueHint::FilePath),
        _ => argument.value_hint(ValueHint::Other),
    };
    command.mut_args(hint).mut_subcommands(hinted)
}
