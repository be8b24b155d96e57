//! What the formulas of rows and tables read.

use super::rules::{Expr, Operand, Row, TableRules};

impl Expr {
    /// The stats that it reads directly, with repeats.
    pub(crate) fn stats(&self) -> impl Iterator<Item = usize> + use<> {
        self.inputs().into_iter().filter_map(|input| match input {
            Operand::Stat(stat) => Some(stat),
            Operand::Since(_) => None,
        })
    }

    pub(crate) fn reads_memory(&self) -> bool {
        self.inputs().iter().any(|input| matches!(input, Operand::Since(_)))
    }
}

impl Row {
    /// Its share, `when`, count, damage and value.
    pub(crate) fn parts(&self) -> [Option<&Expr>; 5] {
        let Self { share, when, count, damage, value, .. } = self;
        [share.as_ref(), when.as_ref(), Some(count), damage.as_ref(), value.as_ref()]
    }

    /// All its numbers and formulas.
    pub(crate) fn exprs(&self) -> impl Iterator<Item = &Expr> {
        self.parts().into_iter().flatten()
    }
}

impl TableRules {
    /// The stats that its rows read directly, each once.
    pub(crate) fn stats(&self) -> Vec<usize> {
        let mut stats: Vec<usize> =
            self.rows.iter().flat_map(Row::exprs).flat_map(Expr::stats).collect();
        stats.sort_unstable();
        stats.dedup();
        stats
    }
}
