//! Random loot tables, held to a plain enumeration of what the game does with them.

use std::collections::BTreeMap;

use oddsmith::{Budget, Loader, Ratio, Rules};
use serde_json::{Value, json};

use crate::common::{Random, cases, ratio};

/// Every result, with its chance.
type Spread<T> = BTreeMap<T, Ratio>;

fn surely<T: Ord>(value: T) -> Spread<T> {
    [(value, Ratio::ONE)].into()
}

fn then<T, U: Ord>(first: Spread<T>, next: impl Fn(T) -> Spread<U>) -> Spread<U> {
    let mut all = Spread::new();
    for (value, chance) in first.into_iter().filter(|(_, chance)| !chance.is_zero()) {
        for (result, share) in next(value) {
            let sum = all.entry(result).or_insert(Ratio::ZERO);
            *sum = &*sum + &chance * share;
        }
    }
    all
}

fn map<T, U: Ord>(first: Spread<T>, next: impl Fn(T) -> U) -> Spread<U> {
    then(first, |value| surely(next(value)))
}

fn toss(chance: Ratio) -> Spread<bool> {
    let chance = chance.clamp(Ratio::ZERO, Ratio::ONE);
    [(false, Ratio::ONE - &chance), (true, chance)].into()
}

fn evenly(low: i64, high: i64) -> Spread<i64> {
    (low..=high.max(low)).map(|value| (value, Ratio::new(1, (high - low).max(0) + 1))).collect()
}

fn sum(parts: impl IntoIterator<Item = Spread<i64>>) -> Spread<i64> {
    parts.into_iter().fold(surely(0), |sum, part| then(sum, |a| map(part.clone(), |b| a + b)))
}

fn successes(tries: i64, chance: Ratio) -> Spread<i64> {
    sum((0..tries).map(|_| map(toss(chance.clone()), i64::from)))
}

fn number(json: &Value) -> Ratio {
    if json.is_null() { Ratio::ZERO } else { ratio(&json.to_string()) }
}

fn floor(number: Ratio) -> i64 {
    number.floor().to_i64().unwrap()
}

fn list(json: &Value) -> &[Value] {
    json.as_array().map_or(&[], Vec::as_slice)
}

/// The world, and the one item that is counted.
struct Game {
    luck: Ratio,
    level: i64,
    is_player: bool,
    radius: i64,
    item: &'static str,
}

impl Game {
    fn int(&self, provider: &Value) -> Spread<i64> {
        match provider["type"].as_str() {
            None => surely(floor(number(provider) + Ratio::new(1, 2))),
            Some("uniform") => then(self.int(&provider["min"]), |low| {
                then(self.int(&provider["max"]), |high| evenly(low, high))
            }),
            _ => then(self.int(&provider["n"]), |tries| successes(tries, number(&provider["p"]))),
        }
    }

    /// floor(factor × a float + offset), by the length of each step of the floor.
    fn floored(&self, provider: &Value, factor: &Ratio, offset: Ratio) -> Spread<i64> {
        let at = |json: &Value| number(json) * factor + &offset;
        if provider["type"].is_null() {
            return surely(floor(at(provider)));
        }
        let (a, b) = (at(&provider["min"]), at(&provider["max"]));
        if a == b || number(&provider["min"]) >= number(&provider["max"]) {
            return surely(floor(a));
        }
        let (low, high) = (a.clone().min(b.clone()), a.max(b));
        let share = |step: i64| {
            (high.clone().min((step + 1).into()) - low.clone().max(step.into())) / (&high - &low)
        };
        (floor(low.clone())..=floor(high.clone())).map(|step| (step, share(step))).collect()
    }

    fn all(&self, conditions: &Value) -> Spread<bool> {
        let and = |all, next| then(all, |all| if all { self.holds(next) } else { surely(false) });
        list(conditions).iter().fold(surely(true), and)
    }

    fn holds(&self, condition: &Value) -> Spread<bool> {
        let chance = number(&condition["chance"]);
        match condition["condition"].as_str().unwrap() {
            "random_chance" => toss(chance),
            "random_chance_with_looting" => {
                toss(chance + number(&condition["looting_multiplier"]) * Ratio::from(self.level))
            }
            "table_bonus" => {
                let chances = list(&condition["chances"]);
                toss(number(&chances[(self.level as usize).min(chances.len() - 1)]))
            }
            "killed_by_player" => surely(self.is_player),
            "inverted" => map(self.holds(&condition["term"]), |holds| !holds),
            "all_of" => self.all(&condition["terms"]),
            _ => list(&condition["terms"]).iter().fold(surely(false), |any, next| {
                then(any, |any| if any { surely(true) } else { self.holds(next) })
            }),
        }
    }

    fn apply(&self, function: &Value, count: i64) -> Spread<i64> {
        let (level, whole) = (self.level, |json: &Value| json.as_i64().unwrap());
        let added = |more| map(more, |more: i64| count + more);
        match (function["function"].as_str().unwrap(), function["formula"].as_str()) {
            ("set_count", _) if function["add"] == true => added(self.int(&function["count"])),
            ("set_count", _) => self.int(&function["count"]),
            ("limit_count", _) => surely(
                count.clamp(whole(&function["limit"]["min"]), whole(&function["limit"]["max"])),
            ),
            ("looting_enchant", _) if level == 0 => surely(count),
            ("looting_enchant", _) => {
                let grown =
                    added(self.floored(&function["count"], &level.into(), Ratio::new(1, 2)));
                let limit = whole(&function["limit"]);
                map(grown, |count| if limit > 0 { count.min(limit) } else { count })
            }
            ("explosion_decay", _) if self.radius == 0 => surely(count),
            ("explosion_decay", _) => successes(count, Ratio::new(1, self.radius)),
            (_, Some("ore_drops")) if level == 0 => surely(count),
            (_, Some("ore_drops")) => {
                map(evenly(0, level + 1), |die| count * ((die - 1).max(0) + 1))
            }
            (_, Some("uniform_bonus_count")) => added(evenly(0, level)),
            _ => added(successes(level + 1, number(&function["parameters"]["probability"]))),
        }
    }

    /// The entries that are offered, by their numbers, and whether the entry passed.
    fn expand(&self, entry: &Value) -> Spread<(Vec<u64>, bool)> {
        then(self.all(&entry["conditions"]), |holds| {
            let (kind, children) = (entry["type"].as_str().unwrap(), list(&entry["children"]));
            if !holds || entry["children"].is_null() {
                return surely((
                    entry["id"].as_u64().filter(|_| holds).into_iter().collect(),
                    holds,
                ));
            }
            let start = surely((Vec::new(), kind != "alternatives"));
            children.iter().fold(start, |so_far, child| {
                then(so_far, |(offered, passed)| match (kind, passed) {
                    ("alternatives", true) | ("sequence", false) => surely((offered, passed)),
                    _ => map(self.expand(child), |(more, passed)| {
                        (
                            [&offered[..], &more].concat(),
                            passed || kind == "group" && children.len() > 1,
                        )
                    }),
                })
            })
        })
    }

    fn gives(&self, entry: &Value, outer: &[Value]) -> Spread<i64> {
        let functions = [list(&entry["functions"]), outer].concat();
        match entry["type"].as_str().unwrap() {
            "loot_table" => self.table(&entry["value"], &functions),
            kind if kind == "empty" || entry["name"] != self.item => surely(0),
            _ => functions.iter().fold(surely(1), |counts, function| {
                then(counts, |count| {
                    let apply =
                        |holds| if holds { self.apply(function, count) } else { surely(count) };
                    map(then(self.all(&function["conditions"]), apply), |count| count.max(0))
                })
            }),
        }
    }

    fn one_roll(&self, pool: &Value, functions: &[Value]) -> Spread<i64> {
        fn leaves(entries: &Value) -> Vec<&Value> {
            let below = list(entries).iter().flat_map(|entry| leaves(&entry["children"]));
            below.chain(list(entries)).collect()
        }
        let leaves = leaves(&pool["entries"]);
        let entry = |id: u64| *leaves.iter().find(|entry| entry["id"] == id).unwrap();
        let weight = |id: &u64| {
            floor(number(&entry(*id)["weight"]) + number(&entry(*id)["quality"]) * &self.luck)
                .max(0)
        };
        let offers = self.expand(&json!({"type": "group", "children": pool["entries"]}));
        let taken = then(offers, |(offered, _)| match offered.iter().map(weight).sum() {
            0_i64 => surely(None),
            total => offered.iter().map(|id| (Some(*id), Ratio::new(weight(id), total))).collect(),
        });
        then(taken, |id| id.map_or(surely(0), |id| self.gives(entry(id), functions)))
    }

    fn table(&self, table: &Value, outer: &[Value]) -> Spread<i64> {
        sum(list(&table["pools"]).iter().map(|pool| {
            let functions = [list(&pool["functions"]), list(&table["functions"]), outer].concat();
            let one = self.one_roll(pool, &functions);
            let bonus = self.floored(&pool["bonus_rolls"], &self.luck, Ratio::ZERO);
            let rolls = sum([self.int(&pool["rolls"]), bonus]);
            let rolls =
                then(
                    self.all(&pool["conditions"]),
                    |holds| if holds { rolls.clone() } else { surely(0) },
                );
            then(rolls, |rolls| sum((0..rolls).map(|_| one.clone())))
        }))
    }
}

struct Author {
    random: Random,
    entries: u64,
    /// Whether the table may depend on the world, besides its counts.
    has_world: bool,
}

impl Author {
    fn some(&mut self, counts: &[usize], make: impl Fn(&mut Self) -> Value) -> Value {
        (0..self.random.choose(counts)).map(|_| make(self)).collect()
    }

    fn int(&mut self, depth: usize) -> Value {
        match self.random.below(if depth == 0 { 1 } else { 4 }) {
            0 => self.random.choose(&[-1.0, 0.0, 0.5, 1.0, 1.0, 1.4, 2.0, 2.0]).into(),
            1 => json!({"type": "binomial", "n": self.int(depth - 1), "p": self.chance()}),
            _ => {
                let low = json!({"type": "uniform", "min": 0, "max": 2});
                let low = if self.random.one_in(5) { low } else { self.int(0) };
                json!({"type": "uniform", "min": low, "max": self.int(depth - 1)})
            }
        }
    }

    fn float(&mut self) -> Value {
        let [low, high] = [(); 2].map(|()| self.random.choose(&[0.0, 0.0, 0.3, 0.5, 1.0]));
        if self.random.one_in(2) {
            low.into()
        } else {
            json!({"type": "uniform", "min": low, "max": high})
        }
    }

    fn chance(&mut self) -> f64 {
        self.random.choose(&[0.0, 0.25, 0.5, 0.5, 0.5714286, 0.9, 1.0])
    }

    fn condition(&mut self, depth: usize) -> Value {
        let kinds = [
            "inverted",
            "all_of",
            "any_of",
            "random_chance",
            "random_chance",
            "killed_by_player",
            "table_bonus",
            "random_chance_with_looting",
        ];
        let kind = self
            .random
            .choose(&kinds[if depth == 0 { 3 } else { 0 }..if self.has_world { 8 } else { 5 }]);
        match kind {
            "inverted" => json!({"condition": kind, "term": self.condition(depth - 1)}),
            "all_of" | "any_of" => {
                json!({"condition": kind, "terms": self.some(&[0, 2, 2, 3], |own| own.condition(depth - 1))})
            }
            "table_bonus" => {
                json!({"condition": kind, "enchantment": "fortune", "chances": [self.chance(), self.chance()]})
            }
            _ => json!({"condition": kind, "chance": self.chance(), "looting_multiplier": 0.0625}),
        }
    }

    fn conditions(&mut self) -> Value {
        self.some(&[0, 0, 0, 1, 1, 2], |own| own.condition(2))
    }

    fn function(&mut self) -> Value {
        let mut function = match self.random.below(6) {
            0..3 => {
                json!({"function": "set_count", "count": self.int(2), "add": self.random.one_in(2)})
            }
            3 => {
                json!({"function": "limit_count", "limit": {"min": self.random.below(2), "max": 2}})
            }
            4 => {
                json!({"function": "looting_enchant", "count": self.float(), "limit": self.random.below(3)})
            }
            _ => json!({
                "function": "apply_bonus",
                "enchantment": "fortune",
                "formula": self.random.choose(&["ore_drops", "uniform_bonus_count", "binomial_with_bonus_count"]),
                "parameters": {"bonusMultiplier": 1, "extra": 1, "probability": self.chance()},
            }),
        };
        function["conditions"] = self.conditions();
        function
    }

    fn entry(&mut self, depth: usize) -> Value {
        self.entries += 1;
        let (id, conditions) = (self.entries, self.conditions());
        let kinds =
            ["item", "item", "item", "empty", "loot_table", "alternatives", "sequence", "group"];
        let kind = self.random.choose(&kinds[..[4, 8, 8][depth]]);
        if kinds[5..].contains(&kind) {
            let children = self.some(&[0, 1, 2, 2, 3], |own| own.entry(depth - 1));
            return json!({"type": kind, "conditions": conditions, "children": children});
        }
        json!({
            "type": kind,
            "id": id,
            "conditions": conditions,
            "name": self.random.choose(&["a", "b"]),
            "value": (kind == "loot_table").then(|| self.table(0)),
            "weight": self.random.below(4),
            "quality": if self.has_world { self.random.among(-1..=2) } else { 0 },
            "functions": self.some(&[0, 1, 1, 2], Self::function),
        })
    }

    fn table(&mut self, depth: usize) -> Value {
        let pool = |own: &mut Self| {
            json!({
                "rolls": if own.random.one_in(2) { 1.into() } else { own.int(1) },
                "bonus_rolls": own.float(),
                "conditions": own.some(&[0, 0, 1], |own| own.condition(1)),
                "functions": own.some(&[0, 0, 0, 1], Self::function),
                "entries": own.some(&[1, 2, 3], |own| own.entry(depth)),
            })
        };
        json!({"pools": self.some(&[1, 1, 1 + depth / 2], pool), "functions": self.some(&[0, 0, 0, 1], Self::function)})
    }
}

#[test]
fn random_tables_give_what_the_game_would() {
    let mut open = 0;
    for seed in 0..cases(120) {
        let mut author = Author { random: Random(seed), entries: 0, has_world: seed % 3 > 0 };
        let (mut table, random) = (author.table(2), &mut author.random);
        if random.one_in(4) {
            table["functions"].as_array_mut().unwrap().push(json!({"function": "explosion_decay"}));
        }
        let text = table.to_string();
        let toml = Loader::new().load_bytes("t.json", text.as_bytes()).unwrap().export();
        let (luck, level) = (ratio(random.choose(&["0", "1", "1.5", "-1"])), random.among(0..=2));
        let (is_player, radius) = (!random.one_in(3), random.choose(&[0, 2]));
        let mut scenario = Rules::from_toml(&toml).unwrap().scenario();
        for (stat, value) in [
            ("luck", luck.clone()),
            ("looting", level.into()),
            ("fortune", level.into()),
            ("killed_by_player", i64::from(is_player).into()),
            ("explosion_radius", radius.into()),
        ] {
            if toml.contains(&format!("\n{stat} = ")) {
                scenario = scenario.set(stat, value);
            }
        }
        let odds =
            scenario.build().unwrap().main_table().unwrap().odds(&Budget::default()).unwrap();
        for item in ["a", "b"] {
            let counts =
                Game { luck: luck.clone(), level, is_player, radius, item }.table(&table, &[]);
            let chance = Ratio::ONE - counts.get(&0).unwrap_or(&Ratio::ZERO);
            let mean = counts.iter().map(|(&count, chance)| Ratio::from(count) * chance).sum();
            let found = odds.outcome(item).map_or([Ratio::ZERO; 2], |odds| {
                [odds.chance(), odds.expected()].map(|figure| figure.exact().unwrap().clone())
            });
            open += usize::from(!chance.is_integer());
            assert_eq!(found, [chance, mean], "seed {seed}, {item}:\n{text}\n{toml}");
        }
    }
    assert!(open > 40, "{open}");
}
