//! The family tree of genotypes.
//!
//! A genotype is a strain of the world: a mutant, and all its descendants that have not mutated
//! again. Genotypes are appended as they arise, so a parent always comes before its children, and
//! any sum over clades is one pass backwards. Whenever the list has doubled, the branches that no
//! living bot and no sample needs are dropped.

mod export;
mod modes;
mod muller;
mod storage;

use pondlife_bots::{Engine, Entry, Genes, Genome, Mutant, Origin, Rules, Size, Strain, World};

pub use modes::Modes;
pub use muller::{Clade, Muller};

/// The parent of a root.
const NONE: u32 = u32::MAX;
/// A smaller tree is not worth pruning.
const LEAST_PRUNED: usize = 1 << 10;

/// The living genotypes and their ancestors.
#[derive(Clone)]
pub struct Tree {
    /// The tick of its roots, and the latest that it has followed.
    start: u64,
    now: u64,
    size: Size,
    genotypes: Vec<Genotype>,
    /// Their genomes end to end, and the length of one.
    genes: Vec<u8>,
    length: usize,
    /// The genotype of each living strain.
    by_strain: Vec<u32>,
    /// How many genotypes there have ever been.
    arisen: u64,
    /// How many were left by the last pruning.
    kept: usize,
    samples: muller::Samples,
    filter: modes::Filter,
}

#[derive(Clone, Copy)]
struct Genotype {
    /// Its number among all that have arisen, which pruning does not change.
    serial: u64,
    parent: u32,
    origin: Origin,
    cell: u32,
    born: u64,
    /// When it last lost a bot.
    bereft: u64,
    bots: u32,
    /// The bots that it had at the last census for [`Modes`].
    counted: u32,
    /// The bots that it has ever had.
    ever: u64,
}

/// One genotype on the way from a founder to a bot.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ancestor {
    /// Its number among all the genotypes that have arisen.
    pub serial: u64,
    /// When it arose.
    pub tick: u64,
    /// Where.
    pub at: (u32, u32),
    /// How.
    pub origin: Origin,
    /// Each cell in which it differs from its parent, with the old number and the new.
    pub changes: Vec<[u8; 3]>,
    /// Its genome.
    pub genome: Genome,
}

impl Ancestor {
    /// What changed, and what the cell then did.
    pub fn describe(&self, rules: &Rules) -> String {
        let change = |&[cell, old, new]: &[u8; 3]| format!("cell {cell}: {old} → {new}");
        match &self.changes[..] {
            [] => String::new(),
            [only] => format!("{}, {}", change(only), self.genome.role(only[0], rules)),
            changes => changes.iter().map(change).collect::<Vec<_>>().join(", "),
        }
    }
}

impl Tree {
    /// The ticks for which a line must last to count in [`Modes`], unless told otherwise.
    pub const PERSISTENCE: u64 = 2000;

    /// Starts with a root for each of the world's strains.
    pub(crate) fn plant(world: &mut World<impl Engine>, persistence: u64) -> Self {
        let mut tree = Self::bare(world, persistence);
        for (cell, genome) in
            world.occupants().filter_map(|(cell, held)| Some((cell, held.genome()?)))
        {
            let strain = world.strain(cell).expect("a bot is there");
            if tree.by_strain.get(strain.0 as usize).is_none_or(|&index| index == NONE) {
                tree.add(&Mutant {
                    strain,
                    parent: None,
                    origin: Origin::Founder,
                    cell,
                    genome: genome.to_genome(),
                });
            }
            tree.enter(Entry::Joins(strain));
        }
        world.open_register();
        tree
    }

    fn bare(world: &World<impl Engine>, persistence: u64) -> Self {
        Self {
            start: world.tick(),
            now: world.tick(),
            size: world.size(),
            genotypes: Vec::new(),
            genes: Vec::new(),
            length: world.habitat().rules().length(),
            by_strain: Vec::new(),
            arisen: 0,
            kept: 0,
            samples: muller::Samples::default(),
            filter: modes::Filter::new(persistence),
        }
    }

    /// Catches up with a tick or an intervention.
    pub(crate) fn follow(&mut self, world: &mut World<impl Engine>) {
        self.now = world.tick();
        world.read_register().for_each(|entry| self.enter(entry));
        if self.genotypes.len() > 2 * self.kept.max(LEAST_PRUNED) {
            self.prune();
        }
    }

    /// Takes whatever sample is due, once for each tick.
    pub(crate) fn observe(&mut self, tick: u64, rules: &Rules) {
        self.now = tick;
        self.sample_clades();
        self.apply_filter(rules);
    }

    /// The tick from which it has been kept.
    pub fn start(&self) -> u64 {
        self.start
    }

    /// How many genotypes have arisen, roots included.
    pub fn arisen(&self) -> u64 {
        self.arisen
    }

    /// How many are alive.
    pub fn living(&self) -> usize {
        self.genotypes.iter().filter(|genotype| genotype.bots > 0).count()
    }

    /// How many are in memory.
    pub fn held(&self) -> usize {
        self.genotypes.len()
    }

    /// The most mutations that lie between a root and a living bot.
    pub fn depth(&self) -> u32 {
        let depths = self.depths().into_iter().zip(&self.genotypes);
        depths.filter(|(_, genotype)| genotype.bots > 0).map(|(depth, _)| depth).max().unwrap_or(0)
    }

    /// The genotypes from a root down to a living strain.
    pub fn lineage(&self, strain: Strain) -> Vec<Ancestor> {
        let ancestor = |index: usize| {
            let Genotype { serial, born, cell, origin, .. } = self.genotypes[index];
            let (changes, genome) = (self.changes(index).collect(), self.genome(index).to_genome());
            Ancestor { serial, tick: born, at: self.size.place(cell), origin, changes, genome }
        };
        let line = std::iter::successors(Some(self.index_of(strain)), |&index| self.parent(index));
        let mut lineage: Vec<_> = line.map(ancestor).collect();
        lineage.reverse();
        lineage
    }

    /// Tells whether a living strain is the genotype with this serial number, or descends from it.
    pub fn clade(&self, serial: u64) -> impl Fn(Strain) -> bool + Sync {
        let members =
            self.inherit(false, |genotype, is_member| is_member || genotype.serial == serial);
        move |strain| members[self.index_of(strain)]
    }

    /// For the cell of each root that has descendants or bots, how many bots those come to.
    pub(crate) fn dynasties(&self) -> impl Iterator<Item = (u32, u64)> {
        let sizes = self.genotypes.iter().zip(self.clade_sizes());
        sizes
            .filter(|&(root, bots)| root.parent == NONE && bots > 0)
            .map(|(root, bots)| (root.cell, bots))
    }

    #[inline]
    fn enter(&mut self, entry: Entry) {
        match entry {
            Entry::Arises(mutant) => self.add(&mutant),
            Entry::Joins(strain) => {
                let index = self.index_of(strain);
                self.genotypes[index].bots += 1;
                self.genotypes[index].ever += 1;
            }
            Entry::Leaves(strain) => {
                let index = self.index_of(strain);
                self.genotypes[index].bots -= 1;
                self.genotypes[index].bereft = self.now;
            }
        }
    }

    fn add(&mut self, &Mutant { strain, parent, origin, cell, ref genome }: &Mutant) {
        let parent = parent.map_or(NONE, |parent| self.index_of(parent) as u32);
        self.assign(strain, self.genotypes.len());
        let (serial, born) = (self.arisen, self.now);
        self.genotypes.push(Genotype {
            serial,
            parent,
            origin,
            cell,
            born,
            bereft: born,
            bots: 0,
            counted: 0,
            ever: 0,
        });
        self.genes.extend(genome.genes());
        self.arisen += 1;
    }

    fn assign(&mut self, Strain(strain): Strain, index: usize) {
        self.by_strain.resize(self.by_strain.len().max(strain as usize + 1), NONE);
        self.by_strain[strain as usize] = index as u32;
    }

    fn prune(&mut self) {
        let (places, length) = (self.places(true), self.length);
        let place = |index: u32| places.get(index as usize).copied().unwrap_or(NONE);
        self.kept = 0;
        for index in (0..places.len()).filter(|&index| places[index] != NONE) {
            let genotype = self.genotypes[index];
            self.genotypes[self.kept] = Genotype { parent: place(genotype.parent), ..genotype };
            self.genes.copy_within(index * length..(index + 1) * length, self.kept * length);
            self.kept += 1;
        }
        self.genotypes.truncate(self.kept);
        self.genes.truncate(self.kept * length);
        self.by_strain.iter_mut().for_each(|index| *index = place(*index));
    }

    /// For each genotype, its place among those that are needed, or else [`NONE`].
    fn places(&self, needs_samples: bool) -> Vec<u32> {
        let mut needs: Vec<u64> =
            self.genotypes.iter().map(|genotype| genotype.bots.into()).collect();
        let sampled = self.samples.serials().filter(|_| needs_samples);
        sampled.filter_map(|serial| self.find(serial)).for_each(|index| needs[index] = 1);
        let mut places = 0..;
        self.summed(needs)
            .into_iter()
            .map(|need| if need > 0 { places.next().unwrap_or(NONE) } else { NONE })
            .collect()
    }

    /// Adds each genotype's amount to all its ancestors'.
    fn summed(&self, mut amounts: Vec<u64>) -> Vec<u64> {
        for index in (0..amounts.len()).rev() {
            self.parent(index).inspect(|&parent| amounts[parent] += amounts[index]);
        }
        amounts
    }

    /// A value for each genotype that follows from its parent's, or for a root from `first`.
    fn inherit<T: Copy>(&self, first: T, next: impl Fn(&Genotype, T) -> T) -> Vec<T> {
        let mut values = Vec::with_capacity(self.genotypes.len());
        for genotype in &self.genotypes {
            values.push(next(
                genotype,
                values.get(genotype.parent as usize).copied().unwrap_or(first),
            ));
        }
        values
    }

    fn clade_sizes(&self) -> Vec<u64> {
        self.summed(self.genotypes.iter().map(|genotype| genotype.bots.into()).collect())
    }

    fn depths(&self) -> Vec<u32> {
        self.inherit(0, |genotype, above| above + u32::from(genotype.parent != NONE))
    }

    fn changes(&self, index: usize) -> impl Iterator<Item = [u8; 3]> {
        let (old, new) = (self.genome(self.parent(index).unwrap_or(index)), self.genome(index));
        let cells = (0..=u8::MAX).zip(old.genes().iter().zip(new.genes()));
        cells.filter(|(_, (old, new))| old != new).map(|(cell, (&old, &new))| [cell, old, new])
    }

    #[inline]
    fn index_of(&self, Strain(strain): Strain) -> usize {
        self.by_strain[strain as usize] as usize
    }

    fn find(&self, serial: u64) -> Option<usize> {
        self.genotypes.binary_search_by_key(&serial, |genotype| genotype.serial).ok()
    }

    #[inline]
    fn parent(&self, index: usize) -> Option<usize> {
        Some(self.genotypes[index].parent)
            .filter(|&parent| parent != NONE)
            .map(|parent| parent as usize)
    }

    fn genome(&self, index: usize) -> &Genes {
        Genes::from_valid(&self.genes[index * self.length..][..self.length])
    }
}
