//! What a workbook's number means, given the format that it is shown in.

use std::rc::Rc;

use super::code;
use super::condition::Condition;
use super::section::{Meaning, Section, not_understood};
use crate::error::Result;
use crate::load::sheet::grid::{AsChance, Grid, Kind, Quota};
use crate::load::sheet::numbers::Numeral;

/// A number as a table file would have it.
#[derive(Clone, PartialEq)]
pub(super) struct Reading {
    pub(super) text: String,
    pub(super) kind: Kind,
    pub(super) as_chance: Option<AsChance>,
}

impl Reading {
    /// Adds it to a grid. `is_sum` says whether a `SUM` formula gave the number.
    pub(super) fn put(
        &self,
        at: (usize, usize),
        is_sum: bool,
        grid: &mut Grid,
        quota: &mut Quota,
    ) -> Result<()> {
        let kind = if is_sum && self.kind == Kind::Number { Kind::Sum } else { self.kind };
        grid.push(at, &self.text, kind, quota)?;
        self.as_chance.clone().map_or(Ok(()), |as_chance| grid.qualify(as_chance, quota))
    }
}

/// The first section whose condition holds shows the number. With none, it is shown plainly.
#[derive(Clone, Default)]
pub(super) struct Format {
    sections: Rc<[(Condition, Section)]>,
    /// Whether it shows only words, or nothing, in every number's place.
    pub(super) is_wordy: bool,
    for_text: Option<Section>,
}

impl Format {
    /// Of sections, of which those that are `None` show no digits. Such a section, as in
    /// `[<0.0001]"<0.01%";0.00%`, stands in for what the others would show, if they agree.
    pub(super) fn of_sections(sections: Vec<(Condition, Option<Section>)>, code: &str) -> Self {
        let mut numeric = sections.iter().filter_map(|(_, section)| section.as_ref());
        let first = numeric.next();
        let agreed = first.filter(|&first| numeric.all(|other| other == first)).cloned();
        let stand_in =
            agreed.unwrap_or(Section { as_chance: Some(not_understood(code)), ..Section::PLAIN });
        let is_wordy = first.is_none();
        let filled = sections.into_iter().flat_map(|(condition, section)| {
            // `never` in the place of `1 in 0` is a chance of 0.
            let is_never = section.is_none()
                && matches!(stand_in.meaning, Meaning::Under(_))
                && condition.holds(0.0) == Some(true);
            let never = is_never.then_some((Condition::ZERO, Section::PLAIN));
            never.into_iter().chain([(condition, section.unwrap_or_else(|| stand_in.clone()))])
        });
        Self { sections: filled.collect(), is_wordy, for_text: None }
    }

    pub(super) fn of_code(code: &str) -> Self {
        Self { for_text: code::text_section(code), ..Self::of_sections(code::sections(code), code) }
    }

    /// A format that the file names and does not define.
    pub(super) fn missing() -> Self {
        let doubt = AsChance::Doubt("this cell's number format is missing from the file".into());
        let section = Section { as_chance: Some(doubt), ..Section::PLAIN };
        Self { sections: [(Condition::Always, section)].into(), ..Self::default() }
    }

    /// The formats that XLSX numbers without defining them (ECMA-376, part 1, 18.8.30), by a code
    /// that means the same. Those from 59 are Thai, and the currencies go by the locale.
    pub(super) fn built_in(id: usize) -> Self {
        Self::of_code(match id {
            0..=4 | 11 | 37..=41 | 43 | 48 | 49 | 59..=62 => return Self::default(),
            5..=8 | 42 | 44 | 63..=66 => "$#,##0",
            9 | 10 | 67 | 68 => "0%",
            12 | 69 => "# ?/?",
            13 | 70 => "# ??/??",
            14..=22 | 27..=36 | 45..=47 | 50..=58 | 71..=81 => "d",
            _ => return Self::missing(),
        })
    }

    /// Whether every number is shown as it is stored.
    pub(super) fn is_plain(&self) -> bool {
        self.sections.iter().all(|(_, section)| *section == Section::PLAIN)
    }

    /// A number that is stored as text, if the format shows more than that text. No format scales it.
    pub(super) fn read_text(&self, text: &str) -> Option<Reading> {
        let Section { meaning, as_chance } = self.for_text.as_ref()?;
        let text = text.trim();
        Numeral::read(text).filter(Numeral::is_bare)?;
        let text = match meaning {
            Meaning::Scaled { sign: Some(sign), .. } => format!("{text}{sign}"),
            Meaning::Under(above) => format!("{above}/{text}"),
            _ => text.to_owned(),
        };
        Some(Reading { text, kind: Kind::Text, as_chance: as_chance.clone() })
    }

    pub(super) fn read(&self, value: f64) -> Reading {
        let chosen = self.sections.iter().find(|(when, _)| when.holds(value) == Some(true));
        let Section { meaning, mut as_chance } =
            chosen.map_or(Section::PLAIN, |(_, section)| section.clone());
        let text = match meaning {
            Meaning::Date => decimal(value, 0),
            Meaning::Scaled { shift, sign } => {
                let mut text = decimal(value, shift);
                text.extend(sign);
                text
            }
            Meaning::Under(above) => {
                let below = decimal(value, 0);
                if value < above.into() {
                    let cause = format!("this cell shows {above} in {below}, which is no chance");
                    as_chance = Some(AsChance::Doubt(cause.into()));
                }
                format!("{above}/{below}")
            }
            Meaning::Fraction { greatest_denominator, is_mixed } => {
                fraction(value, greatest_denominator, is_mixed)
            }
        };
        let kind = if meaning == Meaning::Date { Kind::Date } else { Kind::Number };
        // 0 is the same in every unit.
        Reading { as_chance: as_chance.filter(|_| text != "0"), text, kind }
    }
}

/// A number that is shown as a fraction. It keeps its meaning under any `out_of`, as a typed
/// fraction does, unless it is shown with a whole part.
fn fraction(value: f64, greatest_denominator: u32, is_mixed: bool) -> String {
    let digits = decimal(value, 0);
    if is_mixed && value >= 1.0 {
        return digits;
    }
    // A decimal that fills all its digits stands for the fraction that is shown, if that has the
    // same ones. It is then among the convergents of its continued fraction.
    let (mut before, mut last, mut left) = ((0.0, 1.0), (1.0, 0.0), value);
    while digits.len() > 14 && value > 0.0 {
        let term = left.floor();
        (before, last) = (last, (term * last.0 + before.0, term * last.1 + before.1));
        if last.1 > greatest_denominator.into() {
            break;
        }
        if decimal(last.0 / last.1, 0) == digits {
            return format!("{}/{}", decimal(last.0, 0), last.1);
        }
        left = 1.0 / (left - term);
    }
    if value < 1.0 { decimal(value, 2) + "%" } else { digits + "/1" }
}

/// `value` times 10^`shift`, to the 15 digits that a spreadsheet shows. Further digits are the
/// noise of binary arithmetic.
fn decimal(value: f64, shift: i32) -> String {
    if shift == 0 && value.abs() < 1e15 && value == (value as i64) as f64 {
        return (value as i64).to_string();
    }
    let scientific = format!("{:.14e}", value.abs());
    let (mantissa, exponent) = scientific.split_once('e').unwrap_or_default();
    let digits = mantissa.replace('.', "");
    let digits = digits.trim_end_matches('0');
    let whole = exponent.parse::<i32>().unwrap_or(0) + shift + 1;
    let sign = if value < 0.0 { "-" } else { "" };
    let length = digits.len() as i32;
    let zeros = |count: i32| "0".repeat(count as usize);
    match whole {
        _ if digits.is_empty() => "0".to_owned(),
        -20..=0 => format!("{sign}0.{}{digits}", zeros(-whole)),
        1..=21 if whole >= length => format!("{sign}{digits}{}", zeros(whole - length)),
        1..=21 => format!("{sign}{}.{}", &digits[..whole as usize], &digits[whole as usize..]),
        _ => format!("{sign}{digits}e{}", whole - length),
    }
}

/// Whether a cell's formula adds up a range, as a total row's does.
pub(super) fn is_sum(formula: &str) -> bool {
    let formula = formula.trim_start_matches("of:").trim_start_matches('=');
    let range = ["SUM(", "SUBTOTAL("].iter().find_map(|name| formula.strip_prefix(name));
    range.and_then(|range| range.strip_suffix(')')).is_some_and(|range| !range.contains('('))
}
