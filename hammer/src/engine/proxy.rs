//! Proxies from the environment.

use std::env;

use http::{HeaderValue, Uri};
use hyper_util::client::proxy::matcher::Matcher;
use url::Url;

use super::head::Head;
use super::http1;
use super::request::{authority, parse_url, port};
use super::transport::{Stream, Transport};
use crate::failure::{Cause, RequestError};

#[derive(Default)]
pub(super) struct Proxies {
    matcher: Option<Matcher>,
    /// The `host:port` entries of `NO_PROXY`, which `Matcher` does not understand. Each port has a
    /// matcher that finds no proxy for the entry's host.
    exempt_ports: Vec<(u16, Matcher)>,
}

#[derive(Clone)]
pub(super) struct Proxy {
    pub url: Url,
    login: Option<HeaderValue>,
}

impl Proxies {
    pub fn new(from_env: bool) -> Self {
        if !from_env {
            return Self::default();
        }
        let no_proxy = env::var("NO_PROXY").or_else(|_| env::var("no_proxy"));
        let exempt_port = |entry: &str| {
            let (host, port) = entry.trim().rsplit_once(':')?;
            let is_bare_ipv6 = host.contains(':') && !host.starts_with('[');
            let port = port.parse().ok().filter(|_| !is_bare_ipv6)?;
            let builder = Matcher::builder().all("http://proxy.invalid");
            Some((
                port,
                builder.no(host.trim_matches(['[', ']'])).build_lossy(),
            ))
        };
        let no_proxy = no_proxy.unwrap_or_default();
        Self {
            matcher: Some(Matcher::from_env()),
            exempt_ports: no_proxy.split(',').filter_map(exempt_port).collect(),
        }
    }

    /// The proxy that requests for `url` go through.
    pub fn find(&self, url: &Url) -> Result<Option<Proxy>, RequestError> {
        let Some(matcher) = &self.matcher else {
            return Ok(None);
        };
        let origin: Uri = format!("{}://{}", url.scheme(), authority(url))
            .parse()
            .map_err(|_| Cause::LOOKUP_FAILED.because("the host name is not valid"))?;
        let is_exempt = self
            .exempt_ports
            .iter()
            .any(|(exempt, matcher)| *exempt == port(url) && matcher.intercept(&origin).is_none());
        let Some(found) = matcher.intercept(&origin).filter(|_| !is_exempt) else {
            return Ok(None);
        };
        let url = parse_url(&found.uri().to_string()).ok_or_else(|| {
            Cause::PROXY_UNUSABLE.because("the proxy variables must name an http or https proxy")
        })?;
        Ok(Some(Proxy {
            url,
            login: found.basic_auth().cloned(),
        }))
    }
}

impl Proxy {
    pub fn login(&self) -> Option<(&str, &[u8])> {
        Some(("Proxy-Authorization", self.login.as_ref()?.as_bytes()))
    }

    /// Turns a connection to the proxy into one to the URL's host (RFC 9110, section 9.3.6).
    pub async fn tunnel(
        &self,
        stream: Box<dyn Stream>,
        url: &Url,
    ) -> Result<Box<dyn Stream>, RequestError> {
        let target = format!("{}:{}", url.host_str().unwrap_or_default(), port(url));
        let mut request = format!("CONNECT {target}").into_bytes();
        http1::finish_head(&mut request, target.as_bytes(), self.login().into_iter());
        let mut transport = Transport::new(stream);
        transport.send(&request).await?;
        let head = http1::read_head(&mut transport, true).await?;
        self.check_login(&head)?;
        match head.status {
            200..300 => Ok(transport.stream),
            401 => Err(self.login_refused()),
            403 => Err(Cause::PROXY_FORBIDS.because("the proxy forbids the host (403)")),
            status => Err(Cause::TUNNEL_FAILED.because(format!("the proxy answered {status}"))),
        }
    }

    /// Fails if `head` is the proxy's own demand for a login, and not a site's response.
    pub fn check_login(&self, head: &Head) -> Result<(), RequestError> {
        let challenges = head.first("proxy-authenticate").is_some();
        match head.status {
            407 => Err(self.login_refused()),
            401 | 403 if challenges => Err(self.login_refused()),
            _ => Ok(()),
        }
    }

    fn login_refused(&self) -> RequestError {
        Cause::PROXY_LOGIN.because(match self.login {
            Some(_) => "the proxy refused the user name and password in its URL",
            None => "the proxy wants a user name and password in its URL",
        })
    }
}
