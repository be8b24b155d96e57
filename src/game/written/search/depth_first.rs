//! The search of a game without loops: depth first, on a stack of its own.

use super::memo::{KNOWN, Memo, OPEN, UNKNOWN};
use super::movegen::{MoveGen, Scan};
use super::stack::Stack;
use super::valuation::Valuation;
use crate::game::meter::{Meter, Stop};
use crate::game::written::ruleset::Ruleset;

/// The values that have been found, each in `BITS` bits.
pub struct DepthFirst<V, const BITS: u32> {
    pub valuation: V,
    memo: Memo<BITS>,
    movegen: MoveGen,
    key: Vec<u64>,
    stack: Stack,
}

impl<V: Valuation, const BITS: u32> DepthFirst<V, BITS> {
    pub fn new(ruleset: &Ruleset, valuation: V) -> Self {
        let (memo, movegen) = (Memo::new(ruleset.groups()), MoveGen::new(ruleset));
        Self { valuation, memo, movegen, key: Vec::new(), stack: Stack::default() }
    }

    pub fn bytes(&self) -> usize {
        self.memo.bytes() + self.stack.bytes() + self.valuation.bytes()
    }

    /// The value of a position. What was found on the way is kept, even if the search is stopped.
    pub fn value(
        &mut self,
        ruleset: &Ruleset,
        state: &[i64],
        meter: &mut Meter,
    ) -> Result<u32, Stop> {
        loop {
            if !self.memo.layout.pack(state, &mut self.key) {
                self.memo.repack(state);
                continue;
            }
            if let Some(value) = self.memo.get(&self.key).checked_sub(KNOWN) {
                return Ok(value);
            }
            let descended = self.descend(ruleset, state, meter);
            self.stack.clear();
            let stop = match descended {
                Ok(value) => return Ok(value),
                Err(stop) => stop,
            };
            self.valuation.abandon();
            let Stop::Unfit(wider) = stop else {
                let last = self.memo.layout.state(&self.key);
                self.memo.repack(state);
                return Err(meter
                    .overspent()
                    .map_or(stop, |it| ruleset.outgrown(it, state, &last)));
            };
            self.memo.repack(&wider);
        }
    }

    /// Takes up the position that waited for this one, if there is one.
    #[inline(always)]
    fn go_back(&mut self, ruleset: &Ruleset) -> bool {
        if self.stack.is_empty() {
            return false;
        }
        self.movegen.resume(ruleset, &mut self.stack);
        self.key.iter_mut().rev().for_each(|word| *word = self.stack.pop() as u64);
        true
    }

    #[inline(always)]
    fn enter(&mut self) {
        self.memo.add(&self.key, OPEN);
        self.valuation.begin(&mut self.stack);
        self.movegen.begin();
    }

    fn descend(&mut self, ruleset: &Ruleset, root: &[i64], meter: &mut Meter) -> Result<u32, Stop> {
        self.enter();
        loop {
            let Self { valuation, memo, movegen, key, stack } = self;
            let mut cell = KNOWN;
            let scan = movegen.scan(ruleset, &memo.layout, key, meter, |child| {
                cell = memo.get(child.key);
                cell >= KNOWN && valuation.take(&child, cell - KNOWN)
            })?;
            match (scan, cell) {
                (Scan::Paused, UNKNOWN) => {
                    key.iter().for_each(|&word| stack.push(word as i64));
                    movegen.suspend(ruleset, stack);
                    std::mem::swap(key, &mut movegen.child);
                    self.enter();
                    if let Err(limit) = meter.hold(self.memo.len(), self.bytes()) {
                        return Err(ruleset.outgrown(
                            limit,
                            root,
                            &self.memo.layout.state(&self.key),
                        ));
                    }
                    continue;
                }
                (Scan::Paused, OPEN) => return Err(Stop::Loop(memo.layout.state(&movegen.child))),
                (Scan::Ended(outcome), _) if !valuation.end(outcome) => {
                    return Err(ruleset.ends_outright(outcome, &memo.layout.state(key)));
                }
                _ => {}
            }
            loop {
                let value = self.valuation.finish(&mut self.stack);
                self.memo.set(&self.key, value + KNOWN);
                if !self.go_back(ruleset) {
                    return Ok(value);
                }
                if !self.valuation.is_settled_by(value) {
                    break;
                }
            }
        }
    }
}
