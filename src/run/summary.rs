//! What a run prints at its end.

use std::time::Duration;

use pondlife_bots::{Food, World};
use pondlife_io::grouped;
use pondlife_lab::Statistics;
use serde_json::{Map, Value, json};

#[derive(Default)]
pub(super) struct Summary {
    pub bot_turns: u64,
    pub stepping: Duration,
    pub is_interrupted: bool,
}

impl Summary {
    pub fn json(&self, world: &World) -> Value {
        let counts = Statistics::of(world);
        let diet = Food::ALL.map(|food| (food.name().to_owned(), counts.living_on(food).into()));
        json!({
            "seed": world.seed(),
            "tick": counts.tick,
            "width": world.size().width(),
            "height": world.size().height(),
            "population": counts.population,
            "organic": counts.organic,
            "grass": counts.grass,
            "deep": counts.deep,
            "diet": Map::from_iter(diet),
            "genomes": counts.genomes,
            "kin_contact": counts.kin_contact(),
            "extinct": counts.population == 0,
            "interrupted": self.is_interrupted,
            "bot_turns": self.bot_turns,
            "seconds": self.stepping.as_secs_f64(),
            "state_hash": hash(world),
        })
    }

    pub fn text(&self, world: &World) -> String {
        let counts = Statistics::of(world);
        let order = world.habitat().rules().order.name();
        let (size, seed, tick) = (world.size(), world.seed(), grouped(counts.tick));
        let mut lines = vec![format!("Tick {tick} of a {size} world, seed {seed}, {order} order")];
        let mut add = |label: &str, text: String| lines.push(format!("  {label:16}{text}"));
        if counts.population == 0 {
            add("bots", "none".to_owned());
        } else {
            let (bots, deep) = (grouped(counts.population), grouped(counts.deep));
            add("bots", format!("{bots}, with {deep} in the lower half"));
            let diets = Food::ALL.into_iter().filter(|&food| counts.living_on(food) > 0);
            let diets =
                diets.map(|food| format!("{} {}", food.name(), grouped(counts.living_on(food))));
            add("main food", diets.collect::<Vec<_>>().join(" · "));
            add("genomes", format!("{} distinct", grouped(counts.genomes)));
        }
        if counts.contacts > 0 {
            add(
                "kin contact",
                format!("{:.1}% of side-by-side bots", 100.0 * counts.kin_contact()),
            );
        }
        add("organic matter", grouped(counts.organic));
        if counts.grass > 0 {
            let share = 100.0 * counts.grass as f64 / f64::from(size.area());
            add("grass", format!("{} cells, {share:.1}% of the world", grouped(counts.grass)));
        }
        if self.bot_turns > 0 {
            let (turns, seconds) = (grouped(self.bot_turns), self.stepping.as_secs_f64());
            let rate = self.bot_turns as f64 / seconds / 1e6;
            add(
                "speed",
                format!("{turns} bot turns in {seconds:.2} s, {rate:.1} million a second"),
            );
        }
        add("state hash", hash(world));
        lines.join("\n")
    }
}

fn hash(world: &World) -> String {
    format!("{:016x}", world.state_hash())
}
