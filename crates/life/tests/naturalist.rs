//! Naming patterns, parting objects, and the census.

use std::collections::BTreeMap;
use std::time::Duration;

use pondlife_io::Shard;
use pondlife_life::{Census, Identity, Kind, LIBRARY, Named, Options, Rule, Surveyors, Universe};

fn options(rule: &str) -> Options {
    Options { rule: Some(rule.parse().unwrap()), memory: Some(1 << 28), ..Options::default() }
}

/// A name, or rows of `O` and `.` with `/` between them.
fn pattern(text: &str, rule: &str) -> Universe {
    let file = Named::spelt_by(text).unwrap_or_else(|_| text.replace('/', "\n"));
    Universe::read(file.as_bytes(), &options(rule)).unwrap()
}

fn identity(universe: &Universe) -> Identity {
    universe.identify(Identity::LIMIT, &mut |_| true).unwrap()
}

fn identify(text: &str) -> Identity {
    identity(&pattern(text, "B3/S23"))
}

fn after(mut universe: Universe, generations: u64) -> Universe {
    universe.advance(&generations.into(), &mut |_| true).unwrap();
    universe
}

/// Built-in patterns, each moved right and down.
fn scene(parts: &[(&str, i64, i64)]) -> Universe {
    let cells = |&(name, dx, dy): &(&str, i64, i64)| {
        pattern(name, "Life").cells().unwrap().into_iter().map(move |(x, y)| (x + dx, y + dy))
    };
    Universe::from_cells(parts.iter().flat_map(cells), &options("Life")).unwrap()
}

fn counts(pairs: &[(&str, u64)]) -> BTreeMap<String, u64> {
    pairs.iter().map(|&(code, count)| (code.to_owned(), count)).collect()
}

fn seen(universe: &Universe) -> (BTreeMap<String, u64>, u64) {
    let (sightings, mut counts) = (universe.sightings(None).unwrap(), BTreeMap::new());
    sightings
        .objects
        .into_iter()
        .for_each(|object| *counts.entry(object.identity.apgcode.unwrap()).or_insert(0) += 1);
    (counts, sightings.unsettled)
}

fn census(rule: &str, shard: Shard, soups: u64, threads: usize) -> Census {
    let (rule, pool): (Rule, _) = (
        rule.parse().unwrap(),
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap(),
    );
    pool.install(|| {
        let (mut census, mut surveyors) =
            (Census::new("pondlife", &rule), Surveyors::new(&rule).unwrap());
        while census.left(shard, soups) > 0 {
            census.advance(&mut surveyors, shard, soups, Duration::from_millis(5));
        }
        census
    })
}

#[test]
fn the_known_answers_are_given() {
    for (name, kind, settles_at, population, gliders) in [
        ("cheshire-cat", Kind::Settles, 7, 4, 0),
        ("r-pentomino", Kind::Settles, 1103, 116, 6),
        ("acorn", Kind::Settles, 5206, 633, 13),
        ("diehard", Kind::DiesOut, 130, 0, 0),
        ("t-tetromino", Kind::Settles, 9, 12, 0),
        ("glider", Kind::Spaceship, 0, 5, 1),
    ] {
        let found = identify(name);
        let got = (
            found.kind,
            found.settles_at,
            found.population,
            found.objects.get("xq4_153").copied().unwrap_or(0),
        );
        assert_eq!(got, (kind, Some(settles_at), Some(population), gliders), "{name}");
    }
    assert_eq!(identify("cheshire-cat").apgcode.unwrap(), "xs4_33");
    assert_eq!(identify("lwss").speed.unwrap(), "c/2 orthogonal");
}

#[test]
fn every_built_in_pattern_is_named_however_it_lies() {
    for named in LIBRARY {
        let turned =
            pattern(named.name, "Life").cells().unwrap().into_iter().map(|(x, y)| (5 - y, x - 70));
        let found = identity(&Universe::from_cells(turned, &options("Life")).unwrap());
        assert!(
            found.name == Some(named.title) && found.kind != Kind::Unknown,
            "{}: {found:?}",
            named.name
        );
    }
    assert_eq!(identity(&after(pattern("gosper-gun", "Life"), 77)).name, Some("Gosper glider gun"));
}

#[test]
fn guns_and_puffers_get_their_own_periods() {
    // One of the smallest patterns that grow without end. It becomes a block-laying switch engine.
    let engine = identify("OOO.O/O..../...OO/.OO.O/O.O.O");
    assert_eq!(engine.name, Some("block-laying switch engine"));
    let [gun, train] = ["gosper-gun", "puffer-train"].map(identify);
    let habits = [engine, gun, train]
        .map(|found| (found.kind, found.period.unwrap(), found.speed.unwrap_or_default()));
    assert_eq!(
        habits,
        [
            (Kind::Puffer, 288, "c/12 diagonal".into()),
            (Kind::Gun, 30, String::new()),
            (Kind::Puffer, 140, "c/2 orthogonal".into())
        ]
    );
}

#[test]
fn what_is_yet_to_collide_has_not_settled() {
    let gap = 900;
    let crash =
        (0..8).map(|lane| identity(&scene(&[("glider", 0, 0), ("block", gap + lane - 3, gap)])));
    assert!(crash.into_iter().all(|found| found.settles_at.unwrap() > 4 * gap as u64 - 30));
    let miss = identity(&scene(&[("glider", 0, 0), ("block", gap + 20, gap)]));
    assert_eq!((miss.kind, miss.settles_at, miss.displacement), (Kind::Settles, Some(0), None));
}

#[test]
fn a_gun_that_will_be_stopped_is_not_said_to_grow_for_ever() {
    // Gliders fly for 6,000 generations before the first meets the eater.
    let fates = (0..14).map(|lane| {
        identity(&scene(&[("gosper-gun", 0, 0), ("OO../O.O./..O./..OO", 1505 + lane, 1500)]))
    });
    let fates: Vec<_> = fates.map(|found| (found.kind, found.period)).collect();
    assert!(
        fates.contains(&(Kind::Settles, Some(30))) && fates.contains(&(Kind::Gun, Some(30))),
        "{fates:?}"
    );
}

#[test]
fn it_does_not_guess() {
    let early = pattern("acorn", "Life").identify(1000, &mut |_| true).unwrap();
    assert_eq!(
        (early.kind, early.settles_at, early.objects.len(), early.generations),
        (Kind::Unknown, None, 0, 1000)
    );
    assert_eq!(
        Census::soup("", 0, &options("Seeds")).unwrap().identify(3000, &mut |_| true).unwrap().kind,
        Kind::Unknown
    );
}

#[test]
fn neighbours_are_parted_unless_they_need_each_other() {
    for (text, code, parts) in [
        ("OO.OO/OO.OO", "xs8_rr", &[("xs4_33", 2)][..]),
        ("OO../O..O/..OO", "xs6_39c", &[("xs6_39c", 1)]),
        ("OO../OO../..../OOOO/O..O", "xs10_32qr", &[("xs10_32qr", 1)]),
        ("traffic-light", "xp2_s01110szw222", &[("xp2_7", 4)]),
        ("beacon", "xp2_318c", &[("xp2_318c", 1)]),
        ("pentadecathlon", "xp15_4r4z4r4", &[("xp15_4r4z4r4", 1)]),
    ] {
        let found = identify(text);
        assert_eq!((found.apgcode.unwrap(), found.objects), (code.to_owned(), counts(parts)));
    }
    // The triple pseudo still life cannot be cut in two, though it can be cut in three.
    let triple = identify("xs32_bd0mk2sgz1785d0mq").objects;
    assert_eq!(triple, counts(&[("xs4_33", 1), ("xs6_bd", 2), ("xs8_32qk", 2)]));
}

/// The other engines have no part in the naturalist's answers.
#[test]
fn soups_end_as_hashlife_says_they_do() {
    for (rule, soups) in
        [("B3/S23", 150), ("B36/S125", 25), ("B368/S245", 25), ("B3/S2-i34q", 25), ("B2/S34H", 25)]
    {
        let (mut total, mut settled) = (BTreeMap::new(), 0);
        for number in 0..soups {
            let soup = || Census::soup("pondlife", number, &options(rule)).unwrap();
            let found = identity(&soup());
            let Some(settles_at) = found.settles_at else { continue };
            let (period, population) =
                (found.period.unwrap_or(1), |generation| after(soup(), generation).population());
            assert_eq!(
                [population(settles_at), population(settles_at + (period << 16))],
                [(); 2].map(|()| found.population.unwrap().into()),
                "{rule} {number}"
            );
            // Started later, it settles that much sooner.
            if let Some(before) = settles_at.checked_sub(1) {
                assert_eq!(identity(&after(soup(), before)).settles_at, Some(1), "{rule} {number}");
            }
            found
                .objects
                .into_iter()
                .for_each(|(code, count)| *total.entry(code).or_insert(0) += count);
            settled += 1;
        }
        assert!(settled >= soups * 9 / 10, "{rule}");
        assert_eq!(census(rule, Shard::default(), soups, 1).objects, total, "{rule}");
    }
}

#[test]
fn a_rule_that_flashes_has_even_periods_from_either_generation() {
    // On a background that flashes, a lone cell becomes a 3 × 3 square and back.
    let flasher = pattern("O", "B0/S");
    let (even, odd) = (identity(&flasher), identity(&after(flasher, 1)));
    assert_eq!((even.kind, even.period, &even.apgcode), (Kind::Oscillator, Some(2), &odd.apgcode));
    assert_eq!(odd.apgcode.unwrap(), "xp2_1");
}

#[test]
fn threads_and_shards_do_not_change_a_census() {
    let whole = census("Life", Shard::default(), 3000, 1);
    assert_eq!(whole, census("Life", Shard::default(), 3000, 3));
    assert_eq!(whole.samples["xs12_330fho"], [2994]);
    let mut merged = Census::new("pondlife", &Rule::default());
    for shard in ["1/3", "2/3", "3/3"] {
        merged.merge(census("Life", shard.parse().unwrap(), 3000, 2)).unwrap();
    }
    assert!(merged.clone().merge(census("Life", "0/3".parse().unwrap(), 9, 1)).is_err());
    assert_eq!(Census { shards: whole.shards.clone(), ..merged }, whole);

    let longest = whole.longest_lived[0];
    assert_eq!(
        identity(&Census::soup("pondlife", longest.soup, &options("Life")).unwrap()).settles_at,
        Some(longest.generations)
    );
}

#[test]
fn soups_that_explode_are_reported() {
    let seeds = census("Seeds", Shard::default(), 3, 2);
    assert_eq!((seeds.soups, seeds.unsettled_soups, seeds.objects.len()), (3, vec![0, 1, 2], 0));
}

#[test]
fn objects_are_seen_in_every_phase_and_beside_turmoil() {
    // A queen bee between two blocks.
    let shuttle = ".........O/.......O.O/......O.O/OO...O..O...........OO/OO....O.O...........OO/.......O.O/.........O";
    let code = identify(shuttle).apgcode.unwrap();
    for generation in 60..90 {
        let board = after(
            scene(&[
                ("pentadecathlon", 0, 0),
                (shuttle, 60, 0),
                ("pulsar", 0, 60),
                ("lwss", 60, 60),
                ("acorn", 200, 200),
            ]),
            generation,
        );
        let (mut objects, unsettled) = seen(&board);
        objects.retain(|code, _| !code.starts_with("xs") && code != "xp2_7");
        let pulsar = identify("pulsar").apgcode.unwrap();
        assert_eq!(
            objects,
            counts(&[("xp15_4r4z4r4", 1), (&code, 1), (&pulsar, 1), ("xq4_6frc", 1)]),
            "{generation}"
        );
        assert!(unsettled > 0);
    }
}

#[test]
fn an_object_across_a_joined_edge_is_one() {
    let corners = [(-5, -5), (4, -5), (-5, 4), (4, 4), (0, -1), (0, 0), (0, 1)];
    let torus = Universe::from_cells(corners, &options("B3/S23:T10,10")).unwrap();
    assert_eq!(seen(&torus), (counts(&[("xs4_33", 1), ("xp2_7", 1)]), 0));
    let found = identity(&torus);
    assert_eq!((found.kind, found.period, found.objects.len()), (Kind::Oscillator, Some(2), 2));
}
