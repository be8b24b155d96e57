//! One pass over a graph in one kind of number: its strongly connected parts, last first.
//!
//! In a mirrored graph a state and its mirror are one *pair*, which is solved once.

use std::any::Any;

use super::certify::{CAUTION, Proof};
use super::graph::{Chooser, DRAW, ENDS, Graph, Moves};
use super::improve::{Play, margin_for};
use super::limits::{Footprint, MAX_HEAP, check_edges};
use super::part::{Move, Part, Secured, UNRANKED};
use super::sure;
use super::sweeps::{Found, Sweeps};
use crate::markov::{Components, Edge, Effort, Stop};
use crate::number::{MAX_BITS, Rounding};

/// The widest error of a value. Sums of a few values then still have bounds within 1e-9.
const MAX_ERROR: f64 = 2e-10;
/// The rank of a state in which neither chooser is ahead, and so neither need hurry.
const FAR: u32 = 1 << 30;

/// The marks of a pair: whether the search came to its odd state, and how far it is with it.
const ODD: u8 = 1;
const ENTERED: u8 = 2;
const SOLVED: u8 = 4;

/// What is known of a state, or of the even one of a pair.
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
    /// Whether the policy is to be followed and not improved.
    pub(super) is_followed: bool,
    /// The edges whose states are wanted with all that they reach, unless all states are.
    pub(super) from: Option<&'a [Edge]>,
    /// At most how many those are.
    pub(super) states: usize,
    /// The fewest states of a part for which sweeps are tried.
    pub(super) least_swept: usize,
}

impl Question<'_> {
    pub(super) const BEST_PLAY: Self = Self {
        payoffs: [1, -1, 0],
        policy: None,
        is_followed: false,
        from: None,
        states: usize::MAX / 2,
        least_swept: 256,
    };
}

/// What a part makes of an edge to the mirror of one of its states.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Shape {
    /// It has none.
    Plain,
    /// It leads to the state itself, with a negative chance.
    Folded,
    /// The mirror follows the state in the part.
    Doubled,
}

/// What a pass has found.
pub(super) struct Outcome<N> {
    /// 1 if states are solved in pairs, and else 0. A state's pair is `state >> fold`.
    pub(super) fold: u32,
    pub(super) known: Vec<Known<N>>,
    /// False if the policies are proved never to draw.
    pub(super) may_draw: bool,
    pub(super) heap_bytes: usize,
}

pub(super) struct Pass<'a, N> {
    graph: &'a mut dyn Graph,
    question: Question<'a>,
    effort: Effort<'a>,
    fold: u32,
    known: Vec<Known<N>>,
    marks: Vec<u8>,
    may_draw: bool,
    footprint: Footprint,
    /// The number of the first negative chance.
    negative: u32,
    /// The state whose `moves` were last made, or else an end.
    expanded: u32,
    moves: Moves,
    part: Part<N>,
    play: Play<N>,
    proof: Proof<N>,
}

impl<'a, N: Rounding + 'static> Pass<'a, N> {
    pub(super) fn run(
        graph: &'a mut dyn Graph,
        question: Question<'a>,
        mut effort: Effort<'a>,
    ) -> Result<Outcome<N>, Stop> {
        let fold = u32::from(graph.is_mirrored() && !question.is_followed);
        let (states, chances) = (graph.states(), graph.chances().len());
        let pairs = states >> fold;
        // Beside what is known, a pair has its marks, that of the search, and the answer's labels.
        let bytes = graph.bytes() + pairs * (size_of::<Known<N>>() + 9);
        let bytes = bytes + (chances << fold) * size_of::<N>();
        let footprint = Footprint::new(bytes, &mut effort)?;
        let mut pass = Self {
            graph,
            question,
            effort,
            fold,
            known: vec![Known::default(); pairs],
            marks: vec![0; pairs],
            may_draw: false,
            footprint,
            negative: chances as u32,
            expanded: DRAW,
            moves: Moves::default(),
            part: Part::default(),
            play: Play::default(),
            proof: Proof::default(),
        };
        pass.part.chances.extend(pass.graph.chances().iter().map(N::of));
        for chance in 0..chances * fold as usize {
            pass.part.chances.push(N::zero().minus(&pass.part.chances[chance]));
        }
        for (end, payoff) in (0..).zip(question.payoffs) {
            pass.record(end, N::of(&payoff.into()), 0.0, 0, 0);
        }
        pass.may_draw = false;
        let (mut components, mut open) = (Components::default(), Vec::new());
        components.reset(pairs);
        let all = ENDS << fold..if question.from.is_some() { 0 } else { states as u32 };
        let wanted = question.from.into_iter().flatten().map(|edge| edge.target);
        // States that were found late lead to few that are unsolved, and lie near those they lead to.
        for root in wanted.filter(|&root| root >= ENDS).chain(all.rev()) {
            while let Some(members) =
                components.next(root >> fold, |pair, list| pass.successors(pair, list))?
            {
                open.clear();
                open.extend(members.iter().map(|&pair| pass.entered_state(pair)));
                pass.solve(&mut open)?;
                pass.footprint.entered -= members.len();
                pass.effort.solved += (members.len() as u64) << fold;
            }
        }
        let Self { known, may_draw, footprint, .. } = pass;
        Ok(Outcome { fold, known, may_draw, heap_bytes: footprint.heap })
    }

    /// The state of a pair by which the search entered it. Those of one part lead to each other,
    /// and to their mirrors only if the part is its own mirror.
    #[inline]
    fn entered_state(&self, pair: u32) -> u32 {
        pair << self.fold | u32::from(self.marks[pair as usize] & ODD)
    }

    #[inline]
    fn pair(&self, state: u32) -> usize {
        (state >> self.fold) as usize
    }

    fn expand(&mut self, state: u32) -> Result<(), Stop> {
        if std::mem::replace(&mut self.expanded, state) != state {
            let followed = self.question.policy.filter(|_| self.question.is_followed);
            let only = followed.map(|policy| policy[state as usize]);
            self.graph.moves(state, only, &mut self.moves)?;
        }
        self.effort.spend(self.moves.edges.len() as u64)
    }

    fn successors(&mut self, pair: u32, list: &mut Vec<u32>) -> Result<(), Stop> {
        self.expand(self.entered_state(pair))?;
        self.marks[pair as usize] |= ENTERED;
        for edge in &self.moves.edges {
            let mark = &mut self.marks[(edge.target >> self.fold) as usize];
            if *mark & SOLVED == 0 {
                // The last to come to a pair before it is entered is the one that enters it.
                *mark = if *mark & ENTERED == 0 { (edge.target & self.fold) as u8 } else { *mark };
                list.push(edge.target >> self.fold);
            }
        }
        check_edges(self.graph, list.len())?;
        self.footprint.enter(list.len(), &mut self.effort)
    }

    /// Solves `states`, which lead only to each other, to their mirrors and to what is solved.
    fn solve(&mut self, states: &mut Vec<u32>) -> Result<(), Stop> {
        let mut is_swept = false;
        if states.len() >= self.question.least_swept && (&self.part as &dyn Any).is::<Part<f64>>() {
            is_swept = self.sweep(states.clone())?;
            self.drop_solved(states);
            if states.is_empty() {
                return Ok(());
            }
            // Parts of one graph are much alike, so only a larger one is worth another try.
            self.question.least_swept = 2 * states.len();
        }
        let mut shape = Shape::Plain;
        if !self.gather(states, shape)? {
            shape = Shape::Doubled;
            *states = states.iter().flat_map(|&state| [state, state ^ 1]).collect();
            self.gather(states, shape)?;
        }
        for chooser in Chooser::BOTH {
            if sure::find_wins(&self.part, chooser, &mut self.play.attractor) {
                self.record_wins(states, chooser);
                if states.is_empty() {
                    return Ok(());
                }
                self.gather(states, shape)?;
            }
        }
        match states[..] {
            _ if self.record_draw(states) => Ok(()),
            [state] if self.part.edges.is_empty() && !N::IS_EXACT => self.choose(state),
            _ => self.improve(states, is_swept),
        }
    }

    /// Solves a part of one state, all of whose moves leave it. Ties are broken as in
    /// [`improve`](super::improve).
    fn choose(&mut self, state: u32) -> Result<(), Stop> {
        let (moves, chooser) = (&self.part.moves, self.part.chooser(0));
        let (rounding, zero) = (self.part.rounding(), N::zero());
        let margin = margin_for::<N>(rounding);
        let value = moves.iter().map(|each| &each.gain);
        let value = value.reduce(|a, b| if chooser.prefers(b, a, 0.0) { b } else { a });
        let value = value.expect("every state has a move");
        let tight = || moves.iter().filter(|each| !chooser.prefers(value, &each.gain, margin));
        let is_ahead = chooser.prefers(value, &zero, margin);
        let taken = tight().min_by_key(|each| if is_ahead { each.rank } else { 0 });
        let taken = taken.expect("the best move is tight");
        let rank = match chooser.prefers(&zero, value, margin) {
            true => tight().fold(0, |most, each| each.rank.max(most)),
            false if is_ahead => taken.rank,
            false => UNRANKED,
        };
        // No move is better than the value, and the one taken is no worse, by more than this.
        let own = (rounding + value.minus(&taken.gain).float().abs()) * CAUTION;
        let error = (self.part.inherited + own).next_up();
        if error > MAX_ERROR {
            return Err(Stop::GaveUp);
        }
        self.record(state, value.clone(), error, rank, taken.label);
        Ok(())
    }

    /// Solves what it can of `states` by sweeps, and tells whether the others' labels are likely
    /// to be the best.
    fn sweep(&mut self, mut states: Vec<u32>) -> Result<bool, Stop> {
        // In this order the graph is read from end to start, and the far states come first.
        states.sort_unstable_by(|a, b| b.cmp(a));
        self.gather(&states, Shape::Folded)?;
        let Some(wins) = self.sweeps().wins()? else { return Ok(false) };
        if !wins.is_empty() {
            self.record_found(&states, wins, 0.0);
            self.drop_solved(&mut states);
            self.gather(&states, Shape::Folded)?;
        }
        if self.record_draw(&states) {
            return Ok(true);
        }
        let Some((found, own)) = self.sweeps().solve()? else { return Ok(false) };
        match own.map(|own| (self.part.inherited + own).next_up()).filter(|&it| it <= MAX_ERROR) {
            Some(error) => self.record_found(&states, found, error),
            None => {
                for Found { state, label, .. } in found {
                    self.known[(states[state] >> self.fold) as usize].label = label;
                }
            }
        }
        Ok(true)
    }

    fn sweeps(&mut self) -> Sweeps<'_, 'a> {
        let part = (&self.part as &dyn Any).downcast_ref().expect("only floats are swept");
        Sweeps { part, negative: self.negative, effort: &mut self.effort }
    }

    /// Solves the part of `states` by strategy iteration, from the labels that are known if it
    /// `is_swept`.
    fn improve(&mut self, states: &[u32], is_swept: bool) -> Result<(), Stop> {
        let Self { part, play, question, known, fold, .. } = self;
        play.policy.clear();
        play.policy.extend(states.iter().enumerate().map(|(place, &state)| {
            let swept = is_swept.then(|| known[(state >> *fold) as usize].label);
            part.labelled(place, swept.or(question.policy.map(|policy| policy[state as usize])))
        }));
        play.optimise(part, is_swept || question.policy.is_some(), &mut self.effort)?;
        // Of a doubled part only Max's moves are kept, and Min plays their mirrors.
        let odd = u32::from(part.is_doubled);
        let kept = || states.iter().enumerate().filter(|(_, state)| *state & odd == 0);
        for (place, &state) in kept() {
            known[(state >> *fold) as usize].rank = play.attractor.state_ranks[place];
        }
        let error = if N::IS_EXACT {
            self.check_growth()?;
            0.0
        } else {
            let pairs = play.values.as_chunks().0.iter().filter(|_| part.is_doubled);
            let skew = pairs.fold(0.0, |most, [a, b]| a.plus(b).float().abs().max(most));
            let inherited = part.inherited + 2.0 * skew;
            let own = self.proof.error(part, play, MAX_ERROR - inherited, &mut self.effort)?;
            (inherited + own).next_up()
        };
        for (place, &state) in kept() {
            let label = self.part.moves[self.play.policy[place]].label;
            let (value, rank) =
                (self.play.values[place].clone(), self.known[self.pair(state)].rank);
            self.record(state, value, error, rank, label);
        }
        Ok(())
    }

    fn drop_solved(&self, states: &mut Vec<u32>) {
        states.retain(|&state| self.marks[self.pair(state)] & SOLVED == 0);
    }

    fn record_found(&mut self, states: &[u32], found: Vec<Found>, error: f64) {
        for Found { state, value, label, rank } in found {
            self.record(states[state], N::from_float(value), error, rank, label);
        }
    }

    /// Records the states that the attractor reaches as wins for `chooser`, and leaves the others.
    fn record_wins(&mut self, states: &mut Vec<u32>, chooser: Chooser) {
        for (place, &state) in states.iter().enumerate() {
            let attractor = &self.play.attractor;
            if !attractor.reaches(place) {
                continue;
            }
            let each = if self.part.chooser(place) == chooser {
                attractor.soonest(&self.part, place)
            } else {
                self.part.moves_of(place).start
            };
            let (rank, label) = (attractor.state_ranks[place], self.part.moves[each].label);
            self.record(state, chooser.view(&N::one()), 0.0, rank, label);
        }
        self.drop_solved(states);
    }

    /// Records the part as a certain draw, if it is one.
    fn record_draw(&mut self, states: &[u32]) -> bool {
        let Some(policy) = sure::find_draw(&self.part) else { return false };
        for (&state, each) in states.iter().zip(policy) {
            self.record(state, N::zero(), 0.0, FAR, self.part.moves[each].label);
        }
        true
    }

    /// Fractions only grow on the way to the start, so what is left costs at least as much a state.
    fn check_growth(&mut self) -> Result<(), Stop> {
        let values = &self.play.values;
        if self.footprint.heap > MAX_HEAP || values.iter().any(|value| value.bits() > MAX_BITS) {
            return Err(Stop::GaveUp);
        }
        let terms: u64 = self.part.moves.iter().map(|each| u64::from(each.terms)).sum();
        self.effort.spend(terms * values[0].cost() / 4)?;
        self.effort.expect(self.effort.unsolved().saturating_mul(2 * values[0].cost()))
    }

    fn record(&mut self, state: u32, value: N, error: f64, rank: u32, label: u16) {
        let (zero, one) = (N::zero(), N::one());
        let value = if state & self.fold == 0 { value } else { zero.minus(&value) };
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
        self.footprint.heap += value.heap_bytes();
        let (pair, rank) = (self.pair(state), if rank == UNRANKED { FAR } else { rank });
        self.known[pair] = Known { value, error, rank, label, secured, is_open: false };
        self.marks[pair] |= SOLVED;
    }

    /// Makes the part of `states`, and tells whether it can have this shape.
    fn gather(&mut self, states: &[u32], shape: Shape) -> Result<bool, Stop> {
        let (fold, negative) = (self.fold, self.negative);
        let step = if shape == Shape::Doubled { 2 } else { 1 };
        for (place, &state) in states.iter().enumerate().step_by(step) {
            let known = &mut self.known[(state >> fold) as usize];
            // The lowest bit says which of the pair stands there.
            (known.rank, known.is_open) = ((place as u32) << 1 | state & fold, true);
        }
        // What an edge to a mirror adds to the place of its target, and to the number of its chance.
        let (aside, negated) = if shape == Shape::Doubled { (1, 0) } else { (0, negative) };
        let mut heap_bytes = 0;
        self.part.clear();
        self.part.is_doubled = shape == Shape::Doubled;
        for (&number, state) in states.iter().zip(0..) {
            self.expand(number)?;
            let Self { part, known, moves, may_draw, .. } = self;
            let (first, mut twists) = (part.moves.len(), 0);
            // Nothing here branches on what it loads, so the waits for memory overlap.
            let is_open = |edge: &Edge| known[(edge.target >> fold) as usize].is_open;
            part.edges.reserve(moves.edges.iter().map(|edge| usize::from(is_open(edge))).sum());
            for (label, edges) in moves.iter() {
                let start = part.edges.len() as u32;
                let (mut exit, mut rank, mut secured) = (N::zero(), UNRANKED, Secured::EVERYTHING);
                let (mut inherited, mut draws) = (part.inherited, false);
                let leaving = edges.iter().filter_map(|edge| {
                    let (next, odd) = (&known[(edge.target >> fold) as usize], edge.target & fold);
                    if next.is_open {
                        let twist = odd ^ next.rank & 1;
                        let target = (next.rank >> 1) + twist * aside;
                        part.edges.push(Edge { target, chance: edge.chance + twist * negated });
                        twists |= twist;
                        return None;
                    }
                    exit = exit.plus(&part.chances[edge.chance as usize]);
                    rank = rank.min(next.rank + 1);
                    secured = secured.both(next.secured.mirrored(odd == 1));
                    inherited = if next.error > inherited { next.error } else { inherited };
                    draws |= edge.target == DRAW;
                    Some((&part.chances[(edge.chance + odd * negative) as usize], &next.value))
                });
                let gain = N::dot(&N::zero(), leaving);
                part.inherited = inherited;
                *may_draw |= draws;
                heap_bytes += gain.heap_bytes() + exit.heap_bytes();
                let (terms, edges) = (edges.len() as u32, start..part.edges.len() as u32);
                part.moves.push(Move { state, label, edges, terms, exit, gain, rank, secured });
            }
            if twists == 1 && shape == Shape::Plain {
                return Ok(false);
            }
            part.states.push((moves.chooser, first..part.moves.len()));
            if state % 256 == 255 {
                check_edges(self.graph, self.part.edges.len())?;
                self.footprint.hold_part(self.part_bytes(shape, heap_bytes), &mut self.effort)?;
            }
        }
        if shape != Shape::Folded {
            self.part.finish();
        }
        Ok(true)
    }

    /// The memory of the part, with the buffers that solving it takes but for an elimination's.
    fn part_bytes(&self, shape: Shape, heap_bytes: usize) -> usize {
        let part = &self.part;
        match shape {
            Shape::Folded => part.bytes() + 72 * part.len() + 8 * part.moves.len(),
            Shape::Plain | Shape::Doubled => part.bytes_to_improve(heap_bytes),
        }
    }
}
