//! Macrocell: a quadtree, a square to a line, each after its quarters and numbered from 1.

use std::io::Write;

use anyhow::{Context, Result, bail, ensure};
use hashbrown::HashMap;
use pondlife_io::quoted;

use super::header::{Header, Lines};
use crate::memory;
use crate::tree::{Builder, Id, LEAF, Leaf, MAX_LEVEL, ORIGIN_ROW, Rows, SIDE, Tree};
use crate::universe::Universe;

/// The level of the squares that a two-state file draws.
const DRAWN: u32 = 3;

struct Reader {
    tree: Tree,
    /// Each line's level, and its number in the tree or, if smaller than a leaf, its place in `rows`.
    squares: Vec<(u32, Id)>,
    /// It starts with the rows of an empty square.
    rows: Vec<u16>,
}

pub(super) fn read(lines: &mut Lines, header: &mut Header, memory: u64) -> Result<Tree> {
    header.is_placed = true;
    let mut reader =
        Reader { tree: Tree::empty(memory)?, squares: Vec::new(), rows: vec![0; SIDE / 2] };
    for line in lines.map(str::trim) {
        let square = match line.as_bytes().first() {
            None => continue,
            Some(b'#') if header.read_comment(line)? => continue,
            Some(b'.' | b'*' | b'$') => reader.drawn(line),
            _ => reader.joined(line, header),
        };
        reader.squares.push(square?);
        if (8 * reader.squares.len() + 2 * reader.rows.len()) as u64
            > (memory / 4).min(u32::MAX.into())
        {
            return Err(memory::exceeded(memory));
        }
    }
    reader.finish()
}

impl Reader {
    fn drawn(&mut self, line: &str) -> Result<(u32, Id)> {
        let (mut rows, mut x, mut y) = ([0; SIDE], 0, 0);
        for byte in line.bytes() {
            match byte {
                b'$' => (x, y) = (0, y + 1),
                b'.' | b'*' if x < 8 && y < 8 => {
                    rows[y] |= u32::from(byte == b'*') << x;
                    x += 1;
                }
                _ => bail!("{} is not a square of 8 × 8 cells drawn with . * and $", quoted(line)),
            }
        }
        self.keep(DRAWN, &rows)
    }

    fn joined(&mut self, line: &str, header: &Header) -> Result<(u32, Id)> {
        let malformed = || format!("{} is not a level and four quarters", quoted(line));
        let (mut words, mut numbers) = (line.split_ascii_whitespace(), [0u32; 5]);
        for number in &mut numbers {
            *number = words.next().and_then(|word| word.parse().ok()).with_context(malformed)?;
        }
        ensure!(words.next().is_none(), malformed());
        let [level, mut quarters @ ..] = numbers;
        ensure!((1..MAX_LEVEL).contains(&level), "level {level} is outside 1 to {}", MAX_LEVEL - 1);
        if level == 1 {
            let mut rows = [0; SIDE];
            for (place, state) in quarters.into_iter().enumerate() {
                rows[place / 2] |= u32::from(header.is_alive(state)?) << (place % 2);
            }
            return self.keep(level, &rows);
        }
        for quarter in quarters.iter_mut().filter(|quarter| **quarter != 0) {
            let (own, number) = (self.squares.len() + 1, *quarter);
            let earlier = self.squares.get(number as usize - 1);
            let &(its_level, id) = earlier.with_context(|| {
                format!("square {own} refers forward to square {number}; quarters must come first")
            })?;
            ensure!(
                its_level + 1 == level,
                "square {own}, of level {level}, has a quarter of level {its_level}"
            );
            *quarter = id;
        }
        if level > LEAF {
            return Ok((level, self.tree.store.join(level, quarters)?));
        }
        let (mut rows, half) = ([0; SIDE], 1 << (level - 1));
        for (place, first) in quarters.into_iter().enumerate() {
            for (row, &cells) in
                rows[place / 2 * half..].iter_mut().zip(&self.rows[first as usize..][..half])
            {
                *row |= u32::from(cells) << (place % 2 * half);
            }
        }
        self.keep(level, &rows)
    }

    fn keep(&mut self, level: u32, rows: &Rows) -> Result<(u32, Id)> {
        if level == LEAF {
            return Ok((level, self.tree.store.leaf(&Leaf::from_rows(rows))?));
        }
        let first = self.rows.len() as Id;
        self.rows.extend(rows[..1 << level].iter().map(|&row| row as u16));
        Ok((level, first))
    }

    fn finish(mut self) -> Result<Tree> {
        let Some(&(level, id)) = self.squares.last() else { return Ok(self.tree) };
        let is_whole = self.squares.iter().rev().skip(1).all(|square| square.0 < level);
        ensure!(is_whole, "the last square is not the one largest, so the file is cut short");
        if level > LEAF {
            (self.tree.root, self.tree.level) = (id, level);
            self.tree.trim()?;
            return Ok(self.tree);
        }
        let small =
            || self.rows[id as usize..][..1 << level].iter().map(|&row| row.into()).collect();
        let rows: Vec<u32> =
            if level == LEAF { self.tree.store.leaves.get(id).rows().into() } else { small() };
        let (mut builder, edge) = (Builder::new(self.tree.store.limit), -1 << (level - 1));
        (edge..).zip(rows).try_for_each(|(y, bits)| builder.cells(edge, y + ORIGIN_ROW, bits))?;
        builder.finish()
    }
}

pub(super) fn write(universe: &Universe, out: &mut impl Write) -> Result<()> {
    writeln!(out, "[M2] (pondlife {})\n#R {}", env!("CARGO_PKG_VERSION"), universe.rule)?;
    if universe.generation.bits() > 0 {
        writeln!(out, "#G {}", universe.generation)?;
    }
    universe.write_comments("#C ", out)?;
    let tree = &universe.tree;
    Writer { tree, out, lines: HashMap::new(), written: 0 }.square(tree.root, tree.level).map(drop)
}

struct Writer<'a, W> {
    tree: &'a Tree,
    out: W,
    lines: HashMap<Square, u32>,
    written: u32,
}

#[derive(PartialEq, Eq, Hash)]
enum Square {
    Drawn([u8; 8]),
    Small([u32; 4]),
    Stored(Id, u32),
}

impl<W: Write> Writer<'_, W> {
    /// Writes a square and its quarters, where they are new, and returns its number.
    fn square(&mut self, id: Id, level: u32) -> Result<u32> {
        if let Some(&line) = self.lines.get(&Square::Stored(id, level)).or((id == 0).then_some(&0))
        {
            return Ok(line);
        }
        let mut quarters = [0; 4];
        let rows = (level == LEAF).then(|| Box::new(self.tree.store.leaves.get(id).rows()));
        for (place, quarter) in quarters.iter_mut().enumerate() {
            *quarter = match &rows {
                Some(rows) => self.sixteen(&rows[place / 2 * 16..], place % 2 * 16)?,
                None => self.square(self.tree.store.quarters(id)[place], level - 1)?,
            };
        }
        self.line(Square::Stored(id, level), || joined(level, quarters))
    }

    fn sixteen(&mut self, rows: &[u32], left: usize) -> Result<u32> {
        let mut quarters = [0; 4];
        for (place, quarter) in quarters.iter_mut().enumerate() {
            let cells: [u8; 8] =
                std::array::from_fn(|y| (rows[place / 2 * 8 + y] >> (left + place % 2 * 8)) as u8);
            let draw = |row: u8| {
                (0..row.bit_width())
                    .map(move |x| if row >> x & 1 == 1 { '*' } else { '.' })
                    .chain(['$'])
            };
            if cells != [0; 8] {
                *quarter =
                    self.line(Square::Drawn(cells), || cells.into_iter().flat_map(draw).collect())?;
            }
        }
        if quarters == [0; 4] {
            Ok(0)
        } else {
            self.line(Square::Small(quarters), || joined(DRAWN + 1, quarters))
        }
    }

    fn line(&mut self, square: Square, text: impl FnOnce() -> String) -> Result<u32> {
        let number = *self.lines.entry(square).or_insert(self.written + 1);
        if number > self.written {
            self.written = number;
            writeln!(self.out, "{}", text())?;
        }
        Ok(number)
    }
}

fn joined(level: u32, [nw, ne, sw, se]: [u32; 4]) -> String {
    format!("{level} {nw} {ne} {sw} {se}")
}
