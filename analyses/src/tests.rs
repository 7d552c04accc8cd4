//! What holds across analyses.

use headcount_runner::report::Severity;
use headcount_runner::{Finding, Table, try_out};

use crate::testing::rows;
use crate::{ALL, Delivery, Freshness, Security};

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
fn no_report_shows_a_secret_wherever_it_was_sent() {
    const NAMES: &str = "access-control-allow-origin age alt-svc cache-control cache-status \
        cdn-cache-control content-encoding content-security-policy content-type \
        content-security-policy-report-only cross-origin-opener-policy date etag expires \
        last-modified permissions-policy pragma referrer-policy server server-timing set-cookie \
        strict-transport-security surrogate-control vary via x-cache x-frame-options x-other";
    const PLACES: &str = "@|@=1|a=@|a, @|a; @|a @|text/@|a/1.@|@=()|@=\":443\"|\"@\"|W/@|'@'|x-@|\
        max-age=@|private=\"@\"|no-cache,,@|script-src 'nonce-@|a https://a.example/?q=@|a=b, c=@;";
    let mut random = fastrand::Rng::with_seed(1);
    let mut draw = |alphabet: &[u8], length| {
        String::from_iter((0..length).map(|_| char::from(alphabet[random.usize(..alphabet.len())])))
    };
    let secrets = [
        draw(b"0123456789abcdef", 32),
        draw(b"0123456789", 18),
        draw(b"abcdefghijklmnopqrstuvwxyz", 26),
        draw(
            b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz",
            22,
        ),
    ];
    let planted =
        |place: &'static str| secrets.iter().map(move |secret| place.replace('@', secret));
    let texts = Vec::from_iter(PLACES.split('|').flat_map(planted));
    let responses = Vec::from_iter(texts.iter().map(|text| {
        let headers = NAMES.split(' ').map(|name| (name, text.as_str()));
        Vec::from_iter(headers.chain([(":main", "true"), (":cdn", text), (text, "1")]))
    }));
    let responses = Vec::from_iter(responses.iter().map(Vec::as_slice));
    for analysis in ALL {
        let report = try_out(*analysis, &responses).unwrap();
        assert_eq!(report.totals.responses, responses.len() as u64);
        for row in report.tables.iter().flat_map(|table| &table.rows) {
            let samples = row.samples.iter().map(|sample| &sample.value);
            let labels = row.labels.iter().map(|(_, value)| value);
            for text in samples.chain(labels).chain([&row.key]) {
                let text = text.to_string().to_lowercase();
                let is_shown = |secret: &String| text.contains(&secret[4..12].to_lowercase());
                assert!(!secrets.iter().any(is_shown), "{}: {text}", report.analysis);
            }
        }
    }
}

#[test]
fn keys_that_are_masked_alike_add_up() {
    let responses: [&[_]; 2] = [
        &[("vary", "x-0f8fad5bd9cb469f, x-a16570867728950e")],
        &[("vary", "x-619b20356b80072c")],
    ];
    let mut tables = try_out(&Freshness, &responses).unwrap().tables.into_iter();
    let rows = tables.find(|table| table.id == "vary").unwrap().rows;
    let rows = rows
        .iter()
        .map(|row| (row.key.to_string(), row.counts.responses));
    assert_eq!(Vec::from_iter(rows), [("x-…".into(), 2)]);
}

#[test]
fn each_fault_has_one_id_title_and_severity_wherever_it_is_shown() {
    let tables = Vec::from_iter(ALL.iter().flat_map(|analysis| analysis.tables()));
    let mut by_id = std::collections::HashMap::new();
    for listed in tables.iter().flat_map(Table::findings) {
        let finding = listed.finding;
        let is_general = finding.id.starts_with("field/") || finding.id.starts_with("status/");
        if finding.id.is_empty() {
            assert_eq!(finding.severity, Severity::Info, "{finding:?}");
            continue;
        }
        assert!(
            finding.id.contains('/') && !finding.title.is_empty(),
            "{finding:?}"
        );
        assert!(is_general || !listed.headers.is_empty(), "{finding:?}");
        assert_eq!(*by_id.entry(&finding.id).or_insert(finding), finding);
        if let Some(known) = Finding::named(&finding.id) {
            let own = (&*finding.title, &*finding.sentence, finding.severity);
            assert_eq!(own, (known.title, known.sentence, known.severity));
        }
    }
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
