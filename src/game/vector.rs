//! Lets plain loops over words use the widest instructions that the processor has.

/// Runs `kernel`, compiled for AVX2 if the processor has it. Only code that is inlined into the
/// closure gains, so the closure and what it calls are marked `#[inline(always)]`.
#[inline(always)]
pub(super) fn vectorised<T>(kernel: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    {
        #[target_feature(enable = "avx2,bmi2,popcnt")]
        fn with_avx2<T>(kernel: impl FnOnce() -> T) -> T {
            kernel()
        }

        if is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt")
        {
            #[allow(unsafe_code)]
            // SAFETY: the processor has every feature that `with_avx2` is compiled for.
            return unsafe { with_avx2(kernel) };
        }
    }
    kernel()
}

/// The places of a word's set bits, lowest first.
#[inline(always)]
pub(super) fn set_bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then_some(word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        bit
    })
}
