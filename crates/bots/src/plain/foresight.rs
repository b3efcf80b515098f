//! Seeing one bot's next turn, command by command, before it is played.
//!
//! The plain engine plays the tick on a copy. In `lattice` order a turn affects only turns within
//! two cells, and a tick has few classes, so a small patch round the bot is enough to be exact.

use anyhow::{Context, Result, ensure};

use super::Plain;
use crate::bot::{Occupant, Vitals};
use crate::commands::Command;
use crate::dice::Dice;
use crate::engine::Engine;
use crate::genome::Genes;
use crate::ground::Ground;
use crate::habitat::{Direction, Size};
use crate::lattice::Side;
use crate::mind::{Interrupt, Mind};
use crate::records::Records;
use crate::settings::{Order, Rules};
use crate::turn::Death;
use crate::world::World;

/// In `chain` order the whole world is copied, at about 100 bytes a cell.
const MAX_CHAIN_AREA: u32 = 1 << 22;

/// What one tick holds for one bot.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Turn {
    /// The interrupt that it starts with.
    pub interrupt: Option<Interrupt>,
    /// The commands that it runs. There are none if it must bud, starves, or is eaten first.
    pub steps: Vec<Step>,
    /// The cell of the child that it buds.
    pub child: Option<u32>,
    /// The cell that it ends in, alive or not.
    pub cell: u32,
    /// How it dies.
    pub death: Option<Death>,
}

/// One command of a turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    /// The genome cell that runs.
    pub at: u8,
    /// What it means.
    pub command: Command,
    /// Where it is aimed, if anywhere.
    pub aim: Option<Direction>,
    /// The name of the branch that is taken, where that can be told.
    pub branch: Option<&'static str>,
    /// The bot afterwards.
    pub after: Vitals,
    /// Its mind afterwards.
    pub mind: Mind,
}

impl Step {
    /// The command with its direction or threshold, and the branch that it took.
    pub fn describe(&self, genome: &Genes, rules: &Rules) -> String {
        let head = genome.instruction(self.at, rules).head();
        self.branch.map_or(head.clone(), |branch| format!("{head}: {branch}"))
    }
}

impl World<Plain> {
    /// For each genome cell, whether any bot has read it since the first call of this.
    pub fn cells_read(&mut self) -> &[bool] {
        let Plain { reads, length, .. } = &mut *self.engine;
        reads.get_or_insert(vec![false; *length])
    }
}

impl<E: Engine> World<E> {
    /// What the next tick holds for the bot in `cell`.
    pub fn foresee(&self, cell: u32) -> Result<Turn> {
        let is_chain = self.habitat().rules.order == Order::Chain;
        ensure!(
            !is_chain || self.size().area() <= MAX_CHAIN_AREA,
            "in `chain` order, a bot can be followed only in a world of up to 2^22 cells"
        );
        let (mut patch, ground) = self.patch(cell, is_chain)?;
        patch.tick(
            self.habitat(),
            &ground,
            Dice::new(self.seed(), self.tick() + 1),
            &mut Records::default(),
        );
        Ok(patch.turn)
    }

    /// The commands that the bot in `cell` runs in its next `ticks` turns, on a copy of its
    /// surroundings. That is an estimate after the first turn or in `chain` order, as the copy has
    /// edges.
    pub fn rehearse(&self, cell: u32, ticks: u64) -> Result<Vec<Step>> {
        let (mut patch, ground) = self.patch(cell, false)?;
        for tick in self.tick() + 1..=self.tick() + ticks {
            patch.tick(
                self.habitat(),
                &ground,
                Dice::new(self.seed(), tick),
                &mut Records::default(),
            );
            if patch.turn.death.is_some() {
                break;
            }
        }
        Ok(patch.turn.steps)
    }

    fn patch(&self, cell: u32, is_whole: bool) -> Result<(Plain, Ground)> {
        let (size, (x, y)) = (self.size(), self.size().place(cell));
        self.get(cell).and_then(Occupant::genome).context("there is no bot in that cell")?;
        let (rows, columns) = (Side::rows(self.habitat()).classes(), Side::columns(size).classes());
        let reach = |phases: usize| if is_whole { Size::MAX_SIDE } else { 2 * phases as u32 + 2 };
        let (across, down) = (reach(rows * columns), reach(rows));
        let (width, height) = (size.width().min(2 * across + 1), size.height().min(2 * down + 1));
        let left = (x + size.width() - width / 2) % size.width();
        let rules = &self.habitat().rules;
        let top = match rules.wraps {
            true => (y + size.height() - height / 2) % size.height(),
            false => y.saturating_sub(down).min(size.height() - height),
        };

        let mut patch =
            Plain::patch(Size::new(width.into(), height.into())?, rules.length(), (left, top))?;
        let (mut ground, whole) = (Ground::new(patch.size, rules.wraps)?, self.ground());
        for own in 0..patch.size.area() {
            let cell = patch.world_cell(own as usize, size);
            let (from, to) = (size.place(cell), patch.size.place(own));
            ground.lay(to, whole.has_grass(from), whole.has_wall(from));
            ground.set_mark(to, whole.mark(from));
            if whole.has_wall(from) {
                patch.build_wall(own);
            } else if let Some(occupant) = self.get(cell) {
                patch.put(own, occupant);
            }
        }
        let own = |cell: u32| {
            let (x, y) = size.place(cell);
            Some(patch.size.cell(patch.column(x, size)?, patch.line(y, size)?))
        };
        let (ring, followed) = (self.ring().into_iter().filter_map(own).collect(), own(cell));
        patch.set_ring(ring);
        patch.followed = patch.cells[followed.expect("the patch is round it") as usize].serial;
        patch.turn.cell = cell;
        Ok((patch, ground))
    }
}
