//! A call's options. Each is taken by whatever needs it, and one that is left over is refused.

use oddsmith::report::{Choices, GameRules, Save};
use oddsmith::{Budget, Ratio, SheetOptions};
use serde_json::{Map, Value};

use crate::fault::{Fault, Result};
use crate::host::Language;

fn number(name: &str, text: &str) -> Result<Ratio> {
    text.parse().map_err(|error: oddsmith::Error| {
        Fault::call(format!("{}, for `{name}`", error.message()), error.hint().unwrap_or_default())
    })
}

/// The whole number that the argument `name` is given as `text`, such as `1e6`.
pub fn whole<T: std::str::FromStr>(name: &str, text: &str) -> Result<T> {
    number(name, text)?.to_string().parse().map_err(|_| {
        let bits = 8 * size_of::<T>();
        let range = match "-1".parse::<T>() {
            Ok(_) => format!("within ±2^{}", bits - 1),
            Err(_) => format!("from 0 to 2^{bits} - 1"),
        };
        Fault::call(
            format!("`{name}` cannot be {text:.40}"),
            format!("give a whole number {range}"),
        )
    })
}

#[derive(Clone)]
pub(crate) struct Options {
    language: Language,
    given: Map<String, Value>,
    known: Vec<String>,
}

impl Options {
    pub fn new(json: &str, language: Language) -> Result<Self> {
        let given = serde_json::from_str(json).map_err(|error| {
            Fault::call(format!("the options cannot be read: {error}"), "give well-formed text")
        })?;
        Ok(Self { language, given, known: Vec::new() })
    }

    /// These options, and those of `more` in place of any of the same name.
    pub fn and(mut self, more: Self) -> Self {
        self.given.extend(more.given.into_iter().filter(|(_, value)| !value.is_null()));
        self
    }

    /// Refuses what nothing has taken.
    pub fn finish(&self, call: &str) -> Result<()> {
        let Some((name, _)) = self.given.iter().find(|(_, value)| !value.is_null()) else {
            return Ok(());
        };
        let known = if self.known.is_empty() { "none".into() } else { self.known.join(", ") };
        Err(Fault::call(format!("`{call}` has no option `{name}`"), format!("it takes {known}")))
    }

    /// Takes an option, and reads it if it is given. `read` gives nothing unless it is `wanted`.
    fn take<T>(
        &mut self,
        name: &str,
        wanted: &str,
        read: impl FnOnce(&Value) -> Option<T>,
    ) -> Result<Option<T>> {
        let name = self.language.name(name);
        let value = self.given.remove(&name).filter(|value| !value.is_null());
        let wrong = |value: &Value| {
            let reason = format!("`{name}` cannot be {:.60}", value.to_string());
            Fault::call(reason, format!("give {wanted}"))
        };
        let read = value.map(|value| read(&value).ok_or_else(|| wrong(&value))).transpose();
        self.known.push(name);
        read
    }

    pub fn flag(&mut self, name: &str) -> Result<bool> {
        Ok(self.take(name, "true or false", Value::as_bool)?.unwrap_or(false))
    }

    pub fn text(&mut self, name: &str) -> Result<Option<String>> {
        self.take(name, "text or a number", text)
    }

    pub fn needed(&mut self, name: &str) -> Result<String> {
        let missing = format!("`{}` is missing", self.language.name(name));
        self.text(name)?.ok_or_else(|| Fault::call(missing, "give it as an option"))
    }

    pub fn word<T: Copy>(&mut self, name: &str, words: &[(&str, T)]) -> Result<Option<T>> {
        let wanted = words.iter().map(|(word, _)| format!("{word:?}")).collect::<Vec<_>>();
        self.take(name, &wanted.join(" or "), |value| {
            words.iter().find(|(word, _)| value == word).map(|&(_, meaning)| meaning)
        })
    }

    pub fn number(&mut self, name: &str) -> Result<Option<Ratio>> {
        self.text(name)?.map(|text| number(&self.language.name(name), &text)).transpose()
    }

    pub fn whole<T: std::str::FromStr>(&mut self, name: &str) -> Result<Option<T>> {
        self.text(name)?.map(|text| whole(&self.language.name(name), &text)).transpose()
    }

    /// A list, or one item alone.
    pub fn list(&mut self, name: &str) -> Result<Vec<String>> {
        let read = |value: &Value| items(value).iter().map(text).collect();
        Ok(self.take(name, "a list of names or numbers", read)?.unwrap_or_default())
    }

    /// Pairs, of which each may be written `NAME=VALUE`.
    pub fn pairs(&mut self, name: &str) -> Result<Vec<(String, String)>> {
        let pair = |item: &Value| match items(item) {
            [Value::String(key), Value::Array(ends)] if name == "over" && ends.len() == 2 => {
                Some((key.clone(), format!("{}..{}", text(&ends[0])?, text(&ends[1])?)))
            }
            [key, value] => text(key).zip(text(value)),
            _ => {
                // A header may hold `=`, and so may a name; a key and a number never do.
                let item = item.as_str()?;
                let pair =
                    if name == "column" { item.split_once('=') } else { item.rsplit_once('=') };
                pair.map(|(key, value)| (key.into(), value.into()))
            }
        };
        let read = |value: &Value| items(value).iter().map(pair).collect();
        Ok(self.take(name, "names, each with one value", read)?.unwrap_or_default())
    }

    /// A width, and perhaps a height.
    pub fn size(&mut self, name: &str) -> Result<Option<(u64, Option<u64>)>> {
        let sides = self.list(name)?;
        let side = |text: &str| whole(name, text).map(std::num::NonZeroU64::get);
        let wrong =
            || Fault::call(format!("`{name}` is no size"), "give one or two whole numbers from 1");
        let sides = sides.iter().flat_map(|sides| sides.split('x')).map(side);
        match sides.collect::<Result<Vec<_>>>().map_err(|_| wrong())?[..] {
            [] => Ok(None),
            [side] => Ok(Some((side, None))),
            [width, height] => Ok(Some((width, Some(height)))),
            _ => Err(wrong()),
        }
    }

    pub fn ranges(&mut self, name: &str) -> Result<Vec<(String, i64, i64)>> {
        let range = |(key, ends): (String, String)| {
            let (first, last) = ends.split_once("..").unwrap_or((&ends, &ends));
            Ok((key, whole(name, first)?, whole(name, last)?))
        };
        self.pairs(name)?.into_iter().map(range).collect()
    }

    pub fn limits(&mut self, mut budget: Budget) -> Result<Budget> {
        budget = self.whole("max_states")?.into_iter().fold(budget, Budget::max_states);
        budget = self.whole("max_work")?.into_iter().fold(budget, Budget::max_work);
        budget = self.whole("max_bytes")?.into_iter().fold(budget, Budget::max_bytes);
        Ok(self.whole("max_cells")?.into_iter().fold(budget, Budget::max_cells))
    }

    pub fn sheet(&mut self) -> Result<SheetOptions> {
        type Setter<T> = fn(SheetOptions, T) -> SheetOptions;
        type TextSetter = fn(SheetOptions, &str) -> SheetOptions;
        let mut sheet = SheetOptions::default();
        let texts: [(_, TextSetter); _] = [
            ("sheet", SheetOptions::sheet),
            ("mode", SheetOptions::mode),
            ("out_of", |sheet, out_of| sheet.out_of(out_of)),
            ("encoding", SheetOptions::encoding),
            ("layout", SheetOptions::layout),
        ];
        for (name, set) in texts {
            sheet = self.text(name)?.as_deref().into_iter().fold(sheet, set);
        }
        let rows: [(_, Setter<u64>); _] =
            [("header_row", SheetOptions::header_row), ("first_row", SheetOptions::first_row)];
        for (name, set) in rows {
            sheet = self.whole(name)?.into_iter().fold(sheet, set);
        }
        Ok(self.pairs("column")?.iter().fold(sheet, |all, (key, header)| all.column(key, header)))
    }

    /// Adds pairs to a list, in place of any of the same name.
    fn replace<T>(list: &mut Vec<(String, T)>, more: Vec<(String, T)>) {
        list.retain(|(name, _)| more.iter().all(|(other, _)| other != name));
        list.extend(more);
    }

    /// `choices`, with more of a scenario and of the variables to start from.
    pub fn scenario(&mut self, mut choices: Choices) -> Result<Choices> {
        Self::replace(&mut choices.set, self.pairs("set")?);
        let buffs = self.list("buffs")?;
        choices.buffs.retain(|buff| !buffs.contains(buff));
        choices.buffs.extend(buffs);
        Self::replace(&mut choices.pin, self.pairs("pin")?);
        choices.adjust.extend(self.pairs("adjust")?);
        Self::replace(&mut choices.at, self.pairs("at")?);
        Ok(choices)
    }

    /// The same, with all the memory. A call that is not about a table may also choose one.
    pub fn choices(&mut self, of_table: Option<&Choices>) -> Result<Choices> {
        let mut choices = self.scenario(of_table.cloned().unwrap_or_default())?;
        if of_table.is_none() {
            choices.table = self.text("table")?;
        }
        let since = self.pairs("since")?.into_iter();
        let since = since.map(|(outcome, rolls)| Ok((outcome, whole("since", &rolls)?)));
        Self::replace(&mut choices.since, since.collect::<Result<_>>()?);
        let save = self.text("player")?.map(|save| Save::read("of the player", save.as_bytes()));
        choices.state = save.transpose()?.or(choices.state);
        Ok(choices)
    }

    pub fn game_rules(&mut self) -> Result<GameRules> {
        let mut rules = GameRules::default();
        rules.board = self.size("board")?.map(|(width, height)| [width, height.unwrap_or(width)]);
        let stuck = self.word("stuck", &[("draw", false), ("loss", true), ("lose", true)])?;
        (rules.stuck_loses, rules.misere) = (stuck == Some(true), self.flag("misere")?);
        rules.set = self.pairs("set")?;
        Ok(rules)
    }
}

fn text(value: &Value) -> Option<String> {
    value.as_str().map(String::from)
}

fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}
