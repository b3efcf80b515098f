//! What happens to a world between turns: weather, flares and the brush.

use super::World;
use crate::bot::{Bot, Occupant};
use crate::dice::{Dice, Purpose};
use crate::engine::Engine;
use crate::ground::CERTAIN;
use crate::habitat::DAYLIGHT;
use crate::records::Origin;
use crate::settings::{Order, Paint, Rules, Stroke};
use crate::turn::Death;

impl<E: Engine> World<E> {
    /// After a tick's turns, grass spreads, marks fade and organic matter rots.
    pub(super) fn weather(&mut self, dice: Dice) {
        let rules = &self.habitat.rules;
        if self.tick.is_multiple_of(rules.grass_interval.into()) {
            let chance = rules.grass_regrowth.scaled().min(CERTAIN) * self.habitat.light / DAYLIGHT;
            E::grow(&mut self.ground, chance, dice);
        }
        if self.tick.is_multiple_of(rules.marks_fade.into()) {
            self.ground.fade();
        }
        let odds = rules.rot_odds(self.tick);
        // A card sees to that as part of its tick.
        if odds > 0 && self.card().is_none() {
            let rots = |&cell: &u32| u64::from(dice.roll(cell, Purpose::Rot, 0)) < odds;
            let rotten: Vec<u32> = self.engine.resting().filter(rots).collect();
            rotten.into_iter().for_each(|cell| self.engine.clear(cell));
        }
    }

    /// Whether a stroke of the brush would change anything.
    pub fn is_touched_by(&self, paint: Paint, stroke: Stroke) -> bool {
        stroke.cells(self.size(), self.habitat.rules.wraps).into_iter().any(|cell| {
            let (ground, place) = (&self.ground, self.size().place(cell));
            match paint {
                Paint::Kill => self.get(cell).and_then(Occupant::genome).is_some(),
                Paint::Clear => {
                    !self.is_free(cell) || ground.has_grass(place) || ground.mark(place) > 0
                }
                Paint::Sow => !ground.has_wall(place) && !ground.has_grass(place),
                Paint::Wall | Paint::Place(_) => !ground.has_wall(place),
            }
        })
    }

    /// In `chain` order, a placed bot takes the turn of what it replaces, or else goes last.
    pub(super) fn brush(&mut self, paint: Paint, stroke: Stroke) {
        let (mut ring, dice) = (self.ring(), Dice::new(self.seed, self.tick));
        let acts = |held: Option<Occupant>| held.is_some_and(|held| held != Occupant::Resting);
        let (population, placed, mut first_cell) = (self.population(), self.tally().placed, None);
        for cell in stroke.cells(self.size(), self.habitat.rules.wraps) {
            let (place, old) = (self.size().place(cell), self.strain(cell));
            match (paint, self.get(cell)) {
                (Paint::Clear | Paint::Wall, _) => {
                    self.ground.lay(place, false, paint == Paint::Wall);
                    self.ground.set_mark(place, 0);
                    self.engine.clear(cell);
                    self.note_change(cell, old);
                    if paint == Paint::Wall {
                        self.engine.build_wall(cell);
                    }
                }
                _ if self.ground.has_wall(place) => {}
                (Paint::Sow, _) => self.ground.lay(place, true, false),
                (Paint::Kill, Some(Occupant::Bot(..))) => {
                    self.engine.put(cell, Occupant::Sinking);
                    self.note_change(cell, old);
                }
                (Paint::Place(genome), held) if genome.length() == self.habitat.rules.length() => {
                    ring.extend((!acts(held)).then_some(cell));
                    let facing = dice.roll(cell, Purpose::PlacedFacing, 0) as u8 % 8;
                    let mut bot = Bot::founder((self.habitat.rules.energy_max + 1) / 2, 0, facing);
                    bot.past.born = self.tick as u32;
                    match first_cell {
                        Some(first) => self.put_clone(cell, bot, first),
                        None => self.put_first(cell, bot, &genome, Origin::Founder),
                    }
                    first_cell = Some(cell);
                    self.records.tally.placed += 1;
                }
                _ => {}
            }
        }
        self.records.tally.deaths[Death::Brushed as usize] +=
            population + (self.tally().placed - placed) - self.population();
        if self.habitat.rules.order == Order::Chain {
            ring.retain(|&cell| acts(self.get(cell)));
            self.engine.set_ring(ring);
        }
    }

    pub(super) fn flare(&mut self) {
        self.flare_dice = self.flare_dice.again();
        let Rules { flare_share, flare_changes, .. } = self.habitat.rules;
        let dice = self.flare_dice;
        let is_hit = |&cell: &u32| flare_share.happens(dice.roll(cell, Purpose::FlareHit, 0));
        let hit: Vec<u32> = self.occupants().map(|(cell, _)| cell).filter(is_hit).collect();
        for cell in hit {
            if let Some(Occupant::Bot(bot, genome)) = self.engine.get(cell) {
                let mutant = genome.mutated(flare_changes, dice, cell, Purpose::FlareMutation);
                if *mutant != *genome {
                    self.put_first(cell, bot, &mutant, Origin::Flare);
                }
            }
        }
    }
}
