//! A pond on show: its timeline, the bot that is followed, and the requests that act on them.

mod describe;
mod family;

use std::collections::VecDeque;
use std::io::Write;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use pondlife_bots::{Change, Food, Genome, Occupant, Paint, Rules, Settings, Size, Stroke, World};
use pondlife_io::{fresh_seed, grouped};
use pondlife_lab::{Arena, Chore, Follower, Scan, ScanPlan, Study, Timeline};
use pondlife_render::{ColorMode, Colours};
use serde_json::json;

use crate::exhibit::{Played, Session, stem};
use crate::lab::{Attendant, GLANCE};
use crate::protocol::{self, Answer, Errand, PondRequest, Request};
use crate::scene::{Canvas, Parts};
use crate::sights::Sight;

/// Ticks a second. Predators have mostly appeared by tick 3,000, and colonies by 40,000.
const SPEED: f64 = 800.0;
/// Slow enough to see grass come back.
const GRAZING_SPEED: f64 = 200.0;
const SCAN_SLICE: Duration = Duration::from_millis(50);
const MAX_TRAIL: usize = 100_000;
const KEYFRAME_BYTES: usize = 256 << 20;
/// Skipping ahead goes to this tick, but at least that many on.
const EVOLVED: u64 = 50_000;
const LEAST_SKIP: u64 = 10_000;

pub(crate) struct PondSession {
    title: String,
    /// The cells that it was opened to show.
    sight: Option<[u32; 4]>,
    timeline: Timeline,
    /// The ticks from and to which it is hurrying.
    journey: Option<(u64, u64)>,
    follower: Option<Follower>,
    /// The ticks that the followed bot has left behind, and where it was.
    trail: VecDeque<(u64, u32)>,
    /// How many commands of the followed bot's next turn have been stepped through.
    commands_shown: usize,
    lights_kin: bool,
    /// The serial number of the lit clade's founder.
    clade: Option<u64>,
    /// The latest scan, and whether it is being played.
    scan: Option<(Scan, bool)>,
    colours: Colours,
    /// The tick at which it was last saved, if nothing has been done to it since.
    saved: Option<u64>,
    charting: Chore,
    described: Instant,
    /// What the settings and the charts were last described for.
    explained: Option<Rules>,
    charted: Option<(u64, Colours)>,
}

impl PondSession {
    pub fn new(title: String, mut study: Study) -> Result<Self> {
        if study.world().card().is_none() {
            study.keep_tree(None)?;
        }
        let timeline = Timeline::new(study, KEYFRAME_BYTES);
        Ok(Self {
            title,
            saved: Some(timeline.world().tick()),
            timeline,
            journey: None,
            follower: None,
            trail: VecDeque::new(),
            commands_shown: 0,
            lights_kin: true,
            clade: None,
            scan: None,
            sight: None,
            colours: ColorMode::Diet.into(),
            charting: Chore::new(100, Duration::from_millis(400)),
            described: Instant::now(),
            explained: None,
            charted: None,
        })
    }

    /// Sets out for a sight of the field guide, and stops there.
    pub fn of_sight(sight: &Sight) -> Result<Self> {
        let mut session = Self::new(
            sight.world.to_owned(),
            Study::new(World::new(Settings::built_in(sight.world)?, sight.seed)?),
        )?;
        (session.sight, session.saved, session.colours.mode) =
            (Some(sight.cells), Some(sight.tick), sight.colour.parse()?);
        session.set_out(sight.tick).map(|()| session)
    }

    fn world(&self) -> &World {
        self.timeline.world()
    }

    fn act(&mut self, request: PondRequest) -> Result<Answer> {
        let rules = self.world().habitat().rules();
        match request {
            PondRequest::Colour(mode) => self.colours.mode = mode.parse()?,
            PondRequest::LightKin(is_on) => self.lights_kin = is_on,
            PondRequest::LightClade(serial) => self.clade = serial,
            PondRequest::Clades => return self.clades().map(Answer::from),
            PondRequest::Lineage => return self.lineage().map(Answer::from),
            PondRequest::Scan => {
                let bot = self.follower.as_ref().context("pick a bot first")?;
                let (_, row) = self.world().size().place(bot.cell);
                let arena =
                    Arena::new(self.world(), Size::new(Scan::SIDE, Scan::SIDE)?, Some(row))?;
                (self.scan, self.journey) =
                    (Some((Scan::new(arena, bot.genome, ScanPlan::default())?, true)), None);
                return Ok(Answer::PAUSE);
            }
            PondRequest::Follow { at, radius } => {
                let Some(cell) = self.nearest_bot(at, radius.into()) else {
                    return Ok(json!(false).into());
                };
                self.follower = Some(Follower::new(self.world(), cell)?);
                self.halt();
                (self.clade, self.commands_shown, self.trail) = (None, 0, VecDeque::new());
                return Ok(Answer { value: true.into(), pauses: true });
            }
            PondRequest::Sight(near) => return Ok(json!(self.sight(near)).into()),
            PondRequest::Unfollow => (self.follower, self.trail) = Default::default(),
            PondRequest::StepCommand => {
                let turn = self.follower.as_ref().and_then(|follower| follower.next.as_ref().ok());
                // The world moves on with the turn's last command.
                if self.commands_shown + 1 < turn.context("pick a living bot first")?.steps.len() {
                    self.commands_shown += 1;
                } else {
                    self.step()?;
                }
                return Ok(Answer::PAUSE);
            }
            PondRequest::Seek(tick) => {
                ensure!(tick <= self.timeline.end(), "the world has not reached that tick");
                return self.set_out(tick).map(|()| Answer::PAUSE);
            }
            PondRequest::Skip => self.set_out(EVOLVED.max(self.world().tick() + LEAST_SKIP))?,
            PondRequest::Flare => self.intervene(Change::FLARE)?,
            PondRequest::Retract => {
                let tick = self.timeline.retract()?;
                (self.saved, self.charted, self.clade) = Default::default();
                return self.set_out(tick).map(|()| Answer::PAUSE);
            }
            PondRequest::Reseed => self.intervene(Change::seed(fresh_seed()?))?,
            PondRequest::Set { key, value } => self.intervene(Change::set(&key, &value)?)?,
            PondRequest::Brush { paint, from, to, radius } => {
                let paint = match paint {
                    protocol::Paint::Kill => Paint::Kill,
                    protocol::Paint::Clear => Paint::Clear,
                    protocol::Paint::Wall => Paint::Wall,
                    protocol::Paint::Sow => Paint::Sow,
                    protocol::Paint::Place(text) => Paint::Place(Genome::assemble(&text, rules)?),
                };
                let stroke = Stroke::new(from, to, radius)?;
                // A stray click must not cost the future.
                if self.world().is_touched_by(paint, stroke) {
                    self.intervene(Change::brush(paint, stroke))?;
                }
            }
            PondRequest::Assemble(text) => {
                let genome = Genome::assemble(&text, rules)?;
                return Ok(describe::program(&genome, 0, rules).into());
            }
        }
        Ok(Answer::default())
    }

    fn nearest_bot(&self, [x, y]: [i32; 2], radius: i64) -> Option<u32> {
        let (size, wraps) = (self.world().size(), self.world().habitat().rules().wraps);
        let offsets = (-radius..=radius).flat_map(|dy| (-radius..=radius).map(move |dx| (dx, dy)));
        let bots = offsets.filter_map(|(dx, dy)| {
            let row = i64::from(y) + dy;
            let row = if wraps { row.rem_euclid(size.height().into()) } else { row };
            let row = u32::try_from(row).ok().filter(|&row| row < size.height())?;
            let cell = size.cell((i64::from(x) + dx).rem_euclid(size.width().into()) as u32, row);
            self.world().get(cell).and_then(Occupant::genome).map(|_| (dx * dx + dy * dy, cell))
        });
        bots.min().map(|(_, cell)| cell)
    }

    /// Predators are where things happen, so one is chosen if there is any.
    fn sight(&self, [x, y]: [u32; 2]) -> Option<(u32, u32)> {
        let bots = self.world().occupants().filter_map(|(cell, occupant)| {
            let (Occupant::Bot(bot, _), place) = (occupant, self.world().size().place(cell)) else {
                return None;
            };
            let distance = place.0.abs_diff(x).max(place.1.abs_diff(y));
            Some((bot.main_food() != Food::Meat, distance, place))
        });
        bots.min().map(|(_, _, place)| place)
    }

    fn set_out(&mut self, goal: u64) -> Result<()> {
        self.halt();
        self.timeline.approach(goal)?;
        let now = self.world().tick();
        self.journey = (now < goal).then_some((now, goal));
        // A bot can be found again at a tick that it has been followed through.
        self.follower = None;
        self.trail.retain(|&(tick, _)| tick <= goal);
        self.find_again();
        Ok(())
    }

    fn intervene(&mut self, change: Change) -> Result<()> {
        self.world().admit(&change)?;
        // Serial numbers that are not given out yet will now go to others.
        self.clade.take_if(|serial| {
            self.timeline.study().tree().is_none_or(|tree| *serial >= tree.arisen())
        });
        self.timeline.intervene(change)?;
        (self.saved, self.charted, self.journey) = (None, None, None);
        self.catch_up()
    }

    fn step(&mut self) -> Result<()> {
        if let Some(follower) = self.follower.as_ref().filter(|follower| follower.next.is_ok()) {
            self.trail.push_back((follower.tick, follower.cell));
            self.trail.drain(..self.trail.len().saturating_sub(MAX_TRAIL));
        }
        self.timeline.step()?;
        self.catch_up()?;
        self.find_again();
        Ok(())
    }

    fn find_again(&mut self) {
        let (now, goal) = (self.world().tick(), self.journey.map(|(_, goal)| goal));
        let is_there =
            |(tick, _): &mut (u64, u32)| *tick == now && goal.is_none_or(|goal| goal == now);
        if self.follower.is_none()
            && let Some((_, cell)) = self.trail.pop_back_if(is_there)
        {
            (self.follower, self.commands_shown) = (Follower::new(self.world(), cell).ok(), 0);
        }
    }

    fn catch_up(&mut self) -> Result<()> {
        self.commands_shown = 0;
        let updated =
            self.follower.as_mut().map_or(Ok(()), |bot| bot.update(self.timeline.world()));
        updated.inspect_err(|_| self.follower = None)
    }

    fn is_following(&self) -> bool {
        self.follower.as_ref().is_some_and(|follower| follower.next.is_ok())
    }
}

impl Session for PondSession {
    fn pace(&self) -> (f64, bool) {
        (
            if self.world().ground().grass() > 0 { GRAZING_SPEED } else { SPEED },
            self.sight.is_none(),
        )
    }

    fn handle(&mut self, request: Request) -> Result<Answer> {
        match request {
            Request::Step => {
                self.halt();
                self.step().map(|()| Answer::PAUSE)
            }
            Request::Pond(request) => self.act(request),
            _ => bail!("that is for Life, and a pond is open"),
        }
    }

    fn errand(&self) -> Option<Errand> {
        if let Some((scan, true)) = &self.scan {
            let (played, all) = scan.progress();
            return Some(Errand {
                label: "Growing mutants against the original".to_owned(),
                progress: played as f64 / all as f64,
            });
        }
        let (from, to) = self.journey?;
        let verb = if to > self.timeline.end() { "Evolving" } else { "Replaying" };
        let progress = (self.world().tick() - from) as f64 / (to - from) as f64;
        Some(Errand { label: format!("{verb} to tick {}", grouped(to)), progress })
    }

    fn halt(&mut self) {
        self.journey = None;
        self.scan.iter_mut().for_each(|(_, is_playing)| *is_playing = false);
    }

    fn play(&mut self, steps: u64, attendant: &mut Attendant) -> Result<Played> {
        let (start, mut played) = (Instant::now(), Played::default());
        if let Some((scan, is_playing @ true)) = &mut self.scan {
            scan.advance(SCAN_SLICE)?;
            *is_playing = !scan.is_finished();
            return Ok(played);
        }
        let steps = self.journey.map_or(steps, |(_, goal)| goal - self.world().tick());
        while played.steps < steps && played.news.is_none() {
            let (was_following, had_life) = (self.is_following(), self.world().population() > 0);
            self.step()?;
            played.steps += 1;
            if had_life
                && self.world().population() == 0
                && self.world().tick() == self.timeline.end()
            {
                played.news =
                    Some("All bots are dead. Drag the timeline back, or place new ones.".into());
            } else if was_following && !self.is_following() {
                played.news = Some("The bot that you were following has died.".into());
            } else if start.elapsed() >= GLANCE || attendant.is_needed() {
                break;
            }
        }
        self.journey.take_if(|_| played.steps == steps);
        Ok(played)
    }

    fn describe(
        &mut self,
        parts: &mut Parts,
        is_at_rest: bool,
        is_colour_blind: bool,
    ) -> Result<Canvas> {
        self.world().fetch()?;
        self.colours.is_colour_blind = is_colour_blind;
        self.charting.earn(std::mem::replace(&mut self.described, Instant::now()).elapsed());
        self.describe_all(parts, is_at_rest)
    }

    fn is_unsaved(&self) -> bool {
        self.saved.is_none_or(|saved| saved < self.timeline.played())
    }

    fn file_name(&self, _: bool) -> (String, &'static str) {
        (stem(&self.title, &self.world().tick().to_string()), "pond")
    }

    fn save(&mut self, _: bool, file: &mut dyn Write) -> Result<()> {
        self.timeline.study().save(file)?;
        self.saved = Some(self.world().tick());
        Ok(())
    }

    fn latest(&mut self) -> Result<bool> {
        // Not the timeline's end: a loaded save may log interventions far beyond what was played.
        let (now, end) = (self.world().tick(), self.timeline.played());
        self.set_out(end.max(now))?;
        while self.world().tick() < end {
            self.timeline.step()?;
        }
        self.journey = None;
        Ok(now < end)
    }
}
