//! From a URL to an open connection: the proxy, addresses, TCP and TLS.

use std::io::{self, ErrorKind};
use std::net::{IpAddr, SocketAddr};
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use tokio::net::{TcpSocket, TcpStream};
use tokio::time::timeout;
use url::Url;

use super::address::{Reach, Scope, is_loopback, literal};
use super::config::{HttpConfig, Resolve};
use super::connection::Connection;
use super::proxy::{Proxies, Proxy, port};
use super::tls::Tls;
use super::wire::Stream;
use super::within;
use crate::error::Error;
use crate::failure::is_exhaustion;
use crate::failure::{Failure, RequestError};

/// The way to a host. Its addresses are checked once and then used, so that a second answer
/// from the resolver cannot slip a private one in.
pub(crate) struct Route {
    /// Empty for a name that is left to the proxy.
    addresses: Vec<IpAddr>,
    proxy: Option<Proxy>,
}

impl Route {
    pub fn address(&self) -> Option<IpAddr> {
        self.addresses.first().copied()
    }
}

pub(super) struct Connector {
    resolver: Option<Arc<dyn Resolve>>,
    pub proxies: Proxies,
    tls: Tls,
    http2: bool,
    /// How long one address may take while others are left to try.
    patience: Duration,
}

impl Connector {
    pub fn new(config: &HttpConfig) -> Result<Self, Error> {
        Ok(Self {
            resolver: config.resolver.clone(),
            proxies: Proxies::new(config.proxy_from_env),
            tls: Tls::new(config)?,
            http2: config.http2,
            patience: (config.timeout / 4).min(Duration::from_secs(3)),
        })
    }

    pub async fn route(&self, url: &Url, reach: Reach) -> Result<Route, RequestError> {
        let proxy = self.proxies.find(url)?;
        if proxy.is_some()
            && reach == Reach::Anywhere
            && literal(url).is_none()
            && !is_loopback(url)
        {
            return Ok(Route {
                addresses: Vec::new(),
                proxy,
            });
        }
        let addresses = match self.resolve(url).await {
            Ok(addresses) => reach.filter(addresses)?,
            // Behind a proxy, outside names often resolve only there.
            Err(error) if proxy.is_some() && error.failure == Failure::Dns => Vec::new(),
            Err(error) => return Err(error),
        };
        Ok(Route { addresses, proxy })
    }

    async fn resolve(&self, url: &Url) -> Result<Vec<IpAddr>, RequestError> {
        if let Some(address) = literal(url) {
            return Ok(vec![address]);
        }
        let host = url.host_str().unwrap_or_default();
        let found = match &self.resolver {
            Some(resolver) => resolver.resolve(host).await,
            None => system_addresses(host).await,
        };
        let addresses =
            found.map_err(|error| Failure::Dns.io("cannot look up the host", &error))?;
        if addresses.is_empty() {
            return Err(Failure::Dns.because("the host has no address"));
        }
        Ok(addresses)
    }

    pub async fn connect(&self, url: &Url, route: Route) -> Result<Connection, RequestError> {
        let secure = url.scheme() == "https";
        let (mut stream, scope) = match &route.proxy {
            None => self.dial(&route.addresses, port(url)).await?,
            Some(proxy) => {
                // It ends before the request's own timeout, which would count against the site.
                let stream = within(3 * self.patience, pin!(self.dial_proxy(proxy))).await;
                let stream = stream.map_err(|error| {
                    Failure::Local.because(format!("cannot use the proxy: {error}"))
                })?;
                let stream = if secure {
                    proxy.tunnel(stream, url).await?
                } else {
                    stream
                };
                (stream, route.address().map_or(Scope::Unknown, Scope::of))
            }
        };
        let mut is_h2 = false;
        if secure {
            (stream, is_h2) = self.tls.handshake(url, stream, self.http2).await?;
        }
        Ok(Connection::new(
            stream,
            is_h2,
            scope,
            route.proxy.filter(|_| !secure),
        ))
    }

    async fn dial_proxy(&self, proxy: &Proxy) -> Result<Box<dyn Stream>, RequestError> {
        let (stream, _) = self
            .dial(&self.resolve(&proxy.url).await?, port(&proxy.url))
            .await?;
        if proxy.url.scheme() == "https" {
            return Ok(self.tls.handshake(&proxy.url, stream, false).await?.0);
        }
        Ok(stream)
    }

    /// Connects to the first address that answers.
    async fn dial(
        &self,
        addresses: &[IpAddr],
        port: u16,
    ) -> Result<(Box<dyn Stream>, Scope), RequestError> {
        let mut failed = Failure::NoRoute.because("this machine has no route to the host");
        for (index, address) in alternate_families(addresses).into_iter().enumerate() {
            let patience = if index + 1 < addresses.len() {
                self.patience
            } else {
                Duration::MAX
            };
            let attempt =
                timeout(patience, TcpStream::connect(SocketAddr::new(address, port))).await;
            match attempt.unwrap_or_else(|elapsed| Err(elapsed.into())) {
                Ok(stream) => {
                    // Without it requests are only slower.
                    stream.set_nodelay(true).ok();
                    return Ok((Box::new(stream), Scope::of(address)));
                }
                Err(error) => match blame(address, &error) {
                    Failure::NoRoute => {}
                    Failure::Local => {
                        return Err(Failure::Local.io("cannot open a connection", &error));
                    }
                    failure => failed = failure.io("cannot connect", &error),
                },
            }
        }
        Err(failed)
    }
}

async fn system_addresses(host: &str) -> io::Result<Vec<IpAddr>> {
    match tokio::net::lookup_host((host, 0)).await {
        Ok(found) => Ok(found.map(|address| address.ip()).collect()),
        // A resolver that cannot open a socket may say that the name does not exist.
        Err(error) => Err(TcpSocket::new_v4()
            .err()
            .filter(is_exhaustion)
            .unwrap_or(error)),
    }
}

/// Whose fault it is that a connection to `address` failed.
fn blame(address: IpAddr, error: &io::Error) -> Failure {
    match error.kind() {
        _ if is_exhaustion(error) => Failure::Local,
        _ if error.raw_os_error() == Some(libc::EAFNOSUPPORT) => Failure::NoRoute,
        ErrorKind::NetworkUnreachable | ErrorKind::NetworkDown | ErrorKind::PermissionDenied => {
            Failure::NoRoute
        }
        // With IPv6 it means that we have no address; with IPv4, that our ports are used up.
        ErrorKind::AddrNotAvailable if address.is_ipv6() => Failure::NoRoute,
        ErrorKind::AddrNotAvailable | ErrorKind::AddrInUse => Failure::Local,
        ErrorKind::TimedOut => Failure::Timeout,
        _ => Failure::Connect,
    }
}

/// Takes IPv6 and IPv4 in turn, so that a broken family costs one try (RFC 8305, section 4).
fn alternate_families(addresses: &[IpAddr]) -> Vec<IpAddr> {
    let mut seen = [0, 0];
    let mut turns: Vec<_> = addresses
        .iter()
        .map(|&address| {
            let turn = &mut seen[usize::from(address.is_ipv6())];
            *turn += 1;
            (*turn, address)
        })
        .collect();
    turns.sort_by_key(|&(turn, _)| turn);
    turns.into_iter().map(|(_, address)| address).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn our_own_faults_are_not_blamed_on_the_site() {
        for (address, code, failure) in [
            ("203.0.113.7", libc::EMFILE, Failure::Local),
            ("203.0.113.7", libc::ENOBUFS, Failure::Local),
            ("203.0.113.7", libc::EADDRNOTAVAIL, Failure::Local),
            ("203.0.113.7", libc::ENETUNREACH, Failure::NoRoute),
            ("2001:db8::1", libc::EADDRNOTAVAIL, Failure::NoRoute),
            ("2001:db8::1", libc::EAFNOSUPPORT, Failure::NoRoute),
            ("203.0.113.7", libc::ECONNREFUSED, Failure::Connect),
            ("203.0.113.7", libc::EHOSTUNREACH, Failure::Connect),
            ("203.0.113.7", libc::ETIMEDOUT, Failure::Timeout),
        ] {
            let error = io::Error::from_raw_os_error(code);
            assert_eq!(
                blame(address.parse().unwrap(), &error),
                failure,
                "{address}: {error}"
            );
        }
    }

    #[test]
    fn families_take_turns() {
        let parse = |text: &str| {
            text.split(' ')
                .map(|one| one.parse().unwrap())
                .collect::<Vec<IpAddr>>()
        };
        let given = parse("::1 ::2 ::3 127.0.0.1 127.0.0.2");
        assert_eq!(
            alternate_families(&given),
            parse("::1 127.0.0.1 ::2 127.0.0.2 ::3")
        );
    }
}
