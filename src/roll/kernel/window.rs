//! One search among 16-bit marks. It uses only what every CPU of its family has, so that it
//! can be inlined into a single roll.

#![allow(unsafe_code)]

/// The marks that are compared at once.
pub(in crate::roll) const WINDOW: usize = 16;

/// How many of the marks, from the first, are below `mark`.
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
#[inline]
pub(in crate::roll) fn leading_below(marks: &[i16; WINDOW], mark: i16) -> usize {
    use std::arch::x86_64::*;
    // SAFETY: the target has SSE2, and the two unaligned loads together cover just the array.
    let below = unsafe {
        let (halves, mark) = (marks.as_ptr().cast::<__m128i>(), _mm_set1_epi16(mark));
        let below = |half| _mm_cmplt_epi16(_mm_loadu_si128(halves.add(half)), mark);
        _mm_movemask_epi8(_mm_packs_epi16(below(0), below(1)))
    };
    (below as u32 + 1).trailing_zeros() as usize
}

/// How many of the marks, from the first, are below `mark`.
#[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
#[inline]
pub(in crate::roll) fn leading_below(marks: &[i16; WINDOW], mark: i16) -> usize {
    use std::arch::aarch64::*;
    // SAFETY: the target has NEON, and the load of two vectors covers just the array.
    let nibbles = unsafe {
        let (int16x8x2_t(front, back), mark) = (vld1q_s16_x2(marks.as_ptr()), vdupq_n_s16(mark));
        let bytes = vmovn_high_u16(vmovn_u16(vcltq_s16(front, mark)), vcltq_s16(back, mark));
        vget_lane_u64::<0>(vreinterpret_u64_u8(vshrn_n_u16::<4>(vreinterpretq_u16_u8(bytes))))
    };
    nibbles.trailing_ones() as usize / 4
}

/// How many of the marks, from the first, are below `mark`.
#[cfg(not(any(
    all(target_arch = "x86_64", target_feature = "sse2"),
    all(target_arch = "aarch64", target_feature = "neon", target_endian = "little")
)))]
#[inline]
pub(in crate::roll) fn leading_below(marks: &[i16; WINDOW], mark: i16) -> usize {
    marks.iter().take_while(|&&other| other < mark).count()
}
