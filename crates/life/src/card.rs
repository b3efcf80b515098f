//! Playing on a graphics card, which holds a rectangle of cells densely.
//!
//! A card knows only rectangles whose opposite edges are joined or closed. An endless side becomes
//! a joined one with a margin that life cannot cross, and is framed anew when the margin is spent.

use std::ops::Range;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};
use num_bigint::BigInt;
use pondlife_io::grouped;

use crate::kernel::Kernel;
pub use crate::kernel::Totals;
use crate::memory;
use crate::pace::Run;
use crate::rule::Rule;
use crate::tree::{Builder, SIDE, Tree};
use crate::universe::Universe;

/// The least margin round a pattern, and the share of a large one's side that is added.
const MARGIN: i64 = 256;
const MARGIN_SHARE: i64 = 8;
const MAX_SIDE: i64 = 1 << 24;

/// A graphics card, or software that stands in for one.
pub trait Card: Send + Sync {
    /// What to tell users that it is.
    fn name(&self) -> &str;

    /// Takes cells on, to be played with `totals` from even and from odd generations.
    fn load(&self, bitmap: &Bitmap, totals: [Totals; 2]) -> Result<Box<dyn Sheet>>;
}

/// Cells on a [`Card`].
pub trait Sheet: Send + Sync {
    /// Plays up to `generations`, stopping early after `deadline`. Returns how many.
    fn advance(&mut self, is_odd: bool, generations: u64, deadline: Instant) -> Result<u64>;

    /// Writes the cells into a dead bitmap like the one that was loaded.
    fn fetch(&self, bitmap: &mut Bitmap) -> Result<()>;

    /// The card's memory that it takes.
    fn bytes(&self) -> u64;
}

/// A rectangle of cells, a bit each.
pub struct Bitmap {
    /// Cells across.
    pub width: u32,
    /// Cells down.
    pub height: u32,
    /// Whether nothing lives beyond the sides, and beyond the top and bottom. Else they are joined.
    pub is_closed: [bool; 2],
    /// Rows of [`Self::stride`] bytes, with the leftmost cell in the lowest bit.
    pub bytes: Vec<u8>,
}

/// A [`Sheet`], and its place on the plane.
pub(crate) struct Dense {
    sheet: Box<dyn Sheet>,
    frame: Frame,
}

struct Frame {
    columns: Range<i64>,
    rows: Range<i64>,
    is_closed: [bool; 2],
    /// The generations before life could reach an edge that is not the board's.
    margin: u64,
}

impl Universe {
    /// From now on, [`Self::advance`] plays on a card. It names what the card cannot do, if anything.
    pub fn move_to(&mut self, card: Arc<dyn Card>) -> Result<()> {
        totals(&self.rule)?;
        self.pace.forget_cells();
        self.pace.card = Some(card);
        Ok(())
    }

    /// The card that it plays on.
    pub fn card(&self) -> Option<&Arc<dyn Card>> {
        self.pace.card.as_ref()
    }

    /// Plays for a moment, and leaves the tree behind.
    pub(crate) fn on_card(&mut self, card: &dyn Card, run: &mut Run) -> Result<()> {
        if self.pace.dense.as_ref().is_some_and(|dense| dense.frame.margin == 0) {
            self.catch_up()?;
            self.pace.forget_cells();
            return Ok(());
        }
        let mut dense = match self.pace.dense.take() {
            Some(dense) => dense,
            None => {
                let frame = Frame::round(&self.tree, &self.rule)?;
                let sheet = card.load(&frame.draw(&self.tree)?, totals(&self.rule)?)?;
                Dense { sheet, frame }
            }
        };
        let wanted = run.left_from(&self.generation).min(dense.frame.margin);
        let played = dense.sheet.advance(self.generation.bit(0), wanted, run.next_report());
        let played = played.inspect_err(|_| self.fall_back())?;
        dense.frame.margin -= played;
        self.run_ahead_to(&self.generation + played);
        run.report(&self.generation, dense.sheet.bytes());
        self.pace.dense = Some(dense);
        Ok(())
    }
}

/// A rule as a card takes it, or else what about it is refused.
pub(crate) fn totals(rule: &Rule) -> Result<[Totals; 2]> {
    const CURE: &str = "run it without the GPU";
    if let Some(board) = rule.board().filter(|board| !board.is_straight()) {
        bail!(
            "the GPU cannot do twisted, shifted or spherical boards yet, such as {board}; {CURE}"
        );
    }
    Kernel::totals(rule).with_context(|| {
        format!("the GPU can do only rules that count all eight neighbours, not {rule}; {CURE}")
    })
}

impl Dense {
    pub fn to_tree(&self, memory: u64) -> Result<Tree> {
        let (mut bitmap, mut builder) = (self.frame.blank(memory)?, Builder::new(memory));
        self.sheet.fetch(&mut bitmap)?;
        let (left, top) = (self.frame.columns.start, self.frame.rows.start);
        let (words, stride) = ((bitmap.width as usize).div_ceil(SIDE), bitmap.stride());
        // Down one leaf after another, which the builder finds fastest.
        for (band, rows) in bitmap.bytes.chunks(SIDE * stride).enumerate() {
            for word in 0..words {
                for (y, row) in (top + (band * SIDE) as i64..).zip(rows.chunks(stride)) {
                    let cells = u32::from_le_bytes(row.as_chunks().0[word]);
                    if cells != 0 {
                        builder.cells(left + (word * SIDE) as i64, y, cells)?;
                    }
                }
            }
        }
        drop(bitmap);
        builder.finish()
    }
}

impl Bitmap {
    /// The bytes of a row. It has spare ones, which are 0.
    pub fn stride(&self) -> usize {
        (self.width as usize).div_ceil(SIDE) * 4 + 16
    }
}

impl Frame {
    /// Round a tree that has some life.
    fn round(tree: &Tree, rule: &Rule) -> Result<Self> {
        const CURE: &str = "HashLife does better with it, so run it without the GPU";
        let bounds = tree.bounds().context("there are no cells to frame")?;
        let small = |number: &BigInt| i64::try_from(number).ok().filter(|_| number.bits() < 60);
        let lines = |start, length| Some(small(start)?..small(start)? + small(length)?);
        let (columns, rows) = lines(&bounds.x, &bounds.width)
            .zip(lines(&bounds.y, &bounds.height))
            .with_context(|| format!("the pattern is too far out for the GPU; {CURE}"))?;
        let margin =
            MARGIN.max((columns.end - columns.start).min(rows.end - rows.start) / MARGIN_SHARE);
        let grown = |lines: Range<i64>| lines.start - margin..lines.end + margin;
        let mut frame = Self {
            columns: grown(columns),
            rows: grown(rows),
            is_closed: [false; 2],
            margin: margin as u64,
        };
        if let Some(board) = rule.board() {
            let ((width, height), (columns, rows)) = (board.size(), board.extent());
            frame.columns = if width > 0 { columns } else { frame.columns };
            frame.rows = if height > 0 { rows } else { frame.rows };
            frame.is_closed = [width, height].map(|side| side > 0 && board.is_plane());
            frame.margin = if width > 0 && height > 0 { u64::MAX } else { frame.margin };
        }
        let (width, height) = frame.size();
        ensure!(
            width.max(height) <= MAX_SIDE,
            "the GPU holds every cell of a rectangle, at most {} a side, and this would be {} × {}; {CURE}",
            grouped(MAX_SIDE),
            grouped(width),
            grouped(height),
        );
        Ok(frame)
    }

    fn size(&self) -> (i64, i64) {
        (self.columns.end - self.columns.start, self.rows.end - self.rows.start)
    }

    fn blank(&self, memory: u64) -> Result<Bitmap> {
        let ((width, height), is_closed) = (self.size(), self.is_closed);
        let bitmap =
            Bitmap { width: width as u32, height: height as u32, is_closed, bytes: vec![] };
        let bytes = bitmap.stride() as u64 * height as u64;
        ensure!(bytes <= memory, memory::exceeded(memory));
        Ok(Bitmap { bytes: vec![0; bytes as usize], ..bitmap })
    }

    fn draw(&self, tree: &Tree) -> Result<Bitmap> {
        let mut bitmap = self.blank(tree.store.limit)?;
        let stride = bitmap.stride();
        tree.bands((&self.columns.start.into(), &self.rows.start.into()), &mut |top, leaves| {
            for (left, leaf) in leaves {
                // A leaf may overhang the frame, but its live cells do not.
                let (x, overhang) = (left.max(0) as usize, -left.min(0));
                for (y, cells) in (top..).zip(leaf.rows()).filter(|&(_, cells)| cells != 0) {
                    let eight = bitmap.bytes[y as usize * stride + x / 8..].first_chunk_mut();
                    let eight = eight.expect("a row has spare bytes");
                    let cells = u64::from(cells) >> overhang << (x % 8);
                    *eight = (u64::from_le_bytes(*eight) | cells).to_le_bytes();
                }
            }
            Ok(())
        })?;
        Ok(bitmap)
    }
}
