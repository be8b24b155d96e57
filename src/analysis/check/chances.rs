//! Findings about the chances that rows get: as the stats stand, and under each buff.

use super::flaws::{Collector, Flaw, Subject};
use super::remarks::{gap, never, over, plainly_never, pushed_off};
use super::survey::Survey;
use crate::analysis::phrases::row_called;
use crate::budget::Budget;
use crate::error::{Error, ErrorKind, Result, brief};
use crate::formula::is_missing_index;
use crate::message::{message, setting};
use crate::number::Ratio;
use crate::table::{Checked, Expr, Scenario, TableRules};

/// The rows that one scenario may evaluate in all, as it goes through memories.
const EFFORT: usize = 1 << 19;
/// The most buffs of which every pair is tried, to find a way for a row to come up.
const MOST_PAIRED: usize = 16;

/// What the scenarios so far have shown of a row.
#[derive(Clone, Default)]
struct Record {
    comes_up: bool,
    varies: bool,
    /// Whether these hold without any buff, so that no buff is to blame.
    is_pushed_off: bool,
    is_over: bool,
}

struct Judge<'a, 'b> {
    collector: &'a mut Collector<'b>,
    base: &'a Scenario,
    budget: &'a Budget,
    /// The tables that a duel rolls, or that those roll.
    duelled: Vec<usize>,
    /// By table and row.
    records: Vec<Vec<Record>>,
    /// By table: the stats that it depends on, and whether some memory or scenario could not be seen.
    reads: Vec<Vec<usize>>,
    is_open: Vec<bool>,
    /// By table, whether a gap or a failure would be no news: one has been found without any buff,
    /// or a duel rolls it with other stats.
    is_excused: Vec<bool>,
    most_memories: usize,
}

/// `varied` are the stats to which a duel gives other values, and `rolled` its tables.
pub(super) fn judge(
    collector: &mut Collector<'_>,
    base: &Scenario,
    varied: &[usize],
    rolled: &[usize],
    budget: &Budget,
) -> Result<()> {
    let rules = collector.rules;
    let tables = || rules.tables.iter();
    let remembering = tables().filter(|table| {
        table.frame.has_counters() || table.uses_state() || Survey::follows_taken(table)
    });
    let remembering: usize = remembering.map(|table| table.rows.len()).sum();
    let is_varied = following(rules, |stat| varied.contains(&stat));
    let reads: Vec<Vec<usize>> = tables().map(|table| table.stats()).collect();
    let mut judge = Judge {
        collector,
        base,
        budget,
        duelled: rolled.iter().flat_map(|&table| rules.reached(table)).collect(),
        records: tables().map(|table| vec![Record::default(); table.rows.len()]).collect(),
        is_open: vec![false; rules.tables.len()],
        is_excused: reads.iter().map(|stats| stats.iter().any(|&stat| is_varied[stat])).collect(),
        reads,
        most_memories: (EFFORT / remembering.max(1)).max(128),
    };
    let off: Vec<usize> =
        (0..rules.buffs.len()).filter(|&buff| !base.0.choices.buffs[buff]).collect();
    for table in 0..rules.tables.len() {
        budget.report("checking tables", table as u64, Some(rules.tables.len() as u64))?;
        judge.table(table, base, None)?;
    }
    for (done, &buff) in off.iter().enumerate() {
        budget.report("checking buffs", done as u64, Some(off.len() as u64))?;
        match judge.buffed(&[buff]) {
            Ok(buffed) => {
                let mut changed = judge.changed(&buffed).into_iter();
                changed.try_for_each(|at| judge.table(at, &buffed, Some(buff)))?;
            }
            Err(error) => {
                let error = error.at(&rules.buffs[buff].place);
                judge.collector.add_under(Some(buff), Flaw::Fails, Subject::File, error);
            }
        }
    }
    let paired = if off.len() <= MOST_PAIRED { &off[..] } else { &[] };
    for (index, &first) in paired.iter().enumerate() {
        budget.report("checking pairs of buffs", index as u64, Some(off.len() as u64))?;
        paired[..index].iter().for_each(|&second| judge.try_together(&[first, second]));
    }
    if off.len() > 2 {
        judge.try_together(&off);
    }
    // The game sets a number that no buff touches, such as a level, so the file's value of it says
    // nothing about what can happen.
    let is_plain = |stat: usize| {
        rules.stats[stat].base.expr.plain().is_some() && rules.stats[stat].effects.is_empty()
    };
    judge.conclude(&following(rules, |stat| is_varied[stat] || is_plain(stat)));
    Ok(())
}

impl Judge<'_, '_> {
    fn buffed(&self, buffs: &[usize]) -> Result<Scenario> {
        let mut choices = self.base.0.choices.clone();
        buffs.iter().for_each(|&buff| choices.buffs[buff] = true);
        Scenario::new(self.base.rules().clone(), choices, self.base.0.main)
    }

    /// The tables that may roll otherwise in a scenario.
    fn changed(&self, scenario: &Scenario) -> Vec<usize> {
        let (base, values) = (&self.base.0.values, &scenario.0.values);
        let differs = |&table: &usize| {
            values.fixes.contains_key(&table)
                || !values.fixes.is_empty() && self.collector.rules.tables[table].uses_state()
                || base.fixes.contains_key(&table)
                || self.reads[table].iter().any(|&stat| values.stats[stat] != base.stats[stat])
        };
        (0..self.reads.len()).filter(differs).collect()
    }

    fn survey(&mut self, table: usize, scenario: &Scenario) -> Result<Survey> {
        let (rules, survey) =
            (self.collector.rules, Survey::of(scenario, table, self.most_memories, self.budget));
        if let Some(tables) = survey.as_ref().ok().map(|it| &it.tables).filter(|it| !it.is_empty())
        {
            let stats = tables.iter().map(|&it| &rules.tables[it]).flat_map(TableRules::stats);
            let starts = rules.variables.iter().flat_map(|variable| variable.start.stats());
            self.reads[table] = stats.chain(starts).collect();
            // A duel decides when they are rolled and may change the state, and its own search
            // finds what fails.
            if tables.iter().any(|it| self.duelled.contains(it)) {
                (self.is_open[table], self.is_excused[table]) = (true, true);
            }
        }
        self.is_open[table] |= !survey.as_ref().is_ok_and(|survey| survey.is_complete);
        for (record, facts) in
            self.records[table].iter_mut().zip(survey.iter().flat_map(|of| &of.rows))
        {
            record.comes_up |= facts.comes_up;
            record.varies |= facts.varies;
        }
        survey
    }

    /// Looks for rows that come up only when these buffs are on together.
    fn try_together(&mut self, buffs: &[usize]) {
        let Ok(buffed) = self.buffed(buffs) else { return };
        for table in self.changed(&buffed) {
            if self.records[table].iter().any(|record| !record.comes_up) {
                // Buffs that fail together may never meet in the game.
                let _ = self.survey(table, &buffed);
            }
        }
    }

    /// It fails only if it is cancelled.
    fn table(&mut self, number: usize, scenario: &Scenario, buff: Option<usize>) -> Result<()> {
        let (rules, values, whole) =
            (self.collector.rules, &scenario.0.values, Subject::Table(number));
        let survey = self.survey(number, scenario);
        let fault = match &survey {
            Err(error) if error.kind() == ErrorKind::Cancelled => return Err(error.clone()),
            Err(error) => Some(failing(whole, error)),
            Ok(Survey { failure: Some((subject, error)), .. }) => Some(failing(*subject, error)),
            Ok(survey) if survey.asks.is_empty() => None,
            Ok(survey) => {
                gap(rules, values, number, survey, buff).map(|gap| (Flaw::Gap, whole, gap))
            }
        };
        if let Some((flaw, subject, remark)) = fault.filter(|_| !self.is_excused[number]) {
            self.is_excused[number] = buff.is_none();
            self.collector.add_under(buff, flaw, subject, remark);
        }
        let Some(survey) = survey.ok().filter(|it| !it.asks.is_empty()) else { return Ok(()) };
        if survey.is_cut && buff.is_none() && !self.is_excused[number] {
            let name = brief(&rules.table_names[number]);
            let note = format!(
                "table `{name}` has more memories than could be searched, and may fail in others"
            );
            self.collector.notes.push(note.into());
        }
        let table = &rules.tables[number];
        let total: f64 = survey.asks.iter().flatten().map(Ratio::to_f64).sum();
        let mut is_fixed = vec![false; table.rows.len()];
        let fixes = values.fixes.get(&number).into_iter();
        for fix in fixes.flat_map(|fixes| fixes.pins.iter().chain(&fixes.adjustments)) {
            fix.rows.iter().for_each(|&row| is_fixed[row] = true);
        }
        for (index, facts) in survey.rows.iter().enumerate().filter(|&(row, _)| !is_fixed[row]) {
            let (record, subject) = (&mut self.records[number][index], Subject::Row(number, index));
            // Pity asks for more than is left on purpose, and is only lost if it gets nothing.
            let is_pity = table.rows[index].is_pity();
            let is_served = if is_pity { facts.gets_some } else { facts.gets_all };
            let is_known = survey.is_complete || facts.gets_some;
            // An empty `rest` row only says that what is left, if anything, is meant to be nothing.
            let row = &table.rows[index];
            let is_wanted = facts.asks && (row.share.is_some() || rules.row_name(row).is_some());
            if is_wanted && !is_served && is_known && !record.is_pushed_off {
                record.is_pushed_off = buff.is_none();
                let remark = pushed_off(rules, number, index, facts, total);
                self.collector.add_under(buff, Flaw::PushedOff, subject, remark);
            }
            let is_certain = survey.asks[index] == Some(Ratio::ONE);
            if is_certain
                && !is_pity
                && !record.is_over
                && let Some(remark) = over(rules, values, number, index)
            {
                record.is_over = buff.is_none();
                self.collector.add_under(buff, Flaw::Over100, subject, remark);
            }
        }
        Ok(())
    }

    /// Reports what held in every scenario. `is_input` is by stat, whether the game may change it.
    fn conclude(self, is_input: &[bool]) {
        let Self { collector, records, reads, is_open, is_excused, .. } = self;
        let rules = collector.rules;
        let (mut dormant, mut undecided) = (Vec::new(), Vec::new());
        for (number, records) in records.iter().enumerate() {
            for (index, record) in records.iter().enumerate() {
                let (row, subject) =
                    (&rules.tables[number].rows[index], Subject::Row(number, index));
                let called = || row_called(rules, number, index);
                let formulas = || row.deciders().chain([&row.count]);
                // Any stat that leads to a variable's values may decide a row that reads it.
                let is_steered = rules.tables[number].uses_state();
                let others = reads[number]
                    .iter()
                    .copied()
                    .filter(|_| is_steered && formulas().any(Expr::reads_memory));
                let input =
                    formulas().flat_map(Expr::stats).chain(others).find(|&stat| is_input[stat]);
                if record.comes_up {
                    if row.is_pity() && !record.varies && !is_open[number] && input.is_none() {
                        let message = format!(
                            "the pity of {} never acts: its chance is the same in every memory that the table can reach",
                            called()
                        );
                        let remark =
                            Error::invalid(message).cure("correct the count at which it starts");
                        collector.add(Flaw::IdlePity, subject, remark);
                    }
                } else if record.is_pushed_off || rules.row_name(row).is_none() {
                } else if let Some(reason) = plainly_never(rules, number, row) {
                    collector.add(Flaw::Never, subject, never(&called(), reason));
                } else if is_open[number] || input.is_some() {
                    if !collector.accepts(Flaw::Never, subject) && !is_excused[number] {
                        (if is_open[number] { &mut undecided } else { &mut dormant })
                            .push((number, index));
                    }
                } else {
                    let reason = match row.is_pity() {
                        true => "no memory that the table can reach gives it a chance",
                        false => "its chance or its count is 0, with the buffs and without",
                    };
                    collector.add(Flaw::Never, subject, never(&called(), reason));
                }
            }
        }
        let notes = [
            (
                dormant,
                message![
                    "cannot come up until the game sets other stats; ",
                    setting("set"),
                    " checks them"
                ],
            ),
            (
                undecided,
                "did not come up in the memories and scenarios that could be searched".into(),
            ),
        ];
        for (rows, remark) in notes {
            const NAMED: usize = 5;
            let named = rows.iter().take(NAMED).map(|&(table, row)| row_called(rules, table, row));
            let more =
                (rows.len() > NAMED).then(|| format!("each of {} more rows", rows.len() - NAMED));
            collector.notes.extend(named.chain(more).map(|row| message![row, " ", remark.clone()]));
        }
    }
}

fn failing(subject: Subject, error: &Error) -> (Flaw, Subject, Error) {
    if !is_missing_index(error) {
        return (Flaw::Fails, subject, error.clone());
    }
    let guard = "give the rows a `when` that is false there";
    (Flaw::MissingIndex, subject, error.clone().or_cure(guard.into()))
}

/// By stat, whether it is a source, or its base reads one, however indirectly.
fn following(rules: &Checked, is_source: impl Fn(usize) -> bool) -> Vec<bool> {
    let mut follows = vec![false; rules.stats.len()];
    for &stat in &rules.stat_order {
        follows[stat] =
            is_source(stat) || rules.stats[stat].base.expr.stats().any(|read| follows[read]);
    }
    follows
}
