//! What a Life run prints at its end.

use std::time::Duration;

use num_bigint::{BigInt, BigUint, Sign};
use pondlife_io::grouped;
use pondlife_life::{Bounds, Fate, Universe};
use serde_json::{Value, json};

/// The largest result that is drawn in the terminal.
const DRAWN: (u32, u32) = (76, 40);

pub struct Report<'a> {
    universe: &'a Universe,
    population: BigUint,
    bounds: Option<Bounds>,
    fate: Option<Fate>,
    limit: u64,
    elapsed: Duration,
}

impl<'a> Report<'a> {
    pub fn new(universe: &'a Universe, fate: Option<Fate>, limit: u64, elapsed: Duration) -> Self {
        Self {
            universe,
            population: universe.population(),
            bounds: universe.bounds(),
            fate,
            limit,
            elapsed,
        }
    }

    pub fn is_interrupted(&self) -> bool {
        self.fate == Some(Fate::Interrupted)
    }

    pub fn json(&self) -> Value {
        let bounds = self.bounds.as_ref().map(|Bounds { x, y, width, height }| {
            json!({ "x": x.to_string(), "y": y.to_string(), "width": width.to_string(), "height": height.to_string() })
        });
        let ending = self.fate.as_ref().map(|fate| match fate {
            Fate::DiesOut => json!({ "kind": "dies out" }),
            Fate::Repeats { since, period, displacement: (x, y) } => json!({
                "kind": "repeats",
                "since": since.to_string(),
                "period": period,
                "displacement": [x.to_string(), y.to_string()],
            }),
            Fate::ReachedLimit => json!({ "kind": "limit", "limit": self.limit }),
            Fate::TooLarge => json!({ "kind": "too large" }),
            Fate::Interrupted => json!({ "kind": "interrupted" }),
        });
        json!({
            "generation": self.universe.generation().to_string(),
            "population": self.population.to_string(),
            "bounds": bounds,
            "rule": self.universe.rule().to_string(),
            "ending": ending,
            "adapter": self.universe.card().map(|card| card.name()),
            "seconds": self.elapsed.as_secs_f64(),
        })
    }

    pub fn text(&self) -> String {
        let (generation, rule) = (grouped(self.universe.generation()), self.universe.rule());
        let mut lines = vec![format!("Generation {generation} under {rule}")];
        lines.push(format!("  population  {}", grouped(&self.population)));
        lines.extend(self.bounds.iter().map(|Bounds { x, y, width, height }| {
            format!(
                "  bounds      {} × {}, from x = {}, y = {}",
                grouped(width),
                grouped(height),
                grouped(x),
                grouped(y)
            )
        }));
        lines.push(format!("  time        {:.3} s", self.elapsed.as_secs_f64()));
        lines.extend(self.universe.card().map(|card| format!("  played on   {}", card.name())));
        lines.extend(self.ending(&generation));
        lines.extend(self.drawing().map(|drawing| format!("\n{drawing}")));
        lines.join("\n")
    }

    fn ending(&self, generation: &str) -> Option<String> {
        const FURTHER: &str = "Use --gens to go further.";
        Some(match self.fate.as_ref()? {
            Fate::DiesOut => format!("It dies out at generation {generation}."),
            Fate::Repeats { since, period, displacement: (x, y) } => {
                let way = |cells: &BigInt, back, on| match cells.sign() {
                    Sign::NoSign => None,
                    Sign::Minus => Some(format!("{} {back}", -cells)),
                    Sign::Plus => Some(format!("{cells} {on}")),
                };
                let moves: Vec<_> =
                    way(x, "left", "right").into_iter().chain(way(y, "up", "down")).collect();
                let how = match (period, moves.is_empty()) {
                    (1, true) => " as a still life".to_owned(),
                    (_, true) => format!(" with period {}", grouped(period)),
                    (_, false) => {
                        format!(" with period {}, moving {}", grouped(period), moves.join(" and "))
                    }
                };
                format!("It repeats from generation {}{how}.", grouped(since))
            }
            Fate::ReachedLimit => {
                format!(
                    "It neither dies out nor repeats within the limit of {} generations. {FURTHER}",
                    grouped(self.limit)
                )
            }
            Fate::TooLarge => {
                format!(
                    "It neither dies out nor repeats by generation {generation}, the limit for a pattern this large. {FURTHER}"
                )
            }
            Fate::Interrupted => return None,
        })
    }

    fn drawing(&self) -> Option<String> {
        let Bounds { x, y, width, height } = self.bounds.as_ref()?;
        let width = u32::try_from(width).ok().filter(|&width| width <= DRAWN.0)?;
        let height = u32::try_from(height).ok().filter(|&height| height <= DRAWN.1)?;
        let draw = |row: &[f32]| {
            row.iter().map(|&cell| if cell > 0.0 { 'O' } else { '.' }).collect::<String>()
        };
        let cells = self.universe.densities(x, y, 0, width, height);
        Some(
            cells
                .chunks(width as usize)
                .map(|row| format!("  {}", draw(row)))
                .collect::<Vec<_>>()
                .join("\n"),
        )
    }
}
