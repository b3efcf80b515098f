//! Worlds that have evolved for 50,000 ticks, kept under `target/` between runs.

use std::fs::{self, File};
use std::path::PathBuf;

use anyhow::Result;
use pondlife_bots::{Engine, Settings, Size, World};
use pondlife_io::Output;

pub const TICKS: u64 = 50_000;
pub const SEEDS: std::ops::RangeInclusive<u64> = 1..=8;

/// A built-in world at [`TICKS`].
pub fn world<E: Engine>(name: &str, seed: u64) -> Result<World<E>> {
    let path = path(name, seed)?;
    if !path.exists() {
        eprintln!("evolving {name}, seed {seed}");
        let mut world: World = World::new(Settings::built_in(name)?, seed)?;
        (0..TICKS).for_each(|_| _ = world.step());
        keep(name, &world)?;
    }
    World::load(File::open(path)?)
}

/// Saves one that has reached [`TICKS`].
pub fn keep(name: &str, world: &World) -> Result<()> {
    Output::new(&path(name, world.first_seed())?)?.write(|file| world.save(file))
}

/// An early hash in the name keeps worlds evolved under other rules from being used.
fn path(name: &str, seed: u64) -> Result<PathBuf> {
    let mut world: World = World::new(Settings::built_in(name)?, seed)?;
    (0..1000).for_each(|_| _ = world.step());
    let folder = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../target/evolved");
    fs::create_dir_all(&folder)?;
    Ok(folder.join(format!("{name}-{seed}-{:016x}.pond", world.state_hash())))
}

/// The evolved ponds side by side, stretched to a size. Every band of rows is repeated where it is,
/// so that bots stay at the depth that they evolved for.
pub fn tiled<E: Engine>(size: Size) -> Result<World<E>> {
    const BAND: u32 = 24;
    let ponds = SEEDS.map(|seed| world("pond", seed)).collect::<Result<Vec<World>>>()?;
    let small = ponds[0].size();
    let bands = small.height() / BAND;
    let mut settings = Settings::built_in("pond")?;
    settings.resize(size);
    let occupants = (0..size.area()).filter_map(|cell| {
        let (x, y) = size.place(cell);
        let source = small.cell(x % small.width(), y * bands / size.height() * BAND + y % BAND);
        Some((cell, ponds[(x / small.width()) as usize % ponds.len()].get(source)?))
    });
    World::staged(settings, 1, TICKS, occupants)
}
