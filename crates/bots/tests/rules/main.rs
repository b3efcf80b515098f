//! The rules, each on a small drawn pond, played by both engines in both orders.
//!
//! Tests named `article_…` hold the facts that foo52ru's description of the world states.

mod brush;
mod feeding;
mod genome;
mod life_cycle;
mod meadow;
mod water;

use pondlife_bots::{
    Bot, Change, Engine, Fast, Food, Genes, Genome, Occupant, Plain, Settings, Size, Vitals, World,
};

const EMPTY: u8 = 10;
const WALL: u8 = 11;
const ORGANIC: u8 = 12;
const STRANGER: u8 = 13;
const KIN: u8 = 14;

/// Jumps to itself for ever.
const IDLE: &[u8] = &[0, 0, 0, 0, 0, 0, 0, 0];

/// A command and its direction, with a different branch for each sight.
fn aimed(command: u8, direction: u8) -> [u8; 7] {
    [command, direction, EMPTY, WALL, ORGANIC, STRANGER, KIN]
}

/// An 8 × 8 pond whose top left corner is drawn: `/` ends a row, `.` is water, `v` sinking matter,
/// `#` resting matter, and `a`, `b`, … the bots in the order that they are added.
#[derive(Clone)]
struct Scene {
    drawing: &'static str,
    settings: Settings,
    bots: Vec<(Bot, Genome)>,
}

fn scene(drawing: &'static str) -> Scene {
    let mut settings = Settings::built_in("pond").unwrap();
    settings.resize(Size::new(8, 8).unwrap());
    Scene { drawing, settings, bots: Vec::new() }.set("mutation.rate", "0")
}

impl Scene {
    /// Adds a bot that faces up. The rest of its genome is 23.
    fn bot(mut self, genes: &[u8], energy: i16, minerals: i16) -> Self {
        self.bots.push((Bot::founder(energy, minerals, 0), Genome::new(genes, 23).unwrap()));
        self
    }

    /// Alters the last bot.
    fn with(mut self, change: impl FnOnce(&mut Vitals)) -> Self {
        change(&mut self.bots.last_mut().unwrap().0.vitals);
        self
    }

    fn set(mut self, key: &str, value: &str) -> Self {
        self.settings.set(key, value).unwrap();
        self
    }

    fn play<E: Engine>(&self, order: &str, ticks: u32) -> World<E> {
        let occupant = |mark: u8| match mark {
            b'v' => Occupant::Sinking,
            b'#' => Occupant::Resting,
            _ => {
                let (bot, genome) = &self.bots[usize::from(mark - b'a')];
                Occupant::Bot(*bot, genome)
            }
        };
        let rows = (0..).zip(self.drawing.split('/'));
        let marks =
            rows.flat_map(|(y, row)| (8 * y..).zip(row.bytes())).filter(|&(_, mark)| mark != b'.');
        let settings = self.clone().set("order", order).settings;
        let mut world =
            World::staged(settings, 1, 0, marks.map(|(cell, mark)| (cell, occupant(mark))))
                .unwrap();
        (0..ticks).for_each(|_| _ = world.step());
        world
    }

    /// Plays the scene, checks it against the drawing `after`, and returns its bots in reading order.
    #[track_caller]
    fn check(&self, ticks: u32, after: &str) -> Vec<Bot> {
        let mut bots = Vec::new();
        for order in ["chain", "lattice"] {
            let world: World<Fast> = self.play(order, ticks);
            assert_eq!(
                world.state_hash(),
                self.play::<Plain>(order, ticks).state_hash(),
                "{order}"
            );
            let mark = |cell| match world.get(cell) {
                None => '.',
                Some(Occupant::Sinking) => 'v',
                Some(Occupant::Resting) => '#',
                Some(Occupant::Bot(_, genome)) => self
                    .bots
                    .iter()
                    .position(|bot| *bot.1 == *genome)
                    .map_or('?', |n| (b'a' + n as u8).into()),
            };
            let row = |y: u32| {
                (8 * y..8 * y + 8).map(mark).collect::<String>().trim_end_matches('.').to_owned()
            };
            assert_eq!(
                (0..8).map(row).collect::<Vec<_>>().join("/").trim_end_matches('/'),
                after,
                "{order}"
            );
            bots = living(&world).map(|(bot, _)| bot).collect();
        }
        bots
    }

    /// The first bot after a tick in which nothing has moved, been born or died.
    #[track_caller]
    fn still(&self) -> Vitals {
        self.check(1, self.drawing)[0].vitals
    }
}

fn living(world: &World) -> impl Iterator<Item = (Bot, &Genes)> {
    world.occupants().filter_map(|(_, occupant)| match occupant {
        Occupant::Bot(bot, genome) => Some((bot, genome)),
        _ => None,
    })
}

fn stock(bot: Bot) -> (i16, i16) {
    (bot.vitals.energy, bot.vitals.minerals)
}

fn built_in(name: &str) -> World {
    World::new(Settings::built_in(name).unwrap(), 1).unwrap()
}
