//! Patterns drawn in characters: plaintext, and Life 1.05, whose blocks each have a `#P` position.

use std::io::{Read, Write};

use anyhow::{Context, Result, bail, ensure};
use pondlife_io::quoted;

use super::MAX_LISTED;
use super::header::{Header, Lines, pair};
use crate::tree::{Bounds, Builder};
use crate::universe::Universe;

const ALIVE: &[u8] = b"O*oX";

pub(super) fn is_row(line: &str) -> bool {
    line.bytes().all(|byte| ALIVE.contains(&byte) || b". ".contains(&byte))
}

pub(super) fn read(lines: &mut Lines, header: &mut Header, builder: &mut Builder) -> Result<()> {
    // Where dots mark the dead, spaces can only be indentation.
    let mut ahead = lines.clone();
    let has_dots = std::iter::from_fn(|| ahead.next_data()).any(|line| line.contains('.'));
    let (mut left, mut y) = (0i64, 0i64);
    for line in lines {
        let trimmed = line.trim();
        if let Some(position) = trimmed.strip_prefix("#P") {
            (left, y) = pair(position)
                .with_context(|| format!("{} is not like #P -3 12", quoted(trimmed)))?;
            header.is_placed = true;
        } else if !header.read_comment(trimmed)? {
            let row = if has_dots { trimmed } else { line.trim_end() };
            if !is_row(row) || has_dots && row.contains(' ') {
                bail!("{} is not a row of cells, which has only . and O or *", quoted(row));
            }
            for (x, cells) in (0..).step_by(32).zip(row.as_bytes().chunks(32)) {
                let bits = cells
                    .iter()
                    .rev()
                    .fold(0, |bits, cell| bits << 1 | u32::from(!b". ".contains(cell)));
                builder.cells(left.saturating_add(x), y, bits)?;
            }
            y = y.saturating_add(1);
        }
    }
    Ok(())
}

/// Plaintext has no place for a position, a generation or a rule, so they go in comments.
pub(super) fn write(universe: &Universe, bounds: &Bounds, out: &mut impl Write) -> Result<()> {
    ensure!(
        &bounds.width * &bounds.height <= MAX_LISTED.into(),
        "the pattern is too wide to draw; write it as .rle or .mc"
    );
    writeln!(
        out,
        "!Rule: {}\n!CXRLE Pos={},{} Gen={}",
        universe.rule, bounds.x, bounds.y, universe.generation
    )?;
    universe.write_comments("! ", out)?;
    let (mut column, mut row) = (0, 0);
    let repeat = |out: &mut dyn Write, byte: u8, count: i64| match count {
        0..=64 => out.write_all(&[byte; 64][..count as usize]),
        _ => std::io::copy(&mut std::io::repeat(byte).take(count as u64), out).map(drop),
    };
    universe.tree.runs((&bounds.x, &bounds.y), |x, y, length| {
        while row < y {
            // Some readers skip a line with nothing on it.
            out.write_all(if column == 0 { b".\n" } else { b"\n" })?;
            (column, row) = (0, row + 1);
        }
        repeat(out, b'.', x - column)?;
        column = x + length;
        Ok(repeat(out, b'O', length)?)
    })?;
    Ok(out.write_all(if column == 0 { b".\n" } else { b"\n" })?)
}
