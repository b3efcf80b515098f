//! Long work: without the GIL, with a progress bar, and heeding Ctrl-C.

use std::cell::OnceCell;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::convert::Result;

/// Work looks up this often, and shows its progress once it has taken that long.
pub const SLICE: Duration = Duration::from_millis(50);
const PATIENCE: Duration = Duration::from_millis(500);
/// A quadtree thousands of levels deep needs more than the usual stack.
pub const STACK: usize = 16 << 20;

thread_local! {
    static POOL: OnceCell<Option<ThreadPool>> = const { OnceCell::new() };
}

/// Makes the calling thread one of a pool's own. Handing a tick to another thread would take longer
/// than a small one lasts, and after a fork there would be no other thread to take it.
pub fn enlist() {
    let pool = || ThreadPoolBuilder::new().stack_size(STACK).use_current_thread().build().ok();
    POOL.with(|own| _ = own.get_or_init(pool));
}

/// Does something without the GIL.
pub fn detached<T: Send>(py: Python, work: impl FnOnce() -> T + Send) -> T {
    enlist();
    py.detach(work)
}

/// Does something without the GIL on a pool of its own. 0 threads are all cores.
pub fn on_threads<T: Send>(
    py: Python,
    threads: usize,
    work: impl FnOnce() -> anyhow::Result<T> + Send,
) -> Result<T> {
    let pool = ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK).build()?;
    Ok(py.detach(|| pool.install(work))?)
}

/// A bar that appears only if the work takes a while, and goes away when dropped.
pub struct Progress {
    total: u64,
    unit: &'static str,
    is_wanted: Option<bool>,
    start: Instant,
    bar: Option<Py<PyAny>>,
}

impl Progress {
    pub fn new(total: u64, unit: &'static str, is_wanted: Option<bool>) -> Self {
        Self { total, unit, is_wanted, start: Instant::now(), bar: None }
    }

    /// Shows how much is done, and fails if Ctrl-C has been pressed.
    pub fn report(&mut self, py: Python, done: u64) -> PyResult<()> {
        py.check_signals()?;
        if self.bar.is_none() && self.start.elapsed() > PATIENCE {
            let arguments = (self.total, self.unit, self.is_wanted, done);
            self.bar =
                Some(py.import("pondlife._progress")?.call_method1("Bar", arguments)?.unbind());
        }
        self.bar.iter().try_for_each(|bar| bar.call_method1(py, "reach", (done,)).map(drop))
    }

    /// Watches work that runs on other threads, adds to a count, and stops when a flag is raised.
    pub fn supervise<T: Send>(
        mut self,
        py: Python,
        work: impl FnOnce(&AtomicBool, &AtomicU64) -> anyhow::Result<T> + Send,
    ) -> Result<T> {
        let (stop, done, pool) =
            (AtomicBool::new(false), AtomicU64::new(0), ThreadPoolBuilder::new().build()?);
        let (sender, receiver) = mpsc::channel();
        let (mut interruption, stop, done) = (None, &stop, &done);
        let result = py.detach(|| {
            let receiver = receiver;
            pool.in_place_scope(|scope| {
                scope.spawn(move |_| _ = sender.send(work(stop, done)));
                loop {
                    match receiver.recv_timeout(SLICE) {
                        Err(mpsc::RecvTimeoutError::Timeout) => {}
                        received => break received,
                    }
                    if let Err(error) = Python::attach(|py| self.report(py, done.load(Relaxed))) {
                        stop.store(true, Relaxed);
                        interruption = Some(error);
                    }
                }
            })
        });
        interruption.map_or(Ok(()), Err)?;
        Ok(result??)
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.take().inspect(|bar| _ = Python::attach(|py| bar.call_method0(py, "close")));
    }
}
