//! The grammar of lists, `let` and loops.

use super::{Names, Parsed, Parser, binary, number};
use crate::error::{Error, Result, brief};
use crate::formula::lex::Token;
use crate::formula::syntax::{Binding, Fault, Formula, Function, Kind, Node, Operator};
use crate::number::Ratio;
use crate::place::Place;

/// A name that takes each value of a range or a list: `k in 1..n`, `x in row`.
#[derive(Clone, Debug)]
pub(crate) struct Binder<V> {
    pub(crate) name: String,
    /// It gives a list. Its text is the whole binder's.
    pub(crate) values: Formula<V>,
}

impl<V: Copy> Binder<V> {
    /// Parses `text`, which stands at `place`. It may roll dice.
    pub(crate) fn parse(
        text: &str,
        place: Option<&Place>,
        names: &mut dyn Names<Meaning = V>,
    ) -> Result<Self> {
        let mut name = String::new();
        let values = Formula::read(text, place, names, |parser| {
            let values = parser.binder(&mut name)?;
            parser.finish().map(|()| values)
        })?;
        Ok(Self { name, values })
    }

    /// Parses the start of `text`, up to a `:`. Also gives the byte that follows that.
    pub(crate) fn parse_head(
        text: &str,
        place: Option<&Place>,
        names: &mut dyn Names<Meaning = V>,
    ) -> Result<(Self, usize)> {
        let (mut name, mut rest) = (String::new(), 0);
        let values = Formula::read(text, place, names, |parser| {
            let values = parser.binder(&mut name)?;
            rest = parser.bytes.end;
            parser.expect_colon("for i in 1..n: ...").map(|()| values)
        })?;
        Ok((Self { name, values }, rest))
    }
}

impl<V: Copy> Formula<V> {
    /// Parses a formula that gives a number or a list, as [`is_list`](Self::is_list) then says.
    pub(crate) fn parse_either(
        text: &str,
        place: Option<&Place>,
        names: &mut dyn Names<Meaning = V>,
    ) -> Result<Self> {
        Self::read(text, place, names, |parser| parser.whole())
    }

    /// Parses a formula that gives a list.
    pub(crate) fn parse_list(
        text: &str,
        place: Option<&Place>,
        names: &mut dyn Names<Meaning = V>,
    ) -> Result<Self> {
        Self::read(text, place, names, |parser| parser.whole().and_then(list))
    }

    /// Whether it has [`items`](Self::items) instead of a value.
    pub(crate) fn is_list(&self) -> bool {
        self.root.is_list()
    }
}

/// `node`, which stands where a list belongs.
pub(super) fn list<V: Copy>(node: Node<V>) -> Parsed<V> {
    if node.is_list() {
        return Ok(node);
    }
    Err(no_list(&node, "name a list, or write one such as [1, 2, 3] or fill(3, 0)"))
}

fn no_list<V: Copy>(node: &Node<V>, cure: &str) -> Fault {
    node.fault(Error::invalid("a number stands where a list belongs").cure(cure))
}

/// An `if`, which chooses between two numbers or between two lists.
pub(super) fn choice<V: Copy>(mut arguments: Vec<Node<V>>) -> Result<Kind<V>, Fault> {
    let condition = number(arguments.remove(0))?;
    if arguments[0].is_list() != arguments[1].is_list() {
        let error = Error::invalid("one branch of this `if` is a list, and the other a number");
        return Err(arguments[1].fault(error.cure("make both numbers, or both lists")));
    }
    arguments.insert(0, condition);
    Ok(Kind::Call(Function::If, arguments))
}

impl<V: Copy> Parser<'_, V> {
    /// `[a, b, c]`. The current token is the `[`.
    pub(super) fn literal(&mut self) -> Result<Kind<V>, Fault> {
        let mut items = Vec::new();
        self.advance()?;
        while !self.is_at("]") {
            items.push(self.nested(0).and_then(number)?);
            if !self.is_at(",") {
                break;
            }
            self.advance()?;
        }
        self.expect_closing("[", "]")?;
        self.advance().map(|_| Kind::Items(items))
    }

    /// What has just been read, with any index that follows.
    pub(super) fn indexed(&mut self, start: usize, kind: Kind<V>) -> Parsed<V> {
        let mut node = self.node(start, kind);
        while self.is_at("[") {
            if !node.is_list() {
                return Err(no_list(&node, "only a list has items: remove the index"));
            }
            let name = brief(&self.lexer.text[node.bytes.clone()]);
            self.advance()?;
            let index = self.nested(0).and_then(number)?;
            self.expect_closing("[", "]")?;
            self.advance()?;
            // With a plain index it reads just that item, so a list's items may read one another.
            let item = match (&node.kind, &index.kind) {
                (Kind::Named(list), Kind::Number(index)) => list.get(index),
                _ => None,
            };
            let general = || Kind::Index(Box::new([node, index]), name.into());
            node = self.node(start, item.map_or_else(general, Kind::Input));
        }
        Ok(node)
    }

    /// Whether the token is a `let` that a name follows. Any other `let` is itself a name.
    pub(super) fn is_at_let(&self) -> bool {
        let is_name = |(token, _): (Token, _)| {
            matches!(token, Token::Word(_) | Token::Quoted(_)) && binary(&token).is_none()
        };
        matches!(&self.token, Token::Word(word) if word == "let")
            && self.lexer.clone().next().is_ok_and(is_name)
    }

    /// `let name = value; body`. The current token is the `let`.
    pub(super) fn binding(&mut self, least: u8) -> Result<Kind<V>, Fault> {
        let name = self.declaration(least)?;
        let value = self.nested(0)?;
        match self.token {
            Token::Symbol(";") => self.advance()?,
            Token::End | Token::Symbol(")" | "]" | ",") => {
                let cure = "add `;` and the formula that reads it: let a = 1d6; a * a";
                return Err(self.fault("nothing follows this `let`", cure));
            }
            _ => return Err(self.no_operator()),
        };
        let local = (name, value.is_list());
        self.body(local, value).map(Kind::Let)
    }

    /// `let name =`.
    fn declaration(&mut self, least: u8) -> Result<String, Fault> {
        if least > 0 {
            let cure = "put it first, or in brackets: (let a = 1d6; a * a)";
            return Err(self.fault("`let` cannot stand here", cure));
        }
        self.lexer.has_let = true;
        self.advance()?;
        let name = self.new_name()?;
        self.lexer.skip_while(char::is_whitespace);
        if self.lexer.sees("==") || !self.lexer.eat("=") {
            let cure = format!("write let {} = ...; and then the formula", brief(name));
            return Err(self.fault("this name needs a `=` and a value", &cure));
        }
        self.advance().map(|_| name)
    }

    /// The current token, as the name of a local.
    fn new_name(&self) -> Result<String, Fault> {
        const RESERVED: [&str; 5] = ["and", "or", "not", "true", "false"];
        match &self.token {
            Token::Word(name) if !RESERVED.contains(&name.as_str()) && !name.contains('.') => {
                Ok(name.clone())
            }
            Token::Quoted(name) => Ok(name.clone()),
            _ => Err(self.fault("this cannot be a new name", "choose a plain word, such as `x`")),
        }
    }

    /// The formula that can read `local`.
    fn body(&mut self, local: (String, bool), value: Node<V>) -> Result<Box<Binding<V>>, Fault> {
        self.locals.push(local);
        let body = self.nested(0)?;
        self.locals.pop();
        Ok(Box::new(Binding { slot: self.locals.len(), value, body }))
    }

    fn is_at_binder(&self) -> bool {
        matches!(self.token, Token::Word(_) | Token::Quoted(_))
            && matches!(self.lexer.clone().next(), Ok((Token::Word(word), _)) if word == "in")
    }

    /// `name in items`.
    fn binder(&mut self, name: &mut String) -> Parsed<V> {
        self.lexer.has_loop = true;
        if !self.is_at_binder() {
            let cure = "write it like `k in 1..n` or `x in row`";
            return Err(self.fault("a name and `in` are expected here", cure));
        }
        *name = self.new_name()?;
        self.advance()?;
        self.advance()?;
        self.items("name a list, or write a range such as 1..n")
    }

    /// A range or a list.
    fn items(&mut self, cure: &str) -> Parsed<V> {
        let start = self.bytes.start;
        let first = self.nested(0)?;
        if !self.is_at("..") {
            return if first.is_list() { Ok(first) } else { Err(no_list(&first, cure)) };
        }
        self.advance()?;
        let ends = Box::new([number(first)?, self.nested(0).and_then(number)?]);
        Ok(self.node(start, Kind::Range(ends)))
    }

    fn expect_colon(&self, usage: &str) -> Result<(), Fault> {
        match self.token {
            Token::Symbol(":") => Ok(()),
            _ => Err(self.fault("a `:` is missing here", &format!("write {usage}"))),
        }
    }

    /// A loop that joins its values, or their truths if it `counts`. The current token is the `(`.
    pub(super) fn each(
        &mut self,
        operator: Operator,
        counts: bool,
        usage: &str,
    ) -> Result<Kind<V>, Fault> {
        self.lexer.has_loop = true;
        self.advance()?;
        let binding = if self.is_at_binder() {
            let mut name = String::new();
            let value = self.binder(&mut name)?;
            self.expect_colon(usage)?;
            self.advance()?;
            self.body((name, false), value)?
        } else {
            self.bare_items(usage)?
        };
        self.close()?;
        joined(operator, counts, binding)
    }

    /// The inside of `sum(list)`, as `sum(x in list: x)`.
    fn bare_items(&mut self, usage: &str) -> Result<Box<Binding<V>>, Fault> {
        let (slot, value) = (self.locals.len(), self.items(&format!("write {usage}"))?);
        let body = Node::new(Kind::Local(slot), value.bytes.clone());
        Ok(Box::new(Binding { slot, value, body }))
    }
}

fn joined<V: Copy>(
    operator: Operator,
    counts: bool,
    mut binding: Box<Binding<V>>,
) -> Result<Kind<V>, Fault> {
    binding.body = number(binding.body)?;
    if counts {
        let bytes = binding.body.bytes.clone();
        let test = (Operator::Unequal, Node::new(Kind::Number(Ratio::ZERO), bytes.clone()));
        binding.body = Node::new(Kind::Chain(Box::new(binding.body), vec![test]), bytes);
    }
    Ok(Kind::Loop(operator, binding))
}
