//! `pondlife view`.

use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;

use anyhow::{Context, Result, anyhow, ensure};
use pondlife_io::{open_input, user_file};
use pondlife_lab::Source;
use pondlife_life::{Options, Universe};
use pondlife_viewer::{Exhibit, Viewer};

use crate::arguments::{Device, Threads, bad_usage};
use crate::start::{Start, move_to};
use crate::{print, terminal};

const EXAMPLES: &str = "\
Stopping it with Ctrl-C saves the world in your data folder.

Examples:
  pondlife view primordial --size 768x384
  pondlife view my.pond
  pondlife view gosper-gun
  pondlife view life --port 8000 --no-open";

#[derive(clap::Args, Default)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A world or a Life pattern: a built-in name, a file, `life` for an empty plane, or - for a
    /// pattern on standard input [default: pond]
    #[arg(value_name = "WORLD|PATTERN")]
    name: Option<PathBuf>,
    /// The port to listen on, on this machine only [default: any free one]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Only print the address; open no browser
    #[arg(long)]
    no_open: bool,
    #[command(flatten)]
    start: Start,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    device: Device,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    arguments.threads.install(|| {
        let name = arguments.name.as_deref().unwrap_or(Path::new("pond"));
        let mut viewer = Viewer::start(exhibit(name, arguments)?, arguments.port.unwrap_or(0))?;
        let stop = terminal::catch_interrupts()?;
        // Closing the terminal must not lose the world either.
        #[cfg(unix)]
        signal_hook::flag::register(signal_hook::consts::SIGHUP, stop.clone())?;
        print(viewer.url())?;
        terminal::note("The laboratory is open at that address. Ctrl-C saves the world and stops.");
        if !arguments.no_open {
            // With no browser to open, the printed address will do.
            let url = viewer.launch_url();
            std::thread::spawn(|| open::that(url));
        }
        viewer.run(&stop);
        terminal::note("Saving…");
        let mut saved = save(&mut viewer);
        if let Err(error) = &saved {
            terminal::note(format_args!(
                "error: {error:#}\nThe world is still running. Download it in the page, then stop again."
            ));
            stop.store(false, Relaxed);
            viewer.run(&stop);
            saved = save(&mut viewer);
        }
        let advice = saved.as_ref().map_or("The world was not saved.".to_owned(), |paths| {
            let leads = ["The world is saved. Resume it with:", "Or from the latest tick that it reached:"];
            let command = |(lead, path): (_, &PathBuf)| {
                format!("{lead}\n  pondlife view {}", shell_escape::escape(path.to_string_lossy()))
            };
            leads.into_iter().zip(paths).map(command).collect::<Vec<_>>().join("\n")
        });
        terminal::note(format_args!("\n{advice}"));
        viewer.close(&advice);
        saved.map(drop)
    })
}

fn exhibit(name: &Path, Arguments { start, device, .. }: &Arguments) -> Result<Exhibit> {
    if Source::is_named_by(name) {
        let mut study = start.study(Source::open(name)?, name)?;
        move_to(device, &mut study, true)?;
        return Exhibit::pond(name, study);
    }
    let card = device.open()?.map(|gpu| gpu as _);
    let read = |file: &mut dyn std::io::Read| {
        Exhibit::pattern(name, &Universe::read_bytes(file, &Options::default())?, card.clone())
    };
    let exhibit = match user_file(name, Exhibit::is_built_in_life) {
        _ if name == "-" => read(&mut std::io::stdin()).context("standard input"),
        Some(path) => read(&mut open_input(path)?).with_context(|| path.display().to_string()),
        None => Exhibit::built_in_life(&name.to_string_lossy(), card.clone()),
    }?;
    let misuse =
        || bad_usage(anyhow!("--seed, --size, --set, --founder and --no-tree are for bot worlds"));
    ensure!(*start == Start::default(), misuse());
    Ok(exhibit)
}

fn save(viewer: &mut Viewer) -> Result<Vec<PathBuf>> {
    let folder = dirs::data_dir().context("there is no data folder to save the world in")?;
    viewer.save_in(&folder.join("pondlife"))
}
