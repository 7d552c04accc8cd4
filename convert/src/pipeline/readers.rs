//! The threads that open and read inputs, and the queue of what they found.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::{io, thread, vec};

use headcount_store::Batch;
use rayon::ThreadPool;

use super::channel_sink::{ChannelSink, Message};
use super::groups::BLOCK_BYTES;
use super::read_ahead::ReadAhead;
use super::shared::Shared;
use crate::buffer_pool::BufferPool;
use crate::error::Stop;
use crate::formats::sink::Sink;
use crate::recognise::{Content, recognise};
use crate::stream::Stream;
use crate::{Error, Input, Options};

/// What an open input counts towards the read-ahead limit before it has any record.
const BYTES_PER_INPUT: usize = 16 << 10;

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
    pub fn start(inputs: Vec<Input>, options: &Options, pool: ThreadPool) -> Result<Self, Error> {
        let workers = pool.current_num_threads();
        let shared = Arc::new(Shared {
            options: options.clone(),
            pool: Arc::new(pool),
            read_ahead: ReadAhead::new(workers, workers * BLOCK_BYTES),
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

    pub fn pool(&self) -> &ThreadPool {
        &self.shared.pool
    }

    /// Wraps `map`, to count the workers that it occupies and to return its batches to the pool.
    pub fn instrument<T>(
        &self,
        map: impl Fn(&[Batch]) -> T + Sync,
    ) -> impl Fn(Vec<Batch>) -> T + Sync {
        let Shared {
            mapping,
            batch_pool,
            ..
        } = &*self.shared;
        move |batches| {
            mapping.fetch_add(1, Ordering::Relaxed);
            let mapped = map(&batches);
            mapping.fetch_sub(1, Ordering::Relaxed);
            for batch in batches {
                let bytes = batch.capacity();
                batch_pool.give(batch, bytes);
            }
            mapped
        }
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
        if let Message::Part { bytes, .. } = message {
            self.read_ahead.remove(bytes);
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
    shared.read_ahead.add(number, BYTES_PER_INPUT).ok()?;
    let mut sink = ChannelSink::new(Arc::clone(shared), number, sender);
    let stream = Stream::open(input.path(), &shared.options.progress, Some(&shared.pool));
    // An error here means that the rest of this input is not wanted.
    let _ = read(&input, stream, &mut sink).and_then(|()| sink.send(Message::Done));
    Some(())
}

fn read(input: &Input, stream: io::Result<Stream>, sink: &mut ChannelSink) -> Result<(), Stop> {
    let recognised = stream
        .map_err(Stop::from)
        .and_then(|mut stream| Ok((recognise(input, &mut stream)?, stream)));
    match recognised {
        Ok((Content::NoCapture, _)) => sink.send(Message::NoCapture(input.name())),
        Ok((Content::Empty, _)) => sink.read_file(input, |_| Ok(())),
        Ok((Content::Capture(format), stream)) => sink.read_file(input, |sink| {
            if let Some(check) = &sink.options().check {
                check((format.most)()).map_err(Stop::Refused)?;
            }
            sink.send(Message::Format(format))?;
            (format.read)(stream, sink)
        }),
        Err(stop) => sink.read_file(input, |_| Err(stop)),
    }
}
