//! Charts as SVG files, and the flag that asks for one.

mod axis;
mod bars;
mod canvas;
mod frame;
mod graph;
mod histogram;
mod type_set;

use std::path::PathBuf;

pub use axis::{Axis, Unit};
pub use bars::{Bar, Bars};
pub use canvas::{COLOURS, Heading};
pub use frame::Marker;
pub use graph::{Graph, Series};
pub use histogram::Histogram;

use crate::failure::Failure;
use crate::output::write_file;

/// Something that can be drawn.
pub trait Chart {
    fn svg(&self) -> String;
}

/// `--plot FILE.svg`.
#[derive(clap::Args)]
pub struct PlotFlag {
    /// Also draw the result, as a picture in this file
    #[arg(long, value_name = "FILE.svg", value_parser = svg_file)]
    plot: Option<PathBuf>,
}

/// Checked with the other flags, so that no long work ends in a file that cannot be written.
fn svg_file(name: &str) -> Result<PathBuf, String> {
    let path = PathBuf::from(name);
    if !path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("svg")) {
        return Err("plots are written as SVG; end the name in .svg".into());
    }
    if path.parent().is_some_and(|folder| !folder.as_os_str().is_empty() && !folder.is_dir()) {
        return Err("there is no such folder; make it, or name another".into());
    }
    Ok(path)
}

impl PlotFlag {
    pub fn is_wanted(&self) -> bool {
        self.plot.is_some()
    }

    /// Makes the chart and writes it, if one is wanted.
    pub fn draw<C: Chart>(&self, chart: impl FnOnce() -> C) -> Result<(), Failure> {
        let Some(path) = &self.plot else { return Ok(()) };
        let svg = chart().svg();
        write_file(path, |out| out.write_all(svg.as_bytes()))
    }
}
