//! What an audit found.

use crate::message::Messages;
use crate::table::Row;

/// Something that is off.
pub(super) struct Reason {
    pub(super) about: About,
    pub(super) sentence: String,
}

/// The line of the report that a reason marks.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum About {
    Outcome(usize),
    Nothing,
    Other,
}

impl About {
    pub(super) fn row(row: &Row) -> Self {
        row.outcome.map_or(Self::Other, Self::Outcome)
    }
}

/// Whether a log fits a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Verdict {
    /// Chance explains the log. A longer log can show a smaller fault.
    Fits,
    /// The log has a roll that is impossible, or is too unlikely as a whole.
    Differs,
    /// The log is too short to tell.
    TooFew,
}

impl Verdict {
    /// The name that it has in reports, such as `too-few`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Fits => "fits",
            Self::Differs => "differs",
            Self::TooFew => "too-few",
        }
    }
}

/// What [`Table::audit`](crate::Table::audit) found.
#[derive(Clone, Debug)]
pub struct Audit {
    pub(super) verdict: Verdict,
    pub(super) rolls: u64,
    pub(super) chi_square: f64,
    pub(super) degrees_of_freedom: u64,
    pub(super) p_value: f64,
    pub(super) impossible: u64,
    pub(super) outcomes: Vec<AuditedOutcome>,
    pub(super) nothing: Option<AuditedOutcome>,
    pub(super) reasons: Vec<String>,
    pub(crate) notes: Messages,
}

impl Audit {
    /// Whether the log fits.
    pub fn verdict(&self) -> Verdict {
        self.verdict
    }

    /// The rolls in the log.
    pub fn rolls(&self) -> u64 {
        self.rolls
    }

    /// Pearson's statistic, summed over all picks, with what is expected fewer than 5 times pooled.
    pub fn chi_square(&self) -> f64 {
        self.chi_square
    }

    /// The degrees of freedom of [`chi_square`](Self::chi_square).
    pub fn degrees_of_freedom(&self) -> u64 {
        self.degrees_of_freedom
    }

    /// The chance that an honest log is at least so far off. The log differs if this is at most
    /// alpha. It is 0 if a roll is impossible.
    pub fn p_value(&self) -> f64 {
        self.p_value
    }

    /// How many rolls the table cannot give.
    pub fn impossible(&self) -> u64 {
        self.impossible
    }

    /// The table's outcomes, and then the first few names in the log that it does not have.
    pub fn outcomes(&self) -> &[AuditedOutcome] {
        &self.outcomes
    }

    /// The rolls of nothing, with an empty name, where the log and the table let them be compared.
    pub fn nothing(&self) -> Option<&AuditedOutcome> {
        self.nothing.as_ref()
    }

    /// If the log differs, a sentence on each thing that is off, the clearest first.
    pub fn reasons(&self) -> &[String] {
        &self.reasons
    }

    /// What a person should know about how the log was read.
    pub fn notes(&self) -> &[String] {
        self.notes.texts()
    }
}

/// One outcome of an [`Audit`].
#[derive(Clone, Debug)]
pub struct AuditedOutcome {
    pub(super) name: String,
    pub(super) observed: u64,
    pub(super) expected: f64,
    pub(super) is_off: bool,
}

impl AuditedOutcome {
    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// How often it came up.
    pub fn observed(&self) -> u64 {
        self.observed
    }

    /// How often it should have on average, given the memories that the players had.
    pub fn expected(&self) -> f64 {
        self.expected
    }

    /// Whether one of the audit's [`reasons`](Audit::reasons) is about it.
    pub fn is_off(&self) -> bool {
        self.is_off
    }
}
