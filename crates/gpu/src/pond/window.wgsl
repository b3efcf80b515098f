// `Window`: the cells of a band, as the one whose turn it is sees and changes them.

// `cell.rs` gives the layout.
struct Cell { state: vec4<u32>, diet: Diet, genome: array<vec4<u32>, 4> }
struct Stratum { sun: i32, minerals: i32, column_order: u32 }
// The meaning of each number in a genome, and what each of the world's rows is like in this tick.
struct Stage { commands: array<u32, GENES>, strata: array<Stratum> }
struct Vitals { energy: i32, minerals: i32, pointer: u32, facing: u32, streak: u32 }

@group(0) @binding(0) var<uniform> rules: Rules;
// A band's rows, between a copy of the row above and one of the row below.
@group(0) @binding(1) var<storage, read_write> cells: array<Cell>;
@group(0) @binding(2) var<storage, read> stage: Stage;
// A `Tally` for each row, so that none overflows.
@group(0) @binding(3) var<storage, read_write> tallies: array<atomic<u32>>;

// Registers cannot be indexed, so genomes are read here. A thread has every GROUPth word.
var<workgroup> genomes: array<u32, GENES / 4u * GROUP>;
var<private> lane: u32;

// The world's column and row where the turn starts, and the index of that row in `cells`.
var<private> place: vec2<u32>;
var<private> line: u32;
// The index of the one whose turn it is, wherever it has moved.
var<private> now: u32;
var<private> me: Vitals;
var<private> stratum: Stratum;
var<private> cause: u32;
// Four bits for each direction: 0, or 1 more than what has been seen there.
var<private> sights: u32;

fn cell() -> u32 {
    return place.y * rules.width + place.x;
}

fn kind(state: vec4<u32>) -> u32 {
    return state.x & KINDS;
}

fn vitals(state: vec4<u32>) -> Vitals {
    return Vitals(i32(state.y & 0xffffu), i32(state.y >> 16u), state.z & 255u, (state.z >> 8u) & 255u, state.z >> 16u);
}

// The state of something that needs no more turns in this tick.
fn acted(what: u32, bot: Vitals, born: u32) -> vec4<u32> {
    let amounts = u32(bot.energy) | (u32(bot.minerals) << 16u);
    return vec4(what | rules.parity, amounts, bot.pointer | (bot.facing << 8u) | (bot.streak << 16u), born);
}

fn count(what: u32, amount: i32) {
    if amount > 0 {
        atomicAdd(&tallies[place.y * TALLY_WORDS + what], u32(amount));
    }
}

fn index(direction: u32) -> u32 {
    // Two bits for each direction: 1 more than its step right, and than its step down.
    let offset = (vec2(STEPS_RIGHT, STEPS_DOWN) >> vec2(2u * direction)) & vec2(3u);
    let x = select(place.x + offset.x, rules.width, place.x + offset.x == 0u) - 1u;
    return line + offset.y * rules.width - rules.width + select(x, 0u, x == rules.width);
}

fn quarter(part: u32) -> vec4<u32> {
    let at = 4u * part * GROUP + lane;
    return vec4(genomes[at], genomes[at + GROUP], genomes[at + 2u * GROUP], genomes[at + 3u * GROUP]);
}

fn read_genome() {
    for (var part = 0u; part < 4u; part++) {
        let words = cells[now].genome[part];
        let at = 4u * part * GROUP + lane;
        genomes[at] = words.x;
        genomes[at + GROUP] = words.y;
        genomes[at + 2u * GROUP] = words.z;
        genomes[at + 3u * GROUP] = words.w;
    }
}

fn bequeath(heir: u32) {
    for (var part = 0u; part < 4u; part++) {
        cells[heir].genome[part] = quarter(part);
    }
}

fn address(offset: u32) -> u32 {
    return (me.pointer + offset) % GENES;
}

fn gene(offset: u32) -> u32 {
    let locus = address(offset);
    return (genomes[locus / 4u * GROUP + lane] >> (8u * (locus % 4u))) & 255u;
}

// In how many cells another's genome differs.
fn genome_distance(other: u32) -> u32 {
    var differing = vec4<u32>();
    for (var part = 0u; part < 4u; part++) {
        // A gene is below 128, so adding 127 sets its top bit unless it is 0.
        let tops = ((cells[other].genome[part] ^ quarter(part)) + vec4(0x7f7f7f7fu)) & vec4(0x80808080u);
        differing += countOneBits(tops);
    }
    return differing.x + differing.y + differing.z + differing.w;
}

// Nothing that can be seen changes until a turn ends, so each direction is looked in once.
fn see(direction: u32) -> u32 {
    let known = (sights >> (4u * direction)) & 15u;
    if known != 0u {
        return known - 1u;
    }
    let other = index(direction);
    var sight = SIGHT_ORGANIC;
    switch kind(cells[other].state) {
        case EMPTY: { sight = SIGHT_EMPTY; }
        case WALL: { sight = SIGHT_WALL; }
        case BOT: { sight = select(SIGHT_STRANGER, SIGHT_KIN, genome_distance(other) <= rules.genome_kin_difference); }
        default: {}
    }
    sights |= (sight + 1u) << (4u * direction);
    return sight;
}

fn is_bot(sight: u32) -> bool {
    return sight == SIGHT_STRANGER || sight == SIGHT_KIN;
}

fn is_empty(direction: u32) -> bool {
    return (cells[index(direction)].state.x & KINDS) == EMPTY;
}

// The first empty direction clockwise from `first`, or NOWHERE.
fn room_from(first: u32) -> u32 {
    for (var turn = 0u; turn < 8u; turn++) {
        if is_empty((first + turn) % 8u) {
            return (first + turn) % 8u;
        }
    }
    return NOWHERE;
}

fn neighbour(direction: u32) -> Vitals {
    return vitals(cells[index(direction)].state);
}

fn set_neighbour(direction: u32, energy: i32, minerals: i32) {
    cells[index(direction)].state.y = u32(energy) | (u32(minerals) << 16u);
}

// The bot's state follows when its turn closes.
fn travel(direction: u32) {
    let to = index(direction);
    cells[to].diet = cells[now].diet;
    bequeath(to);
    cells[now].state.x = EMPTY;
    now = to;
}

fn consume(direction: u32) {
    cells[index(direction)].state.x = EMPTY;
}

fn doom(death: u32) {
    me.energy = 0;
    cause = death;
}

fn feed(food: u32, gain: i32) {
    let taken = min(gain, rules.energy_max - me.energy);
    me.energy += taken;
    extend(food, u32(max(gain, 0)));
    count(TALLY_GAINS + food, taken);
}

// `Streak::extend`, and the diet after a streak that ends.
fn extend(food: u32, gain: u32) {
    let start = food * FULL;
    if ((me.streak - start) & 0xffffu) + gain < FULL || gain == 0u {
        me.streak += gain;
    } else {
        cells[now].diet = after(cells[now].diet, me.streak);
        me.streak = start + min(gain, FULL - 1u);
    }
}
