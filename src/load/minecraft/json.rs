//! JSON in which each value knows its place, and each number its digits.
//!
//! It takes comments, as the game long did.

use rustc_hash::FxHashSet;

use crate::budget::MAX_ROWS;
use crate::error::{Error, Result, brief};
use crate::number::Ratio;
use crate::place::{Place, Source};

const MAX_NESTING: usize = 100;

pub(super) struct Json {
    pub(super) place: Place,
    pub(super) value: Value,
}

pub(super) enum Value {
    Null,
    Truth(bool),
    Number(String),
    Text(String),
    List(Vec<Json>),
    Object(Vec<(String, Json)>),
}

/// An id without the namespace that it has by default.
pub(super) fn plain(id: &str) -> &str {
    id.strip_prefix("minecraft:").unwrap_or(id)
}

impl Json {
    pub(super) fn mismatch(&self, wanted: &str) -> Error {
        Error::invalid(format!("a loot table has {wanted} here"))
            .cure("correct the value")
            .at(&self.place)
    }

    /// The entries of an object. Any other value has none.
    pub(super) fn entries(&self) -> &[(String, Json)] {
        if let Value::Object(entries) = &self.value { entries } else { &[] }
    }

    pub(super) fn object(&self, wanted: &str) -> Result<&Self> {
        if let Value::Object(_) = self.value { Ok(self) } else { Err(self.mismatch(wanted)) }
    }

    pub(super) fn get(&self, key: &str) -> Option<&Self> {
        let found = self.entries().iter().rfind(|(own, _)| own == key);
        found.map(|(_, json)| json).filter(|json| !matches!(json.value, Value::Null))
    }

    /// The value of a key that has had several spellings, the present one first.
    pub(super) fn need(&self, spellings: &[&str]) -> Result<&Self> {
        self.object(&format!("an object with `{}`", spellings[0]))?;
        spellings.iter().find_map(|key| self.get(key)).ok_or_else(|| {
            Error::invalid(format!("this has no `{}`", spellings[0])).cure("add it").at(&self.place)
        })
    }

    /// The items of a list. Any other value stands for a list of itself.
    pub(super) fn items(&self) -> &[Self] {
        if let Value::List(items) = &self.value { items } else { std::slice::from_ref(self) }
    }

    pub(super) fn text(&self) -> Result<&str> {
        match &self.value {
            Value::Text(text) if !text.trim().is_empty() => Ok(text),
            _ => Err(self.mismatch("a name in quotes")),
        }
    }

    pub(super) fn number(&self) -> Result<Ratio> {
        let Value::Number(digits) = &self.value else { return Err(self.mismatch("a number")) };
        let fits = |number: &Ratio| number.bits() < 400 && number.abs() <= i32::MAX.into();
        digits.parse().ok().filter(fits).ok_or_else(|| self.mismatch("a number that fits 32 bits"))
    }

    /// A number that the game reads as an `int`, which drops any fraction.
    pub(super) fn whole(&self) -> Result<Ratio> {
        let number = self.number()?;
        Ok(if number.is_negative() { Ratio::ZERO - number.abs().floor() } else { number.floor() })
    }

    pub(super) fn whole_or(&self, key: &str, default: i64) -> Result<Ratio> {
        self.get(key).map_or(Ok(default.into()), Self::whole)
    }

    /// Whether `key` is there and true.
    pub(super) fn is(&self, key: &str) -> Result<bool> {
        match self.get(key) {
            None => Ok(false),
            Some(Self { value: Value::Truth(truth), .. }) => Ok(*truth),
            Some(other) => Err(other.mismatch("true or false")),
        }
    }
}

/// `remarks` gains the keys that are repeated.
pub(super) fn parse(source: &Source, remarks: &mut Vec<String>) -> Result<Json> {
    let mut parser = Parser { source, at: 0, values: 0, remarks };
    let root = parser.value(0)?;
    if parser.rest().is_empty() { Ok(root) } else { Err(parser.expected("the end of the file")) }
}

struct Parser<'a> {
    source: &'a Source,
    at: usize,
    values: usize,
    remarks: &'a mut Vec<String>,
}

impl<'a> Parser<'a> {
    /// The text from the next token on.
    fn rest(&mut self) -> &'a str {
        let text = self.source.contents();
        let mut rest = text[self.at..].trim_start();
        while let Some((comment, end)) = [("//", "\n"), ("#", "\n"), ("/*", "*/")]
            .into_iter()
            .find_map(|(start, end)| Some((rest.strip_prefix(start)?, end)))
        {
            rest = comment.split_once(end).map_or("", |(_, after)| after.trim_start());
        }
        self.at = text.len() - rest.len();
        rest
    }

    fn eat(&mut self, sign: char) -> bool {
        let is_next = self.rest().starts_with(sign);
        self.at += usize::from(is_next);
        is_next
    }

    fn here(&self) -> Place {
        self.source.span(self.at..self.at + 1)
    }

    fn expected(&self, what: &str) -> Error {
        Error::invalid(format!("this is not valid JSON: expected {what}"))
            .cure("look for a missing or a spare quote, comma or bracket here or just before")
            .at(&self.here())
    }

    fn string(&mut self) -> Result<String> {
        let mut strings = serde_json::Deserializer::from_str(self.rest()).into_iter();
        let string = strings.next().and_then(Result::ok);
        let string = string.ok_or_else(|| self.expected("text in double quotes"))?;
        self.at += strings.byte_offset();
        Ok(string)
    }

    /// What `read` makes of each item up to the sign `end`.
    fn each<T>(
        &mut self,
        end: char,
        mut read: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(end) {
            if !items.is_empty() && !self.eat(',') {
                return Err(self.expected(&format!("`,` or `{end}`")));
            }
            items.push(read(self)?);
        }
        Ok(items)
    }

    fn value(&mut self, depth: usize) -> Result<Json> {
        let rest = self.rest();
        let start = self.at;
        self.values += 1;
        if depth > MAX_NESTING || self.values > MAX_ROWS {
            let limits = format!("{MAX_ROWS} values or {MAX_NESTING} levels");
            return Err(Error::limit(format!("the JSON passes the limit of {limits}"))
                .cure("split it into tables that refer to each other")
                .at(&self.here()));
        }
        let value = if self.eat('[') {
            Value::List(self.each(']', |parser| parser.value(depth + 1))?)
        } else if self.eat('{') {
            let mut keys = FxHashSet::default();
            Value::Object(self.each('}', |parser| {
                let key = parser.string()?;
                if !keys.insert(key.clone()) {
                    let (line, key) = (parser.here().line(), brief(&key));
                    parser.remarks.push(format!("an earlier `{key}` than that of line {line}"));
                }
                if !parser.eat(':') {
                    return Err(parser.expected("`:`"));
                }
                Ok((key, parser.value(depth + 1)?))
            })?)
        } else if rest.starts_with('"') {
            Value::Text(self.string()?)
        } else {
            let is_end = |c: char| !c.is_ascii_alphanumeric() && !"+-.".contains(c);
            let word = rest.split(is_end).next().unwrap_or_default();
            let value = match word {
                "null" => Value::Null,
                "true" | "false" => Value::Truth(word == "true"),
                _ if word.parse::<serde_json::Number>().is_ok() => Value::Number(word.into()),
                _ => return Err(self.expected("a value")),
            };
            self.at += word.len();
            value
        };
        Ok(Json { place: self.source.span(start..self.at), value })
    }
}
