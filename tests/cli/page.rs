//! Runs the browser tests in `tests/page`, after installing what they need from npm.

use std::process::Command;

use crate::is_installed;

#[test]
fn the_page_works_in_a_browser() {
    let browser = std::env::var("CHROMIUM").unwrap_or("chromium".to_owned());
    if !["npm", &browser, "ffprobe"].into_iter().all(is_installed) {
        return;
    }
    for arguments in [&["install", "--no-audit", "--no-fund", "--no-save"][..], &["test"]] {
        let mut npm = Command::new("npm");
        npm.current_dir(env!("CARGO_MANIFEST_DIR")).env("PONDLIFE", env!("CARGO_BIN_EXE_pondlife"));
        let output = npm.args(arguments).output().unwrap();
        let printed = [output.stdout, output.stderr].concat();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&printed));
    }
}
