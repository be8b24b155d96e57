//! The grammar of formulas.
//!
//! ```text
//! or      = and { "or" and }
//! and     = not { "and" not }
//! not     = "not" not | compare
//! compare = sum [ ("==" | "!=" | "<" | "<=" | ">" | ">=") sum ]
//! sum     = product { ("+" | "-") product }
//! product = signed { ("*" | "/") signed }
//! signed  = ("-" | "+") signed | power
//! power   = atom [ "^" signed ]
//! atom    = number | dice | name | function "(" or { "," or } ")"
//!         | ("since" | "got") "(" name ")" | "(" or ")"
//! ```

use std::ops::{Range, RangeInclusive};

use super::lex::{Lexer, Token};
use super::syntax::{Fault, Formula, Function, Kind, Node, Operator, Query};
use crate::budget::MAX_DEPTH;
use crate::error::{Error, Result, brief};
use crate::number::{Ratio, Unit};
use crate::place::Place;

/// What the names in a formula mean where it stands. Errors need no place.
pub(crate) trait Names {
    /// What a formula holds in place of a name.
    type Meaning: Copy;
    fn variable(&mut self, name: &str) -> Result<Self::Meaning>;
    fn query(&mut self, query: Query, outcome: &str) -> Result<Self::Meaning>;
}

#[derive(Clone, Copy)]
enum Callee {
    Function(Function),
    /// An operator that is put between the arguments.
    Operator(Operator),
    Query(Query),
}

const CALLEES: [(&str, Callee, RangeInclusive<usize>, &str); 15] = [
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
    /// Parses `text`, which stands at `place`. It may roll dice.
    pub(crate) fn parse(
        text: &str,
        place: Option<&Place>,
        names: &mut dyn Names<Meaning = V>,
    ) -> Result<Self> {
        let lexer = Lexer::new(text);
        let mut parser = Parser {
            lexer,
            token: Token::End,
            bytes: 0..0,
            end: 0,
            depth: 0,
            percent: false,
            names,
        };
        match parser.whole() {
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
            "dice belong in `count`, `damage` and a duel's steps; chance_of(1d20 >= 15) is a number",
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
    names: &'a mut dyn Names<Meaning = V>,
}

type Parsed<V> = Result<Node<V>, Fault>;

impl<V: Copy> Parser<'_, V> {
    fn advance(&mut self) -> Result<Token, Fault> {
        let (next, bytes) = self.lexer.next()?;
        self.end = std::mem::replace(&mut self.bytes, bytes).end;
        Ok(std::mem::replace(&mut self.token, next))
    }

    fn fault(&self, message: &str, cure: &str) -> Fault {
        Fault::new(Error::invalid(message).cure(cure), &self.bytes)
    }

    fn whole(&mut self) -> Parsed<V> {
        self.advance()?;
        let root = self.expression(0)?;
        match self.token {
            Token::End => Ok(root),
            Token::Symbol(")") => {
                Err(self.fault("this `)` closes nothing", "remove it, or add a `(`"))
            }
            Token::Symbol(",") => Err(self.fault(
                "a comma stands outside a function",
                "use a decimal point and no thousands separators, as in 1250.5",
            )),
            _ => Err(self.no_operator()),
        }
    }

    fn no_operator(&self) -> Fault {
        self.fault(
            "an operator is missing here",
            "add one such as `*`; put a name with spaces in quotes",
        )
    }

    fn close(&mut self) -> Result<(), Fault> {
        match self.token {
            Token::Symbol(")") => self.advance().map(drop),
            Token::End | Token::Symbol(",") => Err(self.fault("a `(` is not closed", "add a `)`")),
            _ => Err(self.no_operator()),
        }
    }

    fn node(&self, start: usize, kind: Kind<V>) -> Node<V> {
        let random = match &kind {
            Kind::Number(_) | Kind::Input(_) | Kind::Call(Function::ChanceOf, _) => false,
            Kind::Dice { .. } | Kind::Call(Function::Uniform, _) => true,
            Kind::Chain(first, rest) => {
                first.random || rest.iter().any(|(_, operand)| operand.random)
            }
            Kind::Call(_, arguments) => arguments.iter().any(|argument| argument.random),
        };
        Node { kind, bytes: start..self.end, random }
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
        let mut left = self.operand(least)?;
        while let Some((_, level)) = binary(&self.token).filter(|&(_, level)| level >= least) {
            let mut rest = Vec::new();
            while let Some((operator, _)) = binary(&self.token).filter(|&(_, next)| next == level) {
                if level == COMPARE && !rest.is_empty() {
                    return Err(
                        self.fault("comparisons cannot be chained", "write a < b and b < c")
                    );
                }
                self.advance()?;
                let right = match operator {
                    Operator::Power => self.nested(SIGNED)?,
                    _ => self.expression(level + 1)?,
                };
                rest.push((operator, right));
            }
            left = self.node(start, Kind::Chain(Box::new(left), rest));
        }
        Ok(left)
    }

    fn operand(&mut self, least: u8) -> Parsed<V> {
        let bytes = self.bytes.clone();
        let is_not = matches!(&self.token, Token::Word(word) if word == "not");
        if is_not && least > NOT {
            return Err(self.fault("`not` cannot stand here", "put it in brackets: (not x)"));
        }
        if matches!(self.token, Token::End | Token::Symbol(")" | ","))
            || binary(&self.token).is_some_and(|(_, level)| level != 4)
        {
            return Err(self.fault("a value is missing here", "add a number, a name or a `(`"));
        }
        let kind = match self.advance()? {
            Token::Symbol("+") => return self.nested(SIGNED),
            Token::Symbol("-") => Kind::Call(Function::Negate, vec![self.nested(SIGNED)?]),
            Token::Word(_) if is_not => Kind::Call(Function::Not, vec![self.nested(NOT)?]),
            Token::Number(typed) => {
                self.percent |= typed.unit == Unit::Percent;
                Kind::Number(typed.value)
            }
            Token::Dice { count, sides } => Kind::Dice { count, sides },
            Token::Word(name) if self.token == Token::Symbol("(") => self.call(&name, &bytes)?,
            Token::Word(name) if name == "true" => Kind::Number(Ratio::ONE),
            Token::Word(name) if name == "false" => Kind::Number(Ratio::ZERO),
            Token::Word(name) | Token::Quoted(name) => self.variable(&name, &bytes)?,
            Token::Symbol(_) | Token::End => {
                let inner = self.nested(0)?;
                self.close()?;
                inner.kind
            }
        };
        Ok(self.node(bytes.start, kind))
    }

    fn variable(&mut self, name: &str, bytes: &Range<usize>) -> Result<Kind<V>, Fault> {
        self.names.variable(name).map(Kind::Input).map_err(|error| {
            let is_die = name.strip_prefix('d').is_some_and(|sides| sides.parse::<u64>().is_ok());
            Fault::new(
                if is_die { error.cure(format!("for a die, write 1{name}")) } else { error },
                bytes,
            )
        })
    }

    /// The current token is the `(`.
    fn call(&mut self, name: &str, bytes: &Range<usize>) -> Result<Kind<V>, Fault> {
        let Some((_, callee, arity, usage)) = CALLEES.iter().find(|callee| callee.0 == name) else {
            let message = format!("there is no function `{}`", brief(name));
            return Err(Fault::new(
                Error::unknown(message, name, CALLEES.map(|callee| callee.0)),
                bytes,
            ));
        };
        let mut arguments = Vec::new();
        while !matches!(callee, Callee::Query(_))
            && (arguments.is_empty() || self.token == Token::Symbol(","))
        {
            self.advance()?;
            arguments.push(self.nested(0)?);
        }
        let count = arguments.len();
        let kind = match *callee {
            Callee::Query(query) => return self.query(query),
            Callee::Function(function) => {
                self.percent |= function == Function::Prd;
                Kind::Call(function, arguments)
            }
            Callee::Operator(operator) => {
                let first = arguments.remove(0);
                Kind::Chain(
                    Box::new(first),
                    arguments.into_iter().map(|next| (operator, next)).collect(),
                )
            }
        };
        self.close()?;
        if !arity.contains(&count) {
            let error =
                Error::invalid(format!("`{name}` has the wrong number of arguments: {count}"));
            return Err(Fault::new(error.cure(format!("write {usage}")), &(bytes.start..self.end)));
        }
        Ok(kind)
    }

    fn query(&mut self, query: Query) -> Result<Kind<V>, Fault> {
        let (outcome, bytes) = self.lexer.outcome()?;
        self.advance()?;
        if !matches!(self.token, Token::Symbol(")") | Token::End) {
            let cure = "quote a name that is not a plain word: got(\"Dragon spear\")";
            return Err(self.fault("one outcome's name is expected", cure));
        }
        self.close()?;
        self.names
            .query(query, &outcome)
            .map(Kind::Input)
            .map_err(|error| Fault::new(error, &bytes))
    }
}
