//! `serde_json` skips an unwanted value however deep it is, so the limit is checked here.

const MAX_DEPTH: usize = 4096;

pub(super) fn check(json: &[u8]) -> Result<(), String> {
    if json.len() <= MAX_DEPTH || openers(json) <= MAX_DEPTH {
        return Ok(());
    }
    let (mut depth, mut rest) = (0_usize, json);
    while let Some((byte, after)) = rest.split_first() {
        rest = after;
        match byte {
            b'"' => rest = after_string(rest),
            b']' | b'}' => depth = depth.saturating_sub(1),
            b'[' | b'{' if depth < MAX_DEPTH => depth += 1,
            b'[' | b'{' => {
                return Err(format!(
                    "JSON is nested past the limit of {MAX_DEPTH} levels"
                ));
            }
            _ => {}
        }
    }
    Ok(())
}

fn openers(json: &[u8]) -> usize {
    let count = |byte| memchr::memchr_iter(byte, json).count();
    count(b'[') + count(b'{')
}

fn after_string(text: &[u8]) -> &[u8] {
    let end = super::long_strings::quotes(text, false).next();
    end.map_or(&[], |end| &text[end + 1..])
}
