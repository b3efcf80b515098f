//! Reading files whose size and encoding the user controls.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};

/// The file that `name` stands for, unless it is a built-in name or looks like a mistyped one.
pub fn user_file(name: &Path, is_built_in: impl Fn(&str) -> bool) -> Option<&Path> {
    let is_bare_word = name.extension().is_none() && name.components().count() == 1;
    (!name.to_str().is_some_and(is_built_in) && (!is_bare_word || name.exists())).then_some(name)
}

/// Opens a file, naming it in the error.
pub fn open_input(path: &Path) -> Result<File> {
    ensure!(!path.is_dir(), "{} is a folder; name a file", path.display());
    File::open(path).with_context(|| format!("cannot read {}", path.display()))
}

/// Reads to the end, unless that is more than `limit` bytes away.
pub fn read_limited(reader: impl Read, limit: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(limit + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= limit, "it holds more than the limit of {} MiB", limit >> 20);
    Ok(bytes)
}

/// UTF-8, or whatever a byte-order mark announces. Other bytes become U+FFFD.
pub fn decode_text(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}
