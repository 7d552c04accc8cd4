/// Asks Linux to back this memory with huge pages, which spares most of its page faults.
#[allow(unsafe_code, unused_variables)]
pub fn prefer_huge_pages<T>(memory: &mut [T]) {
    #[cfg(target_os = "linux")]
    {
        const HUGE_PAGE: usize = 2 << 20;
        let bytes = memory.as_mut_ptr().cast::<u8>();
        let start = bytes.align_offset(HUGE_PAGE);
        let length = size_of_val(memory).saturating_sub(start) / HUGE_PAGE * HUGE_PAGE;
        if length > 0 {
            // SAFETY: the range lies within `memory`, and this advice changes none of its bytes.
            unsafe { libc::madvise(bytes.add(start).cast(), length, libc::MADV_HUGEPAGE) };
        }
    }
}
