//! Files, tables, and the answers about them.

use std::sync::Arc;

use oddsmith_ask::Subject;
use wasm_bindgen::prelude::*;

use crate::{Result, host};

#[wasm_bindgen]
pub struct Rules(pub(crate) oddsmith_ask::Rules);

#[wasm_bindgen]
pub struct Table(pub(crate) Arc<oddsmith_ask::Table>);

#[wasm_bindgen]
pub struct Answer(oddsmith_ask::Answer);

fn answer(subject: Subject, command: &str, options: &str) -> Result<Answer> {
    Ok(Answer(oddsmith_ask::Answer::new(subject, command, options, host())?))
}

#[wasm_bindgen]
pub fn ask(command: &str, options: &str) -> Result<Answer> {
    answer(Subject::Nothing, command, options)
}

#[wasm_bindgen]
pub fn cells(sheet: Vec<u8>, options: &str) -> Result<Answer> {
    answer(Subject::Sheet(sheet.into()), "cells", options)
}

#[wasm_bindgen]
pub fn judge(input: &str) -> Result<String> {
    let mut out = Vec::new();
    oddsmith::report::judge(input.as_bytes(), &mut out)?;
    Ok(String::from_utf8_lossy(&out).into())
}

#[wasm_bindgen]
impl Rules {
    #[wasm_bindgen(constructor)]
    pub fn new(name: &str, bytes: Option<Vec<u8>>, options: &str) -> Result<Self> {
        Ok(Self(oddsmith_ask::Rules::load(name, bytes.as_deref(), options, &host())?))
    }

    pub fn notes(&self) -> Vec<String> {
        self.0.notes()
    }

    pub fn names(&self, kind: &str) -> Vec<String> {
        self.0.names(kind)
    }

    pub fn table(&self, options: &str) -> Result<Table> {
        Ok(Table(Arc::new(self.0.table(options, &host())?)))
    }

    pub fn ask(&self, command: &str, options: &str) -> Result<Answer> {
        answer(Subject::Rules(self.0.clone()), command, options)
    }

    pub fn diff(&self, newer: &Self, options: &str) -> Result<Answer> {
        answer(Subject::Versions(self.0.clone(), newer.0.clone()), "diff", options)
    }
}

#[wasm_bindgen]
impl Table {
    pub fn name(&self) -> String {
        self.0.table.name().into()
    }

    pub fn outcomes(&self) -> Vec<String> {
        self.0.rules().names("outcomes")
    }

    pub fn ask(&self, command: &str, options: &str) -> Result<Answer> {
        answer(Subject::Table(self.0.clone()), command, options)
    }

    pub fn audit(&self, log: Vec<u8>, options: &str) -> Result<Answer> {
        answer(Subject::Log(self.0.clone(), log.into()), "audit", options)
    }
}

#[wasm_bindgen]
impl Answer {
    pub fn text(&mut self, form: &str, options: &str) -> Result<String> {
        Ok(self.0.text(form, options)?)
    }

    pub fn png(&mut self) -> Result<Vec<u8>> {
        Ok(self.0.png()?)
    }

    pub fn flagged(&self) -> bool {
        self.0.is_flagged()
    }

    pub fn remarks(&self) -> Vec<String> {
        self.0.remarks()
    }
}
