//! Strokes of the brush.

use super::*;

#[track_caller]
fn check(stroke: &str, before: &'static str, after: &str) {
    let event = format!("[{{ tick = 1, {stroke} }}]");
    scene(before).bot(IDLE, 500, 0).set("events", &event).check(1, after);
}

#[test]
fn killing_leaves_matter_and_clearing_leaves_nothing() {
    check("kill = { at = [0, 0], to = [2, 0] }", "a#.a", "v#.a");
    check("clear = { at = [0, 0], to = [2, 0] }", "a#.a", "...a");
}

#[test]
fn placing_replaces_what_was_there_in_a_disc_that_wraps_and_stops_at_walls() {
    let genome = "genome = '0 0 0 0 0 0 0 0\\nfill 23'".replace('\'', "\"");
    check(
        &format!("place = {{ at = [0, 0], radius = 2, {genome} }}"),
        "#",
        "aaa...aa/aaa...aa/aa.....a",
    );
    check(&format!("place = {{ at = [1, 1], to = [5, 3], {genome} }}"), "", "/.a/..aa/....aa");
}
