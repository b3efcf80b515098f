//! A follower tells the truth about its bot.

use pondlife_bots::{
    Bot, Change, Death, Genome, Occupant, Paint, Settings, Size, Stroke, Vitals, World,
};
use pondlife_lab::{Follower, varieties};

/// Bots side by side from (1, 1) of a small pond, each with a program, energy and minerals.
fn row(bots: &[(&str, i16, i16)], settings: &[(&str, &str)]) -> World {
    let mut all = Settings::built_in("pond").unwrap();
    all.resize(Size::new(8, 8).unwrap());
    settings.iter().for_each(|(key, value)| all.set(key, value).unwrap());
    let genome = |text| Genome::assemble(&format!("{text}\nfill 0"), all.rules()).unwrap();
    let genomes: Vec<_> = bots.iter().map(|bot| genome(bot.0)).collect();
    let bots =
        (9..).zip(bots.iter().zip(&genomes)).map(|(cell, (&(_, energy, minerals), genome))| {
            (cell, Occupant::Bot(Bot::founder(energy, minerals, 0), genome))
        });
    World::staged(all, 1, 0, bots).unwrap()
}

fn end_of(mut world: World) -> (Death, u64) {
    let mut follower = Follower::new(&world, 9).unwrap();
    while follower.next.is_ok() {
        world.step();
        follower.update(&world).unwrap();
    }
    (follower.next.unwrap_err(), follower.tick)
}

#[test]
fn each_kind_of_death_is_told() {
    let (bite_left, bite_right) = ("eat-absolute left else->0", "eat-absolute right else->0");
    assert_eq!(end_of(row(&[("0", 7, 0)], &[])), (Death::Starved, 3));
    assert_eq!(end_of(row(&[("0", 500, 0)], &[("age.max", "4")])), (Death::Aged, 4));
    assert_eq!(end_of(row(&[("bud", 100, 0)], &[])), (Death::Spent, 1));
    assert_eq!(end_of(row(&[(bite_right, 50, 0), ("0", 50, 900)], &[])), (Death::Repelled, 1));
    let hunt = [("0", 500, 0), (bite_left, 500, 0)];
    assert_eq!(end_of(row(&hunt, &[])), (Death::Eaten, 1));
    assert_eq!(end_of(row(&hunt, &[("genome.kin_difference", "64")])), (Death::Cannibalised, 1));
    let mut crowd = row(&[("0", 1000, 0)], &[]);
    for (from, to) in [([0, 0], [2, 0]), ([0, 2], [2, 2]), ([0, 1], [0, 1]), ([2, 1], [2, 1])] {
        let idler = Paint::Place(Genome::new(&[], 0).unwrap());
        crowd.intervene(Change::brush(idler, Stroke::new(from, to, 0).unwrap()));
    }
    assert_eq!(end_of(crowd), (Death::Crowded, 1));
}

#[test]
fn a_bot_that_a_brush_replaces_is_not_mistaken_for_the_newcomer() {
    let mut world = row(&[("0", 500, 0)], &[]);
    world.step();
    let mut follower = Follower::new(&world, 9).unwrap();
    let twin = Paint::Place(follower.genome);
    world.intervene(Change::brush(twin, Stroke::new([1, 1], [1, 1], 0).unwrap()));
    follower.update(&world).unwrap();
    assert_eq!(follower.next, Err(Death::Brushed));
}

#[test]
fn what_is_foreseen_from_a_patch_is_what_the_whole_world_then_does() {
    for (order, width, height) in
        [("lattice", 131, 50), ("lattice", 90, 31), ("chain", 30, 20), ("torus", 122, 41)]
    {
        let mut settings = Settings::built_in("pond").unwrap();
        settings.resize(Size::new(width, height).unwrap());
        let (key, value) = if order == "torus" { ("wraps", "true") } else { ("order", order) };
        settings.set(key, value).unwrap();
        let clan = |program: &str| {
            format!(
                "{{ genome = '''{program}\nfill 0''', count = {}, energy = 800 }}",
                width * height / 5
            )
        };
        let clans = [
            clan("step right\neat ahead\nturn left\nbud\nlook ahead else->0"),
            clan("share behind\nstep ahead-left\neat left\nturn right\nlook ahead else->0"),
            clan("look ahead stranger->9 else->7\n7: turn right\ngive ahead\nstep ahead else->0"),
        ];
        settings.set("founders", &format!("[{}]", clans.join(","))).unwrap();
        let mut world: World = World::new(settings, 5).unwrap();
        let (mut deaths, mut moves) = (0, 0);
        for _ in 0..6 {
            let bots = world.occupants().filter(|(_, held)| held.genome().is_some());
            let turns: Vec<_> = (bots.step_by(3))
                .map(|(cell, held)| {
                    (cell, held.genome().unwrap().to_genome(), world.foresee(cell).unwrap())
                })
                .collect();
            world.step();
            for (cell, genome, turn) in turns {
                moves += u32::from(turn.cell != cell);
                if turn.death.is_some() {
                    deaths += 1;
                    continue;
                }
                let Some(Occupant::Bot(bot, found)) = world.get(turn.cell) else {
                    panic!("{order}: the bot from {cell} is not where {turn:?} says");
                };
                assert_eq!(*found, *genome);
                let course = |vitals: Vitals| (vitals.pointer, vitals.facing);
                turn.steps
                    .last()
                    .inspect(|step| assert_eq!(course(step.after), course(bot.vitals)));
            }
        }
        assert!(deaths > 20 && moves > 20, "{order}: {deaths} deaths, {moves} moves");
    }
}

#[test]
fn a_rehearsal_finds_the_cells_that_run_and_the_commonest_genome_is_found() {
    let program = "surrounded? yes->20 no->3\nphotosynthesise\njump 0\n20: digest";
    let world = row(&[("0", 9, 0), (program, 100, 0), (program, 100, 0)], &[]);
    assert_eq!(varieties(&world, 1, false).pop().map(|most| most.cell), Some(11));
    let runs = Follower::new(&world, 10).unwrap().runs;
    assert_eq!((0..64).filter(|&cell| runs[cell] > 0).collect::<Vec<_>>(), [0, 3, 4]);
}
