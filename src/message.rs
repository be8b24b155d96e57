//! Sentences that name settings, which each front end spells in its own way.

use std::fmt;
use std::ops::Range;

/// An option that a message names, such as `max_states`, perhaps with a value to give it.
///
/// It displays as `max_states` or `out_of(100)`. The command spells those `--max-states` and
/// `--out-of 100`, through [`Error::spelled`](crate::Error::spelled).
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Setting {
    name: &'static str,
    value: Option<String>,
}

pub(crate) fn setting(name: &'static str) -> Setting {
    Setting { name, value: None }
}

impl Setting {
    pub(crate) fn to(self, value: impl Into<String>) -> Self {
        Self { value: Some(value.into()), ..self }
    }

    /// The command's flag for it, in snake case. Later releases may name more.
    pub fn name(&self) -> &str {
        self.name
    }

    /// The value that the message suggests, or the pattern of one.
    pub fn value(&self) -> Option<&str> {
        self.value.as_deref()
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)?;
        self.value.iter().try_for_each(|value| write!(f, "({value})"))
    }
}

/// Text, and where the settings stand in it. Users' text is never taken for one.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Message {
    text: String,
    settings: Vec<(Range<usize>, Setting)>,
}

/// Joins text, settings and messages: `message!["raise ", setting("max_cells")]`.
macro_rules! message {
    ($($part:expr),+ $(,)?) => { $crate::message::Message::default()$(.and($part))+ };
}
pub(crate) use message;

impl Message {
    pub(crate) fn and(mut self, more: impl Into<Self>) -> Self {
        let (more, offset): (Self, _) = (more.into(), self.text.len());
        let moved =
            |(at, setting): (Range<usize>, _)| (at.start + offset..at.end + offset, setting);
        self.settings.extend(more.settings.into_iter().map(moved));
        self.text += &more.text;
        self
    }

    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    pub(crate) fn names(&self, name: &str) -> bool {
        self.settings.iter().any(|(_, setting)| setting.name == name)
    }

    /// The text, with each setting as `spell` writes it.
    pub(crate) fn spelled(&self, spell: &dyn Fn(&Setting) -> String) -> String {
        let mut text = self.text.clone();
        for (at, setting) in self.settings.iter().rev() {
            text.replace_range(at.clone(), &spell(setting));
        }
        text
    }
}

impl<T: Into<String>> From<T> for Message {
    fn from(text: T) -> Self {
        Self { text: text.into(), settings: Vec::new() }
    }
}

impl From<Setting> for Message {
    fn from(setting: Setting) -> Self {
        let text = setting.to_string();
        Self { settings: vec![(0..text.len(), setting)], text }
    }
}

/// The notes of a result, which its public methods give as plain strings.
#[derive(Clone, Debug, Default)]
pub(crate) struct Messages {
    texts: Vec<String>,
    messages: Vec<Message>,
}

impl Messages {
    pub(crate) fn texts(&self) -> &[String] {
        &self.texts
    }

    #[cfg_attr(not(feature = "report"), allow(dead_code))]
    pub(crate) fn spelled(&self, spell: &dyn Fn(&Setting) -> String) -> Vec<String> {
        self.messages.iter().map(|message| message.spelled(spell)).collect()
    }
}

impl From<Vec<Message>> for Messages {
    fn from(messages: Vec<Message>) -> Self {
        Self { texts: messages.iter().map(|message| message.text.clone()).collect(), messages }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_settings_are_spelled() {
        let advice = message!["give ", setting("out_of").to("100"), " or ", setting("mode")];
        let message = message!["列 `mode`: ", advice];
        assert_eq!(message.text(), "列 `mode`: give out_of(100) or mode");
        let spell = |setting: &Setting| format!("<{}={:?}>", setting.name(), setting.value());
        assert_eq!(
            message.spelled(&spell),
            r#"列 `mode`: give <out_of=Some("100")> or <mode=None>"#
        );
    }
}
