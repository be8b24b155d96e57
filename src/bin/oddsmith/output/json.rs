//! JSON that is written as it is made, so that a long report needs no copy of itself.

use std::io::{self, Write};

use oddsmith::{Quantity, Ratio};

use crate::escape::is_active;

/// Writes one object on one line.
pub fn document(
    out: &mut dyn Write,
    fill: impl FnOnce(&mut Object<'_>) -> io::Result<()>,
) -> io::Result<()> {
    object(out, fill)?;
    out.write_all(b"\n")
}

fn object(
    out: &mut dyn Write,
    fill: impl FnOnce(&mut Object<'_>) -> io::Result<()>,
) -> io::Result<()> {
    out.write_all(b"{")?;
    fill(&mut Object { out, empty: true })?;
    out.write_all(b"}")
}

fn array<T>(
    out: &mut dyn Write,
    items: impl IntoIterator<Item = T>,
    mut write: impl FnMut(&mut dyn Write, T) -> io::Result<()>,
) -> io::Result<()> {
    out.write_all(b"[")?;
    for (index, item) in items.into_iter().enumerate() {
        if index > 0 {
            out.write_all(b", ")?;
        }
        write(out, item)?;
    }
    out.write_all(b"]")
}

/// An object that is being written.
pub struct Object<'a> {
    out: &'a mut dyn Write,
    empty: bool,
}

impl Object<'_> {
    fn key(&mut self, key: &str) -> io::Result<()> {
        if !std::mem::take(&mut self.empty) {
            self.out.write_all(b", ")?;
        }
        key.write(self.out)?;
        self.out.write_all(b": ")
    }

    pub fn field(&mut self, key: &str, value: impl Value) -> io::Result<()> {
        self.key(key)?;
        value.write(self.out)
    }

    pub fn object(
        &mut self,
        key: &str,
        fill: impl FnOnce(&mut Object<'_>) -> io::Result<()>,
    ) -> io::Result<()> {
        self.key(key)?;
        object(self.out, fill)
    }

    /// An array of plain values.
    pub fn values(&mut self, key: &str, items: impl IntoIterator<Item: Value>) -> io::Result<()> {
        self.key(key)?;
        array(self.out, items, |out, item| item.write(out))
    }

    /// An array with one object for each item.
    pub fn objects<T>(
        &mut self,
        key: &str,
        items: impl IntoIterator<Item = T>,
        mut fill: impl FnMut(&mut Object<'_>, T) -> io::Result<()>,
    ) -> io::Result<()> {
        self.key(key)?;
        array(self.out, items, |out, item| object(out, |object| fill(object, item)))
    }
}

/// Something with one form in JSON.
pub trait Value {
    fn write(&self, out: &mut dyn Write) -> io::Result<()>;
}

impl Value for str {
    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        out.write_all(b"\"")?;
        let mut rest = self;
        while let Some((at, c)) =
            rest.char_indices().find(|&(_, c)| c == '"' || c == '\\' || is_active(c))
        {
            out.write_all(&rest.as_bytes()[..at])?;
            match c {
                '"' | '\\' => write!(out, "\\{c}")?,
                _ => write!(out, "\\u{:04x}", u32::from(c))?,
            }
            rest = &rest[at + c.len_utf8()..];
        }
        out.write_all(rest.as_bytes())?;
        out.write_all(b"\"")
    }
}

impl Value for String {
    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        self.as_str().write(out)
    }
}

/// JSON has no infinity, so a value past the largest float is written as that float.
impl Value for f64 {
    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        Ok(serde_json::to_writer(out, &self.clamp(f64::MIN, f64::MAX))?)
    }
}

macro_rules! as_displayed {
    ($($plain:ty),*) => {$(
        impl Value for $plain {
            fn write(&self, out: &mut dyn Write) -> io::Result<()> {
                write!(out, "{self}")
            }
        }
    )*};
}

as_displayed!(bool, u32, u64, usize, i64);

/// A count, which is a number up to 2^53 and a string beyond, where readers would round it.
pub struct Whole<T>(pub T);

impl<T: Clone + Into<Ratio>> Value for Whole<T> {
    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let whole: Ratio = self.0.clone().into();
        match whole.to_i64().filter(|whole| whole.unsigned_abs() <= 1 << 53) {
            Some(small) => small.write(out),
            None => whole.to_string().write(out),
        }
    }
}

impl Value for Ratio {
    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        Quantity::from(self.clone()).write(out)
    }
}

impl Value for Quantity {
    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        object(out, |object| {
            object.field("value", self.value())?;
            if let Some(exact) = self.exact() {
                return object.field("exact", exact.to_string());
            }
            object.field("low", self.low())?;
            object.field("high", self.high())
        })
    }
}

impl<T: Value> Value for Option<T> {
    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        match self {
            Some(value) => value.write(out),
            None => out.write_all(b"null"),
        }
    }
}

impl<T: Value + ?Sized> Value for &T {
    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        (**self).write(out)
    }
}
