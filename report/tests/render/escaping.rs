use headcount_report::{Text, TextRef};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::fixtures::{AWKWARD, filled_with};
use crate::output::{FORMATS, render};

#[test]
fn values_display_safely() {
    let cases: &[(&[u8], &str)] = &[
        (b"max-age=60", "max-age=60"),
        ("café 日本".as_bytes(), "café 日本"),
        (b"\x1b[31m\r\n\t\0\x7f", r"\x1b[31m\x0d\x0a\x09\x00\x7f"),
        (b"caf\xe9 \xe6\x97", r"caf\xe9 \xe6\x97"),
        (
            "\u{9b}\u{202e}\u{2066}\u{200b}".as_bytes(),
            r"\u{9b}\u{202e}\u{2066}\u{200b}",
        ),
        (br#"C:\new \"x\""#, r#"C:\new \"x\""#),
        (br"\x1b \u{9b}", r"\x5cx1b \x5cu{9b}"),
    ];
    for &(bytes, shown) in cases {
        assert_eq!(TextRef(bytes).to_string(), shown);
        assert_eq!(Text::from(bytes).to_string(), shown);
        assert_eq!(Text::unescape(shown).0, bytes);
    }
}

#[test]
fn values_serialize_as_strings_or_base64() {
    let json = |bytes: &[u8]| serde_json::to_string(&Text::from(bytes)).unwrap();
    assert_eq!(json("é\n".as_bytes()), r#""é\n""#);
    assert_eq!(json(b"caf\xe9"), r#"{"bytes":"Y2Fm6Q=="}"#);
}

fn assert_no_controls(bytes: &[u8]) {
    let acts = |c: char| {
        c.is_control() && c != '\n'
            || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    for format in FORMATS {
        let output = render(&filled_with(bytes), format);
        assert!(!output.contains(acts), "{format:?}: {output:?}");
    }
}

#[test]
fn no_format_passes_controls_on() {
    AWKWARD.iter().for_each(|bytes| assert_no_controls(bytes));
}

/// Reads a displayed value back, as docs/reports.md describes.
fn unescape(mut shown: &str) -> Vec<u8> {
    let mut bytes = Vec::new();
    while let Some(c) = shown.chars().next() {
        let hex = shown.strip_prefix("\\x").and_then(|rest| rest.get(..2));
        let hex = hex.filter(|hex| hex.bytes().all(|digit| digit.is_ascii_hexdigit()));
        if let Some(hex) = hex {
            bytes.push(u8::from_str_radix(hex, 16).unwrap());
            shown = &shown[4..];
        } else if let Some(rest) = shown.strip_prefix("\\u{") {
            let (hex, rest) = rest.split_once('}').unwrap();
            let c = char::from_u32(u32::from_str_radix(hex, 16).unwrap()).unwrap();
            bytes.extend(c.to_string().bytes());
            shown = rest;
        } else {
            bytes.extend(c.to_string().bytes());
            shown = &shown[c.len_utf8()..];
        }
    }
    bytes
}

/// Strings of the pieces that escapes and markup are made of.
pub fn tangled() -> impl Strategy<Value = Vec<u8>> {
    let pieces = r#"\ x 1b u{ } | ` `` * _ [ ] ( ) < > & # - + = ; , " ' @ :// 1. a é 日"#;
    let pieces = pieces
        .split(' ')
        .chain([" ", " ", "\n", "\u{202e}", "\u{9b}"]);
    let pieces: Vec<_> = pieces.map(str::as_bytes).chain([&b"\xff"[..]]).collect();
    prop::collection::vec(prop::sample::select(pieces), 1..12).prop_map(|pieces| pieces.concat())
}

pub fn seeded() -> Config {
    Config {
        rng_seed: RngSeed::Fixed(9111),
        failure_persistence: None,
        ..Config::default()
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_value_can_be_read_back(bytes in tangled()) {
        prop_assert_eq!(&Text::unescape(&TextRef(&bytes).to_string()).0, &bytes);
        prop_assert_eq!(unescape(&TextRef(&bytes).to_string()), bytes);
    }

    #[test]
    fn any_value_is_free_of_controls(bytes in tangled()) {
        assert_no_controls(&bytes);
    }
}
