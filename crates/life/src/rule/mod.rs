//! Rules: what a cell becomes, given its 3 × 3 neighbourhood, and on which board.

mod board;
mod hensel;

use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Error, Result, bail, ensure};
use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use pondlife_io::{quoted, unknown};

pub use board::Board;

/// A cell's next state, by its neighbourhood read row by row from the top bit.
pub(crate) type Table = [bool; 512];

pub(crate) const CENTRE: usize = 0b000_010_000;
const MOORE: usize = 0b111_101_111;
const HEXAGONAL: usize = 0b110_101_011;
const VON_NEUMANN: usize = 0b010_101_010;

/// Names for rules, and what each stands for.
pub const NAMES: &[(&str, &str)] = &[
    ("Life", "B3/S23"),
    ("Conway", "B3/S23"),
    ("Conway's Life", "B3/S23"),
    ("2x2", "B36/S125"),
    ("34 Life", "B34/S34"),
    ("Amoeba", "B357/S1358"),
    ("Anneal", "B4678/S35678"),
    ("AntiLife", "B0123478/S01234678"),
    ("Coral", "B3/S45678"),
    ("Day & Night", "B3678/S34678"),
    ("Day and Night", "B3678/S34678"),
    ("Diamoeba", "B35678/S5678"),
    ("DryLife", "B37/S23"),
    ("EightLife", "B3/S238"),
    ("Gnarl", "B1/S1"),
    ("HighLife", "B36/S23"),
    ("HoneyLife", "B38/S238"),
    ("Just Friends", "B2-a/S12"),
    ("Life without Death", "B3/S012345678"),
    ("LongLife", "B345/S5"),
    ("Maze", "B3/S12345"),
    ("Mazectric", "B3/S1234"),
    ("Morley", "B368/S245"),
    ("Move", "B368/S245"),
    ("Pedestrian Life", "B38/S23"),
    ("Replicator", "B1357/S1357"),
    ("Seeds", "B2/S"),
    ("Serviettes", "B234/S"),
    ("tlife", "B3/S2-i34q"),
];

/// A two-state rule and its board, such as `B3/S23` or `B36/S23:T100,100`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rule {
    /// In Golly's spelling, without the board.
    name: String,
    table: Table,
    board: Option<Board>,
}

impl Rule {
    /// The board, unless the plane is unbounded.
    pub fn board(&self) -> Option<Board> {
        self.board
    }

    /// Whether it is Conway's, on any board.
    pub(crate) fn is_life(&self) -> bool {
        self.table == Self::default().table
    }

    /// The tables for stepping from even and from odd generations.
    ///
    /// Under B0 the empty plane comes alive, so what is stored is where cells differ from the
    /// background, as in Golly. If the background then stays alive, it is taken to have always been.
    pub(crate) fn tables(&self) -> [Table; 2] {
        let table = |from: bool, to: bool| {
            std::array::from_fn(|cells| self.table[cells ^ (511 * usize::from(from))] ^ to)
        };
        match (self.table[0], self.table[511]) {
            (false, _) => [self.table; 2],
            (true, true) => [table(true, true); 2],
            (true, false) => [table(false, true), table(true, false)],
        }
    }

    /// Whether a pattern's mirror image, left to right and top to bottom, evolves as its image.
    pub(crate) fn is_mirrored(&self) -> bool {
        let is_kept = |map: fn(usize) -> usize| {
            (0..512).all(|cells| self.table[cells] == self.table[map(cells)])
        };
        is_kept(hensel::mirror) && is_kept(|cells| hensel::rotate(hensel::rotate(cells)))
    }
}

/// Conway's Life on the unbounded plane.
impl Default for Rule {
    fn default() -> Self {
        let is_alive = |cells: usize| {
            matches!(((cells & MOORE).count_ones(), cells & CENTRE), (3, _) | (2, CENTRE))
        };
        Self { name: "B3/S23".to_owned(), table: std::array::from_fn(is_alive), board: None }
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}", self.name)?;
        self.board.iter().try_for_each(|board| write!(out, ":{board}"))
    }
}

impl FromStr for Rule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let parse = || {
            ensure!(text.len() <= 300, "it is too long");
            let text: String = text.split_whitespace().collect();
            let (transitions, board) = text.split_once(':').unwrap_or((&text, ""));
            let (name, table) = transitions_of(transitions)?;
            Ok(Self {
                name,
                table,
                board: if board.is_empty() { None } else { Board::parse(board)? },
            })
        };
        parse().with_context(|| format!("cannot run the rule {}", quoted(text.trim())))
    }
}

fn transitions_of(text: &str) -> Result<(String, Table)> {
    let letters = |name: &str| name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    if let Some((_, rule)) = NAMES.iter().find(|(name, _)| letters(name) == letters(text)) {
        return birth_and_survival(&rule.to_lowercase());
    }
    if let Some(map) = text.strip_prefix("MAP") {
        return Ok((text.trim_end_matches('=').to_owned(), mapped(map)?));
    }
    let text = text.to_lowercase();
    match text.as_bytes() {
        [] => bail!("it names no births or survivals; write it like B3/S23"),
        [b'w', b'0'..=b'9', ..] => wolfram(&text[1..]),
        [b'r', b'0'..=b'9', ..] => bail!("neighbourhoods wider than 3 × 3 are not supported"),
        [b'g', b'0'..=b'9', ..] => bail!("it has more than two states"),
        [b'0'..=b'9' | b'/', ..]
        | [b'b' | b's', b'0'..=b'9' | b'/' | b'_' | b's' | b'b', ..]
        | [b'b' | b's'] => birth_and_survival(&text),
        _ => {
            let hint = unknown("two-state rule called", &text, NAMES.iter().map(|(name, _)| name));
            bail!("rules with more than two states are not supported, and {hint}")
        }
    }
}

/// Reads `b3/s23`, `s23/b3`, `b3s23`, `23/3` and the like, with `h` or `v` for the neighbourhood.
fn birth_and_survival(text: &str) -> Result<(String, Table)> {
    let (text, suffix, neighbours) = match (text.strip_suffix('h'), text.strip_suffix('v')) {
        (Some(text), _) => (text, "H", HEXAGONAL),
        (_, Some(text)) => (text, "V", VON_NEUMANN),
        _ => (text, "", MOORE),
    };
    let parts: Vec<&str> = text.split(['/', '_']).collect();
    let (first, second) = match parts[..] {
        [first, second] => (first, second),
        [first, second, states] if states.trim_start_matches(['c', 'g']) == "2" => (first, second),
        [_, _, _, ..] => bail!("it has more than two states"),
        _ => {
            ensure!(text.contains(['b', 's']), "write it like B3/S23");
            text.split_at(text.rfind(['b', 's']).filter(|&at| at > 0).unwrap_or(text.len()))
        }
    };
    // With no letters to say which is which, survival comes first.
    let is_birth_first = first.starts_with('b') || second.starts_with('s');
    let (birth, survival) = if is_birth_first { (first, second) } else { (second, first) };
    let birth = hensel::parse(birth.strip_prefix('b').unwrap_or(birth), neighbours)?;
    let survival = hensel::parse(survival.strip_prefix('s').unwrap_or(survival), neighbours)?;
    let name = format!("B{}/S{}{suffix}", birth.name(), survival.name());
    let is_alive =
        |cells| if cells & CENTRE == 0 { &birth } else { &survival }.contains(cells & neighbours);
    Ok((name, std::array::from_fn(is_alive)))
}

/// The whole table in base 64, over as many cells as the neighbourhood has. Hexagonal tables are
/// refused: Golly's help gives no order for their cells, and `bgolly`'s is not row by row.
fn mapped(text: &str) -> Result<Table> {
    let lenient = GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true);
    let lenient = lenient.with_decode_padding_mode(DecodePaddingMode::Indifferent);
    let bytes = GeneralPurpose::new(&base64::alphabet::STANDARD, lenient).decode(text)?;
    let fits = |used: &usize| 1 << used.count_ones() == 8 * bytes.len();
    let used = [MOORE, VON_NEUMANN].map(|cells| cells | CENTRE).into_iter().find(fits);
    let used =
        used.context("a MAP rule has 86 or 6 characters; hexagonal ones are not supported")?;
    Ok(std::array::from_fn(|cells| {
        let bits = (0..9).rev().filter(|bit| used >> bit & 1 == 1);
        let entry = bits.fold(0, |entry, bit| 2 * entry + (cells >> bit & 1));
        bytes[entry / 8] << (entry % 8) >= 128
    }))
}

/// A one-dimensional rule, drawn down the plane a row at a time.
fn wolfram(number: &str) -> Result<(String, Table)> {
    let number = number.parse::<u8>().ok().filter(|number| number % 2 == 0);
    let number = number.context("a Wolfram rule is an even number from 0 to 254")?;
    Ok((
        format!("W{number}"),
        std::array::from_fn(|cells| cells & CENTRE != 0 || number >> (cells >> 6) & 1 == 1),
    ))
}
