//! A game's steps, which may also change lists and loop.
//!
//! ```text
//! step = "for" binder ":" step | "let" name "=" formula
//!      | name [ "[" formula "]" ] ("=" | "+=" | "-=") formula
//! ```

use std::ops::Range;

use super::lex::{Lexer, Token};
use super::list::range_length;
use super::parse::{Binder, Names};
use super::step::{Change, split, whole};
use super::syntax::{Formula, Kind};
use crate::budget::MAX_ITEMS;
use crate::error::{Error, Result, brief};
use crate::number::Ratio;
use crate::place::Place;

/// The most loops around one assignment.
const MOST_NESTED: usize = 8;

/// What a name stands for. A list's items are neighbouring variables, or stats.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Input {
    Stat(usize),
    Variable(usize),
    Local(usize),
}

/// What formulas read and steps change.
pub(crate) struct Store<'a> {
    pub(crate) stats: &'a [Ratio],
    pub(crate) variables: Vec<i64>,
    pub(crate) locals: Vec<Ratio>,
}

/// The names of a script.
pub(crate) trait Declares: Names<Meaning = Input> {
    /// Adds a local. That of a loop cannot be assigned to.
    fn declare(&mut self, name: &str, is_of_loop: bool) -> Result<usize>;
    /// Ends the local that was added last.
    fn forget(&mut self);
    /// Refuses a name that steps may only read.
    fn check_changeable(&self, input: Input) -> Result<()>;
}

#[derive(Clone, Debug)]
pub(crate) struct Step {
    pub(super) action: Action,
    text: Box<str>,
    place: Option<Place>,
    /// Where the target stands in the text.
    bytes: Range<usize>,
}

#[derive(Clone, Debug)]
pub(super) enum Action {
    Assign(Target, Change, Formula<Input>),
    /// A local, its values and the step that is taken for each.
    For(usize, Formula<Input>, Box<Step>),
}

#[derive(Clone, Debug)]
pub(super) enum Target {
    Local(usize),
    Variable(usize),
    List(Range<usize>),
    /// `item` reads what is about to change.
    Item {
        variables: Range<usize>,
        index: Box<Formula<Input>>,
        item: Box<Formula<Input>>,
    },
}

impl Target {
    pub(super) fn variables(&self) -> Range<usize> {
        match self {
            Self::Local(_) => 0..0,
            Self::Variable(variable) => *variable..variable + 1,
            Self::List(variables) | Self::Item { variables, .. } => variables.clone(),
        }
    }

    fn of(written: Formula<Input>, names: &impl Declares) -> Result<Self> {
        let variables = |items: &[Input]| match items.first() {
            Some(&Input::Variable(first)) => Ok(first..first + items.len()),
            Some(&other) => names.check_changeable(other).map(|()| 0..0),
            None => Ok(0..0),
        };
        let target = match &written.root.kind {
            &Kind::Input(input) => names.check_changeable(input).map(|()| match input {
                Input::Local(local) => Self::Local(local),
                Input::Variable(number) | Input::Stat(number) => Self::Variable(number),
            }),
            Kind::Named(list) => variables(&list.items).map(Self::List),
            Kind::Index(pair, _) => match &pair[0].kind {
                Kind::Named(list) => variables(&list.items).map(|variables| {
                    let index = Box::new(Formula { root: pair[1].clone(), ..written.clone() });
                    Self::Item { variables, index, item: Box::new(written.clone()) }
                }),
                _ => Err(no_target()),
            },
            _ => Err(no_target()),
        };
        target.map_err(|error| written.blame(error))
    }
}

fn no_target() -> Error {
    Error::invalid("this cannot be assigned to")
        .cure("put a variable on the left, or an item such as row[i]")
}

/// The name that a `let` declares, as a formula would read it.
fn local_name(text: &str) -> Result<String> {
    let mut lexer = Lexer::new(text);
    match (lexer.next(), lexer.next()) {
        (Ok((Token::Word(name) | Token::Quoted(name), _)), Ok((Token::End, _))) => Ok(name),
        _ => Err(Error::invalid(format!("`let` cannot name `{}`", brief(text)))
            .cure("to change state, leave out `let`; for a new name, choose a plain word")),
    }
}

/// What follows a keyword and a space.
fn after<'a>(keyword: &str, text: &'a str) -> Option<&'a str> {
    let rest = text.trim_start().strip_prefix(keyword)?;
    let is_name = rest.trim_start().starts_with(|c| !"=+-[".contains(c));
    (rest.starts_with(char::is_whitespace) && is_name).then(|| rest.trim_start())
}

impl Step {
    /// Parses `text`, which stands at `place`.
    pub(crate) fn parse(
        text: &str,
        place: Option<&Place>,
        names: &mut impl Declares,
    ) -> Result<Self> {
        Self::nested(text, place, names, 0)
    }

    fn nested(
        text: &str,
        place: Option<&Place>,
        names: &mut impl Declares,
        depth: usize,
    ) -> Result<Self> {
        let part = |bytes: Range<usize>| {
            let inner = place.and_then(|place| place.narrow(text, bytes.clone()));
            (&text[bytes], inner.or(place.cloned()))
        };
        let here = |error: Error| error.within(text, 0..text.len(), place);
        let step = |action, bytes| Self { action, text: text.into(), place: place.cloned(), bytes };
        if let Some(head) = after("for", text) {
            if depth == MOST_NESTED {
                let error =
                    Error::limit(format!("the step passes the limit of {MOST_NESTED} loops"));
                return Err(here(error.cure("split it into several steps")));
            }
            let start = text.len() - head.len();
            let (binder, rest) =
                Binder::parse_head(head, part(start..text.len()).1.as_ref(), names)?;
            let local = names.declare(&binder.name, true).map_err(here)?;
            let (body, inner) = part(start + rest..text.len());
            let body = Self::nested(body, inner.as_ref(), names, depth + 1)?;
            names.forget();
            return Ok(step(Action::For(local, binder.values.certain()?, Box::new(body)), 0..0));
        }
        let (left, change, rest) = split(text).map_err(|fault| fault.locate(text, place))?;
        let ((name, at), (right, right_at)) = (part(left.clone()), part(rest..text.len()));
        if name.contains(',') && !name.contains(['[', '"', '\'']) {
            let error = Error::invalid("a step changes one variable");
            return Err(here(error.cure("to swap two, write \"let t = a\", \"a = b\", \"b = t\"")));
        }
        if let Some(name) = after("let", name) {
            if change != Change::Set || depth > 0 {
                let error = Error::invalid("a `let` is a step of its own, with a plain `=`");
                return Err(here(error.cure(format!("write `let {} = ...`", brief(name)))));
            }
            let formula = Formula::parse(right, right_at.as_ref(), names)?.certain()?;
            let local = local_name(name).and_then(|it| names.declare(&it, false)).map_err(here)?;
            return Ok(step(Action::Assign(Target::Local(local), change, formula), left));
        }
        let target =
            Target::of(Formula::parse_either(name, at.as_ref(), names)?.certain()?, names)?;
        let formula = match (&target, change) {
            (Target::List(_), Change::Set) => Formula::parse_list(right, right_at.as_ref(), names),
            (Target::List(_), _) => Err(here(
                Error::invalid("a whole list takes a plain `=`")
                    .cure(format!("change one item, as in {}[i] += 1", brief(name))),
            )),
            _ => Formula::parse(right, right_at.as_ref(), names),
        };
        Ok(step(Action::Assign(target, change, formula?.certain()?), left))
    }

    pub(super) fn target(&self) -> &Target {
        match &self.action {
            Action::Assign(target, ..) => target,
            Action::For(.., body) => body.target(),
        }
    }

    /// What it reads, besides the variables that it changes.
    pub(crate) fn inputs(&self) -> Vec<Input> {
        let mut inputs = match &self.action {
            Action::Assign(Target::Item { index, .. }, _, formula) => {
                [index.inputs(), formula.inputs()].concat()
            }
            Action::Assign(.., formula) => formula.inputs(),
            Action::For(_, values, body) => [values.inputs(), body.inputs()].concat(),
        };
        let own = self.target().variables();
        inputs.retain(|input| !matches!(input, Input::Variable(read) if own.contains(read)));
        inputs
    }

    /// Takes the step. `spend` hears of each assignment, and may stop it.
    pub(crate) fn run(
        &self,
        store: &mut Store<'_>,
        spend: &mut dyn FnMut() -> Result<()>,
    ) -> Result<()> {
        let (target, change, formula) = match &self.action {
            Action::Assign(target, change, formula) => (target, change, formula),
            Action::For(local, values, body) => {
                let turns = store.turns(values, MAX_ITEMS)?;
                return (0..turns.len()).try_for_each(|turn| {
                    store.locals[*local] = turns.get(turn);
                    body.run(store, spend)
                });
            }
        };
        spend()?;
        let here = |error: Error| error.within(&self.text, 0..self.text.len(), self.place.as_ref());
        let name = &self.text[self.bytes.clone()];
        let variable = match target {
            Target::Local(local) => {
                store.locals[*local] = change.apply(&store.locals[*local], store.value(formula)?);
                return Ok(());
            }
            Target::List(variables) => {
                let items = store.wholes(formula, name, Some(variables.len()))?;
                store.variables[variables.clone()].copy_from_slice(&items);
                return Ok(());
            }
            Target::Variable(variable) => *variable,
            Target::Item { variables, index, item } => {
                store.value(item)?;
                variables.start + store.value(index)?.to_i64().unwrap_or_default() as usize
            }
        };
        let value = change.apply(&store.variables[variable].into(), store.value(formula)?);
        store.variables[variable] = whole(name, &value).map_err(here)?;
        Ok(())
    }
}

impl Formula<Input> {
    /// Refuses dice.
    pub(crate) fn certain(self) -> Result<Self> {
        if !self.is_random() {
            return Ok(self);
        }
        let error = Error::invalid("a game has no chance in it, so it cannot roll dice");
        Err(self.blame(error.cure("write a game with dice as a [duel]")))
    }
}

/// The values that a loop takes.
pub(crate) enum Turns {
    Range(Ratio, usize),
    Items(Vec<Ratio>),
}

impl Turns {
    pub(crate) fn len(&self) -> usize {
        match self {
            Self::Range(_, length) => *length,
            Self::Items(items) => items.len(),
        }
    }

    pub(crate) fn get(&self, turn: usize) -> Ratio {
        match self {
            Self::Range(first, _) => first + Ratio::from(turn),
            Self::Items(items) => items[turn].clone(),
        }
    }
}

impl Store<'_> {
    fn read(&self, input: Input) -> Ratio {
        match input {
            Input::Stat(stat) => self.stats[stat].clone(),
            Input::Variable(variable) => self.variables[variable].into(),
            Input::Local(local) => self.locals[local].clone(),
        }
    }

    pub(crate) fn value(&self, formula: &Formula<Input>) -> Result<Ratio> {
        formula.value(&|input| self.read(input))
    }

    /// What a formula gives the variable `name`: one whole number, or a list of any set length.
    pub(crate) fn wholes(
        &self,
        formula: &Formula<Input>,
        name: &str,
        length: Option<usize>,
    ) -> Result<Vec<i64>> {
        let items = match formula.is_list() {
            true => formula.items(&|input| self.read(input))?,
            false => vec![self.value(formula)?],
        };
        if let Some(length) = length.filter(|&length| length != items.len()) {
            let cause =
                format!("`{}` has {length} items, and would have {}", brief(name), items.len());
            let cure = "a list keeps its length through a game: mark what is gone with 0";
            return Err(formula.blame(Error::invalid(cause).cure(cure)));
        }
        items.iter().map(|item| whole(name, item).map_err(|error| formula.blame(error))).collect()
    }

    /// The values of a binder, whose range may have at most so many.
    pub(crate) fn turns(&self, values: &Formula<Input>, most: usize) -> Result<Turns> {
        let read = |input| self.read(input);
        let Kind::Range(ends) = &values.root.kind else {
            return values.items(&read).map(Turns::Items);
        };
        let end = |end: usize| ends[end].value(&read, super::scope::Scope::empty());
        let ends = end(0).and_then(|first| Ok((first, end(1)?)));
        let (first, last): (Ratio, Ratio) = ends.map_err(|fault| values.locate(fault))?;
        let length = range_length(&first, &last, most);
        Ok(Turns::Range(first, length.map_err(|error| values.locate(values.root.fault(error)))?))
    }
}
