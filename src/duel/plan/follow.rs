//! The whole distribution of a total, when a plan's best policy is followed.

use rustc_hash::FxHashMap;

use super::compile::Problem;
use super::handle::Plan;
use super::rewards::Rewards;
use super::solve::{Request, Solved};
use crate::analysis::{Dist, DistOptions};
use crate::budget::{Budget, map_bytes, vec_bytes};
use crate::decision::ENDS;
use crate::duel::rules::{Operand, variables_in};
use crate::error::{Error, Result};
use crate::formula::Reach;
use crate::markov::{Asked, Chain, Edge, Ends, General, Rewarded, Summary};
use crate::message::{message, setting};
use crate::number::Ratio;
use crate::table::Written;

/// The number of the total that is measured. The plan's own comes first.
const OTHER: usize = 1;

/// What the policy makes of a plan's graph.
struct Followed {
    chain: Chain,
    /// By state of the chain, its variables.
    states: Vec<Box<[i64]>>,
    /// By sum, what each move adds to it.
    sums: Vec<Vec<Ratio>>,
}

impl Plan {
    /// The distribution of a total at the end, under the policy that [`solve`](Self::solve)
    /// reports. The total may read all that the plan's own may.
    ///
    /// # Errors
    /// If the options have a goal or a number of rolls, since the plan has its own `until`, and as
    /// for [`solve`](Self::solve) and [`Table::dist`](crate::Table::dist).
    pub fn dist(&self, total: &str, options: &DistOptions, budget: &Budget) -> Result<Dist> {
        if options.rolls.is_some() || options.until.is_some() {
            return Err(Error::invalid("a plan ends at its own `until`").cure(message![
                "leave out ",
                setting("rolls"),
                " and ",
                setting("until")
            ]));
        }
        let other = Some(&Written::in_code(total));
        options.answer(|asked| {
            self.with_problem(|problem| summary(Problem { other, ..problem }, asked, budget))
        })
    }
}

fn summary(problem: Problem<'_>, asked: &Asked, budget: &Budget) -> Result<Summary> {
    let mut solved = Solved::of(problem, &Request::default(), budget)?;
    solved.refusal()?.map_or(Ok(()), Err)?;
    let beside = &solved.beside(budget);
    let Followed { chain, states, mut sums } = follow(&mut solved, problem, beside)?;
    let Solved { compiled, space, planned, .. } = solved;
    // Their memory goes to the distribution.
    drop((space, planned));
    let (setup, split) = (&compiled.setup, &compiled.totals[OTHER]);
    let starts: Vec<_> = split.sums().map(|sum| compiled.sum(&sum, &setup.start)).collect();
    let total = |state: u32, sums: &[Ratio]| {
        let sums: Vec<_> = sums.iter().zip(&starts).map(|(sum, start)| sum + start).collect();
        Ok(setup.value(&split.rest, 0, &states[state as usize], &sums)? + &sums[0])
    };
    let ends: Vec<_> = (0..chain.len()).filter(|&state| chain.span(state).is_empty()).collect();
    if split.carried.is_empty() {
        let (amounts, mut last) = (sums.swap_remove(0), vec![Ratio::ZERO; chain.len()]);
        for state in ends {
            last[state] = total(state as u32, &[Ratio::ZERO])?;
        }
        return Rewarded { chain, amounts, last, moves: None }.summary(asked, budget);
    }
    let span = |variable: usize| {
        let values = ends.iter().map(|&state| Ratio::from(states[state][variable]));
        (variable, Reach::between(values.clone().min(), values.max()))
    };
    let spans: FxHashMap<_, _> = variables_in(&split.rest).map(span).collect();
    let range = |sums: &[Ends]| {
        let ends = |sum: usize| sums[sum].each_ref().map(|end| Some(end.as_ref()? + &starts[sum]));
        let rest = split.rest.reach(&|input| match input {
            Operand::Variable(variable) => spans[&variable].clone(),
            Operand::Local(sum) => {
                let [low, high] = ends(sum);
                Reach::between(low, high)
            }
            stat => Reach::exactly(setup.inputs(0, &[], &[])(stat)),
        });
        let ([low, high], [least, most]) = (rest.ends(), ends(0));
        [(low, least), (high, most)].map(|(rest, sum)| Some(rest? + sum?))
    };
    General { chain, moves: None, sums, total: &total, range: &range }.summary(asked, budget)
}

fn follow(solved: &mut Solved, problem: Problem<'_>, budget: &Budget) -> Result<Followed> {
    let (visited, mut state) = (solved.visited(budget)?, Vec::new());
    let mut unpack = |&number: &u32| {
        solved.space.unpack(number, &mut state);
        Box::<[i64]>::from(&state[..])
    };
    // The states in which play goes on come first, and the ends are added as they are met.
    let mut states: Vec<_> = visited.iter().map(&mut unpack).collect();
    states.extend((solved.start < ENDS).then(|| solved.compiled.setup.start[..].into()));
    let mut numbers: FxHashMap<_, _> = states.iter().cloned().zip(0..).collect();
    let width = 2 * (16 + size_of_val(&*states[0]));
    let sums = solved.compiled.totals[OTHER].sums().count();
    let (mut chain, mut sums) = (Chain::default(), vec![Vec::new(); sums]);
    let mut rewards =
        Rewards::new(&mut *solved.space, problem.compile(Some(OTHER))?, OTHER, Ratio::ONE);
    for (done, &number) in visited.iter().enumerate() {
        if done % 256 == 0 {
            budget.report("following the policy", done as u64, Some(visited.len() as u64))?;
        }
        let held = sums.iter().map(vec_bytes).sum::<usize>() + map_bytes(&numbers);
        budget.fit(held + chain.bytes() + width * states.len(), || {
            ("the policy's moves".into(), "use a total with coarser dice")
        })?;
        rewards.ways(
            number,
            solved.planned.policy[number as usize],
            |_, next, amounts, chance| {
                let target = numbers.get(next).copied().unwrap_or_else(|| {
                    numbers.insert(next.into(), states.len() as u32);
                    states.push(next.into());
                    states.len() as u32 - 1
                });
                let chance = chain.chances.number(&chance.into());
                chain.moves.push(Edge { target, chance });
                sums.iter_mut().zip(amounts).for_each(|(sum, amount)| sum.push(amount.clone()));
                Ok(())
            },
        )?;
        chain.end_state();
    }
    (visited.len()..states.len()).for_each(|_| chain.end_state());
    Ok(Followed { chain, states, sums })
}
