//! What in the old rules corresponds to what in the new, and which tables are provably the same.

use rustc_hash::FxHashMap;

use crate::analysis::needs::variables_read;
use crate::error::brief;
use crate::formula::Assignment;
use crate::table::{Checked, Expr, Row, Scenario, Table, TableRules};

pub(super) struct Pairing<'a> {
    old: &'a Checked,
    new: &'a Checked,
    /// By new table, the old one.
    pub(super) tables: Vec<Option<usize>>,
    /// The first tables, if nothing but their place pairs them and they are named after their files.
    pub(super) alias: Option<(&'a str, &'a str)>,
    /// The new names of renamed outcomes.
    pub(super) outcomes: FxHashMap<&'a str, &'a str>,
    pub(super) notes: Vec<String>,
}

impl<'a> Pairing<'a> {
    pub(super) fn new(old: &'a Checked, new: &'a Checked) -> Self {
        let earlier = |(name, table): (&str, &TableRules)| {
            let mut names = [name].into_iter().chain(table.was.iter().map(String::as_str));
            names.find_map(|name| old.table_names.get(name))
        };
        let mut tables: Vec<_> = new.table_names.iter().zip(&new.tables).map(earlier).collect();
        let mut alias = None;
        if tables.first() == Some(&None) && !old.tables.is_empty() && !tables.contains(&Some(0)) {
            tables[0] = Some(0);
            let file = |rules: &'a Checked| rules.tables[0].place.as_ref()?.file();
            let is_file_name = |rules: &'a Checked| {
                let stem = file(rules).and_then(|file| std::path::Path::new(file).file_stem());
                stem.is_some_and(|stem| *stem == *rules.table_names[0])
                    && rules.tables[0].place.as_ref().is_some_and(|place| place.cell().is_some())
            };
            alias = (is_file_name(old) && is_file_name(new))
                .then(|| (&*old.table_names[0], &*new.table_names[0]));
        }
        let mut notes = Vec::new();
        for (name, earlier) in new.table_names.iter().zip(&tables).skip(alias.iter().len()) {
            let earlier = earlier.map(|table| &*old.table_names[table]).filter(|&old| old != name);
            notes
                .extend(earlier.map(|old| format!("table `{}` was `{}`", brief(name), brief(old))));
        }
        let mut outcomes = FxHashMap::default();
        for row in new.tables.iter().flat_map(|table| &table.rows) {
            let Some(name) = row.outcome.map(|outcome| &*new.outcome_names[outcome]) else {
                continue;
            };
            let only = |name: &str, with: &Checked, without: &Checked| {
                with.outcome_names.get(name).is_some() && without.outcome_names.get(name).is_none()
            };
            if let Some(was) =
                row.was.iter().find(|was| only(was, old, new) && only(name, new, old))
                && !outcomes.contains_key(was.as_str())
            {
                outcomes.insert(was.as_str(), name);
                notes.push(format!("the outcome `{}` was `{}`", brief(name), brief(was)));
            }
        }
        Self { old, new, tables, alias, outcomes, notes }
    }

    fn same_steps(&self, old: &Row, new: &Row) -> bool {
        let text = |step: &Assignment<_>| step.text().replace(' ', "");
        old.assignments().map(text).eq(new.assignments().map(text))
            && old.refills().map(Some).eq(new.refills().map(|table| self.tables[table]))
    }

    /// Notes on the steps and the starts that changed, which no figure of one roll need show.
    pub(super) fn state_notes(&self, [before, after]: [&Scenario; 2]) -> Vec<String> {
        let mut notes = Vec::new();
        for ((name, new), old) in
            self.new.table_names.iter().zip(&self.new.tables).zip(&self.tables)
        {
            let old = old.iter().flat_map(|&old| &self.old.tables[old].rows);
            let has_steps = |row: &&Row| !row.steps.is_empty();
            let [old, new]: [Vec<_>; 2] =
                [old.filter(has_steps).collect(), new.rows.iter().filter(has_steps).collect()];
            let is_same = old.len() == new.len()
                && old.iter().zip(&new).all(|(old, new)| self.same_steps(old, new));
            if !is_same && self.old.table_names.get(name).is_some() {
                notes.push(format!(
                    "table `{}` has other steps, which may change the wait for a goal",
                    brief(name)
                ));
            }
        }
        for (name, new) in self.new.variable_names.iter().zip(&after.0.starts) {
            let old = self.old.variable_names.get(name).map(|old| before.0.starts[old]);
            notes.extend(old.filter(|old| old != new).map(|old| {
                format!("the variable `{}` starts at {new}, and started at {old}", brief(name))
            }));
        }
        notes
    }

    /// By new table, whether its own rows are written as the old ones were.
    pub(super) fn written_alike(&self) -> Vec<bool> {
        let same_text = |a: Option<&Expr>, b: Option<&Expr>| match (a, b) {
            (Some(Expr::Plain(a)), Some(Expr::Plain(b))) => a == b,
            (Some(Expr::Formula(a)), Some(Expr::Formula(b))) => a.text() == b.text(),
            _ => a.is_none() && b.is_none(),
        };
        let same_row = |(old, new): (&Row, &Row)| {
            let name =
                |rules: &'a Checked, row: &Row| row.outcome.map(|at| &rules.outcome_names[at]);
            name(self.old, old) == name(self.new, new)
                && old.then.map(Some) == new.then.map(|then| self.tables[then])
                && old.parts().into_iter().zip(new.parts()).all(|(old, new)| same_text(old, new))
                && self.same_steps(old, new)
        };
        // A formula that is written alike may read a list that has other indices.
        let shape =
            |rules: &'a Checked, name: &str| rules.list(name).map(|it| (&it.keys, it.items.len()));
        let lists = self.old.lists.keys().chain(self.new.lists.keys());
        let reshaped: Vec<_> =
            lists.filter(|name| shape(self.old, name) != shape(self.new, name)).collect();
        let reads_reshaped = |row: &Row| {
            let mut formulas = row.exprs().filter_map(Expr::formula).chain(row.assigned());
            formulas.any(|formula| reshaped.iter().any(|name| formula.text().contains(&***name)))
        };
        let alike = |(new, old): (&TableRules, &Option<usize>)| {
            old.map(|old| &self.old.tables[old]).is_some_and(|old| {
                (old.mode, &old.out_of, old.rows.len()) == (new.mode, &new.out_of, new.rows.len())
                    && old.no_repeats == new.no_repeats
                    && (0..new.rows.len()).all(|row| old.frame.family(row) == new.frame.family(row))
                    && old.rows.iter().zip(&new.rows).all(same_row)
                    && !new.rows.iter().any(reads_reshaped)
            })
        };
        self.new.tables.iter().zip(&self.tables).map(alike).collect()
    }
}

/// What each table of some rules depends on.
pub(super) struct Dependencies<'a> {
    rules: &'a Checked,
    stats: Vec<Vec<usize>>,
    variables: Vec<Vec<usize>>,
    thens: Vec<Vec<usize>>,
}

impl<'a> Dependencies<'a> {
    pub(super) fn new(rules: &'a Checked) -> Self {
        let tables = || rules.tables.iter();
        Self {
            rules,
            stats: tables().map(|table| table.stats()).collect(),
            variables: tables().map(|it| Vec::from_iter(variables_read(it, |_| true))).collect(),
            thens: tables()
                .map(|table| table.rows.iter().filter_map(|row| row.then).collect())
                .collect(),
        }
    }

    /// By table, whether it may roll otherwise in `own` than its `twin` does in `other`. A twin
    /// has the same rows.
    pub(super) fn may_differ(
        &self,
        own: &Scenario,
        other: &Scenario,
        twin: impl Fn(usize) -> Option<usize>,
    ) -> Vec<bool> {
        let same_stats: Vec<bool> = (self.rules.stat_names.iter().zip(&own.0.values.stats))
            .map(|(name, value)| {
                other
                    .checked()
                    .stat_names
                    .get(name)
                    .is_some_and(|at| other.0.values.stats[at] == *value)
            })
            .collect();
        let [own_start, other_start] = [own, other].map(|it| Table::new(it, 0).start());
        let same_start = |variable: usize| {
            let twin = other.checked().variable_names.get(&self.rules.variable_names[variable]);
            twin.is_some_and(|twin| own_start[variable] == other_start[twin])
        };
        let fixes = |scenario: &Scenario, table: usize| {
            let fixes = scenario.0.values.fixes.get(&table)?;
            let listed = [&fixes.pins, &fixes.adjustments].map(|list| {
                list.iter().map(|fix| (fix.rows.clone(), fix.chance.clone())).collect::<Vec<_>>()
            });
            Some(listed)
        };
        let mut differs = vec![false; self.thens.len()];
        for &table in &self.rules.table_order {
            differs[table] = twin(table).is_none_or(|twin| fixes(own, table) != fixes(other, twin))
                || self.stats[table].iter().any(|&stat| !same_stats[stat])
                || !self.variables[table].iter().all(|&variable| same_start(variable))
                || self.thens[table].iter().any(|&then| differs[then]);
        }
        differs
    }
}

/// All that a buff does, as text that is equal if two buffs are written alike.
pub(super) fn buff_text(rules: &Checked, buff: usize) -> Vec<String> {
    let effects = rules.stat_names.iter().zip(&rules.stats).flat_map(|(name, stat)| {
        let own = stat.effects.iter().filter(move |(of, _, _)| *of == buff);
        own.map(move |(_, effect, term)| format!("{name} {} {}", *effect as u8, term.expr))
    });
    let pins = rules.buffs[buff].pins.iter().map(|(target, chance)| {
        let row = rules.row_name(&rules.tables[target.table].rows[target.rows[0]]);
        format!("{}.{} {chance}", rules.table_names[target.table], row.unwrap_or_default())
    });
    let mut text: Vec<String> = effects.chain(pins).collect();
    text.sort();
    text
}
