//! The shaders against the plain twins, on whatever adapter there is.

mod life;
#[path = "../../../life/tests/patterns/mod.rs"]
mod patterns;
mod pond;
#[path = "../../../bots/tests/worlds/mod.rs"]
mod worlds;

use std::sync::{Arc, LazyLock};

use pondlife_gpu::Gpu;
use proptest::test_runner::{Config, RngSeed};

/// A device of a test's own. With no adapter the test is skipped, unless `CI=true`.
fn open() -> Option<Arc<Gpu>> {
    let gpu = Gpu::open().inspect_err(|error| eprintln!("skipped: {error}"));
    assert!(gpu.is_ok() || !std::env::var("CI").is_ok_and(|ci| ci == "true"));
    gpu.ok()
}

/// One that tests share.
fn shared() -> Option<Arc<Gpu>> {
    static GPU: LazyLock<Option<Arc<Gpu>>> = LazyLock::new(open);
    GPU.clone()
}

fn config(cases: u32) -> Config {
    let (rng_seed, failure_persistence) = (RngSeed::Fixed(1), None);
    Config { cases, rng_seed, failure_persistence, max_shrink_iters: 20, ..Default::default() }
}

fn refusal<T>(result: anyhow::Result<T>) -> String {
    format!("{:#}", result.err().expect("it is refused"))
}
