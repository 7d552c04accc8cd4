/// Brings the bytes into the cache all at once, which is quicker than waiting for each line in turn.
#[inline]
pub fn prefetch(bytes: &[u8]) {
    const CACHE_LINE: usize = 64;
    let lines = bytes.iter().step_by(CACHE_LINE);
    std::hint::black_box(lines.fold(0, |all, byte| all ^ byte));
}
