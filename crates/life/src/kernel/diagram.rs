//! Any rule, as a binary decision diagram: a short list of choices, each by one of the nine cells.

use std::mem::MaybeUninit;

use fearless_simd::{SimdInt, prelude::*};

use super::{Block, choose};
use crate::rule::Table;

/// No function of nine inputs needs more, with the two constants.
const MAX_VALUES: usize = 144;
/// Vectors worked on at a time, to spread the cost of reading each choice.
const CHUNK: usize = 4;
/// The vectors of 128 rows with the narrowest vectors, and of a row above and below.
const PLANE: usize = 128 + 4;
/// Orders to ask about the cells in, numbered row by row. The one that makes the least is used.
const ORDERS: [[u8; 9]; 6] = [
    [4, 0, 1, 2, 5, 8, 7, 6, 3],
    [4, 1, 3, 5, 7, 0, 2, 6, 8],
    [4, 0, 2, 6, 8, 1, 3, 5, 7],
    [0, 1, 2, 5, 8, 7, 6, 3, 4],
    [1, 3, 5, 7, 0, 2, 6, 8, 4],
    [0, 2, 6, 8, 1, 3, 5, 7, 4],
];

#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Diagram {
    /// Each cell, the last asked first, and the choices made by it. Values 0 and 1 are dead and
    /// alive, and each choice makes the next from two earlier ones: if the cell is dead, and if alive.
    layers: Vec<(u8, Vec<[u8; 2]>)>,
    result: u8,
}

struct Scratch<V> {
    /// Each cell's west neighbour, itself, and its east neighbour.
    planes: [[MaybeUninit<V>; PLANE]; 3],
    values: [MaybeUninit<[V; CHUNK]>; MAX_VALUES],
}

impl Diagram {
    pub fn new(table: &Table) -> Self {
        ORDERS
            .iter()
            .map(|order| Self::in_order(table, order))
            .min_by_key(Self::len)
            .expect("there are orders")
    }

    /// Halves the table for each cell from the last asked, by naming each distinct pair of values.
    fn in_order(table: &Table, order: &[u8; 9]) -> Self {
        let cells = |answers: usize| {
            (0..9).map(|asked| (answers >> (8 - asked) & 1) << (8 - order[asked])).sum::<usize>()
        };
        let mut values: Vec<u8> = (0..512).map(|answers| table[cells(answers)].into()).collect();
        let (mut layers, mut first) = (Vec::new(), 2);
        for &cell in order.iter().rev() {
            let mut choices = Vec::new();
            let mut name = |&[dead, alive]: &[u8; 2]| {
                if dead == alive {
                    return dead;
                }
                if !choices.contains(&[dead, alive]) {
                    choices.push([dead, alive]);
                }
                first + choices.iter().take_while(|&&choice| choice != [dead, alive]).count() as u8
            };
            values = values.as_chunks().0.iter().map(&mut name).collect();
            first += choices.len() as u8;
            layers.push((cell, choices));
        }
        assert!(usize::from(first) <= MAX_VALUES);
        Self { layers, result: values[0] }
    }

    pub fn len(&self) -> usize {
        self.layers.iter().map(|(_, choices)| choices.len()).sum()
    }

    #[inline(always)]
    pub(super) fn step<S: Simd, V: SimdInt<S>>(&self, block: &mut Block<S, V>) {
        // Clearing the scratch would take as long as a generation.
        let mut scratch =
            Scratch { planes: [[MaybeUninit::uninit(); _]; 3], values: [MaybeUninit::uninit(); _] };
        let (rows, Scratch { planes, values }) = (block.rows(), &mut scratch);
        for row in 0..rows + 2 {
            let [even, odd] = match row {
                0 => block.above(),
                _ if row > rows => block.below(),
                _ => block.row(row - 1),
            };
            for (plane, pair) in
                planes.iter_mut().zip([[odd << 1, even], [even, odd], [odd, even >> 1]])
            {
                plane[2 * row..][..2]
                    .copy_from_slice(&[MaybeUninit::new(pair[0]), MaybeUninit::new(pair[1])]);
            }
        }
        let dead = V::splat(block.simd, Default::default());
        (values[0], values[1]) =
            (MaybeUninit::new([dead; CHUNK]), MaybeUninit::new([!dead; CHUNK]));
        let values: *mut [V; CHUNK] = values.as_mut_ptr().cast();
        for first in (0..rows).step_by(CHUNK / 2) {
            // SAFETY: the planes were written for these rows and those beside them. A choice reads
            // only earlier values, and there are at most `MAX_VALUES`.
            let result = unsafe {
                let mut next = values.add(2);
                for (cell, choices) in &self.layers {
                    let plane = &planes[usize::from(cell % 3)]
                        [2 * (first + usize::from(cell / 3))..][..CHUNK];
                    let cells: [V; CHUNK] = *plane.as_ptr().cast();
                    for &[dead, alive] in choices {
                        let (mut value, alive) =
                            (*values.add(dead.into()), *values.add(alive.into()));
                        for i in 0..CHUNK {
                            value[i] = choose(cells[i], value[i], alive[i]);
                        }
                        (*next, next) = (value, next.add(1));
                    }
                }
                *values.add(self.result.into())
            };
            for (row, &cells) in result.as_chunks().0.iter().enumerate() {
                block.set_row(first + row, cells);
            }
        }
    }
}
