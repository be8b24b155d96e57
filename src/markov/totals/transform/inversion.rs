//! Lays one grid over all likely totals, and finer ones where a percentile needs them.

use std::array::from_fn;

use super::balls::LANES;
use super::generating::{Generating, Points};
use super::grid::{BLUR, DAMPED_PART, Grid, GridSpec, OUTSIDE};
use crate::budget::Budget;
use crate::error::Error;
use crate::markov::effort::{Effort, Stop, unless_given_up};
use crate::markov::totals::found::{Asked, Extent, Found, Listed, MOST_LISTED, ranges, unlisted};
use crate::markov::totals::links::Links;
use crate::markov::totals::moments::Moments;
use crate::markov::totals::rewarded::{Lattice, Rewarded};
use crate::markov::totals::summary::Outline;
use crate::number::{Arithmetic, Enclosure, Interval, Quantity, Ratio};

/// How far apart a percentile's bounds may be, and those of the end of the list.
const TOLERANCE: f64 = 0.005;
const LOOSE: f64 = 0.1;
/// The steps that a grid may take if it is only better than is needed.
const RATION: u64 = 400_000_000;
/// For a grid that is not sharp.
const FEWEST_CELLS: usize = 1 << 10;
const MOST_CELLS: usize = 1 << 22;
/// Each grid is at most so much finer than the bounds that it improves.
const ZOOM: f64 = 5000.0;
/// About how many cells lie between the bounds of a percentile.
const CELLS_BETWEEN: f64 = (2 * BLUR + 4) as f64;

pub(in crate::markov::totals) struct Inversion<'a> {
    generating: Generating<'a>,
    outline: &'a Outline,
    budget: &'a Budget,
    /// What the chain's totals count from. All else here is in those.
    base: Ratio,
    lattice: Option<Lattice>,
    sd: f64,
    /// The totals outside which next to no run ends, and the mean amount of a move.
    window: ([Ratio; 2], Ratio),
    /// A number that no total is below, and an amount that none is below, if there are such.
    floor: Option<(Ratio, Ratio)>,
    grids: Vec<Grid>,
}

fn exactly(float: f64) -> Result<Ratio, Stop> {
    Ratio::try_from(float).map_err(|_| Stop::Failed(beyond_floats()))
}

fn beyond_floats() -> Error {
    Error::limit("these totals are too many to list, and too far apart for a grid to bound them")
        .cure("ask for fewer rolls or a nearer goal, or count in other units")
}

fn quantity([low, high]: [f64; 2]) -> Quantity {
    Quantity::between(low.min(high), high)
}

impl<'a> Inversion<'a> {
    /// For a chain whose totals differ. `moments` are those of the total less `base`.
    pub(in crate::markov::totals) fn new(
        (rewarded, links): (&'a Rewarded, &'a Links),
        (base, moments): (Ratio, &Moments),
        outline: &'a Outline,
        budget: &'a Budget,
        effort: &mut Effort<'_>,
    ) -> Result<Self, Stop> {
        let mut generating = Generating::new((rewarded, links), budget, effort)?;
        let (mean, moves) = (moments.mean().roughly(), rewarded.moves.unwrap_or(0));
        let sd = moments.variance().roughly().sqrt().max(1e-13 * mean.abs()).max(1e-150);
        // A run to the end has no number of moves over which to share out its mean.
        let each = if moves > 0 { exactly(mean / moves as f64)? } else { Ratio::ZERO };
        let (centre, scale) = (&each * Ratio::from(moves), exactly(sd)?);
        let scaled = generating.scaled(&each, &centre, &scale);
        let mut end = |sign: f64, extreme: Option<&Ratio>| {
            // Chernoff: for any t > 0 the chance of x or more is at most E[e^(t total)] / e^(t x).
            let mut best = f64::INFINITY;
            for block in 0..40 {
                let rates: [f64; LANES] =
                    from_fn(|lane| libm::exp2(4.0 - (block * LANES + lane) as f64 / 2.0));
                let found =
                    generating.at(&scaled, &Points::Real(rates.map(|t| -sign * t)), effort)?;
                let distances: [f64; LANES] = from_fn(|lane| {
                    let most = found.re[lane] + 2.0 * found.radius[lane];
                    libm::log(1.01 * most / OUTSIDE) / rates[lane]
                });
                best = distances.iter().fold(best, |best, &distance| distance.min(best));
                if distances[LANES - 1] > best {
                    break;
                }
            }
            let bound = Ratio::try_from(sign * (best + 1e-12 * best.abs())).ok();
            let bounds = bound.map(|it| it * &scale + &centre).into_iter();
            let bounds = bounds.chain(extreme.map(|extreme| extreme - &base));
            let nearest = if sign > 0.0 { bounds.min() } else { bounds.max() };
            nearest.ok_or(Stop::Failed(beyond_floats()))
        };
        let [low, high] = [end(-1.0, outline.least())?, end(1.0, outline.most())?];
        let high = high.max(&low + &scale);
        let floor = match (links.amounts.iter().min(), rewarded.last.iter().min()) {
            (Some(each), Some(last)) if moves > 0 => {
                Some((each * Ratio::from(moves) + last, each.clone()))
            }
            _ => outline.least().map(|_| (Ratio::ZERO, Ratio::ZERO)),
        };
        let (lattice, window, grids) = (rewarded.lattice(), ([low, high], each), Vec::new());
        Ok(Self { generating, outline, budget, base, lattice, sd, window, floor, grids })
    }

    pub(in crate::markov::totals) fn find(mut self, asked: &Asked) -> Result<Found, Stop> {
        let ([low, high], _) = &self.window;
        let span = high - low;
        let cells = |cells: usize| &span / Ratio::from(cells - 2 * BLUR - 4);
        let sharp = self.lattice.as_ref().and_then(|it| self.spec(&it.unit, None));
        let blurred = [1 << 17, 1 << 13].map(|count| self.spec(&cells(count), None));
        let coarsest = self.spec(&cells(FEWEST_CELLS), None).ok_or(Stop::GaveUp)?;
        for spec in [sharp].into_iter().chain(blurred).flatten() {
            if self.grids.is_empty() {
                unless_given_up(self.lay(spec, RATION))?;
            }
        }
        if self.grids.is_empty() {
            self.lay(coarsest, self.budget.affords(1))?;
        }
        let ever = exactly(self.outline.ever.roughly())?;
        let listed = [unlisted(), Ratio::ONE - unlisted()].map(|share| share * &ever);
        let mut shares: Vec<_> = asked.shares.iter().map(|share| (share, TOLERANCE)).collect();
        shares.push((&listed[1], LOOSE));
        // A grid for a high percentile may serve those below it too.
        shares.sort_by(|a, b| b.0.cmp(a.0));
        for (share, tolerance) in shares {
            while let [Some(low), Some(high)] = self.percentile(share)
                && self.refine(&low, &high, tolerance, tolerance == TOLERANCE)?
            {}
        }
        let at_least = match &asked.at_least {
            Some(least) => Some(self.at_least(&(least - &self.base))?),
            None => None,
        };
        let shifted = |share| self.percentile(share).map(|end| end.map(|end| end + &self.base));
        let percentiles = asked.shares.iter().map(shifted).collect();
        let (totals, extent) = self.listed(&listed);
        Ok(Found { percentiles, at_least, totals, extent })
    }

    /// The smallest grid with at most this step that covers all likely totals, or else `reach`.
    fn spec(&self, step: &Ratio, reach: Option<&Ratio>) -> Option<GridSpec> {
        // A sharp grid is worth a few times the cells.
        let lattice = self.lattice.as_ref().filter(|it| &it.unit * Ratio::from(4) >= *step);
        let spec = |low: &Ratio, high: &Ratio, each: &Ratio, is_damped: bool| {
            let parts = if is_damped { DAMPED_PART } else { 1 };
            let (margin, fewest) =
                if lattice.is_some() { (4, 4 * LANES) } else { (2 * BLUR + 4, FEWEST_CELLS) };
            let (span, step) = (high - low, lattice.map_or(step, |it| &it.unit));
            let needed = usize::try_from((&span / step).floor().to_i64()?).ok()?;
            let cells =
                needed.checked_add(margin)?.checked_mul(parts).filter(|&it| it <= MOST_CELLS)?;
            let cells = cells.next_power_of_two().max(fewest);
            let (first, step) = match lattice {
                Some(lattice) => (lattice.floor(low), step.clone()),
                None => {
                    let step = Some(span / Ratio::from(cells / parts - margin))
                        .filter(|it| *it > Ratio::ZERO)?;
                    let step = Ratio::try_from(step.to_f64_bounds().1).ok()?;
                    (low - &step * Ratio::from(BLUR + 1), step)
                }
            };
            Some(GridSpec {
                first,
                step,
                cells,
                is_sharp: lattice.is_some(),
                is_damped,
                each: each.clone(),
            })
        };
        let ([low, high], mean) = &self.window;
        let damped = self.floor.as_ref().zip(reach);
        let damped = damped.and_then(|((floor, each), reach)| spec(floor, reach, each, true));
        spec(low, high, mean, false).into_iter().chain(damped).min_by_key(|spec| spec.cells)
    }

    fn lay(&mut self, spec: GridSpec, limit: u64) -> Result<(), Stop> {
        let held = self.grids.iter().map(|grid| 32 * grid.spec.cells).sum();
        let mut effort = Effort::new(self.budget, "finding the chances", spec.cells, limit);
        self.grids.push(spec.grid(&mut self.generating, &self.budget.beside(held), &mut effort)?);
        Ok(())
    }

    /// Lays a grid that tells totals between these two apart more finely, if the tolerance asks for
    /// that and one can. It may pass the ration only if it `is_promised`.
    fn refine(
        &mut self,
        low: &Ratio,
        high: &Ratio,
        tolerance: f64,
        is_promised: bool,
    ) -> Result<bool, Stop> {
        const MOST_GRIDS: usize = 64;
        let width = (high - low).to_f64();
        let nearest = (low + &self.base).max(-(high + &self.base)).to_f64().max(0.0);
        // No share of a total can be promised near 0, if totals lie on both sides of it.
        let is_mixed = self.outline.least().is_none_or(Ratio::is_negative)
            && self.outline.most().is_none_or(|most| *most > Ratio::ZERO);
        let promised = (nearest.max(if is_mixed { self.sd } else { 0.0 }), self.budget.affords(1));
        let aims = [(nearest, RATION), promised];
        for (tried, &(size, limit)) in aims[..1 + usize::from(is_promised)].iter().enumerate() {
            if width <= tolerance * size || self.grids.len() >= MOST_GRIDS {
                return Ok(false);
            }
            let step = exactly((tolerance * size / CELLS_BETWEEN).max(width / ZOOM))?;
            let is_finer = |spec: &GridSpec| {
                let mut covering =
                    self.grids.iter().map(|it| &it.spec).filter(|it| it.covers(high));
                covering.all(|old| !old.is_sharp && (spec.is_sharp || spec.step < old.step))
            };
            let Some(spec) = self.spec(&step, Some(high)).filter(is_finer) else { continue };
            match self.lay(spec, limit) {
                Err(Stop::GaveUp) if tried == 0 => {}
                laid => return laid.map(|()| true),
            }
        }
        Ok(false)
    }

    fn percentile(&self, share: &Ratio) -> [Option<Ratio>; 2] {
        let each = || self.grids.iter().map(|grid| grid.percentile(share));
        let (mut low, mut high) =
            (each().filter_map(|[it, _]| it).max(), each().filter_map(|[_, it]| it).min());
        if let Some(lattice) = &self.lattice {
            low = low.map(|low| lattice.floor(&low) + &lattice.unit);
            high = high.map(|high| lattice.floor(&high));
        }
        [low.max(self.outline.least().map(|least| least - &self.base)), high]
    }

    fn by(&self, total: &Ratio) -> [f64; 2] {
        let total = self.lattice.as_ref().map_or(total.clone(), |lattice| lattice.floor(total));
        let each = self.grids.iter().map(|grid| grid.by(&total));
        each.fold([0.0, 1.0], |all, one| [all[0].max(one[0]), all[1].min(one[1])])
    }

    fn at_least(&mut self, least: &Ratio) -> Result<Enclosure, Stop> {
        let blur = |this: &Self| {
            let covering = this.grids.iter().map(|grid| &grid.spec).filter(|it| it.covers(least));
            covering.map(|it| &it.step * Ratio::from(BLUR)).min().unwrap_or_default()
        };
        while self.refine(&(least - blur(self)), &(least + blur(self)), TOLERANCE / 5.0, false)? {}
        let below = self.lattice.as_ref().map_or(least.clone(), |lattice| {
            let floor = lattice.floor(least);
            if floor == *least { floor - &lattice.unit } else { floor }
        });
        let [low, high] = self.by(&below);
        let less = Interval::of(&exactly(low)?).up_to(Interval::of(&exactly(high)?));
        Ok(self.outline.ever.minus(&less.into()))
    }

    /// The totals between the percentiles for two shares.
    fn listed(&self, [first, last]: &[Ratio; 2]) -> (Vec<Listed>, Extent) {
        let ([low, _], [_, high], (window, _)) =
            (self.percentile(first), self.percentile(last), &self.window);
        let low = low.unwrap_or_else(|| window[0].clone());
        let high = high.unwrap_or_else(|| window[1].clone()).max(low.clone());
        for grid in self.grids.iter().filter(|it| it.spec.is_sharp && it.spec.covers(&high)) {
            let seen = grid.own.iter().enumerate().filter(|(_, chance)| chance[0] > 0.0);
            let totals = seen.map(|(at, &chance)| (grid.spec.point(at), chance));
            let is_bounded = self.outline.most().is_some() && !grid.spec.is_damped;
            let totals = totals.take_while(|(total, _)| is_bounded || *total <= high);
            let totals: Vec<_> = totals.take(MOST_LISTED + 1).collect();
            if (1..=MOST_LISTED).contains(&totals.len()) {
                let row = |(total, chance): (Ratio, _)| {
                    (&total + &self.base, quantity(chance), quantity(self.by(&total)))
                };
                return (totals.into_iter().map(row).collect(), Extent::Likely);
            }
        }
        // A range is no narrower than the doubt about its edges.
        let covering = self.grids.iter().map(|grid| &grid.spec).filter(|it| it.covers(&high));
        let finest =
            covering.map(|it| &it.step * Ratio::from(if it.is_sharp { 1 } else { BLUR })).min();
        let (width, edges) =
            ranges(&(low + &self.base), &(high + &self.base), finest.unwrap_or_default());
        let row = |two: &[Ratio]| {
            let [before, by] = [0, 1].map(|at| self.by(&(&two[at] - &self.base)));
            let chance =
                [(by[0] - before[1]).next_down().max(0.0), (by[1] - before[0]).next_up().min(1.0)];
            (two[1].clone(), quantity(chance), quantity(by))
        };
        (edges.windows(2).map(row).collect(), Extent::Ranges(width))
    }
}
