//! Rules that only count neighbours, by adding up each 3 × 3 square in binary.
//!
//! Two neighbouring columns share the sum of their two middle cells, and two neighbouring rows share
//! the sum of their two middle rows. [`life`] then takes 16.5 logic operations and one shift a word.

use fearless_simd::{SimdInt, prelude::*};

use super::{Block, Row, choose};
use crate::rule::Table;

/// A count from 0 to 3.
#[derive(Clone, Copy)]
pub(super) struct Three<V> {
    ones: V,
    twos: V,
}

/// A count from 0 to 6.
#[derive(Clone, Copy)]
pub(super) struct Six<V> {
    ones: V,
    twos: V,
    fours: V,
}

/// Plays a generation. `lives` is given the sum of two rows, that of the third, and the cell.
#[inline(always)]
pub(super) fn step<S: Simd, V: SimdInt<S>>(
    block: &mut Block<S, V>,
    lives: impl Fn(Six<V>, Three<V>, V) -> V + Copy,
) {
    let (last, below) = (block.rows() - 2, block.below());
    let mut sums = [across(block.above()), across(block.row(0))];
    for pair in 0..last / 2 {
        sums = two_rows(block, 2 * pair, sums, block.row(2 * pair + 2), lives);
    }
    two_rows(block, last, sums, below, lives);
}

/// Steps `row` and the next, given the sums of the row above and of `row`. Returns those for the
/// pair after.
#[inline(always)]
fn two_rows<S: Simd, V: SimdInt<S>>(
    block: &mut Block<S, V>,
    row: usize,
    [above, first]: [Row<Three<V>>; 2],
    below: Row<V>,
    lives: impl Fn(Six<V>, Three<V>, V) -> V,
) -> [Row<Three<V>>; 2] {
    let second = across(block.row(row + 1));
    let middle = [add(first[0], second[0]), add(first[1], second[1])];
    let cells = block.row(row);
    block
        .set_row(row, [lives(middle[0], above[0], cells[0]), lives(middle[1], above[1], cells[1])]);
    let (below, cells) = (across(below), block.row(row + 1));
    block.set_row(
        row + 1,
        [lives(middle[0], below[0], cells[0]), lives(middle[1], below[1], cells[1])],
    );
    [second, below]
}

/// Each cell plus its left and right neighbours.
#[inline(always)]
fn across<S: Simd, V: SimdInt<S>>([even, odd]: Row<V>) -> Row<Three<V>> {
    let pair = half_adder(even, odd);
    [full_adder(pair, odd << 1), full_adder(pair, even >> 1)]
}

#[inline(always)]
fn half_adder<S: Simd, V: SimdInt<S>>(a: V, b: V) -> Three<V> {
    Three { ones: a ^ b, twos: a & b }
}

/// Adds a bit to a half adder's sum.
#[inline(always)]
fn full_adder<S: Simd, V: SimdInt<S>>(pair: Three<V>, bit: V) -> Three<V> {
    Three { ones: pair.ones ^ bit, twos: pair.twos | (pair.ones & bit) }
}

#[inline(always)]
fn add<S: Simd, V: SimdInt<S>>(a: Three<V>, b: Three<V>) -> Six<V> {
    let low = half_adder(a.ones, b.ones);
    let high = full_adder(half_adder(a.twos, b.twos), low.twos);
    Six { ones: low.ones, twos: high.ones, fours: high.twos }
}

/// A cell lives if its 3 × 3 total is 3, or is 4 and it is alive.
#[inline(always)]
pub(super) fn life<S: Simd, V: SimdInt<S>>(a: Six<V>, b: Three<V>, cell: V) -> V {
    // Together these two pick out totals of 3 and 4, without adding up.
    let is_off_by_two = (a.twos ^ b.twos) ^ (a.ones | b.ones);
    let is_in_range = (a.twos | b.twos) ^ a.fours;
    let is_odd = a.ones ^ b.ones;
    !is_off_by_two & is_in_range & (is_odd | cell)
}

/// For each 3 × 3 total, whether a dead and a live cell live.
pub type Totals = [[bool; 2]; 10];

/// The totals of a rule, if it has them.
pub(super) fn totals(table: &Table) -> Option<Totals> {
    let mut totals = [[false; 2]; 10];
    let place = |cells: usize| (cells.count_ones() as usize, cells >> 4 & 1);
    (0..512).for_each(|cells| totals[place(cells).0][place(cells).1] = table[cells]);
    (0..512).all(|cells| totals[place(cells).0][place(cells).1] == table[cells]).then_some(totals)
}

/// For each total, what a dead cell becomes, and whether a live one differs.
#[inline(always)]
pub(super) fn outcomes<S: Simd, V: SimdInt<S>>(simd: S, totals: &Totals) -> [[V; 2]; 10] {
    let none = V::splat(simd, Default::default());
    let mut outcomes = [[none; 2]; 10];
    for (outcome, &[dead, alive]) in outcomes.iter_mut().zip(totals) {
        *outcome = [if dead { !none } else { none }, if dead != alive { !none } else { none }];
    }
    outcomes
}

/// Looks each cell's total up in [`outcomes`], a binary digit at a time.
#[inline(always)]
pub(super) fn by_total<S: Simd, V: SimdInt<S>>(
    outcomes: &[[V; 2]; 10],
    a: Six<V>,
    b: Three<V>,
    cell: V,
) -> V {
    let low = half_adder(a.ones, b.ones);
    let middle = full_adder(half_adder(a.twos, b.twos), low.twos);
    let high = half_adder(a.fours, middle.twos);
    let mut pairs = [cell; 5];
    for (pair, [even, odd]) in pairs.iter_mut().zip(outcomes.as_chunks().0) {
        *pair = choose(low.ones, even[0] ^ (cell & even[1]), odd[0] ^ (cell & odd[1]));
    }
    let fours = [choose(middle.ones, pairs[0], pairs[1]), choose(middle.ones, pairs[2], pairs[3])];
    choose(high.twos, choose(high.ones, fours[0], fours[1]), pairs[4])
}
