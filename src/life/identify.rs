//! `pondlife life identify`.

use std::sync::atomic::Ordering::Relaxed;

use anyhow::{Context, Result, ensure};
use pondlife_io::grouped;
use pondlife_life::{Identity, Kind, Rule, Universe, name_of};

use super::pattern::Pattern;
use super::{UniverseArguments, run::watching};
use crate::arguments::{Threads, count};
use crate::{print, terminal};

const EXAMPLES: &str = "\
Examples:
  pondlife life identify acorn
  pondlife life identify xq4_6frc --json
  pondlife life identify mine.rle --limit 1e6";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    pattern: Pattern,
    /// The most generations to wait; a large pattern gets fewer
    #[arg(long, value_name = "N", default_value_t = Identity::LIMIT, value_parser = count::<1, 10_000_000>)]
    limit: u64,
    #[command(flatten)]
    universe: UniverseArguments,
    #[command(flatten)]
    threads: Threads,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let options = arguments.universe.options();
    let bytes = arguments.pattern.bytes(&options)?;
    arguments.threads.install(|| {
        let universe = Universe::read(&bytes, &options).context(arguments.pattern.name())?;
        let (limit, interrupt) = (arguments.limit, terminal::catch_interrupts()?);
        let identity = watching(universe.generation(), &limit.into(), &interrupt, |watch| {
            universe.identify(limit, watch)
        })?;
        print(if arguments.json {
            serde_json::to_string(&identity)?
        } else {
            text(&identity, universe.rule())
        })?;
        ensure!(!interrupt.load(Relaxed), "interrupted");
        Ok(())
    })
}

fn text(identity: &Identity, rule: &Rule) -> String {
    let [period, settles_at, population] =
        [identity.period, identity.settles_at, identity.population]
            .map(|n| grouped(n.unwrap_or(0)));
    let what = match identity.kind {
        Kind::DiesOut => format!("It dies out at generation {settles_at}."),
        Kind::StillLife => format!("It is a still life of {population} cells."),
        Kind::Oscillator => format!("It is an oscillator of period {period}."),
        Kind::Spaceship => format!("It is a spaceship of period {period}."),
        Kind::Settles => format!("It settles at generation {settles_at}, with {population} cells."),
        Kind::Gun => format!("It grows without end, as a gun of period {period}."),
        Kind::Puffer => format!("It grows without end, as a puffer of period {period}."),
        Kind::Grows => format!("It grows without end, by the same in each {period} generations."),
        Kind::Unknown => format!(
            "It was not seen to die, repeat, settle or grow steadily in {} generations. A higher --limit may tell.",
            grouped(identity.generations)
        ),
    };
    let mut lines = vec![what];
    let mut add = |label: &str, text: Option<&str>| {
        lines.extend(text.map(|text| format!("  {label:9}{text}")))
    };
    add("name", identity.name);
    add(
        if identity.kind == Kind::Settles { "becomes" } else { "apgcode" },
        identity.apgcode.as_deref(),
    );
    if let (Some(speed), Some([x, y])) = (&identity.speed, identity.displacement) {
        let way = |cells: i64, back, on| {
            (cells != 0).then(|| format!("{} {}", cells.abs(), if cells < 0 { back } else { on }))
        };
        let ways: Vec<_> =
            way(x, "left", "right").into_iter().chain(way(y, "up", "down")).collect();
        add(
            "speed",
            Some(&format!("{speed}: {} in each {period} generations", ways.join(" and "))),
        );
    }
    let mut objects: Vec<_> = identity.objects.iter().collect();
    objects.sort_by_key(|&(code, count)| (code.starts_with("xq"), !count));
    let is_itself = identity.kind != Kind::Settles && identity.objects.values().sum::<u64>() == 1;
    for (index, &(code, count)) in objects.iter().enumerate().filter(|_| !is_itself) {
        let is_escaping =
            |index: usize| objects[index].0.starts_with("xq") && identity.displacement.is_none();
        if index == 0 || is_escaping(index) != is_escaping(index - 1) {
            lines.push(if is_escaping(index) { "Escaping" } else { "Objects" }.to_owned());
        }
        lines.push(format!(
            "  {:>7}  {:26}  {code}",
            grouped(count),
            name_of(code, rule).unwrap_or_default()
        ));
    }
    lines.join("\n")
}
