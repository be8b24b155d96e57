//! Holds every way of rolling to a plain roller, which makes each pick afresh in exact numbers.

use super::cdf::ends;
use crate::budget::Budget;
use crate::error::Result;
use crate::formula::{Dice, Formula};
use crate::number::Ratio;
use crate::roll::{Draws, Stream, Words, find_exactly, uniform};
use crate::table::rules::{Expr, Row, live_inputs, repeats};
use crate::table::{
    BuffDraft, Draft, Mode, NoRepeats, Operand, Player, Rolled, RowDraft, ScenarioBuilder, Step,
    Table, TableDraft,
};

fn choose<T: Copy>(random: &mut Stream, choices: &[T]) -> T {
    choices[uniform(random, choices.len() as u64) as usize]
}

/// Gives a row some of what reads or changes the state, and new dice. `refill` is a step.
fn with_state(random: &mut Stream, mut row: RowDraft, mode: Mode, refill: &str) -> RowDraft {
    let amounts =
        ["x", "y * 1d2", "up[mod(x, 3)]", "4d3kh2", "2d2!", "(mod(y, 3))d4ro1", "14d2", "y / 2^62"];
    let steps = [
        "x += 1",
        "x += 1",
        "x = 0",
        "x -= 1d2",
        "y = mod(y + x, 5)",
        "y = clamp(floor(damage + value), -3, 3)",
        "y += since(o0) > 1",
        "x = mod(x, 4)",
        "y = if(1d40 == 1, 1/2, 1)",
        "y += if(1d40 == 1, 2^54, 0)",
        "y = up[floor(1d40 / 13)] > 0",
        refill,
        refill,
    ];
    for _ in 0..choose(random, &[0, 1, 2, 4]) {
        let share =
            choose(random, &["up[mod(x, 3)]", "x / 5", "(y > 0) / 3"]).replace("up[", "b * at[");
        row = match choose(random, &[0, 1, 2, 3, 4, 5, 6, 6, 6, 6]) {
            0 if mode.has_cards() => row,
            0 if mode.is_weighted() => row.weight(share),
            0 if row.chance.as_ref().is_some_and(|it| it.text != "rest") => row.chance(share),
            1 if !mode.has_cards() => row.when(choose(random, &["x < 2", "mod(x + y, 2)"])),
            2 => row.count(choose(random, &["mod(x, 3)", "2d2kl1"])),
            3 => row.damage(choose(random, &amounts)),
            4 => row.value(choose(random, &amounts)),
            5 if row.steps.is_empty() => {
                row.step("let gain = 1d3 / 2").step("x += floor(gain) - y")
            }
            _ => row.step(choose(random, &steps)),
        };
    }
    row
}

fn random_table(random: &mut Stream, number: usize, mode: Mode, has_state: bool) -> TableDraft {
    let rows = choose(random, &[2, 2, 3, 4, 9]);
    let remembers = choose(random, &[false, true]);
    let mut table = TableDraft::new(&format!("t{number}")).mode(mode);
    let is_scaled = !mode.is_weighted() && choose(random, &[true, false, false, false]);
    table = if is_scaled { table.out_of(3) } else { table };
    let no_repeats = choose(random, &[None, Some(NoRepeats::Roll), Some(NoRepeats::Cycle)])
        .filter(|_| has_state && !mode.has_cards() && !mode.draws_for_each_row());
    table = no_repeats.into_iter().fold(table, TableDraft::no_repeats);
    let can_refill = mode.has_cards() || no_repeats.is_some();
    let refill = if can_refill { format!("refill(t{number})") } else { "y = 1".into() };
    let uses_state = has_state && choose(random, &[true, true, false]);
    for index in 0..rows {
        let mut formula = |choices: &[&str]| {
            let formula = choose(random, choices);
            if remembers {
                formula.to_owned()
            } else {
                formula.replace("since", "abs").replace("(o", "(")
            }
        };
        let shares = [
            "0",
            "1/3",
            "1/7",
            "15%",
            "1e-30",
            "1",
            "a",
            "c / 3",
            "since(o0) / 9",
            "prd(25%) * since(o1)",
            "1 / (b + since(o1))",
        ];
        let scaled = ["2", "b", "since(o0) - 1", "b / 2^62"];
        let shares = if is_scaled { &scaled[..] } else { &shares };
        let mut row = match mode {
            Mode::Bag => RowDraft::new().weight(if index == 0 {
                "2".into()
            } else {
                formula(&["0", "1", "3"])
            }),
            Mode::Weights => {
                RowDraft::new().weight(if index == 0 { "b".into() } else { formula(shares) })
            }
            Mode::PushOff | Mode::Chain if index + 1 == rows && rows > 2 => {
                RowDraft::new().chance("rest")
            }
            Mode::PushOff | Mode::Chain | Mode::Independent => {
                RowDraft::new().chance(formula(shares))
            }
        };
        let when = formula(&["", "", "", "b > 1", "since(o0) != 2"]);
        let count = formula(&[
            "1",
            "1",
            "1",
            "1",
            "0",
            "2",
            "1d3 - 1",
            "uniform(0, b)",
            "mod(since(o0), 3)",
        ]);
        let dice = [
            "0",
            "0",
            "5",
            "c",
            "2d3",
            "uniform(1, 2, 0.25)",
            "b * 1d2000",
            "if(1d2 == 1, 1d4, 0)",
            "since(o1)",
            "if(b, 1d2, 0)",
            "1 / (1d90 - 7)",
        ];
        row = row.count(count).damage(formula(&dice)).value(formula(&["0", "0", "1/3", "a"]));
        if !mode.has_cards() && !when.is_empty() {
            row = row.when(when);
        }
        if index < 2 || choose(random, &[true, true, false]) {
            row = row.outcome(format!("o{index}"));
        }
        if no_repeats.is_some() {
            row = row.family(choose(random, &["", "", "f", "g"]));
        }
        if uses_state {
            row = with_state(random, row, mode, &refill);
        }
        let then = number + choose(random, &[1, 2, 9, 9, 9, 9]);
        table = table.row(if then < 3 { row.then(format!("t{then}")) } else { row });
    }
    table
}

fn random_scenario(random: &mut Stream) -> ScenarioBuilder {
    let modes = [(); 3].map(|()| choose(random, &Mode::ALL));
    let mut draft = Draft::new().stat("a", "20%").stat("b", 2).stat("c", "a + b / 7");
    draft = draft.buff(BuffDraft::new("more").add("a", "b / 100").multiply("c", 1.5));
    draft = draft.buff(BuffDraft::new("fixed").set("b", 3));
    let pin = BuffDraft::new("pin");
    draft = draft.buff(if modes[0].has_cards() { pin } else { pin.pin("t0.o0", "a") });
    let has_state = choose(random, &[false, true]);
    if has_state {
        draft = draft.list("up", ["a", "1/2", "c"]).list("at", ["1/4", "0", "1/9"]);
        draft = draft.variable("x", choose(random, &["0", "-2", "2 * b"])).variable("y", 1);
    }
    for (number, mode) in modes.into_iter().enumerate() {
        draft = draft.table(random_table(random, number, mode, has_state));
    }
    let mut scenario = draft.check().unwrap().scenario();
    for buff in ["more", "fixed", "pin"] {
        scenario =
            if choose(random, &[true, false, false]) { scenario.buff(buff) } else { scenario };
    }
    if !modes[1].has_cards() && choose(random, &[true, false]) {
        scenario.adjust("t1.o1", "2/7")
    } else {
        scenario
    }
}

/// Each take with an outcome, and then the damage and the value of all.
type Seen = (Vec<(usize, u64, Ratio, Ratio)>, Ratio, Ratio);

fn seen(rolled: Result<Rolled<'_>>) -> Result<Seen, String> {
    let rolled = rolled.map_err(|error| error.to_string())?.clone();
    let hits = rolled
        .hits()
        .map(|hit| (hit.index(), hit.count(), hit.damage().clone(), hit.value().clone()));
    Ok((hits.collect(), rolled.damage(), rolled.value()))
}

struct Plain<'a> {
    table: &'a Table,
    player: Player,
    /// If there is one, draws are steered onto boundaries, and their words are noted here.
    words: Option<Vec<u32>>,
    takes: Vec<(Option<usize>, u64, Ratio, Ratio)>,
}

impl Dice for Plain<'_> {
    fn pick(&mut self, values: u64) -> Result<u64> {
        let boundary = Ratio::new(uniform(&mut self.player.stream.clone(), values), values);
        Ok(self.draw(&[boundary], |draws| uniform(draws, values)))
    }
}

impl<'a> Plain<'a> {
    fn new(table: &'a Table, player: &Player, is_steered: bool) -> Self {
        Self { table, player: player.clone(), words: is_steered.then(Vec::new), takes: Vec::new() }
    }

    fn draw<T>(&mut self, boundaries: &[Ratio], find: impl FnOnce(&mut dyn Draws) -> T) -> T {
        let stream = &mut self.player.stream;
        let Some(words) = &mut self.words else { return find(stream) };
        let mut rest = boundaries[uniform(stream, boundaries.len() as u64) as usize].clone();
        find(&mut Words(|| {
            let shifted = &rest * Ratio::from(1_u64 << 32);
            let on = shifted.floor().min(u32::MAX.into());
            rest = shifted - &on;
            let (on, any) = (on.to_i64().unwrap() as u32, stream.first_word());
            words.push(choose(
                stream,
                &[on, on, on, on.wrapping_add(1), on.wrapping_sub(1), any, any],
            ));
            words[words.len() - 1]
        }))
    }

    fn roll(&mut self) -> Result<Seen, String> {
        self.player.memory_for(self.table.scenario.rules()).unwrap();
        let before = self.player.clone();
        self.takes.clear();
        let (rules, start) = (self.table.checked(), self.table.after(&before).unwrap().start());
        if rules.reached(self.table.number).iter().any(|&table| rules.tables[table].uses_state()) {
            self.player.memory = (*start).into();
        }
        self.enter(self.table.number)
            .inspect_err(|_| self.player = before)
            .map_err(|error| error.to_string())?;
        for table in rules.tables.iter().filter(|table| table.no_repeats == Some(NoRepeats::Roll)) {
            self.player.memory[table.frame.refilled()].fill(0);
        }
        let hits =
            self.takes.iter().cloned().filter_map(|(outcome, count, damage, value)| {
                Some((outcome?, count, damage, value))
            });
        let takes = || self.takes.iter();
        Ok((hits.collect(), takes().map(|take| &take.2).sum(), takes().map(|take| &take.3).sum()))
    }

    fn formula(
        &mut self,
        formula: &Formula<Operand>,
        entry: &[u64],
        locals: &[Ratio],
    ) -> Result<Ratio> {
        let variables: Vec<i64> = self.player.memory.iter().map(|it| it.cast_signed()).collect();
        let stats = &self.table.scenario.0.values.stats;
        formula.roll(&live_inputs(stats, entry, &variables, locals), self)
    }

    fn steps(&mut self, row: &Row, entry: &[u64], mut locals: Vec<Ratio>) -> Result<()> {
        locals.resize(row.locals(), Ratio::ZERO);
        for step in &row.steps {
            match step {
                Step::Assign(step) => {
                    let value = self.formula(&step.formula, entry, &locals)?;
                    step.assign(
                        value,
                        bytemuck::cast_slice_mut(&mut self.player.memory),
                        &mut locals,
                    )?;
                }
                Step::Refill(table) => {
                    self.player.memory[self.table.checked().tables[*table].frame.refilled()]
                        .fill(0);
                }
            }
        }
        Ok(())
    }

    fn enter(&mut self, number: usize) -> Result<()> {
        let (rules, values) = (self.table.checked(), &self.table.scenario.0.values);
        let table = &rules.tables[number];
        let mut entry = self.player.memory[table.frame.slots()].to_vec();
        values.open(rules, number, &self.player.memory, &mut entry)?;
        self.player.memory[table.frame.slots()].copy_from_slice(&entry);
        let roll = |expr: Option<&Expr>, this: &mut Self| match expr {
            Some(Expr::Formula(formula)) => this.formula(formula, &entry, &[]),
            plain => Ok(plain.and_then(Expr::plain).cloned().unwrap_or(Ratio::ZERO)),
        };
        table.frame.enter(&mut self.player.memory[table.frame.slots()]);
        for part in values.pick::<Ratio>(rules, number, &entry)?.parts() {
            let ends = ends(part.widths);
            let found = self.draw(&ends, |draws| find_exactly(draws.first_word(), draws, &ends));
            let Some(index) = part.rows.clone().nth(found) else { continue };
            table.frame.take(index, &mut self.player.memory[table.frame.slots()]);
            let (row, take) = (&table.rows[index], self.takes.len());
            for _ in 0..repeats(&roll(Some(&row.count), self)?).to_i64().unwrap() {
                let (damage, value) =
                    (roll(row.damage.as_ref(), self)?, roll(row.value.as_ref(), self)?);
                if self.takes.len() == take {
                    self.takes.push((row.outcome, 0, Ratio::ZERO, Ratio::ZERO));
                }
                let take = &mut self.takes[take];
                *take = (take.0, take.1 + 1, &take.2 + &damage, &take.3 + &value);
                self.steps(row, &entry, vec![damage, value])?;
                row.then.map_or(Ok(()), |then| self.enter(then))?;
            }
        }
        Ok(())
    }
}

#[track_caller]
fn assert_alike(a: &Player, b: &Player) {
    assert_eq!((&a.stream, &a.memory), (&b.stream, &b.memory));
}

/// Random tables, each with a player at some place in the stream.
fn cases(seed: u64, count: usize) -> impl Iterator<Item = (Table, Player)> {
    let mut random = Stream::new(seed);
    (0..count).map(move |_| {
        let table = random_scenario(&mut random).build().unwrap().main_table().unwrap();
        let mut player = Player::new(random.clone().with_number(1));
        player.memory_for(table.scenario.rules()).unwrap();
        (table, player)
    })
}

#[test]
fn rolls_are_the_plain_ones_and_a_failure_changes_nothing() {
    let mut failures = 0;
    for (table, mut player) in cases(1, 400) {
        let mut plain = Plain::new(&table, &player, false);
        for _ in 0..60 {
            let expected = plain.roll();
            assert_eq!(seen(table.roll(&mut player)), expected);
            assert_alike(&player, &plain.player);
            if expected.is_err() {
                failures += 1;
                player.stream.first_word();
                plain.player.stream.first_word();
            }
        }
    }
    assert!((10..4000).contains(&failures), "{failures}");
}

#[test]
fn on_boundaries_rolls_from_other_words_are_the_plain_ones() {
    for (table, mut player) in cases(2, 400) {
        let (mut plain, stream) = (Plain::new(&table, &player, true), player.stream.clone());
        for _ in 0..40 {
            let expected = plain.roll();
            let mut words = plain.words.replace(Vec::new()).unwrap().into_iter();
            let rolled = table.roll_from(&mut player, &mut Words(|| words.next().unwrap_or(0)));
            assert_eq!(seen(rolled), expected);
            assert_eq!(
                (words.len(), &player.memory, &player.stream),
                (0, &plain.player.memory, &stream)
            );
        }
    }
}

#[test]
fn varying_stats_roll_as_a_scenario_that_sets_them() {
    let mut random = Stream::new(3);
    for (table, mut player) in cases(4, 300) {
        let stats = choose(&mut random, &[&["a"][..], &["b"], &["c"], &["c", "a", "b"], &[]]);
        let item = Some("up[1]").filter(|item| table.scenario.stat(item).is_ok());
        let stats: &Vec<_> = &stats.iter().copied().chain(item).collect();
        let mut varying = table.varying(stats).unwrap();
        for _ in 0..20 {
            let mut base = |stat| match stat {
                "b" => choose(&mut random, &["0", "1", "3"]),
                _ => choose(
                    &mut random,
                    &["0", "35%", "-1", "2/3", "0.123456789012345", "1e-25", "4"],
                ),
            };
            let bases: Vec<&str> = stats.iter().map(|&stat| base(stat)).collect();
            let set = stats
                .iter()
                .zip(&bases)
                .fold(table.scenario.to_builder(), |scenario, (stat, &base)| {
                    scenario.set(stat, base)
                });
            let set = set.build().unwrap().main_table().unwrap();
            let mut plain = Plain::new(&set, &player, false);
            let (mut twin, mut stream) = (player.clone(), player.stream.clone());
            let expected = plain.roll();
            assert_eq!(seen(varying.roll_from(&mut twin, bases.clone(), &mut stream)), expected);
            assert_eq!(seen(varying.roll(&mut player, bases)), expected);
            assert_alike(&player, &plain.player);
            assert_eq!((stream, twin.memory), (plain.player.stream, plain.player.memory));
        }
    }
}

#[test]
fn batches_and_tallies_are_the_plain_rolls_or_change_nothing() {
    for (table, start) in cases(5, 300) {
        let mut plain = Plain::new(&table, &start, false);
        let expected: Result<Vec<Seen>, _> = (0..40).map(|_| plain.roll()).collect();
        let (mut batched, mut tallied, mut indices) = (start.clone(), start.clone(), [0; 40]);
        let (batch, tally) = (
            table.roll_into(&mut batched, &mut indices),
            table.tally(&mut tallied, 40, &Budget::default()),
        );
        let end = if expected.is_ok() { &plain.player } else { &start };
        assert_alike(&batched, end);
        assert_alike(&tallied, end);
        assert_eq!((batch.is_ok(), tally.is_ok()), (expected.is_ok(), expected.is_ok()));
        let (Ok(rolls), Ok(tally)) = (expected, tally) else { continue };
        assert!(
            rolls
                .iter()
                .map(|roll| roll.0.first().map_or(Table::NOTHING, |hit| hit.0 as u32))
                .eq(indices)
        );
        for (outcome, count) in tally {
            let hits = rolls
                .iter()
                .flat_map(|roll| &roll.0)
                .filter(|hit| &*table.checked().outcome_names[hit.0] == outcome);
            assert_eq!(hits.map(|hit| u128::from(hit.1)).sum::<u128>(), count);
        }
    }
}

/// Its ends pass the length at which exact numbers give way to bounds.
#[test]
fn a_long_chain_rolls_exactly_with_and_without_memory() {
    for first in ["1/997", "(1 + mod(since(o), 2)) / 997"] {
        let chances =
            [first].into_iter().chain(["0.0123456789012345678901234567890123456789"; 130]);
        let rows = chances
            .zip(0..)
            .map(|(chance, row)| RowDraft::new().outcome("o").chance(chance).damage(row));
        let rules = Draft::new()
            .table(rows.fold(TableDraft::new("t").mode(Mode::Chain), TableDraft::row))
            .check()
            .unwrap();
        let table = rules.scenario().build().unwrap().main_table().unwrap();
        let mut player = Player::new(Stream::new(6));
        let mut plain = Plain::new(&table, &player, true);
        for _ in 0..12 {
            let expected = plain.roll();
            let mut words = plain.words.replace(Vec::new()).unwrap().into_iter();
            assert_eq!(
                seen(table.roll_from(&mut player, &mut Words(|| words.next().unwrap_or(0)))),
                expected
            );
        }
    }
}
