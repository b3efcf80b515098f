//! Where a world's cells are: in its engine, on a card, or the same in both.
//!
//! Ticks on a card leave the engine behind. Whatever reads a cell then fetches them all, and
//! whatever changes one has them sent back before the next tick. So observers, events and saves
//! need know nothing of cards.

use std::ops::{Deref, DerefMut};
use std::sync::{Arc, Mutex, OnceLock};

use anyhow::{Result, bail, ensure};
use hashbrown::HashMap;

use super::World;
use crate::bot::Occupant;
use crate::card::{Card, Content, Tank};
use crate::dice::Dice;
use crate::engine::Engine;
use crate::genome::GENES;
use crate::ground::Ground;
use crate::habitat::Habitat;
use crate::records::Records;
use crate::settings::{Action, Change, Order, Rules};

const CURE: &str = "run it without the GPU";

pub(crate) struct Keeper<E> {
    /// Empty while the card is ahead.
    engine: OnceLock<E>,
    seat: Option<Box<Seat<E>>>,
}

/// A world's place on a card.
struct Seat<E> {
    card: Arc<dyn Card>,
    tank: Box<dyn Tank>,
    /// Whether the tank has the present cells.
    is_loaded: bool,
    /// What engines are made for.
    habitat: Habitat,
    /// The engine that was left behind, which stands in if there is no memory for another.
    stale: Mutex<Option<E>>,
    population: u64,
    /// Once the card has failed, the cells are not to be believed.
    fault: OnceLock<String>,
}

impl<E: Engine> World<E> {
    /// From now on, plays on a card. It names what the card cannot do, now or at a later event.
    pub fn move_to(&mut self, card: Arc<dyn Card>) -> Result<()> {
        ensure!(self.records.register.is_none(), "the GPU cannot keep a family tree yet; {CURE}");
        let mut rules = self.habitat.rules.clone();
        admit(&rules, "")?;
        ensure!(
            !self.habitat.is_rich,
            "the GPU cannot do the meadow's additions yet, and this world has had some; {CURE}"
        );
        for event in self.history.timeline().iter().filter(|event| event.tick > self.tick) {
            if let Action::Set(key, value) = &event.change.0 {
                rules.amend(key, value);
                admit(&rules, &format!(", which this world has from tick {}", event.tick))?;
            }
        }
        self.fetch()?;
        let seat = Seat {
            tank: card.tank(self.size())?,
            card,
            is_loaded: false,
            habitat: self.habitat.clone(),
            stale: Mutex::default(),
            population: 0,
            fault: OnceLock::new(),
        };
        self.engine.seat = Some(seat.into());
        Ok(())
    }

    /// The card that it plays on.
    pub fn card(&self) -> Option<&Arc<dyn Card>> {
        self.engine.seat.as_ref().map(|seat| &seat.card)
    }

    /// Fails if it is on a card that could not go on after a change.
    pub fn admit(&self, change: &Change) -> Result<()> {
        let (Some(_), Action::Set(key, value)) = (self.card(), &change.0) else { return Ok(()) };
        let mut rules = self.habitat.rules.clone();
        rules.amend(key, value);
        admit(&rules, "")
    }

    /// Fails if its card has. Nothing that it then tells is right, and it cannot be saved.
    pub fn check(&self) -> Result<()> {
        self.engine
            .seat
            .as_ref()
            .and_then(|seat| seat.fault.get())
            .map_or(Ok(()), |fault| bail!("{fault}"))
    }

    /// Likewise, after bringing the cells from the card, so that reading them cannot fail.
    pub fn fetch(&self) -> Result<()> {
        let _: &E = &self.engine;
        self.check()
    }
}

fn admit(rules: &Rules, when: &str) -> Result<()> {
    ensure!(rules.order == Order::Lattice, "the GPU cannot do `chain` order yet{when}; {CURE}");
    rules.richness().map_or(Ok(()), |setting| {
        bail!("the GPU cannot do the meadow's additions yet, such as {setting}{when}; {CURE}")
    })
}

impl<E: Engine> Keeper<E> {
    pub fn new(engine: E) -> Self {
        Self { engine: engine.into(), seat: None }
    }

    /// As [`Engine::population`], but it fetches nothing.
    pub fn population(&self) -> u64 {
        match (self.engine.get(), &self.seat) {
            (None, Some(seat)) => seat.population,
            _ => (**self).population(),
        }
    }

    /// Likewise.
    pub fn adopt(&mut self, habitat: &Habitat) {
        self.engine.get_mut().into_iter().for_each(|engine| engine.adopt(habitat));
    }

    /// As [`Engine::tick`], on the card if there is one.
    pub fn tick(
        &mut self,
        habitat: &Habitat,
        ground: &Ground,
        dice: Dice,
        records: &mut Records,
    ) -> u64 {
        let Some(seat) = &mut self.seat else {
            return (**self).tick(habitat, ground, dice, records);
        };
        if seat.fault.get().is_some() {
            return 0;
        }
        let played = seat.tick(self.engine.take(), habitat, ground, dice, records);
        played.unwrap_or_else(|error| {
            seat.fail(error);
            0
        })
    }
}

impl<E: Engine> Seat<E> {
    fn tick(
        &mut self,
        engine: Option<E>,
        habitat: &Habitat,
        ground: &Ground,
        dice: Dice,
        records: &mut Records,
    ) -> Result<u64> {
        if let Some(engine) = engine {
            let engine = &*self.stale.get_mut().expect("no thread has panicked").insert(engine);
            self.population = engine.population();
            if !std::mem::replace(&mut self.is_loaded, true) {
                let (width, has_walls) = (habitat.size.width(), ground.walls() > 0);
                self.tank.load(&|y, put| {
                    let walls =
                        (0..width).take_while(|_| has_walls).filter(|&x| ground.has_wall((x, y)));
                    walls.for_each(|x| put(x, Content::Wall));
                    for (cell, occupant) in engine.occupants(y..y + 1) {
                        put(cell - y * width, Content::Occupant(occupant));
                    }
                })?;
            }
        }
        admit(&habitat.rules, "")?;
        let (turns, tally) = self.tank.tick(habitat, dice)?;
        self.population = self.population + tally.births - tally.deaths.iter().sum::<u64>();
        records.tally.add(tally);
        Ok(turns)
    }

    /// It uses no thread pool, whose threads may all be waiting for it.
    #[cold]
    fn fetch(&self) -> E {
        let stale = self.stale.lock().expect("no thread has panicked").take();
        let mut engine = match self.fault.get().is_none().then(|| E::new(&self.habitat)) {
            Some(Ok(engine)) => engine,
            failure => {
                failure.and_then(Result::err).into_iter().for_each(|error| self.fail(error));
                return stale.expect("a tick leaves the engine behind");
            }
        };
        drop(stale);
        let mut first_cells = HashMap::<[u8; GENES], u32>::new();
        let fetched = self.tank.fetch(&mut |cell, content| match content {
            Content::Wall => engine.build_wall(cell),
            Content::Occupant(held @ Occupant::Bot(bot, genome)) => {
                let genes = genome.genes().try_into().expect("a card has the pond's genomes");
                match *first_cells.entry(genes).or_insert(cell) {
                    first if first == cell => engine.put(cell, held),
                    first => engine.put_clone(cell, bot, first),
                }
            }
            Content::Occupant(matter) => engine.put(cell, matter),
        });
        fetched.unwrap_or_else(|error| self.fail(error));
        engine
    }

    fn fail(&self, error: anyhow::Error) {
        self.fault.get_or_init(|| format!("{error:#}"));
    }
}

impl<E: Engine> Deref for Keeper<E> {
    type Target = E;

    #[inline(always)]
    fn deref(&self) -> &E {
        self.engine.get_or_init(|| self.seat.as_ref().expect("only a card gets ahead").fetch())
    }
}

impl<E: Engine> DerefMut for Keeper<E> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut E {
        let _: &E = self;
        self.seat.iter_mut().for_each(|seat| seat.is_loaded = false);
        self.engine.get_mut().expect("it has just been fetched")
    }
}
