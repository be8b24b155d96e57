//! The stats that a side, or one roll, has in place of the file's.

use super::faults::{MAX_FAULTS, together};
use super::scope::Scope;
use crate::duel::draft::Entries;
use crate::duel::rules::{DuelRules, Expr, Operand};
use crate::error::{Error, Result};

/// Formulas that give stats other bases: a side's, which are `fixed`, or a roll's.
pub(super) fn bases<'a>(
    entries: &Entries,
    scope: impl Fn() -> Scope<'a>,
    fixed: Option<&'static str>,
) -> Result<Vec<(usize, Expr)>> {
    together(entries.iter().map(|(name, value)| {
        let mut scope = scope();
        let (known, side) = (scope.known, scope.side);
        let stat = match known.stat(side, &name.text).filter(|_| fixed.is_some()) {
            Some(stat) => stat,
            None => known
                .rules
                .stat_names
                .find("stat", &name.text)
                .map_err(|error| error.at(&name.place))?,
        };
        (scope.fixed, scope.replaces) =
            (fixed, Some(stat).filter(|&stat| stat < known.rules.stat_names.len()));
        Ok((stat, scope.formula(value, fixed.unwrap_or("`with`"))?))
    }))
}

/// A side's stats, each after those that it reads.
pub(super) fn in_order(mut open: Vec<(usize, Expr)>, side: usize) -> Result<Vec<(usize, Expr)>> {
    let of_foe = |formula: &Expr| {
        formula
            .inputs()
            .iter()
            .any(|input| matches!(input, Operand::Stat(owner, _) if *owner != side))
    };
    if let Some((_, formula)) = open.iter().find(|(_, formula)| of_foe(formula)) {
        return Err(formula.blame(
            Error::invalid("a side's stat cannot read its foe's")
                .cure("read it in an action's `with`"),
        ));
    }
    let mut ordered = Vec::new();
    while !open.is_empty() {
        let is_open =
            |input: &Operand| open.iter().any(|(stat, _)| *input == Operand::Stat(side, *stat));
        let Some(next) = open.iter().position(|(_, formula)| !formula.inputs().iter().any(is_open))
        else {
            return Err(open[0].1.blame(
                Error::invalid("this side's stats read each other in a loop")
                    .cure("make one a number"),
            ));
        };
        ordered.push(open.remove(next));
    }
    Ok(ordered)
}

/// A side's stat that is not under [stats] and that nothing reads is a misspelt one.
pub(super) fn check_own_stats(duel: &DuelRules) -> Result<()> {
    let (names, read) = (&duel.rules.0.stat_names, duel.inputs());
    let own =
        duel.sides.iter().enumerate().flat_map(|(side, it)| {
            it.own_stats.iter().zip(names.len()..).map(move |own| (side, own))
        });
    let is_read = |name: &String| {
        own.clone()
            .any(|(side, (other, stat))| other == name && read.contains(&Operand::Stat(side, stat)))
    };
    let unread =
        own.clone().filter(|(_, (name, _))| !is_read(name)).filter_map(|(side, (name, _))| {
            let written =
                duel.draft.sides[side].stats.iter().find(|entry| entry.0.text == *name)?;
            Some(names.find("stat", name).err()?.at(&written.0.place))
        });
    Error::all(unread.take(MAX_FAULTS).collect())
}
