//! The point past which the values of a counter or a variable are alike to all that matters.

use super::needs::{Depth, Live};
use crate::formula::{Reach, common_period, horizon};
use crate::number::Ratio;
use crate::table::{Expr, Operand, Row, TableRules};

/// The horizon of a count whose values cannot be shown to stop mattering.
pub(super) const NO_HORIZON: u64 = u64::MAX;

/// From `at` on, values that differ by a multiple of `period` are alike.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Horizon {
    pub(crate) at: i64,
    pub(crate) period: i64,
}

impl Horizon {
    pub(crate) const NONE: Self = Self { at: i64::MAX, period: 1 };

    /// The least value that is like this one.
    #[inline]
    pub(crate) fn merge(self, value: i64) -> i64 {
        if value > self.at { self.at + (value - self.at) % self.period } else { value }
    }

    /// The nearest from `start` on, with no period if it can do without. `period_from` gives the
    /// period of all values from one on.
    fn find(start: i64, period_from: impl Fn(i64) -> Option<u64>) -> Self {
        let period = |past: u64| period_from(start + past.cast_signed());
        let past = horizon(|past| period(past) != Some(1));
        let past = past.or_else(|| horizon(|past| period(past).is_none()));
        past.and_then(|past| Some((past.cast_signed(), period(past)?.cast_signed())))
            .map_or(Self::NONE, |(past, period)| Self { at: start + past, period })
    }

    /// For a counter, one that tells apart all that either does.
    pub(crate) fn with(self, other: Self) -> Self {
        let period = common_period(self.period.unsigned_abs(), other.period.unsigned_abs());
        let at = self.at.max(other.at);
        let period = period.filter(|_| at < i64::MAX);
        period.map_or(Self::NONE, |period| Self { at, period: period.cast_signed() })
    }
}

/// The formulas of a row that matter.
struct Reader<'a> {
    table: &'a TableRules,
    row: &'a Row,
    depth: Option<Depth>,
    live: Option<&'a Live>,
}

/// All that matters, and reads one counter or reads or writes one variable.
pub(super) struct Readers<'a> {
    slot: usize,
    stats: &'a dyn Fn(usize) -> Reach,
    rows: Vec<Reader<'a>>,
    /// What else reads the variable, given its values.
    observer: Option<&'a dyn Fn(&Reach) -> Reach>,
}

/// Whether the pick of each row matters, given how much of each does.
pub(super) fn deciding(
    table: &TableRules,
    is_fixed: bool,
    depths: &[Option<Depth>],
) -> impl Iterator<Item = bool> {
    let needed = (0..depths.len()).filter(|&row| depths[row].is_some());
    let shared = needed.map(|row| table.deciding_rows(row, is_fixed)).filter(|rows| rows.len() > 1);
    let end = shared.map(|rows| rows.end).max().unwrap_or(0);
    depths.iter().enumerate().map(move |(row, depth)| row < end || depth.is_some())
}

impl<'a> Readers<'a> {
    pub(super) fn new(
        slot: usize,
        stats: &'a dyn Fn(usize) -> Reach,
        observer: Option<&'a dyn Fn(&Reach) -> Reach>,
    ) -> Self {
        Self { slot, stats, rows: Vec::new(), observer }
    }

    /// Adds a table's. `is_fixed` is for pins and adjustments, and `live` gives a row's steps.
    pub(super) fn add(
        &mut self,
        table: &'a TableRules,
        is_fixed: bool,
        depths: &[Option<Depth>],
        live: impl Fn(usize) -> Option<&'a Live>,
    ) {
        let rows = table.rows.iter().enumerate().zip(deciding(table, is_fixed, depths));
        for ((index, row), _) in rows.filter(|(_, is_deciding)| *is_deciding) {
            if row.inputs().any(|input| table.slot_of(input) == Some(self.slot))
                || row.assigned_variables().any(|variable| variable == self.slot)
            {
                self.rows.push(Reader { table, row, depth: depths[index], live: live(index) });
            }
        }
    }

    /// The horizon above `start`.
    pub(super) fn up(&self, start: i64) -> Horizon {
        Horizon::find(start, |least| self.period(&Reach::moving(Some(least.into()), None)))
    }

    /// The horizon below `start`, as that of the variable's negative.
    pub(super) fn down(&self, start: i64) -> Horizon {
        Horizon::find(-start, |least| self.period(&Reach::moving(None, Some((-least).into()))))
    }

    /// Whether a variable that had this value would go no further from 0, or would meet a goal.
    pub(super) fn stops_at(&self, value: i64) -> bool {
        let (there, value) = (Reach::exactly(value.into()), Ratio::from(value));
        let is_stopped = |reader: &Reader<'_>| {
            let is_never = self.picked(reader, &there).iter().any(Reach::is_zero);
            let after = self.stepped(reader, &there, &mut |_| {});
            is_never
                || if value.is_negative() {
                    after.is_at_least(&value)
                } else {
                    after.is_at_most(&value)
                }
        };
        self.observer.is_some_and(|goal| goal(&there).is_at_least(&Ratio::ONE))
            || self.rows.iter().all(is_stopped)
    }

    /// The period with which all that matters repeats among these values, if it does.
    fn period(&self, values: &Reach) -> Option<u64> {
        let (mut period, mut keeps_residues) = (Some(1), true);
        let mut note =
            |own: Option<u64>| period = period.zip(own).and_then(|(a, b)| common_period(a, b));
        self.observer.iter().for_each(|observer| note(observer(values).period()));
        for reader in &self.rows {
            self.picked(reader, values).iter().for_each(|reach| note(reach.period()));
            let amounts =
                reader.depth.iter().flat_map(|depth| depth.formulas(reader.row).enumerate());
            for (order, amount) in amounts {
                // The first is the count, which is never below 0.
                let reach = self.reach(reader, amount, values);
                note(if order == 0 { reach.clamped(None) } else { reach }.period());
            }
            let after = self.stepped(reader, values, &mut |other| note(other.period()));
            let kept = after.stays_within(values);
            note(kept.map(|(period, _)| period));
            keeps_residues &= kept.is_some_and(|(_, is_kept)| is_kept);
        }
        period.filter(|&period| period == 1 || keeps_residues)
    }

    /// A row's `when`, and its share unless that is never read.
    fn picked(&self, reader: &Reader<'_>, values: &Reach) -> Vec<Reach> {
        let Reader { table, row, .. } = reader;
        let when = row.when.as_ref().map(|when| self.reach(reader, when, values).truth());
        let share = row.share.as_ref().filter(|_| !when.as_ref().is_some_and(Reach::is_zero));
        let share = share.map(|share| self.reach(reader, share, values).clamped(table.ceiling()));
        when.into_iter().chain(share).collect()
    }

    /// The slot's values after a row's steps. `other` hears of what is assigned to other variables.
    fn stepped(&self, reader: &Reader<'_>, values: &Reach, other: &mut dyn FnMut(Reach)) -> Reach {
        let (mut values, zero) = (values.clone(), || Reach::exactly(Ratio::ZERO));
        let Some(live) = reader.live else { return values };
        let amount =
            |amount: Option<&Expr>| amount.map_or_else(zero, |it| self.reach(reader, it, &values));
        let mut locals = reader.row.amounts().map(amount).to_vec();
        locals.resize_with(reader.row.locals(), zero);
        for step in live.assignments(reader.row) {
            let amount = step.formula.reach(&|input| self.input(reader, input, &values, &locals));
            match step.local() {
                Some(local) => locals[local] = step.reach(&locals[local], amount),
                None if step.variable() == Some(self.slot) => values = step.reach(&values, amount),
                None => other(amount),
            }
        }
        values
    }

    fn reach(&self, reader: &Reader<'_>, expr: &Expr, values: &Reach) -> Reach {
        expr.reach(&|input| self.input(reader, input, values, &[]))
    }

    fn input(
        &self,
        reader: &Reader<'_>,
        input: Operand,
        values: &Reach,
        locals: &[Reach],
    ) -> Reach {
        match input {
            _ if reader.table.slot_of(input) == Some(self.slot) => values.clone(),
            Operand::Stat(stat) => (self.stats)(stat),
            Operand::Local(local) => locals[local].clone(),
            Operand::Since(_) => Reach::other_counter(),
            Operand::Entered(_) | Operand::Variable(_) => Reach::between(None, None),
        }
    }
}

/// The horizon of the counter at `index` of the frame, in a table that is followed alone.
/// `stats` gives what each can be, and `is_fixed` is for pins and adjustments.
pub(super) fn counter_horizon(
    table: &TableRules,
    is_fixed: bool,
    stats: &dyn Fn(usize) -> Reach,
    depths: &[Option<Depth>],
    index: usize,
) -> Horizon {
    let mut readers = Readers::new(table.frame.slot(index), stats, None);
    readers.add(table, is_fixed, depths, |_| None);
    readers.up(0)
}
