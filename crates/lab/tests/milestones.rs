//! Each milestone, on a world built to have it and on one built not to.

use pondlife_bots::{Change, Paint, Settings, Size, Stroke, World};
use pondlife_lab::{Landmark, Milestone, Study};

/// A world with no mutation, in which only the brush puts bots.
fn study(changes: &[(&str, &str)]) -> Study {
    let mut settings = Settings::built_in("pond").unwrap();
    settings.resize(Size::new(64, 48).unwrap());
    for (key, value) in [("mutation.rate", "0"), ("founders", "[]")].iter().chain(changes) {
        settings.set(key, value).unwrap();
    }
    Study::new(World::new(settings, 1).unwrap())
}

fn paint(study: &mut Study, paint: Paint, [x, y]: [i32; 2], radius: u32) {
    study.intervene(Change::brush(paint, Stroke::new([x, y], [x, y], radius).unwrap()));
}

fn place(study: &mut Study, program: &str, at: [i32; 2], radius: u32) {
    let genome = pondlife_bots::Genome::assemble(program, study.world().habitat().rules()).unwrap();
    paint(study, Paint::Place(genome), at, radius);
}

fn after(study: &mut Study, ticks: u64, kind: Landmark) -> Option<Milestone> {
    (0..ticks).for_each(|_| _ = study.step());
    study.milestones().into_iter().find(|milestone| milestone.kind == kind)
}

#[track_caller]
fn assert_at(milestone: Option<Milestone>, tick: u64, [x, y]: [u32; 2], within: u32) {
    let Some(Milestone { tick: seen, at: Some(at), .. }) = milestone else {
        panic!("{milestone:?}")
    };
    assert!(seen == tick && at.0.abs_diff(x).max(at.1.abs_diff(y)) <= within, "{milestone:?}");
}

/// Bots live for ever on what they have.
const FREE: [(&str, &str); 3] =
    [("energy.upkeep", "0"), ("eat.cost", "0"), ("organic.sinks", "false")];
const IDLE: &str = "a: jump a\nfill 0";
const OTHER_IDLE: &str = "a: jump a\nfill 1";
const BITER: &str =
    "a: eat-absolute right empty->b organic->b stranger->b kin->b wall->b\nb: jump b\nfill 0";

#[test]
fn a_scavenger_needs_a_corpse_and_a_predator_a_victim() {
    for is_dead in [true, false] {
        let mut study = study(&FREE);
        place(&mut study, IDLE, [41, 20], 0);
        after(&mut study, 150, Landmark::Stasis);
        if is_dead {
            paint(&mut study, Paint::Kill, [41, 20], 0);
        }
        place(&mut study, BITER, [40, 20], 0);
        let (had, lacked) = (Landmark::FirstScavenger, Landmark::FirstPredator);
        let (had, lacked) = if is_dead { (had, lacked) } else { (lacked, had) };
        assert_at(after(&mut study, 500, had), 200, [40, 20], 0);
        assert_eq!(after(&mut study, 0, lacked), None);
    }
}

#[test]
fn the_depths_are_settled_by_bots_that_last_there() {
    let settle = |richness| {
        let mut study = study(&[("minerals.richness", richness), ("minerals.energy", "3")]);
        place(&mut study, "fill digest", [20, 28], 4);
        after(&mut study, 1500, Landmark::DepthsSettled)
    };
    assert_at(settle("1"), 0, [20, 28], 4);
    // These are there for a while too, until they starve.
    assert_eq!(settle("0"), None);
}

#[test]
fn colonies_must_be_strangers() {
    let found = |other| {
        let mut study = study(&FREE);
        place(&mut study, IDLE, [12, 12], 8);
        after(&mut study, 250, Landmark::ColoniesFormed);
        place(&mut study, other, [44, 12], 7);
        after(&mut study, 1500, Landmark::ColoniesFormed)
    };
    assert_at(found(OTHER_IDLE), 300, [12, 12], 8);
    assert_eq!(found(IDLE), None);
}

#[test]
fn a_parasite_has_no_other_food() {
    let host = "a: photosynthesise\nshare-absolute right empty->a organic->a stranger->a kin->a wall->a\nfill 0";
    let feed = |guest| {
        let mut study = study(&[("sun.strength", "13")]);
        place(&mut study, host, [10, 0], 0);
        place(&mut study, guest, [11, 0], 0);
        after(&mut study, 800, Landmark::Parasites)
    };
    // It cannot be told from a bot that lives on its savings until tick 334.
    assert_at(feed(IDLE), 400, [11, 0], 0);
    let part_timer = "a: energy? 40 yes->b no->a\nb: photosynthesise\njump a\nfill 0";
    assert_eq!(feed(part_timer), None);
}

#[test]
fn a_mass_extinction_takes_half_and_a_recovery_brings_nine_tenths_back() {
    let history = |killed, restored| {
        let mut study = study(&FREE);
        place(&mut study, IDLE, [30, 20], 10);
        after(&mut study, 230, Landmark::Stasis);
        paint(&mut study, Paint::Kill, [30, 20], killed);
        let extinction = after(&mut study, 40, Landmark::MassExtinction);
        place(&mut study, IDLE, [30, 20], restored);
        (extinction, after(&mut study, 500, Landmark::Recovery).map(|recovery| recovery.tick))
    };
    assert_at(history(8, 8).0, 230, [30, 20], 8);
    assert_eq!([history(8, 8).1, history(8, 5).1], [Some(270), None]);
    assert_eq!(history(6, 6), (None, None));
}

#[test]
fn stasis_is_ten_thousand_ticks_alike() {
    let watch = |growth| {
        let mut study = study(&FREE);
        place(&mut study, IDLE, [12, 12], 8);
        for spell in 0..4 {
            after(&mut study, 6000, Landmark::Stasis);
            place(&mut study, IDLE, [8 + 12 * spell, 36], growth);
        }
        after(&mut study, 0, Landmark::Stasis).map(|stasis| stasis.tick)
    };
    assert_eq!([watch(0), watch(3)], [Some(0), None]);
    assert_eq!(after(&mut study(&[]), 12_000, Landmark::Stasis), None);
}
