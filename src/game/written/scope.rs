//! What the names in a game's formulas mean: a local, or else a variable, or else a stat.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::error::{Error, Result, brief};
use crate::formula::{Declares, Formula, Input, List, Names, Query};
use crate::table::{Checked, Written};

pub const SIDE: &str = "side";

/// A number or a list of the game's state.
#[derive(Clone)]
pub struct Variable {
    pub name: Written,
    /// Where its numbers are among the state's.
    pub slots: Range<usize>,
    pub is_list: bool,
}

pub struct Scope<'a> {
    rules: &'a Checked,
    pub variables: Vec<Variable>,
    lists: FxHashMap<String, Arc<List<Input>>>,
    /// Each local's name, and whether it is a loop's.
    locals: Vec<(String, bool)>,
    pub most_locals: usize,
    /// Whether all variables are known, and so play has begun and there is a `side`.
    pub is_in_play: bool,
    pub reads_side: bool,
}

impl<'a> Scope<'a> {
    pub fn new(rules: &'a Checked) -> Self {
        Self {
            rules,
            variables: Vec::new(),
            lists: FxHashMap::default(),
            locals: Vec::new(),
            most_locals: 0,
            is_in_play: false,
            reads_side: false,
        }
    }

    /// How many numbers the variables hold. `side` comes after them.
    pub fn slots(&self) -> usize {
        self.variables.last().map_or(0, |last| last.slots.end)
    }

    pub fn add(&mut self, name: &Written, length: usize, is_list: bool) {
        let slots = self.slots()..self.slots() + length;
        self.lists.remove(&name.text);
        if is_list {
            let items = slots.clone().map(Input::Variable).collect();
            let list = List { name: name.text.as_str().into(), keys: None, items };
            self.lists.insert(name.text.clone(), Arc::new(list));
        }
        self.variables.push(Variable { name: name.clone(), slots, is_list });
    }

    /// A formula that gives a number.
    pub fn number(&mut self, written: &Written) -> Result<Formula<Input>> {
        Formula::parse(&written.text, written.place.as_ref(), self)?.certain()
    }

    pub fn forget_locals(&mut self) {
        self.locals.clear();
    }

    fn local(&self, name: &str) -> Option<usize> {
        self.locals.iter().rposition(|(local, _)| local == name)
    }

    fn find(&self, name: &str) -> Option<&Variable> {
        self.variables.iter().find(|variable| variable.name.text == name)
    }
}

impl Names for Scope<'_> {
    type Meaning = Input;

    fn variable(&mut self, name: &str) -> Result<Input> {
        let variable = || self.find(name).map(|variable| Input::Variable(variable.slots.start));
        let stat = || self.rules.stat_names.get(name).map(Input::Stat);
        if let Some(input) = self.local(name).map(Input::Local).or_else(variable).or_else(stat) {
            return Ok(input);
        }
        if name == SIDE && self.is_in_play {
            self.reads_side = true;
            return Ok(Input::Variable(self.slots()));
        }
        let locals = self.locals.iter().map(|(local, _)| local.as_str());
        let variables = self.variables.iter().map(|variable| variable.name.text.as_str());
        let known = locals.chain(variables).chain(self.rules.stat_names.iter());
        let error =
            Error::unknown(format!("there is no variable or stat `{}`", brief(name)), name, known);
        Err(match self.is_in_play {
            false => error.cure("a starting value may read stats, and the variables before it"),
            true if error.hint().is_none() => error.cure("add it to the game's `state`"),
            true => error,
        })
    }

    fn query(&mut self, _: Query, _: &str) -> Result<Input> {
        Err(Error::invalid("a game rolls no tables, so it has no outcomes to count")
            .cure("keep the count in a variable of its `state`"))
    }

    fn list(&mut self, name: &str) -> Option<Arc<List<Input>>> {
        if self.local(name).is_some() {
            return None;
        }
        if self.find(name).is_none() && !self.lists.contains_key(name) {
            let stats = self.rules.list(name)?;
            let items = stats.items.iter().filter_map(|it| it.stat().map(Input::Stat)).collect();
            let list = List { name: stats.name.clone(), keys: stats.keys.clone(), items };
            self.lists.insert(name.into(), Arc::new(list));
        }
        self.lists.get(name).cloned()
    }
}

impl Declares for Scope<'_> {
    fn declare(&mut self, name: &str, is_of_loop: bool) -> Result<usize> {
        if self.local(name).is_some() || self.find(name).is_some() {
            return Err(Error::invalid(format!("the name `{}` is already in use", brief(name)))
                .cure("choose another"));
        }
        self.locals.push((name.into(), is_of_loop));
        self.most_locals = self.most_locals.max(self.locals.len());
        Ok(self.locals.len() - 1)
    }

    fn forget(&mut self) {
        self.locals.pop();
    }

    fn check_changeable(&self, input: Input) -> Result<()> {
        let (cause, cure) = match input {
            Input::Stat(_) => ("a stat never changes in play", "make it a variable of `state`"),
            Input::Variable(slot) if slot == self.slots() => {
                ("`side` changes by itself after each move", "remove the step")
            }
            Input::Local(local) if self.locals[local].1 => {
                ("the value of a `for` cannot be changed", "copy it first, with `let`")
            }
            _ => return Ok(()),
        };
        Err(Error::invalid(cause).cure(cure))
    }
}
