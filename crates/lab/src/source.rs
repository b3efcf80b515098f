//! Finding the world that a user names.

use std::io::{Cursor, Read, Seek};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use pondlife_bots::{BUILT_IN, MAGIC, Settings, World};
use pondlife_io::{decode_text, open_input, read_limited, user_file};

use crate::Study;

const MAX_WORLD_FILE_BYTES: u64 = 16 << 20;

/// A world to start, or one to go on with.
pub enum Source {
    /// A built-in world or a world file.
    Settings(Box<Settings>),
    /// A save.
    Saved(Box<Study>),
}

impl Source {
    /// Opens a built-in name, a world file or a save. The content tells the last two apart.
    pub fn open(name: &Path) -> Result<Self> {
        match Self::file(name) {
            Some(path) => {
                let file = open_input(path)?;
                Self::read(file, path, path.parent()).with_context(|| path.display().to_string())
            }
            None => Ok(Self::Settings(Settings::built_in(&name.to_string_lossy())?.into())),
        }
    }

    /// The save as it is, or else tick 0 with a seed.
    pub fn into_study(self, seed: u64) -> Result<Study> {
        match self {
            Self::Settings(settings) => World::new(*settings, seed).map(Study::new),
            Self::Saved(study) => Ok(*study),
        }
    }

    /// The file that `name` stands for, unless it is, or looks like, a built-in name.
    pub fn file(name: &Path) -> Option<&Path> {
        user_file(name, |name| BUILT_IN.iter().any(|(known, _)| name == *known))
    }

    /// Reads a world file or a save that came from elsewhere, and so may name no other file.
    pub fn from_bytes(bytes: &[u8], name: &Path) -> Result<Self> {
        Self::read(Cursor::new(bytes), name, None)
    }

    /// Whether a file is meant as a world file or a save, by its first bytes or its name.
    pub fn is_held_by(start: &[u8], name: &Path) -> bool {
        // Editors like to add `.txt`.
        let name_has_toml = name.file_name().is_some_and(|name| {
            name.to_string_lossy().to_lowercase().split('.').skip(1).any(|part| part == "toml")
        });
        name_has_toml || Self::is_save(start, name)
    }

    /// Whether `name` is a built-in world, or a file that [`Self::is_held_by`].
    pub fn is_named_by(name: &Path) -> bool {
        let mut start = [0; MAGIC.len()];
        // A pipe's bytes can be read only once, and a file that cannot be read fails later.
        if name.is_file() {
            let _ = open_input(name).map(|mut file| file.read_exact(&mut start));
        }
        BUILT_IN.iter().any(|(known, _)| name == *known) || Self::is_held_by(&start, name)
    }

    fn is_save(start: &[u8], name: &Path) -> bool {
        start.starts_with(MAGIC)
            || name.extension().is_some_and(|end| end.eq_ignore_ascii_case("pond"))
    }

    fn read(mut file: impl Read + Seek, name: &Path, folder: Option<&Path>) -> Result<Self> {
        let mut start = Vec::new();
        file.by_ref().take(MAGIC.len() as u64).read_to_end(&mut start)?;
        if Self::is_save(&start, name) {
            ensure!(file.rewind().is_ok(), "a save must be an ordinary file, not a pipe");
            return Ok(Self::Saved(Study::load(file)?.into()));
        }
        let bytes = read_limited(Cursor::new(start).chain(file), MAX_WORLD_FILE_BYTES)?;
        let text = decode_text(&bytes);
        if text.contains('\0') {
            bail!("this is neither a world file (TOML, in UTF-8) nor a pondlife save");
        }
        Ok(Self::Settings(Settings::parse_in(&text, folder)?.into()))
    }
}
