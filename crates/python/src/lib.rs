//! `pondlife._core`: the crates' types, as Python sees them. It holds no logic of its own.

mod arrays;
mod assays;
mod census;
mod convert;
mod life;
mod sweep;
mod table;
mod work;
mod world;

use pyo3::prelude::*;

// Python aligns its objects no further than this, so anything that needs more goes in a box.
const _: () = assert!(
    align_of::<(census::Census, life::Life, sweep::Sweep, world::World)>()
        <= 2 * size_of::<usize>()
);

#[pymodule]
mod _core {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        census::{Census, count_piece},
        life::Life,
        sweep::{Sweep, play_job},
        table::read_table,
        world::World,
    };

    #[pymodule_init]
    fn init(module: &Bound<PyModule>) -> PyResult<()> {
        module.add("__version__", pondlife_sweep::VERSION)
    }

    /// Runs the `pondlife` command, and returns its exit code.
    #[pyfunction]
    fn command(py: Python, arguments: Vec<OsString>) -> u8 {
        py.detach(|| pondlife::main(arguments))
    }
}
