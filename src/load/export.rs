//! Writes a document as one TOML file that includes nothing.

use super::document::Document;
use crate::duel::{ActionDraft, DuelDraft, PlanDraft, SideDraft};
use crate::escape::is_active;
use crate::game::{Game, GameDraft, MoveDraft, StartDraft};
use crate::table::{BuffDraft, Draft, ListDraft, RowDraft, TableDraft, VariableDraft, Written};

impl Document {
    /// One TOML file with the same odds and the same rolls, and with sheets and includes folded
    /// in. It is what a game ships, since it loads without the feature `sheets`.
    ///
    /// Numbers and formulas stay as they were written, and comments are dropped.
    ///
    /// ```
    /// use oddsmith::{Loader, Rules};
    ///
    /// let document = Loader::new()
    ///     .files(|_| Ok(br#"tables.gems.rows = [{ outcome = "ruby", weight = 1 }]"#.into()))
    ///     .load_bytes("main.toml", br#"include = ["gems.toml"]"#)?;
    /// let shipped = Rules::from_toml(&document.export())?;
    /// assert!(shipped.tables().eq(["gems"]));
    /// # Ok::<(), oddsmith::Error>(())
    /// ```
    pub fn export(&self) -> String {
        let Draft { stats, lists, state, buffs, tables, allow } = &self.draft;
        let mut toml = Toml::default();
        toml.text.push_str(
            "# Written by `oddsmith export`. Edit its source, and export again.\nformat = 1\n",
        );
        toml.names("allow", allow);
        if !stats.is_empty() || !lists.is_empty() {
            toml.section(&["stats"]);
            stats.iter().for_each(|(name, value)| toml.value(&name.text, value));
            lists.iter().for_each(|list| toml.list_stat(list));
        }
        if !state.is_empty() {
            toml.section(&["state"]);
            state.iter().for_each(|variable| toml.variable(variable));
        }
        buffs.iter().for_each(|buff| toml.buff(buff));
        tables.iter().for_each(|table| toml.table(table));
        self.duel.iter().for_each(|duel| toml.duel(&duel.rules.draft));
        self.plan.iter().for_each(|plan| toml.plan(&plan.draft));
        self.game.iter().filter_map(Game::draft).for_each(|game| toml.game(game));
        toml.text
    }
}

pub(super) fn duel_text(duel: &DuelDraft) -> String {
    let mut toml = Toml::default();
    toml.duel(duel);
    toml.text
}

pub(super) fn plan_text(plan: &PlanDraft) -> String {
    let mut toml = Toml::default();
    toml.plan(plan);
    toml.text
}

/// TOML as it is being written. An entry without a value is left out.
#[derive(Default)]
struct Toml {
    text: String,
    /// Inside `{ }`, how many entries there are so far.
    inline: Option<usize>,
}

impl Toml {
    fn string(&mut self, text: &str) {
        self.text.push('"');
        for character in text.chars() {
            match character {
                '"' | '\\' => self.text.extend(['\\', character]),
                _ if is_active(character) => {
                    self.text += &format!("\\u{:04X}", u32::from(character))
                }
                _ => self.text.push(character),
            }
        }
        self.text.push('"');
    }

    fn key(&mut self, key: &str) {
        if !key.is_empty()
            && key.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte))
        {
            self.text.push_str(key);
        } else {
            self.string(key);
        }
    }

    fn section(&mut self, path: &[&str]) {
        for (depth, key) in path.iter().enumerate() {
            self.text.push_str(if depth == 0 { "\n[" } else { "." });
            self.key(key);
        }
        self.text.push_str("]\n");
    }

    fn entry(&mut self, key: &str, value: impl FnOnce(&mut Self)) {
        if let Some(entries) = &mut self.inline {
            self.text.push_str(if *entries == 0 { " " } else { ", " });
            *entries += 1;
        }
        self.key(key);
        self.text.push_str(" = ");
        value(self);
        if self.inline.is_none() {
            self.text.push('\n');
        }
    }

    fn inline(&mut self, entries: impl FnOnce(&mut Self)) {
        let outer = self.inline.replace(0);
        self.text.push('{');
        entries(self);
        self.text.push_str(" }");
        self.inline = outer;
    }

    fn name<'a>(&mut self, key: &str, name: impl Into<Option<&'a Written>>) {
        if let Some(name) = name.into() {
            self.entry(key, |toml| toml.string(&name.text));
        }
    }

    /// A number or a formula. Only a whole number goes without quotes, so that no other reader of
    /// the file makes a float of anything.
    fn value<'a>(&mut self, key: &str, value: impl Into<Option<&'a Written>>) {
        match value.into() {
            Some(Written { text, .. })
                if text.parse::<i64>().is_ok_and(|whole| whole.to_string() == *text) =>
            {
                self.entry(key, |toml| toml.text.push_str(text));
            }
            formula => self.name(key, formula),
        }
    }

    fn names(&mut self, key: &str, names: &[Written]) {
        if !names.is_empty() {
            self.list(key, names);
        }
    }

    /// A list that means something even when it is empty.
    fn list(&mut self, key: &str, names: &[Written]) {
        self.entry(key, |toml| {
            toml.text.push('[');
            for (position, name) in names.iter().enumerate() {
                toml.text.push_str(if position == 0 { "" } else { ", " });
                toml.string(&name.text);
            }
            toml.text.push(']');
        });
    }

    fn values(&mut self, key: &str, values: &[(Written, Written)]) {
        if !values.is_empty() {
            self.entry(key, |toml| {
                toml.inline(|toml| {
                    values.iter().for_each(|(name, value)| toml.value(&name.text, value))
                })
            });
        }
    }

    // Each draft is taken apart in full, so that a new field cannot be left out unnoticed.

    fn list_stat(&mut self, ListDraft { name, is_lookup, items }: &ListDraft) {
        if !is_lookup {
            let items: Vec<_> = items.iter().map(|(_, item)| item.clone()).collect();
            return self.list(&name.text, &items);
        }
        let write = |toml: &mut Self| {
            items.iter().for_each(|(key, item)| toml.value(&key.to_string(), item));
        };
        self.entry(&name.text, |toml| toml.inline(write));
    }

    fn variable(&mut self, VariableDraft { name, start, was }: &VariableDraft) {
        if was.is_empty() {
            return self.value(&name.text, start);
        }
        let write = |toml: &mut Self| {
            toml.value("start", start);
            toml.names("was", was);
        };
        self.entry(&name.text, |toml| toml.inline(write));
    }

    fn buff(&mut self, BuffDraft { name, add, multiply, set, pin, group, rank }: &BuffDraft) {
        self.section(&["buffs", &name.text]);
        self.name("group", group);
        self.value("rank", rank);
        for (key, values) in [("add", add), ("multiply", multiply), ("set", set), ("pin", pin)] {
            self.values(key, values);
        }
    }

    fn table(&mut self, table: &TableDraft) {
        let TableDraft { name, mode, out_of, no_repeats, label, was, allow, rows } = table;
        self.section(&["tables", &name.text]);
        self.name("label", label);
        self.name("mode", mode);
        self.value("out_of", out_of);
        self.name("no_repeats", no_repeats);
        self.names("was", was);
        self.names("allow", allow);
        self.text.push_str("rows = [\n");
        for row in rows {
            self.text.push_str("  ");
            self.inline(|toml| toml.row(row));
            self.text.push_str(",\n");
        }
        self.text.push_str("]\n");
    }

    fn row(&mut self, row: &RowDraft) {
        let RowDraft {
            place: _,
            outcome,
            then,
            chance,
            weight,
            when,
            count,
            damage,
            value,
            steps,
            family,
            label,
            was,
            allow,
        } = row;
        self.name("outcome", outcome);
        self.name("then", then);
        self.value("chance", chance);
        self.value("weight", weight);
        for (key, formula) in
            [("when", when), ("count", count), ("damage", damage), ("value", value)]
        {
            self.value(key, formula.as_deref());
        }
        self.names("do", steps);
        self.name("family", family.as_deref());
        self.name("label", label.as_deref());
        self.names("was", was);
        self.names("allow", allow);
    }

    fn game(&mut self, GameDraft { place: _, state, win, lose, draw, allow, moves }: &GameDraft) {
        self.section(&["game"]);
        let variable = |toml: &mut Self, (name, start): &(Written, StartDraft)| match start {
            StartDraft::Formula(formula) => toml.value(&name.text, formula),
            StartDraft::Items(items) => toml.list(&name.text, items),
        };
        self.entry("state", |toml| {
            toml.inline(|toml| state.iter().for_each(|it| variable(toml, it)))
        });
        for (key, condition) in [("win", win), ("lose", lose), ("draw", draw)] {
            self.value(key, condition);
        }
        self.names("allow", allow);
        for MoveDraft { name, ranges, when, gain, steps, into, allow } in moves {
            self.section(&["game", "moves", &name.text]);
            self.names("for", ranges);
            self.value("when", when);
            self.value("gain", gain);
            self.names("do", steps);
            into.iter().for_each(|parts| self.list("into", parts));
            self.names("allow", allow);
        }
    }

    fn duel(&mut self, duel: &DuelDraft) {
        let DuelDraft { place: _, state, shared, win, each_turn, allow, actions, sides } = duel;
        self.section(&["duel"]);
        self.values("state", state);
        self.values("shared", shared);
        self.value("win", win);
        self.names("each_turn", each_turn);
        self.names("allow", allow);
        actions.iter().for_each(|action| self.action("duel", action));
        sides.iter().for_each(|side| self.side(side));
    }

    fn plan(&mut self, plan: &PlanDraft) {
        let PlanDraft { place: _, until, minimize, maximize, allow, actions } = plan;
        self.section(&["plan"]);
        for (key, formula) in [("until", until), ("minimize", minimize), ("maximize", maximize)] {
            self.value(key, formula);
        }
        self.names("allow", allow);
        actions.iter().for_each(|action| self.action("plan", action));
    }

    fn action(&mut self, owner: &str, action: &ActionDraft) {
        let ActionDraft {
            name,
            ranges,
            when,
            cooldown,
            uses,
            weight,
            roll,
            with,
            steps,
            again,
            allow,
        } = action;
        self.section(&[owner, "actions", &name.text]);
        self.names("for", ranges);
        for (key, formula) in
            [("when", when), ("cooldown", cooldown), ("uses", uses), ("weight", weight)]
        {
            self.value(key, formula);
        }
        self.name("roll", roll);
        self.values("with", with);
        self.names("do", steps);
        self.value("again", again);
        self.names("allow", allow);
    }

    fn side(&mut self, side: &SideDraft) {
        let SideDraft { name, state, stats, win, each_turn, actions, scripted, allow } = side;
        self.section(&["duel", "sides", &name.text]);
        self.values("state", state);
        self.values("stats", stats);
        self.value("win", win);
        each_turn.iter().for_each(|steps| self.list("each_turn", steps));
        actions.iter().for_each(|names| self.list("actions", names));
        if *scripted {
            self.entry("scripted", |toml| toml.text.push_str("true"));
        }
        self.names("allow", allow);
    }
}
