//! Settings for glibc's allocator.
//!
//! Blocks of megabytes are allocated on one thread and freed on another. By default each thread
//! has an arena that keeps its own high-water mark, and converting Parquet peaks at 340 MB instead
//! of 280. Freed memory is also handed back so soon that page faults take a tenth of a scan.

#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[allow(unsafe_code)]
pub(crate) fn tune() {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    for (setting, value) in [
        (libc::M_ARENA_MAX, cores.div_ceil(2) as i32),
        (libc::M_MMAP_THRESHOLD, 12 << 20),
        (libc::M_TRIM_THRESHOLD, 24 << 20),
    ] {
        // SAFETY: `mallopt` takes two integers, and is called before any other thread is started.
        unsafe { libc::mallopt(setting, value) };
    }
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub(crate) fn tune() {}
