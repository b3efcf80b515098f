//! Copying, cutting and combining trees, in time that follows their variety and not their area.

use anyhow::Result;
use hashbrown::HashMap;
use num_bigint::BigInt;

use super::{Bounds, Id, LEAF, Leaf, Rows, SIDE, Tree};

/// A way to turn or mirror a pattern.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Symmetry {
    /// A quarter turn clockwise.
    Clockwise,
    /// Left becomes right.
    LeftRight,
    /// Top becomes bottom.
    UpDown,
}

/// How two trees' cells make one. Where both are dead, so is the result.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Blend {
    Either,
    Differing,
}

impl Symmetry {
    /// Where a place in a square with this side goes.
    fn apply(self, (x, y): (usize, usize), side: usize) -> (usize, usize) {
        match self {
            Self::Clockwise => (side - 1 - y, x),
            Self::LeftRight => (side - 1 - x, y),
            Self::UpDown => (x, side - 1 - y),
        }
    }

    fn of_leaf(self, leaf: &Leaf) -> Leaf {
        let mut turned: Rows = [0; SIDE];
        for (y, row) in leaf.rows().into_iter().enumerate() {
            for x in (0..SIDE).filter(|x| row >> x & 1 == 1) {
                let (x, y) = self.apply((x, y), SIDE);
                turned[y] |= 1 << x;
            }
        }
        Leaf::from_rows(&turned)
    }
}

/// One tree's squares on their way into another's store.
struct Import<'a> {
    from: &'a Tree,
    symmetry: Option<Symmetry>,
    /// For nodes and for leaves, each one's new number, or 0 until it has one.
    known: [Vec<Id>; 2],
}

/// A straight cut: where it is, counted from the root's corner, and which side stays.
struct Cut {
    axis: usize,
    offset: BigInt,
    keeps_far_side: bool,
}

impl Tree {
    /// The pattern in a store of its own, with no garbage, and turned about the tree's origin.
    pub fn copied(&self, symmetry: Option<Symmetry>) -> Result<Self> {
        let mut copy = Self::empty(self.store.limit)?;
        (copy.root, copy.level) = (copy.import(self, symmetry)?, self.level);
        Ok(copy)
    }

    fn import(&mut self, from: &Self, symmetry: Option<Symmetry>) -> Result<Id> {
        let known = [from.store.nodes.len(), from.store.leaves.len()].map(|length| vec![0; length]);
        self.import_square(&mut Import { from, symmetry, known }, from.root, from.level)
    }

    fn import_square(&mut self, import: &mut Import, id: Id, level: u32) -> Result<Id> {
        let (table, symmetry) = (usize::from(level == LEAF), import.symmetry);
        let known = import.known[table][id as usize];
        if id == 0 || known != 0 {
            return Ok(known);
        }
        let new = if level == LEAF {
            let leaf = import.from.store.leaves.get(id);
            self.store.leaf(&symmetry.map_or(*leaf, |symmetry| symmetry.of_leaf(leaf)))?
        } else {
            let mut quarters = [0; 4];
            for (place, quarter) in import.from.store.quarters(id).into_iter().enumerate() {
                let place = (place % 2, place / 2);
                let (x, y) = symmetry.map_or(place, |symmetry| symmetry.apply(place, 2));
                quarters[2 * y + x] = self.import_square(import, quarter, level - 1)?;
            }
            self.store.join(level, quarters)?
        };
        import.known[table][id as usize] = new;
        Ok(new)
    }

    /// Combines the cells of `other` with its own.
    pub fn blend(&mut self, other: &Self, blend: Blend) -> Result<()> {
        let (own, theirs) = ((self.root, self.level), (self.import(other, None)?, other.level));
        let mut roots = [0; 2];
        for (root, square) in roots.iter_mut().zip([theirs, own]) {
            (self.root, self.level) = square;
            let grown = (self.level..own.1.max(theirs.1)).try_for_each(|_| self.expand());
            grown.inspect_err(|_| (self.root, self.level) = own)?;
            *root = self.root;
        }
        self.root = self.blend_squares(roots, self.level, blend, &mut HashMap::new())?;
        self.trim()
    }

    fn blend_squares(
        &mut self,
        [a, b]: [Id; 2],
        level: u32,
        blend: Blend,
        known: &mut HashMap<(u32, Id, Id), Id>,
    ) -> Result<Id> {
        let bits = |a: u32, b: u32| if blend == Blend::Either { a | b } else { a ^ b };
        if a == 0 || b == 0 || a == b {
            return Ok(bits(a, b));
        } else if let Some(&id) = known.get(&(level, a, b)) {
            return Ok(id);
        }
        let id = if level == LEAF {
            let [a, b] = [a, b].map(|leaf| self.store.leaves.get(leaf).rows());
            self.store.leaf(&Leaf::from_rows(&std::array::from_fn(|y| bits(a[y], b[y]))))?
        } else {
            let (mut quarters, others) = (self.store.quarters(a), self.store.quarters(b));
            for (quarter, other) in quarters.iter_mut().zip(others) {
                *quarter = self.blend_squares([*quarter, other], level - 1, blend, known)?;
            }
            self.store.join(level, quarters)?
        };
        known.insert((level, a, b), id);
        Ok(id)
    }

    /// The cells within a rectangle, as a tree of their own.
    pub fn cropped(&mut self, Bounds { x, y, width, height }: &Bounds) -> Result<Self> {
        let ((left, top), side) = (self.corner(), BigInt::from(1) << self.level);
        let edges = [(0, x - &left), (1, y - &top), (0, x + width - left), (1, y + height - top)];
        let mut root = self.root;
        for (index, (axis, offset)) in edges.into_iter().enumerate() {
            let cut = Cut { axis, offset, keeps_far_side: index < 2 };
            root = if cut.offset > BigInt::ZERO && cut.offset < side {
                self.cut(root, self.level, &cut, &mut HashMap::new())?
            } else if (cut.offset <= BigInt::ZERO) == cut.keeps_far_side {
                root
            } else {
                0
            };
        }
        let whole = std::mem::replace(&mut self.root, root);
        let part = self.copied(None);
        self.root = whole;
        let mut part = part?;
        part.trim()?;
        Ok(part)
    }

    /// All squares of a level that the cut crosses are crossed at the same offset.
    fn cut(
        &mut self,
        id: Id,
        level: u32,
        cut: &Cut,
        known: &mut HashMap<(u32, Id), Id>,
    ) -> Result<Id> {
        if let Some(&id) = known.get(&(level, id)).or((id == 0).then_some(&0)) {
            return Ok(id);
        }
        let new = if level == LEAF {
            let offset = cut.offset.iter_u32_digits().next().unwrap_or(0) as usize % SIDE;
            let kept = if cut.keeps_far_side { u32::MAX << offset } else { !(u32::MAX << offset) };
            let mask = |y: usize| if cut.axis == 0 { kept } else { (kept >> y & 1) * u32::MAX };
            let rows = self.store.leaves.get(id).rows();
            self.store.leaf(&Leaf::from_rows(&std::array::from_fn(|y| rows[y] & mask(y))))?
        } else {
            let is_cut_far = cut.offset.bit((level - 1).into());
            let mut quarters = self.store.quarters(id);
            for (place, quarter) in quarters.iter_mut().enumerate() {
                let is_far = place >> cut.axis & 1 == 1;
                if is_far == is_cut_far {
                    *quarter = self.cut(*quarter, level - 1, cut, known)?;
                } else if is_far != cut.keeps_far_side {
                    *quarter = 0;
                }
            }
            self.store.join(level, quarters)?
        };
        known.insert((level, id), new);
        Ok(new)
    }
}
