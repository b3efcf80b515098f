//! Changing a universe by hand: drawing, cutting and pasting.

use anyhow::{Result, ensure};
use num_bigint::BigInt;

use crate::card;
use crate::kernel::Kernel;
use crate::plain::Cell;
use crate::rule::Rule;
use crate::tree::{Blend, Bounds, Builder, ORIGIN_ROW, Symmetry, Tree};
use crate::universe::{Universe, check_fit};

/// Cells that have been lifted out of a universe, at their places.
pub struct Clipping {
    tree: Tree,
    frame: Bounds,
}

impl Clipping {
    /// The rectangle that it was cut as, which moves and turns with it.
    pub fn frame(&self) -> &Bounds {
        &self.frame
    }

    /// A copy that is further right and down.
    pub fn moved(&self, dx: &BigInt, dy: &BigInt) -> Result<Self> {
        let mut tree = self.tree.copied(None)?;
        tree.translate(dx, dy)?;
        let frame = Bounds { x: &self.frame.x + dx, y: &self.frame.y + dy, ..self.frame.clone() };
        Ok(Self { tree, frame })
    }

    /// A copy that is turned or mirrored about its middle. Four turns bring it back exactly.
    pub fn turned(&self, symmetry: Symmetry) -> Result<Self> {
        let Bounds { x, y, width, height } = self.frame.clone();
        // Where the frame's corner lands when the tree turns about its own origin.
        let (row, far_column) = (&y - ORIGIN_ROW, -(&x + &width));
        let (far_row, slack) = (-(&row + &height), (&width - &height) / 2);
        let (column, row, frame) = match symmetry {
            Symmetry::LeftRight => (far_column, row, self.frame.clone()),
            Symmetry::UpDown => (x, far_row, self.frame.clone()),
            Symmetry::Clockwise => (
                far_row,
                x.clone(),
                Bounds { x: x + &slack, y: y - slack, width: height, height: width },
            ),
        };
        let mut tree = self.tree.copied(Some(symmetry))?;
        tree.translate(&(&frame.x - column), &(&frame.y - row - ORIGIN_ROW))?;
        Ok(Self { tree, frame })
    }
}

impl Universe {
    /// An equal universe, without what this one has learnt about its future.
    pub fn duplicate(&self) -> Result<Self> {
        self.with_tree(self.tree.copied(None)?)
    }

    /// All its live cells, framed tightly, if it has any.
    pub fn into_clipping(self) -> Option<Clipping> {
        Some(Clipping { frame: self.bounds()?, tree: self.tree })
    }

    /// A copy of the cells in a rectangle.
    pub fn copy(&mut self, frame: &Bounds) -> Result<Clipping> {
        Ok(Clipping { tree: self.tree.cropped(frame)?, frame: frame.clone() })
    }

    /// Takes the cells in a rectangle out.
    pub fn cut(&mut self, frame: &Bounds) -> Result<Clipping> {
        let clipping = self.copy(frame)?;
        self.blend(&clipping.tree, Blend::Differing)?;
        Ok(clipping)
    }

    /// Brings a clipping's cells to life, unless some would be off the board.
    pub fn paste(&mut self, clipping: &Clipping) -> Result<()> {
        ensure!(
            check_fit(&clipping.tree, &self.rule).is_ok(),
            "some of those cells would be off the board"
        );
        self.blend(&clipping.tree, Blend::Either)
    }

    /// A universe with this one's rule and generation, and only a clipping's cells.
    pub fn holding(&self, clipping: &Clipping) -> Result<Self> {
        Ok(Self { comments: Vec::new(), ..self.with_tree(clipping.tree.copied(None)?)? })
    }

    /// Brings cells to life, or kills them. Those off the board are left out.
    pub fn draw(&mut self, cells: impl IntoIterator<Item = Cell>, is_alive: bool) -> Result<()> {
        let extent = self.rule.board().map(|board| board.extent());
        let is_on_board = |(x, y): &Cell| {
            extent.as_ref().is_none_or(|(columns, rows)| columns.contains(x) && rows.contains(y))
        };
        let mut builder = Builder::new(self.tree.store.limit);
        cells.into_iter().filter(is_on_board).try_for_each(|(x, y)| builder.run(x, y, 1))?;
        let cells = builder.finish()?;
        self.blend(&cells, Blend::Either)?;
        if is_alive { Ok(()) } else { self.blend(&cells, Blend::Differing) }
    }

    /// Changes the rule and board. A pattern that is off the board moves to its middle, unless it
    /// would not fit there either.
    pub fn set_rule(&mut self, rule: Rule) -> Result<()> {
        self.card().map(|_| card::totals(&rule)).transpose()?;
        // A new store, since the futures in the old one were those of the old rule.
        let mut tree = self.tree.copied(None)?;
        if let (Err(_), Some(Bounds { x, y, width, height })) =
            (check_fit(&tree, &rule), self.bounds())
        {
            tree.translate(&(-x - width / 2), &(-y - height / 2))?;
        }
        check_fit(&tree, &rule)?;
        self.tree = tree;
        self.kernel = Kernel::new(&rule);
        (self.pace, self.rule) =
            (self.pace.afresh(self.kernel.cost(), self.tree.store.limit), rule);
        Ok(())
    }

    fn blend(&mut self, other: &Tree, blend: Blend) -> Result<()> {
        self.pace.forget_cells();
        self.tree.shed()?;
        self.tree.blend(other, blend)
    }

    fn with_tree(&self, tree: Tree) -> Result<Self> {
        let (rule, kernel) = (self.rule.clone(), Kernel::new(&self.rule));
        let pace = self.pace.afresh(kernel.cost(), tree.store.limit);
        let (generation, comments) = (self.generation.clone(), self.comments.clone());
        Ok(Self { tree, rule, kernel, generation, pace, simd: self.simd, comments })
    }
}
