//! Seeded tests on generated expressions and numbers.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::values;
use crate::expression::{Decimal, Parsed};

/// A formula over the headers `a`, `b` and `c`, with a bit for each of their eight combinations.
fn formula() -> impl Strategy<Value = (String, u8)> {
    let leaves = vec![
        ("a", 0xaa),
        ("b=1", 0xcc),
        ("c~^(1)$", 0xf0),
        ("!a", 0x55),
        ("b + c > 1", 0xc0),
    ];
    let leaf = prop::sample::select(leaves).prop_map(|(text, bits)| (text.to_owned(), bits));
    leaf.prop_recursive(4, 16, 3, |inner| {
        (inner.clone(), inner.clone(), inner, 0..4).prop_map(|(a, b, c, form)| match form {
            0 => (format!("not {}", a.0), !a.1),
            1 => (format!("({} and {})", a.0, b.0), a.1 & b.1),
            2 => (format!("({} or {} and {})", a.0, b.0, c.0), a.1 | b.1 & c.1),
            _ => (format!("({} and {} or {})", a.0, b.0, c.0), a.1 & b.1 | c.1),
        })
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_text_is_refused_or_evaluated(
        text in r"(a|:name|vary\.b|é|1d|not | and | or | - | / |len\(|count\(|members\(|page\(|extract\(|[()!=<~`,\[\\ ]){0,8}",
    ) {
        if Parsed::new("top", &text).is_ok() {
            prop_assert_eq!(values(&[&text], &["a: 1\nvary: b=2", ""])[0].len(), 2);
        }
    }

    #[test]
    fn formulas_follow_their_truth_tables((text, bits) in formula()) {
        let response = |set: usize| {
            let lines = ["a: 1\n", "b: 1\n", "c: 1\n"].into_iter().enumerate();
            String::from_iter(lines.filter(|it| set >> it.0 & 1 == 1).map(|it| it.1))
        };
        let responses: [_; 8] = std::array::from_fn(response);
        let found = values(&[&format!("not not {text}")], &responses.each_ref().map(String::as_str));
        let expected = Vec::from_iter((0..8).map(|set| (bits >> set & 1 == 1).to_string()));
        prop_assert_eq!(found[0].concat(), expected);
    }

    #[test]
    fn decimals_agree_with_integers(a in -2_000_000_000_000_i64..2_000_000_000_000, b in -99_999_i64..99_999) {
        let number = |hundredths: i64| Decimal::parse((hundredths as f64 / 100.0).to_string().as_bytes()).unwrap();
        let (x, y) = (number(a), number(b));
        prop_assert_eq!(Decimal::parse(x.to_string().as_bytes()), Some(x));
        prop_assert_eq!(x.minus(y), Some(number(a - b)));
        let product = x.times(y).unwrap();
        prop_assert_eq!(product.times(10_000.into()), Some((a * b).into()));
        prop_assert_eq!(product.divided_by(y), (b != 0).then_some(x));
    }
}
