//! A pattern as a quadtree in which equal squares are one, so size costs nothing and variety does.
//!
//! The root is centred on the tree's own origin. That is the cell (0, 1) to users, as it is in a
//! macrocell file.

mod builder;
mod edit;
mod leaf;
mod measure;
mod scan;
mod store;
mod table;

use anyhow::{Result, ensure};
use hashbrown::HashMap;
use num_bigint::BigInt;

pub(crate) use builder::Builder;
pub(crate) use edit::Blend;
pub use edit::Symmetry;
pub(crate) use leaf::{Leaf, Rows, SIDE};
pub use measure::Bounds;
pub(crate) use measure::Fingerprints;
pub(crate) use measure::Known;
pub(crate) use store::{CLAIMED, LEAF, Node, Quarters, Store, UNKNOWN};
pub(crate) use table::Id;

/// A user's row, less the tree's.
pub(crate) const ORIGIN_ROW: i64 = 1;
/// A root has at least this level, so that its quarters are nodes.
pub(crate) const MIN_LEVEL: u32 = LEAF + 2;
/// Coordinates have at most about this many bits. Recursion goes as deep.
pub(crate) const MAX_LEVEL: u32 = 4200;

pub(crate) struct Tree {
    pub store: Store,
    pub root: Id,
    pub level: u32,
}

impl Tree {
    pub fn empty(memory: u64) -> Result<Self> {
        Ok(Self { store: Store::new(memory, 0)?, root: 0, level: MIN_LEVEL })
    }

    /// The users' coordinates of the root's top left cell.
    fn corner(&self) -> (BigInt, BigInt) {
        let edge = BigInt::from(-1) << (self.level - 1);
        (edge.clone(), edge + ORIGIN_ROW)
    }

    /// Doubles the root's side, round the same middle. The root is a node.
    pub fn expand(&mut self) -> Result<()> {
        ensure!(
            self.level < MAX_LEVEL,
            "the pattern reaches past the limit of about 2^{MAX_LEVEL} cells"
        );
        let mut quarters = self.store.quarters(self.root);
        for (place, quarter) in quarters.iter_mut().enumerate() {
            let mut inner = [0; 4];
            inner[3 - place] = *quarter;
            *quarter = self.store.join(self.level, inner)?;
        }
        (self.root, self.level) = (self.store.join(self.level + 1, quarters)?, self.level + 1);
        Ok(())
    }

    /// Makes the root as small as it can be.
    pub fn trim(&mut self) -> Result<()> {
        while self.level < MIN_LEVEL {
            self.expand()?;
        }
        while self.level > MIN_LEVEL {
            let grid = self.store.quarters(self.root).map(|quarter| self.store.quarters(quarter));
            let is_outer = |index: &usize| index / 4 + index % 4 != 3;
            if (0..16).filter(is_outer).any(|index| grid[index / 4][index % 4] != 0) {
                break;
            }
            let middle = [0, 1, 2, 3].map(|place| grid[place][3 - place]);
            (self.root, self.level) = (self.store.join(self.level - 1, middle)?, self.level - 1);
        }
        Ok(())
    }

    /// Frees garbage, but keeps the pattern, the nodes in `wanted`, and their futures.
    pub fn collect(&mut self, mut wanted: Vec<Id>) -> Result<()> {
        wanted.push(self.root);
        let collected = self.store.collect(&mut wanted);
        self.root = wanted[wanted.len() - 1];
        collected
    }

    /// Forgets every square but the pattern's, and gives their memory back.
    pub fn shed(&mut self) -> Result<()> {
        // Small stores are not worth the time.
        if self.store.bytes() > self.store.limit / 16 {
            self.root = self.store.keep_only(self.root)?;
        }
        Ok(())
    }

    /// Moves the pattern right and down.
    pub fn translate(&mut self, dx: &BigInt, dy: &BigInt) -> Result<()> {
        if dx.bits().max(dy.bits()) == 0 {
            return Ok(());
        }
        // With the pattern in the middle half, and a move of under a quarter, nothing falls off.
        self.expand()?;
        while u64::from(self.level) < dx.bits().max(dy.bits()) + 2 {
            self.expand()?;
        }
        let level = self.level;
        self.expand()?;
        let half = BigInt::from(1) << (level - 1);
        let (offset, quarters) = ([&half - dx, &half - dy], self.store.quarters(self.root));
        self.root = self.window(level, quarters, &offset, &mut HashMap::new())?;
        self.level = level;
        self.trim()
    }

    /// The square of `level` that lies `offset`, modulo its side, into four squares of that level.
    fn window(
        &mut self,
        level: u32,
        four: Quarters,
        offset: &[BigInt; 2],
        known: &mut HashMap<(u32, Quarters), Id>,
    ) -> Result<Id> {
        if let Some(&id) = known.get(&(level, four)).or((four == [0; 4]).then_some(&0)) {
            return Ok(id);
        }
        let id = if level == LEAF {
            let [x, y] = [0, 1]
                .map(|axis| offset[axis].iter_u32_digits().next().unwrap_or(0) as usize % SIDE);
            let rows = four.map(|leaf| self.store.leaves.get(leaf).rows());
            let wide =
                |row: usize| [0, 1].map(|east| u64::from(rows[row / SIDE * 2 + east][row % SIDE]));
            let cut = |[west, east]: [u64; 2]| ((west | east << SIDE) >> x) as u32;
            self.store.leaf(&Leaf::from_rows(&std::array::from_fn(|row| cut(wide(row + y)))))?
        } else {
            let [x, y] = [0, 1].map(|axis| usize::from(offset[axis].bit((level - 1).into())));
            let (grid, mut quarters) = (four.map(|id| self.store.quarters(id)), [0; 4]);
            for (place, quarter) in quarters.iter_mut().enumerate() {
                *quarter = self.window(
                    level - 1,
                    four_at(&grid, x + place % 2, y + place / 2),
                    offset,
                    known,
                )?;
            }
            self.store.join(level, quarters)?
        };
        known.insert((level, four), id);
        Ok(id)
    }
}

/// Of the 4 × 4 squares in four nodes, the 2 × 2 whose north-west is at `(x, y)`.
#[inline(always)]
pub(crate) fn four_at(grid: &[Quarters; 4], x: usize, y: usize) -> Quarters {
    let at = |x: usize, y: usize| grid[y / 2 * 2 + x / 2][y % 2 * 2 + x % 2];
    [at(x, y), at(x + 1, y), at(x, y + 1), at(x + 1, y + 1)]
}
