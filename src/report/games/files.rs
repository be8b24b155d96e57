//! The games from files that a question names.

use super::rules::GameRules;
use crate::error::{Error, Result, brief};
use crate::game::{Game, Position, read_position};
use crate::message::{message, setting};
use crate::report::{Context, Source};
use crate::table::Scenario;

/// Each file is read once, so that its searches are shared.
pub(super) struct Files<'a> {
    rules: &'a GameRules,
    context: &'a Context,
    loaded: Vec<(String, Game, Scenario)>,
}

fn has_stat(scenario: &Scenario, name: &str) -> bool {
    scenario.checked().stats_called(name).is_ok()
}

impl<'a> Files<'a> {
    pub(super) fn new(rules: &'a GameRules, context: &'a Context) -> Self {
        Self { rules, context, loaded: Vec::new() }
    }

    /// A file's game, with those of the chosen stats that it has.
    pub(super) fn load(&mut self, file: &str) -> Result<(Game, Scenario)> {
        if let Some((_, game, scenario)) = self.loaded.iter().find(|loaded| loaded.0 == file) {
            return Ok((game.clone(), scenario.clone()));
        }
        let source = Source::load((self.context.loader)(), file, self.context)?;
        let mut game =
            source.document.game().map_err(|error| self.context.blame(file, error, None))?;
        let mut scenario = source.document.rules().scenario().build()?;
        if !self.rules.set.is_empty() {
            let own = self.rules.set.iter().filter(|(stat, _)| has_stat(&scenario, stat));
            scenario =
                own.fold(scenario.to_builder(), |all, (stat, to)| all.set(stat, to)).build()?;
            game = game.in_scenario(&scenario)?;
        }
        self.loaded.push((file.into(), game.clone(), scenario.clone()));
        Ok((game, scenario))
    }

    pub(super) fn position(&mut self, text: &str) -> Result<Position> {
        read_position(text, &mut |file| Ok(self.load(file)?.0))
    }

    /// Refuses a chosen stat that none of the files has.
    pub(super) fn check_stats(&self) -> Result<()> {
        let is_known = |stat: &str| self.loaded.iter().any(|loaded| has_stat(&loaded.2, stat));
        let Some((stat, _)) = self.rules.set.iter().find(|(stat, _)| !is_known(stat)) else {
            return Ok(());
        };
        let Some((file, game, scenario)) = self.loaded.first() else {
            let error = Error::invalid("only a game from a file has stats");
            return Err(error.cure(message!["leave out ", setting("set")]));
        };
        let is_variable =
            game.draft().is_some_and(|it| it.state.iter().any(|it| it.0.text == *stat));
        scenario.checked().stats_called(stat).map(drop).map_err(|error| match is_variable {
            true => {
                error.cure(format!("it is a variable: write {}@{}=...", brief(file), brief(stat)))
            }
            false => error,
        })
    }
}

impl GameRules {
    /// Reads the one position of a question.
    pub(super) fn position(&self, text: &str, context: &Context) -> Result<Position> {
        let mut files = Files::new(self, context);
        let position = files.position(text)?;
        files.check_stats().map(|()| position)
    }
}
