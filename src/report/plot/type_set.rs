//! Measuring, shortening and wrapping text without knowing the reader's font.
//!
//! Widths are those of DejaVu Sans, rounded up. It is the widest of the common sans-serif fonts,
//! so text that fits here fits in the others.

use unicode_width::UnicodeWidthChar;

use crate::escape::printable;

fn ems(c: char) -> f64 {
    match c {
        'i' | 'j' | 'l' | 'I' | 'J' | '\'' | ' ' | '.' | ',' => 0.32,
        'f' | 't' | 'r' | '(' | ')' | '[' | ']' | '-' | ':' | ';' | '/' | '\\' | '!' | '|' => 0.42,
        'm' | 'w' | 'M' | 'W' | '%' | '@' | '…' | '→' | '—' => 1.0,
        'a'..='z' | '0'..='9' | '_' | '"' | '`' | '*' | '?' | '$' | '{' | '}' => 0.64,
        'A'..='Z' => 0.79,
        _ if c.is_ascii() => 0.84,
        'à'..='ÿ' if c != 'æ' => 0.64,
        _ => match c.width() {
            Some(0) => 0.0,
            _ if c >= '\u{1f000}' => 1.3,
            _ => 1.05,
        },
    }
}

/// The most pixels that `text` takes at a font size.
pub fn width(text: &str, size: f64) -> f64 {
    printable(text).chars().map(ems).sum::<f64>() * size
}

/// The bytes of the characters that fit into `room` ems.
fn fitting(chars: impl Iterator<Item = char>, mut room: f64) -> usize {
    let fits = |&c: &char| {
        room -= ems(c);
        room >= 0.0
    };
    chars.take_while(fits).map(char::len_utf8).sum()
}

/// The text within `room` pixels. It is the middle that goes, since long names that are alike
/// tend to differ at the end.
pub fn shortened(text: &str, size: f64, room: f64) -> String {
    let text = printable(text);
    if width(&text, size) <= room {
        return text.into_owned();
    }
    let room = room / size - ems('…');
    let (head, tail) = (fitting(text.chars(), 0.6 * room), fitting(text.chars().rev(), 0.4 * room));
    format!("{}…{}", text[..head].trim_end(), text[text.len() - tail..].trim_start())
}

/// The text in at most `most` lines of `room` pixels, broken at spaces where it has any.
pub fn wrapped(text: &str, size: f64, room: f64, most: usize) -> Vec<String> {
    let text = printable(text);
    let (mut rest, mut lines) = (text.trim(), Vec::new());
    while lines.len() + 1 < most && width(rest, size) > room {
        let end = fitting(rest.chars(), room / size);
        let end = rest[..end].rfind(' ').filter(|&space| 2 * space > end).unwrap_or(end);
        lines.push(rest[..end].to_owned());
        rest = rest[end..].trim_start();
    }
    lines.extend((!rest.is_empty()).then(|| shortened(rest, size, room)));
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_text_fits_its_room() {
        for unit in ["W", "传说之剑", "a few words ", "\x1b[31m", "e\u{301}", "🎲"] {
            for text in [1, 7, 300].map(|times| unit.repeat(times)) {
                assert!(width(&shortened(&text, 12.0, 150.0), 12.0) <= 150.0, "{text}");
                let lines = wrapped(&text, 12.0, 150.0, 3);
                assert!((1..=3).contains(&lines.len()), "{text}");
                assert!(lines.iter().all(|line| width(line, 12.0) <= 150.0), "{text}");
            }
        }
    }

    #[test]
    fn a_shortened_name_keeps_both_ends() {
        let short = shortened("sword of the fallen king, level 12", 12.0, 160.0);
        assert_eq!(short, "sword of the…, level 12");
        assert!(width(&short, 12.0) <= 160.0);
    }
}
