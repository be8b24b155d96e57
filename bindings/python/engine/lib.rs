//! The Python package's engine. Its doc comments are the docstrings of the classes that are public.

mod batch;
mod convert;
mod player;
mod questions;
mod round_table;
mod table;
mod work;

#[pyo3::pymodule]
mod _engine {
    #[pymodule_export]
    use crate::player::Player;
    #[pymodule_export]
    use crate::questions::{Answer, Source, judge};
    #[pymodule_export]
    use crate::round_table::{RoundTable, Stream};
    #[pymodule_export]
    use crate::table::{Hit, Rolled, Roller};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
