//! Files, and the answers to questions. The package's Python side wraps these.

use std::sync::{Arc, Mutex, PoisonError};

use oddsmith_ask::Subject;
use pyo3::prelude::*;

use crate::convert::Any;
use crate::table::Roller;
use crate::work::{Files, Watch};

#[pyclass(frozen, module = "oddsmith._engine")]
pub struct Source(pub oddsmith_ask::Rules);

#[pymethods]
impl Source {
    #[new]
    fn new(
        py: Python<'_>,
        name: String,
        contents: Option<Vec<u8>>,
        options: String,
        files: Files,
    ) -> PyResult<Self> {
        let watch = Watch::default();
        let host = watch.host(files);
        let load = move || oddsmith_ask::Rules::load(&name, contents.as_deref(), &options, &host);
        watch.run(py, None, load).map(Self)
    }

    fn notes(&self) -> Vec<String> {
        self.0.notes()
    }

    fn names(&self, kind: &str) -> Vec<String> {
        self.0.names(kind)
    }
}

/// What a question is about, as the Python side gives it.
#[derive(FromPyObject)]
enum About<'py> {
    Rules(Bound<'py, Source>),
    Table(Bound<'py, Roller>),
    Versions(Bound<'py, Source>, Bound<'py, Source>),
    Log(Bound<'py, Roller>, Vec<u8>),
}

#[pyclass(frozen, module = "oddsmith._engine")]
pub struct Answer {
    answer: Arc<Mutex<oddsmith_ask::Answer>>,
    watch: Watch,
}

impl Answer {
    fn with<T: Send + 'static>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut oddsmith_ask::Answer) -> oddsmith_ask::Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let (answer, watch) = (self.answer.clone(), self.watch.clone());
        self.watch.run(py, None, move || {
            let mut answer = answer.lock().unwrap_or_else(PoisonError::into_inner);
            watch.resume();
            work(&mut answer)
        })
    }
}

#[pymethods]
impl Answer {
    #[new]
    fn new(
        py: Python<'_>,
        about: Option<About<'_>>,
        command: String,
        options: String,
        files: Files,
        on_progress: Option<Any<'_>>,
    ) -> PyResult<Self> {
        let subject = match about {
            None => Subject::Nothing,
            Some(About::Rules(rules)) => Subject::Rules(rules.get().0.clone()),
            Some(About::Table(table)) => Subject::Table(table.get().table.clone()),
            Some(About::Versions(old, new)) => {
                Subject::Versions(old.get().0.clone(), new.get().0.clone())
            }
            Some(About::Log(table, log)) => Subject::Log(table.get().table.clone(), log.into()),
        };
        let watch = Watch::default();
        let host = watch.host(files);
        let ask = move || oddsmith_ask::Answer::new(subject, &command, &options, host);
        Ok(Self { answer: Arc::new(Mutex::new(watch.run(py, on_progress.as_ref(), ask)?)), watch })
    }

    fn text(&self, py: Python<'_>, form: String, options: String) -> PyResult<String> {
        self.with(py, move |answer| answer.text(&form, &options))
    }

    fn png(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        self.with(py, oddsmith_ask::Answer::png)
    }

    /// The remarks of the asking, the JSON, whether the command would exit with 1, and all remarks.
    fn summary(&self, py: Python<'_>) -> PyResult<(Vec<String>, String, bool, Vec<String>)> {
        self.with(py, |answer| {
            let (before, json) = (answer.remarks(), answer.text("json", "{}")?);
            Ok((before, json, answer.is_flagged(), answer.remarks()))
        })
    }
}

/// Answers the input of the contest problem HDU 5754: a line of B, G or D for each case.
#[pyfunction]
pub fn judge(py: Python<'_>, text: String) -> PyResult<String> {
    Watch::default().run(py, None, move || {
        let mut out = Vec::new();
        oddsmith::report::judge(text.as_bytes(), &mut out)?;
        Ok(String::from_utf8_lossy(&out).into())
    })
}
