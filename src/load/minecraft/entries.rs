//! A pool's entries: what each gives, and the cases in which it is on offer.

use super::Reader;
use super::functions::{Changes, Stack};
use super::json::{Json, Value, plain};
use super::offers::{Case, Choice, Composite, combined};
use super::pack::Registry;
use super::term::Term;
use crate::error::{Error, Result, brief};
use crate::load::world::row;
use crate::place::Place;
use crate::table::{Mode, RowDraft, Written};

const KINDS: [&str; 9] =
    ["item", "tag", "loot_table", "empty", "dynamic", "slots", "alternatives", "group", "sequence"];
const KEYS: &str = "type name value items children weight quality expand conditions condition \
                    functions modifier slot_source entryName";

/// A pool, as its entries are read.
pub(super) struct Pool<'a> {
    /// The table's name, which those of its helpers start with.
    pub(super) owner: &'a str,
    pub(super) has_one_entry: bool,
    pub(super) choices: Vec<Choice>,
}

impl Reader<'_> {
    pub(super) fn entry(
        &mut self,
        json: &Json,
        outer: &Changes,
        pool: &mut Pool<'_>,
    ) -> Result<Vec<Case>> {
        self.deeper(&json.place, |reader| {
            let kind = json.need(&["type"])?;
            reader.note_other_keys(json, KEYS);
            let condition = reader.conditions_of(json)?;
            let composite = match plain(kind.text()?) {
                "alternatives" => Composite::Alternatives,
                "sequence" => Composite::Sequence,
                "group" => Composite::Group,
                _ => {
                    return Ok(Case::under(
                        vec![reader.single(kind, json, outer, pool)?],
                        &condition,
                    ));
                }
            };
            let changes = reader.changes_if_new(json, outer, "an entry with children")?;
            let children = json.get("children").map_or(&[][..], Json::items).iter();
            let children = children.map(|child| reader.entry(child, &changes, pool));
            let children = children.collect::<Result<_>>()?;
            Ok(Case::under(combined(reader, composite, children, &json.place)?, &condition))
        })
    }

    /// For entries whose `functions` the game ignores, though it applies their later `modifier`.
    fn changes_if_new(&mut self, json: &Json, outer: &Changes, what: &str) -> Result<Changes> {
        if json.get("functions").is_some_and(|functions| !functions.items().is_empty()) {
            self.leave_out(format!("the `functions` of {what}, as the game does"));
        }
        self.changes_under(&["modifier"], json, outer)
    }

    /// An entry without children.
    fn single(
        &mut self,
        kind: &Json,
        json: &Json,
        outer: &Changes,
        pool: &mut Pool<'_>,
    ) -> Result<Case> {
        let (place, owner) = (&json.place, pool.owner);
        let (kind_place, kind) = (&kind.place, plain(kind.text()?));
        let is_expanded = json.is("expand")? && matches!(kind, "tag" | "loot_table");
        let changes = match is_expanded && kind == "tag" {
            true => self.changes_if_new(json, outer, "a tag that is expanded")?,
            false => self.changes_of(json, outer)?,
        };
        let mut rows = match kind {
            "empty" => vec![row(place)],
            "item" => vec![self.item(json.need(&["name"])?.text()?, &changes, owner, place)?],
            "tag" => {
                let items = self.tagged(json, is_expanded && !pool.has_one_entry)?;
                let rows = items.iter().map(|item| self.item(item, &changes, owner, place));
                rows.collect::<Result<_>>()?
            }
            "loot_table" => {
                let tables = json.need(&["value", "name"])?.items().iter();
                let rows = tables.map(|table| {
                    let name = self.nested(table, &changes, owner)?;
                    Ok(RowDraft {
                        then: Some(Written::at(name, table.place.clone())),
                        ..row(place)
                    })
                });
                rows.collect::<Result<_>>()?
            }
            "dynamic" | "slots" => {
                self.leave_out(format!("what `{kind}` entries give"));
                vec![row(place)]
            }
            _ => {
                let message = format!("there is no kind of entry `{}`", brief(kind));
                return Err(Error::unknown(message, kind, KINDS).at(kind_place));
            }
        };
        if !is_expanded && rows.len() != 1 {
            rows.iter_mut().for_each(|row| row.chance = Some(Written::at("1", place.clone())));
            rows = vec![self.helper(owner, "all", Mode::Independent, rows, place)?];
        }
        let (weight, quality) = (json.whole_or("weight", 1)?, json.whole_or("quality", 0)?);
        let weight = Term::from(weight).plus(&Term::from(quality).times(&self.luck())).floor();
        let first = pool.choices.len();
        if weight.most(&Term::FALSE) != Term::FALSE {
            pool.choices.extend(rows.into_iter().map(|row| Choice { weight: weight.clone(), row }));
        }
        Ok(Case::offering(first..pool.choices.len()))
    }

    /// The items of a `tag` entry. A tag that is not found stands for them, unless their number
    /// `matters` to the other entries.
    fn tagged(&mut self, json: &Json, matters: bool) -> Result<Vec<String>> {
        let (names, mut items) = (json.need(&["items", "name"])?, Vec::new());
        for name in names.items() {
            let id = name.text()?;
            if json.get("items").is_some() && !id.starts_with('#') {
                items.push(id.into());
            } else if !self.add_tag(name, &mut items)? {
                if matters {
                    return Err(self.missing(Registry::Tags, name));
                }
                let tag = format!("#{}", id.trim_start_matches('#'));
                self.remark(format!(
                    "found no tag `{}`, so that outcome stands for its items",
                    brief(&tag)
                ));
                items.push(tag);
            }
        }
        let mut seen = rustc_hash::FxHashSet::default();
        items.retain(|item| seen.insert(plain(item).to_owned()));
        Ok(items)
    }

    /// Says whether the tag was found.
    fn add_tag(&mut self, name: &Json, items: &mut Vec<String>) -> Result<bool> {
        let found = self.within(Registry::Tags, name, |reader, file| {
            for value in reader.contents(file)?.need(&["values"])?.items() {
                let id =
                    if let Value::Object(_) = value.value { value.need(&["id"])? } else { value };
                reader.spend(Self::STEP, &id.place)?;
                if !id.text()?.starts_with('#') {
                    items.push(id.text()?.into());
                } else if !reader.add_tag(id, items)?
                    && (value.get("required").is_none() || value.is("required")?)
                {
                    return Err(reader.missing(Registry::Tags, id));
                }
            }
            Ok(())
        });
        Ok(found?.is_some())
    }

    /// The row that gives a stack of an item.
    fn item(
        &mut self,
        id: &str,
        changes: &Changes,
        owner: &str,
        place: &Place,
    ) -> Result<RowDraft> {
        let Stack { item, count, decays } = self.stack(id, changes, place)?;
        if plain(&item) == "air" {
            return Ok(row(place));
        }
        let written = |term: &Term| Some(Written::at(term.to_string(), place.clone()));
        // `stone` and `minecraft:stone` are one item, which goes by the spelling that came first.
        let item = self.pack.spellings.entry(plain(&item).into()).or_insert(item).clone();
        let one = RowDraft { outcome: Some(Written::at(item, place.clone())), ..row(place) };
        let count = if count.number().is_some() { count.most(&Term::FALSE) } else { count };
        let count = written(&count).filter(|_| count != Term::TRUE).map(Box::new);
        let whole = RowDraft { count: count.clone(), ..one.clone() };
        if decays == 0 {
            return Ok(whole);
        }
        let survival = self.survival();
        let survives =
            (0..decays).try_fold(Term::TRUE, |all, _| all.times(&survival).checked(place))?;
        let survivor = vec![RowDraft { chance: written(&survives), ..one }];
        let each = self.helper(owner, "survivor", Mode::PushOff, survivor, place)?;
        if count.is_none() {
            return Ok(each);
        }
        let is_safe = self.stat(&["explosion_radius"], 0).compared("<=", &Term::TRUE);
        let when = |term: &Term| written(term).map(Box::new);
        let rows = vec![
            RowDraft { chance: written(&Term::TRUE), when: when(&is_safe), ..whole },
            RowDraft { chance: written(&Term::TRUE), when: when(&is_safe.not()), count, ..each },
        ];
        self.helper(owner, "stack", Mode::PushOff, rows, place)
    }
}
