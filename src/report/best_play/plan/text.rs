//! A plan's answer for a person.

use std::io::{self, Write};

use super::rules::Summary;
use crate::duel::Plan;
use crate::error::{Result, listed};
use crate::escape::printable;
use crate::number::Quantity;
use crate::report::best_play::scores::{Action, Scores};
use crate::report::text::{Columns, counted, exactly, fraction, grouped, heading};

/// Of more first actions, or unused ones, only so many are listed.
const LISTED: usize = 12;

/// What a plan aims at, as it is written.
pub struct Wording {
    pub total: String,
    pub until: String,
    pub is_least: bool,
    /// Such as `, with safeguard = 1`.
    scenario: String,
}

impl Wording {
    pub fn new(plan: &Plan, scenario: String) -> Result<Self> {
        let (total, is_least) = plan.draft.objective()?;
        let until = plan.draft.until.iter().map(|until| &*until.text).collect();
        Ok(Self { total: total.text.clone(), until, is_least, scenario })
    }

    /// Such as `least mean of value`.
    pub fn aim(&self, is_chance: bool) -> String {
        let way = if self.is_least { "least" } else { "greatest" };
        format!("{way} {} of {}", if is_chance { "chance" } else { "mean" }, self.total)
    }

    /// Such as `until star >= 22, with safeguard = 1`.
    pub fn end(&self) -> String {
        format!("until {}{}", self.until, self.scenario)
    }

    pub fn write(
        &self,
        out: &mut dyn Write,
        states: u64,
        scores: &Scores<'_>,
        summary: &Summary,
        in_full: bool,
    ) -> io::Result<()> {
        let (score, aim) = (scores.best, self.aim(scores.is_chance));
        heading(out, &format!("{aim}, {} ({})", self.end(), counted(states, "state")))?;
        writeln!(out, "score   {}{}", scores.shown(score), exactly(score))?;
        if in_full && fraction(score).is_empty() && score.exact().is_some() {
            writeln!(out, "\nscore = {score}")?;
        }
        writeln!(out)?;
        if states == 0 {
            return writeln!(out, "`until` holds at the start, so there is nothing to choose.");
        }
        first_actions(out, scores)?;
        rules(out, summary)?;
        scores.write_worth(out)
    }
}

/// How much worse than the best an action is, unless bounds cannot tell.
fn shortfall(own: &Quantity, best: &Quantity) -> Option<f64> {
    if let Some((own, best)) = own.exact().zip(best.exact()) {
        return (own != best).then(|| (own - best).abs().to_f64());
    }
    let is_apart = own.high() < Some(best.low()) || best.high() < Some(own.low());
    is_apart.then(|| (own.value() - best.value()).abs())
}

fn first_actions(out: &mut dyn Write, scores: &Scores<'_>) -> io::Result<()> {
    let shortfall = |action: &Action<'_>| Some(shortfall(action.score?, scores.best));
    let mut actions: Vec<_> = scores.actions.iter().collect();
    if actions.is_empty() {
        return writeln!(out, "No action is available at the start, so the plan waits.");
    } else if actions.len() > LISTED {
        let key = |it: &Action<'_>| shortfall(it).map_or(f64::INFINITY, |it| it.unwrap_or(0.0));
        actions.sort_by(|a, b| b.is_best.cmp(&a.is_best).then(key(a).total_cmp(&key(b))));
    }
    let mut columns = Columns::new(&["first action", ">score", ""]);
    for action in actions.iter().take(LISTED) {
        let remark = match shortfall(action) {
            _ if action.is_best => "best".into(),
            None => "may never end".into(),
            Some(None) => "the same score".into(),
            Some(Some(shortfall)) => format!("{} worse", scores.difference(shortfall)),
        };
        let score = action.score.map_or("-".into(), |score| scores.shown(score));
        columns.row([action.name, &score, &remark]);
    }
    columns.write(out)?;
    match actions.len().saturating_sub(LISTED) {
        0 => Ok(()),
        more => writeln!(out, "and {} more, none of them better", grouped(more)),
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
        writeln!(out, "never taken: {}", printable(&listed(unused, LISTED)))?;
    }
    Ok(())
}
