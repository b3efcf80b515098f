//! Real pattern files, against results that other programs agree on.

use std::collections::BTreeMap;
use std::fs;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use pondlife_life::{Method, Options, Universe};

pub fn run(folder: &Path) -> Result<()> {
    let files = patterns(folder)?;
    results(folder, &files)?;
    crate::naturalist::conformance(folder, &files)
}

fn patterns(folder: &Path) -> Result<BTreeMap<String, Vec<u8>>> {
    let mut files = BTreeMap::new();
    let archive = flate2::read::GzDecoder::new(fs::File::open(folder.join("patterns.tar.gz"))?);
    for entry in tar::Archive::new(archive).entries()? {
        let (mut entry, mut bytes) = (entry?, Vec::new());
        entry.read_to_end(&mut bytes)?;
        files.insert(
            entry.path()?.to_string_lossy().trim_start_matches("patterns/").to_owned(),
            bytes,
        );
    }
    Ok(files)
}

/// `expected.tsv` has a file's name, its population, and its population, width and height after
/// 100 generations.
fn results(folder: &Path, files: &BTreeMap<String, Vec<u8>>) -> Result<()> {
    let (mut passed, mut failed) = (0, 0);
    for row in fs::read_to_string(folder.join("expected.tsv"))?.lines().skip(1) {
        let (name, expected) = row.split_once('\t').context("a row has no results")?;
        let bytes = files.get(name).with_context(|| format!("{name} is not in the archive"))?;
        let results = [Method::HashLife, Method::Tiles]
            .map(|method| play(bytes, method).unwrap_or_else(|error| format!("{error:#}")));
        if results.iter().all(|result| result == expected) {
            passed += 1;
        } else {
            println!("{name}: expected {expected:?}, got {results:?}");
            failed += 1;
        }
    }
    println!("conformance: {passed} passed, {failed} failed");
    ensure!(failed == 0 && passed > 0, "the pattern files do not all give their known results");
    Ok(())
}

fn play(bytes: &[u8], method: Method) -> Result<String> {
    let mut universe = Universe::read(bytes, &Options { method, ..Options::default() })?;
    let first = universe.population();
    universe.advance(&100u32.into(), &mut |_| true)?;
    let (width, height) =
        universe.bounds().map(|bounds| (bounds.width, bounds.height)).unwrap_or_default();
    Ok(format!("{first}\t{}\t{width}\t{height}", universe.population()))
}
