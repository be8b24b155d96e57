//! The columns of a map.

/// A column of a map, and the whole numbers that it runs through.
#[derive(Clone, Debug)]
pub(crate) struct Axis {
    pub name: String,
    pub first: i64,
    pub width: u64,
}

impl Axis {
    pub fn last(&self) -> i64 {
        self.first + (self.width - 1) as i64
    }
}
