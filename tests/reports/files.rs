//! Random rule files whose formulas are piecewise linear in the stat `x`.

use crate::common::Random;

pub const OUTCOMES: [&str; 4] = ["a", "b", "c", "d"];

pub struct Row {
    pub outcome: Option<&'static str>,
    pub then: Option<usize>,
    /// Its other keys.
    keys: String,
}

pub struct File {
    head: String,
    pub tables: Vec<(&'static str, Vec<Row>)>,
}

impl Row {
    pub fn written(&self, outcome: Option<&str>, then: Option<String>) -> String {
        let outcome = outcome.map(|outcome| format!("outcome = '{outcome}', "));
        let then = then.map(|then| format!("then = 't{then}', "));
        format!("{{ {}{}{} }},\n", outcome.unwrap_or_default(), then.unwrap_or_default(), self.keys)
    }
}

struct Formulas<'a> {
    random: &'a mut Random,
    stats: &'a [&'a str],
    counters: Vec<&'static str>,
}

impl Formulas<'_> {
    fn number(&mut self, depth: u32) -> String {
        let small = self.random.among(1..=4);
        if depth == 0 {
            return match self.random.below(6) {
                0 | 1 => small.to_string(),
                2 if !self.counters.is_empty() => {
                    format!("min(since({}), {small})", self.random.choose(&self.counters))
                }
                _ => self.random.choose(self.stats).into(),
            };
        }
        let (a, b) = (self.number(depth - 1), self.number(depth - 1));
        match self.random.below(13) {
            0 => format!("({a} + {b})"),
            1 | 2 => format!("({a} - {b})"),
            3 => format!("({small} - {a})"),
            4 => format!("({a} * {small} / 3)"),
            5 => format!("{}({a}, {b})", self.random.choose(&["min", "max"])),
            6 => format!("{}({a} / {small})", self.random.choose(&["floor", "ceil", "round"])),
            7 => format!("abs({a} - {small})"),
            8 => format!("clamp({a}, 0, {small})"),
            9 => format!("mod({a}, {small})"),
            10 => format!("(5 * chance_of(1d4 + {a} > 2 + {b}))"),
            _ => format!("if({}, {a}, {b})", self.condition(depth - 1)),
        }
    }

    fn condition(&mut self, depth: u32) -> String {
        let comparison = self.random.choose(&["<", "<=", ">", ">=", "==", "!="]);
        let right = match self.counters.first() {
            // Without a bound on the counter, so that its horizon moves with the stat.
            Some(counter) if self.random.one_in(2) => format!("since({counter})"),
            _ => self.number(0),
        };
        format!("{} {comparison} {right}", self.number(depth))
    }

    fn keys(&mut self, mode: &str, is_last: bool) -> String {
        let depth = self.random.below(3) as u32;
        let mut keys = match mode {
            "bag" => format!("weight = {}", self.random.among(1..=2)),
            "weights" if self.random.one_in(3) => "weight = 2".into(),
            "weights" => format!("weight = 'x * 0 + {}'", self.number(depth)),
            "push-off" | "chain" if is_last && self.random.one_in(2) => "chance = 'rest'".into(),
            _ if self.random.one_in(3) => "chance = '30%'".into(),
            _ => format!("chance = 'x * 0 + 20% * {}'", self.number(depth)),
        };
        if mode != "bag" && self.random.one_in(5) {
            keys += &format!(", when = '{}'", self.condition(1));
        }
        keys + &match self.random.below(12) {
            0 => format!(", count = 'min(2, x * 0 + {})'", self.number(1)),
            1 => format!(", count = 'min(2, 1d3 - {})'", self.number(1)),
            2 => ", count = 2".into(),
            _ => String::new(),
        }
    }
}

impl File {
    /// Tables `t0` and on, the stats `x` and `y`, and the buff `on`.
    pub fn random(random: &mut Random, with_memory: bool) -> Self {
        let mut of_x = Formulas { random, stats: &["x"], counters: Vec::new() };
        let mut head = format!("stats = {{ x = 2, y = '{}' }}\n", of_x.number(2));
        let (effect, pin) = (of_x.random.choose(&["add", "multiply"]), of_x.number(1));
        head += &format!("buffs.on.{effect} = {{ x = '3/2', y = 2 }}\n");
        let (count, mut tables) = (1 + random.below(3), Vec::new());
        for number in 0..count {
            let modes = ["push-off", "weights", "chain", "independent", "bag"];
            let mode = random.choose(&modes[..if with_memory && number > 0 { 5 } else { 4 }]);
            let mut outcomes = OUTCOMES.to_vec();
            let outcomes: Vec<_> = (0..2 + random.below(3))
                .map(|_| outcomes.remove(random.below(outcomes.len())))
                .collect();
            let counters = if with_memory && mode != "bag" { random.below(3) } else { 0 };
            let mut formulas = Formulas {
                random,
                stats: &["x", "x", "y"],
                counters: outcomes[..counters].to_vec(),
            };
            let rows = outcomes.iter().enumerate().map(|(index, &outcome)| {
                let rolls = number + 1 < count && formulas.random.one_in(2);
                Row {
                    outcome: Some(outcome).filter(|_| index < 2 || !rolls),
                    then: rolls.then(|| number + 1 + formulas.random.below(count - number - 1)),
                    keys: formulas.keys(mode, index + 1 == outcomes.len()),
                }
            });
            tables.push((mode, rows.collect::<Vec<_>>()));
        }
        if with_memory && random.one_in(3) {
            head += &format!(
                "buffs.on.pin = {{ 't0.{}' = 'x * 0 + 25% * {pin}' }}\n",
                tables[0].1[0].outcome.unwrap()
            );
        }
        Self { head, tables }
    }

    pub fn written(&self) -> String {
        let table = |(number, (_, rows)): (usize, &(&str, Vec<Row>))| {
            let rows = rows
                .iter()
                .map(|row| row.written(row.outcome, row.then.map(|then| then.to_string())));
            self.table(number, &number.to_string(), rows.collect())
        };
        self.with(self.tables.iter().enumerate().map(table).collect())
    }

    /// A table with the mode of one of these, and another name and rows.
    pub fn table(&self, number: usize, name: &str, rows: String) -> String {
        format!("[tables.t{name}]\nmode = '{}'\nrows = [\n{rows}]\n", self.tables[number].0)
    }

    /// The stats and the buff, with other tables.
    pub fn with(&self, tables: String) -> String {
        self.head.clone() + &tables
    }
}
