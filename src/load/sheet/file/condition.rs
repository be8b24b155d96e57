//! Conditions on a cell's number, and the areas of cells that they are written for.

use std::cmp::Ordering;
use std::ops::Range;

use crate::load::sheet::grid::column_of;
use crate::load::sheet::numbers::stored;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Condition {
    Always,
    /// Whether it holds below the number, at it and above it.
    Compare([bool; 3], f64),
    /// Whether it holds from the one number to the other, or else outside.
    Between(bool, f64, f64),
    /// It takes a spreadsheet to evaluate it.
    Unknown,
}

fn operand(text: &str) -> Option<f64> {
    let percent = text.trim().strip_suffix('%');
    percent.map_or_else(|| stored(text), |number| stored(&format!("{number}e-2")))
}

impl Condition {
    pub(super) const ZERO: Self = Self::Compare([false, true, false], 0.0);

    /// Such as `<=0.5`.
    pub(super) fn comparison(text: &str) -> Self {
        let text = text.trim();
        let number = text.trim_start_matches(['<', '>', '=', '!']);
        let holds = match &text[..text.len() - number.len()] {
            "<" => [true, false, false],
            "<=" => [true, true, false],
            "=" | "==" => [false, true, false],
            "<>" | "!=" => [true, false, true],
            ">=" => [false, true, true],
            ">" => [false, false, true],
            _ => return Self::Unknown,
        };
        operand(number).map_or(Self::Unknown, |number| Self::Compare(holds, number))
    }

    pub(super) fn between(is_inside: bool, one: &str, other: &str) -> Self {
        let ends = operand(one).zip(operand(other));
        ends.map_or(Self::Unknown, |(a, b)| Self::Between(is_inside, a.min(b), a.max(b)))
    }

    /// A formula that is written for the cell `base`, and moves with each cell of `areas`. It is
    /// known if it compares that very cell, as in `B2<0.01`, `$B2<0.01` or `[.B2]<0.01`.
    pub(super) fn formula(text: &str, base: (usize, usize), areas: &[Area]) -> Self {
        let (name, test) = text.split_at(text.find(['<', '>', '=']).unwrap_or(0));
        let name = name.trim().trim_start_matches("[.").trim_end_matches(']');
        let is_in_column = |area: &Area| area.columns == (base.1..base.1 + 1);
        let is_one_column = matches!(areas.len(), 1..=100) && areas.iter().all(is_in_column);
        let name = name.strip_prefix('$').filter(|_| is_one_column).unwrap_or(name);
        if position(name) == Some(base) { Self::comparison(test) } else { Self::Unknown }
    }

    pub(super) fn holds(self, value: f64) -> Option<bool> {
        Some(match self {
            Self::Always => true,
            Self::Compare([below, at, above], number) => match value.partial_cmp(&number)? {
                Ordering::Less => below,
                Ordering::Equal => at,
                Ordering::Greater => above,
            },
            Self::Between(is_inside, low, high) => (low..=high).contains(&value) == is_inside,
            Self::Unknown => return None,
        })
    }
}

/// The row and the column of a name such as `B3`, counted from 0.
pub(super) fn position(name: &str) -> Option<(usize, usize)> {
    let (letters, digits) = name.split_at(name.bytes().take_while(u8::is_ascii_uppercase).count());
    let row = digits.parse::<u32>().ok().and_then(|row| (row as usize).checked_sub(1));
    row.zip(column_of(letters))
}

pub(super) struct Area {
    pub(super) rows: Range<usize>,
    pub(super) columns: Range<usize>,
}

impl Area {
    /// Each area of a list such as `B2:B9 D:D` or `'My drops'.B2:'My drops'.B9`.
    pub(super) fn list(text: &str) -> Vec<Self> {
        let unquoted: String = text.split('\'').step_by(2).collect::<String>().replace('$', "");
        let corner = |name: &str, far: usize| {
            let name = name.rsplit('.').next()?;
            let whole_row = || Some((name.parse::<u32>().ok()?.checked_sub(1)? as usize, far));
            position(name).or_else(|| Some((far, column_of(name)?))).or_else(whole_row)
        };
        let area = |text: &str| {
            let (from, to) = text.split_once(':').unwrap_or((text, text));
            let (from, to) = (corner(from, 0)?, corner(to, u32::MAX as usize - 1)?);
            Some(Self { rows: from.0..to.0 + 1, columns: from.1..to.1 + 1 })
        };
        unquoted.split_whitespace().filter_map(area).collect()
    }
}
