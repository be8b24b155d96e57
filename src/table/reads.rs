//! What the formulas of rows and tables read.

use super::mode::NoRepeats;
use super::rules::{Checked, Expr, Operand, Row, TableRules};

impl Operand {
    pub(crate) fn stat(self) -> Option<usize> {
        if let Self::Stat(stat) = self { Some(stat) } else { None }
    }
}

impl Expr {
    /// The stats that it reads directly, with repeats.
    pub(crate) fn stats(&self) -> impl Iterator<Item = usize> + use<> {
        self.inputs().into_iter().filter_map(Operand::stat)
    }

    pub(crate) fn reads_memory(&self) -> bool {
        self.inputs().iter().any(|input| input.stat().is_none())
    }

    pub(crate) fn reads_variables(&self) -> bool {
        self.inputs()
            .iter()
            .any(|input| matches!(input, Operand::Entered(_) | Operand::Variable(_)))
    }
}

impl Row {
    /// Its share, `when`, count, damage and value.
    pub(crate) fn parts(&self) -> [Option<&Expr>; 5] {
        let Self { share, when, count, damage, value, .. } = self;
        [share.as_ref(), when.as_ref(), Some(count), damage.as_ref(), value.as_ref()]
    }

    /// Its share and its `when`, which decide whether it is taken.
    pub(crate) fn deciders(&self) -> impl Iterator<Item = &Expr> {
        self.share.iter().chain(&self.when)
    }

    /// Whether its share or its `when` reads memory.
    pub(crate) fn is_pity(&self) -> bool {
        self.deciders().any(Expr::reads_memory)
    }

    /// All its numbers and formulas, but those of its steps.
    pub(crate) fn exprs(&self) -> impl Iterator<Item = &Expr> {
        self.parts().into_iter().flatten()
    }

    /// Everything that it reads, in its steps too, with repeats.
    pub(crate) fn inputs(&self) -> impl Iterator<Item = Operand> {
        self.exprs().flat_map(Expr::inputs).chain(self.assigned().flat_map(|step| step.inputs()))
    }

    /// Whether it has steps or reads a variable.
    pub(crate) fn uses_state(&self) -> bool {
        !self.steps.is_empty() || self.exprs().any(Expr::reads_variables)
    }
}

impl Checked {
    /// By table, whether no row rolls it, so that a game must by name.
    pub(crate) fn outermost_tables(&self) -> Vec<bool> {
        let mut is_outermost = vec![true; self.tables.len()];
        let rows = self.tables.iter().flat_map(|table| &table.rows);
        rows.filter_map(|row| row.then).for_each(|then| is_outermost[then] = false);
        is_outermost
    }

    /// By stat, whether it is one of these or can read one, whatever buffs are on.
    pub(crate) fn moved_by(&self, stats: impl IntoIterator<Item = usize>) -> Vec<bool> {
        let mut is_moved = vec![false; self.stats.len()];
        stats.into_iter().for_each(|stat| is_moved[stat] = true);
        for &number in &self.stat_order {
            let stat = &self.stats[number];
            let terms = stat.effects.iter().map(|effect| &effect.2).chain([&stat.base]);
            is_moved[number] |= terms.flat_map(|term| term.expr.stats()).any(|read| is_moved[read]);
        }
        is_moved
    }
}

impl TableRules {
    /// The stats that its rows read directly, each once.
    pub(crate) fn stats(&self) -> Vec<usize> {
        let inputs = self.rows.iter().flat_map(Row::inputs);
        let mut stats: Vec<usize> = inputs.filter_map(Operand::stat).collect();
        stats.sort_unstable();
        stats.dedup();
        stats
    }

    /// The slot of a player's memory that one of its formulas reads.
    pub(crate) fn slot_of(&self, input: Operand) -> Option<usize> {
        match input {
            Operand::Stat(_) | Operand::Local(_) => None,
            Operand::Since(index) => Some(self.frame.slot(index)),
            Operand::Entered(entered) => Some(self.frame.entered()[entered]),
            Operand::Variable(variable) => Some(variable),
        }
    }

    /// Whether a row always gives the same, rolls no table, and leaves no trace after the roll.
    pub(crate) fn is_leaf(&self, index: usize) -> bool {
        let row = &self.rows[index];
        !self.lapsing().is_empty()
            && row.then.is_none()
            && row.steps.is_empty()
            && self.frame.written_by(index).next().is_none()
            && !row.exprs().any(Expr::reads_memory)
    }

    /// Whether any share or `when` reads memory.
    pub(crate) fn has_pity(&self) -> bool {
        self.rows.iter().any(Row::is_pity)
    }

    pub(crate) fn uses_state(&self) -> bool {
        self.rows.iter().any(Row::uses_state)
    }

    /// Whether it has a counter, a bag or a cycle, which last from roll to roll.
    pub(crate) fn has_lasting_frame(&self) -> bool {
        self.frame.has_counters()
            || self.mode.has_cards()
            || self.no_repeats == Some(NoRepeats::Cycle)
    }

    /// The variables that it reads or changes, with repeats.
    pub(crate) fn variables(&self) -> impl Iterator<Item = usize> {
        let is_variable = |input: &_| matches!(input, Operand::Entered(_) | Operand::Variable(_));
        self.rows.iter().flat_map(move |row| {
            let read = row.inputs().filter(is_variable).filter_map(|input| self.slot_of(input));
            read.chain(row.assigned_variables())
        })
    }
}
