//! What a pattern file says besides its cells, in the ways of all the formats.

use std::io::Write;

use anyhow::{Context, Result, bail, ensure};
use num_bigint::{BigInt, BigUint};
use pondlife_io::quoted;

use crate::rule::Rule;
use crate::universe::{Options, Universe};

const MAX_COMMENTS: usize = 100_000;
/// Enough for any coordinate or generation that a universe can have.
const MAX_DIGITS: usize = 1300;
const TAGS: [(&str, &str); 2] = [("#N ", "Name: "), ("#O ", "Author: ")];

#[derive(Default)]
pub(super) struct Header {
    pub comments: Vec<String>,
    pub generation: BigUint,
    /// Where the file's first cell goes.
    pub position: Option<(BigInt, BigInt)>,
    /// Whether the cells come with their own coordinates.
    pub is_placed: bool,
    /// What an RLE header claims.
    pub size: Option<(i64, i64)>,
    rule: Option<String>,
}

impl Header {
    /// Takes in a trimmed line if it is a comment, and says whether it was.
    pub fn read_comment(&mut self, line: &str) -> Result<bool> {
        let Some(text) = line.strip_prefix(['#', '!']) else { return Ok(false) };
        if let Some(fields) = text.strip_prefix("CXRLE") {
            fields.split_whitespace().try_for_each(|field| self.read_field(field))?;
            return Ok(true);
        }
        let (tag, rest) =
            text.split_once(char::is_whitespace).map_or((text, ""), |(tag, rest)| (tag, rest));
        let (is_hash, value) = (line.starts_with('#'), rest.trim());
        match tag {
            "P" | "R" if is_hash && pair::<BigInt>(value).is_some() => {
                self.position = self.position.take().or(pair(value));
            }
            "R" | "r" if is_hash && !value.is_empty() => self.rule = Some(value.to_owned()),
            "G" if is_hash && number::<BigUint>(value).is_some() => {
                self.generation = number(value).unwrap_or_default()
            }
            "Life" | "FRAMES" | "FRAME" if is_hash => {}
            "N" if is_hash && value.is_empty() => {}
            "C" | "c" | "D" if is_hash => self.add_comment(rest)?,
            _ if !is_hash && self.rule.is_none() && named_rule(text).is_some() => {
                self.rule = named_rule(text).map(String::from);
            }
            _ => {
                let tagged = TAGS
                    .iter()
                    .find_map(|(tag, label)| Some(format!("{label}{}", line.strip_prefix(tag)?)));
                self.add_comment(
                    tagged.as_deref().unwrap_or(text.strip_prefix(' ').unwrap_or(text)),
                )?;
            }
        }
        Ok(true)
    }

    pub fn add_comment(&mut self, text: &str) -> Result<()> {
        ensure!(
            self.comments.len() < MAX_COMMENTS,
            "there are more than 100,000 lines of comments"
        );
        self.comments.push(text.to_owned());
        Ok(())
    }

    fn read_field(&mut self, field: &str) -> Result<()> {
        let malformed = || format!("{} is not like Pos=-3,12 or Gen=100", quoted(field));
        match field.split_once('=') {
            Some(("Pos", value)) => self.position = Some(pair(value).with_context(malformed)?),
            Some(("Gen", value)) => {
                self.generation = number(&value.replace(',', "")).with_context(malformed)?
            }
            _ => {}
        }
        Ok(())
    }

    /// Takes in a trimmed line if it is like `x = 3, y = 3, rule = B3/S23`, and says whether it was.
    pub fn read_size(&mut self, line: &str) -> Result<bool> {
        let after_x = line.strip_prefix(['x', 'X']).map(str::trim_start);
        if self.size.is_some() || !after_x.is_some_and(|rest| rest.starts_with('=')) {
            return Ok(false);
        }
        let lower = line.to_ascii_lowercase();
        let (sizes, rule) = line.split_at(lower.find("rule").unwrap_or(line.len()));
        self.rule = rule
            .split_once('=')
            .map(|(_, rule)| rule.trim().to_owned())
            .filter(|rule| !rule.is_empty())
            .or(self.rule.take());
        let words = sizes
            .split(|c: char| c.is_whitespace() || ",=".contains(c))
            .filter(|word| !word.is_empty());
        let words: Vec<_> = words.take(20).collect();
        let malformed = || format!("{} is not like x = 3, y = 3, rule = B3/S23", quoted(line));
        let ["x" | "X", width, "y" | "Y", height, ref others @ ..] = words[..] else {
            bail!(malformed())
        };
        // Anything else might be a mistyped rule, but for the keys of programs that place their view.
        let is_harmless = |field: &[&str]| ["h", "v", "skip", "fps", "color"].contains(&field[0]);
        ensure!(
            others.chunks(2).all(is_harmless) && (rule.is_empty() || rule.contains('=')),
            malformed()
        );
        let side = |text| number::<BigUint>(text).map(|side| side.try_into().unwrap_or(i64::MAX));
        self.size = Some(side(width).zip(side(height)).with_context(malformed)?);
        Ok(true)
    }

    /// Whether the cells have the states of LifeHistory, in which the odd ones are alive.
    pub fn is_history(&self) -> bool {
        self.rule.as_ref().is_some_and(|rule| rule.to_lowercase().starts_with("lifehistory"))
    }

    /// Whether a cell in this state is alive.
    pub fn is_alive(&self, state: u32) -> Result<bool> {
        match state {
            0 | 1 => Ok(state == 1),
            2..6 if self.is_history() => Ok(state % 2 == 1),
            6 if self.is_history() => bail!(
                "LifeHistory's state 6, a boundary, changes the evolution, so this is not Life"
            ),
            _ => bail!("a cell is in state {state}, and only two states are supported"),
        }
    }

    /// The rule that was asked for, or else the file's, or else Life.
    pub fn rule(&self, options: &Options) -> Result<Rule> {
        match (&options.rule, &self.rule) {
            (Some(rule), _) => Ok(rule.clone()),
            (None, Some(rule)) if self.is_history() => {
                format!("Life{}", &rule["LifeHistory".len()..]).parse()
            }
            (None, Some(rule)) => rule.parse(),
            (None, None) => Ok(Rule::default()),
        }
    }
}

/// The rule in a comment such as `Rule: B36/S23 (HighLife)`.
fn named_rule(comment: &str) -> Option<&str> {
    let (label, rest) = comment.split_once(':')?;
    label.trim().eq_ignore_ascii_case("rule").then(|| rest.split('(').next().unwrap_or(rest).trim())
}

fn number<T: std::str::FromStr>(text: &str) -> Option<T> {
    (text.len() <= MAX_DIGITS).then(|| text.parse().ok()).flatten()
}

/// Two whole numbers, with spaces or a comma between.
pub(super) fn pair<T: std::str::FromStr>(text: &str) -> Option<(T, T)> {
    let (first, second) = text.trim().split_once([' ', '\t', ','])?;
    Some((number(first)?, number(second.trim_start_matches([' ', '\t', ',']))?))
}

impl Universe {
    /// Writes each comment after `mark`; after `#C `, a name and an author get their own tags.
    pub(super) fn write_comments(&self, mark: &str, out: &mut impl Write) -> Result<()> {
        for line in self.comments.iter().flat_map(|comment| comment.split(['\r', '\n'])) {
            let tagged =
                TAGS.iter().find_map(|(tag, label)| Some((*tag, line.strip_prefix(label)?)));
            let (mark, text) = tagged.filter(|_| mark == "#C ").unwrap_or((mark, line));
            writeln!(out, "{}", format!("{mark}{text}").trim_end())?;
        }
        Ok(())
    }
}

/// A text's lines, however they end, with a count of those read.
#[derive(Clone)]
pub(super) struct Lines<'a> {
    rest: &'a str,
    pub number: u64,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        // DOS editors end a file with Ctrl-Z.
        Self { rest: text.trim_end_matches('\x1a'), number: 0 }
    }

    /// The next line that is neither blank nor a comment, trimmed.
    pub fn next_data(&mut self) -> Option<&'a str> {
        self.map(str::trim).find(|line| !line.is_empty() && !line.starts_with(['#', '!']))
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = &'a str;

    #[inline]
    fn next(&mut self) -> Option<&'a str> {
        if self.rest.is_empty() {
            return None;
        }
        let (line, rest) = self.rest.split_at(
            memchr::memchr2(b'\n', b'\r', self.rest.as_bytes()).unwrap_or(self.rest.len()),
        );
        self.rest = rest.strip_prefix("\r\n").or(rest.get(1..)).unwrap_or_default();
        self.number += 1;
        Some(line)
    }
}
