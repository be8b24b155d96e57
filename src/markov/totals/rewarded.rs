//! A chain whose moves add amounts to a total.

use std::convert::Infallible;

use dashu_base::{BitTest, Gcd};
use dashu_int::UBig;

use crate::budget::vec_bytes;
use crate::markov::chain::{Chain, Edge, NEVER};
use crate::markov::components::Components;
use crate::number::Ratio;

/// A run starts in state 0. Its total is the sum of its moves' amounts and of its last state's.
pub(crate) struct Rewarded {
    /// Every move leads to a state.
    pub(crate) chain: Chain,
    /// By move.
    pub(crate) amounts: Vec<Ratio>,
    /// By state.
    pub(crate) last: Vec<Ratio>,
    /// How many moves a run has. Without a number it ends in the first state that has none.
    pub(crate) moves: Option<u64>,
}

/// Strongly connected parts, each after all that it leads to.
#[derive(Default)]
pub(super) struct Parts {
    states: Vec<u32>,
    ends: Vec<u32>,
    /// By state.
    pub(super) numbers: Vec<u32>,
}

impl Parts {
    /// Ascending.
    pub(super) fn states(&self, part: u32) -> &[u32] {
        let start = part.checked_sub(1).map_or(0, |before| self.ends[before as usize]);
        &self.states[start as usize..self.ends[part as usize] as usize]
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &[u32]> {
        (0..self.ends.len() as u32).map(|part| self.states(part))
    }

    pub(super) fn are_together(&self, a: u32, b: u32) -> bool {
        self.numbers[a as usize] == self.numbers[b as usize]
    }
}

impl Rewarded {
    pub(super) fn states(&self) -> std::ops::Range<u32> {
        0..self.chain.len() as u32
    }

    pub(super) fn bytes(&self) -> usize {
        self.chain.bytes() + vec_bytes(&self.amounts) + vec_bytes(&self.last)
    }

    pub(super) fn is_end(&self, state: u32) -> bool {
        self.chain.span(state as usize).is_empty()
    }

    /// Those too after which a run cannot end.
    pub(super) fn all_moves(&self, state: u32) -> impl Iterator<Item = (&Edge, &Ratio)> + Clone {
        let span = self.chain.span(state as usize);
        self.chain.moves[span.clone()].iter().zip(&self.amounts[span])
    }

    pub(super) fn moves_of(&self, state: u32) -> impl Iterator<Item = (&Edge, &Ratio)> + Clone {
        self.all_moves(state).filter(|(edge, _)| edge.target != NEVER)
    }

    /// Those of the graph of the moves whose amounts it `keeps`.
    pub(super) fn parts(&self, keeps: fn(&Ratio) -> bool) -> Parts {
        let (mut search, mut parts) = (Components::default(), Parts::default());
        search.reset(self.chain.len());
        parts.numbers.resize(self.chain.len(), 0);
        let successors = |state, list: &mut Vec<u32>| {
            let kept = self.moves_of(state).filter(|(_, amount)| keeps(amount));
            list.extend(kept.map(|(edge, _)| edge.target));
            Ok::<(), Infallible>(())
        };
        for root in self.states() {
            while let Ok(Some(part)) = search.next(root, successors) {
                let (start, number) = (parts.states.len(), parts.ends.len() as u32);
                part.iter().for_each(|&state| parts.numbers[state as usize] = number);
                parts.states.extend(part);
                parts.states[start..].sort_unstable();
                parts.ends.push(parts.states.len() as u32);
            }
        }
        parts
    }

    /// Turns every move after which a run cannot end into one to [`NEVER`], and says whether there
    /// was any.
    pub(super) fn prune(&mut self) -> bool {
        let mut can_end = vec![false; self.chain.len()];
        for part in self.parts(|_| true).iter() {
            let leads_on = |(edge, _): (&Edge, _)| can_end[edge.target as usize];
            let ends = part.iter().any(|&it| self.is_end(it) || self.moves_of(it).any(leads_on));
            part.iter().for_each(|&state| can_end[state as usize] = ends);
        }
        let doomed = self.chain.moves.iter_mut().filter(|edge| !can_end[edge.target as usize]);
        doomed.map(|edge| edge.target = NEVER).count() > 0
    }

    /// Moves what each state is `worth` into the amounts: a move also pays what it gains in worth.
    /// If the states that end a run are worth their last amounts, every total falls by the worth of
    /// the start.
    pub(super) fn reweigh(&mut self, worth: &[Ratio]) {
        for state in 0..self.chain.len() {
            for at in self.chain.span(state) {
                self.amounts[at] = match self.chain.moves[at].target {
                    NEVER => Ratio::ZERO,
                    target => &self.amounts[at] + &worth[target as usize] - &worth[state],
                };
            }
        }
        self.last.fill(Ratio::ZERO);
    }

    /// A number that all totals differ by multiples of, and one such total, unless the number is
    /// too fine to be of use.
    pub(super) fn lattice(&self) -> Option<Lattice> {
        let Some(moves) = self.moves else {
            return Some(Lattice {
                origin: Ratio::ZERO,
                unit: unit(self.amounts.iter().cloned())?,
            });
        };
        let (amount, last) = (self.amounts.first()?, &self.last[0]);
        let gaps = self.amounts.iter().map(|it| it - amount);
        let unit = unit(gaps.chain(self.last.iter().map(|it| it - last)))?;
        Some(Lattice { origin: amount * Ratio::from(moves) + last, unit })
    }
}

/// The numbers `origin + k * unit`.
#[derive(Clone)]
pub(super) struct Lattice {
    pub(super) origin: Ratio,
    pub(super) unit: Ratio,
}

impl Lattice {
    /// The greatest that is not above a number.
    pub(super) fn floor(&self, number: &Ratio) -> Ratio {
        ((number - &self.origin) / &self.unit).floor() * &self.unit + &self.origin
    }
}

/// The greatest number of which all are multiples, unless all are 0 or it is very long.
pub(crate) fn unit(numbers: impl Iterator<Item = Ratio>) -> Option<Ratio> {
    const LONGEST: usize = 4096;
    let mut unit: Option<Ratio> = None;
    for number in numbers.filter(|number| !number.is_zero()) {
        let known = unit.get_or_insert_with(|| number.abs());
        if !(&number / &*known).is_integer() {
            let (a, b) = (known.big(), number.big());
            let below: UBig =
                a.denominator() / a.denominator().gcd(b.denominator()) * b.denominator();
            if below.bit_len() > LONGEST {
                return None;
            }
            *known = Ratio::from_parts(a.numerator().gcd(b.numerator()), below);
        }
    }
    unit
}
