//! Bytes that are kept compressed in memory.

use std::io::{BufRead, BufReader, BufWriter};

use anyhow::Result;
use memmap2::MmapMut;

const BUFFER_BYTES: usize = 1 << 16;

/// It has pages of its own. Stashes of slowly growing sizes would leave the heap full of holes.
pub struct Stash(MmapMut);

impl Stash {
    /// Keeps what `write` writes, compressed for speed rather than size.
    pub fn new(
        write: impl FnOnce(&mut BufWriter<zstd::Encoder<'static, Vec<u8>>>) -> Result<()>,
    ) -> Result<Self> {
        let mut out = BufWriter::with_capacity(BUFFER_BYTES, zstd::Encoder::new(Vec::new(), -3)?);
        write(&mut out)?;
        let bytes = out.into_inner().map_err(std::io::Error::from)?.finish()?;
        let mut pages = MmapMut::map_anon(bytes.len())?;
        pages.copy_from_slice(&bytes);
        Ok(Self(pages))
    }

    /// Reads what was written.
    pub fn open(&self) -> Result<impl BufRead> {
        Ok(BufReader::with_capacity(BUFFER_BYTES, zstd::Decoder::with_buffer(&self.0[..])?))
    }

    /// The memory that it takes.
    pub fn bytes(&self) -> usize {
        self.0.len()
    }
}
