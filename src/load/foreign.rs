//! Files that are neither TOML nor sheets, and are refused as what they are.

use crate::error::Error;

/// As much of a file as it takes to tell its kind.
fn start(bytes: &[u8]) -> String {
    // Without its zeros, ASCII in UTF-16 is plain ASCII.
    let start: Vec<u8> = bytes.iter().take(1 << 16).copied().filter(|&byte| byte != 0).collect();
    let text = String::from_utf8_lossy(&start);
    text.trim_start_matches(['\u{feff}', '\u{fffd}']).trim_start().to_owned()
}

/// The lines that are neither blank nor comments.
fn lines(text: &str) -> impl Iterator<Item = &str> {
    let is_comment = |line: &str| line.starts_with('#') || line.starts_with("//");
    text.lines().map(str::trim).filter(move |line| !line.is_empty() && !is_comment(line))
}

/// Whether a file starts as a JSON object does, which no TOML file can.
pub(super) fn is_object(bytes: &[u8]) -> bool {
    let text = start(bytes);
    let text =
        text.strip_prefix("/*").and_then(|text| text.split_once("*/")).map_or(&*text, |cut| cut.1);
    let mut signs = lines(text).flat_map(str::chars).filter(|c| !c.is_whitespace());
    signs.next() == Some('{') && matches!(signs.next(), Some('"' | '}' | '/'))
}

/// What a file is, if it could not be read because it is another kind of file.
pub(super) fn refusal(name: &str, bytes: &[u8], is_sheet: bool) -> Option<Error> {
    const SHEET: &str = "save its rows as CSV, with columns such as `table`, `item` and `chance`, or \
                         write them as TOML, as `oddsmith example chest` shows";
    let text = start(bytes);
    let ending = name.rsplit_once('.').map_or(String::new(), |(_, ending)| ending.to_lowercase());
    let first = lines(&text).next().unwrap_or_default();
    let after_bracket = text.strip_prefix('[').unwrap_or_default().trim_start();
    let is_statement = |line: &str| {
        let line = line.to_uppercase();
        ["INSERT INTO ", "REPLACE INTO ", "CREATE TABLE ", "DROP TABLE ", "DELETE FROM "]
            .iter()
            .any(|statement| line.starts_with(statement))
    };
    let key = first.split_once(": ").map(|(key, _)| key).or(first.strip_suffix(':'));
    let is_mapping = key.is_some_and(|key| !key.contains(['=', '[', ',', ';', '\t']));
    let has_toml = || lines(&text).any(|line| line.contains(" = "));
    let starts_as_yaml =
        is_mapping || ["---", "%YAML", "- "].iter().any(|mark| first.starts_with(mark));
    let (kind, cure) = if is_object(bytes)
        || after_bracket.starts_with('{')
        || ending == "json" && !has_toml()
    {
        ("JSON, and of JSON only Minecraft's loot tables are read, which have `pools`", SHEET)
    } else if ending == "sql" || lines(&text).any(is_statement) {
        (
            "SQL, which is not read",
            "load it into a database, and export the table as CSV with its header; the columns of a `*_loot_template` are then recognised",
        )
    } else if matches!(&*ending, "yml" | "yaml") || !is_sheet && starts_as_yaml && !has_toml() {
        ("YAML, which is not read", SHEET)
    } else if !is_sheet && first.starts_with('<') {
        ("XML, which is not read", SHEET)
    } else {
        return None;
    };
    Some(Error::invalid(format!("`{name}` is {kind}")).cure(cure))
}
