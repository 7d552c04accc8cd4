//! Settings for glibc's allocator. They do nothing on other systems.

/// Buffers of megabytes are allocated and freed for every block. By default they are handed back to
/// the system so soon that page faults take a tenth of a scan.
pub(crate) fn keep_buffers() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        set(libc::M_MMAP_THRESHOLD, 12 << 20);
        set(libc::M_TRIM_THRESHOLD, 64 << 20);
        // A thread's heap otherwise grows by a system call for nearly every new buffer.
        set(libc::M_TOP_PAD, 4 << 20);
    }
}

/// Has all threads share two arenas, which keep less free memory. Call it before the work starts.
///
/// It suits a conversion, which passes large buffers from thread to thread. With an arena each, every
/// thread keeps the most that it ever needed, which doubles the peak on eight cores. A scan makes many
/// small allocations, and its threads would wait for each other.
pub fn share_arenas() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        set(libc::M_ARENA_MAX, 2);
        set(libc::M_TRIM_THRESHOLD, 24 << 20);
    }
}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[allow(unsafe_code)]
fn set(setting: i32, value: i32) {
    // SAFETY: `mallopt` takes two integers, and changes the setting under the allocator's own lock.
    unsafe { libc::mallopt(setting, value) };
}
