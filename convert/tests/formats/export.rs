use headcount_convert::{Inputs, Options, Secrets, export};
use headcount_store::Fact;

use crate::agreement::RESPONSES;
use crate::samples::{entry, every_format, explorer, har, row};
use crate::support::{exported, folder, python, read, read_path, read_with, salvaging};

#[test]
fn an_export_reads_back_without_loss() {
    let (long, marked) = ("x".repeat(255), "\u{fffd}");
    let awkward = explorer(
        "http://?.example/?",
        &[
            ("vary", "a"),
            ("vary", &long),
            ("?", marked),
            ("a", "?"),
            ("b", "??"),
        ],
    );
    let not_utf8 = Vec::from_iter(
        awkward
            .into_iter()
            .map(|byte| if byte == b'?' { 0xe9 } else { byte }),
    );
    let many = (0..70_000).map(|number| {
        row(
            &format!("http://a.example/{number}"),
            &[("a", "b")][..number % 2],
        )
    });
    let files = every_format(&RESPONSES).into_iter().map(|(_, bytes)| bytes);
    for bytes in files.chain([not_utf8, String::from_iter(many).into_bytes()]) {
        let parquet = exported(folder(&[&bytes]).path(), &Options::default());
        assert!(read(parquet) == read(bytes));
    }
}

#[test]
fn losses_and_the_limit_on_records_come_back() {
    let mut entry = entry("https://a.example/", 200, &[("Content-Type", "text/html")]);
    entry["startedDateTime"] = "2020-02-01T00:00:00Z".into();
    entry["response"]["bodySize"] = 5_000_000_000_i64.into();
    let inputs = folder(&[
        "{\"log\":".into(),
        har([entry.clone(), entry.clone(), entry]),
    ]);
    let options = Options {
        first: Some(2),
        ..salvaging()
    };
    let back = read(exported(inputs.path(), &options));
    assert_eq!(
        (back.metadata.first, back.metadata.losses.len()),
        (Some(2), 1)
    );
    assert_eq!(back, read_path(inputs.path(), &options).unwrap());
}

#[test]
fn kept_secrets_stay_as_they_do_in_a_header_file() {
    let with = |secrets| Options {
        secrets,
        ..Options::default()
    };
    let inputs = folder(&[row("http://a.example/", &[("Set-Cookie", "a=1")])]);
    let parquet = [exported(inputs.path(), &with(Secrets::Keep))];
    for (secrets, line) in [
        (Secrets::KeepStored, "set-cookie: a=1"),
        (Secrets::Redact, "set-cookie: a=*"),
    ] {
        assert_eq!(
            read_with(&parquet, &with(secrets)).unwrap().responses[0].lines,
            [line]
        );
    }
}

#[test]
fn records_that_are_left_out_are_counted() {
    let inputs = folder(&[har(
        [200, 404, 200].map(|status| entry("http://a.example/", status, &[]))
    )]);
    let mut parquet = Vec::new();
    export(
        &Inputs::list([&inputs]).unwrap(),
        &Options::default(),
        &mut parquet,
        &[],
        &|batches| {
            let is_kept = batches
                .iter()
                .flat_map(headcount_store::Batch::iter)
                .map(|record| record.fact(Fact::Status) == Some(b"404"))
                .collect();
            Ok(headcount_convert::Chosen {
                is_kept,
                columns: Vec::new(),
            })
        },
    )
    .unwrap();
    let outcome = read(parquet);
    assert_eq!(outcome.metadata.sources[0].records, 1);
    assert_eq!(outcome.show(":status"), ["404"]);
    assert_eq!(outcome.skipped(), [("did not match --where", 2)]);
}

#[test]
#[ignore = "needs Python with duckdb"]
fn duckdb_sees_typed_columns_and_what_it_writes_reads_back() {
    let mut page = entry(
        "https://www.a.example/",
        200,
        &[("Content-Type", "text/html"), ("Age", "1")],
    );
    page["startedDateTime"] = "2020-02-01T00:00:00Z".into();
    let capture = har([page, entry("https://b.example/", 404, &[])]);
    let folder = folder(&[exported(folder(&[&capture]).path(), &Options::default())]);
    let printed = python(
        folder.path(),
        r#"
import duckdb
duckdb.sql("CREATE VIEW t AS FROM read_parquet('0000')")
print(*duckdb.sql("SELECT status, epoch(time), main, site, headers[2], len(headers) FROM t").fetchall())
duckdb.sql("COPY (FROM t WHERE main) TO 'filtered' (FORMAT parquet)")
duckdb.sql("COPY t TO 'folders' (FORMAT parquet, PARTITION_BY (status, main, type, rank))")
"#,
    );
    assert_eq!(
        printed.trim(),
        "(200, 1580515200.0, True, 'a.example', {'name': 'age', 'value': '1'}, 2) (404, None, False, 'b.example', None, 0)"
    );
    let filtered = read_path(&folder.path().join("filtered"), &Options::default()).unwrap();
    let partitioned = read_path(&folder.path().join("folders"), &Options::default()).unwrap();
    assert_eq!(partitioned.responses, read(capture).responses);
    assert_eq!(filtered.responses, partitioned.responses[..1]);
}
