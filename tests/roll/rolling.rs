//! Rolls of a `RoundTable`, against the plain definition.

use oddsmith::{Ratio, RoundTable, Stream, Words};

use crate::common::Random;
use crate::plain;

fn one_by_one(table: &RoundTable, stream: &mut Stream, rolls: usize) -> Vec<u32> {
    (0..rolls).map(|_| table.roll(stream) as u32).collect()
}

fn batch(table: &RoundTable, stream: &mut Stream, rolls: usize) -> Vec<u32> {
    let mut indices = vec![u32::MAX; rolls];
    table.roll_into(stream, &mut indices);
    indices
}

fn defined(weights: &[Ratio], stream: &Stream, rolls: usize) -> Vec<u32> {
    let ends = plain::ends(weights);
    (0..rolls).map(|ahead| plain::pick(&ends, plain::words(stream, ahead)).0 as u32).collect()
}

#[test]
fn a_draw_on_a_boundary_belongs_to_the_row_above() {
    let quarters = RoundTable::new([1, 0, 3]).unwrap();
    let roll = |table: &RoundTable, words: &[u32]| plain::fed(words, |draws| table.roll(draws));
    assert_eq!(roll(&quarters, &[0x3fff_ffff]), (0, 1));
    assert_eq!(roll(&quarters, &[0x4000_0000]), (2, 1));

    let thirds = RoundTable::new([1, 2]).unwrap();
    assert_eq!(roll(&thirds, &[0x5555_5555, 0x5555_5554]), (0, 2));
    assert_eq!(roll(&thirds, &[0x5555_5555, 0x5555_5555, 0x5555_5556]), (1, 3));
    assert_eq!(thirds.roll(&mut Words(|| 0x5555_5555)), 1);
}

#[test]
fn a_chance_of_1e_minus_30_comes_up_in_its_own_interval() {
    let table = RoundTable::new([1, 10_u128.pow(30) - 1]).unwrap();
    // 2^128 / 10^30 is 340282366.92...
    let roll = |last| plain::fed(&[0, 0, 0, last], |draws| table.roll(draws));
    assert_eq!([roll(340_282_365), roll(340_282_367)], [(0, 4), (1, 4)]);
}

#[test]
fn near_a_boundary_a_roll_reads_just_the_words_that_it_needs() {
    let mut random = Random(4);
    for _ in 0..400 {
        let weights = plain::weights(&mut random);
        let (table, ends) = (RoundTable::new(&weights).unwrap(), plain::ends(&weights));
        for _ in 0..30 {
            let words = plain::near_a_boundary(&ends, &mut random);
            let (row, read) = plain::fed(&words, |draws| table.roll(draws));
            assert_eq!((row, read), plain::pick(&ends, words.clone()), "{weights:?} {words:x?}");
            assert!(!weights[row].is_zero());
        }
    }
}

#[test]
fn chance_zero_never_comes_up_at_either_end() {
    let table = RoundTable::new([0, 0, 1, 0, 1, 0, 0]).unwrap();
    let rows = [0, 0x7fff_ffff, 0x8000_0000, u32::MAX].map(|word| table.roll(&mut Words(|| word)));
    assert_eq!(rows, [2, 2, 4, 4]);
}

#[test]
fn batches_of_any_length_from_any_place_are_the_defined_rolls() {
    let mut random = Random(5);
    for _ in 0..150 {
        let (weights, mut stream) = (plain::weights(&mut random), plain::stream(&mut random));
        let table = RoundTable::new(&weights).unwrap();
        for _ in 0..4 {
            let most = random.choose(&[3, 70, 70, 300, 300, 5000]);
            let (rolls, mut twin) = (random.below(most), stream.clone());
            let (expected, singly) =
                (defined(&weights, &stream, rolls.min(100)), one_by_one(&table, &mut twin, rolls));
            assert_eq!(singly[..expected.len()], expected);
            assert_eq!(batch(&table, &mut stream, rolls), singly);
            assert_eq!(stream, twin);
        }
    }
}

/// The boundaries are put where the stream's own draws will fall.
#[test]
fn a_stream_reads_on_where_its_draws_land_on_boundaries() {
    const ROLLS: usize = 2300;
    let mut random = Random(6);
    for boundaries in [1, 3, 7, 15, 31, 200] {
        let stream = plain::stream(&mut random);
        let mut cuts = vec![0, 1 << 96];
        cuts.extend((0..boundaries).map(|_| {
            let words = plain::words(&stream, random.below(ROLLS)).take(3);
            let draw = words.fold(0, |draw, word| draw << 32 | u128::from(word));
            draw ^ 1 << random.below(64)
        }));
        cuts.sort();
        let weights: Vec<Ratio> = cuts.windows(2).map(|pair| (pair[1] - pair[0]).into()).collect();
        let (table, expected) =
            (RoundTable::new(&weights).unwrap(), defined(&weights, &stream, ROLLS));
        assert_eq!(one_by_one(&table, &mut stream.clone(), ROLLS), expected);
        assert_eq!(batch(&table, &mut stream.clone(), ROLLS), expected);
    }
}

#[test]
fn large_tables_roll_as_defined() {
    let mut random = Random(7);
    for (rows, spread) in [(60_000, 1), (70_000, 1), (70_000, 40)] {
        let mut weight = || Ratio::from((random.word() % 8) << random.below(spread));
        let weights: Vec<Ratio> = (0..rows).map(|_| weight()).collect();
        let (table, ends) = (RoundTable::new(&weights).unwrap(), plain::ends(&weights));
        let stream = plain::stream(&mut random);
        let expected = defined(&weights, &stream, 3000);
        assert_eq!(one_by_one(&table, &mut stream.clone(), 3000), expected);
        assert_eq!(batch(&table, &mut stream.clone(), 3000), expected);
        for _ in 0..1000 {
            let words = plain::near_a_boundary(&ends, &mut random);
            assert_eq!(plain::fed(&words, |draws| table.roll(draws)), plain::pick(&ends, words));
        }
    }
}

#[test]
fn a_batch_from_other_words_takes_them_in_order() {
    let mut words = [0x5555_5555, 0, 0x5555_5555, u32::MAX, 7].into_iter();
    let mut indices = [9; 3];
    RoundTable::new([1, 2]).unwrap().roll_into(&mut Words(|| words.next().unwrap()), &mut indices);
    assert_eq!(indices, [0, 1, 0]);
}

#[test]
fn a_tally_counts_the_same_rolls() {
    let mut random = Random(8);
    // The longest are shared between threads.
    for (rows, rolls) in [(1, 5), (4, 0), (4, 4099), (32, 9000), (33, 9000), (5, 2_200_001)] {
        let table = RoundTable::new((0..rows).map(|_| random.among(1..=9))).unwrap();
        let mut stream = plain::stream(&mut random);
        let (mut twin, mut counts) = (stream.clone(), vec![0; rows]);
        (0..rolls).for_each(|_| counts[table.roll(&mut twin)] += 1);
        assert_eq!(table.tally(&mut stream, rolls), counts);
        assert_eq!(one_by_one(&table, &mut stream, 70), one_by_one(&table, &mut twin, 70));
    }
}

#[test]
fn rolls_fit_their_chances() {
    const ROLLS: u64 = 1_000_000;
    let table = RoundTable::new(1..=20).unwrap();
    let counts = table.tally(&mut Stream::new(9), ROLLS);
    let terms = table.chances().zip(counts).map(|(chance, count)| {
        let expected = chance.to_f64() * ROLLS as f64;
        (count as f64 - expected).powi(2) / expected
    });
    // With 19 degrees of freedom, chi-square falls outside this once in 500.
    assert!((5.4..43.8).contains(&terms.sum::<f64>()));
}
