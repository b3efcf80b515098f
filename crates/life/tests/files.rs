//! Pattern files and rules, as people write them.

use std::io::Write;

use pondlife_life::plain::Cell;
use pondlife_life::{Format, Options, Rule, Universe};

const GLIDER: [Cell; 5] = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];

fn read(file: impl AsRef<[u8]>) -> anyhow::Result<Universe> {
    Universe::read(file.as_ref(), &Options { memory: Some(256 << 20), ..Options::default() })
}

#[track_caller]
fn cells(file: impl AsRef<[u8]>) -> Vec<Cell> {
    read(file).unwrap().cells().unwrap()
}

fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn a_glider_is_a_glider_however_it_is_written() {
    let files = [
        "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!",
        "x=3,y=3,rule=23/3\nbob$bbo$ooo",
        "bo$2bo$3o!",
        "bo$2bo$3o",
        "  #C indented\n  x = 0, y = 0, rule = Life\n  bo$2bo$\n  3o! and then words\nmore words",
        "x = 3, y = 3\nbx$2by$\n#C in between\n3z\n!",
        "x = 3, y = 3, rule = LifeHistory\nBAD$2.C$EAA!",
        "x = 3, y = 3\n.O\n..O\nOOO",
        "!Name: glider\n!\n.O.\n..O\nOOO\n",
        "\n.*\n..*\n***\n\n",
        "\t.o.\n\t..o\n\tooo",
        " O\n  O\nOOO",
        "#Life 1.05\n#D text\n#N\n#P 1 0\n*\n.*\n#P 0 2\n***",
        "#r B3/S23\n#P 0 0\n.*\n..*\n***\n\u{1a}",
        "#Life 1.06\n1 0\n2 1\n0 2\n1\t2\n2  2\n2 2",
        "[M2] (any)\n#R B3/S23\n$$$$$$$.*$\n..*$***$\n4 0 1 0 2",
        "[M2]\n#R LifeHistory\n1 0 0 2 3\n1 0 0 1 1\n1 5 4 1 0\n2 0 0 1 0\n2 2 3 0 0\n3 0 4 0 5",
    ];
    for file in files {
        let windows = format!("\u{feff}{}", file.replace('\n', "\r\n"));
        let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [
            file.into(),
            file.replace('\n', "\r").into(),
            gzipped(windows.as_bytes()),
            windows.into(),
            utf16,
        ] {
            assert_eq!(
                read(bytes).and_then(|glider| glider.cells()).expect(file),
                GLIDER,
                "{file}"
            );
        }
    }
}

#[test]
fn cases_that_other_readers_get_wrong() {
    assert_eq!(cells("o3$o!"), [(0, 0), (0, 3)]);
    assert_eq!(cells("x=3, y=1\n3o!").len(), 3);
    assert_eq!(cells("4o!").len(), 4);
    assert_eq!(cells("#Life 1.06\n-7 -400\n6 -4"), [(-7, -400), (6, -4)]);
    assert_eq!(cells("x = 13, y = 1\n1\n2bo!"), [(12, 0)]);
    assert_eq!(cells("O\n\n\nO"), [(0, 0), (0, 3)]);
    assert_eq!(cells(b"#C caf\xe9\n31b3o40o!").len(), 43);
    assert_eq!(cells("#CXRLE Pos=-5,7 Gen=3\nx = 1, y = 1\no!"), [(-5, 7)]);
    assert_eq!(cells("x = 2, y = 4, rule = B3/S23:T9,9\no!"), [(-1, -2)]);
    assert_eq!(cells("x = 0, y = 0\n!"), []);
    assert_eq!(read("! Rule: 23/36 (HighLife)\nOOO").unwrap().rule().to_string(), "B36/S23");
}

#[test]
fn what_is_no_pattern_is_refused_with_its_cause() {
    let bomb = gzipped(&vec![b'b'; 80 << 20]);
    let cases: &[(&[u8], &str)] = &[
        (b"", "there is no pattern in it"),
        (b"#C only a comment", "there is no pattern in it"),
        (b"Hello, world!\nbye", "line 1: `Hello, world!` is not RLE"),
        (b"boo boo!", "is not RLE"),
        (b"<!DOCTYPE html>", "is not RLE"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "a picture or other binary data"),
        (b"x = 3, y = 3\nbo$2b?$3o!", "line 2: `?$3o!` is not RLE"),
        (b"x = 3, y = 3\nbo$2bo", "ends in the middle"),
        (b"x = 3, y = 3, rle = B36/S23\no!", "is not like x = 3"),
        (b".O.\nhello", "line 2: `hello` is not a row of cells"),
        (b"#Life 1.06\n1 2\n3", "line 3: `3` is not a cell"),
        (b"[M2]\n.*$\n4 1 2 0 0", "line 3: square 2 refers forward to square 2"),
        (b"[M2]\n.*$\n5 1 0 0 0", "has a quarter of level 3"),
        (b"[M2]\n.*$\n4 1 0 0 0\n**$", "cut short"),
        (b"[M2]\n.........*$", "8 × 8"),
        (b"x = 1, y = 1, rule = WireWorld\nC!", "cannot run the rule `WireWorld`"),
        (b"x = 1, y = 1, rule = 345/2/4\nA!", "more than two states"),
        (b"x = 1, y = 1, rule = LifeHistory\nAF!", "state 6"),
        (b"x = 1, y = 1\nAC!", "state 3"),
        (b"x = 9, y = 1, rule = B3/S23:T5,5\n9o!", "does not fit on the board T5,5"),
        (b"999999999999o!", "memory"),
        (b"99999999999999999999o!", "past 2^63"),
        (&bomb, "cannot unzip it"),
        (&bomb[..40], "cannot unzip it"),
    ];
    for (file, cause) in cases {
        let message = format!("{:#}", read(file).err().expect(cause));
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn position_rule_generation_and_comments_survive_every_format() {
    let comments = [
        "Name: a name",
        "Author: someone",
        "  é, indented",
        "",
        "Rule: B1/S1",
        "CXRLE Gen=1",
        "x = 1, y = 2",
    ];
    for (rule, side) in [("B3/S23", 1), ("B36/S2-i3:T300+2,200", 70), ("B2/S34H", 40), ("B3/S", 0)]
    {
        let options = Options { rule: rule.parse().ok(), ..Options::default() };
        let soup =
            Universe::soup((side.max(1), 45), if side == 0 { 0.0 } else { 0.3 }, 1, &options)
                .unwrap();
        let moved = soup.cells().unwrap().into_iter().map(|(x, y)| (x - 50, y + 33));
        let mut universe = Universe::from_cells(moved, &options).unwrap();
        universe.advance(&u32::from(side > 1).into(), &mut |_| true).unwrap();
        universe.comments = comments.map(String::from).into();
        for name in ["a.rle", "a.mc", "a.cells", "a.lif", "A.RLE.GZ"] {
            let mut file = Vec::new();
            universe.write(Format::of(name.as_ref()).unwrap(), &mut file).unwrap();
            let back = read(file).expect(name);
            assert_eq!(back.cells().unwrap(), universe.cells().unwrap(), "{name}");
            assert_eq!(
                (back.rule(), back.generation(), &back.comments),
                (universe.rule(), universe.generation(), &universe.comments),
                "{name}"
            );
        }
    }
}

#[test]
fn rules_are_read_in_every_usual_spelling() {
    let spellings = [
        (
            "B3/S23",
            "b3/s23 23/3 S23/B3 b3s23 s23b3 B3/23 B3_S32 Life conway's-life 23/3/2 B3/S23:T0,0",
        ),
        ("B2/S", "B2/S /2 B2 Seeds S/B2"),
        ("B/S2", "2/ S2"),
        ("B3678/S34678", "Day&Night dayandnight"),
        ("B2/S34H", "b2/s34h 34/2H"),
        ("B2-a/S12", "B2cekin/S12"),
        ("B23/S4aceikny", "B2-3/S4-qjrtwz"),
        ("B36/S23:T30,30", "HighLife:t30"),
        ("B3/S23:K4,6*+1", "Life:K4,6*+3"),
    ];
    for (name, others) in spellings {
        others
            .split(' ')
            .for_each(|other| assert_eq!(other.parse::<Rule>().expect(other).to_string(), name));
    }
    for wrong in [
        "",
        "3",
        "B9/S",
        "B1a/S",
        "B7/SH",
        "B2a/SV",
        "B2/S/3",
        "R5,C0,M1,S34..58,B34..45,NM",
        "HiLife",
        "W31",
        "MAPAAAA",
        "MAPEmlLrc9uOMqjgVVHVJpe1A",
        "Life:X3",
        "Life:S3,4",
        "Life:C0,3",
        "Life:T3+1,3+1",
        "Life:P-3,3",
    ] {
        assert!(wrong.parse::<Rule>().is_err(), "{wrong}");
    }
}

#[test]
fn a_soup_has_its_size_and_density() {
    for density in [0.0, 0.03, 0.37, 0.5, 1.0] {
        let soup = Universe::soup((333, 301), density, 1, &Options::default()).unwrap();
        assert!((soup.cells().unwrap().len() as f64 / (333.0 * 301.0) - density).abs() < 0.005);
        assert!(
            soup.bounds()
                .is_none_or(|bounds| (bounds.width, bounds.height) == (333.into(), 301.into()))
        );
    }
}
