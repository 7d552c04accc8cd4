//! The threads that open and read inputs, and the queue of what they found.

use std::sync::atomic::AtomicUsize;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::{thread, vec};

use rayon::ThreadPool;

use super::channel_sink::{BYTES_PER_FILE, ChannelSink, Message};
use super::groups::Group;
use super::input_reader::read_input;
use super::read_ahead::ReadAhead;
use super::shared::Shared;
use crate::buffer_pool::BufferPool;
use crate::{Error, Input, Options};

/// The inputs that no reader has taken. A reader sends the channel of the one it takes to `begun`.
struct Unread {
    inputs: std::iter::Enumerate<vec::IntoIter<Input>>,
    begun: Sender<Receiver<Message>>,
}

/// The threads are not joined: one may be waiting on a pipe whose rest is not wanted.
pub(super) struct Readers {
    shared: Arc<Shared>,
    begun: Receiver<Receiver<Message>>,
}

impl Readers {
    pub fn start(
        inputs: Vec<Input>,
        options: &Options,
        pool: ThreadPool,
        group: Group,
    ) -> Result<Self, Error> {
        let workers = pool.current_num_threads();
        let shared = Arc::new(Shared {
            options: options.clone(),
            pool: Arc::new(pool),
            read_ahead: group.read_ahead(workers),
            jobs: AtomicUsize::new(0),
            mapping: AtomicUsize::new(0),
            chunk_pool: Arc::default(),
            batch_pool: BufferPool::default(),
        });
        let threads = workers.min(inputs.len());
        let (sender, begun) = mpsc::channel();
        let unread = Arc::new(Mutex::new(Unread {
            inputs: inputs.into_iter().enumerate(),
            begun: sender,
        }));
        let readers = Self { shared, begun };
        for _ in 0..threads {
            let (shared, unread) = (Arc::clone(&readers.shared), Arc::clone(&unread));
            thread::Builder::new()
                .spawn(move || while read_next(&shared, &unread).is_some() {})
                .map_err(|error| Error::Threads(error.to_string()))?;
        }
        Ok(readers)
    }

    pub fn shared(&self) -> &Shared {
        &self.shared
    }

    /// The messages of the next input.
    pub fn next_input(&self) -> Messages<'_> {
        Messages {
            receiver: self.begun.recv().expect("a reader takes every input"),
            read_ahead: &self.shared.read_ahead,
        }
    }
}

impl Drop for Readers {
    fn drop(&mut self) {
        self.shared.read_ahead.close();
    }
}

pub(super) struct Messages<'a> {
    receiver: Receiver<Message>,
    read_ahead: &'a ReadAhead,
}

impl Messages<'_> {
    pub fn next(&self) -> Message {
        let message = self.receiver.recv().expect("a reader ends with `Done`");
        match message {
            Message::Part { bytes, .. } => self.read_ahead.remove(bytes),
            Message::Begin(_) | Message::NoCapture(_) => self.read_ahead.remove(BYTES_PER_FILE),
            _ => {}
        }
        message
    }
}

impl Drop for Messages<'_> {
    fn drop(&mut self) {
        self.read_ahead.next_input();
    }
}

fn read_next(shared: &Arc<Shared>, unread: &Mutex<Unread>) -> Option<()> {
    let (sender, receiver) = mpsc::channel();
    let (number, input) = {
        let mut unread = unread.lock().unwrap_or_else(PoisonError::into_inner);
        let next = unread.inputs.next()?;
        unread.begun.send(receiver).ok()?;
        next
    };
    let mut sink = ChannelSink::new(Arc::clone(shared), number, sender);
    // A reader is cancelled when its input is a duplicate, and also when the whole run is over.
    let _ = read_input(&input, &mut sink);
    (!shared.read_ahead.is_closed()).then_some(())
}
