//! Taking any amount from a to b, which is Bash's game when a is 1.
//!
//! Whatever one player takes, the other can make it up to a + b, so only the remainder r by a + b
//! counts. Among the remainders each run of a heaps sees all the runs before it, so the Grundy
//! value is floor(r / a). Misère play swaps the values 0 and 1.

use dashu_int::UBig;

use super::periodicity::Period;
use crate::error::{Error, Result, brief};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TakeRange {
    pub(super) least: UBig,
    pub(super) most: UBig,
}

/// Turns a Grundy value into its misère twin, and back.
pub(super) fn swapped(value: UBig, misere: bool) -> UBig {
    if misere && value <= UBig::ONE { value ^ 1u8 } else { value }
}

impl TakeRange {
    fn cycle(&self) -> UBig {
        &self.least + &self.most
    }

    pub(super) fn value(&self, size: &UBig, misere: bool) -> UBig {
        swapped(size % self.cycle() / &self.least, misere)
    }

    /// The first `wanted` heaps of value `target` that a move reaches, ascending.
    pub(super) fn options(
        &self,
        size: &UBig,
        target: &UBig,
        misere: bool,
        wanted: usize,
    ) -> Vec<UBig> {
        if *size < self.least {
            return Vec::new();
        }
        let cycle = self.cycle();
        let (first, end) = (size - size.min(&self.most), size - &self.least + 1u8);
        let run = swapped(target.clone(), misere) * &self.least;
        let run_end = (&run + &self.least).min(cycle.clone());
        // The heaps in reach are fewer than a cycle, so they touch at most two.
        let this_cycle = &first - &first % &cycle;
        let stretches = [this_cycle.clone(), this_cycle + &cycle].into_iter().flat_map(|base| {
            let (start, end) =
                ((&base + &run).max(first.clone()), (base + &run_end).min(end.clone()));
            std::iter::successors(Some(start), |heap| Some(heap + 1u8))
                .take_while(move |heap| *heap < end)
        });
        stretches.take(wanted).collect()
    }

    /// How many of the heaps below `end` have the value 0.
    pub(super) fn count_zeros(&self, end: u64, misere: bool) -> u64 {
        let (end, cycle) = (UBig::from(end), self.cycle());
        let run = if misere { self.least.clone() } else { UBig::ZERO };
        let rest = (&end % &cycle).clamp(run.clone(), &run + &self.least) - run;
        u64::try_from(end / cycle * &self.least + rest).expect("it is at most `end`")
    }

    pub fn period(&self) -> Result<Period> {
        let length = u64::try_from(self.cycle()).ok().filter(|&length| length <= 1 << 53);
        length.map(|length| Period { start: 0, length }).ok_or_else(|| {
            Error::limit(format!("the period, {}, passes the limit of 2^53", brief(self.cycle())))
                .cure("`solve` still answers for heaps of any size")
        })
    }

    /// The closed form, in words.
    pub fn law(&self) -> String {
        let cycle = brief(self.cycle());
        let formula = match &self.least {
            least if least.is_one() => format!("n mod {cycle}"),
            least => format!("floor((n mod {cycle}) / {})", brief(least)),
        };
        format!("a move and its answer can always take {cycle} in all, so G(n) = {formula}")
    }

    /// The Grundy value, or else the condition for a loss, as a formula of `heap`.
    #[cfg(feature = "report")]
    pub fn formula(&self, grundy: bool, misere: bool) -> String {
        let (remainder, least) = (format!("mod(heap, {})", self.cycle()), &self.least);
        match (grundy, misere, least.is_one()) {
            (true, _, true) => remainder,
            (true, _, false) => format!("floor({remainder} / {least})"),
            (false, _, true) => format!("{remainder} == {}", u8::from(misere)),
            (false, false, false) => format!("{remainder} < {least}"),
            (false, true, false) => format!("floor({remainder} / {least}) == 1"),
        }
    }

    pub(super) fn reason(&self, size: &UBig, misere: bool) -> String {
        let first = if misere { self.least.clone() } else { UBig::ZERO };
        let lost = match &self.least {
            least if least.is_one() => format!("a remainder of {first} loses"),
            least => {
                format!("remainders {} to {} lose", brief(&first), brief(&first + least - 1u8))
            }
        };
        let (cycle, remainder) = (brief(self.cycle()), brief(size % self.cycle()));
        format!(
            "{} mod {cycle} is {remainder}; a move and its answer can always take {cycle}, so {lost}",
            brief(size)
        )
    }
}
