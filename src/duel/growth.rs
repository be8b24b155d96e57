//! The messages for a duel or a plan with too many states, which name what grows or multiplies them.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::endless::Loop;
use super::laps::{is_watched, onwards};
use super::referee::Referee;
use super::rolls::Rolls;
use super::rules::{DuelRules, Kind, Steps, Variable};
use super::setup::Setup;
use crate::decision::packed::Passed;
use crate::decision::{ENDS, Obstacle};
use crate::error::{Error, brief};
use crate::formula::Reach;
use crate::message::{Message, message, setting};
use crate::table;

/// The most states that are looked at in each half of the search, for a message and for a loop.
const SAMPLE: u32 = 100_000;
const GLANCE: u32 = 1000;
/// The most variables that a message names, and that loops are looked for.
const NAMED: usize = 4;
/// No state that is found has come this far, unless by leaps.
const FAR: i64 = 1 << 40;

type Unpack<'a> = Box<dyn Fn(u32, &mut Vec<i64>) + 'a>;

/// The states that a search has found, which are those below `end`.
pub(super) struct Sample<'a> {
    setup: &'a Setup,
    rolls: &'a Rolls,
    end: u32,
    unpack: Unpack<'a>,
}

/// A variable's least and greatest value, each with a state that has it.
type Extremes = [(i64, u32); 2];

/// The cause and the cure of what the solver cannot do.
pub(super) fn refusal(duel: &DuelRules, obstacle: Obstacle) -> Error {
    let (play, limit, sooner) = match duel.is_plan {
        true => ("play", "limit an action", "add `or rolls >= 1000` to `until`"),
        false => (
            "the fight",
            "limit healing",
            "limit healing with `uses`, or let damage grow with the turns",
        ),
    };
    match obstacle {
        Obstacle::TooManyEdges(edges) => Error::limit(format!(
            "the states that lead back to each other pass the limit of {edges} transitions"
        ))
        .cure(format!("use coarser numbers, or {limit} with `uses`")),
        Obstacle::LongPlay => Error::limit(format!(
            "{play} can last so long that bounds on its score pass the limit on work"
        ))
        .cure(format!("make it end sooner: {sooner}")),
    }
}

impl<'a> Sample<'a> {
    pub(super) fn new(referee: &'a Referee, end: u32, unpack: Unpack<'a>) -> Self {
        Self { setup: &referee.setup, rolls: &referee.rolls, end, unpack }
    }

    /// Shows `visit` about so many of the states from one number to another, the last first.
    fn visit(&self, from: u32, to: u32, most: u32, mut visit: impl FnMut(u32, &[i64])) {
        let (mut state, most) = (Vec::new(), most / (1 + self.setup.start.len() as u32 / 32));
        for number in (from..to).rev().step_by(((to - from) / most.max(1)) as usize | 1) {
            (self.unpack)(number, &mut state);
            visit(number, &state);
        }
    }

    /// By variable, its extremes in the first half of the search, and in all of it.
    fn extremes(&self, most: u32) -> [Vec<Extremes>; 2] {
        let mut all: Vec<_> = self.setup.start.iter().map(|&start| [(start, ENDS); 2]).collect();
        let middle = ENDS.midpoint(self.end);
        [(ENDS, middle), (middle, self.end)].map(|(from, to)| {
            self.visit(from, to, most, |number, state| {
                for ([low, high], &value) in all.iter_mut().zip(state) {
                    (*low, *high) = ((*low).min((value, number)), (*high).max((value, number)));
                }
            });
            all.clone()
        })
    }

    /// The variables that still spread where nothing is seen to stop them, the fastest first, each
    /// with whether it rises.
    fn growing(&self, [early, late]: &[Vec<Extremes>; 2]) -> Vec<(usize, bool)> {
        let growth = |&(variable, rises): &(usize, bool)| {
            let side = usize::from(rises);
            late[variable][side].0.abs_diff(early[variable][side].0)
        };
        let ways = (0..late.len()).flat_map(|variable| [(variable, true), (variable, false)]);
        let mut growing: Vec<_> = ways.filter(|way| growth(way) > 0).collect();
        growing.retain(|&(variable, rises)| {
            let mut state = Vec::new();
            (self.unpack)(late[variable][usize::from(rises)].1, &mut state);
            !is_watched(self.setup, &state, variable, rises) && self.may_grow(variable, rises)
        });
        growing.sort_by_key(|way| std::cmp::Reverse(growth(way)));
        growing
    }

    /// False if the rules are seen to keep a variable within bounds on one side.
    fn may_grow(&self, variable: usize, rises: bool) -> bool {
        let (setup, anything) = (self.setup, Reach::between(None, None));
        let (duel, far) = (&setup.duel, if rises { FAR } else { -FAR });
        let between = |(low, high)| Reach::between(low, high);
        let (within, beyond) = (between(onwards(far, !rises)), between(onwards(far / 2, rises)));
        let has_passed = |after: &Reach| {
            if rises { !after.is_at_most(&far.into()) } else { !after.is_at_least(&far.into()) }
        };
        let state_with = |values: &Reach| {
            let mut state = vec![anything.clone(); setup.start.len()];
            state[variable] = values.clone();
            state
        };
        let can_pass = |side: usize, steps: &Steps| {
            let (mut state, locals) =
                (state_with(&within), vec![anything.clone(); steps.lifetimes.len()]);
            for step in steps.steps.iter().filter(|step| step.variable() == Some(variable)) {
                let amount = setup.reach(&step.formula, side, &state, &locals);
                state[variable] = step.reach(&state[variable], amount);
            }
            has_passed(&state[variable])
        };
        let by_steps = || {
            duel.sides.iter().enumerate().any(|(side, rules)| {
                let is_barred = |when| setup.reach(when, side, &state_with(&beyond), &[]).is_zero();
                let open = rules.actions.iter().filter(|it| it.uses.is_none());
                let mut open = open.filter(|it| !it.guards().any(is_barred));
                can_pass(side, &rules.each_turn) || open.any(|it| can_pass(side, &it.steps))
            })
        };
        let by_rows = |side: usize, slot: usize| {
            let (rules, stats) = (&*duel.rules.0, &setup.scenarios[side].0.values.stats);
            let is_varied = duel.sides[side].varied_stats(rules);
            duel.sides[side].tables(rules).into_iter().map(|it| &rules.tables[it]).any(|table| {
                let input = |values: &Reach, input: table::Operand| match input.stat() {
                    Some(stat) if !is_varied[stat] => Reach::exactly(stats[stat].clone()),
                    _ if table.slot_of(input) == Some(slot) => values.clone(),
                    _ => anything.clone(),
                };
                let is_barred = |when: &table::Expr| when.reach(&|it| input(&beyond, it)).is_zero();
                table.rows.iter().filter(|row| !row.when.iter().any(is_barred)).any(|row| {
                    let steps = row.assignments().filter(|step| step.variable() == Some(slot));
                    has_passed(&steps.fold(within.clone(), |values, step| {
                        step.reach(&values, step.formula.reach(&|it| input(&values, it)))
                    }))
                })
            })
        };
        let Variable { kind, side, .. } = duel.variables[variable];
        let is_cut = |side, slot| self.rolls.has_horizon(side, slot, rises);
        match (kind, side) {
            (Kind::State, _) => by_steps(),
            // Any other step is the one that takes a count back to its horizon.
            (Kind::Total(_), _) => (duel.sides[0].steps())
                .all(|step| step.variable() != Some(variable) || step.tallied().is_some()),
            (Kind::Carried(slot), Some(side)) => {
                !is_cut(side, slot) && (by_steps() || by_rows(side, slot))
            }
            (Kind::Since(slot), Some(side)) => rises && !is_cut(side, slot),
            _ => false,
        }
    }

    /// For the variables that may grow without end: the number of a state in which one has come
    /// far, the variable, and whether it rises.
    pub(super) fn outliers(&self) -> Vec<(u32, usize, bool)> {
        let extremes = self.extremes(GLANCE);
        let outlier =
            |(it, rises): (usize, bool)| (extremes[1][it][usize::from(rises)].1, it, rises);
        let growing = self.growing(&extremes).into_iter();
        let growing = growing.filter(|way| self.setup.duel.variables[way.0].kind.is_unbounded());
        growing.take(NAMED).map(outlier).collect()
    }

    /// The error for a loop that can be played for ever, and so passes the `limit` on states.
    pub(super) fn endless(&self, found: &Loop, limit: u64) -> Error {
        let (duel, mut actions) = (&self.setup.duel, Vec::new());
        for &(side, action) in &found.actions {
            let name = format!("`{}`", brief(duel.action_name(side, action)));
            actions
                .extend(Some(name).filter(|name| !actions.contains(name) && actions.len() < NAMED));
        }
        let moved: Vec<_> = (0..found.shift.len()).filter(|&it| found.shift[it] != 0).collect();
        let cause =
            if actions.is_empty() { "`each_turn`".to_owned() } else { actions.join(" and ") };
        Error::limit(format!(
            "the {} passes the limit of {limit} states, and any other, since play can repeat \
             {cause} without end; still growing: {}",
            duel.noun(),
            self.ranges(&moved, &self.extremes(GLANCE)[1])
        ))
        .cure(self.clamp(moved[0]))
        .at(&duel.variables[moved[0]].place)
    }

    /// The error for a search that has `passed` a limit.
    pub(super) fn too_many(&self, passed: Passed) -> Error {
        let noun = self.setup.duel.noun();
        let (cause, limit) = match passed {
            Passed::Bytes => (format!("the {noun}'s states pass the limit on memory"), "max_bytes"),
            Passed::States(most) => {
                (format!("the {noun} passes the limit of {most} states"), "max_states")
            }
        };
        let (extremes, mut growing) = (self.extremes(SAMPLE), Vec::new());
        for (variable, _) in self.growing(&extremes) {
            growing.extend(Some(variable).filter(|it| !growing.contains(it)));
        }
        let Some(&first) = growing.first() else { return self.multiplied(cause.into(), limit) };
        Error::limit(format!("{cause}; still growing: {}", self.ranges(&growing, &extremes[1])))
            .cure_or_raise(&self.clamp(first), limit)
            .at(&self.setup.duel.variables[first].place)
    }

    /// The error for states that were all found, and whose solving passes the limit on bytes.
    pub(super) fn too_large(&self, error: &Error) -> Error {
        self.multiplied(error.cause(), "max_bytes")
    }

    fn ranges(&self, variables: &[usize], extremes: &[Extremes]) -> String {
        let named = variables.iter().take(NAMED).map(|&variable| {
            let [(low, _), (high, _)] = extremes[variable];
            format!("`{}` ({low} to {high})", brief(self.setup.duel.name_for(0, variable)))
        });
        named.collect::<Vec<_>>().join(", ")
    }

    fn clamp(&self, number: usize) -> String {
        let variable = &self.setup.duel.variables[number];
        let name = brief(self.setup.duel.name_for(variable.side.unwrap_or(0), number));
        match variable.kind {
            Kind::Carried(_) => format!(
                "clamp it where it changes, as in `{0} = clamp({0}, 0, 100)`",
                brief(&variable.name)
            ),
            Kind::Since(_) => "clamp it in the table's formulas, as in min(since(...), 50)".into(),
            Kind::Total(_) => {
                "make every play end, as by adding `or rolls >= 100` to `until`".into()
            }
            _ => format!("clamp it, as in `{name} = clamp({name}, 0, 100)`"),
        }
    }

    /// Names the variables that take the most values. Cooldowns count as one, since it is their
    /// combinations that multiply the states, and so do uses and cards.
    fn multiplied(&self, cause: Message, limit: &'static str) -> Error {
        let duel = &self.setup.duel;
        let mut factors: Vec<(String, String, Vec<usize>)> = Vec::new();
        for (number, variable) in duel.variables.iter().enumerate() {
            let own = format!("`{}`", brief(duel.name_for(0, number)));
            let (name, cure) = match variable.kind {
                Kind::Cooldown => ("the cooldowns".into(), "use fewer or shorter cooldowns".into()),
                Kind::Uses => ("the uses left".into(), "give fewer actions `uses`".into()),
                Kind::Drawn(..) => ("the cards drawn".into(), "use smaller bags".into()),
                Kind::Since(_) => (own, "let the table's formulas count less far".into()),
                Kind::Total(_) => (own, "let `until` end the plan sooner".into()),
                _ => (own, format!("count `{}` in coarser steps", brief(&variable.name))),
            };
            match factors.iter_mut().find(|factor| factor.0 == name) {
                Some(factor) => factor.2.push(number),
                None => factors.push((name, cure, vec![number])),
            }
        }
        let (mut seen, mut values) = (vec![FxHashSet::default(); factors.len()], Vec::new());
        self.visit(ENDS, self.end, 2 * SAMPLE, |_, state| {
            for ((.., variables), seen) in factors.iter().zip(&mut seen) {
                values.clear();
                values.extend(variables.iter().map(|&variable| state[variable]));
                seen.insert(FxBuildHasher.hash_one(&values));
            }
        });
        let counted = seen.iter().map(FxHashSet::len).zip(&factors);
        let mut counted: Vec<_> = counted.filter(|&(count, _)| count > 1).collect();
        counted.sort_by_key(|&(count, _)| std::cmp::Reverse(count));
        counted.truncate(NAMED);
        let Some(&(_, (.., first))) = counted.first() else {
            return Error::limit(cause).cure(message!["raise ", setting(limit)]);
        };
        let (mut named, mut cures) = (Vec::new(), Vec::new());
        for (count, (name, cure, _)) in counted {
            named.push(format!("{name} ({count} values)"));
            cures.extend(Some(cure.as_str()).filter(|it| !cures.contains(it) && cures.len() < 2));
        }
        Error::limit(message![cause, "; so far they are multiplied by ", named.join(", ")])
            .cure_or_raise(&cures.join(", "), limit)
            .at(&duel.variables[first[0]].place)
    }
}
