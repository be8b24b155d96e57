//! The scores of a duel or a plan, which are solved only where an edit can reach them.

use std::sync::Arc;

use super::figures::differ;
use super::report::{Change, Measure};
use crate::error::{ErrorKind, Result, brief};
use crate::number::Quantity;
use crate::table::Scenario;

/// The score of best play, and that of each first action.
pub(crate) struct Scores {
    pub(crate) best: Quantity,
    pub(crate) actions: Vec<(Arc<str>, Quantity)>,
    pub(crate) are_chances: bool,
}

/// One file's duel or plan.
pub(crate) struct Contest<'a> {
    /// As it is written.
    pub(crate) text: String,
    /// The tables that it rolls, the stats that it reads, and those that it gives other bases.
    pub(crate) tables: Vec<usize>,
    pub(crate) read_stats: Vec<usize>,
    pub(crate) varied_stats: Vec<usize>,
    pub(crate) solve: Box<Solver<'a>>,
}

type Solver<'a> = dyn Fn(&Scenario) -> Result<Scores> + 'a;

/// The duels of the old file and the new, or their plans.
pub(crate) struct Contests<'a> {
    pub(crate) noun: &'static str,
    pub(crate) sides: [Option<Contest<'a>>; 2],
}

impl Contest<'_> {
    /// All that it takes from a scenario but for the tables, as text that is equal if that is.
    fn inputs(&self, scenario: &Scenario) -> Vec<String> {
        let (rules, setting) = (scenario.checked(), &scenario.0);
        let value =
            |stat: usize| format!("{} = {}", rules.stat_names[stat], setting.values.stats[stat]);
        let mut inputs: Vec<_> = self.read_stats.iter().map(|&stat| value(stat)).collect();
        // A stat that can get another base, or reads one that can, counts by how it is worked out.
        let is_moved = rules.moved_by(self.varied_stats.iter().copied());
        let is_on = setting.choices.counting(rules);
        for (number, stat) in rules.stats.iter().enumerate().filter(|it| is_moved[it.0]) {
            let name = &rules.stat_names[number];
            let effects = stat.effects.iter().filter(|effect| is_on[effect.0]);
            let effects = effects.map(|(_, effect, term)| (Some(*effect as u8), term));
            for (effect, term) in effects.chain([(None, &stat.base)]) {
                inputs.push(format!("{name} {effect:?} {}", term.expr));
                inputs.extend(term.expr.stats().map(value));
            }
        }
        let starts = rules.variable_names.iter().zip(&setting.starts);
        inputs.extend(starts.map(|(name, start)| format!("{name} from {start}")));
        inputs
    }

    /// Whether it may go otherwise in `own` than `twin` does in `other`. `differs` is by own table.
    pub(super) fn may_differ(
        &self,
        own: &Scenario,
        (twin, other): (&Self, &Scenario),
        differs: &[bool],
    ) -> bool {
        self.text != twin.text
            || self.tables.iter().any(|&table| differs[table])
            || self.inputs(own) != twin.inputs(other)
    }
}

impl Contests<'_> {
    /// The scores that differ. A side that has none gets a note.
    pub(super) fn changes(
        &self,
        scenarios: [&Scenario; 2],
        buff: Option<&str>,
        notes: &mut Vec<String>,
    ) -> Result<Vec<Change>> {
        let (noun, mut scores) = (self.noun, [None, None]);
        let under = buff.map_or(String::new(), |buff| format!(" under `{}`", brief(buff)));
        for (side, age) in ["old", "new"].into_iter().enumerate() {
            match self.sides[side].as_ref().map(|contest| (contest.solve)(scenarios[side])) {
                None => notes.push(format!("the {noun} is {}", ["new", "gone"][side])),
                Some(Ok(found)) => scores[side] = Some(found),
                Some(Err(error)) if error.kind() == ErrorKind::Cancelled => return Err(error),
                Some(Err(error)) if error.kind() == ErrorKind::Limit => {
                    let cause = error.message();
                    notes.push(format!("not compared: in the {age} {noun}{under}, {cause}"));
                    return Ok(Vec::new());
                }
                Some(Err(error)) => {
                    notes
                        .push(format!("the {age} {noun} has no score{under}: {}", error.message()));
                }
            }
        }
        let mut figures = vec![(None, scores.each_ref().map(|it| Some(it.as_ref()?.best.clone())))];
        if let [Some(old), Some(new)] = &scores {
            let of = |side: &Scores, name: &str| {
                side.actions.iter().find(|action| *action.0 == *name).map(|it| it.1.clone())
            };
            let gone = old.actions.iter().filter(|action| of(new, &action.0).is_none());
            let names = new.actions.iter().chain(gone).map(|action| &action.0);
            figures.extend(names.map(|name| (Some(name.clone()), [of(old, name), of(new, name)])));
        }
        figures.retain(|(_, values)| match values {
            [Some(old), Some(new)] => differ(old, new),
            [old, new] => old.is_some() || new.is_some(),
        });
        let is_chance = scores.iter().flatten().all(|scores| scores.are_chances);
        let change = |(outcome, [before, after]): (_, [_; 2])| {
            let (table, buff, measure) = (noun.into(), buff.map(Into::into), Measure::Score);
            Change { table, buff, outcome, measure, before, after, is_chance }
        };
        Ok(figures.into_iter().map(change).collect())
    }
}
