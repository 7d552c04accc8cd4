//! X-Robots-Tag, with which a site tells search engines what to index.

use crate::prelude::*;

// A line may start with the crawler that it is for, which does not carry over to the next line.
pub(super) static HEADER: Header = Header::new("x-robots-tag", Form::Lines).with_members(parts);

/// The rules that take an argument after a colon. Any other word before a colon is a crawler.
const WITH_ARGUMENT: [&str; 4] = [
    "max-snippet",
    "max-image-preview",
    "max-video-preview",
    "unavailable_after",
];

fn parts(value: &[u8], parts: &mut Parts<'_>) {
    for mut rule in members(value).map(Member::text) {
        if let Some((crawler, rest)) = split_once(rule, b':')
            && is_token(crawler)
            && !is_one_of(crawler, &WITH_ARGUMENT)
        {
            parts.piece("crawler", &lower(crawler));
            rule = rest.trim_ascii();
        }
        let (name, argument) = split_once(rule, b':').unwrap_or((rule, b""));
        // The rest of a date follows its own comma, and is no rule.
        if is_token(name.trim_ascii()) {
            parts.member(name.trim_ascii(), argument.trim_ascii());
        }
    }
}

#[test]
fn cases() {
    assert_eq!(
        parts_of(&HEADER, "Googlebot: NoIndex, max-snippet: 20"),
        [".crawler=googlebot", "noindex", "max-snippet=20"]
    );
}
