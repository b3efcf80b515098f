//! A Life universe with a selection, and with undo.

use std::collections::VecDeque;
use std::sync::Arc;

use anyhow::{Context, Result};
use pondlife_life::{Bounds, Clipping, Snapshot, Universe};

/// The oldest steps of undo are forgotten beyond these, but never the latest.
const MAX_UNDO: usize = 500;
const MAX_UNDO_BYTES: u64 = 256 << 20;

pub(super) struct Editor {
    universe: Universe,
    /// A copy of the universe as it is, if one has been made.
    snapshot: Option<Arc<Snapshot>>,
    /// What reset goes back to: the first generation, with any edits made to it.
    start: Arc<Snapshot>,
    undo: VecDeque<Memento>,
    redo: Vec<Memento>,
    selection: Option<Bounds>,
    /// The selected cells once they have been moved or pasted, and the cells that they cover.
    /// Keeping them apart lets a selection be dragged across a pattern without harming it.
    floating: Option<(Clipping, Clipping)>,
}

struct Memento {
    snapshot: Arc<Snapshot>,
    start: Arc<Snapshot>,
    selection: Option<Bounds>,
}

impl Editor {
    pub fn new(universe: Universe) -> Result<Self> {
        let start = Arc::new(Snapshot::of(&universe)?);
        let (undo, redo, selection, floating) = Default::default();
        Ok(Self { universe, snapshot: Some(start.clone()), start, undo, redo, selection, floating })
    }

    pub fn universe(&self) -> &Universe {
        &self.universe
    }

    pub fn selection(&self) -> Option<&Bounds> {
        self.selection.as_ref()
    }

    /// Whether there is anything to undo, and to redo.
    pub fn has_history(&self) -> (bool, bool) {
        (!self.undo.is_empty(), !self.redo.is_empty())
    }

    pub fn snapshot(&mut self) -> Result<Arc<Snapshot>> {
        let snapshot =
            self.snapshot.take().map_or_else(|| Snapshot::of(&self.universe).map(Arc::new), Ok)?;
        Ok(self.snapshot.insert(snapshot).clone())
    }

    pub fn select(&mut self, selection: Option<Bounds>) {
        (self.selection, self.floating) = (selection, None);
    }

    /// The universe, to be played. Undo comes back to here unless this `continues` a run.
    pub fn play(&mut self, continues: bool) -> Result<&mut Universe> {
        if !continues {
            let before = self.memento()?;
            self.remember(before);
        }
        (self.snapshot, self.floating) = (None, None);
        Ok(&mut self.universe)
    }

    /// Makes a change whole, or not at all.
    pub fn edit<T>(
        &mut self,
        continues: bool,
        change: impl FnOnce(&mut Universe) -> Result<T>,
    ) -> Result<T> {
        let before = self.memento()?;
        let result = change(&mut self.universe).or_else(|error| {
            self.universe = before.snapshot.duplicate()?;
            Err(error)
        })?;
        (self.snapshot, self.floating) = (None, None);
        if !continues {
            self.remember(before);
        }
        if self.universe.generation() == self.start.generation() {
            self.start = self.snapshot()?;
        }
        Ok(result)
    }

    /// Lays cells over the pattern, and selects them.
    pub fn paste(&mut self, prepare: impl FnOnce(&mut Universe) -> Result<Clipping>) -> Result<()> {
        let floating =
            self.edit(false, |universe| prepare(universe).and_then(|cells| lay(universe, cells)))?;
        self.hold(floating);
        Ok(())
    }

    /// Replaces the selected cells with their `image`.
    pub fn transform(
        &mut self,
        continues: bool,
        image: impl FnOnce(&Clipping) -> Result<Clipping>,
    ) -> Result<()> {
        let frame = self.selection.clone().context("select some cells first")?;
        let old = self.floating.take();
        let moved = self.edit(continues, |universe| {
            let lifted = universe.cut(&frame)?;
            let Some((cells, covered)) = &old else { return lay(universe, image(&lifted)?) };
            universe.paste(covered)?;
            lay(universe, image(cells)?)
        });
        self.floating = old;
        moved.map(|floating| self.hold(floating))
    }

    /// Removes the selected cells, or with no selection all of them.
    pub fn erase(&mut self) -> Result<()> {
        let Some(frame) = self.selection.clone().or_else(|| self.universe.bounds()) else {
            return Ok(());
        };
        let old = self.floating.take();
        self.edit(false, |universe| {
            universe.cut(&frame)?;
            old.iter().try_for_each(|(_, covered)| universe.paste(covered))
        })
    }

    /// The selected cells, or with no selection all of them.
    pub fn excerpt(&mut self) -> Result<Universe> {
        match (&self.floating, &self.selection) {
            (Some((cells, _)), _) => self.universe.holding(cells),
            (None, Some(frame)) => {
                self.universe.copy(frame).and_then(|cells| self.universe.holding(&cells))
            }
            (None, None) => self.universe.duplicate(),
        }
    }

    pub fn undo(&mut self) -> Result<()> {
        let (now, Some(before)) = (self.memento()?, self.undo.pop_back()) else { return Ok(()) };
        self.redo.push(now);
        self.restore(before)
    }

    pub fn redo(&mut self) -> Result<()> {
        let (now, Some(after)) = (self.memento()?, self.redo.pop()) else { return Ok(()) };
        self.undo.push_back(now);
        self.restore(after)
    }

    pub fn reset(&mut self) -> Result<()> {
        let (now, start) = (self.memento()?, self.start.clone());
        self.remember(now);
        self.restore(Memento { snapshot: start.clone(), start, selection: None })
    }

    fn hold(&mut self, floating: (Clipping, Clipping)) {
        (self.selection, self.floating) = (Some(floating.0.frame().clone()), Some(floating));
    }

    fn memento(&mut self) -> Result<Memento> {
        Ok(Memento {
            snapshot: self.snapshot()?,
            start: self.start.clone(),
            selection: self.selection.clone(),
        })
    }

    fn remember(&mut self, memento: Memento) {
        self.redo.clear();
        self.undo.push_back(memento);
        let bytes =
            |undo: &VecDeque<Memento>| undo.iter().map(|step| step.snapshot.memory()).sum::<u64>();
        while self.undo.len() > MAX_UNDO
            || self.undo.len() > 1 && bytes(&self.undo) > MAX_UNDO_BYTES
        {
            self.undo.pop_front();
        }
    }

    fn restore(&mut self, Memento { snapshot, start, selection }: Memento) -> Result<()> {
        (self.universe, self.snapshot, self.start) = (snapshot.duplicate()?, Some(snapshot), start);
        self.select(selection);
        Ok(())
    }
}

/// Pastes cells, and returns them with those that they cover.
fn lay(universe: &mut Universe, cells: Clipping) -> Result<(Clipping, Clipping)> {
    let covered = universe.copy(cells.frame())?;
    universe.paste(&cells)?;
    Ok((cells, covered))
}
