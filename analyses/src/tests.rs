//! What holds across analyses.

use headcount_runner::try_out;

use crate::testing::rows;
use crate::{ALL, Delivery, Freshness, Security, WeirdValues};

#[test]
fn every_denominator_reads_well_after_one_response() {
    for analysis in ALL {
        for table in try_out(*analysis, &[&[]]).unwrap().tables {
            let mut words = table.population.split(' ');
            let is_plural = |word| ["are", "have", "were", "documents"].contains(&word);
            assert!(!words.any(is_plural), "{}", table.population);
        }
    }
}

#[test]
fn an_unquoted_tag_is_equally_grave_everywhere() {
    let severity = |analysis, table| {
        let row = rows(analysis, table, &[("etag", "abc")]).remove(0);
        row.finding.unwrap().severity
    };
    assert_eq!(
        severity(&Freshness, "validators"),
        severity(&WeirdValues, "etag")
    );
}

#[test]
fn security_says_how_to_count_the_pages_of_a_warc() {
    let about = try_out(&Security, &[&[]]).unwrap().tables.remove(0).about;
    assert!(
        about
            .unwrap()
            .contains("--where :type=html --where :status=200")
    );
}

#[test]
fn only_an_absurdly_long_value_is_not_judged() {
    let list = |length| Vec::from_iter((0..length).map(|n| format!("f{n}"))).join(",");
    let (long, absurd) = (list(300), list(50_000));
    for (analysis, table, field) in [
        (
            &Security as _,
            "permissions-policy-features",
            "permissions-policy",
        ),
        (&Freshness as _, "vary", "vary"),
        (&Freshness as _, "surrogate-control", "surrogate-control"),
        (&Freshness as _, "cdn-cache-control", "cdn-cache-control"),
        (&Delivery as _, "cache-status", "cache-status"),
    ] {
        let rows = |value| rows(analysis, table, &[(":main", "true"), (field, value)]);
        assert!(!rows(&long).is_empty(), "{table}");
        assert!(rows(&absurd).is_empty(), "{table}");
    }
}
