//! The census and `identify`: their speed, and their answers against other people's.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use pondlife_io::{Shard, decode_text, grouped};
use pondlife_life::{Census, Identity, Kind, Named, Options, Rule, Surveyors, Universe};
use rayon::prelude::*;
use regex_lite::Regex;

use crate::accept::resident;
use crate::{heading, on_threads};

/// The share of stated periods and speeds that must be found. Some comments speak of a part of the
/// pattern, or of a period that its output has and its engine has not.
const AGREEMENT: f64 = 0.95;

fn census(root: &str, rule: &str, soups: u64) -> Result<(Census, f64)> {
    let (rule, start): (Rule, _) = (rule.parse()?, Instant::now());
    let (mut census, mut surveyors) = (Census::new(root, &rule), Surveyors::new(&rule)?);
    while census.soups < soups {
        census.advance(&mut surveyors, Shard::default(), soups, Duration::from_millis(250));
    }
    Ok((census, soups as f64 / start.elapsed().as_secs_f64()))
}

pub fn run() -> Result<()> {
    heading("rule | soups | a second, 1 thread | 2 threads | ratio");
    for (rule, soups) in [
        ("B3/S23", 200_000),
        ("B36/S23", 10_000),
        ("B3678/S34678", 100_000),
        ("B3/S2-i34q", 10_000),
    ] {
        let [(one, slow), (two, fast)] = [
            on_threads(1, || census("bench", rule, soups))?,
            on_threads(2, || census("bench", rule, soups))?,
        ];
        ensure!(one == two, "the counts depend on the threads");
        println!(
            "| {rule} | {} | {} | {} | {:.2} |",
            grouped(soups),
            grouped(slow.round()),
            grouped(fast.round()),
            fast / slow
        );
    }

    heading("identify | ms");
    for (name, answer) in [
        ("cheshire-cat", 7),
        ("r-pentomino", 1103),
        ("acorn", 5206),
        ("diehard", 130),
        ("gosper-gun", 30),
        ("puffer-train", 140),
    ] {
        let start = Instant::now();
        let found = Universe::read(Named::find(name)?.file().as_bytes(), &Options::default())?
            .identify(Identity::LIMIT, &mut |_| true)?;
        ensure!(found.settles_at.or(found.period) == Some(answer), "{name}: {found:?}");
        println!("| {name} | {:.1} |", start.elapsed().as_secs_f64() * 1e3);
    }

    heading("soups | resident MB");
    let (mut census, mut surveyors) =
        (Census::new("memory", &Rule::default()), Surveyors::new(&Rule::default())?);
    for end in (1..=5).map(|part| part * 200_000) {
        census.advance(&mut surveyors, Shard::default(), end, Duration::MAX);
        println!("| {} | {} |", grouped(census.soups), resident()? / 1_000_000);
    }
    Ok(())
}

pub fn conformance(folder: &Path, files: &BTreeMap<String, Vec<u8>>) -> Result<()> {
    let table = std::fs::read_to_string(folder.join("census-pondlife-10000.tsv"))?;
    let row = |row: &str| {
        row.split_once('\t').and_then(|(code, count)| Some((code.to_owned(), count.parse().ok()?)))
    };
    let mut expected = table
        .lines()
        .skip(1)
        .map(row)
        .collect::<Option<BTreeMap<String, u64>>>()
        .context("a row has no count")?;
    for code in premature()? {
        *expected.get_mut(&code).context("the table lacks a common object")? -= 1;
    }
    let (found, _) = census("pondlife", "B3/S23", 10_000)?;
    ensure!(found.objects == expected, "the census differs: {:?}", found.objects);
    println!("census: all {} kinds of object agree", expected.len());

    let claims = Claims::new()?;
    let check = |(name, bytes): (&String, &Vec<u8>)| {
        let claim = claims.of(&decode_text(bytes))?;
        let found = Universe::read(bytes, &Options::default())
            .and_then(|it| it.identify(Identity::LIMIT, &mut |_| true))
            .ok()?;
        let verdict = (found.kind != Kind::Unknown).then(|| claim.is_met_by(&found));
        if verdict != Some(true) {
            println!(
                "{name}: says {claim:?}; is {:?} of period {:?} at {:?}",
                found.kind, found.period, found.speed
            );
        }
        Some(verdict)
    };
    let verdicts: Vec<_> = files.par_iter().filter_map(check).collect();
    let [agreed, differed, unknown] = [Some(true), Some(false), None]
        .map(|kind| verdicts.iter().filter(|&&verdict| verdict == kind).count());
    println!(
        "stated periods and speeds: {agreed} agree, {differed} differ, {unknown} not found out"
    );
    ensure!(agreed > 0 && agreed as f64 >= AGREEMENT * verdicts.len() as f64, "too few agree");
    Ok(())
}

/// The table counts soup 1168 during a lull of 300 generations, at the end of which a glider and a
/// block destroy each other. These are the objects that it loses then.
fn premature() -> Result<Vec<String>> {
    let objects = |generation: u32| {
        let mut soup = Census::soup("pondlife", 1168, &Options::default())?;
        soup.advance(&generation.into(), &mut |_| true)?;
        anyhow::Ok(Vec::from_iter(
            soup.sightings(None)?.objects.into_iter().filter_map(|seen| seen.identity.apgcode),
        ))
    };
    let mut lost = objects(2700)?;
    for code in objects(3000)? {
        lost.remove(
            lost.iter().position(|other| *other == code).context("soup 1168 gains an object")?,
        );
    }
    Ok(lost)
}

/// What a file's comments say of it.
#[derive(Debug)]
struct Claim {
    periods: Vec<u64>,
    /// Cells, and generations.
    speeds: Vec<(u64, u64)>,
}

struct Claims {
    subject: Regex,
    period: Regex,
    speed: Regex,
}

impl Claims {
    fn new() -> Result<Self> {
        Ok(Self {
            subject: Regex::new(r"(?i)\b(oscillator|spaceship|puffer|gun|rake)\b")?,
            period: Regex::new(r"(?i)\b(?:period[- ]|p)(\d+)\b")?,
            speed: Regex::new(r"\b(\d*)c/(\d+)\b")?,
        })
    }

    fn of(&self, file: &str) -> Option<Claim> {
        let is_prose = |line: &&str| {
            line.starts_with(['#', '!']) && !line.contains("www.") && !line.contains("http")
        };
        let comments = file.lines().filter(is_prose).collect::<Vec<_>>().join(" ");
        let periods: Vec<u64> = self
            .period
            .captures_iter(&comments)
            .filter_map(|found| found[1].parse().ok())
            .collect();
        let speed = |found: regex_lite::Captures| {
            Some((found[1].parse().unwrap_or(1), found[2].parse().ok()?))
        };
        let speeds: Vec<_> = self.speed.captures_iter(&comments).filter_map(speed).collect();
        (self.subject.is_match(&comments) && !(periods.is_empty() && speeds.is_empty()))
            .then_some(Claim { periods, speeds })
    }
}

impl Claim {
    /// A speed is checked only for what moves.
    fn is_met_by(&self, found: &Identity) -> bool {
        let (period, [x, y]) = (found.period.unwrap_or(0), found.displacement.unwrap_or_default());
        let cells = x.unsigned_abs().max(y.unsigned_abs());
        let has_speed = self.speeds.iter().any(|&(far, time)| far * period == cells * time);
        match (self.periods.is_empty(), self.speeds.is_empty() || cells == 0) {
            (true, _) => has_speed,
            (false, is_unstated) => self.periods.contains(&period) && (is_unstated || has_speed),
        }
    }
}
