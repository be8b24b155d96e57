//! Solving a position that has a written game in it.

use std::sync::Arc;

use dashu_int::UBig;

use super::ruleset::Ruleset;
use super::search::Search;
use super::source::state_of;
use crate::budget::Budget;
use crate::error::{Error, ErrorKind, Result, brief};
use crate::game::best::{BestMoves, Move};
use crate::game::meter::{Meter, Stop};
use crate::game::outcome::GameOutcome;
use crate::game::position::{Part, Position};
use crate::game::solution::Solution;
use crate::game::solver::{Solver, nim_sum_reason};
use crate::message::{message, setting};
use crate::number::Ratio;

/// The work that a lone game's Grundy value is worth when nobody asked for it: a few milliseconds.
const UNASKED: u64 = 5_000_000;

/// The searches so far, the latest last.
#[derive(Default)]
pub struct Searches(Vec<Search>);

impl Searches {
    pub(super) fn of(&mut self, ruleset: &Arc<Ruleset>, misere: bool) -> &mut Search {
        const MOST_BYTES: usize = 256 << 20;
        let is_it =
            |search: &Search| Arc::ptr_eq(&search.ruleset, ruleset) && search.misere == misere;
        let index = self.0.iter().rposition(is_it).unwrap_or_else(|| {
            while self.0.iter().map(Search::bytes).sum::<usize>() > MOST_BYTES {
                self.0.remove(0);
            }
            self.0.push(Search::new(ruleset, misere));
            self.0.len() - 1
        });
        &mut self.0[index]
    }
}

pub(super) fn outcome_of(score: &Ratio) -> GameOutcome {
    if score.is_zero() { GameOutcome::Draw } else { GameOutcome::lose_if(score.is_negative()) }
}

impl Ruleset {
    /// Refuses rules that give the game, alone or in a sum, no answer.
    pub(in crate::game) fn check_for(
        &self,
        solver: &Solver,
        name: &str,
        is_sum: bool,
    ) -> Result<()> {
        let Some((why, place)) = self.why_no_sums() else { return Ok(()) };
        let (lacks, cure) = match () {
            _ if is_sum => ("sums", "solve it alone, with every piece in its own state".into()),
            _ if solver.needs_grundy => {
                ("Grundy values", message!["leave out ", setting("grundy")])
            }
            _ if solver.convention.misere && self.is_scored() => {
                ("misère play", message!["negate each `gain`, or leave out ", setting("misere")])
            }
            _ => return Ok(()),
        };
        Err(Error::invalid(format!("`{}` has no {lacks}, since {why}", brief(name)))
            .cure(cure)
            .at(place))
    }

    /// Why the game is over, if it is.
    fn why_over(&self, position: &Position, state: &[i64]) -> Result<Option<String>> {
        if let Some((outcome, condition)) = self.ending(state)? {
            let text = crate::escape::printable(&brief(condition.text())).into_owned();
            return Ok(Some(format!("the game is over, since its `{outcome}` holds: {text}")));
        }
        Ok(position.written_moves(1)?.is_empty().then(|| "no move is left".into()))
    }
}

impl Solver {
    /// Lists fewer than `wanted` moves.
    pub(in crate::game) fn solve_written(
        &mut self,
        position: &Position,
        wanted: usize,
        budget: &Budget,
    ) -> Result<Solution> {
        let had_searched = !self.searches.0.is_empty();
        match self.search(position, wanted, &mut Meter::new(budget)).map_err(Stop::error) {
            // Positions that were kept from before must not count against this one.
            Err(error) if had_searched && error.kind() == ErrorKind::Limit => {
                self.searches.0.clear();
                self.solve_written(position, wanted, budget)
            }
            solved => solved,
        }
    }

    fn search(
        &mut self,
        position: &Position,
        wanted: usize,
        meter: &mut Meter,
    ) -> Result<Solution, Stop> {
        let best = BestMoves::new(wanted);
        let lone = position.parts[0].game.written().filter(|_| position.parts.len() == 1);
        let Some(ruleset) = lone.map(|written| &written.ruleset) else {
            return self.sum_written(position, best, meter);
        };
        let state = state_of(&position.parts[0].at);
        let mut solution = match () {
            _ if ruleset.splits() => self.sum_written(position, best, meter)?,
            _ if ruleset.is_scored() => self.scored(position, ruleset, &state, best, meter)?,
            _ => self.lone_written(position, ruleset, &state, best, meter)?,
        };
        solution.reason = ruleset.why_over(position, &state)?.unwrap_or(solution.reason);
        Ok(solution)
    }

    fn scored(
        &mut self,
        position: &Position,
        ruleset: &Arc<Ruleset>,
        state: &[i64],
        mut best: BestMoves,
        meter: &mut Meter,
    ) -> Result<Solution, Stop> {
        let search = self.searches.of(ruleset, false);
        let score = search.score(state, meter)?;
        position.each_written_move(0, meter, &mut |legal, meter| {
            if &legal.gain - search.score(&legal.states[0], meter)? == score {
                best.add(0, || position.after(0, &legal));
            }
            Ok(best.has_room())
        })?;
        let reason = best.moves.first().map(|(_, Move { name, gain, .. })| {
            let left = gain - &score;
            format!("`{}` gains {gain} and leaves the opponent a score of {left}, and no move does better", brief(name))
        });
        let solution = best.solution(outcome_of(&score), reason.unwrap_or_default());
        Ok(Solution { score: Some(score), ..solution })
    }

    fn lone_written(
        &mut self,
        position: &Position,
        ruleset: &Arc<Ruleset>,
        state: &[i64],
        mut best: BestMoves,
        meter: &mut Meter,
    ) -> Result<Solution, Stop> {
        let (misere, needs_grundy) = (self.convention.misere, self.needs_grundy);
        let search = self.searches.of(ruleset, misere);
        let asked = needs_grundy.then(|| search.grundy(state, meter)).transpose()?;
        let (outcome, _) = search.outcome(state, meter)?;
        // A loop may first show under a later move. All are then listed again, with their ranks.
        while let Some(left) = outcome.after_best_move() {
            let had_loops = search.has_loops();
            best.moves.clear();
            position.each_written_move(0, meter, &mut |legal, meter| {
                let (reply, rank) = search.outcome(&legal.states[0], meter)?;
                if reply == left {
                    best.add(rank.into(), || position.after(0, &legal));
                }
                Ok(had_loops || best.has_room() && !search.has_loops())
            })?;
            if had_loops == search.has_loops() {
                break;
            }
            search.expect(state);
        }
        let ends_plainly = ruleset.endings.iter().all(|ending| ending.0 == GameOutcome::Lose);
        let grundy = match asked {
            Some((value, _)) => Some(value),
            None if misere || ruleset.side.is_some() || !ends_plainly => None,
            None if outcome == GameOutcome::Draw => None,
            None if outcome == GameOutcome::Lose && !search.has_loops() => Some(0),
            None => match search.grundy(state, &mut meter.rationed(UNASKED)) {
                Ok((value, _)) => Some(value),
                Err(Stop::Fault(error)) if error.kind() != ErrorKind::Limit => {
                    return Err(error.into());
                }
                Err(_) => None,
            },
        };
        let how = if search.has_loops() { "working back from the ends" } else { "a search" };
        let found = best.finding(outcome);
        let solution = best.solution(outcome, format!("{how} shows that {found}"));
        Ok(Solution { grundy: grundy.map(Ratio::from), ..solution })
    }

    fn sum_written(
        &mut self,
        position: &Position,
        mut best: BestMoves,
        meter: &mut Meter,
    ) -> Result<Solution, Stop> {
        let mut values = Vec::new();
        for part @ Part { game, at } in &position.parts {
            values.push(match game.written() {
                Some(it) => {
                    vec![
                        self.searches.of(&it.ruleset, false).grundy(&state_of(at), meter)?.0.into(),
                    ]
                }
                None => self.values(part, meter.budget())?,
            });
        }
        let total = values.iter().flatten().fold(UBig::ZERO, |total, value| total ^ value);
        // A move in a game without loops always makes progress.
        const SURE: i64 = i64::MIN;
        for (index, (part, values)) in position.parts.iter().zip(&values).enumerate() {
            if total.is_zero() || best.moves.get(best.wanted - 1).is_some_and(|last| last.0 == SURE)
            {
                break;
            }
            let Some(written) = part.game.written() else {
                for at in self.moves_in(part, values, &total, best.wanted, meter.budget())? {
                    best.add(SURE, || position.moved(index, at));
                }
                continue;
            };
            let (search, target) = (self.searches.of(&written.ruleset, false), &values[0] ^ &total);
            let before = i64::from(search.grundy(&state_of(&part.at), meter)?.1);
            position.each_written_move(index, meter, &mut |legal, meter| {
                let (mut value, mut after) = (0, 0);
                for state in &legal.states {
                    let left = search.grundy(state, meter)?;
                    (value, after) = (value ^ left.0, i64::from(left.1));
                }
                let is_ranked = search.has_grundy_loops();
                if target == value.into() {
                    best.add(if is_ranked { after - before } else { SURE }, || {
                        position.after(index, &legal)
                    });
                }
                Ok(is_ranked || best.has_room())
            })?;
        }
        let reason = match &values.concat()[..] {
            [value] => format!(
                "a search of the sums that it splits into gives it the Grundy value {value}"
            ),
            values => nim_sum_reason(position, values, &total),
        };
        let solution = best.solution(GameOutcome::lose_if(total.is_zero()), reason);
        Ok(Solution { grundy: Some(Ratio::from_integer(total)), ..solution })
    }
}
