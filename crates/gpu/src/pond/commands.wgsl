// `commands/body.rs`. Each command has a function of its own name, which `source.rs` looks for. It
// returns how far the pointer moves, and one whose direction may be counted from up is told if it is.

struct Probe { direction: u32, sight: u32, branch: u32 }

fn aim(is_from_up: bool) -> u32 {
    return (select(me.facing, 0u, is_from_up) + gene(1u)) % 8u;
}

fn probe(is_from_up: bool) -> Probe {
    let direction = aim(is_from_up);
    let sight = see(direction);
    return Probe(direction, sight, gene(2u + sight));
}

fn answer(first: u32, yes: bool) -> u32 {
    return gene(first + u32(!yes));
}

fn is_below(amount: i32) -> u32 {
    return answer(2u, amount < i32(gene(1u)) * rules.genome_threshold_step);
}

fn command_jump() -> u32 {
    return gene(0u);
}

fn command_turn(is_from_up: bool) -> u32 {
    me.facing = aim(is_from_up);
    return 2u;
}

fn command_look(is_from_up: bool) -> u32 {
    return probe(is_from_up).branch;
}

fn command_step(is_from_up: bool) -> u32 {
    let seen = probe(is_from_up);
    if seen.sight == SIGHT_EMPTY {
        travel(seen.direction);
    }
    return seen.branch;
}

fn command_photosynthesise() -> u32 {
    feed(FOOD_SUN, stratum.sun);
    return 1u;
}

fn command_digest() -> u32 {
    let used = min(me.minerals, rules.minerals_digest);
    me.minerals -= used;
    feed(FOOD_MINERALS, used * rules.minerals_energy);
    return 1u;
}

fn command_bud() -> u32 {
    bud();
    return 1u;
}

fn command_eat(is_from_up: bool) -> u32 {
    let seen = probe(is_from_up);
    me.energy -= rules.eat_cost;
    if seen.sight == SIGHT_ORGANIC {
        consume(seen.direction);
        feed(FOOD_ORGANIC, rules.eat_organic);
    } else if is_bot(seen.sight) {
        attack(seen.direction, seen.sight);
    }
    return seen.branch;
}

fn attack(direction: u32, sight: u32) {
    let victim = neighbour(direction);
    let armour = max(victim.minerals - me.minerals, 0);
    me.minerals = max(me.minerals - victim.minerals, 0);
    let effort = armour * rules.eat_armour;
    if armour == 0 || me.energy > effort {
        feed(FOOD_MEAT, rules.eat_meat + share_of(rules.eat_victim_share, victim.energy) - effort);
        consume(direction);
        count(TALLY_DEATHS + select(DEATH_EATEN, DEATH_CANNIBALISED, sight == SIGHT_KIN), 1);
    } else {
        // With no `eat_armour`, only a bot that has no energy gets here.
        let bitten_off = max(me.energy, 0) / max(rules.eat_armour, 1);
        doom(DEATH_REPELLED);
        set_neighbour(direction, victim.energy, armour - bitten_off);
    }
}

fn command_share(is_from_up: bool) -> u32 {
    return donate(is_from_up, rules.share_portion, 1);
}

fn command_give(is_from_up: bool) -> u32 {
    return donate(is_from_up, rules.give_portion, 0);
}

// Hands a bot a portion of what this one has, beyond `theirs` times what that one has.
fn donate(is_from_up: bool, portion: u32, theirs: i32) -> u32 {
    let seen = probe(is_from_up);
    if is_bot(seen.sight) {
        let other = neighbour(seen.direction);
        let energy = share_of(portion, max(me.energy - theirs * other.energy, 0));
        let minerals = share_of(portion, max(me.minerals - theirs * other.minerals, 0));
        let taken = min(energy, rules.energy_max - other.energy);
        set_neighbour(seen.direction, other.energy + taken, min(other.minerals + minerals, rules.minerals_max));
        me.energy -= energy;
        me.minerals -= minerals;
        let at = index(seen.direction);
        cells[at].diet = fed(cells[at].diet, FOOD_SHARED, u32(energy));
        count(TALLY_GAINS + FOOD_SHARED, taken);
    }
    return seen.branch;
}

fn command_energy() -> u32 {
    return is_below(me.energy);
}

fn command_minerals() -> u32 {
    return is_below(me.minerals);
}

fn command_depth() -> u32 {
    return answer(2u, (rules.slice_above + place.y) * GENES < gene(1u) * rules.depth);
}

fn command_surrounded() -> u32 {
    return answer(1u, room_from(0u) == NOWHERE);
}

fn command_sunny() -> u32 {
    return answer(1u, stratum.sun > rules.energy_upkeep);
}

fn command_mineral_rich() -> u32 {
    return answer(1u, stratum.minerals > 0);
}
