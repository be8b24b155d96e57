//! A chain whose moves add amounts to a total.

use dashu_base::BitTest;

use crate::budget::vec_bytes;
use crate::markov::chain::{Chain, Edge, NEVER};
use crate::markov::components::Classes;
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

/// Strongly connected parts, and by state the number of its own.
pub(super) struct Parts {
    pub(super) classes: Classes,
    pub(super) numbers: Vec<u32>,
}

impl Parts {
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
        let classes = Classes::of(self.chain.len(), self.states(), |state, list| {
            let kept = self.moves_of(state).filter(|(_, amount)| keeps(amount));
            list.extend(kept.map(|(edge, _)| edge.target));
        });
        let mut numbers = vec![0; self.chain.len()];
        for (part, number) in classes.iter().zip(0..) {
            part.iter().for_each(|&state| numbers[state as usize] = number);
        }
        Parts { classes, numbers }
    }

    /// Turns every move after which a run cannot end into one to [`NEVER`], and says whether there
    /// was any.
    pub(super) fn prune(&mut self) -> bool {
        let mut can_end = vec![false; self.chain.len()];
        for part in self.parts(|_| true).classes.iter() {
            let leads_on = |(edge, _): (&Edge, _)| can_end[edge.target as usize];
            let ends = part.iter().any(|&it| self.is_end(it) || self.moves_of(it).any(leads_on));
            part.iter().for_each(|&state| can_end[state as usize] = ends);
        }
        let doomed = self.chain.moves.iter_mut().filter(|edge| !can_end[edge.target as usize]);
        doomed.map(|edge| edge.target = NEVER).count() > 0
    }

    /// Johnson's reweighting: a move also pays the rise in `potential`. If that of each state which
    /// ends a run is its last amount, every total falls by the potential of the start.
    pub(super) fn reweigh(&mut self, potential: &[Ratio]) {
        for state in 0..self.chain.len() {
            for at in self.chain.span(state) {
                self.amounts[at] = match self.chain.moves[at].target {
                    NEVER => Ratio::ZERO,
                    target => &self.amounts[at] + &potential[target as usize] - &potential[state],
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
        let finer = known.clone().gcd(&number);
        if finer != *known && finer.big().denominator().bit_len() > LONGEST {
            return None;
        }
        *known = finer;
    }
    unit
}
