//! The built-in patterns.

use anyhow::Result;
use pondlife_io::unknown;

use crate::naturalist::{code_named, is_apgcode};

/// A well-known pattern.
#[derive(Clone, Copy, Debug)]
pub struct Named {
    /// What to type.
    pub name: &'static str,
    /// What people call it.
    pub title: &'static str,
    /// What it does, in a line.
    pub about: &'static str,
    /// Other names for it.
    aliases: &'static [&'static str],
    /// As RLE.
    cells: &'static str,
}

const fn named(
    name: &'static str,
    title: &'static str,
    aliases: &'static [&'static str],
    cells: &'static str,
    about: &'static str,
) -> Named {
    Named { name, title, about, aliases, cells }
}

/// Every built-in pattern.
#[rustfmt::skip]
pub const LIBRARY: &[Named] = &[
    named("block", "block", &["paw print"], "2o$2o!", "The commonest still life, and the Cheshire cat's paw print"),
    named("beehive", "beehive", &[], "b2o$o2bo$b2o!", "A still life of six cells"),
    named("loaf", "loaf", &[], "b2o$o2bo$bobo$2bo!", "A still life of seven cells"),
    named("boat", "boat", &[], "2o$obo$bo!", "The only still life of five cells"),
    named("snake", "snake", &[], "2obo$ob2o!", "A still life of six cells, with a kink"),
    named("long-ship", "long ship", &[], "2o$obo$bobo$2b2o!", "A still life of eight cells, along a diagonal"),
    named("blinker", "blinker", &[], "3o!", "The smallest oscillator, of period 2"),
    named("toad", "toad", &[], "b3o$3o!", "An oscillator of period 2"),
    named("beacon", "beacon", &[], "2o$2o$2b2o$2b2o!", "Two blocks whose corners blink, with period 2"),
    named("traffic-light", "traffic light", &["traffic lights"], "2b3o2$o5bo$o5bo$o5bo2$2b3o!", "Four blinkers that flip between a ring and a cross"),
    named("pulsar", "pulsar", &[], "2b3o3b3o2$o4bobo4bo$o4bobo4bo$o4bobo4bo$2b3o3b3o2$2b3o3b3o$o4bobo4bo$o4bobo4bo$o4bobo4bo2$2b3o3b3o!", "An oscillator of period 3"),
    named("pentadecathlon", "pentadecathlon", &[], "2bo4bo$2ob4ob2o$2bo4bo!", "An oscillator of period 15"),
    named("glider", "glider", &[], "bo$2bo$3o!", "Moves a cell diagonally every 4 generations"),
    named("lightweight-spaceship", "lightweight spaceship", &["lwss", "spaceship"], "o2bo$4bo$o3bo$b4o!", "Moves 2 cells right every 4 generations"),
    named("middleweight-spaceship", "middleweight spaceship", &["mwss"], "2bo$o3bo$5bo$o4bo$b5o!", "A longer spaceship, with a spark"),
    named("heavyweight-spaceship", "heavyweight spaceship", &["hwss"], "2b2o$o4bo$6bo$o5bo$b6o!", "The longest of the three that can fly alone"),
    named("puffer-train", "puffer train", &["puffer"], "b3o11b3o$o2bo10bo2bo$3bo4b3o6bo$3bo4bo2bo5bo$2bo4bo8bo!", "Moves up at half the speed of light, and leaves debris"),
    named("fuse", "harvester", &[], "16b2o$15bobo$14bo$13bo$12bo$11bo$10bo$9bo$8bo$7bo$6bo$5bo$5o$4o$ob2o!", "Burns along its diagonal, and leaves blocks"),
    named("spark", "domino spark", &[], "2o!", "Dies at once, like the sparks of spaceships and fuses"),
    named("cheshire-cat", "Cheshire cat", &[], "bo2bo$b4o$o4bo$ob2obo$o4bo$b4o!", "Fades to a grin at generation 6, and a paw print at 7"),
    named("t-tetromino", "T-tetromino", &[], "3o$bo!", "Becomes a traffic light at generation 9"),
    named("r-pentomino", "R-pentomino", &[], "b2o$2o$bo!", "Five cells that take 1,103 generations to settle"),
    named("diehard", "diehard", &[], "6bo$2o$bo3b3o!", "Seven cells that vanish at generation 130"),
    named("acorn", "acorn", &[], "bo$3bo$2o2b3o!", "Seven cells that take 5,206 generations to settle"),
    named("gosper-gun", "Gosper glider gun", &["glider gun"], "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!", "Fires a glider every 30 generations"),
];

impl Named {
    /// The pattern of that name, whatever its capitals, spaces and hyphens.
    pub fn find(name: &str) -> Result<Self> {
        let is_it = |named: &&Self| {
            named
                .aliases
                .iter()
                .chain([&named.name, &named.title])
                .any(|known| letters(known) == letters(name))
        };
        LIBRARY.iter().find(is_it).copied().ok_or_else(|| {
            unknown("file or built-in pattern", name, LIBRARY.iter().map(|named| named.name))
        })
    }

    /// A pattern file for a built-in name, an object's common name or an apgcode.
    pub fn spelt_by(name: &str) -> Result<String> {
        let code = || {
            Some(name)
                .filter(|name| is_apgcode(name))
                .or_else(|| code_named(|known| letters(known) == letters(name)))
        };
        Self::find(name)
            .map(|named| named.file())
            .or_else(|error| code().map(str::to_owned).ok_or(error))
    }

    /// As a pattern file.
    pub fn file(&self) -> String {
        format!("#N {}\n#C {}\n{}\n", self.name, self.about, self.cells)
    }
}

fn letters(name: &str) -> String {
    name.to_lowercase().replace([' ', '-', '_'], "")
}
