//! The search of a game with loops: every position that can be reached, and then backwards.

use super::memo::{KNOWN, Memo};
use super::movegen::{MoveGen, Scan};
use crate::game::meter::{Limit, Meter, Stop};
use crate::game::outcome::GameOutcome;
use crate::game::retrograde::Graph;
use crate::game::written::ruleset::Ruleset;

/// The positions that have been met, by number, and the moves of the first of them.
pub struct Explored {
    pub graph: Graph,
    numbers: Memo<32>,
    keys: Vec<u64>,
    movegen: MoveGen,
    pub misere: bool,
}

impl Explored {
    pub fn new(ruleset: &Ruleset, misere: bool) -> Self {
        let (numbers, movegen) = (Memo::new(ruleset.groups()), MoveGen::new(ruleset));
        Self { graph: Graph::default(), numbers, keys: Vec::new(), movegen, misere }
    }

    pub fn bytes(&self) -> usize {
        self.graph.bytes() + self.numbers.bytes() + 8 * self.keys.len()
    }

    /// The number of a position, which is given one if it is new.
    pub fn number(&mut self, state: &[i64]) -> usize {
        let mut key = Vec::new();
        while !self.numbers.layout.pack(state, &mut key) {
            self.repack(state);
        }
        self.number_of_key(&key) as usize
    }

    fn number_of_key(&mut self, key: &[u64]) -> u32 {
        self.numbers.get(key).checked_sub(KNOWN).unwrap_or_else(|| {
            let number = self.numbers.len() as u32;
            self.numbers.add(key, number + KNOWN);
            self.keys.extend(key);
            number
        })
    }

    fn repack(&mut self, state: &[i64]) {
        self.numbers.repack(state);
        let words = self.numbers.layout.words;
        self.keys.resize(words * self.numbers.len(), 0);
        self.numbers.for_each(|key, cell| {
            self.keys[words * (cell - KNOWN) as usize..][..words].copy_from_slice(key);
        });
    }

    fn state(&self, number: usize) -> Vec<i64> {
        self.numbers.layout.state(&self.keys[number * self.numbers.layout.words..])
    }

    fn outgrown(&self, ruleset: &Ruleset, limit: Limit) -> Stop {
        ruleset.outgrown(limit, &self.state(0), &self.state(self.numbers.len() - 1))
    }

    /// Finds the moves of every position that has a number, or gets one thereby.
    pub fn explore(&mut self, ruleset: &Ruleset, meter: &mut Meter) -> Result<(), Stop> {
        let (mut children, mut moves) = (Vec::new(), Vec::new());
        while self.graph.len() < self.numbers.len() {
            let (layout, number) = (&self.numbers.layout, self.graph.len());
            let (words, key) = (layout.words, &self.keys[number * layout.words..][..layout.words]);
            children.clear();
            self.movegen.begin();
            let scan = self.movegen.scan(ruleset, layout, key, meter, |child| {
                children.extend(child.key);
                child.is_last
            });
            let outcome = match scan {
                Ok(Scan::Ended(outcome)) => outcome,
                Ok(Scan::Done) => GameOutcome::lose_if(!self.misere),
                Ok(Scan::Paused) => return Err(ruleset.loops_and_splits()),
                Err(Stop::Unfit(state)) => {
                    self.repack(&state);
                    continue;
                }
                Err(stop) => {
                    return Err(meter.overspent().map_or(stop, |it| self.outgrown(ruleset, it)));
                }
            };
            moves.clear();
            moves.extend(children.chunks(words).map(|key| self.number_of_key(key)));
            self.graph.add(&moves, outcome);
            meter
                .hold(self.numbers.len(), self.bytes())
                .map_err(|it| self.outgrown(ruleset, it))?;
        }
        Ok(())
    }
}
