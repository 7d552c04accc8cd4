//! HTTP/1.1, TLS and HTTP/2 against a real server.

use std::fs;
use std::net::{TcpListener, TcpStream};
use std::path::PathBuf;
use std::process::{Child, Command};

use headcount_hammer::{Failure, HttpConfig, hammer};
use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use tempfile::TempDir;

use crate::server::wait_until;
use crate::support::{fetch_config, get, hammer_config, http, run_fetch, run_hammer, sorted};

const CONFIG: &str = "
daemon off; master_process off; pid pid; events {}
http {
    access_log off; keepalive_requests 7; large_client_header_buffers 4 64k;
    client_body_temp_path t; proxy_temp_path t; fastcgi_temp_path t; uwsgi_temp_path t; scgi_temp_path t;
    server {
        listen 127.0.0.1:PLAIN; listen 127.0.0.1:SECURE ssl http2;
        ssl_certificate leaf.pem; ssl_certificate_key leaf.key; ssl_protocols PROTOCOL;
        root .;
        location = /protocol { return 200 $server_protocol; }
        location = /encodings { return 200 $http_accept_encoding; }
        location = /moved { return 301 /repeats; }
        location = /repeats { add_header A 1; add_header B 2; add_header A 3; return 204; }
        location = /zipped { gzip on; gzip_types *; try_files /small =404; }
    }
}";

/// What the server's certificate is like.
#[derive(Clone, Copy)]
enum Certificate {
    Issued,
    Expired,
    /// Marked as an authority's, as `openssl req -x509` does.
    SelfSigned,
    ExpiredSelfSigned,
}

struct Nginx {
    child: Child,
    folder: TempDir,
    plain: u16,
    secure: u16,
}

impl Nginx {
    fn start(certificate: Certificate, protocol: &str) -> Self {
        let folder = TempDir::new().unwrap();
        let listeners = [(); 2].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
        let [plain, secure] = listeners.map(|listener| listener.local_addr().unwrap().port());
        let config = CONFIG
            .replace("PLAIN", &plain.to_string())
            .replace("SECURE", &secure.to_string());
        let files = [
            ("nginx.conf", config.replace("PROTOCOL", protocol)),
            ("small", "text".repeat(5000)),
        ];
        for (name, text) in files.into_iter().chain(certificate.files()) {
            fs::write(folder.path().join(name), text).unwrap();
        }
        let mut command = Command::new("nginx");
        let mut child = command
            .args(["-e", "stderr", "-c", "nginx.conf", "-p"])
            .arg(folder.path())
            .spawn()
            .expect("nginx is on the PATH");
        wait_until(|| {
            assert!(child.try_wait().unwrap().is_none(), "nginx did not start");
            folder.path().join("pid").exists() && TcpStream::connect(("127.0.0.1", secure)).is_ok()
        });
        Self {
            child,
            folder,
            plain,
            secure,
        }
    }

    fn trusted(&self) -> PathBuf {
        self.folder.path().join("trusted.pem")
    }

    /// The settings, origin and protocol name of each way to reach the server.
    fn ways(&self) -> [(HttpConfig, String, &'static str); 3] {
        let config = |http2| HttpConfig {
            http2,
            ca_file: Some(self.trusted()),
            ..http()
        };
        [
            (
                config(true),
                format!("http://127.0.0.1:{}", self.plain),
                "HTTP/1.1",
            ),
            (
                config(false),
                format!("https://127.0.0.1:{}", self.secure),
                "HTTP/1.1",
            ),
            (
                config(true),
                format!("https://localhost:{}", self.secure),
                "HTTP/2.0",
            ),
        ]
    }
}

impl Drop for Nginx {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

impl Certificate {
    fn files(self) -> [(&'static str, String); 3] {
        let mut params =
            CertificateParams::new(["localhost", "127.0.0.1"].map(String::from)).unwrap();
        let mut authority = params.clone();
        authority.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        authority
            .distinguished_name
            .push(DnType::CommonName, "Test authority");
        let last_century = rcgen::date_time_ymd(1999, 1, 1);
        match self {
            Self::Expired => params.not_after = last_century,
            Self::ExpiredSelfSigned => authority.not_after = last_century,
            Self::Issued | Self::SelfSigned => {}
        }
        let issuer = CertifiedIssuer::self_signed(authority, KeyPair::generate().unwrap()).unwrap();
        let key = KeyPair::generate().unwrap();
        let (leaf, key) = match self {
            Self::Issued | Self::Expired => (
                params.signed_by(&key, &issuer).unwrap().pem(),
                key.serialize_pem(),
            ),
            _ => (issuer.pem(), issuer.key().serialize_pem()),
        };
        [
            ("trusted.pem", issuer.pem()),
            ("leaf.pem", leaf),
            ("leaf.key", key),
        ]
    }
}

#[test]
#[ignore = "needs nginx"]
fn bodies_come_whole_in_every_protocol() {
    let nginx = Nginx::start(Certificate::Issued, "TLSv1.3");
    // Larger than the HTTP/2 window.
    let large = "0123456789".repeat(1_800_000);
    fs::write(nginx.folder.path().join("large"), &large).unwrap();
    for (mut http, origin, protocol) in nginx.ways() {
        assert!(
            get(http.clone(), &format!("{origin}/large")).unwrap() == large,
            "{origin}"
        );
        assert_eq!(
            get(http.clone(), &format!("{origin}/zipped")).unwrap(),
            "text".repeat(5000)
        );
        // The header is longer than one HTTP/2 frame, and nginx ends each connection after seven.
        http.headers = vec![format!("X-Long: {}", "x".repeat(20_000)).parse().unwrap()];
        let config = hammer::Config {
            http,
            tasks: 4,
            repeat_request: false,
            ..hammer_config()
        };
        let run = run_hammer(config, &format!("{origin}/protocol\n").repeat(100));
        run.result.unwrap();
        assert_eq!(run.output, format!("{protocol}\n").repeat(100));
    }
}

#[test]
#[ignore = "needs nginx"]
fn heads_keep_their_order_in_every_protocol() {
    let nginx = Nginx::start(Certificate::Issued, "TLSv1.2");
    for ((http, origin, _), version) in nginx.ways().into_iter().zip(["http/1.1", "-", "h2"]) {
        let (_folder, mut config) = fetch_config();
        config.http = http;
        let records = run_fetch(&config, &format!("{origin}/moved\n"));
        let shown: Vec<_> = records
            .iter()
            .map(|record| record.show(":status :version"))
            .collect();
        assert_eq!(shown, [format!("301 {version}"), format!("204 {version}")]);
        assert!(records[1].headers().join("|").ends_with("a: 1|b: 2|a: 3"));
    }
}

#[test]
#[ignore = "needs nginx"]
fn certificates_are_verified() {
    for (certificate, is_valid) in [
        (Certificate::Issued, true),
        (Certificate::SelfSigned, true),
        (Certificate::Expired, false),
        (Certificate::ExpiredSelfSigned, false),
    ] {
        let (nginx, stranger) = (
            Nginx::start(certificate, "TLSv1.3"),
            TempDir::new().unwrap(),
        );
        let unrelated = stranger.path().join("unrelated.pem");
        fs::write(&unrelated, &certificate.files()[0].1).unwrap();
        for (host, ca_file, insecure, accepted) in [
            ("localhost", Some(nginx.trusted()), false, is_valid),
            ("other.test", Some(nginx.trusted()), false, false),
            ("localhost", Some(unrelated), false, false),
            ("localhost", None, false, false),
            ("other.test", None, true, true),
        ] {
            let url = format!("https://{host}:{}/protocol", nginx.secure);
            let failure = get(
                HttpConfig {
                    ca_file,
                    insecure,
                    ..http()
                },
                &url,
            )
            .err();
            assert_eq!(failure, (!accepted).then_some(Failure::Tls), "{host}");
        }
    }
}

#[test]
#[ignore = "needs nginx"]
fn newer_codings_are_offered_only_over_tls() {
    let nginx = Nginx::start(Certificate::Issued, "TLSv1.3");
    let offered = nginx
        .ways()
        .map(|(http, origin, _)| get(http, &format!("{origin}/encodings")).unwrap());
    let over_tls = "\"gzip, deflate, br, zstd\"";
    assert_eq!(offered, ["\"gzip, deflate\"", over_tls, over_tls]);
}

#[test]
#[ignore = "needs nginx"]
fn each_tls_failure_has_its_cause() {
    const CBC: &str = "TLSv1.2; ssl_ciphers ECDHE-ECDSA-AES128-SHA";
    for (certificate, protocol, host, cause) in [
        (
            Certificate::Expired,
            "TLSv1.3",
            "localhost",
            "certificate expired",
        ),
        (
            Certificate::Issued,
            "TLSv1.3",
            "other.test",
            "certificate for another name",
        ),
        (Certificate::Issued, CBC, "localhost", "no cipher in common"),
        (
            Certificate::Issued,
            "TLSv1; ssl_ciphers ALL:@SECLEVEL=0",
            "localhost",
            "no TLS version in common",
        ),
    ] {
        let (nginx, (_folder, mut config)) = (Nginx::start(certificate, protocol), fetch_config());
        (config.http.ca_file, config.http.allow_private) = (Some(nginx.trusted()), true);
        let (secure, plain) = (nginx.secure, nginx.plain);
        let records = run_fetch(
            &config,
            &format!("{host}:{secure}\nhttps://{host}:{plain}/"),
        );
        let causes = sorted(records.iter().map(|record| record.show(":error :cause")));
        assert_eq!(
            causes,
            sorted([format!("tls {cause}"), "tls not TLS".into()])
        );
    }
}
