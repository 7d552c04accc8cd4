/// Asks the system to back this memory with huge pages, before it is first written.
///
/// Faulting in memory 4 KiB at a time takes a fifth of a scan that keeps many values.
#[allow(unsafe_code, unused_variables)]
pub fn prefer_huge_pages<T>(memory: &mut [T]) {
    #[cfg(target_os = "linux")]
    {
        // This is a multiple of every page size.
        const ALIGNMENT: usize = 64 << 10;
        let start = memory.as_mut_ptr().cast::<u8>();
        let skipped = start.align_offset(ALIGNMENT);
        let length = size_of_val(memory).saturating_sub(skipped) / ALIGNMENT * ALIGNMENT;
        let start = start.wrapping_add(skipped).cast();
        // SAFETY: the range is within `memory`, or empty, and this advice changes none of its bytes.
        unsafe { libc::madvise(start, length, libc::MADV_HUGEPAGE) };
    }
}
