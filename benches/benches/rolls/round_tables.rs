//! `RoundTable` and `DynamicTable`.

use std::hint::black_box;

use oddsmith::{Draws, DynamicTable, RoundTable, Stream};
use oddsmith_bench::{heading, race, row, seconds};
use rand::RngExt;
use rand::distr::Distribution;
use rand::distr::weighted::WeightedIndex;
use rand::rngs::SmallRng;
use rand_distr::weighted::{WeightedAliasIndex, WeightedTreeIndex};

use crate::{ROLLS, ROUNDS, generator, times, weights};

const SIZES: [usize; 3] = [8, 1000, 1_000_000];
/// The length of the slice that `roll_into` fills.
const BATCH: usize = 4096;

pub const COLUMNS: [&str; 9] = [
    "Kernel",
    "Rows",
    "`WeightedIndex`",
    "`WeightedAliasIndex`",
    "`roll`",
    "over the faster peer",
    "`roll_into`",
    "over the faster peer",
    "A draw alone",
];

/// The sum of many rolls.
#[inline(never)]
pub fn sum_of(mut roll: impl FnMut() -> usize) -> u64 {
    black_box((0..ROLLS).map(|_| roll() as u64).sum())
}

/// The least time of each contender. They take turns, with a run of rounds in each turn.
pub fn in_runs<const N: usize>(mut contenders: [&mut dyn FnMut(); N]) -> [f64; N] {
    const TURNS: usize = 8;
    let mut least = [f64::INFINITY; N];
    for _ in 0..TURNS {
        for (least, contender) in least.iter_mut().zip(&mut contenders) {
            *least = least.min(race(ROUNDS / TURNS, [contender])[0]);
        }
    }
    least
}

pub fn each(total: f64) -> String {
    seconds(total / ROLLS as f64)
}

/// The contenders draw differently, so their rolls are held to the mean index.
fn assert_fair(weights: &[u32], sum: u64) {
    let moment = |power| -> f64 {
        let terms = weights.iter().enumerate();
        terms.map(|(index, &weight)| (index as f64).powi(power) * f64::from(weight)).sum()
    };
    let mean = moment(1) / moment(0);
    let error = ((moment(2) / moment(0) - mean * mean) / ROLLS as f64).sqrt();
    assert!((sum as f64 / ROLLS as f64 - mean).abs() < 5.0 * error, "the rolls are biased");
}

pub fn rolling() -> Vec<u64> {
    SIZES.into_iter().map(|rows| roll(&weights(rows))).collect()
}

fn roll(weights: &[u32]) -> u64 {
    let search = WeightedIndex::new(weights).unwrap();
    let alias = WeightedAliasIndex::new(weights.to_vec()).unwrap();
    let table = RoundTable::new(weights).unwrap();
    let (mut by_search, mut by_alias, mut by_roll) = (0, 0, 0);
    let mut indices = vec![0; BATCH];
    // Each goes on from round to round, or the cache would learn a large table's rolls. And each
    // has its rounds in a run, or it would find the cache full of the others' tables.
    let [mut first, mut second] = [generator(), generator()];
    let [mut singly, mut batched, mut bare] = [(); 3].map(|()| Stream::new(42));
    let [search, alias, single, batch, draw] = in_runs([
        &mut || by_search = sample(&search, &mut first),
        &mut || by_alias = sample(&alias, &mut second),
        &mut || by_roll = roll_singly(&table, &mut singly),
        &mut || {
            (0..ROLLS / BATCH).for_each(|_| table.roll_into(&mut batched, black_box(&mut indices)))
        },
        &mut || _ = sum_of(|| bare.first_word() as usize),
    ]);
    [by_search, by_alias, by_roll].into_iter().for_each(|sum| assert_fair(weights, sum));
    indices.resize(ROLLS, 0);
    table.roll_into(&mut batched, &mut indices);
    assert_eq!(indices.into_iter().map(u64::from).sum::<u64>(), roll_singly(&table, &mut singly));
    let peer = search.min(alias);
    row(&[
        &Stream::kernel(),
        &weights.len(),
        &each(search),
        &each(alias),
        &each(single),
        &times(peer / single),
        &each(batch),
        &times(peer / batch),
        &each(draw),
    ]);
    by_roll
}

#[inline(never)]
fn sample(peer: &impl Distribution<usize>, generator: &mut SmallRng) -> u64 {
    black_box((0..ROLLS).map(|_| peer.sample(generator) as u64).sum())
}

#[inline(never)]
pub fn roll_singly(table: &RoundTable, stream: &mut Stream) -> u64 {
    black_box((0..ROLLS).map(|_| table.roll(stream) as u64).sum())
}

pub fn building() {
    heading(
        "Building a table",
        &["Rows", "`WeightedIndex`", "`WeightedAliasIndex`", "`RoundTable`"],
    );
    for rows in SIZES {
        let (weights, repeats) = (weights(rows), (100_000 / rows).max(1));
        let repeat = |build: &dyn Fn(&[u32])| (0..repeats).for_each(|_| build(black_box(&weights)));
        let least = race(
            7,
            [
                &mut || repeat(&|weights| drop(black_box(WeightedIndex::new(weights)))),
                &mut || {
                    repeat(&|weights| drop(black_box(WeightedAliasIndex::new(weights.to_vec()))))
                },
                &mut || repeat(&|weights| drop(black_box(RoundTable::new(weights)))),
            ],
        );
        let [search, alias, ours] = least.map(|total| seconds(total / repeats as f64));
        row(&[&rows, &search, &alias, &ours]);
    }
}

pub fn updating() -> Vec<u64> {
    let columns = ["Rows", "`WeightedTreeIndex`", "`DynamicTable`", "over the peer"];
    heading("Changing one weight and rolling", &columns);
    SIZES.into_iter().map(update).collect()
}

fn update(rows: usize) -> u64 {
    const CHANGES: usize = 1 << 17;
    let weights = weights(rows);
    let mut tree = WeightedTreeIndex::<u32>::new(&weights).unwrap();
    let mut table = DynamicTable::new(weights.into_iter().map(u64::from)).unwrap();
    let (mut choices, mut stream, mut sum) = (generator(), Stream::new(42), 0);
    let changes: Vec<(usize, u32)> = (0..CHANGES)
        .map(|_| (choices.random_range(0..rows), choices.random_range(1..=1000)))
        .collect();
    // Each round sets other weights, since the peer skips an update that changes nothing.
    let (mut their_round, mut our_round) = (0, 0);
    let [theirs, ours] = race(
        9,
        [
            &mut || {
                their_round += 1;
                for &(index, weight) in &changes {
                    tree.update(index, weight + their_round).unwrap();
                    black_box(tree.sample(&mut choices));
                }
            },
            &mut || {
                our_round += 1;
                for &(index, weight) in &changes {
                    table.set(index, u64::from(weight + our_round)).unwrap();
                    sum += black_box(table.roll(&mut stream)) as u64;
                }
            },
        ],
    );
    assert!((0..rows).all(|index| table.weight(index) == Some(tree.get(index).into())));
    let each = |total: f64| seconds(total / CHANGES as f64);
    row(&[&rows, &each(theirs), &each(ours), &times(theirs / ours)]);
    sum
}
