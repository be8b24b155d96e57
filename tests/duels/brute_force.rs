//! Random small games with loops, against a brute force over all pairs of strategies.

use std::fmt::Write;

use oddsmith::{Budget, Decision, DuelSolution, Ratio};

use crate::common::Random;
use crate::duel;

/// Each node has an owner and actions; an action has equally likely targets. The three targets
/// after the nodes are the first side's win, the second's, and the draw.
struct Game(Vec<(usize, Vec<Vec<usize>>)>);

impl Game {
    fn random(random: &mut Random) -> Self {
        let (nodes, rarely) = (1 + random.below(6), 2 + random.below(5));
        let mut node = |node: usize| {
            let owner = if node == 0 { 0 } else { random.below(2) };
            let actions = (0..1 + random.below(3)).map(|_| {
                let targets = 0..random.choose(&[1, 1, 2, 3]);
                targets
                    .map(|_| {
                        if random.one_in(rarely) {
                            nodes + random.below(5) % 3
                        } else {
                            random.below(nodes)
                        }
                    })
                    .collect()
            });
            (owner, actions.collect())
        };
        Self((0..nodes).map(&mut node).collect())
    }

    fn toml(&self) -> String {
        let nodes = self.0.len();
        let among = |has: &dyn Fn(usize) -> bool| {
            (0..nodes)
                .filter(|&node| has(node))
                .fold("false".to_owned(), |text, node| format!("{text} or node == {node}"))
        };
        let mut text = format!(
            "[duel]\nshared = {{ node = 0 }}\nwin = 'node == {nodes} + who or node == {nodes} + 2'\n\
             sides.a.stats = {{ who = 0 }}\nsides.b.stats = {{ who = 1 }}\n"
        );
        for action in 0..3 {
            let mut next = "0".to_owned();
            for (node, (_, actions)) in self.0.iter().enumerate() {
                let Some(targets) = actions.get(action) else { continue };
                for (face, target) in targets.iter().enumerate() {
                    next = format!(
                        "if(node == {node} and mod(die, {}) == {face}, {target}, {next})",
                        targets.len()
                    );
                }
            }
            let (when, of_second) =
                (among(&|node| self.0[node].1.len() > action), among(&|node| self.0[node].0 == 1));
            let steps = format!("['let die = 1d6', 'node = {next}']");
            writeln!(text, "actions.{action} = {{ when = '{when}', do = {steps}, again = 'who == ({of_second})' }}").unwrap();
        }
        text
    }

    /// The chance of coming to `end` from each node, by Gaussian elimination.
    fn chances(&self, choices: &[usize], end: usize) -> Vec<Ratio> {
        let nodes = self.0.len();
        let targets = |node: usize| &self.0[node].1[choices[node]];
        let mut can_end = vec![false; nodes + 3];
        can_end[nodes + end] = true;
        for node in (0..nodes).cycle().take(nodes * nodes) {
            can_end[node] = targets(node).iter().any(|&target| can_end[target]);
        }
        let mut rows = vec![vec![Ratio::ZERO; nodes + 1]; nodes];
        for (node, row) in rows.iter_mut().enumerate() {
            row[node] = Ratio::ONE;
            for &target in targets(node).iter().filter(|&&target| can_end[target]) {
                row[target.min(nodes)] +=
                    Ratio::new(if target < nodes { -1 } else { 1 }, targets(node).len());
            }
        }
        for node in 0..nodes {
            let pivot: Vec<_> = rows[node].iter().map(|entry| entry / &rows[node][node]).collect();
            for row in &mut rows {
                let factor = row[node].clone();
                row.iter_mut().zip(&pivot).for_each(|(entry, pivot)| *entry -= pivot * &factor);
            }
            rows[node] = pivot;
        }
        rows.into_iter().map(|row| row[nodes].clone()).collect()
    }

    /// The first side's score from each node and each end.
    fn scores(&self, choices: &[usize]) -> Vec<Ratio> {
        let (wins, losses) = (self.chances(choices, 0), self.chances(choices, 1));
        let scores =
            wins.iter().zip(losses).map(|(win, lose)| Ratio::new(Ratio::ONE + win - lose, 2));
        scores.chain([Ratio::ONE, Ratio::ZERO, Ratio::new(1, 2)]).collect()
    }

    /// `choices`, with those of `side` replaced in every way.
    fn strategies(&self, side: usize, choices: &[usize]) -> Vec<Vec<usize>> {
        let mut all = vec![choices.to_vec()];
        for (node, (_, actions)) in self.0.iter().enumerate().filter(|(_, node)| node.0 == side) {
            let with = |choices: &Vec<usize>, action| {
                [&choices[..node], &[action], &choices[node + 1..]].concat()
            };
            all = all
                .iter()
                .flat_map(|choices| (0..actions.len()).map(move |action| with(choices, action)))
                .collect();
        }
        all
    }

    /// The scores from each node once `side` has replied as well as it can to `choices`.
    fn after_reply(&self, side: usize, choices: &[usize]) -> Vec<Ratio> {
        best_for(side, self.strategies(side, choices).iter().map(|choices| self.scores(choices)))
    }
}

fn best_for(side: usize, scores: impl Iterator<Item = Vec<Ratio>>) -> Vec<Ratio> {
    let better = if side == 0 { Ratio::max } else { Ratio::min };
    scores.reduce(|a, b| a.into_iter().zip(b).map(|(a, b)| better(a, b)).collect()).unwrap()
}

/// The first side's score from each node and each end, when both play as well as they can.
fn best_scores(game: &Game) -> Vec<Ratio> {
    let strategies = game.strategies(0, &vec![0; game.0.len()]);
    best_for(0, strategies.iter().map(|choices| game.after_reply(1, choices)))
}

/// Holds a solution to the brute force, and tells whether its strategies can play for ever.
fn check(
    game: &Game,
    text: &str,
    solution: &DuelSolution,
    node: impl Fn(&Decision<'_>) -> usize,
) -> bool {
    let (scores, mut choices) = (best_scores(game), vec![0; game.0.len()]);
    assert_eq!(solution.score().exact(), Some(&scores[0]), "{text}");

    solution.policy().for_each(|decision| {
        choices[node(&decision)] = decision.action().unwrap().parse().unwrap()
    });
    let replies = [game.after_reply(0, &choices), game.after_reply(1, &choices)];
    for decision in solution.policy() {
        let (node, score) = (node(&decision), decision.score().exact().unwrap().clone());
        assert_eq!(
            if decision.side() == "a" { score } else { Ratio::ONE - score },
            scores[node],
            "{text}"
        );
        assert!(replies.iter().all(|reply| reply[node] == scores[node]), "node {node} of {text}");
    }

    let (win, lose) =
        (game.chances(&choices, 0).swap_remove(0), game.chances(&choices, 1).swap_remove(0));
    let draw = Ratio::ONE - &win - &lose;
    assert_eq!(
        [solution.win(), solution.draw(), solution.lose()],
        [&win.into(), &draw.clone().into(), &lose.into()],
        "{text}"
    );
    for (index, (action, targets)) in solution.actions().iter().zip(&game.0[0].1).enumerate() {
        let mean =
            Ratio::new(targets.iter().map(|&target| &scores[target]).sum::<Ratio>(), targets.len());
        assert_eq!(
            (action.score().exact(), action.is_best()),
            (Some(&mean), index == choices[0]),
            "{text}"
        );
    }
    draw > game.chances(&choices, 2)[0]
}

#[test]
fn scores_equal_a_brute_force_and_the_strategies_attain_them() {
    let (mut random, mut endless) = (Random(7), 0);
    for _ in 0..1000 {
        let game = Game::random(&mut random);
        let text = game.toml();
        let solution = duel(&text).exact().solve(&Budget::default()).unwrap();
        let node = |decision: &Decision<'_>| decision.values()[0].unwrap() as usize;
        endless += usize::from(check(&game, &text, &solution, node));
    }
    assert!(endless > 100, "only {endless} games can go on for ever");
}

/// A game of like sides, and its rules. The second side's nodes follow the first's, and have their
/// mirrors' actions. The die is kept in the state, where it never matters again.
fn like_sides(random: &mut Random) -> (Game, String) {
    let (half, rarely) = (1 + random.below(3), 2 + random.below(5));
    let target = |random: &mut Random| match random.one_in(rarely) {
        true => 2 * half + random.below(5) % 3,
        false => random.below(2 * half),
    };
    let mut nodes: Vec<(usize, Vec<Vec<usize>>)> = Vec::new();
    for _ in 0..half {
        let actions = (0..1 + random.below(3))
            .map(|_| (0..random.choose(&[1, 2, 2])).map(|_| target(random)).collect());
        nodes.push((0, actions.collect()));
    }
    let mut text = "[duel]\nshared = { node = 0, die = 0 }\nstate = { won = 0 }\nwin = 'me.won'\n\
                    sides = { a = {}, b = {} }\n"
        .to_owned();
    for action in 0..3 {
        let (mut when, mut to) = ("false".to_owned(), "0".to_owned());
        for (node, (_, actions)) in nodes.iter().enumerate() {
            let Some(targets) = actions.get(action) else { continue };
            let (first, last) = (targets[0], targets[targets.len() - 1]);
            when = format!("{when} or node == {node}");
            to = format!("if(node == {node}, if(die, {first}, {last}), {to})");
        }
        let end = 2 * half;
        let steps = format!(
            "['die = 1d2 - 1', 'let to = {to}', 'node = mod(to, {half})', \
             'me.won = to == {end} or to == {end} + 2', 'foe.won = to > {end}']"
        );
        writeln!(
            text,
            "actions.{action} = {{ when = '{when}', do = {steps}, again = 'to < {half}' }}"
        )
        .unwrap();
    }
    let mirror = |&target: &usize| match target.checked_sub(2 * half) {
        None => (target + half) % (2 * half),
        Some(end) => 2 * half + [1, 0, 2][end],
    };
    for node in 0..half {
        let actions = nodes[node].1.iter().map(|targets| targets.iter().map(mirror).collect());
        nodes.push((1, actions.collect()));
    }
    (Game(nodes), text)
}

#[test]
fn like_sides_equal_a_brute_force_in_every_state_and_without_each_action() {
    let (mut random, mut endless) = (Random(8), 0);
    for _ in 0..200 {
        let (game, text) = like_sides(&mut random);
        let (nodes, half) = (game.0.len(), game.0.len() / 2);
        let solution = duel(&text).with_worth().solve(&Budget::default()).unwrap();
        let column = |name| solution.variables().iter().position(|it| it == name).unwrap();
        let (node, die) = (column("node"), column("die"));
        let node = |decision: &Decision<'_>| {
            decision.values()[node].unwrap() as usize + half * usize::from(decision.side() == "b")
        };
        endless += usize::from(check(&game, &text, &solution, node));

        // Each state is listed, with each die that it can be reached with.
        let mut reached = vec![(0, 0)];
        for place in 0.. {
            let Some(&(from, _)) = reached.get(place) else { break };
            for targets in &game.0[from].1 {
                for next in [(targets[0], 1), (targets[targets.len() - 1], 0)] {
                    reached.extend(Some(next).filter(|it| it.0 < nodes && !reached.contains(it)));
                }
            }
        }
        let listed = solution.policy().map(|it| (node(&it), it.values()[die].unwrap()));
        let mut listed: Vec<_> = listed.collect();
        listed.sort_unstable();
        reached.sort_unstable();
        assert_eq!((solution.states(), listed), (reached.len() as u64, reached), "{text}");

        assert_eq!(solution.worth().len(), 6);
        for (place, worth) in solution.worth().iter().enumerate() {
            let (side, action, mut without) = (place / 3, place % 3, Game(game.0.clone()));
            for (node, (_, actions)) in without.0.iter_mut().enumerate().filter(|it| it.1.0 == side)
            {
                if action < actions.len() {
                    actions.remove(action);
                }
                let pass = vec![(node + half) % nodes];
                actions.extend(actions.is_empty().then_some(pass));
            }
            let score = best_scores(&without).swap_remove(0);
            let score = if side == 0 { score } else { Ratio::ONE - score };
            assert_eq!(worth.without().exact(), Some(&score), "{worth:?} of {text}");
        }
    }
    assert!(endless > 20, "only {endless} games can go on for ever");
}
