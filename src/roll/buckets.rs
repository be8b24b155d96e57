//! The thresholds of a large guide table, in a form that is small enough to stay near the CPU.

use std::ops::Range;

use super::kernel::{Group, WINDOW, leading_below};

/// The words are cut into equal cells, and each threshold is kept as a 16-bit mark of its place
/// within its cell. That takes 2.5 bytes a row, where a guide takes 8 to 16, and in a table of
/// a million rows the time goes to waiting for memory.
#[derive(Clone, Debug)]
pub(super) struct Buckets {
    /// For each cell, and after the last, the number of thresholds before it.
    starts: Box<[u32]>,
    /// A mark for each threshold, and then a window of padding.
    marks: Box<[i16]>,
}

impl Buckets {
    pub fn new(thresholds: &[u32]) -> Self {
        // Cells are half a window long on average, so few overflow one.
        let cells = thresholds.len() / (WINDOW / 2) + 1;
        let mut starts = vec![0; cells + 1];
        let mut marks = vec![0; thresholds.len() + WINDOW];
        for ((&threshold, mark), passed) in thresholds.iter().zip(&mut marks).zip(1..) {
            let (cell, own) = locate(threshold, cells);
            (starts[cell + 1], *mark) = (passed, own);
        }
        for cell in 0..cells {
            starts[cell + 1] = starts[cell + 1].max(starts[cell]);
        }
        Self { starts: starts.into(), marks: marks.into() }
    }

    /// The number of thresholds below `w0`, or else the thresholds among which to look for it.
    #[inline]
    pub fn find(&self, w0: u32) -> Result<usize, Range<usize>> {
        let (cell, mark) = locate(w0, self.starts.len() - 1);
        let (end, start) = (self.starts[cell + 1] as usize, self.starts[cell] as usize);
        let Some(window) = self.marks[start..].first_chunk() else { return Err(start..end) };
        let below = leading_below(window, mark).min(end - start);
        match window.get(below) {
            Some(&next) if next != mark => Ok(start + below),
            _ => Err(start..end),
        }
    }

    /// Brings into the cache what these words will need. Asked for together, the lines arrive
    /// in a fraction of the time.
    pub fn warm(&self, words: &Group) {
        let starts = words.map(|w0| self.starts[locate(w0, self.starts.len() - 1).0] as usize);
        let ends = |start: usize| self.marks[start + WINDOW - 1] ^ self.marks[start];
        std::hint::black_box(starts.into_iter().fold(0, |all, start| all ^ ends(start)));
    }
}

/// A word's cell, and its mark, which is signed because more CPUs can compare such vectors.
#[inline]
fn locate(word: u32, cells: usize) -> (usize, i16) {
    let scaled = u64::from(word) * cells as u64;
    ((scaled >> 32) as usize, (scaled >> 16) as i16 ^ i16::MIN)
}
