//! The examples, against the same rules as a game's programmer would write them on `SmallRng`.
//!
//! Each roll is boiled down to one number, its score, that needs all that the roll gave. The two
//! sides draw differently, so their mean scores are held to each other.

use std::hint::black_box;

use oddsmith::{Player, Ratio, Rolled, Stream, Table};
use oddsmith_bench::{heading, row};
use rand::RngExt;
use rand::rngs::SmallRng;
use rand::seq::SliceRandom;

use crate::loaded::{endless_ladder, example};
use crate::round_tables::{each, in_runs};
use crate::{ROLLS, generator, weights};

pub fn racing() -> Vec<u64> {
    heading("Against hand-written code", &["Table", "By hand", "`roll`", "times as long"]);
    let (mut banner, mut bag, mut item) = (Banner::default(), Bag::default(), Item::default());
    vec![
        race("`attack`, with its dice", &example("attack"), with_damage, |generator| {
            attack(generator, 2000, 3000)
        }),
        race("`genshin`", &example("genshin"), outcomes, |generator| banner.pull(generator)),
        race("`runescape`", &example("runescape"), outcome, rare_drop),
        race("`tetris`", &example("tetris"), outcome, |generator| bag.draw(generator)),
        race("`chest`", &example("chest"), outcomes, chest),
        swings(),
        race("`star_force`", &endless_ladder(), with_value, |generator| item.tap(generator)),
        race("`affixes`", &example("affixes"), outcomes, affixes),
    ]
}

/// Outcomes are numbered from 1, in the order of their file.
#[inline(always)]
fn outcome(rolled: &Rolled<'_>) -> u64 {
    rolled.index().map_or(0, |index| index as u64 + 1)
}

#[inline(always)]
fn outcomes(rolled: &Rolled<'_>) -> u64 {
    rolled.hits().map(|hit| (hit.index() as u64 + 1) * hit.count()).sum()
}

#[inline(always)]
fn with_damage(rolled: &Rolled<'_>) -> u64 {
    outcome(rolled) + rolled.damage().to_i64().unwrap() as u64
}

#[inline(always)]
fn with_value(rolled: &Rolled<'_>) -> u64 {
    outcome(rolled) + rolled.value().to_i64().unwrap() as u64
}

fn race(
    name: &str,
    table: &Table,
    score: impl Fn(&Rolled<'_>) -> u64,
    mut by_hand: impl FnMut(&mut SmallRng) -> u64,
) -> u64 {
    let (mut generator, mut player) = (generator(), Player::new(Stream::new(42)));
    let ours = |_| score(&table.roll(&mut player).unwrap());
    compare(name, |_| by_hand(&mut generator), ours)
}

/// Each contender is told the number of the roll.
fn compare(
    name: &str,
    mut by_hand: impl FnMut(usize) -> u64,
    mut ours: impl FnMut(usize) -> u64,
) -> u64 {
    #[inline(never)]
    fn total(roll: &mut impl FnMut(usize) -> u64) -> u64 {
        let mut total = 0;
        for at in 0..ROLLS {
            total += roll(at);
        }
        black_box(total)
    }
    let (mut their_total, mut our_total) = (0, 0);
    let [theirs, own] = in_runs([&mut || their_total += total(&mut by_hand), &mut || {
        our_total += total(&mut ours)
    }]);
    let apart = (our_total as f64 / their_total as f64 - 1.0).abs();
    assert!(apart < 0.004, "the rules of {name} differ: {our_total} against {their_total}");
    row(&[&name, &each(theirs), &each(own), &format!("{:.2}x", own / theirs)]);
    our_total
}

fn swings() -> u64 {
    const SWINGS: usize = 1 << 10;
    let points: Vec<u32> = weights(SWINGS + 1).into_iter().map(|weight| 1 + weight % 39).collect();
    let chances: Vec<Ratio> = points.iter().copied().map(Ratio::percent).collect();
    let mut varying = example("attack").varying(["dodge", "crit"]).unwrap();
    let (mut generator, mut player) = (generator(), Player::new(Stream::new(42)));
    compare(
        "`attack`, with two new stats on each swing",
        |at| attack(&mut generator, 100 * points[at % SWINGS], 100 * points[at % SWINGS + 1]),
        |at| with_damage(&varying.roll(&mut player, &chances[at % SWINGS..][..2]).unwrap()),
    )
}

/// Chances are in hundredths of a percent.
#[inline(always)]
fn attack(generator: &mut SmallRng, dodge: u32, crit: u32) -> u64 {
    let roll = generator.random_range(0..10_000);
    if roll < dodge {
        1
    } else if roll < dodge + 500 {
        2
    } else if roll < dodge + 500 + crit {
        3 + 2 * u64::from(generator.random_range(40..=60_u32))
    } else {
        4 + u64::from(generator.random_range(40..=60_u32))
    }
}

#[derive(Default)]
struct Banner {
    pity: u32,
    is_guaranteed: bool,
}

impl Banner {
    #[inline(always)]
    fn pull(&mut self, generator: &mut SmallRng) -> u64 {
        if generator.random_range(0..1000) >= 6 + 60 * self.pity.saturating_sub(72) {
            self.pity += 1;
            return 2;
        }
        let is_featured = self.is_guaranteed || generator.random();
        *self = Self { pity: 0, is_guaranteed: !is_featured };
        1 + if is_featured { 3 } else { 4 }
    }
}

#[inline(always)]
fn rare_drop(generator: &mut SmallRng) -> u64 {
    let mut roll = || generator.random_range(0..128_u32);
    let first = roll();
    if first >= 35 {
        1
    } else if first >= 15 && roll() >= 1 {
        2
    } else if roll() < 4 {
        3
    } else {
        4
    }
}

#[derive(Default)]
struct Bag {
    pieces: [u8; 7],
    left: usize,
}

impl Bag {
    #[inline(always)]
    fn draw(&mut self, generator: &mut SmallRng) -> u64 {
        if self.left == 0 {
            *self = Self { pieces: [1, 2, 3, 4, 5, 6, 7], left: 7 };
            self.pieces.shuffle(generator);
        }
        self.left -= 1;
        self.pieces[self.left].into()
    }
}

#[inline(always)]
fn chest(generator: &mut SmallRng) -> u64 {
    let mut roll = |values: u32| u64::from(generator.random_range(0..values));
    let gear = |roll: u64| 3 + u64::from(roll >= 60) + u64::from(roll >= 99);
    let mut score = 20 + roll(31);
    if roll(100) < 40 {
        score += 2 * (1 + roll(2));
    }
    if roll(100) < 10 {
        score += gear(roll(100));
    }
    if roll(100) < 1 {
        score += (0..3).map(|_| gear(roll(100))).sum::<u64>();
    }
    score
}

/// Its stars count from 12.
#[derive(Clone, Copy, Default)]
struct Item {
    star: usize,
    drops: u32,
}

impl Item {
    #[inline(always)]
    fn tap(&mut self, generator: &mut SmallRng) -> u64 {
        const UP: [u32; 10] = [400, 350, 300, 300, 300, 300, 300, 300, 300, 300];
        const BOOM: [u32; 10] = [0, 0, 0, 21, 21, 21, 28, 28, 70, 70];
        const PRICE: [u64; 10] = [
            22900700, 38145000, 67400800, 30087200, 35437900, 41351400, 47850600, 54958200,
            62696400, 71087200,
        ];
        let (Self { star, drops }, roll) = (*self, generator.random_range(0..1000));
        let outcome;
        (outcome, self.star, self.drops) = if drops >= 2 || roll < UP[star] {
            (1, if star == 9 { 0 } else { star + 1 }, 0)
        } else if roll < UP[star] + BOOM[star] {
            (2, 0, 0)
        } else if star > 3 && star != 8 {
            (3, star - 1, drops + 1)
        } else {
            (4, star, 0)
        };
        outcome + PRICE[star]
    }
}

/// It draws again whenever it meets a family that the item has, which is the quickest way by hand.
#[inline(always)]
fn affixes(generator: &mut SmallRng) -> u64 {
    const ENDS: [u32; 9] = [1000, 1500, 1600, 2400, 3200, 4000, 4400, 4480, 4730];
    const FAMILIES: [u32; 9] = [1, 1, 1, 2, 4, 8, 16, 16, 32];
    let (mut taken, mut score, mut left) = (0, 0, 3);
    while left > 0 {
        let roll = generator.random_range(0..4730);
        let row = ENDS.iter().filter(|&&end| end <= roll).count();
        if taken & FAMILIES[row] == 0 {
            (taken, score, left) = (taken | FAMILIES[row], score + row as u64 + 1, left - 1);
        }
    }
    score
}
