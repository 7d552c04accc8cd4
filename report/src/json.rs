//! The report as one JSON object, with a line for each input, table and row.

use std::io::{self, Write};

use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::ser::Formatter;

use crate::escape::{TextRef, is_hidden};
use crate::model::{Counts, Measure, Report, Row, Sample, Table};
use crate::number::Share;
use crate::outline::top_rows;
use crate::point::{NEWEST, Point, change};
use crate::style::Out;
use crate::wording::{self, Source};

/// The keys that no label may take, whether or not its row has them.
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

/// The value of a single `--by` stands alone, and several make a list.
struct OneOrMany<'a, T>(&'a [T]);

impl<T: Serialize> Serialize for OneOrMany<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            [one] => one.serialize(serializer),
            many => many.serialize(serializer),
        }
    }
}

fn filled<T>(list: &[T]) -> Option<&[T]> {
    (!list.is_empty()).then_some(list)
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
        optional(&mut map, "by", filled(&report.by).map(OneOrMany))?;
        optional(&mut map, "cumulative", filled(&report.cumulative))?;
        let sort = Some(report.sort).filter(|&sort| sort != Measure::Responses);
        optional(&mut map, "sort", sort)?;
        map.serialize_entry("notes", &wording::notes(report))?;
        map.serialize_entry("inputs", &report.inputs)?;
        optional(
            &mut map,
            "skipped",
            Some(&report.skipped).filter(|all| !all.is_empty()),
        )?;
        map.serialize_entry("totals", &report.totals)?;
        let sources = wording::sources(report);
        let before = report.earlier.first().map(|_| Json((None, &sources[0])));
        optional(&mut map, "before", before)?;
        let trend = report.trend.iter().map(Some).zip(&sources).map(Json);
        optional(
            &mut map,
            "trend",
            filled(&report.trend).map(|_| Array(trend)),
        )?;
        let tables = report.tables.iter().map(|table| Json((report, table)));
        map.serialize_entry("tables", &Array(tables))?;
        map.end()
    }
}

/// A side of a comparison, with its name in a trend.
impl Serialize for Json<(Option<&String>, &Source<'_>)> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (name, source) = self.0;
        let mut map = serializer.serialize_map(None)?;
        optional(&mut map, "name", name)?;
        map.serialize_entry("inputs", source.inputs)?;
        optional(
            &mut map,
            "skipped",
            Some(source.skipped).filter(|all| !all.is_empty()),
        )?;
        map.serialize_entry("totals", &source.totals)?;
        map.end()
    }
}

struct Denominator<'a>(Point<'a>);

impl Serialize for Json<Denominator<'_>> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Denominator(point) = self.0;
        let mut map = serializer.serialize_map(None)?;
        counts(&mut map, point.of)?;
        optional(&mut map, "sum", point.of_sum)?;
        map.end()
    }
}

impl Serialize for Json<Point<'_>> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        counts(&mut map, self.0.counts)?;
        amounts(&mut map, self.0)?;
        map.end()
    }
}

fn counts<M: SerializeMap>(map: &mut M, counts: Counts) -> Result<(), M::Error> {
    let mut measures = Measure::ALL.into_iter();
    measures.try_for_each(|measure| map.serialize_entry(measure.plural(), &measure.of(counts)))
}

fn amounts<M: SerializeMap>(map: &mut M, point: Point) -> Result<(), M::Error> {
    optional(map, "sum", point.sum)?;
    optional(map, "sum_share", point.sum_share())?;
    optional(map, "percentiles", point.percentiles)
}

impl Serialize for Json<(&Report, &Table)> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (report, table) = self.0;
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("id", &table.id)?;
        map.serialize_entry("title", &table.title)?;
        optional(&mut map, "section", table.section.as_ref())?;
        optional(&mut map, "about", table.about.as_ref())?;
        map.serialize_entry("group", &filled(&table.group).map(OneOrMany))?;
        map.serialize_entry("keys", &table.keys)?;
        map.serialize_entry("of", &table.of)?;
        optional(&mut map, "of_sum", table.of_sum)?;
        let of = |side| Json(Denominator(Point::zero(table, side)));
        optional(&mut map, "of_before", table.earlier.first().map(|_| of(0)))?;
        let trend = filled(&report.trend).map(|_| Array(table.sides().map(of)));
        optional(&mut map, "of_trend", trend)?;
        let population = Some(&table.population).filter(|words| !words.is_empty());
        optional(&mut map, "population", population)?;
        optional(&mut map, "bins", filled(&table.bins))?;
        optional(&mut map, "unit", table.unit.as_ref())?;
        optional(&mut map, "per", table.per.map(Measure::singular))?;
        map.serialize_entry(
            "rows",
            &Array(
                top_rows(report, table)
                    .iter()
                    .map(|row| Json((report, table, row))),
            ),
        )?;
        map.end()
    }
}

impl Serialize for Json<(&Report, &Table, &Row)> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (report, table, row) = self.0;
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("key", &row.key)?;
        optional(&mut map, "meaning", row.meaning.as_ref())?;
        counts(&mut map, row.counts)?;
        let point = |side| Json(Point::new(table, row, side));
        if !row.earlier.is_empty() {
            map.serialize_entry("before", &point(0))?;
            map.serialize_entry("change", &Changes(table, row))?;
        }
        let trend = filled(&report.trend).map(|_| Array(table.sides().map(point)));
        optional(&mut map, "trend", trend)?;
        let is_taken = |name: &str| match name {
            "meaning" => row.meaning.is_some(),
            "sum_share" => table.of_sum.is_some(),
            "trend" => !report.trend.is_empty(),
            name => ROW_KEYS.contains(&name),
        };
        let mut clashing = Vec::new();
        for (index, label @ (name, value)) in row.labels.iter().enumerate() {
            let repeated = row.labels[..index]
                .iter()
                .any(|(earlier, _)| earlier == name);
            if repeated || is_taken(name) {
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
        amounts(&mut map, point(NEWEST).0)?;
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
        let points = |measure: Measure| change(self.0, self.1, measure).map(|change| change.0);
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
