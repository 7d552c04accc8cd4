//! How the content is delimited, and the headers that belong to one connection.

use crate::headers::transfer_encoding::MADE_BY_SAFARI;
use crate::prelude::*;

findings! {
    Mistake LENGTH_AND_CODING = "content-length/with-transfer-encoding", rfc(9112, "6.2"),
        "Content-Length beside Transfer-Encoding",
        "Recipients may disagree on where the response ends, so a proxy may reject it.";
    Mistake LENGTH_WITHOUT_CONTENT = "content-length/no-content", rfc(9110, "8.6"),
        "Content-Length in a 1xx or 204",
        "These statuses must not have the field, and a client that trusts a length above 0 waits in vain.";
    Mistake CODING_WITHOUT_CONTENT = "transfer-encoding/no-content", rfc(9112, "6.1"),
        "Transfer-Encoding in a 1xx or 204",
        "A recipient reads no content, so any chunk that follows spoils the next response.";
    Mistake CODING_IN_OTHER_VERSION = "transfer-encoding/wrong-version", rfc(9113, "8.2.2"),
        "Transfer-Encoding in HTTP/2 or HTTP/3",
        "The response is malformed, so a client may reset the stream.";
    Mistake CONNECTION_IN_OTHER_VERSION = "connection/wrong-version", rfc(9113, "8.2.2"),
        "Connection in HTTP/2 or HTTP/3",
        "The response is malformed, so a strict client resets the stream.";
    Mistake KEEP_ALIVE_IN_OTHER_VERSION = "keep-alive/wrong-version", rfc(9113, "8.2.2"),
        "Keep-Alive in HTTP/2 or HTTP/3",
        "The response is malformed, so a strict client resets the stream.";
    Mistake UPGRADE_IN_OTHER_VERSION = "upgrade/wrong-version", rfc(9113, "8.2.2"),
        "Upgrade in HTTP/2 or HTTP/3",
        "The response is malformed, so a strict client resets the stream.";
    Warning NO_TYPE = "content-type/missing", rfc(9110, "8.3"),
        "Content without Content-Type",
        "A browser guesses the type from the content.";
}

const CODING: Input = Input::number("transfer-encoding", |value| {
    Some((value != MADE_BY_SAFARI).into())
});
const IS_MULTIPLEXED: Input = Input::number(":version", |version| {
    Some(matches!(version, b"h2" | b"h3").into())
});
const HAS_CONTENT: Input =
    Input::number("content-length", |value| Some((digits(value)? > 0).into()));

pub(super) const RULES: &[Rule] = &[
    rule!(LENGTH_AND_CODING: [Input::presence("content-length"), CODING], [_, Number(1)]),
    rule!(LENGTH_WITHOUT_CONTENT:
        [Input::presence("content-length"), Input::STATUS], [_, Number(..200 | 204)]),
    rule!(CODING_WITHOUT_CONTENT: [CODING, Input::STATUS], [Number(1), Number(..200 | 204)]),
    rule!(CODING_IN_OTHER_VERSION: [CODING, IS_MULTIPLEXED], [Number(1), Number(1)]),
    rule!(CONNECTION_IN_OTHER_VERSION:
        [Input::presence("connection"), IS_MULTIPLEXED], [_, Number(1)]),
    rule!(KEEP_ALIVE_IN_OTHER_VERSION:
        [Input::presence("keep-alive"), IS_MULTIPLEXED], [_, Number(1)]),
    rule!(UPGRADE_IN_OTHER_VERSION: [Input::presence("upgrade"), IS_MULTIPLEXED], [_, Number(1)]),
    rule!(NO_TYPE:
        [Input::STATUS, Input::presence("content-type").only_if(|it| it == Absent), HAS_CONTENT],
        [Number(200), _, Number(1)]),
];

#[test]
fn cases() {
    assert_rules(
        RULES,
        &[
            (
                "content-length: 5\ntransfer-encoding: chunked",
                &[LENGTH_AND_CODING],
            ),
            (
                ":version: h2\ncontent-length: 5\ntransfer-encoding: Identity",
                &[],
            ),
            (":status: 204\ncontent-length: 0", &[LENGTH_WITHOUT_CONTENT]),
            (":status: 304\ncontent-length: 5", &[]),
            (
                ":status: 204\ntransfer-encoding: chunked",
                &[CODING_WITHOUT_CONTENT],
            ),
            (
                ":version: h2\ntransfer-encoding: chunked",
                &[CODING_IN_OTHER_VERSION],
            ),
            (
                ":version: h3\nconnection: close",
                &[CONNECTION_IN_OTHER_VERSION],
            ),
            (
                ":version: h2\nkeep-alive: max=5",
                &[KEEP_ALIVE_IN_OTHER_VERSION],
            ),
            (":version: h2\nupgrade: h2c", &[UPGRADE_IN_OTHER_VERSION]),
            (":version: http/1.1\nconnection: close", &[]),
            (":status: 200\ncontent-length: 5", &[NO_TYPE]),
            (":status: 200\ncontent-length: 0", &[]),
        ],
    );
}
