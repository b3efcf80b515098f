//! The `lattice` turn order: classes of lines so far apart that their turns cannot touch.
//!
//! Lines 0, 3, 6, … form class 0, and so on. Where a side wraps and is no multiple of 3, its last
//! one or two lines would come too close to the first, so each is a class of its own.

use std::iter::StepBy;
use std::ops::Range;

use crate::dice::{Dice, Purpose};
use crate::habitat::{Habitat, Size};

/// The most classes that a side has.
pub(crate) const MAX_CLASSES: usize = 5;

/// The rows, or the columns, of a world.
#[derive(Clone, Copy, Debug)]
pub struct Side {
    /// Lines below this are in classes 0 to 2.
    regular: u32,
    length: u32,
    purpose: Purpose,
}

impl Side {
    /// Its rows.
    pub fn rows(habitat: &Habitat) -> Self {
        Self::new(habitat.size.height(), habitat.rules.wraps, Purpose::RowOrder)
    }

    /// Its columns.
    pub fn columns(size: Size) -> Self {
        Self::new(size.width(), true, Purpose::ColumnOrder)
    }

    fn new(length: u32, wraps: bool, purpose: Purpose) -> Self {
        Self { regular: if wraps { length - length % 3 } else { length }, length, purpose }
    }

    /// From 3 to 5.
    pub fn classes(self) -> usize {
        (3 + self.length - self.regular) as usize
    }

    pub(crate) fn lines(self, class: u8) -> StepBy<Range<u32>> {
        let class = u32::from(class);
        let own = self.regular + class - 3;
        if class < 3 { class..self.regular } else { own..own + 1 }.step_by(3)
    }

    /// The classes in the order of this tick, in the first [`Self::classes`] places. Columns are
    /// shuffled anew for each `row`.
    pub fn order(self, dice: Dice, row: u32) -> [u8; MAX_CLASSES] {
        let mut order = [0, 1, 2, 3, 4];
        let mut roll = dice.roll(row, self.purpose, 0) as usize;
        for last in (1..MAX_CLASSES).rev().filter(|&last| last < self.classes()) {
            order.swap(last, roll % (last + 1));
            roll /= last + 1;
        }
        order
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_line_is_in_one_class_and_three_from_its_classmates() {
        for (length, wraps) in (8..=1024).flat_map(|length| [(length, false), (length, true)]) {
            let side = Side::new(length, wraps, Purpose::RowOrder);
            let mut all = Vec::new();
            for class in 0..side.classes() as u8 {
                let lines: Vec<u32> = side.lines(class).collect();
                assert!(lines.windows(2).all(|pair| pair[1] - pair[0] >= 3));
                assert!(!wraps || lines[0] + length - lines[lines.len() - 1] >= 3);
                all.extend(lines);
            }
            all.sort();
            assert!(all.into_iter().eq(0..length));
        }
    }

    #[test]
    fn every_order_of_classes_comes_up() {
        for (length, expected) in [(9, 6), (10, 24), (11, 120)] {
            let side = Side::new(length, true, Purpose::ColumnOrder);
            let orders = (0..3000).map(|row| side.order(Dice::new(1, 1), row));
            assert_eq!(orders.collect::<std::collections::HashSet<_>>().len(), expected);
        }
    }
}
