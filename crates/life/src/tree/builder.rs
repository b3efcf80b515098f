//! Making a tree from cells or leaves that come in any order.

use anyhow::{Result, ensure};
use hashbrown::HashMap;
use rayon::prelude::*;

use super::{Id, LEAF, Leaf, MIN_LEVEL, ORIGIN_ROW, Rows, SIDE, Store, Tree};
use crate::memory;

/// What a leaf takes while it is gathered and then stored, with room for growth.
const BYTES_PER_LEAF: u64 = 400;
/// The farthest that a cell may be from the origin.
const REACH: i64 = 1 << 62;
/// About how many leaves a thread stores at a time.
const SHARE: usize = 256;

/// A leaf's column and row, counted in leaves from the tree's origin.
type Place = (i64, i64);

pub(crate) struct Builder {
    memory: u64,
    /// Added to every cell's column and row.
    pub offset: (i32, i32),
    leaves: Vec<(Place, Rows)>,
    places: HashMap<Place, usize>,
    /// The leaf last drawn in, which the next run is likely to be in too.
    last: (Place, usize),
}

impl Builder {
    pub fn new(memory: u64) -> Self {
        Self {
            memory,
            offset: (0, 0),
            leaves: Vec::new(),
            places: HashMap::new(),
            last: ((i64::MAX, 0), 0),
        }
    }

    /// Brings `length` cells to life, from `(x, y)` rightwards.
    #[inline]
    pub fn run(&mut self, mut x: i64, y: i64, mut length: u64) -> Result<()> {
        if length > SIDE as u64 {
            self.check_room(length / SIDE as u64)?;
        }
        while length > 0 {
            let part = length.min(SIDE as u64);
            self.cells(x, y, u32::MAX >> (SIDE as u64 - part))?;
            (x, length) = (x + part as i64, length - part);
        }
        Ok(())
    }

    /// Brings to life the cells from `(x, y)` rightwards whose bits are set, the lowest first.
    #[inline]
    pub fn cells(&mut self, x: i64, y: i64, bits: u32) -> Result<()> {
        let is_near = |coordinate| (-REACH..REACH).contains(&coordinate);
        ensure!(
            is_near(x) && is_near(y),
            "a cell is over 2^62 cells away; only macrocell holds that"
        );
        let (x, y) = (x + i64::from(self.offset.0), y + i64::from(self.offset.1) - ORIGIN_ROW);
        let bits = u64::from(bits) << (x & 31);
        for (east, bits) in [(0, bits as u32), (1, (bits >> SIDE) as u32)] {
            if bits != 0 {
                let place = ((x >> LEAF) + east, y >> LEAF);
                if place != self.last.0 {
                    self.last = (place, self.find(place)?);
                }
                self.leaves[self.last.1].1[y as usize % SIDE] |= bits;
            }
        }
        Ok(())
    }

    fn find(&mut self, place: Place) -> Result<usize> {
        let index = *self.places.entry(place).or_insert(self.leaves.len());
        if index == self.leaves.len() {
            self.check_room(index as u64)?;
            self.leaves.push((place, [0; SIDE]));
        }
        Ok(index)
    }

    pub fn check_room(&self, leaves: u64) -> Result<()> {
        if leaves < self.memory / BYTES_PER_LEAF {
            Ok(())
        } else {
            Err(memory::exceeded(self.memory))
        }
    }

    pub fn finish(self) -> Result<Tree> {
        let leaf = |(place, rows): &(Place, Rows)| [(*place, Leaf::from_rows(rows))];
        Tree::from_leaves(self.memory, &self.leaves, 1, leaf)
    }
}

impl Tree {
    /// The tree of the leaves in some sources, which hold about `each`. No two leaves share a place,
    /// and none is empty.
    pub fn from_leaves<S: Sync, L: IntoIterator<Item = (Place, Leaf)>>(
        memory: u64,
        sources: &[S],
        each: usize,
        leaves: impl Fn(&S) -> L + Sync,
    ) -> Result<Self> {
        let store_share = |store: &Store, sources: &[S]| {
            let (places, leaves): (Vec<_>, Vec<_>) = sources.iter().flat_map(&leaves).unzip();
            let mut ids = vec![0; leaves.len()];
            store.leaves.intern_all(&leaves, |&leaf| leaf, &mut ids)?;
            Some(places.into_iter().zip(ids))
        };
        let mut store = Store::new(memory, sources.len() * each)?;
        let shares: Vec<_> = store.with_room(|store| {
            sources.par_chunks(SHARE / each).map(|share| store_share(store, share)).collect()
        })?;
        let mut squares: Vec<_> = shares.into_iter().flatten().collect();
        let mut tree = Self { store, root: 0, level: MIN_LEVEL };
        let reach = squares.iter().map(|&((x, y), _)| x.max(!x).max(y).max(!y)).max().unwrap_or(0);
        tree.level = (LEAF + 1 + reach.cast_unsigned().bit_width()).max(MIN_LEVEL);
        let half = 1 << (tree.level - LEAF - 1);
        squares.iter_mut().for_each(|((x, y), _)| (*x, *y) = (*x + half, *y + half));
        // In Z order, the quarters of each square are side by side at every level.
        squares.par_sort_unstable_by(|&((ax, ay), _), &((bx, by), _)| {
            if (ay ^ by).leading_zeros() <= (ax ^ bx).leading_zeros() {
                ay.cmp(&by)
            } else {
                ax.cmp(&bx)
            }
        });
        let parent = |&((x, y), _): &(Place, Id)| (x / 2, y / 2);
        for level in LEAF + 1..=tree.level {
            let join = |family: &[(Place, Id)]| {
                let mut quarters = [0; 4];
                family.iter().for_each(|&((x, y), id)| quarters[(y % 2 * 2 + x % 2) as usize] = id);
                Ok((parent(&family[0]), tree.store.join(level, quarters)?))
            };
            squares =
                squares.chunk_by(|a, b| parent(a) == parent(b)).map(join).collect::<Result<_>>()?;
        }

        tree.root = squares.first().map_or(0, |&(_, root)| root);
        Ok(tree)
    }
}
