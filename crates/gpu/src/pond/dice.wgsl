// `dice.rs`, and the chances and shares of `fraction.rs`.

// MurmurHash3's finaliser.
fn mix(given: u32) -> u32 {
    var word = (given ^ (given >> 16u)) * 0x85ebca6bu;
    word = (word ^ (word >> 13u)) * 0xc2b2ae35u;
    return word ^ (word >> 16u);
}

fn roll(cell: u32, purpose: u32, index: u32) -> u32 {
    let what = ((index << 8u) | purpose) * 0x9e3779b9u;
    return mix((mix(cell ^ rules.first_key) + rules.second_key) ^ what);
}

// Odds are out of 2^32, and so need one more bit than a word has.
fn happens(odds: u32, is_certain: u32, rolled: u32) -> bool {
    return rolled < odds || is_certain != 0u;
}

// A share, in units of 2^-16, of an amount that is not negative.
fn share_of(share: u32, amount: i32) -> i32 {
    return i32((u32(amount) * share) >> 16u);
}
