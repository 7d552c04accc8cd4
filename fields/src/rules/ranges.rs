//! Content-Range against the status and the length.

use crate::headers::content_range::ContentRange;
use crate::headers::content_type::media_type;
use crate::prelude::*;

findings! {
    Mistake MISSING = "content-range/missing", rfc(9110, "15.3.7"),
        "Status 206 without Content-Range",
        "A client cannot tell which part it has.";
    Warning MISSING_IN_416 = "content-range/missing-in-416", rfc(9110, "15.5.17"),
        "Status 416 without Content-Range",
        "A client is not told the length, from which it could ask for a range that exists.";
    Warning IGNORED = "content-range/ignored", rfc(9110, "14.4"),
        "Content-Range with a status other than 206 or 416",
        "The field means nothing there, so a recipient takes the content for the whole.";
    Mistake WRONG_FORM = "content-range/wrong-form", rfc(9110, "14.4"),
        "Content-Range without a range in a 206",
        "A client cannot tell which part it has.";
    Warning RANGE_IN_416 = "content-range/range-in-416", rfc(9110, "14.4"),
        "Content-Range with a range in a 416",
        "A client expects bytes */ and the length, and may not find the length here.";
    Mistake WRONG_LENGTH = "content-range/wrong-length", rfc(9110, "15.3.7.1"),
        "Content-Range that disagrees with Content-Length",
        "A browser may fail the request, or put the bytes in the wrong place.";
}

const IS_MULTIPART: Input = Input::number("content-type", |value| {
    Some((*media_type(value) == *b"multipart/byteranges").into())
});
const HAS_RANGE: Input = Input::number("content-range", |value| {
    Some(ContentRange::parse(value)?.range.is_some().into())
});
const BYTES_IN_RANGE: Input = Input::number("content-range", |value| {
    let parsed = ContentRange::parse(value).filter(|parsed| is_one_of(parsed.unit, &["bytes"]))?;
    let (first, last) = parsed.range?;
    last.checked_sub(first)?.checked_add(1)?.try_into().ok()
});

pub(super) const RULES: &[Rule] = &[
    Rule {
        inputs: &[
            Input::STATUS,
            Input::presence("content-range"),
            IS_MULTIPART,
        ],
        findings: &[MISSING, MISSING_IN_416],
        check: |values, faults| match values {
            [Number(206), Absent, Absent | Number(0)] => faults.raise(MISSING, b""),
            [Number(416), Absent, _] => faults.raise(MISSING_IN_416, b""),
            _ => {}
        },
    },
    Rule {
        inputs: &[HAS_RANGE, Input::STATUS],
        findings: &[IGNORED, WRONG_FORM, RANGE_IN_416],
        check: |values, faults| match values {
            [Number(0), Number(206)] => faults.raise(WRONG_FORM, b""),
            [Number(1), Number(416)] => faults.raise(RANGE_IN_416, b""),
            // A browser's capture of a 304 may show the stored response's headers.
            [_, Number(206 | 304 | 416) | Absent] => {}
            _ => faults.raise(IGNORED, b""),
        },
    },
    Rule {
        inputs: &[
            BYTES_IN_RANGE,
            Input::STATUS,
            Input::integer("content-length"),
        ],
        findings: &[WRONG_LENGTH],
        check: |values, faults| {
            if let [Number(in_range), Number(206), Number(length)] = values {
                faults.raise_if(in_range != length, WRONG_LENGTH, b"");
            }
        },
    },
];

#[test]
fn cases() {
    assert_rules(
        RULES,
        &[
            (":status: 206", &[MISSING]),
            (
                ":status: 206\ncontent-type: multipart/byteranges; boundary=a",
                &[],
            ),
            (":status: 416", &[MISSING_IN_416]),
            (":status: 416\ncontent-range: bytes */9", &[]),
            (":status: 200\ncontent-range: bytes 0-8/9", &[IGNORED]),
            (":status: 206\ncontent-range: bytes */9", &[WRONG_FORM]),
            (":status: 416\ncontent-range: bytes 0-8/9", &[RANGE_IN_416]),
            (
                ":status: 206\ncontent-range: bytes 2-4/9\ncontent-length: 3",
                &[],
            ),
            (
                ":status: 206\ncontent-range: bytes 2-4/9\ncontent-length: 9",
                &[WRONG_LENGTH],
            ),
            (
                ":status: 206\ncontent-range: items 2-4/9\ncontent-length: 9",
                &[],
            ),
        ],
    );
}
