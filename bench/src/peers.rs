//! Running pondlife and its peers on a pattern file, each as a process of its own.

use std::io::Read;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use pondlife_life::{Format, Options, Universe};
use tempfile::NamedTempFile;

/// The cap that pondlife and bgolly both get where they are compared under one.
pub const MEGABYTES: u32 = 4000;

pub struct Outcome {
    pub seconds: f64,
    pub population: String,
}

/// The whole process, from the `pondlife` that was built with this program.
pub fn pondlife(file: &Path, power: u32, options: &[&str]) -> Result<Outcome> {
    let program = std::env::current_exe()?
        .with_file_name(format!("../pondlife{}", std::env::consts::EXE_SUFFIX));
    let mut command = Command::new(program);
    command
        .args(["life", "run", "--json", "--gens", &format!("2^{power}")])
        .args(options)
        .arg(file);
    let (seconds, output) = timed(&mut command, f64::INFINITY)?.context("pondlife failed")?;
    let json: serde_json::Value = serde_json::from_str(&output)?;
    Ok(Outcome {
        seconds,
        population: json["population"].as_str().context("no population")?.to_owned(),
    })
}

/// The whole process, with the better of its two algorithms. `None` if neither can do it in `limit`.
pub fn bgolly(file: &Path, power: u32, mut limit: f64) -> Result<Option<Outcome>> {
    let (generations, mut best) = ((1u64 << power).to_string(), None);
    // QuickLife cannot read macrocell, and HashLife cannot run B0.
    let copy =
        file.to_string_lossy().contains(".mc").then(|| converted(file, ".rle").ok()).flatten();
    for (algorithm, file) in
        [("HashLife", file), ("QuickLife", copy.as_ref().map_or(file, |copy| copy.path()))]
    {
        let mut command = Command::new("bgolly");
        command.args([
            "-a",
            algorithm,
            "-M",
            &MEGABYTES.to_string(),
            "-m",
            &generations,
            "-i",
            &generations,
        ]);
        if let Some((seconds, output)) = timed(command.arg(file), limit)? {
            let last = output.lines().filter_map(|line| line.split_once(": ")).next_back();
            let population = last.context("bgolly printed no population")?.1.replace(',', "");
            (limit, best) = (seconds, Some(Outcome { seconds, population }));
        }
    }
    Ok(best)
}

fn converted(file: &Path, ending: &str) -> Result<NamedTempFile> {
    let universe = Universe::read(&std::fs::read(file)?, &Options::default())?;
    ensure!(ending == ".mc" || universe.population() < 20_000_000u32.into(), "too large to list");
    let mut copy = tempfile::Builder::new().suffix(ending).tempfile()?;
    universe.write(Format::of(copy.path())?, &mut copy)?;
    Ok(copy)
}

/// Stepping alone, without start-up, compiling or reading. `None` if it takes over `limit`.
pub fn lifelib(python: &Path, file: &Path, power: u32, limit: f64) -> Result<Option<Outcome>> {
    let (mut command, file) = (Command::new(python), converted(file, ".mc")?);
    command
        .args(["-c", include_str!("../lifelib_run.py")])
        .arg(file.path())
        .args([power, MEGABYTES].map(|n| n.to_string()));
    let Some((_, output)) = timed(&mut command, limit)? else { return Ok(None) };
    let (seconds, population) = output
        .lines()
        .last()
        .and_then(|line| line.split_once(' '))
        .context("lifelib printed nothing")?;
    Ok(Some(Outcome { seconds: seconds.parse()?, population: population.to_owned() }))
}

/// The seconds that a program took and what it printed, unless it failed or passed `limit`.
fn timed(command: &mut Command, limit: f64) -> Result<Option<(f64, String)>> {
    let start = Instant::now();
    let name = command.get_program().display().to_string();
    let mut child = command
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .with_context(|| format!("cannot start {name}"))?;
    let (mut pipe, (sender, receiver)) =
        (child.stdout.take().context("no pipe")?, std::sync::mpsc::channel());
    std::thread::spawn(move || {
        let mut output = String::new();
        sender.send(pipe.read_to_string(&mut output).map(|_| output))
    });
    let Ok(output) = receiver.recv_timeout(Duration::from_secs_f64(limit.min(1e6))) else {
        child.kill()?;
        child.wait()?;
        return Ok(None);
    };
    Ok(child.wait()?.success().then_some((start.elapsed().as_secs_f64(), output?)))
}
