//! The `.pond` file: a whole run, ready to go on. `docs/files.md` gives the layout.

use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, Write};

use anyhow::{Context, Result, bail, ensure};
use hashbrown::HashMap;
use pondlife_io::{Stash, grouped};
use xxhash_rust::xxh3::Xxh3Default;

use crate::bot::{Bot, Occupant};
use crate::engine::Engine;
use crate::genome::{Genome, MAX_GENES};
use crate::records::Tally;
use crate::settings::{Event, Order, Settings};
use crate::world::{History, World};

/// The first bytes of a save. The high first byte keeps it from passing for text.
pub const MAGIC: &[u8; 8] = b"\x89POND\r\n\n";
const FORMAT_VERSION: u32 = 1;
/// Raised whenever the same settings and seed would give another history.
const RULES_VERSION: u32 = 1;
const HEADER_BYTES: u64 = 16;
const CHECKSUM_BYTES: u64 = 8;
/// The limit on the settings, and on the log of interventions.
const MAX_TEXT_BYTES: u32 = 64 << 20;

const INCOMPLETE: &str = "the save's contents are incomplete";

/// What starts each record of the cells.
const END: u8 = 0;
const SINKING: u8 = 1;
const RESTING: u8 = 2;
const BOT_WITH_NEW_GENOME: u8 = 3;
const BOT_WITH_KNOWN_GENOME: u8 = 4;
/// Comes before the record of a bot whose mind is not all zeros.
const MIND: u8 = 5;
/// Comes before all cells, unless the ground is bare.
const GROUND: u8 = 6;
/// Comes before all cells too.
const TALLY: u8 = 7;

/// The cells of a world at one tick, compressed, for that world to go back to.
pub struct Keyframe {
    tick: u64,
    cells: Stash,
}

impl Keyframe {
    /// When it was taken.
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// The memory that it takes.
    pub fn bytes(&self) -> usize {
        self.cells.bytes()
    }
}

impl<E: Engine> World<E> {
    /// Notes the present state.
    pub fn keyframe(&self) -> Result<Keyframe> {
        let cells = Stash::new(|out| self.write_cells(out))?;
        Ok(Keyframe { tick: self.tick, cells })
    }

    /// This run as it was at one of its own keyframes, or with none at tick 0. The keyframe must be
    /// newer than every intervention at or before its tick.
    pub fn rewound(&self, keyframe: Option<&Keyframe>) -> Result<Self> {
        self.rewound_without(keyframe, u64::MAX)
    }

    /// Likewise, but without the interventions from a later `tick` on.
    pub fn rewound_without(&self, keyframe: Option<&Keyframe>, tick: u64) -> Result<Self> {
        let mut history = self.history.clone();
        history.interventions.retain(|event| event.tick < tick);
        let mut world = match keyframe {
            None => Self::begin(history)?,
            Some(Keyframe { tick, cells }) => {
                Self::empty_at(history, *tick)?.read_cells(&mut cells.open()?)?
            }
        };
        self.card().into_iter().try_for_each(|card| world.move_to(card.clone()))?;
        Ok(world)
    }

    /// Writes the settings, the interventions and all state.
    pub fn save(&self, file: impl Write) -> Result<()> {
        self.save_with(file, |_| Ok(()))
    }

    /// Likewise, followed by an `annex` for what observers know.
    pub fn save_with(
        &self,
        file: impl Write,
        annex: impl FnOnce(&mut dyn Write) -> Result<()>,
    ) -> Result<()> {
        let mut file = Checksummed { inner: file, hasher: Xxh3Default::new() };
        file.write_all(MAGIC)?;
        file.write_all(&[FORMAT_VERSION, RULES_VERSION].map(u32::to_le_bytes).concat())?;
        let mut body = BufWriter::with_capacity(1 << 16, zstd::Encoder::new(file, 1)?);
        self.write_body(&mut body)?;
        annex(&mut body)?;
        let mut file = body.into_inner().map_err(io::Error::from)?.finish()?;
        Ok(file.inner.write_all(&file.hasher.digest().to_le_bytes())?)
    }

    /// Reads what [`Self::save`] wrote. Nothing is believed before the checksum has passed.
    pub fn load(file: impl Read + Seek) -> Result<Self> {
        Self::load_with_annex(file).map(|(world, _)| world)
    }

    /// Likewise, with a reader of the annex.
    pub fn load_with_annex(mut file: impl Read + Seek) -> Result<(Self, impl BufRead)> {
        const DAMAGED: &str = "the save is cut short or has been altered; use another copy";
        let length = file.seek(io::SeekFrom::End(0))?;
        file.rewind()?;
        ensure!(length >= HEADER_BYTES + CHECKSUM_BYTES, DAMAGED);
        let mut summed = Checksummed { inner: io::sink(), hasher: Xxh3Default::new() };
        io::copy(&mut file.by_ref().take(length - CHECKSUM_BYTES), &mut summed)?;
        let is_whole = summed.hasher.digest() == u64::from_le_bytes(bytes(&mut file)?);
        file.rewind()?;
        ensure!(
            &bytes(&mut file)? == MAGIC,
            "this is not a pondlife save, or its start is damaged"
        );
        ensure!(is_whole, DAMAGED);
        for (what, known) in [("format", FORMAT_VERSION), ("rules", RULES_VERSION)] {
            let version = word(&mut file)?;
            ensure!(
                version == known,
                "the save has {what} version {version}, and this pondlife knows version {known}; \
                 upgrade pondlife to open it"
            );
        }
        let mut body = BufReader::with_capacity(1 << 16, zstd::Decoder::new(file)?.single_frame());
        Ok((Self::read_body(&mut body)?, body))
    }

    fn write_body(&self, body: &mut impl Write) -> Result<()> {
        let History { settings, seed, interventions } = &self.history;
        body.write_all(&[*seed, self.tick].map(u64::to_le_bytes).concat())?;
        for text in [settings.to_toml(), Event::write_all(interventions)] {
            ensure!(
                text.len() <= MAX_TEXT_BYTES as usize,
                "the run's settings are too long to save"
            );
            body.write_all(&(text.len() as u32).to_le_bytes())?;
            body.write_all(text.as_bytes())?;
        }
        self.write_cells(body)
    }

    fn write_cells(&self, body: &mut impl Write) -> Result<()> {
        self.fetch()?;
        let (mut numbers, mut next_cell) = (HashMap::new(), 0);
        body.write_all(&[TALLY])?;
        let tally: [u64; Tally::WORDS] = bytemuck::cast(*self.tally());
        body.write_all(tally.map(u64::to_le_bytes).as_flattened())?;
        if let Some(ground) = self.ground.to_bytes() {
            body.write_all(&[GROUND])?;
            body.write_all(&ground)?;
        }
        for (cell, occupant) in self.occupants() {
            if let Occupant::Bot(bot, _) = occupant
                && let Some(mind) = bot.mind_bytes()
            {
                body.write_all(&[MIND])?;
                body.write_all(mind)?;
            }
            let gap = (cell - std::mem::replace(&mut next_cell, cell + 1)).to_le_bytes();
            let mut record = |kind: u8, parts: &[&[u8]]| {
                [&[kind], &gap[..]].iter().chain(parts).try_for_each(|part| body.write_all(part))
            };
            match occupant {
                Occupant::Sinking => record(SINKING, &[])?,
                Occupant::Resting => record(RESTING, &[])?,
                Occupant::Bot(bot, genome) => {
                    let (state, unused) = (bot.to_bytes(), numbers.len() as u32);
                    // Unless descent is being followed, strains differ from engine to engine.
                    let strain = self.records.register.as_ref().and_then(|_| self.strain(cell));
                    match *numbers.entry(strain.ok_or(genome)).or_insert(unused) {
                        new if new == unused => {
                            record(BOT_WITH_NEW_GENOME, &[&state, genome.genes()])?
                        }
                        known => record(BOT_WITH_KNOWN_GENOME, &[&state, &known.to_le_bytes()])?,
                    }
                }
            }
        }
        body.write_all(&[END])?;
        Ok(self.ring().iter().try_for_each(|cell| body.write_all(&cell.to_le_bytes()))?)
    }

    fn read_body(body: &mut impl Read) -> Result<Self> {
        let (seed, tick) = (u64::from_le_bytes(bytes(body)?), u64::from_le_bytes(bytes(body)?));
        ensure!(i64::try_from(tick).is_ok(), "the save is at an impossible tick");
        let settings = Settings::parse(&text(body)?).context("in the save's settings")?;
        let interventions = Event::parse_all(&text(body)?, &settings.rules)
            .context("in the save's interventions")?;
        Self::empty_at(History { settings, seed, interventions }, tick)?.read_cells(body)
    }

    fn read_cells(mut self, body: &mut impl Read) -> Result<Self> {
        // A genome is found again through the first cell that had it.
        let (mut first_cells, mut next_cell, mut actors) = (Vec::new(), 0u32, 0);
        let (length, mut mind, mut has_tally) = (self.habitat().rules.length(), None, false);
        while let [kind @ 1..=u8::MAX] = bytes(body)? {
            if kind == MIND && mind.is_none() {
                mind = Some(bytemuck::cast(bytes::<16>(body)?));
                continue;
            } else if kind == TALLY && !has_tally {
                let words = bytes::<{ 8 * Tally::WORDS }>(body)?;
                let words: [_; Tally::WORDS] =
                    std::array::from_fn(|word| u64::from_le_bytes(words.as_chunks().0[word]));
                ensure!(
                    words.iter().all(|&count| count < 1 << 63),
                    "the save's counts are impossible"
                );
                (self.records.tally, has_tally) = (bytemuck::cast(words), true);
                continue;
            } else if kind == GROUND && next_cell == 0 && self.ground.is_blank() {
                let mut ground = self.size().zeroed(self.ground.byte_count())?;
                body.read_exact(&mut ground).context(INCOMPLETE)?;
                self.ground.restore(&ground);
                self.build_walls();
                continue;
            }
            let mind = mind.take().unwrap_or(bytemuck::Zeroable::zeroed());
            let cell = next_cell.saturating_add(word(body)?);
            let genome;
            let mut source = None;
            let occupant = match kind {
                SINKING => Occupant::Sinking,
                RESTING => Occupant::Resting,
                BOT_WITH_NEW_GENOME => {
                    let bot = Bot { mind, ..Bot::from_bytes(bytes(body)?) };
                    let genes = &mut [0; MAX_GENES][..length];
                    body.read_exact(genes).context(INCOMPLETE)?;
                    genome = Genome::of_length(length, genes, 0).context("a genome is invalid")?;
                    first_cells.push(cell);
                    Occupant::Bot(bot, &genome)
                }
                BOT_WITH_KNOWN_GENOME => {
                    let bot = Bot { mind, ..Bot::from_bytes(bytes(body)?) };
                    source = first_cells.get(word(body)? as usize).copied();
                    let known = source.and_then(|first| self.get(first)?.genome());
                    genome = known.context("a genome is missing")?.to_genome();
                    Occupant::Bot(bot, &genome)
                }
                _ => bail!("the save has a cell of unknown kind {kind}"),
            };
            self.place(cell, occupant, source)?;
            actors += usize::from(occupant != Occupant::Resting);
            next_cell = cell + 1;
        }

        if self.habitat().rules.order == Order::Chain {
            let ring = (0..actors).map(|_| word(body)).collect::<Result<Vec<_>>>()?;
            let mut sorted = ring.clone();
            sorted.sort_unstable();
            ensure!(
                sorted.into_iter().eq(self.actors()),
                "the save's ring does not match its bots"
            );
            self.engine.set_ring(ring);
        }
        Ok(self)
    }
}

#[inline]
fn bytes<const N: usize>(reader: &mut impl Read) -> Result<[u8; N]> {
    let mut bytes = [0; N];
    reader.read_exact(&mut bytes).context(INCOMPLETE)?;
    Ok(bytes)
}

#[inline]
fn word(reader: &mut impl Read) -> Result<u32> {
    bytes(reader).map(u32::from_le_bytes)
}

fn text(reader: &mut impl Read) -> Result<String> {
    let length = word(reader)?;
    ensure!(length <= MAX_TEXT_BYTES, "the save claims {} bytes of settings", grouped(length));
    Ok(io::read_to_string(reader.take(length.into()))?)
}

struct Checksummed<W> {
    inner: W,
    hasher: Xxh3Default,
}

impl<W: Write> Write for Checksummed<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.inner.write(bytes)?;
        self.hasher.update(&bytes[..written]);
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.inner.flush()
    }
}
