//! Sharing whole runs among threads.
//!
//! A run to a thread is faster than all threads on each run. Each has a pool of its own, since in
//! one pool a thread that waits within its run would start on another.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use anyhow::Result;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// One worker's share of the threads, which grows as others run out of work.
pub struct Hand<'c> {
    threads: usize,
    busy: &'c AtomicUsize,
    pool: ThreadPool,
}

impl Hand<'_> {
    /// Does a part of a job, on the threads that are now its share.
    pub fn install<T: Send>(&mut self, work: impl FnOnce() -> T + Send) -> T {
        let share = self.threads / self.busy.load(Relaxed);
        if share != self.pool.current_num_threads()
            && let Ok(pool) = ThreadPoolBuilder::new().num_threads(share).build()
        {
            self.pool = pool;
        }
        self.pool.install(work)
    }
}

/// Does jobs in order on as many threads as the current pool has, while `may_start` allows more.
/// Returns the results of the first so many.
pub fn share_out<J: Sync, T: Send>(
    jobs: &[J],
    may_start: impl Fn() -> bool + Sync,
    work: impl Fn(&J, &mut Hand) -> T + Sync,
) -> Result<Vec<T>> {
    let threads = rayon::current_num_threads();
    let (next, busy) = (AtomicUsize::new(0), AtomicUsize::new(threads.min(jobs.len())));
    let hand = |_| {
        Ok(Hand { threads, busy: &busy, pool: ThreadPoolBuilder::new().num_threads(1).build()? })
    };
    let hands = (0..busy.load(Relaxed)).map(hand).collect::<Result<Vec<_>>>()?;
    let toil = |mut hand: Hand| {
        let claims = std::iter::from_fn(|| may_start().then(|| next.fetch_add(1, Relaxed)));
        let done = claims.map_while(|index| Some((index, work(jobs.get(index)?, &mut hand))));
        let done: Vec<_> = done.collect();
        busy.fetch_sub(1, Relaxed);
        done
    };
    let mut done: Vec<_> = std::thread::scope(|scope| {
        let workers: Vec<_> = hands.into_iter().map(|hand| scope.spawn(|| toil(hand))).collect();
        let join = |worker: std::thread::ScopedJoinHandle<_>| {
            worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        };
        workers.into_iter().flat_map(join).collect()
    });
    done.sort_by_key(|&(index, _)| index);
    Ok(done.into_iter().map(|(_, result)| result).collect())
}
