//! Both protocols against canned and random bytes, with no socket.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::engine::replay::{BODY_LIMIT, exchange};
use crate::failure::Failure;

#[test]
fn http1_bodies_end_as_rfc_9112_says() {
    const OK: &str = "HTTP/1.1 200 OK\r\n";
    const CHUNKED: &str = "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n";
    let (long, hints) = (
        "x".repeat(300_000),
        "HTTP/1.1 103 Early Hints\r\n\r\n".repeat(20_000),
    );
    for (start, rest, expected) in [
        (OK, "Content-Length: 2\r\n\r\nabcd", Ok("ab")),
        (OK, "Content-Length: 2, 2\r\n\r\nab", Ok("ab")),
        (OK, "\r\nuntil close", Ok("until close")),
        (
            "\r\nHTTP/1.1 100\r\n\r\n",
            "HTTP/1.1 204\r\nContent-Length: 5\r\n\r\n",
            Ok(""),
        ),
        (
            CHUNKED,
            "Content-Length: 1\r\n\r\n1;x=y\r\na\r\nA\n0123456789\n0\r\nT: v\r\n\r\n",
            Ok("a0123456789"),
        ),
        (OK, "Content-Length: 5\r\n\r\nab", Err(Failure::Protocol)),
        (
            OK,
            "Content-Length: 1\r\nContent-Length: 2\r\n\r\nab",
            Err(Failure::Protocol),
        ),
        (OK, "Content-Length: 101\r\n\r\n", Err(Failure::TooLarge)),
        (OK, "Unfinished: head\r\n", Err(Failure::Protocol)),
        (CHUNKED, "\r\n1\r\nab\r\n0\r\n\r\n", Err(Failure::Protocol)),
        (CHUNKED, "\r\n1\r\na\r\n", Err(Failure::Protocol)),
        (
            CHUNKED,
            "\r\n1\r\na\r\nffffffffffffffff\r\n",
            Err(Failure::TooLarge),
        ),
        ("HTTP/1.1 200 OK\r\n\r\n", &long, Err(Failure::TooLarge)),
        (
            &format!("{OK}A: {long}"),
            "\r\n\r\n",
            Err(Failure::Protocol),
        ),
        (&hints, "HTTP/1.1 200 OK\r\n\r\n", Err(Failure::Protocol)),
        ("SSH-2.0-x\r\n", "", Err(Failure::Protocol)),
    ] {
        let body = exchange(format!("{start}{rest}").as_bytes(), false).map(|(_, body)| body);
        assert_eq!(body, expected.map(Vec::from), "{start:.60}{rest:.60}");
    }
}

fn frame(kind: u8, flags: u8, stream: u8, payload: &[u8]) -> Vec<u8> {
    let [_, length @ ..] = (payload.len() as u32).to_be_bytes();
    [&length[..], &[kind, flags, 0, 0, 0, stream], payload].concat()
}

#[test]
fn http2_keeps_order_and_forbidden_fields() {
    let reply = [
        frame(4, 0, 0, b""),
        frame(1, 0x4, 1, b"\x08\x03103"),
        // Padded, with a priority, and continued. 0x88 is ":status: 200".
        frame(1, 0x28, 1, b"\x02\0\0\0\0\0\x88\0\x01a\x011\0\0"),
        frame(9, 0x4, 1, b"\0\x0aConnection\x05close\0\x01a\x012"),
        frame(6, 0, 0, &[0; 8]),
        frame(0, 0x8, 1, b"\x01body\0"),
        frame(1, 0x5, 1, b"\0\x01t\x01v"),
    ];
    let (head, body) = exchange(&reply.concat(), true).unwrap();
    let expected = [
        (&b"a"[..], &b"1"[..]),
        (b"Connection", b"close"),
        (b"a", b"2"),
    ];
    assert_eq!(
        (head.status, head.lines().collect(), body),
        (200, expected.to_vec(), b"body".to_vec())
    );
}

#[test]
fn http2_faults_are_errors() {
    let long_field = [&b"\x88\x40\x01a\x7f\x81\x0f"[..], &[b'x'; 2048]].concat();
    let repeated = |times| frame(1, 0x5, 1, &[long_field.clone(), vec![0xbe; times]].concat());
    assert_eq!(exchange(&repeated(9), true).unwrap().0.lines().count(), 10);
    for (name, reply) in [
        ("a head that expands past the limit", repeated(1000)),
        ("reset", frame(3, 0, 1, &[0; 4])),
        ("goaway", frame(7, 0, 0, &[0; 8])),
        ("data first", frame(0, 0x1, 1, b"x")),
        ("no status", frame(1, 0x5, 1, b"\0\x01a\x011")),
        ("padding", frame(1, 0xd, 1, b"\x09\x88")),
        ("cut short", frame(1, 0x4, 1, b"\x88")),
    ] {
        assert_eq!(
            exchange(&reply, true).err(),
            Some(Failure::Protocol),
            "{name}"
        );
    }
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn random_http1_replies_stay_within_limits(parts in vec(prop_oneof![
        8 => select(&[
            "\r\n", "\r\n", "\n", " ", ":", ",", "0", "7", "fffffffffffffffff", "HTTP/1.1 100\r\n",
            "Content-Length: ", "Transfer-Encoding: chunked\r\n",
        ][..]).prop_map(Vec::from),
        1 => vec(any::<u8>(), 0..60),
    ], 0..30)) {
        let reply = [b"HTTP/1.1 200 OK\r\n".to_vec(), parts.concat()].concat();
        if let Ok((head, body)) = exchange(&reply, false) {
            prop_assert!(head.status == 200 && body.len() <= BODY_LIMIT);
            prop_assert!(head.lines().all(|(name, value)| !name.contains(&b'\n') && !value.contains(&b'\n')));
        }
    }

    #[test]
    fn random_http2_replies_stay_within_limits(
        block in vec(prop_oneof![any::<u8>(), 0..3u8, 0x80..0xc0u8], 0..12),
        frames in vec((0..10u8, any::<u8>(), 0..2u8, vec(any::<u8>(), 0..40)), 0..8),
    ) {
        let mut reply = frame(1, 0x4, 1, &[&[0x88], &block[..]].concat());
        for (kind, flags, stream, payload) in frames {
            reply.extend(frame(kind, flags, stream, &payload));
        }
        if let Ok((head, body)) = exchange(&reply, true) {
            prop_assert!(head.status == 200 && body.len() <= BODY_LIMIT);
        }
    }
}
