use std::ops::ControlFlow;

use headcount_store::{Coverage, EncodedBlock, Metadata, Writer};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{Decimal, Parsed};
use crate::try_out::batch_of;
use crate::{ColumnValues, Dataset, Query};

const DATE: &str = "date: Sat, 01 Jan 2000 00:00:00 GMT";

/// A header file of responses, each of which is given as lines of `name: value`.
fn file_of(responses: &[&str]) -> tempfile::NamedTempFile {
    let batch = |response: &&str| {
        let lines = response.lines().map(|line| line.split_once(": ").unwrap());
        batch_of(&Vec::from_iter(lines)).unwrap()
    };
    let mut writer = Writer::new(tempfile::NamedTempFile::new().unwrap()).unwrap();
    writer
        .append(&EncodedBlock::new(&Vec::from_iter(
            responses.iter().map(batch),
        )))
        .unwrap();
    writer
        .finish(Metadata::new(Coverage::everything()))
        .unwrap()
}

/// For each expression, its values in each response.
fn values(expressions: &[&str], responses: &[&str]) -> Vec<Vec<Vec<String>>> {
    let file = file_of(responses);
    let dataset = Dataset::open([file.path()]).unwrap();
    let of_expression = |expression: &&str| {
        let mut rows = Vec::new();
        let visit = |columns: Vec<crate::Column>| {
            let text = |at: usize| match &columns[0].values {
                ColumnValues::Texts(texts) => String::from_utf8_lossy(texts.at(at)).into(),
                ColumnValues::Integers(numbers) => numbers[at].to_string(),
                ColumnValues::Reals(numbers) => numbers[at].to_string(),
                ColumnValues::Truths(truths) => truths[at].to_string(),
            };
            rows.extend((0..responses.len()).map(|row| columns[0].row(row).map(text).collect()));
            ControlFlow::Continue(())
        };
        dataset
            .columns(&Query::new().select(expression).unwrap(), visit)
            .unwrap();
        rows
    };
    expressions.iter().map(of_expression).collect()
}

#[test]
fn expressions() {
    let cases: &[(&str, &str, &[&str])] = &[
        (
            "Cache-Control.Max-Age",
            "cache-control: public, MAX-AGE=\"60\"",
            &["60"],
        ),
        ("cache-control.public", "cache-control: public", &[""]),
        ("cache-control.public", "cache-control: public, max-a…", &[]),
        (
            "content-type.charset",
            "content-type: text/html; Charset=UTF-8",
            &["UTF-8"],
        ),
        (
            "link.rel",
            "link: <a,b>; rel=\"preload next\", <c>; rel=preload",
            &["preload", "next", "preload"],
        ),
        (
            "set-cookie.samesite",
            "set-cookie: a=1; SameSite=Lax\nset-cookie: samesite=2",
            &["Lax"],
        ),
        ("nel.max_age", "nel: {\"max_age\": 60}", &["60"]),
        (
            "content-security-policy.script-src",
            "content-security-policy: a; script-src b c",
            &["b c"],
        ),
        ("x.y", "x: a, y=1", &["1"]),
        ("x.y", "x: y=1\nx.y: 2", &["2"]),
        ("etag.y", "etag.y: 2", &["2"]),
        ("`a b`", "a b: 2", &["2"]),
        ("not", "not: 2", &["2"]),
        (
            "members(strict-transport-security)",
            "strict-transport-security: max-age=1; includeSubDomains",
            &["max-age", "includesubdomains"],
        ),
        (
            "params(alt-svc)",
            "alt-svc: h3=\":443\"; ma=1; v=\"4,3\"",
            &["ma", "v"],
        ),
        ("len(vary)", "vary: é\nvary: b", &["5"]),
        (
            "count(set-cookie)",
            "set-cookie: a=1\nset-cookie: a=1",
            &["2"],
        ),
        (
            "count(distinct(set-cookie))",
            "set-cookie: a=1\nset-cookie: a=1",
            &["1"],
        ),
        ("count(vary)", "vary: a\nvary: b", &["1"]),
        (
            "lines(vary)",
            "vary: a, b\nage: 1\nvary: \nvary: a, b",
            &["3"],
        ),
        ("lines(vary)", "age: 1", &["0"]),
        (
            "lines(set-cookie)",
            "set-cookie: a=1\nset-cookie: a=1",
            &["2"],
        ),
        ("count(members(vary))", "vary: ", &["0"]),
        ("lower(server)", "server: NGINX", &["nginx"]),
        ("extract(server, `\\d+`)", "server: a/1.22", &["1", "22"]),
        (
            "extract(server, `(\\w)/|\\d`)",
            "server: a/1 b/2",
            &["a", "b"],
        ),
        (
            "date - last-modified",
            &format!("{DATE}\nlast-modified: Fri, 31 Dec 1999 00:00:00 GMT"),
            &["86400"],
        ),
        ("expires - date", &format!("{DATE}\nexpires: 0"), &[]),
        (
            "set-cookie.expires - date",
            &format!("{DATE}\nset-cookie: a=1; expires=Sat, 01-Jan-2000 00:01:00 GMT"),
            &["60"],
        ),
        ("1 + age * 2 - 1h / 8", "age: 10", &["-429"]),
        ("(1 + age) / 4", "age: 10", &["2.75"]),
        ("1 / age", "age: 0", &[]),
        ("age + 1", "age: soon", &[]),
        ("(etag or age) + (not etag)", "age: 1", &["2"]),
        (":name", "b: 1\na: 1\nb: 2", &["b", "a"]),
        (
            ":mime",
            "content-type: Text/HTML ; charset=utf-8",
            &["text/html"],
        ),
        (":path", ":url: https://a.example?b/c", &["/"]),
        (":path", ":url: https://a.example/a/b.js?c#d", &["/a/b.js"]),
        (
            ":ext",
            ":url: https://a.example/a.b/c.min.JS;s=1.2?d.e",
            &["js"],
        ),
        (":ext", ":url: https://a.example/a.b/", &[]),
        (":product", "server: Apache/2.4 (Unix)", &["apache"]),
        (":date", ":time: 951868799", &["2000-02-29"]),
        (
            ":lifetime",
            "cache-control: max-age=60, s-maxage=9",
            &["60"],
        ),
        (
            ":shared-lifetime",
            "cache-control: max-age=60, s-maxage=9",
            &["9"],
        ),
        (":lifetime", "cache-control: no-store", &[]),
        (
            "extract(:finding, `^etag.*`)",
            "etag: abc",
            &["etag/unquoted"],
        ),
    ];
    for (expression, response, expected) in cases {
        assert_eq!(
            values(&[expression], &[response])[0][0],
            *expected,
            "{expression}"
        );
    }
}

#[test]
fn conditions() {
    for (condition, response, expected) in [
        ("Server", "server: ", true),
        ("server", "", false),
        ("!server", "", true),
        ("server=nginx", "server: nginx", true),
        ("server = nginx", "server: Nginx", false),
        ("server=", "server: ", true),
        ("server!=nginx", "", false),
        ("server!~nginx", "", false),
        ("server!~nginx", "server: Apache", true),
        ("server~(?i)^nginx", "server: NGINX/1", true),
        (
            "cache-control=max-age=60",
            "cache-control: max-age=60",
            true,
        ),
        ("vary=a, b", "vary: a\nvary: b", true),
        ("set-cookie~^b=", "set-cookie: a=*\nset-cookie: b=*", true),
        ("age<100", "age: 99", true),
        ("age<100", "age: 1000", false),
        ("age=7", "age: 007.0", true),
        ("age>-1.5", "age: -1.25", true),
        ("age>=0", "age: -0", true),
        ("age>0", "age: soon", false),
        ("age<=0", "age: soon", false),
        ("age!=0", "age: soon", true),
        ("x=12345678901234567890", "x: 12345678901234567891", false),
        ("server>m", "server: nginx", true),
        (":main=True", ":main: true", true),
        (":HOST!=A.example", ":url: https://a.example/", false),
        (":method=get", ":method: GET", true),
        (":method!=get", ":method: POST", true),
        (":version=HTTP/2", ":version: h2", true),
        (":version=1.1", ":version: http/1.1", true),
        (
            ":origin=https://A.example",
            ":url: https://a.example:443",
            true,
        ),
        (
            ":origin=http://a.example",
            ":url: http://a.example:81",
            false,
        ),
        (":url=https://A.example/", ":url: https://a.example/", false),
        ("link=</a>", "link: </a>", true),
        ("x==>5", "x: >5", true),
        ("server=nginx or server=Apache", "server: Apache", true),
        ("server=`a or ``b```", "server: a or `b`", true),
        ("(server=Apache (Unix))", "server: Apache (Unix)", true),
        ("server=a)", "server: a)", true),
        ("(server~[)]\\)) and not etag", "server: ))", true),
        ("not cache-control~no-store", "", true),
        ("etag or age and vary", "etag: 1", true),
        ("not (etag or age)", "age: 1", false),
        (
            "cache-control.max-age>=1d",
            "cache-control: max-age=86400",
            true,
        ),
        ("age>1y", "age: 999999999999999999999999999999999", true),
        (":bytes<10kB", ":bytes: 10000", false),
        (":bytes <= 10 kB", ":bytes: 10000", true),
        ("date>946684799", DATE, true),
        ("date>946684800", DATE, false),
        ("expires<=0", "expires: -1", true),
        ("vary=etag", "vary: etag", true),
        ("age=soon", "age: soon", true),
        ("x=1d", "x: 1d", true),
        ("x=1M", "x: 1M", true),
        ("x=1M", "x: 60", false),
        ("expires=1M", "expires: 1M", true),
        ("expires=30d", "expires: 30d", true),
        ("age=1m", "age: 60", true),
        ("age=1MIN", "age: 60", true),
        ("content-length=1MB", "content-length: 1000000", true),
        ("x>1kB", "x: 1001", true),
        ("age * 2 = 1m", "age: 30", true),
        ("date - x = 1m", &format!("{DATE}\nx: 946684740"), true),
        ("date<2000-01-02", DATE, true),
        ("date>=2000-01-01T01:00:00+01:00", DATE, true),
        ("date>Fri, 31 Dec 1999 00:00:00 GMT", DATE, true),
        ("expires<2000-01-02", "expires: 0", false),
        ("expires=0", "expires: Thu, 01 Jan 1970 00:00:00 GMT", false),
        (":time>=2000-02-29", ":time: 951868799", true),
        (":date=2000-02-29", ":time: 951868799", true),
        ("link.rel=next", "link: <a>; rel=prev, <b>; rel=next", true),
        (":name=ETag", "etag: 1", true),
        (":finding=etag/unquoted", "etag: abc", true),
    ] {
        let selected = format!("not not {condition}");
        let found = &values(&[&selected], &[response])[0][0];
        assert_eq!(*found, [expected.to_string()], "{condition}");
    }
}

#[test]
fn a_page_is_judged_by_any_of_its_responses() {
    let responses = [":page: a\netag: 1", ":page: b\nage: 1", ":page: a\nage: 1"];
    let found = values(&["page(etag)", "page(age and not page(etag))"], &responses);
    assert_eq!(found[0].concat(), ["true", "false", "true"]);
    assert_eq!(found[1].concat(), ["false", "true", "false"]);
}

#[test]
fn stats_of_a_header_describes_its_numbers_and_not_its_presence() {
    let file = file_of(&[
        "x-xss-protection: 0",
        "x-xss-protection: 0",
        "x-xss-protection: 1",
        "x-xss-protection: 1; mode=block",
        "server: nginx",
    ]);
    let dataset = Dataset::open([file.path()]).unwrap();
    let report = dataset.stats("x-xss-protection", None, &Query::new());
    let row = &report.unwrap().tables[0].rows[0];
    assert_eq!(row.counts.responses, 3);
    assert_eq!(row.sum, Some(headcount_report::Number::Integer(1)));
}

#[test]
fn what_is_never_a_number_is_added_up_as_1_or_0() {
    let file = file_of(&[
        ":page: a\n:cdn: Fastly\ncache-control: no-store\nserver: a\n:main: true",
        ":page: a\ncache-control: max-age=5\n:main: false",
    ]);
    let dataset = Dataset::open([file.path()]).unwrap();
    for (text, sum) in [
        (":cdn", 1),
        (":product", 1),
        ("cache-control.no-store", 1),
        ("cache-control", 2),
        ("cache-control.max-age", 5),
        (":main", 1),
    ] {
        let per = Some(crate::Per::Page);
        let report = dataset.stats(&format!("sum({text})"), per, &Query::new());
        assert_eq!(
            report.unwrap().tables[0].rows[0].sum,
            Some(sum.into()),
            "{text}"
        );
    }
}

#[test]
fn distinct_values_are_counted_across_the_responses_of_a_page() {
    let file = file_of(&[
        ":page: a\nserver: x\nvary: b, c",
        ":page: a\nserver: x\nvary: c, d, d",
        ":page: a\nserver: y",
        ":page: b\nserver: x",
        ":page: c\nvary: b",
    ]);
    let dataset = Dataset::open([file.path()]).unwrap();
    for (values, expected) in [("server", [0, 1, 2, 3]), ("members(vary)", [0, 1, 3, 4])] {
        let text = format!("count(distinct({values}))");
        let report = dataset.stats(&text, Some(crate::Per::Page), &Query::new());
        let row = &report.unwrap().tables[0].rows[0];
        let found = row.percentiles.as_ref().unwrap();
        let found = [found.min, found.p50, found.max, row.sum.unwrap()];
        assert_eq!(
            found,
            expected.map(headcount_report::Number::Integer),
            "{text}"
        );
    }
}

#[test]
fn a_line_that_a_capture_took_for_a_header_has_no_name() {
    let file = file_of(&["server: a\nid=1; expires=mon, 01-jan-2001 00: 00:00 GMT"]);
    let report = Dataset::open([file.path()])
        .unwrap()
        .top(":name", &Query::new());
    let names = report
        .unwrap()
        .tables
        .remove(0)
        .rows
        .into_iter()
        .map(|row| row.key);
    assert_eq!(Vec::from_iter(names), [b"server"[..].into()]);
}

#[test]
fn a_header_s_abbreviation_is_spelt_out() {
    let file = file_of(&["sts: a\ncontent-security-policy: script-src a"]);
    let dataset = Dataset::open([file.path()]).unwrap();
    for (typed, meant) in [
        ("hsts", "strict-transport-security"),
        ("csp.script-src", "content-security-policy.script-src"),
    ] {
        let notes = dataset.top(typed, &Query::new()).unwrap().notes.concat();
        assert!(notes.contains(&format!("Did you mean {meant}?")), "{notes}");
    }
}

#[test]
fn count_advises_on_a_slip_that_matches_nothing() {
    let file = file_of(&["server: nginx", "etag: \"a\""]);
    let conditions = ["server=nginx OR server=Apache", "etag=\"a\"", "server=IIS"];
    let dataset = Dataset::open([file.path()]).unwrap();
    assert_eq!(
        dataset.count(conditions, &Query::new()).unwrap().advice,
        [
            "No response meets server=nginx OR server=Apache; write `and`, `or` and `not` in lower case."
        ]
    );
}

#[test]
fn count_notes_a_condition_that_is_unlikely_to_be_meant() {
    let file = file_of(&[":main: true\nvary: origin", ":main: false\n:cdn: a"]);
    let dataset = Dataset::open([file.path()]).unwrap();
    let presence =
        "The filter :main tests only whether the field is there, and keeps every response.";
    let literal =
        "What follows an operator is literal text, so :origin there is not the field's value.";
    for (condition, responses, notes) in [
        (":main", 2, &[presence][..]),
        (":main=true", 1, &[]),
        (":cdn", 1, &[]),
        ("vary=:origin", 0, &[literal]),
        (":main=true and :host!=:Origin", 1, &[literal]),
        ("vary=origin", 1, &[]),
    ] {
        let report = dataset.count([condition], &Query::new()).unwrap();
        assert_eq!(
            report.tables[0].rows[0].counts.responses, responses,
            "{condition}"
        );
        assert_eq!(report.notes, notes, "{condition}");
        assert_eq!(
            report.advice.concat().contains(":main=true"),
            condition == ":main"
        );
    }
}

#[test]
fn mistakes_are_explained() {
    for (text, expected) in [
        (":staus=200", "did you mean `:status`?"),
        (
            "etag and :lifetme",
            "at character 10, “:lifetme”: there is no pseudo-field `:lifetme`; did you mean `:lifetime`?",
        ),
        ("member(vary)", "did you mean `members`?"),
        (":finding=etag/unqouted", "did you mean `etag/unquoted`?"),
        (":status=2xx", "is a number"),
        ("date<yesterday", "is a time"),
        (
            "age > cache-control.max-age",
            "`FIELD - cache-control.max-age > 0`",
        ),
        ("content-length != :bytes", "subtract"),
        ("expires<Date", "subtract"),
        ("cache-control.max-age > 1 day", "such as 60, 1d"),
        (
            "content-length>1M",
            "1m for a minute, 1MB for a megabyte, 30d for a month",
        ),
        ("cache-control.max-age=1 M", "M is ambiguous"),
        ("x>1.5M", "M is ambiguous"),
        (":bytes / 1M", "at character 10, “1M”: the unit M"),
        (":bytes>1d", "is in bytes"),
        ("content-length=1m", "is in bytes"),
        ("cache-control.max-age>1kB", "is in seconds"),
        ("date - last-modified > 1kB", "is in seconds"),
        ("expires>1d", "is a time"),
        (":rank<=1m", "without a unit"),
        (":date>=2022", "is a time"),
        ("last-modified<20200101", "is a time"),
        (":finding=nothing/like-it", "there is no finding"),
        ("age=>60", "write >="),
        (":status=< 399", "write <="),
        (":status=200 AND etag", "lower case"),
        (":status='200'", "quotes"),
        ("=1", "field name is missing"),
        ("etag and", "at the end: a field name is missing"),
        ("!server=x", "use != or !~"),
        ("server~(", "unclosed group"),
        ("server like x", "expected `and`"),
        ("(etag", "`)` is missing"),
        ("etag)", "closes nothing"),
        ("age -1", "a space on each side"),
        ("server=`a", "never closed"),
        ("members(expires)", "has no members"),
        ("lines(:status)", "only a header has lines"),
        ("lines(link.rel)", "only a header has lines"),
        ("extract(server)", "in backticks"),
        ("sum(age)", "--per"),
        (&"(".repeat(10_000), "limit of 32 levels"),
        (&"not ".repeat(100), "limit of 32 levels"),
        (&["age"; 100].join(" + "), "limit of 32 levels"),
        (&["a~b"; 33].join(" or "), "limit of 32 regular expressions"),
        (&"a".repeat(20_000), "limit of 16384 bytes"),
    ] {
        let error = Parsed::new("--where", text).unwrap_err().to_string();
        assert!(error.contains(expected), "{text}: {error}");
    }
}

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
