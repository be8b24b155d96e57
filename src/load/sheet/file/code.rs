//! Format codes such as `[<1]0.0%;"1 in "0` (ECMA-376, part 1, 18.8.31), as far as their units go.

use super::condition::Condition;
use super::section::{Meaning, Section, not_understood};
use crate::load::sheet::caption::{Scale, scale_of};
use crate::load::sheet::grid::AsChance;
use crate::load::sheet::numbers::narrow;
use crate::load::sheet::words::{OUT_OF, fold, is_among};

/// Excel allows 255 characters.
pub(super) const LONGEST: usize = 2000;
const GENERAL: [&str; 9] = [
    "general",
    "standaard",
    "standard",
    "estándar",
    "geral",
    "основной",
    "g/通用格式",
    "g/標準",
    "g/표준",
];
/// Words that give back what a format has scaled away, as in `0,"K"`, by their power of ten.
const MAGNITUDES: [(&str, i32); 9] = [
    ("hundred hundreds 百 백", 2),
    ("k thousand thousands tsd tausend mil тыс тысяч 千 천", 3),
    ("万 萬 만", 4),
    ("lakh 十万 十萬 십만", 5),
    ("m mm mn mln million millions mio millionen millones milhões млн 百万 百萬 백만", 6),
    ("crore 千万 千萬 천만", 7),
    ("亿 億 억", 8),
    ("b bn billion billions mrd milliarden milliards млрд", 9),
    ("trillion trillions 兆", 12),
];
const SIGNS: [char; 3] = ['%', '‰', '‱'];

#[derive(Clone, Copy, PartialEq)]
enum Token {
    /// `0`, `#` or `?`. `General` and `@` count as one.
    Digit(char),
    /// 1 to 9 outside quotes, which after a slash start a denominator.
    Figure(char),
    Point,
    Comma,
    Slash,
    Exponent,
    /// The `%` that multiplies by 100.
    Percent,
    /// A part of a date or of a time.
    Date,
    Literal(char),
}

impl Token {
    fn is_digit(&self) -> bool {
        matches!(self, Self::Digit(_))
    }

    fn is_space(&self) -> bool {
        matches!(self, Self::Literal(c) if c.is_whitespace())
    }
}

/// The tokens of each section, and its condition if it has one.
fn tokens(code: &str) -> Vec<(Option<Condition>, Vec<Token>)> {
    let (mut sections, mut condition, mut tokens) = (Vec::new(), None, Vec::new());
    let code = code.to_lowercase();
    let mut rest = code.chars();
    loop {
        if let Some(after) = GENERAL.iter().find_map(|word| rest.as_str().strip_prefix(word)) {
            tokens.push(Token::Digit('#'));
            rest = after.chars();
        }
        match rest.next() {
            end @ (None | Some(';')) => {
                sections.push((condition.take(), std::mem::take(&mut tokens)));
                if end.is_none() {
                    return sections;
                }
            }
            Some('"') => tokens.extend(rest.by_ref().take_while(|&c| c != '"').map(Token::Literal)),
            Some('\\') => tokens.extend(rest.next().map(Token::Literal)),
            // A gap as wide as a character, and a character that fills the cell.
            Some('_' | '*') => drop(rest.next()),
            Some('[') => {
                let inside: String = rest.by_ref().take_while(|&c| c != ']').collect();
                if inside.starts_with(['<', '>', '=']) {
                    condition = Some(Condition::comparison(&inside));
                } else if let Some(currency) = inside.strip_prefix('$') {
                    tokens.extend(currency.chars().take_while(|&c| c != '-').map(Token::Literal));
                } else if is_among(&inside, "h hh m mm s ss") {
                    tokens.push(Token::Date);
                }
            }
            Some('e') if rest.as_str().starts_with(['+', '-']) => {
                rest.next();
                tokens.push(Token::Exponent);
            }
            // Thai digits.
            Some('t') if tokens.is_empty() && rest.as_str().starts_with(['0', '#']) => {}
            Some(c) => tokens.push(match c {
                '0' | '#' | '?' | '@' => Token::Digit(c),
                '1'..='9' => Token::Figure(c),
                '.' => Token::Point,
                ',' => Token::Comma,
                '/' => Token::Slash,
                '%' => Token::Percent,
                'd' | 'm' | 'y' | 'h' | 's' => Token::Date,
                _ => Token::Literal(c),
            }),
        }
    }
}

/// Each section that shows numbers, with the condition under which it does. One that shows no
/// digits is `None`.
pub(super) fn sections(code: &str) -> Vec<(Condition, Option<Section>)> {
    let unknown = || Section { as_chance: Some(not_understood(code)), ..Section::PLAIN };
    if code.len() > LONGEST {
        return vec![(Condition::Always, Some(unknown()))];
    }
    let mut parts = tokens(code);
    if code.is_empty() {
        parts[0].1.push(Token::Digit('#'));
    }
    if parts.len() > 4 || parts.iter().any(|(when, _)| *when == Some(Condition::Unknown)) {
        return vec![(Condition::Always, Some(unknown()))];
    }
    // The fourth section is for text, and so is a last one that shows text.
    let shows_text = parts.last().is_some_and(|(_, last)| last.contains(&Token::Digit('@')));
    if parts.len() == 4 || parts.len() > 1 && shows_text {
        parts.pop();
    }
    let count = parts.len();
    let each = parts.into_iter().enumerate().map(|(index, (condition, tokens))| {
        let usual = match (index, count) {
            (0, 2) => Condition::comparison(">=0"),
            (0, 3) => Condition::comparison(">0"),
            (1, 3) => Condition::comparison("<0"),
            _ => Condition::Always,
        };
        (condition.unwrap_or(usual), section(&tokens, code))
    });
    each.collect()
}

fn section(tokens: &[Token], code: &str) -> Option<Section> {
    if tokens.contains(&Token::Date) {
        return Some(Section::of(Meaning::Date));
    }
    let first = tokens.iter().position(Token::is_digit)?;
    let first = first - usize::from(tokens[..first].ends_with(&[Token::Point]));
    let understood = Picture::of(tokens, first).and_then(Picture::section);
    Some(understood.unwrap_or_else(|| {
        // Anything but a chance is then the stored number, with the sign that it has.
        let shift = if tokens.contains(&Token::Percent) { 2 } else { 0 };
        let sign =
            if shift > 0 { Some('%') } else { text(tokens).chars().find(|c| SIGNS.contains(c)) };
        Section { meaning: Meaning::Scaled { shift, sign }, as_chance: Some(not_understood(code)) }
    }))
}

/// What tokens show, if they stand apart from the digits.
fn text(tokens: &[Token]) -> String {
    let shown = tokens.iter().map(|token| match *token {
        Token::Digit(c) | Token::Figure(c) | Token::Literal(c) => c,
        Token::Point => '.',
        Token::Comma => ',',
        Token::Slash => '/',
        Token::Percent => '%',
        Token::Exponent | Token::Date => 'e',
    });
    narrow(&shown.collect::<String>()).into_owned()
}

/// Text without the brackets, signs and arrows that say nothing of a unit.
fn bare(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || "()[]+-–~≈<>≤≥*▲▼↑↓".contains(c))
}

fn magnitude(word: &str) -> Option<i32> {
    MAGNITUDES.iter().find(|(words, _)| is_among(word, words)).map(|&(_, power)| power)
}

/// Whether text beside a unit leaves that unit as it is, as `a kill`, `ca.` and `T1` do.
fn is_remark(text: &str) -> bool {
    let is_harmless = |word: &str| {
        let letters = word.trim_end_matches(char::is_numeric);
        let is_figure = letters != word && matches!(letters, "" | "x" | "e");
        !is_figure
            && !letters.contains(char::is_numeric)
            && scale_of(letters).is_none()
            && magnitude(letters).is_none()
    };
    let has_loose_mark =
        text.strip_suffix(['.', ',', '/']).is_some_and(|it| !it.ends_with(char::is_alphabetic));
    !has_loose_mark
        && !text.contains(SIGNS)
        && text.split(|c: char| !c.is_alphanumeric()).all(is_harmless)
}

/// A section that shows digits: the number, and the text around it.
struct Picture {
    before: String,
    after: String,
    /// The power of ten by which commas and a literal point scale the number.
    shift: i32,
    has_literal_point: bool,
    is_percent: bool,
    fraction: Option<Meaning>,
}

impl Picture {
    /// The number starts at `first`.
    fn of(tokens: &[Token], first: usize) -> Option<Self> {
        let is_figure = |token: &&Token| matches!(token, Token::Digit(_) | Token::Figure(_));
        let (mut shift, mut has_literal_point, mut fraction) = (0, false, None);
        let mut end = tokens.iter().rposition(Token::is_digit)? + 1;
        let slash = tokens[first..].iter().position(|&token| token == Token::Slash);
        let parts = slash.and_then(|slash| {
            let (above, below) = (&tokens[first..first + slash], &tokens[first + slash + 1..]);
            let gap = below.iter().take_while(|token| token.is_space()).count();
            let figures = below[gap..].iter().take_while(is_figure).count();
            let is_fraction = figures > 0 && above.iter().all(|it| it.is_digit() || it.is_space());
            is_fraction
                .then(|| (above, &below[gap..gap + figures], first + slash + 1 + gap + figures))
        });
        if let Some((above, below, after)) = parts {
            if after < end {
                return None;
            }
            end = after;
            let widest = 10u32.pow(below.len().min(7) as u32) - 1;
            let fixed = text(below).parse().ok().filter(|&fixed| fixed > 0);
            fraction = Some(Meaning::Fraction {
                greatest_denominator: fixed.unwrap_or(widest),
                is_mixed: above.split(Token::is_space).filter(|run| !run.is_empty()).count() > 1,
            });
        } else {
            let is_mark = |token: &&Token| matches!(token, Token::Point | Token::Comma);
            end += tokens[end..].iter().take_while(is_mark).count();
            let number = &tokens[first..end];
            for (at, token) in number.iter().enumerate() {
                let later = &number[at + 1..];
                match token {
                    // A comma groups thousands if a digit follows it, and else divides by 1,000.
                    Token::Comma => {
                        let next = later.iter().find(|&&token| token != Token::Comma);
                        shift -= if next.is_some_and(Token::is_digit) { 0 } else { 3 };
                    }
                    // `0\.00` shows 1250 as 12.50. Before three digits it may group thousands.
                    Token::Literal('.')
                        if !has_literal_point && !number.contains(&Token::Point) =>
                    {
                        let places = later.iter().filter(|token| token.is_digit()).count();
                        (shift, has_literal_point) = (shift - places as i32, true);
                        (places != 3).then_some(())?;
                    }
                    Token::Digit(_)
                    | Token::Point
                    | Token::Exponent
                    | Token::Literal('\'' | '’') => {}
                    other => other.is_space().then_some(())?,
                }
            }
        }
        Some(Self {
            before: text(&tokens[..first]),
            after: text(&tokens[end..]),
            shift,
            has_literal_point,
            is_percent: tokens.contains(&Token::Percent),
            fraction,
        })
    }

    fn section(self) -> Option<Section> {
        let (before, mut after, mut shift) = (bare(&self.before), bare(&self.after), self.shift);
        if magnitude(after.trim_end_matches('.')) == Some(-shift) {
            (after, shift) = ("", 0);
        }
        let scaled = |shift, sign| Section::of(Meaning::Scaled { shift, sign });
        let signs: Vec<char> =
            [before, after].concat().chars().filter(|c| SIGNS.contains(c)).collect();
        if let [sign] = signs[..] {
            let are_remarks = before.split(sign).chain(after.split(sign)).all(is_remark);
            let shift = shift + if self.is_percent { 2 } else { 0 };
            return are_remarks.then(|| scaled(shift, Some(sign)));
        }
        if !signs.is_empty() || self.has_literal_point && shift != 0 {
            return None;
        }
        if before.is_empty() && after.is_empty() {
            return Some(self.fraction.map_or(scaled(shift, None), Section::of));
        }
        if shift != 0 || self.fraction.is_some() {
            return None;
        }
        let figures = before.bytes().take_while(u8::is_ascii_digit).count();
        let (above, over) =
            before.strip_prefix("one ").map_or(before.split_at(figures), |over| ("1", over));
        let is_over = over.trim() == "/" || is_among(&fold(over), OUT_OF) && fold(over) != "base";
        if is_over && is_remark(after) {
            return above.parse().ok().map(|above| Section::of(Meaning::Under(above)));
        }
        let whole = match (before, after) {
            ("", "分の1" | "分之1" | "分之一" | "분의 1") => {
                return Some(Section::of(Meaning::Under(1)));
            }
            ("百分之", "") => 100,
            ("千分之", "") => 1000,
            ("万分之" | "萬分之", "") => 10_000,
            ("", unit) => match scale_of(unit)? {
                Scale::OutOf(whole) => whole,
                Scale::OneIn => return None,
            },
            _ => return None,
        };
        Some(Section { as_chance: Some(AsChance::OutOf(whole)), ..Section::PLAIN })
    }
}

/// The section that shows text, as in `"1/"@`, if it adds anything to it.
pub(super) fn text_section(code: &str) -> Option<Section> {
    let (_, last) = (code.len() <= LONGEST).then(|| tokens(code))?.pop()?;
    let found = last.contains(&Token::Digit('@')).then(|| section(&last, code))?;
    found.filter(|found| *found != Section::PLAIN)
}

/// One section of a format whose conditions are kept apart from its code.
pub(super) fn lone_section(code: &str) -> Option<Section> {
    sections(code).into_iter().next().and_then(|(_, section)| section)
}
