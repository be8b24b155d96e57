//! The shapes in which a sheet may keep its tables.
//!
//! A long sheet has a row for each outcome. Every other shape is rewritten as a long one, whose
//! cells remember where they came from, and is then read as that is.

mod listing;
pub(super) mod lists;
mod matrix;
mod packed;
mod packing;
mod rewriter;
mod wide;

use std::cell::LazyCell;

pub(super) use rewriter::{Bare, Rewritten, link};
pub(super) use wide::stem;

use super::finder::HeaderFinder;
use super::grid::{Grid, Quota};
use super::header::Header;
use super::notes::Notes;
use super::spoiled::Spoiled;
use super::values::Key;
use super::words::fold;
use super::{body, optional};
use crate::error::{Error, Result, brief};
use crate::message::{Message, message, setting};
use rewriter::Rewriter;

/// The shape that the options ask for.
#[derive(Clone, PartialEq)]
pub(super) enum Layout {
    Long,
    Wide,
    /// With the fields of an entry, if the options say.
    Packed(Option<Vec<Key>>),
    Matrix,
    MatrixByColumn,
    Lists,
}

impl Layout {
    pub(super) fn of(finder: &HeaderFinder<'_>) -> Result<Option<Self>> {
        const ALL: [(&str, Layout); 6] = [
            ("long", Layout::Long),
            ("wide", Layout::Wide),
            ("packed", Layout::Packed(None)),
            ("matrix", Layout::Matrix),
            ("matrix-by-column", Layout::MatrixByColumn),
            ("lists", Layout::Lists),
        ];
        let Some(name) = &finder.options.layout else { return Ok(None) };
        let named = ALL.into_iter().find(|(known, _)| fold(known) == fold(name));
        let fields = || packing::fields(name, finder).filter(|keys| packing::has_share(keys));
        let layout =
            named.map(|(_, layout)| layout).or_else(|| Some(Self::Packed(Some(fields()?))));
        layout.map(Some).ok_or_else(|| {
            let names = ALL.map(|(name, _)| name).into_iter().chain(["item:count:weight"]);
            Error::unknown(format!("there is no layout `{}`", brief(name)), name, names)
        })
    }
}

/// The shape that a sheet was found to have.
pub(super) enum Shape {
    Long,
    Wide(Vec<wide::Slot>),
    Packed(packing::Packing),
    /// A list of items in one cell and of their weights in another, with this between them.
    Parallel(char),
    Matrix,
    MatrixByColumn,
}

type Found = (Header, Shape);

/// The header and the shape of each sheet that holds tables.
pub(super) fn find_all<'g>(
    grids: &'g [Grid],
    layout: Option<&Layout>,
    finder: &HeaderFinder<'_>,
    notes: &mut Vec<Message>,
) -> Result<Vec<(&'g Grid, Header, Shape)>> {
    // Beside long sheets, one that looks wide or packed is more often a list of something else.
    let has_long = LazyCell::new(|| grids.iter().any(|grid| finder.find(grid).is_ok()));
    finder.find_each(grids, notes, |grid| match layout {
        Some(Layout::Long) => Ok((finder.find(grid)?, Shape::Long)),
        Some(Layout::Wide) => wide::find(grid, finder).ok_or_else(|| wide::missing(grid, finder)),
        Some(Layout::Packed(fields)) => packed::find_parallel(grid, finder)
            .or_else(|| packed::find(grid, finder, fields.as_deref(), true))
            .ok_or_else(|| packed::missing(grid)),
        // Lookups lie as a matrix does, though they are never rewritten.
        Some(Layout::Lists) => Ok((lists::header(grid, finder)?, Shape::Matrix)),
        Some(Layout::Matrix) => Ok((matrix::header(grid, finder)?, Shape::Matrix)),
        Some(Layout::MatrixByColumn) => Ok((matrix::header(grid, finder)?, Shape::MatrixByColumn)),
        None => match finder.find(grid) {
            Ok(long) => Ok(wide::in_place_of(&long, grid, finder)
                .or_else(|| packed::find_parallel(grid, finder))
                .or_else(|| packed::in_place_of(&long, grid, finder))
                .unwrap_or((long, Shape::Long))),
            Err(error) => {
                match wide::find(grid, finder).or_else(|| packed::find(grid, finder, None, false)) {
                    Some((_, shape)) if *has_long => Err(unlike_the_others(&shape)),
                    Some(found) => Ok(found),
                    None => Err(with_a_layout(error, grid, finder)),
                }
            }
        },
    })
}

/// Names the other shape that a sheet which is read as a long one may have.
pub(super) fn remark(grid: &Grid, header: &Header, finder: &HeaderFinder<'_>, notes: &mut Notes) {
    wide::remark(grid, header, finder, notes);
    packed::remark(grid, header, notes);
}

fn unlike_the_others(shape: &Shape) -> Error {
    let layout = if matches!(shape, Shape::Wide(_)) { "wide" } else { "packed" };
    Error::invalid(message![
        "it has no row for each outcome, as other sheets do; `",
        setting("layout").to(layout),
        "` reads it"
    ])
}

/// Naming one of several columns of numbers would read a part of the sheet as all of it.
fn with_a_layout(error: Error, grid: &Grid, finder: &HeaderFinder<'_>) -> Error {
    let cure = || {
        wide::hint(grid, finder)
            .or_else(|| matrix::hint(grid, finder))
            .or_else(|| packed::hint(grid, finder))
    };
    match error.names("column").then(cure).flatten() {
        Some(cure) => error.cure(cure),
        None => error,
    }
}

impl Shape {
    /// The long sheet that this one stands for, if it has any rows. Its header may gain columns.
    pub(super) fn rewrite(
        &self,
        (name, grid, header): (&str, &Grid, &mut Header),
        finder: &HeaderFinder<'_>,
        quota: &mut Quota,
        spoiled: &mut Spoiled<'_>,
        notes: &mut Notes,
    ) -> Result<Option<Rewritten>> {
        match self {
            Self::Wide(slots) => wide::check(slots, grid, header)?,
            Self::Packed(packing) => packed::check(packing, grid, header)?,
            Self::Long | Self::Parallel(_) | Self::Matrix | Self::MatrixByColumn => {}
        }
        let rows = body::rows(grid, header, finder, spoiled, notes)?;
        optional::add_others(grid, header, &rows, finder, notes);
        let Some(&first) = rows.first() else { return Ok(None) };
        let mut out = Rewriter::new(grid, header, (name, first), quota, spoiled, notes);
        match self {
            Self::Long => {}
            Self::Wide(slots) => out.each_row(&rows, |row, out| wide::add(row, slots, out))?,
            Self::Packed(packing) => packed::add_all(&rows, packing, &mut out)?,
            Self::Parallel(mark) => {
                out.each_row(&rows, |row, out| packed::add_parallel(row, *mark, out))?
            }
            Self::Matrix => matrix::by_row(&rows, &mut out)?,
            Self::MatrixByColumn => matrix::by_column(&rows, &mut out)?,
        }
        out.finish(self, finder).map(Some)
    }
}
