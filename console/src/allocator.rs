//! Settings for glibc's allocator.
//!
//! Buffers of megabytes are allocated and freed for every block. By default they are handed back to
//! the system so soon that page faults take a tenth of a scan.

#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[allow(unsafe_code)]
pub(crate) fn tune() {
    for (setting, value) in [
        (libc::M_MMAP_THRESHOLD, 12 << 20),
        (libc::M_TRIM_THRESHOLD, 24 << 20),
    ] {
        // SAFETY: `mallopt` takes two integers, and is called before any other thread is started.
        unsafe { libc::mallopt(setting, value) };
    }
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub(crate) fn tune() {}
