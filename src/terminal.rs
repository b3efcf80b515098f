//! Keeping the user company during long work: messages, progress and Ctrl-C.

use std::fmt::Display;
use std::io::Write;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use signal_hook::consts::{SIGINT, SIGTERM};

/// Prints a message. With nobody to read it, the work still goes on.
pub fn note(message: impl Display) {
    let _ = writeln!(std::io::stderr(), "{message}");
}

/// A bar that shows only in a terminal, and goes away when dropped.
pub fn progress_bar(length: u64) -> ProgressBar {
    let style =
        ProgressStyle::with_template("{bar:28.green/blue} {percent:>3}%  {wide_msg} {eta} left");
    let style = style.expect("the template is valid").progress_chars("━╸─");
    ProgressBar::new(length).with_style(style).with_finish(ProgressFinish::AndClear)
}

/// From now on, Ctrl-C and SIGTERM raise this flag instead of ending the program.
pub fn catch_interrupts() -> Result<Arc<AtomicBool>> {
    let flag = Arc::default();
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, Arc::clone(&flag))?;
    }
    Ok(flag)
}
