//! JSON that is written as it is made, so that a long report needs no copy of itself.

use std::cell::Cell;
use std::io::{self, Write};

use serde::{Serialize, Serializer};
use serde_json::ser::{CharEscape, Formatter};

use super::csv::beyond_floats;
use crate::escape::is_active;
use crate::number::{Percent, Quantity, Ratio};

/// An object with these keys in this order, written as a struct is. A key may have serde's attributes.
macro_rules! object {
    ($($(#[$attribute:meta])* $key:ident $(: $value:expr)?),+ $(,)?) => {{
        #[derive(serde::Serialize)]
        struct Object<$($key),+> { $($(#[$attribute])* $key: $key),+ }
        Object { $($key $(: $value)?),+ }
    }};
}
pub(super) use object;

pub fn write(out: &mut dyn Write, value: impl Serialize) -> io::Result<()> {
    Ok(value.serialize(&mut serde_json::Serializer::with_formatter(out, Spaced))?)
}

pub fn line(out: &mut dyn Write, value: impl Serialize) -> io::Result<()> {
    write(out, value)?;
    out.write_all(b"\n")
}

/// The same for a long report, whose many small pieces are gathered before `out` gets them.
pub fn long_line(out: &mut dyn Write, value: impl Serialize) -> io::Result<()> {
    let mut out = io::BufWriter::with_capacity(1 << 16, out);
    value.serialize(&mut serde_json::Serializer::with_formatter(&mut out, Spaced))?;
    out.write_all(b"\n")?;
    out.into_inner().map(drop).map_err(io::IntoInnerError::into_error)
}

/// A space after each comma and colon, and a `\u` escape for all that a terminal would act on.
struct Spaced;

impl Formatter for Spaced {
    fn begin_array_value<W: Write + ?Sized>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        if first { Ok(()) } else { out.write_all(b", ") }
    }

    fn begin_object_key<W: Write + ?Sized>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        self.begin_array_value(out, first)
    }

    fn begin_object_value<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        out.write_all(b": ")
    }

    #[inline]
    fn write_string_fragment<W: Write + ?Sized>(
        &mut self,
        out: &mut W,
        mut text: &str,
    ) -> io::Result<()> {
        if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
            return out.write_all(text.as_bytes());
        }
        while let Some((at, active)) = text.char_indices().find(|&(_, c)| is_active(c)) {
            write!(out, "{}\\u{:04x}", &text[..at], u32::from(active))?;
            text = &text[at + active.len_utf8()..];
        }
        out.write_all(text.as_bytes())
    }

    fn write_char_escape<W: Write + ?Sized>(
        &mut self,
        out: &mut W,
        escape: CharEscape,
    ) -> io::Result<()> {
        let control = match escape {
            CharEscape::Quote => return out.write_all(br#"\""#),
            CharEscape::ReverseSolidus => return out.write_all(br"\\"),
            CharEscape::Solidus => return out.write_all(b"/"),
            CharEscape::Backspace => 0x08,
            CharEscape::Tab => b'\t',
            CharEscape::LineFeed => b'\n',
            CharEscape::FormFeed => 0x0c,
            CharEscape::CarriageReturn => b'\r',
            CharEscape::AsciiControl(byte) => byte,
        };
        write!(out, "\\u{control:04x}")
    }
}

/// An array whose items are made as they are written, which happens once.
pub fn list<T, S: Serialize>(
    items: impl IntoIterator<Item = T>,
    each: impl FnMut(T) -> S,
) -> impl Serialize {
    struct List<I>(Cell<Option<I>>);

    impl<I: Iterator<Item: Serialize>> Serialize for List<I> {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            serializer.collect_seq(self.0.take().into_iter().flatten())
        }
    }

    List(Cell::new(Some(items.into_iter().map(each))))
}

/// An object of counts by name, in the given order.
pub struct Counts<'a, K, N>(pub &'a [(K, N)]);

impl<K: Serialize, N: Copy + Into<Ratio>> Serialize for Counts<'_, K, N> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, count)| (name, whole(*count))))
    }
}

/// JSON has no infinity, so a value past the largest float is written as that float.
pub fn finite(value: f64) -> f64 {
    value.clamp(f64::MIN, f64::MAX)
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Whole {
    Number(i64),
    Text(String),
}

/// A count, which is a number up to 2^53 and a string beyond, where readers would round it.
pub fn whole(count: impl Into<Ratio>) -> Whole {
    let count = count.into();
    let small = count.to_i64().filter(|count| count.unsigned_abs() <= 1 << 53);
    small.map_or_else(|| Whole::Text(count.to_string()), Whole::Number)
}

#[derive(Serialize)]
pub struct QuantityJson {
    value: f64,
    #[serde(flatten)]
    known: Known,
    #[serde(skip_serializing_if = "Option::is_none")]
    decimal: Option<String>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Known {
    Exact { exact: String },
    Bounded { low: f64, high: Option<f64> },
}

pub fn quantity(quantity: &Quantity) -> QuantityJson {
    let known = match quantity.exact() {
        Some(exact) => Known::Exact { exact: exact.to_string() },
        None => Known::Bounded { low: finite(quantity.low()), high: quantity.high().map(finite) },
    };
    QuantityJson { value: finite(quantity.value()), known, decimal: beyond_floats(quantity) }
}

pub fn ratio(exact: &Ratio) -> QuantityJson {
    quantity(&exact.clone().into())
}

/// An item of `percentiles`.
pub fn percentile(percent: &Percent, at: Option<&Quantity>) -> impl Serialize + use<> {
    let points = percent.points();
    let whole = points.to_i64().map(serde_json::Number::from);
    let percent = whole.or_else(|| serde_json::Number::from_f64(points.to_f64()));
    object! { percent, at: at.map(quantity) }
}
