//! A page that is filled from the top: its heading, legend, shapes and text.

use std::fmt::{self, Display, Write};

use super::type_set::{shortened, width, wrapped};
use crate::escape::printable;

pub const LEFT: f64 = 20.0;
pub const RIGHT: f64 = 740.0;
/// The size of all text but the title.
pub const SIZE: f64 = 12.0;
/// The distance between lines of it.
pub const LINE: f64 = 16.0;

pub const INK: &str = "#222";
pub const FAINT_INK: &str = "#555";
pub const GRID: &str = "#e3e3e3";
pub const GREY: &str = "#b4b4b4";
/// Okabe and Ito's colours, which stay apart under the common kinds of colour blindness, and
/// Paul Tol's wine in place of their black.
pub const COLOURS: [&str; 8] =
    ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#f0e442", "#882255"];

/// What a chart shows. Any text will do.
#[derive(Clone)]
pub struct Heading {
    pub title: String,
    pub subtitle: String,
}

#[derive(Clone, Copy)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

/// How a legend shows a series.
#[derive(Clone, Copy)]
pub enum Swatch {
    Area(&'static str),
    /// A colour and a pattern of dashes.
    Line(&'static str, &'static str),
}

/// Places that are floats are written to a tenth of a pixel, and whole numbers as they are.
pub struct Canvas {
    title: String,
    body: String,
    /// Everything so far is above this.
    pub bottom: f64,
}

/// Any text, safe in an element of SVG or HTML.
pub fn escaped(text: &str) -> String {
    printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

impl Canvas {
    /// A page with nothing on it.
    pub fn blank(title: &str) -> Self {
        Self { title: escaped(title), body: String::new(), bottom: 10.0 }
    }

    pub fn new(heading: &Heading) -> Self {
        const TITLE_SIZE: f64 = 16.0;
        const BOLD_WIDENS_BY: f64 = 1.16;
        let mut canvas = Self::blank(&heading.title);
        for line in wrapped(&heading.title, TITLE_SIZE * BOLD_WIDENS_BY, RIGHT - LEFT, 2) {
            canvas.bottom += 21.0;
            let style = format!(r#" font-size="{TITLE_SIZE}" font-weight="bold""#);
            canvas.styled((LEFT, canvas.bottom), &style, &line);
        }
        canvas.bottom += 3.0;
        canvas.paragraph(&heading.subtitle);
        canvas.bottom += 10.0;
        canvas
    }

    fn add(&mut self, element: fmt::Arguments<'_>) {
        // Writing to a string cannot fail.
        let _ = writeln!(self.body, "{element}");
    }

    /// Text on a baseline. Each attribute in a `style` has a space before it.
    pub fn styled(&mut self, (x, y): (impl Display, impl Display), style: &str, text: &str) {
        self.add(format_args!(r#"<text x="{x:.1}" y="{y:.1}"{style}>{}</text>"#, escaped(text)));
    }

    /// One line of text, whose middle is at the given height.
    pub fn text(&mut self, (x, y): (f64, f64), anchor: Anchor, colour: &str, text: &str) {
        let anchor = match anchor {
            Anchor::Start => "",
            Anchor::Middle => r#" text-anchor="middle""#,
            Anchor::End => r#" text-anchor="end""#,
        };
        self.styled((x, y + SIZE / 3.0), &format!(r#"{anchor} fill="{colour}""#), text);
    }

    /// One line of text that reads upwards, around its middle.
    pub fn upright_text(&mut self, (x, y): (f64, f64), text: &str) {
        let style = format!(r#" text-anchor="middle" transform="rotate(-90 {x:.1} {y:.1})""#);
        self.styled((x, y + SIZE / 3.0), &style, text);
    }

    /// A remark across the page, below everything so far.
    pub fn paragraph(&mut self, text: &str) {
        for line in wrapped(text, SIZE, RIGHT - LEFT, 3) {
            self.bottom += LINE;
            self.text((LEFT, self.bottom - SIZE / 3.0), Anchor::Start, FAINT_INK, &line);
        }
    }

    pub fn rectangle<N: Display>(&mut self, (x, y): (N, N), (width, height): (N, N), colour: &str) {
        self.add(format_args!(
            r#"<rect x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height:.1}" fill="{colour}"/>"#
        ));
    }

    /// The outline of a rectangle at the origin.
    pub fn border(&mut self, (width, height): (usize, usize), colour: &str) {
        self.add(format_args!(
            r#"<rect width="{width}" height="{height}" fill="none" stroke="{colour}"/>"#
        ));
    }

    pub fn path(&mut self, strokes: &str, colour: &str, style: &str) {
        self.add(format_args!(r#"<path stroke="{colour}"{style} d="{strokes}"/>"#));
    }

    /// Gives a style to all that `draw` adds.
    pub fn group(&mut self, style: &str, draw: impl FnOnce(&mut Self)) {
        self.add(format_args!("<g{style}>"));
        draw(self);
        self.add(format_args!("</g>"));
    }

    pub fn line(&mut self, points: &[(f64, f64)], colour: &str, thickness: f64, dashes: &str) {
        let dashes = if dashes.is_empty() {
            String::new()
        } else {
            format!(r#" stroke-dasharray="{dashes}""#)
        };
        self.add(format_args!(
            r#"<polyline points="{}" fill="none" stroke="{colour}" stroke-width="{thickness}"{dashes}/>"#,
            listed(points)
        ));
    }

    pub fn area(&mut self, outline: &[(f64, f64)], colour: &str) {
        self.add(format_args!(r#"<polygon points="{}" fill="{colour}"/>"#, listed(outline)));
    }

    /// The entries from left to right, in as many lines as they need.
    pub fn legend<'a>(&mut self, entries: impl IntoIterator<Item = (Swatch, &'a str)>) {
        let mut x = RIGHT;
        for (swatch, name) in entries {
            let name = shortened(name, SIZE, 320.0);
            let key = if let Swatch::Area(_) = swatch { 12.0 } else { 24.0 };
            let needed = key + 6.0 + width(&name, SIZE);
            if x + needed > RIGHT {
                (x, self.bottom) = (LEFT, self.bottom + LINE + 3.0);
            }
            let y = self.bottom - 10.0;
            match swatch {
                Swatch::Area(colour) => self.rectangle((x, y - 6.0), (key, 12.0), colour),
                Swatch::Line(colour, dashes) => {
                    self.line(&[(x, y), (x + key, y)], colour, 2.5, dashes)
                }
            }
            self.text((x + key + 6.0, y), Anchor::Start, INK, &name);
            x += needed + 16.0;
        }
        self.bottom += 6.0;
    }

    /// The page, down to all that is on it.
    pub fn finish(self) -> String {
        let size = ((RIGHT + LEFT) as usize, (self.bottom + 16.0).ceil() as usize);
        let font = format!(r#" font-family="Helvetica, Arial, sans-serif" font-size="{SIZE}""#);
        self.finish_as(size, &format!(r#"{font} fill="{INK}" stroke-linejoin="round""#))
    }

    pub fn finish_as(self, (width, height): (usize, usize), style: &str) -> String {
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"0 0 {width} {height}\" role=\"img\"{style}>\n<title>{}</title>\n\
             <rect width=\"{width}\" height=\"{height}\" fill=\"#fff\"/>\n{}</svg>\n",
            self.title, self.body
        )
    }
}

/// The points, less those that would not be seen: of all within half a pixel across, only the
/// first, the highest, the lowest and the last are kept.
fn listed(points: &[(f64, f64)]) -> String {
    let mut kept = Vec::new();
    for run in points.chunk_by(|a, b| (2.0 * a.0).floor() == (2.0 * b.0).floor()) {
        let by_height = |&a: &usize, &b: &usize| run[a].1.total_cmp(&run[b].1);
        let extremes = [(0..run.len()).min_by(by_height), (0..run.len()).max_by(by_height)];
        let mut indices = [0, extremes[0].unwrap_or(0), extremes[1].unwrap_or(0), run.len() - 1];
        indices.sort_unstable();
        kept.extend(indices.map(|index| format!("{:.1},{:.1}", run[index].0, run[index].1)));
    }
    kept.dedup();
    kept.join(" ")
}
