//! The bounded queue from the requests to the thread that writes their results.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::{OwnedSemaphorePermit, Semaphore, mpsc};
use tokio::task::JoinHandle;

use crate::control::Control;
use crate::error::Error;
use crate::task::acquire;

/// How many KiB may wait to be written. A result counts as at least one.
const BUDGET: usize = 1024;
/// Waking the writer for each result would cost more than the request did, so it sleeps this long
/// to let results gather.
const BATCH_DELAY: Duration = Duration::from_millis(1);

/// Where results end up. It may block.
pub(crate) trait Sink: Send + 'static {
    type Item: Send;

    fn put(&mut self, item: Self::Item) -> Result<(), Error>;

    fn flush(&mut self) -> Result<(), Error>;
}

/// The writer's thread. It gives back the sink, and whether everything was written.
pub(crate) type Writing<S> = JoinHandle<(S, Result<(), Error>)>;

pub(crate) struct WriteQueue<T> {
    sender: mpsc::UnboundedSender<(T, OwnedSemaphorePermit)>,
    budget: Arc<Semaphore>,
}

impl<T: Send + 'static> WriteQueue<T> {
    /// Starts the writer, which ends when the queue is dropped. If it fails, it stops `control`.
    pub fn new<S: Sink<Item = T>>(mut sink: S, control: Control) -> (Self, Writing<S>) {
        let (sender, mut receiver) = mpsc::unbounded_channel();
        let writing = tokio::task::spawn_blocking(move || {
            let written = write_all(&mut sink, &mut receiver).inspect_err(|_| control.stop());
            (sink, written)
        });
        (
            Self {
                sender,
                budget: Arc::new(Semaphore::new(BUDGET)),
            },
            writing,
        )
    }

    /// Waits until there is room for `size` more bytes.
    pub async fn send(&self, item: T, size: usize) {
        let share = (size >> 10).clamp(1, BUDGET) as u32;
        let permit = acquire(self.budget.clone(), share).await;
        // The writer is gone only if it failed, which it reports itself.
        self.sender.send((item, permit)).ok();
    }
}

fn write_all<S: Sink>(
    sink: &mut S,
    receiver: &mut mpsc::UnboundedReceiver<(S::Item, OwnedSemaphorePermit)>,
) -> Result<(), Error> {
    let mut items = Vec::new();
    while receiver.blocking_recv_many(&mut items, BUDGET) > 0 {
        let mut written = 0;
        for (item, permit) in items.drain(..) {
            written += permit.num_permits();
            sink.put(item)?;
        }
        sink.flush()?;
        if written < BUDGET / 4 {
            std::thread::sleep(BATCH_DELAY);
        }
    }
    sink.flush()
}
