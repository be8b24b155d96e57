//! Gathers a log's lines into each player's rolls.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::columns::{COUNT, Columns, OUTCOME, PLAYER, ROLL, TIMES, missing, untestable};
use super::names::{Name, Names};
use super::order::Order;
use crate::analysis::{Audit, Auditor, Line, Shape, Verdict};
use crate::budget::MAX_DRAWS;
use crate::error::{Error, Result, brief};
use crate::load::sheet::Record;
use crate::message::{Message, message, setting};
use crate::place::Place;
use crate::table::Table;

/// One player, and the roll of theirs that may still get more lines.
struct Player {
    memory: Box<[u64]>,
    /// The roll's number or name, and where it starts.
    roll: String,
    place: Option<Place>,
    lines: Vec<Line>,
    times: u64,
    is_strange: bool,
    number: Option<u64>,
}

pub(super) struct Log<'a> {
    table: &'a Table,
    shape: Rc<Shape>,
    columns: Columns,
    auditor: Auditor<'a>,
    names: Names<'a>,
    order: Order,
    can_give_nothing: bool,
    /// Whether some line is about rolls of nothing, if only to say that there were none.
    lists_nothing: bool,
    players: Vec<Player>,
    player_numbers: FxHashMap<Box<str>, usize>,
    /// The sum of `times` so far.
    total: u64,
    notes: Vec<Message>,
}

impl<'a> Log<'a> {
    pub(super) fn new(table: &'a Table, shape: Rc<Shape>, columns: Columns) -> Result<Self> {
        let mut auditor = Auditor::new(table, shape.clone(), columns.shows_counts);
        Ok(Self {
            table,
            names: Names::new(table.checked(), &shape.outcomes),
            order: Order::new(table, &shape),
            can_give_nothing: auditor.can_give_nothing(&table.start())?,
            lists_nothing: false,
            auditor,
            shape,
            notes: columns.note().into_iter().collect(),
            columns,
            players: Vec::new(),
            player_numbers: FxHashMap::default(),
            total: 0,
        })
    }

    pub(super) fn add(&mut self, record: &Record<'_>) -> Result<()> {
        self.columns.confirm(record)?;
        let text = record.text(OUTCOME)?;
        if text.is_empty() && self.is_spacing(record)? {
            return Ok(());
        }
        let name = self.names.find(text, &mut self.notes);
        let times = self.columns.times(record)?;
        if name == Name::Unknown && self.columns.times.is_some() && record.is_total(OUTCOME) {
            return self.skip_total(record, times);
        }
        self.total = self.total.saturating_add(times);
        let count = match name {
            Name::Outcome(_) if self.columns.shows_counts => match record.whole(COUNT)? {
                None if self.shape.has_counts => return Err(missing(record, COUNT)),
                count => count.unwrap_or(1),
            },
            _ => 1,
        };
        self.lists_nothing |= name == Name::Nothing || count == 0;
        if name == Name::Unknown {
            self.auditor.stranger(text, times, &record.place(OUTCOME));
        }
        if self.columns.has_only_totals {
            let Name::Outcome(outcome) = name else { return Ok(()) };
            let counted = self.auditor.observe(outcome, times.saturating_mul(count));
            return counted.map_err(|error| error.at(&record.place(OUTCOME)));
        }
        let player = self.roll_of(record, times)?;
        player.is_strange |= name == Name::Unknown;
        if let (Name::Outcome(outcome), 1..) = (name, count) {
            player.lines.push(Line { outcome, count });
        }
        if player.lines.len() as u64 > MAX_DRAWS {
            return Err(Error::limit(format!("one roll passes the limit of {MAX_DRAWS} lines"))
                .cure("give each roll its own number")
                .at(&player.place));
        }
        Ok(())
    }

    /// Whether a line without an outcome is no roll. Where outcomes are all that a log has, an
    /// empty line is how it writes nothing.
    fn is_spacing(&mut self, record: &Record<'_>) -> Result<bool> {
        let others = [ROLL, PLAYER, TIMES, COUNT];
        if others.into_iter().any(|field| record.has(field)) {
            return others
                .into_iter()
                .try_fold(true, |all, field| Ok(all && record.text(field)?.is_empty()));
        }
        match self.players.first_mut().filter(|_| !self.can_give_nothing) {
            // A first roll may be sure to give something, and later ones not.
            Some(player) => {
                player.close(&mut self.auditor)?;
                Ok(!self.auditor.can_give_nothing(&player.memory)?)
            }
            None => Ok(!self.can_give_nothing),
        }
    }

    fn skip_total(&mut self, record: &Record<'_>, times: u64) -> Result<()> {
        let place = record.place(OUTCOME);
        if times != self.total {
            let message =
                format!("the total is {times}, and the lines above it sum to {}", self.total);
            return Err(Error::invalid(message)
                .cure(message![
                    "correct it; if it is the number of rolls, delete it and give that with ",
                    setting("rolls")
                ])
                .at(&place));
        }
        self.notes.push(format!("skipped row {} (a total)", place.line()).into());
        Ok(())
    }

    /// The player of a line, with the roll open that the line belongs to.
    fn roll_of(&mut self, record: &Record<'_>, times: u64) -> Result<&mut Player> {
        let name = if self.columns.follows_players { record.text(PLAYER)? } else { "" };
        if name.is_empty() && self.columns.follows_players && self.shape.has_memory {
            return Err(missing(record, PLAYER));
        }
        let known = if self.columns.follows_players {
            self.player_numbers.get(name).copied()
        } else {
            self.players.first().map(|_| 0)
        };
        let index = known.unwrap_or_else(|| {
            self.player_numbers.insert(name.into(), self.players.len());
            let memory = self.table.start()[..].into();
            self.players.push(Player {
                memory,
                roll: String::new(),
                place: None,
                lines: Vec::new(),
                times: 0,
                is_strange: false,
                number: None,
            });
            self.players.len() - 1
        });
        let roll = record.text(ROLL)?;
        if roll.is_empty() && record.has(ROLL) {
            return Err(missing(record, ROLL));
        }
        let player = &mut self.players[index];
        if roll.is_empty() || player.roll != roll {
            player.close(&mut self.auditor)?;
            let place = record.place(if roll.is_empty() { OUTCOME } else { ROLL });
            let is_numeric = roll.chars().next().is_some_and(char::is_numeric);
            let number =
                roll.parse().ok().or_else(|| is_numeric.then(|| record.whole(ROLL).ok()?)?);
            if let Some(number) =
                number.filter(|_| self.columns.times.is_none() || self.shape.has_memory)
            {
                self.order
                    .follow(player.number.replace(number), number)
                    .map_err(|error| error.at(&place))?;
            }
            roll.clone_into(&mut player.roll);
            (player.place, player.times) = (Some(place), times);
        } else if times != player.times {
            return Err(Error::invalid(format!(
                "the lines of roll {} have different `times`",
                brief(roll)
            ))
            .cure("`times` is how often the whole roll came up, so give each of its lines the same")
            .at(&record.place(TIMES)));
        }
        Ok(player)
    }

    pub(super) fn finish(
        mut self,
        alpha: f64,
        rolls: Option<u64>,
    ) -> Result<(Audit, Vec<Message>)> {
        self.players.iter_mut().try_for_each(|player| player.close(&mut self.auditor))?;
        let listed = self.auditor.rolls();
        let may_omit = self.can_give_nothing
            && listed > 0
            && !self.lists_nothing
            && rolls.is_none()
            && !self.order.is_unbroken();
        let omits = || untestable(self.table, "can give nothing, and the log has no such roll");
        let by_roll = "log every roll, with an empty outcome for a roll of nothing";
        match rolls.filter(|&rolls| rolls != listed && !self.columns.has_only_totals) {
            Some(rolls) if rolls < listed => {
                let message =
                    format!("the log has {listed} rolls, which is more than the {rolls} given");
                return Err(Error::invalid(message).cure(message![
                    "correct ",
                    setting("rolls"),
                    ", or leave it out"
                ]));
            }
            Some(rolls) if self.shape.has_memory => {
                let reason =
                    format!("has memory, and the log lists only {listed} of {rolls} rolls");
                return Err(untestable(self.table, &reason).cure(by_roll));
            }
            Some(rolls) => {
                self.auditor.roll(&mut self.table.start().to_vec(), &[], rolls - listed, None)?
            }
            None if may_omit && !self.shape.has_memory => {
                let cure = message![
                    "log those with an empty outcome, or give the number of all rolls with ",
                    setting("rolls")
                ];
                if self.shape.outcomes.len() < 2 {
                    return Err(omits().cure(cure));
                }
                self.auditor.assume_empty_rolls()?;
                self.notes.push(message!["there is no roll of nothing, so only the outcomes' proportions are tested; to test their rates too, ", cure]);
            }
            None => {}
        }
        let totals_of = rolls.filter(|_| self.columns.has_only_totals);
        let audit = self.auditor.finish(alpha, totals_of)?;
        if audit.verdict() == Verdict::Differs && self.shape.has_memory {
            if may_omit {
                return Err(omits()
                    .cure(format!("{by_roll}; if that was done, add a `roll` column to show it")));
            }
            let note = "each player is taken to start from the same memory, and to have every roll logged in order";
            self.notes.push(note.into());
        }
        Ok((audit, self.notes))
    }
}

impl Player {
    /// Hands the open roll, if there is one, to the audit.
    fn close(&mut self, auditor: &mut Auditor<'_>) -> Result<()> {
        let Some(place) = self.place.take() else { return Ok(()) };
        let counted = match std::mem::take(&mut self.is_strange) {
            true => auditor.strange_roll(self.times),
            false => auditor.roll(&mut self.memory, &self.lines, self.times, Some(&place)),
        };
        self.lines.clear();
        counted.map_err(|error| error.at(&place))
    }
}
