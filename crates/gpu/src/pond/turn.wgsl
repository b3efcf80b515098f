// `turn.rs`, and the programs that the card runs.

struct Band {
    // The world's row that comes second in `cells`.
    top: u32,
    // The first row to work on: the world's for `play`, and that of `cells` for the others.
    first: u32,
    // How many classes of each row's columns have had their turns.
    step: u32,
}

// What `gather` finds. The top of a cell's last word of diet has its number.
struct Gathered { count: atomic<u32>, cells: array<Cell> }

var<immediate> band: Band;
@group(0) @binding(4) var<storage, read_write> gathered: Gathered;

fn open() -> bool {
    let runs_commands = rules.energy_upkeep < me.energy && me.energy < rules.energy_max;
    if me.energy >= rules.energy_max {
        bud();
    } else {
        me.energy -= rules.energy_upkeep;
        me.minerals = min(me.minerals + stratum.minerals, rules.minerals_max);
    }
    return runs_commands;
}

// All threads finish thinking before any acts, so that those with one action take it together.
fn run_commands() {
    var command = 0u;
    for (var used = 0u; used < rules.genome_commands_per_turn; used++) {
        command = stage.commands[gene(0u)];
        if ends_turn(command) {
            break;
        }
        me.pointer = address(think(command));
    }
    if ends_turn(command) {
        me.pointer = address(act(command));
    }
}

fn close(born: u32) {
    if me.energy <= 0 {
        cells[now].state.x = SINKING | rules.parity;
        count(TALLY_DEATHS + cause, 1);
    } else {
        cells[now].state = acted(BOT, me, born);
    }
}

fn sink() {
    if rules.organic_sinks != 0u && is_empty(DOWN) {
        cells[index(DOWN)].state.x = SINKING | rules.parity;
        cells[now].state.x = EMPTY;
    } else {
        cells[now].state.x = RESTING;
    }
}

fn bud() {
    let energy = me.energy - rules.bud_cost;
    let room = room_from(me.facing);
    if room == NOWHERE || energy < rules.bud_least {
        doom(select(DEATH_SPENT, DEATH_CROWDED, room == NOWHERE));
        return;
    }
    let child = index(room);
    let given = clamp(share_of(rules.bud_child_share, energy), 1, rules.energy_max);
    let facing = roll(cell(), PURPOSE_CHILD_FACING, 0u) % 8u;
    let bot = Vitals(given, share_of(rules.bud_child_share, me.minerals), 0u, facing, 0u);
    cells[child].state = acted(BOT, bot, rules.tick);
    cells[child].diet = inherited(after(cells[now].diet, me.streak));
    bequeath(child);
    if happens(rules.mutation_odds, rules.is_mutation_certain, roll(cell(), PURPOSE_IS_MUTANT, 0u)) {
        mutate(child);
        count(TALLY_MUTANTS, i32(genome_distance(child) > 0u));
    }
    me.energy = min(share_of(rules.bud_kept_share, energy), rules.energy_max);
    me.minerals = share_of(rules.bud_kept_share, me.minerals);
    count(TALLY_BIRTHS, 1);
}

// `Genes::mutated`.
fn mutate(child: u32) {
    for (var change = 0u; change < rules.mutation_changes; change++) {
        let rolled = roll(cell(), PURPOSE_MUTATION, change);
        let locus = rolled % GENES;
        let word = cells[child].genome[locus / 16u][locus / 4u % 4u];
        cells[child].genome[locus / 16u][locus / 4u % 4u] = insertBits(word, (rolled >> 16u) % GENES, 8u * (locus % 4u), 8u);
    }
}

// The turns of one class of columns in each third row, as in `lattice.rs`.
@compute @workgroup_size(GROUP)
fn play(@builtin(global_invocation_id) id: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    let y = band.first + 3u * id.y;
    stratum = stage.strata[y];
    let columns = (stratum.column_order >> (4u * band.step)) & 15u;
    let regular = rules.width - rules.width % 3u;
    let x = select(regular + columns - 3u, columns + 3u * id.x, columns < 3u);
    if select(id.x > 0u, x >= regular, columns < 3u) {
        return;
    }
    lane = thread;
    place = vec2(x, y);
    line = (y - band.top + 1u) * rules.width;
    now = line + x;
    let state = cells[now].state;
    let waiting = rules.parity ^ PARITY;
    if state.x == (SINKING | waiting) {
        sink();
    } else if state.x == (BOT | waiting) {
        me = vitals(state);
        cause = DEATH_STARVED;
        read_genome();
        if open() {
            run_commands();
        }
        close(state.w);
        count(TALLY_TURNS, 1);
    }
}

// The world's number for a thread's cell. It means nothing beyond the world's top and bottom.
fn numbered(id: vec3<u32>) -> u32 {
    return (band.top + band.first + id.y - 1u) * rules.width + id.x;
}

// `World::weather`.
@compute @workgroup_size(GROUP)
fn rot(@builtin(global_invocation_id) id: vec3<u32>) {
    let at = (band.first + id.y) * rules.width + id.x;
    if id.x < rules.width && cells[at].state.x == RESTING {
        if happens(rules.rot_odds, rules.is_rot_certain, roll(numbered(id), PURPOSE_ROT, 0u)) {
            cells[at].state.x = EMPTY;
        }
    }
}

// Lists the cells that are not empty, in any order.
@compute @workgroup_size(GROUP)
fn gather(@builtin(global_invocation_id) id: vec3<u32>) {
    let at = (band.first + id.y) * rules.width + id.x;
    if id.x < rules.width && kind(cells[at].state) != EMPTY {
        var found = cells[at];
        found.diet.w |= numbered(id) << FOOD_BITS;
        gathered.cells[atomicAdd(&gathered.count, 1u)] = found;
    }
}
