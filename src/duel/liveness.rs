//! The live variables of a fight: those that some play reads before it overwrites them, and not
//! only to change others that are dead.

use super::rules::{DuelRules, Expr, Kind, Steps, variables_in};

/// By variable, whether it is live.
pub(super) struct Liveness {
    /// By side, when it is to act, and when it waits for its `each_turn`.
    pub(super) acting: [Vec<bool>; 2],
    pub(super) waiting: [Vec<bool>; 2],
    /// At any time, which may be between two steps.
    pub(super) ever: Vec<bool>,
}

impl Liveness {
    /// For a fight in which the actions that are gone, by side and place, are never taken again.
    pub(super) fn new(duel: &DuelRules, is_gone: impl Fn(usize, usize) -> bool) -> Self {
        // `uses` say which actions are gone.
        let mut always: Vec<_> = duel.variables.iter().map(|it| it.kind == Kind::Uses).collect();
        duel.sides.iter().flat_map(|side| &side.win).for_each(|win| read(win, &mut always));
        let (mut acting, mut waiting) = [0; 2].map(|_| [always.clone(), always.clone()]).into();
        let mut ever = always;
        loop {
            let before = (acting.clone(), waiting.clone());
            for (side, rules) in duel.sides.iter().enumerate() {
                let mut may_pass = true;
                for (_, action) in
                    rules.actions.iter().enumerate().filter(|it| !is_gone(side, it.0))
                {
                    let mut is_live = waiting[1 - side].clone();
                    if let Some(again) = &action.again {
                        join(&mut is_live, &acting[side]);
                        read(again, &mut is_live);
                    }
                    undo(&action.steps, &mut is_live, &mut ever);
                    action.conditions().for_each(|condition| read(condition, &mut is_live));
                    action
                        .memory()
                        .chain(action.cooldown)
                        .for_each(|variable| is_live[variable] = true);
                    join(&mut acting[side], &is_live);
                    may_pass &= action.when.is_some()
                        || action.weight.is_some()
                        || !action.in_range.is_empty()
                        || action.cooldown.or(action.uses).is_some();
                }
                if may_pass {
                    join(&mut acting[side], &waiting[1 - side]);
                }
                let mut is_live = acting[side].clone();
                undo(&rules.each_turn, &mut is_live, &mut ever);
                join(&mut waiting[side], &is_live);
                join(&mut ever, &acting[side]);
            }
            if (&acting, &waiting) == (&before.0, &before.1) {
                return Self { acting, waiting, ever };
            }
        }
    }
}

fn read(formula: &Expr, is_live: &mut [bool]) {
    variables_in(formula).for_each(|variable| is_live[variable] = true);
}

fn join(is_live: &mut [bool], more: &[bool]) {
    is_live.iter_mut().zip(more).for_each(|(is_live, more)| *is_live |= more);
}

/// From what is live after some steps to what is live before them.
fn undo(steps: &Steps, is_live: &mut [bool], ever: &mut [bool]) {
    for step in steps.steps.iter().rev() {
        match step.variable() {
            Some(variable) if !is_live[variable] => continue,
            Some(variable) => {
                (is_live[variable], ever[variable]) = (step.tallied().is_some(), true)
            }
            None => {}
        }
        read(&step.formula, is_live);
        read(&step.formula, ever);
    }
}
