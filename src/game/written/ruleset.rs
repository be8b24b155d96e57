//! A game that has been checked and compiled, for one set of stats and of its lists' lengths.

use std::fmt::Write;
use std::ops::Range;
use std::sync::Arc;

use super::draft::{GameDraft, StartDraft};
use super::program::Program;
use super::rule::Rule;
use super::scope::{SIDE, Scope, Variable};
use crate::error::{Error, Result};
use crate::formula::{Formula, Input, Store};
use crate::game::outcome::GameOutcome;
use crate::number::Ratio;
use crate::place::Place;
use crate::table::Written;

/// The most numbers in a position.
pub const MOST_SLOTS: usize = 4096;

/// The faults that are reported together.
const MOST_FAULTS: usize = 12;

pub struct Ruleset {
    pub place: Option<Place>,
    pub stats: Arc<[Ratio]>,
    pub variables: Vec<Variable>,
    pub starts: Vec<Start>,
    /// In a partisan game, the slot that says who is to move. It is the last.
    pub side: Option<usize>,
    pub locals: usize,
    /// In the order in which they are tried.
    pub endings: Vec<(GameOutcome, Formula<Input>)>,
    pub rules: Vec<Rule>,
    pub program: Program,
}

/// A variable's starting value.
pub struct Start {
    pub is_list: bool,
    pub formulas: Vec<Formula<Input>>,
}

impl Start {
    pub fn parse(draft: &StartDraft, scope: &mut Scope<'_>) -> Result<Self> {
        Ok(match draft {
            StartDraft::Formula(Written { text, place }) => {
                let formula = Formula::parse_either(text, place.as_ref(), scope)?.certain()?;
                Self { is_list: formula.is_list(), formulas: vec![formula] }
            }
            StartDraft::Items(items) => {
                let formulas = items.iter().map(|item| scope.number(item));
                Self { is_list: true, formulas: formulas.collect::<Result<_>>()? }
            }
        })
    }

    /// Adds the variable's numbers to those before it, and says how many they are.
    pub fn push(
        &self,
        name: &Written,
        given: Option<&[i64]>,
        store: &mut Store<'_>,
    ) -> Result<usize> {
        let before = store.variables.len();
        store.variables.extend(given.unwrap_or_default());
        for formula in self.formulas.iter().filter(|_| given.is_none()) {
            let numbers = store.wholes(formula, &name.text, None)?;
            store.variables.extend(numbers);
        }
        if store.variables.len() > MOST_SLOTS {
            let error =
                Error::limit(format!("a position passes the limit of {MOST_SLOTS} numbers"));
            return Err(error.cure("keep what never changes under [stats]").at(&name.place));
        }
        Ok(store.variables.len() - before)
    }
}

impl Ruleset {
    /// `scope` has the variables, which `starts` start.
    pub fn new(
        draft: &GameDraft,
        stats: &Arc<[Ratio]>,
        mut scope: Scope<'_>,
        starts: Vec<Start>,
    ) -> Result<Self> {
        use GameOutcome::{Draw, Lose, Win};
        scope.is_in_play = true;
        let (mut endings, mut rules, mut faults) = (Vec::new(), Vec::new(), Vec::new());
        for (outcome, condition) in [(Win, &draft.win), (Lose, &draft.lose), (Draw, &draft.draw)] {
            let parsed = condition.as_ref().map(|condition| scope.number(condition));
            faults.extend(parsed.and_then(|it| it.map(|it| endings.push((outcome, it))).err()));
        }
        for rule in &draft.moves {
            faults.extend(Rule::parse(rule, &mut scope).map(|rule| rules.push(rule)).err());
        }
        faults.truncate(MOST_FAULTS);
        Error::all(faults)?;
        let side = scope.reads_side.then(|| scope.slots());
        let lengths = scope.variables.iter().map(|variable| variable.slots.len()).collect();
        let ruleset = Self {
            place: draft.place.clone(),
            stats: stats.clone(),
            program: Program::new(stats, lengths, side, &endings, &rules),
            variables: scope.variables,
            starts,
            side,
            locals: scope.most_locals,
            endings,
            rules,
        };
        ruleset.check_kind().map(|()| ruleset)
    }

    fn check_kind(&self) -> Result<()> {
        if let Some((outcome, condition)) = self.endings.first().filter(|_| self.is_scored()) {
            let cause = format!("a game with `gain` is decided by its score, not by `{outcome}`");
            let cure = "end it by leaving no move, with the moves' `when`";
            return Err(condition.blame(Error::invalid(cause).cure(cure)));
        }
        match self.rules.iter().find(|rule| !rule.into.is_empty()).zip(self.why_no_sums()) {
            Some((rule, (why, _))) => {
                let cause = format!("`into` leaves a sum, and this game has none, since {why}");
                Err(Error::invalid(cause)
                    .cure("keep all the pieces in one list, and use `do`")
                    .at(&rule.place))
            }
            None => Ok(()),
        }
    }

    pub fn is_scored(&self) -> bool {
        self.rules.iter().any(|rule| rule.gain.is_some())
    }

    /// Whether a move can leave several positions.
    pub fn splits(&self) -> bool {
        self.rules.iter().any(|rule| rule.into.len() > 1)
    }

    /// Why it is not impartial, and the place that shows it.
    pub fn why_no_sums(&self) -> Option<(&'static str, Option<&Place>)> {
        if let Some(rule) = self.rules.iter().find(|rule| rule.gain.is_some()) {
            return Some(("it is played for a score", rule.place.as_ref()));
        }
        self.side.map(|_| ("it reads `side`, which makes it partisan", self.place.as_ref()))
    }

    /// The slots of each variable, and of `side`.
    pub fn groups(&self) -> impl Iterator<Item = Range<usize>> {
        let variables = self.variables.iter().map(|variable| variable.slots.clone());
        variables.chain(self.side.map(|side| side..side + 1))
    }

    pub fn store(&self, state: &[i64]) -> Store<'_> {
        Store {
            stats: &self.stats,
            variables: state.to_vec(),
            locals: vec![Ratio::ZERO; self.locals],
        }
    }

    /// A position as it stands after the `@`, or with `named` as `n = 3, row = [1,2]`.
    pub fn spell(&self, state: &[i64], named: bool) -> String {
        let mut text = String::new();
        let (comma, equals) = if named { (", ", " = ") } else { (",", "=") };
        for (index, Variable { name, slots, is_list }) in self.variables.iter().enumerate() {
            text += if index > 0 { comma } else { "" };
            if named {
                text += &format!("{}{equals}", name.text);
            }
            let numbers: Vec<String> = state[slots.clone()].iter().map(i64::to_string).collect();
            let (open, close) = if *is_list { ("[", "]") } else { ("", "") };
            let _ = write!(text, "{open}{}{close}", numbers.join(","));
        }
        if self.side.is_some_and(|side| state[side] == 1) {
            text += &format!("{comma}{SIDE}{equals}1");
        }
        text
    }
}
