use super::StructuredFields;
use crate::testing::{assert_keys, rows, samples};

#[test]
fn outcomes() {
    for (name, value, outcome) in [
        ("age", "60", "valid"),
        ("age", "60\n60", "invalid"),
        ("content-length", "60\n60", "valid"),
        ("content-type", "text/html; charset=UTF-8", "valid"),
        ("retry-after", "Fri, 31 Dec 1999 23:59:59 GMT", "invalid"),
        ("vary", "", "empty"),
        ("vary", "Accept,,Orig…", "truncated"),
    ] {
        let response = [(name, value), ("server", "a b")];
        assert_keys(&StructuredFields, "present", &response, &[name]);
        let shown = samples(&StructuredFields, "present", &response);
        assert_eq!(shown, (outcome != "valid").then_some(outcome).as_slice());
        for table in ["valid", "invalid"] {
            let expected = (table == outcome).then_some(name);
            assert_keys(&StructuredFields, table, &response, expected.as_slice());
        }
    }
}

#[test]
fn relaxations() {
    for (name, value, remedy) in [
        ("cache-control", "Max-Age=60", "keys-in-any-case"),
        (
            "content-type",
            "text/html; Charset=UTF-8",
            "keys-in-any-case",
        ),
        ("content-digest", "SHA-256=:iQ==:", "keys-in-any-case"),
        (
            "content-type",
            "text/html \t; charset=utf-8",
            "space-before-semicolon",
        ),
        ("vary", "a,, ,b", "empty-members"),
        ("vary", ",\ta", "empty-members"),
        ("vary", "a\n", "empty-members"),
        ("vary", ",", "empty-members"),
        ("cache-control", "Public,", "several-together"),
        ("cache-control", "A ;b,,c", "several-together"),
        ("cache-control", r#"a="\"", B"#, "keys-in-any-case"),
        ("cache-control", r#"a=%"\", B"#, "keys-in-any-case"),
        // Nothing is mended inside a string, and an Item has no members.
        ("cache-control", "a=\"\t;\"", "not-rescued"),
        ("cache-control", r#"a=%"%C3%BC""#, "not-rescued"),
        ("x-frame-options", "DENY,", "not-rescued"),
        ("content-type", "text/html;", "not-rescued"),
        ("cache-control", "Public max-age=60", "not-rescued"),
        ("cache-control", r#"a="\"#, "not-rescued"),
    ] {
        let (response, key) = ([(name, value)], format!("{name}: {remedy}"));
        assert_keys(&StructuredFields, "relaxations", &response, &[remedy]);
        assert_keys(
            &StructuredFields,
            "relaxations-by-field",
            &response,
            &[&key],
        );
        let table = super::tables::RELAXATIONS_BY_FIELD.table();
        let evidence = table.evidence(key.as_bytes());
        assert_eq!(evidence, [name]);
    }
}

#[test]
fn each_line_costs_its_bytes() {
    for (name, value, wire) in [
        ("X-A", "bc", "X-A: bc\r\n"),
        ("Vary", "a\nb", "Vary: a\r\nVary: b\r\n"),
        ("Set-Cookie", "a=secret", "Set-Cookie: a=secret\r\n"),
    ] {
        let rows = rows(&StructuredFields, "fields", &[(name, value)]);
        assert_eq!(rows[0].sum, Some((wire.len() as i64).into()), "{name}");
    }
}

#[test]
fn a_stray_line_taken_for_a_name_is_masked() {
    assert_keys(&StructuredFields, "fields", &[("a /b?c", "")], &["a …"]);
}

#[test]
fn a_terse_word_never_stands_alone_as_a_key_an_example_or_a_charts_label() {
    use headcount_runner::report::{Format, Style};
    let response = [("vary", "a b"), ("alt-svc", "H3=\":443\"")];
    let report = headcount_runner::try_out(&StructuredFields, &[&response]).unwrap();
    let mut wide = report.clone();
    wide.by.push(":type".into());
    wide.tables.iter_mut().for_each(|it| it.group.push(None));
    for (report, wide) in [(report, false), (wide, true)] {
        let (style, mut page) = (
            Style {
                wide,
                ..Style::default()
            },
            Vec::new(),
        );
        report.render(Format::Html, style, &mut page).unwrap();
        let page = String::from_utf8(page).unwrap();
        let after = Vec::from_iter(page.split("not-rescued").skip(1));
        assert!(after.len() >= 3);
        for text in after
            .iter()
            .map(|text| String::from_iter(text.chars().take(60)))
        {
            // A narrow chart cuts its labels, and a footnote has a whole sentence.
            assert!(text.contains("fails") || text.contains('…'), "{text}");
        }
    }
}
