//! What Life's objects are commonly called.

use super::apgcode::shape;
use super::shape::{Orientation, Spot};
use crate::{LIBRARY, Options, Rule, Universe};

/// The still lifes that soups leave most often, commonest first, and then the rest.
const NAMES: &[(&str, &str)] = &[
    ("xs4_33", "block"),
    ("xs6_696", "beehive"),
    ("xs7_2596", "loaf"),
    ("xs5_253", "boat"),
    ("xs6_356", "ship"),
    ("xs4_252", "tub"),
    ("xs8_6996", "pond"),
    ("xs7_25ac", "long boat"),
    ("xs12_g8o653z11", "ship-tie"),
    ("xs6_25a4", "barge"),
    ("xs14_g88m952z121", "half-bakery"),
    ("xs8_69ic", "mango"),
    ("xs7_178c", "eater 1"),
    ("xs8_25ak8", "long barge"),
    ("xs6_39c", "aircraft carrier"),
    ("xs14_69bqic", "paperclip"),
    ("xs8_35ac", "long ship"),
    ("xs9_31ego", "integral sign"),
    ("xs8_3pm", "shillelagh"),
    ("xs10_g8o652z01", "boat-tie"),
    ("xs6_bd", "snake"),
    ("xs14_g88b96z123", "big S"),
    ("xs16_g88m996z1221", "bi-pond"),
    ("xs9_178ko", "trans-boat with tail"),
    ("xs11_g8o652z11", "boat tie ship"),
    ("xs9_4aar", "hat"),
    ("xs10_35ako", "very long ship"),
    ("xs9_25ako", "very long boat"),
    ("xs8_178k8", "tub with tail"),
    ("xs12_raar", "mirrored table"),
    ("xs18_rhe0ehr", "dead spark coil"),
    ("xs8_312ko", "canoe"),
    ("xs16_j1u0696z11", "beehive on dock"),
    ("xs14_6970796", "cis-mirrored bun"),
    ("xs15_354cgc453", "moose antlers"),
    ("xs10_32qr", "block on table"),
    ("xs14_j1u066z11", "block on dock"),
    ("xs16_69egmiczx1", "scorpion"),
    ("xs10_178kk8", "beehive with tail"),
    ("xs17_2ege1ege2", "twin hat"),
    ("xs10_69ar", "loop"),
    ("xs7_3lo", "long snake"),
    ("xs14_69bo8a6", "fourteener"),
    ("xs14_39e0e93", "cis-mirrored bookend"),
    ("xs9_178kc", "cis-boat with tail"),
    ("xs14_6is079c", "cis-rotated bookend"),
    ("xs11_g0s453z11", "elevener"),
    ("xs20_3lkkl3z32w23", "mirrored dock"),
    ("xs12_330f96", "block on cap"),
    ("xs11_ggm952z1", "trans-loaf with tail"),
    ("xs10_358gkc", "cis-shillelagh"),
    ("xs14_69e0eic", "trans-mirrored bun"),
    ("xs12_330fho", "trans-block on long bookend"),
    ("xs10_g0s252z11", "tub with nine"),
    ("xs10_0drz32", "broken snake"),
    ("xs14_39e0eic", "trans-bookend and bun"),
    ("xs12_178c453", "eater head siamese eater tail"),
    ("xs12_178br", "block on cover"),
    ("xs15_j1u06a4z11", "cis-boat on dock"),
    ("xs12_3hu066", "cis-block on long bookend"),
    ("xs8_rr", "bi-block"),
    ("xp2_7", "blinker"),
    ("xp2_7e", "toad"),
    ("xp2_318c", "beacon"),
    ("xp2_2a54", "clock"),
    ("xp2_31ago", "bipole"),
    ("xp2_0g0k053z32", "quadpole"),
    ("xp2_rhewehr", "spark coil"),
    ("xp2_s01110szw222", "traffic light"),
    ("xp3_co9nas0san9oczgoldlo0oldlogz1047210127401", "pulsar"),
    ("xp4_37bkic", "mold"),
    ("xp8_gk2gb3z11", "figure eight"),
    ("xp15_4r4z4r4", "pentadecathlon"),
    ("xq4_153", "glider"),
    ("xq4_6frc", "lightweight spaceship"),
    ("xq4_27dee6", "middleweight spaceship"),
    ("xq4_27deee6", "heavyweight spaceship"),
    ("yl30_1_5_74055a5f5e513fd2e62fb8d6117d3f03", "Gosper glider gun"),
    ("yl144_1_16_afb5f3db909e60548f086e22ee3353ac", "block-laying switch engine"),
    ("yl384_1_59_7aeb1999980c43b4945fb7fcdb023326", "glider-producing switch engine"),
];

/// The common name of the object with a code. Objects have names only under Life.
pub fn name_of(code: &str, rule: &Rule) -> Option<&'static str> {
    NAMES.iter().find(|(known, _)| *known == code).filter(|_| rule.is_life()).map(|&(_, name)| name)
}

/// The code of the object whose name passes a test.
pub(crate) fn code_named(is_it: impl Fn(&str) -> bool) -> Option<&'static str> {
    NAMES.iter().find(|(code, name)| code.starts_with('x') && is_it(name)).map(|&(code, _)| code)
}

/// The name of the built-in pattern that these cells are, in any orientation.
pub(super) fn name_of_shape(cells: &[Spot], rule: &Rule) -> Option<&'static str> {
    let orientations: Vec<_> = Orientation::all().collect();
    let options = Options { memory: Some(1 << 24), ..Options::default() };
    let is_it = |named: &&crate::Named| {
        let own = Universe::read(named.file().as_bytes(), &options)
            .and_then(|pattern| pattern.cells())
            .unwrap_or_default();
        let own: Vec<_> = own.into_iter().map(|(x, y)| Spot::new(x as i32, y as i32)).collect();
        own.len() == cells.len()
            && shape([&own], &orientations) == shape([&cells.to_vec()], &orientations)
    };
    LIBRARY.iter().filter(|_| rule.is_life()).find(is_it).map(|named| named.title)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_code_is_that_of_the_object_that_it_spells() {
        for &(code, name) in NAMES.iter().filter(|(code, _)| code.starts_with('x')) {
            let universe = Universe::read(code.as_bytes(), &Options::default()).unwrap();
            let identity = universe.identify(100, &mut |_| true).unwrap();
            assert_eq!((identity.apgcode.as_deref(), identity.name), (Some(code), Some(name)));
        }
    }
}
