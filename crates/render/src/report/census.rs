//! The report of a census of Life's soups.

use anyhow::Result;
use maud::{Html, html};
use pondlife_io::grouped;
use pondlife_life::{Census, Options, Rule, Universe, name_of};

use super::{page, png};
use crate::LifeCamera;

/// The most kinds of object that are shown.
const MAX_SHOWN: usize = 5000;
/// What grows has no one shape, so a soup that makes it is shown at this generation.
const GROWN: u32 = 6000;
/// The most pixels along a picture's side.
const SIDE: u32 = 132;

/// A page with a picture of each object.
pub fn census(census: &Census, rule: &Rule) -> Result<String> {
    let options = Options { rule: Some(rule.clone()), memory: Some(1 << 28), ..Options::default() };
    let soup = |number: u64| Census::soup(&census.root, number, &options);
    let card = |&(code, count): &(&str, u64)| -> Result<Html> {
        let soups = census.samples.get(code).map_or(&[][..], Vec::as_slice);
        let grown = |_| {
            let mut universe = soup(soups.first().copied().unwrap_or(0))?;
            universe.advance(&GROWN.into(), &mut |_| true).map(|_| universe)
        };
        let universe = Universe::read(code.as_bytes(), &options).or_else(grown)?;
        Ok(html! {
            figure {
                (picture(&universe, code)?)
                figcaption {
                    @if let Some(name) = name_of(code, rule) { b { (name) } }
                    code { (code) }
                    span { b { (grouped(count)) } @if let Some(first) = soups.first() { ", first in soup " (first) } }
                }
            }
        })
    };
    let (ranking, quote) =
        (census.ranking(), |text: &str| shell_escape::escape(text.to_owned().into()));
    let same = format!("--root={} --rule {}", quote(&census.root), quote(&census.rule));
    let body = html! {
        h2 { "Objects" }
        @if ranking.len() > MAX_SHOWN { p { "The commonest " (grouped(MAX_SHOWN)) " kinds are shown." } }
        .specimens { @for object in ranking.iter().take(MAX_SHOWN) { (card(object)?) } }
        h2 { "Longest-lived soups" }
        .specimens {
            @for lifespan in &census.longest_lived {
                figure {
                    (picture(&soup(lifespan.soup)?, "The soup")?)
                    figcaption { b { (grouped(lifespan.generations)) " generations" } span { "soup " (lifespan.soup) } }
                }
            }
        }
        @if census.unsettled > 0 {
            h2 { "Unsettled soups" }
            p {
                (grouped(census.unsettled)) " did not settle within the limits, and so added nothing. The first:"
                @for number in &census.unsettled_soups { " " (number) }
            }
        }
        h2 { "To reproduce it" }
        pre {
            @for (shard, counted) in census.shards.iter().filter_map(|(shard, &counted)| Some((shard.parse::<pondlife_io::Shard>().ok()?, counted))) {
                "pondlife life census " (same) " --soups " (counted.saturating_mul(shard.count))
                @if shard.count > 1 { " --shard " (shard) }
                "\n"
            }
            "pondlife life soup " (same) " --number N --out soup.rle"
        }
    };
    let objects = grouped(census.objects.values().map(|&count| u128::from(count)).sum::<u128>());
    let lead = format!(
        "{} soups of 16 × 16 cells under {rule} left {objects} objects of {} kinds.",
        grouped(census.soups),
        grouped(ranking.len())
    );
    Ok(page(&format!("A census of “{}”", census.root), &lead, body))
}

fn picture(universe: &Universe, description: &str) -> Result<Html> {
    let picture = LifeCamera::for_thumbnail(universe.bounds(), SIDE)?.shoot(universe);
    Ok(html! { div { img src=(super::data("image/png", &png(&picture)?)) alt=(description); } })
}
