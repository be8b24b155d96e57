//! A player's save, as JSON. Every later release reads format 1.

use std::collections::BTreeSet;

use serde_json::{Map, Value, json};

use super::cards::Card;
use super::remembered::{Remembered, TableMemory};
use crate::error::{Error, Result, brief};
use crate::formula::MAX_WHOLE;
use crate::roll::Stream;
use crate::table::memory::MAX_COUNT;

const FORMAT: u64 = 1;

pub(in crate::table) fn write(stream: &Stream, remembered: &Remembered) -> String {
    let tables = remembered.tables.iter().map(|(name, TableMemory { since, drawn, taken })| {
        let since = (!since.is_empty()).then(|| json!(since));
        let (drawn, taken) = (cards(drawn, "cards"), cards(taken, "family"));
        (name, object([("since", since), ("drawn", drawn), ("taken", taken)]))
    });
    let stream = json!({"seed": stream.seed().to_string(), "number": stream.number(), "draw": stream.position().to_string()});
    let save = object([
        ("format", Some(FORMAT.into())),
        ("stream", Some(stream)),
        ("tables", Some(tables.collect())),
        ("state", remembered.state.as_ref().map(|state| json!(state))),
    ]);
    format!("{save:#}\n")
}

/// An object of the parts that are there.
fn object<const N: usize>(parts: [(&str, Option<Value>); N]) -> Value {
    parts.into_iter().filter_map(|(key, part)| Some((key, part?))).collect()
}

/// A list of cards, each with one more part under `key`, unless there are none.
fn cards<T: Clone + Into<Value>>(cards: &[(Card, T)], key: &str) -> Option<Value> {
    let mut cards = cards.to_vec();
    // Sorted by name, so that a save does not depend on the order of unlike rows.
    cards.sort_by(|a, b| a.0.cmp(&b.0));
    let cards = cards.into_iter().map(|(Card { outcome, then, detail, copy }, more)| {
        object([
            ("outcome", outcome.map(Value::from)),
            ("then", then.map(Value::from)),
            ("detail", (!detail.is_empty()).then(|| detail.into())),
            ("copy", (copy > 0).then(|| copy.into())),
            (key, Some(more.into()).filter(|more: &Value| !more.is_null())),
        ])
    });
    (cards.len() > 0).then(|| cards.collect())
}

fn damaged(what: impl std::fmt::Display) -> Error {
    Error::invalid(format!("the save is damaged: {what}"))
        .cure("restore a backup, or remove it to start a new player")
}

/// A value of a save, and the keys that lead to it.
struct Node<'a>(&'a Value, String);

impl<'a> Node<'a> {
    fn fault(&self, wanted: &str) -> Error {
        let name =
            if self.1.is_empty() { "it".into() } else { format!("`{}`", brief(&self.1[1..])) };
        damaged(if self.0.is_null() {
            format!("{name} is missing")
        } else {
            format!("{name} is not {wanted}")
        })
    }

    fn get(&self, key: &str) -> Self {
        Self(&self.0[key], format!("{}.{key}", self.1))
    }

    fn object(&self) -> Result<&'a Map<String, Value>> {
        self.0.as_object().ok_or_else(|| self.fault("an object"))
    }

    /// Refuses any other key, whose meaning would be lost.
    fn only(self, known: &[&str]) -> Result<Self> {
        match self.object()?.keys().find(|key| !known.contains(&key.as_str())) {
            Some(key) => Err(damaged(format_args!(
                "it has the unknown key `{}`",
                brief(&self.get(key).1[1..])
            ))),
            None => Ok(self),
        }
    }

    /// The entries of an object that may be missing.
    fn entries<T>(
        &self,
        read: impl Fn(Self) -> Result<T>,
    ) -> Result<impl Iterator<Item = Result<(String, T)>>> {
        let keys =
            (!self.0.is_null()).then(|| self.object()).transpose()?.into_iter().flat_map(Map::keys);
        Ok(keys.map(move |key| Ok((key.clone(), read(self.get(key))?))))
    }

    fn whole(&self, most: u64) -> Result<u64> {
        Ok(self.between(0, most.into())? as u64)
    }

    fn between(&self, least: i128, most: i128) -> Result<i128> {
        // An engine whose JSON has only floats writes 5 back as 5.0.
        let is_exact = |float: &f64| float.fract() == 0.0 && float.abs() < MAX_COUNT as f64;
        let float = || self.0.as_f64().filter(is_exact).map(|float| float as i128);
        let whole = self.0.as_u64().map(i128::from).or(self.0.as_i64().map(i128::from));
        (whole.or_else(float).or_else(|| self.0.as_str()?.parse().ok()))
            .filter(|whole| (least..=most).contains(whole))
            .ok_or_else(|| self.fault(&format!("a whole number from {least} to {most}")))
    }

    /// The cards of a list that may be missing, each with one more part under `key`.
    fn cards<T>(&self, key: &str, read: impl Fn(Self) -> Result<T>) -> Result<Vec<(Card, T)>> {
        let list = || self.0.as_array().ok_or_else(|| self.fault("a list"));
        let cards = (!self.0.is_null()).then(list).transpose()?;
        let cards = cards.into_iter().flatten().enumerate().map(|(index, card)| {
            let card = Node(card, format!("{}.{index}", self.1));
            let card = card.only(&["outcome", "then", "detail", "copy", key])?;
            let (outcome, then) = (card.get("outcome").name()?, card.get("then").name()?);
            let detail = card.get("detail").name()?.unwrap_or_default();
            let copy = Some(card.get("copy")).filter(|copy| !copy.0.is_null());
            let copy = copy.map_or(Ok(0), |copy| copy.whole(u32::MAX.into()))? as usize;
            Ok((Card { outcome, then, detail, copy }, read(card.get(key))?))
        });
        cards.collect()
    }

    fn name(&self) -> Result<Option<String>> {
        let name = || self.0.as_str().map(str::to_owned).ok_or_else(|| self.fault("text"));
        (!self.0.is_null()).then(name).transpose()
    }
}

pub(in crate::table) fn read(text: &str) -> Result<(Stream, Remembered)> {
    let root: Value = serde_json::from_str(text.trim_start_matches('\u{feff}'))
        .map_err(|error| damaged(format_args!("it is not JSON ({error})")))?;
    refuse_repeated_keys(text)?;
    let root = Node(&root, String::new());
    root.object()?;
    match root.get("format").whole(u64::MAX)? {
        FORMAT => {}
        format => {
            return Err(Error::invalid(format!(
                "the save has format {format}, and this release reads format {FORMAT}"
            ))
            .cure("use the release of oddsmith that wrote it, or a later one"));
        }
    }
    let root = root.only(&["format", "stream", "tables", "state"])?;
    let saved = root.get("stream").only(&["seed", "number", "draw"])?;
    let mut stream = Stream::new(saved.get("seed").whole(u64::MAX)?)
        .with_number(saved.get("number").whole(u32::MAX.into())? as u32);
    stream.seek(saved.get("draw").whole(u64::MAX)?);
    let tables = root.get("tables").entries(table)?.collect::<Result<_>>()?;
    let variable =
        |value: Node<'_>| Ok(value.between((-MAX_WHOLE).into(), MAX_WHOLE.into())? as i64);
    let state = Some(root.get("state").entries(variable)?.collect::<Result<_>>()?);
    Ok((stream, Remembered { tables, state }))
}

/// Of a key that comes twice in an object, parsing keeps only the last value. `json` is valid.
fn refuse_repeated_keys(json: &str) -> Result<()> {
    let (mut objects, mut rest) = (Vec::new(), json);
    while let Some(at) = rest.find(['{', '}', '"']) {
        rest = &rest[at..];
        let mut strings = serde_json::Deserializer::from_str(rest).into_iter::<String>();
        let string = rest.starts_with('"').then(|| strings.next()?.ok()).flatten();
        match rest.as_bytes()[0] {
            b'{' => objects.push(BTreeSet::new()),
            b'}' => drop(objects.pop()),
            _ => {}
        }
        rest = &rest[strings.byte_offset().max(1)..];
        if let Some((key, keys)) = string.zip(objects.last_mut())
            && rest.trim_start().starts_with(':')
            && let Some(key) = keys.replace(key)
        {
            let line = json[..json.len() - rest.len()].lines().count();
            return Err(damaged(format_args!("line {line} repeats the key `{}`", brief(key))));
        }
    }
    Ok(())
}

fn table(table: Node<'_>) -> Result<TableMemory> {
    let table = table.only(&["since", "drawn", "taken"])?;
    let since =
        table.get("since").entries(|counter| counter.whole(MAX_COUNT))?.collect::<Result<_>>()?;
    let drawn = table.get("drawn").cards("cards", |cards| cards.whole(MAX_COUNT))?;
    Ok(TableMemory { since, drawn, taken: table.get("taken").cards("family", |it| it.name())? })
}
