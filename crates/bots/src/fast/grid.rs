//! The cells: tags that neighbours read, vitals that every turn uses, pasts that few do, and
//! bitmaps.
//!
//! Tags have a border, so that a look is one addition: beyond an edge that joins is a copy of
//! the far line, and beyond any other a wall. The rest starts as zeros, so the system lends no memory for water that
//! life has not reached.

use std::marker::PhantomData;
use std::ops::Range;

use anyhow::Result;
use bytemuck::Zeroable;
use pondlife_io::Ones;
use prefetch_index::prefetch_index;

use crate::bot::{Bot, Past, Vitals};
use crate::habitat::{Direction, Habitat, Size};
use crate::mind::Mind;
use crate::records::Strain;

/// What is in a cell: one of four constants, or a bot, by its genome's slot in the pool.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Zeroable)]
#[repr(transparent)]
pub(super) struct Tag(pub u32);

impl Tag {
    pub const EMPTY: Self = Self(0);
    pub const WALL: Self = Self(1);
    pub const RESTING: Self = Self(2);
    pub const SINKING: Self = Self(3);
    pub const FIRST_BOT: Self = Self(4);

    #[inline(always)]
    pub fn is_bot(self) -> bool {
        self.0 >= Self::FIRST_BOT.0
    }

    /// A slot is shared only by descent, so it is a strain.
    #[inline(always)]
    pub fn strain(self) -> Strain {
        Strain(self.0)
    }

    /// Whether it takes turns.
    #[inline(always)]
    pub fn is_actor(self) -> bool {
        self.0 >= Self::SINKING.0
    }
}

/// A spare bit of the stored facing. It equals the grid's parity once the bot or sinking matter has
/// had this tick's turn.
pub(super) const PARITY: u8 = 8;

/// A cell's index in the bordered arrays.
pub(super) type Site = u32;

/// The arithmetic of sites.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub size: Size,
    pub stride: u32,
    /// Whether the top and the bottom join, as only a rich world's can.
    wraps: bool,
    /// 2^47 / `stride`, rounded up: exact for every site, and the product fits in 64 bits.
    reciprocal: u64,
}

impl Layout {
    pub fn new(size: Size, wraps: bool) -> Self {
        let stride = size.width() + 2;
        Self { size, stride, wraps, reciprocal: (1u64 << 47).div_ceil(stride.into()) }
    }

    pub fn sites(self) -> usize {
        self.stride as usize * (self.size.height() as usize + 2)
    }

    pub fn words_per_row(self) -> usize {
        self.size.width().div_ceil(64) as usize
    }

    #[inline(always)]
    pub fn site(self, x: u32, y: u32) -> Site {
        y.wrapping_add(1) * self.stride + x + 1
    }

    #[inline]
    pub fn site_of(self, cell: u32) -> Site {
        assert!(cell < self.size.area(), "cell {cell} is outside the world");
        let (x, y) = self.size.place(cell);
        self.site(x, y)
    }

    #[inline(always)]
    pub fn row(self, site: Site) -> u32 {
        (((u64::from(site) * self.reciprocal) >> 47) as u32).wrapping_sub(1)
    }

    /// The column and row. The left and top borders are `u32::MAX`.
    #[inline(always)]
    pub fn place(self, site: Site) -> (u32, u32) {
        let y = self.row(site);
        (site.wrapping_sub(self.site(0, y)), y)
    }

    #[inline(always)]
    pub fn cell(self, site: Site) -> u32 {
        let (x, y) = self.place(site);
        self.size.cell(x, y)
    }

    /// What to add to a site to reach a neighbour's tag, which may be in the border.
    #[inline(always)]
    pub fn step(self, direction: Direction) -> i32 {
        let (dx, dy) = direction.offset();
        dy * self.stride as i32 + dx
    }

    /// The site that one in the border is a copy of; any other is itself.
    #[inline(always)]
    pub fn unwrap<const RICH: bool>(self, mut site: Site) -> Site {
        let ((x, y), width, height) = (self.place(site), self.size.width(), self.size.height());
        if RICH && y >= height {
            std::hint::cold_path();
            site =
                if y == height { site - height * self.stride } else { site + height * self.stride };
        }
        if x < width {
            return site;
        }
        std::hint::cold_path();
        if x == width { site - width } else { site + width }
    }
}

pub(super) struct Grid {
    pub layout: Layout,
    tags: Box<[Tag]>,
    vitals: Box<[Vitals]>,
    pasts: Box<[Past]>,
    /// Empty until the world is rich.
    minds: Box<[Mind]>,
    /// A bit for each cell that takes turns. Rows start on a word, so threads share none.
    actors: Box<[u64]>,
    /// The same for resting matter.
    resting: Box<[u64]>,
    actors_in_row: Box<[u32]>,
    resting_in_row: Box<[u32]>,
    /// [`PARITY`] and 0 in turn, a tick each.
    parity: u8,
}

impl Grid {
    pub fn new(habitat: &Habitat) -> Result<Self> {
        let (size, layout) = (habitat.size, Layout::new(habitat.size, habitat.rules.wraps));
        let (sites, stride) = (layout.sites(), layout.stride as usize);
        let words = layout.words_per_row() * size.height() as usize;
        let mut tags = size.zeroed(sites)?;
        if !layout.wraps {
            tags[..stride].fill(Tag::WALL);
            tags[sites - stride..].fill(Tag::WALL);
        }
        Ok(Self {
            layout,
            tags,
            vitals: size.zeroed(sites)?,
            pasts: size.zeroed(sites)?,
            minds: size.zeroed(if habitat.is_rich { sites } else { 0 })?,
            actors: size.zeroed(words)?,
            resting: size.zeroed(words)?,
            actors_in_row: size.zeroed(size.height() as usize)?,
            resting_in_row: size.zeroed(size.height() as usize)?,
            parity: 0,
        })
    }

    pub fn make_room_for_minds(&mut self) {
        if self.minds.is_empty() {
            self.minds = bytemuck::zeroed_slice_box(self.layout.sites());
        }
    }

    #[inline]
    pub fn tag(&self, site: Site) -> Tag {
        self.tags[site as usize]
    }

    #[inline]
    pub fn bot(&self, site: Site) -> Bot {
        let vitals = self.vitals[site as usize];
        Bot {
            vitals: Vitals { facing: vitals.facing & !PARITY, ..vitals },
            past: self.pasts[site as usize],
            mind: self.minds.get(site as usize).copied().unwrap_or(Mind::zeroed()),
        }
    }

    /// Replaces a cell's contents between ticks, and returns its old tag.
    pub fn put(&mut self, cell: u32, tag: Tag, bot: Bot) -> Tag {
        let site = self.layout.site_of(cell);
        if tag.is_actor() {
            self.vitals[site as usize] =
                Vitals { facing: bot.vitals.facing | self.parity, ..bot.vitals };
            self.pasts[site as usize] = bot.past;
            self.minds.get_mut(site as usize).into_iter().for_each(|mind| *mind = bot.mind);
        }
        let old = self.tag(site);
        // SAFETY: `site_of` checked the cell, and `&mut self` excludes other threads.
        unsafe { self.cells().retag::<true>(site, old, tag) };
        old
    }

    /// The cells of some rows that are not empty and their sites, in order.
    pub fn occupied(&self, rows: Range<u32>) -> impl Iterator<Item = (u32, Site)> {
        self.find(rows, |word| self.actors[word] | self.resting[word])
    }

    /// Likewise, those of resting matter.
    pub fn resting(&self) -> impl Iterator<Item = (u32, Site)> {
        self.find(0..self.layout.size.height(), |word| self.resting[word])
    }

    #[inline(always)]
    fn find(
        &self,
        rows: Range<u32>,
        bits: impl Fn(usize) -> u64,
    ) -> impl Iterator<Item = (u32, Site)> {
        let (layout, words) = (self.layout, self.layout.words_per_row());
        let rows =
            rows.filter(|&y| self.actors_in_row[y as usize] | self.resting_in_row[y as usize] != 0);
        let starts = rows.flat_map(move |y| (0..words as u32).map(move |word| (64 * word, y)));
        let bitmap = starts.map(move |(x, y)| (x, y, bits(y as usize * words + x as usize / 64)));
        bitmap.filter(|&(.., bits)| bits != 0).flat_map(move |(x, y, bits)| {
            let (cell, site) = (layout.size.cell(x, y), layout.site(x, y));
            Ones(bits).map(move |bit| (cell + bit, site + bit))
        })
    }

    /// Makes every turn due, and lends the cells out for the tick.
    pub fn begin_tick(&mut self) -> Cells<'_> {
        self.parity ^= PARITY;
        self.cells()
    }

    fn cells(&mut self) -> Cells<'_> {
        Cells {
            tags: self.tags.as_mut_ptr(),
            vitals: self.vitals.as_mut_ptr(),
            pasts: self.pasts.as_mut_ptr(),
            minds: self.minds.as_mut_ptr(),
            actors: self.actors.as_mut_ptr(),
            resting: self.resting.as_mut_ptr(),
            actors_in_row: self.actors_in_row.as_mut_ptr(),
            resting_in_row: self.resting_in_row.as_mut_ptr(),
            layout: self.layout,
            parity: self.parity,
            grid: PhantomData,
        }
    }
}

/// The grid, as threads share it during a tick.
///
/// # Safety
///
/// Each unsafe method needs a site or row of the world that no other thread is using. `tag` also
/// takes the border.
#[derive(Clone, Copy)]
pub(super) struct Cells<'a> {
    tags: *mut Tag,
    vitals: *mut Vitals,
    pasts: *mut Past,
    minds: *mut Mind,
    actors: *mut u64,
    resting: *mut u64,
    actors_in_row: *mut u32,
    resting_in_row: *mut u32,
    pub layout: Layout,
    pub parity: u8,
    grid: PhantomData<&'a mut Grid>,
}

// SAFETY: the pointers are followed only in unsafe code, whose callers keep threads apart.
unsafe impl Sync for Cells<'_> {}

impl Cells<'_> {
    #[inline(always)]
    pub unsafe fn tag(&self, site: Site) -> Tag {
        debug_assert!((site as usize) < self.layout.sites());
        // SAFETY: the caller's.
        unsafe { *self.tags.add(site as usize) }
    }

    #[inline(always)]
    pub fn vitals(&self, site: Site) -> *mut Vitals {
        self.vitals.wrapping_add(site as usize)
    }

    #[inline(always)]
    pub fn past(&self, site: Site) -> *mut Past {
        self.pasts.wrapping_add(site as usize)
    }

    /// It may be followed only in a rich world.
    #[inline(always)]
    pub fn mind(&self, site: Site) -> *mut Mind {
        self.minds.wrapping_add(site as usize)
    }

    /// Starts to fetch a cell.
    #[inline(always)]
    pub fn prefetch(&self, site: Site) {
        // SAFETY: the slices are empty, and only lend their addresses.
        unsafe {
            prefetch_index(std::slice::from_raw_parts(self.tags, 0), site as usize);
            prefetch_index(std::slice::from_raw_parts(self.vitals, 0), site as usize);
            prefetch_index(std::slice::from_raw_parts(self.pasts, 0), site as usize);
        }
    }

    /// Whether the bot or sinking matter at a site has had this tick's turn.
    #[inline(always)]
    pub unsafe fn has_acted(&self, site: Site) -> bool {
        // SAFETY: the caller's.
        (unsafe { (*self.vitals(site)).facing } ^ self.parity) & PARITY == 0
    }

    /// Changes a tag from `old` to `new`, and keeps the border and the bitmaps in step.
    #[inline(always)]
    pub unsafe fn retag<const RICH: bool>(&self, site: Site, old: Tag, new: Tag) {
        let ((x, y), width) = (self.layout.place(site), self.layout.size.width());
        debug_assert!(x < width && y < self.layout.size.height());
        let (word, bit) = (y as usize * self.layout.words_per_row() + x as usize / 64, x % 64);
        let (height, stride) = (self.layout.size.height(), self.layout.stride);
        // SAFETY: the caller's; a copy in the border is read only by turns that are next to the cell.
        unsafe {
            let write_in_row = |site: Site| {
                *self.tags.add(site as usize) = new;
                if x == 0 || x == width - 1 {
                    *self.tags.add(if x == 0 { site + width } else { site - width } as usize) = new;
                }
            };
            write_in_row(site);
            if RICH && (y == 0 || y == height - 1) && self.layout.wraps {
                write_in_row(if y == 0 { site + height * stride } else { site - height * stride });
            }
            if old.is_actor() != new.is_actor() {
                *self.actors.add(word) ^= 1 << bit;
                let count = &mut *self.actors_in_row.add(y as usize);
                *count = if new.is_actor() { *count + 1 } else { *count - 1 };
            }
            if (old == Tag::RESTING) != (new == Tag::RESTING) {
                *self.resting.add(word) ^= 1 << bit;
                let count = &mut *self.resting_in_row.add(y as usize);
                *count = if new == Tag::RESTING { *count + 1 } else { *count - 1 };
            }
        }
    }

    /// A row's bitmap of actors, which is good until the next turn.
    #[inline(always)]
    pub unsafe fn actors(&self, y: u32) -> &[u64] {
        debug_assert!(y < self.layout.size.height());
        let words = self.layout.words_per_row();
        // SAFETY: the caller's.
        unsafe { std::slice::from_raw_parts(self.actors.add(y as usize * words), words) }
    }

    #[inline(always)]
    pub unsafe fn actors_in_row(&self, y: u32) -> u32 {
        debug_assert!(y < self.layout.size.height());
        // SAFETY: the caller's.
        unsafe { *self.actors_in_row.add(y as usize) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sites_give_back_their_places_in_the_most_extreme_worlds() {
        for (width, height) in [(8, 65_536), (65_536, 8192), (8191, 65_536), (65_533, 8192)] {
            let layout = Layout::new(Size::new(width.into(), height.into()).unwrap(), false);
            for (x, y) in (0..height).flat_map(|y| [(0, y), (width - 1, y), (width, y)]) {
                assert_eq!(layout.place(layout.site(x, y)), (x, y));
            }
        }
    }
}
