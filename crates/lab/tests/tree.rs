//! The family tree: the same on any engine, true to the bots, and whole after a save.

use std::collections::{BTreeMap, HashMap};
use std::io::Cursor;

use pondlife_bots::{
    Bot, Change, Engine, Fast, Genome, Occupant, Origin, Paint, Plain, Settings, Size, Stroke,
    World,
};
use pondlife_lab::Study;
use proptest::prelude::*;

fn settings(name: &str, changes: &[(&str, &str)]) -> Settings {
    let mut settings = Settings::built_in(name).unwrap();
    settings.resize(Size::new(45, 26).unwrap());
    changes.iter().for_each(|(key, value)| settings.set(key, value).unwrap());
    settings
}

fn planted<E: Engine>(world: World<E>, persistence: u64) -> Study<E> {
    let mut study = Study::new(world);
    study.keep_tree(Some(persistence)).unwrap();
    study
}

fn play<E: Engine>(study: &mut Study<E>, ticks: u64) {
    (0..ticks).for_each(|_| _ = study.step());
}

fn saved<E: Engine>(study: &Study<E>) -> Vec<u8> {
    let mut file = Vec::new();
    study.save(&mut file).unwrap();
    file
}

/// The rows of the CSV, by column.
fn table<E: Engine>(study: &Study<E>) -> Vec<HashMap<String, String>> {
    let mut file = Vec::new();
    study.tree().unwrap().write_csv(&mut file).unwrap();
    let text = String::from_utf8(file).unwrap();
    let mut lines = text.lines().map(|line| line.split(',').map(str::to_owned));
    let header = lines.next().unwrap();
    lines.map(|line| header.clone().zip(line).collect()).collect()
}

/// Busy little worlds, in which genomes change in every way that they can.
fn busy() -> impl Strategy<Value = Settings> {
    let tampering = prop::sample::select(vec!["jump", "infect", "mutate"]);
    (prop::sample::select(vec!["pond", "classic", "meadow"]), tampering).prop_map(|(name, command)| {
        let breeder = "{ genome = [23, 41, 50, 0, 1, 1, 1, 1, 1, 28, 0, 54, 54, 54, 54, 54], fill = 23, count = 60 }";
        let founders = format!("[{breeder}, {{ genome = 'random', count = 200 }}]");
        let changes = [("founders", &founders[..]), ("commands.50", command), ("sun.strength", "90"), ("bud.cost", "10"), ("mutation.rate", "0.6")];
        settings(name, &changes)
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 40,
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn neither_engine_nor_threads_nor_a_save_changes_it_and_it_changes_nothing(settings in busy(), seed: u64, threads in 1..4usize) {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            let mut fast = planted(World::<Fast>::new(settings.clone(), seed).unwrap(), 30);
            let mut plain = planted(World::<Plain>::new(settings.clone(), seed).unwrap(), 30);
            let mut unwatched: World = World::new(settings, seed).unwrap();
            let brush = |paint| Change::brush(paint, Stroke::new([3, 3], [20, 9], 2).unwrap());
            let plant = Paint::Place(Genome::new(&[], 23).unwrap());
            for change in [Change::FLARE, brush(plant), brush(Paint::Kill), brush(Paint::Wall), Change::FLARE] {
                play(&mut fast, 45);
                play(&mut plain, 45);
                (0..45).for_each(|_| _ = unwatched.step());
                fast.intervene(change.clone());
                plain.intervene(change.clone());
                unwatched.intervene(change);
                assert!(saved(&fast) == saved(&plain));
                assert_eq!(fast.world().state_hash(), unwatched.state_hash());
                assert_true_to_the_bots(&fast);
                fast = Study::load(Cursor::new(saved(&fast))).unwrap();
            }
        });
    }
}

fn assert_true_to_the_bots(study: &Study) {
    let (rows, world) = (table(study), study.world());
    let number = |row: &HashMap<String, String>, column: &str| row[column].parse::<u64>().unwrap();
    let (mut listed, mut living) = (BTreeMap::new(), BTreeMap::new());
    for (id, row) in (0..).zip(&rows) {
        assert_eq!(number(row, "id"), id);
        let bots = number(row, "num_orgs");
        assert_eq!(row["destruction_time"] == "inf", bots > 0);
        assert!(bots > 0 || number(row, "num_offspring") > 0, "a dead branch is left");
        if bots > 0 {
            *listed.entry(row["genome"].clone()).or_insert(0) += bots;
        }
        if let Ok(parent) = row["ancestor_list"].trim_matches(['[', ']']).parse::<usize>() {
            let (parent, born) = (&rows[..id as usize][parent], number(row, "origin_time"));
            let changes = parent["genome"]
                .split(' ')
                .zip(row["genome"].split(' '))
                .filter(|(a, b)| a != b)
                .count();
            assert!(changes == 1 || row["origin"] == "flare" && changes > 1);
            assert!(
                number(parent, "origin_time") <= born
                    && parent["destruction_time"].parse::<f64>().unwrap() >= born as f64
            );
        }
    }
    for (cell, genome) in world.occupants().filter_map(|(cell, held)| Some((cell, held.genome()?)))
    {
        *living.entry(genome.to_string()).or_insert(0) += 1;
        let lineage = study.tree().unwrap().lineage(world.strain(cell).unwrap());
        let mut genes = lineage[0].genome.genes().to_vec();
        lineage.iter().flat_map(|step| &step.changes).for_each(|&[at, old, new]| {
            assert_eq!(std::mem::replace(&mut genes[usize::from(at)], new), old)
        });
        assert_eq!((lineage[0].origin, &genes[..]), (Origin::Founder, genome.genes()));
    }
    assert_eq!(listed, living);
}

#[test]
fn an_attack_on_a_genome_is_a_branch_of_the_victims() {
    let settings = settings("pond", &[("commands.50", "infect"), ("tamper.changes", "5")]);
    let (attacker, victim) = (Genome::new(&[50, 2], 0).unwrap(), Genome::new(&[], 23).unwrap());
    let bots = [(0, &attacker), (1, &victim)]
        .map(|(cell, genome)| (cell, Occupant::Bot(Bot::founder(500, 0, 0), genome)));
    let mut study: Study = planted(World::staged(settings, 1, 0, bots).unwrap(), 100);
    study.step();
    let lineage = study.tree().unwrap().lineage(study.world().strain(1).unwrap());
    let steps: Vec<_> = lineage.iter().map(|step| (step.origin, step.tick)).collect();
    assert_eq!(
        (steps, lineage[0].genome),
        (vec![(Origin::Founder, 0), (Origin::Infection, 1)], victim)
    );
    let mut newick = Vec::new();
    study.tree().unwrap().write_newick(&mut newick).unwrap();
    assert_eq!(newick, b"(0:0,(2:1)1:0);\n");
}

#[test]
fn memory_follows_the_living_and_the_plot_keeps_the_extinct() {
    let churner = "[{ genome = [23, 41, 28, 0, 60, 60, 60, 60, 60], fill = 23, count = 100 }]";
    let changes = [
        ("founders", churner),
        ("sun.strength", "400"),
        ("sun.reach", "1"),
        ("bud.cost", "0"),
        ("organic.lifetime", "20"),
        ("age.max", "30"),
    ];
    let mut study: Study = planted(World::new(settings("pond", &changes), 1).unwrap(), 1000);
    play(&mut study, 20_000);
    let (tree, population) = (study.tree().unwrap(), study.world().population() as f64);
    assert!(population > 100.0 && tree.arisen() > 2 * tree.held() as u64);
    assert!(tree.arisen() > 20 * table(&study).len() as u64);

    let muller = tree.muller();
    assert!((3..=48).contains(&muller.clades.len()) && muller.ticks.len() <= 129);
    for clade in &muller.clades {
        let has = tree.clade(clade.serial);
        let members = study
            .world()
            .occupants()
            .filter_map(|(cell, _)| study.world().strain(cell))
            .filter(|&strain| has(strain));
        assert_eq!(members.count() as u64, clade.bots);
        assert!(
            (clade.shares.last().unwrap() - clade.bots as f64 / population).abs()
                <= 1.0 / 200.0 + 1e-9
        );
        assert!(
            clade
                .floor
                .iter()
                .zip(&clade.shares)
                .all(|(floor, share)| *floor >= 0.0 && floor + share < 1.0 + 1e-9)
        );
    }

    study.intervene(Change::brush(Paint::Kill, Stroke::new([20, 12], [20, 12], 40).unwrap()));
    let after = study.tree().unwrap().muller();
    assert!(table(&study).is_empty() && after.clades.iter().all(|clade| clade.bots == 0));
    assert!(after.clades[0].shares[5] > 0.99);
}

#[test]
fn modes_counts_only_what_persists_and_only_by_what_is_read() {
    let idler = |first, unread| Genome::new(&[first, 63, unread], 0).unwrap();
    // The first two differ only in a cell that is never read. The last starves before tick 10.
    let genomes = [idler(23, 0), idler(23, 5), idler(47, 0), idler(41, 0)];
    let bots = [(0, 900), (1, 900), (2, 900), (2, 900), (3, 10)];
    let bots = (0..).step_by(3).zip(bots).map(|(cell, (genome, energy))| {
        (cell, Occupant::Bot(Bot::founder(energy, 0, 0), &genomes[genome]))
    });
    let mut study: Study =
        planted(World::staged(settings("pond", &[("sun.strength", "3")]), 1, 0, bots).unwrap(), 10);
    let place =
        |genome| Change::brush(Paint::Place(genome), Stroke::new([30, 0], [30, 0], 0).unwrap());
    let newcomer = Genome::new(&[23, 23, 62], 0).unwrap();
    for change in [
        place(newcomer),
        place(genomes[0]),
        place(genomes[0]),
        place(newcomer),
        Change::seed(1),
        Change::seed(1),
    ] {
        play(&mut study, 5);
        if study.world().tick() != 15 {
            study.intervene(change);
        }
        play(&mut study, 5);
    }
    let rows = study.tree().unwrap().modes(study.world().habitat().rules());
    let rows: Vec<_> = rows.iter().map(|row| (row.tick, row.persistent, row.measures())).collect();
    let three = 1.521928;
    assert_eq!(
        rows,
        [
            (0, 2, [2.0, 2.0, 2.0, 1.0]),
            (10, 3, [1.0, 1.0, 3.0, three]),
            // The newcomer was replaced at 25, and its replacement at 35.
            (20, 2, [0.0, 0.0, 2.0, 1.0]),
            (30, 2, [0.0, 0.0, 2.0, 1.0]),
            (40, 3, [1.0, 0.0, 3.0, three]),
            (50, 3, [0.0, 0.0, 3.0, three]),
        ]
    );
}

#[test]
fn a_tree_that_is_damaged_under_a_good_checksum_is_refused_or_sound() {
    let mut study: Study =
        planted(World::new(settings("pond", &[("sun.strength", "90")]), 1).unwrap(), 30);
    play(&mut study, 70);
    let mut annex = Vec::new();
    std::io::Read::read_to_end(
        &mut World::<Fast>::load_with_annex(Cursor::new(saved(&study))).unwrap().1,
        &mut annex,
    )
    .unwrap();
    let mut refused = 0;
    for (index, flip) in (0..annex.len()).step_by(3).zip([1, 0x80, 0x7f, 8].into_iter().cycle()) {
        let (mut file, mut annex) = (Vec::new(), annex.clone());
        annex[index] ^= flip;
        study.world().save_with(&mut file, |out| Ok(out.write_all(&annex)?)).unwrap();
        let Ok(mut loaded) = Study::<Fast>::load(Cursor::new(file)) else {
            refused += 1;
            continue;
        };
        play(&mut loaded, 31);
        loaded
            .tree()
            .inspect(|tree| _ = (tree.muller(), tree.write_newick(Vec::new()), table(&loaded)));
    }
    assert!(refused > 100);
}
