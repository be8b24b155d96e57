//! The messages for a duel with too many states, which name what grows or multiplies them.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::endless::{Loop, is_watched, onwards};
use super::rules::{Kind, Steps};
use super::setup::Setup;
use crate::decision::packed::Passed;
use crate::decision::{ENDS, Obstacle};
use crate::error::{Error, brief};
use crate::formula::Reach;
use crate::message::{Message, message, setting};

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
    end: u32,
    unpack: Unpack<'a>,
}

/// A variable's least and greatest value, each with a state that has it.
type Extremes = [(i64, u32); 2];

/// The cause and the cure of what the solver cannot do.
pub(super) fn refusal(obstacle: Obstacle) -> Error {
    match obstacle {
        Obstacle::Tangled(edges) => Error::limit(format!(
            "the states that lead back to each other pass the limit of {edges} transitions"
        ))
        .cure("use coarser numbers, or limit healing with `uses`"),
        Obstacle::LongPlay => Error::limit(
            "the fight can last so long that bounds on its score pass the limit on work",
        )
        .cure("make it end sooner: limit healing with `uses`, or let damage grow with the turns"),
    }
}

impl<'a> Sample<'a> {
    pub(super) fn new(setup: &'a Setup, end: u32, unpack: Unpack<'a>) -> Self {
        Self { setup, end, unpack }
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
        let far = if rises { FAR } else { -FAR };
        let state_with = |(low, high)| {
            let mut state = vec![anything.clone(); setup.start.len()];
            state[variable] = Reach::between(low, high);
            state
        };
        let can_pass = |side: usize, steps: &Steps| {
            let mut state = state_with(onwards(far, !rises));
            let locals = vec![anything.clone(); steps.lifetimes.len()];
            for step in steps.steps.iter().filter(|step| step.variable() == Some(variable)) {
                let amount = setup.reach(&step.formula, side, &state, &locals);
                state[variable] = step.reach(&state[variable], amount);
            }
            let (after, far) = (&state[variable], &far.into());
            if rises { !after.is_at_most(far) } else { !after.is_at_least(far) }
        };
        let beyond = state_with(onwards(far / 2, rises));
        match setup.duel.variables[variable].kind {
            Kind::Carried(_) | Kind::Since(_) => true,
            Kind::State => setup.duel.sides.iter().enumerate().any(|(side, rules)| {
                let is_barred = |when| setup.reach(when, side, &beyond, &[]).is_zero();
                let mut open = rules.actions.iter().filter(|it| it.uses.is_none());
                can_pass(side, &rules.each_turn)
                    || open.any(|it| !it.when.iter().any(is_barred) && can_pass(side, &it.steps))
            }),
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
        let growing = growing.filter(|way| self.setup.duel.variables[way.0].kind.is_declared());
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
            "the duel passes the limit of {limit} states, and any other, since play can repeat \
             {cause} without end; still growing: {}",
            self.ranges(&moved, &self.extremes(GLANCE)[1])
        ))
        .cure(self.clamp(moved[0]))
        .at(&duel.variables[moved[0]].place)
    }

    /// The error for a search that has `passed` a limit.
    pub(super) fn too_many(&self, passed: Passed) -> Error {
        let (cause, limit) = match passed {
            Passed::Bytes => ("the duel's states pass the limit on memory".into(), "max_bytes"),
            Passed::States(most) => {
                (format!("the duel passes the limit of {most} states"), "max_states")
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
