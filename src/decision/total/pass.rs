//! One pass over a graph with rewards in one kind of number: its strongly connected parts, last
//! first.

use super::improve::{Verdict, optimise, size_for};
use crate::decision::attract::seed_if;
use crate::decision::certify::Proof;
use crate::decision::graph::{Chooser, ENDS, Graph, Moves};
use crate::decision::improve::{Play, is_fixed};
use crate::decision::limits::{Footprint, MAX_HEAP, check_edges};
use crate::decision::part::{Move, Part, Secured, UNRANKED};
use crate::decision::sure;
use crate::error::Result;
use crate::markov::{Components, Edge, Effort, Stop};
use crate::number::{MAX_BITS, Ratio, Rounding};

/// Covers the rounding of the floats in which an error is reckoned, for each term of a move.
const CAUTION: f64 = 4.0 * f64::EPSILON;
/// A part whose error is more than this share of its values is given up.
const COARSEST: f64 = 1e-4;

/// A graph whose moves earn something. All its ends are alike.
pub(crate) trait RewardGraph {
    fn graph(&mut self) -> &mut dyn Graph;
    /// The mean that a move earns, with what is paid at the end if it `may_end`.
    fn reward(&mut self, state: u32, label: u16, may_end: bool) -> Result<Ratio>;
}

/// What the best play that is sure to end makes of a state.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Fate {
    #[default]
    Ends,
    /// There is no such play.
    Endless,
    /// It can first go round a loop that gains, as often as it likes.
    Unbounded,
}

#[derive(Clone, Default)]
pub(super) struct Known<N> {
    pub(super) value: N,
    /// No play earns more than so much above the value, and the policy no more below it.
    pub(super) error: f64,
    /// In how few moves the policy can end. While the state `is_open`, its place in the part.
    rank: u32,
    pub(super) label: u16,
    pub(super) fate: Fate,
    is_open: bool,
}

/// What the part does not keep of a move.
#[derive(Clone, Copy)]
struct Beyond {
    /// Whether it can lead to a state without bound.
    is_unbounded: bool,
    /// The sum of the sizes of the terms of its gain.
    size: f64,
    /// The sum of chance times error over the edges that leave.
    error: f64,
}

pub(super) struct Pass<'a, N> {
    graph: &'a mut dyn RewardGraph,
    hint: Option<&'a [u16]>,
    effort: Effort<'a>,
    known: Vec<Known<N>>,
    footprint: Footprint,
    moves: Moves,
    part: Part<N>,
    /// The part's chances, rounded up.
    chances: Vec<f64>,
    beyond: Vec<Beyond>,
    play: Play<N>,
    proof: Proof<N>,
}

impl<'a, N: Rounding> Pass<'a, N> {
    pub(super) fn run(
        graph: &'a mut dyn RewardGraph,
        hint: Option<&'a [u16]>,
        mut effort: Effort<'a>,
    ) -> Result<Vec<Known<N>>, Stop> {
        let states = graph.graph().states();
        // Beside what is known, a state has the search's mark, and the answer's fate and label.
        let bytes = graph.graph().bytes() + states * (size_of::<Known<N>>() + 7);
        let chances = graph.graph().chances();
        let bytes = bytes + chances.len() * (size_of::<N>() + 8);
        let footprint = Footprint::new(bytes, &mut effort)?;
        let mut part = Part::default();
        part.chances.extend(chances.iter().map(N::of));
        let chances = chances.iter().map(|chance| chance.to_f64_bounds().1).collect();
        let (known, (moves, beyond, play, proof)) =
            (vec![Known::default(); states], Default::default());
        let mut pass = Self {
            graph,
            hint,
            effort,
            known,
            footprint,
            moves,
            part,
            chances,
            beyond,
            play,
            proof,
        };
        let (mut components, mut open) = (Components::default(), Vec::new());
        components.reset(states);
        // States that were found late lead to few that are unsolved, and lie near those they lead to.
        for root in (ENDS..states as u32).rev() {
            while let Some(members) =
                components.next(root, |state, list| pass.successors(state, list))?
            {
                open.clear();
                open.extend_from_slice(members);
                pass.solve(&mut open)?;
                pass.footprint.entered -= members.len();
                pass.effort.solved += members.len() as u64;
            }
        }
        Ok(pass.known)
    }

    fn expand(&mut self, state: u32, stored: usize) -> Result<(), Stop> {
        let graph = self.graph.graph();
        check_edges(graph, stored)?;
        graph.moves(state, None, &mut self.moves)?;
        self.effort.spend(self.moves.edges.len() as u64)
    }

    fn successors(&mut self, state: u32, list: &mut Vec<u32>) -> Result<(), Stop> {
        self.expand(state, list.len())?;
        list.extend(self.moves.edges.iter().map(|edge| edge.target).filter(|&to| to >= ENDS));

        self.footprint.enter(list.len(), &mut self.effort)
    }

    /// Solves `states`, which lead only to each other and to states that are solved.
    fn solve(&mut self, states: &mut Vec<u32>) -> Result<(), Stop> {
        self.gather(states, states.len() == 1)?;
        if let [state] = states[..] {
            return self.solve_alone(state);
        }
        self.part.finish();
        let Self { part, play: Play { attractor, .. }, .. } = self;
        // All its states lead to each other, so one way out serves them all.
        if part.moves.iter().any(|each| each.secured != Secured::EVERYTHING)
            || !part.moves.iter().any(Move::leaves)
        {
            attractor.search(part, |_| true, |each| part.moves[each].rank, |_| false);
            let may_end = sure::find_wins(part, Chooser::Max, attractor);
            self.set_apart(states, Fate::Endless, |is_reached| !(may_end && is_reached))?;
        }
        while !states.is_empty() {
            let Self { part, play, beyond, hint, known, effort, .. } = self;
            if !beyond.iter().any(|it| it.is_unbounded) {
                let hint = hint.map(|hint| states.iter().map(|&state| hint[state as usize]));
                let gains = beyond.iter().fold(0.0, |most, it| it.size.max(most));
                match optimise(part, play, hint, gains, effort)? {
                    Verdict::Gains(moves) => {
                        moves.into_iter().for_each(|each| beyond[each].is_unbounded = true);
                    }
                    Verdict::Best => {
                        for (&state, &rank) in states.iter().zip(&play.attractor.state_ranks) {
                            known[state as usize].rank = rank;
                        }
                        return self.record_play(states);
                    }
                }
            }
            let is_seed = |each: usize| seed_if(beyond[each].is_unbounded);
            play.attractor.search(part, |_| true, is_seed, |_| false);
            self.set_apart(states, Fate::Unbounded, |is_reached| is_reached)?;
        }
        Ok(())
    }

    /// Gives some states a fate, by whether the attractor reaches them, and gathers the others.
    fn set_apart(
        &mut self,
        states: &mut Vec<u32>,
        fate: Fate,
        has_it: impl Fn(bool) -> bool,
    ) -> Result<(), Stop> {
        let (Self { part, play: Play { attractor, .. }, known, .. }, mut places) =
            (&mut *self, 0..);
        states.retain(|&state| {
            let place = places.next().unwrap_or_default();
            let is_apart = has_it(attractor.reaches(place));
            if is_apart {
                let label = part.moves[attractor.soonest(part, place)].label;
                known[state as usize] = Known { label, fate, ..Known::default() };
            }
            !is_apart
        });
        self.gather(states, true)?;
        self.part.finish();
        Ok(())
    }

    fn record_play(&mut self, states: &[u32]) -> Result<(), Stop> {
        let Self { part, play, proof, effort, .. } = self;
        let mut error = 0.0;
        if !N::IS_EXACT {
            let own = proof.error(part, play, COARSEST * part.size.unwrap_or(1.0), effort)?;
            error = (part.inherited + own).next_up();
        }
        for (place, &state) in states.iter().enumerate() {
            let (value, rank) = (self.play.values[place].clone(), self.known[state as usize].rank);
            self.record(state, self.play.policy[place], value, error, rank)?;
        }
        Ok(())
    }

    /// Most parts are one state, whose every move is either repeated until it leaves or never
    /// leaves. Its error is then a mean of later errors, and not their greatest.
    fn solve_alone(&mut self, state: u32) -> Result<(), Stop> {
        let moves = || self.part.moves.iter().zip(&self.beyond);
        let gains = |(each, beyond): &(&Move<N>, &Beyond)| {
            beyond.is_unbounded || !each.leaves() && each.gain.exceeds(&N::zero(), 0.0)
        };
        let (may_end, gaining) = (moves().any(|it| it.0.leaves()), moves().find(gains));
        if !may_end || gaining.is_some() {
            let fate = if may_end { Fate::Unbounded } else { Fate::Endless };
            let label = gaining.map_or(0, |it| it.0.label);
            self.known[state as usize] = Known { label, fate, ..Known::default() };
            return Ok(());
        }
        // A move's value, its own rounding, and all its error.
        let worth = |(each, beyond): (&Move<N>, &Beyond)| {
            let is_repeated = !each.edges.is_empty();
            let value = if is_repeated { each.gain.over(&each.exit) } else { each.gain.clone() };
            let exit = if is_repeated { each.exit.float() } else { 1.0 };
            let slip = if is_repeated && is_fixed::<N>() { value.float().abs() } else { 0.0 };
            let rounding = each.rounding() * size_for::<N>(beyond.size + slip) / exit;
            let caution = 1.0 + f64::from(each.terms + 4) * CAUTION;
            (value, rounding, (beyond.error / exit + rounding) * caution)
        };
        let least_exit = if is_fixed::<N>() { N::UNIT / f64::EPSILON } else { 1e-290 };
        let is_faint = |each: &Move<N>| each.exit.float() < least_exit * f64::from(each.terms);
        if !N::IS_EXACT && moves().any(|(each, _)| each.leaves() && is_faint(each)) {
            return Err(Stop::GaveUp);
        }
        let leaving = || moves().enumerate().filter(|(_, it)| it.0.leaves());
        let mut best: Option<(usize, N, f64, f64)> = None;
        for (each, both) in leaving() {
            let (value, rounding, error) = worth(both);
            let is_better = |(other, best, margin, _): &(usize, N, f64, f64)| {
                let is_sooner = both.0.rank < self.part.moves[*other].rank;
                value.exceeds(best, margin + rounding)
                    || is_sooner && !best.exceeds(&value, margin + rounding)
            };
            if best.as_ref().is_none_or(is_better) {
                best = Some((each, value, rounding, error));
            }
        }
        let (each, value, _, mut error) = best.expect("a move leaves");
        if !N::IS_EXACT {
            for (other, _, own) in leaving().map(|(_, both)| worth(both)) {
                let lead = other.minus(&value).float();
                let most = (lead + lead.abs() * 8.0 * CAUTION + own).next_up();
                if !most.is_finite() {
                    return Err(Stop::GaveUp);
                }
                error = error.max(most);
            }
        }
        self.record(
            state,
            each,
            value,
            if N::IS_EXACT { 0.0 } else { error },
            self.part.moves[each].rank,
        )
    }

    fn record(
        &mut self,
        state: u32,
        each: usize,
        value: N,
        error: f64,
        rank: u32,
    ) -> Result<(), Stop> {
        let Move { label, terms, .. } = self.part.moves[each];
        self.footprint.heap += value.heap_bytes();
        if N::IS_EXACT {
            // Fractions only grow on the way to the start, so what is left costs at least as much.
            if self.footprint.heap > MAX_HEAP || value.bits() > MAX_BITS {
                return Err(Stop::GaveUp);
            }
            self.effort.spend(u64::from(terms) * value.cost())?;
            self.effort.expect(self.effort.unsolved().saturating_mul(2 * value.cost()))?;
        }
        self.known[state as usize] = Known { value, error, rank, label, ..Known::default() };
        Ok(())
    }

    /// Makes the part of `states`. If it `is_safe`, it has no move that can lead to endless play.
    fn gather(&mut self, states: &[u32], is_safe: bool) -> Result<(), Stop> {
        for (&state, place) in states.iter().zip(0..) {
            let known = &mut self.known[state as usize];
            (known.rank, known.is_open) = (place, true);
        }
        self.part.clear();
        self.beyond.clear();
        let mut heap_bytes = 0;
        for (&number, state) in states.iter().zip(0..) {
            self.expand(number, self.part.edges.len())?;
            let Self { graph, part, known, moves, chances, .. } = self;
            let first = part.moves.len();
            for (label, edges) in moves.iter() {
                let has = |fate| edges.iter().any(|edge| known[edge.target as usize].fate == fate);
                let is_risky = has(Fate::Endless);
                if is_risky && is_safe {
                    continue;
                }
                let may_end = edges.iter().any(|edge| edge.target < ENDS);
                let exact = graph.reward(number, label, may_end)?;
                let reward = N::of(&exact);
                // Whether a loop gains rests on the signs of its rewards.
                if reward.is_zero() && !exact.is_zero() {
                    return Err(Stop::GaveUp);
                }
                let (start, size) = (part.edges.len() as u32, reward.float().abs());
                let mut beyond = Beyond { is_unbounded: has(Fate::Unbounded), size, error: 0.0 };
                let (mut exit, mut rank) = (N::zero(), UNRANKED);
                let leaving = edges.iter().filter_map(|edge| {
                    let (next, chance) = (&known[edge.target as usize], edge.chance as usize);
                    if next.is_open {
                        part.edges.push(Edge { target: next.rank, ..*edge });
                        return None;
                    }
                    (exit, rank) = (exit.plus(&part.chances[chance]), rank.min(next.rank + 1));
                    if !N::IS_EXACT {
                        let share = if is_fixed::<N>() { 1.0 } else { chances[chance] };
                        beyond.size += share * next.value.float().abs();
                        beyond.error += chances[chance] * next.error;
                        part.inherited = part.inherited.max(next.error);
                    }
                    Some((&part.chances[chance], &next.value))
                });
                let gain = N::dot(&reward, leaving);
                heap_bytes += gain.heap_bytes() + exit.heap_bytes();
                let secured = if is_risky { Secured::default() } else { Secured::EVERYTHING };
                let (terms, edges) = (edges.len() as u32 + 1, start..part.edges.len() as u32);
                part.moves.push(Move { state, label, edges, terms, exit, gain, rank, secured });
                self.beyond.push(beyond);
            }
            part.states.push((Chooser::Max, first..part.moves.len()));
            if state % 256 == 255 {
                let bytes = self.part.bytes_to_improve(heap_bytes) + size_of_val(&self.beyond[..]);
                self.footprint.hold_part(bytes, &mut self.effort)?;
            }
        }
        Ok(())
    }
}
