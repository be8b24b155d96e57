//! Building a `RoundTable`, and adjusting it.

use oddsmith::{Error, ErrorKind, Ratio, RoundTable};

use crate::common::{Random, ratio};
use crate::plain;

#[track_caller]
fn assert_chances(table: &RoundTable, expected: &str) {
    assert_eq!(
        table.chances().collect::<Vec<_>>(),
        expected.split(' ').map(ratio).collect::<Vec<_>>()
    );
}

#[track_caller]
fn assert_refused(table: Result<RoundTable, Error>, kind: ErrorKind, cause: &str) {
    let error = table.unwrap_err();
    assert!(error.kind() == kind && error.message().contains(cause), "{error}");
    assert!(error.hint().is_some(), "{error}");
}

#[test]
fn the_articles_tables() {
    assert_chances(&RoundTable::new([10, 20, 30]).unwrap(), "1/6 1/3 1/2");
    let table = RoundTable::new([20, 5, 30, 45]).unwrap();
    let raised = |table: &RoundTable, index| table.adjust(index, Ratio::percent(70)).unwrap();
    assert_chances(&raised(&table, 0), "7/10 3/160 9/80 27/160");
    assert_chances(&raised(&raised(&table, 0), 1), "168/785 7/10 27/785 81/1570");
    assert_chances(&raised(&table, 1), "6/95 7/10 9/95 27/190");
    assert_chances(&raised(&raised(&table, 1), 0), "7/10 399/1780 27/890 81/1780");
}

#[test]
fn chances_are_the_weights_shares_and_sum_to_one() {
    let mut random = Random(2);
    for _ in 0..300 {
        let weights = plain::weights(&mut random);
        let (table, total) = (RoundTable::new(&weights).unwrap(), weights.iter().sum::<Ratio>());
        assert_eq!(table.chances().sum::<Ratio>(), Ratio::ONE);
        for (index, weight) in weights.iter().enumerate() {
            assert_eq!(table.chance(index), Some(weight / &total));
        }
        assert_eq!((table.rows(), table.chance(weights.len())), (weights.len(), None));
    }
}

#[test]
fn adjusting_keeps_the_other_rows_in_proportion() {
    let mut random = Random(3);
    for _ in 0..300 {
        let before = RoundTable::new(plain::weights(&mut random)).unwrap();
        let index = random.below(before.rows());
        let chance = ratio(random.choose(&["0", "1", "70%", "1/3", "1e-30"]));
        let others = Ratio::ONE - before.chance(index).unwrap();
        if others.is_zero() {
            assert_eq!(before.adjust(index, chance.clone()).is_ok(), chance == Ratio::ONE);
            continue;
        }
        let after = before.adjust(index, chance.clone()).unwrap();
        let scale = (Ratio::ONE - &chance) / others;
        for (row, (old, new)) in before.chances().zip(after.chances()).enumerate() {
            assert_eq!(new, if row == index { chance.clone() } else { old * &scale });
        }
    }
}

#[test]
fn adjusting_again_and_again_does_not_grow_the_numbers() {
    let mut table = RoundTable::new([20, 5, 30, 45]).unwrap();
    for percent in (1..100).cycle().take(20_000).chain([70]) {
        table = table
            .adjust(0, Ratio::new(percent, 100) - Ratio::new(70 - percent, 100_000_007))
            .unwrap();
    }
    assert_chances(&table, "7/10 3/160 9/80 27/160");
}

#[test]
fn weights_may_total_more_than_64_bits() {
    assert_chances(&RoundTable::new([u64::MAX; 3]).unwrap(), "1/3 1/3 1/3");
    assert_chances(&RoundTable::new([i64::MAX; 4]).unwrap(), "1/4 1/4 1/4 1/4");
}

#[test]
fn bad_weights_are_refused() {
    assert_refused(RoundTable::new([0; 0]), ErrorKind::Invalid, "no rows");
    assert_refused(RoundTable::new([0, 0]), ErrorKind::Invalid, "all 0");
    assert_refused(
        RoundTable::new([3, -1]),
        ErrorKind::Invalid,
        "row 1 has the negative weight -1",
    );
    let endless = (1..100_000).map(|row| Ratio::new(1, (1_u128 << 100) + row));
    assert_refused(RoundTable::new(endless), ErrorKind::Limit, "common denominator");
}

#[test]
fn bad_adjustments_are_refused() {
    let table = RoundTable::new([1, 0]).unwrap();
    assert_refused(table.adjust(2, Ratio::ZERO), ErrorKind::Invalid, "no row 2");
    assert_refused(table.adjust(1, 70.into()), ErrorKind::Invalid, "the chance 70");
    assert_refused(table.adjust(1, Ratio::percent(-1)), ErrorKind::Invalid, "the chance -1/100");
    assert_refused(table.adjust(0, Ratio::percent(70)), ErrorKind::Invalid, "the only one");
    assert_chances(&table.adjust(1, Ratio::percent(70)).unwrap(), "3/10 7/10");
}
