//! Forces each kernel that this CPU can run.

use super::*;
use crate::roll::{RoundTable, Stream};

const KEY: Key = Key { seed: 0x0123_4567_89ab_cdef, number: 0xfedc_ba98 };

#[test]
fn each_kernel_computes_the_defined_words() {
    let starts = [0, 1 << 34, 0].into_iter().zip([0, 1, 3]);
    for first in starts.map(|(carry, groups): (u64, u64)| carry.wrapping_sub(groups * GROUP as u64))
    {
        for (kernel, length) in
            Kernel::available().flat_map(|kernel| [1, 2, 5].map(|n| (kernel, n)))
        {
            let mut groups = vec![[0; GROUP]; length];
            kernel.fill(KEY, first, &mut groups);
            for (&word, ahead) in groups.as_flattened().iter().zip(0..) {
                assert_eq!(word, KEY.word(first.wrapping_add(ahead), 0), "{kernel:?}");
            }
        }
    }
}

/// Floors that are spread out, that crowd into a few cells, and that lie on the cells' edges.
fn threshold_lists() -> impl Iterator<Item = Vec<u32>> {
    let shapes: [fn(u32) -> u32; 4] = [
        |word| word,
        |word| word >> (word % 32),
        |word| word & 0xfc00_0000,
        |word| word | 0xf3ff_ffff,
    ];
    (0..=33).chain([100, 1000, 65_536, 65_537]).flat_map(move |length| {
        shapes.map(|shape| {
            let mut thresholds: Vec<u32> =
                (0..length).map(|draw| shape(KEY.word(draw, length as u32))).collect();
            thresholds.sort();
            thresholds
        })
    })
}

#[test]
fn each_kernel_places_a_word_rightly_or_doubts_it() {
    for thresholds in threshold_lists() {
        let guide = GuideTable::new(thresholds.clone());
        let near = thresholds.iter().step_by(thresholds.len() / 200 + 1);
        let near = near.flat_map(|threshold| {
            [threshold.wrapping_sub(1), *threshold, threshold.wrapping_add(1)]
        });
        let words = near.chain([0, 1, u32::MAX]).chain((0..).map(|draw| KEY.word(draw, 0)));
        let words: Vec<u32> = words.take(16 * GROUP).collect();
        for kernel in Kernel::available() {
            let (mut slots, mut doubts) = (words.clone(), [0; 16]);
            kernel.place(&guide, slots.as_chunks_mut().0, &mut doubts);
            for (index, (&word, &slot)) in words.iter().zip(&slots).enumerate() {
                let interval = thresholds.binary_search(&word).err();
                assert_eq!(guide.find(word), interval);
                let doubted = doubts[index / GROUP] >> (index % GROUP) & 1 == 1;
                let expected =
                    if doubted { Some(word) } else { interval.map(|found| found as u32) };
                assert_eq!(
                    Some(slot),
                    expected,
                    "{kernel:?}, {} thresholds, {word:x}",
                    thresholds.len()
                );
            }
        }
    }
}

#[test]
fn each_kernel_gives_the_same_rolls() {
    for rows in [1, 4, 8, 16, 32, 33, 1000, 70_000] {
        let table = RoundTable::new((0..rows).map(|row| 1 + KEY.word(row, 1) % 100)).unwrap();
        let mut start = Stream::new(rows);
        start.seek(u64::MAX - 1000);
        let mut singly = start.clone();
        let expected: Vec<u32> = (0..5000).map(|_| table.roll(&mut singly) as u32).collect();
        for kernel in Kernel::available() {
            let (mut stream, mut indices) = (start.clone(), vec![0; expected.len()]);
            table.roll_with(kernel, &mut stream, &mut indices);
            assert!(indices == expected && stream == singly, "{kernel:?}, {rows} rows");
        }
    }
}

#[test]
fn the_preferred_kernel_is_chosen_unless_another_is_named() {
    let preferred = Kernel::available().next().map(Kernel::name);
    assert_eq!(Some(Kernel::named("no such kernel").name()), preferred);
    assert!(Kernel::available().all(|kernel| Kernel::named(kernel.name()).name() == kernel.name()));
    assert_ne!(preferred, Some("avx512"));
    #[cfg(target_arch = "aarch64")]
    assert_eq!(preferred, Some("neon"));
}
