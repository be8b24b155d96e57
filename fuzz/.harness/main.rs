//! Runs the target that `ODDSMITH_FUZZ` names.

#![no_main]

use std::sync::LazyLock;

use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};
use oddsmith_fuzz::Target;

static TARGET: LazyLock<Target> = LazyLock::new(|| {
    let name = std::env::var("ODDSMITH_FUZZ").unwrap_or_default();
    Target::named(&name).expect("ODDSMITH_FUZZ should name a target")
});

fuzz_target!(|input: &[u8]| TARGET.run(input));

fuzz_mutator!(|buffer: &mut [u8], size: usize, most: usize, seed: u32| {
    match TARGET.mutated(&buffer[..size], seed).filter(|input| input.len() <= most) {
        Some(input) => {
            buffer[..input.len()].copy_from_slice(&input);
            input.len()
        }
        None => fuzzer_mutate(buffer, size, most),
    }
});
