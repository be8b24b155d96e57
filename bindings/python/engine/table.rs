//! Rolling a table from a file.

use std::sync::Arc;

use oddsmith::Ratio;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::batch::batch;
use crate::convert::{Any, fraction, guarded, whole};
use crate::player::Player;
use crate::questions::Source;
use crate::work::Watch;

/// The part of `Table` that rolls.
#[pyclass(frozen, subclass, module = "oddsmith._engine")]
pub struct Roller {
    pub table: Arc<oddsmith_ask::Table>,
}

#[pymethods]
impl Roller {
    /// What a batch holds for a roll that gave no outcome.
    #[classattr]
    const NOTHING: u32 = oddsmith::Table::NOTHING;

    #[new]
    fn new(source: &Source, options: &str) -> PyResult<Self> {
        let host = Watch::default().host(None);
        Ok(Self { table: Arc::new(guarded(|| source.0.table(options, &host))?) })
    }

    /// Its name.
    #[getter]
    fn name(&self) -> &str {
        self.table.table.name()
    }

    /// Rolls once, and moves the player on.
    ///
    /// With `size`, it gives a NumPy array of so many rolls' first outcomes, as indices into
    /// `outcomes`, or `NOTHING`. A roll or a batch that fails or is interrupted changes nothing.
    #[pyo3(signature = (player, size = None))]
    fn roll<'py>(
        &self,
        mut player: PyRefMut<'py, Player>,
        size: Option<Any<'py>>,
    ) -> PyResult<Any<'py>> {
        let py = player.py();
        let table = guarded(|| self.table.to_roll())?;
        let player = guarded(|| player.at(table))?;
        let Some(size) = size else {
            let rolled = guarded(|| table.roll(player).map(|rolled| Rolled::of(&rolled)))?;
            return Ok(Bound::new(py, rolled)?.into_any());
        };
        let mut moved = player.clone();
        let indices = batch(&size, |indices| table.roll_into(&mut moved, indices))?;
        *player = moved;
        Ok(indices)
    }

    /// Rolls many times on every core, moves the player on, and counts each outcome.
    fn tally<'py>(
        &self,
        mut player: PyRefMut<'py, Player>,
        rolls: Any<'py>,
    ) -> PyResult<Bound<'py, PyDict>> {
        let (py, watch, rolls) = (player.py(), Watch::default(), whole("rolls", &rolls)?);
        let table = guarded(|| self.table.to_roll())?.clone();
        let player = guarded(|| player.at(&table))?;
        let (mut moved, budget) = (player.clone(), watch.host(None).budget());
        let (counts, moved) = watch.run(py, None, move || {
            let counts = table.tally(&mut moved, rolls, &budget)?.into_iter();
            Ok((counts.map(|(name, count)| (name.to_owned(), count)).collect::<Vec<_>>(), moved))
        })?;
        *player = moved;
        pyo3::types::IntoPyDict::into_py_dict(counts, py)
    }
}

/// One outcome that a roll gave, with all its repeats.
#[pyclass(frozen, eq, module = "oddsmith")]
#[derive(Clone, PartialEq)]
pub struct Hit {
    /// Its name.
    #[pyo3(get)]
    outcome: String,
    /// The name that readers see, if its row has one.
    #[pyo3(get)]
    label: Option<String>,
    /// How often it was given.
    #[pyo3(get)]
    count: u64,
    damage: Ratio,
    value: Ratio,
}

#[pymethods]
impl Hit {
    /// The damage of all its repeats.
    #[getter]
    fn damage<'py>(&self, py: Python<'py>) -> PyResult<Any<'py>> {
        fraction(py, &self.damage)
    }

    /// The value of all its repeats.
    #[getter]
    fn value<'py>(&self, py: Python<'py>) -> PyResult<Any<'py>> {
        fraction(py, &self.value)
    }

    fn __repr__(&self) -> String {
        let Self { outcome, count, damage, value, .. } = self;
        format!("<oddsmith.Hit {outcome:?} x {count}, damage {damage}, value {value}>")
    }
}

/// What one roll gave.
#[pyclass(frozen, eq, module = "oddsmith")]
#[derive(PartialEq)]
pub struct Rolled {
    /// Its outcomes, in the order in which their rows were taken.
    #[pyo3(get)]
    hits: Vec<Hit>,
    damage: Ratio,
    value: Ratio,
}

impl Rolled {
    fn of(rolled: &oddsmith::Rolled<'_>) -> Self {
        let hits = rolled.hits().map(|hit| Hit {
            outcome: hit.outcome().into(),
            label: hit.label().map(String::from),
            count: hit.count(),
            damage: hit.damage().clone(),
            value: hit.value().clone(),
        });
        Self { hits: hits.collect(), damage: rolled.damage(), value: rolled.value() }
    }
}

#[pymethods]
impl Rolled {
    /// The first outcome, which for most tables is the only one, or None for nothing.
    #[getter]
    fn outcome(&self) -> Option<&str> {
        self.hits.first().map(|hit| &*hit.outcome)
    }

    /// All its damage.
    #[getter]
    fn damage<'py>(&self, py: Python<'py>) -> PyResult<Any<'py>> {
        fraction(py, &self.damage)
    }

    /// All its value.
    #[getter]
    fn value<'py>(&self, py: Python<'py>) -> PyResult<Any<'py>> {
        fraction(py, &self.value)
    }

    /// How many of an outcome it gave.
    fn got(&self, outcome: &str) -> u128 {
        self.hits.iter().filter(|hit| hit.outcome == outcome).map(|hit| u128::from(hit.count)).sum()
    }

    fn __repr__(&self) -> String {
        let hits: Vec<_> =
            self.hits.iter().map(|hit| format!("{:?} x {}", hit.outcome, hit.count)).collect();
        let hits = if hits.is_empty() { "nothing".into() } else { hits.join(", ") };
        format!("<oddsmith.Rolled {hits}, damage {}, value {}>", self.damage, self.value)
    }
}
