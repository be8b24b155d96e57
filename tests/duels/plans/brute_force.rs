//! Random small plans with loops and zero costs, against a brute force over all policies.

use std::fmt::Write;

use oddsmith::{Budget, Quantity, Ratio};

use super::plan;
use crate::common::{Random, cases};

/// An action's equally likely targets, each with its reward. The two after the nodes are ends.
type Action = Vec<(usize, i64)>;

#[derive(Debug)]
struct Problem {
    nodes: Vec<Vec<Action>>,
    /// What is paid at each end.
    prizes: [i64; 2],
}

#[derive(Debug, PartialEq)]
enum Answer {
    Score(Ratio),
    NeverSure,
    NoBound,
}

/// An action for each node. A node may have none.
type Policy = Vec<usize>;

impl Problem {
    fn random(random: &mut Random) -> Self {
        let (count, rarely) = (1 + random.below(5), 2 + random.below(4));
        let rewards: &[i64] =
            random.choose(&[&[0, 0, -1, -3][..], &[0, 0, 0, 0, -2, -7, 1], &[0], &[-1, -1, 1, 0]]);
        let mut node = |_| {
            let actions = (0..random.choose(&[0, 1, 2, 2, 2, 2, 3, 3, 3, 3])).map(|_| {
                let targets = (0..random.choose(&[1, 1, 2, 3])).map(|_| {
                    let is_end = random.one_in(rarely);
                    let target = if is_end { count + random.below(2) } else { random.below(count) };
                    (target, random.choose(rewards))
                });
                targets.collect()
            });
            actions.collect()
        };
        let nodes = (0..count).map(&mut node).collect();
        Self { nodes, prizes: [random.among(-2..=2), random.choose(&[0, 0, 10])] }
    }

    /// It maximizes the rewards, or minimizes their negative. With `padding` it also has too many
    /// states for fractions, all of them hopeless.
    fn toml(&self, is_least: bool, has_padding: bool) -> String {
        let (count, [first, second]) = (self.nodes.len(), self.prizes);
        let total = format!("earned + if(node == {count}, {first}, {second})");
        let aim = if is_least {
            format!("minimize = '-({total})'")
        } else {
            format!("maximize = '{total}'")
        };
        let mut text = format!(
            "state = {{ node = 0, earned = 0, a = 0, b = 0 }}\n[plan]\nuntil = 'node >= {count}'\n{aim}\n"
        );
        for action in 0..3 {
            let (mut when, mut next, mut reward) =
                ("false".to_owned(), "0".to_owned(), "0".to_owned());
            for (node, targets) in
                self.nodes.iter().enumerate().filter_map(|(n, it)| Some((n, it.get(action)?)))
            {
                write!(when, " or node == {node}").unwrap();
                for (face, (target, earned)) in targets.iter().enumerate() {
                    let case = format!("node == {node} and mod(die, {}) == {face}", targets.len());
                    next = format!("if({case}, {target}, {next})");
                    reward = format!("if({case}, {earned}, {reward})");
                }
            }
            let steps = format!("['let die = 1d6', 'earned += {reward}', 'node = {next}']");
            writeln!(text, "actions.{action} = {{ when = '{when}', do = {steps} }}").unwrap();
        }
        for name in ["a", "b"].into_iter().filter(|_| has_padding) {
            writeln!(
                text,
                "actions.{name} = {{ when = '{name} < 142', do = ['node = -1', '{name} += 1'] }}"
            )
            .unwrap();
        }
        text
    }

    fn policies(&self) -> Vec<Policy> {
        self.nodes.iter().fold(vec![Vec::new()], |all, actions| {
            let each = |policy: &Policy| {
                (0..actions.len().max(1))
                    .map(|it| [&policy[..], &[it]].concat())
                    .collect::<Vec<_>>()
            };
            all.iter().flat_map(each).collect()
        })
    }

    /// The nodes that some edges lead to from one, itself among them.
    fn reached(&self, from: usize, targets: impl Fn(usize) -> Vec<usize>) -> Vec<usize> {
        let (mut reached, mut done) = (vec![from], 0);
        while let Some(&node) = reached.get(done) {
            for target in targets(node) {
                if target < self.nodes.len() && !reached.contains(&target) {
                    reached.push(target);
                }
            }
            done += 1;
        }
        reached
    }

    fn followed(&self, policy: &Policy, from: usize) -> Vec<usize> {
        self.reached(from, |node| {
            self.nodes[node].get(policy[node]).into_iter().flatten().map(|it| it.0).collect()
        })
    }

    /// The mean total from a node, if the policy is sure to end or, in a `lap`, to come back.
    fn value(&self, policy: &Policy, from: usize, is_lap: bool) -> Option<Ratio> {
        let reached = self.followed(policy, from);
        let size = reached.len();
        let mut rows = vec![vec![Ratio::ZERO; size + 1]; size];
        for (row, &node) in reached.iter().enumerate() {
            let targets = self.nodes[node].get(policy[node])?;
            let chance = Ratio::new(1, targets.len());
            rows[row][row] += Ratio::ONE;
            for &(target, reward) in targets {
                rows[row][size] += &chance * Ratio::from(reward);
                match reached.iter().position(|&it| it == target) {
                    Some(0) if is_lap => {}
                    Some(column) => rows[row][column] -= &chance,
                    None if is_lap => return None,
                    None => {
                        rows[row][size] +=
                            &chance * Ratio::from(self.prizes[target - self.nodes.len()])
                    }
                }
            }
        }
        // Just the policies that may go on for ever have no single solution.
        for column in 0..size {
            let pivot = (column..size).find(|&row| !rows[row][column].is_zero())?;
            rows.swap(column, pivot);
            let pivot = rows[column].clone();
            for row in (0..size).filter(|&row| row != column) {
                let times = &rows[row][column] / &pivot[column];
                rows[row].iter_mut().zip(&pivot).for_each(|(entry, by)| *entry -= &times * by);
            }
        }
        Some(&rows[0][size] / &rows[0][0])
    }

    fn answer(&self, from: usize) -> Answer {
        let policies = self.policies();
        let best = |node| policies.iter().filter_map(|it| self.value(it, node, false)).max();
        let Some(score) = best(from) else { return Answer::NeverSure };
        let is_sure: Vec<_> = (0..self.nodes.len()).map(|node| best(node).is_some()).collect();
        let is_safe = |action: &&Action| action.iter().all(|it| is_sure.get(it.0) != Some(&false));
        let safe = |node: usize| {
            self.nodes[node].iter().filter(is_safe).flatten().map(|it| it.0).collect()
        };
        let gains = |node: usize| {
            policies
                .iter()
                .any(|it| self.value(it, node, true).is_some_and(|lap| lap > Ratio::ZERO))
        };
        if self.reached(from, safe).into_iter().any(gains) {
            Answer::NoBound
        } else {
            Answer::Score(score)
        }
    }

    /// Compares every state's score and action, and tells the kind of answer and whether it is exact.
    fn check(&self, is_least: bool, has_padding: bool) -> (usize, bool) {
        let (text, sign) =
            (self.toml(is_least, has_padding), Ratio::from(if is_least { -1 } else { 1 }));
        let solution = match (plan(&text).solve(&Budget::default()), self.answer(0)) {
            (Ok(solution), Answer::Score(_)) => solution,
            (Err(error), Answer::NeverSure) if error.message().starts_with("no play") => {
                return (1, true);
            }
            (Err(error), Answer::NoBound) if error.message().contains("no bound") => {
                return (2, true);
            }
            (found, answer) => panic!("{found:?} and {answer:?} for\n{text}"),
        };
        let holds = |found: &Quantity, score: &Ratio| {
            let score = Quantity::from(score * &sign);
            let is_close =
                found.high().unwrap() - found.low() <= 1e-9 * score.value().abs().max(1.0);
            let is_within = found.low() <= score.low() && score.high() <= found.high();
            assert!(
                found.exact().map_or(is_close && is_within, |_| *found == score),
                "{found} and {score} for\n{text}"
            );
        };
        let decisions = solution.policy().filter_map(|decision| {
            let node = decision.values().next().unwrap().to_i64().unwrap();
            Some((usize::try_from(node).ok()?, decision))
        });
        let (decisions, mut policy) = (decisions.collect::<Vec<_>>(), vec![0; self.nodes.len()]);
        for (node, decision) in &decisions {
            policy[*node] = decision.action().map_or(0, |name| name.parse().unwrap());
        }
        for (node, decision) in &decisions {
            match (decision.score(), self.answer(*node)) {
                (Some(found), Answer::Score(score)) => {
                    holds(&found, &score);
                    assert_eq!(
                        self.value(&policy, *node, false),
                        Some(score),
                        "{policy:?} for\n{text}"
                    );
                }
                (None, Answer::NeverSure | Answer::NoBound) => {}
                (found, answer) => panic!("{found:?} and {answer:?} at {node} for\n{text}"),
            }
        }
        holds(solution.score(), &self.value(&policy, 0, false).unwrap());
        (0, solution.score().exact().is_some())
    }
}

#[test]
fn the_score_is_the_best_of_all_policies_and_the_policy_attains_it() {
    let (mut random, mut kinds) = (Random(15), [0; 3]);
    for case in 0..cases(400) {
        let (kind, is_exact) = Problem::random(&mut random).check(case % 2 == 0, false);
        assert!(is_exact);
        kinds[kind] += 1;
    }
    assert!(kinds.iter().all(|&count| count >= 20), "{kinds:?}");
}

#[test]
fn bounds_hold_the_best_of_all_policies() {
    let (mut random, mut bounded) = (Random(16), 0);
    for case in 0..cases(40) {
        bounded += u32::from(!Problem::random(&mut random).check(case % 2 == 0, true).1);
    }
    assert!(bounded >= 15, "only {bounded} had bounds");
}
