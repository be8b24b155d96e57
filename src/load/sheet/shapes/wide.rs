//! Sheets with a table in each row, and its entries in `Item1, Prob1, Item2, Prob2, ...`.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::rewriter::Rewriter;
use super::{Found, Shape, listing};
use crate::error::{Error, Result, brief};
use crate::load::sheet::finder::{HeaderFinder, SEARCHED_ROWS};
use crate::load::sheet::grid::{Cell, Grid, Piece, Row};
use crate::load::sheet::header::{Column, Header};
use crate::load::sheet::notes::Notes;
use crate::load::sheet::numbers::{is_number, narrow};
use crate::load::sheet::values::Key;
use crate::load::sheet::words::{fold, is_among};
use crate::message::{Message, message, setting};

/// The columns that have one number.
#[derive(Default)]
pub(in crate::load::sheet) struct Slot(Vec<(Key, Column)>);

impl Slot {
    fn column(&self, keys: [Key; 2]) -> Option<&(Key, Column)> {
        keys.iter().find_map(|wanted| self.0.iter().find(|(key, _)| key == wanted))
    }

    fn item(&self) -> Option<&(Key, Column)> {
        self.column([Key::Outcome, Key::Then])
    }

    fn share(&self) -> Option<&(Key, Column)> {
        self.column([Key::Weight, Key::Chance])
    }

    fn is_whole(&self) -> bool {
        self.item().is_some() && self.share().is_some()
    }
}

/// A header's number, and what stands before and after it. One in brackets is part of a remark.
fn numbered(text: &str) -> Option<(u32, String, String)> {
    const LONGEST: usize = 200;
    if text.len() > LONGEST || is_number(text) {
        return None;
    }
    let text = narrow(text);
    let mut depth = 0;
    let start = text.find(|c: char| {
        depth += i32::from("([【".contains(c)) - i32::from(")]】".contains(c));
        depth == 0 && c.is_ascii_digit()
    });
    let Some(start) = start else {
        let last = text.chars().next_back()?;
        let number = "一二三四五六七八九十".chars().position(|numeral| numeral == last)?;
        return Some((number as u32 + 1, text.strip_suffix(last)?.to_owned(), String::new()));
    };
    let after = text[start..].trim_start_matches(|c: char| c.is_ascii_digit());
    let number = text[start..text.len() - after.len()].parse().ok()?;
    Some((number, text[..start].trim_end_matches(['#', '.']).to_owned(), after.to_owned()))
}

/// A numbered header without its number.
pub(in crate::load::sheet) fn stem(text: &str) -> Option<String> {
    numbered(text).map(|(_, before, after)| before + &after)
}

/// The key that a header names once its number is gone, and its rank.
fn key_of(stem: &str, after: &str, finder: &HeaderFinder<'_>) -> Option<(Key, usize)> {
    let is_chosen = |key: &Key| {
        finder
            .chosen(*key as usize)
            .is_some_and(|name| !name.is_empty() && fold(name) == fold(stem))
    };
    let named = |text, least| {
        let (field, tier) = finder.tier_named(text)?;
        Some((Key::OF_ROWS.into_iter().find(|&key| key as usize == field)?, least + tier))
    };
    let item = || is_among(&fold(stem), "dropid 掉落id").then_some((Key::Outcome, 2));
    let chosen = Key::OF_ROWS.iter().copied().find(is_chosen).map(|key| (key, 0));
    // In `Item1Chance` the last word says what the column holds.
    let found = chosen.or_else(|| named(stem, 1)).or_else(item).or_else(|| named(after, 10));
    found.filter(|&(key, rank)| rank == 0 || finder.chosen(key as usize).is_none())
}

/// The slots that `row` would give as a header. Headers without a number are numbered as they
/// repeat, if `counts_repeats`.
fn slots(row: Row<'_>, counts_repeats: bool, finder: &HeaderFinder<'_>) -> Vec<Slot> {
    let mut slots = BTreeMap::<(u32, Option<u32>), Slot>::new();
    let mut seen = FxHashMap::<&str, u32>::default();
    // In `Item 1, Chance, Item 2, Chance` a header that repeats goes with the number before it.
    let is_slot = |cell: &Cell<'_>| {
        numbered(cell.text)
            .is_some_and(|(_, before, after)| key_of(&(before + &after), &after, finder).is_some())
    };
    let start = row.cells().find(is_slot).map_or(usize::MAX, |cell| cell.column);
    let mut spans = FxHashMap::<&str, (usize, usize)>::default();
    for cell in row.cells().filter(|_| start < usize::MAX) {
        spans.entry(cell.text).or_insert((cell.column, 0)).1 = cell.column;
    }
    let follows =
        |text| spans.get(text).is_some_and(|&(first, last)| start < first && first < last);
    let mut current = None;
    for cell in row.cells() {
        let (number, stem, after) = match numbered(cell.text) {
            Some((number, before, after)) => {
                current = Some(number);
                ((1, current), before + &after, after)
            }
            None if follows(cell.text) => ((1, current), cell.text.to_owned(), String::new()),
            None if counts_repeats => {
                let times = seen.entry(cell.text).and_modify(|times| *times += 1).or_insert(0);
                ((0, Some(*times)), cell.text.to_owned(), String::new())
            }
            None => continue,
        };
        let Some((key, rank)) = key_of(&stem, &after, finder) else { continue };
        let column = Column::new(cell.column, cell.text, finder.scale_named(&stem), rank);
        let slot = &mut slots.entry(number).or_default().0;
        match slot.iter_mut().find(|(known, _)| *known == key) {
            None => slot.push((key, column)),
            Some((_, best)) if best.rank > rank => *best = column,
            Some((_, best)) if best.rank == rank => best.rival = Some(cell.column),
            Some(_) => {}
        }
    }
    slots.into_values().filter(|slot| slot.item().or(slot.share()).is_some()).collect()
}

fn count_whole(slots: &[Slot]) -> usize {
    slots.iter().filter(|slot| slot.is_whole()).count()
}

fn found(grid: &Grid, row: Row<'_>, slots: Vec<Slot>, finder: &HeaderFinder<'_>) -> Found {
    let first = slots.iter().find(|slot| slot.is_whole()).map_or(vec![], |slot| slot.0.clone());
    let all = slots.iter().flat_map(|slot| &slot.0).map(|(_, column)| column.index).collect();
    (listing::header(grid, Some(row), first, all, finder), Shape::Wide(slots))
}

/// Slots that only the options make an entry of are wide only if the options say that too.
pub(super) fn find(grid: &Grid, finder: &HeaderFinder<'_>) -> Option<Found> {
    let best = |counts_repeats| {
        let rows = finder.header_rows(grid).map(|row| (row, slots(row, counts_repeats, finder)));
        let rows = rows.filter(|(_, slots)| count_whole(slots) > usize::from(counts_repeats));
        rows.min_by_key(|(_, slots)| std::cmp::Reverse(count_whole(slots)))
    };
    let (row, numbered) = best(false).or_else(|| best(true))?;
    Some(found(grid, row, with_unnumbered(row, numbered, finder), finder))
}

/// `Item, Prob, Item2, Prob2` has a first slot without a number, which `Name, Rate, Item1, Prob1`
/// has not.
fn with_unnumbered(row: Row<'_>, numbered: Vec<Slot>, finder: &HeaderFinder<'_>) -> Vec<Slot> {
    let stems = |slot: &Slot| {
        let stem = |(_, column): &(Key, Column)| {
            fold(&stem(&column.caption).unwrap_or_else(|| column.caption.clone()))
        };
        (slot.item().map(stem), slot.share().map(stem))
    };
    let all = slots(row, true, finder);
    let is_alike = all.iter().all(|slot| stems(slot) == stems(&all[0]));
    if is_alike { all } else { numbered }
}

/// The wide reading of a sheet whose `long` header is only the first of several like slots.
pub(super) fn in_place_of(long: &Header, grid: &Grid, finder: &HeaderFinder<'_>) -> Option<Found> {
    let row = long.row_in(grid)?;
    // `Probabilidade1` would pass for a chance out of 1.
    let is_read = |slot: &Slot| slot.share().is_some_and(|(_, column)| long.is_read(column.index));
    let numbered = Some(slots(row, false, finder)).filter(|slots| slots.iter().any(is_read));
    let slots = with_unnumbered(row, numbered.unwrap_or_default(), finder);
    let is_chosen = Key::OF_ROWS.iter().any(|&key| finder.chosen(key as usize).is_some());
    if is_chosen || count_whole(&slots) < 2 {
        return None;
    }
    let (header, shape) = found(grid, row, slots, finder);
    let column = header.columns[Key::Table as usize].as_ref()?.index;
    let mut seen = FxHashSet::default();
    let below = grid.rows().filter(|row| row.index() >= header.below);
    let mut names = below.map(|row| row.cell(column).text).take(SEARCHED_ROWS);
    names.all(|name| !name.is_empty() && seen.insert(name)).then_some((header, shape))
}

/// Says that a sheet which is read as a long one has slots too.
pub(super) fn remark(grid: &Grid, header: &Header, finder: &HeaderFinder<'_>, notes: &mut Notes) {
    let row = header.row_in(grid);
    let slots = row.map_or(vec![], |row| slots(row, false, finder));
    let mut items = slots.iter().filter(|slot| slot.is_whole()).filter_map(Slot::item);
    if let Some((_, item)) = items.find(|(_, item)| !header.is_read(item.index)) {
        notes.say(message![
            format!(
                "read one outcome from each row; to read column {} too, and ",
                header.label(grid, item.index)
            ),
            "each row as a table, give `",
            setting("layout").to("wide"),
            "`"
        ]);
    }
}

/// The cure for a sheet with numbered columns whose words we do not know.
pub(super) fn hint(grid: &Grid, finder: &HeaderFinder<'_>) -> Option<Message> {
    finder.header_rows(grid).find_map(|row| {
        let mut stems = Vec::<(String, usize)>::new();
        for stem in row.cells().take(SEARCHED_ROWS).filter_map(|cell| stem(cell.text)) {
            match stems.iter_mut().find(|(known, _)| *known == stem) {
                Some((_, count)) => *count += 1,
                None => stems.push((stem, 1)),
            }
        }
        stems.retain(|(stem, count)| *count > 1 && stem.contains(char::is_alphabetic));
        let listed: Vec<_> = stems.iter().take(8).map(|(stem, _)| brief(stem.trim())).collect();
        (listed.len() > 1).then(|| {
            message![
                "if each row is a table with numbered columns, give `",
                setting("layout").to("wide"),
                "`, `",
                setting("column").to("outcome=HEADER"),
                "` and `",
                setting("column").to("chance=HEADER"),
                format!("`, with headers less their numbers: `{}`", listed.join("`, `"))
            ]
        })
    })
}

pub(super) fn missing(grid: &Grid, finder: &HeaderFinder<'_>) -> Error {
    let plain = || "head them `Item1`, `Prob1`, `Item2`, `Prob2` and so on".into();
    Error::invalid("there are no numbered columns of items and of their chances or weights")
        .cure(hint(grid, finder).unwrap_or_else(plain))
        .at(&grid.start())
}

/// Refuses slots that lack a column, or that differ in what their numbers mean.
pub(super) fn check(slots: &[Slot], grid: &Grid, header: &Header) -> Result<()> {
    let refuse = |column: &Column, fault: String, cure: &str| {
        Err(Error::invalid(format!("column {} {fault}", header.label(grid, column.index)))
            .cure(cure)
            .at(&header.place(grid, column.index)))
    };
    let shares = || slots.iter().filter_map(Slot::share);
    for slot in slots {
        if let Some((column, rival)) = slot.0.iter().find_map(|(_, it)| Some((it, it.rival?))) {
            let fault = format!("could hold the same as column {}", header.label(grid, rival));
            return refuse(column, fault, "rename one of them");
        }
        match (slot.item(), slot.share()) {
            (Some((_, item)), None) => {
                let fault = "has no column of chances or weights with its number".to_owned();
                return refuse(item, fault, "add one, or rename this column");
            }
            (None, Some((_, share))) => {
                let fault = "has no column of items with its number".to_owned();
                return refuse(share, fault, "add one, or rename this column");
            }
            (_, Some((key, share))) => {
                let unlike = |(its, other): &&(Key, Column)| {
                    its != key || share.scale.is_some() && other.scale != share.scale
                };
                // Only the first header need name the unit.
                let other = shares().take(1).find(unlike);
                if let Some((_, other)) = other {
                    let fault =
                        format!("has another unit than {}", header.label(grid, other.index));
                    return refuse(share, fault, "give all the numbered columns one unit");
                }
            }
            (None, None) => {}
        }
    }
    Ok(())
}

pub(super) fn add<'a>(row: Row<'a>, slots: &[Slot], out: &mut Rewriter<'a, '_>) -> Result<()> {
    for slot in slots {
        let unused = slot.share().map(|(key, _)| match key {
            Key::Weight => Key::Chance,
            _ => Key::Weight,
        });
        let columns = slot.0.iter().filter(|(key, _)| Some(*key) != unused);
        out.entry(columns.map(|(key, column)| (*key, Piece::of(row, column.index))).collect())?;
    }
    Ok(())
}
