//! Streams, and tables of bare weights.

use oddsmith_ask::Fault;
use pyo3::prelude::*;
use pyo3::types::{PyTuple, PyType};

use crate::batch::batch;
use crate::convert::{Any, fraction, guarded, ratio, whole};

/// Stream `number` of a seed, which is a random one if none is given.
pub fn stream(
    py: Python<'_>,
    seed: Option<&Any<'_>>,
    number: Option<&Any<'_>>,
) -> PyResult<oddsmith::Stream> {
    let seed = match seed {
        Some(seed) => whole("seed", seed)?,
        None => py.import("secrets")?.call_method1("randbits", (64,))?.extract()?,
    };
    let number = number.map_or(Ok(0), |number| whole("stream", number))?;
    Ok(oddsmith::Stream::new(seed).with_number(number))
}

/// Replayable random draws: the same in every language and release.
///
/// A seed from 0 to 2**64 - 1 has many independent streams, of which `number` chooses one. Without
/// a seed, it takes a random one.
#[pyclass(module = "oddsmith")]
pub struct Stream(Box<oddsmith::Stream>);

#[pymethods]
impl Stream {
    #[new]
    #[pyo3(signature = (seed = None, number = None))]
    fn new(py: Python<'_>, seed: Option<Any<'_>>, number: Option<Any<'_>>) -> PyResult<Self> {
        Ok(Self(Box::new(stream(py, seed.as_ref(), number.as_ref())?)))
    }

    /// Its seed.
    #[getter]
    fn seed(&self) -> u64 {
        self.0.seed()
    }

    /// Which of the seed's streams it is.
    #[getter]
    fn number(&self) -> u32 {
        self.0.number()
    }

    /// The number of the next draw. Setting it goes to any draw at once.
    #[getter]
    fn position(&self) -> u64 {
        self.0.position()
    }

    #[setter]
    fn set_position(&mut self, draw: Any<'_>) -> PyResult<()> {
        whole("position", &draw).map(|draw| self.0.seek(draw))
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyTuple>> {
        let stream = this.try_borrow()?;
        (this.get_type(), (stream.seed(), stream.number()), (stream.position(),))
            .into_pyobject(this.py())
    }

    fn __setstate__(&mut self, state: (u64,)) {
        self.0.seek(state.0);
    }

    fn __repr__(&self) -> String {
        let (seed, number, position) = (self.seed(), self.number(), self.position());
        format!("<oddsmith.Stream of seed {seed}, number {number}, at draw {position}>")
    }
}

/// Picks an index by weight, exactly.
#[pyclass(frozen, module = "oddsmith")]
pub struct RoundTable(Box<oddsmith::RoundTable>);

#[pymethods]
impl RoundTable {
    #[new]
    fn new(weights: Any<'_>) -> PyResult<Self> {
        if weights.is_instance_of::<pyo3::types::PyString>()
            || weights.hasattr("items")? && !weights.hasattr("dtype")?
        {
            let cure = "give a list of numbers; for names with weights, use `oddsmith.load`";
            return guarded(|| Err(Fault::call("the weights are no list", cure)));
        }
        let weights = weights.try_iter()?.map(|weight| ratio(&weight?));
        let weights = weights.collect::<PyResult<Vec<_>>>()?;
        guarded(|| oddsmith::RoundTable::new(weights)).map(Box::new).map(Self)
    }

    /// Each row's chance.
    #[getter]
    fn chances<'py>(&self, py: Python<'py>) -> PyResult<Vec<Any<'py>>> {
        self.0.chances().map(|chance| fraction(py, &chance)).collect()
    }

    /// A table in which one row has this chance, and the others are scaled in proportion.
    fn adjust(&self, index: Any<'_>, chance: Any<'_>) -> PyResult<Self> {
        let (index, chance) = (whole("index", &index)?, ratio(&chance)?);
        guarded(|| self.0.adjust(index, chance)).map(Box::new).map(Self)
    }

    /// One index, or a NumPy array of `size` of them. A batch that is interrupted changes nothing.
    #[pyo3(signature = (stream, size = None))]
    fn roll<'py>(
        &self,
        mut stream: PyRefMut<'py, Stream>,
        size: Option<Any<'py>>,
    ) -> PyResult<Any<'py>> {
        let Some(size) = size else {
            let index = guarded(|| Ok::<_, Fault>(self.0.roll(&mut *stream.0)))?;
            return Ok(index.into_pyobject(stream.py())?.into_any());
        };
        let mut moved = stream.0.clone();
        let indices = batch(&size, |indices| {
            self.0.roll_into(&mut *moved, indices);
            Ok(())
        })?;
        stream.0 = moved;
        Ok(indices)
    }

    fn __len__(&self) -> usize {
        self.0.rows()
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> (Bound<'py, PyType>, (Vec<String>,)) {
        (this.get_type(), (this.get().0.chances().map(|chance| chance.to_string()).collect(),))
    }

    fn __repr__(&self) -> String {
        format!("<oddsmith.RoundTable of {} rows>", self.0.rows())
    }
}
