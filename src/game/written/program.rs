//! A game's rules as one piece of integer code, which stops at each move from a position.

use std::ops::Range;

use super::rule::{MOST_VALUES, Rule};
use crate::formula::{Code, Compiler, Formula, Input, Label, Register};
use crate::game::outcome::GameOutcome;
use crate::number::Ratio;

pub struct Program {
    pub code: Code,
    pub sites: Vec<Site>,
    /// The instruction at which each rule starts, once for each side.
    rules: Vec<(usize, usize)>,
}

/// A place at which the code stops.
pub enum Site {
    Move(MoveSite),
    Ended(GameOutcome),
    /// There are no more moves.
    Done,
}

pub struct MoveSite {
    /// The instruction from which the move is made again, and the registers that it then needs.
    pub again: usize,
    pub live: Range<Register>,
    pub gain: [Register; 2],
    /// For each position that it leaves, the slots that differ from the machine's variables, and
    /// where their values are.
    pub parts: Vec<Vec<(Register, Register)>>,
}

#[derive(Default)]
struct Writer {
    sites: Vec<Site>,
    rules: Vec<(usize, usize)>,
    /// How many numbers each variable has.
    lengths: Vec<usize>,
    /// The slot of `side`, and who moves next.
    next_side: Option<(usize, i64)>,
}

impl Program {
    pub fn new(
        stats: &[Ratio],
        lengths: Vec<usize>,
        side: Option<usize>,
        endings: &[(GameOutcome, Formula<Input>)],
        rules: &[Rule],
    ) -> Self {
        let slots = lengths.iter().sum::<usize>() + usize::from(side.is_some());
        let (code, writer) = Compiler::compile(stats, slots, |code| {
            let mut writer = Writer { lengths: lengths.clone(), ..Writer::default() };
            match side {
                Some(side) => code.for_both(side, &mut |code, mover| {
                    writer.next_side = Some((side, 1 - mover));
                    writer.position(code, endings, rules);
                }),
                None => writer.position(code, endings, rules),
            }
            writer
        });
        Self { code, sites: writer.sites, rules: writer.rules }
    }

    /// The rule that the instruction before `next` belongs to, unless that is a condition's.
    pub fn rule_at(&self, next: usize) -> Option<usize> {
        self.rules.iter().rfind(|(start, _)| *start < next).map(|&(_, rule)| rule)
    }
}

impl Writer {
    fn stop(&mut self, code: &mut Compiler<'_>, site: Site) {
        code.site(self.sites.len());
        self.sites.push(site);
    }

    fn position(
        &mut self,
        code: &mut Compiler<'_>,
        endings: &[(GameOutcome, Formula<Input>)],
        rules: &[Rule],
    ) {
        for (outcome, condition) in endings {
            let mut goes_on = Label::default();
            code.unless(condition, &mut goes_on);
            self.stop(code, Site::Ended(*outcome));
            code.bind(goes_on);
        }
        for (number, rule) in rules.iter().enumerate() {
            self.rules.push((code.here(), number));
            self.moves(code, rule, 0);
        }
        self.stop(code, Site::Done);
    }

    fn moves(&mut self, code: &mut Compiler<'_>, rule: &Rule, range: usize) {
        if let Some(values) = rule.ranges.get(range) {
            return code
                .each(range, values, MOST_VALUES, &mut |code| self.moves(code, rule, range + 1));
        }
        let mut barred = Label::default();
        rule.when.iter().for_each(|when| code.unless(when, &mut barred));
        if code.is_reachable() {
            let (again, live) = (code.here(), code.live());
            let (mut gain, mut parts) = ([0; 2], Vec::new());
            let changes = code.changes(|code| {
                gain = code.fraction(rule.gain.as_ref());
                rule.steps.iter().for_each(|step| code.step(step));
                parts.extend(rule.into.iter().map(|part| code.position(part, &self.lengths)));
                self.next_side.iter().for_each(|&(side, next)| code.assume(side, next));
            });
            parts.extend(rule.into.is_empty().then_some(changes));
            self.stop(code, Site::Move(MoveSite { again, live, gain, parts }));
        }
        code.bind(barred);
    }
}
