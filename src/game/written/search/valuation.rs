//! How a position's value follows from the values that its moves leave.

use super::movegen::Child;
use super::stack::Stack;
use crate::game::outcome::GameOutcome;
use crate::number::Ratio;

/// A value is a small number. Taking one twice changes nothing.
pub trait Valuation {
    /// Starts on a new position, while those before it wait.
    fn begin(&mut self, stack: &mut Stack);
    /// Takes the value of what a move leaves, and says whether the other moves still matter.
    fn take(&mut self, child: &Child<'_>, value: u32) -> bool;
    /// The position's value. It goes back to the position before.
    fn finish(&mut self, stack: &mut Stack) -> u32;
    /// Takes a condition that ends the game, unless that leaves the position without a value.
    fn end(&mut self, outcome: GameOutcome) -> bool;
    /// Forgets the positions that wait.
    fn abandon(&mut self);
    fn bytes(&self) -> usize;

    /// Takes a value without its move, if it is one after which no other move matters.
    fn is_settled_by(&mut self, _: u32) -> bool {
        false
    }
}

/// The outcomes by value. A player wants the opponent to have the least.
pub const OUTCOMES: [GameOutcome; 3] = [GameOutcome::Lose, GameOutcome::Draw, GameOutcome::Win];
const NO_MOVE: u32 = 3;

pub struct Outcomes {
    misere: bool,
    /// The least value that a move leaves, and that of each position that waits.
    least: u32,
    waiting: Vec<u8>,
}

impl Outcomes {
    pub fn new(misere: bool) -> Self {
        Self { misere, least: NO_MOVE, waiting: Vec::new() }
    }
}

impl Valuation for Outcomes {
    #[inline(always)]
    fn begin(&mut self, _: &mut Stack) {
        self.waiting.push(std::mem::replace(&mut self.least, NO_MOVE) as u8);
    }

    #[inline(always)]
    fn take(&mut self, _: &Child<'_>, value: u32) -> bool {
        !self.is_settled_by(value)
    }

    #[inline(always)]
    fn is_settled_by(&mut self, value: u32) -> bool {
        self.least = self.least.min(value);
        value == 0
    }

    #[inline(always)]
    fn finish(&mut self, _: &mut Stack) -> u32 {
        match std::mem::replace(&mut self.least, self.waiting.pop().unwrap_or_default().into()) {
            NO_MOVE => 2 * u32::from(self.misere),
            least => 2 - least,
        }
    }

    fn end(&mut self, outcome: GameOutcome) -> bool {
        self.least = OUTCOMES.iter().rev().take_while(|&&other| other != outcome).count() as u32;
        true
    }

    fn abandon(&mut self) {
        self.waiting = Vec::new();
    }

    fn bytes(&self) -> usize {
        self.waiting.len()
    }
}

/// Grundy values: the least that no move leaves, where a sum has the nim-sum of its parts.
#[derive(Default)]
pub struct Nimbers {
    /// What the moves leave, with this position's from `first` on.
    left: Vec<u32>,
    first: usize,
    sum: u32,
    is_left: Vec<bool>,
}

impl Valuation for Nimbers {
    #[inline(always)]
    fn begin(&mut self, stack: &mut Stack) {
        stack.push((self.left.len() - self.first) as i64);
        self.first = self.left.len();
    }

    #[inline(always)]
    fn take(&mut self, child: &Child<'_>, value: u32) -> bool {
        self.sum = if child.is_first { value } else { self.sum ^ value };
        if child.is_last {
            self.left.push(self.sum);
        }
        true
    }

    #[inline(always)]
    fn finish(&mut self, stack: &mut Stack) -> u32 {
        self.is_left.clear();
        self.is_left.resize(self.left.len() - self.first, false);
        for value in self.left.drain(self.first..) {
            if let Some(is_left) = self.is_left.get_mut(value as usize) {
                *is_left = true;
            }
        }
        self.first -= stack.pop() as usize;
        self.is_left.iter().take_while(|&&is_left| is_left).count() as u32
    }

    fn end(&mut self, outcome: GameOutcome) -> bool {
        outcome == GameOutcome::Lose
    }

    fn abandon(&mut self) {
        *self = Self::default();
    }

    fn bytes(&self) -> usize {
        4 * self.left.len()
    }
}

/// Scores: the most that a move gains, less the score that it leaves to the opponent.
///
/// An even value is a small whole score in zigzag code, and an odd one an index among the others.
#[derive(Default)]
pub struct Scores {
    others: Vec<Ratio>,
    best: Option<Ratio>,
}

impl Scores {
    #[inline(always)]
    pub fn of(&self, value: u32) -> Ratio {
        let half = i64::from(value >> 1);
        match value & 1 {
            0 => (half >> 1 ^ -(half & 1)).into(),
            _ => self.others[half as usize].clone(),
        }
    }

    #[inline(always)]
    fn value(&mut self, score: Ratio) -> u32 {
        if let Some(whole) = score.to_i64().filter(|whole| whole.unsigned_abs() < 1 << 29) {
            return ((whole << 1 ^ whole >> 63) << 1) as u32;
        }
        self.others.push(score);
        2 * self.others.len() as u32 - 1
    }
}

impl Valuation for Scores {
    fn begin(&mut self, stack: &mut Stack) {
        stack.push(self.best.take().map_or(-1, |best| self.value(best).into()));
    }

    #[inline(always)]
    fn take(&mut self, child: &Child<'_>, value: u32) -> bool {
        let score = child.gain() - self.of(value);
        if self.best.as_ref().is_none_or(|best| *best < score) {
            self.best = Some(score);
        }
        true
    }

    fn finish(&mut self, stack: &mut Stack) -> u32 {
        let before = u32::try_from(stack.pop()).ok().map(|value| self.of(value));
        let best = std::mem::replace(&mut self.best, before);
        self.value(best.unwrap_or_default())
    }

    fn end(&mut self, _: GameOutcome) -> bool {
        false
    }

    fn abandon(&mut self) {
        self.best = None;
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.others[..])
    }
}
