//! Steps, which assign a formula's value to a variable or to a local.
//!
//! ```text
//! step = "let" name "=" formula | name ("=" | "+=" | "-=") formula
//! ```

use std::ops::Range;

use super::parse::Names;
use super::reach::Reach;
use super::syntax::{Fault, Formula, Kind, Operator};
use crate::error::{Error, Result, brief};
use crate::number::{Ratio, narrow_char};
use crate::place::Place;

/// The most that a variable holds, either way. Every JSON and CSV reader keeps it exact.
pub(crate) const MAX_WHOLE: i64 = 1 << 53;

/// What a step changes, by its number.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Target {
    /// A part of the state, which holds a whole number.
    Variable(usize),
    /// A name for any number, which lasts until the steps end.
    Local(usize),
}

/// What the name on the left of a step means. It is asked after the formula has been read.
pub(crate) trait Targets: Names {
    /// Adds a local for a `let`.
    fn declare(&mut self, name: &str) -> Result<usize>;
    fn target(&mut self, name: &str) -> Result<Target>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Change {
    Set,
    Add,
    Subtract,
}

impl Change {
    /// What joins the old value and the formula's, unless that replaces it.
    pub(super) fn operator(self) -> Option<Operator> {
        match self {
            Self::Set => None,
            Self::Add => Some(Operator::Add),
            Self::Subtract => Some(Operator::Subtract),
        }
    }

    #[inline]
    pub(super) fn apply(self, old: &Ratio, by: Ratio) -> Ratio {
        match self {
            Self::Set => by,
            Self::Add => old + by,
            Self::Subtract => old - by,
        }
    }
}

/// A checked assignment. The caller evaluates its formula, since that may roll dice.
#[derive(Clone, Debug)]
pub(crate) struct Assignment<V> {
    pub(crate) formula: Formula<V>,
    target: Target,
    change: Change,
    text: Box<str>,
    place: Option<Place>,
    /// Where the target stands in the text.
    bytes: Range<usize>,
}

impl<V: Copy> Assignment<V> {
    /// Parses `text`, which stands at `place`.
    pub(crate) fn parse(
        text: &str,
        place: Option<&Place>,
        names: &mut impl Targets<Meaning = V>,
    ) -> Result<Self> {
        let (left, change, rest) = split(text).map_err(|fault| fault.locate(text, place))?;
        let declared = text[left.clone()]
            .strip_prefix("let")
            .filter(|name| name.starts_with(char::is_whitespace));
        let bytes =
            declared.map_or(left.clone(), |name| left.end - name.trim_start().len()..left.end);
        let name = text[bytes.clone()].chars().map(narrow_char);
        let name: String = name.filter(|c| !"\"'“”‘’".contains(*c)).collect();
        let inner = place.and_then(|place| place.narrow(text, rest..text.len()));
        let formula = Formula::parse(&text[rest..], inner.as_ref().or(place), names)?;
        let target = match (declared, change) {
            (None, _) => names.target(&name),
            (Some(_), Change::Set) => names.declare(&name).map(Target::Local),
            (Some(_), _) => Err(Error::invalid("a `let` takes a plain `=`")
                .cure(format!("write `let {} = ...`", brief(name)))),
        };
        let target = target.map_err(|error| error.within(text, bytes.clone(), place))?;
        Ok(Self { formula, target, change, text: text.into(), place: place.cloned(), bytes })
    }

    /// As it was written.
    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    /// The variable that it changes, unless it changes a local.
    pub(crate) fn variable(&self) -> Option<usize> {
        if let Target::Variable(variable) = self.target { Some(variable) } else { None }
    }

    /// The local that it changes, unless it changes a variable.
    pub(crate) fn local(&self) -> Option<usize> {
        if let Target::Local(local) = self.target { Some(local) } else { None }
    }

    /// The variable that it adds to or takes from.
    pub(crate) fn tallied(&self) -> Option<usize> {
        self.variable().filter(|_| self.change != Change::Set)
    }

    /// Whether it is written `x = x + ...` or `x = x - ...`, with no other `x`, which `is_target`
    /// recognises.
    pub(crate) fn adds_to_itself(&self, is_target: impl Fn(V) -> bool) -> bool {
        let Kind::Chain(first, rest) = &self.formula.root.kind else { return false };
        self.change == Change::Set
            && matches!(first.kind, Kind::Input(input) if is_target(input))
            && rest
                .iter()
                .all(|(operator, _)| matches!(operator, Operator::Add | Operator::Subtract))
            && self.formula.inputs().into_iter().filter(|&input| is_target(input)).count() == 1
    }

    /// What its target can come to, from what that and its formula can.
    pub(crate) fn reach(&self, old: &Reach, amount: Reach) -> Reach {
        let Some(operator) = self.change.operator() else { return amount };
        old.clone().apply(operator, amount)
    }

    /// Takes the step, whose formula came to `value`. If that fails, nothing has changed.
    #[inline]
    pub(crate) fn assign(
        &self,
        value: Ratio,
        variables: &mut [i64],
        locals: &mut [Ratio],
    ) -> Result<()> {
        let changed = |old: &Ratio| self.change.apply(old, value);
        match self.target {
            Target::Local(local) => locals[local] = changed(&locals[local]),
            Target::Variable(variable) => {
                let (text, new) = (&*self.text, changed(&variables[variable].into()));
                variables[variable] = whole(&text[self.bytes.clone()], &new)
                    .map_err(|error| error.within(text, 0..text.len(), self.place.as_ref()))?;
            }
        }
        Ok(())
    }
}

/// `value`, if the variable of this name can hold it.
#[inline]
pub(crate) fn whole(name: &str, value: &Ratio) -> Result<i64> {
    let whole = value.to_i64().filter(|value| (-MAX_WHOLE..=MAX_WHOLE).contains(value));
    whole.ok_or_else(|| unfit(name, value))
}

#[cold]
fn unfit(name: &str, value: &Ratio) -> Error {
    let (name, shown) = (brief(name), brief(value));
    if value.is_integer() {
        Error::limit(format!(
            "`{name}` would be {shown}, which passes the limit of 2^53 on a variable"
        ))
        .cure("keep it within bounds with clamp(x, low, high)")
    } else {
        Error::invalid(format!("`{name}` holds whole numbers, and would be the fraction {shown}"))
            .cure("round it with floor(...)")
    }
}

/// Where a step's target stands, how it is changed, and where the formula starts.
pub(super) fn split(text: &str) -> Result<(Range<usize>, Change, usize), Fault> {
    let no_step = |bytes: Range<usize>| {
        let cure = "write `let x = ...`, `me.hp = ...`, `+=` or `-=`; for a condition use if(c, a, b) on the right";
        Fault::new(Error::invalid("a step must assign to something").cure(cure), &bytes)
    };
    let (mut quote, mut depth) = (None, 0);
    let is_sign = |&(_, c): &(usize, char)| {
        quote =
            if quote == Some(c) { None } else { quote.or(Some(c).filter(|c| "\"'".contains(*c))) };
        let c = if quote.is_some() { ' ' } else { narrow_char(c) };
        depth += i32::from(c == '[') - i32::from(c == ']');
        depth <= 0 && c == '='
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
            return Err(Fault::new(error, &(start..rest)));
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
