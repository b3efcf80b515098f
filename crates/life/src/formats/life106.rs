//! Life 1.06: the column and row of each live cell, a line each.

use std::io::Write;

use anyhow::{Context, Result, ensure};
use num_bigint::BigInt;
use pondlife_io::quoted;

use super::header::{Header, Lines, pair};
use crate::tree::{Bounds, Builder};
use crate::universe::Universe;

pub(super) fn cell(line: &str) -> Option<(BigInt, BigInt)> {
    pair(line)
}

pub(super) fn read(lines: &mut Lines, header: &mut Header, builder: &mut Builder) -> Result<()> {
    header.is_placed = true;
    for line in lines.map(str::trim) {
        if !line.is_empty() && !header.read_comment(line)? {
            let (x, y) = pair(line).with_context(|| {
                format!("{} is not a cell's x and y, each within 2^62", quoted(line))
            })?;
            builder.cells(x, y, 1)?;
        }
    }
    Ok(())
}

pub(super) fn write(universe: &Universe, bounds: &Bounds, out: &mut impl Write) -> Result<()> {
    ensure!(
        bounds.x.bits().max(bounds.y.bits()) < 62,
        "the pattern is over 2^61 cells away; write it as .rle or .mc"
    );
    writeln!(out, "#Life 1.06")?;
    // The format has only cells, so what can be left out is.
    if universe.rule != Default::default() {
        writeln!(out, "#R {}", universe.rule)?;
    }
    if universe.generation.bits() > 0 {
        writeln!(out, "#CXRLE Gen={}", universe.generation)?;
    }
    universe.write_comments("#D ", out)?;
    let origin = 0.into();
    universe.tree.runs((&origin, &origin), |x, y, length| {
        Ok((x..x + length).try_for_each(|x| writeln!(out, "{x} {y}"))?)
    })
}
