use headcount_convert::Options;
use headcount_store::Fact;
use serde_json::{Value, json};

use crate::samples::{header_list, row};
use crate::support::{assert_refused, folder, python, read, read_path, read_with, salvaging};

const FACTS: &str = ":status :method :version :bytes :cdn :type :main :party :rank :client :page";
const EXPECTED: &str =
    "200 GET h2 648 Fastly script false first 1000 mobile 2026-06-01 mobile https://a.example/";

fn full_row() -> Value {
    json!({
        "date": "2026-06-01", "client": "mobile", "page": "https://a.example/", "rank": "1000",
        "url": "https://cdn.a.example/app.js", "is_main_document": false, "type": "script",
        "summary": {"status": 200, "method": "GET", "respHttpVersion": "HTTP/2",
                    "respBodySize": 648, "_cdn_provider": "Fastly"},
        "response_headers": header_list(&[("Cache-Control", "max-age=60")]),
    })
}

fn with(column: &str, value: Value) -> String {
    let mut row = full_row();
    row[column] = value;
    format!("{row}\n")
}

#[test]
fn every_spelling_of_a_row() {
    for text in [
        full_row().to_string(),
        with("rank", 1000.into()),
        with("is_main_document", "false".into()),
        with("summary", full_row()["summary"].to_string().into()),
        with("page", "https://user:secret@a.example/".into()),
        with(
            "payload",
            json!({"url": "http://other.example/", "summary": [1]}),
        ),
        format!("\u{feff}\r\n  {}\r\n\r\n", full_row()),
    ] {
        let outcome = read(&text);
        assert_eq!(outcome.show(FACTS), [EXPECTED], "{text}");
        assert_eq!(outcome.responses[0].lines, ["cache-control: max-age=60"]);
    }
}

#[test]
fn only_the_columns_that_are_there_are_captured() {
    let outcome = read(row("http://a.example/", &[("Content-Type", "text/css")]));
    assert_eq!(outcome.show(":status :page :type"), ["- - css"]);
    let captured = Fact::ALL
        .into_iter()
        .filter(|fact| outcome.metadata.coverage.has(*fact));
    assert_eq!(
        Vec::from_iter(captured),
        [Fact::Url, Fact::Origin, Fact::Type]
    );

    let no_cdn = read(with("summary", json!({"status": 200})))
        .metadata
        .coverage;
    assert!(no_cdn.has(Fact::Cdn) && no_cdn.has(Fact::Rank) && no_cdn.set_cookie);
}

#[test]
fn a_page_is_its_date_client_and_url_in_any_shard() {
    let shards = [
        with("type", "image".into()),
        with("client", "desktop".into()),
        with("date", "2026-07-01".into()),
        with("url", "https://b.example/".into()),
    ];
    let expected = [
        "2026-06-01 mobile https://a.example/ first",
        "2026-06-01 desktop https://a.example/ first",
        "2026-07-01 mobile https://a.example/ first",
        "2026-06-01 mobile https://a.example/ third",
    ];
    assert_eq!(
        read_with(&shards, &Options::default())
            .unwrap()
            .show(":page :party"),
        expected
    );
}

#[test]
fn null_is_not_a_missing_column() {
    let rows = [
        "{\"url\":\"http://a.example/\"}\n".into(),
        with("url", Value::Null),
        with("summary", json!({"status": 0})),
        with("response_headers", json!([])),
        with("summary", json!({"respBodySize": null, "respSize": 0})),
    ];
    let outcome = read(rows.concat());
    assert_eq!(outcome.show(":bytes"), ["0"]);
    assert_eq!(
        outcome.skipped(),
        [
            ("no headers were captured", 2),
            ("no http or https URL", 1),
            ("status outside 100 to 999", 1)
        ]
    );
}

#[test]
fn damage_is_placed() {
    assert_refused(
        r#"{"url": "http://a.example/"}"#,
        "line 1: the export has no `response_headers`",
    );
    assert_refused(
        r#"{"response_headers": []}"#,
        "line 1: the export has no `url`",
    );
    assert_refused(format!("{:#}", full_row()), "line 1: ");
    let whole = with("index", "1".into());
    for (line, cause) in [
        ("{\"url\": \"http://a.ex\n".into(), "the JSON is cut short"),
        (
            with("summary", "{".into()),
            "in `summary`: the JSON is cut short",
        ),
        (
            with("response_headers", 1.into()),
            "invalid type: integer `1`, expected a list of headers",
        ),
    ] {
        let text = format!("{whole}\n{line}{whole}");
        assert_refused(&text, &format!("line 3: {cause}"));
        assert_eq!(read_with(&[text], &salvaging()).unwrap().responses.len(), 2);
    }
}

#[test]
#[ignore = "needs Python with duckdb and pyarrow"]
fn parquet_from_other_writers_reads_as_json_lines_do() {
    let varied = (0..3000).map(|number| {
        let mut row = full_row();
        row["url"] = format!("https://{}.example/{number}", ["a", "b"][number % 2]).into();
        row["response_headers"] = match number % 5 {
            0 => json!([]),
            1 => Value::Null,
            2 => json!([{"name": "a", "value": null}, {"name": "b", "value": number.to_string()}]),
            _ => row["response_headers"].take(),
        };
        if number % 7 == 0 {
            (row["rank"], row["summary"]) = (Value::Null, Value::Null);
        }
        format!("{row}\n")
    });
    let text = String::from_iter(varied);
    let folder = folder(&[&text]);
    python(
        folder.path(),
        r#"
import duckdb, pyarrow.parquet as pq
rows = "SELECT * REPLACE (rank::BIGINT AS rank) FROM read_json('0000', format='newline_delimited')"
duckdb.sql(f"COPY ({rows}) TO 'struct' (FORMAT parquet)")
duckdb.sql(f"COPY (SELECT * REPLACE (to_json(summary) AS summary) FROM ({rows})) TO 'json' (FORMAT parquet, PARQUET_VERSION v2)")
duckdb.sql(f"COPY (SELECT url FROM ({rows})) TO 'no-headers' (FORMAT parquet)")
table = pq.read_table('json')
for codec in ('snappy', 'gzip', 'zstd', 'brotli'):
    pq.write_table(table, codec, compression=codec, row_group_size=1100, data_page_size=100, write_batch_size=50)
pq.write_table(table, 'v2', data_page_version='2.0', use_dictionary=False, write_page_checksum=True)
"#,
    );
    let expected = read(text);
    let open = |name| read_path(&folder.path().join(name), &Options::default());
    for name in ["struct", "json", "snappy", "gzip", "zstd", "v2"] {
        let outcome = open(name).unwrap();
        assert!(
            outcome.responses == expected.responses,
            "{name}: {:?}",
            outcome.responses[1]
        );
        assert_eq!(outcome.metadata.coverage, expected.metadata.coverage);
    }
    assert!(
        open("no-headers")
            .unwrap_err()
            .contains("no `response_headers`")
    );
    assert!(
        open("brotli")
            .unwrap_err()
            .contains("write it with snappy, gzip or zstd")
    );
}
