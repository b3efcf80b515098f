// Generations of a band of cells, as `kernel/adders.rs` plays them.
//
// A row of a column is 128 cells in four words, with cell 4b + k at bit b of word k. So only two of
// the eight neighbouring words need a shift. Its first and last RIM cells repeat those of the
// columns beside it, and each generation spoils one more.
//
// A thread goes down one column. Its rows pass through a stage for each generation, all in
// registers, so memory is read and written once for all of them.

alias Row = vec4<u32>;

struct Band {
    columns: u32,
    // Cells across.
    width: u32,
    rows: u32,
    rows_above: u32,
    rows_below: u32,
    // The rows that a thread writes.
    strip: u32,
    // The rows of the board that come before this band, and after it.
    before: u32,
    after: u32,
}

var<immediate> band: Band;
@group(0) @binding(0) var<storage, read> above: array<Row>;
@group(0) @binding(1) var<storage, read> own: array<Row>;
@group(0) @binding(2) var<storage, read> below: array<Row>;
@group(0) @binding(3) var<storage, read_write> next: array<Row>;

// A count from 0 to 3.
struct Three { ones: Row, twos: Row }
// A count from 0 to 6.
struct Six { ones: Row, twos: Row, fours: Row }
struct Pair { first: Row, second: Row }
// What a generation remembers of the last two rows that it was given.
struct Stage { above: Three, first: Three, cells: Row }

fn half_adder(a: Row, b: Row) -> Three {
    return Three(a ^ b, a & b);
}

fn full_adder(pair: Three, bit: Row) -> Three {
    return Three(pair.ones ^ bit, pair.twos | (pair.ones & bit));
}

// Each cell plus its left and right neighbours.
fn across(row: Row) -> Three {
    return full_adder(half_adder(Row(row.w << 1u, row.xyz), row), Row(row.yzw, row.x >> 1u));
}

fn add(a: Three, b: Three) -> Six {
    let low = half_adder(a.ones, b.ones);
    let high = full_adder(half_adder(a.twos, b.twos), low.twos);
    return Six(low.ones, high.ones, high.twos);
}

fn life(a: Six, b: Three, cell: Row) -> Row {
    let is_off_by_two = (a.twos ^ b.twos) ^ (a.ones | b.ones);
    let is_in_range = (a.twos | b.twos) ^ a.fours;
    let is_odd = a.ones ^ b.ones;
    return ~is_off_by_two & is_in_range & (is_odd | cell);
}

fn choose(choice: Row, if_clear: Row, if_set: Row) -> Row {
    return if_clear ^ (choice & (if_clear ^ if_set));
}

// `totals` has two bits for each total: whether a dead cell lives, and whether a live one does. It
// is a constant, so the driver folds most of this away.
fn outcome(totals: u32, total: u32, cell: Row) -> Row {
    let bits = totals >> (2u * total);
    return choose(cell, Row(0u - (bits & 1u)), Row(0u - ((bits >> 1u) & 1u)));
}

fn either(totals: u32, even: u32, is_odd: Row, cell: Row) -> Row {
    return choose(is_odd, outcome(totals, even, cell), outcome(totals, even + 1u, cell));
}

fn by_total(totals: u32, a: Six, b: Three, cell: Row) -> Row {
    let low = half_adder(a.ones, b.ones);
    let middle = full_adder(half_adder(a.twos, b.twos), low.twos);
    let high = half_adder(a.fours, middle.twos);
    let few = choose(middle.ones, either(totals, 0u, low.ones, cell), either(totals, 2u, low.ones, cell));
    let many = choose(middle.ones, either(totals, 4u, low.ones, cell), either(totals, 6u, low.ones, cell));
    return choose(high.twos, choose(high.ones, few, many), either(totals, 8u, low.ones, cell));
}

fn lives(totals: u32, a: Six, b: Three, cell: Row) -> Row {
    if IS_LIFE {
        return life(a, b, cell);
    }
    return by_total(totals, a, b, cell);
}

// Takes rows y and y + 1, and gives rows y - 1 and y a generation later.
fn two_rows(stage: ptr<function, Stage>, totals: u32, rows: Pair, y: i32, inside: Row) -> Pair {
    let second = across(rows.first);
    let under = across(rows.second);
    let middle = add((*stage).first, second);
    let played = Pair(
        fenced(lives(totals, middle, (*stage).above, (*stage).cells), y - 1, inside),
        fenced(lives(totals, middle, under, rows.first), y, inside),
    );
    *stage = Stage(second, under, rows.second);
    return played;
}

// Without whatever is beyond a closed edge.
fn fenced(row: Row, y: i32, inside: Row) -> Row {
    let is_beyond = y < -i32(band.before) || y >= i32(band.rows + band.after);
    if IS_CLOSED_DOWN && is_beyond {
        return Row();
    }
    return select(row, row & inside, IS_CLOSED_ACROSS);
}

// The cells of a column that are on the board. The board starts RIM cells into the first column's own.
fn board_cells(column: u32) -> Row {
    var cells = Row();
    for (var cell = 0u; cell < 128u; cell++) {
        let x = column * OWN + cell - 2u * RIM;
        cells[cell % 4u] |= u32(x < band.width) << (cell / 4u);
    }
    return cells;
}

// A column's own cells, with a fresh rim from each side.
fn rimmed(left: Row, middle: Row, right: Row) -> Row {
    const BITS = RIM / 4u;
    const OWN_BITS = Row((0xffffffffu >> (2u * BITS)) << BITS);
    const SHIFT = Row(32u - 2u * BITS);
    const FIRST_BITS = Row((1u << BITS) - 1u);
    return choose(OWN_BITS, choose(FIRST_BITS, right << SHIFT, left >> SHIFT), middle);
}

// A band of few rows may be its own neighbour several times over.
fn row_at(y: i32, places: vec3<u32>) -> Row {
    if y < 0 {
        let at = places + (band.rows_above - 1u - u32(-1 - y) % band.rows_above) * band.columns;
        return rimmed(above[at.x], above[at.y], above[at.z]);
    } else if u32(y) >= band.rows {
        let at = places + (u32(y) - band.rows) % band.rows_below * band.columns;
        return rimmed(below[at.x], below[at.y], below[at.z]);
    }
    let at = places + u32(y) * band.columns;
    return rimmed(own[at.x], own[at.y], own[at.z]);
}

@compute @workgroup_size(GROUP)
fn play(@builtin(global_invocation_id) id: vec3<u32>) {
    let strips = (band.rows + band.strip - 1u) / band.strip;
    let column = id.x % band.columns;
    let strip = id.x / band.columns;
    if strip >= strips {
        return;
    }
    let places = vec3(max(column, 1u) - 1u, column, min(column + 1u, band.columns - 1u));
    let top = i32(strip * band.strip);
    let bottom = min(top + i32(band.strip), i32(band.rows));
    var inside = Row();
    if IS_CLOSED_ACROSS {
        inside = board_cells(column);
    }
    var stages: Stages;
    for (var y = top - GENERATIONS; y < bottom + GENERATIONS; y += 2) {
        let given = Pair(fenced(row_at(y, places), y, inside), fenced(row_at(y + 1, places), y + 1, inside));
        let rows = through(&stages, given, y, inside);
        let done = y - GENERATIONS;
        if done >= top {
            next[u32(done) * band.columns + column] = rows.first;
        }
        if done + 1 >= top && done + 1 < bottom {
            next[u32(done + 1) * band.columns + column] = rows.second;
        }
    }
}

// A position counts the columns' own cells along a row.
fn copy_cell(row: u32, source: u32, goal: u32) {
    let cells = vec2(source, goal) % OWN + RIM;
    let at = row * band.columns + vec2(source, goal) / OWN;
    let bit = (next[at.x][cells.x % 4u] >> (cells.x / 4u)) & 1u;
    next[at.y][cells.y % 4u] = insertBits(next[at.y][cells.y % 4u], bit, cells.y / 4u, 1u);
}

// Repeats the cells at each side of the board beyond the other.
@compute @workgroup_size(GROUP)
fn join(@builtin(global_invocation_id) id: vec3<u32>) {
    if id.x >= band.rows {
        return;
    }
    for (var far = 0u; far < RIM; far++) {
        copy_cell(id.x, RIM + far % band.width, RIM + band.width + far);
        copy_cell(id.x, RIM + band.width - 1u - far % band.width, RIM - 1u - far);
    }
}
