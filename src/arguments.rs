//! What the commands' arguments have in common.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Error, Result, anyhow, ensure};
use pondlife_gpu::Gpu;
use pondlife_io::{Output, grouped, parse_count};

const MAX_THREADS: u64 = 1024;

/// A mistake on the command line, which exits with 2.
#[derive(Debug)]
pub struct BadUsage(Error);

pub fn bad_usage(error: Error) -> Error {
    BadUsage(error).into()
}

impl fmt::Display for BadUsage {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{:#}", self.0)
    }
}

impl std::error::Error for BadUsage {}

/// Reads a count within limits.
pub fn count<const LEAST: u64, const MOST: u64>(text: &str) -> Result<u64> {
    let count = parse_count(text)?;
    ensure!((LEAST..=MOST).contains(&count), "it must be from {LEAST} to {}", grouped(MOST));
    Ok(count)
}

/// Reads a path that ends in one of `extensions`.
pub fn file_ending(extensions: &'static [&str]) -> impl Fn(&str) -> Result<PathBuf> + Clone {
    move |text| {
        let ends_in = |extension| text.to_lowercase().ends_with(&format!(".{extension}"));
        ensure!(
            extensions.iter().any(ends_in),
            "the name must end in .{}",
            extensions.join(" or .")
        );
        Ok(text.into())
    }
}

#[derive(clap::Args, Default)]
pub struct Threads {
    /// Threads to use; the result is the same with any number [default: all cores]
    #[arg(long, value_name = "N", value_parser = count::<1, MAX_THREADS>)]
    threads: Option<u64>,
}

impl Threads {
    /// Runs `work` in a pool of this many threads.
    pub fn install<T: Send>(&self, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
        let threads = self.threads.unwrap_or(0) as usize;
        // A quadtree thousands of levels deep needs more than the usual stack.
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(16 << 20);
        let refused = |_| anyhow!("the system will not start so many threads; lower --threads");
        pool.build().map_err(refused)?.install(work)
    }
}

#[derive(clap::Args, Default)]
pub struct Device {
    /// Play on the graphics card; the result is the same
    #[arg(long)]
    pub gpu: bool,
}

impl Device {
    /// The adapter, if one is asked for. The user is told which it is.
    pub fn open(&self) -> Result<Option<Arc<Gpu>>> {
        let gpu = self.gpu.then(Gpu::open).transpose()?;
        Ok(gpu.inspect(|gpu| crate::terminal::note(format_args!("Using {}.", gpu.name()))))
    }
}

/// Checks outputs before the work starts: each is writable, and none replaces another or an input.
#[derive(Default)]
pub struct Claims {
    taken: Vec<(PathBuf, &'static str)>,
}

impl Claims {
    pub fn input(&mut self, path: &Path) {
        self.taken.push((path.to_owned(), "the input"));
    }

    pub fn output(&mut self, flag: &'static str, path: Option<&PathBuf>) -> Result<Option<Output>> {
        let Some(path) = path else { return Ok(None) };
        let output = Output::new(path)?;
        if let Some((_, other)) = self.taken.iter().find(|(taken, _)| output.replaces(taken)) {
            let path = path.display();
            return Err(bad_usage(anyhow!(
                "{flag} {path} would replace {other}; choose another name"
            )));
        }
        self.taken.push((path.clone(), "another output"));
        Ok(Some(output))
    }
}
