//! Damaged files are refused or work, and never panic. `PROPTEST_CASES` asks for a longer search.

use std::io::{Cursor, sink};
use std::path::Path;

use pondlife_bots::{BUILT_IN, Genome, Settings};
use pondlife_io::decode_text;
use pondlife_lab::{Source, Study, Usage, write_occupants};
use pondlife_life::{Census, Format, Options, Universe};
use pondlife_render::{ColorMode, report};
use pondlife_sweep::Experiment;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{RngSeed, TestRunner};

const WORDS: &str = "0 1 -1 7 8 63 64 255 256 257 16000 32767 32768 65535 65536 2147483647 -2147483648 \
    4294967295 4294967296 9223372036854775807 -9223372036854775808 18446744073709551615 \
    99999999999999999999999 0.5 1e308 nan inf true null [] {} \"\" é 🦠 -> @ + : $ ! # ,";

#[derive(Clone, Debug)]
enum Damage {
    Bytes(Index, u8, usize),
    Cut(Index, usize),
    Copy {
        from: Index,
        to: Index,
        length: usize,
    },
    /// Replaces one of the numbers in a text.
    Number(Index, &'static str),
    Insert(Index, &'static str),
}

impl Damage {
    fn any() -> impl Strategy<Value = Self> {
        let (at, word) = (any::<Index>, || select(Vec::from_iter(WORDS.split_whitespace())));
        let byte = prop_oneof![any::<u8>(), 0..8u8, Just(0x7f), Just(0xff)];
        prop_oneof![
            3 => (at(), byte, select(&[1, 1, 1, 2, 4, 8][..])).prop_map(|(a, b, n)| Self::Bytes(a, b, n)),
            1 => (at(), 1..40usize).prop_map(|(at, length)| Self::Cut(at, length)),
            1 => (at(), at(), 1..80usize).prop_map(|(from, to, length)| Self::Copy { from, to, length }),
            4 => (at(), word()).prop_map(|(at, word)| Self::Number(at, word)),
            1 => (at(), word()).prop_map(|(at, word)| Self::Insert(at, word)),
        ]
    }

    fn apply(&self, bytes: &mut Vec<u8>) {
        let span = |at: &Index, length: usize| {
            let start = at.index(bytes.len() + 1);
            start..(start + length).min(bytes.len())
        };
        let (old, new) = match self {
            Self::Bytes(at, byte, length) => (span(at, *length), vec![*byte; *length]),
            Self::Cut(at, length) => (span(at, *length), Vec::new()),
            Self::Copy { from, to, length } => (span(to, 0), bytes[span(from, *length)].to_vec()),
            Self::Insert(at, word) => (span(at, 0), word.as_bytes().to_vec()),
            Self::Number(at, word) => {
                let is_digit = |at: &usize| bytes.get(*at).is_some_and(u8::is_ascii_digit);
                let starts =
                    (0..bytes.len()).filter(|at| is_digit(at) && !is_digit(&at.wrapping_sub(1)));
                let starts = Vec::from_iter(starts.chain([0]));
                let start = *at.get(&starts);
                (start..start + (start..).take_while(is_digit).count(), word.as_bytes().to_vec())
            }
        };
        bytes.splice(old, new);
    }
}

/// `read` gets damaged copies of a sample, and says if it accepted one. Some must be, and some not.
fn fuzz<S: AsRef<[u8]>>(samples: &[S], read: impl Fn(usize, &[u8]) -> bool) {
    let config = ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 50,
        ..Default::default()
    };
    let outcomes = std::cell::Cell::new([false; 2]);
    let cases = (0..samples.len(), prop::collection::vec(Damage::any(), 1..4));
    let search = TestRunner::new(config).run(&cases, |(sample, damage)| {
        let (mut bytes, mut seen) = (samples[sample].as_ref().to_vec(), outcomes.get());
        damage.iter().for_each(|damage| damage.apply(&mut bytes));
        seen[usize::from(read(sample, &bytes))] = true;
        outcomes.set(seen);
        Ok(())
    });
    search.unwrap();
    assert_eq!(outcomes.get(), [true; 2]);
}

/// Whatever is accepted can be played, measured, saved and opened again.
fn exercise(mut study: Study) {
    if study.world().size().area() > 1 << 17 {
        return;
    }
    let colours = ColorMode::Family.into();
    let report = report::RunReport::new("fuzz", study.world(), 3, colours);
    (0..3).for_each(|_| _ = study.step());
    write_occupants(study.world(), sink()).unwrap();
    Usage::of(study.world(), |_, _| true).unwrap();
    study.tree().into_iter().for_each(|tree| tree.write_newick(sink()).unwrap());
    report.finish(&study).unwrap();
    let mut save = Vec::new();
    study.save(&mut save).unwrap();
    let opened: Study = Study::load(Cursor::new(save)).unwrap();
    assert_eq!(opened.world().state_hash(), study.world().state_hash());
}

const SAVES: [&[u8]; 3] = [
    include_bytes!("samples/1/pond.pond"),
    include_bytes!("samples/1/classic.pond"),
    include_bytes!("samples/1/meadow.pond"),
];

fn body_of(save: &[u8]) -> Vec<u8> {
    zstd::decode_all(&save[16..save.len() - 8]).unwrap()
}

/// It gives the body a right checksum, which would otherwise catch all damage.
fn open(body: &[u8]) -> anyhow::Result<Study> {
    let mut file = [&SAVES[0][..16], &zstd::encode_all(body, 1).unwrap()].concat();
    file.extend(xxhash_rust::xxh3::xxh3_64(&file).to_le_bytes());
    Study::load(Cursor::new(file))
}

/// Each part of a body gets an equal share of the damage.
#[test]
fn saves() {
    let bodies = SAVES.map(body_of);
    let parts = Vec::from_iter(bodies.iter().flat_map(|body| {
        let text_end =
            |at: usize| at + 4 + u32::from_le_bytes(*body[at..].first_chunk().unwrap()) as usize;
        let journal = body.windows(3).rposition(|start| start == b"\x01{\"").unwrap();
        let tree = journal + body[journal..].iter().position(|&byte| byte == b'\n').unwrap();
        let (log, cells) = (text_end(16), text_end(text_end(16)));
        [0..16, log + 4..cells, cells..journal, journal..tree, tree..body.len()]
            .map(|part| (body, part))
    }));
    let samples = Vec::from_iter(parts.iter().map(|(body, part)| &body[part.clone()]));
    fuzz(&samples, |sample, damaged| {
        let (body, part) = &parts[sample];
        let mut body = [&body[..part.start], damaged, &body[part.end..]].concat();
        if sample % 5 == 1 {
            body[part.start - 4..part.start].copy_from_slice(&(damaged.len() as u32).to_le_bytes());
        }
        open(&body).map(exercise).is_ok()
    });
}

#[test]
fn a_journal_from_the_future_is_refused() {
    let (mut body, old) = (body_of(SAVES[0]), br#"{"tick":100,"#);
    let at = body.windows(old.len()).position(|text| text == old).unwrap();
    body.splice(at..at + old.len(), *br#"{"tick":18446744073709551615,"#);
    assert_eq!(open(&body).err().unwrap().to_string(), "the save's journal is impossible");
}

#[test]
fn world_files() {
    let events = "[[founders]]\ngenome = 'random'\ncount = 20\nenergy = 500\n[[founders]]\n\
        genome = '23 7'\nfill = 0\nx = 3\ny = 4\n[[events]]\ntick = 1\nseed = 2\n\
        set = { sun.strength = 10, energy.max = 900, commands.5 = 'eat' }\n\
        kill = { at = [1, 2], to = [14, 20], radius = 5 }\n[walls]\ndrawing = '''\n2.3#\n#4.'''";
    let bare = |name| {
        let mut settings = Settings::built_in(name).unwrap();
        settings.resize(pondlife_bots::Size::new(40, 24).unwrap());
        let file = settings.to_toml();
        Vec::from_iter(file.lines().filter(|line| !line.starts_with('#'))).join("\n")
    };
    let mut files = Vec::from_iter(BUILT_IN.iter().map(|(name, _)| bare(name)));
    files.extend(vec![format!("width = 24\nheight = 16\n{events}"); 4]);
    fuzz(&files, |_, bytes| match Source::from_bytes(bytes, Path::new("a.toml")) {
        Ok(Source::Settings(big)) if big.size().is_ok_and(|size| size.area() > 1 << 17) => true,
        source => source.and_then(|source| source.into_study(1)).map(exercise).is_ok(),
    });
}

#[test]
fn genomes() {
    let meadow = Settings::built_in("meadow").unwrap();
    let examples = include_str!("../docs/meadow.md").split("```genome\n").skip(1);
    let examples = Vec::from_iter(examples.filter_map(|rest| rest.split("```").next()));
    let rules = meadow.rules();
    fuzz(&examples, |_, bytes| {
        let listed = |genome: Genome| {
            assert_eq!(Genome::assemble(&genome.listing(rules), rules).unwrap(), genome)
        };
        Genome::read(bytes, rules).map(listed).is_ok()
    });
}

#[test]
fn experiments() {
    let file = include_str!("../docs/experiments.md").split("```").nth(1).unwrap();
    fuzz(&[file.trim_start_matches("toml")], |_, bytes| {
        let experiment = Experiment::parse(&decode_text(bytes), Path::new("."));
        experiment.map(|experiment| experiment.job(experiment.runs()).unwrap()).is_ok()
    });
}

#[test]
fn patterns() {
    let options = Options { memory: Some(64 << 20), ..Options::default() };
    let write = |universe: &Universe, name: &str| {
        let mut file = Vec::new();
        universe.write(Format::of(Path::new(name)).unwrap(), &mut file).map(|()| file)
    };
    let starts = ["B3/S23", "B36/S23:T30+5,20", "B2-a/S12:K30*,20", "B03/S23H:P0,20"].map(|rule| {
        let text =
            format!("#CXRLE Pos=-3,-2 Gen=12\nx = 9, y = 4, rule = {rule}\n2bo$4o3b2o2$b3o!");
        Universe::read(text.as_bytes(), &options).unwrap()
    });
    let names = ["a.rle", "a.mc", "a.cells", "a.lif", "a.rle.gz"];
    let files = starts.iter().flat_map(|start| names.map(|name| write(start, name).unwrap()));
    fuzz(&Vec::from_iter(files), |_, bytes| {
        let Ok(mut universe) = Universe::read(bytes, &options) else { return false };
        if universe.population() < 10_000u32.into()
            && universe.advance(&3u8.into(), &mut |_| true).is_ok()
        {
            let copy = Universe::read(&write(&universe, "a.mc").unwrap(), &options).unwrap();
            assert_eq!(
                (copy.population(), copy.bounds()),
                (universe.population(), universe.bounds())
            );
        }
        true
    });
}

#[test]
fn censuses() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("census.json");
    fuzz(&[include_str!("samples/1/census.json")], |_, bytes| {
        std::fs::write(&path, bytes).unwrap();
        let Ok(Some(census)) = Census::read([&path], None, None) else { return false };
        report::census(&census, &census.rule.parse().unwrap()).is_ok()
    });
}
