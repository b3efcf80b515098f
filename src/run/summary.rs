//! What a run prints at its end.

use std::time::Duration;

use pondlife_bots::{Death, Food, World};
use pondlife_io::grouped;
use pondlife_lab::{Landmark, Study, colonies};
use serde_json::{Map, Value, json};

#[derive(Default)]
pub(super) struct Summary {
    pub bot_turns: u64,
    pub stepping: Duration,
    pub is_interrupted: bool,
}

impl Summary {
    pub fn json(&self, study: &Study) -> Value {
        let (world, counts, foods) = (study.world(), study.statistics(), Food::ALL.map(Food::name));
        let named = |names: &[&str], counts: &[u64]| {
            Map::from_iter(
                names.iter().zip(counts).map(|(&name, &count)| (name.to_owned(), count.into())),
            )
        };
        let tree = study.tree().map(|tree| {
            json!({ "start": tree.start(), "arisen": tree.arisen(), "living": tree.living(), "depth": tree.depth() })
        });
        json!({
            "seed": world.seed(),
            "tick": counts.tick,
            "width": world.size().width(),
            "height": world.size().height(),
            "population": counts.population,
            "organic": counts.organic,
            "grass": counts.grass,
            "deep": counts.deep,
            "diet": named(&foods, &counts.diet),
            "genomes": counts.genomes,
            "kin_contact": counts.kin_contact(),
            "shannon": counts.shannon,
            "colonies": colonies(world).iter().map(|colony| colony.bots).collect::<Value>(),
            "parasites": counts.parasites,
            "births": counts.tally.births,
            "mutants": counts.tally.mutants,
            "deaths": named(&Death::ALL.map(Death::name), &counts.tally.deaths),
            "gained": named(&foods, &counts.tally.gains),
            "milestones": study.milestones(),
            "watched_from": study.journal().map(|journal| journal.start()),
            "tree": tree,
            "extinct": counts.population == 0,
            "interrupted": self.is_interrupted,
            "bot_turns": self.bot_turns,
            "seconds": self.stepping.as_secs_f64(),
            "adapter": world.card().map(|card| card.name()),
            "state_hash": hash(world),
        })
    }

    pub fn text(&self, study: &Study) -> String {
        let (world, counts) = (study.world(), study.statistics());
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
            add(
                "genomes",
                format!(
                    "{} distinct, with {:.2} bits of diversity",
                    grouped(counts.genomes),
                    counts.shannon
                ),
            );
        }
        if counts.colonies > 0 {
            let (colonists, largest) = (grouped(counts.colonists), grouped(counts.largest_colony));
            add(
                "colonies",
                format!(
                    "{}, with {colonists} bots; the largest has {largest}",
                    grouped(counts.colonies)
                ),
            );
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
        if let Some(tree) = study.tree() {
            let [living, arisen, depth] =
                [tree.living() as u64, tree.arisen(), tree.depth().into()].map(grouped);
            add(
                "family tree",
                format!("{living} of {arisen} genotypes live, up to {depth} mutations deep"),
            );
        }
        if self.bot_turns > 0 {
            let (turns, seconds) = (grouped(self.bot_turns), self.stepping.as_secs_f64());
            let rate = self.bot_turns as f64 / seconds / 1e6;
            add(
                "speed",
                format!("{turns} bot turns in {seconds:.2} s, {rate:.1} million a second"),
            );
        }
        world.card().into_iter().for_each(|card| add("played on", card.name().to_owned()));
        add("state hash", hash(world));
        lines.extend(milestones(study));
        lines.join("\n")
    }
}

/// The first of each kind, under a heading.
fn milestones(study: &Study) -> Vec<String> {
    let (all, mut listed, mut lines) = (study.milestones(), Vec::<Landmark>::new(), Vec::new());
    for milestone in all.iter() {
        if !listed.contains(&milestone.kind) {
            listed.push(milestone.kind);
            let place = milestone.at.map(|(x, y)| format!(", at {x},{y}")).unwrap_or_default();
            let again = match all.iter().filter(|other| other.kind == milestone.kind).count() {
                1 => String::new(),
                times => format!("; {times} times in all"),
            };
            lines.push(format!(
                "  {:16}tick {}{place}{again}",
                milestone.kind.name(),
                grouped(milestone.tick)
            ));
        }
    }
    match study.journal().map(|journal| journal.start()).filter(|_| !lines.is_empty()) {
        Some(0) => lines.insert(0, "Milestones".to_owned()),
        Some(start) => {
            lines.insert(0, format!("Milestones, looked for since tick {}", grouped(start)))
        }
        None => {}
    }
    lines
}

fn hash(world: &World) -> String {
    format!("{:016x}", world.state_hash())
}
