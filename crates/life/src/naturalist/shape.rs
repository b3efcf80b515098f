//! Cells as sorted lists, and the geometry of those.

use std::ops::{Add, Mul, RangeInclusive, Sub};

use petgraph::unionfind::UnionFind;

use crate::Rule;

/// A cell, or a step from one to another. It is the row times 2^32 plus the column, so spots add
/// as numbers do, and sort in reading order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Spot(i64);

/// One of the eight ways to turn and mirror the plane.
#[derive(Clone, Copy)]
pub(super) struct Orientation(u8);

impl Spot {
    #[inline(always)]
    pub const fn new(x: i32, y: i32) -> Self {
        Self(((y as i64) << 32) + x as i64)
    }

    #[inline(always)]
    pub fn x(self) -> i32 {
        self.0 as i32
    }

    #[inline(always)]
    pub fn y(self) -> i32 {
        ((self.0 + (1 << 31)) >> 32) as i32
    }

    /// Itself and its neighbours, in the order of a rule's table from the top bit.
    pub fn around(self) -> [Self; 9] {
        std::array::from_fn(|place| self + Self::new(place as i32 % 3 - 1, place as i32 / 3 - 1))
    }
}

impl Add for Spot {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Sub for Spot {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

impl Mul<i64> for Spot {
    type Output = Self;

    #[inline(always)]
    fn mul(self, times: i64) -> Self {
        Self(self.0 * times)
    }
}

impl Orientation {
    pub fn all() -> impl Iterator<Item = Self> {
        (0..8).map(Self)
    }

    /// Those under which a rule is the same.
    pub fn kept_by(rule: &Rule) -> Vec<Self> {
        let (tables, around) = (rule.tables(), Spot::default().around());
        let is_kept = |orientation: &Self| {
            let places =
                around.map(|spot| around.partition_point(|&other| other < orientation.of(spot)));
            let turned = |cells: usize| {
                (0..9).map(|place| (cells >> (8 - place) & 1) << (8 - places[place])).sum::<usize>()
            };
            (0..512).all(|cells| tables.iter().all(|table| table[cells] == table[turned(cells)]))
        };
        Self::all().filter(is_kept).collect()
    }

    pub fn of(self, spot: Spot) -> Spot {
        let (x, y) = if self.0 & 4 == 0 { (spot.x(), spot.y()) } else { (spot.y(), spot.x()) };
        Spot::new(if self.0 & 1 == 0 { x } else { -x }, if self.0 & 2 == 0 { y } else { -y })
    }
}

/// The top left and bottom right of some cells.
pub(super) fn corners(cells: impl IntoIterator<Item = Spot>) -> [Spot; 2] {
    let widen = |[low, high]: [Spot; 2], cell: Spot| {
        let low = Spot::new(low.x().min(cell.x()), low.y().min(cell.y()));
        [low, Spot::new(high.x().max(cell.x()), high.y().max(cell.y()))]
    };
    let mut cells = cells.into_iter();
    let first = cells.next().unwrap_or_default();
    cells.fold([first; 2], widen)
}

/// How far one pattern must move to be another, if that is all that differs.
pub(super) fn shift_between(from: &[Spot], to: &[Spot]) -> Option<Spot> {
    let shift = *to.first()? - *from.first()?;
    (from.len() == to.len() && from.iter().zip(to).all(|(&from, &to)| from + shift == to))
        .then_some(shift)
}

pub(super) fn contains(cells: &[Spot], cell: Spot) -> bool {
    cells.binary_search(&cell).is_ok()
}

/// Calls `visit` with the index of each of `cells`, and of each of `others` that is within `reach`
/// columns of it and in these rows from it.
#[inline]
pub(super) fn for_neighbours(
    cells: &[Spot],
    others: &[Spot],
    reach: i32,
    rows: RangeInclusive<i32>,
    mut visit: impl FnMut(usize, usize),
) {
    for dy in rows {
        let mut first = 0;
        for (index, &cell) in cells.iter().enumerate() {
            while others.get(first).is_some_and(|&other| other < cell + Spot::new(-reach, dy)) {
                first += 1;
            }
            let near =
                others[first..].iter().take_while(|&&other| other <= cell + Spot::new(reach, dy));
            (first..first + near.count()).for_each(|other| visit(index, other));
        }
    }
}

/// For each cell, a label that it shares with all those within `reach` of it.
pub(super) fn labels(cells: &[Spot], reach: i32) -> Vec<u32> {
    // A run along a row is one member, which leaves far fewer to compare.
    let mut runs = Vec::with_capacity(cells.len());
    runs.extend(cells.chunk_by(|&west, &east| east <= west + Spot::new(reach, 0)));
    let mut sets = UnionFind::new(runs.len());
    for dy in 1..=reach {
        let (mut upper, mut lower) = (0, 0);
        while let (Some(&[left, ..]), Some(&[other_left, ..])) =
            (runs.get(upper).copied(), runs.get(lower).copied())
        {
            let [right, other_right] = [upper, lower].map(|run| runs[run][runs[run].len() - 1]);
            if other_left <= right + Spot::new(reach, dy)
                && left + Spot::new(-reach, dy) <= other_right
            {
                sets.union(upper as u32, lower as u32);
            }
            let is_behind = usize::from(right + Spot::new(0, dy) < other_right);
            (upper, lower) = (upper + is_behind, lower + 1 - is_behind);
        }
    }
    let mut labels = Vec::with_capacity(cells.len());
    runs.iter()
        .zip(sets.into_labeling())
        .for_each(|(run, label)| labels.resize(labels.len() + run.len(), label));
    labels
}

/// The items of each label, in the order that they came.
pub(super) fn grouped<T>(labelled: impl IntoIterator<Item = (u32, T)>) -> Vec<Vec<T>> {
    let (mut places, mut groups) = (Vec::new(), Vec::<Vec<T>>::new());
    for (label, item) in labelled {
        places.resize(places.len().max(label as usize + 1), usize::MAX);
        if places[label as usize] == usize::MAX {
            places[label as usize] = groups.len();
            groups.push(Vec::with_capacity(8));
        }
        groups[places[label as usize]].push(item);
    }
    groups
}
