//! Full disks, scarce memory and closed pipes.

use std::process::{Command, Output, Stdio};

use crate::Desk;

const SMALL: &str = "run primordial --size 64x64 --seed 1 --ticks 100";

fn limited(desk: &Desk, limit: &str, arguments: &str) -> Output {
    let line = format!("trap '' XFSZ; ulimit {limit}; exec \"$0\" {arguments}");
    let mut shell = Command::new("sh");
    shell.args(["-c", &line, env!("CARGO_BIN_EXE_pondlife")]).current_dir(&desk.0).output().unwrap()
}

/// A limit on the size of files fails a write just as a full disk does.
#[test]
fn a_full_disk_is_an_error_that_leaves_the_old_file() {
    for (command, name) in [
        (SMALL, "--save a.pond"),
        (SMALL, "--every 1 --stats a.csv"),
        (SMALL, "--bots a.csv"),
        (SMALL, "--phylogeny a.csv"),
        (SMALL, "--image a.png"),
        (SMALL, "--video a.gif"),
        (SMALL, "--report a.html"),
        ("life run acorn --gens 4000", "--out a.cells"),
        ("life run acorn --gens 500", "--video a.gif"),
        ("life soup --size 200x200", "--out a.mc.gz"),
        ("life census --root a --soups 500", "--report a.html"),
    ] {
        let (desk, file) = (Desk::new(), name.rsplit(' ').next().unwrap());
        desk.write(file, "old");
        let line = format!("{command} {name}");
        let output = limited(&desk, "-f 1", &line);
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(said.contains(&format!("cannot write {file}")), "{line}: {said}");
        assert_eq!((output.status.code(), &*desk.text(file), desk.files()), (Some(1), "old", 1));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn too_little_memory_is_a_clear_error() {
    let desk = Desk::new();
    desk.write(
        "many.toml",
        "width = 2000\nheight = 1000\n[[founders]]\ngenome = 'random'\ncount = 2e6",
    );
    for (line, message) in [
        ("run many.toml --threads 1", "2,000,000 random founders"),
        ("run --threads 1024", "lower --threads"),
        ("life census --threads 1024", "lower --threads"),
        ("life run acorn --memory 100G", "are available"),
    ] {
        let Output { stdout, stderr, .. } = limited(&desk, "-v 500000", line);
        let said = String::from_utf8_lossy(&stderr);
        assert!(said.contains(message) && stdout.is_empty(), "{line}: {said}");
    }
    // Across the edge of what fits, a world is either refused or seen through to its end.
    let codes = (3000..4200).step_by(50).map(|side| {
        let line = format!(
            "run --size {side}x{side} --ticks 1 --threads 1 --set order=chain --image a.png"
        );
        limited(&desk, "-v 500000", &line).status.code()
    });
    let mut codes: Vec<_> = codes.collect();
    codes.dedup();
    assert_eq!(codes, [Some(0), Some(1)]);
}

#[test]
fn a_closed_pipe_is_no_failure_and_loses_no_file() {
    for (line, files) in [
        ("run --ticks 10 --save a.pond", 1),
        ("run --ticks 10 --json --image a.png", 1),
        ("world show", 0),
        ("world list", 0),
        ("genome show pond", 0),
        ("genome trace pond --ticks 1000", 0),
        ("genome duel pond sunlit --ticks 1", 0),
        ("life list", 0),
        ("life soup --size 1000x1000", 0),
        ("life run acorn --gens 10 --out a.rle", 1),
        ("life identify acorn", 0),
        ("life census --soups 10 --csv a.csv", 1),
        ("completions bash", 0),
        ("--help", 0),
    ] {
        let (desk, (_, pipe)) = (Desk::new(), std::io::pipe().unwrap());
        let status = desk.command(line).stdout(pipe.try_clone().unwrap()).stderr(pipe).status();
        assert_eq!((status.unwrap().code(), desk.files()), (Some(0), files), "{line}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_standard_output_is_an_error_that_loses_no_file() {
    for line in [
        "run --ticks 10 --save a.pond",
        "life run acorn --gens 10 --out a.rle",
        "life census --soups 10 --csv a.csv",
    ] {
        let (desk, full) = (Desk::new(), std::fs::File::create("/dev/full").unwrap());
        let output = desk.command(line).stdout(Stdio::from(full)).output().unwrap();
        assert!(
            String::from_utf8_lossy(&output.stderr).contains("cannot write to standard output")
        );
        assert_eq!((output.status.code(), desk.files()), (Some(1), 1), "{line}");
    }
}
