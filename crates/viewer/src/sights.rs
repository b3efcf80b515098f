//! The field guide: moments of built-in worlds that show what foo52ru saw.

use serde::Serialize;

/// Where and when to look.
#[derive(Serialize)]
pub(crate) struct Sight {
    pub name: &'static str,
    about: &'static str,
    pub world: &'static str,
    pub seed: u64,
    pub tick: u64,
    /// The left, top, width and height.
    pub cells: [u32; 4],
    pub colour: &'static str,
}

/// The cells across and down that each shows. `gallery.sh` draws them.
const fn view(left: u32, top: u32) -> [u32; 4] {
    [left, top, 96, 48]
}

#[rustfmt::skip]
pub(crate) const SIGHTS: [Sight; 7] = [
    Sight { name: "labyrinth", world: "pond", seed: 3, tick: 2500, cells: view(150, 0), colour: "diet",
        about: "The first scavengers dig a maze through the first corpses" },
    Sight { name: "diagonals", world: "pond", seed: 6, tick: 5000, cells: view(20, 0), colour: "diet",
        about: "Files of bots eat their way along the diagonals" },
    Sight { name: "overcrowding", world: "pond", seed: 2, tick: 30_000, cells: view(180, 0), colour: "diet",
        about: "Plants with no room to bud have buried the sunlit water" },
    Sight { name: "borders", world: "pond", seed: 3, tick: 40_000, cells: view(100, 120), colour: "diet",
        about: "Colonies of kin, with a rim where they eat each other" },
    Sight { name: "parasites", world: "classic", seed: 4, tick: 50_000, cells: view(100, 130), colour: "diet",
        about: "Bots that live only on what their colony shares" },
    Sight { name: "inner-colonies", world: "classic", seed: 3, tick: 50_000, cells: view(100, 10), colour: "energy",
        about: "A colony that is all one green has parts that live differently" },
    Sight { name: "chequers", world: "classic", seed: 4, tick: 100_000, cells: view(30, 92), colour: "diet",
        about: "Corpses on every second cell of a colony" },
];
