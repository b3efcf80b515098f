//! The objects that a pattern has now, though the rest of it may be in turmoil.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use hashbrown::HashSet;
use petgraph::unionfind::UnionFind;
use pondlife_io::grouped;

use super::shape::{self, Spot, corners, for_neighbours, labels};
use super::species::Object;
use super::{Identity, Kind, Naturalist, names};
use crate::Universe;
use crate::plain::Cell;

const MAX_POPULATION: u64 = 200_000;
const MAX_SIDE: u32 = 1 << 30;
/// What is looked at round one cell, and beyond a joined edge.
const SURROUNDINGS: i64 = 96;
const MARGIN: i64 = 16;
/// Pieces that do not repeat on their own are tried with what is within each of these distances,
/// for this many generations, unless they come to more cells than that.
const REACHES: [i32; 3] = [4, 8, 16];
const PATIENCE: u64 = 400;
const MAX_PIECE: usize = 1000;
const MAX_GUN: usize = 120;
/// The most pieces that are tried so.
const MAX_TRIES: usize = 500;

/// Something that would go on as it is, if it were left alone.
#[derive(Clone, Debug, PartialEq)]
pub struct Sighting {
    /// Its kind, name, code and motion.
    pub identity: Identity,
    /// Its left, top, width and height now.
    pub frame: [i64; 4],
}

/// What is on a board.
#[derive(Clone, Debug, PartialEq)]
pub struct Sightings {
    /// The objects.
    pub objects: Vec<Sighting>,
    /// The live cells that are in none.
    pub unsettled: u64,
}

impl Sightings {
    /// How many there are of each code, if they are all that there is.
    pub(super) fn counts(&self) -> Option<BTreeMap<String, u64>> {
        let mut counts = BTreeMap::new();
        self.objects
            .iter()
            .filter_map(|seen| seen.identity.apgcode.clone())
            .for_each(|code| *counts.entry(code).or_insert(0) += 1);
        (self.unsettled == 0).then_some(counts)
    }
}

impl Universe {
    /// All its objects, or those `near` one cell.
    pub fn sightings(&self, near: Option<Cell>) -> Result<Sightings> {
        let (cells, (left, top)) = self.cells_to_look_at(near)?;
        let mut cells: Vec<_> = cells
            .into_iter()
            .map(|(x, y)| Spot::new((x - left) as i32, (y - top) as i32))
            .collect();
        cells.sort_unstable();
        let (objects, rest) =
            Naturalist::new(&self.rule, self.generation.bit(0), self.simd).sight(&cells);
        let extent = self.rule.board().map(|board| board.extent());
        let is_on_board = |cell: &Spot| {
            let (x, y) = (left + i64::from(cell.x()), top + i64::from(cell.y()));
            extent.as_ref().is_none_or(|(columns, rows)| columns.contains(&x) && rows.contains(&y))
        };
        // Of the copies of what lies across a joined edge, one starts on the board.
        let objects = objects
            .into_iter()
            .filter(|(_, cells)| near.is_some() || is_on_board(&cells[0]))
            .map(|(identity, cells)| {
                let [[x, y], [right, bottom]] =
                    corners(cells).map(|corner| [corner.x(), corner.y()].map(i64::from));
                Sighting { identity, frame: [left + x, top + y, right - x + 1, bottom - y + 1] }
            });
        Ok(Sightings {
            objects: objects.collect(),
            unsettled: rest.iter().filter(|cell| is_on_board(cell)).count() as u64,
        })
    }

    /// They come with a cell that they are all near.
    fn cells_to_look_at(&self, near: Option<Cell>) -> Result<(Vec<Cell>, Cell)> {
        let is_small = self.population() <= MAX_POPULATION.into();
        let tiling =
            self.rule.board().filter(|board| is_small && board.unrolls(self.rule.is_mirrored()));
        let live: HashSet<Cell> =
            if tiling.is_some() { self.cells()?.into_iter().collect() } else { HashSet::new() };
        let is_seen = |&(x, y): &Cell| {
            tiling.and_then(|board| board.source(x, y)).is_some_and(|source| live.contains(&source))
        };
        if let Some((x, y)) = near {
            let (left, top, side) = (x - SURROUNDINGS, y - SURROUNDINGS, 2 * SURROUNDINGS);
            let densities = self.densities(&left.into(), &top.into(), 0, side as u32, side as u32);
            let cells = (0..)
                .zip(densities)
                .map(|(index, density)| ((left + index % side, top + index / side), density));
            return Ok((
                cells
                    .filter(|(cell, density)| *density > 0.0 || is_seen(cell))
                    .map(|(cell, _)| cell)
                    .collect(),
                (x, y),
            ));
        }
        let bounds = self.bounds().unwrap_or_default();
        ensure!(
            is_small && bounds.width.max(bounds.height) <= MAX_SIDE.into(),
            "objects are listed only in a pattern of up to {} cells that is at most 2^30 across",
            grouped(MAX_POPULATION)
        );
        let mut cells = self.cells()?;
        if let Some(board) = tiling.filter(|board| {
            (1..=1 << 14).contains(&board.size().0.min(board.size().1))
                && board.size().0.max(board.size().1) <= 1 << 14
        }) {
            let (columns, rows) = board.extent();
            for y in rows.start - MARGIN..rows.end + MARGIN {
                let inner =
                    if rows.contains(&y) { columns.clone() } else { columns.start..columns.start };
                let outer =
                    (columns.start - MARGIN..inner.start).chain(inner.end..columns.end + MARGIN);
                cells.extend(outer.map(|x| (x, y)).filter(is_seen));
            }
        }
        let origin = cells.first().copied().unwrap_or_default();
        Ok((cells, origin))
    }
}

impl Naturalist {
    /// Each object with its cells, and the cells that are left over.
    fn sight(&mut self, cells: &[Spot]) -> (Vec<(Identity, Vec<Spot>)>, Vec<Spot>) {
        let ((mut objects, mut restless), mut guns) = (self.glance(cells), Vec::new());
        for reach in REACHES {
            restless.sort_unstable();
            let (groups, mut is_taken) =
                (gathered(&restless, &objects, reach), vec![false; objects.len()]);
            restless.clear();
            for (index, (piece, mut helpers)) in groups.into_iter().enumerate() {
                let whole = joined(&piece, &helpers, &objects);
                let is_tried = index < MAX_TRIES && whole.len() <= MAX_PIECE;
                if !(is_tried && self.recognise(&whole, 0, PATIENCE, &mut objects)) {
                    match is_tried.then(|| self.least_gun(&piece, &mut helpers, &objects)).flatten()
                    {
                        Some(gun) => guns.push((gun, joined(&piece, &helpers, &objects))),
                        None => {
                            restless.extend(piece);
                            continue;
                        }
                    }
                }
                helpers.into_iter().for_each(|helper| is_taken[helper] = true);
            }
            let mut is_taken = is_taken.into_iter();
            objects.retain(|_| is_taken.next() != Some(true));
        }
        let described = objects.iter().map(|object| {
            let (code, shift) = (&object.species.code, object.species.displacement);
            let (period, shift) = (object.species.period(), [shift.x().into(), shift.y().into()]);
            let identity =
                Identity::moving(Kind::of_periodic(period, shift != [0; 2]), period, shift);
            (
                Identity {
                    name: names::name_of(code, &self.rule),
                    apgcode: Some(code.clone()),
                    ..identity
                },
                object.cells(0).collect(),
            )
        });
        (described.chain(guns).collect(), restless)
    }

    /// The gun that a piece is with its helpers, which lose any that it can do without.
    fn least_gun(
        &mut self,
        piece: &[Spot],
        helpers: &mut Vec<usize>,
        objects: &[Object],
    ) -> Option<Identity> {
        let mut gun = self.gun(&joined(piece, helpers, objects))?;
        for helper in helpers.clone() {
            let others: Vec<_> = helpers.iter().copied().filter(|&other| other != helper).collect();
            if let Some(smaller) = self.gun(&joined(piece, &others, objects)) {
                (gun, *helpers) = (smaller, others);
            }
        }
        Some(gun)
    }

    /// What some cells are, if they are a gun that is already firing.
    fn gun(&mut self, cells: &[Spot]) -> Option<Identity> {
        let cells: Vec<_> = cells.iter().map(|&cell| cell - cells[0]).collect();
        self.scratch.load(&cells);
        let is_whole_again = (cells.len() <= MAX_GUN)
            && (0..PATIENCE / 4).any(|_| {
                self.scratch.advance(1);
                let later = self.scratch.cells();
                later.len() > cells.len() && cells.iter().all(|&cell| shape::contains(&later, cell))
            });
        is_whole_again
            .then(|| self.identify(&cells, 4 * PATIENCE, &mut |_| false))
            .filter(|identity| identity.kind == Kind::Gun)
    }
}

/// The cells of a piece and of its helpers, in order.
fn joined(piece: &[Spot], helpers: &[usize], objects: &[Object]) -> Vec<Spot> {
    let mut cells = piece.to_vec();
    cells.extend(helpers.iter().flat_map(|&helper| objects[helper].cells(0)));
    cells.sort_unstable();
    cells
}

/// Cells that are within reach of each other, each with the objects at rest that are within reach
/// of them.
fn gathered(cells: &[Spot], objects: &[Object], reach: i32) -> Vec<(Vec<Spot>, Vec<usize>)> {
    let resting = objects
        .iter()
        .enumerate()
        .filter(|(_, object)| object.species.displacement == Spot::default());
    let mut theirs: Vec<_> = resting
        .flat_map(|(index, object)| object.cells(0).map(move |cell| (cell, index)))
        .collect();
    theirs.sort_unstable();
    let (spots, owners): (Vec<_>, Vec<_>) = theirs.into_iter().unzip();
    let mut sets = UnionFind::new(cells.len() + objects.len());
    for piece in shape::grouped(labels(cells, reach).into_iter().zip(0..)) {
        piece.iter().for_each(|&cell| _ = sets.union(cell, piece[0]));
    }
    for_neighbours(cells, &spots, reach, -reach..=reach, |cell, other| {
        _ = sets.union(cell as u32, (cells.len() + owners[other]) as u32)
    });
    let groups = shape::grouped(sets.into_labeling().into_iter().zip(0..))
        .into_iter()
        .filter(|members| members[0] < cells.len());
    let split = |members: Vec<usize>| {
        let (own, helpers) =
            members.split_at(members.partition_point(|&member| member < cells.len()));
        (
            own.iter().map(|&cell| cells[cell]).collect(),
            helpers.iter().map(|helper| helper - cells.len()).collect(),
        )
    };
    groups.map(split).collect()
}
