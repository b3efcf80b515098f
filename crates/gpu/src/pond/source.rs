//! The pond's shader, completed from the Rust tables, and the numbers that it is given each tick.

use std::mem::offset_of;

use pondlife_bots::card::{Dice, Purpose, Sight};
use pondlife_bots::{Command, Death, Direction, Food, GENES, Habitat, Tally};

use super::{GROUP, cell};

const COMMANDS: &str = include_str!("commands.wgsl");

/// A row has its own [`Tally`], in words.
pub(super) const TALLY_WORDS: usize = size_of::<Tally>() / 8;

/// Declares the shader's `Rules` and fills it in, from one list.
macro_rules! rules {
    (|$habitat:ident, $rules:ident, $dice:ident, $parity:ident|
        amounts: $($amount:ident),*; counts: $($count:ident),*; shares: $($share:ident),*;
        $($other:ident = $value:expr;)*) => {
        const RULES: &str = concat!(
            "struct Rules {",
            $(stringify!($amount), ": i32,",)*
            $(stringify!($count), ": u32,",)*
            $(stringify!($share), ": u32,",)*
            $(stringify!($other), ": u32,",)*
            "}\n",
        );

        /// The shader's `Rules` for a tick.
        pub(super) fn rules($habitat: &Habitat, $dice: Dice, $parity: u32) -> Vec<u32> {
            let $rules = $habitat.rules();
            vec![
                $($rules.$amount as u32,)*
                $($rules.$count.into(),)*
                $($rules.$share.scaled(),)*
                $($value,)*
            ]
        }
    };
}

rules! {
    |habitat, rules, dice, parity|
    amounts: minerals_max, minerals_digest, minerals_energy, energy_max, energy_upkeep,
        genome_threshold_step, bud_cost, bud_least, eat_cost, eat_organic, eat_meat, eat_armour;
    counts: slice_above, genome_commands_per_turn, genome_kin_difference, mutation_changes, organic_sinks;
    shares: bud_child_share, eat_victim_share, share_portion, give_portion;
    bud_kept_share = rules.bud_child_share.rest().scaled();
    mutation_odds = rules.mutation_rate.odds() as u32;
    is_mutation_certain = (rules.mutation_rate.odds() >> 32) as u32;
    rot_odds = rules.rot_odds(dice.tick()) as u32;
    is_rot_certain = (rules.rot_odds(dice.tick()) >> 32) as u32;
    width = habitat.size().width();
    depth = habitat.depth_of(0).1;
    tick = dice.tick() as u32;
    first_key = dice.keys()[0];
    second_key = dice.keys()[1];
    parity = parity;
}

/// The whole shader.
pub(super) fn source() -> String {
    let parts = [
        include_str!("dice.wgsl"),
        include_str!("diet.wgsl"),
        include_str!("window.wgsl"),
        include_str!("turn.wgsl"),
    ];
    [RULES, &constants(), &table(), COMMANDS, &parts.concat()].concat()
}

fn constants() -> String {
    let steps = |axis: fn((i32, i32)) -> i32| {
        let step = |way: Direction| ((axis(way.offset()) + 1) as u32) << (2 * way.number());
        Direction::clockwise_from(0).map(step).sum()
    };
    let word = |offset: usize| offset as u32 / 8;
    let plain = [
        ("GROUP", GROUP),
        ("GENES", GENES as u32),
        ("EMPTY", cell::EMPTY),
        ("WALL", cell::WALL),
        ("RESTING", cell::RESTING),
        ("SINKING", cell::SINKING),
        ("BOT", cell::BOT),
        ("KINDS", cell::KINDS),
        ("PARITY", cell::PARITY),
        ("FOOD_BITS", cell::FOOD_BITS),
        ("DOWN", Direction::DOWN.number().into()),
        ("NOWHERE", 8),
        ("STEPS_RIGHT", steps(|(right, _)| right)),
        ("STEPS_DOWN", steps(|(_, down)| down)),
        ("PURPOSE_CHILD_FACING", Purpose::ChildFacing as u32),
        ("PURPOSE_IS_MUTANT", Purpose::IsMutant as u32),
        ("PURPOSE_MUTATION", Purpose::Mutation as u32),
        ("PURPOSE_ROT", Purpose::Rot as u32),
        ("TALLY_WORDS", TALLY_WORDS as u32),
        // No bot is placed during a tick, so that word is free.
        ("TALLY_TURNS", word(offset_of!(Tally, placed))),
        ("TALLY_BIRTHS", word(offset_of!(Tally, births))),
        ("TALLY_MUTANTS", word(offset_of!(Tally, mutants))),
        ("TALLY_DEATHS", word(offset_of!(Tally, deaths))),
        ("TALLY_GAINS", word(offset_of!(Tally, gains))),
    ];
    let lists = [
        ("FOOD", &Food::ALL.map(Food::name)[..]),
        ("DEATH", &Death::ALL.map(Death::name)),
        ("SIGHT", &Sight::NAMES),
    ];
    let listed = lists.into_iter().flat_map(|(list, names)| {
        names
            .iter()
            .zip(0..)
            .map(move |(name, number)| (format!("{list}_{}", name.to_uppercase()), number))
    });
    let all = plain.into_iter().map(|(name, number)| (name.to_owned(), number)).chain(listed);
    all.map(|(name, number)| format!("const {name} = {number}u;\n")).collect()
}

/// The function that is a command's shader half, if it has one. Those that differ only in where
/// their direction is counted from have the same.
fn half(command: Command) -> Option<String> {
    let name = command.name().trim_end_matches('?').trim_end_matches("-absolute").replace('-', "_");
    Some(format!("command_{name}")).filter(|name| COMMANDS.contains(&format!("fn {name}(")))
}

/// `ends_turn`; `think`, for the commands that do not; and `act`, for those that do.
fn table() -> String {
    let playable = || Command::ALL.iter().filter_map(|&command| Some((command, half(command)?)));
    let set = |has: fn(Command) -> bool| {
        playable().map(|(command, _)| u32::from(has(command)) << command as u32).sum::<u32>()
    };
    let cases = |ends_turn: bool| {
        let commands: Vec<_> =
            playable().filter(|(command, _)| command.ends_turn() == ends_turn).collect();
        let case = |twins: &[(Command, String)]| {
            let numbers: Vec<_> =
                twins.iter().map(|&(command, _)| format!("{}u", command as u32)).collect();
            let argument = if twins[0].0.aims() { "aims_from_up(command)" } else { "" };
            format!("case {}: {{ return {}({argument}); }}\n", numbers.join(", "), twins[0].1)
        };
        commands.chunk_by(|a, b| a.1 == b.1).map(case).collect::<String>()
    };
    format!(
        "fn ends_turn(command: u32) -> bool {{ return (({}u >> command) & 1u) != 0u; }}
        fn aims_from_up(command: u32) -> bool {{ return (({}u >> command) & 1u) != 0u; }}
        fn think(command: u32) -> u32 {{ switch command {{ {} default: {{ return 0u; }} }} }}
        fn act(command: u32) -> u32 {{ switch command {{ {} default: {{ return 0u; }} }} }}\n",
        set(Command::ends_turn),
        set(Command::aims_from_up),
        cases(false),
        cases(true),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A world with a rich command is refused.
    #[test]
    fn every_command_has_a_shader_half_or_a_refusal() {
        for &command in Command::ALL {
            assert_ne!(half(command).is_some(), command.is_rich(), "{}", command.name());
        }
    }
}
