//! A plan's answer for a person.

use std::io::{self, Write};

use super::rules::Summary;
use crate::duel::{Plan, PlanAction, PlanSolution, PlanWorth};
use crate::error::Result;
use crate::escape::printable;
use crate::number::Quantity;
use crate::report::duel::{chance, may_be_zero, points};
use crate::report::text::{Columns, bar, counted, exactly, fraction, grouped, heading, rounded};

/// The digits of a score, unless its bounds prove fewer.
const DIGITS: usize = 8;
/// Of more first actions, or unused ones, only so many are listed.
const LISTED: usize = 12;

/// What a plan's figures are called, and how they are written.
pub struct Wording {
    pub total: String,
    pub until: String,
    pub is_least: bool,
    pub is_chance: bool,
    /// Such as `, with safeguard = 1`.
    pub scenario: String,
}

impl Wording {
    pub fn new(plan: &Plan, solution: &PlanSolution, scenario: String) -> Result<Self> {
        let (total, is_least) = plan.draft.objective()?;
        let until = plan.draft.until.iter().map(|until| &*until.text).collect();
        Ok(Self {
            total: total.text.clone(),
            until,
            is_least,
            is_chance: solution.is_chance(),
            scenario,
        })
    }

    /// Such as `least mean of value`.
    pub fn aim(&self) -> String {
        let (way, what) = (["greatest", "least"], ["mean", "chance"]);
        format!(
            "{} {} of {}",
            way[usize::from(self.is_least)],
            what[usize::from(self.is_chance)],
            self.total
        )
    }

    pub fn score(&self, score: &Quantity) -> String {
        match self.is_chance {
            true => chance(score),
            false if may_be_zero(score) => "0".into(),
            false if score.exact().is_some() => rounded(score, DIGITS),
            false => {
                let width = score.high().map_or(0.0, |high| high - score.low());
                let proved = (score.value().abs() / width).log10() as usize;
                rounded(score, proved.clamp(1, DIGITS))
            }
        }
    }

    fn difference(&self, difference: f64) -> String {
        if self.is_chance { points(difference) } else { rounded(difference, 4) }
    }

    /// An action's worth, as a number and in words, unless the plan cannot do without it.
    pub fn worth(&self, action: &PlanWorth) -> Option<(f64, String)> {
        Some(match action.worth()? {
            worth if may_be_zero(worth) => (0.0, "nothing".into()),
            worth => (worth.value(), self.difference(worth.value())),
        })
    }

    pub fn write(
        &self,
        out: &mut dyn Write,
        solution: &PlanSolution,
        summary: &Summary,
        in_full: bool,
    ) -> io::Result<()> {
        let (score, states) = (solution.score(), counted(solution.states(), "state"));
        heading(out, &format!("{}, until {}{} ({states})", self.aim(), self.until, self.scenario))?;
        writeln!(out, "score   {}{}", self.score(score), exactly(score))?;
        if in_full && fraction(score).is_empty() && score.exact().is_some() {
            writeln!(out, "\nscore = {score}")?;
        }
        writeln!(out)?;
        if solution.states() == 0 {
            return writeln!(out, "`until` holds at the start, so there is nothing to choose.");
        }
        self.first_actions(out, solution)?;
        rules(out, summary)?;
        if !solution.worth().is_empty() {
            writeln!(out)?;
            self.worths(out, solution.worth())?;
        }
        Ok(())
    }

    /// How much worse than the best an action is, unless bounds cannot tell.
    fn shortfall(own: &Quantity, best: &Quantity) -> Option<f64> {
        if let Some((own, best)) = own.exact().zip(best.exact()) {
            return (own != best).then(|| (own - best).abs().to_f64());
        }
        let is_apart = own.high() < Some(best.low()) || best.high() < Some(own.low());
        is_apart.then(|| (own.value() - best.value()).abs())
    }

    fn first_actions(&self, out: &mut dyn Write, solution: &PlanSolution) -> io::Result<()> {
        let shortfall =
            |action: &PlanAction| Some(Self::shortfall(action.score()?, solution.score()));
        let mut actions: Vec<_> = solution.actions().iter().collect();
        if actions.is_empty() {
            return writeln!(out, "No action is available at the start, so the plan waits.");
        } else if actions.len() > LISTED {
            let key = |it: &PlanAction| shortfall(it).map_or(f64::INFINITY, |it| it.unwrap_or(0.0));
            actions.sort_by(|a, b| b.is_best().cmp(&a.is_best()).then(key(a).total_cmp(&key(b))));
        }
        let mut columns = Columns::new(&["first action", ">score", ""]);
        for action in actions.iter().take(LISTED) {
            let remark = match shortfall(action) {
                _ if action.is_best() => "best".into(),
                None => "may never end".into(),
                Some(None) => "the same score".into(),
                Some(Some(shortfall)) => format!("{} worse", self.difference(shortfall)),
            };
            let score = action.score().map_or("-".into(), |score| self.score(score));
            columns.row([action.action(), &score, &remark]);
        }
        columns.write(out)?;
        match actions.len().saturating_sub(LISTED) {
            0 => Ok(()),
            more => writeln!(out, "and {} more, none of them better", grouped(more)),
        }
    }

    fn worths(&self, out: &mut dyn Write, actions: &[PlanWorth]) -> io::Result<()> {
        let most =
            actions.iter().filter_map(|it| self.worth(it)).fold(0.0, |most, it| it.0.max(most));
        let mut columns = Columns::new(&["action", ">score without", ">worth", ""]);
        for action in actions {
            let without = action.without().map_or("-".into(), |score| self.score(score));
            let (worth, remark) = match self.worth(action) {
                None => ("-".into(), "no play is sure to end without it".into()),
                Some((value, worth)) if value < 0.0 => (worth, "better off without it".into()),
                Some((value, worth)) => {
                    (worth, bar(if self.is_chance { value } else { value / most }))
                }
            };
            columns.row([action.action(), &without, &worth, &remark]);
        }
        columns.write(out)
    }
}

fn rules(out: &mut dyn Write, Summary { rules, misses, unused }: &Summary) -> io::Result<()> {
    writeln!(out)?;
    let mut columns = Columns::new(&["policy", "when", ">states"]);
    let otherwise = if rules.len() == 1 { "always" } else { "otherwise" };
    for rule in rules {
        columns.row([
            &rule.action,
            rule.when.as_deref().unwrap_or(otherwise),
            &grouped(rule.states),
        ]);
    }
    columns.write(out)?;
    if *misses > 0 {
        let all = grouped(rules.iter().map(|rule| rule.states).sum::<u64>());
        writeln!(
            out,
            "These rules miss the best action in {} of the {all} states that it reaches.",
            grouped(misses)
        )?;
    }
    if !unused.is_empty() {
        let more = if unused.len() > LISTED { ", ..." } else { "" };
        writeln!(
            out,
            "never taken: {}{more}",
            printable(&unused[..unused.len().min(LISTED)].join(", "))
        )?;
    }
    Ok(())
}
