//! What each of a page's requests does to Life.

use anyhow::{Context, Result, ensure};
use num_bigint::BigInt;
use pondlife_io::{fresh_seed, grouped};
use pondlife_life::{Bounds, Format, Named, Rule, Symmetry, Universe};
use serde_json::Value;

use super::LifeSession;
use crate::exhibit::life_options;
use crate::protocol::{Answer, Edit, LifeRequest, near};

const MAX_POWER: u16 = 1000;
const MAX_LINE: u64 = 1 << 20;
const MAX_FILL: u64 = 1 << 26;
const MAX_COPIED: u64 = 2_000_000;

impl LifeSession {
    pub(super) fn act(&mut self, request: LifeRequest) -> Result<Answer> {
        match request {
            LifeRequest::Select(frame) => self.editor.select(frame.map(rectangle).transpose()?),
            LifeRequest::SelectAll => self.editor.select(self.editor.universe().bounds()),
            LifeRequest::Laws(is_on) => self.shows_laws = is_on,
            LifeRequest::Power(power) => {
                ensure!(power <= MAX_POWER, "a step is at most 2^{MAX_POWER} generations");
                (self.power, self.batch) = (power, 1);
            }
            LifeRequest::Sight(cell) => return self.object_at(near(cell)?).map(Answer::from),
            LifeRequest::Objects => {
                return self.objects().map(|value| Answer { value, pauses: true });
            }
            LifeRequest::Copy => return self.copy().map(|text| Value::from(text).into()),
            LifeRequest::Edit(edit) => {
                // These only go back to what was there, so they change a built-in start no further.
                let goes_back = matches!(edit, Edit::Undo | Edit::Redo | Edit::Reset);
                let answer = self.edit(edit)?;
                (self.journey, self.is_running) = (None, false);
                self.is_built_in &= goes_back;
                self.is_edited |= !self.is_built_in;
                return Ok(answer);
            }
        }
        Ok(Answer::default())
    }

    fn edit(&mut self, request: Edit) -> Result<Answer> {
        let editor = &mut self.editor;
        match request {
            Edit::Draw { from, to, alive, continues } => {
                let cells = line(near(from)?, near(to)?)?;
                editor.edit(continues, |universe| universe.draw(cells, alive))?;
                return Ok(Answer::default());
            }
            Edit::Rule(text) => {
                editor.edit(false, |universe| universe.set_rule(text.parse()?))?;
                return Ok(Answer::default());
            }
            Edit::Fill { density, visible } => {
                return self.fill(density, rectangle(visible)?).map(|()| Answer::default());
            }
            Edit::Paste { text, at } => return self.paste(&text, near(at)?),
            Edit::Stamp { name, at } => return self.paste(&Named::find(&name)?.file(), near(at)?),
            Edit::Move { by, continues } => {
                let [dx, dy] = near(by)?.map(BigInt::from);
                editor.transform(continues, |cells| cells.moved(&dx, &dy))?;
            }
            Edit::Rotate => editor.transform(false, |cells| cells.turned(Symmetry::Clockwise))?,
            Edit::FlipLeftRight => {
                editor.transform(false, |cells| cells.turned(Symmetry::LeftRight))?
            }
            Edit::FlipUpDown => editor.transform(false, |cells| cells.turned(Symmetry::UpDown))?,
            Edit::Undo => editor.undo()?,
            Edit::Redo => editor.redo()?,
            Edit::Reset => editor.reset()?,
            Edit::Erase => editor.erase()?,
        }
        Ok(Answer::PAUSE)
    }

    fn copy(&mut self) -> Result<String> {
        let (excerpt, mut text) = (self.editor.excerpt()?, Vec::new());
        let is_small = excerpt.population() <= MAX_COPIED.into();
        ensure!(
            is_small,
            "over {} cells cannot be copied; download them instead",
            grouped(MAX_COPIED)
        );
        excerpt.write(Format::RLE, &mut text)?;
        Ok(String::from_utf8(text)?)
    }

    /// An empty plane takes on the rule that a pattern names. Otherwise the answer mentions it.
    fn paste(&mut self, text: &str, [x, y]: [i64; 2]) -> Result<Answer> {
        let pattern =
            Universe::read(text.as_bytes(), &life_options()).context("cannot paste that")?;
        let (rule, own) = (pattern.rule().clone(), self.editor.universe());
        // Text with no rule in it reads as Life, but says nothing against another rule.
        let names_rule = rule != Rule::default() || text.to_lowercase().contains("rule");
        let transitions = |rule: &Rule| rule.to_string().split(':').next().map(str::to_owned);
        let is_same = if rule.board().is_some() {
            rule == *own.rule()
        } else {
            transitions(&rule) == transitions(own.rule())
        };
        let is_foreign = names_rule && !is_same;
        let is_adopted = is_foreign && own.bounds().is_none();
        let cells = pattern.into_clipping().context("there are no live cells to paste")?;
        let note = (is_foreign && !is_adopted)
            .then(|| format!("That pattern was made for the rule {rule}."));
        self.editor.paste(|universe| {
            let Bounds { x: left, y: top, width, height } = cells.frame();
            if is_adopted {
                universe.set_rule(rule)?;
            }
            // On a board that came with it, a pattern already has its place.
            if is_adopted && universe.rule().board().is_some() {
                return Ok(cells);
            }
            cells.moved(&(x - left - width / 2), &(y - top - height / 2))
        })?;
        Ok(Answer { value: note.into(), pauses: true })
    }

    fn fill(&mut self, density: f64, visible: Bounds) -> Result<()> {
        let board = self.editor.universe().rule().board().map(|board| board.frame());
        let is_small = |frame: &Bounds| &frame.width * &frame.height <= MAX_FILL.into();
        let whole = board.clone().filter(is_small);
        let frame = self.editor.selection().cloned().or(whole).unwrap_or(visible);
        let frame = board.map_or(Some(frame.clone()), |board| board.intersection(&frame));
        let frame = frame.context("that is off the board")?;
        ensure!(
            is_small(&frame),
            "at most 2^26 cells are filled at a time; zoom in, or select fewer"
        );
        let size = (u64::try_from(&frame.width)?, u64::try_from(&frame.height)?);
        let mut soup = Universe::soup(size, density, fresh_seed()?, &life_options())?;
        let (x, y): (BigInt, BigInt) = (-(&frame.width / 2u8), -(&frame.height / 2u8));
        let (dx, dy) = (&frame.x - &x, &frame.y - &y);
        let cells = soup.copy(&Bounds { x, y, ..frame.clone() })?.moved(&dx, &dy)?;
        self.editor
            .edit(false, |universe| universe.cut(&frame).and_then(|_| universe.paste(&cells)))
    }
}

fn rectangle(numbers: [i64; 4]) -> Result<Bounds> {
    ensure!(numbers[2] > 0 && numbers[3] > 0, "a rectangle needs a width and a height");
    let [x, y, width, height] = near(numbers)?.map(BigInt::from);
    Ok(Bounds { x, y, width, height })
}

/// The cells of a straight line, both ends included.
fn line([x, y]: [i64; 2], [to_x, to_y]: [i64; 2]) -> Result<impl Iterator<Item = (i64, i64)>> {
    let steps = (to_x - x).abs().max((to_y - y).abs()).max(1);
    ensure!(steps as u64 <= MAX_LINE, "zoom in to draw");
    let along = move |length: i64, step: i64| (2 * length * step + steps).div_euclid(2 * steps);
    Ok((0..=steps).map(move |step| (x + along(to_x - x, step), y + along(to_y - y, step))))
}
