//! `report lint` beside httplint, response by response, on real captures.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::ops::ControlFlow;
use std::process::Command;

use headcount_fields::{Fault, Finding, Severity, any_field, findings, rules};
use headcount_runner::{Field, Fields, Response, Scan};

use crate::support::{Folder, items, shared, stderr};

/// The rows of a checked-in table, by their first column.
fn rows(table: &str) -> BTreeMap<&str, &str> {
    let lines = table
        .lines()
        .filter(|line| !line.is_empty() && !line.starts_with('#'));
    let row = |line| str::split_once(line, '\t').unwrap_or_else(|| panic!("{line} has no tab"));
    lines.map(row).collect()
}

/// Whether a pattern such as `*/invalid` or `link/*` has this finding, in a note about `header`.
fn is_match(pattern: &str, header: &str, finding: &Finding) -> bool {
    let (own, fault) = pattern.split_once('/').unwrap();
    let own = if own == "*" { header } else { own };
    // A report-only header shares most findings with its twin.
    [own, own.trim_end_matches("-report-only")].contains(&finding.header())
        && (fault == "*" || fault == finding.fault())
}

/// The id of each finding, and the header that has it unless any header could.
fn findings_of(response: &Response) -> BTreeSet<(Vec<u8>, &'static str)> {
    let mut found = BTreeSet::new();
    for field in response.headers() {
        for Fault { finding, .. } in any_field::check(field.name(), field.lines()) {
            let header = Some(field.name()).filter(|_| finding.header() != "field");
            found.insert((header.unwrap_or_default().to_vec(), finding.id));
        }
    }
    let of_rules = rules::all().flat_map(|rule| rule.check_fields(|name| response.raw(name)));
    found.extend(of_rules.map(|fault| (Vec::new(), fault.finding.id)));
    found
}

#[test]
#[ignore = "reads ../shared, and needs httplint"]
fn lint_differs_from_httplint_only_on_purpose() {
    let folder = Folder::new();
    folder.ok(&["convert", &shared("har"), "-o", "har.gz"]);
    folder.write("har.jsonl", folder.ok(&["cat", "har.gz"]));
    let output = Command::new("python3")
        .arg(concat!(
            env!("CARGO_MANIFEST_DIR"),
            "/tests/httplint/notes.py"
        ))
        .stdin(File::open(folder.path("har.jsonl")).unwrap())
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", stderr(&output));
    let mut lines = str::from_utf8(&output.stdout).unwrap().lines();

    let equivalents = rows(include_str!("../httplint/equivalents.tsv"));
    let left_out = rows(include_str!("../httplint/left-out.tsv"));
    let mut accounted_for = Vec::from_iter(equivalents.keys().chain(left_out.keys()).copied());
    accounted_for.sort_unstable();
    let notes: Vec<&str> = serde_json::from_str(lines.next().unwrap()).unwrap();
    assert_eq!(
        accounted_for, notes,
        "each note must be in one of the two tables"
    );
    for pattern in equivalents
        .values()
        .flat_map(|patterns| patterns.split(' '))
    {
        let exists = findings()
            .iter()
            .any(|finding| is_match(pattern, finding.header(), finding));
        assert!(exists, "there is no finding {pattern}");
    }

    let inputs = rules::all()
        .flat_map(|rule| rule.inputs)
        .map(|input| input.field);
    let scan = Scan::open([folder.path("har.gz")], Fields::all().and(inputs), &[]).unwrap();
    let (mut totals, mut differences) = (BTreeMap::new(), BTreeMap::new());
    let compare = |response: &Response| {
        let theirs: Vec<(String, String)> = serde_json::from_str(lines.next().unwrap()).unwrap();
        let ours = findings_of(response);
        ours.iter()
            .for_each(|&(_, id)| *totals.entry(id).or_insert(0) += 1);
        let ours = Vec::from_iter(ours.iter().filter_map(|(_, id)| Finding::named(id)));
        let agree = |(note, header): &(String, String), finding: &Finding| {
            let mut patterns = equivalents
                .get(&**note)
                .into_iter()
                .flat_map(|text| text.split(' '));
            patterns.any(|pattern| is_match(pattern, header, finding))
        };
        let mut differ = |key: String, header: &str| {
            let value = response
                .headers()
                .find(|field| field.name() == header.as_bytes());
            let example = value.and_then(Field::text).unwrap_or_default().to_owned();
            differences.entry(key).or_insert(example);
        };
        for note in theirs
            .iter()
            .filter(|(note, _)| !left_out.contains_key(&**note))
        {
            if !ours.iter().any(|finding| agree(note, finding)) {
                differ(format!("{} {}", note.0, note.1).trim().into(), &note.1);
            }
        }
        for finding in ours {
            if finding.severity == Severity::Mistake
                && !theirs.iter().any(|note| agree(note, finding))
            {
                differ(finding.id.into(), finding.header());
            }
        }
        ControlFlow::Continue(())
    };
    scan.for_each(compare).unwrap();
    assert_eq!(lines.next(), None);

    let report = folder.report(&["report", "lint", "har.gz"]);
    for row in items(&report["tables"])
        .iter()
        .flat_map(|table| items(&table["rows"]))
    {
        *totals.get_mut(row["key"].as_str().unwrap()).unwrap() -=
            row["responses"].as_i64().unwrap();
    }
    totals.retain(|_, uncounted| *uncounted != 0);
    assert!(totals.is_empty(), "the report counts otherwise: {totals:?}");

    let mut deliberate = rows(include_str!("../httplint/disagreements.tsv"));
    differences.retain(|key, _| deliberate.remove(&**key).is_none());
    assert!(differences.is_empty(), "not listed: {differences:#?}");
    assert!(deliberate.is_empty(), "no longer so: {deliberate:#?}");
}
