//! Numbers and names as people type and read them.

use anyhow::{Context, Error, Result, anyhow, ensure};
use num_bigint::BigUint;

/// Counts go up to 2 to this power.
const MAX_COUNT_BITS: u64 = 4096;

/// Reads a count typed as `1000000`, `1_000_000`, `1e6`, `2.5e6` or `2^20`.
pub fn parse_count<T: TryFrom<BigUint>>(text: &str) -> Result<T> {
    let malformed = || {
        let text = quoted(text);
        format!("{text} is not a whole number; write it like 1000000, 1_000_000, 1e6 or 2^20")
    };
    let too_large = || format!("{} is too large", quoted(text));
    ensure!(text.len() as u64 <= MAX_COUNT_BITS, too_large());
    let whole = |digits: &str| digits.parse::<BigUint>().ok().with_context(malformed);
    let power = |base: BigUint, exponent: &str| {
        let exponent = u32::try_from(whole(exponent)?).ok().with_context(too_large)?;
        ensure!(base.bits().saturating_sub(1) * u64::from(exponent) <= MAX_COUNT_BITS, too_large());
        Ok(base.pow(exponent))
    };
    let plain = text.trim().replace('_', "");
    let count = if let Some((base, exponent)) = plain.split_once('^') {
        power(whole(base)?, exponent)?
    } else if let Some((mantissa, exponent)) = plain.split_once(['e', 'E']) {
        let (units, decimals) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let scaled = whole(&format!("{units}{decimals}"))? * power(10u32.into(), exponent)?;
        let divisor = BigUint::from(10u32).pow(decimals.len() as u32);
        ensure!(&scaled % &divisor == BigUint::ZERO, malformed());
        scaled / divisor
    } else {
        whole(&plain)?
    };
    ensure!(check_count(&count).is_ok(), too_large());
    T::try_from(count).ok().with_context(too_large)
}

/// Refuses a count that [`parse_count`] would.
pub fn check_count(count: &BigUint) -> Result<()> {
    let is_most = count.bits() == MAX_COUNT_BITS + 1 && count.count_ones() == 1;
    ensure!(count.bits() <= MAX_COUNT_BITS || is_most, "a count is at most 2^{MAX_COUNT_BITS}");
    Ok(())
}

/// Reads a width and a height typed as `384x192`.
pub fn parse_size(text: &str) -> Result<(u64, u64)> {
    let (width, height) = text
        .split_once(['x', 'X', '×'])
        .with_context(|| format!("{} is not a size; write it like 384x192", quoted(text)))?;
    Ok((parse_count(width)?, parse_count(height)?))
}

/// One of several equal shares of some numbered jobs, typed as `3/8`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    /// What is left of its jobs' numbers, after dividing by the count.
    pub remainder: u64,
    /// How many shards there are.
    pub count: u64,
}

impl Shard {
    /// Whether a job is its own.
    pub fn has(self, job: u64) -> bool {
        job % self.count == self.remainder
    }

    /// How many of the jobs from 0 up to `end` are.
    pub fn jobs_below(self, end: u64) -> u64 {
        end.saturating_sub(self.remainder).div_ceil(self.count)
    }
}

impl std::fmt::Display for Shard {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(
            out,
            "{}/{}",
            if self.remainder == 0 { self.count } else { self.remainder },
            self.count
        )
    }
}

/// All the jobs.
impl Default for Shard {
    fn default() -> Self {
        Self { remainder: 0, count: 1 }
    }
}

/// Shard 0 is the same as the last, so shards may be counted from 0 or from 1.
impl std::str::FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (index, count) = text.split_once('/').context("write it like 3/8")?;
        let (index, count): (u64, u64) = (parse_count(index)?, parse_count(count)?);
        ensure!(count > 0 && index <= count, "there is no shard {index} of {count}");
        Ok(Self { remainder: index % count, count })
    }
}

/// A seed for a run that was given none: short enough to type again, and exact in JSON.
pub fn fresh_seed() -> Result<u64> {
    Ok(getrandom::u32().map_err(|error| anyhow!("cannot draw a seed: {error}"))?.into())
}

/// A whole number with commas between the thousands.
pub fn grouped(number: impl ToString) -> String {
    let text = number.to_string();
    let digits = text.trim_start_matches('-');
    let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
    format!("{}{}", &text[..text.len() - digits.len()], groups.collect::<Vec<_>>().join(","))
}

/// A number and a noun whose plural ends in "s".
pub fn counted(number: impl ToString, noun: &str) -> String {
    let number = grouped(number);
    format!("{number} {noun}{}", if number == "1" { "" } else { "s" })
}

/// A user's text, made safe and short enough for a message.
pub fn quoted(text: &str) -> String {
    const SHOWN: usize = 60;
    let shown: String = text.chars().take(SHOWN).collect();
    let more = if shown.len() < text.len() { "…" } else { "" };
    format!("`{}{more}`", shown.replace(char::is_control, "\u{fffd}"))
}

/// A user's text for a table, with a quote in front if a spreadsheet would take it for a formula.
pub fn as_cell(text: &str) -> String {
    let is_formula =
        text.trim_start().starts_with(['=', '+', '-', '@']) && text.parse::<f64>().is_err();
    if is_formula { format!("'{text}") } else { text.to_owned() }
}

/// The error for a `name` that is none of `known`, with the nearest one that is.
pub fn unknown<S: AsRef<str>>(what: &str, name: &str, known: impl IntoIterator<Item = S>) -> Error {
    let typed = name.chars().take(100).collect::<String>().to_lowercase();
    let likeness = |known: &S| {
        let known = known.as_ref().to_lowercase();
        let last_part = known.rsplit('.').next().unwrap_or_default();
        let like = |text| strsim::normalized_damerau_levenshtein(&typed, text);
        like(&known).max(0.9 * like(last_part)) + 0.3 * strsim::jaro_winkler(&typed, &known)
    };
    let nearest = known.into_iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    let hint = nearest.map(|name| format!("; did you mean `{}`?", name.as_ref()));
    anyhow!("there is no {what} {}{}", quoted(name), hint.unwrap_or_default())
}

/// The one of `choices` that is called `name`.
pub fn choose<T: Copy>(
    what: &str,
    name: &str,
    choices: &[T],
    name_of: impl Fn(T) -> &'static str,
) -> Result<T> {
    let found = choices.iter().copied().find(|&choice| name_of(choice).eq_ignore_ascii_case(name));
    found.ok_or_else(|| unknown(what, name, choices.iter().map(|&choice| name_of(choice))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_are_read_in_every_spelling() {
        for text in ["1000000", "1_000_000", "1e6", "1E6", "0.1e7", "10^6", " 1000^2 "] {
            assert_eq!(parse_count::<u64>(text).unwrap(), 1_000_000, "{text}");
        }
        assert_eq!(parse_count::<u128>("2^100").unwrap(), 1 << 100);
    }

    #[test]
    fn what_is_not_a_count_is_refused() {
        for text in ["", "-1", "1.5", "1.55e1", "1,000", "e6", "2^", "2^64", "9^999999999", "1e-3"]
        {
            assert!(parse_count::<u64>(text).is_err(), "{text}");
        }
    }

    #[test]
    fn thousands_are_grouped() {
        assert_eq!([grouped(0), grouped(999), grouped(-1_234_567)], ["0", "999", "-1,234,567"]);
    }

    #[test]
    fn a_mistyped_name_gets_the_nearest() {
        let known = ["energy.upkeep", "mutation.rate", "width"];
        for (typed, meant) in [("mutaton.rate", 1), ("upkeep", 0), ("Widht", 2)] {
            assert!(unknown("setting", typed, known).to_string().contains(known[meant]), "{typed}");
        }
    }
}
