//! Telling what a tag looks like to a bot.
//!
//! Bots with one tag are kin, which is the usual case in a colony. Only the others have their
//! genomes compared.

use fearless_simd::{prelude::*, u8x64, u32x16};
use pondlife_io::Ones;

use super::grid::Tag;
use super::queues::CAPACITY;
use super::window::Frame;
use crate::turn::Sight;

/// For each turn of a queue, its own tag and the tag that it aims at.
#[repr(align(64))]
pub(super) struct Tags {
    pub own: [u32; CAPACITY],
    pub seen: [u32; CAPACITY],
}

impl Default for Tags {
    fn default() -> Self {
        Self { own: [0; CAPACITY], seen: [0; CAPACITY] }
    }
}

/// What `seen` looks like to the bot `own`. Both tags are from the frame's grid.
#[inline(always)]
pub(super) fn sight<S: Simd, const RICH: bool>(
    simd: S,
    frame: &Frame<RICH>,
    own: Tag,
    seen: Tag,
) -> Sight {
    match seen {
        _ if seen == own => Sight::Kin,
        Tag::EMPTY => Sight::Empty,
        Tag::WALL => Sight::Wall,
        Tag::RESTING | Tag::SINKING => Sight::Organic,
        _ => compare(simd, frame, own, seen),
    }
}

/// Replaces the first `count` of the tags seen with the number of their [`sight`].
#[inline(always)]
pub(super) fn recognise<S: Simd, const RICH: bool>(
    simd: S,
    frame: &Frame<RICH>,
    tags: &mut Tags,
    count: usize,
) {
    let words = tags.own.as_chunks::<64>().0.iter().zip(tags.seen.as_chunks_mut::<64>().0);
    for (start, (own, sights)) in (0..count).step_by(64).zip(words) {
        let (seen, mut unsure) = (*sights, 0);
        for part in (0..64).step_by(16) {
            let [own, seen] = [own, &seen].map(
                #[inline(always)]
                |tags| u32x16::from_slice(simd, &tags[part..][..16]),
            );
            let is_bot = seen.simd_ge(Tag::FIRST_BOT.0);
            unsure |= (is_bot & !seen.simd_eq(own)).to_bitmask() << part;
            // The tags of what is no bot are numbered like their sights, but for two of organic.
            let guess = is_bot
                .select(u32x16::splat(simd, Sight::Kin as u32), seen.min(Sight::Organic as u32));
            guess.store_slice(&mut sights[part..][..16]);
        }
        for index in Ones(unsure & u64::MAX >> (64 - (count - start).min(64))) {
            let index = index as usize % 64;
            sights[index] = compare(simd, frame, Tag(own[index]), Tag(seen[index])) as u32;
        }
    }
}

#[inline(always)]
fn compare<S: Simd, const RICH: bool>(simd: S, frame: &Frame<RICH>, own: Tag, seen: Tag) -> Sight {
    // SAFETY: the tags are from the grid, and the pool does not grow while a frame is in use.
    let (own, seen) =
        unsafe { (frame.slots.program::<RICH>(own), frame.slots.program::<RICH>(seen)) };
    let [own, seen] = [own.genome.genes().as_chunks().0, seen.genome.genes().as_chunks().0];
    let mut differences = 0;
    for (own, seen) in own.iter().zip(seen) {
        let same = u8x64::load_array_ref(simd, own).simd_eq(u8x64::load_array_ref(simd, seen));
        differences += same.to_bitmask().count_zeros();
    }
    if differences <= frame.habitat.rules.genome_kin_difference {
        Sight::Kin
    } else {
        Sight::Stranger
    }
}
