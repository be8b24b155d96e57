//! What the names in a duel's formulas mean, and the steps that assign to them.

use std::ops::Range;

use crate::duel::rules::{Change, Expr, Input, Kind, Step, Steps, Variable, stat_number};
use crate::error::{Error, Result, brief};
use crate::formula::{Formula, Names, Query};
use crate::number::narrow_char;
use crate::table::{Checked, Written};

/// What exists in the whole duel.
#[derive(Clone, Copy)]
pub(super) struct Known<'a> {
    pub(super) rules: &'a Checked,
    pub(super) variables: &'a [Variable],
    pub(super) side_names: [&'a str; 2],
    pub(super) own_stats: &'a [Vec<String>; 2],
}

impl<'a> Known<'a> {
    pub(super) fn stats(self, side: usize) -> impl Iterator<Item = &'a str> {
        self.rules.stat_names.iter().chain(self.own_stats[side].iter().map(String::as_str))
    }

    pub(super) fn stat(self, side: usize, name: &str) -> Option<usize> {
        stat_number(self.rules, &self.own_stats[side], name)
    }

    fn state(self, side: Option<usize>) -> impl Iterator<Item = (usize, &'a str)> {
        let declared = self
            .variables
            .iter()
            .enumerate()
            .filter(move |(_, it)| it.side == side && it.kind == Kind::State);
        declared.map(|(variable, it)| (variable, it.name.as_str()))
    }

    fn variable(self, side: Option<usize>, name: &str) -> Option<usize> {
        self.state(side).find(|&(_, known)| known == name).map(|(variable, _)| variable)
    }

    /// The scope of a formula of `side`'s that reads stats and state.
    pub(super) fn scope(self, side: usize) -> Scope<'a> {
        Scope {
            known: self,
            side,
            fixed: None,
            replaces: None,
            table: None,
            locals: vec![],
            lifetimes: vec![],
            done: 0,
        }
    }
}

#[derive(PartialEq)]
pub(super) enum Local {
    Damage,
    Count(usize),
    Let(String),
}

pub(super) struct Scope<'a> {
    known: Known<'a>,
    side: usize,
    /// What the formula is, if it is worked out before the fight and so cannot read state.
    pub(super) fixed: Option<&'static str>,
    /// The stat to which the formula gives another base.
    pub(super) replaces: Option<usize>,
    /// The table that has been rolled.
    pub(super) table: Option<usize>,
    pub(super) locals: Vec<Local>,
    lifetimes: Vec<usize>,
    /// The steps so far.
    done: usize,
}

impl Scope<'_> {
    /// A formula without dice. `role` says what it is, such as "`when`".
    pub(super) fn formula(&mut self, written: &Written, role: &str) -> Result<Expr> {
        Formula::parse(&written.text, written.place.as_ref(), self)?.without_dice(role)
    }

    /// Steps, and the `again` that is read after them.
    pub(super) fn steps(
        &mut self,
        steps: &[Written],
        again: Option<&Written>,
    ) -> Result<(Steps, Option<Expr>)> {
        let steps = steps.iter().map(|step| self.step(step)).collect::<Result<_>>()?;
        self.done += 1;
        let again = again.map(|again| self.formula(again, "`again`")).transpose()?;
        Ok((Steps { steps, lifetimes: std::mem::take(&mut self.lifetimes) }, again))
    }

    fn step(&mut self, written: &Written) -> Result<Step> {
        let (text, place) = (written.text.as_str(), written.place.as_ref());
        let (target, change, rest) =
            split(text).map_err(|(error, bytes)| error.within(text, bytes, place))?;
        let declared = text[target.clone()]
            .strip_prefix("let")
            .filter(|name| name.starts_with(char::is_whitespace));
        let bytes = declared
            .map_or(target.clone(), |name| target.end - name.trim_start().len()..target.end);
        let name: String = text[bytes.clone()]
            .chars()
            .map(narrow_char)
            .filter(|c| !"\"'“”‘’".contains(*c))
            .collect();
        self.done += 1;
        let inner = place.and_then(|place| place.narrow(text, rest..text.len()));
        let formula = Formula::parse(&text[rest..], inner.as_ref().or(place), self)?;
        let target =
            if declared.is_some() { self.declare(name, change) } else { self.target(&name) };
        let target = target.map_err(|error| error.within(text, bytes.clone(), place))?;
        Ok(Step { written: written.clone(), bytes, target, change, formula })
    }

    fn declare(&mut self, name: String, change: Change) -> Result<Input> {
        if change != Change::Set {
            return Err(Error::invalid("a `let` takes a plain `=`")
                .cure(format!("write `let {} = ...`", brief(name))));
        }
        if name.contains('.') || self.known.variable(None, &name).is_some() {
            return Err(Error::invalid(format!("`let` cannot name `{}`", brief(&name))).cure(
                "to change state, leave out `let`; for a new name, choose one without a dot",
            ));
        }
        self.locals.push(Local::Let(name));
        self.lifetimes.push(0);
        Ok(Input::Local(self.locals.len() - 1))
    }

    fn target(&mut self, name: &str) -> Result<Input> {
        match self.variable(name)? {
            Input::Stat(..) | Input::Base(_) => Err(Error::invalid(format!(
                "the stat `{}` cannot change",
                brief(name)
            ))
            .cure(
                "keep what changes in `state` or `shared`, and give it to a roll through `with`",
            )),
            target => Ok(target),
        }
    }

    /// Reads a local, which is added if it is new.
    fn read(&mut self, local: Local) -> Input {
        let index = self.locals.iter().rposition(|known| *known == local).unwrap_or_else(|| {
            self.locals.push(local);
            self.lifetimes.push(0);
            self.locals.len() - 1
        });
        self.lifetimes[index] = self.done;
        Input::Local(index)
    }

    fn find(&mut self, name: &str) -> Option<Input> {
        let (known, side) = (self.known, self.side);
        if self.locals.iter().any(|local| matches!(local, Local::Let(known) if known == name)) {
            return Some(self.read(Local::Let(name.into())));
        }
        if name == "damage" && self.table.is_some() {
            return Some(self.read(Local::Damage));
        }
        let stat = |owner: usize, name: &str| {
            let stat = known.stat(owner, name)?;
            Some(if owner == side && self.replaces == Some(stat) {
                Input::Base(stat)
            } else {
                Input::Stat(owner, stat)
            })
        };
        let owned = [("me.", side), ("foe.", 1 - side)].into_iter().find_map(|(prefix, owner)| {
            let name = name.strip_prefix(prefix)?;
            known.variable(Some(owner), name).map(Input::Variable).or_else(|| stat(owner, name))
        });
        owned
            .or_else(|| known.variable(None, name).map(Input::Variable))
            .or_else(|| stat(side, name))
    }

    fn unknown(&self, name: &str) -> Error {
        let (known, side, shown) = (self.known, self.side, brief(name));
        let mut names: Vec<String> = Vec::new();
        for (prefix, owner) in [("me.", Some(side)), ("foe.", Some(1 - side)), ("", None)] {
            names.extend(known.state(owner).map(|(_, name)| format!("{prefix}{name}")));
        }
        names.extend(self.locals.iter().filter_map(|local| {
            if let Local::Let(name) = local { Some(name.clone()) } else { None }
        }));
        names.extend(self.table.map(|_| "damage".to_owned()));
        names.extend(known.stats(side).map(str::to_owned));
        let (prefix, bare) = name.split_once('.').unwrap_or(("", name));
        let has = |owner: usize| known.variable(Some(owner), bare).is_some();
        let lacking = [("me", side), ("foe", 1 - side)]
            .into_iter()
            .find(|&(word, owner)| word == prefix && has(1 - owner));
        if let Some((_, owner)) = lacking {
            let (owner, reader) = (known.side_names[owner], known.side_names[side]);
            return Error::invalid(format!(
                "`{owner}` has no variable `{}`, which `{shown}` means for `{reader}`",
                brief(bare)
            ))
            .cure("add it to the duel's `state`, or list each side's own `actions`");
        }
        let error = Error::unknown(
            format!("there is no variable or stat `{shown}`"),
            name,
            names.iter().map(String::as_str),
        );
        if has(0) || has(1) {
            error.cure(format!("write `me.{bare}` or `foe.{bare}`"))
        } else if known.variable(None, bare).is_some() {
            error.cure(format!("it is shared: write `{bare}`"))
        } else if name == "damage" {
            error.cure("only the steps and the `again` of an action with a `roll` have a damage")
        } else if known.stat(1 - side, name).is_some() {
            error.cure(format!(
                "only `{}` has it; give it a value under [stats]",
                known.side_names[1 - side]
            ))
        } else if error.hint().is_none() {
            error.cure("declare it in the duel's `state` or `shared`, or under [stats]")
        } else {
            error
        }
    }
}

impl Names for Scope<'_> {
    type Input = Input;

    fn variable(&mut self, name: &str) -> Result<Input> {
        match (self.find(name), self.fixed) {
            (Some(Input::Variable(_)), Some(role)) => {
                Err(Error::invalid(format!("{role} cannot read the variable `{}`", brief(name)))
                    .cure("it is fixed before the fight; use numbers and stats"))
            }
            (Some(input), _) => Ok(input),
            (None, _) => Err(self.unknown(name)),
        }
    }

    fn query(&mut self, query: Query, outcome: &str) -> Result<Input> {
        match (query, self.table) {
            (Query::Got, Some(table)) => {
                Ok(self.read(Local::Count(self.known.rules.outcome_in(table, outcome)?)))
            }
            (Query::Got, None) => {
                Err(Error::invalid("nothing has been rolled here, so `got` has nothing to count")
                    .cure("use it in the steps or the `again` of an action with a `roll`"))
            }
            (Query::Since, _) => {
                Err(Error::invalid("only a table's own formulas can read `since`")
                    .cure("count in a variable of the duel's `state`"))
            }
        }
    }
}

/// An error, and the bytes of a step that caused it.
type Fault = (Error, Range<usize>);

/// Where a step's target stands, how it is changed, and where the formula starts.
fn split(text: &str) -> Result<(Range<usize>, Change, usize), Fault> {
    let no_step = |bytes| {
        let cure = "write `let x = ...`, `me.hp = ...`, `+=` or `-=`; for a condition use if(c, a, b) on the right";
        (Error::invalid("a step must assign to something").cure(cure), bytes)
    };
    let mut quote = None;
    let is_sign = |&(_, c): &(usize, char)| {
        quote =
            if quote == Some(c) { None } else { quote.or(Some(c).filter(|c| "\"'".contains(*c))) };
        quote.is_none() && narrow_char(c) == '='
    };
    let (at, sign) = text.char_indices().find(is_sign).ok_or_else(|| no_step(0..text.len()))?;
    let rest = at + sign.len_utf8();
    let before = text[..at].chars().next_back().unwrap_or(' ');
    let start = at.saturating_sub(before.len_utf8());
    let (change, end) = match narrow_char(before) {
        '+' => (Change::Add, start),
        '-' => (Change::Subtract, start),
        c @ ('*' | '/') => {
            let error = Error::invalid(format!("a step has no `{c}=`"))
                .cure(format!("write it out, as in x = floor(x {c} 2)"));
            return Err((error, start..rest));
        }
        '<' | '>' | '!' | ':' => return Err(no_step(start..rest)),
        _ => (Change::Set, at),
    };
    let target = text[..end].trim();
    if target.is_empty() || text[rest..].starts_with('=') {
        return Err(no_step(at..rest));
    }
    let start = end - text[..end].trim_start().len();
    Ok((start..start + target.len(), change, rest))
}
