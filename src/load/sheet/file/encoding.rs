//! Text in whatever encoding a spreadsheet saved it, decoded a chunk at a time.

use std::io::Read;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{
    BIG5, Decoder, DecoderResult, EUC_KR, Encoding, GBK, SHIFT_JIS, UTF_8, UTF_16BE, UTF_16LE,
    WINDOWS_1250, WINDOWS_1251, WINDOWS_1252,
};

use super::workbook::unsupported;
use crate::error::{Error, ErrorKind, Result, brief};
use crate::message::{message, setting};

/// How much of a file is read at once, and shows its kind, encoding and separator.
pub(super) const CHUNK: usize = 1 << 18;

/// Appends up to `length` bytes, fewer only at the end of the input.
pub(super) fn read_more(
    input: &mut impl Read,
    length: usize,
    bytes: &mut Vec<u8>,
) -> Result<usize> {
    input.take(length as u64).read_to_end(bytes).map_err(|error| {
        Error::of_kind(ErrorKind::Io, format!("the file cannot be read: {error}"))
            .cure("check the path, and that you may use it")
    })
}

pub(super) struct Text<R> {
    input: R,
    /// Read, and not yet decoded.
    bytes: Vec<u8>,
    /// There is none while all has been ASCII, which every likely encoding reads alike.
    decoder: Option<Decoder>,
    /// The encoding, if neither the file nor the caller named it and it is not Unicode.
    pub(super) guessed: Option<&'static Encoding>,
    state: State,
}

#[derive(PartialEq)]
enum State {
    Open,
    /// What follows the text so far is not of the encoding.
    Malformed,
    Ended,
}

/// UTF-16 without a byte-order mark shows by the zero byte in each digit and separator.
fn unmarked_utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    let zeros = |start| bytes.iter().skip(start).step_by(2).filter(|&&byte| byte == 0).count();
    let (even, odd) = (zeros(0), zeros(1));
    let is_utf16 = even.max(odd) > bytes.len() / 10 && even.min(odd) * 4 < even.max(odd);
    is_utf16.then_some(if odd > even { UTF_16LE } else { UTF_16BE })
}

/// Whether the head of a file is text in no encoding.
pub(super) fn is_binary(bytes: &[u8]) -> bool {
    let controls = bytes.iter().filter(|&&byte| matches!(byte, 0..=8 | 14..=25 | 28..=31)).count();
    Encoding::for_bom(bytes).is_none()
        && unmarked_utf16(bytes).is_none()
        && controls > 2 + bytes.len() / 32
}

fn named(label: &str) -> Result<&'static Encoding> {
    let label = label.trim().to_lowercase().replace('_', "-");
    let standard = match &*label {
        "cp936" | "936" => "gbk",
        "cp950" | "950" => "big5",
        "cp932" | "932" => "shift-jis",
        "cp949" | "949" => "euc-kr",
        "utf-8-sig" => "utf-8",
        "utf16" | "utf-16-le" => "utf-16le",
        "utf-16-be" => "utf-16be",
        "latin-1" => "latin1",
        "mac-roman" | "macroman" => "macintosh",
        other => other,
    };
    Encoding::for_label_no_replacement(standard.as_bytes()).ok_or_else(|| {
        let known = [
            "utf-8",
            "utf-16",
            "gbk",
            "big5",
            "shift-jis",
            "euc-kr",
            "windows-1250",
            "windows-1251",
            "windows-1252",
        ];
        Error::unknown(format!("there is no encoding `{}`", brief(&label)), &label, known)
    })
}

/// The likeliest encoding of text that is not all ASCII. A few short cells are little for
/// statistics to go by, so an encoding in which the headers make sense comes first.
fn guess(bytes: &[u8], known_words: impl Fn(&str) -> usize) -> &'static Encoding {
    let (mut sound, mut broken) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        sound += chunk.valid().chars().filter(|c| !c.is_ascii()).count();
        broken += usize::from(!chunk.invalid().is_empty());
    }
    let is_cut = str::from_utf8(bytes).is_err_and(|error| error.error_len().is_none());
    // UTF-8 with a few foreign bytes is still UTF-8, and the error will point at them.
    if sound >= 2 * broken || is_cut && broken == 1 && bytes.len() >= CHUNK {
        return UTF_8;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, bytes.len() < CHUNK);
    let likeliest = detector.guess(None, Utf8Detection::Deny);
    let head = &bytes[..bytes.len().min(4096)];
    // Of equals, the last is taken.
    [WINDOWS_1250, EUC_KR, SHIFT_JIS, WINDOWS_1251, BIG5, GBK, WINDOWS_1252, likeliest]
        .into_iter()
        .max_by_key(|encoding| known_words(&encoding.decode_without_bom_handling(head).0))
        .unwrap_or(likeliest)
}

impl<R: Read> Text<R> {
    /// `bytes` is the first chunk. A byte-order mark overrules the `label`.
    pub(super) fn new(input: R, mut bytes: Vec<u8>, label: Option<&str>) -> Result<Self> {
        if bytes.starts_with(b"\xff\xfe\0\0") || bytes.starts_with(b"\0\0\xfe\xff") {
            return Err(unsupported("in the encoding UTF-32"));
        }
        let mut encoding = label.map(named).transpose()?.or_else(|| unmarked_utf16(&bytes));
        if let Some((marked, length)) = Encoding::for_bom(&bytes) {
            encoding = Some(marked);
            bytes.drain(..length);
        }
        if encoding.is_none() && is_binary(&bytes) {
            return Err(unsupported("binary data"));
        }
        let decoder = encoding.map(Encoding::new_decoder_without_bom_handling);
        Ok(Self { input, bytes, decoder, guessed: None, state: State::Open })
    }

    pub(super) fn is_ended(&self) -> bool {
        self.state == State::Ended
    }

    /// Appends the next chunk. A fault is reported only once all before it has been handed over.
    pub(super) fn read(
        &mut self,
        text: &mut String,
        known_words: impl Fn(&str) -> usize,
    ) -> Result<()> {
        if let (State::Malformed, Some(decoder)) = (&self.state, &self.decoder) {
            return Err(Error::invalid(format!(
                "the text here is not {}",
                decoder.encoding().name()
            ))
            .cure(message![
                "save the file as CSV UTF-8, or name its encoding, as in `",
                setting("encoding").to("gbk"),
                "`"
            ]));
        }
        let is_last = read_more(&mut self.input, CHUNK, &mut self.bytes)? < CHUNK;
        if self.decoder.is_none() && !self.bytes.is_ascii() {
            let encoding = guess(&self.bytes, known_words);
            self.guessed = Some(encoding).filter(|&encoding| encoding != UTF_8);
            self.decoder = Some(encoding.new_decoder_without_bom_handling());
        }
        if is_last {
            self.state = State::Ended;
        }
        match &mut self.decoder {
            None => text.push_str(&String::from_utf8_lossy(&self.bytes)),
            Some(decoder) => {
                text.reserve(self.bytes.len() * 3 + 16);
                let (result, _) =
                    decoder.decode_to_string_without_replacement(&self.bytes, text, is_last);
                if result != DecoderResult::InputEmpty {
                    self.state = State::Malformed;
                }
            }
        }
        self.bytes.clear();
        Ok(())
    }
}
