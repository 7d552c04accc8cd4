//! Signals, the panic hook and standard input.

use std::process;
use std::sync::{Mutex, PoisonError};

use crate::allocator;
use crate::failure::INTERRUPTED;

type Callback = Box<dyn FnOnce() + Send>;

static ON_FIRST_SIGNAL: Mutex<Option<Callback>> = Mutex::new(None);

/// The first thing that a program does. From then on Ctrl-C, SIGTERM or SIGHUP removes unfinished
/// outputs and exits with status 130.
pub fn set_up_process() {
    allocator::keep_buffers();
    handle_signals();
    headcount_store::hide_caught_panics();
}

/// While `work` runs, the first signal calls `stop`, so that the work in hand can be finished. Any
/// other signal ends the process as usual.
pub fn on_first_signal<T>(stop: impl FnOnce() + Send + 'static, work: impl FnOnce() -> T) -> T {
    replace_callback(Some(Box::new(stop)));
    let outcome = work();
    replace_callback(None);
    outcome
}

/// Points standard input at the null device. If it was a pipe, the writer then sees it close as
/// soon as the program drops its duplicate, and not only when the program ends.
#[allow(unsafe_code)]
pub fn release_stdin() {
    #[cfg(unix)]
    if let Ok(null) = std::fs::File::open("/dev/null") {
        // SAFETY: both descriptors are open, and standard input stays open throughout.
        unsafe { libc::dup2(std::os::fd::AsRawFd::as_raw_fd(&null), libc::STDIN_FILENO) };
    }
}

fn replace_callback(new: Option<Callback>) -> Option<Callback> {
    let callback = ON_FIRST_SIGNAL.lock();
    std::mem::replace(&mut callback.unwrap_or_else(PoisonError::into_inner), new)
}

fn set_handler() {
    // Without a handler the signal still ends the program, so a failure here is not fatal.
    let _ = ctrlc::set_handler(|| match replace_callback(None) {
        // It may block on standard error, and the second signal must still be heard.
        Some(stop) => drop(std::thread::spawn(stop)),
        None => {
            headcount_store::discard_unfinished_outputs();
            process::exit(INTERRUPTED.into());
        }
    });
}

#[cfg(unix)]
#[allow(unsafe_code)]
fn handle_signals() {
    // SAFETY: `SIG_IGN` runs no code of ours, and the numbers are valid signals.
    let ignore = |signal| unsafe { libc::signal(signal, libc::SIG_IGN) };
    // Passing the file size limit then fails the write, as a full disk does.
    ignore(libc::SIGXFSZ);
    // `nohup` starts a program with SIGHUP ignored, and it must stay so.
    let under_nohup = ignore(libc::SIGHUP) == libc::SIG_IGN;
    set_handler();
    if under_nohup {
        ignore(libc::SIGHUP);
    }
}

#[cfg(not(unix))]
fn handle_signals() {
    set_handler();
}
