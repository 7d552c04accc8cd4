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

fn in_capitals() -> String {
    let row = full_row();
    let columns = row.as_object().unwrap().keys().map(String::as_str);
    let quoted = |name: &str| format!("\"{name}\":");
    let rename = |text: String, name| text.replace(&quoted(name), &quoted(&name.to_uppercase()));
    columns
        .chain(["name", "value"])
        .fold(row.to_string(), rename)
}

#[test]
fn a_value_of_the_wrong_type_is_not_taken_for_null() {
    assert_refused(
        with("rank", "top 1k".into()),
        "`rank` is not a whole number",
    );
    assert_refused(
        with("is_main_document", "yes".into()),
        "is not true or false",
    );
}

#[test]
fn folders_stand_for_the_columns_that_rows_lack() {
    let root = tempfile::tempdir().unwrap();
    let folder = "client=desktop/Client=mobile/rank=5/type=NULL/page=https%3A%2F%2Fa.example%2F";
    let folder = root.path().join(folder);
    std::fs::create_dir_all(&folder).unwrap();
    let mut row = full_row();
    let columns = row.as_object_mut().unwrap();
    columns.retain(|name, _| !["client", "page"].contains(&name.as_str()));
    for text in [format!("{row}"), format!("[{row}]")] {
        std::fs::write(folder.join("client=none"), text).unwrap();
        let outcome = read_path(root.path(), &Options::default()).unwrap();
        assert_eq!(outcome.show(FACTS), [EXPECTED]);
        assert!(outcome.metadata.coverage.has(Fact::Client));
    }
}

#[test]
fn a_folder_that_only_looks_like_a_partition_gives_nothing() {
    let root = tempfile::tempdir().unwrap();
    let folder = root.path().join("client=acme/shards/status=done/rank=top");
    std::fs::create_dir_all(&folder).unwrap();
    let text = row("http://a.example/", &[("a", "b")]);
    std::fs::write(folder.join("0000"), &text).unwrap();
    assert_eq!(read_path(&folder, &Options::default()).unwrap(), read(text));
}

#[test]
fn every_spelling_of_a_row() {
    for text in [
        full_row().to_string(),
        with("rank", 1000.into()),
        with("is_main_document", "false".into()),
        with("is_main_document", 0.into()),
        with("date", "2026-06-01 00:00:00 UTC".into()),
        with("date", "2026-06-01T00:00:00.000+00:00".into()),
        with("rank", "1000.0".into()),
        in_capitals(),
        (full_row().to_string()).replace("\"is_main_document", "\"Is_Main_Document"),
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
import duckdb, os, pyarrow.parquet as pq
rows = "SELECT * REPLACE (rank::BIGINT AS rank) FROM read_json('0000', format='newline_delimited')"
duckdb.sql(f"COPY ({rows}) TO 'struct' (FORMAT parquet)")
duckdb.sql(f"COPY (SELECT * REPLACE (to_json(summary) AS summary) FROM ({rows})) TO 'json' (FORMAT parquet, PARQUET_VERSION v2)")
duckdb.sql(f"COPY (SELECT url FROM ({rows})) TO 'no-headers' (FORMAT parquet)")
table = pq.read_table('json')
for codec in ('snappy', 'gzip', 'zstd', 'brotli'):
    pq.write_table(table, codec, compression=codec, row_group_size=1100, data_page_size=100, write_batch_size=50)
def save(name, columns):
    duckdb.sql(f"COPY (SELECT {columns} FROM read_parquet('json')) TO '{name}' (FORMAT parquet)")
save('retyped', '* REPLACE (date::TIMESTAMP AS date, rank::DECIMAL(18, 2) AS rank, is_main_document::INT AS is_main_document)')
save('numeric', '* REPLACE (rank::DECIMAL(38, 9) AS rank)')
save('float', "* REPLACE (coalesce(rank::FLOAT, 'NaN') AS rank), 1 AS Headers")
os.mkdir('rank=7')
save('rank=7/0000', '*')
save('capitals', ', '.join(f'{name} AS {name.upper()}' for name in table.column_names))
save('text-headers', 'url, to_json(response_headers) AS response_headers')
pq.write_table(pq.read_table('retyped'), 'int96', use_deprecated_int96_timestamps=True)
duckdb.sql("COPY (FROM read_parquet('json')) TO 'folders' (FORMAT parquet, PARTITION_BY (date, client, page, type, is_main_document))")
pq.write_table(table, 'v2', data_page_version='2.0', use_dictionary=False, write_page_checksum=True)
"#,
    );
    let expected = read(text);
    let open = |name| read_path(&folder.path().join(name), &Options::default());
    let names =
        "struct json snappy gzip zstd v2 retyped numeric float capitals int96 folders rank=7";
    for name in names.split(' ') {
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
    assert!(open("text-headers").unwrap_err().contains("must be a list"));
    assert!(
        open("brotli")
            .unwrap_err()
            .contains("write it with snappy, gzip or zstd")
    );
}
