//! Numbers and errors between Python and the library.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::str::FromStr;

use oddsmith::Ratio;
use oddsmith_ask::{Fault, Language};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;

pub type Any<'py> = Bound<'py, PyAny>;

/// Calls a function of the package's Python side.
fn helper<'py>(py: Python<'py>, module: &str, name: &str, text: &str) -> PyResult<Any<'py>> {
    py.import(module)?.call_method1(name, (text,))
}

fn raised(py: Python<'_>, maker: &str, text: &str) -> PyErr {
    helper(py, "oddsmith._errors", maker, text).map_or_else(|error| error, PyErr::from_value)
}

pub fn exception(fault: impl Into<Fault>) -> PyErr {
    Python::attach(|py| raised(py, "from_json", &fault.into().json(Language::Python)))
}

pub fn panicked(panic: &(dyn Send + std::any::Any)) -> PyErr {
    let text = panic.downcast_ref::<String>().map(String::as_str);
    let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no reason was given");
    Python::attach(|py| raised(py, "internal", text))
}

/// Calls the library. Its error is an exception, and so is a panic.
#[inline]
pub fn guarded<T, E: Into<Fault>>(work: impl FnOnce() -> Result<T, E>) -> PyResult<T> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| panicked(&*panic))?.map_err(exception)
}

/// Every kind of number prints as text that the library reads. A float prints as its shortest decimal.
pub fn numeral(number: &Any<'_>) -> PyResult<String> {
    Ok(number.str()?.to_cow()?.into())
}

pub fn ratio(number: &Any<'_>) -> PyResult<Ratio> {
    let text = numeral(number)?;
    guarded(|| text.parse::<Ratio>())
}

pub fn whole<T: FromStr>(name: &str, number: &Any<'_>) -> PyResult<T> {
    let text = numeral(number)?;
    guarded(|| oddsmith_ask::whole(name, &text))
}

pub fn fraction<'py>(py: Python<'py>, ratio: &Ratio) -> PyResult<Any<'py>> {
    static FRACTION: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    match ratio.to_i64() {
        Some(whole) => FRACTION.import(py, "fractions", "Fraction")?.call1((whole,)),
        None => helper(py, "oddsmith._numbers", "fraction", &ratio.to_string()),
    }
}
