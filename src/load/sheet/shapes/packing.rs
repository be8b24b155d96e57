//! How a cell such as `1001:2:50;1002:1:30` comes apart.

use crate::load::sheet::finder::HeaderFinder;
use crate::load::sheet::numbers::{is_number, narrow};
use crate::load::sheet::values::Key;
use crate::load::sheet::words::KINDS;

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
    /// The fields in order, where something has said it. An item may take several, as a kind and an id.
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

/// The fields of a pattern such as `item:count:weight` or `道具id#数量#权重`, anywhere in `text`.
pub(super) fn fields(text: &str, finder: &HeaderFinder<'_>) -> Option<Vec<Key>> {
    const KEYS: [Key; 5] = [Key::Chance, Key::Weight, Key::Count, Key::CountMin, Key::CountMax];
    const WORDS: usize = 50;
    let pattern = |text: &str| {
        let words: Vec<_> =
            text.split(|c: char| !c.is_alphanumeric() && c != ' ').take(WORDS).collect();
        let key = |word: &&str| {
            let field = finder.field_named(word);
            KEYS.into_iter().find(|&key| Some(key as usize) == field)
        };
        let is_item = |&at: &usize| finder.field_named(words[at]) == Some(Key::Outcome as usize);
        (0..words.len()).filter(is_item).find_map(|at| {
            // In `Rate: item:weight` the first word is a title.
            let is_titled = words[at].starts_with(' ');
            let kinds = usize::from(at > 0 && finder.is_named(words[at - 1], KINDS));
            let before = words[..at - kinds].iter().rev().filter(|_| !is_titled);
            let mut keys: Vec<_> = before.map_while(key).collect();
            keys.reverse();
            let after: Vec<_> =
                words[at + 1..].iter().map_while(key).take_while(|it| !keys.contains(it)).collect();
            keys.extend(std::iter::repeat_n(Key::Outcome, 1 + kinds).chain(after));
            Some(keys).filter(|keys| keys.len() > 1 + kinds)
        })
    };
    // What is in brackets says more than the title before it.
    let in_brackets = || pattern(text.rsplit_once(['(', '（'])?.1);
    in_brackets().or_else(|| pattern(text))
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
    pub(super) fn of(
        cells: &[&str],
        fields: Option<&[Key]>,
        is_sure: bool,
    ) -> Option<(Self, usize, usize)> {
        let cells: Vec<_> = cells.iter().map(|cell| plain(cell)).collect();
        let is_used = |mark: &char| cells.iter().any(|cell| cell.contains(*mark));
        let inner = INNER[..if is_sure { INNER.len() } else { GUESSED }].iter().copied();
        let outer: Vec<_> =
            OUTER.into_iter().filter(|mark| *mark == ';' || is_used(mark)).collect();
        let pairs =
            inner.filter(is_used).flat_map(|inner| outer.iter().map(move |&outer| (inner, outer)));
        let scored = pairs.map(|(inner, outer)| {
            let packing = Self { inner, outer, fields: fields.map(<[Key]>::to_vec), rival: None };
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
        let entries: Result<_, _> = texts.map(|text| self.entry(text).ok_or(text)).collect();
        entries.or_else(|text| self.in_a_run(text).filter(|_| text == cell.trim()).ok_or(text))
    }

    /// Entries with no mark of their own between them, as in `a,50,b,30`.
    fn in_a_run<'a>(&self, text: &'a str) -> Option<Vec<Entry<'a>>> {
        let (size, mut start) = (self.fields.as_ref()?.len(), 0);
        let ends = text.match_indices(self.inner).map(|(at, _)| at).chain([text.len()]);
        let entries = ends
            .skip(size - 1)
            .step_by(size)
            .map(|end| self.entry(text[std::mem::replace(&mut start, end + 1)..end].trim()));
        entries.collect::<Option<_>>().filter(|_| start > text.len())
    }

    fn entry<'a>(&self, text: &'a str) -> Option<Entry<'a>> {
        let fields = self.fields.as_deref().unwrap_or_default();
        let before = fields.iter().position(|&key| key == Key::Outcome).unwrap_or(0);
        let kinds = fields.iter().filter(|&&key| key == Key::Outcome).count().saturating_sub(1);
        let most = fields.len().checked_sub(1 + kinds).unwrap_or(usize::MAX);
        let is_field = |text: &str| is_number(text.trim()) || is_range(text.trim());
        let (mut item, mut numbers) = (text, Vec::new());
        for _ in 0..before {
            let (first, rest) = item.split_once(self.inner).filter(|(first, _)| is_field(first))?;
            numbers.push(first.trim());
            item = rest.trim_start();
        }
        while let Some((rest, last)) = item.rsplit_once(self.inner)
            && numbers.len() < most
            && is_field(last)
        {
            numbers.push(last.trim());
            item = rest.trim_end();
        }
        numbers[before..].reverse();
        if before + kinds > 0 && numbers.len() < most {
            return None;
        }
        // A name may hold the mark, as `iron_ore` does, but a number after it belongs to an entry.
        let mut parts = item.split(self.inner).map(str::trim_start).skip(kinds);
        let is_id = is_number(parts.next()?);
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
    let share =
        signs.into_iter().find_map(|sign| (sign(0) != sign(1)).then(|| usize::from(sign(1))))?;
    // In `1:1001:50` a kind and an id are as likely as an item and a count.
    let is_kind = |entry: &&Entry<'_>| {
        let [item, next] = [entry.item, entry.numbers[0]].map(|text| text.parse::<u64>().ok());
        share == 1 && item.zip(next).is_some_and(|(item, next)| item < next)
    };
    (2 * pairs().filter(is_kind).count() <= pairs().count()).then_some(share)
}
