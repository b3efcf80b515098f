//! What is on show: a pond or a Life pattern, and what the lab needs of either.

use std::io::Write;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail};
use pondlife_bots::{BUILT_IN, Settings, Size, World};
use pondlife_io::{fresh_seed, parse_count, parse_size, unknown};
use pondlife_lab::{Source, Study};
use pondlife_life::card::Card;
use pondlife_life::{LIBRARY, Named, Options, Universe};

use crate::lab::Attendant;
use crate::life::LifeSession;
use crate::pond::PondSession;
use crate::protocol::{Answer, Errand, Request};
use crate::scene::{Canvas, Parts};
use crate::sights::SIGHTS;

/// Life's starts that are no pattern, and a line on each.
pub(crate) const BOARDS: [(&str, &str); 2] =
    [("life", "An empty plane to draw on"), ("soup", "Random cells on a board that wraps round")];

/// A world or pattern, ready to be shown.
pub struct Exhibit(pub(crate) Box<dyn Session>);

/// A universe, with all that pages have chosen about it.
pub(crate) trait Session: Send {
    /// The steps a second that it starts at, and whether it starts by playing.
    fn pace(&self) -> (f64, bool);

    /// Does what a page asks. An error leaves the world as it was.
    fn handle(&mut self, request: Request) -> Result<Answer>;

    /// The long job in hand, which goes on whether or not it is playing.
    fn errand(&self) -> Option<Errand>;

    /// Stops where it has got to.
    fn halt(&mut self);

    /// Works for a moment on its errand, or else on up to `steps` steps.
    fn play(&mut self, steps: u64, attendant: &mut Attendant) -> Result<Played>;

    /// Takes a still, and brings the parts up to date: costly ones only now and then, unless it
    /// `is_at_rest`.
    fn describe(
        &mut self,
        parts: &mut Parts,
        is_at_rest: bool,
        is_colour_blind: bool,
    ) -> Result<Canvas>;

    /// Whether discarding it would lose something.
    fn is_unsaved(&self) -> bool;

    /// The stem and ending for a file of it. Life can be `as_text`, in RLE.
    fn file_name(&self, as_text: bool) -> (String, &'static str);

    /// Goes on to the furthest that it has been, and says whether it had been wound back.
    fn latest(&mut self) -> Result<bool> {
        Ok(false)
    }

    /// Writes that file.
    fn save(&mut self, as_text: bool, file: &mut dyn Write) -> Result<()>;
}

/// What came of [`Session::play`].
#[derive(Default)]
pub(crate) struct Played {
    pub steps: u64,
    /// Why playing should pause.
    pub news: Option<String>,
}

impl Exhibit {
    /// A pond, under the name of its file or its built-in name.
    pub fn pond(name: &Path, study: Study) -> Result<Self> {
        Ok(Self(Box::new(PondSession::new(title(name), study)?)))
    }

    /// The contents of a pattern file, to be played on a card if there is one.
    pub fn pattern(name: &Path, bytes: &[u8], card: Option<Arc<dyn Card>>) -> Result<Self> {
        Self::life(name, Universe::read(bytes, &life_options())?, false, card)
    }

    fn life(
        name: &Path,
        mut universe: Universe,
        is_built_in: bool,
        card: Option<Arc<dyn Card>>,
    ) -> Result<Self> {
        card.into_iter().try_for_each(|card| universe.move_to(card))?;
        Ok(Self(Box::new(LifeSession::new(title(name), universe, is_built_in)?)))
    }

    /// Whether a name is that of a built-in pattern, or of a board.
    pub fn is_built_in_life(name: &str) -> bool {
        BOARDS.iter().any(|(board, _)| *board == name) || Named::spelt_by(name).is_ok()
    }

    /// A built-in pattern or board, likewise.
    pub fn built_in_life(name: &str, card: Option<Arc<dyn Card>>) -> Result<Self> {
        let options = life_options();
        let universe = match (name, Named::spelt_by(name)) {
            ("life", _) => Universe::from_cells([], &options)?,
            ("soup", _) => {
                let options = Options { rule: Some("B3/S23:T320,176".parse()?), ..options };
                Universe::soup((320, 176), 0.35, fresh_seed()?, &options)?
            }
            (_, Ok(file)) => Universe::read(file.as_bytes(), &options)?,
            (_, Err(_)) => {
                let names = BUILT_IN.iter().chain(&BOARDS).map(|(name, _)| *name);
                let names = names.chain(LIBRARY.iter().map(|named| named.name));
                bail!(unknown("file, built-in world or pattern", name, names))
            }
        };
        Self::life(name.as_ref(), universe, true, card)
    }

    /// What a page picks from the gallery, with the size and seed as typed. It reads no file.
    pub(crate) fn built_in(name: &str, size: &str, seed: &str) -> Result<Self> {
        if let Some(sight) = SIGHTS.iter().find(|sight| sight.name == name) {
            return Ok(Self(Box::new(PondSession::of_sight(sight)?)));
        } else if BUILT_IN.iter().all(|(world, _)| *world != name) {
            return Self::built_in_life(name, None);
        }
        let mut settings = Settings::built_in(name)?;
        if !size.trim().is_empty() {
            let (width, height) = parse_size(size)?;
            settings.resize(Size::new(width, height)?);
        }
        let seed = if seed.trim().is_empty() { fresh_seed() } else { parse_count(seed) }?;
        Self::pond(name.as_ref(), Study::new(World::new(settings, seed)?))
    }

    /// What a page uploads. The name is only a name, and the contents may name no other file.
    pub(crate) fn upload(name: &Path, bytes: &[u8]) -> Result<Self> {
        if !Source::is_held_by(bytes, name) {
            return Self::pattern(name, bytes, None);
        }
        Self::pond(name, Source::from_bytes(bytes, name)?.into_study(fresh_seed()?)?)
    }
}

/// Life looks up often enough for controls to answer at once.
pub(crate) fn life_options() -> Options {
    Options { slice: Some(Duration::from_millis(25)), ..Options::default() }
}

fn title(name: &Path) -> String {
    name.file_prefix().unwrap_or_default().to_string_lossy().chars().take(80).collect()
}

/// A file's stem from a title and a moment, safe in any folder and shell. It replaces the moment
/// of an earlier save, so that names do not grow.
pub(crate) fn stem(title: &str, moment: &str) -> String {
    let title = title.split("-at-").next().unwrap_or_default();
    let safe = title.chars().take(40).map(|c| if c.is_alphanumeric() { c } else { '-' });
    let safe: String = safe.collect();
    let moment =
        if moment.len() > 20 { format!("1e{}", moment.len() - 1) } else { moment.to_owned() };
    format!(
        "{}-at-{moment}",
        Some(safe.trim_matches('-')).filter(|safe| !safe.is_empty()).unwrap_or("world")
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_name_is_plain_whatever_the_title() {
        assert_eq!(stem("../a b/$(c)", "7"), "a-b---c-at-7");
        assert_eq!(stem("pond-at-7", &"9".repeat(300)), "pond-at-1e299");
        assert_eq!(stem("--", "0"), "world-at-0");
    }
}
