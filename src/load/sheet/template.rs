//! The rows of a `*_loot_template` of TrinityCore or AzerothCore, known by their header.

use std::path::Path;

use rustc_hash::FxHashSet;

use super::faults;
use super::filter::RowFilter;
use super::finder::HeaderFinder;
use super::grid::{Grid, Kind, Row};
use super::header::{Field, Header, Schema};
use super::notes::Notes;
use super::numbers::{Numeral, whole};
use super::words::{fold, is_among};
use crate::error::{Error, Result, brief};
use crate::load::sheet_options::SheetOptions;
use crate::load::trinity::{Gives, Loot, REFERENCES, Templates};
use crate::message::{Message, message, setting};
use crate::number::Ratio;
use crate::table::Written;

#[derive(Clone, Copy)]
enum Key {
    Entry,
    Item,
    Chance,
    /// An old column, in which a minus marks a quest's row.
    ChanceOrQuest,
    Group,
    Min,
    Max,
    /// An old column, in which a minus marks a reference.
    MinOrReference,
    Reference,
    /// TrinityCore's later column, which says what `Item` is the id of.
    ItemType,
    Quest,
    Modes,
}

const SCHEMA: Schema = Schema {
    fields: &[
        Field { key: "Entry", names: &["entry"] },
        Field { key: "Item", names: &["item"] },
        Field { key: "Chance", names: &["chance"] },
        Field { key: "ChanceOrQuestChance", names: &["chanceorquestchance"] },
        Field { key: "GroupId", names: &["groupid"] },
        Field { key: "MinCount", names: &["mincount"] },
        Field { key: "MaxCount", names: &["maxcount"] },
        Field { key: "mincountOrRef", names: &["mincountorref"] },
        Field { key: "Reference", names: &["reference"] },
        Field { key: "ItemType", names: &["itemtype"] },
        Field { key: "QuestRequired", names: &["questrequired"] },
        Field { key: "LootMode", names: &["lootmode"] },
    ],
    needs: &[
        &[Key::Entry as usize],
        &[Key::Item as usize],
        &[Key::Chance as usize, Key::ChanceOrQuest as usize],
    ],
};

/// Whether a sheet is more like a template than a designer's own would be by chance.
fn is_template(header: &Header, grid: &Grid) -> bool {
    use Key::*;
    let count =
        |keys: &[Key]| keys.iter().filter(|&&key| header.columns[key as usize].is_some()).count();
    let has_several = count(&[Group, Reference, Quest, Modes]) >= 2;
    if count(&[ChanceOrQuest, MinOrReference]) > 0 || has_several && count(&[Quest, Modes]) > 0 {
        return true;
    }
    // An ordinary sheet may have these columns too, with `Entry` for a row's own id and `GroupId`
    // for its table. In a template, rows share an entry or stand outside any group.
    let is_ordinary = |(_, text): &(usize, String)| is_among(&fold(text), "table mode weight");
    let mut entries = FxHashSet::default();
    let is_telling = |row| {
        let [entry, item, group] =
            [Entry, Item, Group].map(|key| whole(header.cell(row, key as usize).text).ok());
        entry.is_some_and(|entry| !entries.insert(entry) || item.is_some() && group == Some(0))
    };
    (has_several || count(&[Group, Min, Max]) == 3)
        && !header.captions.iter().any(is_ordinary)
        && grid.rows().any(is_telling)
}

/// The kind in a name such as `creature_loot_template`.
fn kind_in(name: &str) -> Option<String> {
    let name = name.to_lowercase();
    let before = name.split_once("loot").map_or("", |(before, _)| before);
    let kind = before.rsplit(|c: char| !c.is_alphabetic()).find(|word| !word.is_empty());
    // What follows a kind is a remark, as in `creature_loot_with_references`.
    let is_reference = if kind.is_some() { before } else { &name }.contains(REFERENCES);
    if is_reference { Some(REFERENCES) } else { kind }.map(str::to_owned)
}

/// Adds a file's rows to `templates`, if it has any such sheet. Options that name columns say that
/// it is an ordinary one.
pub(super) fn read(
    name: &str,
    grids: &[Grid],
    options: &SheetOptions,
    templates: &mut Templates,
    notes: &mut Vec<Message>,
) -> Result<bool> {
    if !options.columns.is_empty() {
        return Ok(false);
    }
    let finder = HeaderFinder::new(&SCHEMA, options)?;
    let headers: Vec<_> = grids
        .iter()
        .map(|grid| finder.find(grid).ok().filter(|header| is_template(header, grid)))
        .collect();
    let found = headers.iter().flatten().count();
    if found == 0 {
        return Ok(false);
    }
    if options.mode.is_some() || options.out_of.as_ref().is_some_and(|whole| whole != "100") {
        return Err(Error::invalid(format!(
            "`{name}` is a loot template, whose modes and unit are the server's"
        ))
        .cure(message!["leave out `", setting("mode"), "` and `", setting("out_of"), "`"]));
    }
    let stem = Path::new(name).file_stem().unwrap_or_default().to_string_lossy();
    for (grid, header) in grids.iter().zip(&headers) {
        let Some(header) = header else {
            let note = format!("{}: skipped, since it is no loot template", grid.title());
            notes.extend((grid.len() > 0).then(|| note.into()));
            continue;
        };
        header.refuse_rivals(&SCHEMA, grid)?;
        let own = grid.name.as_deref();
        let kind = own.and_then(kind_in).or_else(|| kind_in(&stem).filter(|_| found == 1));
        let kind = kind.unwrap_or_else(|| own.filter(|_| found > 1).unwrap_or(&stem).to_owned());
        let (mut remarks, mut filter) =
            (Notes::of(header, &SCHEMA, grid), RowFilter::new(&finder, header));
        remarks.say("read as a loot template of TrinityCore or AzerothCore");
        for row in grid.rows() {
            if !filter.admits(row, grid, &mut remarks)? {
                continue;
            }
            if header.is_blank(row) || header.is_repeated_by(row) {
                remarks.skip(row, "no data");
                continue;
            }
            filter.is_leading = false;
            let cells = Cells { row, header };
            let entry = cells.natural(Key::Entry)?.ok_or_else(|| cells.lacks(Key::Entry))?;
            let entry = templates.entry(&kind, entry, &row.place(cells.column(Key::Entry)));
            match cells.loot() {
                Ok(Ok(loot)) => entry.rows.push(loot),
                Ok(Err(reason)) => remarks.skip(row, reason),
                Err(fault) => entry.fault = entry.fault.take().or(Some(fault)),
            }
        }
        remarks.finish(grid, header, notes);
    }
    if templates.is_empty() {
        return Err(Error::invalid(format!("`{name}` has no rows of data below the header"))
            .cure("export the template again, with its rows"));
    }
    Ok(true)
}

struct Cells<'a> {
    row: Row<'a>,
    header: &'a Header,
}

impl<'a> Cells<'a> {
    fn column(&self, key: Key) -> usize {
        self.header.cell(self.row, key as usize).column
    }

    fn at(&self, key: Key, error: Error) -> Error {
        error.at(&self.row.place(self.column(key)))
    }

    fn lacks(&self, key: Key) -> Error {
        let name = SCHEMA.fields[key as usize].key;
        self.at(key, Error::invalid(format!("this row has no `{name}`")).cure("fill it in"))
    }

    fn text(&self, key: Key) -> Result<Option<&'a str>> {
        let cell = self.header.cell(self.row, key as usize);
        let is_plain =
            cell.kind == Kind::Text && cell.text.bytes().all(|byte| byte.is_ascii_digit());
        let text = if is_plain { cell.text } else { faults::formula(self.row, cell)? };
        Ok(Some(text).filter(|text| !matches!(*text, "" | "NULL" | "\\N")))
    }

    fn natural(&self, key: Key) -> Result<Option<u64>> {
        self.text(key)?.map(|text| whole(text).map_err(|error| self.at(key, error))).transpose()
    }

    /// A whole number, and whether it has a minus.
    fn signed(&self, key: Key) -> Result<Option<(u64, bool)>> {
        let Some(text) = self.text(key)? else { return Ok(None) };
        let digits = text.strip_prefix(['-', '−']);
        let number = whole(digits.unwrap_or(text)).map_err(|error| self.at(key, error))?;
        Ok(Some((number, digits.is_some() && number > 0)))
    }

    /// The chance as a probability, and as a percentage without its sign.
    fn chance(&self, key: Key) -> Result<(Ratio, Written)> {
        let text = self.text(key)?.ok_or_else(|| self.lacks(key))?;
        let shown = self.row.as_chance(self.column(key)).map(|it| it.applied_to(text));
        let shown = shown.transpose().map_err(|error| self.at(key, error))?;
        let text = shown.as_deref().unwrap_or(text);
        // No percentage has thousands, so any one mark is a decimal mark.
        let read = Numeral::read(text).and_then(|numeral| {
            let mut written = numeral.written(numeral.doubtful_mark().unwrap_or('.'));
            if !written.contains(['%', '‰', '‱', '/']) {
                written.push('%');
            }
            Some((written.parse::<Ratio>().ok()?, written))
        });
        let (chance, written) = read.ok_or_else(|| {
            let error = Error::invalid(format!("the chance `{}` is not a number", brief(text)));
            self.at(key, error.cure("give a percentage, such as 12.5"))
        })?;
        let written =
            if chance.abs() > Ratio::ONE { "100%" } else { written.trim_start_matches('-') };
        Ok((chance, Written::at(written, self.row.place(self.column(key)))))
    }

    /// The row, or why a server would skip it.
    fn loot(&self) -> Result<Result<Loot, &'static str>> {
        let is_old = self.header.has(Key::ChanceOrQuest as usize);
        let (chance, written) =
            self.chance(if is_old { Key::ChanceOrQuest } else { Key::Chance })?;
        let needs_quest = match self.text(Key::Quest)? {
            None => is_old && chance.is_negative(),
            Some("0") => false,
            Some(text) if matches!(&*fold(text), "true" | "false") => fold(text) == "true",
            Some(_) => self.natural(Key::Quest)? != Some(0),
        };
        let chance = if is_old { chance.abs() } else { chance };
        let (least, is_reference) = match self.signed(Key::MinOrReference)? {
            Some(old) => old,
            None => (self.natural(Key::Min)?.unwrap_or(1), false),
        };
        let item = || self.natural(Key::Item)?.ok_or_else(|| self.lacks(Key::Item));
        let gives = match (self.signed(Key::Reference)?, self.natural(Key::ItemType)?.unwrap_or(0))
        {
            _ if is_reference => Gives::Reference { entry: least, is_member: false },
            (Some((entry @ 1.., is_member)), _) => Gives::Reference { entry, is_member },
            (_, 0) => Gives::Item(match self.text(Key::Item)? {
                // A query may have put names in the place of ids.
                Some(name) if Numeral::read(name).is_none() => name.into(),
                _ => item()?.to_string(),
            }),
            (_, 1) => Gives::Reference { entry: item()?, is_member: false },
            (_, 2) => Gives::Item(format!("currency:{}", item()?)),
            (_, 3) => Gives::Item(format!("quest:{}", item()?)),
            _ => return Ok(Err("an `ItemType` that a server does not know")),
        };
        let is_item = matches!(gives, Gives::Item(_));
        let most = self.natural(Key::Max)?.unwrap_or(if is_item { least } else { 1 });
        let group = self.natural(Key::Group)?.unwrap_or(0);
        // The servers hold it in 16 bits.
        let modes = self.natural(Key::Modes)?.unwrap_or(1) as u16;
        let flaws = [
            (least == 0, "a `MinCount` of 0, which a server skips"),
            (is_item && most < least, "`MaxCount` below `MinCount`, which a server skips"),
            (chance.is_zero() && group == 0, "chance 0 outside a group, which a server skips"),
            (chance.is_negative(), "a chance below 0, which a server skips"),
            (
                is_item && !chance.is_zero() && chance < Ratio::new(1, 100_000_000),
                "a chance below 0.000001, which a server skips",
            ),
            (
                modes == 0,
                "`LootMode` 0, which TrinityCore never drops, though AzerothCore takes it for 1",
            ),
        ];
        if let Some((_, reason)) = flaws.into_iter().find(|(has_it, _)| *has_it) {
            return Ok(Err(reason));
        }
        let (chance, place) =
            ((!chance.is_zero()).then_some(written), self.row.place(self.column(Key::Item)));
        Ok(Ok(Loot { gives, chance, needs_quest, modes, group, counts: [least, most], place }))
    }
}
