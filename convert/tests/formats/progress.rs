use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use headcount_convert::{Error, Inputs, Options, convert};
use headcount_store::Progress;

use crate::samples::warc_response;
use crate::support::folder;

/// Cancels once more than `limit` bytes are read.
struct Meter {
    read: AtomicU64,
    limit: u64,
}

impl Progress for Meter {
    fn advance(&self, bytes: u64) {
        self.read.fetch_add(bytes, Relaxed);
    }

    fn is_cancelled(&self) -> bool {
        self.read.load(Relaxed) > self.limit
    }
}

#[test]
fn a_caller_sees_progress_and_can_cancel() {
    let warc = warc_response("https://a.example/", &[]);
    let files = folder(&[&warc]);
    let inputs = Inputs::list([files.path()]).unwrap();
    let run = |limit| {
        let read = AtomicU64::new(0);
        let meter = Arc::new(Meter { read, limit });
        let options = Options {
            progress: meter.clone(),
            ..Options::default()
        };
        convert(&inputs, &options, Vec::new(), &|_| true).map(|_| meter.read.load(Relaxed))
    };
    assert_eq!(run(u64::MAX).unwrap(), warc.len() as u64);
    assert!(matches!(run(0), Err(Error::Cancelled)));
}
