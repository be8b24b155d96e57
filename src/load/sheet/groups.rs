//! Which table each row of a sheet belongs to.

use rustc_hash::FxHashMap;

use super::body::share;
use super::grid::Row;
use super::naming::Namer;
use super::notes::Notes;
use super::numbers::narrow;
use super::spoiled::Spoiled;
use super::totals::Totals;
use super::values::{Key, Values, mode_named};
use super::words::{fold, is_among};
use crate::error::{Error, Result, brief};
use crate::table::{TableDraft, Written};

/// A table, and the rows of the sheet that are still to be read into it.
pub(super) struct Group<'a> {
    pub(super) table: TableDraft,
    pub(super) rows: Vec<Row<'a>>,
    /// Each `out_of`, and the first of `rows` that it is for.
    pub(super) wholes: Vec<(usize, Written)>,
    /// What the first cell of `no_repeats` says, which may be that rows do repeat.
    no_repeats: Option<Option<String>>,
}

impl<'a> Group<'a> {
    fn new(name: Written) -> Self {
        let table = TableDraft { name, ..TableDraft::default() };
        Self { table, rows: vec![], wholes: vec![], no_repeats: None }
    }

    fn add(&mut self, row: Row<'a>, values: &Values<'a>, notes: &mut Notes) -> Result<()> {
        if let Some(mut mode) = values.name(row, Key::Mode)? {
            mode.text = mode_named(&mode.text).to_owned();
            let first = self.table.mode.get_or_insert_with(|| mode.clone());
            if first.text != mode.text {
                let [table, first, second] =
                    [&self.table.name.text, &first.text, &mode.text].map(brief);
                return Err(Error::invalid(format!(
                    "table `{table}` has two modes, `{first}` and `{second}`"
                ))
                .cure("give it one, or put these rows in another table")
                .at(&mode.place));
            }
        }
        if let Some(whole) = values.formula(row, Key::OutOf, notes)?
            && self.wholes.last().is_none_or(|(_, last)| last.text != whole.text)
        {
            self.wholes.push((self.rows.len(), whole));
        }
        if let Some(mut within) = values.word(row, Key::NoRepeats)? {
            within.text = within.text.to_lowercase();
            let is_off = is_among(&fold(&within.text), "none no false 0");
            let own = (!is_off).then(|| within.text.clone());
            if *self.no_repeats.get_or_insert_with(|| own.clone()) != own {
                return Err(Error::invalid(format!(
                    "table `{}` has two kinds of `no_repeats`",
                    brief(&self.table.name.text)
                ))
                .cure("give it one, or put these rows in another table")
                .at(&within.place));
            }
            self.table.no_repeats =
                self.table.no_repeats.take().or(Some(within).filter(|_| !is_off));
        }
        if Key::OF_ROWS.into_iter().any(|key| !values.cell(row, key).is_empty()) {
            self.rows.push(row);
        } else {
            if let Ok(Some(_)) = values.word(row, Key::Do) {
                notes.ignore_steps(row);
            }
            self.table.label = values.word(row, Key::Label)?.or(self.table.label.take());
            self.table.was.extend(values.names(row, Key::Was)?);
            self.table.allow.extend(values.names(row, Key::Allow)?);
        }
        Ok(())
    }
}

/// Two names that differ only by this are more likely a slip than two tables.
fn spelling(name: &str) -> String {
    narrow(name).trim_end_matches('.').to_lowercase()
}

/// Sorts `rows` into tables and drops the totals. Without a `table` column they are one, `name`.
pub(super) fn groups<'a>(
    rows: &[Row<'a>],
    name: &str,
    values: &Values<'a>,
    spoiled: &mut Spoiled<'_>,
    notes: &mut Notes,
) -> Result<Vec<Group<'a>>> {
    let mut namer = Namer::new(values.header);
    let has_names = rows.iter().any(|&row| namer.is_in(row));
    let mut groups = Vec::<Group<'a>>::new();
    let mut current = None::<usize>;
    if let Some(first) = rows.first().filter(|_| !has_names) {
        groups
            .push(Group::new(Written::at(name, first.place(share(values.header, *first).column))));
        current = Some(0);
    }
    let mut numbers = FxHashMap::default();
    let mut totals = Totals::default();
    let last_candidate = rows.iter().rposition(|&row| Totals::is_candidate(row, values));
    for (position, &row) in rows.iter().enumerate() {
        let may_sum = last_candidate.is_some_and(|last| position <= last);
        if may_sum
            && Totals::is_candidate(row, values)
            && (namer.is_same(row) || namer.is_total(row))
        {
            let is_last = rows.get(position + 1).is_none_or(|&next| !namer.is_same(next));
            let is_total = totals.judge(row, is_last, values, notes).or_else(|error| {
                let Some(group) = current.and_then(|number| groups.get(number)) else {
                    return Err(error);
                };
                spoiled.table(&group.table.name.text, error).map(|()| true)
            });
            if is_total? {
                if !is_last && last_candidate == Some(position) {
                    notes.say(format!(
                        "read the rows below the total in row {} too",
                        row.index() + 1
                    ));
                }
                continue;
            }
        }
        if namer.advance(row) {
            let place = row.place(values.cell(row, Key::Table).column);
            let name = match namer.joined(row)? {
                Some(joined) => Written::at(joined, place),
                None => values.name(row, Key::Table)?.unwrap_or_default(),
            };
            let entry = numbers.entry(spelling(&name.text));
            let (number, seams) = &*entry.or_insert((groups.len(), namer.seams()));
            match groups.get(*number).map(|group| &group.table.name.text) {
                None => groups.push(Group::new(name)),
                Some(known) if *known == name.text && *seams == namer.seams() => {}
                Some(known) => {
                    let error = Error::invalid(format!(
                        "`{}` and `{}` could be one table or two",
                        brief(known),
                        brief(&name.text)
                    ))
                    .cure("spell them alike, or give one another name")
                    .at(&name.place);
                    spoiled.table(known, error.clone())?;
                    spoiled.table(&name.text, error)?;
                }
            }
            current = Some(*number);
            totals.start_table();
        }
        let Some(number) = current else {
            return Err(Error::invalid("this row names no table, and no row above it does")
                .cure("write the table's name here")
                .at(&row.place(values.cell(row, Key::Table).column)));
        };
        if let Err(error) = spoiled.raise(row).and_then(|()| groups[number].add(row, values, notes))
        {
            spoiled.table(&groups[number].table.name.text, error)?;
        }
        if may_sum {
            totals.add(row, values);
        }
    }
    Ok(groups)
}
