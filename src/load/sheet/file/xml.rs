//! The little of XML that workbooks need: tags without their prefixes, and text.

use std::borrow::Cow;

use encoding_rs::Encoding;
use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::workbook::damaged;
use crate::error::{Result, brief};

pub(super) fn decode(bytes: Vec<u8>) -> Result<String> {
    match Encoding::for_bom(&bytes) {
        Some((encoding, _)) => Ok(encoding.decode(&bytes).0.into_owned()),
        None => String::from_utf8(bytes).map_err(|_| damaged("a part is not text")),
    }
}

/// Undoes XLSX's `_x000D_`, which stands for a unit of UTF-16 that XML may be unable to hold.
pub(super) fn unescape(text: String) -> String {
    if !text.contains("_x") {
        return text;
    }
    let unit = |text: &str| {
        let digits = text.strip_prefix("_x")?.get(..5)?.strip_suffix('_')?;
        u16::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'))
    };
    let (mut plain, mut rest) = (String::new(), &*text);
    while let Some(first) = rest.chars().next() {
        let units = (0..2).map_while(|index| unit(rest.get(7 * index..)?));
        let (character, length) = match char::decode_utf16(units).next() {
            Some(Ok(escaped)) => (escaped, 7 * escaped.len_utf16()),
            _ => (first, first.len_utf8()),
        };
        plain.push(character);
        rest = &rest[length..];
    }
    plain
}

pub(super) enum Node<'a> {
    /// An empty element opens and closes too.
    Open(Tag<'a>),
    Close,
    Text(Cow<'a, str>),
}

pub(super) struct Tag<'a>(BytesStart<'a>);

impl Tag<'_> {
    pub(super) fn name(&self) -> &str {
        self.0.local_name().into_inner()
    }

    /// The names and the values of its attributes.
    pub(super) fn attributes(&self) -> impl Iterator<Item = Result<(&str, Cow<'_, str>)>> {
        let mut attributes = self.0.attributes();
        attributes.with_checks(false);
        attributes.map(|attribute| {
            let attribute = attribute.map_err(damaged)?;
            let value = attribute.normalized_value(XmlVersion::Implicit1_0).map_err(damaged)?;
            Ok((attribute.key.local_name().into_inner(), value))
        })
    }

    pub(super) fn get(&self, name: &str) -> Result<Option<Cow<'_, str>>> {
        for attribute in self.attributes() {
            let (key, value) = attribute?;
            if key == name {
                return Ok(Some(value));
            }
        }
        Ok(None)
    }

    pub(super) fn is_true(&self, name: &str) -> Result<bool> {
        Ok(matches!(self.get(name)?.as_deref(), Some("1" | "true")))
    }

    pub(super) fn number(&self, name: &str) -> Result<Option<usize>> {
        self.get(name)?.filter(|value| !value.is_empty()).map(|value| number(&value)).transpose()
    }
}

/// A count or an index. One that is too large to hold is past every limit anyway.
pub(super) fn number(text: &str) -> Result<usize> {
    let number = text.trim().parse::<u128>();
    let number = number.map_err(|_| damaged(format_args!("`{}` is no count", brief(text))))?;
    Ok(number.min(u32::MAX.into()) as usize)
}

/// Of each `mc:AlternateContent` it gives one branch, as if that stood in its place (ECMA-376, part
/// 3): the fallback, since we know no extensions, or without one the first choice.
#[derive(Clone)]
pub(super) struct Xml<'a> {
    reader: Reader<&'a [u8]>,
    depth: usize,
    /// The depths at which such elements and their branches are open, unseen.
    wrappers: Vec<usize>,
    takes_choice: bool,
}

impl<'a> Xml<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        let mut reader = Reader::from_str(text);
        reader.config_mut().expand_empty_elements = true;
        Self { reader, depth: 0, wrappers: Vec::new(), takes_choice: false }
    }

    /// Whether the element that has just opened holds a `Fallback`.
    fn has_fallback(&self) -> bool {
        let mut ahead = Reader::from_reader(*self.reader.get_ref());
        ahead.config_mut().expand_empty_elements = true;
        loop {
            match ahead.read_event() {
                Ok(Event::Start(tag)) if tag.local_name().into_inner() == "Fallback" => {
                    return true;
                }
                Ok(Event::Start(tag))
                    if tag.local_name().into_inner() == "Choice"
                        && ahead.read_to_end(tag.name()).is_ok() => {}
                Ok(Event::Start(_) | Event::End(_) | Event::Eof) | Err(_) => return false,
                Ok(_) => {}
            }
        }
    }

    /// Enters or skips the element that has just opened if it only wraps others, and says so.
    fn pass_wrapper(&mut self, tag: &Tag<'_>) -> Result<bool> {
        let is_branch = self.wrappers.last() == Some(&self.depth);
        match tag.name() {
            // Only the outermost looks ahead, so that no text is read more than twice.
            "AlternateContent" => {
                self.takes_choice = self.wrappers.is_empty() && !self.has_fallback();
            }
            "Choice" if is_branch && !std::mem::take(&mut self.takes_choice) => {
                self.reader.read_to_end(tag.0.name()).map_err(|error| damaged(brief(error)))?;
                return Ok(true);
            }
            "Choice" | "Fallback" if is_branch => {}
            _ => return Ok(false),
        }
        self.wrappers.push(self.depth);
        Ok(true)
    }

    fn next(&mut self) -> Result<Option<Node<'a>>> {
        const DEEPEST: usize = 1000;
        loop {
            return Ok(Some(
                match self.reader.read_event().map_err(|error| damaged(brief(error)))? {
                    Event::Start(_) if self.depth + self.wrappers.len() == DEEPEST => {
                        return Err(damaged("it nests too deeply"));
                    }
                    Event::Start(tag) => {
                        let tag = Tag(tag);
                        if self.pass_wrapper(&tag)? {
                            continue;
                        }
                        self.depth += 1;
                        Node::Open(tag)
                    }
                    Event::End(_) if self.wrappers.pop_if(|at| *at == self.depth).is_some() => {
                        continue;
                    }
                    Event::End(_) => {
                        self.depth = self.depth.saturating_sub(1);
                        Node::Close
                    }
                    Event::Text(text) => Node::Text(text.xml10_content()),
                    Event::CData(text) => Node::Text(text.xml10_content()),
                    Event::GeneralRef(name) => Node::Text(match name.resolve_char_ref() {
                        Ok(Some(character)) => character.to_string().into(),
                        _ => resolve_predefined_entity(&name)
                            .ok_or_else(|| damaged("it has an unknown entity"))?
                            .into(),
                    }),
                    Event::Eof if self.depth > 0 => return Err(damaged("a part ends early")),
                    Event::Eof => return Ok(None),
                    _ => continue,
                },
            ));
        }
    }

    /// The next tag that opens, at any depth.
    pub(super) fn next_tag(&mut self) -> Result<Option<Tag<'a>>> {
        self.next_tag_within(0)
    }

    /// How many elements are open.
    pub(super) fn depth(&self) -> usize {
        self.depth
    }

    /// The next node before the end of the element that was opened at `depth`.
    pub(super) fn next_within(&mut self, depth: usize) -> Result<Option<Node<'a>>> {
        Ok(self.next()?.filter(|_| self.depth >= depth))
    }

    pub(super) fn next_tag_within(&mut self, depth: usize) -> Result<Option<Tag<'a>>> {
        while let Some(node) = self.next_within(depth)? {
            if let Node::Open(tag) = node {
                return Ok(Some(tag));
            }
        }
        Ok(None)
    }

    /// Appends the text of the element that has just opened, and closes it.
    pub(super) fn text(&mut self, into: &mut String) -> Result<()> {
        let depth = self.depth;
        while let Some(node) = self.next_within(depth)? {
            if let Node::Text(text) = node {
                into.push_str(&text);
            }
        }
        Ok(())
    }

    /// Passes over the element that has just opened.
    pub(super) fn skip(&mut self) -> Result<()> {
        let depth = self.depth;
        while self.next_within(depth)?.is_some() {}
        Ok(())
    }
}
