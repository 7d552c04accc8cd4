//! Writes responses in each format.

use std::sync::Arc;

use parquet::basic::Compression;
use parquet::data_type::{ByteArray, ByteArrayType};
use parquet::file::properties::WriterProperties;
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::parser::parse_message_type;
use serde_json::{Value, json};

pub type Headers<'a> = &'a [(&'a str, &'a str)];

/// An empty list would mean that none were captured, so a pseudo-header stands in for no lines.
const NO_LINES: Headers<'_> = &[(":status", "200")];

pub fn header_list(headers: Headers<'_>) -> Value {
    let headers = if headers.is_empty() {
        NO_LINES
    } else {
        headers
    };
    headers
        .iter()
        .map(|(name, value)| json!({"name": name, "value": value}))
        .collect()
}

pub fn entry(url: &str, status: i64, headers: Headers<'_>) -> Value {
    json!({
        "request": {"url": url},
        "response": {"status": status, "headers": header_list(headers)},
    })
}

pub fn har(entries: impl IntoIterator<Item = Value>) -> String {
    json!({"log": {"entries": Value::from_iter(entries)}}).to_string()
}

pub fn row(url: &str, headers: Headers<'_>) -> String {
    format!(
        "{}\n",
        json!({"url": url, "response_headers": header_list(headers)})
    )
}

pub fn warc_record(fields: &str, block: &str) -> String {
    let length = block.len();
    format!("WARC/1.1\r\n{fields}Content-Length: {length}\r\n\r\n{block}\r\n\r\n")
}

pub fn warc_response(url: &str, headers: Headers<'_>) -> String {
    let lines = String::from_iter(
        headers
            .iter()
            .map(|(name, value)| format!("{name}: {value}\r\n")),
    );
    warc_record(
        &format!("WARC-Type: response\r\nWARC-Target-URI: {url}\r\n"),
        &format!("HTTP/1.1 200 OK\r\n{lines}\r\nbody"),
    )
}

pub fn wat_record(url: &str, response: &Value) -> String {
    let payload = json!({"HTTP-Response-Metadata": response});
    warc_record(
        &format!(
            "WARC-Type: metadata\r\nWARC-Target-URI: {url}\r\nContent-Type: application/json\r\n"
        ),
        &json!({"Envelope": {"Payload-Metadata": payload}}).to_string(),
    )
}

pub fn explorer(url: &str, headers: Headers<'_>) -> Vec<u8> {
    let mut bytes = Vec::new();
    for (name, value) in [
        &[(":origin", "unused"), (":url", url)],
        headers,
        &[("", "")],
    ]
    .concat()
    {
        bytes.extend(
            [name, value]
                .iter()
                .flat_map(|text| (text.len() as u16).to_be_bytes()),
        );
        bytes.extend(name.bytes().chain(value.bytes()));
    }
    bytes
}

/// A row group for each response, with the headers as a bare repeated field.
pub fn parquet(responses: &[(&str, Headers<'_>)], compression: Compression) -> Vec<u8> {
    let schema = "message m { required binary url; repeated group response_headers { \
                  required binary name; required binary value; } }";
    let schema = Arc::new(parse_message_type(schema).unwrap());
    let properties = WriterProperties::builder()
        .set_compression(compression)
        .build();
    let mut writer = SerializedFileWriter::new(Vec::new(), schema, properties.into()).unwrap();
    for &(url, headers) in responses {
        let mut group = writer.next_row_group().unwrap();
        let headers = if headers.is_empty() {
            NO_LINES
        } else {
            headers
        };
        let (names, values) = headers.iter().copied().unzip();
        for texts in [vec![url], names, values] {
            let defined = vec![i16::from(!texts.is_empty()); texts.len().max(1)];
            let repeated = Vec::from_iter((0..defined.len()).map(|item| i16::from(item > 0)));
            let texts = Vec::from_iter(texts.into_iter().map(ByteArray::from));
            let mut column = group.next_column().unwrap().unwrap();
            let typed = column.typed::<ByteArrayType>();
            typed
                .write_batch(&texts, Some(&defined), Some(&repeated))
                .unwrap();
            column.close().unwrap();
        }
        group.close().unwrap();
    }
    writer.into_inner().unwrap()
}

/// The same responses in every format that keeps all headers.
pub fn every_format(responses: &[(&str, Headers<'_>)]) -> Vec<(&'static str, Vec<u8>)> {
    let each = |write: fn(&str, Headers<'_>) -> String| {
        String::from_iter(responses.iter().map(|(url, headers)| write(url, headers))).into_bytes()
    };
    let entries = responses
        .iter()
        .map(|(url, headers)| entry(url, 200, headers));
    vec![
        ("HAR", har(entries).into_bytes()),
        ("JSON Lines", each(row)),
        ("WARC", each(warc_response)),
        (
            "header-explorer",
            responses
                .iter()
                .flat_map(|(url, headers)| explorer(url, headers))
                .collect(),
        ),
        ("Parquet", parquet(responses, Compression::UNCOMPRESSED)),
        ("Parquet, snappy", parquet(responses, Compression::SNAPPY)),
        (
            "Parquet, gzip",
            parquet(responses, Compression::GZIP(Default::default())),
        ),
        (
            "Parquet, zstd",
            parquet(responses, Compression::ZSTD(Default::default())),
        ),
    ]
}
