//! Plans: one side, with rewards.

mod brute_force;
mod command;
mod counts;
mod figures;
mod refusals;
mod totals;

use oddsmith::{Budget, Loader, Plan, PlanSolution};

#[track_caller]
fn plan(text: &str) -> Plan {
    Loader::new().load_bytes("plan.toml", text.as_bytes()).and_then(|it| it.plan()).unwrap()
}

#[track_caller]
fn solve(text: &str) -> PlanSolution {
    plan(text).solve(&Budget::default()).unwrap()
}

/// The exact score.
#[track_caller]
fn score(text: &str) -> String {
    crate::exact(solve(text).score())
}

fn best(solution: &PlanSolution) -> Vec<&str> {
    solution.actions().iter().filter(|it| it.is_best()).map(|it| it.action()).collect()
}
