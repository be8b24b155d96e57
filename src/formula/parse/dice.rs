//! The grammar of a term of dice, which is one word apart from what stands in brackets.
//!
//! ```text
//! dice   = [ amount ] "d" (amount | "%" | "F") [ "ro" amount ] [ "!" [ amount ] ] [ ending ]
//! ending = ("kh" | "kl" | "dh" | "dl") [ amount ] | "cs" comparison amount
//! amount = digits | "(" formula ")"
//! ```

use super::{Parser, number};
use crate::error::{Error, brief};
use crate::formula::dice::Term;
use crate::formula::lex::{DICE, Token, is_in_word};
use crate::formula::syntax::{Ending, Explosion, Fault, Form, Kind, Node, Operator};
use crate::number::{Ratio, Typed, narrow_char};

const KEEPS: [(&str, Ending); 4] = [
    ("kh", Ending::KeepHighest),
    ("kl", Ending::KeepLowest),
    ("dh", Ending::DropHighest),
    ("dl", Ending::DropLowest),
];

const TESTS: [(&str, Operator); 10] = [
    (">=", Operator::AtLeast),
    ("≥", Operator::AtLeast),
    ("<=", Operator::AtMost),
    ("≤", Operator::AtMost),
    ("==", Operator::Equal),
    ("=", Operator::Equal),
    ("!=", Operator::Unequal),
    ("≠", Operator::Unequal),
    (">", Operator::Greater),
    ("<", Operator::Less),
];

/// Whether a word has nothing but suffixes and their numbers.
fn is_suffixes(word: &str) -> bool {
    let letters = word.to_ascii_lowercase().replace(|c: char| c.is_ascii_digit(), "");
    ["", "kh", "kl", "dh", "dl", "cs"].contains(&letters.strip_prefix("ro").unwrap_or(&letters))
}

/// Whether a word is a die with its suffixes, and so no misspelt name. `df` and `DF` are more
/// likely a defence.
fn is_die(word: &str) -> bool {
    let numbered =
        word.strip_prefix(['d', 'D']).filter(|rest| !rest.starts_with(char::is_alphabetic));
    word.strip_prefix("dF").or(numbered).is_some_and(is_suffixes)
}

impl<V: Copy> Parser<'_, V> {
    fn looks_like_die(&self) -> bool {
        let mut lexer = self.lexer.clone();
        lexer.at = self.bytes.start;
        matches!(&self.token, Token::Word(word) if lexer.sees_die() && is_die(word))
    }

    pub(super) fn is_at_dice(&mut self) -> bool {
        match &self.token {
            Token::Word(word) if self.looks_like_die() => {
                word.len() == 1 || self.name(&word.clone()).is_err()
            }
            token => *token == Token::Dice,
        }
    }

    /// The cure, if the token is a stray part of a term. A `*` before it would make other dice.
    pub(super) fn cure_of_stray(&self) -> Option<&'static str> {
        let Token::Word(word) = &self.token else { return None };
        (self.looks_like_die() || is_suffixes(word)).then_some(DICE)
    }

    /// Gives a cure to the error of an unknown name such as `nd6`, where `n` is known.
    pub(super) fn with_cure_of_count(&mut self, name: &str, error: Error) -> Error {
        match name.trim_end_matches(|c: char| c.is_ascii_digit()).strip_suffix('d') {
            Some(count) if !name.ends_with('d') && self.name(count).is_ok() => error.cure(DICE),
            _ => error,
        }
    }

    /// The term that begins at `start`. A `count` in brackets has been read.
    pub(super) fn dice(&mut self, start: usize, count: Option<Node<V>>) -> Result<Kind<V>, Fault> {
        let count = match count {
            Some(count) => Some(number(count)?),
            None => {
                self.lexer.at = start;
                self.amount()?
            }
        };
        let mut numbers = vec![count.unwrap_or_else(|| self.implied(1))];
        self.lexer.eat("d");
        let is_fudge = self.lexer.eat("f");
        numbers.push(match is_fudge {
            true => self.implied(3),
            false if self.lexer.eat("%") => self.implied(100),
            false => self.needed(start, "write the die's sides, as in 2d6 or 2d(size)")?,
        });
        let rerolls = self.lexer.eat("ro");
        if rerolls {
            numbers.push(self.needed(start, "say up to which face it rerolls, as in 2d6ro2")?);
        }
        let explosion = self.explosion(start, &mut numbers)?;
        let ending = self.ending(start, &mut numbers)?;
        self.checked(start, Form { is_fudge, rerolls, explosion, ending }, numbers)
    }

    fn explosion(&mut self, start: usize, numbers: &mut Vec<Node<V>>) -> Result<Explosion, Fault> {
        if self.lexer.sees("!==") {
            let cure = "write `!=` for unequal, or put a space between an exploding `!` and `==`";
            let error = Error::invalid("`!==` after dice can be read in two ways").cure(cure);
            return Err(Fault::new(error, &(start..self.lexer.at)));
        }
        if self.lexer.sees("!=") || !self.lexer.eat("!") {
            return Ok(Explosion::Never);
        }
        let least = self.amount()?;
        let explosion = if least.is_some() { Explosion::From } else { Explosion::Top };
        numbers.extend(least);
        Ok(explosion)
    }

    fn ending(&mut self, start: usize, numbers: &mut Vec<Node<V>>) -> Result<Ending, Fault> {
        if let Some((_, keep)) = KEEPS.into_iter().find(|(suffix, _)| self.lexer.eat(suffix)) {
            numbers.push(self.amount()?.unwrap_or_else(|| self.implied(1)));
            return Ok(keep);
        }
        if !self.lexer.eat("cs") {
            return Ok(Ending::Sum);
        }
        let cure = "give `cs` a test, as in 8d10cs>=8 or 8d10cs>=(target)";
        self.lexer.skip_while(char::is_whitespace);
        let test = TESTS.into_iter().find(|(sign, _)| self.lexer.eat(sign));
        let (_, test) = test.ok_or_else(|| self.no_term(start, cure))?;
        self.lexer.skip_while(char::is_whitespace);
        numbers.push(self.needed(start, cure)?);
        Ok(Ending::Successes(test))
    }

    /// Ends a term. One without brackets is checked now, even if it is never rolled.
    fn checked(
        &mut self,
        start: usize,
        form: Form,
        numbers: Vec<Node<V>>,
    ) -> Result<Kind<V>, Fault> {
        let lexer = &self.lexer;
        let goes_on = lexer.ahead().next().is_some_and(is_in_word) || lexer.sees_dot();
        if goes_on || lexer.sees("!") && !lexer.sees("!=") {
            let cure = "after dice such as 4d6 may come `ro1`, then `!`, and then one of `kh3`, `kl3`, `dh1`, `dl1` and `cs>=5`";
            return Err(self.no_term(start, cure));
        }
        self.bytes = start..self.lexer.at;
        let plain = numbers.iter().map(|number| match &number.kind {
            Kind::Number(number) => Some(number.clone()),
            _ => None,
        });
        let has_brackets =
            self.lexer.text[self.bytes.clone()].chars().any(|c| narrow_char(c) == '(');
        if let Some(plain) = plain.collect::<Option<Vec<_>>>().filter(|_| !has_brackets) {
            Term::new(form, &plain).map_err(|error| Fault::new(error, &self.bytes))?;
        }
        self.advance().map(|_| Kind::Dice(form, numbers))
    }

    fn implied(&self, number: u8) -> Node<V> {
        Node::new(Kind::Number(number.into()), self.lexer.at..self.lexer.at)
    }

    /// Digits or a formula in brackets, if one of them comes next.
    fn amount(&mut self) -> Result<Option<Node<V>>, Fault> {
        if self.lexer.sees("(") {
            self.advance()?;
            return self.inside_brackets().and_then(number).map(Some);
        }
        let start = self.lexer.at;
        let digits = self.lexer.skip_while(|c| c.is_ascii_digit());
        let bytes = start..self.lexer.at;
        let typed = Typed::read(digits).map_err(|error| Fault::new(error, &bytes))?;
        let value: Option<Ratio> = typed.map(|typed| typed.value);
        Ok(value.map(|value| Node::new(Kind::Number(value), bytes)))
    }

    fn needed(&mut self, start: usize, cure: &str) -> Result<Node<V>, Fault> {
        self.amount()?.ok_or_else(|| self.no_term(start, cure))
    }

    fn no_term(&mut self, start: usize, cure: &str) -> Fault {
        self.lexer.skip_while(|c| is_in_word(c) || "!.".contains(c));
        let bytes = start..self.lexer.at;
        let written = brief(self.lexer.text[bytes.clone()].trim_end());
        let error = Error::invalid(format!("`{written}` is not a number or a term of dice"));
        Fault::new(error.cure(cure), &bytes)
    }
}
