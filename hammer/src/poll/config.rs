//! Which queue to ask, and how.

use std::sync::Arc;
use std::time::Duration;

use url::Url;

use crate::engine::{ACCEPT_ANY, Engine, parse_url};
use crate::engine::{Header, HttpConfig};
use crate::error::Error;

/// Is told of each failure that a worker waits out, and of the wait.
pub type OnBackoff = Arc<dyn Fn(&Error, Duration) + Send + Sync>;

/// Which queue to ask, and how.
#[derive(Clone)]
pub struct Config {
    /// How requests are made. Here `retries` is how many failures in a row a worker outlasts.
    pub http: HttpConfig,
    /// The queue's host. It is reached over HTTPS unless it begins with a scheme.
    pub host: String,
    /// The path and query. `{max}` in it becomes `max_results`.
    pub path: String,
    /// How many results to ask for. All that come are delivered.
    pub max_results: u64,
    /// The number of workers.
    pub concurrency: usize,
    /// The least time between one worker's requests.
    pub rate_limit: Duration,
    /// How long a worker sleeps after a 404, a 204 or a reply with no result.
    pub sleep_when_empty: Duration,
    /// Hand over one result at a time, in order, with a short pause between them.
    pub sequential: bool,
    /// The member of a reply that holds the array of results.
    pub results_member: Option<String>,
    /// A bearer token.
    pub token: Option<String>,
    /// Send the token over plain HTTP even beyond loopback.
    pub allow_http_token: bool,
    /// Lets the caller log failures that do not end the run.
    pub on_backoff: Option<OnBackoff>,
}

impl Config {
    /// One worker that asks for 10 results, sleeps 30 seconds when there are none, and never gives
    /// up. It has 3 seconds to connect, but 5 minutes for a reply, whose results would be lost.
    pub fn new(host: impl Into<String>, path: impl Into<String>) -> Self {
        Self {
            http: HttpConfig {
                timeout: Duration::from_secs(300),
                connect_timeout: Some(Duration::from_secs(3)),
                retries: u32::MAX,
                ..HttpConfig::default()
            },
            host: host.into(),
            path: path.into(),
            max_results: 10,
            concurrency: 1,
            rate_limit: Duration::ZERO,
            sleep_when_empty: Duration::from_secs(30),
            sequential: false,
            results_member: None,
            token: None,
            allow_http_token: false,
            on_backoff: None,
        }
    }

    fn url(&self) -> Result<Url, Error> {
        let scheme = if self.host.contains("://") {
            ""
        } else {
            "https://"
        };
        let host = self.host.trim();
        let path = self.path.replace("{max}", &self.max_results.to_string());
        let whole = match path.is_empty() || path.starts_with('?') {
            true => format!("{scheme}{host}{path}"),
            false => format!(
                "{scheme}{}/{}",
                host.trim_end_matches('/'),
                path.trim_start_matches('/')
            ),
        };
        // Without a host, the path's first word would be taken for one.
        parse_url(&format!("{scheme}{host}"))
            .and(parse_url(&whole))
            .ok_or_else(|| {
                Error::Usage("--host and --path do not make an http or https URL".into())
            })
    }

    pub(super) fn prepare(&self) -> Result<(Url, Engine), Error> {
        let url = self.url()?;
        let mut http = HttpConfig {
            retries: 0,
            ..self.http.clone()
        };
        if let Some(token) = &self.token {
            http.headers
                .retain(|header| header.name != http::header::AUTHORIZATION);
            http.headers
                .push(Header::new("Authorization", &format!("Bearer {token}"))?);
        }
        let engine = Engine::new(http, ACCEPT_ANY, self.concurrency)?;
        if self.token.is_some()
            && url.scheme() == "http"
            && engine.leaves_machine(&url)
            && !self.allow_http_token
        {
            let problem =
                "the token would cross the network as plain text; use https, or --allow-http-token";
            return Err(Error::Usage(problem.into()));
        }
        Ok((url, engine))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn host_and_path_make_the_url() {
        for (host, path, url) in [
            (
                "q.example",
                "/jobs?n={max}",
                Some("https://q.example/jobs?n=10"),
            ),
            (
                "q.example:8443/",
                "jobs/{max}",
                Some("https://q.example:8443/jobs/10"),
            ),
            (
                "http://localhost:81/v1/",
                "",
                Some("http://localhost:81/v1/"),
            ),
            ("ftp://q.example", "/", None),
            ("", "/jobs", None),
        ] {
            assert_eq!(
                Config::new(host, path).url().ok().as_ref().map(Url::as_str),
                url
            );
        }
    }

    #[test]
    fn a_token_stays_off_plain_http_beyond_loopback() {
        for (host, allowed, accepted) in [
            ("q.example", false, true),
            ("http://localhost", false, true),
            ("http://127.0.0.9", false, true),
            ("http://[::1]", false, true),
            ("http://q.example", false, false),
            ("http://127.0.0.1.example", false, false),
            ("http://10.0.0.1", false, false),
            ("http://q.example", true, true),
        ] {
            let mut config = Config {
                token: Some("t".into()),
                allow_http_token: allowed,
                ..Config::new(host, "/")
            };
            config.http.proxy_from_env = false;
            assert_eq!(config.prepare().is_ok(), accepted, "{host}");
        }
    }
}
