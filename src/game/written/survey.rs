//! A written game's positions as some of its variables or stats run through ranges.

use super::solve::outcome_of;
use super::source::WrittenGame;
use crate::budget::Budget;
use crate::error::{Error, Result, brief};
use crate::formula::whole;
use crate::game::guess::{Axis, Guesses, Tabulate, Theory, guess};
use crate::game::limits::roughly;
use crate::game::map::GameMap;
use crate::game::meter::{Meter, Stop};
use crate::game::outcome::GameOutcome;
use crate::game::position::Position;
use crate::game::rules::Game;
use crate::game::solver::Solver;
use crate::message::{message, setting};
use crate::number::Ratio;
use crate::table::Scenario;

/// The work that a map is worth if it only adds to the evidence for a guess.
const EXTRA: u64 = 200_000_000;
/// What finding a position's starting values costs.
const START: u64 = 100;

/// A game from a file, ready to be mapped along any axes.
pub(crate) struct Survey {
    pub(crate) solver: Solver,
    pub(crate) game: Game,
    pub(crate) scenario: Scenario,
    /// What the position gives the variables that no axis does.
    pub(crate) place: String,
    pub(crate) budget: Budget,
}

/// What an axis sets.
#[derive(Clone, Copy, PartialEq)]
enum Column {
    Variable(usize),
    Stat(usize),
    Side,
}

/// An outcome, and any Grundy value and score.
type Cell = (GameOutcome, Option<u32>, Option<Ratio>);
type Visit<'a> =
    dyn FnMut(&mut Solver, &WrittenGame, &[i64], &mut Meter) -> Result<bool, Stop> + 'a;

impl WrittenGame {
    fn column(&self, name: &str) -> Result<Column> {
        let stat = || self.source.rules.0.stat_names.get(name).map(Column::Stat);
        let variable = match self.variable(name) {
            Ok(variable) => variable,
            Err(error) => return stat().ok_or(error),
        };
        match self.ruleset.variables.get(variable) {
            None => Ok(Column::Side),
            Some(list) if list.is_list => Err(Error::invalid(format!(
                "`{}` is a list, and a map runs over numbers",
                brief(name)
            ))
            .cure("start it from stats, as in \"fill(rows, columns)\", and map over those")),
            Some(_) => Ok(Column::Variable(variable)),
        }
    }
}

impl Solver {
    fn cell(
        &mut self,
        game: &Game,
        written: &WrittenGame,
        state: &[i64],
        meter: &mut Meter,
    ) -> Result<Cell, Stop> {
        let (ruleset, misere) = (&written.ruleset, self.convention.misere);
        if misere && ruleset.splits() {
            let position =
                Position { parts: vec![game.with_rules(written.clone()).standing_at(state)] };
            return Ok((self.misere_sums.outcome(&position, meter)?.0, None, None));
        }
        let search = self.searches.of(ruleset, misere);
        Ok(if ruleset.is_scored() {
            let score = search.score(state, meter)?;
            (outcome_of(&score), None, Some(score))
        } else if self.needs_grundy || ruleset.splits() {
            let (value, _) = search.grundy(state, meter)?;
            (GameOutcome::lose_if(value == 0), self.needs_grundy.then_some(value), None)
        } else {
            (search.outcome(state, meter)?.0, None, None)
        })
    }
}

impl Survey {
    fn written(&self) -> WrittenGame {
        self.game.written().expect("only a game from a file is surveyed").clone()
    }

    /// The first variable that a map could run over.
    pub(crate) fn suggestion(&self) -> String {
        let written = self.written();
        let numbers = written.ruleset.variables.iter().filter(|variable| !variable.is_list);
        let mut names = numbers.map(|it| it.name.text.as_str()).chain(written.source.rules.stats());
        brief(names.next().unwrap_or("NAME"))
    }

    fn columns(&self, axes: &[Axis]) -> Result<Vec<Column>> {
        let (written, mut columns) = (self.written(), Vec::new());
        for axis in axes {
            let column = written.column(&axis.name)?;
            whole(&axis.name, &axis.first.into())?;
            whole(&axis.name, &(Ratio::from(axis.first) + Ratio::from(axis.width - 1)))?;
            if columns.contains(&column) {
                let cause = format!("the map runs over `{}` twice", brief(&axis.name));
                return Err(Error::invalid(cause).cure("keep one range"));
            } else if column == Column::Side && (axis.first < 0 || axis.last() > 1) {
                return Err(Error::invalid("there are two sides").cure("write side=0..1"));
            }
            columns.push(column);
        }
        Ok(columns)
    }

    /// Visits the positions in order from the one with the number `from`, until `visit` says to stop.
    fn walk(
        &mut self,
        axes: &[Axis],
        from: u64,
        meter: &mut Meter,
        visit: &mut Visit<'_>,
    ) -> Result<(), Stop> {
        let (columns, base) = (self.columns(axes)?, self.written());
        let (mut given, mut side) = base.read_place(&self.place)?;
        let mut games = rustc_hash::FxHashMap::from_iter([(Vec::new(), base.clone())]);
        let total: u64 = axes.iter().map(|axis| axis.width).product();
        for number in from..total {
            let (mut rest, mut stats) = (number, Vec::new());
            for (axis, column) in axes.iter().zip(&columns).rev() {
                let value = axis.first + (rest % axis.width) as i64;
                rest /= axis.width;
                match *column {
                    Column::Variable(variable) => {
                        given[variable].get_or_insert_with(|| vec![0])[0] = value
                    }
                    Column::Stat(stat) => stats.push((stat, value)),
                    Column::Side => side = value,
                }
            }
            if !games.contains_key(&stats) {
                meter.spend(1000 * START)?;
                if games.len() > 256 {
                    games.clear();
                }
                let bases = stats.iter().map(|&(stat, value)| (stat, value.into(), false));
                games.insert(stats.clone(), base.in_scenario(&self.scenario.with_bases(bases)?)?);
            }
            meter.spend(START)?;
            let (written, state) = games[&stats].stand(&given, side)?;
            if !visit(&mut self.solver, &written, &state, meter)? {
                break;
            }
        }
        Ok(())
    }

    fn each(&mut self, axes: &[Axis], mut meter: Meter, visit: &mut dyn FnMut(Cell)) -> Result<()> {
        let (game, ruleset) = (self.game.clone(), self.written().ruleset);
        if self.solver.needs_grundy {
            self.solver.convention.check_normal_play()?;
        }
        ruleset.check_for(&self.solver, &game.to_string(), false)?;
        let total = axes.iter().fold(dashu_int::UBig::ONE, |total, axis| total * axis.width);
        meter.hold(usize::try_from(&total).unwrap_or(usize::MAX), 0).map_err(|limit| {
            let error = limit.error("use shorter ranges");
            error.during(format_args!("since the map has {}", roughly(&total)))
        })?;
        let (misere, mut done, mut has_loops) = (self.solver.convention.misere, 0, false);
        loop {
            let had_loops = has_loops;
            self.walk(axes, done, &mut meter, &mut |solver, written, state, meter| {
                visit(solver.cell(&game, written, state, meter)?);
                let search = solver.searches.of(&written.ruleset, misere);
                has_loops |= search.has_loops() || search.has_grundy_loops();
                done += 1;
                Ok(has_loops == had_loops)
            })
            .map_err(Stop::error)?;
            if has_loops == had_loops {
                return Ok(());
            }
            self.walk(axes, done, &mut meter, &mut |solver, written, state, _| {
                solver.searches.of(&written.ruleset, misere).expect(state);
                Ok(true)
            })
            .map_err(Stop::error)?;
        }
    }

    /// The map, with all axes but the last along X, and any scores in the same order.
    pub(crate) fn map(&mut self, axes: &[Axis]) -> Result<(GameMap, Vec<Ratio>)> {
        let (mut outcomes, mut values, mut scores) = (Vec::new(), Vec::new(), Vec::new());
        self.each(axes, Meter::new(&self.budget), &mut |(outcome, grundy, score)| {
            outcomes.push(outcome);
            values.extend(grundy);
            scores.extend(score);
        })?;
        let height = if let [_, .., last] = axes { last.width } else { 1 };
        Ok((GameMap::listed(height, outcomes, values, &self.budget), scores))
    }

    pub(crate) fn guess(&mut self, axes: &[Axis]) -> Result<Guesses> {
        // An axis of one value stays as it is only beside one that varies.
        let is_widened = |axis: &Axis| axis.width > 1 || axes.iter().all(|it| it.width == 1);
        let mut columns = self.columns(axes)?.into_iter().zip(axes);
        if columns.any(|(column, axis)| column == Column::Side && is_widened(axis)) {
            return Err(Error::invalid(
                "a guess is checked on a wider map, and `side` has no more values",
            )
            .cure(
                "run over another variable, and guess for one side at a time, as with side=1..1",
            ));
        }
        let budget = self.budget.clone();
        guess(&Theory::default(), axes, self.solver.needs_grundy, self, &budget).map_err(|error| {
            match error.hint() {
                None => error.cure(message!["use shorter ranges in ", setting("over")]),
                Some(_) => error.during("on the wider map that checks a guess"),
            }
        })
    }
}

impl Tabulate for Survey {
    fn tabulate(
        &mut self,
        axes: &[Axis],
        is_extra: bool,
        cell: &mut dyn FnMut(GameOutcome, Option<u64>),
    ) -> Result<()> {
        let meter = Meter::new(&self.budget).rationed(if is_extra { EXTRA } else { u64::MAX });
        self.each(axes, meter, &mut |(outcome, grundy, _)| cell(outcome, grundy.map(u64::from)))
    }
}
