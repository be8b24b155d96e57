//! Scales from values to pixels, with round ticks.

use super::canvas::SIZE;
use super::type_set::width;
use crate::number::Wide;
use crate::report::text::rounded;

/// Values beyond this are drawn at it, so that differences of them stay finite.
const LARGEST: f64 = 1e300;

/// How an axis writes its values.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unit {
    Number,
    /// Counts, with no tick between two of them.
    Whole,
    /// 0.25 is `25%`.
    Percent,
}

impl Unit {
    /// A value to so many significant digits.
    pub fn show(self, value: impl Into<Wide>, digits: usize) -> String {
        match self {
            Self::Number | Self::Whole => rounded(value, digits),
            Self::Percent => rounded(value.into().times(100.0), digits) + "%",
        }
    }
}

/// What an axis measures.
#[derive(Clone)]
pub struct Axis {
    pub name: String,
    pub unit: Unit,
}

impl Axis {
    pub fn new(name: impl Into<String>, unit: Unit) -> Self {
        Self { name: name.into(), unit }
    }
}

/// The power of ten that an axis must count in for floats to hold its values: 0 for most.
pub fn unit_power(values: impl IntoIterator<Item = Wide>) -> i64 {
    let powers = values.into_iter().filter(|value| value.digits != 0.0);
    powers.map(|value| value.scientific().1).max().filter(|power| power.abs() > 280).unwrap_or(0)
}

/// The least and the greatest value, or 0 and 0.
pub fn extent(values: impl IntoIterator<Item = f64>) -> (f64, f64) {
    let values = values.into_iter().filter(|value| !value.is_nan());
    let ranges = values.map(|value| value.clamp(-LARGEST, LARGEST)).map(|value| (value, value));
    ranges.reduce(|all, one| (all.0.min(one.0), all.1.max(one.1))).unwrap_or_default()
}

/// The least of 1, 2 and 5 times a power of ten that is not below `least`.
pub fn round_step(least: f64) -> f64 {
    let power = libm::exp10(libm::log10(least).floor());
    let mut steps = [1.0, 2.0, 5.0].into_iter().map(|digit| digit * power);
    steps.find(|&step| step >= least * (1.0 - 1e-9)).unwrap_or(10.0 * power)
}

pub struct Scale {
    low: f64,
    high: f64,
    is_logarithmic: bool,
    pub ticks: Vec<(f64, String)>,
}

impl Scale {
    /// From 0 to a round value beyond the values or, if `may_be_logarithmic` and the least of
    /// them would be too small to see, between two powers of ten.
    pub fn of_values(values: &[f64], unit: Unit, may_be_logarithmic: bool) -> Self {
        let (low, high) = extent(values.iter().copied().chain([0.0]));
        let (least, _) = extent(values.iter().copied().filter(|&value| value > 0.0));
        if may_be_logarithmic && low == 0.0 && high > 200.0 * least {
            return Self::logarithmic(least.max(1.0 / LARGEST), high, unit);
        }
        Self::around(low, if high - low < 1.0 / LARGEST { 1.0 } else { high }, unit)
    }

    /// For lines with these ranges. It starts at 0 only if that leaves them most of the room.
    pub fn fitting(ranges: &[(f64, f64)], unit: Unit) -> Self {
        let (low, high) = extent(ranges.iter().flat_map(|&(low, high)| [low, high]));
        let (span, from_zero) = (high - low, low.max(-high));
        if from_zero <= span / 2.0 || span <= (1e-9 * from_zero).max(1.0 / LARGEST) {
            // It is whole lines that must not vanish, not the places where one comes down to 0.
            let peaks = ranges.iter().flat_map(|&(low, high)| [low.min(0.0), high]);
            return Self::of_values(&peaks.collect::<Vec<_>>(), unit, true);
        }
        Self::around(low, high, unit)
    }

    fn around(low: f64, high: f64, unit: Unit) -> Self {
        let step = unit_step((high - low) / 6.0, unit);
        let first = (low / step + 1e-9).floor();
        let last = (high / step - 1e-9).ceil().max(first + 1.0);
        Self::linear(first * step, last * step, step, unit)
    }

    /// From 0 to `high` in just so many steps.
    pub fn in_steps(high: f64, steps: u32, unit: Unit) -> Self {
        Self::linear(0.0, high, high / f64::from(steps), unit)
    }

    /// From `low` to `high` exactly, with as many ticks as `length` pixels have room for.
    pub fn across((low, high): (f64, f64), unit: Unit, length: f64) -> Self {
        // Floats cannot tell the ticks of a narrower range apart.
        let least = (1e-12 * low.abs()).max(1.0 / LARGEST);
        let margin = if high - low < least { (low.abs() / 10.0).max(1.0) } else { 0.0 };
        let (low, high) = (low - margin, high + margin);
        let mut step = unit_step((high - low) / 10.0, unit);
        loop {
            let scale = Self::linear(low, high, step, unit);
            if scale.widest_label() + 12.0 <= length * step / (high - low) {
                return scale;
            }
            step = round_step(1.5 * step);
        }
    }

    fn linear(low: f64, high: f64, step: f64, unit: Unit) -> Self {
        let (first, last) = ((low / step - 1e-6).ceil(), (high / step + 1e-6).floor());
        let digits = libm::log10(first.abs().max(last.abs()).max(1.0)) as usize + 3;
        let ticks = (first as i64..=last as i64).map(|index| index as f64 * step);
        let ticks = ticks.map(|tick| (tick, unit.show(tick, digits))).collect();
        Self { low, high, is_logarithmic: false, ticks }
    }

    fn logarithmic(least: f64, greatest: f64, unit: Unit) -> Self {
        let top = (libm::log10(greatest) - 1e-9).ceil();
        // The least value still gets a bar that can be seen.
        let decades = top - (libm::log10(least) - 0.15).floor();
        let step = (decades / 6.0).ceil();
        let steps = (decades / step).ceil();
        let ticks =
            (0..=steps as i32).rev().map(|index| libm::exp10(top - f64::from(index) * step));
        let ticks =
            ticks.filter(|&tick| tick > 0.0).map(|tick| (tick, unit.show(tick, 1))).collect();
        Self { low: top - steps * step, high: top, is_logarithmic: true, ticks }
    }

    /// How far along a value is, from 0 to 1.
    pub fn share(&self, value: f64) -> f64 {
        let value = if self.is_logarithmic { libm::log10(value) } else { value };
        let share = (value - self.low) / (self.high - self.low);
        if share.is_nan() { 0.0 } else { share.clamp(0.0, 1.0) }
    }

    pub fn widest_label(&self) -> f64 {
        extent(self.ticks.iter().map(|(_, label)| width(label, SIZE))).1
    }

    /// The axis's name, with a warning if its steps are not equal.
    pub fn caption(&self, axis: &Axis) -> String {
        format!("{}{}", axis.name, if self.is_logarithmic { " (log scale)" } else { "" })
    }
}

fn unit_step(least: f64, unit: Unit) -> f64 {
    round_step(if unit == Unit::Whole { least.max(1.0) } else { least })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(scale: &Scale) -> String {
        scale.ticks.iter().map(|tick| &*tick.1).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn ticks_are_round() {
        let of = |values: &[f64]| labels(&Scale::of_values(values, Unit::Percent, true));
        assert_eq!(of(&[0.7, 0.05, 0.0]), "0% 20% 40% 60% 80%");
        assert_eq!(of(&[0.3]), "0% 5% 10% 15% 20% 25% 30%");
        assert_eq!(of(&[0.9, 0.0004]), "0.01% 0.1% 1% 10% 100%");
        assert_eq!(labels(&Scale::across((0.5, 3.5), Unit::Whole, 600.0)), "1 2 3");
    }

    #[test]
    fn any_range_has_ticks_that_differ() {
        let values = [0.0, 5e-324, 1e-200, 0.3, 0.300_000_1, -7.0, 1e15, 1e15 + 1.0, f64::INFINITY];
        for pair in values.into_iter().flat_map(|a| values.map(|b| [a, b])) {
            let across = Scale::across(extent(pair), Unit::Number, 600.0);
            let fitting = Scale::fitting(&[extent(pair)], Unit::Number);
            for scale in [across, fitting, Scale::of_values(&pair, Unit::Percent, true)] {
                assert!((2..=11).contains(&scale.ticks.len()), "{pair:?}: {}", labels(&scale));
                assert!(scale.ticks.windows(2).all(|two| two[0].1 != two[1].1), "{pair:?}");
            }
        }
    }
}
