//! Puts stats and tables after those that they need, and refuses loops.

use crate::budget::MAX_DEPTH;
use crate::error::{Error, Result};
use crate::table::draft::Draft;
use crate::table::rules::{Checked, Index, Term};

/// The nodes, each after all that it needs, or else a loop of them.
fn sorted(needs: &[Vec<usize>]) -> Result<Vec<usize>, Vec<usize>> {
    let (mut order, mut entered, mut done) =
        (Vec::new(), vec![false; needs.len()], vec![false; needs.len()]);
    for first in 0..needs.len() {
        if std::mem::replace(&mut entered[first], true) {
            continue;
        }
        let mut path = vec![(first, needs[first].iter())];
        while let Some((node, rest)) = path.last_mut() {
            match rest.next() {
                Some(&next) if done[next] => {}
                Some(&next) if std::mem::replace(&mut entered[next], true) => {
                    let nodes = path.iter().map(|step| step.0);
                    return Err(nodes.skip_while(|&node| node != next).collect());
                }
                Some(&next) => path.push((next, needs[next].iter())),
                None => {
                    done[*node] = true;
                    order.push(*node);
                    path.pop();
                }
            }
        }
    }
    Ok(order)
}

fn spelled(cycle: &[usize], names: &Index) -> String {
    const SHOWN: usize = 20;
    let mut steps: Vec<&str> = cycle.iter().take(SHOWN).map(|&node| &*names[node]).collect();
    steps.extend((cycle.len() > SHOWN).then_some("..."));
    steps.push(&names[cycle[0]]);
    steps.join(" -> ")
}

pub(super) fn of_stats(rules: &Checked) -> Result<Vec<usize>> {
    let needs = rules.stats.iter().map(|stat| {
        let terms = stat.effects.iter().map(|(_, _, term)| term).chain([&stat.base]);
        terms.flat_map(|term| term.expr.stats()).collect()
    });
    sorted(&needs.collect::<Vec<_>>()).map_err(|cycle| {
        let message =
            format!("stats read each other in a loop: {}", spelled(&cycle, &rules.stat_names));
        let mut steps = cycle.iter().zip(cycle.iter().cycle().skip(1));
        let through_buff = steps.find_map(|(&stat, &next)| {
            let stat = &rules.stats[stat];
            let reads = |term: &Term| term.expr.stats().any(|read| read == next);
            stat.effects.iter().find(|effect| reads(&effect.2) && !reads(&stat.base))
        });
        match through_buff {
            Some(&(buff, ..)) => {
                Error::invalid(format!("{message}, through the buff `{}`", rules.buff_names[buff]))
                    .cure("a buff scales a stat with `multiply`, without reading it")
                    .at(&rules.buffs[buff].place)
            }
            None => Error::invalid(message)
                .cure("make one of them a number")
                .at(&rules.stats[cycle[0]].place),
        }
    })
}

pub(super) fn of_tables(rules: &Checked, draft: &Draft) -> Result<Vec<usize>> {
    let needs: Vec<Vec<_>> = rules
        .tables
        .iter()
        .map(|table| table.rows.iter().filter_map(|row| row.then).collect())
        .collect();
    let order = sorted(&needs).map_err(|cycle| {
        let last = cycle[cycle.len() - 1];
        let closing = rules.tables[last].rows.iter().position(|row| row.then == Some(cycle[0]));
        let then = closing.and_then(|row| draft.tables[last].rows[row].then.as_ref());
        Error::invalid(format!(
            "tables roll each other in a loop: {}",
            spelled(&cycle, &rules.table_names)
        ))
        .cure("remove one `then`; to roll a table several times, give its row a `count`")
        .at(then.and_then(|then| then.place.as_ref()))
    })?;
    let mut depths = vec![0; needs.len()];
    for &table in &order {
        depths[table] = needs[table].iter().map(|&then| depths[then] + 1).max().unwrap_or(0);
        if depths[table] > MAX_DEPTH {
            let name = &rules.table_names[table];
            return Err(Error::limit(format!(
                "table `{name}` passes the limit of {MAX_DEPTH} on the depth of `then`"
            ))
            .cure(
                "merge some layers; one table in the mode `chain` tries any number of rows in turn",
            )
            .at(&rules.tables[table].place));
        }
    }
    Ok(order)
}
