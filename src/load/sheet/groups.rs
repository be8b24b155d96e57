//! Which table each row of a sheet belongs to.

use rustc_hash::FxHashMap;

use super::body::share;
use super::grid::{Cell, Row};
use super::notes::Notes;
use super::numbers::narrow;
use super::totals::{Totals, is_named_total};
use super::values::{Key, Values, mode_named};
use crate::error::{Error, Result, brief};
use crate::table::{TableDraft, Written};

/// A table, and the rows of the sheet that are still to be read into it.
pub(super) struct Group<'a> {
    pub(super) table: TableDraft,
    pub(super) rows: Vec<Row<'a>>,
    /// Each `out_of`, and the first of `rows` that it is for.
    pub(super) wholes: Vec<(usize, Written)>,
}

impl<'a> Group<'a> {
    fn new(name: Written) -> Self {
        Self { table: TableDraft { name, ..TableDraft::default() }, rows: vec![], wholes: vec![] }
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
        let is_about_table = |cell: Cell<'_>| {
            let keys = [Key::Table, Key::Mode, Key::OutOf, Key::Was, Key::Allow];
            keys.into_iter()
                .any(|key| values.has(key) && values.cell(row, key).column == cell.column)
        };
        if row.cells().any(|cell| values.header.is_read(cell.column) && !is_about_table(cell)) {
            self.rows.push(row);
        } else {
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
    notes: &mut Notes,
) -> Result<Vec<Group<'a>>> {
    let has_names = rows.iter().any(|&row| !values.cell(row, Key::Table).is_empty());
    let mut groups = Vec::new();
    let mut current = None;
    if let Some(first) = rows.first().filter(|_| !has_names) {
        groups
            .push(Group::new(Written::at(name, first.place(share(values.header, *first).column))));
        current = Some(0);
    }
    let mut numbers = FxHashMap::default();
    let mut totals = Totals::default();
    let last_candidate = rows.iter().rposition(|&row| Totals::is_candidate(row, values));
    let mut above = "";
    for (position, &row) in rows.iter().enumerate() {
        let is_same =
            |row: Row<'a>, above: &str| ["", above].contains(&values.cell(row, Key::Table).text);
        let table = values.cell(row, Key::Table).text;
        let may_sum = last_candidate.is_some_and(|last| position <= last);
        if may_sum
            && Totals::is_candidate(row, values)
            && (is_same(row, above) || is_named_total(table))
        {
            let is_last = rows.get(position + 1).is_none_or(|&next| !is_same(next, above));
            if totals.judge(row, is_last, values, notes)? {
                if !is_last && last_candidate == Some(position) {
                    notes.say(format!(
                        "read the rows below the total in row {} too",
                        row.index() + 1
                    ));
                }
                continue;
            }
        }
        if let Some(name) = values.name(row, Key::Table)?.filter(|_| table != above) {
            let number = *numbers.entry(spelling(&name.text)).or_insert(groups.len());
            match groups.get(number).map(|group: &Group<'_>| &group.table.name.text) {
                None => groups.push(Group::new(name)),
                Some(known) if *known == name.text => {}
                Some(known) => {
                    return Err(Error::invalid(format!(
                        "`{}` and `{}` could be one table or two",
                        brief(known),
                        brief(&name.text)
                    ))
                    .cure("spell them alike, or give one another name")
                    .at(&name.place));
                }
            }
            (current, above) = (Some(number), table);
            totals.start_table();
        }
        let Some(number) = current else {
            return Err(Error::invalid("this row names no table, and no row above it does")
                .cure("write the table's name here")
                .at(&row.place(values.cell(row, Key::Table).column)));
        };
        groups[number].add(row, values, notes)?;
        if may_sum {
            totals.add(row, values);
        }
    }
    Ok(groups)
}
