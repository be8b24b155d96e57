//! Formulas as they are put together, with what is constant worked out.

use std::fmt;

use crate::error::{Error, Result};
use crate::formula::common_multiple;
use crate::number::Ratio;
use crate::place::Place;

/// The longest formula, in bytes. A function with a condition doubles the one before it.
const LONGEST: usize = 200_000;
/// The most bits in the denominator of a chance that is tossed. Every few add a level of brackets.
const FINEST: usize = 600;

/// How tightly a formula's outermost operator binds.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Binding {
    Or,
    And,
    Not,
    Comparison,
    Sum,
    Product,
    Atom,
}

#[derive(Clone, PartialEq)]
pub(super) enum Term {
    Number(Ratio),
    /// Any whole number from the first to the second, which is greater.
    Uniform(Ratio, Ratio),
    Formula(Formula),
}

#[derive(Clone, PartialEq)]
pub(super) struct Formula {
    text: String,
    binding: Binding,
    is_random: bool,
    may_be_negative: bool,
    /// A number by which it is multiplied to be whole, if the stats are.
    denominator: Option<Ratio>,
}

impl<T: Into<Ratio>> From<T> for Term {
    fn from(number: T) -> Self {
        Self::Number(number.into())
    }
}

impl fmt::Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Uniform(low, high) => write!(f, "uniform({low}, {high})"),
            Self::Formula(formula) => f.write_str(&formula.text),
        }
    }
}

impl Term {
    pub(super) const FALSE: Self = Self::Number(Ratio::ZERO);
    pub(super) const TRUE: Self = Self::Number(Ratio::ONE);

    pub(super) fn stat(name: &str, may_be_negative: bool) -> Self {
        let (text, binding, denominator) = (name.to_owned(), Binding::Atom, Some(Ratio::ONE));
        Self::Formula(Formula { text, binding, is_random: false, may_be_negative, denominator })
    }

    pub(super) fn number(&self) -> Option<&Ratio> {
        if let Self::Number(number) = self { Some(number) } else { None }
    }

    pub(super) fn is_random(&self) -> bool {
        matches!(self, Self::Uniform(..) | Self::Formula(Formula { is_random: true, .. }))
    }

    pub(super) fn may_be_negative(&self) -> bool {
        match self {
            Self::Number(least) | Self::Uniform(least, _) => least.is_negative(),
            Self::Formula(formula) => formula.may_be_negative,
        }
    }

    fn denominator(&self) -> Option<Ratio> {
        match self {
            Self::Number(number) | Self::Uniform(number, _) => Some(number.denominator()),
            Self::Formula(formula) => formula.denominator.clone(),
        }
    }

    pub(super) fn size(&self) -> usize {
        match self {
            Self::Number(number) | Self::Uniform(_, number) => 1 + number.bits() / 3,
            Self::Formula(formula) => formula.text.len(),
        }
    }

    /// Refuses a formula that has grown too long.
    pub(super) fn checked(self, place: &Place) -> Result<Self> {
        if self.size() <= LONGEST {
            return Ok(self);
        }
        Err(Error::limit(format!("this makes a formula past the limit of {LONGEST} bytes"))
            .cure("use fewer conditions or functions here")
            .at(place))
    }

    /// Its text, as an operand that must bind so tightly.
    fn operand(&self, needed: Binding) -> String {
        let binding = match self {
            Self::Number(number) if number.is_negative() => Binding::Sum,
            Self::Number(number) if !number.is_integer() => Binding::Product,
            Self::Number(_) | Self::Uniform(..) => Binding::Atom,
            Self::Formula(formula) => formula.binding,
        };
        if binding < needed { format!("({self})") } else { self.to_string() }
    }

    /// A formula whose value is one of its parts', or their sum.
    fn of(text: String, binding: Binding, parts: &[&Self]) -> Formula {
        let common = |all: Ratio, part: &&Self| Some(common_multiple(&all, &part.denominator()?));
        Formula {
            text,
            binding,
            is_random: parts.iter().any(|part| part.is_random()),
            may_be_negative: parts.iter().any(|part| part.may_be_negative()),
            denominator: parts.iter().try_fold(Ratio::ONE, common),
        }
    }

    fn call(function: &str, arguments: &[&Self]) -> Formula {
        let texts: Vec<_> = arguments.iter().map(ToString::to_string).collect();
        Self::of(format!("{function}({})", texts.join(", ")), Binding::Atom, arguments)
    }

    fn joined(&self, sign: &str, other: &Self, [own, right]: [Binding; 2]) -> Formula {
        let left = if own == Binding::Comparison { right } else { own };
        let text = format!("{} {sign} {}", self.operand(left), other.operand(right));
        Self::of(text, own, &[self, other])
    }

    fn truth(formula: Formula) -> Self {
        Self::Formula(Formula { may_be_negative: false, denominator: Some(Ratio::ONE), ..formula })
    }

    pub(super) fn plus(&self, other: &Self) -> Self {
        match (self, other) {
            (Self::Number(a), Self::Number(b)) => (a + b).into(),
            (Self::Number(zero), term) | (term, Self::Number(zero)) if zero.is_zero() => {
                term.clone()
            }
            (Self::Number(by), Self::Uniform(low, high))
            | (Self::Uniform(low, high), Self::Number(by))
                if by.is_integer() =>
            {
                Self::Uniform(low + by, high + by)
            }
            (_, Self::Number(b)) if b.is_negative() => self.minus(&b.abs().into()),
            _ => Self::Formula(self.joined("+", other, [Binding::Sum; 2])),
        }
    }

    pub(super) fn minus(&self, other: &Self) -> Self {
        match (self, other) {
            (Self::Number(a), Self::Number(b)) => (a - b).into(),
            _ if *other == Self::FALSE => self.clone(),
            _ => {
                let formula = self.joined("-", other, [Binding::Sum, Binding::Product]);
                Self::Formula(Formula { may_be_negative: true, ..formula })
            }
        }
    }

    pub(super) fn times(&self, other: &Self) -> Self {
        match (self, other) {
            (Self::Number(a), Self::Number(b)) => (a * b).into(),
            (Self::Number(zero), _) | (_, Self::Number(zero)) if zero.is_zero() => Self::FALSE,
            (Self::Number(one), term) | (term, Self::Number(one)) if *one == Ratio::ONE => {
                term.clone()
            }
            _ => {
                let denominator = self.denominator().zip(other.denominator()).map(|(a, b)| a * b);
                let formula = self.joined("*", other, [Binding::Product; 2]);
                Self::Formula(Formula { denominator, ..formula })
            }
        }
    }

    pub(super) fn over(&self, other: &Self) -> Self {
        match (self, other) {
            (Self::Number(a), Self::Number(b)) if !b.is_zero() => (a / b).into(),
            _ if *other == Self::TRUE => self.clone(),
            _ => {
                let divisor = other.number().filter(|divisor| !divisor.is_zero());
                let denominator =
                    self.denominator().zip(divisor).map(|(own, by)| own * by.numerator().abs());
                let formula = self.joined("/", other, [Binding::Product, Binding::Atom]);
                Self::Formula(Formula { denominator, ..formula })
            }
        }
    }

    /// `divisor` is above 0.
    pub(super) fn modulo(&self, divisor: &Ratio) -> Self {
        match self {
            Self::Number(number) => (number - (number / divisor).floor() * divisor).into(),
            _ => Self::Formula(Formula {
                may_be_negative: false,
                ..Self::call("mod", &[self, &divisor.clone().into()])
            }),
        }
    }

    pub(super) fn floor(&self) -> Self {
        match self {
            Self::Number(number) => number.floor().into(),
            _ => Self::Formula(Formula {
                denominator: Some(Ratio::ONE),
                ..Self::call("floor", &[self])
            }),
        }
    }

    /// As Java rounds: halves go up.
    pub(super) fn round(&self) -> Self {
        match self.denominator() == Some(Ratio::ONE) {
            true => self.clone(),
            false => self.plus(&Ratio::new(1, 2).into()).floor(),
        }
    }

    pub(super) fn least(&self, other: &Self) -> Self {
        match (self, other) {
            (Self::Number(a), Self::Number(b)) => a.min(b).clone().into(),
            _ => Self::Formula(Self::call("min", &[self, other])),
        }
    }

    pub(super) fn most(&self, other: &Self) -> Self {
        match (self, other) {
            (Self::Number(a), Self::Number(b)) => a.max(b).clone().into(),
            _ if *other == Self::FALSE && !self.may_be_negative() => self.clone(),
            _ => {
                let may_be_negative = self.may_be_negative() && other.may_be_negative();
                Self::Formula(Formula { may_be_negative, ..Self::call("max", &[self, other]) })
            }
        }
    }

    /// `sign` is `==`, `<=` or `>=`.
    pub(super) fn compared(&self, sign: &str, other: &Self) -> Self {
        let (Self::Number(a), Self::Number(b)) = (self, other) else {
            return Self::truth(self.joined(sign, other, [Binding::Comparison, Binding::Sum]));
        };
        let holds = a == b || sign == "<=" && a < b || sign == ">=" && a > b;
        i64::from(holds).into()
    }

    pub(super) fn and(&self, other: &Self) -> Self {
        match (self, other) {
            (Self::Number(_), _) | (_, Self::Number(_)) => self.times(other),
            _ => Self::truth(self.joined("and", other, [Binding::And; 2])),
        }
    }

    pub(super) fn or(&self, other: &Self) -> Self {
        match (self, other) {
            (Self::Number(known), term) | (term, Self::Number(known)) => {
                if known.is_zero() {
                    term.clone()
                } else {
                    Self::TRUE
                }
            }
            _ => Self::truth(self.joined("or", other, [Binding::Or; 2])),
        }
    }

    pub(super) fn not(&self) -> Self {
        match self {
            Self::Number(known) => i64::from(known.is_zero()).into(),
            _ => {
                let text = format!("not {}", self.operand(Binding::Atom));
                Self::truth(Self::of(text, Binding::Not, &[self]))
            }
        }
    }

    /// `yes` if this holds, and else `no`. Only the dice of the one that is taken are rolled.
    pub(super) fn choose(&self, yes: &Self, no: &Self) -> Self {
        match self {
            Self::Number(known) => if known.is_zero() { no } else { yes }.clone(),
            _ if yes == no => yes.clone(),
            _ => Self::Formula(Self::call("if", &[self, yes, no])),
        }
    }

    /// Any whole number from `low` to `high`, which is no less.
    pub(super) fn uniform(low: &Self, high: &Self) -> Self {
        match (low, high) {
            (Self::Number(low), Self::Number(high)) if low >= high => low.clone().into(),
            (Self::Number(low), Self::Number(high)) => Self::Uniform(low.clone(), high.clone()),
            _ => Self::Formula(Formula { is_random: true, ..Self::call("uniform", &[low, high]) }),
        }
    }

    /// The chance that this holds.
    pub(super) fn chance(&self) -> Self {
        let formula = Self::call("chance_of", &[self]);
        Self::Formula(Formula { is_random: false, denominator: None, ..formula })
    }

    /// Dice that hold with this chance. `what` names it in the error, if there are none.
    pub(super) fn tossed(&self, what: &str, place: &Place) -> Result<Self> {
        let faces = self.denominator().filter(|faces| faces.bits() <= FINEST);
        let faces = faces.ok_or_else(|| inexact(what, place))?;
        let hits = self.times(&faces.clone().into());
        hits.toss(&hits, &faces, place)
    }

    /// Whether a die of `faces` shows at most `left`, which is the last digits of this or all of it.
    ///
    /// Analysis lists a die's faces, so a long decimal is tossed some digits at a time: the later
    /// digits decide the one face on which the earlier ones tie.
    fn toss(&self, left: &Self, faces: &Ratio, place: &Place) -> Result<Self> {
        let few = Ratio::from(1000);
        let first = &few / (faces / &few).denominator();
        let die = |faces: &Ratio| Self::uniform(&Self::TRUE, &faces.clone().into());
        if *faces <= few || first == Ratio::ONE {
            return Ok(die(faces).compared("<=", left));
        }
        let later = faces / &first;
        let sure = left.over(&later.clone().into()).floor();
        let tie = self.toss(&self.modulo(&later), &later, place)?;
        die(&first).minus(&tie).compared("<=", &sure).checked(place)
    }

    /// What `then` makes of one roll of this, which it may read several times. `name` has a capital,
    /// which no stat's has.
    pub(super) fn rolled_once(&self, name: &str, then: impl Fn(&Self) -> Self) -> Self {
        if !self.is_random() {
            return then(self);
        }
        let body = then(&Self::stat(name, self.may_be_negative()));
        let text = format!("(let {name} = {self}; {body})");
        Self::Formula(Self::of(text, Binding::Atom, &[self, &body]))
    }

    /// The sum of so many rolls of this.
    pub(super) fn repeated(&self, times: &Self) -> Self {
        match times.number() {
            _ if !self.is_random() => self.times(&times.most(&Self::FALSE)),
            Some(times) if *times <= Ratio::ZERO => Self::FALSE,
            _ => {
                let text = format!("sum(Try in 1..{}: {self})", times.operand(Binding::Atom));
                Self::Formula(Self::of(text, Binding::Atom, &[self]))
            }
        }
    }
}

/// The error for what no formula can say exactly.
pub(super) fn inexact(what: &str, place: &Place) -> Error {
    Error::invalid(format!("{what} cannot be read exactly"))
        .cure("put a plain number in its place")
        .at(place)
}
