//! A request's way along its redirects.

use url::Url;

use super::address::{Reach, Scope};
use super::head::Head;
use super::request::{is_http, login, same_origin};
use crate::failure::{Failure, RequestError};

const REDIRECT_LIMIT: usize = 10;

pub(crate) struct Chain {
    /// The URL to ask for next.
    pub url: Url,
    pub reach: Reach,
    /// Whether every hop so far was to the first origin, which the user's headers are meant for.
    pub(super) at_home: bool,
    pub(super) login: Option<String>,
    redirects: usize,
}

impl Chain {
    pub fn new(url: Url) -> Self {
        Self {
            login: login(&url),
            url,
            reach: Reach::Anywhere,
            at_home: true,
            redirects: 0,
        }
    }

    /// Moves on if `head`, from a server in `scope`, is a redirect. Tells whether it was.
    pub fn follow(&mut self, head: &Head, scope: Scope) -> Result<bool, RequestError> {
        let Some(location) = location(head) else {
            return Ok(false);
        };
        let next = self
            .url
            .join(&String::from_utf8_lossy(location))
            .ok()
            .filter(is_http);
        let next = next.ok_or_else(|| {
            Failure::Redirects.because("a redirect leads to no http or https URL")
        })?;
        self.at_home &= same_origin(&self.url, &next);
        self.reach = Reach::after_redirect(scope, self.url.host() == next.host());
        self.url = next;
        self.redirects += 1;
        if self.redirects > REDIRECT_LIMIT {
            return Err(Failure::Redirects.because(format!("more than {REDIRECT_LIMIT} redirects")));
        }
        Ok(true)
    }
}

/// Where a redirect leads.
pub(super) fn location(head: &Head) -> Option<&[u8]> {
    matches!(head.status, 301..=303 | 307 | 308)
        .then(|| head.first("location"))?
        .filter(|to| !to.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_redirect_sets_what_the_next_hop_may_do() {
        for (location, next, at_home) in [
            ("c?d", "https://a.example/b/c?d", true),
            ("https://A.example:443/", "https://a.example/", true),
            ("http://a.example/", "http://a.example/", false),
            ("//a.example:444", "https://a.example:444/", false),
            ("//www.a.example", "https://www.a.example/", false),
        ] {
            let mut chain = Chain::new("https://a.example/b/".parse().unwrap());
            let head = Head::parse(format!("HTTP/1.1 302\nLocation: {location}\n\n").as_bytes());
            assert!(chain.follow(&head.unwrap(), Scope::Public).unwrap());
            assert_eq!(
                (chain.url.as_str(), chain.at_home, chain.reach),
                (next, at_home, Reach::PublicOnly)
            );
        }
    }
}
