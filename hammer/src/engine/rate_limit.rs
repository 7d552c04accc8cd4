//! Rate limits, and the wait before another try.

use std::time::{Duration, SystemTime};

use tokio::sync::Mutex;
use tokio::time::{Instant, sleep_until};

use super::head::Head;
use crate::error::Error;

/// Timers fire up to this late. Without making up for it, no rate would pass 1000 a second.
const TIMER_SLACK: Duration = Duration::from_millis(2);
const FIRST_BACKOFF: Duration = Duration::from_millis(250);
const LONGEST_BACKOFF: Duration = Duration::from_secs(30);

/// Spaces events evenly, after a first burst.
pub(crate) struct RateLimiter {
    interval: Duration,
    /// How much unused time can be made up for.
    credit: Duration,
    next: Mutex<Instant>,
}

/// The time between events at `rate` per second.
pub(crate) fn interval(rate: f64) -> Result<Duration, Error> {
    if rate.is_nan() || rate < 1e-6 {
        return Err(Error::Usage(format!(
            "a rate is a number of requests per second above 0, not {rate}"
        )));
    }
    Ok(Duration::from_secs_f64(rate.recip()))
}

impl RateLimiter {
    pub fn new(interval: Duration, burst: u32) -> Self {
        let credit = interval * (burst - 1);
        let next = Mutex::new(ago(credit));
        Self {
            interval,
            credit: credit + TIMER_SLACK,
            next,
        }
    }

    /// Waits until the rate allows an event, and then for `ready`. The next event is timed from
    /// then, so that callers who were held up by `ready` do not all start at once.
    pub async fn acquire<T>(&self, ready: impl Future<Output = T>) -> T {
        let mut next = self.next.lock().await;
        if *next > Instant::now() {
            sleep_until(*next).await;
        }
        let value = ready.await;
        *next = ago(self.credit).max(*next) + self.interval;
        value
    }

    /// Whether a new `RateLimiter` would behave the same.
    pub fn is_idle(&self) -> bool {
        self.next
            .try_lock()
            .is_ok_and(|next| *next <= ago(self.credit))
    }
}

fn ago(time: Duration) -> Instant {
    let now = Instant::now();
    now.checked_sub(time).unwrap_or(now)
}

/// A wait that doubles with each failure before this one, less up to half at random.
pub(crate) fn backoff(failures: u32) -> Duration {
    let full = FIRST_BACKOFF
        .saturating_mul(1 << failures.min(16))
        .min(LONGEST_BACKOFF);
    full.mul_f64(0.5 + fastrand::f64() / 2.0)
}

/// The wait that the server asks for (RFC 9110, section 10.2.3), or zero.
pub(crate) fn retry_after(head: &Head) -> Duration {
    let text = |name| str::from_utf8(head.first(name)?).ok();
    let date = |name| httpdate::parse_http_date(text(name)?).ok();
    let seconds = text("retry-after")
        .filter(|text| text.starts_with(|first: char| first.is_ascii_digit()))
        .and_then(|text| text.parse().ok());
    if let Some(seconds) = seconds {
        return Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX);
    }
    // The server's clock may differ from ours, so its Date is the present.
    let now = date("date").unwrap_or_else(SystemTime::now);
    date("retry-after")
        .and_then(|then| then.duration_since(now).ok())
        .unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_burst_is_followed_by_even_spacing() {
        let limiter = RateLimiter::new(Duration::from_secs(1), 3);
        let start = Instant::now();
        let mut seconds = Vec::new();
        for _ in 0..6 {
            seconds.push(limiter.acquire(async { start.elapsed().as_secs() }).await);
        }
        assert_eq!(seconds, [0, 0, 0, 1, 2, 3]);
    }

    #[test]
    fn backoff_doubles_up_to_its_limit() {
        for (failures, most) in [
            (0, 250),
            (1, 500),
            (4, 4000),
            (7, 30_000),
            (u32::MAX, 30_000),
        ] {
            assert!(
                (most / 2..=most).contains(&backoff(failures).as_millis()),
                "{failures}"
            );
        }
    }

    #[test]
    fn retry_after_is_seconds_or_a_date() {
        let soon = httpdate::fmt_http_date(SystemTime::now() + Duration::from_secs(1000));
        for (value, seconds) in [
            ("120", 120..=120),
            (&soon, 900..=1000),
            ("Sun, 06 Nov 1994 08:49:37 GMT", 0..=0),
            ("-1", 0..=0),
            ("99999999999999999999999999", u64::MAX..=u64::MAX),
            (
                "Sun, 06 Nov 1994 08:49:37 GMT\nDate: Sun, 06 Nov 1994 08:49:07 GMT",
                30..=30,
            ),
            (&format!("{soon}\nDate: {soon}"), 0..=0),
        ] {
            let head = Head::parse(format!("HTTP/1.1 503\nRetry-After: {value}\n\n").as_bytes());
            assert!(
                seconds.contains(&retry_after(&head.unwrap()).as_secs()),
                "{value}"
            );
        }
    }
}
