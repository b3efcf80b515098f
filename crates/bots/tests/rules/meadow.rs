//! The ground, the mind, links, light and age.

use super::*;

fn meadow(changes: &[(&str, &str)]) -> Settings {
    let mut settings = Settings::built_in("meadow").unwrap();
    settings.resize(Size::new(70, 9).unwrap());
    changes.iter().for_each(|(key, value)| settings.set(key, value).unwrap());
    settings
}

fn played(settings: Settings, ticks: u32) -> World {
    let mut world: World = World::new(settings, 1).unwrap();
    (0..ticks).for_each(|_| _ = world.step());
    world
}

/// A lone bot after one turn of a program, which is followed by a halt.
fn thinker(program: &str) -> Bot {
    let founder = format!("[{{ genome = '''{program}\nfill 0''', x = 0, y = 0, energy = 300 }}]");
    let world = played(meadow(&[("genome.commands_per_turn", "30"), ("founders", &founder)]), 1);
    living(&world).next().unwrap().0
}

#[test]
fn article_grass_returns_only_by_spreading_from_grass_that_remains() {
    let bare = [
        ("founders", "[]"),
        ("grass.cover", "0"),
        ("grass.regrowth", "1"),
        ("grass.interval", "2"),
    ];
    assert_eq!(played(meadow(&bare), 100).ground().grass(), 0);
    let mut settings = meadow(&bare);
    settings.set("events", "[{ tick = 0, sow.at = [0, 0], wall.at = [1, 0] }]").unwrap();
    let world = played(settings, 3);
    let grass: Vec<_> = (0..630)
        .map(|cell| world.size().place(cell))
        .filter(|&at| world.ground().has_grass(at))
        .collect();
    assert_eq!(grass, [(0, 0), (69, 0), (0, 1), (0, 8)]);
}

#[test]
fn grass_sprouts_as_often_as_its_chance_says() {
    let stripes: Vec<_> = (0..300)
        .step_by(3)
        .map(|y| format!("{{ tick = 0, sow = {{ at = [0, {y}], to = [299, {y}] }} }}"))
        .collect();
    let events = format!("[{}]", stripes.join(","));
    for chance in [0.05, 0.3, 0.75] {
        let changes = [
            ("founders", "[]"),
            ("grass.cover", "0"),
            ("grass.interval", "1"),
            ("events", &events),
        ];
        let mut settings = meadow(&changes);
        settings.resize(Size::new(300, 300).unwrap());
        settings.set("grass.regrowth", &chance.to_string()).unwrap();
        let sprouted = (played(settings, 1).ground().grass() - 30_000) as f64 / 60_000.0;
        assert!((sprouted - chance).abs() < 0.01, "{sprouted} for {chance}");
    }
}

#[test]
fn arithmetic_wraps_and_nothing_can_fail() {
    let results = [
        ("plus", 3),
        ("minus", 53),
        ("times", 36),
        ("over", 8),
        ("becomes", 7),
        ("and", 4),
        ("or", 63),
        ("xor", 59),
    ];
    for (operator, result) in results {
        assert_eq!(
            thinker(&format!("load a 60\nload d 7\ncompute a {operator} d")).mind.registers,
            [result, 0, 0, 7]
        );
    }
    assert_eq!(
        thinker("load a 9\ncompute a over b\nload c 63\nincrement c").mind.registers,
        [9, 0, 0, 0]
    );
    assert_eq!(thinker("return\nreturn").vitals.pointer, 2);
    assert_eq!(thinker("call 2\ncall 4\ncall 6\ncall 8\ncall 10").mind.stack(), [10, 8, 6, 4]);
}

#[test]
fn senses_tell_what_is_there() {
    let program = "turn left\nmark\nsense a facing\nsense b grass\nsense c mark\nsense d light";
    assert_eq!(thinker(program).mind.registers, [6, 9, 60, 63]);
    assert_eq!(
        thinker("load a 3\nturn right\nturn-by a\nsense a facing\nsense b crowd").mind.registers,
        [5, 0, 0, 0]
    );
}

#[test]
fn a_world_can_wrap_both_ways_and_walls_stop_bots() {
    scene("a").set("wraps", "true").bot(&aimed(27, 7), 100, 0).check(1, "///////.......a");
    let walled = scene("/a").set("walls.drawing", "'''\n#7.\n8.\n8.\n8.\n8.\n8.\n8.\n8.'''");
    assert_eq!(walled.bot(&aimed(27, 0), 100, 0).still().pointer, WALL);
}

#[test]
fn bots_die_of_age_and_can_lie_where_they_fell_until_they_rot() {
    let mortal = scene("a").set("age.max", "5").set("organic.sinks", "false").bot(IDLE, 500, 0);
    mortal.check(4, "a");
    mortal.check(5, "v");
    mortal.check(200, "#");
    mortal.set("organic.lifetime", "16").check(16, "");
}

#[test]
fn a_link_holds_a_bot_and_evens_out_energy_until_either_end_breaks_it() {
    // The parent buds upwards and then walks down; the child idles at the second command.
    let program = [38, 40, 13, 4, 49, 27, 4, 0, 0, 0, 0, 0, 0, 0];
    let linked = scene("/a").set("commands.49", "bud-linked").bot(&program, 700, 0);
    let bots = linked.check(6, "a/a");
    assert!((bots[0].vitals.energy - bots[1].vitals.energy).abs() <= 3);
    linked.clone().set("links.most", "0").check(3, "a///a");
    linked.set("events", "[{ tick = 2, clear.at = [0, 0] }]").check(4, "///a");
}

#[test]
fn days_and_seasons_dim_the_sun_and_come_round() {
    let mut settings = Settings::built_in("pond").unwrap();
    for (key, value) in [("sun.strength", "100"), ("day.length", "8"), ("seasons.length", "32")] {
        settings.set(key, value).unwrap();
    }
    let sun = |ticks| played(settings.clone(), ticks).habitat().strata()[0].sun;
    assert_eq!([0, 4, 8, 16, 20, 32].map(sun), [100, 0, 75, 50, 0, 100]);
}

#[test]
fn a_picture_and_a_drawing_give_the_same_walls() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("map.png");
    let mut encoder = png::Encoder::new(std::fs::File::create(&path).unwrap(), 3, 2);
    encoder.set_color(png::ColorType::Rgba);
    let (dark, light, clear) = ([20, 0, 90, 255], [250, 250, 200, 255], [0; 4]);
    encoder
        .write_header()
        .unwrap()
        .write_image_data(&[dark, light, clear, light, light, dark].concat())
        .unwrap();
    let pictured = meadow(&[("walls.map", &format!("'{}'", path.display()))]);
    assert_eq!(pictured, meadow(&[("walls.drawing", "'''#..\r\n2.#'''")]));
    let world = played(pictured, 0);
    assert_eq!(
        [(0, 0), (69, 8), (69, 0)].map(|at| world.ground().has_wall(at)),
        [true, true, false]
    );
    assert_eq!(world.ground().grass() + world.ground().walls(), 630);
}
