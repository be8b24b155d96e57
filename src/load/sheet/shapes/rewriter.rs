//! Writes the tables of another shape as a long sheet.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Shape;
use super::listing::OF_TABLES;
use crate::error::{Error, Result, brief};
use crate::load::sheet::body;
use crate::load::sheet::caption::Scale;
use crate::load::sheet::finder::HeaderFinder;
use crate::load::sheet::grid::{Grid, Kind, Piece, Quota, Row};
use crate::load::sheet::header::{Column, Header};
use crate::load::sheet::naming::Namer;
use crate::load::sheet::notes::Notes;
use crate::load::sheet::numbers::{is_number, narrow, rough};
use crate::load::sheet::spoiled::Spoiled;
use crate::load::sheet::values::{Key, is_dash};
use crate::load::sheet::words::is_total;
use crate::message::{Message, message, setting};
use crate::table::{Mode, TableDraft};

/// A table that is rolled several times keeps its rows in another, named so.
const ONE_PICK: &str = " (one pick)";

/// What numbers without a unit are, in a column of chances.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::load::sheet) enum Bare {
    Chances,
    Weights,
}

/// A long sheet with a column for each key, in their order.
pub(in crate::load::sheet) struct Rewritten {
    pub(in crate::load::sheet) grid: Grid,
    pub(in crate::load::sheet) header: Header,
    pub(in crate::load::sheet) bare: Bare,
    /// Whether an item that names a table rolls it.
    pub(in crate::load::sheet) is_linked: bool,
}

type Record<'a> = Vec<(Key, Piece<'a>)>;

pub(super) struct Rewriter<'a, 'b> {
    pub(super) grid: &'a Grid,
    pub(super) header: &'a Header,
    pub(super) notes: &'a mut Notes,
    pub(super) spoiled: &'a mut Spoiled<'b>,
    quota: &'a mut Quota,
    /// The sheet's name, for a table that has none.
    name: &'a str,
    long: Grid,
    /// The one column that all chances or weights go to, and its unit.
    share: Key,
    scale: Option<Scale>,
    /// By field, whether any cell holds it.
    is_used: Vec<bool>,
    /// The faults of records that are written.
    faults: Vec<(usize, Error)>,
    /// The row or the column of each table so far.
    names: FxHashMap<String, (usize, usize)>,
    /// The tables without entries. They go last, since the first table is the main one.
    empty: Vec<(String, Kind, (usize, usize))>,
    table: Open<'a>,
    /// How many tables have fractions that fit in 1, and how many pass it.
    within_one: usize,
    above_one: usize,
    /// The largest number without a unit.
    largest: f64,
}

/// The table that is being written.
#[derive(Default)]
struct Open<'a> {
    /// What is still to be written before its first entry, with the table's name.
    pending: Option<(String, Piece<'a>, Record<'a>)>,
    /// With negative `picks`, how many items it still gives.
    left: Option<u64>,
    total: f64,
    has_fraction: bool,
}

fn text_of<'a>(record: &Record<'a>, keys: &[Key]) -> Option<Piece<'a>> {
    let mut pieces = record.iter().filter(|(key, _)| keys.contains(key)).map(|&(_, piece)| piece);
    pieces.clone().find(|piece| !is_blank(piece.text)).or(pieces.next())
}

/// Whether a cell says that there is nothing, as exporters write that.
pub(super) fn is_blank(text: &str) -> bool {
    matches!(text, "" | "0" | "0.0") || is_dash(text)
}

impl<'a, 'b> Rewriter<'a, 'b> {
    pub(super) fn new(
        grid: &'a Grid,
        header: &'a Header,
        (name, first): (&'a str, Row<'a>),
        quota: &'a mut Quota,
        spoiled: &'a mut Spoiled<'b>,
        notes: &'a mut Notes,
    ) -> Self {
        let share = if header.has(Key::Weight as usize) { Key::Weight } else { Key::Chance };
        let scale = body::scale(grid, header, share, first, notes);
        let head = |column: &Option<Column>| {
            let column = column.as_ref().or(header.columns[share as usize].as_ref());
            (header.row.unwrap_or(0), column.map_or(0, |column| column.index))
        };
        let long = grid.rewritten(header.columns.iter().map(head).collect());
        Self {
            grid,
            header,
            notes,
            spoiled,
            quota,
            name,
            long,
            share,
            scale,
            is_used: vec![false; header.columns.len()],
            faults: vec![],
            names: FxHashMap::default(),
            empty: vec![],
            table: Open::default(),
            within_one: 0,
            above_one: 0,
            largest: 0.0,
        }
    }

    fn write(&mut self, record: &[(Key, Piece<'_>)]) -> Result<()> {
        let share = self.share;
        let column = |key| if matches!(key, Key::Chance | Key::Weight) { share } else { key };
        let mut cells: Vec<_> =
            record.iter().map(|&(key, it)| (column(key) as usize, it)).collect();
        cells.sort_by_key(|&(column, _)| column);
        if let Some(twice) = cells.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            return Err(Error::invalid(format!(
                "`{}` says again what `{}` says",
                brief(twice[1].1.text),
                brief(twice[0].1.text)
            ))
            .cure("leave out one of them")
            .at(&self.place(twice[1].1)));
        }
        cells.iter().for_each(|&(column, _)| self.is_used[column] = true);
        self.long.push_pieces(&cells, self.quota)
    }

    fn place(&self, piece: Piece<'_>) -> crate::place::Place {
        self.grid.place(piece.at.0, piece.at.1)
    }

    /// Writes a table of one row that is certain.
    fn write_certain(&mut self, name: Piece<'_>, row: &[(Key, Piece<'_>)]) -> Result<()> {
        let (mode, all) = (name.saying(Mode::PushOff.name()), name.saying("100%"));
        self.write(&[&[(Key::Table, name), (Key::Mode, mode), (Key::Chance, all)], row].concat())
    }

    /// Makes a table of each row, whose entries `add` gives.
    pub(super) fn each_row(
        &mut self,
        rows: &[Row<'a>],
        mut add: impl FnMut(Row<'a>, &mut Self) -> Result<()>,
    ) -> Result<()> {
        let header = self.header;
        let mut namer = Namer::new(header);
        let keys = OF_TABLES.into_iter().chain([Key::Picks, Key::NoDrop]);
        let keys: Vec<_> = keys.filter(|&key| header.has(key as usize)).collect();
        for &row in rows {
            let cell = Key::Table.of(header, row);
            if is_total(cell.text) {
                self.notes.skip(row, "total");
                continue;
            }
            if row.cells().count() == 1
                && !cell.is_empty()
                && (cell.is_wide || body::is_footnote(cell.text))
            {
                self.notes.skip(row, "remark");
                continue;
            }
            let is_named = namer.is_in(row);
            if !is_named && (rows.len() > 1 || header.has(Key::Table as usize)) {
                let error = Error::invalid("this row is a table, but has no name").cure(message![
                    "write one, or say which column has the names with `",
                    setting("column").to("table=HEADER"),
                    "`"
                ]);
                return Err(error.at(&row.place(cell.column)));
            }
            namer.advance(row);
            let joined = namer.joined(row)?;
            let name = Piece::of(row, cell.column);
            let text = joined.as_deref().or((!is_named).then_some(self.name));
            let name = text.map_or(name, |text| name.saying(text));
            let about = keys.iter().map(|&key| (key, Piece::of(row, key.of(header, row).column)));
            let about = about.filter(|(_, piece)| !piece.text.is_empty()).collect();
            self.table(name, about, |out| {
                out.spoiled.raise(row)?;
                add(row, out)
            })?;
        }
        Ok(())
    }

    /// Writes one table. `about` has what is said of it as a whole, and `add` gives its entries.
    pub(super) fn table(
        &mut self,
        name: Piece<'_>,
        about: Record<'a>,
        add: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let start = self.long.len();
        if let Err(error) = self.open(name, about).and_then(|()| add(self)) {
            let error = self.spoiled.tolerate(error)?;
            self.faults.push((self.long.len(), error));
            return self.write(&[(Key::Table, name), (Key::Chance, name.saying("0"))]);
        }
        let Open { total, has_fraction, .. } = self.table;
        // Shares that were rounded may pass 1 by a little.
        self.within_one += usize::from(has_fraction && total < 1.02);
        self.above_one += usize::from(total >= 1.02);
        if self.long.len() == start {
            self.empty.push((name.text.to_owned(), name.kind, name.at));
        } else if let Some(first) = self.names.insert(name.text.to_owned(), name.at) {
            let error = self.twice(name, first);
            self.faults.push((self.long.len() - 1, self.spoiled.tolerate(error)?));
        }
        Ok(())
    }

    fn twice(&self, name: Piece<'_>, (row, column): (usize, usize)) -> Error {
        let first = self.grid.place(row, column).cell().unwrap_or_default();
        Error::invalid(format!(
            "there are two tables `{}`, here and in cell {first}",
            brief(name.text)
        ))
        .cure(message![
            "rename one, or name tables by several columns, as in `",
            setting("column").to("table=monster+level"),
            "`"
        ])
        .at(&self.place(name))
    }

    fn open(&mut self, name: Piece<'_>, mut about: Record<'a>) -> Result<()> {
        let no_drop =
            about.iter().position(|(key, _)| *key == Key::NoDrop).map(|at| about.remove(at).1);
        let picks = text_of(&about, &[Key::Picks]);
        let times = picks.and_then(|picks| rough(picks.text));
        about.retain(|(key, piece)| {
            *key != Key::Picks || times != Some(1.0) && !is_dash(piece.text)
        });
        let mut left = None;
        if let Some((picks, times)) = picks.zip(times).filter(|&(_, times)| times < 0.0) {
            left = Some(self.whole(picks, -times)?);
            about.retain(|(key, _)| !matches!(key, Key::Picks | Key::Mode));
            about.push((Key::Mode, picks.saying(Mode::Independent.name())));
            self.notes.say("read negative picks as so many items, given in order, each as often as its number says");
        }
        let pending = Some((
            name.text.to_owned(),
            Piece { text: "", kind: name.kind, as_chance: None, at: name.at },
            about,
        ));
        self.table = Open { pending, left, ..Open::default() };
        match no_drop.filter(|piece| left.is_none() && !is_blank(piece.text)) {
            Some(share) => self.named_entry(vec![(Key::Chance, share)]),
            None => Ok(()),
        }
    }

    fn whole(&self, piece: Piece<'_>, value: f64) -> Result<u64> {
        if value >= 0.0 && value.fract() == 0.0 && !narrow(piece.text).contains(['%', ',']) {
            return Ok(value as u64);
        }
        Err(Error::invalid(format!(
            "negative picks count items, and `{}` is no whole number of them",
            brief(piece.text)
        ))
        .cure("write a whole number, or make the picks positive")
        .at(&self.place(piece)))
    }

    /// Writes what comes before a table's first entry.
    fn begin(&mut self) -> Result<()> {
        let Some((text, name, mut about)) = self.table.pending.take() else { return Ok(()) };
        let (name, inner) = (Piece { text: &text, ..name }, format!("{text}{ONE_PICK}"));
        let Some(at) = about.iter().position(|(key, _)| *key == Key::Picks) else {
            return self.write(&[&[(Key::Table, name)], &about[..]].concat());
        };
        let (picks, inner) = (about.remove(at).1, name.saying(&inner));
        // Two tables of one name are reported by that name, once the second is whole.
        let taken = self.names.insert(inner.text.to_owned(), name.at);
        if let Some(first) = taken.filter(|_| !self.names.contains_key(name.text)) {
            return Err(self.twice(inner, first));
        }
        self.write_certain(name, &[(Key::Then, inner), (Key::Count, picks)])?;
        if let Some(at) = about.iter().position(|(key, _)| *key == Key::Label) {
            self.write(&[about.remove(at)])?;
        }
        self.write(&[&[(Key::Table, inner)], &about[..]].concat())
    }

    /// Adds an entry whose item an exporter may have left empty, or written as 0 for none.
    pub(super) fn entry(&mut self, mut record: Record<'_>) -> Result<()> {
        let item = text_of(&record, &[Key::Outcome, Key::Then]);
        let (Some(item), Some(share)) = (item, text_of(&record, &[Key::Chance, Key::Weight]))
        else {
            return Ok(());
        };
        if is_blank(item.text) && (is_blank(share.text) || rough(share.text) == Some(0.0)) {
            return Ok(());
        }
        if item.text.is_empty() {
            return Err(Error::invalid(format!("the number {} has no item", brief(share.text)))
                .cure("write the item here, or 0 for nothing; or clear the number")
                .at(&self.place(item)));
        }
        if share.text.is_empty() || is_dash(share.text) {
            return Err(Error::invalid(format!("`{}` has no chance or weight", brief(item.text)))
                .cure("give it one, which may be 0, or clear the item")
                .at(&self.place(share)));
        }
        record.retain(|(key, piece)| *key != Key::Outcome || !is_blank(piece.text));
        self.named_entry(record)
    }

    /// Adds an entry as it stands.
    pub(super) fn named_entry(&mut self, mut record: Record<'_>) -> Result<()> {
        let is_share = |(key, _): &(Key, Piece<'_>)| matches!(key, Key::Chance | Key::Weight);
        let Some(at) = record.iter().position(is_share) else { return Ok(()) };
        let share = record[at].1;
        let value = rough(share.text);
        let Some(left) = self.table.left else {
            let value = value.filter(|_| !share.has_unit()).unwrap_or(0.0);
            self.table.total += value;
            self.largest = self.largest.max(value);
            self.table.has_fraction |= value.fract() != 0.0;
            self.begin()?;
            return self.write(&record);
        };
        // As Diablo II reads it: the numbers are counts, and nothing is left to chance.
        let times = self.whole(share, value.unwrap_or(-1.0))?.min(left);
        self.table.left = Some(left - times);
        if times == 0 {
            return Ok(());
        }
        self.begin()?;
        record[at].1 = share.saying("100%");
        let counts = [Key::Count, Key::CountMin, Key::CountMax];
        record.retain(|(_, piece)| !piece.text.is_empty());
        if text_of(&record, &counts).is_some() {
            return (0..times).try_for_each(|_| self.write(&record));
        }
        self.write(&[&record[..], &[(Key::Count, share.saying(&times.to_string()))]].concat())
    }

    pub(super) fn finish(mut self, shape: &Shape, finder: &HeaderFinder<'_>) -> Result<Rewritten> {
        let (grid, source) = (self.grid, self.header);
        for (text, kind, at) in std::mem::take(&mut self.empty) {
            let name = Piece { text: &text, kind, as_chance: None, at };
            match self.names.insert(text.clone(), at) {
                None => self.write_certain(name, &[])?,
                // A heading may have the name of a table below it.
                Some(_) if !is_number(&text) => {}
                Some(first) => {
                    self.faults
                        .push((self.long.len(), self.spoiled.tolerate(self.twice(name, first))?));
                    self.write(&[(Key::Table, name)])?;
                }
            }
            self.notes.say("read rows or columns without entries as tables that give nothing");
        }
        self.spoiled.replace_rows(self.faults);
        let is_matrix = matches!(shape, Shape::Matrix | Shape::MatrixByColumn);
        let is_chances = |(index, text): &&(usize, String)| {
            !source.is_read(*index) && finder.field_named(text) == Some(Key::Chance as usize)
        };
        if let Some((index, _)) = source.captions.iter().find(is_chances) {
            self.notes.say(format!(
                "the odds are those of a table once it is rolled: column {} is not part of them",
                source.label(grid, *index)
            ));
        }
        let mut header = Header::at(None, vec![]);
        for (field, own) in source.columns.iter().enumerate() {
            let caption = own.as_ref().map_or("", |column| &column.caption);
            let is_share = [Key::Chance as usize, Key::Weight as usize].contains(&field);
            let scale = self.scale.filter(|_| is_share);
            let is_read = self.is_used[field] || field == self.share as usize;
            header.columns.push(is_read.then(|| Column::new(field, caption, scale, 1)));
            header.captions.extend(own.as_ref().map(|_| (field, caption.to_owned())));
        }
        let is_probable = match shape {
            Shape::Packed(packing) => {
                packing.fields.as_ref().is_some_and(|it| it.contains(&Key::Chance))
            }
            _ => true,
        };
        let is_chances = self.scale.is_some()
            || finder.options.out_of.is_some()
            || is_probable && self.within_one > self.above_one
            // The header says that they are chances, and each could be one.
            || is_probable && !is_matrix && self.within_one > 0 && self.largest <= 1.0;
        let bare = if is_chances { Bare::Chances } else { Bare::Weights };
        let is_linked = !is_matrix
            && finder.chosen(Key::Then as usize).is_none()
            && !source.has(Key::Then as usize);
        Ok(Rewritten { grid: self.long, header, bare, is_linked })
    }
}

/// Makes a `then` of each item in the `linked` tables that names another, even a `spoiled` one.
pub(in crate::load::sheet) fn link(
    tables: &mut [TableDraft],
    linked: &[usize],
    spoiled: &[(String, Error)],
    file: &str,
) -> Option<Message> {
    let names = linked.iter().map(|&table| &tables[table].name.text);
    let names: FxHashSet<String> =
        names.chain(spoiled.iter().map(|(name, _)| name)).cloned().collect();
    let mut first = None;
    for &table in linked {
        let TableDraft { name, rows, .. } = &mut tables[table];
        let own = name.text.strip_suffix(ONE_PICK).unwrap_or(&name.text);
        for row in rows.iter_mut().filter(|row| row.then.is_none()) {
            row.then = row.outcome.take_if(|item| item.text != own && names.contains(&item.text));
            first = first.or_else(|| row.then.as_ref().map(|then| brief(&then.text)));
        }
    }
    Some(message![
        format!(
            "{file}: an item that names another row, as `{}` does, rolls that table; `",
            first?
        ),
        setting("column").to("then="),
        "` keeps it an item"
    ])
}
