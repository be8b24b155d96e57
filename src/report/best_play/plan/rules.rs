//! A policy as a few rules, of which the first that applies counts.
//!
//! The commonest action comes last, without a condition. Each other rule is a box of states, which
//! is narrowed one bound at a time, by Quinlan's gain, until all in it take one action.

use rustc_hash::FxHashMap;

use crate::budget::Budget;
use crate::duel::PlanSolution;
use crate::error::Result;

const MOST_RULES: usize = 7;
/// The most states from which rules are drawn, and the most numbers in them all.
const SAMPLE: usize = 8000;
const SAMPLE_NUMBERS: usize = 160_000;
/// So many of the commonest actions are tried for each rule.
const CANDIDATES: usize = 4;

pub struct Rule {
    pub action: String,
    /// The last has none.
    pub when: Option<String>,
    /// The states that it decides.
    pub states: u64,
}

/// Of the states that the policy itself reaches, and acts in.
#[derive(Default)]
pub struct Summary {
    pub rules: Vec<Rule>,
    /// Those in which the rules give another action than the policy.
    pub misses: u64,
    /// The actions that it never takes.
    pub unused: Vec<String>,
}

/// A column's least or greatest value.
#[derive(Clone, Copy)]
struct Bound {
    column: usize,
    is_most: bool,
    value: f64,
}

fn is_within(bounds: &[Bound], state: &[f64]) -> bool {
    let holds = |&Bound { column, is_most, value }: &Bound| {
        if is_most { state[column] <= value } else { state[column] >= value }
    };
    bounds.iter().all(holds)
}

/// States, each with the number of its action.
struct Sample {
    states: Vec<(Vec<f64>, usize)>,
    /// By column, the states in its order.
    orders: Vec<Vec<usize>>,
}

impl Sample {
    fn new(states: Vec<(Vec<f64>, usize)>, columns: usize) -> Self {
        let order = |column: usize| {
            let mut order: Vec<_> = (0..states.len()).collect();
            order.sort_by(|&a, &b| states[a].0[column].total_cmp(&states[b].0[column]));
            order
        };
        Self { orders: (0..columns).map(order).collect(), states }
    }

    /// Of the `open` states within some bounds, how many take the action, and how many another.
    fn count(&self, open: &[bool], bounds: &[Bound], action: usize) -> [usize; 2] {
        let states = self.states.iter().zip(open).filter(|it| *it.1 && is_within(bounds, &it.0.0));
        let mut counts = [0; 2];
        states.for_each(|((_, own), _)| counts[usize::from(*own != action)] += 1);
        counts
    }

    /// The bound that best sets the action's states apart, among those that are `inside`.
    fn best_bound(&self, inside: &[bool], action: usize) -> Option<Bound> {
        let purity = |[own, others]: [usize; 2]| (own as f64 / (own + others) as f64).ln();
        let (all, mut best) = (self.count(inside, &[], action), (0.0, None));
        for (column, order) in self.orders.iter().enumerate() {
            let mut order: Vec<_> =
                order.iter().filter(|&&it| inside[it]).map(|&it| &self.states[it]).collect();
            for is_most in [true, false] {
                let mut counts = [0; 2];
                for alike in order.chunk_by(|a, b| a.0[column] == b.0[column]) {
                    alike.iter().for_each(|state| counts[usize::from(state.1 != action)] += 1);
                    // A bound that gains nothing may still prepare one that does.
                    let gain = (counts[0] as f64 * (purity(counts) - purity(all))).max(1e-9);
                    if counts[0] > 0 && counts[1] < all[1] && gain > best.0 {
                        best = (gain, Some(Bound { column, is_most, value: alike[0].0[column] }));
                    }
                }
                order.reverse();
            }
        }
        best.1
    }

    /// A box whose `open` states all take this action.
    fn rule(&self, open: &[bool], action: usize) -> Vec<Bound> {
        let (mut bounds, mut inside) = (Vec::<Bound>::new(), open.to_vec());
        while let Some(bound) = self.best_bound(&inside, action) {
            inside
                .iter_mut()
                .zip(&self.states)
                .for_each(|(is, it)| *is &= is_within(&[bound], &it.0));
            bounds.retain(|it| (it.column, it.is_most) != (bound.column, bound.is_most));
            bounds.push(bound);
        }
        for place in (0..bounds.len()).rev() {
            let bound = bounds.remove(place);
            if self.count(open, &bounds, action)[1] > 0 {
                bounds.insert(place, bound);
            }
        }
        bounds.sort_by_key(|bound| (bound.column, bound.is_most));
        bounds
    }

    /// The actions of the `open` states, the commonest first.
    fn commonest(&self, open: &[bool]) -> Vec<usize> {
        let mut counts = FxHashMap::<usize, usize>::default();
        let states = self.states.iter().zip(open).filter(|it| *it.1);
        states.for_each(|((_, action), _)| *counts.entry(*action).or_default() += 1);
        let mut actions: Vec<_> = counts.keys().copied().collect();
        actions.sort_by_key(|action| (std::cmp::Reverse(counts[action]), *action));
        actions
    }

    fn rules(&self) -> Vec<(usize, Vec<Bound>)> {
        let (mut open, mut rules) = (vec![true; self.states.len()], Vec::new());
        let Some(&usual) = self.commonest(&open).first() else { return rules };
        while rules.len() + 1 < MOST_RULES {
            let others = self.commonest(&open).into_iter().filter(|&action| action != usual);
            let tried = others.take(CANDIDATES).map(|action| (action, self.rule(&open, action)));
            let covered = |rule: &(usize, Vec<Bound>)| {
                std::cmp::Reverse(self.count(&open, &rule.1, rule.0)[0])
            };
            let Some(rule) = tried.min_by_key(covered) else { break };
            open.iter_mut()
                .zip(&self.states)
                .for_each(|(is, it)| *is &= !is_within(&rule.1, &it.0));
            rules.push(rule);
        }
        rules.push((usual, Vec::new()));
        rules
    }
}

/// Such as `star == 15 and drops <= 1`. `ranges` has each column's least and greatest value.
fn condition(bounds: &[Bound], names: &[String], ranges: &[[f64; 2]]) -> String {
    let clause = |bounds: &[Bound]| {
        let (name, mut range) = (&names[bounds[0].column], ranges[bounds[0].column]);
        bounds.iter().for_each(|bound| range[usize::from(bound.is_most)] = bound.value);
        if range[0] == range[1] {
            return format!("{name} == {}", range[0]);
        }
        let sign = |bound: &Bound| if bound.is_most { "<=" } else { ">=" };
        let each: Vec<_> =
            bounds.iter().map(|it| format!("{name} {} {}", sign(it), it.value)).collect();
        each.join(" and ")
    };
    bounds.chunk_by(|a, b| a.column == b.column).map(clause).collect::<Vec<_>>().join(" and ")
}

impl Summary {
    pub fn of(solution: &mut PlanSolution, budget: &Budget) -> Result<Self> {
        let visited = solution.visited(budget)?;
        let (names, actions) = (solution.variables(), solution.action_names());
        let read = |number: &u32| {
            let decision = solution.decision(*number);
            let action = decision.number_of_action()?;
            Some((decision.values().map(|value| value.to_f64()).collect::<Vec<_>>(), action))
        };
        let most = SAMPLE.min(SAMPLE_NUMBERS / names.len().max(1));
        // Steps of the golden ratio fall in with no period of the states.
        let is_drawn = |place: &usize| {
            (*place as f64 * 0.618_033_988_749_895).fract() * (visited.len() as f64) < most as f64
        };
        let drawn = (0..visited.len()).filter(is_drawn).filter_map(|place| read(&visited[place]));
        let rules = Sample::new(drawn.collect(), names.len()).rules();

        let (mut counts, mut is_used, mut misses) =
            (vec![0; rules.len()], vec![false; actions.len()], 0);
        let mut ranges = vec![[f64::INFINITY, f64::NEG_INFINITY]; names.len()];
        for (state, action) in visited.iter().filter_map(read) {
            let rule = rules.iter().position(|rule| is_within(&rule.1, &state));
            rule.into_iter().for_each(|rule| counts[rule] += 1);
            misses += u64::from(rule.is_none_or(|rule| rules[rule].0 != action));
            is_used[action] = true;
            for ([least, most], value) in ranges.iter_mut().zip(state) {
                (*least, *most) = (least.min(value), most.max(value));
            }
        }
        let rules = rules.iter().zip(counts).map(|((action, bounds), states)| Rule {
            action: actions[*action].into(),
            when: (!bounds.is_empty()).then(|| condition(bounds, &names, &ranges)),
            states,
        });
        let unused = actions.iter().zip(is_used).filter(|it| !it.1).map(|it| it.0.to_string());
        Ok(Self { rules: rules.collect(), misses, unused: unused.collect() })
    }
}
