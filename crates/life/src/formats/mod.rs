//! Pattern files. What is in a file decides how it is read; a name decides how one is written.

mod header;
mod life106;
mod macrocell;
mod picture;
mod rle;

use std::io::{BufWriter, Read, Write};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use flate2::{Compression, read::MultiGzDecoder, write::GzEncoder};
use num_bigint::BigInt;
use pondlife_io::{decode_text, grouped, quoted, read_limited};

use crate::naturalist::{cells_of, is_apgcode, name_of};
use crate::tree::{Bounds, Builder, Tree};
use crate::universe::{Options, Universe};
use header::{Header, Lines};

/// Gzip may expand to this many bytes, and to this many times its size beyond that.
const GZIP_ALLOWANCE: u64 = 64 << 20;
const GZIP_RATIO: u64 = 100;
/// The most that is spelt out one by one: live cells, or in plaintext all cells.
const MAX_LISTED: u64 = 1 << 32;
const MAX_APGCODE_BYTES: usize = 1_000_000;

/// A way to write a pattern.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format {
    syntax: Syntax,
    is_gzipped: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Syntax {
    Rle,
    Macrocell,
    Picture,
    Life106,
}

impl Format {
    /// Run-length encoding, which most programs read.
    pub const RLE: Self = Self { syntax: Syntax::Rle, is_gzipped: false };

    /// A gzipped quadtree, which holds any pattern.
    pub const MACROCELL: Self = Self { syntax: Syntax::Macrocell, is_gzipped: true };

    /// The format that a file's name asks for.
    pub fn of(path: &Path) -> Result<Self> {
        let name = path.to_string_lossy().to_lowercase();
        let syntax = match name
            .strip_suffix(".gz")
            .unwrap_or(&name)
            .rsplit_once('.')
            .map(|(_, ending)| ending)
        {
            Some("rle") => Syntax::Rle,
            Some("mc") => Syntax::Macrocell,
            Some("cells" | "txt") => Syntax::Picture,
            Some("lif" | "life") => Syntax::Life106,
            _ => bail!("the name must end in .rle, .mc, .cells or .lif, with or without .gz"),
        };
        Ok(Self { syntax, is_gzipped: name.ends_with(".gz") })
    }
}

impl Universe {
    /// Reads all of a file, within the memory that `options` allow.
    pub fn read_bytes(file: impl Read, options: &Options) -> Result<Vec<u8>> {
        read_limited(file, options.memory() / 2).context("the file is too large for --memory")
    }

    /// Reads RLE, plaintext, Life 1.05 or 1.06, macrocell or an apgcode, gzipped or not.
    pub fn read(bytes: &[u8], options: &Options) -> Result<Self> {
        let (memory, unzipped) = (options.memory(), &mut Vec::new());
        let mut bytes = bytes;
        if bytes.starts_with(b"\x1f\x8b") {
            let limit = (GZIP_ALLOWANCE + GZIP_RATIO * bytes.len() as u64).min(memory / 2);
            *unzipped =
                read_limited(MultiGzDecoder::new(bytes), limit).context("cannot unzip it")?;
            bytes = unzipped;
        }
        let start = decode_text(&bytes[..bytes.len().min(1024)]);
        ensure!(
            !start.contains('\0'),
            "this is a picture or other binary data, not a pattern file"
        );

        let (text, mut header) = (decode_text(bytes), Header::default());
        if is_apgcode(text.trim()) {
            return Self::read_apgcode(text.trim(), options);
        }
        let mut lines = Lines::new(&text);
        let syntax = sniff(&mut lines, &mut header)?;
        let rule = header.rule(options)?;
        let mut builder = Builder::new(memory);
        // Cells are put in place as they are read where that is simple, and moved afterwards if not.
        let near =
            header.position.as_ref().and_then(|(x, y)| x.try_into().ok().zip(y.try_into().ok()));
        if let Some(near) = near.filter(|_| syntax != Syntax::Macrocell) {
            (builder.offset, header.position) = (near, Some(Default::default()));
        }
        let read = match syntax {
            Syntax::Macrocell => macrocell::read(&mut lines, &mut header, memory).map(Some),
            Syntax::Rle => rle::read(&mut lines, &mut header, &mut builder).map(|()| None),
            Syntax::Picture => picture::read(&mut lines, &mut header, &mut builder).map(|()| None),
            Syntax::Life106 => life106::read(&mut lines, &mut header, &mut builder).map(|()| None),
        };
        let read = read.with_context(|| format!("line {}", lines.number))?;
        let mut tree = read.map_or_else(|| builder.finish(), Ok)?;
        if let Some((x, y)) =
            header.position.take().or_else(|| place_on_board(&tree, &header, &rule))
        {
            tree.translate(&x, &y)?;
        }
        let universe = Self::new(tree, rule, options)?;
        Ok(Self { generation: header.generation, comments: header.comments, ..universe })
    }

    fn read_apgcode(code: &str, options: &Options) -> Result<Self> {
        ensure!(
            code.len() <= MAX_APGCODE_BYTES,
            "an apgcode has at most {} characters",
            grouped(MAX_APGCODE_BYTES)
        );
        let plane = Options { rule: None, ..options.clone() };
        let mut universe = Self::from_cells(cells_of(code)?, &plane)?;
        options.rule.iter().try_for_each(|rule| universe.set_rule(rule.clone()))?;
        universe.comments.extend(name_of(code, &universe.rule).map(|name| format!("Name: {name}")));
        Ok(universe)
    }

    /// Writes the pattern with its position, rule, generation and comments.
    pub fn write(&self, format: Format, out: &mut dyn Write) -> Result<()> {
        if format.is_gzipped {
            let mut zipped = BufWriter::new(GzEncoder::new(out, Compression::fast()));
            self.write(Format { is_gzipped: false, ..format }, &mut zipped)?;
            zipped.into_inner().map_err(std::io::Error::from)?.finish()?;
            return Ok(());
        }
        let out = &mut BufWriter::with_capacity(1 << 16, out);
        match format.syntax {
            Syntax::Macrocell => macrocell::write(self, out),
            Syntax::Rle => rle::write(self, &self.listable_bounds()?, out),
            Syntax::Picture => picture::write(self, &self.listable_bounds()?, out),
            Syntax::Life106 => life106::write(self, &self.listable_bounds()?, out),
        }?;
        Ok(out.flush()?)
    }

    fn listable_bounds(&self) -> Result<Bounds> {
        let bounds = self.bounds().unwrap_or_default();
        ensure!(
            bounds.width.bits().max(bounds.height.bits()) < 62,
            "the pattern is 2^61 or more cells across; write it as .mc"
        );
        ensure!(
            self.population() <= MAX_LISTED.into(),
            "the pattern has over {} cells; write it as .mc",
            grouped(MAX_LISTED)
        );
        Ok(bounds)
    }
}

/// Reads the comments and header at the top, and tells the syntax from what comes next.
fn sniff(lines: &mut Lines, header: &mut Header) -> Result<Syntax> {
    let (mut is_macrocell, mut is_life) = (false, false);
    let first = loop {
        let before = lines.clone();
        let Some(line) = lines.next().map(str::trim) else { break None };
        is_life |= line.starts_with("#Life");
        let is_read = || -> Result<bool> {
            if line.starts_with("[M2]") {
                is_macrocell = true;
                return Ok(true);
            }
            let is_block =
                line.starts_with("#P") && lines.clone().next_data().is_some_and(picture::is_row);
            let is_end = line == "!" && header.size.is_some();
            Ok(!is_block
                && !is_end
                && (line.is_empty() || header.read_comment(line)? || header.read_size(line)?))
        }();
        if !is_read.with_context(|| format!("line {}", lines.number))? {
            *lines = before;
            break if line == "!" { Some(line) } else { lines.clone().next_data() };
        }
    };
    let mut rest = lines.clone();
    let has_rle_marks =
        || std::iter::from_fn(|| rest.next_data()).any(|line| line.contains(['$', '!']));
    Ok(match first {
        _ if is_macrocell => Syntax::Macrocell,
        None if is_life => Syntax::Life106,
        None if header.size.is_some() => Syntax::Rle,
        None => bail!("there is no pattern in it"),
        Some(line) if header.size.is_none() && life106::cell(line).is_some() => Syntax::Life106,
        Some(line) => match ({ has_rle_marks }(), picture::is_row(line)) {
            (false, true) if header.size.is_none() || line.contains(['.', '*', 'O']) => {
                Syntax::Picture
            }
            (true, _) if rle::could_start(line) => Syntax::Rle,
            _ if header.size.is_some() => Syntax::Rle,
            (_, true) => Syntax::Picture,
            _ => bail!(
                "line {}: {} is not RLE, plaintext, Life 1.05 or 1.06, or macrocell",
                lines.number + 1,
                quoted(line)
            ),
        },
    })
}

/// How far to move a pattern that names no position: to the middle of its board, if it has one.
fn place_on_board(tree: &Tree, header: &Header, rule: &crate::Rule) -> Option<(BigInt, BigInt)> {
    let (board, bounds) = (rule.board().filter(|_| !header.is_placed)?, tree.bounds()?);
    let ((columns, rows), (across, down)) = (board.extent(), board.size());
    let fits = |length: i64, side: i64| length > 0 && (side == 0 || length <= side);
    let corner = |lines: std::ops::Range<i64>, side: i64| {
        BigInt::from(if side == 0 { 0 } else { lines.start })
    };
    // An RLE's own size is used as Golly uses it, since its margins may be meant.
    Some(match header.size {
        Some((width, height)) if fits(width, across) && fits(height, down) => {
            ((-width / 2).into(), (-height / 2).into())
        }
        Some(_) => (corner(columns, across), corner(rows, down)),
        None => (-bounds.x - bounds.width / 2, -bounds.y - bounds.height / 2),
    })
}
