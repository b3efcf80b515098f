//! What lies under the bots: grass, walls and fading marks.
//!
//! Turns reach it through relaxed atomics, which cost nothing. A turn writes only in its own row,
//! and rows start on a word, so threads never share one.

use std::sync::atomic::{AtomicBool, AtomicU8, AtomicU64, Ordering::Relaxed};

use anyhow::Result;

use crate::dice::{Dice, Purpose};
use crate::habitat::{Direction, Size};

/// A column and a row.
pub type Place = (u32, u32);

/// A chance of growth is a whole number of 2^-16.
pub(crate) const CERTAIN: u32 = 1 << 16;

/// The ground of a world. It takes no memory and no time until it is used.
pub struct Ground {
    size: Size,
    wraps: bool,
    grass: Box<[AtomicU64]>,
    walls: Box<[u64]>,
    marks: Box<[AtomicU8]>,
    /// Whether there may be any grass or walls, and any marks.
    is_laid: bool,
    is_marked: AtomicBool,
}

impl Ground {
    pub(crate) fn new(size: Size, wraps: bool) -> Result<Self> {
        let words = size.width().div_ceil(64) as usize * size.height() as usize;
        let (grass, walls, marks) =
            (size.zeroed(words)?, size.zeroed(words)?, size.zeroed(size.area() as usize)?);
        Ok(Self { size, wraps, grass, walls, marks, is_laid: false, is_marked: false.into() })
    }

    /// Whether it is known to hold nothing.
    pub fn is_blank(&self) -> bool {
        !self.is_laid && !self.is_marked.load(Relaxed)
    }

    /// Whether grass grows at a place.
    #[inline(always)]
    pub fn has_grass(&self, place: Place) -> bool {
        let (word, bit) = self.bit(place);
        self.grass[word].load(Relaxed) & bit != 0
    }

    /// Whether a wall stands there.
    #[inline(always)]
    pub fn has_wall(&self, place: Place) -> bool {
        let (word, bit) = self.bit(place);
        self.is_laid && self.walls[word] & bit != 0
    }

    /// The strength of the mark there, or 0.
    #[inline(always)]
    pub fn mark(&self, (x, y): Place) -> u8 {
        self.marks[self.size.cell(x, y) as usize].load(Relaxed)
    }

    /// The cells with grass.
    pub fn grass(&self) -> u64 {
        let words = self.grass.iter().take_while(|_| self.is_laid);
        words.map(|word| u64::from(word.load(Relaxed).count_ones())).sum()
    }

    /// The cells with walls.
    pub fn walls(&self) -> u64 {
        self.walls
            .iter()
            .take_while(|_| self.is_laid)
            .map(|word| u64::from(word.count_ones()))
            .sum()
    }

    /// The place next to another, or `None` beyond an edge that does not join.
    #[inline(always)]
    pub(crate) fn neighbour(&self, place: Place, direction: Direction) -> Option<Place> {
        self.size.neighbour(place, direction, self.wraps)
    }

    /// Removes the grass at a place, and says whether there was any.
    #[inline(always)]
    pub(crate) fn graze(&self, place: Place) -> bool {
        let (word, bit) = self.bit(place);
        let grass = self.grass[word].load(Relaxed);
        self.grass[word].store(grass & !bit, Relaxed);
        grass & bit != 0
    }

    #[inline(always)]
    pub(crate) fn set_mark(&self, (x, y): Place, strength: u8) {
        self.marks[self.size.cell(x, y) as usize].store(strength, Relaxed);
        if strength > 0 && !self.is_marked.load(Relaxed) {
            self.is_marked.store(true, Relaxed);
        }
    }

    /// No grass grows on a wall.
    pub(crate) fn lay(&mut self, place: Place, has_grass: bool, has_wall: bool) {
        let (word, bit) = self.bit(place);
        let set = |word: &mut u64, is_on| *word = if is_on { *word | bit } else { *word & !bit };
        set(self.grass[word].get_mut(), has_grass && !has_wall);
        set(&mut self.walls[word], has_wall);
        self.is_laid |= has_grass || has_wall;
    }

    /// Weakens every mark by one.
    pub(crate) fn fade(&mut self) {
        if std::mem::take(self.is_marked.get_mut()) {
            for marks in self.marks.chunks_mut(256) {
                // Reading first leaves unmarked memory unwritten, and so unallocated.
                if marks.iter_mut().fold(0, |any, mark| any | *mark.get_mut()) != 0 {
                    marks
                        .iter_mut()
                        .map(AtomicU8::get_mut)
                        .for_each(|mark| *mark = mark.saturating_sub(1));
                    *self.is_marked.get_mut() = true;
                }
            }
        }
    }

    /// Bare ground with grass on one of its four sides sprouts, with a chance. The plain twin.
    pub(crate) fn grow_plainly(&mut self, chance: u32, dice: Dice) {
        let sprouts = |&(x, y): &Place| {
            let mut sides = [0, 2, 4, 6]
                .into_iter()
                .filter_map(|way| self.neighbour((x, y), Direction::new(way)));
            !self.has_grass((x, y))
                && !self.has_wall((x, y))
                && sides.any(|side| self.has_grass(side))
                && luck(chance, dice, self.size.cell(x - x % 32, y)) >> (x % 32) & 1 == 1
        };
        let cells = (0..self.size.area()).take_while(|_| self.is_laid);
        let sprouting: Vec<Place> =
            cells.map(|cell| self.size.place(cell)).filter(sprouts).collect();
        sprouting.into_iter().for_each(|place| self.lay(place, true, false));
    }

    /// The same, 64 cells at a time.
    pub(crate) fn grow(&mut self, chance: u32, dice: Dice) {
        if !self.is_laid {
            return;
        }
        let (width, height) = (self.size.width(), self.size.height() as usize);
        let (words, last_bit) = (width.div_ceil(64) as usize, (width - 1) % 64);
        let old: Vec<u64> = self.grass.iter_mut().map(|word| *word.get_mut()).collect();
        let beyond = vec![0; words];
        let row = |y: usize| match y.checked_sub(1) {
            Some(y) if y < height => &old[y * words..][..words],
            _ if self.wraps => &old[(y + height - 1) % height * words..][..words],
            _ => &beyond[..],
        };
        for (y, (grass, walls)) in
            self.grass.chunks_mut(words).zip(self.walls.chunks(words)).enumerate()
        {
            let (above, own, below) = (row(y), row(y + 1), row(y + 2));
            for word in 0..words {
                let is_last = word + 1 == words;
                let west = if word == 0 { own[words - 1] >> last_bit } else { own[word - 1] >> 63 };
                let east = if is_last { (own[0] & 1) << last_bit } else { own[word + 1] << 63 };
                let beside =
                    own[word] << 1 | west | own[word] >> 1 | east | above[word] | below[word];
                let inside = if is_last { u64::MAX >> (63 - last_bit) } else { u64::MAX };
                let fertile = beside & inside & !own[word] & !walls[word];
                if fertile != 0 {
                    let cell = self.size.cell(64 * word as u32, y as u32);
                    let [low, high] =
                        [cell, cell + 32].map(|cell| u64::from(luck(chance, dice, cell)));
                    *grass[word].get_mut() |= fertile & (high << 32 | low);
                }
            }
        }
    }

    /// The grass, the walls and the marks as they are hashed and saved, unless all are empty.
    pub(crate) fn to_bytes(&self) -> Option<Vec<u8>> {
        if self.is_blank() {
            return None;
        }
        let words =
            self.grass.iter().map(|word| word.load(Relaxed)).chain(self.walls.iter().copied());
        let mut bytes: Vec<u8> = words.flat_map(u64::to_le_bytes).collect();
        bytes.extend(self.marks.iter().map(|mark| mark.load(Relaxed)));
        bytes.iter().any(|&byte| byte != 0).then_some(bytes)
    }

    /// How many bytes that is.
    pub(crate) fn byte_count(&self) -> usize {
        16 * self.walls.len() + self.marks.len()
    }

    /// Takes on what [`Self::to_bytes`] gave.
    pub(crate) fn restore(&mut self, bytes: &[u8]) {
        let (bitmaps, marks) = bytes.split_at(16 * self.walls.len());
        let (grass, walls) = bitmaps.split_at(8 * self.walls.len());
        for (cell, &mark) in (0..).zip(marks) {
            let place = self.size.place(cell);
            let (word, bit) = self.bit(place);
            let has = |bitmap: &[u8]| u64::from_le_bytes(bitmap.as_chunks().0[word]) & bit != 0;
            self.lay(place, has(grass), has(walls));
            if mark > 0 {
                self.set_mark(place, mark);
            }
        }
    }

    #[inline(always)]
    fn bit(&self, (x, y): Place) -> (usize, u64) {
        (y as usize * self.size.width().div_ceil(64) as usize + x as usize / 64, 1 << (x % 64))
    }
}

/// For the 32 cells from `cell`, bits that are each set with a chance. Each binary digit of the
/// chance, from the last, halves the odds for or against.
#[inline(always)]
fn luck(chance: u32, dice: Dice, cell: u32) -> u32 {
    let start = if chance >= CERTAIN { u32::MAX } else { 0 };
    (chance.trailing_zeros()..CERTAIN.ilog2()).fold(start, |bits, digit| {
        let coins = dice.roll(cell, Purpose::Growth, digit);
        if chance >> digit & 1 == 1 { bits | coins } else { bits & coins }
    })
}
