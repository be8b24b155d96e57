//! The seeded stream of draws.

use std::mem::MaybeUninit;

use oddsmith::Stream;

use crate::arguments::{cleared, required};
use crate::failure::{OddsmithStatus, guard};

/// A seeded sequence of draws, the same on every machine and in every release. It is not
/// cryptographic.
pub struct OddsmithStream {
    pub stream: Stream,
}

/// A stream at its first draw. Each `number` is an independent stream of the seed.
#[unsafe(no_mangle)]
pub extern "C" fn oddsmith_stream_new(
    seed: u64,
    number: u32,
    stream: Option<&mut MaybeUninit<Option<Box<OddsmithStream>>>>,
) -> OddsmithStatus {
    guard(|| {
        let new = OddsmithStream { stream: Stream::new(seed).with_number(number) };
        *cleared(stream, "stream")? = Some(Box::new(new));
        Ok(())
    })
}

/// A stream's whole state. `position` is its next draw, counted from 0.
#[unsafe(no_mangle)]
pub extern "C" fn oddsmith_stream_state(
    stream: Option<&OddsmithStream>,
    seed: Option<&mut MaybeUninit<u64>>,
    number: Option<&mut MaybeUninit<u32>>,
    position: Option<&mut MaybeUninit<u64>>,
) -> OddsmithStatus {
    guard(|| {
        let results =
            (cleared(seed, "seed"), cleared(number, "number"), cleared(position, "position"));
        let (seed, number, position) = (results.0?, results.1?, results.2?);
        let stream = &required(stream, "stream")?.stream;
        (*seed, *number, *position) = (stream.seed(), stream.number(), stream.position());
        Ok(())
    })
}

/// Makes `position` the next draw, in constant time.
#[unsafe(no_mangle)]
pub extern "C" fn oddsmith_stream_seek(
    stream: Option<&mut OddsmithStream>,
    position: u64,
) -> OddsmithStatus {
    guard(|| {
        required(stream, "stream")?.stream.seek(position);
        Ok(())
    })
}

/// Frees a stream.
#[unsafe(no_mangle)]
pub extern "C" fn oddsmith_stream_free(stream: Option<Box<OddsmithStream>>) {
    drop(stream);
}
