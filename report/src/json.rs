//! The report as one JSON object, with a line for each input, table and row.

use std::io::{self, Write};

use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::ser::Formatter;

use crate::escape::is_hidden;
use crate::format::Out;
use crate::measure::Measure;
use crate::number::Share;
use crate::{Report, Row, Sample, Side, Table, TextRef};

/// The keys that a row may have, which no label may take.
const ROW_KEYS: [&str; 13] = [
    "key",
    "responses",
    "origins",
    "pages",
    "before",
    "change",
    "finding",
    "top_origins",
    "top_origins_share",
    "samples",
    "sum",
    "percentiles",
    "labels",
];

pub(crate) fn render(report: &Report, out: &mut Out) -> io::Result<()> {
    let mut serializer = serde_json::Serializer::with_formatter(&mut *out, Layout::default());
    Json(report).serialize(&mut serializer)?;
    writeln!(out)
}

/// A part of the report in its published shape.
struct Json<T>(T);

/// An array made on the fly, so that a table's rows are never copied.
struct Array<I>(I);

impl<I: Iterator<Item: Serialize> + Clone> Serialize for Array<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.clone())
    }
}

fn optional<M: SerializeMap>(
    map: &mut M,
    key: &str,
    value: Option<impl Serialize>,
) -> Result<(), M::Error> {
    value.map_or(Ok(()), |value| map.serialize_entry(key, &value))
}

impl Serialize for Json<&Report> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let report = self.0;
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("analysis", &report.analysis)?;
        optional(
            &mut map,
            "title",
            Some(&report.title).filter(|title| !title.is_empty()),
        )?;
        map.serialize_entry("version", &report.version)?;
        map.serialize_entry("where", &report.filters)?;
        optional(&mut map, "by", report.by.first())?;
        map.serialize_entry("notes", &report.notes)?;
        map.serialize_entry("inputs", &report.inputs)?;
        map.serialize_entry("totals", &report.totals)?;
        optional(&mut map, "before", report.earlier.first().map(Json))?;
        map.serialize_entry("tables", &Array(report.tables.iter().map(Json)))?;
        map.end()
    }
}

impl Serialize for Json<&Side> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("inputs", &self.0.inputs)?;
        map.serialize_entry("totals", &self.0.totals)?;
        map.end()
    }
}

impl Serialize for Json<&Table> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let table = self.0;
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("id", &table.id)?;
        map.serialize_entry("title", &table.title)?;
        optional(&mut map, "section", table.section.as_ref())?;
        optional(&mut map, "about", table.about.as_ref())?;
        map.serialize_entry("group", &table.group.first())?;
        map.serialize_entry("keys", &table.keys)?;
        map.serialize_entry("of", &table.of)?;
        optional(&mut map, "of_before", table.of_before())?;
        let population = Some(&table.population).filter(|words| !words.is_empty());
        optional(&mut map, "population", population)?;
        optional(
            &mut map,
            "bins",
            Some(&table.bins).filter(|bins| !bins.is_empty()),
        )?;
        optional(&mut map, "unit", table.unit.as_ref())?;
        map.serialize_entry(
            "rows",
            &Array(table.rows.iter().map(|row| Json((table, row)))),
        )?;
        map.end()
    }
}

impl Serialize for Json<(&Table, &Row)> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (table, row) = self.0;
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("key", &row.key)?;
        for measure in Measure::ALL {
            map.serialize_entry(measure.plural(), &measure.of(row.counts))?;
        }
        optional(&mut map, "before", row.before())?;
        optional(
            &mut map,
            "change",
            row.before().map(|_| Changes(table, row)),
        )?;
        let mut clashing = Vec::new();
        for (index, label @ (name, value)) in row.labels.iter().enumerate() {
            let repeated = row.labels[..index]
                .iter()
                .any(|(earlier, _)| earlier == name);
            if repeated || ROW_KEYS.contains(&name.as_str()) {
                clashing.push(label);
            } else {
                map.serialize_entry(name, value)?;
            }
        }
        optional(
            &mut map,
            "labels",
            Some(clashing).filter(|labels| !labels.is_empty()),
        )?;
        optional(&mut map, "sum", row.sum)?;
        optional(&mut map, "percentiles", row.percentiles.as_ref())?;
        optional(&mut map, "finding", row.finding.as_ref())?;
        if !row.top_origins.is_empty() {
            let origins = row
                .top_origins
                .iter()
                .map(|origin| Counted("origin", origin, row));
            map.serialize_entry("top_origins", &Array(origins))?;
            map.serialize_entry("top_origins_share", &share(row.top_origin_responses(), row))?;
        }
        if !row.samples.is_empty() {
            let samples = row
                .samples
                .iter()
                .map(|sample| Counted("value", sample, row));
            map.serialize_entry("samples", &Array(samples))?;
        }
        map.end()
    }
}

fn share(responses: u64, row: &Row) -> Option<f64> {
    Share::new(responses, row.counts.responses).map(Share::fraction)
}

struct Changes<'a>(&'a Table, &'a Row);

impl Serialize for Changes<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let points = |measure: Measure| measure.change(self.0, self.1).map(|change| change.0);
        serializer.collect_map(Measure::ALL.map(|measure| (measure.plural(), points(measure))))
    }
}

/// A sample under the given key, with its share of its row.
struct Counted<'a>(&'a str, &'a Sample, &'a Row);

impl Serialize for Counted<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(key, sample, row) = *self;
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry(key, &sample.value)?;
        map.serialize_entry("responses", &sample.responses)?;
        map.serialize_entry("share", &share(sample.responses, row))?;
        map.end()
    }
}

impl TextRef<'_> {
    /// Appends the text as the JSON report writes it: exact, and harmless on a terminal.
    #[inline]
    pub fn write_json(self, out: &mut Vec<u8>) {
        let is_plain = |byte| matches!(byte, b' '..=b'~') & (byte != b'"') & (byte != b'\\');
        if self
            .0
            .iter()
            .fold(true, |plain, &byte| plain & is_plain(byte))
        {
            out.push(b'"');
            out.extend_from_slice(self.0);
            out.push(b'"');
        } else {
            let mut json = serde_json::Serializer::with_formatter(out, Layout::within_row());
            self.serialize(&mut json).expect("a Vec takes any bytes");
        }
    }
}

/// Breaks lines down to the rows, and escapes what JSON allows but a terminal would obey.
#[derive(Default)]
struct Layout {
    objects: usize,
    in_array: bool,
}

impl Layout {
    fn within_row() -> Self {
        let (objects, in_array) = (3, false);
        Self { objects, in_array }
    }
}

impl Formatter for Layout {
    fn begin_object<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.objects += 1;
        out.write_all(match (self.in_array, self.objects) {
            (true, 2) => b"\n  {",
            (true, 3) => b"\n    {",
            _ => b"{",
        })
    }

    fn end_object<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.objects -= 1;
        out.write_all(b"}")
    }

    fn begin_array_value<W: ?Sized + Write>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        self.in_array = true;
        out.write_all(if first { b"" } else { b"," })
    }

    fn begin_object_key<W: ?Sized + Write>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        out.write_all(match (first, self.objects) {
            (true, _) => b"",
            (false, 1) => b",\n ",
            (false, _) => b", ",
        })
    }

    fn begin_object_value<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.in_array = false;
        out.write_all(b": ")
    }

    fn write_string_fragment<W: ?Sized + Write>(
        &mut self,
        out: &mut W,
        text: &str,
    ) -> io::Result<()> {
        if text.bytes().all(|byte| byte < 0x7f) {
            return out.write_all(text.as_bytes());
        }
        for c in text.chars() {
            if is_hidden(c) {
                c.encode_utf16(&mut [0; 2])
                    .iter()
                    .try_for_each(|unit| write!(out, "\\u{unit:04x}"))?;
            } else {
                out.write_all(c.encode_utf8(&mut [0; 4]).as_bytes())?;
            }
        }
        Ok(())
    }
}
