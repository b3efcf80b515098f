//! The pattern that a user names.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use pondlife_io::{open_input, user_file};
use pondlife_life::{Named, Options, Universe};

#[derive(clap::Args)]
pub struct Pattern {
    /// A built-in name (see `life list`), an apgcode, a pattern file, or - for standard input
    pattern: PathBuf,
}

impl Pattern {
    /// The file that it is, if it is one.
    pub fn file(&self) -> Option<&Path> {
        user_file(&self.pattern, |name| name == "-" || Named::spelt_by(name).is_ok())
    }

    /// For messages.
    pub fn name(&self) -> String {
        if self.pattern == Path::new("-") {
            "standard input".to_owned()
        } else {
            self.pattern.display().to_string()
        }
    }

    pub fn bytes(&self, options: &Options) -> Result<Vec<u8>> {
        match self.file() {
            Some(file) => Universe::read_bytes(open_input(file)?, options).context(self.name()),
            None if self.pattern == Path::new("-") => {
                Universe::read_bytes(std::io::stdin(), options).context(self.name())
            }
            None => Named::spelt_by(&self.name()).map(String::into_bytes),
        }
    }
}
