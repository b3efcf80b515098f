//! Run-length encoding: `3o` is three live cells, `2b` two dead ones, `$` ends a row and `!` the file.

use std::io::Write;

use anyhow::{Context, Result, bail, ensure};
use pondlife_io::quoted;

use super::header::{Header, Lines};
use crate::tree::{Bounds, Builder};
use crate::universe::Universe;

const LINE_LENGTH: usize = 70;
const TOO_FAR: &str = "a count takes the pattern past 2^63 cells";

/// Whether a line with no header before it looks like RLE rather than words.
pub(super) fn could_start(line: &str) -> bool {
    let cells = line.split('!').next().unwrap_or_default().trim_end();
    let has_words = cells.split_whitespace().nth(1).is_some() && !cells.contains('$');
    !has_words && cells.bytes().all(|byte| b"0123456789bo$.Axyz \t".contains(&byte))
}

pub(super) fn read(lines: &mut Lines, header: &mut Header, builder: &mut Builder) -> Result<()> {
    let (mut x, mut y, mut count) = (0i64, 0i64, None::<i64>);
    // Short runs are gathered in a word, whose lowest bit is the cell `start`.
    let (mut start, mut bits) = (0, 0u64);
    while let Some(line) = lines.next().map(str::trim) {
        if line.starts_with('#') && header.read_comment(line)? {
            continue;
        }
        for (at, byte) in line.bytes().enumerate() {
            let is_alive = match byte {
                b'b' | b'o' => byte == b'o',
                b'0'..=b'9' => {
                    let tens = count.unwrap_or(0).checked_mul(10);
                    count = Some(
                        tens.and_then(|tens| tens.checked_add((byte - b'0').into()))
                            .context(TOO_FAR)?,
                    );
                    continue;
                }
                b' ' | b'\t' => continue,
                b'$' => {
                    builder.cells(start, y, std::mem::take(&mut bits) as u32)?;
                    (x, start, y) =
                        (0, 0, y.checked_add(count.take().unwrap_or(1)).context(TOO_FAR)?);
                    continue;
                }
                b'!' => {
                    builder.cells(start, y, bits as u32)?;
                    return read_afterword(std::iter::once(&line[at + 1..]).chain(lines), header);
                }
                b'.' => false,
                b'p'..=b'y' if line.as_bytes().get(at + 1).is_some_and(u8::is_ascii_uppercase) => {
                    header.is_alive(
                        24 * u32::from(byte - b'o') + u32::from(line.as_bytes()[at + 1] - b'A') + 1,
                    )?
                }
                b'x' | b'y' | b'z' => true,
                b'A'..=b'X' => header.is_alive(u32::from(byte - b'A') + 1)?,
                _ => bail!(
                    "{} is not RLE, which has only counts, b, o, $ and !",
                    quoted(&line[at..])
                ),
            };
            let length = count.take().unwrap_or(1);
            let end = x.checked_add(length).context(TOO_FAR)?;
            if end - start <= 32 {
                bits |= ((u64::from(is_alive) << length) - u64::from(is_alive)) << (x - start);
            } else {
                builder.cells(start, y, std::mem::take(&mut bits) as u32)?;
                builder.run(x, y, if is_alive { length as u64 } else { 0 })?;
                start = end;
            }
            x = end;
        }
    }
    // The `!` is optional, so only a header's size can show that the rest is missing.
    let has_all_rows = header.size.is_none_or(|(_, height)| y >= height - 1);
    ensure!(
        has_all_rows && count.is_none(),
        "the file ends in the middle of the pattern, with no `!`"
    );
    builder.cells(start, y, bits as u32)
}

/// Keeps what follows the `!` as comments.
fn read_afterword<'a>(lines: impl Iterator<Item = &'a str>, header: &mut Header) -> Result<()> {
    for line in lines.map(str::trim).filter(|line| !line.is_empty()) {
        let text =
            line.strip_prefix("#C").or(line.strip_prefix("#D")).map_or(line, str::trim_start);
        header.add_comment(text)?;
    }
    Ok(())
}

pub(super) fn write(universe: &Universe, bounds: &Bounds, out: &mut impl Write) -> Result<()> {
    let Bounds { x, y, width, height } = bounds;
    writeln!(out, "#CXRLE Pos={x},{y} Gen={}", universe.generation)?;
    universe.write_comments("#C ", out)?;
    writeln!(out, "x = {width}, y = {height}, rule = {}", universe.rule)?;
    let (mut line, mut digits) = (Vec::new(), itoa::Buffer::new());
    let mut put = |count: i64, symbol: u8| {
        let count = match count {
            0 => return Ok(()),
            1 => "",
            _ => digits.format(count),
        };
        if line.len() + count.len() >= LINE_LENGTH {
            line.push(b'\n');
            out.write_all(&line)?;
            line.clear();
        }
        line.extend(count.bytes().chain([symbol]));
        anyhow::Ok(())
    };
    let (mut column, mut row) = (0, 0);
    universe.tree.runs((x, y), |x, y, length| {
        put(y - row, b'$')?;
        put(if y == row { x - column } else { x }, b'b')?;
        (column, row) = (x + length, y);
        put(length, b'o')
    })?;
    put(1, b'!')?;
    line.push(b'\n');
    Ok(out.write_all(&line)?)
}
