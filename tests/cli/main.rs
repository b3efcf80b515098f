//! The command, as users run it.

#[cfg(unix)]
mod faults;
mod genome;
mod golly;
mod gpu;
mod instruments;
mod life;
#[cfg(unix)]
mod manual;
mod naturalist;
mod page;
mod python;
mod run;
mod samples;
mod sweep;

use std::path::PathBuf;
use std::process::{Command, Output};

use serde_json::Value;

/// An empty folder to run commands in.
struct Desk(tempfile::TempDir);

impl Desk {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    fn files(&self) -> usize {
        std::fs::read_dir(&self.0).unwrap().count()
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_pondlife"));
        command.current_dir(&self.0).args(arguments.split_whitespace());
        command
    }

    /// What a command that succeeds prints.
    #[track_caller]
    fn ok(&self, arguments: &str) -> String {
        let Output { status, stdout, stderr } = self.command(arguments).output().unwrap();
        assert!(status.success(), "{arguments}: {}", String::from_utf8_lossy(&stderr));
        String::from_utf8(stdout).unwrap()
    }

    #[track_caller]
    fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.ok(&format!("{arguments} --json"))).unwrap()
    }

    #[track_caller]
    fn fails(&self, arguments: &str, code: i32, message: &str) {
        let Output { status, stdout, stderr } = self.command(arguments).output().unwrap();
        let stderr = String::from_utf8_lossy(&stderr);
        assert!(stderr.contains(message) && stdout.is_empty(), "{arguments}: {stderr}");
        assert_eq!(status.code(), Some(code), "{arguments}: {stderr}");
    }

    /// The width, height and delay of each frame of a GIF.
    fn frames(&self, name: &str) -> Vec<(u16, u16, u16)> {
        let decoder = gif::Decoder::new(std::io::Cursor::new(self.read(name))).unwrap();
        decoder
            .into_iter()
            .map(Result::unwrap)
            .map(|frame| (frame.width, frame.height, frame.delay))
            .collect()
    }

    fn png_size(&self, name: &str) -> (u32, u32) {
        png::Decoder::new(std::io::Cursor::new(self.read(name))).read_info().unwrap().info().size()
    }
}

/// Whether a program that a test needs is here. In CI it must be.
fn is_installed(program: &str) -> bool {
    !is_skipped(Command::new(program).arg("--version").output().is_err(), program)
}

fn has_no_adapter() -> bool {
    is_skipped(pondlife_gpu::Gpu::open().is_err(), "a graphics adapter")
}

fn is_skipped(is_missing: bool, what: &str) -> bool {
    assert!(!is_missing || std::env::var("CI").as_deref() != Ok("true"), "CI needs {what}");
    if is_missing {
        eprintln!("skipped: {what} is not installed");
    }
    is_missing
}
