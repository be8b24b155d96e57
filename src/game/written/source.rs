//! A written game with its stats, and the positions that it can stand at.

use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use dashu_int::UBig;

use super::draft::GameDraft;
use super::ruleset::{Ruleset, Start};
use super::scope::Scope;
use crate::error::{Error, Result, brief};
use crate::escape::printable;
use crate::formula::{MAX_WHOLE, Store};
use crate::game::position::{Part, Position};
use crate::game::rules::{Game, Rules};
use crate::number::Ratio;
use crate::table::{self, Scenario};

/// The most rulesets of one game that are kept, so that their searches can be.
const MOST_RULESETS: usize = 64;

pub struct Source {
    pub draft: Arc<GameDraft>,
    pub rules: table::Rules,
    stats: Arc<[Ratio]>,
    rulesets: Mutex<Vec<Arc<Ruleset>>>,
}

/// The rules of a [`Game`] from a file, with lists of certain lengths.
#[derive(Clone)]
pub struct WrittenGame {
    pub(super) source: Arc<Source>,
    pub ruleset: Arc<Ruleset>,
}

/// By variable, the numbers that a position gives it in place of its starting value.
pub type Given = [Option<Vec<i64>>];

impl Source {
    /// The ruleset whose lists have the lengths of a position, and the position's variables.
    fn shape(&self, given: &Given) -> Result<(Arc<Ruleset>, Vec<i64>)> {
        let (mut scope, mut starts) = (Scope::new(&self.rules.0), Vec::new());
        let mut store = Store { stats: &self.stats, variables: Vec::new(), locals: Vec::new() };
        for (index, (name, start)) in self.draft.state.iter().enumerate() {
            let start = Start::parse(start, &mut scope)?;
            let length =
                start.push(name, given.get(index).and_then(Option::as_deref), &mut store)?;
            scope.add(name, length, start.is_list);
            starts.push(start);
        }
        let mut rulesets = self.rulesets.lock().unwrap_or_else(PoisonError::into_inner);
        let fits = |ruleset: &&Arc<Ruleset>| {
            ruleset.variables.iter().zip(&scope.variables).all(|(a, b)| a.slots == b.slots)
        };
        if let Some(ruleset) = rulesets.iter().find(fits) {
            return Ok((ruleset.clone(), store.variables));
        }
        let ruleset = Arc::new(Ruleset::new(&self.draft, &self.stats, scope, starts)?);
        rulesets.truncate(MOST_RULESETS - 1);
        rulesets.insert(0, ruleset.clone());
        Ok((ruleset, store.variables))
    }
}

impl WrittenGame {
    fn new(draft: Arc<GameDraft>, scenario: &Scenario) -> Result<Self> {
        let (rules, stats) = (scenario.rules().clone(), scenario.0.values.stats[..].into());
        let source = Source { draft, rules, stats, rulesets: Mutex::default() };
        Ok(Self { ruleset: source.shape(&[])?.0, source: Arc::new(source) })
    }

    /// The game and the state of a position, in which `side` is to move.
    pub(super) fn stand(&self, given: &Given, side: i64) -> Result<(Self, Vec<i64>)> {
        let (mut game, mut store) = (self.clone(), self.ruleset.store(&[]));
        for (index, (variable, start)) in
            self.ruleset.variables.iter().zip(&self.ruleset.starts).enumerate()
        {
            let numbers = given.get(index).and_then(Option::as_deref);
            if start.push(&variable.name, numbers, &mut store)? != variable.slots.len() {
                (game.ruleset, store.variables) = self.source.shape(given)?;
                break;
            }
        }
        store.variables.extend(game.ruleset.side.map(|_| side));
        Ok((game, store.variables))
    }

    pub(super) fn in_scenario(&self, scenario: &Scenario) -> Result<Self> {
        scenario.check_is_of(&self.source.rules, "game")?;
        Self::new(self.source.draft.clone(), scenario)
    }
}

impl PartialEq for WrittenGame {
    fn eq(&self, other: &Self) -> bool {
        let slots = |game: &Self| game.ruleset.groups().collect::<Vec<_>>();
        Arc::ptr_eq(&self.source.draft, &other.source.draft)
            && (Arc::ptr_eq(&self.ruleset, &other.ruleset)
                || self.source.stats == other.source.stats && slots(self) == slots(other))
    }
}

impl Eq for WrittenGame {}

impl fmt::Debug for WrittenGame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Written").finish_non_exhaustive()
    }
}

/// A [`Part`]'s coordinates are never negative, so it holds a state's numbers as 2^53 more.
pub fn state_of(at: &[UBig]) -> Vec<i64> {
    at.iter().map(|number| i64::try_from(number).unwrap_or_default() - MAX_WHOLE).collect()
}

impl Game {
    /// The game of the file `name`, with its stats as they are written.
    pub(crate) fn from_draft(name: &str, draft: GameDraft, rules: &table::Rules) -> Result<Self> {
        let lacking = [
            (draft.state.is_empty(), "`state`", "name its variables, as in state = { n = 20 }"),
            (draft.moves.is_empty(), "moves", "add one under [game.moves.NAME]"),
        ];
        if let Some((_, what, cure)) = lacking.into_iter().find(|lack| lack.0) {
            return Err(Error::invalid(format!("the game has no {what}"))
                .cure(cure)
                .at(&draft.place));
        }
        let written = WrittenGame::new(Arc::new(draft), &rules.scenario().build()?)?;
        Ok(Self::new(printable(name).into_owned(), Rules::Written(written)))
    }

    pub(in crate::game) fn written(&self) -> Option<&WrittenGame> {
        if let Rules::Written(written) = self.rules() { Some(written) } else { None }
    }

    pub(crate) fn draft(&self) -> Option<&GameDraft> {
        self.written().map(|written| &*written.source.draft)
    }

    pub(in crate::game) fn standing_at(&self, state: &[i64]) -> Part {
        let at = state.iter().map(|number| ((number + MAX_WHOLE) as u64).into()).collect();
        Part { game: self.clone(), at }
    }

    pub(super) fn with_rules(&self, written: WrittenGame) -> Self {
        Self::new(self.to_string(), Rules::Written(written))
    }

    /// A file's game with the stats of a scenario.
    ///
    /// # Errors
    ///
    /// The scenario is not one of the same document's rules, or a starting value fails in it.
    pub fn in_scenario(&self, scenario: &Scenario) -> Result<Self> {
        let built_in = || {
            Error::invalid(format!("`{}` is built in, and has no stats", brief(self)))
                .cure("use a game from a file")
        };
        Ok(self.with_rules(self.written().ok_or_else(built_in)?.in_scenario(scenario)?))
    }

    /// The position that is written as this game, `@` and `place`: `5,7`, or for a game from a file
    /// also `n=89` or `[7,7,7]`. An empty `place` is where such a game starts.
    ///
    /// ```
    /// use oddsmith::{Budget, GameOutcome, Loader};
    ///
    /// let file = br#"
    ///     game.state = { n = 100, cap = "n - 1" }
    ///     game.moves.take = { for = ["k in 1..min(n, cap)"], do = ["n -= k", "cap = 2 * k"] }
    /// "#;
    /// let game = Loader::new().load_bytes("fib.toml", file)?.game()?;
    /// let budget = Budget::default();
    /// assert_eq!(game.at("")?.solve(&budget)?.names(), ["take 3", "take 11"]);
    /// assert_eq!(game.at("n=89")?.solve(&budget)?.outcome(), GameOutcome::Lose);
    /// # Ok::<(), oddsmith::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// The text is no place in this game, or a starting value fails.
    pub fn at(&self, place: &str) -> Result<Position> {
        let Some(written) = self.written() else { return format!("{self}@{place}").parse() };
        let (given, side) = written.read_place(place)?;
        let (written, state) = written.stand(&given, side)?;
        Ok(Position { parts: vec![self.with_rules(written).standing_at(&state)] })
    }
}
