//! A request's way along its redirects.

use std::borrow::Cow;

use percent_encoding::{AsciiSet, percent_encode};
use url::Url;

use super::address::{AddressPolicy, Scope};
use super::cookies::CookieJar;
use super::head::Head;
use super::request::{can_request, login, same_origin};
use crate::failure::{Cause, RequestError};

/// The highest limit on redirects that may be set.
pub(super) const MOST_REDIRECTS: u32 = 100;
/// The most memory for the heads of a chain's redirects, all of which `fetch` holds until its end.
const HEADS_LIMIT: usize = 1 << 20;

pub(crate) struct RedirectChain {
    /// The URL to ask for next.
    pub url: Url,
    pub policy: AddressPolicy,
    /// Whether every hop so far was to the first origin, which the user's headers are meant for.
    pub(super) on_first_origin: bool,
    pub(super) login: Option<String>,
    pub(super) cookies: CookieJar,
    redirects: u32,
    heads_size: usize,
    max_redirects: u32,
}

impl RedirectChain {
    pub(super) fn new(url: Url, policy: AddressPolicy, max_redirects: u32) -> Self {
        Self {
            login: login(&url),
            url,
            policy,
            on_first_origin: true,
            cookies: CookieJar::default(),
            redirects: 0,
            heads_size: 0,
            max_redirects,
        }
    }

    /// Moves on if `head`, from a server in `scope`, is a redirect. Tells whether it was.
    pub fn follow(&mut self, head: &Head, scope: Scope) -> Result<bool, RequestError> {
        let Some(location) = location(head) else {
            return Ok(false);
        };
        // Browsers percent-encode the bytes beyond ASCII as they are, in whatever encoding.
        const BEYOND_ASCII: &AsciiSet = &AsciiSet::EMPTY;
        let location = Cow::from(percent_encode(location, BEYOND_ASCII));
        let next = self.url.join(&location).ok().filter(can_request);
        let next = next.ok_or_else(|| {
            Cause::BAD_LOCATION.because("a redirect leads to no http or https URL within 64 KiB")
        })?;
        self.policy = AddressPolicy::after_redirect(scope, self.url.host() == next.host());
        self.move_to(next);
        self.redirects += 1;
        if self.redirects > self.max_redirects {
            return Err(Cause::TOO_MANY_REDIRECTS.because(format!(
                "more than {} redirects; --max-redirects raises the limit",
                self.max_redirects
            )));
        }
        self.heads_size += head.size();
        if self.heads_size > HEADS_LIMIT {
            let problem = "the heads of the redirects take more than 1 MiB";
            return Err(Cause::HEAD_TOO_LONG.because(problem));
        }
        Ok(true)
    }

    /// Makes `url` the next to ask for. The user's headers stay behind with the first origin.
    pub fn move_to(&mut self, url: Url) {
        self.on_first_origin &= same_origin(&self.url, &url);
        self.url = url;
    }
}

/// Where a redirect leads.
pub(super) fn location(head: &Head) -> Option<&[u8]> {
    matches!(head.status, 301..=303 | 307 | 308)
        .then(|| head.values("location").find(|to| !to.is_empty()))?
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_redirect_sets_what_the_next_hop_may_do() {
        for (location, next, on_first_origin) in [
            ("c?d", "https://a.example/b/c?d", true),
            ("https://A.example:443/", "https://a.example/", true),
            ("http://a.example/", "http://a.example/", false),
            ("//a.example:444", "https://a.example:444/", false),
            ("//bü.example/é", "https://xn--b-eha.example/%C3%A9", false),
            ("//www.a.example", "https://www.a.example/", false),
        ] {
            let mut chain = RedirectChain::new(
                "https://a.example/b/".parse().unwrap(),
                AddressPolicy::Anywhere,
                1,
            );
            let head = Head::parse(format!("HTTP/1.1 302\nLocation: {location}\n\n").as_bytes());
            assert!(chain.follow(&head.unwrap(), Scope::Public).unwrap());
            assert_eq!(
                (chain.url.as_str(), chain.on_first_origin, chain.policy),
                (next, on_first_origin, AddressPolicy::PublicOnly)
            );
        }
    }
}
