//! From a file's bytes to a TOML tree, with syntax errors that say what to do.

use toml::Spanned;
use toml::de::{DeTable, DeValue};
use toml_parser::lexer::TokenKind;

use crate::budget::MAX_ROWS;
use crate::error::{Error, Result};
use crate::place::Source;
use crate::table::too_many_rows;

/// The text of a file in UTF-8, or in UTF-16 with its byte-order mark.
pub(super) fn decode(name: &str, bytes: &[u8]) -> Result<Source> {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        let (pairs, odd) = bytes.as_chunks();
        let text =
            char::decode_utf16(pairs.iter().copied().map(unit)).collect::<Result<String, _>>();
        text.ok().filter(|_| odd.is_empty()).ok_or(0)
    };
    let text = match bytes {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        _ => str::from_utf8(bytes).map(str::to_owned).map_err(|error| error.valid_up_to()),
    };
    let text = text.and_then(|text| text.find('\0').map_or(Ok(text), |_| Err(0)));
    let text = text.map_err(|valid| {
        let shown =
            Source::text(name, String::from_utf8_lossy(&bytes[..bytes.len().min(valid + 40)]));
        Error::invalid("the file is not in UTF-8, as TOML and JSON must be")
            .cure("save it again as UTF-8")
            .at(&shown.span(valid..valid + 1))
    })?;
    let text = text.strip_prefix('\u{feff}').map(str::to_owned).unwrap_or(text);
    Ok(Source::text(name, if text.contains('\n') { text } else { text.replace('\r', "\n") }))
}

/// `text` is the source's, in which some parts may have been blanked out.
pub(super) fn parse<'a>(source: &Source, text: &'a str) -> Result<Spanned<DeValue<'a>>> {
    let table = DeTable::parse(text).map_err(|error| {
        let bytes = error.span().unwrap_or_default();
        let start = source.contents().floor_char_boundary(bytes.start);
        let (before, after) = source.contents().split_at(start);
        let cure = cure(
            error.message(),
            before.rsplit('\n').next().unwrap_or(""),
            after.lines().next().unwrap_or(""),
        );
        Error::invalid(format!("this is not valid TOML: {}", error.message()))
            .cure(cure)
            .at(&source.span(bytes))
    })?;
    Ok(Spanned::new(table.span(), DeValue::Table(table.into_inner())))
}

/// Rows take many times their text's size, so they are counted before they are read.
pub(super) fn refuse_oversized(source: &Source) -> Result<()> {
    const TOKENS_FOR_A_ROW: usize = 50;
    if source.contents().len() < 3 * MAX_ROWS {
        return Ok(());
    }
    let (mut rows, mut previous) = (0, TokenKind::Eof);
    for (tokens, token) in toml_parser::Source::new(source.contents()).lex().enumerate() {
        let kind = token.kind();
        let is_header = kind == TokenKind::LeftSquareBracket && previous == kind;
        rows += usize::from(
            is_header || (kind == TokenKind::LeftCurlyBracket && previous != TokenKind::Equals),
        );
        if rows > MAX_ROWS || tokens > TOKENS_FOR_A_ROW * MAX_ROWS {
            return Err(too_many_rows().at(&source.span(token.span().start()..token.span().end())));
        }
        if kind != TokenKind::Whitespace {
            previous = kind;
        }
    }
    Ok(())
}

/// What most often lies behind a syntax error between these two parts of a line.
fn cure(message: &str, before: &str, after: &str) -> &'static str {
    let value = before.rsplit('=').next().unwrap_or("").to_owned()
        + after.split([',', '}', '#']).next().unwrap_or("");
    if message.contains("duplicate") {
        "give each name once"
    } else if [before, after]
        .iter()
        .any(|part| part.contains(['“', '”', '‘', '’', '，', '＝', '\u{a0}', '\u{3000}']))
    {
        "use plain quotes, commas and spaces, not typographic or full-width ones"
    } else if message.contains("key") && !after.is_ascii() {
        "put a name that is not in plain ASCII in quotes: [tables.\"长剑\"]"
    } else if before.contains('=')
        && !value.trim().is_empty()
        && !value.contains(['"', '\'', '[', '{'])
    {
        "put names, percentages, fractions and formulas in quotes: chance = \"20%\""
    } else {
        "look for a missing quote, comma or bracket here or just before"
    }
}
