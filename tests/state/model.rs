//! Small random files with state, and a plain walk of all their paths that shares nothing with the
//! library but its fractions.

use std::collections::{BTreeMap, BTreeSet};

use oddsmith::Ratio;

use crate::common::Random;

pub const OUTCOMES: [&str; 4] = ["a", "b", "c", "d"];
const TABLES: usize = 3;

/// What a formula reads.
#[derive(Clone, Copy)]
struct Seen {
    x: i64,
    y: i64,
    /// Since the first row of the table.
    since: i64,
    damage: i64,
    value: i64,
}

/// A formula, and its equally likely values.
type Formula = (&'static str, fn(Seen) -> Vec<i64>);

/// In sixths, where they are chances.
const SHARES: &[Formula] = &[
    ("1", |_| vec![1]),
    ("2", |_| vec![2]),
    ("2", |_| vec![2]),
    ("3", |_| vec![3]),
    ("if(x >= 2, 4, 1)", |s| vec![if s.x >= 2 { 4 } else { 1 }]),
    ("mod(x, 3)", |s| vec![s.x.rem_euclid(3)]),
    ("clamp(y, 0, 2) + 1", |s| vec![s.y.clamp(0, 2) + 1]),
    ("if(min(x, y) >= 1, 3, 1)", |s| vec![if s.x.min(s.y) >= 1 { 3 } else { 1 }]),
    ("mod(floor(y / 2), 2) + 1", |s| vec![s.y.div_euclid(2).rem_euclid(2) + 1]),
    ("min(SINCE, 2) + 1", |s| vec![s.since.min(2) + 1]),
    ("mod(SINCE, 2) + 1", |s| vec![s.since % 2 + 1]),
];
const WHENS: &[Formula] =
    &[("x < 3", |s| vec![(s.x < 3).into()]), ("y != 1", |s| vec![(s.y != 1).into()])];
const COUNTS: &[Formula] = &[
    ("2", |_| vec![2]),
    ("2", |_| vec![2]),
    ("3", |_| vec![3]),
    ("1d3 - 1", |_| vec![0, 1, 2]),
    ("clamp(x, 0, 2)", |s| vec![s.x.clamp(0, 2)]),
];
const AMOUNTS: &[Formula] = &[
    ("1", |_| vec![1]),
    ("1d2", |_| vec![1, 2]),
    ("clamp(x, 0, 3)", |s| vec![s.x.clamp(0, 3)]),
    ("if(y < 0, 2, 1d2 - 1)", |s| if s.y < 0 { vec![2] } else { vec![0, 1] }),
];
/// Each with whether it assigns to `y`.
const STEPS: &[(Formula, bool)] = &[
    (("x += 1", |s| vec![s.x + 1]), false),
    (("x = 0", |_| vec![0]), false),
    (("x = min(x + 1, 3)", |s| vec![(s.x + 1).min(3)]), false),
    (("x = mod(x + damage, 4)", |s| vec![(s.x + s.damage).rem_euclid(4)]), false),
    (("x = if(y > 0, 0, x + 1)", |s| vec![if s.y > 0 { 0 } else { s.x + 1 }]), false),
    (("x += 1d2", |s| vec![s.x + 1, s.x + 2]), false),
    (("y = 1 - y", |s| vec![1 - s.y]), true),
    (("y = max(y - 1, -2)", |s| vec![(s.y - 1).max(-2)]), true),
    (("y += value", |s| vec![s.y + s.value]), true),
    (("y = clamp(x, 0, 2)", |s| vec![s.x.clamp(0, 2)]), true),
    (("let t# = 1d2\", \"y = t# * t# - 2", |_| vec![-1, 2]), true),
    (("let t# = min(SINCE, 1)\", \"y = t#", |s| vec![s.since.min(1)]), true),
];

#[derive(Clone, Copy)]
enum Step {
    Assign(Formula, bool),
    Refill(usize),
}

struct Row {
    outcome: Option<usize>,
    then: Option<usize>,
    family: usize,
    share: Formula,
    when: Option<Formula>,
    count: Option<Formula>,
    amounts: [Option<Formula>; 2],
    steps: Vec<Step>,
}

struct Table {
    mode: &'static str,
    no_repeats: Option<&'static str>,
    rows: Vec<Row>,
}

pub struct Model(Vec<Table>);

#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Memory {
    pub x: i64,
    pub y: i64,
    since: [i64; TABLES],
    taken: [BTreeSet<usize>; TABLES],
    drawn: [BTreeMap<usize, i64>; TABLES],
}

#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Totals {
    pub got: [i64; 4],
    pub damage: i64,
    pub value: i64,
}

pub type Ways = BTreeMap<(Memory, Totals), Ratio>;

fn sometimes<T: Clone>(random: &mut Random, one_in: usize, choices: &[T]) -> Option<T> {
    (random.below(one_in) == 0).then(|| random.choose(choices))
}

impl Model {
    pub fn new(random: &mut Random) -> Self {
        let kind = |random: &mut Random| match random.choose(&[0, 0, 0, 0, 1, 1, 2, 3, 4]) {
            0 => ("weights", random.choose(&[None, Some("roll"), Some("roll"), Some("cycle")])),
            1 => ("push-off", sometimes(random, 3, &["roll", "cycle"])),
            2 => ("chain", sometimes(random, 3, &["roll", "cycle"])),
            3 => ("independent", None),
            _ => ("bag", None),
        };
        let kinds = [(); TABLES].map(|()| kind(random));
        let has_pool = |&table: &usize| kinds[table].0 == "bag" || kinds[table].1.is_some();
        let mut steps: Vec<_> = STEPS.iter().map(|&(step, y)| Step::Assign(step, y)).collect();
        steps.extend((0..TABLES).filter(has_pool).flat_map(|table| [Step::Refill(table); 2]));
        let mut table = |number: usize| {
            let (mode, no_repeats) = kinds[number];
            // Plain rows are those that can stand for each other.
            let is_plain = no_repeats.is_some() && random.below(2) == 0;
            let (rare, later) = (if is_plain { 12 } else { 2 }, Vec::from_iter(number + 1..TABLES));
            let size = if is_plain { 4 } else { 2 + random.below(2) };
            let row = |index| Row {
                outcome: (index == 0 || random.below(4) > 0).then_some((index + number) % 4),
                then: (!later.is_empty()).then(|| sometimes(random, rare, &later)).flatten(),
                family: if random.below(4) == 0 { 0 } else { index },
                share: random.choose(if is_plain || mode == "bag" { &SHARES[..3] } else { SHARES }),
                when: sometimes(random, 3 * rare, WHENS).filter(|_| mode != "bag"),
                count: sometimes(random, rare + 2 * number, COUNTS),
                amounts: [(); 2].map(|()| sometimes(random, 3, AMOUNTS)),
                steps: (0..2).filter_map(|_| sometimes(random, rare, &steps)).collect(),
            };
            Table { mode, no_repeats, rows: (0..size).map(row).collect() }
        };
        Self((0..TABLES).map(&mut table).collect())
    }

    pub fn toml(&self) -> String {
        let mut toml = "state = { x = 0, y = 0 }\n".to_owned();
        for (number, Table { mode, no_repeats, rows }) in self.0.iter().enumerate() {
            let is_weighted = ["weights", "bag"].contains(mode);
            let mut text = format!("[tables.t{number}]\nmode = '{mode}'\n");
            text += if is_weighted { "" } else { "out_of = 6\n" };
            text.extend(no_repeats.map(|within| format!("no_repeats = '{within}'\n")));
            text += "rows = [\n";
            for row in rows {
                let share = if is_weighted { "weight" } else { "chance" };
                let keys = [share, "when", "count", "damage", "value"];
                let formulas =
                    [Some(row.share), row.when, row.count, row.amounts[0], row.amounts[1]];
                let entry =
                    |(key, it): (&str, Option<Formula>)| Some(format!("{key} = '{}'", it?.0));
                let mut entries: Vec<_> =
                    keys.into_iter().zip(formulas).filter_map(entry).collect();
                entries.extend(row.outcome.map(|it| format!("outcome = '{}'", OUTCOMES[it])));
                entries.extend(row.then.map(|then| format!("then = 't{then}'")));
                entries.extend(no_repeats.map(|_| format!("family = {}", row.family)));
                let step = |(order, step): (usize, &Step)| match step {
                    Step::Assign(step, _) => {
                        format!("\"{}\"", step.0.replace('#', &order.to_string()))
                    }
                    Step::Refill(table) => format!("'refill(t{table})'"),
                };
                let steps: Vec<_> = row.steps.iter().enumerate().map(step).collect();
                text += &format!("  {{ {}, do = [{}] }},\n", entries.join(", "), steps.join(", "));
            }
            toml += &(text.replace("SINCE", &format!("since({})", OUTCOMES[number])) + "]\n");
        }
        toml
    }

    /// The ways after one more roll, unless they grow too many.
    pub fn roll(&self, ways: Ways) -> Option<Ways> {
        self.roll_table(0, ways)
    }

    pub fn roll_table(&self, number: usize, ways: Ways) -> Option<Ways> {
        then(self.table(number, ways)?, |mut memory, totals| {
            for (table, taken) in self.0.iter().zip(&mut memory.taken) {
                taken.retain(|_| table.no_repeats != Some("roll"));
            }
            Some(only(memory, totals))
        })
    }

    fn table(&self, number: usize, ways: Ways) -> Option<Ways> {
        let table = &self.0[number];
        then(ways, |mut memory, totals| {
            let entry =
                Seen { x: memory.x, y: memory.y, since: memory.since[number], damage: 0, value: 0 };
            let asks = |memory: &Memory| -> Vec<i64> {
                let ask = |(index, row): (usize, &Row)| {
                    let is_out = memory.taken[number].contains(&row.family)
                        || row.when.is_some_and(|when| when.1(entry)[0] == 0);
                    let drawn = memory.drawn[number].get(&index).unwrap_or(&0);
                    if is_out { 0 } else { row.share.1(entry)[0] - drawn }
                };
                table.rows.iter().enumerate().map(ask).collect()
            };
            if table.no_repeats != Some("roll") && asks(&memory).iter().all(|&ask| ask == 0) {
                memory.refill(number);
            }
            let asks = asks(&memory);
            // Its formulas cannot tell counts from 2 up apart, but for their parity.
            memory.since[number] = if entry.since == 3 { 2 } else { entry.since + 1 };
            let take = |index: usize, ways| self.take(number, index, entry.since, ways);
            let start = only(memory, totals);
            if table.mode == "independent" {
                return asks.iter().enumerate().try_fold(start, |ways, (index, &ask)| {
                    let chance = Ratio::new(ask, 6);
                    Some(mixed([
                        (Ratio::ONE - &chance, ways.clone()),
                        (chance, take(index, ways)?),
                    ]))
                });
            }
            let (mut left, mut parts, total) = (Ratio::ONE, Vec::new(), asks.iter().sum::<i64>());
            for (index, &ask) in asks.iter().enumerate().filter(|(_, ask)| **ask > 0) {
                let chance = match table.mode {
                    "push-off" => Ratio::new(ask, 6).min(left.clone()),
                    "chain" => Ratio::new(ask, 6) * &left,
                    _ => Ratio::new(ask, total),
                };
                left -= &chance;
                parts.push((chance, take(index, start.clone())?));
            }
            Some(mixed(parts.into_iter().chain([(left, start)])))
        })
    }

    fn take(&self, number: usize, index: usize, since: i64, ways: Ways) -> Option<Ways> {
        let (table, row) = (&self.0[number], &self.0[number].rows[index]);
        then(ways, |mut memory, totals| {
            memory.since[number] *= i64::from(row.outcome != Some(number));
            memory.taken[number].extend(table.no_repeats.map(|_| row.family));
            if table.mode == "bag" {
                *memory.drawn[number].entry(index).or_default() += 1;
            }
            let seen = Seen { x: memory.x, y: memory.y, since, damage: 0, value: 0 };
            evenly(row.count.map_or(vec![1], |count| count.1(seen)), |count| {
                (0..count).try_fold(only(memory.clone(), totals.clone()), |ways, _| {
                    let ways = then(ways, |memory, totals| repeat(row, since, &memory, &totals))?;
                    row.then.into_iter().try_fold(ways, |ways, then| self.table(then, ways))
                })
            })
        })
    }
}

fn repeat(row: &Row, since: i64, memory: &Memory, totals: &Totals) -> Option<Ways> {
    let seen = Seen { x: memory.x, y: memory.y, since, damage: 0, value: 0 };
    let [damages, values] = row.amounts.map(|amount| amount.map_or(vec![0], |it| it.1(seen)));
    evenly(damages, |damage| {
        evenly(values.clone(), |value| {
            let mut totals = totals.clone();
            (totals.damage, totals.value) = (totals.damage + damage, totals.value + value);
            row.outcome.into_iter().for_each(|outcome| totals.got[outcome] += 1);
            row.steps.iter().try_fold(only(memory.clone(), totals), |ways, step| {
                then(ways, |mut memory, totals| match *step {
                    Step::Refill(table) => {
                        memory.refill(table);
                        Some(only(memory, totals))
                    }
                    Step::Assign(step, is_y) => evenly(
                        step.1(Seen { x: memory.x, y: memory.y, since, damage, value }),
                        |new| {
                            let (x, y) = if is_y { (memory.x, new) } else { (new, memory.y) };
                            Some(only(Memory { x, y, ..memory.clone() }, totals.clone()))
                        },
                    ),
                })
            })
        })
    })
}

impl Memory {
    fn refill(&mut self, table: usize) {
        (self.taken[table], self.drawn[table]) = Default::default();
    }
}

pub fn only(memory: Memory, totals: Totals) -> Ways {
    [((memory, totals), Ratio::ONE)].into()
}

fn mixed(parts: impl IntoIterator<Item = (Ratio, Ways)>) -> Ways {
    let mut all = Ways::new();
    for (share, ways) in parts.into_iter().filter(|(share, _)| !share.is_zero()) {
        ways.into_iter().for_each(|(way, chance)| *all.entry(way).or_default() += chance * &share);
    }
    all
}

fn evenly(values: Vec<i64>, next: impl Fn(i64) -> Option<Ways>) -> Option<Ways> {
    let share = Ratio::new(1, values.len());
    let parts = values.into_iter().map(|value| Some((share.clone(), next(value)?)));
    parts.collect::<Option<Vec<_>>>().map(mixed)
}

fn then(ways: Ways, next: impl Fn(Memory, Totals) -> Option<Ways>) -> Option<Ways> {
    const MOST: usize = 600;
    let (mut parts, mut size) = (Vec::new(), 0);
    for ((memory, totals), chance) in ways {
        let onward = next(memory, totals)?;
        size += onward.len();
        (size <= MOST).then(|| parts.push((chance, onward)))?;
    }
    Some(mixed(parts))
}
