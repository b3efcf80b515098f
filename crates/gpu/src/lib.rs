//! The pond and Life on a graphics card of any maker, with the very same history as on the processor.
//!
//! ```no_run
//! use pondlife_bots::{Settings, World};
//!
//! let mut world: World = World::new(Settings::built_in("pond")?, 1)?;
//! world.move_to(pondlife_gpu::Gpu::open()?)?;
//! world.step();
//! world.check()?;
//! # anyhow::Ok(())
//! ```
//!
//! Its shaders are the one second copy of the rules. They keep the names of the Rust that they mirror.

mod adapter;
mod batch;
mod life;
mod pond;

pub use adapter::Gpu;
