//! Seeded fuzzing. `PROPTEST_CASES` makes it longer.

use std::sync::LazyLock;

use headcount_convert::Options;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use serde_json::json;

use crate::agreement::RESPONSES;
use crate::samples::{every_format, wat_record};
use crate::support::{exported, folder, read, read_with, salvaging};

static FILES: LazyLock<Vec<(&str, Vec<u8>)>> = LazyLock::new(|| {
    let mut files = every_format(&RESPONSES);
    let response = json!({"Response-Message": {"Status": "200"}, "Headers": {"A": ["1", "2"]}});
    files.push((
        "WAT",
        wat_record("http://a.example/", &response).into_bytes(),
    ));
    files.push((
        "export",
        exported(folder(&[&files[0].1]).path(), &Options::default()),
    ));
    files
});

#[test]
fn a_cut_file_never_gives_a_changed_record() {
    for (format, bytes) in FILES.iter() {
        let whole = read(bytes).responses;
        for length in (0..bytes.len()).step_by(bytes.len() / 60) {
            let cut = [&bytes[..length]];
            if let Ok(kept) = read_with(&cut, &salvaging()) {
                assert!(
                    whole.starts_with(&kept.responses),
                    "{format} cut at {length}"
                );
                let is_refused = read_with(&cut, &Options::default()).is_err();
                assert_eq!(
                    is_refused,
                    !kept.metadata.losses.is_empty(),
                    "{format} cut at {length}"
                );
                assert!(is_refused || *format != "HAR", "cut at {length}");
            }
        }
    }
}

fn edit() -> impl Strategy<Value = (Index, usize, Vec<u8>)> {
    let byte = prop_oneof![
        any::<u8>(),
        prop::sample::select(&b"\0\xff\r\n\"\\[]{}:,9 "[..])
    ];
    (
        any::<Index>(),
        0..4_usize,
        prop::collection::vec(byte, 0..4),
    )
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn damage_is_an_error_or_a_loss_and_never_a_panic(edits in prop::collection::vec(edit(), 1..4)) {
        for (format, bytes) in FILES.iter() {
            let mut bytes = bytes.clone();
            for (place, removed, added) in &edits {
                // Parquet finds its parts by their offsets, so moving them would hide all else.
                let removed = if bytes.starts_with(b"PAR1") { added.len() } else { *removed };
                let start = place.index(bytes.len() - removed);
                bytes.splice(start..start + removed, added.iter().copied());
            }
            if let Ok(kept) = read_with(&[&bytes], &salvaging()) {
                let strict = read_with(&[&bytes], &Options::default());
                prop_assert_eq!(strict.is_ok(), kept.metadata.losses.is_empty(), "{}", format);
            }
        }
    }
}
