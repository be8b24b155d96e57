//! Holds every way of rolling to a plain roller, which makes each pick afresh in exact numbers.

use std::panic::{RefUnwindSafe, UnwindSafe};

use super::cdf::ends;
use super::{Hit, VaryingTable};
use crate::budget::Budget;
use crate::error::Result;
use crate::formula::{Dice, Formula};
use crate::number::Ratio;
use crate::roll::{Draws, Stream, Words, find_exactly, uniform};
use crate::table::rules::{Expr, Row, live_inputs, repeats};
use crate::table::{
    BuffDraft, Draft, Mode, NoRepeats, Operand, Player, Rolled, RowDraft, Rules, ScenarioBuilder,
    Slot, Step, Table, TableDraft,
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

/// A table with so little memory and so few dice that its rolls mostly fit an automaton.
/// Each of `refills` is a step, which may be for a table that it does not roll.
fn small_table(
    random: &mut Stream,
    number: usize,
    (mode, no_repeats): (Mode, Option<NoRepeats>),
    refills: &[String],
) -> TableDraft {
    let table = TableDraft::new(&format!("t{number}")).mode(mode);
    let mut table = no_repeats.into_iter().fold(table, TableDraft::no_repeats);
    let (remembers, uses_state) = (choose(random, &[false, true]), choose(random, &[false, true]));
    let pick = |random: &mut Stream, choices: &[&'static str]| loop {
        let choice = choose(random, choices);
        if (remembers || !choice.contains("since")) && (uses_state || !choice.contains('x')) {
            break choice;
        }
    };
    let rows = choose(random, &[2, 2, 3]);
    for index in 0..rows {
        let mut row = RowDraft::new();
        let share = match index {
            _ if mode.has_cards() => pick(random, &["1", "2"]),
            0 if remembers => "if(since(o0) > 1, 9, 1/2)",
            2 if mode.has_rest() => "rest",
            _ => pick(random, &["0", "1/3", "1/2", "a", "1", "1e-12", "x / 3", "since(o0) / 4"]),
        };
        row = if mode.is_weighted() { row.weight(share) } else { row.chance(share) };
        if mode == Mode::Weights && index == 1 {
            row = row.weight(pick(random, &["b", "1/3", "x + 1"]));
        }
        let counts = ["1", "1", "1", "1", "0", "2", "1d2 - 1", "mod(x, 3)", "since(o0) > 0"];
        let amounts =
            ["0", "0", "0", "c", "1d2", "if(1d2 > 1, 1d3, 0)", "x", "since(o0)", "1 / (1d30 - 7)"];
        row = row.count(pick(random, &counts)).damage(pick(random, &amounts));
        if index < 2 || choose(random, &[true, false]) {
            row = row.outcome(format!("o{index}"));
        }
        let steps = ["x = mod(x + 1, 3)", "x = 1d2", "let gain = 1d2", "y = damage > x"];
        match choose(random, &[0, 1, 2]) {
            0 if uses_state => row = row.step(choose(random, &steps)),
            1 if uses_state && !refills.is_empty() => {
                row = row.step(&refills[uniform(random, refills.len() as u64) as usize]);
            }
            _ => {}
        }
        let then = number + choose(random, &[1, 2, 9, 9, 9]);
        table = table.row(if then < 3 { row.then(format!("t{then}")) } else { row });
    }
    table
}

fn small_tables(random: &mut Stream, modes: [Mode; 3]) -> [TableDraft; 3] {
    let kinds = modes.map(|mode| {
        let no_repeats = choose(random, &[None, Some(NoRepeats::Roll), Some(NoRepeats::Cycle)]);
        (mode, no_repeats.filter(|_| !mode.has_cards() && !mode.draws_for_each_row()))
    });
    let refills = (0..3).filter(|&table| kinds[table].0.has_cards() || kinds[table].1.is_some());
    let refills: Vec<_> = refills.map(|table| format!("refill(t{table})")).collect();
    [0, 1, 2].map(|number| small_table(random, number, kinds[number], &refills))
}

fn random_scenario(random: &mut Stream, is_small: bool) -> ScenarioBuilder {
    let modes = [(); 3].map(|()| choose(random, &Mode::ALL));
    let mut draft = Draft::new().stat("a", "20%").stat("b", 2).stat("c", "a + b / 7");
    draft = draft.buff(BuffDraft::new("more").add("a", "b / 100").multiply("c", 1.5));
    draft = draft.buff(BuffDraft::new("fixed").set("b", 3));
    let pin = BuffDraft::new("pin");
    draft = draft.buff(if modes[0].has_cards() { pin } else { pin.pin("t0.o0", "a") });
    let has_state = is_small || choose(random, &[false, true]);
    if has_state {
        draft = draft.list("up", ["a", "1/2", "c"]).list("at", ["1/4", "0", "1/9"]);
        draft = draft.variable("x", choose(random, &["0", "-2", "2 * b"])).variable("y", 1);
        // No table reads it, but a roll that uses the state starts it.
        draft = draft.variable("z", choose(random, &["0", "b"]));
    }
    let tables = match is_small {
        true => small_tables(random, modes),
        false => [0, 1, 2].map(|number| random_table(random, number, modes[number], has_state)),
    };
    draft = tables.into_iter().fold(draft, Draft::table);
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
    let of = |hit: Hit| (hit.index(), hit.count(), hit.damage().clone(), hit.value().clone());
    let hits: Vec<_> = rolled.hits().map(of).collect();
    for stepped in 0..3 {
        let mut rest = rolled.hits();
        let mut folded: Vec<_> = (0..stepped).filter_map(|_| rest.next()).map(of).collect();
        rest.for_each(|hit| folded.push(of(hit)));
        assert_eq!(folded, hits);
    }
    Ok((hits, rolled.damage(), rolled.value()))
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
            self.player.memory.values_mut().copy_from_slice(&start);
        }
        self.enter(self.table.number)
            .inspect_err(|_| self.player = before)
            .map_err(|error| error.to_string())?;
        for table in rules.tables.iter().filter(|table| table.no_repeats == Some(NoRepeats::Roll)) {
            self.player.memory.values_mut()[table.frame.refilled()].fill(0);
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
        let variables: Vec<i64> =
            self.player.memory.values().iter().map(|it| it.cast_signed()).collect();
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
                        bytemuck::cast_slice_mut(self.player.memory.values_mut()),
                        &mut locals,
                    )?;
                }
                Step::Refill(table) => {
                    self.player.memory.values_mut()
                        [self.table.checked().tables[*table].frame.refilled()]
                    .fill(0);
                }
            }
        }
        Ok(())
    }

    fn enter(&mut self, number: usize) -> Result<()> {
        let (rules, values) = (self.table.checked(), &self.table.scenario.0.values);
        let table = &rules.tables[number];
        let mut entry = self.player.memory.values_mut()[table.frame.slots()].to_vec();
        values.open(rules, number, self.player.memory.values(), &mut entry)?;
        self.player.memory.values_mut()[table.frame.slots()].copy_from_slice(&entry);
        let roll = |expr: Option<&Expr>, this: &mut Self| match expr {
            Some(Expr::Formula(formula)) => this.formula(formula, &entry, &[]),
            plain => Ok(plain.and_then(Expr::plain).cloned().unwrap_or(Ratio::ZERO)),
        };
        table.frame.enter(&mut self.player.memory.values_mut()[table.frame.slots()]);
        for part in values.pick::<Ratio>(rules, number, &entry)?.parts() {
            let ends = ends(part.widths);
            let found = self.draw(&ends, |draws| find_exactly(draws.first_word(), draws, &ends));
            let Some(index) = part.rows.clone().nth(found) else { continue };
            table.frame.take(index, &mut self.player.memory.values_mut()[table.frame.slots()]);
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

/// A player's memory, without the copies that nothing need keep.
fn kept(table: &Table, player: &Player) -> Vec<u64> {
    let slots = table.checked().layout.slots().zip(player.memory.values());
    slots.filter(|(slot, _)| !matches!(slot, Slot::Entered { .. })).map(|slot| *slot.1).collect()
}

#[track_caller]
fn assert_alike(table: &Table, a: &Player, b: &Player) {
    assert_eq!((&a.stream, kept(table, a)), (&b.stream, kept(table, b)));
}

/// Random tables, each with a player at some place in the stream. Every third is small.
fn cases(seed: u64, count: usize) -> impl Iterator<Item = (Table, Player)> {
    let mut random = Stream::new(seed);
    (0..count).map(move |case| {
        let table =
            random_scenario(&mut random, case % 3 == 0).build().unwrap().main_table().unwrap();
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
            assert_alike(&table, &player, &plain.player);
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
fn an_automaton_sees_what_else_has_changed_the_memory() {
    let (mut random, mut resumed) = (Stream::new(7), 0);
    for (first, mut player) in cases(8, 100) {
        let buffed = first.scenario.to_builder().buff("more").build().unwrap();
        let mut varying = first.varying(["b"]).unwrap();
        let tables = [0, 0, 1, 2].map(|number| Table::new(&first.scenario, number));
        let tables: Vec<_> = tables.into_iter().chain([Table::new(&buffed, 0)]).collect();
        for _ in 0..20 {
            let table = &tables[choose(&mut random, &[0, 1, 2, 3, 4])];
            match choose(&mut random, &[0, 1, 2, 3, 4, 4, 4]) {
                0 => _ = player.set_variable(table, "x", choose(&mut random, &[0, 1, 3])),
                1 => _ = player.set_since(table, "o0", choose(&mut random, &[0, 2])),
                2 => _ = table.roll_into(&mut player, &mut [0; 5]),
                3 => _ = varying.roll(&mut player, [3]),
                _ => {}
            }
            let mut plain = Plain::new(table, &player, false);
            for _ in 0..3 {
                resumed += usize::from(player.memory.cursor().automaton > 0);
                assert_eq!(seen(table.roll(&mut player)), plain.roll());
                assert_alike(table, &player, &plain.player);
            }
        }
    }
    assert!(resumed > 300, "{resumed}");
}

#[test]
fn an_automaton_is_kept_just_where_it_finishes_most_rolls() {
    let has_automaton = |rows: &[RowDraft], mode| {
        let table = rows.iter().cloned().fold(TableDraft::new("t").mode(mode), TableDraft::row);
        let rules = Draft::new().variable("x", 0).table(table).check().unwrap();
        let table = rules.scenario().build().unwrap().main_table().unwrap();
        let mut player = Player::new(Stream::new(9));
        player.memory_for(&rules).unwrap();
        let mut plain = Plain::new(&table, &player, false);
        (0..200).for_each(|_| assert_eq!(seen(table.roll(&mut player)), plain.roll()));
        table.ready().automaton.is_some()
    };
    let row = |chance: &str| RowDraft::new().outcome("o").chance(chance);
    for (row, is_kept) in [
        (row("1/2").damage("3d6"), true),
        (row("1/2").damage("9d6"), false),
        (row("1/50").damage("9d6"), true),
        (row("since(o) / 90"), true),
        (row("1/2").step("x = mod(x + 1d3, 50)"), true),
        (row("1/2").step("x += 1d1000"), false),
        (row("sum(i in 0..since(o): 1%)"), false),
        (row("1/2").damage("2^61 * 1d2"), true),
        (row("1/2").damage("2^64 * 1d2"), false),
        (row("1/2").step("x = mod((x + 2)^70, 7)"), false),
    ] {
        assert_eq!(has_automaton(std::slice::from_ref(&row), Mode::PushOff), is_kept, "{row:?}");
    }
    // The takes of a roll are packed in 64 bits, here of 5 each.
    for (chance, is_kept) in [("1/3", true), ("2/3", false)] {
        let rows: Vec<_> = (0..20).map(|value| row(chance).value(value)).collect();
        assert_eq!(has_automaton(&rows, Mode::Independent), is_kept);
    }
}

#[test]
fn the_examples_whose_speed_is_promised_have_automata() {
    for file in [
        include_str!("../../../examples/affixes.toml"),
        include_str!("../../../examples/attack.toml"),
        include_str!("../../../examples/chest.toml"),
        include_str!("../../../examples/genshin.toml"),
        include_str!("../../../examples/runescape.toml"),
        include_str!("../../../examples/star_force.toml"),
        include_str!("../../../examples/tetris.toml"),
    ] {
        let scenario = Rules::from_toml(file).unwrap().scenario().build().unwrap();
        assert!(scenario.main_table().unwrap().ready().automaton.is_some(), "{file}");
    }
}

/// With one take listed, each but the last fills one bit.
#[test]
fn takes_that_just_fit_their_bits_or_just_do_not_are_all_there() {
    for (rows, is_kept) in [(64, true), (65, false)] {
        let all = std::iter::repeat_n(RowDraft::new().outcome("o").chance(1), rows);
        let table = all.fold(TableDraft::new("t").mode(Mode::Independent), TableDraft::row);
        let rules = Draft::new().table(table).check().unwrap();
        let table = rules.scenario().build().unwrap().main_table().unwrap();
        assert_eq!(table.roll(&mut Player::new(Stream::new(0))).unwrap().hits().count(), rows);
        assert_eq!(table.ready().automaton.is_some(), is_kept);
    }
}

#[test]
fn an_automaton_leaves_out_rolls_with_much_still_to_do() {
    for (layers, is_kept) in [(16, true), (17, false)] {
        let layer = |number: usize| {
            let row = |chance| RowDraft::new().chance(chance);
            let first = if number + 1 < layers { row(1).then(number + 1) } else { row(1) };
            let table = TableDraft::new(&number.to_string()).mode(Mode::Independent);
            table.row(first).row(row(0))
        };
        let rules = (0..layers).map(layer).fold(Draft::new(), Draft::table).check().unwrap();
        let table = rules.scenario().build().unwrap().main_table().unwrap();
        let mut player = Player::new(Stream::new(0));
        assert!(table.roll(&mut player).unwrap().is_nothing());
        assert_eq!(player.stream.position(), 2 * layers as u64);
        assert_eq!(table.ready().automaton.is_some(), is_kept);
    }
}

/// Listing the slots of each refill apart would take 3 GB.
#[test]
fn a_large_bag_whose_every_card_refills_it_rolls() {
    let row = RowDraft::new().weight(1).step("refill(t)");
    let bag = TableDraft::new("t").mode(Mode::Bag);
    let rules = Draft::new().table(std::iter::repeat_n(row, 20_000).fold(bag, TableDraft::row));
    let table = rules.check().unwrap().scenario().build().unwrap().main_table().unwrap();
    let mut player = Player::new(Stream::new(0));
    table.roll(&mut player).unwrap();
    assert!(kept(&table, &player).iter().all(|&drawn| drawn == 0));
}

/// Each chance in first words is rounded down, and here their sum falls two words short.
#[test]
fn a_draw_just_below_an_end_of_varying_chances_has_not_passed_it() {
    let row = |outcome| RowDraft::new().outcome(outcome).chance("a");
    let table = ["first", "second", "third"].map(row).into_iter();
    let table = table.fold(TableDraft::new("t"), TableDraft::row);
    let rules = Draft::new().stat("a", 0).table(table).check().unwrap();
    let mut varying =
        rules.scenario().build().unwrap().main_table().unwrap().varying(["a"]).unwrap();
    // The chance is 1000.9 words, so the third row ends at 3002.7.
    let chance = Ratio::new(10_009, 10_u64 << 32);
    for (first, expected) in [([3002, 0], Some("third")), ([3002, u32::MAX], None)] {
        let (mut player, mut words) = (Player::new(Stream::new(0)), first.into_iter());
        let rolled =
            varying.roll_from(&mut player, [&chance], &mut Words(|| words.next().unwrap()));
        assert_eq!(rolled.unwrap().outcome(), expected);
    }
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
                (words.len(), kept(&table, &player), &player.stream),
                (0, kept(&table, &plain.player), &stream)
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
            assert_alike(&table, &player, &plain.player);
            twin.stream = stream;
            assert_alike(&table, &twin, &plain.player);
        }
    }
}

#[test]
fn on_boundaries_varying_stats_roll_as_a_scenario_that_sets_them() {
    for (table, mut player) in cases(9, 150) {
        let mut varying = table.varying(["a", "b"]).unwrap();
        let set = table.scenario.to_builder().set("a", "2/7").set("b", 3);
        let set = set.build().unwrap().main_table().unwrap();
        let mut plain = Plain::new(&set, &player, true);
        for _ in 0..30 {
            let expected = plain.roll();
            let mut words = plain.words.replace(Vec::new()).unwrap().into_iter();
            let mut draws = Words(|| words.next().unwrap_or(0));
            assert_eq!(seen(varying.roll_from(&mut player, ["2/7", "3"], &mut draws)), expected);
            assert_eq!((words.len(), kept(&table, &player)), (0, kept(&table, &plain.player)));
        }
    }
}

#[test]
fn tables_players_and_results_keep_their_auto_traits() {
    fn has<T: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe>() {}
    has::<(Table, VaryingTable, Player, Rolled<'_>, Hit<'_>)>();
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
        assert_alike(&table, &batched, end);
        assert_alike(&table, &tallied, end);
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
