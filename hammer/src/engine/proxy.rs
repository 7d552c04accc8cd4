//! Proxies from the environment.

use http::HeaderValue;
use hyper_util::client::proxy::matcher::Matcher;
use url::Url;

use super::http1;
use super::request::{authority, parse_url};
use super::wire::{Stream, Wire};
use crate::failure::{Failure, RequestError};

pub(super) struct Proxies(Option<Matcher>);

pub(super) struct Proxy {
    pub url: Url,
    login: Option<HeaderValue>,
}

impl Proxies {
    pub fn new(from_env: bool) -> Self {
        Self(from_env.then(Matcher::from_env))
    }

    /// The proxy that requests for `url` go through.
    pub fn find(&self, url: &Url) -> Result<Option<Proxy>, RequestError> {
        let Some(matcher) = &self.0 else {
            return Ok(None);
        };
        let origin = format!("{}://{}", url.scheme(), authority(url));
        let origin = origin
            .parse()
            .map_err(|_| Failure::Dns.because("the host name is not valid"))?;
        let Some(found) = matcher.intercept(&origin) else {
            return Ok(None);
        };
        let url = parse_url(&found.uri().to_string()).ok_or_else(|| {
            Failure::Local.because("the proxy variables must name an http or https proxy")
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
        let mut wire = Wire::new(stream);
        wire.send(&request).await?;
        match check_login(http1::read_head(&mut wire).await?.status)? {
            200..300 => Ok(wire.stream),
            status => Err(Failure::Connect.because(format!("the proxy answered {status}"))),
        }
    }
}

/// A 407 is the proxy's word about us, and not a site's response.
pub(super) fn check_login(status: u16) -> Result<u16, RequestError> {
    if status == 407 {
        return Err(Failure::Local.because("the proxy wants a user name and password in its URL"));
    }
    Ok(status)
}

pub(super) fn port(url: &Url) -> u16 {
    url.port_or_known_default().unwrap_or(80)
}
