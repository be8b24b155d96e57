//! The moves from a packed position: by the game's integer code, or by its referee where that
//! code gives up.

use super::layout::{Layout, Unpacked};
use super::stack::Stack;
use crate::formula::{Exit, MAX_WHOLE, Machine, Register};
use crate::game::meter::{Meter, Stop};
use crate::game::outcome::GameOutcome;
use crate::game::written::program::{MoveSite, Site};
use crate::game::written::ruleset::Ruleset;
use crate::number::Ratio;

/// The instructions that one position may take before it comes to a move that is new.
const FUEL: u64 = 1_000_000_000;
/// What packing a position and looking it up cost, in instructions.
const LOOK_UP: i64 = 6;
/// On the stack, in place of a site, for a position that the referee has.
const REFEREED: i64 = -1;

/// A position that a move leaves. A move with `into` leaves several.
pub struct Child<'a> {
    pub key: &'a [u64],
    pub is_first: bool,
    pub is_last: bool,
    gain: Gain<'a>,
}

enum Gain<'a> {
    Registers(&'a Machine, &'a [Register; 2]),
    Exact(&'a Ratio),
}

impl Child<'_> {
    #[inline(always)]
    pub fn gain(&self) -> Ratio {
        match self.gain {
            Gain::Registers(machine, &[top, bottom]) if machine[bottom] == 1 => machine[top].into(),
            Gain::Registers(machine, &[top, bottom]) => Ratio::new(machine[top], machine[bottom]),
            Gain::Exact(gain) => gain.clone(),
        }
    }
}

/// How far a position's moves were gone through.
pub enum Scan {
    /// A condition ends the game there.
    Ended(GameOutcome),
    Done,
    /// The visitor stopped at [`MoveGen::child`].
    Paused,
}

pub struct MoveGen {
    machine: Machine,
    /// What its variables hold between scans.
    unpacked: Unpacked,
    pub child: Vec<u64>,
    /// The instruction to go on from, unless the referee has the position.
    next: usize,
    /// The site that it paused at, or [`REFEREED`].
    site: i64,
    /// The referee's path to the move that it paused at.
    path: Vec<i64>,
}

impl MoveGen {
    pub fn new(ruleset: &Ruleset) -> Self {
        let machine = Machine::new(&ruleset.program.code);
        Self { machine, unpacked: None, child: Vec::new(), next: 0, site: 0, path: Vec::new() }
    }

    /// Makes the next scan start at a position's first move.
    #[inline(always)]
    pub fn begin(&mut self) {
        (self.next, self.site) = (0, 0);
    }

    /// Saves where it paused.
    #[inline(always)]
    pub fn suspend(&self, ruleset: &Ruleset, stack: &mut Stack) {
        match ruleset.program.sites.get(self.site as usize) {
            Some(Site::Move(move_site)) => {
                move_site.live.clone().for_each(|register| stack.push(self.machine[register]));
            }
            _ => {
                self.path.iter().rev().for_each(|&choice| stack.push(choice));
                stack.push(self.path.len() as i64);
            }
        }
        stack.push(self.site);
    }

    /// Makes the next scan start at the move at which one paused.
    #[inline(always)]
    pub fn resume(&mut self, ruleset: &Ruleset, stack: &mut Stack) {
        self.site = stack.pop();
        match ruleset.program.sites.get(self.site as usize) {
            Some(Site::Move(move_site)) => {
                move_site.live.clone().rev().for_each(|live| self.machine[live] = stack.pop());
                self.next = move_site.again;
            }
            _ => self.path = (0..stack.pop()).map(|_| stack.pop()).collect(),
        }
    }

    /// Visits what each move leaves, for as long as `visit` says to go on. It may visit a move twice.
    #[inline(always)]
    pub fn scan(
        &mut self,
        ruleset: &Ruleset,
        layout: &Layout,
        key: &[u64],
        meter: &mut Meter,
        mut visit: impl FnMut(Child<'_>) -> bool,
    ) -> Result<Scan, Stop> {
        if self.site != REFEREED {
            layout.unpack_over(&mut self.unpacked, key, self.machine.variables());
            self.child.resize(key.len(), 0);
            let tank = FUEL.min(meter.left()) as i64;
            let mut fuel = tank;
            let scan = self.run(ruleset, layout, key, &mut fuel, &mut visit);
            self.machine.undo();
            meter.spend((tank - fuel + 4 * LOOK_UP) as u64 + layout.fields.len() as u64)?;
            if let Some(scan) = scan? {
                return Ok(scan);
            }
            self.site = REFEREED;
            self.path.clear();
        }
        self.referee(ruleset, layout, key, meter, &mut visit)
    }

    /// Gives `None` if the code gives up.
    #[inline(always)]
    fn run(
        &mut self,
        ruleset: &Ruleset,
        layout: &Layout,
        key: &[u64],
        fuel: &mut i64,
        visit: &mut impl FnMut(Child<'_>) -> bool,
    ) -> Result<Option<Scan>, Stop> {
        let Self { machine, child, .. } = self;
        let (program, mut next) = (&ruleset.program, self.next);
        loop {
            let site = match machine.run(&program.code, &mut next, fuel) {
                Exit::Yield(site) => site,
                Exit::GaveUp => return Ok(None),
                Exit::OutOfFuel => {
                    return Err(ruleset
                        .too_many_moves(program.rule_at(next), &layout.state(key))
                        .into());
                }
            };
            let move_site = match &program.sites[site] {
                Site::Move(move_site) => move_site,
                Site::Ended(outcome) => return Ok(Some(Scan::Ended(*outcome))),
                Site::Done => return Ok(Some(Scan::Done)),
            };
            *fuel -= LOOK_UP;
            let mut part = 0;
            while let Some(changes) = move_site.parts.get(part) {
                if !changed(machine, changes, layout, key, child) {
                    return unfit(machine, move_site, part, layout, key).map_or(Ok(None), Err);
                }
                part += 1;
                let (is_first, is_last) = (part == 1, part == move_site.parts.len());
                let gain = Gain::Registers(machine, &move_site.gain);
                if !visit(Child { key: child, is_first, is_last, gain }) {
                    self.site = site as i64;
                    return Ok(Some(Scan::Paused));
                }
            }
            machine.undo();
        }
    }

    #[cold]
    fn referee(
        &mut self,
        ruleset: &Ruleset,
        layout: &Layout,
        key: &[u64],
        meter: &mut Meter,
        visit: &mut dyn FnMut(Child<'_>) -> bool,
    ) -> Result<Scan, Stop> {
        let (state, from) = (layout.state(key), std::mem::take(&mut self.path));
        if let Some((outcome, _)) = ruleset.ending(&state)? {
            return Ok(Scan::Ended(outcome));
        }
        let is_done = ruleset.each_move(&state, &from, meter, &mut |legal, _| {
            for (part, state) in legal.states.iter().enumerate() {
                if !layout.pack(state, &mut self.child) {
                    return Err(Stop::Unfit(state.clone()));
                }
                let (is_first, is_last) = (part == 0, part + 1 == legal.states.len());
                let gain = Gain::Exact(&legal.gain);
                if !visit(Child { key: &self.child, is_first, is_last, gain }) {
                    self.path = legal.path.to_vec();
                    return Ok(false);
                }
            }
            Ok(true)
        })?;
        Ok(if is_done { Scan::Done } else { Scan::Paused })
    }
}

/// Makes `child` of `key`, with what the code stored and then `changes`. Says whether they fit.
#[inline(always)]
fn changed(
    machine: &Machine,
    changes: &[(Register, Register)],
    layout: &Layout,
    key: &[u64],
    child: &mut [u64],
) -> bool {
    let stored = machine.stored().map(|slot| (slot, slot));
    if let ([word], [child]) = (key, &mut *child) {
        let put = |word, (slot, value): (Register, Register)| {
            layout.fields[usize::from(slot)].put(word, machine[value])
        };
        let word = { stored }.try_fold(*word, put);
        let word = word.and_then(|word| changes.iter().copied().try_fold(word, put));
        return word.map(|word| *child = word).is_some();
    }
    child.copy_from_slice(key);
    let mut all = stored.chain(changes.iter().copied());
    all.all(|(slot, value)| layout.put(child, slot.into(), machine[value]))
}

/// What asks for a wider layout, unless a number is past all limits. The referee then says which.
#[cold]
fn unfit(
    machine: &Machine,
    move_site: &MoveSite,
    part: usize,
    layout: &Layout,
    key: &[u64],
) -> Option<Stop> {
    let mut state = layout.state(key);
    machine.stored().for_each(|slot| state[usize::from(slot)] = machine[slot]);
    let stored = state.clone();
    move_site.parts[part]
        .iter()
        .for_each(|&(slot, value)| state[usize::from(slot)] = machine[value]);
    let state = if layout.pack(&state, &mut Vec::new()) { stored } else { state };
    state.iter().all(|value| value.unsigned_abs() <= MAX_WHOLE as u64).then_some(Stop::Unfit(state))
}
