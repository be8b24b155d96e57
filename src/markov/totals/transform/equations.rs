//! The equations for runs that go on to their end, eliminated once into a program.
//!
//! A state's value is the sum of its links' weights times their targets' values. As in the chain's
//! own solvers, 1 less the weight of staying is found as a sum: of what a row leaks, and of its
//! links to other states. So a rare exit loses no digits.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};

use super::balls::Balls;
use crate::budget::{Budget, vec_bytes};
use crate::markov::chain::NEVER;
use crate::markov::effort::{Effort, Stop};
use crate::markov::totals::links::{Links, Weight};
use crate::markov::totals::rewarded::Rewarded;

/// Each names the register that it changes, and then those that it reads.
#[derive(Clone, Copy)]
enum Operation {
    Clear(u32),
    Add(u32, u32),
    AddProduct(u32, u32, u32),
    Multiply(u32, u32),
    Settle(u32),
    Invert(u32),
}

/// The registers are three for each bundle, a 1, the states' values, and those of one part.
pub(super) struct Equations {
    program: Vec<Operation>,
    registers: Vec<Balls>,
    start: usize,
}

/// The place of a bundle's three registers.
pub(super) const CHANCE: usize = 0;
pub(super) const LACK: usize = 1;
pub(super) const WEIGHT: usize = 2;

struct Compiler<'a> {
    rewarded: &'a Rewarded,
    links: &'a Links,
    program: Vec<Operation>,
    one: u32,
    free: u32,
}

impl Equations {
    pub(super) fn new(
        (rewarded, links): (&Rewarded, &Links),
        budget: &Budget,
        effort: &mut Effort<'_>,
    ) -> Result<Self, Stop> {
        let one = 3 * links.bundles.len() as u32;
        let first_free = one + 1 + links.states() as u32;
        let mut compiler = Compiler { rewarded, links, program: Vec::new(), one, free: first_free };
        let mut count = first_free;
        for part in rewarded.parts(|_| true).classes.iter().filter(|part| !rewarded.is_end(part[0]))
        {
            compiler.free = first_free;
            compiler.solve(part, effort)?;
            count = count.max(compiler.free);
        }
        let bytes = (count as usize).saturating_mul(size_of::<Balls>());
        budget.fit(bytes.saturating_add(vec_bytes(&compiler.program)), || {
            (format!("the equations of {} states", links.states()), "choose a nearer goal")
        })?;
        let mut registers = vec![Balls::ZERO; count as usize];
        registers[one as usize] = Balls::ONE;
        Ok(Self { start: compiler.value(0) as usize, program: compiler.program, registers })
    }

    pub(super) fn cost(&self) -> u64 {
        self.program.len() as u64 * Balls::COST / 2
    }

    /// The value of the start, given each bundle's three numbers.
    pub(super) fn solve(&mut self, bundles: &[[Balls; 3]]) -> Balls {
        let all = &mut self.registers[..];
        all[..3 * bundles.len()].copy_from_slice(bundles.as_flattened());
        for &operation in &self.program {
            match operation {
                Operation::Clear(to) => all[to as usize] = Balls::ZERO,
                Operation::Add(to, term) => {
                    let places = [to as usize, term as usize];
                    let [sum, term] = all.get_disjoint_mut(places).expect("they differ");
                    sum.add(term);
                }
                Operation::AddProduct(to, a, b) => {
                    let places = [to, a, b].map(|place| place as usize);
                    let [sum, a, b] = all.get_disjoint_mut(places).expect("they differ");
                    sum.add_product(a, b);
                }
                Operation::Multiply(to, by) => {
                    all[to as usize].settle();
                    all[to as usize] = all[to as usize].then(&all[by as usize]);
                    all[to as usize].settle();
                }
                Operation::Settle(to) => all[to as usize].settle(),
                Operation::Invert(to) => all[to as usize].invert(),
            }
        }
        all[self.start]
    }
}

impl Compiler<'_> {
    fn value(&self, state: u32) -> u32 {
        if self.rewarded.is_end(state) { self.one } else { self.one + 1 + state }
    }

    fn cleared(&mut self) -> u32 {
        self.program.push(Operation::Clear(self.free));
        self.free += 1;
        self.free - 1
    }

    /// For a strongly connected part whose successors are solved.
    fn solve(&mut self, part: &[u32], effort: &mut Effort<'_>) -> Result<(), Stop> {
        use Operation::*;
        /// A program is run thousands of times, and each operation must afford that.
        const RUNS: u64 = 1000;
        let values: Vec<_> = part.iter().map(|&state| self.value(state)).collect();
        let loops = part.len() > 1 || self.links.of_state(part[0]).iter().any(|it| it.0 == part[0]);
        let (mut leaks, mut rows) = (Vec::new(), vec![BTreeMap::new(); part.len()]);
        let mut sources = vec![BTreeSet::new(); part.len()];
        for (at, &state) in part.iter().enumerate() {
            self.program.push(Clear(values[at]));
            leaks.extend(loops.then(|| self.cleared()));
            for &(target, bundle) in self.links.of_state(state) {
                let [chance, lack, weight] =
                    [CHANCE, LACK, WEIGHT].map(|it| 3 * bundle + it as u32);
                let inner = part.binary_search(&target).ok();
                let leaked = if inner.is_some() { lack } else { chance };
                self.program.extend(leaks.get(at).map(|&leak| Add(leak, leaked)));
                match inner {
                    None if target == NEVER => {}
                    None => self.program.push(AddProduct(values[at], weight, self.value(target))),
                    Some(other) if other == at => {}
                    Some(other) => {
                        let link = self.cleared();
                        self.program.push(Add(link, weight));
                        rows[at].insert(other, link);
                        sources[other].insert(at);
                    }
                }
            }
        }
        if !loops {
            self.program.push(Settle(values[0]));
            return Ok(());
        }
        // The state that adds the fewest links goes first (Markowitz).
        let mut queue: BinaryHeap<_> =
            (0..part.len()).map(|at| Reverse((rows[at].len() * sources[at].len(), at))).collect();
        let (mut order, mut is_removed) = (Vec::new(), vec![false; part.len()]);
        while let Some(Reverse((cost, at))) = queue.pop() {
            if is_removed[at] || cost != rows[at].len() * sources[at].len() {
                continue;
            }
            effort.expect((self.program.len() + cost) as u64 * RUNS * Balls::COST)?;
            effort.spend(30 * cost as u64)?;
            let (onward, from) = (rows[at].clone(), std::mem::take(&mut sources[at]));
            let stay = self.cleared();
            self.program.extend(onward.values().chain([&leaks[at]]).map(|&it| Add(stay, it)));
            self.program.push(Invert(stay));
            let row = onward.values().chain([&leaks[at], &values[at]]);
            self.program.extend(row.map(|&it| Multiply(it, stay)));
            for &source in &from {
                let entering = rows[source].remove(&at).expect("a source has its link");
                self.program.push(Settle(entering));
                self.program.push(AddProduct(leaks[source], entering, leaks[at]));
                self.program.push(AddProduct(values[source], entering, values[at]));
                for (&target, &link) in onward.iter().filter(|link| *link.0 != source) {
                    let sum = *rows[source].entry(target).or_insert_with(|| self.cleared());
                    self.program.push(AddProduct(sum, entering, link));
                    sources[target].insert(source);
                }
            }
            onward.keys().for_each(|&target| _ = sources[target].remove(&at));
            let neighbours = from.iter().chain(onward.keys());
            queue.extend(neighbours.map(|&it| Reverse((rows[it].len() * sources[it].len(), it))));
            is_removed[at] = true;
            order.push(at);
        }
        for &at in order.iter().rev() {
            let onward = rows[at].iter();
            self.program
                .extend(onward.map(|(&to, &link)| AddProduct(values[at], link, values[to])));
            self.program.push(Settle(values[at]));
        }
        Ok(())
    }
}
