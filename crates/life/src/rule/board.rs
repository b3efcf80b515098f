//! Bounded boards, in Golly's notation, and how their edges join.

use std::fmt;
use std::ops::Range;

use anyhow::{Context, Result, bail, ensure};
use pondlife_io::quoted;

use crate::tree::Bounds;

const MAX_SIDE: i64 = 2_000_000_000;
/// Stands for a side with no end. No run gets this far.
const ENDLESS: i64 = 1 << 60;

/// A board, centred on the origin.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Board {
    /// `P`lane, `T`orus or tube, `K`lein bottle, `C`ross-surface or `S`phere.
    kind: char,
    across: Side,
    down: Side,
}

/// One pair of opposite edges, and what happens along them to a cell that crosses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Side {
    /// 0 is endless.
    length: i64,
    is_twisted: bool,
    shift: i64,
}

impl Board {
    /// Reads what follows a rule's colon. A board that is endless both ways is none.
    pub(super) fn parse(text: &str) -> Result<Option<Self>> {
        let mut characters = text.chars();
        let kind = characters
            .next()
            .map(|kind| kind.to_ascii_uppercase())
            .filter(|&kind| "PTKCS".contains(kind));
        let kind = kind.context("a board starts with P, T, K, C or S, like :T30,20")?;
        let (across, down) = characters.as_str().split_once(',').unzip();
        let mut across = Side::parse(across.unwrap_or(characters.as_str()))?;
        let mut down =
            down.map_or(Ok(Side { is_twisted: false, shift: 0, ..across }), Side::parse)?;

        let (twists, shifts) =
            ([across, down].map(|s| s.is_twisted), [across, down].map(|s| s.shift != 0));
        let is_finite = across.length > 0 && down.length > 0;
        ensure!(
            is_finite || "PT".contains(kind),
            "only a plane or a torus can have an endless side"
        );
        ensure!(
            is_finite || shifts == [false; 2],
            "a board with an endless side cannot be shifted"
        );
        ensure!(kind == 'K' || twists == [false; 2], "only a Klein bottle takes a `*`");
        match kind {
            'T' => ensure!(shifts != [true; 2], "a torus can be shifted one way, not both"),
            'K' if twists == [true; 2] => bail!("a Klein bottle has one twist; C has two"),
            'K' => {
                down.is_twisted = !across.is_twisted;
                for side in [&mut across, &mut down] {
                    let can_shift = side.is_twisted && side.length % 2 == 0;
                    ensure!(
                        side.shift == 0 || can_shift,
                        "only a twisted side of even length can be shifted"
                    );
                    side.shift = side.shift.signum().abs();
                }
            }
            _ => ensure!(shifts == [false; 2], "only a torus or a Klein bottle can be shifted"),
        }
        ensure!(kind != 'S' || across.length == down.length, "a sphere's sides must be equal");
        Ok((across.length > 0 || down.length > 0).then_some(Self { kind, across, down }))
    }

    /// The width and the height, where 0 is endless.
    pub fn size(self) -> (i64, i64) {
        (self.across.length, self.down.length)
    }

    /// The columns and the rows.
    pub fn extent(self) -> (Range<i64>, Range<i64>) {
        (self.across.extent(), self.down.extent())
    }

    /// Its cells, as a rectangle.
    pub fn frame(self) -> Bounds {
        let (columns, rows) = self.extent();
        let (width, height) = (columns.end - columns.start, rows.end - rows.start);
        Bounds {
            x: columns.start.into(),
            y: rows.start.into(),
            width: width.into(),
            height: height.into(),
        }
    }

    /// Whether nothing lies beyond the edges.
    pub(crate) fn is_plane(self) -> bool {
        self.kind == 'P'
    }

    /// Whether its opposite edges are closed, or joined just as they are.
    pub(crate) fn is_straight(self) -> bool {
        "PT".contains(self.kind) && self.across.shift == 0 && self.down.shift == 0
    }

    /// Whether copies of the board tile the plane, so that the copies evolve as the board does. On
    /// a cross-surface and a sphere, the corners prevent that.
    pub(crate) fn unrolls(self, is_rule_mirrored: bool) -> bool {
        self.kind == 'T' || self.kind == 'K' && is_rule_mirrored
    }

    /// The cell of the board that is seen at a place, if any. Unless the board unrolls, the place
    /// is at most one cell outside.
    pub(crate) fn source(self, x: i64, y: i64) -> Option<(i64, i64)> {
        let (columns, rows) = self.extent();
        if columns.contains(&x) && rows.contains(&y) {
            return Some((x, y));
        }
        let (width, height) = (columns.end - columns.start, rows.end - rows.start);
        let (mut x, mut y) = (x - columns.start, y - rows.start);
        match self.kind {
            'P' => return None,
            'S' => {
                let is_corner = !(0..width).contains(&x) && !(0..height).contains(&y);
                (x, y) = (x.clamp(0, width - 1), y.clamp(0, height - 1));
                (x, y) = if is_corner { (x, y) } else { (y, x) };
            }
            _ => {
                // Crossing one pair of edges can carry a cell over the other pair.
                while !(0..width).contains(&x) || !(0..height).contains(&y) {
                    if (0..height).contains(&y) {
                        y = self.down.cross(y, x.div_euclid(width), self.kind == 'C');
                        x = x.rem_euclid(width);
                    } else {
                        x = self.across.cross(x, y.div_euclid(height), self.kind == 'C');
                        y = y.rem_euclid(height);
                    }
                }
            }
        }
        Some((x + columns.start, y + rows.start))
    }
}

impl Side {
    fn parse(text: &str) -> Result<Self> {
        let plain = text.replacen('*', "", 1);
        let (length, shift) = plain.split_at(plain.find(['+', '-']).unwrap_or(plain.len()));
        let number =
            |digits: &str| digits.parse().ok().filter(|n| (-MAX_SIDE..=MAX_SIDE).contains(n));
        let numbers = number(length).zip(if shift.is_empty() { Some(0) } else { number(shift) });
        let (length, shift) = numbers
            .with_context(|| format!("{} is not a side from 0 to 2,000,000,000", quoted(text)))?;
        Ok(Self {
            length,
            is_twisted: plain != text,
            shift: if length > 0 { shift % length } else { shift },
        })
    }

    fn extent(self) -> Range<i64> {
        if self.length == 0 {
            -ENDLESS..ENDLESS
        } else {
            -(self.length / 2)..self.length - self.length / 2
        }
    }

    /// Where a position along these edges goes when they are crossed so many times.
    fn cross(self, position: i64, times: i64, is_always_twisted: bool) -> i64 {
        match self.is_twisted || is_always_twisted {
            true if times % 2 != 0 => self.length - 1 - self.shift - position,
            true => position,
            false => position + times * self.shift,
        }
    }
}

impl fmt::Display for Board {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let side = |Side { length, is_twisted, shift }| {
            let shift = if shift == 0 { String::new() } else { format!("{shift:+}") };
            format!("{length}{}{shift}", if is_twisted { "*" } else { "" })
        };
        match self.kind {
            'S' => write!(out, "S{}", self.across.length),
            kind => write!(out, "{kind}{},{}", side(self.across), side(self.down)),
        }
    }
}
