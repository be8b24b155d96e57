//! Rolling from rand's generators.

use oddsmith::{DynamicTable, RoundTable, Words};
use rand::distr::Distribution;
use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};

#[test]
fn a_generator_is_read_a_word_at_a_time() {
    let weights = [20, 5, 30, 45];
    let (table, dynamic) = (RoundTable::new(weights).unwrap(), DynamicTable::new(weights).unwrap());
    let hundred = |roll: &dyn Fn(&mut SmallRng) -> usize| {
        let mut generator = SmallRng::seed_from_u64(1);
        [(); 100].map(|()| roll(&mut generator))
    };
    let expected = hundred(&|generator| table.roll(&mut Words(|| generator.next_u32())));
    assert_eq!(hundred(&|generator| table.roll(generator)), expected);
    assert_eq!(hundred(&|generator| table.sample(generator)), expected);
    assert_eq!(hundred(&|generator| dynamic.roll(generator)), expected);
    assert_eq!(hundred(&|generator| dynamic.sample(generator as &mut dyn Rng)), expected);
    assert!((&table).sample_iter(SmallRng::seed_from_u64(1)).take(100).eq(expected));
}
