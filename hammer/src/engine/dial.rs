//! Opens a TCP connection, racing a host's addresses as RFC 8305 says.

use std::io::{self, ErrorKind};
use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use rustix::io::Errno;
use tokio::net::TcpStream;
use tokio::sync::Semaphore;
use tokio::task::JoinSet;

use crate::failure::{Cause, Failure, RequestError, is_exhaustion};
use crate::task::{acquire, joined};

/// How long an attempt has before the next begins beside it (RFC 8305, section 5).
const ATTEMPT_DELAY: Duration = Duration::from_millis(250);

pub(super) struct Dialler {
    /// Descriptors for attempts that run beside a request's first.
    spare_descriptors: Arc<Semaphore>,
}

impl Dialler {
    pub fn new(spare_descriptors: usize) -> Self {
        let spare_descriptors = Arc::new(Semaphore::new(spare_descriptors));
        Self { spare_descriptors }
    }

    /// Connects to whichever address answers first.
    pub async fn dial(
        &self,
        addresses: &[IpAddr],
        port: u16,
    ) -> Result<(TcpStream, IpAddr), RequestError> {
        let mut untried = alternate_families(addresses).into_iter();
        let mut failed = Cause::NO_ROUTE.because("this machine has no route to the host");
        let (mut attempts, mut permits) = (JoinSet::new(), Vec::new());
        loop {
            if let Some(address) = untried.next() {
                attempts.spawn(attempt(address, port));
            }
            let time_for_another = async {
                tokio::time::sleep(ATTEMPT_DELAY).await;
                acquire(self.spare_descriptors.clone(), 1).await
            };
            tokio::select! {
                biased;
                ended = attempts.join_next() => match ended.map(joined) {
                    Some(Ok(connected)) => return Ok(connected),
                    Some(Err(error)) => match error.cause.failure {
                        Failure::NoRoute => {}
                        Failure::Local => return Err(error),
                        _ => failed = error,
                    },
                    None => return Err(failed),
                },
                permit = time_for_another, if untried.len() > 0 => permits.push(permit),
            }
        }
    }
}

async fn attempt(address: IpAddr, port: u16) -> Result<(TcpStream, IpAddr), RequestError> {
    let stream = TcpStream::connect(SocketAddr::new(address, port)).await;
    let stream = stream.map_err(|error| cause_of(address, &error).io("cannot connect", &error))?;
    // Without it requests are only slower.
    stream.set_nodelay(true).ok();
    Ok((stream, address))
}

/// Tells this machine's faults from the host's.
fn cause_of(address: IpAddr, error: &io::Error) -> Cause {
    match error.kind() {
        _ if is_exhaustion(error) => Cause::EXHAUSTED,
        _ if Errno::from_io_error(error) == Some(Errno::AFNOSUPPORT) => Cause::NO_ROUTE,
        ErrorKind::NetworkUnreachable | ErrorKind::NetworkDown | ErrorKind::PermissionDenied => {
            Cause::NO_ROUTE
        }
        // With IPv6 it means that we have no address; with IPv4, that our ports are used up.
        ErrorKind::AddrNotAvailable if address.is_ipv6() => Cause::NO_ROUTE,
        ErrorKind::AddrNotAvailable | ErrorKind::AddrInUse => Cause::EXHAUSTED,
        ErrorKind::TimedOut => Cause::CONNECT_TIMEOUT,
        ErrorKind::ConnectionRefused | ErrorKind::ConnectionReset => Cause::REFUSED,
        _ => Cause::UNREACHABLE,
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
            ("203.0.113.7", Errno::MFILE, Failure::Local),
            ("203.0.113.7", Errno::NOBUFS, Failure::Local),
            ("203.0.113.7", Errno::ADDRNOTAVAIL, Failure::Local),
            ("203.0.113.7", Errno::NETUNREACH, Failure::NoRoute),
            ("2001:db8::1", Errno::ADDRNOTAVAIL, Failure::NoRoute),
            ("2001:db8::1", Errno::AFNOSUPPORT, Failure::NoRoute),
            ("203.0.113.7", Errno::CONNREFUSED, Failure::Connect),
            ("203.0.113.7", Errno::HOSTUNREACH, Failure::Connect),
            ("203.0.113.7", Errno::TIMEDOUT, Failure::Timeout),
        ] {
            let error = io::Error::from(code);
            assert_eq!(
                cause_of(address.parse().unwrap(), &error).failure,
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
