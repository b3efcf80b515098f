//! Any rule, as a binary decision diagram: a short list of choices, each by one of the nine cells.

use fearless_simd::{SimdInt, prelude::*};

use super::Block;
use crate::rule::Table;

/// No function of nine inputs needs more, with the two constants.
const MAX_VALUES: usize = 144;
/// Vectors worked on at a time, to spread the cost of reading each choice.
const CHUNK: usize = 8;
/// The vectors of 128 rows with the narrowest vectors, and of a row above and below.
const PLANE: usize = 128 + 4;

#[derive(Clone, PartialEq, Eq)]
pub(super) struct Diagram {
    /// Values 0 and 1 are dead and alive, and each choice makes the next.
    choices: Vec<Choice>,
    result: u8,
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Choice {
    /// Of the neighbourhood, read row by row.
    cell: u8,
    if_dead: u8,
    if_alive: u8,
}

pub(super) struct Scratch<V> {
    /// Each cell's west neighbour, itself, and its east neighbour.
    planes: [[V; PLANE]; 3],
    values: [[V; CHUNK]; MAX_VALUES],
}

impl<V> Scratch<V> {
    #[inline(always)]
    pub fn new<S: Simd>(simd: S) -> Self
    where
        V: SimdInt<S>,
    {
        let dead = V::splat(simd, Default::default());
        let mut scratch = Self { planes: [[dead; PLANE]; 3], values: [[dead; CHUNK]; MAX_VALUES] };
        scratch.values[1] = [!dead; CHUNK];
        scratch
    }
}

impl Diagram {
    pub fn new(table: &Table) -> Self {
        let mut diagram = Self { choices: Vec::new(), result: 0 };
        diagram.result = diagram.value(table, 0);
        diagram
    }

    pub fn len(&self) -> usize {
        self.choices.len()
    }

    /// The value that equals `table`, in which the cells before `cell` have been settled.
    fn value(&mut self, table: &[bool], cell: u8) -> u8 {
        if let [constant] = *table {
            return constant.into();
        }
        let (dead, alive) = table.split_at(table.len() / 2);
        let choice = Choice {
            cell,
            if_dead: self.value(dead, cell + 1),
            if_alive: self.value(alive, cell + 1),
        };
        if choice.if_dead == choice.if_alive {
            return choice.if_dead;
        }
        let index = self.choices.iter().position(|&known| known == choice).unwrap_or_else(|| {
            self.choices.push(choice);
            self.choices.len() - 1
        });
        index as u8 + 2
    }

    #[inline(always)]
    pub fn step<S: Simd, V: SimdInt<S>>(&self, block: &mut Block<S, V>, scratch: &mut Scratch<V>) {
        let (rows, Scratch { planes, values }) = (block.rows(), scratch);
        for row in 0..rows + 2 {
            let [even, odd] = match row {
                0 => block.above(),
                _ if row > rows => block.below(),
                _ => block.row(row - 1),
            };
            planes[0][2 * row..][..2].copy_from_slice(&[odd << 1, even]);
            planes[1][2 * row..][..2].copy_from_slice(&[even, odd]);
            planes[2][2 * row..][..2].copy_from_slice(&[odd, even >> 1]);
        }
        for first in (0..rows).step_by(CHUNK / 2) {
            for (index, choice) in self.choices.iter().enumerate() {
                let (column, row) = (usize::from(choice.cell % 3), usize::from(choice.cell / 3));
                let cells = &planes[column][2 * (first + row)..][..CHUNK];
                let (known, new) = values.split_at_mut(index + 2);
                let (dead, alive) =
                    (&known[usize::from(choice.if_dead)], &known[usize::from(choice.if_alive)]);
                for i in 0..CHUNK {
                    new[0][i] = dead[i] ^ (cells[i] & (dead[i] ^ alive[i]));
                }
            }
            for (row, &cells) in values[usize::from(self.result)].as_chunks().0.iter().enumerate() {
                block.set_row(first + row, cells);
            }
        }
    }
}
