//! A set that numbers its members, and that threads add to without locks.
//!
//! Members lie in an array in the order that they came. An index, open-addressed, holds each one's
//! number beside its hash, so a search seldom reads a wrong member and a resize reads none. Nothing
//! grows by itself: adding fails when the array is full, and the owner makes room while it is alone.

use std::hint::select_unpredictable;
use std::marker::PhantomData;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicU64};

use anyhow::{Context, Result};
use memmap2::{MmapMut, MmapRaw};

/// A member's number. 0 is the all-zero member, which is always there and is never searched for.
pub(crate) type Id = u32;

/// Numbers that a thread takes at a time, so that threads write to different cache lines.
const BATCH: u32 = 32;
/// The slots from its own in which a member is first looked for.
const NEAR: usize = 3;
/// Members looked up together.
const GROUP: usize = 64;
const CURSORS: usize = 64;

/// What a table holds.
///
/// # Safety
///
/// All zeros is a value of it, it needs no drop, and it is aligned to at most a page.
pub(crate) unsafe trait Member: Sync {
    /// Whether it stands for member 0.
    fn is_empty(&self) -> bool;
    fn hash(&self) -> u32;
    fn is_same(&self, other: &Self) -> bool;
}

pub(crate) struct Table<T> {
    members: Pages<T>,
    /// The hash above the number, or 0.
    index: Pages<AtomicU64>,
    /// Numbers below this have been handed out.
    taken: Apart<AtomicU32>,
    /// Each thread's next number, which is a multiple of [`BATCH`] if it has none.
    cursors: Box<[Apart<AtomicU32>; CURSORS]>,
}

#[derive(Default)]
#[repr(align(128))]
struct Apart<T>(T);

impl<T: Member> Table<T> {
    /// Bytes for each member that there is room for, its part of the index included.
    pub const BYTES: u64 = size_of::<T>() as u64 + 12;

    pub fn new(capacity: usize) -> Result<Self> {
        let cursors = Box::new(std::array::from_fn(|_| Apart::default()));
        let (members, index) = (Pages::new(capacity)?, Pages::new(capacity * 3 / 2)?);
        Ok(Self { members, index, taken: Apart(BATCH.into()), cursors })
    }

    /// Every number in use is below this.
    pub fn len(&self) -> usize {
        (self.taken.0.load(Relaxed) as usize).min(self.members.length)
    }

    /// The numbers in use, in no order.
    pub fn ids(&self) -> impl Iterator<Item = Id> {
        (0..self.index.length).map(|slot| self.slot(slot).load(Relaxed) as Id).filter(|&id| id != 0)
    }

    pub fn is_full(&self) -> bool {
        self.len() + BATCH as usize > self.members.length
    }

    #[inline(always)]
    pub fn get(&self, id: Id) -> &T {
        // SAFETY: `at` checks the range, and a member is not written once its number is known.
        unsafe { &*self.members.at(id as usize) }
    }

    #[inline(always)]
    fn slot(&self, slot: usize) -> &AtomicU64 {
        // SAFETY: `at` checks the range, and any bits are an atomic.
        unsafe { &*self.index.at(slot) }
    }

    #[inline(always)]
    fn home(&self, hash: u32) -> usize {
        ((u64::from(hash) * (self.index.length - NEAR) as u64) >> 32) as usize
    }

    #[inline(always)]
    fn near(&self, hash: u32) -> &[AtomicU64; NEAR] {
        // SAFETY: `home` leaves room for them, and any bits are an atomic.
        unsafe { &*self.index.start().add(self.home(hash)).cast() }
    }

    #[inline(always)]
    fn prefetch_slot(&self, hash: u32) {
        prefetch_index::prefetch_index(self.near(hash), 0);
    }

    /// Starts fetching a member into cache.
    #[inline(always)]
    pub fn prefetch_member(&self, id: Id) {
        for line in (0..size_of::<T>()).step_by(64) {
            // SAFETY: no bytes are covered.
            let start: &[u8] =
                unsafe { std::slice::from_raw_parts(self.members.start().cast(), 0) };
            prefetch_index::prefetch_index(start, id as usize * size_of::<T>() + line);
        }
    }

    /// The number of a member, adding it if it is new and there is room.
    pub fn intern(&self, member: T) -> Option<Id> {
        let hash = member.hash();
        if member.is_empty() { Some(0) } else { self.intern_hashed(member, hash) }
    }

    /// As [`Self::intern`] for many, in short loops so that their cache misses overlap.
    #[inline(always)]
    pub fn intern_all<K>(
        &self,
        keys: &[K],
        member: impl Fn(&K) -> T,
        ids: &mut [Id],
    ) -> Option<()> {
        for (keys, ids) in keys.chunks(GROUP).zip(ids.chunks_mut(GROUP)) {
            self.intern_group(keys, &member, &mut ids[..keys.len()])?;
        }
        Some(())
    }

    #[inline(always)]
    fn intern_group<K>(&self, keys: &[K], member: impl Fn(&K) -> T, ids: &mut [Id]) -> Option<()> {
        let (mut places, mut count) = ([0u8; GROUP], 0);
        for (place, (key, id)) in (0..).zip(keys.iter().zip(&mut *ids)) {
            (places[count % GROUP], *id) = (place, 0);
            count += usize::from(!member(key).is_empty());
        }
        let (mut hashes, places) = ([0; GROUP], &mut places[..count]);
        for place in places.iter().map(|&place| usize::from(place)) {
            hashes[place % GROUP] = member(&keys[place]).hash();
            self.prefetch_slot(hashes[place % GROUP]);
        }
        // An entry with the right hash is all but sure to be the member, and is seldom far off.
        for place in places.iter().map(|&place| usize::from(place)) {
            let hash = hashes[place % GROUP];
            let entries = self.near(hash).iter().map(|entry| entry.load(Acquire));
            ids[place] = entries.fold(0, |guess, entry| {
                select_unpredictable((entry >> 32) as u32 == hash, entry as Id, guess)
            });
            self.prefetch_member(ids[place]);
        }
        let mut missing = 0;
        for index in 0..count {
            let place = usize::from(places[index]);
            places[missing] = place as u8;
            missing += usize::from(!self.get(ids[place]).is_same(&member(&keys[place])));
        }
        for place in places[..missing].iter().map(|&place| usize::from(place)) {
            let hash = hashes[place % GROUP];
            ids[place] = self.intern_hashed(member(&keys[place]), hash)?;
        }
        Some(())
    }

    #[inline(always)]
    fn intern_hashed(&self, member: T, hash: u32) -> Option<Id> {
        let mut slot = self.home(hash);
        if let Some(id) = self.search(&mut slot, &member, hash) {
            return Some(id);
        }
        self.add(slot, member, hash)
    }

    /// Moves `slot` on to the member, or to the first gap.
    #[inline(always)]
    fn search(&self, slot: &mut usize, member: &T, hash: u32) -> Option<Id> {
        loop {
            let entry = self.slot(*slot).load(Acquire);
            if entry == 0 {
                return None;
            }
            if (entry >> 32) as u32 == hash && self.get(entry as Id).is_same(member) {
                return Some(entry as Id);
            }
            *slot = if *slot + 1 == self.index.length { 0 } else { *slot + 1 };
        }
    }

    #[inline(always)]
    fn add(&self, mut slot: usize, member: T, hash: u32) -> Option<Id> {
        // Swapping makes the number this call's alone, even if two threads share the cursor.
        let cursor = &self.cursors[rayon::current_thread_index().unwrap_or(0) % CURSORS].0;
        let mut id = cursor.swap(0, Relaxed);
        if id.is_multiple_of(BATCH) {
            let fits =
                |taken: u32| Some(taken + BATCH).filter(|&end| end as usize <= self.members.length);
            id = self.taken.0.try_update(Relaxed, Relaxed, fits).ok()?;
        }
        cursor.store(id + 1, Relaxed);
        // SAFETY: nobody else knows the number until the index shows it.
        unsafe { self.members.at(id as usize).write(member) };
        let entry = u64::from(hash) << 32 | u64::from(id);
        while self.slot(slot).compare_exchange(0, entry, Release, Relaxed).is_err() {
            if let Some(theirs) = self.search(&mut slot, self.get(id), hash) {
                return Some(theirs);
            }
        }
        Some(id)
    }

    /// Changes the room, to no less than is in use. Numbers stay as they are.
    pub fn resize(&mut self, capacity: usize) -> Result<()> {
        assert!(capacity >= self.len());
        let old = std::mem::replace(&mut self.index, Pages::new(capacity * 3 / 2)?);
        for slot in 0..old.length {
            // SAFETY: as in `slot`.
            let entry = unsafe { (*old.at(slot)).load(Relaxed) };
            if entry != 0 {
                self.enter(entry);
            }
        }
        drop(old);
        self.members.resize(capacity)
    }

    /// Keeps only the `kept` members, in order, numbered from 1. `renumber` mends each one.
    pub fn compact(&mut self, kept: impl Iterator<Item = Id>, mut renumber: impl FnMut(&mut T)) {
        // SAFETY: the index is this long, and `&mut self` excludes other threads.
        unsafe { self.index.at(0).write_bytes(0, self.index.length) };
        let (mut count, mut entries) = (0u32, Vec::with_capacity(BATCH as usize));
        for id in kept {
            count += 1;
            // SAFETY: `at` checks the range, and members need no drop.
            let hash = unsafe {
                let member = self.members.at(count as usize);
                self.members.at(id as usize).copy_to(member, 1);
                renumber(&mut *member);
                (*member).hash()
            };
            self.prefetch_slot(hash);
            entries.push(u64::from(hash) << 32 | u64::from(count));
            if entries.len() == BATCH as usize {
                entries.drain(..).for_each(|entry| self.enter(entry));
            }
        }
        entries.into_iter().for_each(|entry| self.enter(entry));
        *self.taken.0.get_mut() = (count + 1).next_multiple_of(BATCH);
        self.cursors.iter_mut().for_each(|cursor| *cursor.0.get_mut() = 0);
    }

    #[inline]
    fn enter(&mut self, entry: u64) {
        let mut slot = self.home((entry >> 32) as u32);
        while self.slot(slot).load(Relaxed) != 0 {
            slot = if slot + 1 == self.index.length { 0 } else { slot + 1 };
        }
        self.slot(slot).store(entry, Relaxed);
    }
}

/// An array that starts as zeros, straight from the system. Large pages make random reads cheaper.
struct Pages<T> {
    map: MmapRaw,
    length: usize,
    items: PhantomData<T>,
}

const NO_MEMORY: &str = "the system has no more memory to give; lower --memory";

impl<T> Pages<T> {
    fn new(length: usize) -> Result<Self> {
        let map = MmapMut::map_anon(length * size_of::<T>()).context(NO_MEMORY)?;
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        Ok(Self { map: map.into(), length, items: PhantomData })
    }

    #[inline(always)]
    fn at(&self, index: usize) -> *mut T {
        assert!(index < self.length);
        self.start().wrapping_add(index)
    }

    #[inline(always)]
    fn start(&self) -> *mut T {
        self.map.as_mut_ptr().cast()
    }

    #[cfg(target_os = "linux")]
    fn resize(&mut self, length: usize) -> Result<()> {
        let anywhere = memmap2::RemapOptions::new().may_move(true);
        // SAFETY: no file is behind the map, and `&mut self` means that nothing points into it.
        unsafe { self.map.remap(length * size_of::<T>(), anywhere) }.context(NO_MEMORY)?;
        self.length = length;
        Ok(())
    }

    #[cfg(not(target_os = "linux"))]
    fn resize(&mut self, length: usize) -> Result<()> {
        let new = Self::new(length)?;
        // SAFETY: both are at least this long.
        unsafe { self.at(0).copy_to_nonoverlapping(new.at(0), length.min(self.length)) };
        *self = new;
        Ok(())
    }
}
