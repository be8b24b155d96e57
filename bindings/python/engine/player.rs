//! Players and their saves.

use oddsmith::Draft;
use oddsmith_ask::Fault;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyType;

use crate::convert::{Any, guarded, numeral, whole};
use crate::questions::Source;
use crate::round_table::stream;
use crate::table::Roller;

/// All that rolls change: a stream, and the pity, bags and variables of one set of rules.
///
/// `seed` is from 0 to 2**64 - 1, or random if it is not given, and `stream` chooses one of its
/// streams. Players can be pickled and copied.
#[pyclass(module = "oddsmith")]
pub struct Player {
    player: Box<oddsmith::Player>,
    /// A pickle holds no rules, so its save waits for the first table that the player meets.
    waiting: Option<String>,
    /// What the save that it was restored from held, and its rules have no place for.
    #[pyo3(get)]
    unplaced: Vec<String>,
}

impl Player {
    fn of(player: oddsmith::Player, unplaced: Vec<String>) -> Self {
        Self { player: Box::new(player), waiting: None, unplaced }
    }

    #[inline]
    pub fn at(&mut self, table: &oddsmith::Table) -> oddsmith_ask::Result<&mut oddsmith::Player> {
        if let Some(save) = &self.waiting {
            let (player, unplaced) = oddsmith::Player::restore(table.scenario().rules(), save)?;
            if let Some(lost) = unplaced.first() {
                let cure =
                    "keep one player for each file, or accept the loss with `Player.restore`";
                return Err(Fault::call(
                    format!("the player last rolled other rules, and {lost}"),
                    cure,
                ));
            }
            (*self.player, self.waiting) = (player, None);
        }
        Ok(&mut self.player)
    }
}

#[pymethods]
impl Player {
    #[new]
    #[pyo3(signature = (seed = None, stream = None))]
    fn new(py: Python<'_>, seed: Option<Any<'_>>, stream: Option<Any<'_>>) -> PyResult<Self> {
        let stream = self::stream(py, seed.as_ref(), stream.as_ref())?;
        Ok(Self::of(oddsmith::Player::new(stream), Vec::new()))
    }

    /// Opens a save from any language. It warns of what these rules have no place for.
    #[staticmethod]
    fn restore(rules: Any<'_>, save: &str) -> PyResult<Self> {
        let wrong =
            |_| PyTypeError::new_err("`restore` takes the rules that `load` gives, and a save");
        let source: Bound<'_, Source> = rules.getattr("_source").map_err(wrong)?.extract()?;
        let (player, unplaced) =
            guarded(|| oddsmith::Player::restore(source.get().0.rules(), save))?;
        source.py().import("oddsmith._errors")?.call_method1("warn", (unplaced.clone(), 1))?;
        Ok(Self::of(player, unplaced))
    }

    /// The player as JSON, which every language and every later release opens.
    fn save(&self) -> String {
        self.waiting.clone().unwrap_or_else(|| self.player.save())
    }

    /// Its stream's seed.
    #[getter]
    fn seed(&self) -> u64 {
        self.player.stream().seed()
    }

    /// Which of the seed's streams it rolls.
    #[getter]
    fn stream(&self) -> u32 {
        self.player.stream().number()
    }

    /// The number of the next draw.
    #[getter]
    fn position(&self) -> u64 {
        self.player.stream().position()
    }

    /// The rolls of a table that have gone by without an outcome.
    fn since(&mut self, table: &Roller, outcome: &str) -> PyResult<u64> {
        let table = &table.table.table;
        guarded(|| Ok::<_, Fault>(self.at(table)?.since(table, outcome)?))
    }

    /// Sets the rolls of a table that have gone by without an outcome.
    fn set_since(&mut self, table: &Roller, outcome: &str, rolls: Any<'_>) -> PyResult<()> {
        let (table, rolls) = (&table.table.table, whole("rolls", &rolls)?);
        guarded(|| Ok::<_, Fault>(self.at(table)?.set_since(table, outcome, rolls)?))
    }

    /// A variable of the state of a table's rules.
    fn variable(&mut self, table: &Roller, name: &str) -> PyResult<i64> {
        let table = &table.table.table;
        guarded(|| Ok::<_, Fault>(self.at(table)?.variable(table, name)?))
    }

    /// Sets a variable of the state of a table's rules.
    fn set_variable(&mut self, table: &Roller, name: &str, value: Any<'_>) -> PyResult<()> {
        let (table, value) = (&table.table.table, numeral(&value)?);
        guarded(|| Ok::<_, Fault>(self.at(table)?.set_variable(table, name, &*value)?))
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<(Bound<'py, PyType>, (u64,), String)> {
        Ok((this.get_type(), (0,), this.try_borrow()?.save()))
    }

    fn __setstate__(&mut self, save: String) -> PyResult<()> {
        (*self.player, _) = guarded(|| oddsmith::Player::restore(&Draft::new().check()?, &save))?;
        self.waiting = Some(save);
        Ok(())
    }

    fn __repr__(&self) -> String {
        format!("<oddsmith.Player of seed {}, at draw {}>", self.seed(), self.position())
    }
}
