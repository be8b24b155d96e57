//! Turns a total and a goal into a chain with rewards.
//!
//! A total is split into multiples of what rolls add up, which cost no states, and a remainder.
//! What the goal or the remainder reads is kept in the states if it has few values that matter. If
//! the remainder reads any other sum, that is carried along in the general walk.

use super::result::{Dist, DistOptions};
use crate::analysis::condition::{Condition, GoalNames, Reading, is_tally};
use crate::analysis::goal::{Goal, Position, ROLLS, counted};
use crate::analysis::goal_chain::GoalChain;
use crate::analysis::horizon::NO_HORIZON;
use crate::analysis::joint::Total;
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::formula::{Formula, Gate, Reach, Split, horizon};
use crate::markov::{Asked, Chain, Ends, General, Rewarded, Summary};
use crate::message::{message, setting};
use crate::number::Ratio;
use crate::table::{DAMAGE, Table, VALUE};

/// The highest count that states keep for the remainder's sake, with a goal and without.
const KEPT_WITH_GOAL: u64 = 2000;
const KEPT: u64 = 20;

struct Question<'a> {
    table: &'a Table,
    outcomes: Vec<usize>,
    goal: Option<Condition<'a>>,
    rolls: Option<u64>,
    tallies: Vec<usize>,
}

impl Table {
    /// The distribution of a total, such as `value` or `got(rare) - rolls / 10`: a formula of all
    /// that the goal of a [`wait`](Self::wait) may read.
    ///
    /// ```
    /// use oddsmith::{Budget, DistOptions, Ratio, Rules};
    ///
    /// let rules = Rules::from_toml(r#"tables.coin.rows = [{ outcome = "heads", chance = 0.5 }]"#)?;
    /// let coin = rules.scenario().build()?.table("coin")?;
    /// let options = DistOptions::default().until("got(heads) >= 2").at_least(40);
    /// let cost = coin.dist("10 * rolls", &options, &Budget::default())?;
    /// assert_eq!(cost.mean().unwrap().exact(), Some(&Ratio::from(40)));
    /// assert_eq!(cost.at_least().unwrap().exact(), Some(&Ratio::new(1, 2)));
    /// # Ok::<(), oddsmith::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the total or the goal is no such formula, if the options have a bad number or both a goal
    /// and a number of rolls, and as for [`odds`](Self::odds).
    pub fn dist(&self, total: &str, options: &DistOptions, budget: &Budget) -> Result<Dist> {
        if let Some(rolls) = options.rolls.filter(|_| options.until.is_some()) {
            let both =
                message!["a total cannot have both ", setting("rolls"), " and ", setting("until")];
            return Err(Error::invalid(both).cure(format!(
                "to stop at whichever comes first, end the goal in `or rolls >= {rolls}`"
            )));
        }
        let mut names = GoalNames { table: self, outcomes: Vec::new(), budget };
        let goal = options.until.as_deref().map(|goal| names.goal(goal)).transpose()?;
        let total = Formula::parse(total, None, &mut names)?.without_dice("a total")?;
        let mut tallies: Vec<_> = variables(&total).collect();
        tallies.sort_unstable();
        tallies.dedup();
        tallies.retain(|&it| {
            is_tally(self, it)
                && !goal.iter().any(|goal| reads(&goal.formula, Reading::Variable(it)))
        });
        let rolls = goal.is_none().then(|| options.rolls.unwrap_or(1));
        let question = Question { table: self, outcomes: names.outcomes, goal, rolls, tallies };
        let is_wait = |it: &Reading| match *it {
            Reading::Got(place) => question.outcomes[place] == ROLLS,
            other => matches!(other, Reading::Stat(_)),
        };
        let is_wait = rolls.is_none() && total.inputs().iter().all(is_wait);
        options.answer(|asked| {
            question.summary(&total, asked, budget).map_err(|error| {
                match is_wait && error.names("max_work") {
                    true => error.or_cure("`wait` counts the rolls of far larger goals".into()),
                    false => error,
                }
            })
        })
    }
}

fn reads(formula: &Formula<Reading>, reading: Reading) -> bool {
    formula.inputs().contains(&reading)
}

fn variables(formula: &Formula<Reading>) -> impl Iterator<Item = usize> + use<> {
    formula.inputs().into_iter().filter_map(Reading::variable)
}

/// The items of a gate that has nothing else, in order.
fn items(gate: &Gate) -> Option<Vec<(usize, u64)>> {
    let Gate::Of(_, parts) = gate else { return None };
    let item =
        |part: &_| if let Gate::Item(item, mark) = *part { Some((item, mark)) } else { None };
    let mut items = parts.iter().map(item).collect::<Option<Vec<_>>>()?;
    items.sort_unstable();
    Some(items)
}

/// Takes out each gate of one of these `sets` of items, and says whether there was any.
fn take_out(gate: &mut Gate, sets: &[Vec<(usize, u64)>]) -> bool {
    if items(gate).is_some_and(|items| sets.contains(&items)) {
        *gate = Gate::Other(Vec::new());
        return true;
    }
    let (Gate::Of(_, parts) | Gate::Other(parts)) = gate else { return false };
    parts.iter_mut().fold(false, |any, part| take_out(part, sets) | any)
}

impl Question<'_> {
    fn known(&self, reading: Reading) -> Option<Ratio> {
        match reading {
            Reading::Stat(stat) => Some(self.table.scenario.0.values.stats[stat].clone()),
            Reading::Got(place) if self.outcomes[place] == ROLLS => self.rolls.map(Ratio::from),
            _ => None,
        }
    }

    fn is_sum(&self, reading: Reading) -> bool {
        match reading {
            Reading::Variable(variable) => self.tallies.contains(&variable),
            _ => self.known(reading).is_none(),
        }
    }

    /// What a sum is before the first roll.
    fn start(&self, sum: Reading) -> Ratio {
        let Reading::Variable(variable) = sum else { return Ratio::ZERO };
        self.table.start()[variable].cast_signed().into()
    }

    /// What a formula can come to, given what some of its inputs can.
    fn reach(&self, formula: &Formula<Reading>, given: &dyn Fn(Reading) -> Option<Reach>) -> Reach {
        formula.reach(&|reading| {
            given(reading).or_else(|| self.known(reading).map(Reach::exactly)).unwrap_or_else(
                || Reach::between(matches!(reading, Reading::Got(_)).then_some(Ratio::ZERO), None),
            )
        })
    }

    fn varies(&self, formula: &Formula<Reading>, subject: Reading, values: &Reach) -> bool {
        self.reach(formula, &|reading| (reading == subject).then(|| values.clone())).varies()
    }

    /// The goal, if it reads this.
    fn goal_of(&self, reading: Reading) -> Option<&Condition<'_>> {
        self.goal.as_ref().filter(|goal| reads(&goal.formula, reading))
    }

    /// Up to where states must keep a sum for the remainder, if they can.
    fn kept_for(&self, rest: &Formula<Reading>, sum: Reading) -> Option<u64> {
        let ends_the_run = |goal: &Condition<'_>| {
            let is_met = |least| goal.reach(sum, &Reach::total(least)).is_at_least(&Ratio::ONE);
            goal.horizon(sum).is_some_and(is_met)
        };
        if self.goal_of(sum).is_some_and(ends_the_run) {
            return Some(NO_HORIZON);
        }
        let Reading::Got(_) = sum else { return None };
        let most = if self.goal.is_some() { KEPT_WITH_GOAL } else { KEPT };
        horizon(|least| self.varies(rest, sum, &Reach::counter(least))).filter(|&it| it <= most)
    }

    fn summary(&self, total: &Formula<Reading>, asked: &Asked, budget: &Budget) -> Result<Summary> {
        let Split { terms, rest } = total.split(&|it| self.is_sum(it), &|it| self.known(it));
        let mut gate = total.gate_of_value(&|it| it.item(&self.outcomes), &|it| self.known(it));
        let marks = gate.marks(self.outcomes.len());
        let (goal_gate, mut horizons) = match &self.goal {
            Some(goal) => goal.counts(&self.outcomes),
            None => (Gate::Other(Vec::new()), vec![0; self.outcomes.len()]),
        };
        let mut totals = [DAMAGE, VALUE].map(|which| {
            self.goal.as_ref().map(|it| it.total(self.table, which)).unwrap_or_default()
        });
        let mut carried = Vec::new();
        for sum in rest.inputs().into_iter().filter(|&it| self.is_sum(it)) {
            let mark = sum.item(&self.outcomes).and_then(|place| marks[place]);
            match (mark.or_else(|| self.kept_for(&rest, sum)), sum) {
                (Some(most), Reading::Got(place)) => horizons[place] = most.max(horizons[place]),
                (Some(_), Reading::Amount(which)) => totals[which].0 = Total::Summed,
                _ if carried.contains(&sum) => {}
                _ => carried.push(sum),
            }
        }
        // Items that both formulas treat alike can still stand for each other, but not in a bag,
        // whose pool forgets which have come.
        let mut sets = Vec::new();
        goal_gate.visit(&mut |part| sets.extend(items(part)));
        let followed =
            if take_out(&mut gate, &sets) { self.table.checked().tables.len() } else { 0 };
        let observer = |variable: usize, values: &Reach| {
            let subject = Reading::Variable(variable);
            match &self.goal {
                _ if self.tallies.contains(&variable) || self.varies(&rest, subject, values) => {
                    Reach::total(0)
                }
                Some(goal) => goal.reach(subject, values),
                None => Reach::exactly(Ratio::ZERO),
            }
        };
        let summed: Vec<_> = terms.iter().map(|term| term.0).chain(carried.clone()).collect();
        let read =
            self.goal.iter().flat_map(|goal| variables(&goal.formula)).chain(variables(&rest));
        let tallies = self.tallies.iter().filter(|&&it| summed.contains(&Reading::Variable(it)));
        let goal = Goal {
            counted: counted(self.table, &self.outcomes, horizons),
            outcomes: self.outcomes.clone(),
            gate: Gate::Other(vec![goal_gate, gate]),
            variables: read.chain(tallies.copied()).collect(),
            observer: &observer,
            totals,
            holds: &|gain, variables| {
                self.goal.as_ref().map_or(Ok(false), |it| it.holds(gain, variables))
            },
            threshold: None,
        };
        let summed: Vec<_> = summed.into_iter().map(Reading::subject).collect();
        let measured = goal.measured(self.table, &summed, (0..followed).collect(), budget)?;
        let start = terms.iter().map(|(sum, factor)| self.start(*sum) * factor).sum();
        let linear = terms.into_iter().map(|(sum, factor)| (sum.subject(), factor)).collect();
        let sums =
            [linear].into_iter().chain(carried.iter().map(|&it| vec![(it.subject(), Ratio::ONE)]));
        let (chain, amounts, search) =
            GoalChain::summed((&goal, self.rolls), &measured, sums.collect(), budget)?;
        let position = &|state| search.position(state);
        Ending { question: self, rest: &rest, start, carried, position }
            .summary(chain, amounts, asked, budget)
    }
}

/// What a total is when a run stops. The first of its sums is that of the total's terms.
struct Ending<'a> {
    question: &'a Question<'a>,
    rest: &'a Formula<Reading>,
    /// What the terms come to before the first roll.
    start: Ratio,
    /// The other sums.
    carried: Vec<Reading>,
    position: &'a dyn Fn(u32) -> Position,
}

impl Ending<'_> {
    fn place(&self, reading: Reading) -> Option<usize> {
        self.carried.iter().position(|&sum| sum == reading).map(|place| 1 + place)
    }

    fn total(&self, state: u32, sums: &[Ratio]) -> Result<Ratio> {
        let position = (self.position)(state);
        let inputs = |reading| match (self.question.known(reading), self.place(reading)) {
            (Some(known), _) => known,
            (_, Some(place)) => self.question.start(reading) + &sums[place],
            _ => reading.subject().held(&position),
        };
        Ok(self.rest.value(&inputs)? + &self.start + &sums[0])
    }

    /// Bounds on the total, given those on the sums and on what states hold.
    fn range(&self, sums: &[Ends], spans: &[(Reading, Ends)]) -> Ends {
        let given = |reading: Reading| {
            let moved = |end: Option<Ratio>| Some(end? + self.question.start(reading));
            let [low, high] = match self.place(reading) {
                Some(place) => sums[place].clone().map(moved),
                None => spans.iter().find(|span| span.0 == reading)?.1.clone(),
            };
            Some(Reach::between(low, high))
        };
        let ([low, high], [least, most]) =
            (self.question.reach(self.rest, &given).ends(), &sums[0]);
        [(low, least), (high, most)].map(|(rest, sum)| Some(rest? + sum.as_ref()? + &self.start))
    }

    /// `amounts` has those of all sums, for one move after another.
    fn summary(
        &self,
        chain: Chain,
        amounts: Vec<Ratio>,
        asked: &Asked,
        budget: &Budget,
    ) -> Result<Summary> {
        let (moves, states) = (self.question.rolls, 0..chain.len() as u32);
        let can_stop = |&state: &u32| moves.is_some() || chain.span(state as usize).is_empty();
        let last =
            |it| if can_stop(&it) { self.total(it, &[Ratio::ZERO]) } else { Ok(Ratio::ZERO) };
        // A state in which the remainder fails is no fault unless a run can stop there.
        if self.carried.is_empty()
            && let Ok(last) = states.clone().map(last).collect()
        {
            return Rewarded { chain, amounts, last, moves }.summary(asked, budget);
        }
        let is_held = |&it: &Reading| self.question.known(it).is_none() && self.place(it).is_none();
        let held_ones = self.rest.inputs().into_iter().filter(is_held);
        let mut spans: Vec<(Reading, Ends)> = held_ones.map(|it| (it, [None, None])).collect();
        for position in states.filter(can_stop).map(self.position) {
            for (reading, [low, high]) in &mut spans {
                let value = reading.subject().held(&position);
                *high = high.take().max(Some(value.clone()));
                *low = low.take().into_iter().chain([value]).min();
            }
        }
        let count = 1 + self.carried.len();
        let sum = |place| amounts.iter().skip(place).step_by(count).cloned().collect();
        let (total, range) =
            (&|state, sums: &_| self.total(state, sums), &|sums: &_| self.range(sums, &spans));
        General { chain, moves, sums: (0..count).map(sum).collect(), total, range }
            .summary(asked, budget)
    }
}
