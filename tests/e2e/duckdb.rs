//! `top`, `--where` and `--by` against DuckDB, which reads the dump by itself.

use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Folder, counts, items, shared, stderr};

const SCRIPT: &str = r#"
import duckdb, json, sys
dump, group, key, condition = sys.argv[1:]
columns = ", ".join(f"c{i}: 'VARCHAR'" for i in range(61))
print(json.dumps(duckdb.sql(rf"""
    SELECT {group}, {key}, count(*), count(DISTINCT origin), count(DISTINCT c1)
    FROM (SELECT *, regexp_replace(lower(regexp_extract(c5, '^[^/]*//[^/?#]*')), ':(80|443)$', '') AS origin
          FROM read_csv('{dump}', columns={{{columns}}}, header=false, auto_detect=false,
                        quote='"', escape='\', nullstr='\N', strict_mode=false))
    WHERE {key} IS NOT NULL AND {condition} GROUP BY ALL""").fetchall()))
"#;

#[test]
#[ignore = "reads ../shared, and needs DuckDB"]
fn top_agrees_with_duckdb() {
    let dump = shared("dump/requests.csv.gz");
    let cases: [(&[&str], [&str; 3]); 3] = [
        (&["server"], ["NULL", "trim(c50)", "true"]),
        (
            &[
                "content-encoding",
                "--by",
                ":type",
                "--where",
                ":status=200",
                "--where",
                "vary",
            ],
            ["c58", "c38", "c15 = '200' AND c52 IS NOT NULL"],
        ),
        (
            &[
                ":status",
                "--by",
                "pragma",
                "--where",
                ":bytes<1000",
                "--where",
                "server~(?i)nginx",
            ],
            ["c49", "c15", "c18::INT < 1000 AND c50 ILIKE '%nginx%'"],
        ),
    ];
    for (args, query) in cases {
        let report = Folder::new().report(&[&["top"], args, &[&dump]].concat());
        let mut ours = Vec::new();
        for table in items(&report["tables"]) {
            ours.extend(items(&table["rows"]).iter().map(|row| {
                let [responses, origins, pages] = counts(row);
                json!([table["group"], row["key"], responses, origins, pages])
            }));
        }
        let python = Command::new("python3")
            .args(["-c", SCRIPT, &dump])
            .args(query)
            .output();
        let python = python.unwrap();
        assert!(python.status.success(), "{}", stderr(&python));
        let mut theirs: Vec<Value> = serde_json::from_slice(&python.stdout).unwrap();
        assert!(theirs.len() > 5);
        ours.sort_by_key(Value::to_string);
        theirs.sort_by_key(Value::to_string);
        assert_eq!(ours, theirs, "{args:?}");
    }
}
