//! Invented reports that use every part of the model.

use headcount_report::{
    Counts, Figures, Finding, Input, Measure, Percentiles, Reference, Report, Row, Sample,
    Severity, Side, Table, Text,
};

pub fn counts(responses: u64, origins: u64, pages: u64) -> Counts {
    Counts {
        responses,
        origins,
        pages: Some(pages),
    }
}

pub fn figures(responses: u64, origins: u64, pages: u64) -> Figures {
    Figures {
        counts: counts(responses, origins, pages),
        ..Figures::default()
    }
}

pub fn row(key: &str, responses: u64, origins: u64, pages: u64) -> Row {
    Row {
        key: key.into(),
        counts: counts(responses, origins, pages),
        ..Row::default()
    }
}

pub fn table(id: &str, title: &str, rows: Vec<Row>) -> Table {
    Table {
        id: id.into(),
        title: title.into(),
        keys: rows.len() as u64,
        of: counts(8_000, 800, 80),
        population: "responses with Cache-Control".into(),
        rows,
        ..Table::default()
    }
}

pub fn report(tables: Vec<Table>) -> Report {
    Report {
        analysis: "cache-control".into(),
        title: "Cache-Control".into(),
        version: "0.1.0".into(),
        inputs: vec![Input {
            path: "feb.gz".into(),
            records: 12_000,
        }],
        totals: counts(10_000, 1_000, 100),
        tables,
        ..Report::default()
    }
}

fn finding(severity: Severity, sentence: &str) -> Option<Finding> {
    let url = "https://www.rfc-editor.org/rfc/rfc9111#section-5.2".into();
    let reference = Reference {
        label: "RFC 9111 §5.2".into(),
        url,
    };
    Some(Finding {
        id: String::new(),
        title: String::new(),
        severity,
        sentence: sentence.into(),
        reference,
    })
}

fn samples(samples: &[(&str, u64)]) -> Vec<Sample> {
    samples
        .iter()
        .map(|&(value, responses)| Sample {
            value: value.into(),
            responses,
        })
        .collect()
}

fn defined() -> Table {
    let top_origins = samples(&[
        ("https://cdn.example:443", 1_500),
        ("https://img.example:443", 900),
    ]);
    let rows = vec![
        Row {
            top_origins,
            ..row("max-age", 6_000, 400, 78)
        },
        row("public", 2_000, 100, 60),
        row("no-cache", 1_000, 600, 40),
        row("stale-while-revalidate", 900, 30, 70),
        row("stale-if-error", 5, 3, 4),
    ];
    let about = Some("A response counts once for each directive that it has.".into());
    Table {
        about,
        keys: 12,
        ..table("defined", "Defined response directives", rows)
    }
}

fn misspelt() -> Table {
    let misspelling = |row: Row, meant: &str| Row {
        labels: vec![("meant".into(), meant.into())],
        finding: finding(
            Severity::Mistake,
            "A cache ignores a directive that it does not know.",
        ),
        ..row
    };
    let rows = vec![
        misspelling(row("s-max-age", 40, 2, 2), "s-maxage"),
        misspelling(row("maxage", 12, 9, 5), "max-age"),
    ];
    table("misspelt", "Misspelt directives", rows)
}

fn conflicts() -> Table {
    let sentence = "The stricter directive wins, so a cache stores nothing and the lifetime that the sender chose has no effect.";
    let rows = vec![
        Row {
            finding: finding(Severity::Warning, sentence),
            samples: samples(&[("max-age=600, no-store", 200), ("no-store, max-age=60", 31)]),
            ..row("lifetime with no-store", 320, 41, 22)
        },
        Row {
            finding: finding(
                Severity::Mistake,
                "A shared cache does not store the response.",
            ),
            ..row("public with private", 16, 4, 3)
        },
    ];
    table("conflicts", "Conflicting directives", rows)
}

pub fn histogram() -> Table {
    let rows = vec![
        row("up to 1 year", 4_000, 200, 70),
        row("0", 2_000, 400, 60),
        row("up to 1 day", 1_200, 90, 40),
        row("up to 1 hour", 790, 150, 50),
        row("longer", 10, 3, 2),
    ];
    let bins = [
        "0",
        "up to 1 minute",
        "up to 1 hour",
        "up to 1 day",
        "up to 1 year",
        "longer",
    ];
    Table {
        bins: bins.map(String::from).into(),
        ..table("lifetimes", "Freshness lifetimes", rows)
    }
}

pub fn amounts(unit: &str, values: [i64; 8]) -> Table {
    let percentiles = Some(Box::new(Percentiles::from(values)));
    let rows = vec![
        Row {
            percentiles,
            sum: Some(1_234_567.into()),
            ..row("image", 5_000, 300, 75)
        },
        Row {
            sum: Some(999.into()),
            ..row("", 100, 10, 5)
        },
    ];
    Table {
        unit: Some(unit.into()),
        ..table("by-type", "Amounts by type", rows)
    }
}

pub fn full() -> Report {
    let lifetimes = amounts(
        "seconds",
        [-1, 0, 300, 3_600, 86_400, 2_592_000, 31_536_000, 1 << 31],
    );
    let empty = table("request", "Request directives", Vec::new());
    Report {
        filters: vec![":status=200".into(), "server~(?i)nginx".into()],
        notes: vec!["Only the first 12,000 records were read.".into()],
        ..report(vec![
            defined(),
            misspelt(),
            empty,
            conflicts(),
            histogram(),
            lifetimes,
        ])
    }
}

/// Two analyses, by type.
pub fn survey() -> Report {
    let mut tables = Vec::new();
    for (section, table) in [
        ("Cache-Control", misspelt()),
        ("Cache-Control", conflicts()),
        ("Freshness", histogram()),
        ("Freshness", defined()),
    ] {
        let section = Some(section.to_owned());
        for group in [Some("script".into()), None] {
            tables.push(Table {
                section: section.clone(),
                group: vec![group],
                ..table.clone()
            });
        }
        tables.push(Table {
            section,
            group: vec![Some("font".into())],
            rows: Vec::new(),
            keys: 0,
            ..table
        });
    }
    Report {
        by: vec![":type".into()],
        title: "All analyses".into(),
        ..report(tables)
    }
}

pub fn comparison() -> Report {
    let since = |row: Row, responses, origins, pages| Row {
        earlier: vec![figures(responses, origins, pages)],
        ..row
    };
    let rows = vec![
        since(row("max-age", 6_000, 400, 78), 2_000, 220, 39),
        since(row("no-cache", 1_000, 600, 40), 1_000, 100, 10),
        since(row("immutable", 400, 8, 8), 0, 0, 0),
        since(row("public", 2_000, 100, 60), 1_000, 50, 30),
    ];
    let table = Table {
        earlier: vec![figures(4_000, 400, 40)],
        ..table("defined", "Defined response directives", rows)
    };
    let inputs = vec![Input {
        path: "jan.gz".into(),
        records: 5_000,
    }];
    Report {
        earlier: vec![Side {
            inputs,
            totals: counts(5_000, 500, 50),
            ..Side::default()
        }],
        ..report(vec![table])
    }
}

/// A report with `bytes` in every place that holds text.
pub fn filled_with(bytes: &[u8]) -> Report {
    let (text, words) = (
        Text::from(bytes),
        String::from_utf8_lossy(bytes).into_owned(),
    );
    let sample = vec![Sample {
        value: text.clone(),
        responses: 1,
    }];
    let reference = Reference {
        label: words.clone(),
        url: words.clone(),
    };
    let row = Row {
        key: text.clone(),
        finding: Some(Finding {
            id: words.clone(),
            title: words.clone(),
            severity: Severity::Mistake,
            sentence: words.clone(),
            reference,
        }),
        labels: vec![(words.clone(), text.clone())],
        meaning: Some(format!("{words}.")),
        top_origins: sample.clone(),
        samples: sample,
        sum: Some(1.into()),
        percentiles: Some(Box::default()),
        ..row("", 2, 1, 1)
    };
    let table = Table {
        about: Some(words.clone()),
        section: Some(words.clone()),
        group: vec![Some(text)],
        population: words.clone(),
        bins: vec![words.clone()],
        unit: Some(words.clone()),
        keys: 2,
        ..table(&words, &words, vec![row])
    };
    Report {
        analysis: words.clone(),
        title: words.clone(),
        version: words.clone(),
        filters: vec![words.clone()],
        by: vec![words.clone()],
        notes: vec![words.clone()],
        skipped: [(words.clone(), 1)].into(),
        inputs: vec![Input {
            path: words,
            records: 1,
        }],
        ..report(vec![table])
    }
}

/// Values that mean something to a terminal, a spreadsheet, Markdown or a browser.
pub const AWKWARD: &[&[u8]] = &[
    b"<script>document.title='ran'</script>",
    b"\"><img src=x onerror=\"document.title='ran'\">",
    b"</title></style></code></table><!--",
    b"javascript:document.title='ran'",
    b"https://a.example/\"><b>x</b>",
    b"&lt;b&gt; &amp;",
    b"\x1b[2J\x1b]0;title\x07\r\n\x7f",
    b"\x9b31m\xff\xfe",
    "\u{9b}31m \u{202e}gnp.exe \u{2066}".as_bytes(),
    b"=1+1",
    b" +1+1",
    b"-2+3",
    b"@SUM(A1)",
    b"\t=1+1",
    b"a;=1+1",
    b"a\",=1+1,\"",
    b"a | b \\| c \\\\| d",
    b"`` ` **bold** _x_ ~~y~~ $z$",
    b"[link](https://a.example) ![image](x.png) <https://a.example>",
    b"# heading",
    b"- item",
    b"1. item",
    b"---",
    b"    code",
    b"> quote",
    b"ends with\\",
];

/// `top content-encoding --by :type`. The limit cut one row of `image`.
pub fn grouped() -> Report {
    let group = |name: Option<&str>, of, rows| Table {
        group: vec![name.map(Text::from)],
        of,
        population: "responses".into(),
        ..table("content-encoding", "Values of content-encoding", rows)
    };
    let script = vec![
        row("gzip", 2_000, 100, 50),
        row("br", 1_000, 300, 40),
        row("zstd", 40, 4, 4),
    ];
    let image = Table {
        keys: 2,
        ..group(
            Some("image"),
            counts(5_000, 500, 100),
            vec![row("gzip", 50, 10, 20)],
        )
    };
    let tables = vec![
        group(Some("script"), counts(4_000, 400, 80), script),
        image,
        group(None, counts(1_000, 100, 10), vec![row("br", 100, 50, 5)]),
    ];
    Report {
        by: vec![":type".into()],
        ..report(tables)
    }
}

/// `stats 'mean(age - 60)' --per page --by :rank --cumulative`.
pub fn stats() -> Report {
    let groups = [
        (
            "1000",
            20,
            [-60.0, -0.25, 0.0, 12.5, 300.0, 3_600.0, 86_400.0, 86_400.0],
        ),
        (
            "10000",
            80,
            [-60.0, -2.0, 1.5, 90.0, 7_200.0, 604_800.0, 2e6, 3e7],
        ),
    ];
    let per_page = |id, title, rank: &str, pages, rows| Table {
        group: vec![Some(rank.into())],
        of: counts(0, 0, pages),
        population: "responses".into(),
        unit: Some("seconds".into()),
        per: Some(Measure::Pages),
        ..table(id, title, rows)
    };
    let stats = groups.map(|(rank, pages, values)| {
        let row = Row {
            percentiles: Some(Box::new(values.into())),
            sum: Some(1_234.5.into()),
            ..row("mean(age - 60)", 0, 0, pages / 2)
        };
        per_page(
            "stats",
            "Percentiles of mean(age - 60)",
            rank,
            pages,
            vec![row],
        )
    });
    let histograms = groups.map(|(rank, pages, _)| {
        let rows = vec![
            row("≤ 1 hour", 0, 0, pages / 4),
            row("≤ 0", 0, 0, pages / 5),
            row("> 1 hour", 0, 0, pages / 20),
        ];
        Table {
            bins: ["≤ 0", "≤ 1 minute", "≤ 1 hour", "> 1 hour"]
                .map(String::from)
                .into(),
            ..per_page(
                "histogram",
                "Histogram of mean(age - 60)",
                rank,
                pages,
                rows,
            )
        }
    });
    Report {
        by: vec![":rank".into()],
        cumulative: vec![":rank".into()],
        ..report([stats, histograms].concat())
    }
}

/// [`comparison`], with a side between its two.
pub fn trend() -> Report {
    let mut report = comparison();
    report.trend = ["2023", "2024", "2025"].map(String::from).into();
    report.earlier.push(Side {
        inputs: vec![Input {
            path: "mid.gz".into(),
            records: 7_000,
        }],
        totals: counts(7_000, 700, 70),
        ..Side::default()
    });
    let table = &mut report.tables[0];
    table.earlier.push(figures(5_000, 500, 50));
    for (row, responses) in table.rows.iter_mut().zip([3_000, 1_000, 50, 1_500]) {
        row.earlier
            .push(figures(responses, responses / 10, responses / 100));
    }
    report
}

/// A comparison in which a lifetime went from 5 minutes to a year, on the same share of responses.
pub fn longer_lifetime() -> Report {
    let all = |seconds: i64| Some(Box::new(Percentiles::from([seconds; 8])));
    let mut report = comparison();
    let table = &mut report.tables[0];
    table.unit = Some("seconds".into());
    table.rows.drain(..3);
    table.keys = 1;
    let row = &mut table.rows[0];
    (row.earlier[0].sum, row.earlier[0].percentiles) = (Some(600.into()), all(300));
    (row.sum, row.percentiles) = (Some(63_072_000.into()), all(31_536_000));
    report
}

/// A limit of 2, with a different leader by each measure.
pub fn limited() -> Report {
    let rows = vec![
        row("a", 5_000, 10, 10),
        row("b", 2_000, 20, 20),
        row("by-origins", 700, 700, 5),
        row("by-pages", 80, 1, 80),
    ];
    let table = Table {
        keys: 9,
        ..table("server", "Servers", rows)
    };
    Report {
        limit: Some(2),
        ..report(vec![table])
    }
}
