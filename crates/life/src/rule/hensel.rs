//! Lists of neighbour counts, narrowed by Alan Hensel's letters to certain arrangements.

use std::sync::LazyLock;

use anyhow::{Result, bail, ensure};

use super::MOORE;

/// One arrangement for each letter, as three rows. With more than four neighbours, a letter means
/// the cells that it leaves out with fewer.
const ARRANGEMENTS: [(u8, usize); 31] = [
    (b'c', 0b100_000_000),
    (b'e', 0b010_000_000),
    (b'a', 0b110_000_000),
    (b'c', 0b101_000_000),
    (b'e', 0b010_100_000),
    (b'i', 0b010_000_010),
    (b'k', 0b100_001_000),
    (b'n', 0b100_000_001),
    (b'a', 0b110_100_000),
    (b'c', 0b101_000_100),
    (b'e', 0b010_101_000),
    (b'i', 0b111_000_000),
    (b'j', 0b110_001_000),
    (b'k', 0b100_001_010),
    (b'n', 0b101_001_000),
    (b'q', 0b110_000_001),
    (b'r', 0b110_000_010),
    (b'y', 0b101_000_010),
    (b'a', 0b111_001_000),
    (b'c', 0b101_000_101),
    (b'e', 0b010_101_010),
    (b'i', 0b101_101_000),
    (b'j', 0b100_101_010),
    (b'k', 0b101_100_010),
    (b'n', 0b111_000_100),
    (b'q', 0b110_100_001),
    (b'r', 0b110_101_000),
    (b't', 0b111_000_010),
    (b'w', 0b110_001_001),
    (b'y', 0b101_001_100),
    (b'z', 0b110_000_011),
];

/// Each arrangement of neighbours' letter, as a bit counted from `a`; no and all neighbours have bit 31.
static LETTERS: LazyLock<[u32; 512]> = LazyLock::new(|| {
    let mut letters = [1 << 31; 512];
    for (letter, mut cells) in ARRANGEMENTS {
        for _ in 0..4 {
            cells = rotate(cells);
            for cells in [cells, mirror(cells)] {
                letters[cells] = 1 << (letter - b'a');
                if cells.count_ones() < 4 {
                    letters[cells ^ MOORE] = letters[cells];
                }
            }
        }
    }
    letters
});

/// For each count of neighbours, the letters that are in the list.
pub(super) struct Conditions([u32; 9]);

fn letters_of(count: usize) -> u32 {
    let own = ARRANGEMENTS
        .iter()
        .filter(|(_, cells)| cells.count_ones() as usize == count.min(8 - count));
    own.map(|(letter, _)| 1 << (letter - b'a')).reduce(|a, b| a | b).unwrap_or(1 << 31)
}

/// Reads a list such as `23` or `2-a3ik`.
pub(super) fn parse(text: &str, neighbours: usize) -> Result<Conditions> {
    let (mut conditions, most) = ([0; 9], neighbours.count_ones());
    let mut rest = text;
    while let Some(digit) = rest.chars().next() {
        let Some(count) = digit.to_digit(10).filter(|&count| count <= most) else {
            bail!("`{}` is not a count of neighbours from 0 to {most}", digit.escape_debug());
        };
        let letters;
        (letters, rest) = rest[1..]
            .split_at(rest[1..].find(|c: char| c.is_ascii_digit()).unwrap_or(rest.len() - 1));
        let (all, mut named) = (letters_of(count as usize), 0);
        for letter in letters.strip_prefix('-').unwrap_or(letters).chars() {
            let bit = if letter.is_ascii_lowercase() { 1 << (letter as u8 - b'a') } else { 0 };
            ensure!(
                bit & all != 0,
                "no arrangement of {count} neighbours is called `{}`",
                letter.escape_debug()
            );
            ensure!(neighbours == MOORE, "letters need the neighbourhood of eight");
            named |= bit;
        }
        conditions[count as usize] |=
            if named == 0 || letters.starts_with('-') { all & !named } else { named };
    }
    Ok(Conditions(conditions))
}

impl Conditions {
    pub fn contains(&self, neighbours: usize) -> bool {
        self.0[neighbours.count_ones() as usize] & LETTERS[neighbours] != 0
    }

    /// The shortest spelling; of equals, the one with no minus.
    pub fn name(&self) -> String {
        let spell = |bits: u32| {
            ('a'..='z')
                .zip(0..)
                .filter(|(_, bit)| bits >> bit & 1 == 1)
                .map(|(letter, _)| letter)
                .collect()
        };
        let name = |(count, &with): (usize, &u32)| {
            let (with, without): (String, String) = (spell(with), spell(letters_of(count) & !with));
            match without.len() {
                0 => count.to_string(),
                length if length + 1 < with.len() => format!("{count}-{without}"),
                _ => format!("{count}{with}"),
            }
        };
        self.0.iter().enumerate().filter(|&(_, &letters)| letters != 0).map(name).collect()
    }
}

/// A neighbourhood, left to right.
pub(super) fn mirror(cells: usize) -> usize {
    cells & 0b010_010_010 | (cells & 0b100_100_100) >> 2 | (cells & 0b001_001_001) << 2
}

/// A neighbourhood, a quarter turn on.
pub(super) fn rotate(cells: usize) -> usize {
    (0..9).map(|bit| (cells >> bit & 1) << (3 * (bit % 3) + 2 - bit / 3)).sum()
}
