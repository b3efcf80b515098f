//! The thread that owns the world: it answers requests, plays, and publishes scenes.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use crossbeam_channel::{Receiver, Sender};
use pondlife_lab::Chore;
use serde_json::{Value, json};
use tokio::sync::{oneshot, watch};

use crate::exhibit::{Exhibit, Played, Session};
use crate::pacer::Pacer;
use crate::protocol::{Answer, Errand, LifeRequest, Request};
use crate::scene::Scene;

/// While playing, it looks up this often; at rest, only to see whether it should stop.
pub(crate) const GLANCE: Duration = Duration::from_millis(4);
const DOZE: Duration = Duration::from_millis(50);
/// Stills take at most one part in this many of the time, when playing at a speed and flat out.
const STILL_RATIO: u32 = 5;
const HURRIED_STILL_RATIO: u32 = 25;
/// Flat out, a browser's drawing takes time from the world, so it gets this many frames a second
/// for each core.
const HURRIED_FRAMES_PER_CORE: u32 = 3;
static HURRIED_INTERVAL: LazyLock<Duration> = LazyLock::new(|| {
    let cores = std::thread::available_parallelism().map_or(1, |cores| cores.get() as u32);
    Duration::from_secs(1) / (HURRIED_FRAMES_PER_CORE * cores)
});
const MAX_WAITING_JOBS: usize = 256;
const SPEEDS: std::ops::RangeInclusive<f64> = 0.1..=1e6;

type Job = Box<dyn FnOnce(&mut Lab) + Send>;

pub(crate) struct Lab {
    session: Box<dyn Session>,
    /// Counts the worlds shown, so that pages can tell when to start afresh.
    epoch: u32,
    is_playing: bool,
    is_colour_blind: bool,
    pacer: Pacer,
    stills: Chore,
    /// Whether the world has changed since it was published, and whether a request changed it.
    is_stale: bool,
    is_urgent: bool,
    notices: u32,
    desk: Desk,
}

/// The lab's end of its [`Link`].
struct Desk {
    jobs: Receiver<Job>,
    scene: Scene,
    scenes: watch::Sender<Scene>,
    is_wanted: Arc<AtomicBool>,
}

/// The server's way to the lab.
#[derive(Clone)]
pub(crate) struct Link {
    jobs: Sender<Job>,
    pub scenes: watch::Receiver<Scene>,
    is_wanted: Arc<AtomicBool>,
}

/// What a session can see of the lab while it plays.
pub(crate) struct Attendant<'a> {
    desk: &'a mut Desk,
    stop: &'a AtomicBool,
}

impl Link {
    /// Has the lab do something between two steps. Jobs are done in the order of these calls.
    pub fn ask<T: Send + 'static, F: FnOnce(&mut Lab) -> Result<T> + Send + 'static>(
        &self,
        job: F,
    ) -> impl Future<Output = Result<T>> + use<T, F> {
        let (sender, receiver) = oneshot::channel();
        let _ = self.jobs.try_send(Box::new(|lab| _ = sender.send(job(lab))));
        async { receiver.await.context("pondlife is too busy to answer; try again")? }
    }

    /// Says that a page is ready for a newer scene.
    pub fn want(&self) {
        self.is_wanted.store(true, Relaxed);
    }
}

impl Attendant<'_> {
    /// Whether something is waiting for the session to look up.
    pub fn is_needed(&self) -> bool {
        !self.desk.jobs.is_empty() || self.stop.load(Relaxed)
    }

    /// Tells pages how a long step is going, from the middle of it.
    pub fn report(&mut self, errand: Errand) {
        self.desk.scene.parts.set("errand", json!(errand));
        self.desk.send();
    }
}

impl Desk {
    fn send(&self) {
        self.is_wanted.store(false, Relaxed);
        self.scenes.send_replace(self.scene.clone());
    }
}

impl Lab {
    pub fn new(Exhibit(session): Exhibit) -> (Self, Link) {
        let (sender, jobs) = crossbeam_channel::bounded(MAX_WAITING_JOBS);
        let ((scenes, receiver), is_wanted) = (watch::channel(Scene::default()), Arc::default());
        let link = Link { jobs: sender, scenes: receiver, is_wanted: Arc::clone(&is_wanted) };
        let (speed, is_playing) = session.pace();
        let lab = Self {
            session,
            epoch: 0,
            is_playing,
            is_colour_blind: false,
            pacer: Pacer::new(Some(speed)),
            stills: Chore::new(STILL_RATIO, Duration::ZERO),
            is_stale: true,
            is_urgent: true,
            notices: 0,
            desk: Desk { jobs, scene: Scene::default(), scenes, is_wanted },
        };
        (lab, link)
    }

    pub fn session(&mut self) -> &mut dyn Session {
        self.is_stale = true;
        &mut *self.session
    }

    pub fn run(&mut self, stop: &AtomicBool) {
        let mut clock = Instant::now();
        while !stop.load(Relaxed) {
            let wait = match self.is_playing {
                _ if self.has_work() || self.is_urgent => Duration::ZERO,
                true => GLANCE,
                false => DOZE,
            };
            if let Ok(job) = self.desk.jobs.recv_timeout(wait) {
                job(self);
                for _ in 0..self.desk.jobs.len() {
                    self.desk.jobs.try_recv().into_iter().for_each(|job| job(self));
                }
                // The still of a large world takes a while, and the controls need not wait for it.
                self.describe_controls();
                self.desk.scenes.send_replace(self.desk.scene.clone());
            }
            // A request is answered in the picture before a long step can delay that.
            self.publish();
            let steps = if self.has_work() { self.play(stop) } else { 0 };
            let time = std::mem::replace(&mut clock, Instant::now()).elapsed();
            self.stills.earn(time);
            if self.is_playing {
                self.pacer.account(steps, time);
            }
            self.publish();
        }
    }

    pub fn handle(&mut self, request: Request) -> Result<Value> {
        if !matches!(
            request,
            Request::Play | Request::Speed(_) | Request::Life(LifeRequest::Sight(_))
        ) {
            (self.is_stale, self.is_urgent) = (true, true);
        }
        match request {
            Request::Play => (self.is_playing, self.pacer) = (true, Pacer::new(self.pacer.speed)),
            Request::Pause => self.pause(),
            Request::Speed(speed) => {
                ensure!(speed.is_none_or(|speed| SPEEDS.contains(&speed)), "that is no speed");
                self.pacer = Pacer::new(speed);
            }
            Request::ColourBlind(is_on) => self.is_colour_blind = is_on,
            Request::Start { name, size, seed, discard } => {
                return Ok(self.open(Exhibit::built_in(&name, &size, &seed)?, discard));
            }
            request => {
                let Answer { value, pauses } = self.session.handle(request)?;
                self.is_playing &= !pauses;
                return Ok(value);
            }
        }
        Ok(Value::Null)
    }

    /// Shows something else, unless that would discard an unsaved world without leave.
    pub fn open(&mut self, Exhibit(session): Exhibit, may_discard: bool) -> Value {
        if self.session.is_unsaved() && !may_discard {
            return "unsaved".into();
        }
        let (speed, is_playing) = session.pace();
        (self.session, self.is_playing, self.pacer) =
            (session, is_playing, Pacer::new(Some(speed)));
        (self.epoch, self.is_stale, self.is_urgent) = (self.epoch + 1, true, true);
        Value::Null
    }

    pub fn close(mut self, farewell: &str) {
        self.desk.scene.parts.set("farewell", farewell.into());
        self.desk.send();
        // Long enough for a page that is keeping up to hear it.
        std::thread::sleep(2 * DOZE);
    }

    fn has_work(&self) -> bool {
        self.session.errand().is_some() || self.is_playing && self.pacer.due() > 0
    }

    fn pause(&mut self) {
        (self.is_playing, self.is_urgent) = (false, true);
        self.session.halt();
    }

    fn play(&mut self, stop: &AtomicBool) -> u64 {
        let steps = if self.is_playing { self.pacer.due() } else { 0 };
        let played = self.session.play(steps, &mut Attendant { desk: &mut self.desk, stop });
        let Played { steps, news } = played
            .unwrap_or_else(|error| Played { steps: 0, news: Some(format!("Stopped: {error:#}")) });
        self.is_stale = true;
        if let Some(news) = news {
            self.pause();
            self.notify(&news);
        }
        steps
    }

    fn notify(&mut self, text: &str) {
        self.notices += 1;
        self.desk.scene.parts.set("notice", json!({ "serial": self.notices, "text": text }));
    }

    fn publish(&mut self) {
        let errand = self.session.errand();
        let is_at_rest = !self.is_playing && errand.is_none();
        let is_wanted = self.stills.is_due() && self.desk.is_wanted.load(Relaxed);
        // Requests go first, unless they come so fast that the picture would never change.
        let can_wait = !self.desk.jobs.is_empty() && !self.stills.is_due();
        if !self.is_stale || can_wait || !(self.is_urgent || is_at_rest || is_wanted) {
            return;
        }
        (self.is_stale, self.is_urgent) = (false, false);
        self.stills = if errand.is_some() || self.pacer.speed.is_none() {
            Chore::new(HURRIED_STILL_RATIO, *HURRIED_INTERVAL)
        } else {
            Chore::new(STILL_RATIO, Duration::ZERO)
        };
        let (session, parts) = (&mut self.session, &mut self.desk.scene.parts);
        match self.stills.run(|| session.describe(parts, is_at_rest, self.is_colour_blind)) {
            Ok(canvas) => self.desk.scene.canvas = Some(canvas.into()),
            Err(error) => self.notify(&format!("The world cannot be drawn: {error:#}")),
        }
        self.desk.scene.parts.set("epoch", self.epoch.into());
        self.describe_controls();
        self.desk.send();
    }

    fn describe_controls(&mut self) {
        let controls = json!({
            "playing": self.is_playing,
            "speed": self.pacer.speed,
            "actual": self.pacer.actual.filter(|_| self.is_playing),
            "colourBlind": self.is_colour_blind,
        });
        self.desk.scene.parts.set("controls", controls);
        self.desk.scene.parts.set("errand", json!(self.session.errand()));
    }
}
