//! The tree in a save or a keyframe, in Postcard's encoding. `docs/files.md` gives the layout.

use std::convert::Infallible;
use std::io::{self, Read, Write};

use anyhow::{Context, Result, ensure};
use hashbrown::HashSet;
use pondlife_bots::{Engine, Genome, Origin, Strain, World};
use postcard::Deserializer;
use postcard::de_flavors::Flavor;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Genotype, NONE, Tree};

/// A genotype, but for its bots, which the world has.
#[derive(Serialize, Deserialize)]
struct Record {
    /// The serial numbers that were skipped before its own.
    skipped: u64,
    /// How many records back its parent is, or 0 for a root.
    back: u32,
    origin: u8,
    cell: u32,
    born: u64,
    /// The ticks from then until it last lost a bot.
    span: u64,
    counted: u32,
    ever: u64,
    /// Each cell that differs from its parent's genome, or for a root from zeros, and its number.
    changes: Vec<(u8, u8)>,
}

impl Tree {
    pub(crate) fn write(&self, world: &World<impl Engine>, out: &mut impl Write) -> Result<()> {
        let places = self.places(true);
        let kept = || (0..places.len()).filter(|&index| places[index] != NONE);
        let head = (self.start, self.arisen, &self.samples, &self.filter, kept().count());
        let (mut next_serial, mut bytes) = (0, postcard::to_vec(&head)?);
        for index in kept() {
            let Genotype { serial, origin, cell, born, bereft, counted, ever, .. } =
                self.genotypes[index];
            let skipped = serial - std::mem::replace(&mut next_serial, serial + 1);
            let (back, changes) = match self.parent(index) {
                Some(parent) => (
                    places[index] - places[parent],
                    self.changes(index).map(|[at, _, new]| (at, new)).collect(),
                ),
                None => {
                    (0, (0..=u8::MAX).zip(self.genome(index).genes().iter().copied()).collect())
                }
            };
            let record = Record {
                skipped,
                back,
                origin: origin as u8,
                cell,
                born,
                span: bereft - born,
                counted,
                ever,
                changes,
            };
            postcard::to_extend(&record, &mut bytes)?;
        }
        for (_, strain) in first_bots(world) {
            postcard::to_extend(&places[self.index_of(strain)], &mut bytes)?;
        }
        Ok(out.write_all(&bytes)?)
    }

    /// Reads the tree of a world that has just been read itself.
    pub(crate) fn read(world: &mut World<impl Engine>, input: &mut impl Read) -> Result<Self> {
        let (mut tree, count): (_, usize);
        tree = Self::bare(world, 0);
        (tree.start, tree.arisen, tree.samples, tree.filter, count) = next(input)?;
        ensure!(
            count < NONE as usize && tree.arisen < 1 << 63 && tree.persistence() > 0,
            "its counts are impossible"
        );
        ensure!(
            tree.samples.ticks().chain([tree.now]).is_sorted()
                && tree.filter.ticks().chain([tree.now]).is_sorted(),
            "its ticks are out of order"
        );
        for _ in 0..count {
            tree.add_record(next(input)?).context("a genotype is impossible")?;
        }
        let mut seen = HashSet::new();
        for (cell, strain) in first_bots(world) {
            let (index, genome) =
                (next::<u32>(input)? as usize, world.get(cell).and_then(|bot| bot.genome()));
            ensure!(
                index < count && seen.insert(index) && genome == Some(tree.genome(index)),
                "it does not match the bots"
            );
            tree.assign(strain, index);
        }
        for strain in world.occupants().filter_map(|(cell, _)| world.strain(cell)) {
            let index = tree.index_of(strain);
            tree.genotypes[index].bots += 1;
        }
        tree.kept = count;
        world.open_register();
        Ok(tree)
    }

    fn add_record(&mut self, record: Record) -> Option<()> {
        let Record { skipped, back, origin, cell, born, span, counted, ever, changes } = record;
        let serial =
            self.genotypes.last().map_or(0, |last| last.serial + 1).checked_add(skipped)?;
        let parent =
            if back == 0 { None } else { Some(self.genotypes.len().checked_sub(back as usize)?) };
        let mut genes =
            parent.map_or(vec![0; self.length], |parent| self.genome(parent).genes().to_vec());
        for (at, number) in changes {
            *genes.get_mut(usize::from(at))? = number;
        }
        let (origin, bereft) = (*Origin::ALL.get(usize::from(origin))?, born.checked_add(span)?);
        let is_in_order =
            parent.is_none_or(|parent| self.genotypes[parent].born <= born) && bereft <= self.now;
        (is_in_order && serial < self.arisen && ever < 1 << 63).then_some(())?;
        self.genes.extend(Genome::of_length(self.length, &genes, 0)?.genes());
        let parent = parent.map_or(NONE, |parent| parent as u32);
        self.genotypes.push(Genotype {
            serial,
            parent,
            origin,
            cell,
            born,
            bereft,
            bots: 0,
            counted,
            ever,
        });
        Some(())
    }
}

/// The first cell of each strain, in order.
fn first_bots(world: &World<impl Engine>) -> impl Iterator<Item = (u32, Strain)> {
    let bots = world.occupants().filter_map(|(cell, _)| Some((cell, world.strain(cell)?)));
    let mut seen = HashSet::new();
    bots.filter(move |&(_, strain)| seen.insert(strain))
}

fn next<T: DeserializeOwned>(input: &mut impl Read) -> Result<T> {
    T::deserialize(&mut Deserializer::from_flavor(Stream(input))).context("it is incomplete")
}

/// Postcard's input, taken as it is unpacked, so that a damaged save fails before it fills memory.
struct Stream<R>(R);

impl<R: Read> Flavor<'static> for Stream<R> {
    type Remainder = ();
    type PopError = io::Error;
    type FinalizeError = Infallible;

    fn pop(&mut self) -> io::Result<u8> {
        let mut byte = [0];
        self.0.read_exact(&mut byte).map(|()| byte[0])
    }

    /// A tree has no text and no floats.
    fn try_take_n(&mut self, _: usize) -> io::Result<&'static [u8]> {
        Err(io::ErrorKind::Unsupported.into())
    }

    fn finalize(self) -> Result<(), Infallible> {
        Ok(())
    }
}
