//! What a live command needs of its process: a runtime, signals, messages and an exit status.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use tokio::signal::unix::{Signal, SignalKind, signal};

use crate::{Control, Error};

const USAGE: u8 = 2;
const INTERRUPTED: u8 = 130;
/// Fewer than this do not hold the runtime, the files and one connection.
const FEWEST_DESCRIPTORS: u64 = 20;
/// Each lookup by the system's resolver takes a thread. None should wait for one, since that
/// would count against its timeout.
const LOOKUP_THREADS: usize = 8192;

/// Writes a line to standard error. If that is closed, there is nobody to tell.
pub(super) fn tell(message: impl Display) {
    writeln!(io::stderr(), "{message}").ok();
}

/// Runs `job` with a control that the first signal stops. The second ends the process.
pub(super) fn run(job: impl AsyncFnOnce(&Control) -> Result<(), Error>) -> ExitCode {
    let control = Control::new();
    match on_runtime(job, &control) {
        Ok(()) if control.is_stopped() => INTERRUPTED.into(),
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            tell(format_args!("error: {error}"));
            if matches!(error, Error::Usage(_)) {
                USAGE.into()
            } else {
                ExitCode::FAILURE
            }
        }
    }
}

fn on_runtime(
    job: impl AsyncFnOnce(&Control) -> Result<(), Error>,
    control: &Control,
) -> Result<(), Error> {
    let failed = Error::io("start", "headcount");
    if let Ok(limit @ ..FEWEST_DESCRIPTORS) = rlimit::increase_nofile_limit(u64::MAX) {
        let problem = format!(
            "only {limit} files may be open, and {FEWEST_DESCRIPTORS} are needed; raise `ulimit -n`"
        );
        return Err(failed(io::Error::other(problem)));
    }
    let mut builder = tokio::runtime::Builder::new_current_thread();
    let runtime = builder
        .enable_all()
        .max_blocking_threads(LOOKUP_THREADS)
        .build()
        .map_err(&failed)?;
    let outcome = runtime.block_on(async {
        let listen = |kind| signal(kind).map_err(&failed);
        // Passing the file size limit then fails the write, as a full disk does.
        let _too_large = listen(SignalKind::from_raw(libc::SIGXFSZ))?;
        tokio::spawn(watch(
            [
                listen(SignalKind::interrupt())?,
                listen(SignalKind::terminate())?,
            ],
            control.clone(),
        ));
        job(control).await
    });
    // A lookup or a read of the terminal may still be blocked.
    runtime.shutdown_background();
    outcome
}

async fn watch([mut interrupt, mut terminate]: [Signal; 2], control: Control) {
    loop {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
        if control.is_stopped() {
            headcount_store::discard_unfinished_outputs();
            std::process::exit(INTERRUPTED.into());
        }
        control.stop();
        // Standard error may be blocked, and the second signal must still be heard.
        tokio::task::spawn_blocking(|| {
            tell("finishing the work in hand; interrupt again to exit at once")
        });
    }
}

/// Runs `work`, and meanwhile shows the progress if standard error is a terminal.
pub(super) async fn with_progress<T>(
    control: &Control,
    shown: bool,
    work: impl Future<Output = T>,
) -> T {
    let bar = ProgressBar::no_length();
    if !shown || bar.is_hidden() {
        return work.await;
    }
    let draw = async {
        loop {
            tokio::time::sleep(Duration::from_millis(200)).await;
            let (done, total) = control.progress();
            let template = match total {
                Some(_) => "{wide_bar} {human_pos} of {human_len} URLs, {per_sec:0}, {eta} left",
                None => "{human_pos} URLs, {per_sec:0}",
            };
            bar.set_style(ProgressStyle::with_template(template).expect("the template is valid"));
            total.inspect(|&total| bar.set_length(total));
            bar.set_position(done);
        }
    };
    let result = tokio::select! {
        result = work => result,
        never = draw => never,
    };
    bar.finish_and_clear();
    result
}

/// A count and its noun, as in "1 URL" and "2 URLs".
pub(super) fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
