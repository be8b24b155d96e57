//! Charts as SVG.

mod axis;
mod bars;
mod canvas;
mod frame;
mod graph;
mod histogram;
mod type_set;

pub use axis::{Axis, Unit, unit_power};
pub use bars::{Bar, Bars};
pub use canvas::{COLOURS, Canvas, Heading};
pub use frame::Marker;
pub use graph::{Graph, Series};
pub use histogram::Histogram;
