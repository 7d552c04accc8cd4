//! The progress bar. A process has one standard error, so it has one bar.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use headcount_store::{NoProgress, Progress, Unit};
use indicatif::{ProgressBar, ProgressStyle};

static BAR: Mutex<Option<ProgressBar>> = Mutex::new(None);

fn bar() -> MutexGuard<'static, Option<ProgressBar>> {
    BAR.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Shows progress on standard error, if that is a terminal and `quiet` is not set.
pub fn progress_bar(quiet: bool) -> Arc<dyn Progress> {
    if quiet || ProgressBar::no_length().is_hidden() {
        Arc::new(NoProgress)
    } else {
        Arc::new(Terminal)
    }
}

/// Wipes the bar until the next step begins. [`tell`](crate::tell), [`print`](crate::print) and
/// [`exit_status`](crate::exit_status) do this themselves.
pub fn clear_progress() {
    if let Some(bar) = bar().take() {
        bar.finish_and_clear();
    }
}

struct Terminal;

impl Progress for Terminal {
    fn begin(&self, step: &'static str, unit: Unit, total: Option<u64>) {
        let template = match (unit, total) {
            (Unit::Bytes, Some(_)) => {
                "{msg} {wide_bar} {decimal_bytes} of {decimal_total_bytes}, \
                 {decimal_bytes_per_sec}, {eta} left"
            }
            (Unit::Bytes, None) => "{msg} {decimal_bytes}, {decimal_bytes_per_sec}",
            (Unit::Urls, Some(_)) => {
                "{msg} {wide_bar} {human_pos} of {human_len} URLs, {per_sec:0}, {eta} left"
            }
            (Unit::Urls, None) => "{msg} {human_pos} URLs, {per_sec:0}",
        };
        let style = ProgressStyle::with_template(template).expect("a valid template");
        clear_progress();
        let new = ProgressBar::new(total.unwrap_or(0));
        *bar() = Some(new.with_style(style).with_message(step));
    }

    fn advance(&self, amount: u64) {
        if let Some(bar) = &*bar() {
            bar.inc(amount);
        }
    }
}
