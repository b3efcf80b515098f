//! How much memory a universe may use.

use anyhow::{Error, anyhow};

/// Half of what is available.
pub(crate) fn default_limit() -> u64 {
    pondlife_io::available_memory() / 2
}

pub(crate) fn exceeded(limit: u64) -> Error {
    anyhow!("the pattern needs more than the {} MiB of memory allowed; raise --memory", limit >> 20)
}
