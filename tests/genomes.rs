//! Each genome in the docs does what its comment says, in both engines.

use pondlife_bots::{
    Bot, Change, Engine, Fast, Genome, Occupant, Paint, Place, Plain, Rules, Settings, Size,
    Stroke, World,
};

const DOCS: &str = concat!(include_str!("../docs/meadow.md"), include_str!("../docs/genomes.md"));

/// The example that starts with these words, or else the words as a program.
fn program(start: &str, rules: &Rules) -> Genome {
    let mut examples =
        DOCS.split("```genome\n").skip(1).filter_map(|rest| rest.split("```").next());
    let text = examples.find(|text| text.trim_start_matches("# ").starts_with(start));
    Genome::assemble(text.unwrap_or(start), rules).unwrap()
}

/// One small world in both engines.
struct Trial(World<Fast>, World<Plain>);

impl Trial {
    /// Each bot is a program, a place and an energy, and faces up.
    fn new(world: &str, changes: &[(&str, &str)], bots: &[(&str, Place, i16)]) -> Self {
        let (mut settings, size) = (Settings::built_in(world).unwrap(), Size::new(16, 16).unwrap());
        settings.resize(size);
        let calm = [
            ("mutation.rate", "0"),
            ("energy.upkeep", "1"),
            ("grass.energy", "5"),
            ("grass.regrowth", "0"),
        ];
        calm.iter().chain(changes).for_each(|(key, value)| settings.set(key, value).unwrap());
        let genomes: Vec<_> = bots.iter().map(|bot| program(bot.0, settings.rules())).collect();
        let bots = bots.iter().zip(&genomes).map(|(&(_, (x, y), energy), genome)| {
            (size.cell(x, y), Occupant::Bot(Bot::founder(energy, 0, 0), genome))
        });
        let fast = World::staged(settings.clone(), 1, 0, bots.clone()).unwrap();
        Self(fast, World::staged(settings, 1, 0, bots).unwrap())
    }

    fn paint(&mut self, paint: Paint, from: [i32; 2], to: [i32; 2]) {
        let change = Change::brush(paint, Stroke::new(from, to, 0).unwrap());
        self.0.intervene(change.clone());
        self.1.intervene(change);
    }

    /// Where the bots are after some more ticks, in reading order.
    fn after(&mut self, ticks: u32) -> Vec<Place> {
        (0..ticks).for_each(|_| assert_eq!(self.0.step(), self.1.step()));
        assert_eq!(self.0.state_hash(), self.1.state_hash());
        let bots = self.0.occupants().filter(|(_, held)| held.genome().is_some());
        bots.map(|(cell, _)| self.0.size().place(cell)).collect()
    }

    fn bot(&self, place: Place) -> (Bot, Genome) {
        at(&self.0, place)
    }
}

fn at(world: &World<impl Engine>, (x, y): Place) -> (Bot, Genome) {
    let Some(Occupant::Bot(bot, genome)) = world.get(world.size().cell(x, y)) else {
        panic!("no bot at {x}, {y}")
    };
    (bot, genome.to_genome())
}

#[test]
fn the_step_counter_walks_a_square() {
    let mut trial = Trial::new("meadow", &[], &[("Step counter", (3, 9), 500)]);
    for corner in [(3, 4), (8, 4), (8, 9), (3, 9), (3, 4)] {
        assert_eq!(trial.after(5), [corner]);
    }
}

#[test]
fn the_subroutine_returns_to_each_of_its_callers() {
    let mut trial = Trial::new("meadow", &[], &[("Subroutine", (3, 9), 500)]);
    for place in [(3, 8), (4, 8), (4, 7), (5, 7)] {
        assert_eq!(trial.after(2), [place]);
        assert_eq!(trial.bot(place).0.mind.stack().len(), 1);
    }
    assert_eq!(
        (trial.0.ground().grass(), trial.bot((5, 7)).0.vitals.energy),
        (256 - 4, 500 - 8 + 4 * 5)
    );
}

#[test]
fn the_alarm_call_makes_a_neighbour_flee_and_go_back_to_rest() {
    let bites_once = "graze\neat right\nfill 0";
    let bots =
        [(bites_once, (4, 5), 500), ("Alarm call", (5, 5), 500), ("Alarm call", (6, 6), 500)];
    let mut trial = Trial::new("meadow", &[("eat.escape", "1")], &bots);
    assert_eq!(trial.after(8), [(4, 5), (5, 5), (7, 7)]);
    let (fled, _) = trial.bot((7, 7));
    assert_eq!((fled.mind.registers[1], fled.mind.stack(), fled.vitals.pointer), (9, &[][..], 7));
    for deaf in ["mind.messages", "mind.interrupts"] {
        let mut trial = Trial::new("meadow", &[("eat.escape", "1"), (deaf, "false")], &bots);
        assert_eq!(trial.after(8), [(4, 5), (5, 5), (6, 6)]);
    }
}

#[test]
fn reflexes_answer_hunger_once_and_a_masked_interrupt_is_missed() {
    for (walls, end) in [(&[][..], (5, 4)), (&[[5, 4]], (6, 5)), (&[[5, 4], [6, 5]], (5, 5))] {
        let mut trial = Trial::new("meadow", &[("grass.cover", "0")], &[("Reflexes", (5, 5), 160)]);
        walls.iter().for_each(|&wall| trial.paint(Paint::Wall, wall, wall));
        assert_eq!(trial.after(10), [(5, 5)]);
        assert_eq!(trial.after(30), [end]);
        let (bot, _) = trial.bot(end);
        assert_eq!((bot.mind.stack(), bot.vitals.pointer), (&[][..], 7));
    }
}

#[test]
fn thrift_waits_until_half_is_gone_at_any_length_of_genome() {
    for length in ["64", "128", "256"] {
        let mut trial =
            Trial::new("meadow", &[("genome.length", length)], &[("Thrift", (5, 5), 601)]);
        assert_eq!((trial.after(301), trial.after(1)), (vec![(5, 5)], vec![(5, 4)]));
    }
}

#[test]
fn the_explorer_turns_at_bare_ground_and_at_its_own_marks_until_they_fade() {
    let explorer = [("Explorer", (5, 5), 500)];
    let mut trial = Trial::new("meadow", &[], &explorer);
    assert_eq!(trial.after(16), [(6, 6)]);
    let mut forgetful = Trial::new("meadow", &[("marks.strength", "3")], &explorer);
    assert_eq!(forgetful.after(16), [(5, 5)]);
    forgetful.paint(Paint::Clear, [5, 3], [5, 3]);
    assert_eq!(forgetful.after(2), [(6, 4)]);
}

#[test]
fn the_saboteur_changes_a_stranger_or_else_itself() {
    let bots = [("fill 0", (5, 4), 500), ("Saboteur", (5, 5), 500), ("Saboteur", (9, 5), 500)];
    let mut trial = Trial::new("seasons", &[], &bots);
    let before = bots.map(|(_, place, _)| trial.bot(place).1);
    trial.after(1);
    assert_eq!([0, 1, 2].map(|n| trial.bot(bots[n].1).1.distance(&before[n])), [1, 0, 1]);
    assert_eq!(trial.bot((5, 5)).0.vitals.energy, 500 - 1 - 10);
}

#[test]
fn the_stalk_feeds_its_child_in_the_dark() {
    let dim =
        [("sun.reach", "0.05"), ("sun.strength", "5"), ("day.length", "0"), ("links.chance", "0")];
    let mut trial = Trial::new("kelp", &dim, &[("Stalk", (5, 0), 650)]);
    assert_eq!(trial.after(300), [(5, 0), (5, 1)]);
    assert_eq!(trial.bot((5, 1)).0.main_food().name(), "shared");
}

#[test]
fn the_ponds_example_bites_a_stranger_behind_it() {
    let mut trial =
        Trial::new("pond", &[], &[("start: look", (5, 1), 500), ("fill 0", (5, 2), 500)]);
    assert_eq!((trial.after(2).len(), trial.after(1)), (2, vec![(5, 1)]));
}
