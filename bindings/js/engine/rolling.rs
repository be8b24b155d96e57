//! Streams, players and rolls.

use oddsmith::Ratio;
use oddsmith_ask::{Fault, whole};
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

use crate::questions::{Rules, Table};
use crate::{Result, host};

/// The most rolls of a batch, which the engine and the caller each hold once.
const LARGEST: u64 = 100_000_000;

#[wasm_bindgen]
pub struct Stream(oddsmith::Stream);

#[wasm_bindgen]
pub struct RoundTable(oddsmith::RoundTable);

#[wasm_bindgen]
pub struct Player(oddsmith::Player);

fn quantity(ratio: &Ratio) -> Value {
    json!({ "value": ratio.to_f64().clamp(f64::MIN, f64::MAX), "exact": ratio.to_string() })
}

/// Room for a batch.
fn indices(size: &str) -> Result<Vec<u32>> {
    let size: u64 = whole("size", size)?;
    if size > LARGEST {
        let reason = format!("`size` passes the limit of {LARGEST} rolls");
        return Err(
            Fault::limit(reason, "roll in several batches, or count them with `tally`").into()
        );
    }
    Ok(vec![0; size as usize])
}

#[wasm_bindgen]
impl Stream {
    #[wasm_bindgen(constructor)]
    pub fn new(seed: &str, number: &str) -> Result<Self> {
        Ok(Self(oddsmith::Stream::new(whole("seed", seed)?).with_number(whole("stream", number)?)))
    }

    pub fn seed(&self) -> u64 {
        self.0.seed()
    }

    pub fn number(&self) -> u32 {
        self.0.number()
    }

    pub fn position(&self) -> u64 {
        self.0.position()
    }

    pub fn seek(&mut self, draw: &str) -> Result<()> {
        self.0.seek(whole("position", draw)?);
        Ok(())
    }
}

#[wasm_bindgen]
impl RoundTable {
    #[wasm_bindgen(constructor)]
    pub fn new(weights: Vec<String>) -> Result<Self> {
        let weights = weights.iter().map(|weight| weight.parse::<Ratio>());
        Ok(Self(oddsmith::RoundTable::new(weights.collect::<oddsmith::Result<Vec<_>>>()?)?))
    }

    pub fn chances(&self) -> String {
        self.0.chances().map(|chance| quantity(&chance)).collect::<Value>().to_string()
    }

    pub fn adjust(&self, index: &str, chance: &str) -> Result<Self> {
        Ok(Self(self.0.adjust(whole("index", index)?, chance.parse()?)?))
    }

    pub fn roll(&self, stream: &mut Stream) -> usize {
        self.0.roll(&mut stream.0)
    }

    pub fn batch(&self, stream: &mut Stream, size: &str) -> Result<Vec<u32>> {
        let mut indices = indices(size)?;
        self.0.roll_into(&mut stream.0, &mut indices);
        Ok(indices)
    }
}

#[wasm_bindgen]
impl Player {
    #[wasm_bindgen(constructor)]
    pub fn new(seed: &str, stream: &str) -> Result<Self> {
        Ok(Self(oddsmith::Player::new(Stream::new(seed, stream)?.0)))
    }

    /// Becomes the saved player, and gives what has no place.
    pub fn restore(&mut self, rules: &Rules, save: &str) -> Result<Vec<String>> {
        let (player, unplaced) = oddsmith::Player::restore(rules.0.rules(), save)?;
        self.0 = player;
        Ok(unplaced)
    }

    pub fn save(&self) -> String {
        self.0.save()
    }

    pub fn seed(&self) -> u64 {
        self.0.stream().seed()
    }

    pub fn stream(&self) -> u32 {
        self.0.stream().number()
    }

    pub fn position(&self) -> u64 {
        self.0.stream().position()
    }

    pub fn since(&self, table: &Table, outcome: &str) -> Result<u64> {
        Ok(self.0.since(&table.0.table, outcome)?)
    }

    pub fn set_since(&mut self, table: &Table, outcome: &str, rolls: &str) -> Result<()> {
        Ok(self.0.set_since(&table.0.table, outcome, whole("rolls", rolls)?)?)
    }

    pub fn variable(&self, table: &Table, name: &str) -> Result<i64> {
        Ok(self.0.variable(&table.0.table, name)?)
    }

    pub fn set_variable(&mut self, table: &Table, name: &str, value: &str) -> Result<()> {
        Ok(self.0.set_variable(&table.0.table, name, value)?)
    }
}

#[wasm_bindgen]
impl Table {
    pub fn roll(&self, player: &mut Player) -> Result<String> {
        let rolled = self.0.to_roll()?.roll(&mut player.0)?;
        let hits = rolled.hits().map(|hit| {
            json!({
                "outcome": hit.outcome(), "label": hit.label(), "count": hit.count(),
                "damage": quantity(hit.damage()), "value": quantity(hit.value()),
            })
        });
        let all = json!({
            "outcome": rolled.outcome(), "hits": hits.collect::<Value>(),
            "damage": quantity(&rolled.damage()), "value": quantity(&rolled.value()),
        });
        Ok(all.to_string())
    }

    pub fn batch(&self, player: &mut Player, size: &str) -> Result<Vec<u32>> {
        let mut indices = indices(size)?;
        self.0.to_roll()?.roll_into(&mut player.0, &mut indices)?;
        Ok(indices)
    }

    pub fn tally(&self, player: &mut Player, rolls: &str) -> Result<String> {
        let counts =
            self.0.to_roll()?.tally(&mut player.0, whole("rolls", rolls)?, &host().budget())?;
        let pair = |(outcome, count): (&str, u128)| json!([outcome, count.to_string()]);
        Ok(counts.into_iter().map(pair).collect::<Value>().to_string())
    }
}
