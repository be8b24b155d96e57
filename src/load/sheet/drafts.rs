//! The tables of one long sheet: their modes, units and rows.

use super::caption::Scale;
use super::grid::{Piece, Row};
use super::groups::{Group, groups};
use super::header::Header;
use super::notes::Notes;
use super::numbers::rough;
use super::shapes::Bare;
use super::spoiled::Spoiled;
use super::values::{Key, Values, mode_named};
use super::words::{REST, fold, is_among};
use super::{body, totals, units};
use crate::error::{Error, Result, brief};
use crate::load::sheet_options::SheetOptions;
use crate::message::{Message, message, setting};
use crate::number::Ratio;
use crate::table::{Mode, RowDraft, TableDraft, Written};

/// The options' mode and unit, which are for the tables that name none.
pub(super) struct Defaults {
    mode: Option<Mode>,
    out_of: Option<Ratio>,
    is_mode_used: bool,
    is_out_of_used: bool,
    /// A unit in a sheet that differs from `out_of`.
    other_unit: Option<Written>,
}

impl Defaults {
    pub(super) fn new(options: &SheetOptions) -> Result<Self> {
        let mode = options.mode.as_deref().map(|name| Mode::named(mode_named(name)));
        let out_of = options.out_of.as_deref().map(|text| {
            text.parse().ok().filter(|whole| *whole > Ratio::ZERO).ok_or_else(|| {
                Error::invalid(format!("chances cannot be out of `{}`", brief(text)))
                    .cure("give the number that means certainty, such as 100 or 10000")
            })
        });
        let (mode, out_of) = (mode.transpose()?, out_of.transpose()?);
        Ok(Self { mode, out_of, is_mode_used: false, is_out_of_used: false, other_unit: None })
    }

    pub(super) fn finish(self, file: &str, notes: &mut Vec<Message>) -> Result<()> {
        if self.mode.is_some() && !self.is_mode_used {
            notes.push(message![
                format!("{file}: `"),
                setting("mode"),
                "` changes nothing, since every table names its own"
            ]);
        }
        match (self.out_of, self.other_unit) {
            (None, _) => {}
            _ if self.is_out_of_used => {}
            (Some(whole), Some(other)) => {
                return Err(Error::invalid(message![
                    "`",
                    setting("out_of"),
                    format!(
                        "` is {whole}, but the sheet gives another unit: `{}`",
                        brief(other.text)
                    )
                ])
                .cure(message!["leave out `", setting("out_of"), "`, or correct the sheet"])
                .at(&other.place));
            }
            (Some(_), None) => notes.push(message![
                format!("{file}: `"),
                setting("out_of"),
                "` changes nothing, since no chance lacks a unit"
            ]),
        }
        Ok(())
    }
}

pub(super) struct Sheet<'a, 'b, 'c> {
    pub(super) values: Values<'a>,
    pub(super) bare: Bare,
    pub(super) defaults: &'b mut Defaults,
    pub(super) spoiled: &'b mut Spoiled<'c>,
    pub(super) notes: &'b mut Notes,
}

impl<'a> Sheet<'a, '_, '_> {
    fn header(&self) -> &'a Header {
        self.values.header
    }

    /// A column's header, and how a message names the column.
    fn caption(&self, key: Key) -> (Written, String) {
        let (grid, header) = (self.values.grid, self.header());
        let (index, text) = header.columns[key as usize]
            .as_ref()
            .map_or((0, ""), |column| (column.index, &column.caption));
        (Written::at(text, header.place(grid, index)), header.label(grid, index))
    }

    /// The tables, and the rows that each was read from.
    pub(super) fn tables(
        &mut self,
        rows: &[Row<'a>],
        name: &str,
    ) -> Result<(Vec<TableDraft>, Vec<Vec<Row<'a>>>)> {
        let (mut tables, mut sources) = (Vec::new(), Vec::new());
        for mut group in groups(rows, name, &self.values, self.spoiled, self.notes)? {
            let column = self.table(&mut group).or_else(|error| {
                self.spoiled.table(&group.table.name.text, error).map(|()| Key::Chance)
            })?;
            tables.push((group.table, column));
            sources.push(group.rows);
        }
        for key in [Key::Chance, Key::Weight] {
            let in_column =
                tables.iter_mut().filter(|(_, column)| *column == key).map(|(table, _)| table);
            let bare: Vec<_> =
                in_column.filter(|table| units::chances(table).any(units::needs_unit)).collect();
            if !bare.is_empty() {
                self.give_unit(bare, key, rows[0])?;
            }
        }
        Ok((tables.into_iter().map(|(table, _)| table).collect(), sources))
    }

    /// Decides the unit of the tables whose bare chances are in the column `key`.
    fn give_unit(
        &mut self,
        mut tables: Vec<&mut TableDraft>,
        key: Key,
        first: Row<'a>,
    ) -> Result<()> {
        let (caption, label) = self.caption(key);
        let scale = body::scale(self.values.grid, self.header(), key, first, self.notes);
        let whole =
            if let Some(Scale::OutOf(whole)) = scale { Some(Ratio::from(whole)) } else { None };
        for own in tables.iter().filter_map(|table| table.out_of.as_ref()) {
            let own_whole = own.text.parse().ok();
            if scale.is_some() && own_whole != whole {
                self.notes.say(format!(
                    "read tables with an `out_of` by that, not by the header of column {label}"
                ));
            }
            if own_whole != self.defaults.out_of {
                self.defaults.other_unit = Some(own.clone());
            }
        }
        tables.retain(|table| table.out_of.is_none());
        match (scale, &self.defaults.out_of) {
            _ if tables.is_empty() => {}
            (Some(scale), given) => {
                self.defaults.is_out_of_used |= *given == whole;
                if given.is_some() && *given != whole {
                    self.notes.say(message![
                        format!("read column {label} by its header, not by `"),
                        setting("out_of"),
                        "`"
                    ]);
                    self.defaults.other_unit = Some(caption.clone());
                }
                tables.into_iter().for_each(|table| units::apply(table, scale, &caption));
            }
            (None, Some(given)) => {
                self.defaults.is_out_of_used = true;
                for table in tables {
                    table.out_of = Some(Written { text: given.to_string(), ..caption.clone() });
                }
            }
            (None, None) => units::infer(&mut tables, &caption, &label, self.spoiled, self.notes)?,
        }
        Ok(())
    }

    /// Reads a group's rows into its table, and gives the column that their shares came from.
    fn table(&mut self, Group { table, rows, wholes, .. }: &mut Group<'a>) -> Result<Key> {
        if let Some(mode) = self
            .defaults
            .mode
            .filter(|mode| table.mode.as_ref().is_none_or(|own| own.text == mode.name()))
        {
            self.defaults.is_mode_used = true;
            table
                .mode
                .get_or_insert(Written { text: mode.name().to_owned(), ..table.name.clone() });
        }
        let mode = table.mode.as_ref().and_then(|mode| Mode::named(&mode.text).ok());
        let column = self.share_column(rows, mode)?;
        let is_weighted = match mode {
            Some(mode) => mode.is_weighted(),
            None => column == Key::Weight || wholes.is_empty() && self.are_weights(rows),
        };
        if is_weighted != (column == Key::Weight) && !self.values.grid.is_rewritten() {
            let kind = if is_weighted { "weights" } else { "chances" };
            self.notes.say(format!(
                "read column {} as {kind} where the mode asks for them",
                self.caption(column).1
            ));
        }
        table.rows.reserve_exact(rows.len());
        for &row in rows.iter() {
            // The other rows of a spoiled table still show the unit of their column.
            match self.row(row, column, is_weighted, table.no_repeats.is_some()) {
                Ok(row) => table.rows.push(row),
                Err(error) => self.spoiled.table(&table.name.text, error)?,
            }
        }
        match &wholes[..] {
            [] => {}
            // An exporter fills the column for every table.
            _ if is_weighted => self.notes.say("ignored `out_of` in tables of weights".to_owned()),
            [(_, whole)] => table.out_of = Some(whole.clone()),
            _ => {
                let mut at = 0;
                for (position, row) in table.rows.iter_mut().enumerate() {
                    at +=
                        wholes[at + 1..].iter().take_while(|(first, _)| *first <= position).count();
                    row.chance
                        .iter_mut()
                        .for_each(|chance| units::divide(chance, &wholes[at].1.text));
                }
            }
        }
        Ok(column)
    }

    /// Whether the numbers of these rows are weights, though no header says so.
    fn are_weights(&mut self, rows: &[Row<'a>]) -> bool {
        let shares =
            || rows.iter().map(|&row| Piece::of(row, self.values.cell(row, Key::Chance).column));
        let is_rest =
            |text: &str| text.starts_with(char::is_alphabetic) && is_among(&fold(text), REST);
        let are_weights = self.bare == Bare::Weights
            && shares().any(|share| rough(share.text) != Some(0.0))
            && !shares().any(|share| share.has_unit() || is_rest(share.text));
        if are_weights {
            self.notes.say(message![
                "read numbers without a unit as weights; if they are chances, give `",
                setting("out_of"),
                "`"
            ]);
        }
        are_weights
    }

    /// Whether these rows go by the column of chances or by that of weights.
    fn share_column(&mut self, rows: &[Row<'a>], mode: Option<Mode>) -> Result<Key> {
        let values = &self.values;
        let is_filled = |key| {
            values.has(key)
                && rows.iter().any(|&row| !matches!(values.cell(row, key).text, "" | "-" | "0"))
        };
        let is_chosen = |key: Key| {
            values.header.columns[key as usize].as_ref().is_some_and(|column| column.is_chosen())
        };
        let (taken, reason) = match (is_filled(Key::Chance), is_filled(Key::Weight), mode) {
            (true, false, _) => return Ok(Key::Chance),
            (false, true, _) => return Ok(Key::Weight),
            (false, false, _) => {
                return Ok(if values.has(Key::Chance) { Key::Chance } else { Key::Weight });
            }
            _ if is_chosen(Key::Chance) != is_chosen(Key::Weight) => (
                if is_chosen(Key::Chance) { Key::Chance } else { Key::Weight },
                message!["`", setting("column"), "` names the other"],
            ),
            (_, _, Some(mode)) => (
                if mode.is_weighted() { Key::Weight } else { Key::Chance },
                "the mode asks for the other".into(),
            ),
            _ if totals::chances_restate_weights(rows, values) => {
                (Key::Weight, "it only restates the weights".into())
            }
            _ => {
                let ((caption, chances), (_, weights)) =
                    (self.caption(Key::Chance), self.caption(Key::Weight));
                return Err(Error::invalid(format!("a table has both chances, in column {chances}, and other weights, in column {weights}"))
                    .cure(message!["say which count, with `", setting("mode").to("push-off"), "` or `", setting("mode").to("weights"), "`"])
                    .at(&caption.place));
            }
        };
        let other = if taken == Key::Chance { Key::Weight } else { Key::Chance };
        self.notes.say(message!["ignored column ", self.caption(other).1, " where ", reason]);
        Ok(taken)
    }

    fn row(
        &mut self,
        row: Row<'a>,
        column: Key,
        is_weighted: bool,
        has_families: bool,
    ) -> Result<RowDraft> {
        let (values, notes) = (&self.values, &mut *self.notes);
        let share = values.formula(row, column, notes)?.ok_or_else(|| {
            let noun = if is_weighted { "weight" } else { "chance" };
            Error::invalid(format!("this row has no {noun}"))
                .cure("give it one, which may be 0, or start the row with ## to make it a comment")
                .at(&row.place(values.cell(row, column).column))
        })?;
        let (outcome, then) = (values.name(row, Key::Outcome)?, values.name(row, Key::Then)?);
        let place = outcome.as_ref().unwrap_or(&share).place.clone();
        let (chance, weight) = if is_weighted { (None, Some(share)) } else { (Some(share), None) };
        Ok(RowDraft {
            place,
            outcome,
            then,
            chance,
            weight,
            when: values.formula(row, Key::When, notes)?.map(Box::new),
            count: values.count(row, notes)?.map(Box::new),
            damage: values.formula(row, Key::Damage, notes)?.map(Box::new),
            value: values.formula(row, Key::Value, notes)?.map(Box::new),
            steps: values.steps(row)?,
            family: if has_families { values.word(row, Key::Family)?.map(Box::new) } else { None },
            label: values.word(row, Key::Label)?.map(Box::new),
            was: values.names(row, Key::Was)?,
            allow: values.names(row, Key::Allow)?,
        })
    }
}
