//! Random games on graphs, with loops, against a plain search.

use std::collections::BTreeMap;

use oddsmith::GameOutcome::{self, Draw, Lose, Win};
use oddsmith::{Budget, Game, Play, Ratio, Solver};

use crate::common::{Random, cases};
use crate::{game, grundy, solve};

/// Positions are numbered from `first` on, `step` apart, so that keys must widen either way.
struct Graph {
    nodes: usize,
    first: i64,
    step: i64,
    /// From, to, and whose edge it is: 0, 1 or both sides'.
    edges: Vec<(usize, usize, usize)>,
    endings: Vec<Option<GameOutcome>>,
}

impl Graph {
    fn new(random: &mut Random, has_loops: bool) -> Self {
        let nodes = 2 + random.below(8);
        let edge = |random: &mut Random| {
            let from = 1 + random.below(nodes - 1);
            let below = if has_loops && random.one_in(3) { nodes } else { from };
            (from, random.below(below), 2)
        };
        let edges = (0..1 + random.below(2 * nodes)).map(|_| edge(random)).collect();
        let (first, step) = (random.among(-9..=9), random.choose(&[1, -1, 1000, -(1 << 45)]));
        Self { nodes, first, step, edges, endings: vec![None; nodes] }
    }

    fn place(&self, node: usize) -> String {
        (self.first + self.step * node as i64).to_string()
    }

    fn game(&self, more: &str) -> Game {
        let list = |item: &dyn Fn(&(usize, usize, usize)) -> String| {
            self.edges.iter().map(item).collect::<Vec<_>>().join(", ")
        };
        let mut toml = format!(
            "stats = {{ from = [{}], to = [{}], owner = [{}] }}\ngame.state = {{ at = 0 }}\n",
            list(&|edge| self.place(edge.0)),
            list(&|edge| self.place(edge.1)),
            list(&|edge| edge.2.to_string()),
        );
        for outcome in [Win, Lose, Draw] {
            let nodes = (0..self.nodes).filter(|&node| self.endings[node] == Some(outcome));
            let tests: Vec<_> = nodes.map(|node| format!("at == {}", self.place(node))).collect();
            if !tests.is_empty() {
                toml += &format!("game.{outcome} = '{}'\n", tests.join(" or "));
            }
        }
        let is_partisan = self.edges.iter().any(|edge| edge.2 < 2);
        let own = if is_partisan { " and owner[e] != 1 - side" } else { "" };
        game(&format!(
            "{toml}[game.moves.go]\nfor = ['e in 0..len(from) - 1']\nwhen = 'from[e] == at{own}'\ndo = ['at = to[e]']\n{more}"
        ))
    }

    fn moves(&self, node: usize, side: usize) -> impl Iterator<Item = (usize, usize)> {
        let is_legal = move |edge: &(usize, usize, usize)| {
            edge.0 == node && edge.2 != 1 - side && self.endings[node].is_none()
        };
        self.edges
            .iter()
            .enumerate()
            .filter(move |edge| is_legal(edge.1))
            .map(|(e, edge)| (e, edge.1))
    }
}

/// Applies the two rules until nothing changes. What is left is drawn.
fn plain<P: Ord + Clone>(
    all: &[P],
    moves: impl Fn(&P) -> Vec<P>,
    end: impl Fn(&P) -> GameOutcome,
) -> BTreeMap<P, GameOutcome> {
    let mut outcomes: BTreeMap<_, _> = all.iter().map(|at| (at.clone(), Draw)).collect();
    loop {
        let judge = |at: &P| match moves(at).iter().map(|to| outcomes[to]).collect::<Vec<_>>() {
            left if left.is_empty() => end(at),
            left if left.contains(&Lose) => Win,
            left if left.contains(&Draw) => Draw,
            _ => Lose,
        };
        let next = all.iter().map(|at| (at.clone(), judge(at))).collect();
        if next == outcomes {
            return outcomes;
        }
        outcomes = next;
    }
}

/// The solver plays the winner against random moves, and must come to the end.
#[track_caller]
fn wins_in_the_end(
    solver: Solver,
    position: oddsmith::Position,
    edges: usize,
    random: &mut Random,
) {
    let budget = Budget::default();
    let mut play = Play::new(solver, position, &budget).unwrap();
    while !play.is_over() {
        assert!(play.moves_made() < 400, "{}", play.position());
        if play.moves_made().is_multiple_of(2) {
            play.make_best_move(&budget).unwrap();
        } else {
            let part = 1 + random.below(play.position().parts().len());
            let _ = play.make_move(&format!("{part}: go {}", random.below(edges)));
        }
    }
    let outcome = play.solution(&budget).unwrap().outcome();
    assert_eq!(outcome, if play.moves_made().is_multiple_of(2) { Win } else { Lose });
}

#[test]
fn outcomes_and_moves_equal_a_plain_search() {
    let (mut random, mut seen) = (Random(1), [0; 3]);
    for case in 0..cases(150) {
        let (mut graph, misere) = (Graph::new(&mut random, case % 4 > 0), random.one_in(3));
        if random.one_in(3) {
            graph.edges.iter_mut().for_each(|edge| edge.2 = random.below(3));
        }
        for _ in 0..random.choose(&[0, 0, 1, 3]) {
            graph.endings[random.below(graph.nodes)] = Some(random.choose(&[Win, Lose, Draw]));
        }
        let all: Vec<_> = (0..graph.nodes).flat_map(|node| [(node, 0), (node, 1)]).collect();
        let expected = plain(
            &all,
            |&(node, side)| graph.moves(node, side).map(|(_, to)| (to, 1 - side)).collect(),
            |&(node, _)| graph.endings[node].unwrap_or(if misere { Win } else { Lose }),
        );
        let (game, mut solver) = (graph.game(""), Solver::new().misere(misere));
        for node in (0..graph.nodes).rev() {
            let (solution, outcome) =
                (solve(&mut solver, &game, &graph.place(node)), expected[&(node, 0)]);
            assert_eq!(solution.outcome(), outcome, "case {case}, node {node}");
            let is_best = |to| matches!((outcome, expected[&(to, 1)]), (Win, Lose) | (Draw, Draw));
            let best = graph.moves(node, 0).filter(|&(_, to)| is_best(to));
            let (mut best, mut names) = (
                best.map(|(e, _)| format!("go {e}")).collect::<Vec<_>>(),
                solution.names().to_vec(),
            );
            best.sort();
            names.sort();
            assert_eq!(names, best, "case {case}, node {node}");
            seen[outcome as usize] += 1;
        }
        let last = graph.nodes - 1;
        if expected[&(last, 0)] == Win {
            wins_in_the_end(
                solver,
                game.at(&graph.place(last)).unwrap(),
                graph.edges.len(),
                &mut random,
            );
        }
    }
    assert!(seen.iter().all(|&count| count > 50), "{seen:?}");
}

#[test]
fn sums_equal_a_plain_search_of_both_parts() {
    let (mut random, budget, mut loopy_sums) = (Random(2), Budget::default(), 0);
    for case in 0..cases(120) {
        let (graph, misere) = (Graph::new(&mut random, case % 4 > 0), random.one_in(3));
        let nodes = 0..graph.nodes;
        let all: Vec<_> = nodes
            .clone()
            .flat_map(|a| nodes.clone().flat_map(move |b| (0..3).map(move |n| (a, b, n))))
            .collect();
        let moves = |&(a, b, heap): &(usize, usize, usize)| {
            let (first, second) = (
                graph.moves(a, 0).map(|to| (to.1, b, heap)),
                graph.moves(b, 0).map(|to| (a, to.1, heap)),
            );
            first.chain(second).chain((0..heap).map(|less| (a, b, less))).collect::<Vec<_>>()
        };
        let expected = plain(&all, moves, |_| if misere { Win } else { Lose });
        let (game, mut solver) = (graph.game(""), Solver::new().misere(misere).max_moves(99));
        for _ in 0..6 {
            let at @ (a, b, heap) = random.choose(&all);
            let pair = game.at(&graph.place(a)).unwrap().plus(game.at(&graph.place(b)).unwrap());
            let position = pair.clone().plus(format!("nim@{heap}").parse().unwrap());
            let solution = match solver.solve(&position, &budget) {
                Ok(solution) => solution,
                Err(error) => {
                    assert!(
                        !misere && case % 4 > 0 && error.message().contains("for ever"),
                        "{error}"
                    );
                    continue;
                }
            };
            assert_eq!(solution.outcome(), expected[&at], "case {case}: {position}");
            let left = [(Win, Lose), (Draw, Draw)].into_iter().find(|pair| pair.0 == expected[&at]);
            let best =
                moves(&at).into_iter().filter(|to| left.is_some_and(|left| left.1 == expected[to]));
            assert_eq!(solution.moves().len(), best.count(), "case {case}: {position}");
            if expected[&(a, b, 0)] == Win {
                wins_in_the_end(Solver::new().misere(misere), pair, graph.edges.len(), &mut random);
            }
            loopy_sums += usize::from(!misere && graph.edges.iter().any(|edge| edge.1 >= edge.0));
        }
    }
    assert!(loopy_sums > 30, "{loopy_sums}");
}

#[test]
fn grundy_values_and_scores_equal_plain_ones() {
    let mut random = Random(3);
    for _ in 0..cases(60) {
        let graph = Graph::new(&mut random, false);
        let (scale, over) = random.choose(&[(1i64, 1), (1, 3), (1 << 40, 1), (1 << 62, 7)]);
        let (mut values, mut scores) = (Vec::new(), Vec::<Ratio>::new());
        let (impartial, scored) =
            (graph.game(""), graph.game(&format!("gain = '(e - 4) * {scale} / {over}'")));
        for node in 0..graph.nodes {
            let left: Vec<i64> = graph.moves(node, 0).map(|(_, to)| values[to]).collect();
            values.push((0..).find(|value| !left.contains(value)).unwrap());
            let score = |(e, to): (usize, usize)| {
                Ratio::from(e as i64 - 4) * Ratio::new(scale, over) - &scores[to]
            };
            scores.push(graph.moves(node, 0).map(score).max().unwrap_or_default());
            let place = graph.place(node);
            assert_eq!(grundy(&solve(&mut Solver::new(), &impartial, &place)), Some(values[node]));
            assert_eq!(solve(&mut Solver::new(), &scored, &place).score(), Some(&scores[node]));
        }
    }
}

#[test]
fn a_long_chain_overflows_no_stack() {
    let chain =
        game("game.state = { n = 200_001 }\ngame.moves.step = { when = 'n > 0', do = ['n -= 1'] }");
    assert_eq!(grundy(&solve(&mut Solver::new().grundy(true), &chain, "")), Some(1));
    assert_eq!(solve(&mut Solver::new().misere(true), &chain, "").outcome(), Lose);
}
