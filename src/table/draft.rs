//! Rules as they were written, before anything is checked.

use std::fmt::Display;

use super::mode::{Mode, NoRepeats};
use crate::place::Place;

/// A name, a number or a formula, and where it stands if it came from a file.
#[derive(Clone, Debug, Default)]
pub(crate) struct Written {
    pub(crate) text: String,
    pub(crate) place: Option<Place>,
}

impl Written {
    pub(crate) fn at(text: impl Into<String>, place: Place) -> Self {
        Self { text: text.into(), place: Some(place) }
    }

    pub(crate) fn in_code(text: impl Display) -> Self {
        Self { text: text.to_string(), place: None }
    }
}

/// Rules that are being built in code. [`check`](Self::check) makes [`Rules`](crate::Rules) of
/// them.
///
/// Every part has the name and the meaning that it has in a file, and takes a number or the text
/// of a formula.
///
/// ```
/// use oddsmith::{Draft, Mode, RowDraft, TableDraft};
///
/// let attack = TableDraft::new("attack")
///     .mode(Mode::PushOff)
///     .row(RowDraft::new().outcome("dodge").chance("dodge"))
///     .row(RowDraft::new().outcome("hit").chance("rest").damage("2d6"));
/// let rules = Draft::new().stat("dodge", "20%").table(attack).check()?;
/// assert!(rules.outcomes().eq(["dodge", "hit"]));
/// # Ok::<(), oddsmith::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Draft {
    pub(crate) stats: Vec<(Written, Written)>,
    pub(crate) lists: Vec<ListDraft>,
    pub(crate) state: Vec<VariableDraft>,
    pub(crate) buffs: Vec<BuffDraft>,
    pub(crate) tables: Vec<TableDraft>,
    /// The findings of `check` that are accepted everywhere.
    pub(crate) allow: Vec<Written>,
}

/// A list or a lookup. Each item is a stat, with a name such as `up[12]`.
#[derive(Clone, Debug)]
pub(crate) struct ListDraft {
    pub(crate) name: Written,
    /// Whether its keys were written. If not, they count from 0.
    pub(crate) is_lookup: bool,
    pub(crate) items: Vec<(i64, Written)>,
}

#[derive(Clone, Debug)]
pub(crate) struct VariableDraft {
    pub(crate) name: Written,
    pub(crate) start: Written,
    pub(crate) was: Vec<Written>,
}

/// A table of a [`Draft`].
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct TableDraft {
    pub(crate) name: Written,
    pub(crate) mode: Option<Written>,
    pub(crate) out_of: Option<Written>,
    pub(crate) no_repeats: Option<Written>,
    pub(crate) label: Option<Written>,
    pub(crate) was: Vec<Written>,
    pub(crate) allow: Vec<Written>,
    pub(crate) rows: Vec<RowDraft>,
}

/// A row of a [`TableDraft`].
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct RowDraft {
    pub(crate) place: Option<Place>,
    pub(crate) outcome: Option<Written>,
    pub(crate) then: Option<Written>,
    pub(crate) chance: Option<Written>,
    pub(crate) weight: Option<Written>,
    // Most rows have none of what follows, and a file may have millions of rows.
    pub(crate) when: Option<Box<Written>>,
    pub(crate) count: Option<Box<Written>>,
    pub(crate) damage: Option<Box<Written>>,
    pub(crate) value: Option<Box<Written>>,
    /// Its `do`.
    pub(crate) steps: Vec<Written>,
    pub(crate) family: Option<Box<Written>>,
    pub(crate) label: Option<Box<Written>>,
    pub(crate) was: Vec<Written>,
    pub(crate) allow: Vec<Written>,
}

/// A buff of a [`Draft`].
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct BuffDraft {
    pub(crate) name: Written,
    pub(crate) add: Vec<(Written, Written)>,
    pub(crate) multiply: Vec<(Written, Written)>,
    pub(crate) set: Vec<(Written, Written)>,
    /// By `TABLE.OUTCOME`.
    pub(crate) pin: Vec<(Written, Written)>,
    pub(crate) group: Option<Written>,
    pub(crate) rank: Option<Written>,
}

/// Methods that fill an optional field of the same name.
macro_rules! fields {
    ($($(#[$doc:meta])* $field:ident;)*) => {$(
        $(#[$doc])*
        pub fn $field(mut self, $field: impl Display) -> Self {
            self.$field = Some(Written::in_code($field).into());
            self
        }
    )*};
}

/// Methods that add a named value to a list of the same name.
macro_rules! entries {
    ($($(#[$doc:meta])* $list:ident($name:ident);)*) => {$(
        $(#[$doc])*
        pub fn $list(mut self, $name: &str, value: impl Display) -> Self {
            self.$list.push((Written::in_code($name), Written::in_code(value)));
            self
        }
    )*};
}

impl Draft {
    /// No rules yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a stat: a number, or a formula of other stats.
    pub fn stat(mut self, name: &str, value: impl Display) -> Self {
        self.stats.push((Written::in_code(name), Written::in_code(value)));
        self
    }

    /// Adds a list, whose items `name[0]`, `name[1]` and so on are stats.
    pub fn list(self, name: &str, items: impl IntoIterator<Item = impl Display>) -> Self {
        self.with_list(name, false, (0..).zip(items))
    }

    /// Adds a lookup: a list with keys of its own.
    pub fn lookup(self, name: &str, items: impl IntoIterator<Item = (i64, impl Display)>) -> Self {
        self.with_list(name, true, items.into_iter())
    }

    fn with_list(
        mut self,
        name: &str,
        is_lookup: bool,
        items: impl Iterator<Item = (i64, impl Display)>,
    ) -> Self {
        let items = items.map(|(key, item)| (key, Written::in_code(item))).collect();
        self.lists.push(ListDraft { name: Written::in_code(name), is_lookup, items });
        self
    }

    /// Adds a variable, which starts at a whole number or a formula of stats.
    pub fn variable(self, name: &str, start: impl Display) -> Self {
        self.renamed_variable(name, start, &[])
    }

    /// The same, with earlier names under which saves may hold it.
    pub fn renamed_variable(mut self, name: &str, start: impl Display, was: &[&str]) -> Self {
        let (name, start) = (Written::in_code(name), Written::in_code(start));
        let was = was.iter().map(Written::in_code).collect();
        self.state.push(VariableDraft { name, start, was });
        self
    }

    /// Adds a buff.
    pub fn buff(mut self, buff: BuffDraft) -> Self {
        self.buffs.push(buff);
        self
    }

    /// Adds a table. The first is the main one.
    pub fn table(mut self, table: TableDraft) -> Self {
        self.tables.push(table);
        self
    }
}

impl TableDraft {
    /// A table without rows.
    pub fn new(name: &str) -> Self {
        Self { name: Written::in_code(name), ..Self::default() }
    }

    /// Without a mode, rows with a weight are [`Mode::Weights`], and others [`Mode::PushOff`].
    pub fn mode(mut self, mode: Mode) -> Self {
        self.mode = Some(Written::in_code(mode.name()));
        self
    }

    fields! {
        /// What bare chances and formulas are divided by, such as 100 or 10,000.
        out_of;
        /// The name that readers see.
        label;
    }

    /// Leaves out the rows that were taken, for so long.
    pub fn no_repeats(mut self, within: NoRepeats) -> Self {
        self.no_repeats = Some(Written::in_code(within.name()));
        self
    }

    /// Adds an earlier name, under which saves may hold this table's memory.
    pub fn was(mut self, name: &str) -> Self {
        self.was.push(Written::in_code(name));
        self
    }

    /// Adds a row after the others.
    pub fn row(mut self, row: RowDraft) -> Self {
        self.rows.push(row);
        self
    }
}

impl RowDraft {
    /// An empty row, which still needs a chance or a weight.
    pub fn new() -> Self {
        Self::default()
    }

    fields! {
        /// What the row yields.
        outcome;
        /// The table to roll next.
        then;
        /// The chance, or `rest`.
        chance;
        /// The weight, or the number of cards in a bag.
        weight;
        /// A condition without which the row has chance 0.
        when;
        /// How often the row is repeated. The default is 1.
        count;
        /// The damage of each repeat.
        damage;
        /// The price of each repeat.
        value;
        /// Without repeats, the rows of one family are taken together.
        family;
        /// The name that readers see.
        label;
    }

    /// Adds a step to its `do`, such as `star += 1`.
    pub fn step(mut self, step: &str) -> Self {
        self.steps.push(Written::in_code(step));
        self
    }

    /// Adds an earlier name, under which saves may hold this outcome's memory.
    pub fn was(mut self, outcome: &str) -> Self {
        self.was.push(Written::in_code(outcome));
        self
    }
}

impl BuffDraft {
    /// A buff that changes nothing yet.
    pub fn new(name: &str) -> Self {
        Self { name: Written::in_code(name), ..Self::default() }
    }

    entries! {
        /// Adds to a stat.
        add(stat);
        /// Multiplies a stat, after all that is added.
        multiply(stat);
        /// Sets a stat, whatever else acts on it.
        set(stat);
        /// Sets the final chance of `TABLE.OUTCOME`.
        pin(outcome);
    }

    fields! {
        /// Of the buffs in one group, only one counts.
        group;
        /// The highest rank wins a group, a `set` or a `pin`. The default is 0.
        rank;
    }
}
