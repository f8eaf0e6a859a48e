//! The memory that a run may use, and a gauge that notices when a command takes more.
//!
//! Invariant: a command is blamed only for memory that the process gained while it ran, and an easy one measures nothing.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{LazyLock, Mutex};
use std::time::{Duration, Instant};

/// Memory can grow by a gigabyte a second, and a sample takes some ten microseconds.
const SAMPLE_INTERVAL: Duration = Duration::from_millis(2);

/// In bytes; 0 for the machine's own.
static CHOSEN_LIMIT: AtomicUsize = AtomicUsize::new(0);

/// The process's cap on address space, if it has one.
pub fn address_space() -> Option<usize> {
    #[cfg(unix)]
    let caps = [rustix::process::Resource::As, rustix::process::Resource::Data]
        .map(|resource| rustix::process::getrlimit(resource).current);
    #[cfg(not(unix))]
    let caps = [None::<u64>];
    caps.into_iter().flatten().min()?.try_into().ok()
}

/// Three quarters of the machine or the container. Of a cap on address space, only a fifth: stacks and the
/// allocator's reserves count there, and a table needs twice its size to grow.
static MACHINE_LIMIT: LazyLock<usize> = LazyLock::new(|| {
    let physical = sysinfo::System::new().map_or(0, |mut system| {
        system.refresh_memory();
        let own = sysinfo::Pid::from_u32(std::process::id());
        system.refresh_processes_specifics(
            sysinfo::ProcessesToUpdate::Some(&[own]),
            false,
            sysinfo::ProcessRefreshKind::nothing(),
        );
        system
            .process(own)
            .and_then(sysinfo::Process::cgroup_limits)
            .map_or(system.total_memory(), |group| group.total_memory)
    });
    let physical = usize::try_from(physical / 4 * 3).ok().filter(|&bytes| bytes > 0);
    physical.into_iter().chain(address_space().map(|cap| cap / 5)).min().unwrap_or(usize::MAX)
});

pub fn set_limit(bytes: usize) {
    CHOSEN_LIMIT.store(bytes, Relaxed);
}

pub fn limit() -> usize {
    Some(CHOSEN_LIMIT.load(Relaxed)).filter(|&bytes| bytes > 0).unwrap_or_else(|| *MACHINE_LIMIT)
}

/// The limit in words.
pub fn describe_limit() -> String {
    format!("the memory limit of {} MB", limit() >> 20)
}

#[derive(Debug)]
pub struct Gauge {
    /// When to measure next, and the least that has been measured.
    sample: Mutex<(Instant, usize)>,
    has_overflowed: AtomicBool,
}

impl Gauge {
    pub fn new() -> Gauge {
        Gauge {
            sample: Mutex::new((Instant::now() + SAMPLE_INTERVAL, usize::MAX)),
            has_overflowed: AtomicBool::new(false),
        }
    }

    pub fn has_overflowed(&self) -> bool {
        self.has_overflowed.load(Relaxed)
    }

    pub fn measure(&self, now: Instant) {
        if let Ok(mut sample) = self.sample.try_lock()
            && now >= sample.0
            && let Some(usage) = memory_stats::memory_stats()
        {
            let used = usage.physical_mem;
            *sample = (now + SAMPLE_INTERVAL, sample.1.min(used));
            self.has_overflowed
                .fetch_or(used - sample.1 > 1 << 24 && used > limit() && used - sample.1 > limit() / 16, Relaxed);
        }
    }
}
