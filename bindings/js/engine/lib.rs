//! The npm package's engine. Only the TypeScript in `src` calls it, and that has the docs.
//!
//! Numbers come in as text, and an error is thrown as its JSON.

#![allow(missing_docs)]

mod questions;
mod rolling;

use std::io;
use std::sync::Arc;

use oddsmith_ask::{Fault, Host, Language};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "../host.js")]
extern "C" {
    #[wasm_bindgen(js_name = goesOn)]
    fn goes_on(stage: &str, done: f64, total: Option<f64>) -> bool;

    #[wasm_bindgen(js_name = readFile)]
    fn read_file(name: &str) -> Option<Vec<u8>>;
}

fn host() -> Host {
    let missing = || io::Error::new(io::ErrorKind::NotFound, "there is no such file");
    Host {
        language: Language::JavaScript,
        goes_on: Arc::new(|it| goes_on(it.stage(), it.done() as f64, it.total().map(|n| n as f64))),
        files: Some(Arc::new(move |name| read_file(name).ok_or_else(missing))),
    }
}

pub struct Thrown(Fault);

type Result<T> = std::result::Result<T, Thrown>;

impl<E: Into<Fault>> From<E> for Thrown {
    fn from(fault: E) -> Self {
        Self(fault.into())
    }
}

impl From<Thrown> for JsValue {
    fn from(Thrown(fault): Thrown) -> Self {
        fault.json(Language::JavaScript).into()
    }
}
