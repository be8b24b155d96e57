//! The styles of an OpenDocument spreadsheet, as far as they bear on what a number means.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::code::{LONGEST, lone_section};
use super::condition::{Area, Condition};
use super::format::Format;
use super::overrides::{Rule, Rules};
use super::section::{Section, not_understood};
use super::xml::{Tag, Xml};
use crate::error::Result;

/// The most parents of a style, and the most sections of a format, that are followed.
const MOST: usize = 32;

/// A style's name is its own among the common styles, and among the content's automatic ones.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Scope {
    Common,
    Automatic,
}

/// A `style:map`: another style, which applies under a condition.
type Map = (Condition, String);

/// A data style, as the code of one section.
struct DataStyle {
    code: String,
    section: Option<Section>,
    maps: Vec<Map>,
}

struct CellStyle {
    parent: Option<String>,
    data: Option<String>,
    maps: Vec<Map>,
}

/// What a cell's style comes to.
#[derive(Default)]
pub(super) struct Style {
    pub(super) format: Option<Format>,
    pub(super) rules: Vec<Rule>,
}

#[derive(Default)]
pub(super) struct Styles {
    data: FxHashMap<(Scope, String), DataStyle>,
    cells: FxHashMap<(Scope, String), CellStyle>,
    by_display_name: FxHashMap<String, String>,
    /// The data style of the default style.
    default: Option<String>,
    /// The styles of tables that are not shown.
    pub(super) hiding: FxHashSet<String>,
    resolved: FxHashMap<String, Rc<Style>>,
}

fn find<'a, T>(
    styles: &'a FxHashMap<(Scope, String), T>,
    from: Scope,
    name: &str,
) -> Option<(Scope, &'a T)> {
    let other = if from == Scope::Common { Scope::Automatic } else { Scope::Common };
    [from, other].into_iter().find_map(|scope| Some((scope, styles.get(&(scope, name.into()))?)))
}

fn owned(tag: &Tag<'_>, name: &str) -> Result<Option<String>> {
    Ok(tag.get(name)?.filter(|value| !value.is_empty()).map(Into::into))
}

/// A condition of a `style:map`, or of LibreOffice's own list of conditional formats.
fn condition(text: &str, base: Option<&str>, areas: &[Area]) -> Condition {
    let text = text.trim().trim_start_matches("of:");
    let (name, rest) = text.split_once('(').unwrap_or(("", text));
    let inside = rest.strip_suffix(')').unwrap_or(rest);
    let (one, other) = inside.split_once([',', ';']).unwrap_or_default();
    let base = Area::list(base.unwrap_or_default());
    match (name, &base[..]) {
        ("" | "value" | "cell-content", _) => Condition::comparison(rest.trim_start_matches(')')),
        ("between" | "cell-content-is-between", _) => Condition::between(true, one, other),
        ("not-between" | "cell-content-is-not-between", _) => Condition::between(false, one, other),
        ("formula-is" | "is-true-formula", [base]) => {
            Condition::formula(inside, (base.rows.start, base.columns.start), areas)
        }
        _ => Condition::Unknown,
    }
}

fn map(tag: &Tag<'_>, attribute: &str, areas: &[Area]) -> Result<Map> {
    let (text, base) = (tag.get(attribute)?.unwrap_or_default(), tag.get("base-cell-address")?);
    let applied = owned(tag, "apply-style-name")?.unwrap_or_default();
    Ok((condition(&text, base.as_deref(), areas), applied))
}

fn quoted(text: &str) -> String {
    if text.is_empty() { String::new() } else { format!("\"{}\"", text.replace('"', "\"\\\"\"")) }
}

/// The code for the `number:number` that has just opened.
fn digits(tag: &Tag<'_>, xml: &mut Xml<'_>) -> Result<String> {
    let (depth, mut code) = (xml.depth(), "0".to_owned());
    while let Some(embedded) = xml.next_tag_within(depth)? {
        let mut text = String::new();
        xml.text(&mut text)?;
        let position = embedded.get("position")?.and_then(|it| it.parse().ok()).unwrap_or(1);
        code += &(quoted(&text) + &"0".repeat(MOST.min(position)));
    }
    if tag.number("decimal-places")?.is_some_and(|places| places > 0) {
        code += ".0";
    }
    let factor = tag.get("display-factor")?.unwrap_or("1".into());
    let commas = [1.0, 1e3, 1e6, 1e9, 1e12].iter().position(|&it| factor.trim().parse() == Ok(it));
    Ok(code + &commas.map_or_else(|| quoted(&format!(" ÷ {factor}")), |commas| ",".repeat(commas)))
}

fn fraction(tag: &Tag<'_>) -> Result<String> {
    let whole = if tag.get("min-integer-digits")?.is_some() { "# " } else { "" };
    let widest = tag.number("max-denominator-value")?.map(|most| most.to_string().len());
    let places = widest.max(tag.number("min-denominator-digits")?).unwrap_or(1).clamp(1, MOST);
    let fixed = tag.number("denominator-value")?.filter(|&fixed| fixed > 0);
    Ok(format!("{whole}?/{}", fixed.map_or("?".repeat(places), |fixed| fixed.to_string())))
}

/// The data style that has just opened (OpenDocument 1.3, part 3, 16.29).
fn data_style(class: &str, xml: &mut Xml<'_>) -> Result<DataStyle> {
    let (depth, mut code, mut maps) = (xml.depth(), String::new(), Vec::new());
    // In a percentage style the first `%` is the one that multiplies.
    let mut lacks_percent = class == "percentage-style";
    while let Some(tag) = xml.next_tag_within(depth)? {
        let mut text = String::new();
        match tag.name() {
            "number" => code += &digits(&tag, xml)?,
            "scientific-number" => code += "0E+0",
            "fraction" => code += &fraction(&tag)?,
            "text-content" => code += "@",
            "map" => maps.push(map(&tag, "condition", &[])?),
            "text" => xml.text(&mut text)?,
            "currency-symbol" => {
                xml.text(&mut text)?;
                text += if text.is_empty() { "¤" } else { "" };
            }
            _ => xml.skip()?,
        }
        match text.split_once('%').filter(|_| lacks_percent) {
            Some((before, after)) => {
                code += &format!("{}%{}", quoted(before), quoted(after));
                lacks_percent = false;
            }
            None => code += &quoted(&text),
        }
    }
    code.truncate(code.floor_char_boundary(LONGEST + 4));
    let mut section = match class {
        "date-style" | "time-style" => lone_section("d"),
        _ if code.is_empty() => None,
        _ => lone_section(&code),
    };
    // Programs differ in whether such a style multiplies by 100.
    if let Some(section) = section.as_mut().filter(|_| lacks_percent) {
        section.as_chance = Some(not_understood(&code));
    }
    Ok(DataStyle { code, section, maps })
}

impl Styles {
    /// Reads `styles.xml`. Its automatic styles are for its own use, so common ones go before them.
    pub(super) fn of_part(text: &str) -> Result<Self> {
        let (mut xml, mut styles) = (Xml::new(text), Self::default());
        while let Some(tag) = xml.next_tag()? {
            styles.add(&tag, &mut xml, Scope::Common)?;
        }
        Ok(styles)
    }

    /// Reads the element that has just opened, if it is a style or the list of common styles.
    pub(super) fn add(&mut self, tag: &Tag<'_>, xml: &mut Xml<'_>, scope: Scope) -> Result<()> {
        let (depth, name) = (xml.depth(), || owned(tag, "name").map(Option::unwrap_or_default));
        let is_for_cells =
            || Ok::<_, crate::error::Error>(tag.get("family")?.is_none_or(|it| it == "table-cell"));
        match tag.name() {
            "styles" if scope == Scope::Automatic => {
                while let Some(tag) = xml.next_tag_within(depth)? {
                    self.add(&tag, xml, Scope::Common)?;
                }
            }
            class @ ("number-style" | "percentage-style" | "currency-style" | "date-style"
            | "time-style" | "text-style" | "boolean-style") => {
                self.data.entry((scope, name()?)).or_insert(data_style(class, xml)?);
            }
            "default-style" if is_for_cells()? => self.default = owned(tag, "data-style-name")?,
            "style" => {
                let mut maps = Vec::new();
                while let Some(part) = xml.next_tag_within(depth)? {
                    if part.name() == "map" {
                        maps.push(map(&part, "condition", &[])?);
                    } else if part.name() == "table-properties"
                        && part.get("display")?.is_some_and(|shown| shown == "false")
                    {
                        self.hiding.insert(name()?);
                    }
                }
                if is_for_cells()? {
                    if let Some(shown) = owned(tag, "display-name")? {
                        self.by_display_name.insert(shown, name()?);
                    }
                    let (parent, data) =
                        (owned(tag, "parent-style-name")?, owned(tag, "data-style-name")?);
                    self.cells.entry((scope, name()?)).or_insert(CellStyle { parent, data, maps });
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn data_format(&self, scope: Scope, name: &str) -> Format {
        let Some((scope, own)) = find(&self.data, scope, name) else { return Format::missing() };
        let (mut sections, mut codes) = (Vec::new(), Vec::new());
        for (condition, name) in &own.maps {
            let is_known = *condition != Condition::Unknown && own.maps.len() <= MOST;
            let Some((_, style)) = find(&self.data, scope, name).filter(|_| is_known) else {
                return Format::missing();
            };
            sections.push((*condition, style.section.clone()));
            codes.push(&*style.code);
        }
        sections.push((Condition::Always, own.section.clone()));
        codes.push(&own.code);
        Format::of_sections(sections, &codes.join(";"))
    }

    /// The format that a cell style has or inherits, short of the style `last`.
    fn inherited(&self, name: &str, last: Option<&str>) -> Option<Format> {
        let (mut scope, mut name) = (Scope::Automatic, name);
        for _ in 0..MOST {
            let (own_scope, style) =
                find(&self.cells, scope, name).filter(|_| Some(name) != last)?;
            if let Some(data) = &style.data {
                return Some(self.data_format(own_scope, data));
            }
            (scope, name) = (Scope::Common, style.parent.as_deref()?);
        }
        Some(Format::missing())
    }

    /// A style that is applied under a condition changes only what it sets itself.
    fn rule(&self, (condition, name): &Map) -> Rule {
        Rule::new(*condition, self.inherited(name, Some("Default")), true)
    }

    /// The style of this name, which for a cell without one is `Default`.
    pub(super) fn style(&mut self, name: &str) -> Rc<Style> {
        if let Some(known) = self.resolved.get(name) {
            return known.clone();
        }
        let default = || Some(self.data_format(Scope::Common, self.default.as_ref()?));
        let maps = find(&self.cells, Scope::Automatic, name).map(|(_, style)| &style.maps);
        let mut rules: Vec<_> = maps.into_iter().flatten().map(|map| self.rule(map)).collect();
        if rules.iter().all(|rule| rule.format.is_none()) {
            rules.clear();
        }
        let style = Rc::new(Style { format: self.inherited(name, None).or_else(default), rules });
        self.resolved.insert(name.to_owned(), style.clone());
        style
    }

    /// LibreOffice's list of the conditional formats of the table that has just opened. It follows
    /// the cells, and has those too that `style:map` cannot express.
    pub(super) fn rules(&self, mut xml: Xml<'_>) -> Result<Rules> {
        let (table, mut all) = (xml.depth(), Vec::new());
        while let Some(block) = xml.next_tag_within(table)? {
            if block.name() != "conditional-format" {
                continue;
            }
            let cells = block.get("target-range-address")?.unwrap_or_default();
            let areas: Rc<[Area]> = Area::list(&cells).into();
            let (depth, mut rules) = (xml.depth(), Vec::new());
            while let Some(tag) = xml.next_tag_within(depth)? {
                if tag.name() == "condition" {
                    let (condition, shown) = map(&tag, "value", &areas)?;
                    let name = self.by_display_name.get(&shown).cloned().unwrap_or(shown);
                    rules.push(self.rule(&(condition, name)));
                }
            }
            if rules.iter().any(|rule| rule.format.is_some()) {
                all.extend(rules.into_iter().map(|rule| (areas.clone(), rule)));
            }
        }
        Ok(Rules::new(all))
    }
}
