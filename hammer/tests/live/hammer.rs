use std::io::{self, Cursor, Write};
use std::time::Duration;

use headcount_hammer::Control;
use headcount_hammer::hammer::{Config, Format, Hammer};

use crate::server::{Gate, Server, ok, response, wait_until};
use crate::support::{block_on, hammer_config, run_hammer, sorted};

fn server() -> Server {
    Server::new(|request| match &*request.target {
        "/json" => ok("{\n  \"n\": 12345678901234567890123,\r\n  \"s\": \"a b\"\n}\n"),
        "/text" => ok("=1,\"two\"\r\n"),
        "/404" => response(404, "", "gone"),
        "/empty" => ok(""),
        "/fail" => b"no HTTP\n".to_vec(),
        other => ok(other),
    })
}

/// The settings that a list of words stands for.
fn config(words: &str) -> Config {
    let mut config = hammer_config();
    for word in words.split_whitespace() {
        match word.split_once('=').unwrap_or((word, "")) {
            ("header", _) => config.format = Format::CsvHeader,
            ("json", _) => config.format = Format::Json,
            ("no-repeat", _) => config.repeat_request = false,
            ("ignore", _) => config.ignore_failures = true,
            ("d", delimiter) => config.delimiter = delimiter.as_bytes()[0],
            ("r", field) => config.request_field = field.into(),
            ("R", field) => config.response_field = field.into(),
            ("status", field) => config.status_field = Some(field.into()),
            _ => panic!("{word}"),
        }
    }
    config
}

#[test]
fn records_come_back_with_their_bodies() {
    let server = server();
    // A $ stands for the server's origin.
    for (words, input, output) in [
        ("", "1,$/a\n2,x,$/b", "1,$/a,/a\n2,x,$/b,/b\n"),
        (
            "r=0",
            "$/text,\"a,\"\"b\"\"\r\nc\"\n",
            "$/text,\"a,\"\"b\"\"\r\nc\",\"'=1,\"\"two\"\"\r\n\"\n",
        ),
        (
            "r=-2 no-repeat d=; status=s",
            "1;$/404;a,b\n",
            "1;a,b;gone;404\n",
        ),
        ("no-repeat", "$/empty\n", "\"\"\n"),
        (
            "",
            "\u{feff}1,$/a\r\n\r\n,\r\n2, $/b \r",
            "1,$/a,/a\n2, $/b ,/b\n",
        ),
        ("", "", ""),
        (
            "header",
            "request,id\n$/a,1\n$/b\n$/c,3,,\n",
            "request,id,response\n$/a,1,/a\n$/b,,/b\n$/c,3,/c\n",
        ),
        (
            "header r=url R=body status=code no-repeat",
            "Title\n\nid, URL\n1,$/a\n",
            "id,body,code\n1,/a,200\n",
        ),
        ("header", "id,request\n", "id,request,response\n"),
        (
            "json",
            r#"{"z": 1.10, "a\u0062": [1e999], "request": "$/json"}"#,
            "{\"z\":1.10,\"a\\u0062\":[1e999],\"request\":\"$/json\",\"response\":{\"n\": 12345678901234567890123,\"s\": \"a b\"}}\n",
        ),
        (
            "json no-repeat r=u status=s",
            "\u{feff}{\"u\":\"$/text\"}\r\n\r\n{\"u\":\"$/empty\"}\r\n",
            "{\"response\":\"=1,\\\"two\\\"\\r\\n\",\"s\":200}\n{\"response\":\"\",\"s\":200}\n",
        ),
    ] {
        let run = run_hammer(config(words), &input.replace('$', &server.url("")));
        run.result.unwrap();
        assert_eq!(
            run.output.replace(&server.url(""), "$"),
            output,
            "{words}: {input:?}"
        );
    }
}

#[test]
fn a_fault_names_its_line_and_cause() {
    let server = server();
    let nested = format!("{{\"a\":{}", "[".repeat(1_000_000));
    for (words, input, line, cause, written) in [
        (
            "",
            "$/a\r\n\r\n$/fail\r\n$/b\r\n",
            3,
            "/fail: the reply is not HTTP",
            1,
        ),
        ("", "id,request\n1,$/a\n", 1, "use -f csv-header", 0),
        ("", "1;$/a\n", 1, "use -d ';'", 0),
        ("", "$/a\t1\n", 1, "use -d '\\t'", 0),
        ("", "$/a,1\n", 1, "-r 0", 0),
        ("", "{\"request\":\"$/a\"}\n", 1, "use -f json", 0),
        (
            "",
            "htp://me:secret@localhost/?secret\n",
            1,
            "\"...@localhost/...\" is not",
            0,
        ),
        ("r=0", "$/a,x\n$/b,\"open\n$/c,y\n", 2, "not closed", 1),
        ("header", "Title\nid;request\n", 2, "use -d ';'", 0),
        ("header", "id,url\n", 1, "name it with -r", 0),
        ("header", "request,response\n", 1, "already has a field", 0),
        ("header", "request\n$/a,b\n", 2, "more cells", 1),
        (
            "json",
            "{\"request\":\"$/a\"}\n{\"url\":1}\n",
            2,
            "no field \"request\"",
            1,
        ),
        ("json ignore", "[1]\n", 1, "not a JSON object", 0),
        ("", &",".repeat(1_000_000), 1, "more than 65536 cells", 0),
        ("json", &nested, 1, "not valid JSON", 0),
    ] {
        let run = run_hammer(config(words), &input.replace('$', &server.url("")));
        let error = run.result.unwrap_err().to_string();
        assert!(
            error.starts_with(&format!("in, line {line}: ")) && error.contains(cause),
            "{error}"
        );
        assert_eq!(run.output.lines().count(), written, "{error}");
    }
}

#[test]
fn dropped_records_can_be_fed_back() {
    for (words, input, failed) in [
        ("", "1,$/fail\n2,$/a\n3,none\n", "1,$/fail\n3,none\n"),
        (
            "header no-repeat",
            "id,request\n1,$/fail\n2,$/a\n3,\n",
            "id,request\n1,$/fail\n3,\n",
        ),
        (
            "json no-repeat",
            "{\"request\": \"$/fail\"}\n{\"request\":\"$/a\"}\n{}",
            "{\"request\": \"$/fail\"}\n{}\n",
        ),
    ] {
        let origin = server().url("");
        let run = run_hammer(
            config(&format!("{words} ignore")),
            &input.replace('$', &origin),
        );
        let summary = run.result.unwrap();
        assert_eq!(
            (
                summary.written,
                summary.dropped,
                run.failed.replace(&origin, "$")
            ),
            (1, 2, failed.into())
        );
    }
}

#[test]
fn order_is_kept_only_on_request() {
    for ordered in [true, false] {
        let gate = Gate::default();
        let server = Server::new(move |request| {
            match &*request.target {
                "/0" => gate.pass(),
                "/50" => gate.open(),
                _ => {}
            }
            ok(&request.target)
        });
        let output = run_hammer(
            Config {
                tasks: 4,
                ordered,
                ..config("no-repeat")
            },
            &server.numbered(500),
        )
        .output;
        let expected: String = (0..500).map(|number| format!("/{number}\n")).collect();
        assert_eq!(sorted(output.lines()), sorted(expected.lines()));
        assert_eq!(output == expected, ordered);
    }
}

#[test]
fn large_records_wait_for_a_slow_one_in_bounded_memory() {
    let gate = Gate::default();
    let held = gate.clone();
    let server = Server::new(move |request| match &*request.target {
        "/0" => {
            held.pass();
            ok("")
        }
        _ => ok(vec![b'x'; 9 << 20]),
    });
    let (config, input) = (
        Config {
            tasks: 2,
            ordered: true,
            ..hammer_config()
        },
        server.numbered(12),
    );
    let run = std::thread::spawn(move || run_hammer(config, &input).result.unwrap().written);
    // The window has 72 places, and each large record takes 10.
    wait_until(|| server.count() >= 9);
    std::thread::sleep(Duration::from_millis(500));
    assert_eq!(server.count(), 9);
    gate.open();
    assert_eq!(run.join().unwrap(), 12);
}

struct Stalled(Gate);

impl Write for Stalled {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.pass();
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn a_slow_reader_slows_the_requests() {
    let server = Server::new(|_| ok([b'x'; 100_000]));
    let gate = Gate::default();
    let (input, output) = (
        Cursor::new(server.numbered(100)),
        Box::new(Stalled(gate.clone())),
    );
    let run = std::thread::spawn(|| {
        block_on(async {
            let hammer = Hammer::open(
                Config {
                    tasks: 4,
                    ..hammer_config()
                },
                "in",
                input,
            )
            .await?;
            hammer.run(("out", output), None, &Control::new()).await
        })
    });
    // Ten bodies fill the queue, and each task holds one more.
    wait_until(|| server.count() >= 14);
    std::thread::sleep(Duration::from_millis(200));
    assert!(server.count() <= 16, "{}", server.count());
    gate.open();
    assert_eq!(run.join().unwrap().unwrap().written, 100);
}
