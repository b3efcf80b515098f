//! `pondlife life census`.

use std::io::Write;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Result, anyhow, ensure};
use pondlife_io::{Output, Shard, counted, fresh_seed, grouped, quoted};
use pondlife_life::{Census, Rule, Surveyors, name_of};
use pondlife_render::report;

use super::rule;
use crate::arguments::{Claims, Threads, bad_usage, count, file_ending};
use crate::{print, terminal};

const MAX_ROOT_BYTES: usize = 1000;
const MAX_ROWS: usize = 200;

const EXAMPLES: &str = "\
Nothing is sent anywhere. `life soup --root TEXT --number N` writes one of the soups.

Examples:
  pondlife life census --root pondlife --soups 10000 --report census.html
  pondlife life census --root mine --soups 1e8 --shard 1/2 --save 1.json
  pondlife life census --merge 1.json 2.json --csv census.csv";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// Any text; the same root gives the same soups [default: that of --save, or a fresh one]
    #[arg(long, value_name = "TEXT", value_parser = root)]
    root: Option<String>,
    /// How many 16 × 16 soups to count, in all shards together
    #[arg(long, value_name = "N", default_value = "10000", value_parser = count::<0, { Census::MAX_SOUPS }>)]
    soups: u64,
    /// A rule such as B36/S23 or HighLife [default: that of --save, or Life]
    #[arg(long, value_name = "R", value_parser = rule)]
    rule: Option<Rule>,
    /// Count only the Ith of N equal shares of the soups; I may count from 0 or from 1
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Count nothing, but add up the JSON of some shards
    #[arg(long, value_name = "F.json", num_args = 1.., conflicts_with_all = ["root", "soups", "rule", "shard", "save"])]
    merge: Vec<PathBuf>,
    #[command(flatten)]
    threads: Threads,

    /// Keep the counts in this file every few seconds, and go on from it if it is there
    #[arg(long, value_name = "F.json", help_heading = "Outputs")]
    save: Option<PathBuf>,
    /// Write a row for each kind of object
    #[arg(long, value_name = "F.csv", help_heading = "Outputs")]
    csv: Option<PathBuf>,
    /// Write a web page with a picture of each
    #[arg(long, alias = "html", value_name = "F.html", value_parser = file_ending(&["html", "htm"]), help_heading = "Outputs")]
    report: Option<PathBuf>,
    /// Print one JSON object instead of a table
    #[arg(long, help_heading = "Outputs")]
    json: bool,
}

fn root(text: &str) -> Result<String> {
    ensure!(text.len() <= MAX_ROOT_BYTES, "a root has at most {MAX_ROOT_BYTES} bytes");
    Ok(text.to_owned())
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let mut claims = Claims::default();
    arguments.merge.iter().for_each(|input| claims.input(input));
    let save = claims.output("--save", arguments.save.as_ref())?;
    let csv = claims.output("--csv", arguments.csv.as_ref())?;
    let page = claims.output("--report", arguments.report.as_ref())?;
    let (mut census, start) = (begin(arguments)?, Instant::now());
    let rule: Rule = census.rule.parse()?;
    Surveyors::check(&rule).map_err(bad_usage)?;
    let counted = match arguments.merge.is_empty() {
        true => arguments.threads.install(|| Ok(take(&mut census, arguments, save.as_ref())))?,
        false => Ok(()),
    };

    // Whatever stopped the count, what it has reached is worth keeping.
    let mut json = serde_json::to_value(&census)?;
    json["seconds"] = start.elapsed().as_secs_f64().into();
    let printed = print(if arguments.json { json.to_string() } else { table(&census, &rule) });
    let tabled = csv.map(|csv| csv.write(|file| write_csv(&census, &rule, file)));
    let drawn = page.map(|page| {
        page.write(|file| Ok(file.write_all(report::census(&census, &rule)?.as_bytes())?))
    });
    [Some(printed), tabled, drawn, Some(counted)].into_iter().flatten().collect()
}

/// What has been counted before.
fn begin(arguments: &Arguments) -> Result<Census> {
    let saved = arguments.save.iter().filter(|save| save.exists());
    let census = Census::read(
        arguments.merge.iter().chain(saved),
        arguments.root.as_deref(),
        arguments.rule.as_ref(),
    )?;
    let Some(census) = census else {
        let fresh = || {
            fresh_seed().map(|seed| format!("p{seed}")).inspect(|root| {
                terminal::note(format_args!("Root {root}; repeat this census with --root {root}"))
            })
        };
        return Ok(Census::new(
            &arguments.root.clone().map_or_else(fresh, Ok)?,
            &arguments.rule.clone().unwrap_or_default(),
        ));
    };
    let (shard, is_merged) = (arguments.shard.unwrap_or_default(), !arguments.merge.is_empty());
    ensure!(
        is_merged
            || census.counted(shard) == census.soups
                && census.soups <= shard.jobs_below(arguments.soups),
        bad_usage(anyhow!(
            "--save holds {} soups, of another shard or beyond --soups; choose another file",
            grouped(census.soups)
        ))
    );
    Ok(census)
}

fn take(census: &mut Census, arguments: &Arguments, save: Option<&Output>) -> Result<()> {
    let (shard, end, before) = (arguments.shard.unwrap_or_default(), arguments.soups, census.soups);
    let (stop, bar) =
        (terminal::catch_interrupts()?, terminal::progress_bar(census.left(shard, end)));
    census.take(&[shard], end, save, &stop, |census| {
        bar.set_position(census.soups - before);
        bar.set_message(format!(
            "{} soups, {} kinds of object",
            grouped(census.soups),
            grouped(census.objects.len())
        ));
    })?;
    ensure!(
        census.left(shard, end) == 0,
        "interrupted after {} soups; the counts are of those",
        grouped(census.soups)
    );
    Ok(())
}

fn table(census: &Census, rule: &Rule) -> String {
    let (ranking, soups) = (census.ranking(), counted(census.soups, "soup"));
    let objects: u128 = census.objects.values().map(|&count| u128::from(count)).sum();
    let mut lines = vec![format!(
        "{soups} of the root {} under {rule} left {} of {}.",
        quoted(&census.root),
        counted(objects, "object"),
        counted(ranking.len(), "kind")
    )];
    lines.extend(
        (!ranking.is_empty())
            .then(|| format!("\n{:>13}  {:>10}  {:30}  apgcode", "count", "first soup", "name")),
    );
    for &(code, count) in ranking.iter().take(MAX_ROWS) {
        let first = census
            .samples
            .get(code)
            .and_then(|soups| soups.first())
            .map_or(String::new(), u64::to_string);
        lines.push(format!(
            "{:>13}  {first:>10}  {:30}  {}",
            grouped(count),
            name_of(code, rule).unwrap_or_default(),
            code.escape_debug()
        ));
    }
    lines.extend((ranking.len() > MAX_ROWS).then(|| {
        format!("And {} rarer kinds, which --csv lists.", grouped(ranking.len() - MAX_ROWS))
    }));
    lines.extend((!census.longest_lived.is_empty()).then(|| "\nLongest-lived".to_owned()));
    lines.extend(
        census
            .longest_lived
            .iter()
            .map(|it| format!("  soup {:<12} {:>7} generations", it.soup, grouped(it.generations))),
    );
    if census.unsettled > 0 {
        let first: Vec<_> = census.unsettled_soups.iter().map(u64::to_string).collect();
        lines.push(format!(
            "\n{} did not settle within the limits, and so added nothing. The first: {}",
            grouped(census.unsettled),
            first.join(", ")
        ));
    }
    lines.join("\n")
}

fn write_csv(census: &Census, rule: &Rule, file: impl Write) -> Result<()> {
    let mut table = csv::Writer::from_writer(file);
    table.write_record(["apgcode", "name", "count", "first_soup"])?;
    for (code, count) in census.ranking() {
        let first = census
            .samples
            .get(code)
            .and_then(|soups| soups.first())
            .map_or(String::new(), u64::to_string);
        table.write_record([
            &pondlife_io::as_cell(code),
            name_of(code, rule).unwrap_or_default(),
            &count.to_string(),
            &first,
        ])?;
    }
    Ok(table.flush()?)
}
