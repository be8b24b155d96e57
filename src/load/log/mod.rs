//! Reads a log of rolls, and hands them to an audit as they come.

mod columns;
mod names;
mod order;

use std::io::Read;
use std::rc::Rc;

use columns::{COUNT, Columns, OUTCOME, PLAYER, ROLL, SCHEMA, TIMES};
use names::{Name, Names};
use order::Order;
use rustc_hash::FxHashMap;

use super::sheet::{Record, scan};
use super::sheet_options::SheetOptions;
use crate::analysis::{Audit, Auditor, Line, Shape, Verdict};
use crate::budget::{Budget, MAX_DRAWS};
use crate::error::{Error, Result, brief};
use crate::place::Place;
use crate::table::Table;

/// How to read a log, and how sure an audit must be to accuse it.
#[derive(Clone, Debug)]
#[must_use]
pub struct AuditOptions {
    alpha: f64,
    rolls: Option<u64>,
    sheet: SheetOptions,
}

impl Default for AuditOptions {
    fn default() -> Self {
        Self { alpha: 0.01, rolls: None, sheet: SheetOptions::default() }
    }
}

impl AuditOptions {
    /// An alpha of 1%, with all else left to the log.
    pub fn new() -> Self {
        Self::default()
    }

    /// The greatest share of honest logs that may be accused: above 0 and below 1.
    pub fn alpha(mut self, alpha: f64) -> Self {
        self.alpha = alpha;
        self
    }

    /// The number of rolls, for a log that has only totals or leaves out the rolls of nothing.
    pub fn rolls(mut self, rolls: u64) -> Self {
        self.rolls = Some(rolls);
        self
    }

    /// How to read the sheet. Its keys are `outcome`, `roll`, `player`, `times` and `count`.
    pub fn sheet_options(mut self, options: SheetOptions) -> Self {
        self.sheet = options;
        self
    }
}

impl Table {
    /// Tests whether logged rolls fit this table: each pick against the chances that it had, given
    /// that player's memory. Every player starts from the table's starting memory.
    ///
    /// The log is a sheet with the column `outcome`, and optionally `roll`, `player`, `count` and
    /// `times`. Its `name` stands in messages. A text file is read in memory that grows only with
    /// the players.
    ///
    /// ```
    /// use oddsmith::{AuditOptions, Budget, Rules, Verdict};
    ///
    /// let rules = Rules::from_toml(
    ///     r#"tables.coin.rows = [{ outcome = "heads", weight = 1 }, { outcome = "tails", weight = 1 }]"#,
    /// )?;
    /// let coin = rules.scenario().build()?.main_table()?;
    /// let log = "outcome,times\nheads,600\ntails,400\n";
    /// let audit = coin.audit("log.csv", log.as_bytes(), &AuditOptions::new(), &Budget::default())?;
    /// assert_eq!((audit.verdict(), audit.chi_square()), (Verdict::Differs, 40.0));
    /// # Ok::<(), oddsmith::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the log cannot be read, or does not say enough to be tested against this table.
    pub fn audit(
        &self,
        name: &str,
        log: impl Read,
        options: &AuditOptions,
        budget: &Budget,
    ) -> Result<Audit> {
        if !(options.alpha > 0.0 && options.alpha < 1.0) {
            return Err(Error::invalid(format!(
                "alpha is {}, and must lie between 0 and 1",
                options.alpha
            ))
            .cure("give the share of honest logs that may be accused, such as 1%"));
        }
        let shape = Rc::new(Shape::of(self));
        let (mut notes, mut reader, mut lines) = (Vec::new(), None, 0u64);
        scan(name, log, &options.sheet, &SCHEMA, &mut notes, |record| {
            lines += 1;
            if lines % 4096 == 0 {
                budget.report("reading lines", lines, None)?;
            }
            let reader = match &mut reader {
                Some(reader) => reader,
                None => {
                    let columns = Columns::of(record, self, &shape, options.rolls)?;
                    reader.insert(Log::new(self, shape.clone(), columns)?)
                }
            };
            reader.add(record)
        })?;
        let reader = reader.map_or_else(|| Log::new(self, shape, Columns::default()), Ok)?;
        let mut audit = reader.finish(options)?;
        audit.notes.iter_mut().for_each(|note| *note = format!("{name}: {note}"));
        audit.notes.splice(..0, notes);
        Ok(audit)
    }
}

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

struct Log<'a> {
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
    notes: Vec<String>,
}

impl<'a> Log<'a> {
    fn new(table: &'a Table, shape: Rc<Shape>, columns: Columns) -> Result<Self> {
        let mut auditor = Auditor::new(table, shape.clone(), columns.shows_counts);
        Ok(Self {
            table,
            names: Names::new(table.checked(), &shape.outcomes),
            order: Order::new(table, &shape),
            can_give_nothing: auditor.can_give_nothing()?,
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

    fn add(&mut self, record: &Record<'_>) -> Result<()> {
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
                None if self.shape.has_counts => return Err(missing(record, COUNT, "count")),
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
    fn is_spacing(&self, record: &Record<'_>) -> Result<bool> {
        let others = [ROLL, PLAYER, TIMES, COUNT].into_iter().filter(|&field| record.has(field));
        let mut is_spacing = !self.can_give_nothing;
        for field in others {
            is_spacing = record.text(field)?.is_empty();
            if !is_spacing {
                break;
            }
        }
        Ok(is_spacing)
    }

    fn skip_total(&mut self, record: &Record<'_>, times: u64) -> Result<()> {
        let place = record.place(OUTCOME);
        if times != self.total {
            let message =
                format!("the total is {times}, and the lines above it sum to {}", self.total);
            return Err(Error::invalid(message)
                .cure("correct it; if it is the number of rolls, delete it and give that with --rolls")
                .at(&place));
        }
        self.notes.push(format!("skipped row {} (a total)", place.line()));
        Ok(())
    }

    /// The player of a line, with the roll open that the line belongs to.
    fn roll_of(&mut self, record: &Record<'_>, times: u64) -> Result<&mut Player> {
        let name = if self.columns.follows_players { record.text(PLAYER)? } else { "" };
        if name.is_empty() && self.columns.follows_players && self.shape.has_memory {
            return Err(missing(record, PLAYER, "player"));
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
            return Err(missing(record, ROLL, "roll"));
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

    fn finish(mut self, options: &AuditOptions) -> Result<Audit> {
        self.players.iter_mut().try_for_each(|player| player.close(&mut self.auditor))?;
        let listed = self.auditor.rolls();
        let may_omit = self.can_give_nothing && listed > 0 && !self.lists_nothing;
        match options.rolls.filter(|&rolls| rolls != listed && !self.columns.has_only_totals) {
            Some(rolls) if rolls < listed => {
                return Err(Error::invalid(format!(
                    "the log has {listed} rolls, which is more than the {rolls} given"
                ))
                .cure("correct --rolls, or leave it out"));
            }
            Some(rolls) if self.shape.has_memory => {
                return Err(untestable(
                    self.table,
                    &format!("has memory, and the log lists only {listed} of {rolls} rolls"),
                )
                .cure("log every roll, with an empty outcome for a roll of nothing"));
            }
            Some(rolls) => {
                self.auditor.roll(&mut self.table.start().to_vec(), &[], rolls - listed, None)?
            }
            None if may_omit
                && options.rolls.is_none()
                && !self.shape.has_memory
                && !self.order.is_unbroken() =>
            {
                let cure =
                    "log those with an empty outcome, or give the number of all rolls with --rolls";
                if self.shape.outcomes.len() < 2 {
                    return Err(untestable(
                        self.table,
                        "can give nothing, and the log has no such roll",
                    )
                    .cure(cure));
                }
                self.auditor.assume_empty_rolls()?;
                self.notes.push(format!(
                    "there is no roll of nothing, so only the outcomes' proportions are tested; to test their rates too, {cure}"
                ));
            }
            None => {}
        }
        let mut audit = self
            .auditor
            .finish(options.alpha, options.rolls.filter(|_| self.columns.has_only_totals))?;
        if audit.verdict() == Verdict::Differs && self.shape.has_memory {
            self.notes.push(
                "each player is taken to start from the same memory, and to have every roll logged in order".into(),
            );
        }
        audit.notes = self.notes;
        Ok(audit)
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

fn missing(record: &Record<'_>, field: usize, key: &str) -> Error {
    Error::invalid(format!("this line has no `{key}`"))
        .cure("fill in the cell, or delete the line")
        .at(&record.place(field))
}

/// `reason` goes on from the table's name.
fn untestable(table: &Table, reason: &str) -> Error {
    Error::invalid(format!("the log cannot be tested: table `{}` {reason}", brief(table.name())))
}
