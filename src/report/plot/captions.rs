//! What the asker wants a picture to say in place of its own words.

use super::axis::{Axis, Unit};
use super::canvas::Heading;

#[derive(Clone, Default)]
pub struct Captions {
    pub title: Option<String>,
    /// What is counted, in the plural.
    pub unit: Option<String>,
}

impl Captions {
    pub fn heading(&self, own: &Heading) -> Heading {
        Heading { title: self.title_or(&own.title).into(), subtitle: own.subtitle.clone() }
    }

    pub fn title_or<'a>(&'a self, own: &'a str) -> &'a str {
        self.title.as_deref().unwrap_or(own)
    }

    /// The unit, or else the plural of `noun`.
    pub fn plural(&self, noun: &str) -> String {
        self.unit.clone().unwrap_or_else(|| format!("{noun}s"))
    }

    /// One of the unit, or else `noun`.
    pub fn singular(&self, noun: &str) -> String {
        self.unit.as_deref().map_or_else(|| noun.into(), singular)
    }

    /// `1 pull`, `90 pulls`.
    pub fn counted(&self, count: &str, noun: &str) -> String {
        format!("{count} {}", if count == "1" { self.singular(noun) } else { self.plural(noun) })
    }

    /// A name with the unit after it, unless it speaks of the unit already.
    pub fn measured(&self, name: &str) -> String {
        let is_said = |unit: &str| {
            let padded = format!(" {name} ");
            [unit, &singular(unit)].iter().any(|form| padded.contains(&format!(" {form} ")))
        };
        let unit = self.unit.as_deref().filter(|unit| !is_said(unit));
        unit.map_or_else(|| name.into(), |unit| format!("{name} ({unit})"))
    }

    /// An axis of amounts is in the unit. One of chances is not.
    pub fn axis(&self, own: &Axis) -> Axis {
        match own.unit {
            Unit::Percent => own.clone(),
            unit => Axis::new(self.measured(&own.name), unit),
        }
    }
}

/// By the regular rules of English. A word that fits none of them stays as it is.
fn singular(plural: &str) -> String {
    let ends = |endings: &[&str]| endings.iter().any(|ending| plural.ends_with(ending));
    let without = |letters: usize| &plural[..plural.len() - letters];
    match plural {
        _ if ends(&["ies"]) && !ends(&["cookies", "zombies"]) && plural.len() > 4 => {
            format!("{}y", without(3))
        }
        _ if ends(&["xes", "ches", "shes", "sses"]) && !ends(&["axes", "caches"]) => {
            without(2).into()
        }
        _ if ends(&["s"]) && !ends(&["ss"]) && plural.len() > 2 => without(1).into(),
        _ => plural.into(),
    }
}
