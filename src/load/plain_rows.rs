//! Reads the plainly written rows of a TOML file straight into drafts.
//!
//! A TOML tree takes many times its text's size, and a huge file is nearly all rows. So each run of
//! rows with only simple keys and values is read here, and is blanked out before the tree is built.
//! Its first row stays, so a run in the wrong place meets the error that it always would.

use std::borrow::Cow;
use std::cell::RefCell;

use rustc_hash::FxHashMap;
use toml_parser::lexer::TokenKind;

use crate::place::Source;
use crate::table::{RowDraft, Written};

/// Runs of rows, by where the first of each starts.
#[derive(Default)]
pub(super) struct PlainRows(RefCell<FxHashMap<usize, Vec<RowDraft>>>);

impl PlainRows {
    /// The runs, and the text that is left to parse, in which everything has kept its place.
    pub(super) fn of(source: &Source) -> (Self, Cow<'_, str>) {
        let (text, mut runs) = (source.contents(), FxHashMap::default());
        let (mut left, mut from) = (String::new(), 0);
        // How deep the brackets are, and how deep they are among the items of `rows`.
        let (mut depth, mut among_rows) = (0usize, None);
        // The last two tokens that were no blanks.
        let mut before = ["", ""];
        'resume: loop {
            for token in toml_parser::Source::new(&text[from..]).lex() {
                let (start, end) = (from + token.span().start(), from + token.span().end());
                match token.kind() {
                    TokenKind::Whitespace => continue,
                    TokenKind::LeftCurlyBracket if among_rows == Some(depth) => {
                        if let Some((rows, first_end, end)) = (Scanner { source, at: start }).run()
                        {
                            runs.insert(start, rows);
                            left.reserve_exact(text.len() - left.len());
                            left.push_str(&text[left.len()..first_end]);
                            left.push_str(&" ".repeat(end - first_end));
                            (from, before) = (end, ["", ""]);
                            continue 'resume;
                        }
                        depth += 1;
                    }
                    TokenKind::LeftSquareBracket if before == ["rows", "="] => {
                        depth += 1;
                        among_rows = among_rows.or(Some(depth));
                    }
                    TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket => depth += 1,
                    TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => {
                        among_rows = among_rows.filter(|&among| among != depth);
                        depth = depth.saturating_sub(1);
                    }
                    _ => {}
                }
                before = [before[1], &text[start..end]];
            }
            let rest = &text[left.len()..];
            return (
                Self(runs.into()),
                if left.is_empty() { text.into() } else { (left + rest).into() },
            );
        }
    }

    /// The run whose first row starts at this byte.
    pub(super) fn take(&self, start: usize) -> Option<Vec<RowDraft>> {
        self.0.borrow_mut().remove(&start)
    }
}

/// Gives `None` at anything that is not plain, valid or not.
struct Scanner<'a> {
    source: &'a Source,
    at: usize,
}

impl<'a> Scanner<'a> {
    /// As many rows as there are, with where the first ends and where the last does.
    fn run(mut self) -> Option<(Vec<RowDraft>, usize, usize)> {
        let mut rows = vec![self.row()?];
        let (first_end, mut end) = (self.at, self.at);
        while let Some(row) = self.comma().and_then(|()| self.row()) {
            rows.push(row);
            end = self.at;
        }
        rows.shrink_to_fit();
        Some((rows, first_end, end))
    }

    /// Passes the bytes that `is_part`, which holds for all that are not ASCII or for none.
    #[inline]
    fn pass(&mut self, is_part: impl Fn(u8) -> bool) -> &'a str {
        let rest = &self.source.contents()[self.at..];
        let length = rest.bytes().position(|byte| !is_part(byte)).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }

    #[inline]
    fn eat(&mut self, byte: u8) -> Option<()> {
        (self.source.contents().as_bytes().get(self.at) == Some(&byte)).then(|| self.at += 1)
    }

    #[inline]
    fn blanks(&mut self) {
        self.pass(|byte| matches!(byte, b' ' | b'\t'));
    }

    /// The comma after a row, and any comments and line ends after that.
    fn comma(&mut self) -> Option<()> {
        self.blanks();
        self.eat(b',')?;
        loop {
            self.blanks();
            let has_comment = self.eat(b'#').is_some();
            self.pass(|byte| has_comment && (byte == b'\t' || !byte.is_ascii_control()));
            let has_return = self.eat(b'\r').is_some();
            if self.eat(b'\n').is_none() {
                return (!has_comment && !has_return).then_some(());
            }
        }
    }

    fn row(&mut self) -> Option<RowDraft> {
        let (start, mut row) = (self.at, RowDraft::default());
        self.eat(b'{')?;
        loop {
            self.blanks();
            let key = self.pass(|byte| byte.is_ascii_lowercase());
            self.blanks();
            self.eat(b'=')?;
            self.blanks();
            let value = self.value(matches!(key, "outcome" | "then" | "family" | "label"))?;
            let is_new = match key {
                "outcome" => row.outcome.replace(value).is_none(),
                "then" => row.then.replace(value).is_none(),
                "chance" => row.chance.replace(value).is_none(),
                "weight" => row.weight.replace(value).is_none(),
                "when" => row.when.replace(value.into()).is_none(),
                "count" => row.count.replace(value.into()).is_none(),
                "damage" => row.damage.replace(value.into()).is_none(),
                "value" => row.value.replace(value.into()).is_none(),
                "family" => row.family.replace(value.into()).is_none(),
                "label" => row.label.replace(value.into()).is_none(),
                _ => false,
            };
            is_new.then(|| self.blanks())?;
            if self.eat(b',').is_none() {
                self.eat(b'}')?;
                row.place = Some(self.source.span(start..self.at));
                return Some(row);
            }
        }
    }

    /// A string on one line without escapes, or digits, with a fraction unless it is a name.
    fn value(&mut self, is_name: bool) -> Option<Written> {
        let start = self.at;
        let text = match [b'"', b'\''].into_iter().find(|&quote| self.eat(quote).is_some()) {
            Some(quote) => {
                let text = self.pass(|it| it != quote && it != b'\\' && !it.is_ascii_control());
                self.eat(quote).map(|()| text)?
            }
            None => {
                let whole = self.pass(|byte| byte.is_ascii_digit());
                let has_point = !is_name && self.eat(b'.').is_some();
                let is_cut = has_point && self.pass(|byte| byte.is_ascii_digit()).is_empty();
                let is_padded = whole.len() > 1 && whole.starts_with('0');
                let text = &self.source.contents()[start..self.at];
                (!whole.is_empty() && !is_cut && !is_padded).then_some(text)?
            }
        };
        Some(Written::at(text, self.source.span(start..self.at)))
    }
}
