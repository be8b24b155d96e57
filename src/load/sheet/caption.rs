//! What one header cell says: a name, and perhaps a unit.

use super::words::{MASSES, OUT_OF, UNITS, fold, is_among};
use crate::number::narrow_char;

/// How a column's bare numbers become chances.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Scale {
    OutOf(u32),
    /// 128 means one in 128.
    OneIn,
}

#[derive(Default)]
pub(super) struct Caption {
    /// The folded names that it may go by, the likeliest first.
    pub(super) names: Vec<String>,
    pub(super) scale: Option<Scale>,
}

/// The unit that the whole of `text` is, such as `%`, `万分比`, `out of 128` or `1 in N`.
pub(super) fn scale_of(text: &str) -> Option<Scale> {
    let text: String = text.chars().map(narrow_char).filter(|c| !c.is_whitespace()).collect();
    let word = fold(&text);
    if text.contains('/') && is_among(&word, "1 1n 1x")
        || is_among(&word, "1in 1inn 1inx onein oneinn oneinx")
    {
        return Some(Scale::OneIn);
    }
    let word =
        ["in", "en", "as", "单位"].iter().find_map(|lead| word.strip_prefix(lead)).unwrap_or(&word);
    if let Some(&(_, whole)) = UNITS.iter().find(|(names, _)| is_among(word, names)) {
        return Some(Scale::OutOf(whole));
    }
    for (sign, whole) in [("‱", 10_000), ("%%", 10_000), ("‰", 1000), ("%", 100)] {
        if text.contains(sign) && is_among(&format!("0{word}"), "0 00100") {
            return Some(Scale::OutOf(whole));
        }
    }
    let lead = text.trim_end_matches(|c: char| c.is_ascii_digit() || matches!(c, ',' | '.' | '\''));
    let number = &text[lead.len()..];
    let is_lead = matches!(lead, "/" | "1/" | "0-" | "0~" | "0–") || is_among(&fold(lead), OUT_OF);
    let is_grouped = number.split([',', '.', '\'']).skip(1).all(|group| group.len() == 3);
    let whole = fold(number).parse().ok().filter(|&whole| is_lead && is_grouped && whole > 0);
    whole.map(Scale::OutOf)
}

impl Caption {
    pub(super) fn read(text: &str) -> Self {
        const LONGEST: usize = 200;
        const LONGEST_UNIT: usize = 20;
        if text.len() > LONGEST {
            return Self::default();
        }
        let text: String = text.chars().map(narrow_char).collect();
        let mut parts = text
            .split(['(', ')', '[', ']', '【', '】', '\n', '\r'])
            .map(str::trim)
            .filter(|part| !part.is_empty());
        let mut name = parts.next().unwrap_or_default();
        let remarks: Vec<&str> = parts.collect();
        if remarks.iter().any(|remark| is_among(&fold(remark), MASSES)) {
            return Self::default();
        }
        let mut scale = remarks.iter().find_map(|remark| {
            scale_of(remark).or_else(|| remark.split([',', ';', ':']).find_map(scale_of))
        });
        let mut names = vec![fold(&text), fold(name)];
        if let Some(alone) = scale_of(name) {
            // A header such as `%` names nothing but a chance.
            return Self { names: vec!["percent".to_owned()], scale: Some(alone) };
        }
        // A unit may also follow or lead without brackets: `Drop %`, `% chance`, `万分比概率`.
        let halves = name.char_indices().filter(|&(at, _)| at > 0).map(|(at, _)| name.split_at(at));
        let halves = halves.clone().chain(halves.rev().map(|(before, after)| (after, before)));
        let mut halves = halves.filter(|(_, unit)| unit.len() <= LONGEST_UNIT);
        if let Some((rest, unit)) = halves.find_map(|(rest, unit)| Some((rest, scale_of(unit)?))) {
            (name, scale) = (rest, scale.or(Some(unit)));
            names.push(fold(name));
        }
        if scale.is_some() && is_among(&fold(name), "drop loot 掉落") {
            return Self { names: vec!["chance".to_owned()], scale };
        }
        // An exporter's `weight:int`, and two languages side by side: `概率/Chance`, `物品 Item`.
        names.extend(name.split_once([':', '#', '|', '/']).map(|(first, _)| fold(first)));
        let folded = fold(name);
        let (latin, other): (String, String) = folded.chars().partition(char::is_ascii);
        if latin.len() > 3 && !other.is_empty() && other.chars().all(|c| c >= '\u{2e80}') {
            names.extend([other, latin]);
        }
        Self { names, scale }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn units_are_found_wherever_they_stand() {
        for (header, name, whole) in [
            ("Chance (%)", "chance", 100),
            ("Chance in %", "chance", 100),
            ("Drop %", "chance", 100),
            ("% chance", "chance", 100),
            ("chance_pct", "chance", 100),
            ("Rate [‰]", "rate", 1000),
            ("概率（萬分比）", "概率", 10_000),
            ("万分比概率", "概率", 10_000),
            ("概率百万分比", "概率", 1_000_000),
            ("万分比", "percent", 10_000),
            ("Chance (out of 128)", "chance", 128),
            ("Chance per 10,000", "chance", 10_000),
            ("Chance /256", "chance", 256),
            ("Chance (1/10000)", "chance", 10_000),
            ("Probability (0-1)", "probability", 1),
        ] {
            let caption = Caption::read(header);
            assert_eq!(caption.scale, Some(Scale::OutOf(whole)), "{header}");
            assert!(caption.names.iter().any(|known| known == name), "{header}");
        }
        assert_eq!(Caption::read("Chance (1 in N)").scale, Some(Scale::OneIn));
        for header in ["Chance (level 10)", "Chance 2", "Chance (per 1.5)", "Rate (old)"] {
            assert_eq!(Caption::read(header).scale, None, "{header}");
        }
    }
}
