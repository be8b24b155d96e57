//! Turns a total and a goal into a chain with rewards.
//!
//! A total is split into multiples of what rolls add up, which cost no states, and a remainder.
//! What the goal or the remainder reads is kept in the states if it has few values that matter. If
//! the remainder reads any other sum, that is carried along in the general walk.

use super::chain::{Explored, Search};
use super::result::{Dist, DistOptions};
use crate::analysis::goal::{Condition, GoalNames, ROLLS, Reading};
use crate::analysis::horizon::NO_HORIZON;
use crate::analysis::joint::{Joint, Total};
use crate::analysis::needs::Links;
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::formula::{Formula, Reach, Split, horizon};
use crate::markov::{Asked, Ends, General, Rewarded, Summary};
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
    /// If the total or the goal is no such formula, if the options have both a goal and a number of
    /// rolls, and as for [`odds`](Self::odds).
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
            self.is_tally(it)
                && !goal.iter().any(|goal| reads(&goal.formula, Reading::Variable(it)))
        });
        let rolls = goal.is_none().then(|| options.rolls.unwrap_or(1));
        let question = Question { table: self, outcomes: names.outcomes, goal, rolls, tallies };
        options.answer(|asked| question.summary(&total, asked, budget))
    }

    /// Whether rolls only add to a variable, and never read it.
    fn is_tally(&self, variable: usize) -> bool {
        Links::new(self).rows().all(|((table, _), row)| {
            let mut steps = row.steps.iter().filter_map(|step| step.assignment());
            !row.inputs().any(|input| self.checked().tables[table].slot_of(input) == Some(variable))
                && steps.all(|step| step.variable() != Some(variable) || step.tallied().is_some())
        })
    }
}

fn reads(formula: &Formula<Reading>, reading: Reading) -> bool {
    formula.inputs().contains(&reading)
}

fn variables(formula: &Formula<Reading>) -> impl Iterator<Item = usize> + use<> {
    let variable = |it| if let Reading::Variable(variable) = it { Some(variable) } else { None };
    formula.inputs().into_iter().filter_map(variable)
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

    /// What is measured of a roll, and what of that the states keep.
    fn joints(&self, kept: &[(Reading, u64)], summed: &[Reading]) -> [Joint; 2] {
        let for_rest = |sum: Reading| kept.iter().find(|kept| kept.0 == sum).map(|kept| kept.1);
        let counted = |(place, &outcome): (usize, &usize)| {
            let sum = Reading::Got(place);
            let for_goal = self.goal_of(sum).map(|goal| goal.horizon(sum).unwrap_or(NO_HORIZON));
            let kept = for_goal.max(for_rest(sum)).unwrap_or(0);
            ((outcome, if summed.contains(&sum) { NO_HORIZON } else { kept }), (outcome, kept))
        };
        let (measured_counts, kept_counts) = self.outcomes.iter().enumerate().map(counted).unzip();
        let [damage, value] = [DAMAGE, VALUE].map(|which| {
            let sum = Reading::Amount(which);
            let kept = match self.goal_of(sum) {
                _ if for_rest(sum).is_some() => Total::Summed,
                goal => goal.map_or(Total::Ignored, |goal| goal.total(self.table, which).0),
            };
            (if summed.contains(&sum) { Total::Summed } else { kept.clone() }, kept)
        });
        [
            Joint::new(measured_counts, damage.0).with_value(value.0),
            Joint::new(kept_counts, damage.1).with_value(value.1),
        ]
    }

    fn summary(&self, total: &Formula<Reading>, asked: &Asked, budget: &Budget) -> Result<Summary> {
        let Split { terms, rest } = total.split(&|it| self.is_sum(it), &|it| self.known(it));
        let (mut kept, mut carried) = (Vec::new(), Vec::new());
        for sum in rest.inputs().into_iter().filter(|&it| self.is_sum(it)) {
            if !carried.contains(&sum) && !kept.iter().any(|&(known, _)| known == sum) {
                match self.kept_for(&rest, sum) {
                    Some(most) => kept.push((sum, most)),
                    None => carried.push(sum),
                }
            }
        }
        let summed: Vec<_> = terms.iter().map(|term| term.0).chain(carried.clone()).collect();
        let [measured, kept] = &self.joints(&kept, &summed);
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
        let read =
            self.goal.iter().flat_map(|goal| variables(&goal.formula)).chain(variables(total));
        let slice = &measured.slice(self.table, &read.collect::<Vec<_>>(), &observer);
        let start: Ratio = terms.iter().map(|(sum, factor)| self.start(*sum) * factor).sum();
        let each = carried.iter().map(|&sum| vec![(sum, Ratio::ONE)]);
        let sums = &[terms].into_iter().chain(each).collect::<Vec<_>>();
        let Self { outcomes, goal, rolls, tallies, .. } = self;
        let (goal, moves) = (goal.as_ref(), *rolls);
        let search = Search { slice, measured, kept, outcomes, goal, rolls: moves, tallies, sums };
        let Explored { chain, mut sums, positions } = search.explore(budget)?;

        let place = |reading: Reading| carried.iter().position(|&sum| sum == reading);
        let total = |state: u32, sums: &[Ratio]| {
            let (gain, variables) = positions.of(state, slice);
            let inputs = |reading| match (self.known(reading), place(reading), reading) {
                (Some(known), ..) => known,
                (_, Some(place), _) => self.start(reading) + &sums[1 + place],
                (.., Reading::Variable(variable)) => variables[variable].into(),
                _ => gain.read(reading),
            };
            Ok(rest.value(&inputs)? + &start + &sums[0])
        };
        let can_stop = |&state: &u32| moves.is_some() || chain.span(state as usize).is_empty();
        let last =
            |state| if can_stop(&state) { total(state, &[Ratio::ZERO]) } else { Ok(Ratio::ZERO) };
        // A state in which the remainder fails is no fault unless a run can stop there.
        if carried.is_empty()
            && let Ok(last) = (0..chain.len() as u32).map(last).collect()
        {
            let amounts = sums.swap_remove(0);
            return Rewarded { chain, amounts, last, moves }.summary(asked, budget);
        }
        let mut spans: Vec<(Reading, Ratio, Ratio)> = Vec::new();
        let stored = |it: &Reading| self.known(*it).is_none() && place(*it).is_none();
        for reading in rest.inputs().into_iter().filter(stored) {
            let value = |state| match (positions.of(state, slice), reading) {
                ((_, variables), Reading::Variable(variable)) => variables[variable].into(),
                ((gain, _), _) => gain.read(reading),
            };
            let values: Vec<Ratio> = (0..chain.len() as u32).filter(can_stop).map(value).collect();
            let ends = values.iter().min().cloned().zip(values.iter().max().cloned());
            spans.extend(ends.map(|(least, most)| (reading, least, most)));
        }
        let range = |ends: &[Ends]| {
            let between = |[low, high]: &Ends, start: &Ratio| {
                let [low, high] = [low, high].map(|end| end.as_ref().map(|end| end + start));
                Reach::between(low, high)
            };
            let given = |reading: Reading| match place(reading) {
                Some(place) => Some(between(&ends[1 + place], &self.start(reading))),
                None => (spans.iter().find(|span| span.0 == reading))
                    .map(|span| Reach::between(Some(span.1.clone()), Some(span.2.clone()))),
            };
            let ([low, high], [least, most]) = (self.reach(&rest, &given).ends(), &ends[0]);
            [(low, least), (high, most)].map(|(rest, sum)| Some(rest? + sum.as_ref()? + &start))
        };
        General { chain, moves, sums, total: &total, range: &range }.summary(asked, budget)
    }
}
