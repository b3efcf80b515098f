//! A world together with its observers, which are saved and rewound along with it.

use std::io::{BufRead, Read, Seek, Write};
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, bail, ensure};
use pondlife_bots::card::Card;
use pondlife_bots::{Change, Engine, Fast, World};
use pondlife_io::Stash;

use crate::{Journal, Milestone, Statistics, Tree};

/// What starts each part of a save's annex.
const JOURNAL: u8 = 1;
const TREE: u8 = 2;
const MAX_JOURNAL_BYTES: u64 = 4 << 20;
const MAX_ANNEX_BYTES: u64 = 4 << 30;

/// A world under observation.
///
/// A tick is observed as it is left, since only then can it get no more interventions. So a replay
/// or a resumed save observes just what an unbroken run does.
pub struct Study<E = Fast> {
    world: World<E>,
    journal: Option<Journal>,
    tree: Option<Tree>,
    present: OnceLock<Statistics>,
}

/// A study at one tick, compressed.
pub(crate) struct Keyframe {
    cells: pondlife_bots::Keyframe,
    annex: Stash,
}

impl Keyframe {
    pub fn tick(&self) -> u64 {
        self.cells.tick()
    }

    pub fn bytes(&self) -> usize {
        self.cells.bytes() + self.annex.bytes()
    }
}

impl<E: Engine> Study<E> {
    /// Starts a journal of the world, but no family tree.
    pub fn new(world: World<E>) -> Self {
        let journal = Some(Journal::new(world.tick()));
        Self { world, journal, tree: None, present: OnceLock::new() }
    }

    /// Stops looking for milestones, and forgets the journal.
    pub fn drop_journal(&mut self) {
        self.journal = None;
    }

    /// Stops keeping a family tree, and forgets it.
    pub fn drop_tree(&mut self) {
        self.tree = None;
        self.world.close_register();
    }

    /// As [`World::move_to`]. A journal fetches every cell for each sample, so one that has none yet
    /// is dropped, unless it `is_wanted`.
    pub fn move_to(&mut self, card: Arc<dyn Card>, is_wanted: bool) -> Result<()> {
        self.world.move_to(card)?;
        self.journal.take_if(|journal| !is_wanted && journal.start() == self.world.tick());
        Ok(())
    }

    /// Keeps a family tree from here on, unless one is being kept. `persistence` is the ticks for
    /// which a genotype's line must last to count in [`Modes`](crate::Modes).
    pub fn keep_tree(&mut self, persistence: Option<u64>) -> Result<()> {
        match self.tree.as_ref().map(Tree::persistence) {
            None => self.plant(persistence.unwrap_or(Tree::PERSISTENCE)),
            Some(kept) => ensure!(
                persistence.is_none_or(|wanted| wanted == kept),
                "this run's family tree has a persistence of {kept}; replay the run to change it"
            ),
        }
        Ok(())
    }

    /// The world as it is now.
    pub fn world(&self) -> &World<E> {
        &self.world
    }

    /// It, without its observers.
    pub fn into_world(mut self) -> World<E> {
        self.drop_tree();
        self.world
    }

    /// What has been observed of earlier ticks.
    pub fn journal(&self) -> Option<&Journal> {
        self.journal.as_ref()
    }

    /// The family tree, if one is kept.
    pub fn tree(&self) -> Option<&Tree> {
        self.tree.as_ref()
    }

    /// The world's present numbers, counted once for all who ask.
    pub fn statistics(&self) -> &Statistics {
        self.present.get_or_init(|| Statistics::of(&self.world))
    }

    /// The journal's samples, and then the present.
    pub fn samples(&self) -> Vec<&Statistics> {
        self.journal.iter().flat_map(Journal::samples).chain([self.statistics()]).collect()
    }

    /// The milestones so far, in order, those of the present tick included.
    pub fn milestones(&self) -> Vec<Milestone> {
        let Some(mut journal) = self.journal.clone() else { return Vec::new() };
        journal.observe(&self.world, || self.statistics());
        journal.milestones().to_vec()
    }

    /// Plays one tick, and returns how many bots had a turn.
    pub fn step(&mut self) -> u64 {
        let Self { world, journal, tree, present } = self;
        if let Some(journal) = journal {
            journal.observe(world, || present.get_or_init(|| Statistics::of(world)));
        }
        if let Some(tree) = tree {
            tree.observe(world.tick(), world.habitat().rules());
        }
        let turns = world.step();
        self.catch_up();
        turns
    }

    /// Makes a change now, and logs it.
    pub fn intervene(&mut self, change: Change) {
        self.world.intervene(change);
        self.catch_up();
        // A replay's tree starts after all that is done at tick 0, so this one must too.
        if let Some(tree) = self.tree.take_if(|_| self.world.tick() == 0) {
            self.plant(tree.persistence());
        }
    }

    /// Intervenes with another seed and with settings, typed as for [`Change::set`]: all or none.
    pub fn amend(&mut self, seed: Option<u64>, settings: &[(String, String)]) -> Result<()> {
        let changes = settings
            .iter()
            .map(|(key, value)| Change::set(key, value))
            .collect::<Result<Vec<_>>>()?;
        changes.iter().try_for_each(|change| self.world.admit(change))?;
        let seed = seed.filter(|&seed| seed != self.world.seed()).map(Change::seed);
        seed.into_iter().chain(changes).for_each(|change| self.intervene(change));
        Ok(())
    }

    /// Drops the interventions that a replay has not reached yet.
    pub fn forget_future(&mut self) {
        self.world.forget_future();
    }

    /// Tick 0 of this run, with a new journal, and a new tree if there is one.
    pub fn replay(self, persistence: Option<u64>) -> Result<Self> {
        let persistence = self.tree.map(|tree| persistence.unwrap_or(tree.persistence()));
        let mut study = Self::new(self.world.replay()?);
        persistence.into_iter().for_each(|ticks| study.plant(ticks));
        Ok(study)
    }

    /// Writes a `.pond` file.
    pub fn save(&self, file: impl Write) -> Result<()> {
        self.world.save_with(file, |annex| self.write_annex(annex))
    }

    /// Reads one. If it has no journal, one starts here.
    pub fn load(file: impl Read + Seek) -> Result<Self> {
        let (world, annex) = World::load_with_annex(file)?;
        Self::new(world).read_annex(annex.take(MAX_ANNEX_BYTES))
    }

    pub(crate) fn keyframe(&self) -> Result<Keyframe> {
        let annex = Stash::new(|out| self.write_annex(out))?;
        Ok(Keyframe { cells: self.world.keyframe()?, annex })
    }

    /// As [`World::rewound_without`].
    pub(crate) fn rewound(&self, keyframe: Option<&Keyframe>, without: u64) -> Result<Self> {
        let world = self.world.rewound_without(keyframe.map(|kept| &kept.cells), without)?;
        let mut study = Self::new(world);
        let Some(Keyframe { annex, .. }) = keyframe else {
            self.tree.iter().for_each(|tree| study.plant(tree.persistence()));
            return Ok(study);
        };
        study.read_annex(annex.open()?)
    }

    /// The tick from which all its observers have been at work.
    pub(crate) fn watched_from(&self) -> u64 {
        self.journal
            .iter()
            .map(Journal::start)
            .chain(self.tree.iter().map(Tree::start))
            .max()
            .unwrap_or(0)
    }

    fn plant(&mut self, persistence: u64) {
        self.world.merge_strains();
        self.tree = Some(Tree::plant(&mut self.world, persistence));
    }

    fn catch_up(&mut self) {
        self.present.take();
        self.tree.iter_mut().for_each(|tree| tree.follow(&mut self.world));
    }

    fn write_annex(&self, mut annex: &mut dyn Write) -> Result<()> {
        if let Some(journal) = &self.journal {
            annex.write_all(&[&[JOURNAL], &serde_json::to_vec(journal)?[..], b"\n"].concat())?;
        }
        if let Some(tree) = &self.tree {
            annex.write_all(&[TREE])?;
            tree.write(&self.world, &mut annex)?;
        }
        Ok(())
    }

    fn read_annex(mut self, mut annex: impl BufRead) -> Result<Self> {
        let mut last = 0;
        while let Some(part) = annex.by_ref().bytes().next().transpose()? {
            match part {
                JOURNAL if last < part => {
                    let mut line = Vec::new();
                    annex.by_ref().take(MAX_JOURNAL_BYTES).read_until(b'\n', &mut line)?;
                    let journal: Journal =
                        serde_json::from_slice(&line).context("in the save's journal")?;
                    ensure!(
                        journal.is_possible(self.world.tick()),
                        "the save's journal is impossible"
                    );
                    self.journal = Some(journal);
                }
                TREE if last < part => {
                    let tree = Tree::read(&mut self.world, &mut annex);
                    self.tree = Some(tree.context("in the save's family tree")?);
                }
                _ => bail!("the save ends in a part of unknown kind {part}"),
            }
            last = part;
        }
        Ok(self)
    }
}
