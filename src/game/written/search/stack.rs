//! The positions on the way to the one that is being searched.

/// A stack of numbers, on which a small one takes four bytes. A line of play may be millions long.
#[derive(Default)]
pub struct Stack(Vec<i32>);

/// Stands above the two halves of a long number.
const LONG: i32 = i32::MIN;

impl Stack {
    #[inline(always)]
    pub fn push(&mut self, number: i64) {
        match i32::try_from(number) {
            Ok(short) if short != LONG => self.0.push(short),
            _ => self.0.extend([number as i32, (number >> 32) as i32, LONG]),
        }
    }

    #[inline(always)]
    pub fn pop(&mut self) -> i64 {
        let mut pop = || self.0.pop().expect("what is popped was pushed");
        match pop() {
            LONG => i64::from(pop()) << 32 | i64::from(pop() as u32),
            short => short.into(),
        }
    }

    /// Empties it, and gives back the memory of a long line of play.
    pub fn clear(&mut self) {
        self.0.clear();
        self.0.shrink_to(1 << 16);
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn bytes(&self) -> usize {
        4 * self.0.len()
    }
}
