//! The results in a queue's reply.

use headcount_store::Values;
use serde_json::value::RawValue;

use crate::json::Object;

/// What a reply holds: its results, and what is wrong with the rest of it, with that rest.
#[derive(Debug, Default)]
pub(super) struct Reply {
    pub results: Values,
    pub problem: Option<String>,
    pub unreadable: Vec<Vec<u8>>,
}

impl Reply {
    /// `member` names the array in an object. `is_lines` is set when the media type says JSON
    /// Lines, which tells a lone array that is one result from an array of results.
    pub fn parse(body: &[u8], member: Option<&str>, is_lines: bool) -> Self {
        let body = body
            .strip_prefix(b"\xef\xbb\xbf")
            .unwrap_or(body)
            .trim_ascii();
        match member {
            _ if body.is_empty() || body == b"[]" => Self::default(),
            Some(name) => Self::from_member(body, name).unwrap_or_else(|| Self {
                results: Values::default(),
                problem: Some(format!(
                    "is not an object with an array in {name:?}; check --results"
                )),
                unreadable: vec![body.to_vec()],
            }),
            None if is_lines => Self::from_lines(body),
            None => Self::from_array(body)
                .or_else(|| {
                    serde_json::from_slice(body)
                        .ok()
                        .map(|one| Self::of(vec![one]))
                })
                .unwrap_or_else(|| Self::from_lines(body)),
        }
    }

    fn of(values: Vec<&RawValue>) -> Self {
        Self {
            results: values.iter().map(|value| value.get().as_bytes()).collect(),
            ..Self::default()
        }
    }

    /// Many encoders write an empty list as `null`.
    fn from_array(json: &[u8]) -> Option<Self> {
        Some(Self::of(
            serde_json::from_slice::<Option<_>>(json)
                .ok()?
                .unwrap_or_default(),
        ))
    }

    fn from_member(json: &[u8], name: &str) -> Option<Self> {
        Self::from_array(Object::parse(json).ok()?.get(name)?.as_bytes())
    }

    fn from_lines(body: &[u8]) -> Self {
        let lines = body
            .split(|&byte| byte == b'\n')
            .map(<[u8]>::trim_ascii)
            .filter(|line| !line.is_empty());
        let (mut results, mut unreadable) = (Values::default(), Vec::new());
        for line in lines {
            match serde_json::from_slice::<&RawValue>(line) {
                Ok(_) => results.push(line),
                Err(_) => unreadable.push(line.into()),
            }
        }
        let problem =
            (!unreadable.is_empty()).then(|| "is neither a JSON array nor JSON Lines".into());
        Self {
            results,
            problem,
            unreadable,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_are_the_bytes_that_were_sent() {
        for (body, member, is_lines, results, unreadable) in [
            (
                "[1e999, \"a\", {\"b\": 1}]",
                None,
                false,
                &["1e999", "\"a\"", "{\"b\": 1}"][..],
                &[][..],
            ),
            ("\u{feff} [ ]\n", None, false, &[], &[]),
            ("null", None, false, &[], &[]),
            ("", Some("jobs"), false, &[], &[]),
            (
                "{\"a\":1}\r\n\r\n[2]\r\n",
                None,
                false,
                &["{\"a\":1}", "[2]"],
                &[],
            ),
            ("{\n\"a\":1}", None, false, &["{\n\"a\":1}"], &[]),
            ("[1,2]\n", None, true, &["[1,2]"], &[]),
            (
                "{\"n\":2,\"jobs\":[1,2]}",
                Some("jobs"),
                false,
                &["1", "2"],
                &[],
            ),
            ("{\"jobs\":null}", Some("jobs"), false, &[], &[]),
            ("[]", Some("jobs"), false, &[], &[]),
            ("{\"x\":[1]}", Some("jobs"), false, &[], &["{\"x\":[1]}"]),
            ("1\n{oops\n3", None, false, &["1", "3"], &["{oops"]),
        ] {
            let reply = Reply::parse(body.as_bytes(), member, is_lines);
            let bytes = |texts: &[&str]| {
                texts
                    .iter()
                    .map(|&text| Vec::from(text))
                    .collect::<Vec<_>>()
            };
            assert_eq!(reply.problem.is_some(), !unreadable.is_empty(), "{body}");
            assert_eq!(
                (
                    reply.results.iter().map(Vec::from).collect(),
                    reply.unreadable
                ),
                (bytes(results), bytes(unreadable)),
                "{body}"
            );
        }
    }
}
