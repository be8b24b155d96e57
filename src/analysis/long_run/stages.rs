//! A roll as a fixed run of smaller steps, such as the ten pulls of a ten-pull.
//!
//! Folded whole, such a roll can end in a great many memories. Step by step, each has a few.

use crate::analysis::fold::Piece;
use crate::analysis::needs::Depth;
use crate::analysis::slice::Slice;
use crate::number::Enclosure;
use crate::table::{inputs, repeats};

const MOST_STAGES: usize = 16;
const MOST_STEPS: u64 = 100_000;

/// A piece of a table, so many times over.
#[derive(Clone, Copy)]
pub(super) struct Stage {
    pub(super) table: usize,
    pub(super) piece: Piece,
    pub(super) times: u64,
}

pub(super) struct Stages<'a> {
    pub(super) slice: &'a Slice,
    pub(super) list: Vec<Stage>,
}

impl<'a> Stages<'a> {
    /// Those of a slice's roll, unless they are too many.
    pub(super) fn of(slice: &'a Slice) -> Option<Self> {
        let list = stages_of(slice, slice.table.number, 0)?;
        Some(Self { slice, list }).filter(|stages| stages.steps() <= MOST_STEPS)
    }

    pub(super) fn steps(&self) -> u64 {
        self.list.iter().map(|stage| stage.times).sum()
    }

    /// Whether following them one by one can pay. Memory that lapses needs the whole roll.
    pub(super) fn repeat_much(&self) -> bool {
        self.slice.lapsing.is_empty() && self.list.iter().any(|stage| stage.times > 2)
    }

    /// The stage of a roll's step, which is counted from 0.
    pub(super) fn at(&self, mut step: u64) -> Stage {
        let mut passes =
            |stage: &&Stage| step.checked_sub(stage.times).inspect(|&it| step = it).is_some();
        *self.list.iter().find(|stage| !passes(stage)).expect("a step is within the roll")
    }
}

fn stages_of(slice: &Slice, number: usize, depth: usize) -> Option<Vec<Stage>> {
    let (rules, values) = (slice.table.checked(), &slice.table.scenario.0.values);
    let (table, kept) = (&rules.tables[number], slice.tables.get(&number)?);
    let stage = |table, piece, times| vec![Stage { table, piece, times }];
    if !table.frame.is_empty() || depth == MOST_STAGES {
        return Some(stage(number, Piece::Whole, 1));
    }
    let (pick, mut all) = (values.pick::<Enclosure>(rules, number, &[]).ok()?, Vec::<Stage>::new());
    for (place, part) in pick.parts().enumerate() {
        if part.rows.clone().all(|row| kept.rows[row].is_none()) {
            continue;
        }
        let mut sure = part.rows.zip(part.widths).filter(|(_, width)| width.is_one());
        let sure = sure.find(|&(row, _)| kept.rows[row] >= Some(Depth::Counted));
        let repeated = sure.and_then(|(index, _)| {
            let count = &table.rows[index].count;
            let is_fixed = !count.is_random() && !count.reads_memory();
            let count = is_fixed.then(|| count.value(&inputs(slice.stats(), &[])))?;
            let times = repeats(&count.ok()?).to_i64()?.unsigned_abs();
            (1..=MOST_STEPS).contains(&times).then_some((index, times))
        });
        let own = match repeated {
            None => stage(number, Piece::Part(place), 1),
            Some((index, times)) => {
                let row = &table.rows[index];
                let is_bare = row.outcome.is_none()
                    && row.steps.is_empty()
                    && row.amounts().iter().all(Option::is_none);
                match slice.rolled_by(row).filter(|_| is_bare) {
                    None => stage(number, Piece::Repeat(index), times),
                    Some(then) => match stages_of(slice, then, depth + 1) {
                        Some(inner) if inner.len() == 1 && inner[0].times <= MOST_STEPS => {
                            vec![Stage { times: inner[0].times * times, ..inner[0] }]
                        }
                        Some(inner) if times == 1 => inner,
                        _ => stage(then, Piece::Whole, times),
                    },
                }
            }
        };
        for next in own {
            match all.last_mut() {
                Some(last) if (last.table, last.piece) == (next.table, next.piece) => {
                    last.times += next.times;
                }
                _ => all.push(next),
            }
        }
        if all.len() > MOST_STAGES {
            return None;
        }
    }
    // A table with nothing to repeat stays whole, so that two rows which roll it are one stage.
    Some(if all.iter().all(|it| it.table == number && it.times == 1) {
        stage(number, Piece::Whole, 1)
    } else {
        all
    })
}
