//! Life on show: stepping it, and telling pages of it.

mod editor;
mod objects;
mod requests;

use std::io::Write;
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use num_bigint::BigUint;
use num_traits::ToPrimitive;
use pondlife_io::grouped;
use pondlife_life::{Bounds, Format, Progress, Snapshot, Universe};
use pondlife_render::{Chart, Layer, LifeScene};
use serde_json::json;

use crate::exhibit::{Played, Session, stem};
use crate::lab::{Attendant, GLANCE};
use crate::protocol::{Answer, Errand, Request};
use crate::scene::{Canvas, Parts};
use editor::Editor;

/// Steps a second.
const SPEED: f64 = 12.0;
/// Steps are played in batches, which double while they take less than this, or than a few single
/// steps. The cap keeps HashLife from running away to generations that nobody asked for.
const BATCH_TIME: Duration = GLANCE.saturating_mul(8);
const MAX_BATCH: u64 = 1024;
/// A step that takes longer than this shows its progress.
const PATIENCE: Duration = Duration::from_millis(250);
const MAX_SAMPLES: usize = 300;
const CHART_INTERVAL: Duration = Duration::from_millis(250);
const MAX_COMMENTS: usize = 200;
const MAX_TEXT_CELLS: u64 = 50_000_000;

pub(crate) struct LifeSession {
    title: String,
    editor: Editor,
    power: u16,
    batch: u64,
    single_step: Duration,
    journey: Option<Journey>,
    /// Whether the last thing done to it was playing, so that more of it needs no new undo.
    is_running: bool,
    shows_laws: bool,
    /// A built-in start that has only been played can be had again, so it needs no saving.
    is_built_in: bool,
    is_edited: bool,
    saved_generation: BigUint,
    /// Generations and populations, in order.
    samples: Vec<(f64, f64)>,
    charted: Instant,
    /// The snapshot that pages have the population and bounds of.
    measured: Weak<Snapshot>,
}

/// Generations that are under way.
struct Journey {
    from: BigUint,
    to: BigUint,
    steps: u64,
    started: Instant,
}

impl LifeSession {
    pub fn new(title: String, universe: Universe, is_built_in: bool) -> Result<Self> {
        Ok(Self {
            title,
            saved_generation: universe.generation().clone(),
            editor: Editor::new(universe)?,
            power: 0,
            batch: 1,
            single_step: Duration::ZERO,
            journey: None,
            is_running: false,
            shows_laws: false,
            is_built_in,
            is_edited: false,
            samples: Vec::new(),
            charted: Instant::now(),
            measured: Weak::new(),
        })
    }

    fn set_out(&mut self, steps: u64) -> Journey {
        let from = self.editor.universe().generation().clone();
        Journey {
            to: &from + (BigUint::from(steps) << self.power),
            from,
            steps,
            started: Instant::now(),
        }
    }

    fn sample(&mut self, generation: f64, population: f64) {
        self.samples.retain(|&(earlier, _)| earlier < generation);
        self.samples.push((generation, population));
        if self.samples.len() > MAX_SAMPLES {
            let gap = |index: &usize| self.samples[index + 1].0 - self.samples[index - 1].0;
            let least = (1..MAX_SAMPLES).min_by(|a, b| gap(a).total_cmp(&gap(b)));
            self.samples.remove(least.expect("there are many samples"));
        }
    }
}

impl Journey {
    fn errand(&self, reached: &BigUint) -> Errand {
        let (length, done) = (&self.to - &self.from, reached - &self.from);
        let words =
            if length.bits() > 40 { format!("2^{}", length.bits() - 1) } else { grouped(&length) };
        let progress = roughly(&(done * 1000u32 / length)) / 1000.0;
        Errand { label: format!("Playing {words} generations"), progress }
    }
}

impl Session for LifeSession {
    fn pace(&self) -> (f64, bool) {
        (SPEED, false)
    }

    fn handle(&mut self, request: Request) -> Result<Answer> {
        match request {
            Request::Step => {
                (self.journey, self.is_running) = (Some(self.set_out(1)), false);
                Ok(Answer::PAUSE)
            }
            Request::Life(request) => self.act(request),
            _ => bail!("that is for a pond, and Life is open"),
        }
    }

    fn errand(&self) -> Option<Errand> {
        Some(self.journey.as_ref()?.errand(self.editor.universe().generation()))
    }

    fn halt(&mut self) {
        (self.journey, self.is_running) = (None, false);
    }

    fn play(&mut self, steps: u64, attendant: &mut Attendant) -> Result<Played> {
        let journey = self.journey.take().unwrap_or_else(|| self.set_out(steps.min(self.batch)));
        let universe = self.editor.play(std::mem::replace(&mut self.is_running, true))?;
        let mut watch = |Progress { generation, .. }: Progress| {
            if journey.started.elapsed() > PATIENCE {
                attendant.report(journey.errand(generation));
            }
            !attendant.is_needed()
        };
        if !universe.advance(&(&journey.to - universe.generation()), &mut watch)? {
            self.journey = Some(journey);
            return Ok(Played::default());
        }
        if journey.steps == 1 {
            self.single_step = journey.started.elapsed();
        }
        let is_quick = journey.started.elapsed() < BATCH_TIME.max(3 * self.single_step);
        self.batch =
            if is_quick { 2 * journey.steps } else { journey.steps * 3 / 4 }.clamp(1, MAX_BATCH);
        Ok(Played { steps: journey.steps, news: None })
    }

    fn describe(
        &mut self,
        parts: &mut Parts,
        is_at_rest: bool,
        is_colour_blind: bool,
    ) -> Result<Canvas> {
        let snapshot = self.editor.snapshot()?;
        let (undo, redo) = self.editor.has_history();
        let board = snapshot.rule().board().map(|board| numbers(&board.frame()));
        parts.set(
            "world",
            json!({
                "kind": "life",
                "title": self.title,
                "adapter": snapshot.card().map(|card| card.name()),
                "about": &snapshot.comments[..snapshot.comments.len().min(MAX_COMMENTS)],
                "rule": snapshot.rule().to_string(),
                "board": board,
                "power": self.power,
                "laws": self.shows_laws,
                "canUndo": undo,
                "canRedo": redo,
            }),
        );
        parts.set("selection", json!(self.editor.selection().map(numbers)));
        if !std::mem::replace(&mut self.measured, Arc::downgrade(&snapshot))
            .ptr_eq(&Arc::downgrade(&snapshot))
        {
            let (generation, population) = (snapshot.generation(), snapshot.population());
            parts.set(
                "time",
                json!({ "now": generation.to_string(), "population": population.to_string() }),
            );
            parts.set("bounds", json!(snapshot.bounds().as_ref().map(numbers)));
            self.sample(roughly(generation), roughly(&population));
        }
        if is_at_rest || self.charted.elapsed() > CHART_INTERVAL {
            let (times, values): (Vec<_>, _) = self.samples.iter().copied().unzip();
            let layers = vec![Layer::new("live cells", LifeScene::COLOUR, values)];
            let now = times.len() - 1;
            parts.set_charts(&[Chart::stacked("Population", times, layers)], now)?;
            self.charted = Instant::now();
        }
        let scene = LifeScene { snapshot, shows_laws: self.shows_laws, is_colour_blind };
        parts.set_legend(scene.legend());
        Ok(Canvas::Life(scene))
    }

    fn is_unsaved(&self) -> bool {
        self.is_edited
            || !self.is_built_in && *self.editor.universe().generation() != self.saved_generation
    }

    fn file_name(&self, as_text: bool) -> (String, &'static str) {
        let generation = self.editor.universe().generation().to_string();
        (stem(&self.title, &generation), if as_text { "rle" } else { "mc.gz" })
    }

    fn save(&mut self, as_text: bool, file: &mut dyn Write) -> Result<()> {
        let universe = self.editor.universe();
        ensure!(
            !as_text || universe.population() <= MAX_TEXT_CELLS.into(),
            "over {} cells are too many for RLE; download it as macrocell",
            grouped(MAX_TEXT_CELLS)
        );
        universe.write(if as_text { Format::RLE } else { Format::MACROCELL }, file)?;
        (self.is_edited, self.saved_generation) = (false, universe.generation().clone());
        Ok(())
    }
}

/// The nearest double that JSON and a chart can hold.
fn roughly(number: &impl ToPrimitive) -> f64 {
    number.to_f64().unwrap_or(f64::MAX).clamp(-1e306, 1e306)
}

fn numbers(Bounds { x, y, width, height }: &Bounds) -> [f64; 4] {
    [x, y, width, height].map(roughly)
}
