//! Choosing stats, buffs, pins and adjustments.

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::sync::Arc;

use oddsmith::{Scenario, ScenarioBuilder};

use crate::arguments::{cleared, required, text};
use crate::failure::{OddsmithStatus, Result, guard};
use crate::odds::OddsmithQuantity;
use crate::report::Report;
use crate::rules::{Names, OddsmithRules};

/// The choices for a scenario. An unknown name or a bad number in any of them is reported by
/// `oddsmith_builder_build`.
pub struct OddsmithBuilder {
    builder: ScenarioBuilder,
    names: Arc<Names>,
}

/// Rules with stats, buffs, pins and adjustments chosen. It never changes.
pub struct OddsmithScenario {
    pub scenario: Scenario,
    pub names: Arc<Names>,
}

fn choose(
    builder: Option<&mut OddsmithBuilder>,
    choice: impl FnOnce(ScenarioBuilder) -> ScenarioBuilder,
) -> Result<()> {
    let builder = &mut required(builder, "builder")?.builder;
    *builder = choice(builder.clone());
    Ok(())
}

/// Starts a scenario in which every stat has its written value and no buff is on.
#[unsafe(no_mangle)]
pub extern "C" fn oddsmith_builder_new(
    rules: Option<&OddsmithRules>,
    builder: Option<&mut MaybeUninit<Option<Box<OddsmithBuilder>>>>,
) -> OddsmithStatus {
    guard(|| {
        let builder = cleared(builder, "builder")?;
        let OddsmithRules { rules, names } = required(rules, "rules")?;
        *builder =
            Some(Box::new(OddsmithBuilder { builder: rules.scenario(), names: names.clone() }));
        Ok(())
    })
}

/// Replaces a stat's base with a number such as "35%". Buffs still act on it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn oddsmith_builder_set(
    builder: Option<&mut OddsmithBuilder>,
    stat: *const c_char,
    value: *const c_char,
) -> OddsmithStatus {
    guard(|| {
        // SAFETY: the header's rules for pointers.
        let (stat, value) = unsafe { (text(stat, "stat")?, text(value, "value")?) };
        choose(builder, |builder| builder.set(stat, value))
    })
}

/// The same with a double, which is read as its shortest decimal: 0.1 is exactly one tenth.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn oddsmith_builder_set_double(
    builder: Option<&mut OddsmithBuilder>,
    stat: *const c_char,
    value: f64,
) -> OddsmithStatus {
    guard(|| {
        // SAFETY: the header's rules for pointers.
        let stat = unsafe { text(stat, "stat") }?;
        choose(builder, |builder| builder.set(stat, value))
    })
}

/// Turns a buff on. The result depends only on which buffs are on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn oddsmith_builder_buff(
    builder: Option<&mut OddsmithBuilder>,
    buff: *const c_char,
) -> OddsmithStatus {
    guard(|| {
        // SAFETY: the header's rules for pointers.
        let buff = unsafe { text(buff, "buff") }?;
        choose(builder, |builder| builder.buff(buff))
    })
}

/// Sets the final chance of "TABLE.OUTCOME", and scales the table's other rows in proportion. A
/// bare "OUTCOME" is looked for from the file's first table. All pins apply at once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn oddsmith_builder_pin(
    builder: Option<&mut OddsmithBuilder>,
    outcome: *const c_char,
    chance: *const c_char,
) -> OddsmithStatus {
    guard(|| {
        // SAFETY: the header's rules for pointers.
        let (outcome, chance) = unsafe { (text(outcome, "outcome")?, text(chance, "chance")?) };
        choose(builder, |builder| builder.pin(outcome, chance))
    })
}

/// Like a pin, but adjustments apply one after another, after all pins, and each scales those
/// before it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn oddsmith_builder_adjust(
    builder: Option<&mut OddsmithBuilder>,
    outcome: *const c_char,
    chance: *const c_char,
) -> OddsmithStatus {
    guard(|| {
        // SAFETY: the header's rules for pointers.
        let (outcome, chance) = unsafe { (text(outcome, "outcome")?, text(chance, "chance")?) };
        choose(builder, |builder| builder.adjust(outcome, chance))
    })
}

/// Works out the stats. The builder can then take more choices, for another scenario.
#[unsafe(no_mangle)]
pub extern "C" fn oddsmith_builder_build(
    builder: Option<&OddsmithBuilder>,
    scenario: Option<&mut MaybeUninit<Option<Box<OddsmithScenario>>>>,
) -> OddsmithStatus {
    guard(|| {
        let scenario = cleared(scenario, "scenario")?;
        let OddsmithBuilder { builder, names } = required(builder, "builder")?;
        let built = builder.clone().build()?;
        *scenario = Some(Box::new(OddsmithScenario { scenario: built, names: names.clone() }));
        Ok(())
    })
}

/// Frees a builder.
#[unsafe(no_mangle)]
pub extern "C" fn oddsmith_builder_free(builder: Option<Box<OddsmithBuilder>>) {
    drop(builder);
}

/// A stat's value, with buffs applied.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn oddsmith_scenario_stat(
    scenario: Option<&OddsmithScenario>,
    name: *const c_char,
    value: Option<&mut MaybeUninit<*mut OddsmithQuantity>>,
) -> OddsmithStatus {
    guard(|| {
        let value = cleared(value, "value")?;
        // SAFETY: the header's rules for pointers.
        let name = unsafe { text(name, "name") }?;
        let stat = required(scenario, "scenario")?.scenario.stat(name)?;
        *value = Report::give(|parts| OddsmithQuantity::exactly(stat, parts));
        Ok(())
    })
}

/// Frees a scenario. Its tables go on working.
#[unsafe(no_mangle)]
pub extern "C" fn oddsmith_scenario_free(scenario: Option<Box<OddsmithScenario>>) {
    drop(scenario);
}
