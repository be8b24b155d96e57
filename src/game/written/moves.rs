//! The moves that a position has in its written games, as a player sees and types them.

use super::referee::Made;
use super::source::state_of;
use crate::budget::Budget;
use crate::error::Result;
use crate::game::best::Reading;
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
        Ok(self.written_moves(most)?.into_iter().map(|reading| reading.name).collect())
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
            .map_or(Ok(()), |it| it.form.each_move(&state_of(at), &[], meter, visit).map(drop))
    }

    pub(in crate::game) fn after(&self, part: usize, made: &Made<'_>) -> Reading {
        let (mut to, game) = (self.clone(), &self.parts[part].game);
        to.parts.splice(part..=part, made.states.iter().map(|state| game.standing_at(state)));
        let number = if self.parts.len() > 1 { format!("{}: ", part + 1) } else { String::new() };
        Reading { part, name: number + &made.name(), gain: made.gain.clone(), to }
    }

    /// The first few moves in its written games.
    pub(in crate::game) fn written_moves(&self, most: usize) -> Result<Vec<Reading>> {
        let (mut moves, mut meter) = (Vec::new(), Meter::new(&Budget::default()));
        for part in 0..self.parts.len() {
            if moves.len() < most {
                self.each_written_move(part, &mut meter, &mut |made, _| {
                    moves.push(self.after(part, &made));
                    Ok(moves.len() < most)
                })
                .map_err(Stop::error)?;
            }
        }
        Ok(moves)
    }

    /// For each written game, the move that `text` names or whose result it is.
    pub(in crate::game) fn written_readings(&self, text: &str) -> Result<Vec<Reading>> {
        let (typed, mut meter, mut readings) =
            (tidy(text), Meter::new(&Budget::default()), Vec::new());
        for (part, Part { game, .. }) in self.parts.iter().enumerate() {
            let Some(written) = game.written() else { continue };
            let own = typed.strip_prefix(&format!("{}:", part + 1)).unwrap_or(&typed).trim();
            let mut best: Option<(u8, Reading)> = None;
            self.each_written_move(part, &mut meter, &mut |made, _| {
                let name = made.name();
                let places = || made.states.iter().map(|state| written.form.spell(state, false));
                let is = |text: String| tidy(&text) == own;
                let fit = match () {
                    _ if text.trim().ends_with(&name) && is(name.clone()) => 3,
                    _ if is(name) => 2,
                    _ if !own.contains('@') => is(places().collect::<Vec<_>>().join(" ")).into(),
                    _ => u8::from(
                        is(places().map(|place| format!("{game}@{place} ")).collect())
                            || is(self.after(part, &made).to.to_string()),
                    ),
                };
                if fit > best.as_ref().map_or(0, |best| best.0) {
                    best = Some((fit, self.after(part, &made)));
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
        let Some(form) = self.game.written().map(|it| &it.form) else { return Vec::new() };
        let state = state_of(&self.at);
        let own = form.variables.iter();
        let own = own.map(|it| (&*it.name.text, it.is_list, state[it.slots.clone()].to_vec()));
        own.chain(form.side.map(|slot| (super::scope::SIDE, false, vec![state[slot]]))).collect()
    }

    /// The stats of a game from a file, with their values.
    pub(crate) fn stats(&self) -> impl Iterator<Item = (&str, &crate::number::Ratio)> {
        self.game.written().into_iter().flat_map(|it| it.source.rules.stats().zip(&*it.form.stats))
    }
}
