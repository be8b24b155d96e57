//! A second, plain meaning of tables, which shares no code with the library: small rules, and
//! one function that rolls them, from a stream or along every path.

use std::collections::BTreeMap;
use std::fmt::{self, Write};

use oddsmith::{Draws, Ratio, Stream};

pub const OUTCOMES: [&str; 3] = ["a", "b", "c"];
/// No formula here tells greater counts apart.
pub const HORIZON: i64 = 3;

#[derive(Clone, Debug)]
pub enum Formula {
    Plain(Ratio),
    /// base + step * min(since(outcome), most)
    Ramp(Ratio, Ratio, usize, i64),
    /// if(since(outcome) >= least, yes, no)
    Switch(usize, i64, Ratio, Ratio),
    Uniform(i64, i64),
    Dice(i64, i64),
}

#[derive(Clone, Debug)]
pub struct Row {
    pub outcome: Option<usize>,
    pub then: Option<usize>,
    /// `None` is `rest`.
    pub share: Option<Formula>,
    pub when: Option<Formula>,
    pub count: Option<Formula>,
    pub damage: Option<Formula>,
    pub value: Option<Formula>,
}

#[derive(Clone, Debug)]
pub struct Table {
    pub mode: &'static str,
    pub rows: Vec<Row>,
    pub pin: Option<(usize, Ratio)>,
    pub adjustments: Vec<(usize, Ratio)>,
}

pub struct Model(pub Vec<Table>);

impl fmt::Debug for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{}", self.toml())
    }
}

/// By table: the counters that are read, by outcome, and the cards drawn, by row.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Memory {
    since: BTreeMap<(usize, usize), i64>,
    drawn: BTreeMap<(usize, usize), i64>,
}

#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Result {
    /// Each outcome, with its count and its row's damage.
    pub hits: Vec<(usize, i64, Ratio)>,
    pub damage: Ratio,
    pub value: Ratio,
}

impl Result {
    pub fn got(&self, outcome: usize) -> i64 {
        self.hits.iter().filter(|hit| hit.0 == outcome).map(|hit| hit.1).sum()
    }
}

/// Picks an index by these widths, which sum to 1.
type Chooser<'a> = dyn FnMut(&[Ratio]) -> usize + 'a;

impl Formula {
    fn text(&self) -> String {
        match self {
            Self::Plain(plain) => plain.to_string(),
            Self::Ramp(base, step, outcome, most) => {
                format!("{base} + {step} * min(since({}), {most})", OUTCOMES[*outcome])
            }
            Self::Switch(outcome, least, yes, no) => {
                format!("if(since({}) >= {least}, {yes}, {no})", OUTCOMES[*outcome])
            }
            Self::Uniform(low, high) => format!("uniform({low}, {high})"),
            Self::Dice(count, sides) => format!("{count}d{sides}"),
        }
    }

    fn counter(&self) -> Option<usize> {
        if let Self::Ramp(_, _, outcome, _) | Self::Switch(outcome, ..) = self {
            Some(*outcome)
        } else {
            None
        }
    }

    fn value(&self, since: &dyn Fn(usize) -> i64, choose: &mut Chooser) -> Ratio {
        let mut die = |sides: i64| choose(&vec![Ratio::new(1, sides); sides as usize]) as i64;
        match self {
            Self::Plain(plain) => plain.clone(),
            Self::Ramp(base, step, outcome, most) => {
                base + step * Ratio::from(since(*outcome).min(*most))
            }
            Self::Switch(outcome, least, yes, no) => {
                if since(*outcome) >= *least { yes } else { no }.clone()
            }
            Self::Uniform(low, high) => (low + die(high - low + 1)).into(),
            Self::Dice(count, sides) => (0..*count).map(|_| 1 + die(*sides)).sum::<i64>().into(),
        }
    }
}

impl Table {
    fn counters(&self) -> Vec<usize> {
        let formulas = self
            .rows
            .iter()
            .flat_map(|row| [&row.share, &row.when, &row.count, &row.damage, &row.value]);
        formulas.flatten().filter_map(Formula::counter).collect()
    }

    /// Each row's final chance.
    fn widths(&self, since: &dyn Fn(usize) -> i64, drawn: &[i64]) -> Vec<Ratio> {
        let value = |formula: &Formula| formula.value(since, &mut |_| unreachable!());
        let is_on = |row: &Row| row.when.as_ref().is_none_or(|when| !value(when).is_zero());
        let asks = self.rows.iter().zip(drawn).map(|(row, &drawn)| match &row.share {
            Some(share) if is_on(row) => value(share).max(Ratio::ZERO) - Ratio::from(drawn),
            _ => Ratio::ZERO,
        });
        let asks: Vec<Ratio> = asks.collect();
        let total: Ratio = asks.iter().sum();
        let mut widths = Vec::<Ratio>::new();
        for ask in &asks {
            let (left, chance) =
                (Ratio::ONE - widths.iter().sum::<Ratio>(), ask.clone().min(Ratio::ONE));
            widths.push(match self.mode {
                "push-off" => chance.min(left),
                "chain" => chance * left,
                "independent" => chance,
                _ => ask.checked_div(&total).unwrap_or_default(),
            });
        }
        let rests: Vec<_> = (0..asks.len())
            .filter(|&row| self.rows[row].share.is_none() && is_on(&self.rows[row]))
            .collect();
        let left = Ratio::ONE - widths.iter().sum::<Ratio>();
        rests.iter().for_each(|&row| widths[row] = &left / Ratio::from(rests.len()));
        for (outcome, chance) in self.pin.iter().chain(&self.adjustments) {
            let own: Vec<_> =
                (0..asks.len()).filter(|&row| self.rows[row].outcome == Some(*outcome)).collect();
            let before: Ratio = own.iter().map(|&row| &widths[row]).sum();
            for (row, width) in widths.iter_mut().enumerate() {
                if own.contains(&row) {
                    *width =
                        chance * width.checked_div(&before).unwrap_or(Ratio::new(1, own.len()));
                } else if self.mode != "independent" {
                    *width = (&*width * (Ratio::ONE - chance))
                        .checked_div(&(Ratio::ONE - &before))
                        .unwrap_or_default();
                }
            }
        }
        widths
    }
}

impl Model {
    fn toml(&self) -> String {
        let mut toml = String::new();
        for (number, table) in self.0.iter().enumerate() {
            writeln!(toml, "[tables.t{number}]\nmode = \"{}\"\nrows = [", table.mode).unwrap();
            for row in &table.rows {
                let share =
                    if matches!(table.mode, "bag" | "weights") { "weight" } else { "chance" };
                let formulas = [
                    ("when", &row.when),
                    ("count", &row.count),
                    ("damage", &row.damage),
                    ("value", &row.value),
                ];
                let mut keys =
                    vec![(share, row.share.as_ref().map_or("rest".into(), Formula::text))];
                keys.extend(row.outcome.map(|outcome| ("outcome", OUTCOMES[outcome].into())));
                keys.extend(row.then.map(|then| ("then", format!("t{then}"))));
                keys.extend(
                    formulas
                        .iter()
                        .filter_map(|(key, formula)| Some((*key, formula.as_ref()?.text()))),
                );
                let keys: Vec<_> =
                    keys.iter().map(|(key, value)| format!("{key} = \"{value}\"")).collect();
                writeln!(toml, "  {{ {} }},", keys.join(", ")).unwrap();
            }
            writeln!(toml, "]").unwrap();
            let fixes = table.pin.iter().chain(&table.adjustments);
            fixes.for_each(|(outcome, chance)| {
                writeln!(toml, "# {} is fixed at {chance}", OUTCOMES[*outcome]).unwrap()
            });
        }
        toml
    }

    /// The same rules in the library.
    pub fn table(&self) -> oddsmith::Table {
        let mut scenario = oddsmith::Rules::from_toml(&self.toml()).unwrap().scenario();
        for (number, table) in self.0.iter().enumerate() {
            let path = |outcome: &usize| format!("t{number}.{}", OUTCOMES[*outcome]);
            scenario = table.adjustments.iter().fold(scenario, |scenario, (outcome, chance)| {
                scenario.adjust(&path(outcome), chance)
            });
            scenario = table
                .pin
                .iter()
                .fold(scenario, |scenario, (outcome, chance)| scenario.pin(&path(outcome), chance));
        }
        scenario.build().unwrap().main_table().unwrap()
    }

    fn enter(&self, number: usize, memory: &mut Memory, choose: &mut Chooser, result: &mut Result) {
        let (table, entry) = (&self.0[number], memory.since.clone());
        let since = |outcome| entry.get(&(number, outcome)).copied().unwrap_or(0);
        let drawn = |memory: &Memory| {
            (0..table.rows.len())
                .map(|row| memory.drawn.get(&(number, row)).copied().unwrap_or(0))
                .collect::<Vec<_>>()
        };
        if table.mode == "bag" && table.widths(&since, &drawn(memory)).iter().all(Ratio::is_zero) {
            memory.drawn.retain(|key, _| key.0 != number);
        }
        let widths = table.widths(&since, &drawn(memory));
        memory.since.extend(
            table
                .counters()
                .into_iter()
                .map(|outcome| ((number, outcome), HORIZON.min(since(outcome) + 1))),
        );
        for (part, widths) in
            widths.chunks(if table.mode == "independent" { 1 } else { widths.len() }).enumerate()
        {
            let found = choose(&[widths, &[Ratio::ONE - widths.iter().sum::<Ratio>()]].concat());
            if found == widths.len() {
                continue;
            }
            let row = &table.rows[part + found];
            memory
                .since
                .retain(|key, _| Some(*key) != row.outcome.map(|outcome| (number, outcome)));
            if table.mode == "bag" {
                *memory.drawn.entry((number, found)).or_default() += 1;
            }
            let count = row
                .count
                .as_ref()
                .map_or(1, |count| count.value(&since, choose).floor().to_i64().unwrap());
            let hit = row.outcome.filter(|_| count > 0).map(|outcome| {
                result.hits.push((outcome, count, Ratio::ZERO));
                result.hits.len() - 1
            });
            for _ in 0..count {
                let [damage, value] = [&row.damage, &row.value].map(|amount| {
                    amount.as_ref().map_or(Ratio::ZERO, |amount| amount.value(&since, choose))
                });
                hit.into_iter().for_each(|hit| result.hits[hit].2 += &damage);
                result.damage += damage;
                result.value += value;
                row.then.into_iter().for_each(|then| self.enter(then, memory, choose, result));
            }
        }
    }

    /// One roll, with each draw read to 96 bits.
    pub fn roll(&self, memory: &mut Memory, stream: &mut Stream) -> Result {
        let mut choose = |widths: &[Ratio]| {
            let words = [stream.first_word(), stream.later_word(1), stream.later_word(2)];
            let draw = Ratio::new(
                words.iter().fold(0, |draw, &word| draw << 32 | u128::from(word)),
                1_u128 << 96,
            );
            (1..).find(|&rows| draw < widths[..rows].iter().sum()).unwrap() - 1
        };
        let mut result = Result::default();
        self.enter(0, memory, &mut choose, &mut result);
        result
    }

    /// Every path of one roll with its chance, unless there are more than `most`.
    pub fn paths(&self, memory: &Memory, most: usize) -> Option<Vec<(Ratio, Result, Memory)>> {
        let (mut paths, mut open) = (Vec::new(), vec![Vec::new()]);
        while let Some(mut choices) = open.pop() {
            let (mut chance, mut made) = (Ratio::ONE, 0);
            let mut choose = |widths: &[Ratio]| {
                if made == choices.len() {
                    let mut possible = (0..widths.len()).filter(|&index| !widths[index].is_zero());
                    let first = possible.next().unwrap();
                    open.extend(possible.map(|other| [&choices[..], &[other]].concat()));
                    choices.push(first);
                }
                made += 1;
                chance *= &widths[choices[made - 1]];
                choices[made - 1]
            };
            let (mut result, mut after) = (Result::default(), memory.clone());
            self.enter(0, &mut after, &mut choose, &mut result);
            paths.push((chance, result, after));
            if paths.len() > most {
                return None;
            }
        }
        Some(paths)
    }
}
