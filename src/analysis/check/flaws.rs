//! What `check` can find, and how a finding is accepted.

use std::fmt;

use rustc_hash::FxHashSet;

use crate::error::{Error, Result, brief};
use crate::message::Message;
use crate::place::Place;
use crate::table::{Checked, Written};

/// The kinds of finding. Files accept them by name, so a name never changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Flaw {
    PushedOff,
    Never,
    Gap,
    Over100,
    PercentWeights,
    Repeated,
    Lookalike,
    IdlePity,
    Fails,
    Unreached,
    UnusedStat,
    IdleBuff,
    IdleAction,
    UnusedState,
    CannotWin,
    MissingIndex,
    Merged,
}

impl Flaw {
    const NAMES: [&str; 17] = [
        "pushed-off",
        "never",
        "gap",
        "over-100",
        "percent-weights",
        "repeated",
        "lookalike",
        "idle-pity",
        "fails",
        "unreached",
        "unused-stat",
        "idle-buff",
        "idle-action",
        "unused-state",
        "cannot-win",
        "missing-index",
        "merged",
    ];

    fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    pub(super) fn is_among(self, allow: &[Written]) -> bool {
        allow.iter().any(|name| name.text == self.name())
    }
}

/// A mistake or a surprise in some rules.
///
/// It displays as a message for a person, with the line quoted. The wording may improve between
/// releases; programs should go by [`name`](Self::name) and [`place`](Self::place).
#[derive(Clone, Debug)]
pub struct Finding {
    flaw: Flaw,
    remark: Error,
    table: Option<String>,
    outcome: Option<String>,
    buff: Option<String>,
}

impl Finding {
    /// The name of its kind, such as `pushed-off`, which `allow` accepts.
    pub fn name(&self) -> &str {
        self.flaw.name()
    }

    /// What is wrong, in one line.
    pub fn message(&self) -> &str {
        self.remark.message()
    }

    /// How to mend it.
    pub fn hint(&self) -> &str {
        self.remark.hint().unwrap_or_default()
    }

    /// Where it is.
    pub fn place(&self) -> Option<&Place> {
        self.remark.place()
    }

    /// The table that it is about, if any.
    pub fn table(&self) -> Option<&str> {
        self.table.as_deref()
    }

    /// The outcome of the row that it is about, if any.
    pub fn outcome(&self) -> Option<&str> {
        self.outcome.as_deref()
    }

    /// The buff without which it does not arise, if any.
    pub fn buff(&self) -> Option<&str> {
        self.buff.as_deref()
    }

    #[cfg(feature = "report")]
    pub(crate) fn spelled(&self, spell: &dyn Fn(&crate::message::Setting) -> String) -> Self {
        Self { remark: self.remark.clone().spelled(spell), ..self.clone() }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.name(), self.remark)
    }
}

/// What a finding is about, which says whose `allow` accepts it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Subject {
    File,
    Table(usize),
    Row(usize, usize),
}

/// Gathers findings, less those that are accepted.
pub(super) struct Collector<'a> {
    pub(super) rules: &'a Checked,
    allowed: &'a [&'a str],
    found: Vec<(Subject, Finding)>,
    pub(super) accepted: usize,
    pub(super) notes: Vec<Message>,
}

impl<'a> Collector<'a> {
    /// Refuses an `allow` that names no kind of finding, and so would accept nothing.
    pub(super) fn new(
        rules: &'a Checked,
        allowed: &'a [&'a str],
        elsewhere: &[&Written],
    ) -> Result<Self> {
        let of_tables = rules
            .tables
            .iter()
            .flat_map(|table| table.rows.iter().flat_map(|row| &row.allow).chain(&table.allow));
        let written = rules.allow.iter().chain(of_tables).chain(elsewhere.iter().copied());
        let mut names = written
            .map(|name| (name.text.as_str(), name.place.as_ref()))
            .chain(allowed.iter().map(|&name| (name, None)));
        if let Some((name, place)) = names.find(|(name, _)| !Flaw::NAMES.contains(name)) {
            let message = format!("there is no finding `{}` to allow", brief(name));
            return Err(Error::unknown(message, name, Flaw::NAMES).at(place));
        }
        Ok(Self { rules, allowed, found: Vec::new(), accepted: 0, notes: Vec::new() })
    }

    pub(super) fn accepts(&self, flaw: Flaw, subject: Subject) -> bool {
        let has = |allow| flaw.is_among(allow);
        let tables = &self.rules.tables;
        self.allowed.contains(&flaw.name())
            || has(&self.rules.allow)
            || match subject {
                Subject::File => false,
                Subject::Table(table) => has(&tables[table].allow),
                Subject::Row(table, row) => {
                    has(&tables[table].allow) || has(&tables[table].rows[row].allow)
                }
            }
    }

    pub(super) fn add(&mut self, flaw: Flaw, subject: Subject, remark: Error) {
        self.add_under(None, flaw, subject, remark);
    }

    /// Adds a finding that may arise only under a buff. Its place is the subject's, unless the
    /// remark has its own.
    pub(super) fn add_under(
        &mut self,
        buff: Option<usize>,
        flaw: Flaw,
        subject: Subject,
        remark: Error,
    ) {
        if self.accepts(flaw, subject) {
            self.accepted += 1;
            return;
        }
        let rules = self.rules;
        let (table, outcome, place) = match subject {
            Subject::File => (None, None, &None),
            Subject::Table(table) => (Some(table), None, &rules.tables[table].place),
            Subject::Row(table, row) => {
                let row = &rules.tables[table].rows[row];
                (Some(table), row.outcome, &row.place)
            }
        };
        let buff = buff.map(|buff| rules.buff_names[buff].to_string());
        let under = |remark: Error, buff| remark.during(format_args!("under the buff `{buff}`"));
        let finding = Finding {
            flaw,
            remark: buff.iter().fold(remark.at(place), under),
            table: table.map(|table| rules.table_names[table].to_string()),
            outcome: outcome.map(|outcome| rules.outcome_names[outcome].to_string()),
            buff,
        };
        self.found.push((subject, finding));
    }

    /// Adds one finding on `tables` that look like several, in place of all that follow from it.
    pub(super) fn add_merged(&mut self, remark: &Error, tables: &[String]) {
        const SIGNS: [Flaw; 3] = [Flaw::PushedOff, Flaw::Repeated, Flaw::PercentWeights];
        let names = &self.rules.table_names;
        let Some(first) = tables.iter().find_map(|name| names.get(name)) else {
            return;
        };
        let (subject, tables) = (Subject::Table(first), FxHashSet::from_iter(tables));
        let count = self.found.len();
        if !self.accepts(Flaw::Merged, subject) {
            let is_in =
                |finding: &Finding| finding.table.as_ref().is_some_and(|it| tables.contains(it));
            self.found.retain(|(_, finding)| !(SIGNS.contains(&finding.flaw) && is_in(finding)));
        }
        // Whoever accepted all the signs has seen that the table is one.
        let first_rows = 0..self.rules.tables[first].rows.len();
        let mut subjects = first_rows.map(|row| Subject::Row(first, row));
        if self.found.len() < count
            || !subjects.any(|row| SIGNS.iter().any(|&sign| self.accepts(sign, row)))
        {
            self.add(Flaw::Merged, subject, remark.clone());
        }
    }

    /// The findings, in the order of the tables and their rows.
    pub(super) fn take(&mut self) -> Vec<Finding> {
        self.found.sort_by_key(|(subject, _)| match *subject {
            Subject::File => (None, None),
            Subject::Table(table) => (Some(table), None),
            Subject::Row(table, row) => (Some(table), Some(row)),
        });
        self.found.drain(..).map(|(_, finding)| finding).collect()
    }
}
