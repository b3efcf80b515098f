//! Numbers about a whole tree, found by visiting each distinct square once.

use hashbrown::HashMap;
use num_bigint::{BigInt, BigUint};

use super::{Id, LEAF, SIDE, Tree};

/// A rectangle of cells.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Bounds {
    /// The leftmost column.
    pub x: BigInt,
    /// The top row. Rows count downwards.
    pub y: BigInt,
    /// Columns.
    pub width: BigInt,
    /// Rows.
    pub height: BigInt,
}

impl Bounds {
    /// The smallest rectangle round both.
    pub fn union(&self, other: &Self) -> Self {
        let (x, y) = ((&self.x).min(&other.x).clone(), (&self.y).min(&other.y).clone());
        let width = (&self.x + &self.width).max(&other.x + &other.width) - &x;
        let height = (&self.y + &self.height).max(&other.y + &other.height) - &y;
        Self { x, y, width, height }
    }

    /// The cells that are in both, if any are.
    pub fn intersection(&self, other: &Self) -> Option<Self> {
        let (x, y) = ((&self.x).max(&other.x).clone(), (&self.y).max(&other.y).clone());
        let width = (&self.x + &self.width).min(&other.x + &other.width) - &x;
        let height = (&self.y + &self.height).min(&other.y + &other.height) - &y;
        (width > BigInt::ZERO && height > BigInt::ZERO).then_some(Self { x, y, width, height })
    }
}

/// A value for each node visited so far.
pub(crate) type Known<T> = HashMap<Id, T>;

impl Tree {
    /// A value for a square, from `base` at the level `floor` and `join` above it. Empty squares
    /// have the default value.
    pub(super) fn fold<T: Clone + Default>(
        &self,
        (id, level): (Id, u32),
        floor: u32,
        known: &mut Known<T>,
        base: &mut impl FnMut(Id) -> T,
        join: &impl Fn(u32, [T; 4]) -> T,
    ) -> T {
        if id == 0 {
            return T::default();
        } else if level == floor {
            return base(id);
        } else if let Some(value) = known.get(&id) {
            return value.clone();
        }
        let mut values: [T; 4] = Default::default();
        for (value, quarter) in values.iter_mut().zip(self.store.quarters(id)) {
            *value = self.fold((quarter, level - 1), floor, known, base, join);
        }
        let value = join(level, values);
        known.insert(id, value.clone());
        value
    }

    /// The population of a square of level 31 or less.
    pub(super) fn small_population(&self, square: (Id, u32), known: &mut Known<u64>) -> u64 {
        let mut count = |leaf| self.store.leaves.get(leaf).population().into();
        self.fold(square, LEAF, known, &mut count, &|_, parts| parts.iter().sum())
    }

    pub fn population(&self) -> BigUint {
        let (floor, mut known) = (self.level.min(31), Known::new());
        let mut count = |id| self.small_population((id, floor), &mut known).into();
        self.fold((self.root, self.level), floor, &mut Known::new(), &mut count, &|_, parts| {
            parts.iter().sum()
        })
    }

    /// How many squares of `level` are not empty.
    pub fn occupied(&self, level: u32) -> f64 {
        // Counting the last two levels is quicker than remembering them.
        let floor = self.level.min(level + 2);
        let mut count = |id| self.descendants(id, floor - level).into();
        self.fold((self.root, self.level), floor, &mut Known::new(), &mut count, &|_, parts| {
            parts.iter().sum()
        })
    }

    fn descendants(&self, id: Id, depth: u32) -> u32 {
        let below = |quarter| self.descendants(quarter, depth - 1);
        if id == 0 || depth == 0 {
            (id != 0).into()
        } else {
            self.store.quarters(id).map(below).iter().sum()
        }
    }

    pub fn bounds(&self) -> Option<Bounds> {
        if self.root == 0 {
            return None;
        }
        let ((x, y), side) = (self.corner(), BigInt::from(1) << self.level);
        let columns = |id| self.store.leaves.get(id).rows().iter().fold(0, |any, row| any | row);
        let rows = |id| {
            (0..SIDE)
                .zip(self.store.leaves.get(id).rows())
                .map(|(y, row)| u32::from(row != 0) << y)
                .sum::<u32>()
        };
        let left = self.margin([0, 2, 1, 3], |id| columns(id).trailing_zeros());
        let right = self.margin([1, 3, 0, 2], |id| columns(id).leading_zeros());
        let top = self.margin([0, 1, 2, 3], |id| rows(id).trailing_zeros());
        let bottom = self.margin([2, 3, 0, 1], |id| rows(id).leading_zeros());
        Some(Bounds {
            width: &side - &left - right,
            height: side - &top - bottom,
            x: x + left,
            y: y + top,
        })
    }

    /// The empty lines along the side whose two quarters come first in `order`. Only the squares
    /// nearest that side are followed down.
    fn margin(&self, order: [usize; 4], in_leaf: impl Fn(Id) -> u32) -> BigInt {
        let (mut margin, mut front) = (BigUint::ZERO, vec![self.root]);
        for level in (LEAF..self.level).rev() {
            let gather = |places: &[usize]| {
                let quarters = front.iter().flat_map(|&id| {
                    places.iter().map(move |&place| self.store.quarters(id)[place])
                });
                quarters.filter(|&quarter| quarter != 0).collect::<Vec<_>>()
            };
            let near = gather(&order[..2]);
            margin.set_bit(level.into(), near.is_empty());
            front = if near.is_empty() { gather(&order[2..]) } else { near };
            front.sort_unstable();
            front.dedup();
        }
        (margin + front.into_iter().map(in_leaf).min().unwrap_or(0)).into()
    }
}

/// Hashes of patterns that do not depend on where they are.
///
/// The hash is the sum of a^x · b^y over the live cells, modulo a prime, with x and y counted from
/// the pattern's own corner. Moving a square multiplies its sum, so each square is summed only once.
pub(crate) struct Fingerprints {
    known: Known<u64>,
    /// The sum for each value of each byte of a row.
    bytes: [[u64; 256]; 4],
    /// a and b to the power of 2^level.
    powers: Vec<[u64; 2]>,
}

const PRIME: u64 = (1 << 61) - 1;
const BASES: [u64; 2] = [0x0b7e_1516_28ae_d2a6, 0x1243_f6a8_885a_308d];

fn times(a: u64, b: u64) -> u64 {
    let product = u128::from(a) * u128::from(b);
    ((product as u64 & PRIME) + (product >> 61) as u64) % PRIME
}

impl Default for Fingerprints {
    fn default() -> Self {
        let columns: Vec<u64> =
            std::iter::successors(Some(1), |&power| Some(times(power, BASES[0])))
                .take(SIDE)
                .collect();
        let sum = |byte: usize, value: usize| {
            (0..8)
                .filter(|bit| value >> bit & 1 == 1)
                .map(|bit| columns[8 * byte + bit])
                .sum::<u64>()
        };
        let bytes =
            std::array::from_fn(|byte| std::array::from_fn(|value| sum(byte, value) % PRIME));
        Self { known: Known::new(), bytes, powers: vec![BASES] }
    }
}

impl Fingerprints {
    /// To be called when the tree's squares have been renumbered.
    pub fn forget(&mut self) {
        self.known.clear();
    }

    /// The hash, and how many nodes had to be visited for it.
    pub fn of(&mut self, tree: &Tree, bounds: &Bounds) -> (u64, usize) {
        let Self { known, bytes, powers } = self;
        while powers.len() <= tree.level as usize {
            powers.push(powers[powers.len() - 1].map(|power| times(power, power)));
        }
        let mut leaf = |id| {
            let row = |row: &u32| {
                row.to_le_bytes()
                    .iter()
                    .zip(&*bytes)
                    .map(|(&value, sums)| sums[usize::from(value)])
                    .sum::<u64>()
            };
            tree.store
                .leaves
                .get(id)
                .rows()
                .iter()
                .rev()
                .fold(0, |sum, cells| (times(sum, BASES[1]) + row(cells)) % PRIME)
        };
        let join = |level: u32, [nw, ne, sw, se]: [u64; 4]| {
            let [east, south] = powers[level as usize - 1];
            (nw + times(ne, east) + times((sw + times(se, east)) % PRIME, south)) % PRIME
        };
        let before = known.len();
        let mut sum = tree.fold((tree.root, tree.level), LEAF, known, &mut leaf, &join);
        // Dividing by a power is multiplying by the rest of the prime's cycle.
        let (x, y) = tree.corner();
        for (axis, margin) in [&bounds.x - x, &bounds.y - y].into_iter().enumerate() {
            let margin =
                u64::try_from(margin % (PRIME - 1)).expect("the bounds are inside the root");
            let mut power = BASES[axis];
            for bit in 0..61 {
                sum = if (PRIME - 1 - margin) >> bit & 1 == 1 { times(sum, power) } else { sum };
                power = times(power, power);
            }
        }
        (sum, known.len() - before)
    }
}
