//! The grammar of formulas.
//!
//! ```text
//! formula = "let" name "=" formula ";" formula | or
//! or      = and { "or" and }
//! and     = not { "and" not }
//! not     = "not" not | compare
//! compare = sum [ ("==" | "!=" | "<" | "<=" | ">" | ">=") sum ]
//! sum     = product { ("+" | "-") product }
//! product = signed { ("*" | "/") signed }
//! signed  = ("-" | "+") signed | power
//! power   = atom [ "[" formula "]" ] [ "^" signed ]
//! atom    = number | dice | name | function "(" formula { "," formula } ")"
//!         | loop "(" (binder ":" formula | items) ")" | query "(" name ")"
//!         | "[" [ formula { "," formula } ] "]" | "(" formula ")"
//! query   = "since" | "got" | "distinct" | "complete"
//! binder  = name "in" items
//! items   = formula [ ".." formula ]
//! ```
//!
//! No word but `and`, `or`, `not`, `true` and `false` is reserved: the others are known by what
//! follows them, and a word such as `d6` is a die only if nothing has that name.

mod dice;
mod lists;

use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use super::lex::{Lexer, RANGE, Token};
use super::syntax::{Fault, Formula, Function, Kind, List, Node, Operator, Query};
use crate::budget::MAX_DEPTH;
use crate::error::{Error, Result, brief};
use crate::number::{Ratio, Unit};
use crate::place::Place;

pub(crate) use lists::Binder;

/// What the names in a formula mean where it stands. Errors need no place.
pub(crate) trait Names {
    /// What a formula holds in place of a name.
    type Meaning: Copy;
    fn variable(&mut self, name: &str) -> Result<Self::Meaning>;
    fn query(&mut self, query: Query, outcome: &str) -> Result<Self::Meaning>;

    /// What `got` means for each outcome that `distinct`, or else `complete`, asks of a table.
    fn collection(&mut self, _table: &str, is_complete: bool) -> Result<Vec<Self::Meaning>> {
        let name = if is_complete { "complete" } else { "distinct" };
        Err(Error::invalid(format!("`{name}` belongs in a goal or a total"))
            .cure("here, count what is owned in a variable of the `state`"))
    }

    /// The list of this name, if there is one. It is asked before `variable`.
    fn list(&mut self, _name: &str) -> Option<Arc<List<Self::Meaning>>> {
        None
    }

    /// The number that a name stands for, if that is known already. It is asked first of all.
    fn constant(&self, _name: &str) -> Option<Ratio> {
        None
    }
}

#[derive(Clone, Copy)]
enum Callee {
    Function(Function),
    /// An operator that is put between the arguments.
    Operator(Operator),
    Query(Query),
    /// With the operator that joins whether each outcome was got.
    Collection(Operator),
    /// A loop, with the operator that joins its values.
    Loop(Operator),
    Count,
    Length,
    Sort,
    Fill,
}

const CALLEES: [(&str, Callee, RangeInclusive<usize>, &str); 30] = [
    ("if", Callee::Function(Function::If), 3..=3, "if(condition, a, b)"),
    ("min", Callee::Operator(Operator::Min), 1..=usize::MAX, "min(a, b, ...)"),
    ("max", Callee::Operator(Operator::Max), 1..=usize::MAX, "max(a, b, ...)"),
    ("mod", Callee::Operator(Operator::Mod), 2..=2, "mod(x, divisor)"),
    ("clamp", Callee::Function(Function::Clamp), 3..=3, "clamp(x, low, high)"),
    ("floor", Callee::Function(Function::Floor), 1..=1, "floor(x)"),
    ("ceil", Callee::Function(Function::Ceil), 1..=1, "ceil(x)"),
    ("round", Callee::Function(Function::Round), 1..=1, "round(x)"),
    ("abs", Callee::Function(Function::Abs), 1..=1, "abs(x)"),
    ("pow", Callee::Function(Function::Pow), 3..=3, "pow(x, y, decimals)"),
    ("prd", Callee::Function(Function::Prd), 1..=1, "prd(rate)"),
    (
        "uniform",
        Callee::Function(Function::Uniform),
        2..=3,
        "uniform(low, high) or uniform(low, high, step)",
    ),
    ("chance_of", Callee::Function(Function::ChanceOf), 1..=1, "chance_of(condition)"),
    ("since", Callee::Query(Query::Since), 1..=1, "since(outcome)"),
    ("got", Callee::Query(Query::Got), 1..=1, "got(outcome)"),
    ("distinct", Callee::Collection(Operator::Add), 1..=1, "distinct(table)"),
    ("complete", Callee::Collection(Operator::And), 1..=1, "complete(table)"),
    ("xor", Callee::Operator(Operator::Xor), 2..=usize::MAX, "xor(a, b, ...)"),
    ("gcd", Callee::Operator(Operator::Gcd), 2..=usize::MAX, "gcd(a, b, ...)"),
    ("isqrt", Callee::Function(Function::Isqrt), 1..=1, "isqrt(n)"),
    ("is_prime", Callee::Function(Function::IsPrime), 1..=1, "is_prime(n)"),
    ("len", Callee::Length, 1..=1, "len(list)"),
    ("sort", Callee::Sort, 1..=1, "sort(list), as in sort([a, b, c])"),
    ("fill", Callee::Fill, 2..=2, "fill(count, item)"),
    ("sum", Callee::Loop(Operator::Add), 1..=1, "sum(i in 1..n: x) or sum([a, b])"),
    ("count", Callee::Count, 1..=1, "count(i in 1..n: condition) or count([a, b])"),
    ("all", Callee::Loop(Operator::And), 1..=1, "all(i in 1..n: condition) or all([a, b])"),
    ("any", Callee::Loop(Operator::Or), 1..=1, "any(i in 1..n: condition) or any([a, b])"),
    ("least", Callee::Loop(Operator::Min), 1..=1, "least(i in 1..n: x) or min(a, b)"),
    ("most", Callee::Loop(Operator::Max), 1..=1, "most(i in 1..n: x) or max(a, b)"),
];

const NOT: u8 = 2;
const COMPARE: u8 = 3;
const SIGNED: u8 = 6;

/// A binary operator and how tightly it binds.
fn binary(token: &Token) -> Option<(Operator, u8)> {
    let text = match token {
        Token::Symbol(symbol) => symbol,
        Token::Word(word) => word.as_str(),
        _ => return None,
    };
    Some(match text {
        "or" => (Operator::Or, 0),
        "and" => (Operator::And, 1),
        "==" => (Operator::Equal, COMPARE),
        "!=" => (Operator::Unequal, COMPARE),
        "<" => (Operator::Less, COMPARE),
        "<=" => (Operator::AtMost, COMPARE),
        ">" => (Operator::Greater, COMPARE),
        ">=" => (Operator::AtLeast, COMPARE),
        "+" => (Operator::Add, 4),
        "-" => (Operator::Subtract, 4),
        "*" => (Operator::Multiply, 5),
        "/" => (Operator::Divide, 5),
        "^" => (Operator::Power, 7),
        _ => return None,
    })
}

impl<V: Copy> Formula<V> {
    /// Parses `text`, which stands at `place` and gives a number. It may roll dice.
    pub(crate) fn parse(
        text: &str,
        place: Option<&Place>,
        names: &mut dyn Names<Meaning = V>,
    ) -> Result<Self> {
        Self::read(text, place, names, |parser| parser.whole().and_then(number))
    }

    fn read(
        text: &str,
        place: Option<&Place>,
        names: &mut dyn Names<Meaning = V>,
        root: impl FnOnce(&mut Parser<V>) -> Parsed<V>,
    ) -> Result<Self> {
        let mut parser = Parser {
            lexer: Lexer::new(text),
            token: Token::End,
            bytes: 0..0,
            end: 0,
            depth: 0,
            percent: false,
            locals: Vec::new(),
            names,
        };
        match parser.advance().and_then(|_| root(&mut parser)) {
            Ok(root) => {
                Ok(Self { root, text: text.into(), place: place.cloned(), percent: parser.percent })
            }
            Err(fault) => Err(fault.locate(text, place)),
        }
    }

    /// Refuses dice outside `chance_of`. `what` is the formula's role, such as "a chance".
    pub(crate) fn without_dice(self, what: &str) -> Result<Self> {
        if !self.is_random() {
            return Ok(self);
        }
        Err(self.blame(Error::invalid(format!("{what} cannot roll dice")).cure(
            "dice belong in `count`, `damage`, `value` and steps; chance_of(1d20 >= 15) is a number",
        )))
    }
}

struct Parser<'a, V> {
    lexer: Lexer<'a>,
    token: Token,
    bytes: Range<usize>,
    /// Where the token before this one ended.
    end: usize,
    depth: usize,
    percent: bool,
    /// By slot: each name that is bound here, and whether it holds a list.
    locals: Vec<(String, bool)>,
    names: &'a mut dyn Names<Meaning = V>,
}

type Parsed<V> = Result<Node<V>, Fault>;

/// `node`, which stands where a number belongs.
fn number<V: Copy>(node: Node<V>) -> Parsed<V> {
    if !node.is_list() {
        return Ok(node);
    }
    Err(node
        .fault(Error::invalid("a list stands where a number belongs").cure(
            "read one item with [index], or use sum(...), least(...), most(...) or len(...)",
        )))
}

impl<V: Copy> Parser<'_, V> {
    fn advance(&mut self) -> Result<Token, Fault> {
        let (next, bytes) = self.lexer.next()?;
        self.end = std::mem::replace(&mut self.bytes, bytes).end;
        Ok(std::mem::replace(&mut self.token, next))
    }

    fn fault(&self, message: &str, cure: &str) -> Fault {
        Fault::new(Error::invalid(message).cure(cure), &self.bytes)
    }

    fn is_at(&self, symbol: &'static str) -> bool {
        self.token == Token::Symbol(symbol)
    }

    fn whole(&mut self) -> Parsed<V> {
        let root = self.expression(0)?;
        self.finish()?;
        Ok(root)
    }

    fn finish(&self) -> Result<(), Fault> {
        match self.token {
            Token::End => Ok(()),
            Token::Symbol(")") => {
                Err(self.fault("this `)` closes nothing", "remove it, or add a `(`"))
            }
            Token::Symbol("]") => {
                Err(self.fault("this `]` closes nothing", "remove it, or add a `[`"))
            }
            Token::Symbol(",") => Err(self.fault(
                "a comma stands outside a function",
                "use a decimal point and no thousands separators, as in 1250.5",
            )),
            _ => Err(self.no_operator()),
        }
    }

    fn no_operator(&self) -> Fault {
        let missing = "an operator is missing here";
        match &self.token {
            Token::Symbol("..") => self.fault("a range cannot stand here", RANGE),
            Token::Symbol(":") => {
                self.fault("this `:` follows no `name in ...`", "write a loop as sum(i in 1..n: x)")
            }
            Token::Symbol(";") => self.fault(
                "this `;` ends no `let`",
                "write let a = 1d6; let b = 1d8; a + b, and separate arguments with commas",
            ),
            Token::Word(word) if word == "xor" => self.fault(missing, "write xor(a, b)"),
            Token::Word(word) if word == "in" => {
                self.fault(missing, "to look for x in a list, write any(item in list: item == x)")
            }
            _ => {
                let usual = "add one such as `*`; put a name with spaces in quotes";
                self.fault(missing, self.cure_of_stray().unwrap_or(usual))
            }
        }
    }

    /// Fails unless the token is the bracket that closes `open`.
    fn expect_closing(&self, open: &str, close: &'static str) -> Result<(), Fault> {
        match self.token {
            _ if self.is_at(close) => Ok(()),
            Token::End | Token::Symbol("," | ")" | "]") => {
                Err(self.fault(&format!("a `{open}` is not closed"), &format!("add a `{close}`")))
            }
            _ => Err(self.no_operator()),
        }
    }

    fn close(&mut self) -> Result<(), Fault> {
        self.expect_closing("(", ")")?;
        self.advance().map(drop)
    }

    /// The same where the lexer has just read a call's one name.
    fn close_after_name(&mut self, message: &str, cure: &str) -> Result<(), Fault> {
        self.advance()?;
        if !matches!(self.token, Token::Symbol(")") | Token::End) {
            return Err(self.fault(message, cure));
        }
        self.close()
    }

    fn node(&self, start: usize, kind: Kind<V>) -> Node<V> {
        Node::new(kind, start..self.end)
    }

    fn nested(&mut self, least: u8) -> Parsed<V> {
        if self.depth == MAX_DEPTH {
            let error =
                Error::limit(format!("the formula passes the limit of {MAX_DEPTH} on depth"));
            return Err(Fault::new(error.cure("move inner parts into stats"), &self.bytes));
        }
        self.depth += 1;
        let node = self.expression(least);
        self.depth -= 1;
        node
    }

    /// An expression whose operators all bind at least as tightly as `least`.
    fn expression(&mut self, least: u8) -> Parsed<V> {
        let start = self.bytes.start;
        let left = self.operand(least)?;
        self.operators(start, left, least)
    }

    fn operators(&mut self, start: usize, mut left: Node<V>, least: u8) -> Parsed<V> {
        while let Some((_, level)) = binary(&self.token).filter(|&(_, level)| level >= least) {
            let (first, mut rest) = (Box::new(number(left)?), Vec::new());
            while let Some((operator, _)) = binary(&self.token).filter(|&(_, next)| next == level) {
                if level == COMPARE && !rest.is_empty() {
                    return Err(
                        self.fault("comparisons cannot be chained", "write a < b and b < c")
                    );
                }
                self.advance()?;
                let right = match operator {
                    Operator::Power => self.nested(SIGNED),
                    _ => self.expression(level + 1),
                };
                rest.push((operator, right.and_then(number)?));
            }
            left = self.node(start, Kind::Chain(first, rest));
        }
        Ok(left)
    }

    fn operand(&mut self, least: u8) -> Parsed<V> {
        let start = self.bytes.start;
        let is_not = matches!(&self.token, Token::Word(word) if word == "not");
        if is_not && least > NOT {
            return Err(self.fault("`not` cannot stand here", "put it in brackets: (not x)"));
        }
        let is_dice = self.is_at_dice();
        let kind = match self.token {
            Token::Symbol("+") => {
                return self.advance().and_then(|_| self.nested(SIGNED)).and_then(number);
            }
            Token::Symbol("-") => self.prefixed(Function::Negate, SIGNED),
            _ if is_not => self.prefixed(Function::Not, NOT),
            Token::Symbol("(") => self.bracketed(),
            Token::Symbol("[") => self.literal(),
            _ if self.is_at_let() => self.binding(least),
            _ if is_dice => self.dice(start, None),
            _ => self.atom(),
        };
        self.indexed(start, kind?)
    }

    fn prefixed(&mut self, function: Function, least: u8) -> Result<Kind<V>, Fault> {
        self.advance()?;
        Ok(Kind::Call(function, vec![self.nested(least).and_then(number)?]))
    }

    fn bracketed(&mut self) -> Result<Kind<V>, Fault> {
        let start = self.bytes.start;
        let inner = self.inside_brackets()?;
        if self.lexer.sees_die() {
            return self.dice(start, Some(inner));
        }
        self.advance().map(|_| inner.kind)
    }

    /// From a `(` to its `)`, which is left as the token, so that nothing after it has been read.
    fn inside_brackets(&mut self) -> Parsed<V> {
        self.advance()?;
        let inner = self.nested(0)?;
        self.expect_closing("(", ")").map(|()| inner)
    }

    /// A number, a name or a call.
    fn atom(&mut self) -> Result<Kind<V>, Fault> {
        let bytes = self.bytes.clone();
        if matches!(self.token, Token::End | Token::Symbol(_)) || binary(&self.token).is_some() {
            return Err(self.fault("a value is missing here", "add a number, a name or a `(`"));
        }
        match self.advance()? {
            Token::Number(typed) => {
                self.percent |= typed.unit == Unit::Percent;
                Ok(Kind::Number(typed.value))
            }
            Token::Word(name) if self.is_at("(") => self.call(&name, &bytes),
            Token::Word(name) if name == "true" => Ok(Kind::Number(Ratio::ONE)),
            Token::Word(name) if name == "false" => Ok(Kind::Number(Ratio::ZERO)),
            Token::Word(name) | Token::Quoted(name) => self
                .name(&name)
                .map_err(|error| Fault::new(self.with_cure_of_count(&name, error), &bytes)),
            Token::Dice | Token::Symbol(_) | Token::End => unreachable!("it starts no atom"),
        }
    }

    fn name(&mut self, name: &str) -> Result<Kind<V>> {
        if let Some(slot) = self.locals.iter().rposition(|(local, _)| local == name) {
            return Ok(if self.locals[slot].1 { Kind::LocalList(slot) } else { Kind::Local(slot) });
        }
        if let Some(number) = self.names.constant(name) {
            return Ok(Kind::Number(number));
        }
        match self.names.list(name) {
            Some(list) => Ok(Kind::Named(list)),
            None => self.names.variable(name).map(Kind::Input),
        }
    }

    /// The current token is the `(`.
    fn call(&mut self, name: &str, bytes: &Range<usize>) -> Result<Kind<V>, Fault> {
        let Some((_, callee, arity, usage)) = CALLEES.iter().find(|callee| callee.0 == name) else {
            return Err(self.no_function(name, bytes));
        };
        match *callee {
            Callee::Query(query) => return self.query(query),
            Callee::Collection(operator) => return self.collection(operator, usage),
            Callee::Loop(operator) => return self.each(operator, false, usage),
            Callee::Count => return self.each(Operator::Add, true, usage),
            _ => {}
        }
        let mut arguments = Vec::new();
        while arguments.is_empty() || self.is_at(",") {
            self.advance()?;
            arguments.push(self.nested(0)?);
        }
        self.close()?;
        if !arity.contains(&arguments.len()) {
            let count = arguments.len();
            let error =
                Error::invalid(format!("`{name}` has the wrong number of arguments: {count}"));
            return Err(Fault::new(error.cure(format!("write {usage}")), &(bytes.start..self.end)));
        }
        self.applied(*callee, arguments)
    }

    fn no_function(&mut self, name: &str, bytes: &Range<usize>) -> Fault {
        let message = format!("there is no function `{}`", brief(name));
        let error = match self.name(name) {
            Ok(Kind::Named(_) | Kind::LocalList(_)) => Error::invalid(message)
                .cure(format!("read a list's item with {}[index]", brief(name))),
            _ => Error::unknown(message, name, CALLEES.map(|callee| callee.0)),
        };
        Fault::new(error, bytes)
    }

    fn applied(&mut self, callee: Callee, mut arguments: Vec<Node<V>>) -> Result<Kind<V>, Fault> {
        let numbers = |nodes: Vec<Node<V>>| nodes.into_iter().map(number);
        Ok(match callee {
            Callee::Function(Function::If) => lists::choice(arguments)?,
            Callee::Function(function) => {
                self.percent |= function == Function::Prd;
                Kind::Call(function, numbers(arguments).collect::<Result<_, _>>()?)
            }
            Callee::Operator(operator) => {
                let first = Box::new(number(arguments.remove(0))?);
                let rest = numbers(arguments).map(|next| Ok((operator, next?)));
                Kind::Chain(first, rest.collect::<Result<_, _>>()?)
            }
            Callee::Length => match lists::list(arguments.remove(0))? {
                Node { kind: Kind::Named(list), .. } => Kind::Number(list.items.len().into()),
                list => Kind::Length(Box::new(list)),
            },
            Callee::Sort => Kind::Sort(Box::new(lists::list(arguments.remove(0))?)),
            Callee::Fill => {
                let count = number(arguments.remove(0))?;
                Kind::Fill(Box::new([count, number(arguments.remove(0))?]))
            }
            Callee::Query(_) | Callee::Collection(_) | Callee::Loop(_) | Callee::Count => {
                unreachable!("it reads its own")
            }
        })
    }

    /// It is spelled out, as `got(a) >= 1 and got(b) >= 1 ...` or as the sum of those.
    fn collection(&mut self, operator: Operator, usage: &str) -> Result<Kind<V>, Fault> {
        let cure = format!("write {usage}, and quote a name that is not a plain word");
        let missing = "one table's name is expected";
        let (table, bytes) = self.lexer.outcome().map_err(|_| self.fault(missing, &cure))?;
        self.close_after_name(missing, &cure)?;
        let counts = self.names.collection(&table, operator == Operator::And);
        let node = |kind| Node::new(kind, bytes.clone());
        let is_owned = |count| {
            let one = (Operator::AtLeast, node(Kind::Number(Ratio::ONE)));
            node(Kind::Chain(Box::new(node(Kind::Input(count))), vec![one]))
        };
        let mut items =
            counts.map_err(|error| Fault::new(error, &bytes))?.into_iter().map(is_owned);
        let first = items.next().expect("a collection is never empty");
        Ok(Kind::Chain(Box::new(first), items.map(|item| (operator, item)).collect()))
    }

    fn query(&mut self, query: Query) -> Result<Kind<V>, Fault> {
        let (outcome, bytes) = self.lexer.outcome()?;
        let cure = "quote a name that is not a plain word: got(\"Dragon spear\")";
        self.close_after_name("one outcome's name is expected", cure)?;
        self.names
            .query(query, &outcome)
            .map(Kind::Input)
            .map_err(|error| Fault::new(error, &bytes))
    }
}
