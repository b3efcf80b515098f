//! Finding the world that a user names.

use std::io::{Cursor, Read};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use pondlife_io::{decode_text, open_input, read_limited, user_file};

use crate::save::MAGIC;
use crate::settings::{BUILT_IN, Settings};
use crate::world::World;

const MAX_WORLD_FILE_BYTES: u64 = 16 << 20;

/// A world to start, or one to go on with.
pub enum Source {
    /// A built-in world or a world file.
    Settings(Box<Settings>),
    /// A save.
    Saved(Box<World>),
}

impl Source {
    /// Opens a built-in name, a world file or a save. The content tells the last two apart.
    pub fn open(name: &Path) -> Result<Self> {
        match Self::file(name) {
            Some(path) => {
                let file = open_input(path)?;
                Self::read(file, path).with_context(|| path.display().to_string())
            }
            None => Ok(Self::Settings(Settings::built_in(&name.to_string_lossy())?.into())),
        }
    }

    /// The file that `name` stands for, unless it is, or looks like, a built-in name.
    pub fn file(name: &Path) -> Option<&Path> {
        user_file(name, |name| BUILT_IN.iter().any(|(known, _)| name == *known))
    }

    fn read(mut file: std::fs::File, path: &Path) -> Result<Self> {
        let mut start = Vec::new();
        file.by_ref().take(MAGIC.len() as u64).read_to_end(&mut start)?;
        if start == MAGIC || path.extension().is_some_and(|end| end.eq_ignore_ascii_case("pond")) {
            ensure!(file.metadata()?.is_file(), "a save must be an ordinary file, not a pipe");
            return Ok(Self::Saved(World::load(file)?.into()));
        }
        let bytes = read_limited(Cursor::new(start).chain(file), MAX_WORLD_FILE_BYTES)?;
        let text = decode_text(&bytes);
        if text.contains('\0') {
            bail!("this is neither a world file (TOML, in UTF-8) nor a pondlife save");
        }
        Ok(Self::Settings(Settings::parse(&text)?.into()))
    }
}
