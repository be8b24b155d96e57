//! `Stream` against its definition.

use std::collections::HashSet;

use oddsmith::{Draws, RoundTable, Stream};

use crate::common::Random;
use crate::plain;

/// From Random123's `kat_vectors`.
#[test]
fn philox_gives_its_known_answers() {
    let zeros = [0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8];
    assert_eq!(plain::philox([0; 4], [0; 2]), zeros);
    assert_eq!(plain::philox([!0; 4], [!0; 2]), [0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd]);
    assert_eq!(
        plain::philox([0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344], [0xa4093822, 0x299f31d0]),
        [0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1]
    );
    let mut stream = Stream::new(0);
    assert_eq!([(); 4].map(|()| stream.first_word()), zeros);
}

#[test]
fn the_pinned_rolls() {
    const PINNED: [u32; 20] = [3, 2, 0, 2, 3, 2, 2, 2, 3, 3, 3, 3, 3, 3, 3, 2, 2, 3, 2, 1];
    let (table, mut stream) = (RoundTable::new([20, 5, 30, 45]).unwrap(), Stream::new(42));
    assert_eq!([(); 20].map(|()| table.roll(&mut stream) as u32), PINNED);
    let mut indices = [0; 256];
    table.roll_into(&mut Stream::new(42), &mut indices);
    assert_eq!(indices[..20], PINNED);
}

#[test]
fn every_word_is_as_defined_after_any_seek() {
    let mut random = Random(1);
    for _ in 0..300 {
        let mut stream = plain::stream(&mut random);
        for _ in 0..200 {
            if random.one_in(20) {
                stream.seek(stream.position().wrapping_add_signed(random.among(-70..=70)));
            }
            let (position, expected) = (stream.position(), plain::words(&stream, 0).take(3));
            let words = [stream.first_word(), stream.later_word(1), stream.later_word(2)];
            assert!(expected.eq(words), "{stream:?}");
            assert_eq!(stream.position(), position.wrapping_add(1));
        }
    }
}

#[test]
fn a_stream_is_its_seed_number_and_position() {
    let mut walked = Stream::new(7).with_number(3);
    (0..128).for_each(|_| _ = walked.first_word());
    let mut sought = Stream::new(7);
    sought.seek(128);
    let streams = [walked, sought.clone().with_number(3), sought, Stream::new(7), Stream::new(8)];
    assert_eq!(streams[0], streams[1]);
    assert_eq!(HashSet::from(streams).len(), 4);
}

#[test]
fn a_new_number_drops_the_words_that_were_held() {
    let mut stream = Stream::new(7);
    stream.first_word();
    let mut other = stream.with_number(1);
    assert_eq!(plain::words(&other, 0).next(), Some(other.first_word()));
    assert_eq!((other.seed(), other.number(), other.position()), (7, 1, 2));
}

/// So a run of these tests with `ODDSMITH_KERNEL` set cannot pass on another kernel.
#[test]
fn the_environment_chooses_the_kernel() {
    match std::env::var("ODDSMITH_KERNEL") {
        Ok(named) => assert_eq!(Stream::kernel(), named),
        Err(_) => assert!(["avx2", "neon", "portable"].contains(&Stream::kernel())),
    }
}
