//! Builds the wheel, installs it in an environment of its own, and runs `tests/python` on it.

use std::path::Path;
use std::process::Command;

use crate::{Desk, is_installed};

fn run(command: &mut Command) {
    assert!(command.status().unwrap().success(), "{command:?}");
}

#[test]
fn the_wheel_passes_its_tests() {
    if !is_installed("python3") {
        return;
    }
    let (project, desk) = (Path::new(env!("CARGO_MANIFEST_DIR")), Desk::new());
    let (folder, tests) =
        (Path::new(env!("CARGO_TARGET_TMPDIR")).join("python"), project.join("tests/python"));
    let scripts = folder.join(if cfg!(windows) { "Scripts" } else { "bin" });
    let tool = |name: &str| {
        let mut command = Command::new(scripts.join(name));
        command.current_dir(&desk.0);
        command
    };
    if !scripts.exists() {
        run(Command::new("python3").args(["-m", "venv"]).arg(&folder));
    }
    run(tool("pip").args(["install", "-qr"]).arg(tests.join("requirements.txt")));
    run(tool("maturin")
        .current_dir(project)
        .args(["build", "-q", "--profile", "dev", "--out"])
        .arg(desk.0.path()));
    run(tool("pip")
        .args("install -q --force-reinstall --no-deps --no-index -f . pondlife".split(' ')));
    run(tool("pytest")
        .args(["-q", "-p", "no:cacheprovider"])
        .arg(tests)
        .env("PONDLIFE", env!("CARGO_BIN_EXE_pondlife")));
}
