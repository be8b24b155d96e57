//! On random small chains, every method agrees with a plain walk in fractions.

use std::collections::BTreeMap;

use super::extremes;
use super::found::Asked;
use super::links::Links;
use super::moments::Moments;
use super::rewarded::Rewarded;
use super::transform::grids_of;
use crate::budget::Budget;
use crate::markov::chain::{Chain, Edge};
use crate::number::{Arithmetic, Enclosure, Ratio};

fn random_chain(seed: u64, moves: Option<u64>) -> Rewarded {
    let mut word = seed.wrapping_mul(0x9e37_79b9_7f4a_7c15) | 1;
    let mut below = |bound: u64| {
        word = word.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (word >> 33) % bound
    };
    let (states, least) = (1 + below(4), -2 * below(2).cast_signed());
    let (mut chain, mut amounts) = (Chain::default(), Vec::new());
    for _ in 0..states {
        let mut all: Vec<_> = (0..3).map(|_| (below(states), 1 + below(3))).collect();
        // Runs end so soon that a plain walk leaves next to none over.
        all.extend(moves.is_none().then_some((states, 20)));
        let total: u64 = all.iter().map(|it| it.1).sum();
        for (target, weight) in all {
            let chance = chain.chances.number(&Ratio::new(weight, total).into());
            chain.moves.push(Edge { target: target as u32, chance });
            amounts.push(Ratio::new(least + below(5).cast_signed(), 2));
        }
        chain.end_state();
    }
    chain.end_state();
    let mut last = |_| if moves.is_some() { below(3).into() } else { Ratio::ZERO };
    let mut rewarded =
        Rewarded { last: (0..=states).map(&mut last).collect(), chain, amounts, moves };
    if moves.is_none() {
        rewarded.prune();
    }
    rewarded
}

/// The chances of the totals, but for less than 1e-15 in all.
fn plain_walk(rewarded: &Rewarded) -> BTreeMap<Ratio, Ratio> {
    let mut ways = BTreeMap::from([((0, Ratio::ZERO), Ratio::ONE)]);
    let mut totals = BTreeMap::<_, Ratio>::new();
    for _ in 0..rewarded.moves.unwrap_or(30) {
        for ((state, total), chance) in std::mem::take(&mut ways) {
            for (edge, amount) in rewarded.moves_of(state) {
                let sum = match rewarded.is_end(edge.target) {
                    true => totals.entry(&total + amount).or_default(),
                    false => ways.entry((edge.target, &total + amount)).or_default(),
                };
                *sum += &chance * rewarded.chain.chance(edge).exact().unwrap();
            }
        }
    }
    for ((state, total), chance) in ways.into_iter().filter(|_| rewarded.moves.is_some()) {
        *totals.entry(total + &rewarded.last[state as usize]).or_default() += chance;
    }
    totals
}

fn cases() -> impl Iterator<Item = (Rewarded, BTreeMap<Ratio, Ratio>)> {
    let chains =
        (0..24).map(|seed| random_chain(seed, [None, Some(3), Some(20)][seed as usize % 3]));
    chains.map(|rewarded| (plain_walk(&rewarded), rewarded)).map(|(totals, it)| (it, totals))
}

#[test]
fn every_kind_of_grid_holds_the_exact_chances() {
    for (rewarded, totals) in cases() {
        let mut by = 0.0;
        let by: Vec<_> =
            totals.iter().map(|(total, it)| (total, (by += it.to_f64(), by).1)).collect();
        let ends = [by[0].0.clone(), by[by.len() - 1].0.clone()];
        for (bounds, blur) in grids_of(&rewarded, &ends) {
            for (at, &(total, truth)) in by.iter().enumerate() {
                let [low, high] = bounds(total);
                assert!(
                    low - 1e-14 <= truth && truth <= high + 1e-14,
                    "{truth} at {total}: {low}..{high}"
                );
                let near =
                    by[..at].iter().rev().find(|it| total - it.0 > blur).map_or(0.0, |it| it.1);
                assert!(
                    low >= if blur.is_zero() { truth } else { near } - 1e-8,
                    "{low} is loose at {total}"
                );
            }
        }
    }
}

#[test]
fn moments_and_ends_are_those_of_the_totals() {
    let budget = &Budget::default();
    for (rewarded, totals) in cases() {
        let links = Links::of(&rewarded);
        let moments = match rewarded.moves {
            Some(moves) => {
                let ends =
                    rewarded.within(budget, |it| extremes::after(moves, (&rewarded, &links), it));
                assert_eq!(
                    ends.unwrap(),
                    [totals.keys().next().cloned(), totals.keys().last().cloned()]
                );
                rewarded.within(budget, |it| Moments::after(moves, (&rewarded, &links), it))
            }
            None => Moments::at_end(&rewarded, budget),
        };
        let chances: Vec<Enclosure> = totals.values().cloned().map(Into::into).collect();
        let plain = Moments::of(totals.keys().zip(&chances), &Default::default());
        for (found, plain) in moments.unwrap().0.iter().zip(&plain.0) {
            assert!(found.minus(plain).roughly().abs() < 1e-11, "{found:?} is not {plain:?}");
        }
        let summary = rewarded.summary(&Asked::default(), budget).unwrap();
        for (total, chance, _) in &summary.totals {
            assert!((chance.value() - totals.get(total).map_or(0.0, Ratio::to_f64)).abs() < 1e-14);
        }
    }
}
