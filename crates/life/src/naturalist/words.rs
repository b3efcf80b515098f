//! Large arrays of which little is touched.

use std::ops::{Deref, DerefMut};

use memmap2::MmapMut;

/// Pages straight from the system. An allocator would clear, and then keep, untouched ones too.
pub(super) struct Words(MmapMut);

impl Words {
    pub fn zeros(length: usize) -> Self {
        Self(MmapMut::map_anon(length * size_of::<u16>()).expect("out of memory"))
    }
}

impl Deref for Words {
    type Target = [u16];

    #[inline(always)]
    fn deref(&self) -> &[u16] {
        bytemuck::cast_slice(&self.0)
    }
}

impl DerefMut for Words {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [u16] {
        bytemuck::cast_slice_mut(&mut self.0)
    }
}
