//! The bounded queue from the thread that reads the input to the requests.

use tokio::runtime::Handle;
use tokio::sync::mpsc;

use crate::error::Error;

/// The reader is woken once for this many items, or for this many bytes of them.
const ROUND_ITEMS: usize = 128;
const ROUND_BYTES: usize = 1 << 20;

/// Reads `items` ahead, on a thread that ends with them or when the receiver is dropped. Nobody
/// waits for it, since it may be blocked on a terminal or a pipe.
pub(crate) fn read_ahead<T: Send + 'static>(
    mut items: impl Iterator<Item = T> + Send + 'static,
    size: fn(&T) -> usize,
) -> Result<mpsc::Receiver<T>, Error> {
    let (sender, receiver) = mpsc::channel(2 * ROUND_ITEMS);
    let runtime = Handle::current();
    let read = move || {
        let mut bytes = 0;
        loop {
            // Asking for all the room waits until large items are gone from the queue.
            let room = if bytes < ROUND_BYTES {
                ROUND_ITEMS
            } else {
                sender.max_capacity()
            };
            bytes = 0;
            for place in runtime.block_on(sender.reserve_many(room)).ok()? {
                let item = items.next()?;
                bytes += size(&item);
                place.send(item);
                if bytes >= ROUND_BYTES {
                    break;
                }
            }
        }
    };
    std::thread::Builder::new()
        .spawn::<_, Option<()>>(read)
        .map_err(Error::io("start a thread", "the input"))?;
    Ok(receiver)
}
