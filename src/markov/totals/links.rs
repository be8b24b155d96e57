//! A chain as a sparse matrix, and its powers over any kind of weight.

use rustc_hash::FxHashMap;

use super::rewarded::Rewarded;
use crate::markov::effort::{Effort, Stop};
use crate::number::{Arithmetic, Interval, Ratio};

/// The moves from one state to another, as the numbers of their chances and their amounts.
pub(super) type Bundle = Vec<(u32, u32)>;

/// Most links are like many others, so a weight is found once for each distinct bundle.
pub(super) struct Links {
    /// Each link's target and bundle.
    links: Vec<(u32, u32)>,
    starts: Vec<usize>,
    pub(super) bundles: Vec<Bundle>,
    pub(super) amounts: Vec<Ratio>,
}

/// What is known of a set of runs: a semiring.
pub(super) trait Weight: Clone {
    /// The steps of work in a product.
    const COST: u64;

    /// One of these runs, and then one of the `next`.
    fn then(&self, next: &Self) -> Self;
    /// Becomes the runs that are one of the `first` and then one of the `next`.
    fn set_product(&mut self, first: &Self, next: &Self) {
        *self = first.then(next);
    }
    /// Adds the runs that are one of the `first` and then one of the `next`.
    fn add_product(&mut self, first: &Self, next: &Self);
    /// Ends a sum, before it is used in a product.
    fn settle(&mut self) {}
}

/// Their chance.
impl Weight for Interval {
    const COST: u64 = 8;

    fn then(&self, next: &Self) -> Self {
        self.times(next)
    }

    fn add_product(&mut self, first: &Self, next: &Self) {
        *self = self.plus(&first.times(next));
    }
}

/// The weights of the states that have one.
pub(super) type Row<W> = Vec<(u32, W)>;

/// Whether the rest of a walk is of no account.
pub(super) type Faded<'a, W> = Option<&'a dyn Fn(&Row<W>) -> bool>;

/// The most states of a chain that is squared.
const MOST_SQUARED: usize = 400;

impl Links {
    pub(super) fn of(rewarded: &Rewarded) -> Self {
        let (mut links, mut starts) = (Vec::new(), vec![0]);
        let (mut bundles, mut amounts) = (FxHashMap::default(), FxHashMap::default());
        for state in rewarded.states() {
            let mut moves = Vec::new();
            for (edge, amount) in rewarded.all_moves(state) {
                let next = amounts.len() as u32;
                moves.push((edge.target, *amounts.entry(amount).or_insert(next), edge.chance));
            }
            moves.sort_unstable();
            for alike in moves.chunk_by(|a, b| a.0 == b.0) {
                let (bundle, next): (Bundle, _) =
                    (alike.iter().map(|it| (it.2, it.1)).collect(), bundles.len() as u32);
                links.push((alike[0].0, *bundles.entry(bundle).or_insert(next)));
            }
            starts.push(links.len());
        }
        let amounts = in_order(amounts).into_iter().cloned().collect();
        Self { links, starts, bundles: in_order(bundles), amounts }
    }

    pub(super) fn states(&self) -> usize {
        self.starts.len() - 1
    }

    pub(super) fn len(&self) -> usize {
        self.links.len()
    }

    pub(super) fn of_state(&self, state: u32) -> &[(u32, u32)] {
        &self.links[self.starts[state as usize]..self.starts[state as usize + 1]]
    }

    /// The products that so many moves take by squaring, if the matrix may be filled.
    fn squaring(&self, moves: u64) -> Option<u64> {
        let states = Some(self.states()).filter(|&states| states <= MOST_SQUARED)? as u64;
        Some(states.pow(3) * u64::from(moves.max(1).ilog2() + 1))
    }

    /// The most weights that [`after`](Self::after) holds.
    pub(super) fn weights_held(&self, moves: u64) -> usize {
        let squares = self.squaring(moves) == Some(self.products(moves));
        2 * self.states() * if squares { self.states() + 1 } else { 1 }
    }

    /// The most products that [`after`](Self::after) takes.
    pub(super) fn products(&self, moves: u64) -> u64 {
        moves.saturating_mul(self.len() as u64).min(self.squaring(moves).unwrap_or(u64::MAX))
    }

    /// Where runs are after so many moves, given the weights of the bundles and of the empty run.
    /// If it has faded, it may be where they were earlier, and then the flag is set.
    pub(super) fn after<W: Weight>(
        &self,
        mut moves: u64,
        (weights, one): (&[W], W),
        has_faded: Faded<'_, W>,
        effort: &mut Effort<'_>,
    ) -> Result<(Row<W>, bool), Stop> {
        let (mut row, mut sum) = (vec![(0, one)], Sum::new(self.states()));
        let links = self.len().max(1) as u64;
        let walked = match self.squaring(moves).filter(|&it| it / links < moves) {
            Some(products) => has_faded.map_or(0, |_| products / links / 4),
            None => moves,
        };
        for done in 0..walked {
            let mut products = 0;
            for (state, weight) in &row {
                products += self.of_state(*state).len() as u64;
                for &(target, bundle) in self.of_state(*state) {
                    sum.add(target, weight, &weights[bundle as usize]);
                }
            }
            sum.finish(&mut row);
            moves -= 1;
            effort.spend(W::COST * (products + row.len() as u64))?;
            match has_faded {
                Some(has_faded) if done % 8 == 7 && has_faded(&row) => return Ok((row, true)),
                Some(_) => {}
                None => effort.expect((W::COST * products).saturating_mul(moves))?,
            }
        }
        if moves == 0 {
            return Ok((row, false));
        }
        effort.expect(W::COST * self.products(moves))?;
        let weighted = |&(target, bundle): &(u32, u32)| (target, weights[bundle as usize].clone());
        let mut power: Vec<Row<W>> = (0..self.states() as u32)
            .map(|state| self.of_state(state).iter().map(weighted).collect())
            .collect();
        loop {
            if moves % 2 == 1 {
                row = sum.product(&row, &power, effort)?;
            }
            moves /= 2;
            if moves == 0 {
                return Ok((row, false));
            }
            power =
                power.iter().map(|it| sum.product(it, &power, effort)).collect::<Result<_, _>>()?;
        }
    }
}

fn in_order<K>(numbers: FxHashMap<K, u32>) -> Vec<K> {
    let mut all: Vec<_> = numbers.into_iter().collect();
    all.sort_unstable_by_key(|numbered| numbered.1);
    all.into_iter().map(|numbered| numbered.0).collect()
}

/// A row that is being summed.
struct Sum<W> {
    row: Row<W>,
    /// By state, its place in the row, counted from 1.
    places: Vec<u32>,
    /// How much of the row is in use. The rest is room, since weights are slow to move.
    used: usize,
}

impl<W: Weight> Sum<W> {
    fn new(states: usize) -> Self {
        Self { row: Vec::new(), places: vec![0; states], used: 0 }
    }

    #[inline]
    fn add(&mut self, state: u32, first: &W, next: &W) {
        match self.places[state as usize] {
            0 => {
                match self.row.get_mut(self.used) {
                    Some(room) => {
                        room.0 = state;
                        room.1.set_product(first, next);
                    }
                    None => self.row.push((state, first.then(next))),
                }
                self.used += 1;
                self.places[state as usize] = self.used as u32;
            }
            place => self.row[place as usize - 1].1.add_product(first, next),
        }
    }

    fn finish(&mut self, row: &mut Row<W>) {
        self.row.truncate(std::mem::take(&mut self.used));
        for (state, weight) in &mut self.row {
            self.places[*state as usize] = 0;
            weight.settle();
        }
        std::mem::swap(row, &mut self.row);
    }

    fn product(
        &mut self,
        row: &Row<W>,
        matrix: &[Row<W>],
        effort: &mut Effort<'_>,
    ) -> Result<Row<W>, Stop> {
        for (state, weight) in row {
            let onward = &matrix[*state as usize];
            onward.iter().for_each(|(target, next)| self.add(*target, weight, next));
            effort.spend(W::COST * onward.len() as u64)?;
        }
        let mut product = Vec::new();
        self.finish(&mut product);
        Ok(product)
    }
}
