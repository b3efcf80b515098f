//! What a page says, as JSON. `web/protocol.js` has the types of what it is told.

use anyhow::{Result, ensure};
use pondlife_render::Viewport;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

/// A view has at most this many dots: more than the largest screens, with a margin.
const MAX_DOTS: u64 = 1 << 24;
/// A page counts in doubles, which hold whole numbers up to here.
const MAX_COORDINATE: u64 = 1 << 53;
const MAX_SCALE: u32 = 1020;

/// One message on the socket.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(crate) enum Message {
    /// The page is ready for one more frame.
    Watch(View),
    /// The page wants something done, and a reply that carries the number.
    Ask(u32, Value),
}

/// What a page can see.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(crate) struct View {
    x: i64,
    y: i64,
    width: u32,
    height: u32,
    scale: u32,
    /// Whether it is close enough to draw which way bots face.
    pub is_close: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(crate) enum Request {
    Play,
    Pause,
    Step,
    /// Steps a second, or none for flat out.
    Speed(Option<f64>),
    ColourBlind(bool),
    /// A built-in world or pattern. The size and seed are as typed, and may be empty.
    Start {
        name: String,
        size: String,
        seed: String,
        discard: bool,
    },
    Pond(PondRequest),
    Life(LifeRequest),
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(crate) enum PondRequest {
    Colour(String),
    /// The bot nearest a cell, within a radius.
    Follow {
        at: [i32; 2],
        radius: u8,
    },
    Unfollow,
    /// The place of a bot that is worth a close look, near a cell.
    Sight([u32; 2]),
    LightKin(bool),
    /// The serial number of a clade's founder, or none to put the light out.
    LightClade(Option<u64>),
    /// The Muller plot.
    Clades,
    /// The mutations from the founder to the followed bot.
    Lineage,
    /// Tries which cells of its genome matter.
    Scan,
    StepCommand,
    Seek(u64),
    /// On to an evolved world.
    Skip,
    Flare,
    Reseed,
    /// Goes back to before the latest tick that has interventions, and drops them.
    Retract,
    Set {
        key: String,
        value: String,
    },
    Brush {
        paint: Paint,
        from: [i32; 2],
        to: [i32; 2],
        radius: u32,
    },
    /// The numbers and the listing of a genome's text.
    Assemble(String),
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Paint {
    Kill,
    Clear,
    Wall,
    Sow,
    /// The text of a genome.
    Place(String),
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(crate) enum LifeRequest {
    /// The left, top, width and height.
    Select(Option<[i64; 4]>),
    SelectAll,
    /// The selection, or else everything.
    Copy,
    /// A step is 2 to this power of generations.
    Power(u16),
    Laws(bool),
    /// The object at a cell.
    Sight([i64; 2]),
    /// All the objects.
    Objects,
    #[serde(untagged)]
    Edit(Edit),
}

/// An edit that `continues` shares one undo with the edit before it.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(crate) enum Edit {
    Draw {
        from: [i64; 2],
        to: [i64; 2],
        alive: bool,
        continues: bool,
    },
    Move {
        by: [i64; 2],
        continues: bool,
    },
    Rotate,
    FlipLeftRight,
    FlipUpDown,
    /// The selection, or else everything.
    Erase,
    Paste {
        text: String,
        at: [i64; 2],
    },
    /// Pastes a built-in pattern.
    Stamp {
        name: String,
        at: [i64; 2],
    },
    /// The selection, or else the board, or else what is `visible`.
    Fill {
        density: f64,
        visible: [i64; 4],
    },
    Undo,
    Redo,
    Reset,
    Rule(String),
}

/// What came of a request.
#[derive(Default)]
pub(crate) struct Answer {
    pub value: Value,
    /// Whether playing should pause.
    pub pauses: bool,
}

/// A long job, as pages show it.
#[derive(Clone, Serialize)]
pub(crate) struct Errand {
    pub label: String,
    /// From 0 to 1.
    pub progress: f64,
}

impl View {
    pub fn checked(self) -> Result<Self> {
        let is_near = self.x.unsigned_abs().max(self.y.unsigned_abs()) <= MAX_COORDINATE;
        let dots = (u64::from(self.width) + 2) * (u64::from(self.height) / 2 + 1);
        ensure!(
            is_near && dots <= MAX_DOTS / 2 && self.scale <= MAX_SCALE,
            "the view is too large"
        );
        Ok(self)
    }

    pub fn viewport(self) -> Viewport {
        let Self { x, y, width, height, scale, .. } = self;
        Viewport { x, y, width, height, scale }
    }
}

impl Answer {
    pub const PAUSE: Self = Self { value: Value::Null, pauses: true };
}

impl From<Value> for Answer {
    fn from(value: Value) -> Self {
        Self { value, pauses: false }
    }
}

/// Refuses a place that no page can have meant.
pub(crate) fn near<const N: usize>(numbers: [i64; N]) -> Result<[i64; N]> {
    let is_near = numbers.iter().all(|number| number.unsigned_abs() <= MAX_COORDINATE);
    ensure!(is_near, "cells can be edited only within 2^53 of the origin");
    Ok(numbers)
}

/// A result as pages get it.
pub(crate) fn reply(result: Result<Value>) -> Value {
    result.map_or_else(
        |error| json!({ "error": format!("{error:#}") }),
        |value| json!({ "ok": value }),
    )
}
