//! B3/S23 in 16.5 logic operations and one shift a word.
//!
//! A cell lives if its 3 × 3 total is 3, or is 4 and it is alive. Two neighbouring columns share the
//! sum of their two middle cells, and two neighbouring rows share the sum of their two middle rows.

use fearless_simd::{SimdInt, prelude::*};

use super::{Block, Row};

/// A count from 0 to 3.
#[derive(Clone, Copy)]
struct Three<V> {
    ones: V,
    twos: V,
}

/// A count from 0 to 6.
#[derive(Clone, Copy)]
struct Six<V> {
    ones: V,
    twos: V,
    fours: V,
}

#[inline(always)]
pub(super) fn step<S: Simd, V: SimdInt<S>>(block: &mut Block<S, V>) {
    let (last, below) = (block.rows() - 2, block.below());
    let mut sums = [across(block.above()), across(block.row(0))];
    for pair in 0..last / 2 {
        sums = two_rows(block, 2 * pair, sums, block.row(2 * pair + 2));
    }
    two_rows(block, last, sums, below);
}

/// Steps `row` and the next, given the sums of the row above and of `row`. Returns those for the
/// pair after.
#[inline(always)]
fn two_rows<S: Simd, V: SimdInt<S>>(
    block: &mut Block<S, V>,
    row: usize,
    [above, first]: [Row<Three<V>>; 2],
    below: Row<V>,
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

#[inline(always)]
fn lives<S: Simd, V: SimdInt<S>>(a: Six<V>, b: Three<V>, cell: V) -> V {
    // Together these two pick out totals of 3 and 4, without adding up.
    let is_off_by_two = (a.twos ^ b.twos) ^ (a.ones | b.ones);
    let is_in_range = (a.twos | b.twos) ^ a.fours;
    let is_odd = a.ones ^ b.ones;
    !is_off_by_two & is_in_range & (is_odd | cell)
}
