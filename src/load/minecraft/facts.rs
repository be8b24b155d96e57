//! Conditions on the world, as tests of stats.
//!
//! Each value that a predicate tests is a stat, named by the keys that lead to it. So
//! `{"flags": {"is_on_fire": true}}` is `is_on_fire`, and `{"size": {"min": 2}}` is `size >= 2`.

use super::Reader;
use super::json::{Json, Value, plain};
use super::term::Term;
use crate::error::{Result, brief};

/// Keys that only lead to what is tested.
const STEPS: [&str; 9] = [
    "predicate",
    "predicates",
    "properties",
    "components",
    "flags",
    "type_specific",
    "items",
    "item",
    "state",
];

impl Reader<'_> {
    pub(super) fn about_the_world(&mut self, kind: &str, json: &Json) -> Result<Term> {
        let entity = json.get("entity").map(Json::text).transpose()?.filter(|&who| who != "this");
        let mut path: Vec<String> = entity.into_iter().map(str::to_owned).collect();
        let mut is_known = true;
        match kind {
            "block_state_property" | "match_block" => {
                let state = json.get("properties").or(json.get("state"));
                return self.block_state(state.map_or(&[], Json::entries));
            }
            "entity_properties" | "weather_check" => {}
            "match_tool" => path.push("tool".into()),
            "damage_source_properties" => path.push("damage".into()),
            "location_check" => {
                path.push("location".into());
                for axis in ["offsetX", "offsetY", "offsetZ"] {
                    let offset = json.whole_or(axis, 0)?;
                    let side = if offset.is_negative() { "minus" } else { "plus" };
                    let step = format!("{}_{side}_{}", &axis[6..], offset.abs());
                    path.extend((!offset.is_zero()).then_some(step));
                }
            }
            _ => is_known = false,
        }
        let is_tested = |key: &str| {
            !["condition", "type", "entity"].contains(&key) && !key.starts_with("offset")
        };
        let tested: Vec<_> = json.entries().iter().filter(|(key, _)| is_tested(key)).collect();
        if !is_known {
            self.remark(format!(
                "the condition `{}` is not known, so stats say whether it holds",
                brief(kind)
            ));
            if tested.is_empty() {
                return Ok(self.stat(&[kind], 0));
            }
            path.push(kind.into());
        }
        tested.into_iter().try_fold(Term::TRUE, |all, (key, value)| {
            all.and(&self.fact(&mut path, key, value)?).checked(&json.place)
        })
    }

    /// A block starts in the first state that its table asks about, such as ripe, or the lower half
    /// of a door, unless that state only adds to what it drops.
    fn block_state(&mut self, properties: &[(String, Json)]) -> Result<Term> {
        properties.iter().try_fold(Term::TRUE, |all, (property, json)| {
            let is_first = self.pack.properties.insert(property.clone());
            let is_taken = is_first && (!self.is_in_function || property == "age");
            let mut test = |sign, json: &Json| {
                let text = match &json.value {
                    Value::Text(text) | Value::Number(text) => text.clone(),
                    Value::Truth(truth) => truth.to_string(),
                    _ => return Err(json.mismatch("a block's state")),
                };
                Ok(match (text.parse::<i64>(), text.parse::<bool>()) {
                    (Ok(number), _) => {
                        let stat = self.stat(&[property], if is_taken { number } else { 0 });
                        stat.compared(sign, &number.into())
                    }
                    (_, Ok(true)) => self.stat(&[property], 0),
                    (_, Ok(false)) => self.stat(&[property], 0).not(),
                    _ => self.one_of(property, &text, is_taken),
                })
            };
            let mut all = all;
            let exact = json.entries().is_empty().then_some(json);
            for (sign, end) in [("==", exact), (">=", json.get("min")), ("<=", json.get("max"))] {
                all = all.and(&end.map_or(Ok(Term::TRUE), |end| test(sign, end))?);
            }
            all.checked(&json.place)
        })
    }

    fn fact(&mut self, path: &mut Vec<String>, key: &str, json: &Json) -> Result<Term> {
        // Keys have gained namespaces and folders, as in `minecraft:type_specific/raider`.
        let key = match plain(key) {
            "entity_type" => "type",
            key if key.starts_with("type_specific") => "type_specific",
            key => key.rsplit('/').next().unwrap_or_default(),
        };
        if key == "enchantments" {
            return json.items().iter().try_fold(Term::TRUE, |all, enchantment| {
                all.and(&self.enchanted(path, enchantment)?).checked(&json.place)
            });
        }
        let is_step = STEPS.contains(&key);
        path.extend((!is_step).then(|| key.to_owned()));
        let holds = self.test(path, json, key == "type_specific");
        path.truncate(path.len() - usize::from(!is_step));
        holds
    }

    /// In `is_specific` predicates, `type` only says which keys may follow.
    fn test(&mut self, path: &mut Vec<String>, json: &Json, is_specific: bool) -> Result<Term> {
        Ok(match &json.value {
            Value::Null => Term::TRUE,
            Value::Truth(true) => self.named(path, None),
            Value::Truth(false) => self.named(path, None).not(),
            Value::Text(text) => self.named(path, Some(text)),
            Value::Number(_) => within(&self.named(path, None), json)?,
            Value::Object(_) if json.get("min").or(json.get("max")).is_some() => {
                within(&self.named(path, None), json)?
            }
            Value::Object(_) if json.get("expected").is_some() => {
                let tagged = self.named(
                    &path[..path.len().saturating_sub(1)],
                    Some(json.need(&["id"])?.text()?),
                );
                if json.is("expected")? { tagged } else { tagged.not() }
            }
            Value::Object(entries) => {
                let mut tested = entries.iter().filter(|(key, _)| !is_specific || key != "type");
                tested.try_fold(Term::TRUE, |all, (key, value)| {
                    all.and(&self.fact(path, key, value)?).checked(&json.place)
                })?
            }
            // A list of names has the ones that match, and a list of predicates those that must.
            Value::List(items) => {
                let mut tests = items.iter().map(|item| self.test(path, item, false));
                let is_choice = items.iter().any(|item| matches!(item.value, Value::Text(_)));
                tests.try_fold(Term::from(i64::from(!is_choice)), |all, test| {
                    (if is_choice { all.or(&test?) } else { all.and(&test?) }).checked(&json.place)
                })?
            }
        })
    }

    /// Whether a property has this value, which rules out its others.
    fn one_of(&mut self, property: &str, value: &str, is_usual: bool) -> Term {
        let name = self.stat_named(&[property, value], is_usual.into());
        self.pack.values.insert(name.clone(), property.into());
        Term::stat(&name, false)
    }

    fn named(&mut self, path: &[String], last: Option<&str>) -> Term {
        let last = last.map(|id| plain(id.trim_start_matches('#')));
        let words: Vec<&str> = path.iter().map(String::as_str).chain(last).collect();
        let is_usual = match words[..] {
            ["in_open_water" | "size"] => true,
            [kind @ ("variant" | "color"), value] => {
                let is_first = self.pack.properties.insert(kind.into());
                return self.one_of(kind, value, is_first);
            }
            // A block asks about its neighbour to find its own other half.
            ["location", step, ..] => step.starts_with(['X', 'Y', 'Z']),
            _ => false,
        };
        self.stat(&words, is_usual.into())
    }

    /// The tool's enchantments go by their bare names, as in the functions that read them.
    fn enchanted(&mut self, path: &[String], json: &Json) -> Result<Term> {
        let holder = if path == ["tool"] { &[] } else { path };
        let names = json.get("enchantments").or(json.get("enchantment"));
        let Some(names) = names else { return Ok(self.named(path, Some("enchanted"))) };
        names.items().iter().try_fold(Term::FALSE, |any, name| {
            let level = self.named(holder, Some(name.text()?));
            let has_it = level.compared(">=", &Term::TRUE);
            let fits = json.get("levels").map_or(Ok(Term::TRUE), |range| within(&level, range))?;
            any.or(&if fits == has_it { fits } else { has_it.and(&fits) }).checked(&json.place)
        })
    }
}

/// Whether a value is a number, or is from `min` to `max`.
fn within(value: &Term, range: &Json) -> Result<Term> {
    let exact = (!matches!(range.value, Value::Object(_))).then_some(range);
    let ends = [("==", exact), (">=", range.get("min")), ("<=", range.get("max"))];
    ends.into_iter().try_fold(Term::TRUE, |all, (sign, end)| {
        let Some(end) = end else { return Ok(all) };
        Ok(all.and(&value.compared(sign, &end.number()?.into())))
    })
}
