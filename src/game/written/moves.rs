//! The moves that a position has in its written games, as a player sees and types them.

use super::referee::LegalMove;
use super::source::state_of;
use crate::budget::Budget;
use crate::error::Result;
use crate::game::best::Move;
use crate::game::meter::{Meter, Stop};
use crate::game::notation::plain;
use crate::game::position::{Part, Position};

/// Text as it is compared: in lower case, with one space for each run of spaces and commas.
fn tidy(text: &str) -> String {
    plain(text).replace([',', '[', ']'], " ").split_whitespace().collect::<Vec<_>>().join(" ")
}

impl Position {
    /// Whether a part of it is a game from a file.
    pub(crate) fn has_written(&self) -> bool {
        self.parts.iter().any(|part| part.game.written().is_some())
    }

    /// The names of the first few moves in its written games.
    #[cfg(feature = "report")]
    pub(crate) fn written_names(&self, most: usize) -> Result<Vec<String>> {
        Ok(self.written_moves(most)?.into_iter().map(|option| option.name).collect())
    }

    /// Visits the moves of a part, if that is a written game, for as long as `visit` says to go on.
    pub(in crate::game) fn each_written_move(
        &self,
        part: usize,
        meter: &mut Meter,
        visit: &mut super::referee::Visit<'_>,
    ) -> Result<(), Stop> {
        let Part { game, at } = &self.parts[part];
        game.written()
            .map_or(Ok(()), |it| it.ruleset.each_move(&state_of(at), &[], meter, visit).map(drop))
    }

    pub(in crate::game) fn after(&self, part: usize, legal: &LegalMove<'_>) -> Move {
        let (mut to, game) = (self.clone(), &self.parts[part].game);
        to.parts.splice(part..=part, legal.states.iter().map(|state| game.standing_at(state)));
        Move { part, name: self.numbered(part, legal.name()), gain: legal.gain.clone(), to }
    }

    /// The first few moves in its written games.
    pub(in crate::game) fn written_moves(&self, most: usize) -> Result<Vec<Move>> {
        let (mut moves, mut meter) = (Vec::new(), Meter::new(&Budget::default()));
        for part in 0..self.parts.len() {
            if moves.len() < most {
                self.each_written_move(part, &mut meter, &mut |legal, _| {
                    moves.push(self.after(part, &legal));
                    Ok(moves.len() < most)
                })
                .map_err(Stop::error)?;
            }
        }
        Ok(moves)
    }

    /// For each written game, the move that `text` names or whose result it is.
    pub(in crate::game) fn written_readings(&self, text: &str) -> Result<Vec<Move>> {
        let (typed, mut meter, mut readings) =
            (tidy(text), Meter::new(&Budget::default()), Vec::new());
        for (part, Part { game, .. }) in self.parts.iter().enumerate() {
            let Some(written) = game.written() else { continue };
            let own = typed.strip_prefix(&format!("{}:", part + 1)).unwrap_or(&typed).trim();
            let mut best: Option<(u8, Move)> = None;
            self.each_written_move(part, &mut meter, &mut |legal, _| {
                let name = legal.name();
                let places =
                    || legal.states.iter().map(|state| written.ruleset.spell(state, false));
                let is = |text: String| tidy(&text) == own;
                let fit = match () {
                    _ if text.trim().ends_with(&name) && is(name.clone()) => 3,
                    _ if is(name) => 2,
                    _ if !own.contains('@') => is(places().collect::<Vec<_>>().join(" ")).into(),
                    _ => u8::from(
                        is(places().map(|place| format!("{game}@{place} ")).collect())
                            || is(self.after(part, &legal).to.to_string()),
                    ),
                };
                if fit > best.as_ref().map_or(0, |best| best.0) {
                    best = Some((fit, self.after(part, &legal)));
                }
                Ok(fit < 3)
            })
            .map_err(Stop::error)?;
            readings.extend(best.map(|best| best.1));
        }
        Ok(readings)
    }
}

#[cfg(feature = "report")]
impl Part {
    /// In a game from a file, each variable's name, whether it is a list, and its numbers. `side`
    /// is the last, if the game reads it.
    pub(crate) fn variables(&self) -> Vec<(&str, bool, Vec<i64>)> {
        let Some(ruleset) = self.game.written().map(|it| &it.ruleset) else { return Vec::new() };
        let state = state_of(&self.at);
        let own = ruleset.variables.iter();
        let own = own.map(|it| (&*it.name.text, it.is_list, state[it.slots.clone()].to_vec()));
        own.chain(ruleset.side.map(|slot| (super::scope::SIDE, false, vec![state[slot]]))).collect()
    }

    /// The stats of a game from a file, with their values.
    pub(crate) fn stats(&self) -> impl Iterator<Item = (&str, &crate::number::Ratio)> {
        self.game
            .written()
            .into_iter()
            .flat_map(|it| it.source.rules.stats().zip(&*it.ruleset.stats))
    }
}
