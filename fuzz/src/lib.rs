//! The fuzzer's targets. Each reads an input, goes on to use what it read, and panics if something
//! that must hold does not. `run.py` seeds and runs them.

mod mutation;
mod properties;
mod targets;

/// One reader, with the dictionary of its language.
pub struct Target {
    read: fn(&[u8]) -> oddsmith::Result<()>,
    words: Vec<&'static str>,
}

impl Target {
    /// The target of a name that `run.py` knows.
    pub fn named(name: &str) -> Option<Self> {
        const FORMULAS: &str = include_str!("../dictionaries/formulas.txt");
        const DICE: &str = include_str!("../dictionaries/dice.txt");
        const RULES: &str = include_str!("../dictionaries/rules.txt");
        const SHEETS: &str = include_str!("../dictionaries/sheets.txt");
        let (read, dictionaries): (fn(&[u8]) -> _, &[&str]) = match name {
            "dice" => (targets::dice, &[FORMULAS, DICE]),
            "steps" => (targets::steps, &[FORMULAS, DICE, RULES]),
            "games" => (targets::games, &[FORMULAS, include_str!("../dictionaries/games.txt")]),
            "sheets" => (targets::sheets, &[SHEETS]),
            "workbooks" => (targets::workbooks, &[include_str!("../dictionaries/workbooks.txt")]),
            "loot" => (targets::loot, &[include_str!("../dictionaries/loot.txt")]),
            "options" => {
                (targets::options, &[FORMULAS, include_str!("../dictionaries/options.txt")])
            }
            "saves" => (targets::saves, &[include_str!("../dictionaries/saves.txt")]),
            _ => return None,
        };
        let words = dictionaries.iter().flat_map(|text| text.lines().flat_map(|it| it.split("  ")));
        Some(Self { read, words: words.collect() })
    }

    /// Tries one input.
    pub fn run(&self, input: &[u8]) {
        properties::shown((self.read)(input));
    }

    /// The input with one change, or nothing where libFuzzer should make one of its own.
    pub fn mutated(&self, input: &[u8], seed: u32) -> Option<Vec<u8>> {
        mutation::mutated(input, &self.words, seed)
    }
}
