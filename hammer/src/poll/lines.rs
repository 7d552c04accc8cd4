//! Results as lines of text.

use crate::json;

/// A string as its text, unless that would take several lines. Anything else as JSON.
pub(super) fn line(result: &[u8]) -> Vec<u8> {
    let text = str::from_utf8(result)
        .ok()
        .and_then(json::string)
        .filter(|text| !text.contains(['\n', '\r']));
    let mut line = Vec::with_capacity(result.len() + 1);
    json::write_on_one_line(&mut line, text.as_deref().map_or(result, str::as_bytes));
    line.push(b'\n');
    line
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_result_is_one_line() {
        for (result, line) in [
            (r#""http:\/\/a.example/\u00e9""#, "http://a.example/é\n"),
            (r#""two\nlines""#, "\"two\\nlines\"\n"),
            ("{\r\n  \"a b\": 1.10\n}", "{\"a b\": 1.10}\n"),
        ] {
            assert_eq!(super::line(result.as_bytes()), line.as_bytes());
        }
    }
}
