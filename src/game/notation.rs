//! Reading games and positions.
//!
//! ```text
//! position = part { " " part }
//! part     = game "@" numbers
//! game     = piece { "+" piece } | heap
//! piece    = "king" | "rook" | "bishop" | "knight" | "queen" | "wythoff" | "nightrider"
//!          | ("leap" | "ride") ":" integer "," integer
//! heap     = "nim" | "kayles" | "officers" | "grundy" | "lasker"
//!          | "dawson" [ ":chess" | ":kayles" ] | [digit] "." { digit }
//!          | "take:" ("squares" | "primes" | "fibonacci" | "powers" | amount { "," amount })
//! amount   = number [ ".." number ]
//! numbers  = number { "," number }
//! ```

use std::str::FromStr;

use dashu_int::{IBig, UBig};

use super::heap::{Heap, Octal};
use super::piece::{Leap, Piece, named_leaps};
use super::position::{Part, Position};
use super::rules::{Game, Rules};
use crate::error::{Error, Result, brief};
use crate::number::{Ratio, Typed, Unit, narrow_char};

const PIECES: [&str; 7] = ["king", "rook", "bishop", "knight", "queen", "wythoff", "nightrider"];
const HEAPS: [&str; 6] = ["nim", "kayles", "officers", "grundy", "dawson", "lasker"];
const AMOUNTS: &str = "write `take:1..4`, `take:1,3,4`, or `take:squares`, `take:primes`, `take:fibonacci` or `take:powers`";
const WITH_ARGUMENTS: [&str; 3] = ["leap", "ride", "take"];
/// Moves of a piece, and digits of an octal code.
const MAX_MOVES: usize = 256;
const MAX_LEAP: i64 = 1_000_000_000_000;

impl FromStr for Game {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = plain(text);
        let word = Word::whole(&text).trim();
        if let Some((_, place)) = word.split_once("@") {
            return Err(place.fault(
                "a game is wanted here, not a position",
                "leave out the `@` and what follows it",
            ));
        }
        game(word)
    }
}

impl FromStr for Position {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = plain(text);
        let parts = Word::whole(&text).words().map(part).collect::<Result<Vec<_>>>()?;
        if parts.is_empty() {
            return Err(Error::invalid("there is no position")
                .cure("write a game and where it stands, such as `queen@5,7` or `nim@3,4,5`"));
        }
        Ok(Self { parts })
    }
}

/// Numbers with commas or spaces between them, as a player types a move.
pub(super) fn bare_numbers(text: &str) -> Result<Vec<UBig>> {
    let text = plain(text);
    let lists = Word::whole(&text).words().map(numbers).collect::<Result<Vec<_>>>()?;
    Ok(lists.concat())
}

/// Text in lower case, without the full-width forms that input methods type.
pub(super) fn plain(text: &str) -> String {
    text.chars().map(|c| narrow_char(c).to_ascii_lowercase()).collect()
}

/// A stretch of the text, which an error can point at.
#[derive(Clone, Copy)]
struct Word<'a> {
    all: &'a str,
    start: usize,
    text: &'a str,
}

impl<'a> Word<'a> {
    fn whole(text: &'a str) -> Self {
        Self { all: text, start: 0, text }
    }

    fn slice(self, start: usize, end: usize) -> Self {
        Self { start: self.start + start, text: &self.text[start..end], ..self }
    }

    fn trim(self) -> Self {
        let start = self.text.len() - self.text.trim_start().len();
        self.slice(start, start + self.text.trim().len())
    }

    fn split_once(self, separator: &str) -> Option<(Self, Self)> {
        let at = self.text.find(separator)?;
        Some((self.slice(0, at), self.slice(at + separator.len(), self.text.len())))
    }

    fn split(self, separator: char) -> impl Iterator<Item = Self> {
        let mut start = 0;
        self.text.split(separator).map(move |text| {
            let word = self.slice(start, start + text.len());
            start += text.len() + 1;
            word.trim()
        })
    }

    /// Splits at white space, except after a comma.
    fn words(self) -> impl Iterator<Item = Self> {
        let mut rest = self.trim();
        std::iter::from_fn(move || {
            let mut after_comma = false;
            let end = rest.text.find(|c: char| {
                after_comma = c == ',' || after_comma && c.is_whitespace();
                c.is_whitespace() && !after_comma
            });
            let word = rest.slice(0, end.unwrap_or(rest.text.len()));
            let after = rest.text[word.text.len()..].trim_start();
            rest = rest.slice(rest.text.len() - after.len(), rest.text.len());
            (!word.text.is_empty()).then_some(word)
        })
    }

    fn blame(self, error: Error) -> Error {
        error.within(self.all, self.start..self.start + self.text.len(), None)
    }

    fn fault(self, cause: impl Into<String>, cure: impl Into<String>) -> Error {
        self.blame(Error::invalid(cause).cure(cure))
    }

    fn quoted(self) -> String {
        format!("`{}`", brief(self.text))
    }
}

fn part(word: Word<'_>) -> Result<Part> {
    let Some((name, place)) = word.split_once("@") else {
        if word.text.starts_with(['+', ',']) || word.text.bytes().all(|b| b.is_ascii_digit()) {
            return Err(word.fault(
                format!("{} is not a position", word.quoted()),
                "put commas between numbers and spaces between games: `queen@5,7 nim@3,4`",
            ));
        }
        let game = game(word)?;
        let example = if game.is_piece() { "5,7" } else { "20" };
        return Err(word.fault(
            format!("{} does not say where the game stands", word.quoted()),
            format!("add `@` and the place, as in `{}@{example}`", brief(game)),
        ));
    };
    let (game, at) = (game(name)?, numbers(place)?);
    if game.is_piece() && at.len() != 2 {
        return Err(place.fault(
            format!("a piece stands at two coordinates, not {}", at.len()),
            format!("write X,Y, as in `{}@5,7`", brief(game)),
        ));
    }
    Ok(Part { game, at })
}

fn numbers(list: Word<'_>) -> Result<Vec<UBig>> {
    list.split(',').map(natural).collect()
}

fn integer(word: Word<'_>) -> Result<IBig> {
    let number = whole_number(&word.all[..word.start], word.text, "12, 1_000 or 1e18");
    Ok(number.map_err(|error| word.blame(error))?.big().numerator().clone())
}

/// One number of a position, which follows the text `before`. A cure offers the `examples`.
pub(super) fn whole_number(before: &str, text: &str, examples: &str) -> Result<Ratio> {
    if text.is_empty() {
        return Err(Error::invalid("a number is missing").cure("write a whole number here"));
    }
    let is_group = text.len() == 3 && text.bytes().all(|b| b.is_ascii_digit());
    if is_group && text.starts_with('0') && before.ends_with(',') {
        return Err(Error::invalid(format!(
            "`{text}` looks like the thousands of a longer number"
        ))
        .cure("commas separate numbers, so write 1000 or 1_000"));
    }
    match Typed::read(text)? {
        Some(Typed { value, unit: Unit::Bare }) if value.is_integer() => Ok(value),
        _ => Err(Error::invalid(format!("`{}` is not a whole number", brief(text)))
            .cure(format!("write one such as {examples}"))),
    }
}

fn natural(word: Word<'_>) -> Result<UBig> {
    UBig::try_from(integer(word)?).map_err(|_| {
        word.fault(format!("{} is negative", word.quoted()), "write a whole number from 0 up")
    })
}

fn game(word: Word<'_>) -> Result<Game> {
    if super::written::is_file(word.text) {
        return Err(word.fault(
            format!("{} is a file, and only a built-in game can stand here", word.quoted()),
            "a file's game can be solved, mapped and played; the library loads it with a `Loader`",
        ));
    }
    let rules = match word.split('+').nth(1).is_none().then(|| heap(word)).flatten() {
        Some(heap) => Rules::Heap(heap?),
        None => Rules::Piece(piece(word)?),
    };
    Ok(Game::new(word.text.split_whitespace().collect(), rules))
}

/// The heap game that `word` is meant to be, if it is meant to be one.
fn heap(word: Word<'_>) -> Option<Result<Heap>> {
    Some(match word.text {
        "nim" => Ok(Heap::Nim),
        "kayles" => Ok(Heap::Octal(Octal::new(vec![0, 7, 7]))),
        "officers" => Ok(Heap::Octal(Octal::new(vec![0, 6]))),
        "grundy" => Ok(Heap::Octal(Octal::grundys_game())),
        "lasker" => Ok(Heap::Lasker),
        "dawson" | "dawson:chess" => Ok(Heap::Octal(Octal::new(vec![0, 1, 3, 7]))),
        "dawson:kayles" => Ok(Heap::Octal(Octal::new(vec![0, 0, 7]))),
        text if text.starts_with("dawson:") => Err(word.fault(
            format!("{} is not one of Dawson's games", word.quoted()),
            "write `dawson:chess`, which is 0.137, or `dawson:kayles`, which is 0.07",
        )),
        "take:squares" => Ok(Heap::TakeSquares),
        "take:primes" => Ok(Heap::TakePrimes),
        "take:fibonacci" => Ok(Heap::TakeFibonacci),
        "take:powers" => Ok(Heap::TakePowers),
        "take" | "take:" => Err(word.fault("`take` does not say how many may be taken", AMOUNTS)),
        text if text.starts_with("take:") => take(word.slice("take:".len(), text.len())),
        text if text.starts_with(|c: char| c == '.' || c.is_ascii_digit()) => octal(word),
        _ => return None,
    })
}

fn take(list: Word<'_>) -> Result<Heap> {
    if list.text.starts_with(char::is_alphabetic) {
        return Err(list.fault(format!("{} is not a list of amounts", list.quoted()), AMOUNTS));
    }
    let amount = |word: Word<'_>| {
        let (least, most) = word.split_once("..").unwrap_or((word, word));
        let (least, most) = (natural(least)?, natural(most)?);
        if least.is_zero() {
            return Err(word.fault("taking 0 could go on for ever", "take at least 1"));
        }
        if least > most {
            let cause = format!("the range {} is empty", word.quoted());
            return Err(word.fault(cause, "put the smaller number first"));
        }
        Ok((least, most))
    };
    Heap::take(list.split(',').map(amount).collect::<Result<_>>()?).map_err(|e| list.blame(e))
}

fn octal(word: Word<'_>) -> Result<Heap> {
    let malformed = || {
        let cause = format!("{} is not an octal code", word.quoted());
        word.fault(cause, "write 0 or 4, a point and digits from 0 to 7, such as `0.07`")
    };
    let (whole, fraction) = word.split_once(".").ok_or_else(malformed)?;
    let all = format!("{:0>1}{}", whole.text, fraction.text);
    if whole.text.len() > 1 || word.text == "." || !all.bytes().all(|b| b.is_ascii_digit()) {
        return Err(malformed());
    }
    if let Some(at) = word.text.find(['8', '9']) {
        let digit = word.slice(at, at + 1);
        return Err(digit.fault(
            format!("{} is not an octal digit", digit.quoted()),
            "use 0 to 7: add 1 to leave no heap, 2 to leave one and 4 to leave two",
        ));
    }
    if !all.starts_with(['0', '4']) {
        return Err(whole.fault(
            "a move that neither takes nor splits could go on for ever",
            "start the code with `0.`, or with `4.` to allow a split that takes nothing",
        ));
    }
    if fraction.text.len() > MAX_MOVES {
        let error = Error::limit(format!("the code passes the limit of {MAX_MOVES} digits"));
        return Err(word.blame(error.cure("use a shorter code, or `take:` for a subtraction game")));
    }
    Ok(Heap::Octal(Octal::new(all.bytes().map(|digit| digit - b'0').collect())))
}

fn piece(word: Word<'_>) -> Result<Piece> {
    let mut leaps = Vec::new();
    for term in word.split('+') {
        match named_leaps(term.text) {
            Some(named) => leaps.extend(named),
            None => leaps.push(leap(term)?),
        }
        if leaps.len() > MAX_MOVES {
            let error = Error::limit(format!("the piece passes the limit of {MAX_MOVES} moves"));
            return Err(term.blame(error.cure("use fewer moves")));
        }
    }
    Ok(Piece::new(leaps))
}

fn leap(term: Word<'_>) -> Result<Leap> {
    let (kind, arguments) = term.split_once(":").unwrap_or((term, term));
    if !matches!(kind.text, "leap" | "ride") {
        return Err(not_a_piece(term, kind));
    }
    let [a, b] = arguments.split(',').collect::<Vec<_>>()[..] else {
        let cure = format!("write `{}:A,B`, such as `{0}:2,1`", kind.text);
        return Err(term.fault(format!("{} needs two numbers", kind.quoted()), cure));
    };
    let length = |word| {
        let length = i64::try_from(integer(word)?).ok();
        length.filter(|length| (-MAX_LEAP..=MAX_LEAP).contains(length)).ok_or_else(|| {
            let error = Error::limit(format!("a step passes the limit of {MAX_LEAP} squares"));
            word.blame(error.cure("use a shorter step"))
        })
    };
    let by = [length(a)?, length(b)?];
    if by[0] + by[1] <= 0 {
        return Err(term.fault(
            format!("{} comes no nearer to the goal, so play could go on for ever", term.quoted()),
            "a move takes X,Y to X-A,Y-B, and A + B must be above 0",
        ));
    }
    Ok(Leap { by, rides: kind.text == "ride" })
}

fn not_a_piece(term: Word<'_>, kind: Word<'_>) -> Error {
    if term.text.is_empty() {
        return term.fault("a game's name is missing", "write one such as `queen+knight` or `nim`");
    }
    if heap(term).is_some() {
        return term.fault(
            format!("{} is a heap game, and `+` joins the moves of pieces", term.quoted()),
            "for a sum, put a space between whole positions: `queen@5,7 nim@3`",
        );
    }
    if PIECES.contains(&kind.text) || HEAPS.contains(&kind.text) {
        let cause = format!("{} takes nothing after a colon", kind.quoted());
        return term.fault(cause, "a position is written with `@`, as in `queen@5,7`");
    }
    let known: Vec<&str> = [&PIECES[..], &HEAPS, &WITH_ARGUMENTS].concat();
    let cure = match crate::error::nearest(kind.text, &known) {
        Some(nearest) => format!("did you mean `{nearest}`?"),
        None => format!(
            "choose from {}, leap:A,B, ride:A,B, {}, take:1..4 or an octal code such as 0.07",
            PIECES.join(", "),
            HEAPS.join(", ")
        ),
    };
    kind.fault(format!("unknown game {}", kind.quoted()), cure)
}
