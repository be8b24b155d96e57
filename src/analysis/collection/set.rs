//! What a collection asks for, and its chance where the items are independent.

use crate::formula::Gate;

/// No item is in it twice.
#[derive(Clone)]
pub(super) enum Set {
    Item(usize),
    /// At least so many of the parts: one or more, and no more than there are.
    Of(usize, Vec<Set>),
}

/// Things that can stand for chances: numbers, or generating functions.
pub(super) trait Ring {
    type Value: Clone;

    /// 0 and 1.
    fn units(&self) -> [Self::Value; 2];
    fn plus(&mut self, a: Self::Value, b: &Self::Value) -> Self::Value;
    fn times(&mut self, a: &Self::Value, b: &Self::Value) -> Self::Value;

    /// What a part leaves of 1, if the two sides of every condition make 1.
    fn rest(&mut self, _part: &Self::Value) -> Option<Self::Value> {
        None
    }
}

/// For estimates, which decide no answer.
struct Floats;

impl Ring for Floats {
    type Value = f64;

    fn units(&self) -> [f64; 2] {
        [0.0, 1.0]
    }

    fn plus(&mut self, a: f64, b: &f64) -> f64 {
        a + b
    }

    fn times(&mut self, a: &f64, b: &f64) -> f64 {
        a * b
    }
}

/// That at least `need` of so many independent parts hold, and that they do not. Each part is
/// given in the same way. It counts those that hold or those that fail, whichever takes fewer.
pub(super) fn at_least<R: Ring>(
    ring: &mut R,
    (need, count): (usize, usize),
    mut part: impl FnMut(&mut R, usize) -> [R::Value; 2],
) -> [R::Value; 2] {
    let (side, enough) = if 2 * need <= count + 1 { (0, need) } else { (1, count + 1 - need) };
    let [mut full, one] = ring.units();
    let (is_whole, mut short) = (ring.rest(&one).is_some(), vec![one]);
    for index in 0..count {
        let part = part(ring, index);
        let (counted, other) = (&part[side], &part[1 - side]);
        let last = (short.len() < enough || !is_whole)
            .then(|| ring.times(&short[short.len() - 1], counted));
        for place in (0..short.len()).rev() {
            let (stays, comes) = (ring.times(&short[place], other), place.checked_sub(1));
            short[place] = match comes.map(|before| ring.times(&short[before], counted)) {
                Some(comes) => ring.plus(stays, &comes),
                None => stays,
            };
        }
        match last {
            Some(last) if short.len() < enough => short.push(last),
            Some(last) => {
                let either = ring.plus(counted.clone(), other);
                let stays = ring.times(&full, &either);
                full = ring.plus(stays, &last);
            }
            None => {}
        }
    }
    let short =
        short.into_iter().reduce(|sum, part| ring.plus(sum, &part)).expect("it starts with one");
    let full = ring.rest(&short).unwrap_or(full);
    if side == 0 { [full, short] } else { [short, full] }
}

impl Set {
    /// A goal that has nothing but items, each once, and the copies that it asks of each.
    pub(super) fn of(gate: &Gate, items: usize) -> Option<(Self, Vec<u64>)> {
        fn read(gate: &Gate, copies: &mut [u64]) -> Option<Set> {
            match gate {
                Gate::Item(item, mark) => {
                    (std::mem::replace(&mut copies[*item], *mark) == 0).then_some(Set::Item(*item))
                }
                Gate::Of(need, parts) => {
                    let parts = parts.iter().map(|part| read(part, copies));
                    Some(Set::Of((*need)?, parts.collect::<Option<_>>()?))
                }
                Gate::Read(_) | Gate::Other(_) => None,
            }
        }
        let mut copies = vec![0; items];
        Some((read(gate, &mut copies)?, copies))
    }

    /// The same without the items that cannot come, unless it cannot do without them.
    pub(super) fn among(&self, can_come: &dyn Fn(usize) -> bool) -> Option<Self> {
        match self {
            Self::Item(item) => can_come(*item).then(|| self.clone()),
            Self::Of(need, parts) => {
                let parts: Vec<_> = parts.iter().filter_map(|part| part.among(can_come)).collect();
                (parts.len() >= *need).then_some(Self::Of(*need, parts))
            }
        }
    }

    pub(super) fn items(&self) -> Vec<usize> {
        match self {
            Self::Item(item) => vec![*item],
            Self::Of(_, parts) => parts.iter().flat_map(Self::items).collect(),
        }
    }

    /// The fewest cards that can make it hold.
    pub(super) fn fewest(&self, copies: &[u64]) -> u64 {
        match self {
            Self::Item(item) => copies[*item],
            Self::Of(need, parts) => {
                let mut each: Vec<_> = parts.iter().map(|part| part.fewest(copies)).collect();
                each.sort_unstable();
                each[..*need].iter().copied().fold(0, u64::saturating_add)
            }
        }
    }

    /// The products that [`chances`](Self::chances) takes.
    pub(super) fn products(&self) -> f64 {
        let Self::Of(need, parts) = self else { return 0.0 };
        let own = parts.len() * (2 * (*need).min(parts.len() + 1 - need) + 1);
        own as f64 + parts.iter().map(Self::products).sum::<f64>()
    }

    /// That it holds, and that it does not, from the same for each item.
    pub(super) fn chances<R: Ring>(
        &self,
        ring: &mut R,
        item: &mut dyn FnMut(usize) -> [R::Value; 2],
    ) -> [R::Value; 2] {
        match self {
            Self::Item(own) => item(*own),
            Self::Of(need, parts) => {
                at_least(ring, (*need, parts.len()), |ring, index| parts[index].chances(ring, item))
            }
        }
    }

    /// About those chances after so many rolls, if items came independently at these rates.
    fn roughly(&self, rates: &[f64], copies: &[u64], rolls: u64) -> [f64; 2] {
        self.chances(&mut Floats, &mut |item| {
            let (mean, copies) = (rates[item] * rolls as f64, copies[item] as f64);
            let short = if copies == 1.0 { libm::exp(-mean) } else { few_of(mean, copies) };
            [1.0 - short, short]
        })
    }

    /// About the most rolls after which it holds with a chance below `share`.
    pub(super) fn rough_start(&self, rates: &[f64], copies: &[u64], share: f64) -> u64 {
        first_where(|rolls| self.roughly(rates, copies, rolls)[0] * rolls as f64 > share) - 1
    }

    /// About the rolls after which it fails too seldom to move the mean.
    pub(super) fn rough_end(&self, rates: &[f64], copies: &[u64]) -> u64 {
        first_where(|rolls| self.roughly(rates, copies, rolls)[1] < 1e-16)
    }
}

/// Chernoff's bound on the chance that a Poisson count with this mean is below `copies`.
pub(super) fn few_of(mean: f64, copies: f64) -> f64 {
    if mean <= copies { 1.0 } else { libm::exp(copies - mean + copies * libm::log(mean / copies)) }
}

/// The first count from 1 for which something holds that then goes on holding, to within 3%.
fn first_where(holds: impl Fn(u64) -> bool) -> u64 {
    let high = (0..62).map(|power| 1 << power).find(|&count| holds(count)).unwrap_or(1 << 62);
    let halved = |(low, high): (u64, u64), _| match low.midpoint(high) {
        middle if middle > low && holds(middle) => (low, middle),
        middle => (middle, high),
    };
    (0..5).fold((high / 2, high), halved).1
}
