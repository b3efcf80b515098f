//! How much memory there is.

use sysinfo::System;

/// The bytes that the machine, the container and the process's own limit leave.
pub fn available_memory() -> u64 {
    let mut system = System::new();
    system.refresh_memory();
    let container =
        system.cgroup_limits().map(|limits| limits.total_memory.saturating_sub(limits.rss));
    let limits = [Some(system.available_memory()), container].into_iter().flatten();
    #[cfg(unix)]
    let limits = limits.chain(
        [rlimit::Resource::AS, rlimit::Resource::DATA]
            .into_iter()
            .flat_map(|limit| limit.get_soft()),
    );
    // A system that will not say reports 0.
    limits.filter(|&bytes| bytes > 0).min().unwrap_or(4 << 30)
}
