//! The vector kernel: a generation of a block of cells, one bit each.
//!
//! A row is two words, one for its even columns and one for its odd. Most left and right neighbours
//! are then the same bit of the other word, and need no shift. Each lane of a vector holds its own
//! strip of rows, so the neighbours above and below are the same lane of another vector.
//!
//! A block does not see beyond its edges, so each generation spoils one more cell round the rim.

mod adders;
mod diagram;

use fearless_simd::{SimdInt, prelude::*};

use crate::rule::Rule;
pub use adders::Totals;
use diagram::Diagram;

/// A rule, ready to run.
pub(crate) enum Kernel {
    Life,
    /// For even and odd generations.
    Totals([Totals; 2]),
    Diagrams([Diagram; 2]),
}

/// The even and the odd columns of one row of each strip.
type Row<V> = [V; 2];

/// A block's words, as [`word_index`] arranges them.
struct Block<'a, S: Simd, V: SimdInt<S>> {
    simd: S,
    words: &'a mut [V::Element],
    /// Whether it was written long enough ago to be read back at an offset without a stall.
    is_stored: bool,
}

/// Where a block of `rows` rows, for vectors of `lanes` words, keeps a row's even or odd columns.
#[inline(always)]
pub(crate) const fn word_index(rows: usize, lanes: usize, row: usize, parity: usize) -> usize {
    let strip = rows / lanes;
    (row % strip * 2 + parity) * lanes + row / strip
}

impl Kernel {
    pub fn new(rule: &Rule) -> Self {
        let tables = rule.tables();
        match Self::totals(rule) {
            _ if tables == Rule::default().tables() => Self::Life,
            Some(totals) => Self::Totals(totals),
            None => Self::Diagrams(tables.each_ref().map(Diagram::new)),
        }
    }

    /// For even and odd generations, if the rule only counts neighbours.
    pub fn totals(rule: &Rule) -> Option<[Totals; 2]> {
        let [even, odd] = rule.tables().each_ref().map(adders::totals);
        Some([even?, odd?])
    }

    /// Whether even and odd generations differ.
    pub fn alternates(&self) -> bool {
        match self {
            Self::Life => false,
            Self::Totals([even, odd]) => even != odd,
            Self::Diagrams([even, odd]) => even != odd,
        }
    }

    /// Roughly how many times longer than Life it takes.
    pub fn cost(&self) -> f64 {
        match self {
            Self::Life => 1.0,
            Self::Totals(_) => 3.0,
            Self::Diagrams([even, _]) => 1.5 + even.len() as f64 / 4.0,
        }
    }

    /// Plays `generations` on a block of at most 128 rows, and calls `between` after each.
    #[inline(always)]
    pub fn advance<S: Simd, V: SimdInt<S>>(
        &self,
        simd: S,
        words: &mut [V::Element],
        is_odd: bool,
        generations: u32,
        between: impl FnMut(&mut [V::Element]),
    ) {
        self.play(Block::<S, V> { simd, words, is_stored: false }, is_odd, generations, between);
    }

    /// Plays one generation on a block that has been waiting in memory.
    #[inline(always)]
    pub fn step<S: Simd, V: SimdInt<S>>(&self, simd: S, words: &mut [V::Element], is_odd: bool) {
        self.play(Block::<S, V> { simd, words, is_stored: true }, is_odd, 1, |_| ());
    }

    #[inline(always)]
    fn play<S: Simd, V: SimdInt<S>>(
        &self,
        mut block: Block<S, V>,
        is_odd: bool,
        generations: u32,
        mut between: impl FnMut(&mut [V::Element]),
    ) {
        let simd = block.simd;
        let phases =
            (0..generations as usize).map(|generation| (generation + usize::from(is_odd)) % 2);
        match self {
            Self::Life => {
                for _ in phases {
                    // A bare function would be called through a shim that is not inlined.
                    #[allow(clippy::redundant_closure)]
                    adders::step(
                        &mut block,
                        #[inline(always)]
                        |a, b, cell| adders::life(a, b, cell),
                    );
                    between(block.words);
                }
            }
            Self::Totals(totals) => {
                let outcomes =
                    [adders::outcomes(simd, &totals[0]), adders::outcomes(simd, &totals[1])];
                for outcomes in phases.map(|phase| &outcomes[phase]) {
                    adders::step(
                        &mut block,
                        #[inline(always)]
                        |a, b, cell| adders::by_total(outcomes, a, b, cell),
                    );
                    between(block.words);
                }
            }
            // In a function of its own, so that the others do without its large stack frame.
            Self::Diagrams(diagrams) => apart(
                simd,
                #[inline(always)]
                || {
                    for phase in phases {
                        diagrams[phase].step(&mut block);
                        between(block.words);
                    }
                },
            ),
        }
    }
}

#[inline(never)]
fn apart<S: Simd>(simd: S, work: impl FnOnce()) {
    simd.vectorize(work);
}

/// Bit by bit, `if_set` where `choice` is set and `if_clear` elsewhere.
#[inline(always)]
fn choose<S: Simd, V: SimdInt<S>>(choice: V, if_clear: V, if_set: V) -> V {
    if_clear ^ (choice & (if_clear ^ if_set))
}

impl<S: Simd, V: SimdInt<S>> Block<'_, S, V> {
    /// Rows in each strip; an even number.
    #[inline(always)]
    fn rows(&self) -> usize {
        self.words.len() / (2 * V::LEN)
    }

    #[inline(always)]
    fn row(&self, row: usize) -> Row<V> {
        self.row_at(2 * row * V::LEN)
    }

    #[inline(always)]
    fn row_at(&self, word: usize) -> Row<V> {
        let (even, odd) = self.words[word..][..2 * V::LEN].split_at(V::LEN);
        [V::from_slice(self.simd, even), V::from_slice(self.simd, odd)]
    }

    #[inline(always)]
    fn set_row(&mut self, row: usize, cells: Row<V>) {
        let (even, odd) = self.words[2 * row * V::LEN..][..2 * V::LEN].split_at_mut(V::LEN);
        cells[0].store_slice(even);
        cells[1].store_slice(odd);
    }

    /// The row above each strip, which is the last of the strip before.
    #[inline(always)]
    fn above(&self) -> Row<V> {
        if self.is_stored {
            return self.row_at(2 * (self.rows() - 1) * V::LEN - 1);
        }
        let [even, odd] = self.row(self.rows() - 1);
        [even.rotate_elements_right::<1>(), odd.rotate_elements_right::<1>()]
    }

    #[inline(always)]
    fn below(&self) -> Row<V> {
        if self.is_stored {
            return self.row_at(1);
        }
        let [even, odd] = self.row(0);
        [even.rotate_elements_left::<1>(), odd.rotate_elements_left::<1>()]
    }
}
