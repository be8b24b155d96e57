//! What a workbook's number means, given the format that it is shown in.

use crate::load::sheet::grid::Kind;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Format {
    #[default]
    Plain,
    /// 0.125 is shown as 12.5%.
    Percent,
    /// 0.125 is shown as 1/8.
    Fraction,
    /// 12.5 is shown with a sign such as `%` after it, and is not scaled.
    Signed(char),
    Date,
}

impl Format {
    /// The formats that XLSX numbers without defining them (ECMA-376, part 1, 18.8.30).
    pub(super) fn built_in(id: usize) -> Self {
        match id {
            9 | 10 | 67 | 68 => Self::Percent,
            12 | 13 | 69 | 70 => Self::Fraction,
            14..=22 | 27..=36 | 45..=47 | 50..=58 | 71..=81 => Self::Date,
            _ => Self::Plain,
        }
    }

    /// Reads the part of a format code that is for positive numbers.
    pub(super) fn of_code(code: &str) -> Self {
        let code = code.to_lowercase().replace("general", "0").replace("standard", "0");
        let mut format = Self::Plain;
        let mut literal = String::new();
        let mut characters = code.chars();
        while let Some(character) = characters.next() {
            match character {
                ';' => break,
                '"' => literal.extend(characters.by_ref().take_while(|&c| c != '"')),
                '\\' => literal.extend(characters.next()),
                '_' | '*' => drop(characters.next()),
                '[' => {
                    let inside: String = characters.by_ref().take_while(|&c| c != ']').collect();
                    if matches!(&*inside, "h" | "hh" | "m" | "mm" | "s" | "ss") {
                        return Self::Date;
                    }
                }
                'd' | 'm' | 'y' | 'h' | 's' => return Self::Date,
                '%' => format = Self::Percent,
                '/' if code.contains('?') => format = Self::Fraction,
                other => literal.push(other),
            }
        }
        if format == Self::Plain { Self::of_literal(&literal) } else { format }
    }

    /// The format whose fixed text is `literal`.
    pub(super) fn of_literal(literal: &str) -> Self {
        literal.chars().find(|c| matches!(c, '%' | '‰' | '‱')).map_or(Self::Plain, Self::Signed)
    }

    /// Replaces a stored number with what it means, and says what kind of cell that makes.
    pub(super) fn apply(self, number: &mut String) -> Kind {
        let is_whole = matches!(number.len(), 1..=15) && number.bytes().all(|b| b.is_ascii_digit());
        if self == Self::Plain && is_whole {
            return Kind::Number;
        }
        let Some(value) = number.trim().parse::<f64>().ok().filter(|value| value.is_finite())
        else {
            return Kind::Text;
        };
        match self {
            Self::Date => return Kind::Date,
            Self::Percent => *number = decimal(value, 2) + "%",
            // As a percentage it keeps its meaning under any `out_of`, as a typed fraction does.
            Self::Fraction if value < 1.0 => *number = decimal(value, 2) + "%",
            Self::Signed(sign) => *number = format!("{}{sign}", decimal(value, 0)),
            Self::Plain | Self::Fraction => *number = decimal(value, 0),
        }
        Kind::Number
    }
}

/// `value` times 10^`shift`, to the 15 digits that a spreadsheet shows. Further digits are the
/// noise of binary arithmetic.
fn decimal(value: f64, shift: i32) -> String {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_mean_what_they_show() {
        for (code, stored, meant) in [
            ("General", "0.57499999999999984", "0.575"),
            ("0.0%", "0.57499999999999984", "57.5%"),
            ("0%;[Red]-0%", "1", "100%"),
            ("0.0\"%\"", "12.5", "12.5%"),
            ("0\\‰", "5", "5‰"),
            ("# ???/???", "7.8125E-3", "0.78125%"),
            ("0.00E+00", "1E-30", "1e-30"),
            ("[Red][$-409]#,##0 \"days\"", "1250.0", "1250"),
            ("General", "-1234567890123456789", "-1234567890123460000"),
            ("0_%", "-0", "0"),
        ] {
            let mut number = stored.to_owned();
            assert_eq!(Format::of_code(code).apply(&mut number), Kind::Number, "{code}");
            assert_eq!(number, meant, "{code}");
        }
        for code in ["d\\-mmm", "m\"月\"d\"日\"", "[h]", "[$-F800]dddd", "MM/DD/YY"] {
            assert_eq!(Format::of_code(code), Format::Date, "{code}");
        }
    }
}
