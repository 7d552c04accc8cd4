fn shown(text: &str) -> String {
    let mut shown = Vec::new();
    super::mask(text.as_bytes(), &mut shown);
    String::from_utf8(shown).unwrap()
}

#[test]
fn ordinary_text_is_kept() {
    for text in [
        "Max-Age=31536000,, public",
        "max-age=31536000000; includeSubDomains",
        "no-cache=\"Set-Cookie\", max-age=0; path=/",
        "application/x-javascript; Charset=ISO-8859-1",
        "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
        "Thu, 01-Jan-1970 00:00:01 GMT",
        "2020-02-01T00:00:00.000Z",
        "2020-02-01T00:00:00+01:00",
        "1/2/2020 12:00:00 AM",
        "ALLOW-FROM https://a.example:8443/",
        "http://a.example, https://static.xx.fbcdn.net",
        "HTTP/1.1 503 Service Unavailable",
        "?1 ;a",
        "*/*",
        "nginx/1.18.0 (Ubuntu)",
        "Microsoft-IIS/10.0",
        "Apache/2.4.41 (Win64) OpenSSL/1.1.1d mod_fcgid/2.3.9 ASP.NET/4.0",
        "Jetty(9.4.12.v20180830)",
        "openresty 1.13.6.2",
        "Chrome/120.0.0.0",
        "AmazonS3 AkamaiNetStorage akamainetstorage XMLHttpRequest aes128gcm",
        "x-amz-id-2 x-amzn-requestid x-fb-trip-id x-b3-traceid x-wp-cf-super-cache",
        "JSESSIONID PHPSESSID ASP.NET_SessionId __cf_bm AWSALBCORS csrftoken",
        "Cookie, Authorization, Origin",
        "set-cookie: identical",
        "cdn-cache; desc=HIT, edge; dur=1.25",
        "h3-Q050=\":443\"; ma=2592000",
        "max-age=63646236887",
        "≤ 10 minutes",
    ] {
        assert_eq!(shown(text), text);
    }
}

#[test]
fn locators_tokens_and_credentials_are_hidden() {
    for (text, expected) in [
        (
            "max-age=6 https://a.example/b",
            "max-age=6 https://a.example/…",
        ),
        ("https://a.example?b=c;d,e f, g", "https://a.example/…, g"),
        ("</my tax return.pdf>; rel=x", "<…>; rel=x"),
        (
            "https://a.example/b  c https://d.example/e f 'self'",
            "https://a.example/… https://d.example/… 'self'",
        ),
        ("AKIAIOSFODNN7EXAMPLE", "…"),
        ("x-akiaiosfodnn7example", "x-…"),
        ("ASIAEXAMPLEEXAMPLEEX", "…"),
        ("sk_live_opensesame", "…"),
        ("xoxb-correct-horse", "…"),
        ("https://me:pw@a.example", "https://a.example"),
        ("https://me:pw;d@a.example", "https://a.example"),
        ("https%3A%2F%2Fa.example%2Fme", "…"),
        (r"https:\/\/a.example\/me", "…"),
        ("1; report=/r?user=me", "1; report=…"),
        (r#"uri="//a.example/b", c"#, r#"uri="//a.example/…", c"#),
        ("a.example/b", "a.example/…"),
        ("text/b/c", "…"),
        ("a=0f8fad5b-d9cb-469f-a165-70867728950e", "a=…"),
        ("a=kXqTzWbRmP", "a=…"),
        ("a=123456789012", "a=…"),
        ("a=dGhpcyBpcyBpdA==, b", "a=…, b"),
        (r#"a="dGhpcyBpcyBpdA=="; b="c""#, r#"a="…"; b="c""#),
        ("4111-1111-1111-1111", "…"),
        ("x-request-0f8fad5bd9cb469f", "x-request-…"),
        ("d3k8x9q2w7z1v5.cloudfront.net", "….cloudfront.net"),
        (r#"W/5e3a1b9c"-gzip"#, r#"W/…"-gzip"#),
        ("me@a.example", "…"),
        ("for=203.0.113.7", "for=…"),
        (r#"a "::ffff:cb00:7107""#, r#"a "…""#),
        ("::ffff:203.0.113.7", "…"),
        ("2001:db8::1", "…"),
        ("2001:db8::1/64", "…"),
        ("203.0.113.7/32", "…"),
        ("ip-203.0.113.7", "ip-…"),
        ("203.0.113.7.", "…"),
        ("ip:203.0.113.7", "ip:…"),
        ("2001:db8:85a3::8a2e:370:7334", "…"),
        ("private Set-Cookie: a=b; c", "private Set-Cookie: a=…"),
        ("theme=dark; Path=/", "theme=…; Path=/"),
        (r#"password="open sesame", a"#, "password=…, a"),
        (
            r#"{"max_age":2592000,"a":"b"}"#,
            r#"{"max_age":2592000,"a":"b"}"#,
        ),
        ("Authorization: Bearer abc", "Authorization: Bearer …"),
    ] {
        assert_eq!(shown(text), expected);
    }
}

#[test]
fn long_text_is_cut() {
    assert_eq!(shown(&"x ".repeat(500)), "x ".repeat(80) + "…");
}

#[test]
fn any_text_comes_out_short() {
    let pieces = Vec::from_iter("cookie:|://|basic |id=|a|0|=|;|,|/|.|:|@|%|\"| |?|é|-".split('|'));
    let mut random = fastrand::Rng::with_seed(1);
    for length in 0..2000 {
        let text = (0..length % 300).map(|_| pieces[random.usize(..pieces.len())]);
        assert!(shown(&String::from_iter(text)).len() < 1000);
    }
}

/// No test of randomness is perfect, since a random token can happen to look like words.
#[test]
fn hardly_any_random_token_is_shown() {
    const BASE62: &str = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    let mut random = fastrand::Rng::with_seed(1);
    for (alphabet, length, most_of_4000) in [
        (&BASE62[..10], 15, 0),
        (&BASE62[..16], 8, 0),
        (&BASE62[..16], 32, 0),
        (&BASE62[10..36], 20, 8),
        (&BASE62[..36], 16, 0),
        (BASE62, 20, 0),
        (&format!("{BASE62}-_"), 22, 4),
        (&format!("{BASE62}+/"), 24, 4),
    ] {
        let letters = Vec::from_iter(alphabet.chars());
        let token =
            |_| String::from_iter((0..length).map(|_| letters[random.usize(..letters.len())]));
        // Header names and many keys are counted in lower case.
        let tokens = (0..2000)
            .map(token)
            .flat_map(|token| [token.to_lowercase(), token]);
        let is_id = |token: &String| length > 10 || token.parse::<u64>().is_err();
        let leaks = Vec::from_iter(tokens.filter(is_id).filter(|token| shown(token) == *token));
        assert!(leaks.len() <= most_of_4000, "{leaks:?}");
    }
}
