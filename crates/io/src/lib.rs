//! The edge between pondlife and its users: what they type, and files going in and out.

mod bits;
mod input;
mod memory;
mod output;
mod stash;
pub mod toml;
mod typed;

pub use bits::Ones;
pub use input::{decode_text, open_input, read_limited, user_file};
pub use memory::available_memory;
pub use output::{Draft, Output};
pub use stash::Stash;
pub use typed::{
    Shard, as_cell, check_count, choose, counted, fresh_seed, grouped, parse_count, parse_size,
    quoted, unknown,
};
