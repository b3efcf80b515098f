//! The codes that apgsearch and Catagolue give objects.
//!
//! A shape is cut into strips of five rows, joined by `z`. Each column of a strip is a digit in base
//! 32, with its top cell lowest. Two blanks are `w`, three `x`, and from four `y` and a digit.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use md5::{Digest, Md5};
use pondlife_io::quoted;

use super::shape::{Orientation, Spot, corners};
use crate::plain::Cell;

/// A longer shape is left out of a code, which then starts `ov_`.
const MAX_LENGTH: usize = 1280;

/// The shortest text of any of these phases in any of these orientations, and of equals the first.
pub(super) fn shape<'p>(
    phases: impl IntoIterator<Item = &'p Vec<Spot>>,
    orientations: &[Orientation],
) -> Option<String> {
    let phases = phases.into_iter().filter(|phase| phase.len() <= 5 * MAX_LENGTH);
    let texts = phases
        .flat_map(|phase| orientations.iter().map(move |&orientation| strips(phase, orientation)));
    texts.filter(|text| text.len() <= MAX_LENGTH).min_by(|a, b| (a.len(), a).cmp(&(b.len(), b)))
}

/// That of something that repeats. A still life is known by its population, and the rest by period.
pub(super) fn of_periodic(
    shape: Option<String>,
    population: u64,
    period: u64,
    moves: bool,
) -> String {
    let kind = match (moves, period) {
        (true, _) => format!("q{period}"),
        (false, 1) => format!("s{population}"),
        (false, _) => format!("p{period}"),
    };
    shape.map_or(format!("ov_{kind}"), |shape| format!("x{kind}_{shape}"))
}

/// That of something that grows steadily, from its populations over four times a multiple of its period.
pub(super) fn of_growth(populations: &[i64]) -> Option<String> {
    let rises = |lag: usize| {
        Vec::from_iter(
            populations.iter().zip(&populations[lag..]).map(|(before, after)| after - before),
        )
    };
    let lags =
        || (1..=populations.len() / 4).filter(|lag| (populations.len() / 4).is_multiple_of(*lag));
    let repeats = |values: &[i64], lag: usize| values[lag..] == values[..values.len() - lag];
    let period = lags().find(|&lag| repeats(&rises(lag), lag))?;
    let beat = lags().find(|&lag| repeats(&rises(period), lag))?;
    let [sum, squares, cubes] = [1, 2, 3].map(|power| {
        rises(beat)[..period].iter().map(|&rise| i128::from(rise).pow(power)).sum::<i128>()
    });
    let hash = u128::from_be_bytes(Md5::digest(format!("{squares}#{cubes}")).into());
    (sum > 0).then(|| format!("yl{period}_{beat}_{sum}_{hash:032x}"))
}

fn strips(cells: &[Spot], orientation: Orientation) -> String {
    let [corner, _] = corners(cells.iter().map(|&cell| orientation.of(cell)));
    let mut columns = BTreeMap::new();
    for cell in cells.iter().map(|&cell| orientation.of(cell) - corner) {
        *columns.entry((cell.y() / 5, cell.x())).or_insert(0) |= 1 << (cell.y() % 5);
    }
    let digit = |value: i32| char::from_digit(value as u32, 36).expect("it is below 36");
    let (mut text, mut strip, mut next) = (String::new(), 0, 0);
    for ((own, x), value) in columns {
        if own > strip {
            text += &"z".repeat((own - strip) as usize);
            (strip, next) = (own, 0);
        }
        let mut blanks = x - std::mem::replace(&mut next, x + 1);
        while blanks >= 4 {
            text.extend(['y', digit(blanks.min(39) - 4)]);
            blanks -= blanks.min(39);
        }
        text += ["", "0", "w", "x"][blanks as usize];
        text.push(digit(value));
    }
    text
}

/// Whether some text is meant as one, though it may be a wrong one.
pub(crate) fn is_apgcode(text: &str) -> bool {
    let Some((prefix, rest)) = text.split_once('_') else { return false };
    let kind = prefix.trim_end_matches(|c: char| c.is_ascii_digit());
    let is_known = ["xs", "xp", "xq", "yl"].contains(&kind) && kind != prefix || prefix == "ov";
    is_known && rest.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// The cells that a code spells.
pub(crate) fn cells_of(code: &str) -> Result<Vec<Cell>> {
    let parts = code.split_once('_').filter(|(prefix, _)| prefix.starts_with('x'));
    let (prefix, shape) = parts.with_context(|| {
        format!("{} names a kind of pattern, but does not spell its cells", quoted(code))
    })?;
    let malformed = || format!("{} is not a whole apgcode", quoted(code));
    let mut digits = shape.chars().map(|c| c.to_digit(36).map(i64::from).with_context(malformed));
    let (mut cells, mut x, mut top) = (Vec::new(), 0, 0);
    while let Some(digit) = digits.next().transpose()? {
        match digit {
            32 | 33 => x += digit - 30,
            34 => x += 4 + digits.next().with_context(malformed)??,
            35 => (x, top) = (0, top + 5),
            _ => {
                cells.extend((0..5).filter(|row| digit >> row & 1 == 1).map(|row| (x, top + row)));
                x += 1;
            }
        }
    }
    ensure!(!shape.is_empty(), malformed());
    if let Some(stated) = prefix.strip_prefix("xs") {
        ensure!(
            stated.parse() == Ok(cells.len()),
            "{} spells {} cells, not {stated}; it may be cut short",
            quoted(code),
            cells.len()
        );
    }
    Ok(cells)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gaps_of_every_length_are_spelt_and_read_back() {
        let upright = Orientation::all().next().unwrap();
        for (gap, text) in [
            (1, "101"),
            (2, "1w1"),
            (3, "1x1"),
            (4, "1y01"),
            (39, "1yz1"),
            (40, "1yz01"),
            (82, "1yzyzy01"),
        ] {
            assert_eq!(strips(&[Spot::new(0, 0), Spot::new(gap + 1, 0)], upright), text);
            assert_eq!(
                cells_of(&format!("xs2_{text}")).unwrap(),
                [(0, 0), (i64::from(gap) + 1, 0)]
            );
        }
        assert_eq!(strips(&[Spot::new(3, -1), Spot::new(1, 10)], upright), "w1zz2");
    }
}
