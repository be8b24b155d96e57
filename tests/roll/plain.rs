//! The stream's definition written out word for word, and weights on which to try it.

use oddsmith::{Draws, Ratio, Stream, Words};

use crate::common::Random;

pub fn philox(counter: [u32; 4], key: [u32; 2]) -> [u32; 4] {
    (0..10_u32).fold(counter, |[a, b, c, d], round| {
        let (left, right) = (u64::from(a) * 0xd251_1f53, u64::from(c) * 0xcd9e_8d57);
        [
            (right >> 32) as u32 ^ b ^ key[0].wrapping_add(round.wrapping_mul(0x9e37_79b9)),
            right as u32,
            (left >> 32) as u32 ^ d ^ key[1].wrapping_add(round.wrapping_mul(0xbb67_ae85)),
            left as u32,
        ]
    })
}

/// The words of the draw that lies `ahead` of a stream's position.
pub fn words(stream: &Stream, ahead: usize) -> impl Iterator<Item = u32> + use<> {
    let (seed, number) = (stream.seed(), stream.number());
    let draw = stream.position().wrapping_add(ahead as u64);
    let (block, key) = (draw / 4, [seed as u32, (seed >> 32) as u32]);
    (0..).map(move |j| {
        philox([block as u32, (block >> 32) as u32, j, number], key)[draw as usize % 4]
    })
}

/// Where each row's interval ends.
pub fn ends(weights: &[Ratio]) -> Vec<Ratio> {
    let (total, mut sum) = (weights.iter().sum::<Ratio>(), Ratio::ZERO);
    let ends = weights.iter().map(|weight| {
        sum += weight;
        &sum / &total
    });
    ends.collect()
}

/// The row that holds a draw, and how many of its words it takes to know that.
pub fn pick(ends: &[Ratio], words: impl IntoIterator<Item = u32>) -> (usize, usize) {
    let (mut low, mut width) = (Ratio::ZERO, Ratio::ONE);
    for (index, word) in words.into_iter().enumerate() {
        width = width / Ratio::from(1_u64 << 32);
        low += &width * Ratio::from(word);
        let row = ends.partition_point(|end| *end <= low);
        if &low + &width <= ends[row] {
            return (row, index + 1);
        }
    }
    panic!("the words ran out");
}

/// The first words of a number in [0, 1).
pub fn expansion(number: &Ratio, words: usize) -> Vec<u32> {
    let mut rest = number.clone();
    let next = || {
        let shifted = &rest * Ratio::from(1_u64 << 32);
        rest = &shifted - shifted.floor();
        shifted.floor().to_i64().unwrap() as u32
    };
    std::iter::repeat_with(next).take(words).collect()
}

/// A draw that follows one of the boundaries for a few words, and then leaves it.
pub fn near_a_boundary(ends: &[Ratio], random: &mut Random) -> Vec<u32> {
    let end = random.choose(ends);
    let length = 1 + random.below(5);
    let mut words =
        if end == Ratio::ONE { vec![u32::MAX; length] } else { expansion(&end, length) };
    words[length - 1] = words[length - 1].wrapping_add_signed(random.choose(&[0, 0, 1, -1]));
    words.extend([random.choose(&[0, u32::MAX]); 3].iter().take(random.below(4)));
    words.extend([(); 8].map(|()| random.word() as u32));
    words
}

/// What `roll` makes of these words, and how many it takes.
pub fn fed(
    words: &[u32],
    roll: impl FnOnce(&mut Words<&mut dyn FnMut() -> u32>) -> usize,
) -> (usize, usize) {
    let mut left = words.iter();
    let row = roll(&mut Words(&mut || *left.next().unwrap()));
    (row, words.len() - left.len())
}

/// Weights of every awkward kind: zero, huge, tiny and fractional. Not all are 0.
pub fn weights(random: &mut Random) -> Vec<Ratio> {
    let rows = 1 + random.choose(&[2, 5, 10, 40, 300]).min(random.below(400));
    let kinds = 2 + random.below(5);
    let mut weight = || match random.below(kinds) {
        0 => Ratio::ZERO,
        1 => random.among(1..=8).into(),
        2 => (random.word() >> random.below(64)).into(),
        3 => Ratio::new(random.among(1..=9), random.among(1..=12)),
        4 => (u128::from(random.word()) << random.below(64)).into(),
        _ => Ratio::new(1, 10_u128.pow(30)),
    };
    let mut weights: Vec<Ratio> = (0..rows).map(|_| weight()).collect();
    weights[random.below(rows)] += Ratio::ONE;
    weights
}

/// Any stream, often just before a carry in its counter.
pub fn stream(random: &mut Random) -> Stream {
    let mut stream = Stream::new(random.word()).with_number(random.word() as u32);
    let anywhere = random.word();
    let edge: u64 = random.choose(&[0, 1 << 32, 1 << 34, 1 << 63, anywhere]);
    stream.seek(edge.wrapping_sub(random.below(300) as u64));
    if random.one_in(2) {
        stream.first_word();
    }
    stream
}
