//! What an expression gives for each response.

use super::values;

const DATE: &str = "date: Sat, 01 Jan 2000 00:00:00 GMT";

#[test]
fn expressions() {
    let cases: &[(&str, &str, &[&str])] = &[
        (
            "Cache-Control.Max-Age",
            "cache-control: public, MAX-AGE=\"60\"",
            &["60"],
        ),
        ("cache-control.public", "cache-control: public", &[""]),
        ("cache-control.public", "cache-control: public, max-a…", &[]),
        (
            "content-type.charset",
            "content-type: text/html; Charset=UTF-8",
            &["UTF-8"],
        ),
        (
            "link.rel",
            "link: <a,b>; rel=\"preload next\", <c>; rel=preload",
            &["preload", "next", "preload"],
        ),
        (
            "set-cookie.samesite",
            "set-cookie: a=1; SameSite=Lax\nset-cookie: samesite=2",
            &["Lax"],
        ),
        ("nel.max_age", "nel: {\"max_age\": 60}", &["60"]),
        (
            "content-security-policy.script-src",
            "content-security-policy: a; script-src b c",
            &["b c"],
        ),
        ("x.y", "x: a, y=1", &["1"]),
        ("x.y", "x: y=1\nx.y: 2", &["2"]),
        ("etag.y", "etag.y: 2", &["2"]),
        ("`a b`", "a b: 2", &["2"]),
        ("not", "not: 2", &["2"]),
        (
            "members(strict-transport-security)",
            "strict-transport-security: max-age=1; includeSubDomains",
            &["max-age", "includesubdomains"],
        ),
        (
            "params(alt-svc)",
            "alt-svc: h3=\":443\"; ma=1; v=\"4,3\"",
            &["ma", "v"],
        ),
        ("len(vary)", "vary: é\nvary: b", &["5"]),
        (
            "count(set-cookie)",
            "set-cookie: a=1\nset-cookie: a=1",
            &["2"],
        ),
        (
            "count(distinct(set-cookie))",
            "set-cookie: a=1\nset-cookie: a=1",
            &["1"],
        ),
        ("count(vary)", "vary: a\nvary: b", &["1"]),
        (
            "lines(vary)",
            "vary: a, b\nage: 1\nvary: \nvary: a, b",
            &["3"],
        ),
        ("lines(vary)", "age: 1", &["0"]),
        (
            "lines(set-cookie)",
            "set-cookie: a=1\nset-cookie: a=1",
            &["2"],
        ),
        ("count(members(vary))", "vary: ", &["0"]),
        ("lower(server)", "server: NGINX", &["nginx"]),
        ("extract(server, `\\d+`)", "server: a/1.22", &["1", "22"]),
        (
            "extract(server, `(\\w)/|\\d`)",
            "server: a/1 b/2",
            &["a", "b"],
        ),
        (
            "date - last-modified",
            &format!("{DATE}\nlast-modified: Fri, 31 Dec 1999 00:00:00 GMT"),
            &["86400"],
        ),
        ("expires - date", &format!("{DATE}\nexpires: 0"), &[]),
        (
            "set-cookie.expires - date",
            &format!("{DATE}\nset-cookie: a=1; expires=Sat, 01-Jan-2000 00:01:00 GMT"),
            &["60"],
        ),
        ("1 + age * 2 - 1h / 8", "age: 10", &["-429"]),
        ("(1 + age) / 4", "age: 10", &["2.75"]),
        ("1 / age", "age: 0", &[]),
        ("age + 1", "age: soon", &[]),
        ("(etag or age) + (not etag)", "age: 1", &["2"]),
        (":name", "b: 1\na: 1\nb: 2", &["b", "a"]),
        (
            ":mime",
            "content-type: Text/HTML ; charset=utf-8",
            &["text/html"],
        ),
        (":path", ":url: https://a.example?b/c", &["/"]),
        (":path", ":url: https://a.example/a/b.js?c#d", &["/a/b.js"]),
        (
            ":ext",
            ":url: https://a.example/a.b/c.min.JS;s=1.2?d.e",
            &["js"],
        ),
        (":ext", ":url: https://a.example/a.b/", &[]),
        (":product", "server: Apache/2.4 (Unix)", &["apache"]),
        (":date", ":time: 951868799", &["2000-02-29"]),
        (
            ":lifetime",
            "cache-control: max-age=60, s-maxage=9",
            &["60"],
        ),
        (
            ":shared-lifetime",
            "cache-control: max-age=60, s-maxage=9",
            &["9"],
        ),
        (":lifetime", "cache-control: no-store", &[]),
        (
            "extract(:finding, `^etag.*`)",
            "etag: abc",
            &["etag/unquoted"],
        ),
    ];
    for (expression, response, expected) in cases {
        assert_eq!(
            values(&[expression], &[response])[0][0],
            *expected,
            "{expression}"
        );
    }
}

#[test]
fn conditions() {
    for (condition, response, expected) in [
        ("Server", "server: ", true),
        ("server", "", false),
        ("!server", "", true),
        ("server=nginx", "server: nginx", true),
        ("server = nginx", "server: Nginx", false),
        ("server=", "server: ", true),
        ("server!=nginx", "", false),
        ("server!~nginx", "", false),
        ("server!~nginx", "server: Apache", true),
        ("server~(?i)^nginx", "server: NGINX/1", true),
        (
            "cache-control=max-age=60",
            "cache-control: max-age=60",
            true,
        ),
        ("vary=a, b", "vary: a\nvary: b", true),
        ("set-cookie~^b=", "set-cookie: a=*\nset-cookie: b=*", true),
        ("age<100", "age: 99", true),
        ("age<100", "age: 1000", false),
        ("age=7", "age: 007.0", true),
        ("age>-1.5", "age: -1.25", true),
        ("age>=0", "age: -0", true),
        ("age>0", "age: soon", false),
        ("age<=0", "age: soon", false),
        ("age!=0", "age: soon", true),
        ("x=12345678901234567890", "x: 12345678901234567891", false),
        ("server>m", "server: nginx", true),
        (":main=True", ":main: true", true),
        (":HOST!=A.example", ":url: https://a.example/", false),
        (":method=get", ":method: GET", true),
        (":method!=get", ":method: POST", true),
        (":version=HTTP/2", ":version: h2", true),
        (":version=1.1", ":version: http/1.1", true),
        (
            ":origin=https://A.example",
            ":url: https://a.example:443",
            true,
        ),
        (
            ":origin=http://a.example",
            ":url: http://a.example:81",
            false,
        ),
        (":url=https://A.example/", ":url: https://a.example/", false),
        ("link=</a>", "link: </a>", true),
        ("x==>5", "x: >5", true),
        ("server=nginx or server=Apache", "server: Apache", true),
        ("server=`a or ``b```", "server: a or `b`", true),
        ("(server=Apache (Unix))", "server: Apache (Unix)", true),
        ("server=a)", "server: a)", true),
        ("(server~[)]\\)) and not etag", "server: ))", true),
        ("not cache-control~no-store", "", true),
        ("etag or age and vary", "etag: 1", true),
        ("not (etag or age)", "age: 1", false),
        (
            "cache-control.max-age>=1d",
            "cache-control: max-age=86400",
            true,
        ),
        ("age>1y", "age: 999999999999999999999999999999999", true),
        (":bytes<10kB", ":bytes: 10000", false),
        (":bytes <= 10 kB", ":bytes: 10000", true),
        ("date>946684799", DATE, true),
        ("date>946684800", DATE, false),
        ("expires<=0", "expires: -1", true),
        ("vary=etag", "vary: etag", true),
        ("age=soon", "age: soon", true),
        ("x=1d", "x: 1d", true),
        ("x=1M", "x: 1M", true),
        ("x=1M", "x: 60", false),
        ("expires=1M", "expires: 1M", true),
        ("expires=30d", "expires: 30d", true),
        ("age=1m", "age: 60", true),
        ("age=1MIN", "age: 60", true),
        ("content-length=1MB", "content-length: 1000000", true),
        ("x>1kB", "x: 1001", true),
        ("age * 2 = 1m", "age: 30", true),
        ("date - x = 1m", &format!("{DATE}\nx: 946684740"), true),
        ("date<2000-01-02", DATE, true),
        ("date>=2000-01-01T01:00:00+01:00", DATE, true),
        ("date>Fri, 31 Dec 1999 00:00:00 GMT", DATE, true),
        ("expires<2000-01-02", "expires: 0", false),
        ("expires=0", "expires: Thu, 01 Jan 1970 00:00:00 GMT", false),
        (":time>=2000-02-29", ":time: 951868799", true),
        (":date=2000-02-29", ":time: 951868799", true),
        ("link.rel=next", "link: <a>; rel=prev, <b>; rel=next", true),
        (":name=ETag", "etag: 1", true),
        (":finding=etag/unquoted", "etag: abc", true),
    ] {
        let selected = format!("not not {condition}");
        let found = &values(&[&selected], &[response])[0][0];
        assert_eq!(*found, [expected.to_string()], "{condition}");
    }
}

#[test]
fn a_page_is_judged_by_any_of_its_responses() {
    let responses = [":page: a\netag: 1", ":page: b\nage: 1", ":page: a\nage: 1"];
    let found = values(&["page(etag)", "page(age and not page(etag))"], &responses);
    assert_eq!(found[0].concat(), ["true", "false", "true"]);
    assert_eq!(found[1].concat(), ["false", "true", "false"]);
}
