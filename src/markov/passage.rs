//! How many moves it takes to reach the goal: the mean, percentiles and each count's chance.

use std::cmp::Ordering;

use dashu_base::BitTest;
use dashu_int::UBig;

use super::chain::{Chain, Edge, GOAL};
use super::leap::{Leap, Squares, Tail};
use super::walk::{Outline, Precision, Process, Walk};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::number::{Arithmetic, EXACT_BITS, Enclosure, Percent, Quantity, Ratio, ScaledBounds};

const MARKS: [(u32, u32); 3] = [(50, 100), (90, 100), (99, 100)];
pub(super) const LIST_ENDS: (u32, u32) = (9999, 10_000);
/// A list is thinned if the mean is above the first, and cut off at the second.
const MEAN_LISTED: f64 = 1e5;
pub(super) const MOST_LISTED: usize = 1_000_000;
/// A list with longer fractions would take long to reduce, and megabytes to write.
pub(crate) const LISTED_BITS: usize = 2048;
/// The products of limbs for which a walk stays exact.
pub(super) const EXACT_WORK: u64 = 100_000_000;

/// What is wanted besides the mean and the usual percentiles.
#[derive(Clone, Copy, Default)]
pub(crate) struct Wanted<'a> {
    pub(crate) list: bool,
    pub(crate) within: Option<u64>,
    pub(crate) percents: &'a [Percent],
    /// Leaves the usual percentiles out, so that a mean needs no walk.
    pub(crate) skips_usual: bool,
}

impl Wanted<'_> {
    pub(crate) fn curve(within: Option<u64>) -> Self {
        Self { list: true, within, ..Self::default() }
    }

    /// The shares of the usual percentiles, and then of the others.
    pub(crate) fn marks(&self) -> Vec<Ratio> {
        let usual = MARKS.into_iter().map(|(above, below)| Ratio::new(above, below));
        usual.chain(self.percents.iter().map(|percent| percent.share().clone())).collect()
    }
}

#[derive(Clone, Default)]
pub(crate) struct Passage {
    pub(crate) mean: Option<Enclosure>,
    pub(crate) ever: Enclosure,
    pub(crate) most: Option<Ratio>,
    /// The least counts that reach 50%, 90% and 99%.
    pub(crate) percentiles: [Option<Ratio>; 3],
    /// The same for the other percentiles that were wanted.
    pub(crate) asked: Vec<Option<Ratio>>,
    pub(crate) within: Option<Enclosure>,
    /// Counts, each with its own chance and the chance up to it.
    pub(crate) list: Vec<(Ratio, Quantity, Quantity)>,
    /// Whether the list has every count up to its end.
    pub(crate) is_complete: bool,
}

impl Passage {
    /// For a goal that holds at the start, or else one that never will.
    pub(crate) fn decided(holds: bool, wanted: Wanted<'_>) -> Self {
        let mut passage = Self { is_complete: true, ..Self::default() };
        if holds {
            (passage.mean, passage.ever) = (Some(Enclosure::ZERO), Enclosure::ONE);
            passage.most = Some(Ratio::ZERO);
            passage.percentiles.fill(Some(Ratio::ZERO));
            passage.list.push((Ratio::ZERO, Ratio::ONE.into(), Ratio::ONE.into()));
        }
        passage.asked = vec![passage.most.clone(); wanted.percents.len()];
        passage.within = wanted.within.map(|_| passage.ever.clone());
        passage
    }

    /// By its place among the [marks](Wanted::marks).
    pub(super) fn percentile(&mut self, mark: usize) -> &mut Option<Ratio> {
        match mark.checked_sub(MARKS.len()) {
            Some(asked) => &mut self.asked[asked],
            None => &mut self.percentiles[mark],
        }
    }

    /// For one chance, above 0, on every move.
    pub(crate) fn geometric(chance: &Enclosure, budget: &Budget) -> Result<Self> {
        // Floats settle nearly every case: a percentile is taken only if it would be the same
        // after an error a thousand times theirs.
        let (low, high) = chance.exact().map_or_else(
            || chance.interval().to_f64_bounds(),
            |exact| (exact.to_f64(), exact.to_f64()),
        );
        let percentile = |(above, below): (u32, u32)| {
            let moves = |chance: f64| {
                libm::log(f64::from(below - above) / f64::from(below)) / libm::log1p(-chance)
            };
            let (least, most) =
                ((moves(high) * (1.0 - 1e-12)).ceil(), (moves(low) * (1.0 + 1e-12)).ceil());
            if low > 0.995 {
                Some(Ratio::ONE)
            } else {
                (least == most && most < 1e15).then(|| (most as u64).into())
            }
        };
        let percentiles = MARKS.map(percentile);
        if percentiles.iter().all(Option::is_some) {
            let (mean, most) =
                (Some(Enclosure::ONE.over(chance)), chance.is_one().then_some(Ratio::ONE));
            return Ok(Self { mean, ever: Enclosure::ONE, most, percentiles, ..Self::default() });
        }
        let mut chain = Chain::default();
        for (target, chance) in [(GOAL, chance), (0, &Enclosure::ONE.minus(chance))] {
            chain.moves.push(Edge { target, chance: chain.chances.number(chance) });
        }
        chain.end_state();
        chain.passage(Wanted::default(), budget)
    }
}

impl Chain {
    pub(crate) fn passage(mut self, wanted: Wanted<'_>, budget: &Budget) -> Result<Passage> {
        let reachability = self.prune();
        if reachability.longest == Some(0) {
            return Ok(Passage::decided(false, wanted));
        }
        let flow = self.flow(budget)?;
        let ever = (!reachability.is_sure[0]).then(|| flow.arrived.within_unit());
        let marks = wanted.marks();
        let bounds = ever.as_ref().unwrap_or(&Enclosure::ONE);
        let order = |mark: &Ratio| match ever {
            Some(_) if *mark == Ratio::ONE => Some(Ordering::Less),
            _ => bounds.order(&Enclosure::of(mark)),
        };
        let mut reach: Vec<_> = marks.iter().map(order).collect();
        if reach.contains(&None)
            && let Some(exact) = self.exact_arrival(&reachability.is_sure, budget)?
        {
            reach = marks.iter().map(|mark| Some(exact.cmp(mark))).collect();
        }
        let outline =
            Outline { moves: flow.visits, ever, longest: reachability.longest, even: None };
        // A second limb only narrows the bounds, so a long walk does without.
        let (moves, mean) = (self.moves.len() as f64, outline.moves.roughly());
        let is_long = moves >= 1e6 || moves * mean > 2e7 && self.len() as f64 * mean < 1e8;
        follow(&self, &outline, reach, wanted, 2 - usize::from(is_long), budget)
    }
}

pub(crate) fn too_long() -> Error {
    Error::limit("following every roll up to the goal would pass the limit on work")
        .cure_or_raise("choose a nearer goal, with fewer items or coarser amounts", "max_work")
}

/// The length of the whole part of a mean.
fn bits(mean: &Enclosure) -> usize {
    mean.exact().map_or_else(|| mean.roughly().log2().min(1e6) as usize, |mean| mean.floor().bits())
}

/// The gap between the counts of a list, if that is thinned.
pub(crate) fn stride(mean: &Enclosure) -> Option<UBig> {
    (mean.roughly() > MEAN_LISTED).then(|| UBig::ONE << (bits(mean) - 7))
}

/// Walks with ever more precision, until bounds decide every percentile. `reach` compares the
/// chance of ever arriving with each mark, and a percentile is missing where it cannot.
pub(super) fn follow(
    process: &dyn Process,
    outline: &Outline,
    reach: Vec<Option<Ordering>>,
    wanted: Wanted<'_>,
    least_limbs: usize,
    budget: &Budget,
) -> Result<Passage> {
    const MOST_LIMBS: usize = 16;
    let is_sure = outline.ever.is_none();
    let longest = outline.longest.map(Ratio::from);
    let mut known = Passage {
        mean: is_sure.then(|| outline.moves.clone()),
        ever: outline.ever.clone().unwrap_or(Enclosure::ONE),
        most: longest.clone().filter(|_| is_sure),
        asked: vec![None; wanted.percents.len()],
        ..Passage::default()
    };
    known.within = match wanted.within {
        Some(0) => Some(Enclosure::ZERO),
        Some(within) if outline.longest.is_some_and(|longest| longest <= within) => {
            Some(known.ever.clone())
        }
        _ => None,
    };
    let mut marks = Vec::new();
    for (place, (mark, reach)) in wanted.marks().into_iter().zip(reach).enumerate() {
        match reach {
            _ if wanted.skips_usual && place < MARKS.len() => {}
            _ if outline.even.is_some() && mark == Ratio::new(1, 2) => {
                *known.percentile(place) = outline.even.map(Ratio::from);
            }
            Some(Ordering::Greater) => marks.push((mark, place)),
            Some(Ordering::Less) | None => {}
            // It takes every run that succeeds to reach this mark.
            Some(Ordering::Equal) => *known.percentile(place) = longest.clone(),
        }
    }
    marks.sort_unstable();
    let finest = marks.iter().map(|mark| mark.0.bits()).fold(7, usize::max);
    // Telling move n from the next takes an error well below 1 / n, after n roundings.
    let bits = bits(&outline.moves);
    let limbs = least_limbs.max((2 * bits + 17 + finest).div_ceil(64));
    if limbs > MOST_LIMBS {
        let any_chance = Enclosure::ZERO.interval().up_to(Enclosure::ONE.interval());
        return Ok(Passage { within: wanted.within.map(|_| any_chance.into()), ..known });
    }
    // So long a wait is leapt, and a tail's bounds must bear the roundings of every state.
    let limbs = if bits > 32 { limbs.max((2 * bits + 49 + finest).div_ceil(64)) } else { limbs };
    let first_work = if wanted.list || wanted.within.is_some() { EXACT_WORK } else { 0 };
    for (round, (exact_bits, exact_work, limbs)) in (0..).zip([
        (EXACT_BITS, first_work, limbs),
        (EXACT_BITS, EXACT_WORK, 2 * limbs),
        (usize::MAX, u64::MAX, 4 * limbs),
    ]) {
        let walk = Walk::new(process, Precision { exact_bits, exact_work, limbs });
        let within = wanted.within.filter(|_| known.within.is_none());
        let stride = stride(&outline.moves);
        let found = Passage { is_complete: stride.is_none(), ..known.clone() };
        let (marks, is_listing) = (&marks[..], wanted.list);
        let mut search = Search {
            outline,
            marks,
            within,
            is_listing,
            may_round: round == 0,
            stride,
            found,
            budget,
        };
        if search.run(walk)? {
            return Ok(search.found);
        }
    }
    Err(Error::limit("a percentile lies too near its mark for bounds to decide it")
        .cure("use chances with fewer digits"))
}

struct Search<'a> {
    outline: &'a Outline,
    /// What is still to be found. The marks ascend, and each has its place.
    marks: &'a [(Ratio, usize)],
    within: Option<u64>,
    is_listing: bool,
    /// Whether the walk may go over to bounds once the list has no use for its fractions. A count
    /// that cannot be is listed as exactly 0, so that holds only while the counts have no gaps.
    may_round: bool,
    /// The gap between the counts of a thinned list.
    stride: Option<UBig>,
    found: Passage,
    budget: &'a Budget,
}

impl Search<'_> {
    fn is_done(&self) -> bool {
        self.marks.is_empty() && self.within.is_none() && !self.is_listing
    }

    /// Whether the walk was fine enough.
    fn run(&mut self, mut walk: Walk<'_>) -> Result<bool> {
        let (mut reported, mut next_look) = (0, 8);
        while !self.is_done() {
            if walk.work > self.budget.affords(1) {
                return Err(too_long());
            }
            if walk.work > reported + 1_000_000 {
                reported = walk.work;
                self.budget.report("following the rolls", walk.moves, None)?;
            }
            if walk.is_exact() && walk.has_arrived() {
                self.may_round &= !walk.last().1.is_zero();
                let is_beyond = |within| within > EXACT_BITS as u64;
                if self.may_round
                    && walk.one.bit_len() > LISTED_BITS
                    && self.within.is_none_or(is_beyond)
                {
                    walk.round();
                }
            }
            let may_leap = walk.moves >= next_look
                && !walk.is_exact()
                && (self.stride.is_some() || !self.is_listing);
            let before = may_leap.then(|| (walk.masses.clone(), walk.deficit()));
            walk.step();
            if !self.note(&walk) {
                return Ok(false);
            }
            let Some((masses, deficit)) = before.filter(|_| !self.is_done()) else { continue };
            next_look = walk.moves + walk.moves / 4;
            let tail =
                self.outline.ever.is_none().then(|| Tail::new(&walk, &masses, &deficit)).flatten();
            if let Some(mut tail) = tail
                && self.leap(&mut tail, &walk)?
            {
                return Ok(true);
            }
            let moves = 10.0 * self.outline.moves.roughly();
            let cost = Squares::cost(&walk, moves);
            if cost < 8.0 * walk.work as f64 && cost < walk.work as f64 / walk.moves as f64 * moves
            {
                return self.leap(&mut Squares::new(&walk), &walk);
            }
        }
        Ok(walk.deficit() << 32 < walk.one)
    }

    /// Takes what it needs from the walk's last move, unless the bounds are too far apart.
    fn note(&mut self, walk: &Walk<'_>) -> bool {
        let (arrived, one) = (walk.arrived(), &walk.one);
        while let [(mark, place), rest @ ..] = self.marks {
            match arrived.reaches(one, mark) {
                None => return false,
                Some(false) => break,
                Some(true) => *self.found.percentile(*place) = Some(walk.moves.into()),
            }
            self.marks = rest;
        }
        if self.within.take_if(|within| *within == walk.moves).is_some() {
            self.found.within = Some(arrived.enclosure(one, EXACT_BITS));
        } else if self.within.take_if(|_| !walk.is_exact() && &walk.live << 60 < *one).is_some() {
            self.found.within = Some(walk.later().enclosure(one, 0));
        }
        if self.is_listing {
            let is_last =
                walk.ended().reaches(one, &Ratio::new(LIST_ENDS.0, LIST_ENDS.1)) == Some(true);
            let is_on = |stride: &UBig| (UBig::from(walk.moves - 1) % stride).is_zero();
            if is_last || self.stride.as_ref().is_none_or(is_on) {
                let listed = |chance: &ScaledBounds| chance.enclosure(one, LISTED_BITS).into();
                let is_sure = self.found.most == Some(walk.moves.into());
                let by = if is_sure { Ratio::ONE.into() } else { listed(&arrived) };
                self.found.list.push((walk.moves.into(), listed(&walk.last()), by));
            }
            let is_full = self.found.list.len() == MOST_LISTED;
            self.found.is_complete &= is_last || !is_full;
            self.is_listing = !is_last && !is_full;
        }
        true
    }

    /// Finds all that is left, unless the leap's bounds are too far apart.
    fn leap(&mut self, leap: &mut dyn Leap, walk: &Walk<'_>) -> Result<bool> {
        let one = &walk.one;
        let mut arrived = |moves: &UBig| leap.arrived(moves, self.budget);
        let mut short = UBig::from(walk.moves);
        for (mark, place) in self.marks {
            // Gaps are powers of two, which `Squares` crosses in one product.
            let (mut gap, mut is_passed) = (UBig::ONE, false);
            while !gap.is_zero() {
                let Some(reaches) = arrived(&(&short + &gap))?.reaches(one, mark) else {
                    return Ok(false);
                };
                is_passed |= reaches;
                if !reaches {
                    short += &gap;
                }
                gap = if is_passed { gap >> 1 } else { gap << 1 };
            }
            *self.found.percentile(*place) = Some(Ratio::from_integer(&short + 1u8));
        }
        if let Some(within) = self.within {
            self.found.within = Some(arrived(&within.into())?.enclosure(one, 0));
        }
        if let Some(stride) = self.stride.as_ref().filter(|_| self.is_listing) {
            let end =
                self.found.ever.roughly() - 1.0 + f64::from(LIST_ENDS.0) / f64::from(LIST_ENDS.1);
            let mut moves = (UBig::from(walk.moves - 1) / stride + 1u8) * stride;
            while self.found.list.last().is_none_or(|last| last.2.low() < end)
                && self.found.list.len() < MOST_LISTED / 100
            {
                let (before, next) = (arrived(&moves)?.enclosure(one, 0), &moves + 1u8);
                let after = arrived(&next)?.enclosure(one, 0);
                let chance = after.minus(&before).within_unit();
                self.found.list.push((Ratio::from_integer(next), chance.into(), after.into()));
                moves += stride;
            }
        }
        Ok(true)
    }
}
