//! A pattern with its rule, its generation and its comments.

use std::time::Duration;

use anyhow::{Result, ensure};
use fearless_simd::Level;
use num_bigint::{BigInt, BigUint};
use pondlife_io::grouped;

use crate::kernel::Kernel;
use crate::memory;
use crate::pace::{Method, Pace, SLICE};
use crate::plain::Cell;
use crate::rule::Rule;
use crate::tree::{Bounds, Builder, Known, Tree};

/// A Life pattern at some generation. It shares its work among the current `rayon` pool.
pub struct Universe {
    pub(crate) tree: Tree,
    pub(crate) rule: Rule,
    pub(crate) kernel: Kernel,
    pub(crate) generation: BigUint,
    pub(crate) pace: Pace,
    pub(crate) simd: Level,
    /// Lines of text about it. A name starts `Name: `, and an author `Author: `.
    pub comments: Vec<String>,
}

/// Choices for making a universe.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// In place of the pattern's own, or of Life.
    pub rule: Option<Rule>,
    /// The bytes that it may use. By default, half of what is available.
    pub memory: Option<u64>,
    /// How it moves on.
    pub method: Method,
    /// How long it works between calls to a watcher. By default, a tenth of a second.
    pub slice: Option<Duration>,
    /// The vector instructions to use. By default, the best that the processor has.
    pub simd: Option<Level>,
}

impl Options {
    pub(crate) fn memory(&self) -> u64 {
        self.memory.unwrap_or_else(memory::default_limit)
    }
}

impl Universe {
    /// Generation 0 of these live cells.
    pub fn from_cells(cells: impl IntoIterator<Item = Cell>, options: &Options) -> Result<Self> {
        let mut builder = Builder::new(options.memory());
        cells.into_iter().try_for_each(|(x, y)| builder.run(x, y, 1))?;
        Self::new(builder.finish()?, options.rule.clone().unwrap_or_default(), options)
    }

    /// Fails if the pattern is not all on the rule's board.
    pub(crate) fn new(tree: Tree, rule: Rule, options: &Options) -> Result<Self> {
        check_fit(&tree, &rule)?;
        let (kernel, simd) = (Kernel::new(&rule), options.simd.unwrap_or_else(Level::new));
        let pace = Pace::new(
            options.method,
            options.slice.unwrap_or(SLICE),
            kernel.cost(),
            tree.store.limit,
        );
        Ok(Self { tree, rule, kernel, generation: BigUint::ZERO, pace, simd, comments: Vec::new() })
    }

    /// The rule and board.
    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    /// The generation that it has reached.
    pub fn generation(&self) -> &BigUint {
        &self.generation
    }

    /// The bytes that its quadtree takes.
    pub fn memory(&self) -> u64 {
        self.tree.store.bytes()
    }

    /// The number of live cells.
    pub fn population(&self) -> BigUint {
        self.tree.population()
    }

    /// The smallest rectangle round the live cells, if there are any.
    pub fn bounds(&self) -> Option<Bounds> {
        self.tree.bounds()
    }

    /// The live cells in reading order, of a pattern within 2^62 of the origin.
    pub fn cells(&self) -> Result<Vec<Cell>> {
        let is_near = |bounds: Bounds| {
            [&bounds.x, &bounds.y, &bounds.width, &bounds.height].iter().all(|n| n.bits() < 62)
        };
        ensure!(self.bounds().is_none_or(is_near), "the pattern is too far out to list its cells");
        if self.population() > (self.tree.store.limit / 32).into() {
            return Err(memory::exceeded(self.tree.store.limit));
        }
        let (mut cells, origin) = (Vec::new(), 0.into());
        self.tree.runs((&origin, &origin), |x, y, length| {
            cells.extend((x..x + length).map(|x| (x, y)));
            Ok(())
        })?;
        Ok(cells)
    }

    /// The share of live cells in each pixel of a picture, row by row. A pixel is 2^`scale` cells a
    /// side, the first holds the cell `(x, y)`, and one with any life has more than 0.
    pub fn densities(
        &self,
        x: &BigInt,
        y: &BigInt,
        scale: u32,
        width: u32,
        height: u32,
    ) -> Vec<f32> {
        self.tree.densities((x, y), scale, (width, height), &mut Known::new())
    }
}

/// Fails if a pattern is not all on a rule's board.
pub(crate) fn check_fit(tree: &Tree, rule: &Rule) -> Result<()> {
    if let Some((board, bounds)) = rule.board().and_then(|board| Some((board, tree.bounds()?))) {
        let (columns, rows) = board.extent();
        let fits = |start: &BigInt, length: &BigInt, lines: std::ops::Range<i64>| {
            *start >= lines.start.into() && start + length <= lines.end.into()
        };
        ensure!(
            fits(&bounds.x, &bounds.width, columns) && fits(&bounds.y, &bounds.height, rows),
            "the pattern, {} × {} cells from ({}, {}), does not fit on the board {board}, whose \
                 middle is (0, 0); choose a larger board",
            grouped(bounds.width),
            grouped(bounds.height),
            bounds.x,
            bounds.y
        );
    }
    Ok(())
}
