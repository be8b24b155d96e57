//! Splits a formula into tokens.

use std::ops::Range;

use super::syntax::Fault;
use crate::error::{Error, brief};
use crate::number::{Typed, narrow_char};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Token {
    Number(Typed),
    /// The start of a term of dice, which the parser reads letter by letter.
    Dice,
    /// A plain word, which may be a keyword or a function.
    Word(String),
    /// A name of which some part was in quotes.
    Quoted(String),
    Symbol(&'static str),
    End,
}

const SYMBOLS: [&str; 16] =
    ["==", "!=", "<=", ">=", "<", ">", "+", "-", "*", "/", "^", "(", ")", ",", "[", "]"];

/// What people bring from other languages, and what to write here.
const FOREIGN: [(&str, &str); 9] = [
    ("&", "write `and`"),
    ("|", "write `or`"),
    ("!", "write `not`"),
    ("**", "write `^` for a power"),
    ("<>", "write `!=`"),
    ("=", "write `==` to compare; a formula does not start with `=`"),
    ("%", "`%` follows a number, as in 25%; for a remainder write mod(a, b)"),
    ("?", "write if(condition, a, b)"),
    (";", "separate arguments with commas"),
];

/// The cure for a range that is out of place.
pub(super) const RANGE: &str =
    "a range belongs in a loop, as in sum(i in 1..3: i); for a random number write uniform(1, 3)";

/// The cure for a term of dice that has a space or a bare formula in it.
pub(super) const DICE: &str =
    "write dice without spaces, and a formula among them in brackets: 4d6kh3, (n)d6, 2d(size)";

#[derive(Clone)]
pub(super) struct Lexer<'a> {
    pub(super) text: &'a str,
    pub(super) at: usize,
    /// Whether a `let` has begun, so that `;` is a symbol.
    pub(super) has_let: bool,
    /// Whether a loop has begun, so that `:` and `..` are symbols. Before, `a..b` is one name.
    pub(super) has_loop: bool,
}

/// The ASCII twin of a character, with the signs that word processors put in.
fn plain(c: char) -> char {
    match narrow_char(c) {
        '×' => '*',
        '÷' => '/',
        '“' | '”' => '"',
        '‘' | '’' => '\'',
        c => c,
    }
}

/// Words may be in any script, with its combining marks.
pub(super) fn is_in_word(c: char) -> bool {
    let is_sign = c.is_whitespace() || c.is_control() || "‰‱≤≥≠–—、。".contains(c);
    c.is_ascii_alphanumeric() || c == '_' || !(c.is_ascii() || is_sign)
}

impl<'a> Lexer<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { text, at: 0, has_let: false, has_loop: false }
    }

    pub(super) fn ahead(&self) -> impl Iterator<Item = char> + use<'a> {
        self.text[self.at..].chars().map(plain)
    }

    pub(super) fn skip_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let rest = &self.text[self.at..];
        let length = rest.find(|c| !wanted(plain(c))).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }

    pub(super) fn sees(&self, symbol: &str) -> bool {
        let ahead = self.ahead().map(|c| c.to_ascii_lowercase());
        ahead.take(symbol.chars().count()).eq(symbol.chars())
    }

    /// Whether a `d` and the start of a die's sides come next.
    pub(super) fn sees_die(&self) -> bool {
        let is_sides = |c: char| c.is_ascii_digit() || "%(fF".contains(c);
        self.sees("d") && self.ahead().nth(1).is_some_and(is_sides)
    }

    /// Whether a dot comes next that belongs to a name or a number.
    pub(super) fn sees_dot(&self) -> bool {
        self.sees(".") && !(self.has_loop && self.sees(".."))
    }

    /// Passes letters, digits and dots.
    pub(super) fn skip_word(&mut self) {
        self.skip_while(is_in_word);
        while self.sees_dot() {
            self.eat(".");
            self.skip_while(is_in_word);
        }
    }

    /// Passes `symbol` if it comes next, in small or capital letters.
    pub(super) fn eat(&mut self, symbol: &str) -> bool {
        let found = self.sees(symbol);
        if found {
            let taken = self.text[self.at..].chars().take(symbol.chars().count());
            self.at += taken.map(char::len_utf8).sum::<usize>();
        }
        found
    }

    pub(super) fn next(&mut self) -> Result<(Token, Range<usize>), Fault> {
        self.skip_while(char::is_whitespace);
        let start = self.at;
        let token = self.token().map_err(|error| Fault::new(error, &(start..self.at)))?;
        Ok((token, start..self.at))
    }

    /// The outcome that `since(` or `got(` names. Ids such as `2001` need no quotes there.
    pub(super) fn outcome(&mut self) -> Result<(String, Range<usize>), Fault> {
        self.skip_while(char::is_whitespace);
        let start = self.at;
        match self.name().map_err(|error| Fault::new(error, &(start..self.at)))? {
            Token::Word(name) | Token::Quoted(name) if !name.is_empty() => {
                Ok((name, start..self.at))
            }
            _ => Err(Fault::new(
                Error::invalid("an outcome's name is missing").cure("name one, as in since(crit)"),
                &(start..self.at),
            )),
        }
    }

    fn token(&mut self) -> Result<Token, Error> {
        let mut ahead = self.ahead();
        let Some(first) = ahead.next() else { return Ok(Token::End) };
        if first.is_ascii_digit()
            || (first == '.' && ahead.next().is_some_and(|c| c.is_ascii_digit()))
        {
            return self.number();
        }
        if is_in_word(first) || first == '"' || first == '\'' {
            return self.name();
        }
        let binding = [(";", self.has_let), (":", self.has_loop), ("..", self.has_loop)];
        if let Some((symbol, _)) = binding.into_iter().find(|&(s, is_on)| is_on && self.eat(s)) {
            return Ok(Token::Symbol(symbol));
        }
        let foreign = |lexer: &mut Self, length| {
            let (symbol, cure) = FOREIGN.iter().find(|(s, _)| s.len() == length && lexer.eat(s))?;
            Some(Error::invalid(format!("a formula has no `{symbol}`")).cure(*cure))
        };
        if let Some(error) = foreign(self, 2) {
            return Err(error);
        }
        let signs = [("≤", "<="), ("≥", ">="), ("≠", "!=")];
        let mut known = SYMBOLS.into_iter().map(|symbol| (symbol, symbol)).chain(signs);
        if let Some((_, symbol)) = known.find(|(written, _)| self.eat(written)) {
            return Ok(Token::Symbol(symbol));
        }
        Err(foreign(self, 1).unwrap_or_else(|| {
            self.eat(&first.to_string());
            Error::invalid(format!("a formula has no `{first}`"))
                .cure("put a name that is not a plain word in quotes")
        }))
    }

    /// Words and quoted text, joined by dots: `me.hp`, `rare."Dragon spear"`.
    fn name(&mut self) -> Result<Token, Error> {
        let (mut name, mut quoted) = (String::new(), false);
        loop {
            // Only the same kind of quote ends a name, so that it may hold the other kinds.
            if let Some(open) =
                self.text[self.at..].chars().next().filter(|&c| "\"'".contains(plain(c)))
            {
                let rest = &self.text[self.at + open.len_utf8()..];
                let closes = |&(_, c): &(usize, char)| {
                    c == open || (!open.is_ascii() && plain(c) == plain(open))
                };
                let Some((end, close)) = rest.char_indices().find(closes) else {
                    self.at = self.text.len();
                    return Err(
                        Error::invalid("a quoted name does not end").cure("add the closing quote")
                    );
                };
                name += &rest[..end];
                self.at += open.len_utf8() + end + close.len_utf8();
                quoted = true;
            } else {
                name += self.skip_while(is_in_word);
            }
            if !(self.sees_dot() && self.eat(".")) {
                return Ok(if quoted { Token::Quoted(name) } else { Token::Word(name) });
            }
            name.push('.');
        }
    }

    fn number(&mut self) -> Result<Token, Error> {
        let start = self.at;
        let is_dice = !self.skip_while(|c| c.is_ascii_digit()).is_empty() && self.sees_die();
        self.skip_word();
        if is_dice {
            return Ok(Token::Dice);
        }
        if self.text[..self.at].ends_with(['e', 'E']) && (self.eat("-") || self.eat("+")) {
            self.skip_while(is_in_word);
        }
        let written: String = self.text[start..self.at].chars().map(plain).collect();
        let end = self.at;
        self.skip_while(|c| c == ' ');
        if !["%", "‰", "‱"].iter().any(|sign| self.eat(sign)) {
            self.at = end;
        }
        Typed::read(&self.text[start..self.at])?.map(Token::Number).ok_or_else(|| {
            let cure = if written.contains("..") {
                RANGE
            } else if written.trim_start_matches(|c: char| c.is_ascii_digit()).starts_with('d') {
                "write dice like 2d6 or 2d(size), and `*` before a name that a number multiplies"
            } else {
                "write it like 0.2, 20%, 1e-4 or 2d6, with `*` before a name that it multiplies"
            };
            Error::invalid(format!("`{}` is not a number", brief(written))).cure(cure)
        })
    }
}
