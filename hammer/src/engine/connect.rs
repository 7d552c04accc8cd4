//! From a URL to an open connection: the proxy, addresses, TCP and TLS.

use std::io;
use std::net::IpAddr;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use tokio::net::TcpSocket;
use url::Url;

use super::address::{AddressPolicy, Scope, is_loopback, literal};
use super::config::{HttpConfig, Resolve};
use super::connection::Connection;
use super::deadline::Deadline;
use super::dial::Dialler;
use super::proxy::{Proxies, Proxy};
use super::request::port;
use super::tls::Tls;
use super::transport::Stream;
use crate::error::Error;
use crate::failure::{Cause, Failure, RequestError, is_exhaustion};

/// The longest wait for a connection to the proxy itself.
const PROXY_TIMEOUT: Duration = Duration::from_secs(9);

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
    dialler: Dialler,
    tls: Tls,
}

impl Connector {
    pub fn new(config: &HttpConfig, spare_descriptors: usize) -> Result<Self, Error> {
        Ok(Self {
            resolver: config.resolver.clone(),
            proxies: Proxies::new(config.proxy_from_env),
            dialler: Dialler::new(spare_descriptors),
            tls: Tls::new(config)?,
        })
    }

    pub async fn route(
        &self,
        url: &Url,
        policy: AddressPolicy,
        deadline: Deadline,
    ) -> Result<Route, RequestError> {
        let proxy = self.proxies.find(url)?;
        let is_name = literal(url).is_none() && !is_loopback(url);
        if proxy.is_some() && policy == AddressPolicy::Anywhere && is_name {
            let addresses = Vec::new();
            return Ok(Route { addresses, proxy });
        }
        let addresses = match deadline
            .limit(Cause::LOOKUP_TIMEOUT, pin!(self.resolve(url)))
            .await
        {
            Ok(addresses) => policy.filter(addresses)?,
            // Behind a proxy, outside names often resolve only there.
            Err(error) if proxy.is_some() && error.cause == Cause::LOOKUP_FAILED => Vec::new(),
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
        match found {
            Ok(none) if none.is_empty() => {
                Err(Cause::LOOKUP_FAILED.because("the host has no address"))
            }
            Ok(addresses) => Ok(addresses),
            Err(error) => Err(Cause::LOOKUP_FAILED.io("cannot look up the host", &error)),
        }
    }

    pub async fn connect(
        &self,
        url: &Url,
        route: &Route,
        http2: bool,
        deadline: Deadline,
    ) -> Result<Connection, RequestError> {
        let is_secure = url.scheme() == "https";
        let (mut stream, address): (Box<dyn Stream>, _) = match &route.proxy {
            None => {
                let dialling = pin!(self.dialler.dial(&route.addresses, port(url)));
                let (stream, address) = deadline.limit(Cause::CONNECT_TIMEOUT, dialling).await?;
                (Box::new(stream), Some(address))
            }
            Some(proxy) if is_secure => (self.tunnel(proxy, url, deadline).await?, route.address()),
            Some(proxy) => (
                self.connect_to_proxy(proxy, deadline).await?,
                route.address(),
            ),
        };
        let mut is_h2 = false;
        if is_secure {
            let handshake = pin!(self.tls.handshake(url, stream, http2));
            (stream, is_h2) = deadline.limit(Cause::HANDSHAKE_TIMEOUT, handshake).await?;
        }
        let scope = address.map_or(Scope::Unknown, Scope::of);
        let forwarder = route.proxy.clone().filter(|_| !is_secure);
        Ok(Connection::new(url, stream, is_h2, scope, forwarder))
    }

    /// Some proxies refuse a login with 401, which looks like the site's answer. If the proxy
    /// refuses a tunnel in the same way, the site was never asked.
    pub async fn check_login(
        &self,
        proxy: &Proxy,
        url: &Url,
        deadline: Deadline,
    ) -> Result<(), RequestError> {
        match self.tunnel(proxy, url, deadline).await {
            Err(error) if error.cause == Cause::PROXY_LOGIN => Err(error),
            _ => Ok(()),
        }
    }

    async fn tunnel(
        &self,
        proxy: &Proxy,
        url: &Url,
        deadline: Deadline,
    ) -> Result<Box<dyn Stream>, RequestError> {
        let stream = self.connect_to_proxy(proxy, deadline).await?;
        let asking = pin!(proxy.tunnel(stream, url));
        deadline.limit(Cause::CONNECT_TIMEOUT, asking).await
    }

    /// Whatever goes wrong here is no fault of the site's.
    async fn connect_to_proxy(
        &self,
        proxy: &Proxy,
        deadline: Deadline,
    ) -> Result<Box<dyn Stream>, RequestError> {
        let connecting = pin!(async {
            let addresses = self.resolve(&proxy.url).await?;
            let (stream, _) = self.dialler.dial(&addresses, port(&proxy.url)).await?;
            let stream: Box<dyn Stream> = Box::new(stream);
            match proxy.url.scheme() {
                "https" => Ok(self.tls.handshake(&proxy.url, stream, false).await?.0),
                _ => Ok(stream),
            }
        });
        let deadline = Deadline::after(deadline.remaining().min(PROXY_TIMEOUT));
        let connected = deadline.limit(Cause::CONNECT_TIMEOUT, connecting).await;
        connected.map_err(|error| match error.cause.failure {
            Failure::Local => error,
            _ => Cause::PROXY_UNUSABLE.because(format!("cannot use the proxy: {error}")),
        })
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
