// `diet.rs`. A diet is the colour, the tallies of the first three foods, those of the other three,
// and the parent's main food.

alias Diet = vec4<u32>;

const FULL = 512u;
const ONES = 1u | (1u << 10u) | (1u << 20u);

fn inherited(diet: Diet) -> Diet {
    return Diet(diet.x, 0u, 0u, main_food(diet));
}

fn after(diet: Diet, streak: u32) -> Diet {
    return fed(diet, streak / FULL, streak % FULL);
}

fn fed(diet: Diet, food: u32, whole_gain: u32) -> Diet {
    var tint = vec3<i32>();
    switch food {
        case FOOD_MEAT, FOOD_ORGANIC: { tint = vec3(1, -1, -1); }
        case FOOD_SUN, FOOD_GRASS: { tint = vec3(-1, 1, -1); }
        case FOOD_MINERALS: { tint = vec3(-1, -1, 1); }
        default: {}
    }
    let gain = min(whole_gain, FULL - 1u);
    let channels = vec3<i32>((vec3(diet.x) >> vec3(0u, 8u, 16u)) & vec3(255u));
    let levels = vec3<u32>(clamp(channels + tint * i32(gain), vec3(0), vec3(255)));
    let colour = levels.x | (levels.y << 8u) | (levels.z << 16u);
    let more = gain << (10u * (food % 3u));
    let sum = diet.yz + select(vec2(more, 0u), vec2(0u, more), food >= 3u);
    if ((sum.x | sum.y) & (FULL * ONES)) != 0u {
        return Diet(colour, (sum >> vec2(1u)) & vec2(511u * ONES), 0u);
    }
    return Diet(colour, sum, diet.w);
}

fn main_food(diet: Diet) -> u32 {
    var best = vec2(0u, diet.w);
    for (var food = 0u; food < 6u; food++) {
        let count = (select(diet.y, diet.z, food >= 3u) >> (10u * (food % 3u))) & 1023u;
        best = select(best, vec2(count, food), count > best.x);
    }
    return best.y;
}
