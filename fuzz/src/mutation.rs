//! Changes to whole words, values and lines. Nearly every change to single bytes ends in the parser
//! of TOML, JSON or XML, and so tries none of this project's code.

use std::ops::Range;

use oddsmith::{Draws, Stream};

/// Small numbers, and those at the edges of the library's limits and of machine words.
const NUMBERS: &str = "0 0 1 1 2 3 7 -1 -2 0.5 0.001 64 100 256 4097 10001 65536 1000001 2147483648 \
    4294967295 4294967296 9007199254740992 -9007199254740992 4611686018427387904 9223372036854775807 \
    -9223372036854775808 18446744073709551615 18446744073709551616 1e30 1e-30 1e400";

/// In a dictionary's entry, this stands for the text that the entry replaces.
const HOLE: &str = "□";

struct Random(Stream);

impl Random {
    fn below(&mut self, end: usize) -> usize {
        self.0.first_word() as usize % end.max(1)
    }

    fn choose<T: Clone>(&mut self, items: &[T]) -> Option<T> {
        items.get(self.below(items.len())).cloned()
    }
}

/// The longest stretches of bytes that all pass a test.
fn runs(input: &[u8], belongs: impl Fn(u8) -> bool) -> Vec<Range<usize>> {
    let mut start = 0;
    let runs = input.split(|&byte| !belongs(byte)).map(|run| {
        let range = start..start + run.len();
        start = range.end + 1;
        range
    });
    runs.filter(|run| !run.is_empty()).collect()
}

pub fn mutated(input: &[u8], dictionary: &[&str], seed: u32) -> Option<Vec<u8>> {
    let random = &mut Random(Stream::new(seed.into()));
    let words = || runs(input, |byte| byte.is_ascii_alphanumeric() || byte == b'_' || byte > 127);
    let numbers = || runs(input, |byte| byte.is_ascii_digit());
    let values = || runs(input, |byte| !b"\"<>,;\t\n\0".contains(&byte));
    let lines = || runs(input, |byte| byte != b'\n');
    let kind = random.below(12);
    let places = match kind {
        0..=2 => numbers(),
        3..=5 => words(),
        6 | 7 => values(),
        8 | 9 => lines(),
        _ => return None,
    };
    let place = random.choose(&places)?;
    let old = &input[place.clone()];
    let new = match kind {
        0 | 1 => random.choose(&NUMBERS.split(' ').collect::<Vec<_>>())?.into(),
        2..=4 | 6 => {
            let parts = random.choose(dictionary)?.split(HOLE);
            parts.map(str::as_bytes).collect::<Vec<_>>().join(old)
        }
        5 | 7 => input[random.choose(&places)?].into(),
        8 => [old, &input[random.choose(&places)?]].join(&b'\n'),
        _ => Vec::new(),
    };
    Some([&input[..place.start], &new, &input[place.end..]].concat())
}
