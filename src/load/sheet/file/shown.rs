//! Holds the reading of a number against the text that its file says was shown for it.

use super::format::{Format, Reading};
use crate::error::brief;
use crate::load::sheet::grid::{AsChance, Kind};
use crate::load::sheet::numbers::{Numeral, narrow};

const SIGNS: [(char, f64); 3] = [('%', 1e2), ('‰', 1e3), ('‱', 1e4)];

/// A number in a table file's notation, without its minus.
struct Figure {
    above: f64,
    /// What a fraction or a sign divides it by.
    below: Option<f64>,
    is_fraction: bool,
    /// How far rounding can have moved `above`.
    slack: f64,
}

impl Figure {
    fn read(text: &str) -> Option<Self> {
        let signed =
            SIGNS.iter().find_map(|&(sign, parts)| Some((text.strip_suffix(sign)?, parts)));
        let fraction = text.split_once('/');
        let (above, below) = match (signed, fraction) {
            (Some((above, parts)), _) => (above, Some(parts)),
            (_, Some((above, below))) => (above, Some(below.parse().ok()?)),
            _ => (text, None),
        };
        let (digits, power) = above.split_once(['e', 'E']).unwrap_or((above, "0"));
        let places = digits.split_once('.').map_or(0, |(_, after)| after.len());
        let slack = 0.5 * libm::exp10(power.parse::<f64>().ok()? - places as f64);
        Some(Self {
            above: above.parse::<f64>().ok()?.abs(),
            below,
            is_fraction: fraction.is_some(),
            slack,
        })
    }

    fn is_near(&self, above: f64) -> bool {
        (above - self.above).abs() <= self.slack + 1e-9 * above
    }

    /// Whether this can be what is shown of `meant`, which was stored as `value`.
    fn shows(&self, meant: &Self, value: f64) -> bool {
        match (self.below, meant.below) {
            // Libraries write the stored number in the place of the shown one.
            (None, _) => self.is_near(meant.above) || self.is_near(value.abs()),
            (Some(_), None) => meant.above == 0.0 && self.above == 0.0,
            (Some(below), Some(parts)) => {
                let has_rounded_denominator =
                    self.is_fraction && self.above == meant.above && (below - parts).abs() <= 0.5;
                self.is_near(meant.above / parts * below) || has_rounded_denominator
            }
        }
    }
}

/// Whether the reading fits the text, or `None` if the text is no number.
fn fits(reading: &Reading, value: f64, shown: &str) -> Option<bool> {
    let mut meant = Figure::read(&reading.text)?;
    if let Some(AsChance::OutOf(whole)) = reading.as_chance {
        meant.below = Some(whole.into());
    }
    let is_mixed = shown.split_once('/').is_some_and(|(above, _)| above.trim().contains(' '));
    let Some(numeral) = Numeral::read(shown).filter(|_| !is_mixed) else {
        let has_sign = narrow(shown).contains(SIGNS.map(|(sign, _)| sign));
        return (has_sign && meant.below.is_none() && value != 0.0).then_some(false);
    };
    let shows =
        |mark| Figure::read(&numeral.written(mark)).is_some_and(|it| it.shows(&meant, value));
    Some(shows('.') || shows(','))
}

/// The reading of `value` in its format, which is in doubt if `shown` says otherwise. Where the
/// file gives no format, the shown text may settle the unit.
pub(super) fn reading(format: Option<&Format>, value: f64, shown: &str) -> Reading {
    let reading = format.map_or_else(|| Format::default().read(value), |it| it.read(value));
    let shown = shown.trim();
    let is_doubted = matches!(reading.as_chance, Some(AsChance::Doubt(_)));
    if shown == reading.text || is_doubted || reading.kind == Kind::Date {
        return reading;
    }
    let has_stray_words = || format.is_none() && shown.contains(char::is_alphabetic);
    if fits(&reading, value, shown).unwrap_or_else(|| !has_stray_words()) {
        return reading;
    }
    if format.is_none() {
        thread_local! {
            static USUAL: [Format; 6] =
                ["0%", "0\\%", "0‰", "0‱", "?/???", "1\\/0"].map(Format::of_code);
        }
        let mut fitting = USUAL.with(|usual| usual.each_ref().map(|it| it.read(value)).to_vec());
        fitting
            .retain(|other| other.as_chance.is_none() && fits(other, value, shown) == Some(true));
        fitting.dedup();
        if let [only] = &fitting[..] {
            return only.clone();
        }
    }
    let cause = format!(
        "this cell was saved showing `{}`, but its number and its format make it {}",
        brief(shown),
        brief(&reading.text)
    );
    Reading { as_chance: Some(AsChance::Doubt(cause.into())), ..reading }
}
