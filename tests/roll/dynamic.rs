//! `DynamicTable`, against the plain definition of a roll.

use oddsmith::{DynamicTable, Ratio};

use crate::common::Random;
use crate::plain;

#[test]
fn after_any_changes_it_rolls_its_present_weights() {
    let mut random = Random(10);
    for _ in 0..120 {
        let (rows, bits) =
            (random.choose(&[1, 2, 7, 16, 60, 250, 505]), random.choose(&[1, 10, 34, 64]));
        let weight = |random: &mut Random| random.word() >> (63 - random.below(bits));
        let mut weights: Vec<u64> = (0..rows).map(|_| weight(&mut random) >> 10).collect();
        weights[0] += 1;
        let mut table = DynamicTable::new(weights.clone()).unwrap();
        for _ in 0..25 {
            let (mut wanted, weight) = (weights.clone(), weight(&mut random));
            let accepted = if random.one_in(2) {
                wanted.push(weight);
                table.push(weight).map(|index| assert_eq!(index, weights.len()))
            } else {
                let index = random.below(weights.len());
                wanted[index] = weight;
                table.set(index, weight)
            };
            let total = wanted.iter().try_fold(0_u64, |sum, &weight| sum.checked_add(weight));
            assert_eq!(accepted.is_ok(), total.is_some_and(|total| total > 0));
            if accepted.is_ok() {
                weights = wanted;
            }
            assert!((0..).map_while(|index| table.weight(index)).eq(weights.iter().copied()));
            assert_eq!((table.rows(), table.total()), (weights.len(), weights.iter().sum()));

            let ends = plain::ends(&weights.iter().map(Ratio::from).collect::<Vec<_>>());
            let words = plain::near_a_boundary(&ends, &mut random);
            assert_eq!(plain::fed(&words, |draws| table.roll(draws)), plain::pick(&ends, words));
            let mut stream = plain::stream(&mut random);
            assert_eq!(plain::pick(&ends, plain::words(&stream, 0)).0, table.roll(&mut stream));
        }
    }
}

#[test]
fn a_refused_change_says_why_and_changes_nothing() {
    let mut table = DynamicTable::new([0, 5]).unwrap();
    let errors =
        [table.set(2, 1), table.set(1, 0), table.set(0, u64::MAX), table.push(u64::MAX).map(drop)];
    for (error, cause) in
        errors.into_iter().zip(["no row 2", "the last", "total more", "total more"])
    {
        assert!(error.unwrap_err().message().contains(cause));
    }
    assert_eq!(format!("{table:?}"), "DynamicTable [0, 5]");
    for weights in [&[][..], &[0, 0], &[u64::MAX, 1]] {
        assert!(DynamicTable::new(weights.iter().copied()).is_err());
    }
}
