//! Records as JSON Lines.

use serde::de::IgnoredAny;

use super::config::Config;
use super::record::{Record, name_taken};
use crate::engine::{parse_url, url_fault};
use crate::error::Error;
use crate::input::{Lines, quoted};
use crate::json::{self, Object};

#[derive(Clone)]
pub(super) struct JsonLines {
    request_field: String,
    response_field: String,
    status_field: Option<String>,
    repeat_request: bool,
}

impl JsonLines {
    pub fn new(config: &Config) -> Self {
        Self {
            request_field: config.request_field.clone(),
            response_field: config.response_field.clone(),
            status_field: config.status_field.clone(),
            repeat_request: config.repeat_request,
        }
    }

    pub fn read(&self, lines: &Lines) -> Result<Record, Error> {
        let text = lines.line();
        let object = Object::parse(text).map_err(|error| {
            let problem = match error.is_data() {
                true => "not a JSON object".into(),
                false => format!("not valid JSON in UTF-8 at column {}", error.column()),
            };
            lines.error(problem + "; -f json needs one whole object on each line")
        })?;
        let request = object.position(&self.request_field);
        let mut start = Vec::with_capacity(text.len() + self.response_field.len() + 4);
        start.push(b'{');
        for (index, (key, value)) in object.0.iter().enumerate() {
            if Some(index) == request && !self.repeat_request {
                continue;
            }
            let name = json::string(key.get()).unwrap_or_default();
            if name == self.response_field || Some(&*name) == self.status_field.as_deref() {
                return Err(lines.error(name_taken(&name)));
            }
            for part in [key.get(), ":", value.get(), ","] {
                start.extend_from_slice(part.as_bytes());
            }
        }
        json::write_string(&mut start, &self.response_field);
        start.push(b':');
        let url = match request.map(|index| object.0[index].1.get()) {
            None => Err(format!(
                "the record has no field {:?}; name the URL's field with -r",
                self.request_field
            )),
            Some(value) => {
                let value = json::string(value).unwrap_or(value.into());
                parse_url(&value).ok_or_else(|| {
                    format!(
                        "{} {}",
                        quoted(value.as_bytes()),
                        url_fault(value.as_bytes())
                    )
                })
            }
        };
        Ok(Record {
            line: lines.number(),
            url,
            start,
            original: [text, b"\n"].concat(),
        })
    }

    pub fn finish(&self, out: &mut Vec<u8>, body: &str, status: u16) {
        if serde_json::from_str::<IgnoredAny>(body).is_ok() {
            json::write_on_one_line(out, body.as_bytes().trim_ascii());
        } else {
            json::write_string(out, body);
        }
        if let Some(field) = &self.status_field {
            out.push(b',');
            json::write_string(out, field);
            out.push(b':');
            out.extend_from_slice(itoa::Buffer::new().format(status).as_bytes());
        }
        out.extend_from_slice(b"}\n");
    }
}
