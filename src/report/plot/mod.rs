//! Charts as SVG.

mod axis;
mod bars;
mod canvas;
mod captions;
mod frame;
mod graph;
mod histogram;
mod panels;
mod type_set;

pub use axis::{Axis, Unit, unit_power};
pub use bars::{Bar, Bars};
pub use canvas::{COLOURS, Canvas, Heading, escaped};
pub use captions::Captions;
pub use frame::Marker;
pub use graph::Graph;
pub use histogram::Histogram;
pub use panels::{Panel, Panels, Series};
