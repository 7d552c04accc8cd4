//! Finds the longest ETag with `Scan`, in order and then on all cores, and times both.
//!
//!     cargo run --release --example scan -- FILE...

use std::ops::ControlFlow;
use std::time::Instant;

use headcount_runner::{Error, Fields, Response, Scan};

fn keep_longest(longest: &mut usize, response: &Response<'_>) {
    *longest = response.raw("etag").map_or(0, <[u8]>::len).max(*longest);
}

fn main() -> Result<(), Error> {
    let scan = Scan::open(std::env::args_os().skip(1), Fields::from(["etag"]), &[])?;

    let (started, mut longest) = (Instant::now(), 0);
    scan.for_each(|response| {
        keep_longest(&mut longest, response);
        ControlFlow::Continue(())
    })?;
    println!("for_each: {longest} bytes, in {:.3?}", started.elapsed());

    let started = Instant::now();
    let longest = scan.fold(|| 0, keep_longest, usize::max)?;
    println!("fold: {longest} bytes, in {:.3?}", started.elapsed());
    Ok(())
}
