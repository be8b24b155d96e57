//! What the rolls of a table can look like in a log, whatever their chances are.

use rustc_hash::FxHashMap;

use crate::analysis::needs::{Depth, Links};
use crate::analysis::slice::Slice;
use crate::table::{Checked, Row, Table};

pub(crate) struct Shape {
    /// Whether a roll can write more than one line.
    pub(crate) has_many_lines: bool,
    /// Whether some outcome has a count other than 1.
    pub(crate) has_counts: bool,
    pub(crate) has_memory: bool,
    /// With state: the variables and the steps on which picks and counts depend.
    pub(super) slice: Option<Slice>,
    /// The slots that go back to 0 when a roll ends.
    pub(super) lapsing: Vec<usize>,
    /// The outcomes, in the order in which a roll writes them.
    pub(crate) outcomes: Vec<usize>,
    /// By outcome: its place in that order, and whether a roll has just one way to give it.
    pub(super) ranks: Vec<usize>,
    pub(super) is_sole: Vec<bool>,
    /// The tables that are reached, each after those that it rolls.
    pub(super) tables: Vec<usize>,
    /// By table and outcome.
    pub(super) rows_of: FxHashMap<(usize, usize), Vec<usize>>,
    /// By table and row, the first row that a log cannot tell from it.
    pub(super) twins: Vec<Vec<usize>>,
}

/// How often a row can be repeated, where 2 stands for any number above 1.
fn repeats(row: &Row) -> u8 {
    row.count.plain().and_then(|count| count.to_i64()).map_or(2, |count| count.min(2) as u8)
}

impl Shape {
    pub(crate) fn of(root: &Table) -> Self {
        let rules = root.checked();
        let (tables, outcomes) = (rules.reached(root.number), rules.outcomes_of(root.number));
        let mut ranks = vec![usize::MAX; rules.outcome_names.len()];
        outcomes.iter().enumerate().for_each(|(rank, &outcome)| ranks[outcome] = rank);
        let (mut entries, mut ways) = (vec![0u8; rules.tables.len()], vec![0u8; ranks.len()]);
        let mut rows_of = FxHashMap::<_, Vec<usize>>::default();
        let (mut twins, mut has_counts) = (vec![Vec::new(); rules.tables.len()], false);
        entries[root.number] = 1;
        for &table in tables.iter().rev() {
            for (index, row) in rules.tables[table].rows.iter().enumerate() {
                if let Some(then) = row.then {
                    entries[then] = (entries[then] + entries[table] * repeats(row).max(1)).min(2);
                }
                if let Some(outcome) = row.outcome {
                    ways[outcome] = (ways[outcome] + entries[table]).min(2);
                    rows_of.entry((table, outcome)).or_default().push(index);
                    has_counts |= repeats(row) > 1;
                }
            }
            twins[table] = twins_in(rules, table);
        }
        let slice = root.uses_state().then(|| {
            let links = Links::new(root);
            Slice::new(root, &links, &links.needs(links.rows().map(|(at, _)| (at, Depth::Counted))))
        });
        Self {
            has_many_lines: most_lines(rules, &tables)[root.number] > 1,
            has_counts,
            has_memory: slice.as_ref().map_or_else(|| root.has_memory(), Slice::remembers),
            slice,
            lapsing: tables.iter().flat_map(|&table| rules.tables[table].lapsing()).collect(),
            outcomes,
            ranks,
            is_sole: ways.into_iter().map(|ways| ways == 1).collect(),
            tables,
            rows_of,
            twins,
        }
    }
}

fn twins_in(rules: &Checked, table: usize) -> Vec<usize> {
    let mut firsts = FxHashMap::default();
    let first = |(index, row): (usize, &Row)| {
        // Rows that leave different memories must be told apart.
        let leaves =
            ((!row.steps.is_empty()).then_some(index), rules.tables[table].frame.family(index));
        *firsts.entry((row.outcome, row.then, row.count.to_string(), leaves)).or_insert(index)
    };
    rules.tables[table].rows.iter().enumerate().map(first).collect()
}

/// By table, the most lines that a roll writes, up to 2.
fn most_lines(rules: &Checked, tables: &[usize]) -> Vec<u8> {
    let mut most = vec![0; rules.tables.len()];
    for &number in tables {
        let table = &rules.tables[number];
        let lines = table.rows.iter().map(|row| {
            u8::from(row.outcome.is_some()) + row.then.map_or(0, |then| most[then] * repeats(row))
        });
        let join = if table.is_exclusive() { u8::max } else { u8::saturating_add };
        most[number] = lines.fold(0, join).min(2);
    }
    most
}
