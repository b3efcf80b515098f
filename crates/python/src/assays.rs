//! Scans and duels, as tables.

use std::ffi::CStr;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use numpy::IntoPyArray;
use pondlife_bots::{Genome, Size, World};
use pondlife_lab::{Arena, Duel, Scan, ScanPlan};
use pyo3::exceptions::PyUserWarning;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::convert::Result;
use crate::work::Progress;

/// Longer rounds would leave Ctrl-C waiting, and shorter ones the cores.
const ROUND: Duration = Duration::from_millis(500);

pub fn arena(
    home: &World,
    (width, height): (u64, u64),
    row: Option<u32>,
    changes: &[(String, String)],
) -> Result<Arena> {
    let mut arena = Arena::new(home, Size::new(width, height)?, row)?;
    changes.iter().try_for_each(|(key, value)| arena.set(key, value))?;
    Ok(arena)
}

pub fn scan(
    py: Python<'_>,
    arena: Arena,
    genome: Genome,
    plan: ScanPlan,
    progress: Option<bool>,
) -> Result<Bound<'_, PyDict>> {
    let mut scan = Scan::new(arena, genome, plan)?;
    Progress::new(scan.progress().1 as u64, "bout", progress).supervise(py, |stop, done| {
        while !scan.is_finished() && !stop.load(Relaxed) {
            scan.advance(ROUND)?;
            done.store(scan.progress().0 as u64, Relaxed);
        }
        Ok(())
    })?;
    if !scan.is_viable() {
        warn(py, c"the original itself barely lasts in this arena, so the scan shows little")?;
    }
    let (cells, table) = (scan.findings(), PyDict::new(py));
    table.set_item(
        "cell",
        Vec::from_iter(cells.iter().map(|it| i64::from(it.cell))).into_pyarray(py),
    )?;
    table.set_item(
        "value",
        Vec::from_iter(cells.iter().map(|it| i64::from(it.value))).into_pyarray(py),
    )?;
    table.set_item(
        "role",
        Vec::from_iter(cells.iter().map(|it| genome.role(it.cell, scan.arena().rules()))),
    )?;
    table.set_item("verdict", Vec::from_iter(cells.iter().map(|it| it.verdict.name())))?;
    add_estimates(&table, "effect", cells.iter().map(|it| (it.effect, it.interval)))?;
    Ok(table)
}

pub fn duel<'py>(
    py: Python<'py>,
    arena: &Arena,
    genomes: &[Genome],
    plan: (u64, u64),
    progress: Option<bool>,
) -> Result<Bound<'py, PyDict>> {
    let progress = Progress::new(plan.0.saturating_mul(genomes.len() as u64), "bout", progress);
    let duel = progress.supervise(py, |stop, done| {
        Duel::play(arena, genomes, plan, stop, || _ = done.fetch_add(1, Relaxed))
    })?;
    if duel.wipeouts > 0 {
        warn(py, c"all bots died in some bouts, which count by who was left last")?;
    }
    let table = PyDict::new(py);
    table.set_item("genome", Vec::from_iter(genomes.iter().map(Genome::to_string)))?;
    add_estimates(
        &table,
        "share",
        duel.estimates().iter().map(|share| (share.mean, share.interval(0.0, 1.0))),
    )?;
    Ok(table)
}

fn warn(py: Python, message: &CStr) -> PyResult<()> {
    PyErr::warn(py, &py.get_type::<PyUserWarning>(), message, 1)
}

fn add_estimates(
    table: &Bound<PyDict>,
    name: &str,
    rows: impl Iterator<Item = (f64, [f64; 2])>,
) -> PyResult<()> {
    let (means, lows, highs): (Vec<_>, Vec<_>, Vec<_>) =
        rows.map(|(mean, [low, high])| (mean, low, high)).collect();
    [(name, means), ("low", lows), ("high", highs)]
        .into_iter()
        .try_for_each(|(name, column)| table.set_item(name, column.into_pyarray(table.py())))
}
