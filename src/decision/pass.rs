//! One pass over a graph in one kind of number: its strongly connected parts, last first.

use super::certify::Proof;
use super::graph::{Chooser, DRAW, ENDS, Graph, Moves, Obstacle};
use super::improve::Play;
use super::part::{Move, Part, Secured, UNRANKED};
use super::sure;
use crate::markov::{Components, Edge, Effort, Stop};
use crate::number::{MAX_BITS, Rounding};

/// The widest error of a value. Sums of a few values then still have bounds within 1e-9.
const MAX_ERROR: f64 = 2e-10;
/// The most edges within one part, which are the only ones that are stored.
pub(super) const MAX_EDGES: usize = 400_000_000;
/// The most bytes that fractions may fill.
pub(super) const MAX_HEAP: usize = 1 << 30;
/// The rank of a state in which neither chooser is ahead, and so neither need hurry.
const FAR: u32 = 1 << 30;

/// What is known of a state.
#[derive(Clone, Default)]
pub(super) struct Known<N> {
    pub(super) value: N,
    /// Each chooser's policy secures the value to within this.
    pub(super) error: f64,
    /// In how few moves the leader can force a chance of the end. While the state `is_open`, its
    /// place in the part.
    rank: u32,
    pub(super) label: u16,
    secured: Secured,
    is_open: bool,
}

/// What a pass is asked.
#[derive(Clone, Copy)]
pub(super) struct Question<'a> {
    /// The values of the three ends.
    pub(super) payoffs: [i8; 3],
    /// The label of the move to try first in each state.
    pub(super) policy: Option<&'a [u16]>,
    /// If the policy is to be followed and not improved, the states from which it is.
    pub(super) followed_from: Option<&'a [Edge]>,
}

impl Question<'_> {
    pub(super) const BEST_PLAY: Self =
        Self { payoffs: [1, -1, 0], policy: None, followed_from: None };
}

pub(super) struct Pass<'a, N> {
    graph: &'a mut dyn Graph,
    question: Question<'a>,
    effort: Effort<'a>,
    pub(super) known: Vec<Known<N>>,
    /// False if the policies are proved never to draw.
    pub(super) may_draw: bool,
    heap_bytes: usize,
    moves: Moves,
    part: Part<N>,
    play: Play<N>,
    proof: Proof<N>,
}

impl<'a, N: Rounding> Pass<'a, N> {
    pub(super) fn run(
        graph: &'a mut dyn Graph,
        question: Question<'a>,
        effort: Effort<'a>,
    ) -> Result<Self, Stop> {
        let states = graph.states();
        let mut pass = Self {
            graph,
            question,
            effort,
            known: vec![Known::default(); states],
            may_draw: false,
            heap_bytes: 0,
            moves: Moves::default(),
            part: Part::default(),
            play: Play::default(),
            proof: Proof::default(),
        };
        pass.part.chances.extend(pass.graph.chances().iter().map(N::of));
        for (end, payoff) in (0..).zip(question.payoffs) {
            pass.record(end, N::of(&payoff.into()), 0.0, 0, 0);
        }
        pass.may_draw = false;
        let (mut components, mut open) = (Components::default(), Vec::new());
        components.reset(states);
        let all = ENDS..if question.followed_from.is_some() { ENDS } else { states as u32 };
        let followed = question.followed_from.into_iter().flatten().map(|edge| edge.target);
        for root in followed.filter(|&root| root >= ENDS).chain(all) {
            while let Some(members) =
                components.next(root, |state, list| pass.successors(state, list))?
            {
                open.clear();
                open.extend_from_slice(members);
                pass.solve(&mut open)?;
                pass.effort.solved += members.len() as u64;
            }
        }
        Ok(pass)
    }

    fn expand(&mut self, state: u32) -> Result<(), Stop> {
        let Question { policy, followed_from, .. } = self.question;
        let only = followed_from.and(policy).map(|policy| policy[state as usize]);
        self.graph.moves(state, only, &mut self.moves)?;
        self.effort.spend(self.moves.edges.len() as u64)
    }

    fn successors(&mut self, state: u32, list: &mut Vec<u32>) -> Result<(), Stop> {
        self.expand(state)?;
        list.extend(self.moves.edges.iter().map(|edge| edge.target).filter(|&to| to >= ENDS));
        self.check_edges(list.len())
    }

    fn check_edges(&self, edges: usize) -> Result<(), Stop> {
        if edges > MAX_EDGES {
            return Err(self.graph.refusal(Obstacle::Tangled(MAX_EDGES)).into());
        }
        Ok(())
    }

    /// Solves `states`, which lead only to each other and to states that are solved.
    fn solve(&mut self, states: &mut Vec<u32>) -> Result<(), Stop> {
        self.gather(states)?;
        for chooser in Chooser::BOTH {
            if sure::find_wins(&self.part, chooser, &mut self.play.attractor) {
                self.record_wins(states, chooser);
                if states.is_empty() {
                    return Ok(());
                }
                self.gather(states)?;
            }
        }
        if let Some(policy) = sure::find_draw(&self.part) {
            for (&state, each) in states.iter().zip(policy) {
                self.record(state, N::zero(), 0.0, FAR, self.part.moves[each].label);
            }
            return Ok(());
        }
        let Self { part, play, question, .. } = self;
        play.policy.clear();
        play.policy.extend(states.iter().enumerate().map(|(place, &state)| {
            let hint = question.policy.map(|policy| policy[state as usize]);
            let hinted = part.moves_of(place).find(|&each| Some(part.moves[each].label) == hint);
            hinted.unwrap_or(part.moves_of(place).start)
        }));
        play.optimise(part, question.policy.is_some(), &mut self.effort)?;
        for (&state, &rank) in states.iter().zip(&play.attractor.state_ranks) {
            self.known[state as usize].rank = if rank == UNRANKED { FAR } else { rank };
        }
        let error = if N::IS_EXACT {
            self.check_growth()?;
            0.0
        } else {
            let own = self.proof.error(part, play, MAX_ERROR - part.inherited, &mut self.effort)?;
            (part.inherited + own).next_up()
        };
        for (place, &state) in states.iter().enumerate() {
            let label = self.part.moves[self.play.policy[place]].label;
            let (value, rank) = (self.play.values[place].clone(), self.known[state as usize].rank);
            self.record(state, value, error, rank, label);
        }
        Ok(())
    }

    /// Records the states that the attractor reaches as wins for `chooser`, and leaves the others.
    fn record_wins(&mut self, states: &mut Vec<u32>, chooser: Chooser) {
        let mut places = 0..;
        states.retain(|&state| {
            let (place, attractor) = (places.next().unwrap_or_default(), &self.play.attractor);
            if !attractor.reaches(place) {
                return true;
            }
            let each = if self.part.chooser(place) == chooser {
                attractor.soonest(&self.part, place)
            } else {
                self.part.moves_of(place).start
            };
            let (rank, label) = (attractor.state_ranks[place], self.part.moves[each].label);
            self.record(state, chooser.view(&N::one()), 0.0, rank, label);
            false
        });
    }

    /// Fractions only grow on the way to the start, so what is left costs at least as much a state.
    fn check_growth(&mut self) -> Result<(), Stop> {
        let values = &self.play.values;
        self.heap_bytes += values.iter().map(N::heap_bytes).sum::<usize>();
        if self.heap_bytes > MAX_HEAP || values.iter().any(|value| value.bits() > MAX_BITS) {
            return Err(Stop::GaveUp);
        }
        let terms: u64 = self.part.moves.iter().map(|each| u64::from(each.terms)).sum();
        self.effort.spend(terms * values[0].cost() / 4)?;
        self.effort.expect(self.effort.unsolved().saturating_mul(2 * values[0].cost()))
    }

    fn record(&mut self, state: u32, value: N, error: f64, rank: u32, label: u16) {
        let (zero, one) = (N::zero(), N::one());
        let is_ahead = |chooser: Chooser| chooser.prefers(&value, &zero, 2.0 * error);
        let mut secured = Secured::default();
        for chooser in Chooser::BOTH {
            if error == 0.0 && !one.exceeds(&chooser.view(&value), 0.0) {
                secured = secured.with(Secured::win(chooser));
            } else if is_ahead(chooser) || (error == 0.0 && !is_ahead(chooser.other())) {
                secured = secured.with(Secured::half(chooser));
            }
        }
        // Play that goes on for ever does so among states that are worth 0.
        self.may_draw |= !Chooser::BOTH.into_iter().any(is_ahead);
        self.known[state as usize] = Known { value, error, rank, label, secured, is_open: false };
    }

    /// Makes the part of `states`.
    fn gather(&mut self, states: &[u32]) -> Result<(), Stop> {
        for (&state, place) in states.iter().zip(0..) {
            let known = &mut self.known[state as usize];
            (known.rank, known.is_open) = (place, true);
        }
        self.part.clear();
        for (&number, state) in states.iter().zip(0..) {
            self.expand(number)?;
            let Self { part, known, moves, may_draw, .. } = self;
            let first = part.moves.len();
            for (label, edges) in moves.iter() {
                let start = part.edges.len() as u32;
                let (mut exit, mut rank, mut secured) = (N::zero(), UNRANKED, Secured::EVERYTHING);
                let leaving = edges.iter().filter_map(|edge| {
                    let (next, chance) =
                        (&known[edge.target as usize], &part.chances[edge.chance as usize]);
                    if next.is_open {
                        part.edges.push(Edge { target: next.rank, ..*edge });
                        return None;
                    }
                    (exit, rank, secured) =
                        (exit.plus(chance), rank.min(next.rank + 1), secured.both(next.secured));
                    if next.error > part.inherited {
                        part.inherited = next.error;
                    }
                    *may_draw |= edge.target == DRAW;
                    Some((chance, &next.value))
                });
                let gain = N::dot(&N::zero(), leaving);
                let (terms, edges) = (edges.len() as u32, start..part.edges.len() as u32);
                part.moves.push(Move { state, label, edges, terms, exit, gain, rank, secured });
            }
            part.states.push((moves.chooser, first..part.moves.len()));
            self.check_edges(self.part.edges.len())?;
        }
        self.part.finish();
        Ok(())
    }
}
