//! How a cell such as `1001:2:50;1002:1:30` comes apart.

use crate::load::sheet::finder::HeaderFinder;
use crate::load::sheet::numbers::{is_number, narrow};
use crate::load::sheet::values::Key;

/// What may stand between the fields of an entry. The last three are never guessed.
const INNER: [char; 11] = [':', ',', '#', '_', '=', '|', ';', '&', '-', '*', ' '];
const GUESSED: usize = 8;
/// What parts entries wherever it does not part fields.
const BREAKS: [char; 4] = [';', '|', '\n', '、'];
/// What may part them too.
const OUTER: [char; 6] = [';', ',', '&', '#', '/', ' '];

#[derive(Clone)]
pub(in crate::load::sheet) struct Packing {
    inner: char,
    outer: char,
    /// The fields after the item, where something has said what they are.
    pub(super) fields: Option<Vec<Key>>,
    /// Another column that is packed too.
    pub(super) rival: Option<usize>,
}

pub(super) struct Entry<'a> {
    pub(super) item: &'a str,
    /// As in `coin*5:30`.
    pub(super) count: Option<&'a str>,
    pub(super) numbers: Vec<&'a str>,
}

pub(super) fn has_share(fields: &[Key]) -> bool {
    fields.iter().filter(|key| matches!(key, Key::Chance | Key::Weight)).count() == 1
}

/// The fields that follow the item in a pattern such as `item:count:weight` or `道具id#数量#权重`.
pub(super) fn fields(text: &str, finder: &HeaderFinder<'_>) -> Option<Vec<Key>> {
    const KEYS: [Key; 5] = [Key::Chance, Key::Weight, Key::Count, Key::CountMin, Key::CountMax];
    const WORDS: usize = 50;
    let words = text.split(|c: char| !c.is_alphanumeric() && c != ' ').take(WORDS);
    let named: Vec<_> = words.map(|word| finder.field_named(word)).collect();
    (0..named.len()).filter(|&at| named[at] == Some(Key::Outcome as usize)).find_map(|at| {
        let key =
            |field: &Option<usize>| KEYS.into_iter().find(|&key| Some(key as usize) == *field);
        Some(named[at + 1..].iter().map_while(key).collect::<Vec<_>>())
            .filter(|keys| !keys.is_empty())
    })
}

pub(super) fn is_range(text: &str) -> bool {
    text.split_once(['-', '~']).is_some_and(|(low, high)| is_number(low) && is_number(high))
}

/// A cell in ASCII marks, with `[[a,1],[b,2]]` and `{a,1},{b,2}` as plain lists.
pub(super) fn plain(text: &str) -> std::borrow::Cow<'_, str> {
    let mark = |c| {
        if "：；，｜＃＿＝＆＊［］｛｝".contains(c) {
            crate::number::narrow_char(c)
        } else {
            c
        }
    };
    let is_bracketed = text.starts_with(['[', '{', '(', '［', '｛'])
        && text.ends_with([']', '}', ')', '］', '｝']);
    if text.is_ascii() && !is_bracketed {
        return text.into();
    }
    let mut plain = String::new();
    for c in text.chars().map(mark) {
        match c {
            _ if !is_bracketed => plain.push(c),
            '[' | '{' | '(' | '"' => {}
            ']' | '}' | ')' => plain.push('\n'),
            ',' if plain.trim_end_matches(' ').ends_with('\n') => {}
            _ => plain.push(c),
        }
    }
    plain.into()
}

impl Packing {
    /// The marks that read most of `cells`, and of two such, those that find more entries. With
    /// them come the cells that they read, and the entries in those.
    pub(super) fn of(cells: &[&str], is_sure: bool) -> Option<(Self, usize, usize)> {
        let cells: Vec<_> = cells.iter().map(|cell| plain(cell)).collect();
        let is_used = |mark: &char| cells.iter().any(|cell| cell.contains(*mark));
        let inner = INNER[..if is_sure { INNER.len() } else { GUESSED }].iter().copied();
        let outer: Vec<_> =
            OUTER.into_iter().filter(|mark| *mark == ';' || is_used(mark)).collect();
        let pairs =
            inner.filter(is_used).flat_map(|inner| outer.iter().map(move |&outer| (inner, outer)));
        let scored = pairs.map(|(inner, outer)| {
            let packing = Self { inner, outer, fields: None, rival: None };
            let sizes = cells.iter().filter_map(|cell| Some(packing.entries(cell).ok()?.len()));
            let (read, entries) = sizes.fold((0, 0), |(read, all), size| (read + 1, all + size));
            (packing, read, entries)
        });
        let best = scored.min_by_key(|&(_, read, entries)| std::cmp::Reverse((read, entries)));
        best.filter(|&(_, read, _)| read > 0)
    }

    /// The entries of a [`plain`] cell, or the first stretch of it that is none.
    pub(super) fn entries<'a>(&self, cell: &'a str) -> Result<Vec<Entry<'a>>, &'a str> {
        let is_break = |c| c != self.inner && (c == self.outer || BREAKS.contains(&c));
        let texts = cell.split(is_break).map(str::trim).filter(|text| !text.is_empty());
        texts.map(|text| self.entry(text).ok_or(text)).collect()
    }

    fn entry<'a>(&self, text: &'a str) -> Option<Entry<'a>> {
        let most = self.fields.as_ref().map_or(usize::MAX, Vec::len);
        let (mut item, mut numbers) = (text, Vec::new());
        while let Some((before, last)) = item.rsplit_once(self.inner)
            && numbers.len() < most
            && (is_number(last.trim()) || is_range(last.trim()))
        {
            numbers.push(last.trim());
            item = before.trim_end();
        }
        numbers.reverse();
        // A name may hold the mark, as `iron_ore` does, but a number after it belongs to an entry.
        let mut parts = item.split(self.inner).map(str::trim_start);
        let is_id = parts.next().is_some_and(is_number);
        let is_joined = parts.any(|part| {
            let rest = part.trim_start_matches(|c: char| c.is_ascii_digit());
            is_id
                || rest.len() < part.len()
                    && !rest.starts_with(char::is_alphabetic)
                    && self.inner != '_'
        });
        if numbers.is_empty() || item.is_empty() || is_joined {
            return None;
        }
        let counted = item.rsplit_once(['*', '×']).or_else(|| {
            item.rsplit_once('x').filter(|(name, _)| name.ends_with(' ') || is_number(name))
        });
        let counted =
            counted.filter(|(_, count)| is_number(count.trim()) || is_range(count.trim()));
        let (item, count) =
            counted.map_or((item, None), |(item, count)| (item, Some(count.trim())));
        Some(Entry { item: item.trim(), count, numbers })
    }
}

/// Which of an entry's two numbers is its share, if the `tables` show it: only a share has a unit
/// or makes up a round total, and only a count is a range.
pub(super) fn share_position(tables: &[Vec<Entry<'_>>]) -> Option<usize> {
    let pairs = || tables.iter().flatten().filter(|entry| entry.numbers.len() == 2);
    let is_marked = |at: usize| {
        pairs().any(|entry| {
            narrow(entry.numbers[at]).contains(['%', '‰', '/']) || is_range(entry.numbers[1 - at])
        })
    };
    let is_round = |at: usize| {
        let with_pairs =
            || tables.iter().filter(|table| table.iter().any(|it| it.numbers.len() == 2));
        let total = |table: &Vec<Entry<'_>>| -> Option<f64> {
            let share = |entry: &Entry<'_>| {
                entry.numbers[at.min(entry.numbers.len() - 1)].parse::<f64>().ok()
            };
            table.iter().map(share).sum()
        };
        [100.0, 1000.0, 10_000.0].into_iter().any(|whole: f64| {
            let round = with_pairs().filter_map(total).filter(|total| (total - whole).abs() < 1e-6);
            10 * round.count() >= 9 * with_pairs().count()
        })
    };
    let signs: [&dyn Fn(usize) -> bool; 2] = [&is_marked, &is_round];
    signs.into_iter().find_map(|sign| (sign(0) != sign(1)).then(|| usize::from(sign(1))))
}
