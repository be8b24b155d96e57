//! Batches of rolls as NumPy arrays.

use std::mem::take;
use std::sync::Mutex;

use oddsmith_ask::Fault;
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};

use crate::convert::{Any, exception, guarded, whole};

/// The most rolls in one array.
const LARGEST: usize = 1_000_000_000;
/// The rolls between two looks for Ctrl-C.
const STRETCH: usize = 1 << 18;
/// The most rolls in [`SPARE`].
const KEPT: usize = 1 << 22;

/// The memory of the last large array to go. Fresh pages cost more than the rolls that fill them.
static SPARE: Mutex<Vec<u32>> = Mutex::new(Vec::new());

/// The memory of an array, which holds this as its base. Only NumPy reads and writes it.
#[pyclass(frozen, module = "oddsmith._engine")]
struct Block {
    indices: Vec<u32>,
    address: usize,
    shape: Vec<usize>,
}

#[pymethods]
impl Block {
    #[getter]
    fn __array_interface__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let interface = PyDict::new(py);
        interface.set_item("version", 3)?;
        interface.set_item("typestr", "=u4")?;
        interface.set_item("shape", PyTuple::new(py, &self.shape)?)?;
        interface.set_item("data", (self.address, false))?;
        Ok(interface)
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        if (STRETCH / 8..=KEPT).contains(&self.indices.len())
            && let Ok(mut spare) = SPARE.try_lock()
        {
            *spare = take(&mut self.indices);
        }
    }
}

/// Room for so many rolls, and for at most twice as many.
fn room(rolls: usize) -> PyResult<Vec<u32>> {
    let spare = SPARE.try_lock().ok().filter(|it| (rolls..=2 * rolls).contains(&it.capacity()));
    let mut indices = spare.map(|mut spare| take(&mut *spare)).unwrap_or_default();
    let lacking = rolls.saturating_sub(indices.len());
    let refused = |_| PyMemoryError::new_err(format!("there is no room for {rolls} rolls"));
    indices.try_reserve_exact(lacking).map_err(refused)?;
    Ok(indices)
}

/// A NumPy array of `size`, a number or a shape, which `fill` fills in stretches without the GIL.
pub fn batch<'py>(
    size: &Any<'py>,
    mut fill: impl FnMut(&mut [u32]) -> oddsmith::Result<()> + Send,
) -> PyResult<Any<'py>> {
    let py = size.py();
    let sides = size.extract::<Vec<Any<'py>>>().unwrap_or_else(|_| vec![size.clone()]);
    let shape = sides.iter().map(|side| whole("size", side)).collect::<PyResult<Vec<usize>>>()?;
    let rolls = shape.iter().try_fold(1, |all: usize, &side| all.checked_mul(side));
    let rolls = rolls.filter(|&rolls| rolls <= LARGEST).ok_or_else(|| {
        let reason = format!("`size` passes the limit of {LARGEST} rolls");
        exception(Fault::limit(reason, "roll in several batches, or count them with `tally`"))
    })?;
    let mut indices = room(rolls)?;
    for start in (0..rolls).step_by(STRETCH) {
        let end = rolls.min(start + STRETCH);
        py.detach(|| {
            indices.resize(end.max(indices.len()), 0);
            guarded(|| fill(&mut indices[start..end]))
        })?;
        py.check_signals()?;
    }
    let address = indices.as_mut_ptr().expose_provenance();
    py.import("numpy")?.call_method1("asarray", (Block { indices, address, shape },))
}
