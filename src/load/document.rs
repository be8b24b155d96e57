//! A file that has been loaded.

use std::fmt;
use std::path::{Path, PathBuf};

use crate::duel::{Duel, Plan};
use crate::error::{Error, Result};
use crate::game::Game;
use crate::message::Messages;
use crate::table::{Draft, Rules, Scenario};

/// A file that a [`Loader`](super::Loader) has read and checked, with all that it includes.
#[derive(Clone)]
pub struct Document {
    pub(crate) draft: Draft,
    pub(super) rules: Rules,
    pub(super) duel: Option<Duel>,
    pub(super) plan: Option<Plan>,
    pub(super) game: Option<Game>,
    pub(crate) notes: Messages,
    pub(super) files: Vec<PathBuf>,
    /// Remarks on tables that look like several, each with their names.
    pub(super) merged: Vec<(Error, Vec<String>)>,
}

impl Document {
    /// The rules.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    pub(super) fn owns(&self, scenario: &Scenario) -> Result<()> {
        scenario.check_is_of(&self.rules, "document")
    }

    /// The duel, with the stats as they are written.
    ///
    /// # Errors
    /// If the file has none.
    pub fn duel(&self) -> Result<Duel> {
        let cure = "add a [duel] section; `oddsmith example duel` shows how";
        self.duel.clone().ok_or_else(|| Error::invalid("there is no duel").cure(cure))
    }

    /// The plan, with the stats as they are written.
    ///
    /// # Errors
    /// If the file has none.
    pub fn plan(&self) -> Result<Plan> {
        let cure = "add a [plan] section; `oddsmith example star_force` shows how";
        self.plan.clone().ok_or_else(|| Error::invalid("there is no plan").cure(cure))
    }

    /// The game, with the stats as they are written. [`Game::at`] gives its positions.
    ///
    /// # Errors
    /// If the file has none.
    pub fn game(&self) -> Result<Game> {
        let cure = "add a [game] section; `oddsmith example fibonacci` shows how";
        self.game.clone().ok_or_else(|| Error::invalid("there is no game").cure(cure))
    }

    /// What a person should know about how sheets and loot tables were read: what was skipped,
    /// ignored or inferred.
    pub fn notes(&self) -> &[String] {
        self.notes.texts()
    }

    /// The files that the loader fetched for it, in order.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().map(PathBuf::as_path)
    }
}

impl fmt::Debug for Document {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Document").field("rules", &self.rules).finish_non_exhaustive()
    }
}
