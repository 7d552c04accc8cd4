//! Which addresses a request may go to.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use url::{Host, Url};

use crate::failure::Cause;
use crate::failure::RequestError;

/// Where a server is, as seen from this machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scope {
    Public,
    /// Loopback, link-local, or on a private network.
    Private,
    /// A name that only the proxy resolved.
    Unknown,
}

/// The addresses that one request may go to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum AddressPolicy {
    Anywhere,
    PublicOnly,
}

impl Scope {
    pub fn of(address: IpAddr) -> Self {
        let private = match address {
            IpAddr::V4(address) => is_private_v4(address),
            IpAddr::V6(address) => {
                embedded_v4(address).map_or(is_private_v6(address), is_private_v4)
            }
        };
        if private { Self::Private } else { Self::Public }
    }
}

impl AddressPolicy {
    /// The policy for a URL from a stranger's list. A name may secretly lead to a private
    /// address, so it must be public. An address that is written out may be private, unless it is
    /// link-local, which is where clouds serve credentials.
    pub fn of_listed(url: &Url) -> Self {
        let open = match literal(url).map(|address| address.to_canonical()) {
            Some(IpAddr::V4(address)) => !address.is_link_local(),
            Some(IpAddr::V6(address)) => !address.is_unicast_link_local(),
            None => is_loopback(url),
        };
        if open {
            Self::Anywhere
        } else {
            Self::PublicOnly
        }
    }

    /// The policy for a redirect that a server in `scope` sent.
    pub fn after_redirect(scope: Scope, same_host: bool) -> Self {
        match scope {
            Scope::Private => Self::Anywhere,
            Scope::Unknown if same_host => Self::Anywhere,
            Scope::Unknown | Scope::Public => Self::PublicOnly,
        }
    }

    pub fn allows(self, scope: Scope) -> bool {
        self == Self::Anywhere || scope != Scope::Private
    }

    /// Those of a host's addresses that may be contacted. There is at least one.
    pub fn filter(self, mut addresses: Vec<IpAddr>) -> Result<Vec<IpAddr>, RequestError> {
        addresses.retain(|&address| self.allows(Scope::of(address)));
        if addresses.is_empty() {
            return Err(Cause::PRIVATE_ADDRESS
                .because("the address is private; --allow-private permits it"));
        }
        Ok(addresses)
    }
}

/// The URL's host, if it is written as an address.
pub(crate) fn literal(url: &Url) -> Option<IpAddr> {
    match url.host()? {
        Host::Ipv4(address) => Some(address.into()),
        Host::Ipv6(address) => Some(address.into()),
        Host::Domain(_) => None,
    }
}

/// Whether the URL itself says that it names this machine.
pub(crate) fn is_loopback(url: &Url) -> bool {
    literal(url).map_or(url.host_str() == Some("localhost"), |address| {
        address.is_loopback()
    })
}

fn is_private_v4(address: Ipv4Addr) -> bool {
    address.is_loopback()
        || address.is_private()
        || address.is_link_local()
        // "This network", shared address space, protocol assignments, benchmarking, and
        // multicast upward (RFC 6890).
        || matches!(
            address.octets(),
            [0, ..] | [100, 64..=127, ..] | [192, 0, 0, _] | [198, 18..=19, ..] | [224..=255, ..]
        )
}

/// Only 2000::/3 is global unicast (RFC 4291, section 2.4, as allocated by IANA).
fn is_private_v6(address: Ipv6Addr) -> bool {
    address.segments()[0] & 0xe000 != 0x2000
}

/// The IPv4 address that a mapped, NAT64 (RFC 6052) or 6to4 (RFC 3056) address leads to.
fn embedded_v4(address: Ipv6Addr) -> Option<Ipv4Addr> {
    match address.segments() {
        [0, 0, 0, 0, 0, 0xffff, high, low]
        | [0x64, 0xff9b, 0, 0, 0, 0, high, low]
        | [0x2002, high, low, ..] => Some(Ipv4Addr::from(u32::from(high) << 16 | u32::from(low))),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn address(text: &str) -> IpAddr {
        text.parse().unwrap()
    }

    #[test]
    fn scopes_follow_the_special_purpose_registries() {
        let private = "0.0.0.0 10.0.0.1 100.64.0.1 127.9.9.9 169.254.1.1 172.16.0.1 172.31.255.255 \
            192.168.1.1 198.19.0.1 224.0.0.1 255.255.255.255 :: ::1 fe80::1 fc00::1 fd12::1 ff02::1 \
            ::ffff:127.0.0.1 64:ff9b::10.0.0.1 2002:c0a8:101::1";
        let public = "9.255.255.255 11.0.0.0 100.128.0.0 172.15.255.255 172.32.0.0 203.0.113.7 \
            2001:db8::1 ::ffff:203.0.113.7 64:ff9b::203.0.113.7";
        for (texts, scope) in [(private, Scope::Private), (public, Scope::Public)] {
            for text in texts.split(' ') {
                assert_eq!(Scope::of(address(text)), scope, "{text}");
            }
        }
    }

    #[test]
    fn a_public_server_cannot_redirect_inward() {
        for (from, to, allowed) in [
            ("203.0.113.7", "203.0.113.8", true),
            ("203.0.113.7", "10.0.0.1", false),
            ("203.0.113.7", "127.0.0.1", false),
            ("203.0.113.7", "169.254.1.1", false),
            ("2001:db8::1", "::ffff:192.168.0.1", false),
            ("10.0.0.1", "127.0.0.1", true),
            ("127.0.0.1", "203.0.113.7", true),
        ] {
            for same_host in [false, true] {
                let policy = AddressPolicy::after_redirect(Scope::of(address(from)), same_host);
                assert_eq!(
                    policy.filter(vec![address(to)]).is_ok(),
                    allowed,
                    "{from} to {to}"
                );
            }
        }
        assert_eq!(
            AddressPolicy::after_redirect(Scope::Unknown, false),
            AddressPolicy::PublicOnly
        );
    }

    #[test]
    fn private_addresses_are_dropped_from_a_mixed_answer() {
        let mixed = vec![address("10.0.0.1"), address("203.0.113.7")];
        assert_eq!(
            AddressPolicy::PublicOnly.filter(mixed).unwrap(),
            [address("203.0.113.7")]
        );
    }

    #[test]
    fn listed_names_must_be_public() {
        for (url, policy) in [
            ("http://localhost:81/", AddressPolicy::Anywhere),
            ("http://127.0.0.2/", AddressPolicy::Anywhere),
            ("http://10.0.0.1/", AddressPolicy::Anywhere),
            ("http://localhost.example/", AddressPolicy::PublicOnly),
            ("http://169.254.1.1/", AddressPolicy::PublicOnly),
            ("http://[::ffff:169.254.1.1]/", AddressPolicy::PublicOnly),
            ("http://[fe80::1]/", AddressPolicy::PublicOnly),
        ] {
            assert_eq!(
                AddressPolicy::of_listed(&url.parse().unwrap()),
                policy,
                "{url}"
            );
        }
    }
}
