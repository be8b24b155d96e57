//! The inner loops, once for each kind of CPU. All give the same results.
//!
//! A kernel does two things to whole groups of draws. `fill` computes their first words. `place`
//! replaces each word by its interval in a guide table, except that it leaves a word that needs a
//! closer look as it is, and sets its bit in the group's mask of doubts.

#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg(target_arch = "aarch64")]
mod neon;
mod philox;
mod portable;
#[cfg(test)]
mod tests;
mod window;

use std::sync::OnceLock;

use super::guide_table::GuideTable;
pub(super) use philox::Key;
pub(super) use window::{WINDOW, leading_below};

/// The draws in a group. A group starts at a multiple of this, so its counters differ only in
/// their lowest word.
pub(super) const GROUP: usize = 64;

pub(super) type Group = [u32; GROUP];

/// A kernel that this CPU can run: only [`Kernel::available`] makes one.
#[derive(Clone, Copy, Debug)]
pub(super) struct Kernel(Kind);

#[derive(Clone, Copy, Debug)]
enum Kind {
    #[cfg(target_arch = "x86_64")]
    Avx512,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "aarch64")]
    Neon,
    Portable,
}

impl Kernel {
    /// The kernels that this CPU can run, in order of preference. The portable one runs anywhere,
    /// so AVX-512, which CI has no CPU to test, is used only when it is named.
    pub fn available() -> impl Iterator<Item = Self> {
        let kinds = [
            #[cfg(target_arch = "x86_64")]
            (Kind::Avx2, is_x86_feature_detected!("avx2")),
            #[cfg(target_arch = "aarch64")]
            (Kind::Neon, std::arch::is_aarch64_feature_detected!("neon")),
            (Kind::Portable, true),
            #[cfg(target_arch = "x86_64")]
            (Kind::Avx512, is_x86_feature_detected!("avx512f")),
        ];
        kinds.into_iter().filter_map(|(kind, runs)| runs.then_some(Self(kind)))
    }

    /// The preferred kernel, unless the environment names another that the CPU can run.
    #[inline]
    pub fn chosen() -> Self {
        static CHOSEN: OnceLock<Kernel> = OnceLock::new();
        *CHOSEN.get_or_init(|| Self::named(&std::env::var("ODDSMITH_KERNEL").unwrap_or_default()))
    }

    fn named(name: &str) -> Self {
        let named = Self::available().find(|kernel| kernel.name() == name);
        named.or(Self::available().next()).unwrap_or(Self(Kind::Portable))
    }

    pub fn name(self) -> &'static str {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Kind::Avx512 => "avx512",
            #[cfg(target_arch = "x86_64")]
            Kind::Avx2 => "avx2",
            #[cfg(target_arch = "aarch64")]
            Kind::Neon => "neon",
            Kind::Portable => "portable",
        }
    }

    /// The first words of the draws from `first`, which starts a group.
    #[inline]
    pub fn fill(self, key: Key, first: u64, groups: &mut [Group]) {
        debug_assert!(first.is_multiple_of(GROUP as u64));
        match self.0 {
            // SAFETY: `available` found AVX-512F.
            #[cfg(target_arch = "x86_64")]
            Kind::Avx512 => unsafe { avx512::fill(key, first, groups) },
            // SAFETY: `available` found AVX2.
            #[cfg(target_arch = "x86_64")]
            Kind::Avx2 => unsafe { avx2::fill(key, first, groups) },
            // SAFETY: `available` found NEON.
            #[cfg(target_arch = "aarch64")]
            Kind::Neon => unsafe { neon::fill(key, first, groups) },
            Kind::Portable => portable::fill(key, first, groups),
        }
    }

    /// Replaces words by their intervals, and gives each group its mask of doubts.
    #[inline]
    pub fn place(self, guide: &GuideTable, groups: &mut [Group], doubts: &mut [u64]) {
        if let Some(buckets) = guide.buckets() {
            return portable::place_by_buckets(buckets, groups, doubts);
        }
        match self.0 {
            // SAFETY: `available` found AVX-512F.
            #[cfg(target_arch = "x86_64")]
            Kind::Avx512 => unsafe { avx512::place(guide, groups, doubts) },
            // SAFETY: `available` found AVX2.
            #[cfg(target_arch = "x86_64")]
            Kind::Avx2 => unsafe { avx2::place(guide, groups, doubts) },
            // SAFETY: `available` found NEON.
            #[cfg(target_arch = "aarch64")]
            Kind::Neon => unsafe { neon::place(guide, groups, doubts) },
            Kind::Portable => portable::place(guide, groups, doubts),
        }
    }
}

/// The number of the block that lies `draws` after draw `first`. The stream is a ring.
#[inline]
fn block_at(first: u64, draws: usize) -> u64 {
    first.wrapping_add(draws as u64) / 4
}

/// The thresholds of a guide table that has fewer than `N`, and after them the greatest word.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
#[inline]
fn padded<const N: usize>(thresholds: &[u32]) -> [u32; N] {
    std::array::from_fn(|index| thresholds.get(index).copied().unwrap_or(u32::MAX))
}
