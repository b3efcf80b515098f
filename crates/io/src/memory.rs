//! How much memory there is.

use sysinfo::System;

/// The bytes that the machine, the container and the process's own limit leave.
pub fn available_memory() -> u64 {
    let limits = System::new().into_iter().flat_map(|mut system| {
        system.refresh_memory();
        let container =
            system.cgroup_limits().map(|limits| limits.total_memory.saturating_sub(limits.rss));
        std::iter::once(system.available_memory()).chain(container)
    });
    #[cfg(unix)]
    let limits = limits.chain(
        [rlimit::Resource::AS, rlimit::Resource::DATA]
            .into_iter()
            .flat_map(|limit| limit.get_soft()),
    );
    // A system that will not say reports 0.
    limits.filter(|&bytes| bytes > 0).min().unwrap_or(4 << 30)
}
