//! A TOML value with its place, read strictly.

use dashu_int::UBig;
use toml::Spanned;
use toml::de::DeValue;

use crate::error::{Error, Result, brief};
use crate::place::{Place, Source};
use crate::table::Written;

/// Runs the arm of each entry's key, in file order, with the entry as `$entry`. Any other key is
/// an error that names `$owner` and offers the arms' keys.
macro_rules! match_keys {
    ($table:expr, $owner:literal, |$entry:ident| { $($key:literal => $arm:expr,)* }) => {
        for $entry in $table.entries()? {
            match $entry.key {
                $($key => $arm,)*
                _ => return Err($entry.unknown($owner, &[$($key),*])),
            }
        }
    };
}
pub(super) use match_keys;

/// A value, and the key that it stands under.
#[derive(Clone, Copy)]
pub(super) struct Node<'a> {
    source: &'a Source,
    key: &'a str,
    value: &'a Spanned<DeValue<'a>>,
}

/// An entry of a TOML table.
pub(super) struct Entry<'a> {
    pub(super) key: &'a str,
    pub(super) node: Node<'a>,
    key_bytes: std::ops::Range<usize>,
}

impl Entry<'_> {
    /// The key, with its place.
    pub(super) fn name(&self) -> Written {
        Written::at(self.key, self.node.source.span(self.key_bytes.clone()))
    }

    /// The place of a section that a document may have only once, unless there is an `earlier` one.
    pub(super) fn sole(&self, earlier: Option<&Place>) -> Result<Option<Place>> {
        let place = self.name().place;
        let Some(earlier) = earlier else { return Ok(place) };
        Err(Error::invalid(format!("there are two {}s", self.key))
            .cure(format!("remove this one, or the one at {earlier}"))
            .at(&place))
    }

    /// The error for a key that `owner`, such as "a row", does not have.
    pub(super) fn unknown(&self, owner: &str, known: &[&str]) -> Error {
        let message = format!("{owner} has no key `{}`", brief(self.key));
        Error::unknown(message, self.key, known.iter().copied()).at(&self.name().place)
    }
}

impl<'a> Node<'a> {
    pub(super) fn root(source: &'a Source, value: &'a Spanned<DeValue<'a>>) -> Self {
        Self { source, key: "", value }
    }

    pub(super) fn place(&self) -> Place {
        self.source.span(self.value.span())
    }

    /// Its first byte in the text.
    pub(super) fn start(&self) -> usize {
        self.value.span().start
    }

    pub(super) fn is_table(&self) -> bool {
        self.value.get_ref().is_table()
    }

    fn mismatch(&self, wanted: &str, example: &str) -> Error {
        let found = match self.value.get_ref() {
            DeValue::String(_) => "text",
            DeValue::Integer(_) | DeValue::Float(_) => "a number",
            DeValue::Boolean(_) => "true or false",
            DeValue::Datetime(_) => "a date",
            DeValue::Array(_) => "a list",
            DeValue::Table(_) => "a table",
        };
        Error::invalid(format!("`{}` has {found} where {wanted} belongs", brief(self.key)))
            .cure(format!("write it like {example}"))
            .at(&self.place())
    }

    /// The entries of a table, in file order.
    pub(super) fn entries(&self) -> Result<Vec<Entry<'a>>> {
        let table = self
            .value
            .get_ref()
            .as_table()
            .ok_or_else(|| self.mismatch("a table", "{ key = value }"))?;
        let entry = |(key, value): (&'a Spanned<toml::de::DeString<'a>>, _)| Entry {
            key: key.get_ref(),
            node: Self { source: self.source, key: key.get_ref(), value },
            key_bytes: key.span(),
        };
        let mut entries: Vec<_> = table.iter().map(entry).collect();
        entries.sort_by_key(|entry| entry.key_bytes.start);
        Ok(entries)
    }

    /// What `read` makes of each entry of a table.
    pub(super) fn each<T>(&self, read: impl Fn(&Entry<'a>) -> Result<T>) -> Result<Vec<T>> {
        self.entries()?.iter().map(read).collect()
    }

    /// The items of a list.
    pub(super) fn items(&self) -> Result<impl ExactSizeIterator<Item = Self> + use<'a>> {
        let items = self
            .value
            .get_ref()
            .as_array()
            .ok_or_else(|| self.mismatch("a list", "[first, second]"))?;
        let this = *self;
        Ok(items.iter().map(move |value| Self { value, ..this }))
    }

    /// A number or a formula, as text.
    pub(super) fn value(&self) -> Result<Written> {
        let text = match self.value.get_ref() {
            DeValue::String(text) => Some(text.to_string()),
            DeValue::Boolean(truth) => Some(truth.to_string()),
            DeValue::Float(float) => {
                Some(float.as_str().to_owned()).filter(|float| !float.ends_with(['f', 'n']))
            }
            DeValue::Integer(whole) if whole.radix() == 10 => Some(whole.as_str().to_owned()),
            DeValue::Integer(whole) => UBig::from_str_radix(whole.as_str(), whole.radix())
                .ok()
                .map(|whole| whole.to_string()),
            _ => None,
        };
        let text = text.ok_or_else(|| {
            self.mismatch("a finite number or a formula", "0.2, \"20%\" or \"1/128\"")
        })?;
        Ok(Written::at(text, self.place()))
    }

    /// A name. A whole number is one too, as ids are.
    pub(super) fn name(&self) -> Result<Written> {
        match self.value.get_ref() {
            DeValue::String(_) | DeValue::Integer(_) => self.value(),
            _ => Err(self.mismatch("a name", "\"name\"")),
        }
    }

    /// A list of names, or a single one.
    pub(super) fn names(&self) -> Result<Vec<Written>> {
        match self.items() {
            Ok(items) => items.map(|item| item.name()).collect(),
            Err(_) => Ok(vec![self.name()?]),
        }
    }

    /// A table of numbers and formulas by name.
    pub(super) fn values(&self) -> Result<Vec<(Written, Written)>> {
        self.each(|entry| Ok((entry.name(), entry.node.value()?)))
    }

    /// A whole number from 0 up.
    pub(super) fn whole(&self) -> Result<u64> {
        self.name()
            .ok()
            .and_then(|name| name.text.parse().ok())
            .ok_or_else(|| self.mismatch("a whole number from 0 up", "1"))
    }
}
