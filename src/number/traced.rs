//! Exact numbers that know how they move with one stat.
//!
//! Evaluating a table in them at one value of the stat also finds the range around that value in
//! which every comparison comes out the same.

use std::cell::{Cell, RefCell};
use std::cmp::Ordering;
use std::rc::Rc;

use super::{Arithmetic, Ratio, Scalar};

/// What the comparisons so far have shown. Steps are measured from the stat's present value.
pub(crate) struct Trace {
    /// The nearest steps down and up at which a comparison changes. Both are 0 for a tie.
    nearest: RefCell<(Ratio, Ratio)>,
    is_lost: Cell<bool>,
}

impl Trace {
    /// A trace that looks no further than these steps.
    pub(crate) fn within(down: Ratio, up: Ratio) -> Rc<Self> {
        Rc::new(Self { nearest: RefCell::new((down, up)), is_lost: Cell::new(false) })
    }

    pub(crate) fn nearest(&self) -> (Ratio, Ratio) {
        self.nearest.borrow().clone()
    }

    /// Whether something was asked of a number whose course is not known, so that a comparison
    /// may change sooner.
    pub(crate) fn is_lost(&self) -> bool {
        self.is_lost.get()
    }

    fn changes_at(&self, step: Ratio) {
        let (down, up) = &mut *self.nearest.borrow_mut();
        if step.is_zero() {
            (*down, *up) = (Ratio::ZERO, Ratio::ZERO);
        } else if *down < step && step < *up {
            let end = if step.is_negative() { down } else { up };
            *end = step;
        }
    }
}

/// How a number changes when the stat takes a step t.
#[derive(Clone)]
enum Course {
    /// By slope * t / (1 + bend * t), with a slope that is not 0. This is a straight line if the
    /// bend is 0, and else a ratio of two, such as the diminishing return x / (x + 400).
    Known {
        slope: Ratio,
        bend: Ratio,
    },
    /// In some way that keeps its sign within the trace's range.
    KeepsSign,
    Unknown,
}

#[derive(Clone)]
pub(crate) struct Traced {
    value: Ratio,
    /// `None` if it stands still within the trace's range.
    motion: Option<(Course, Rc<Trace>)>,
}

impl Traced {
    /// The stat itself.
    pub(crate) fn stat(value: Ratio, trace: &Rc<Trace>) -> Self {
        let course = Course::Known { slope: Ratio::ONE, bend: Ratio::ZERO };
        Self { value, motion: Some((course, trace.clone())) }
    }

    /// The least and the greatest that it can be within the trace's range, if it has such.
    pub(crate) fn ends(&self) -> Option<(Ratio, Ratio)> {
        match &self.motion {
            Some((Course::Known { slope, bend }, trace)) => {
                let at = |step: Ratio| {
                    Some(&self.value + (slope * &step).checked_div(&(bend * step + Ratio::ONE))?)
                };
                let (down, up) = trace.nearest();
                let (a, b) = (at(down)?, at(up)?);
                Some(if a <= b { (a, b) } else { (b, a) })
            }
            Some(_) => None,
            None => Some((self.value.clone(), self.value.clone())),
        }
    }

    /// Narrows the trace to where this keeps its sign, and says whether that could be done.
    fn hold_sign(&self) -> bool {
        match &self.motion {
            Some((Course::Known { slope, bend }, trace)) => {
                let root = (-&self.value).checked_div(&(&self.value * bend + slope));
                root.into_iter().for_each(|root| trace.changes_at(root));
                true
            }
            Some((Course::KeepsSign, _)) | None => true,
            Some((Course::Unknown, _)) => false,
        }
    }

    fn lose_trace(&self) {
        self.motion.iter().for_each(|(_, trace)| trace.is_lost.set(true));
    }

    /// Both slopes and the bend, if the two courses are known and bend alike.
    fn alike<'a>(&'a self, other: &'a Self) -> Option<(&'a Ratio, &'a Ratio, &'a Ratio)> {
        let course = |number: &'a Self| number.motion.as_ref().map(|motion| &motion.0);
        const STILL: &Ratio = &Ratio::ZERO;
        match (course(self), course(other)) {
            (Some(Course::Known { slope, bend }), None) => Some((slope, STILL, bend)),
            (None, Some(Course::Known { slope, bend })) => Some((STILL, slope, bend)),
            (
                Some(Course::Known { slope, bend }),
                Some(Course::Known { slope: second, bend: same }),
            ) if bend == same => Some((slope, second, bend)),
            _ => None,
        }
    }

    /// The result of an operation on this and `other`. `course` is asked only if one of them moves.
    fn with(&self, other: &Self, value: Ratio, course: impl FnOnce() -> Course) -> Self {
        let trace = self.motion.as_ref().or(other.motion.as_ref()).map(|motion| &motion.1);
        let motion = trace.map(|trace| (course(), trace.clone()));
        let moves = |(course, _): &(Course, _)| !matches!(course, Course::Known { slope, .. } if slope.is_zero());
        Self { value, motion: motion.filter(moves) }
    }

    /// The course of a product or a quotient that is too curved to follow.
    fn by_signs(&self, other: &Self) -> Course {
        if self.hold_sign() && other.hold_sign() { Course::KeepsSign } else { Course::Unknown }
    }

    fn is_always_zero(&self) -> bool {
        self.motion.is_none() && self.value.is_zero()
    }
}

impl Arithmetic for Traced {
    fn of(exact: &Ratio) -> Self {
        Self { value: exact.clone(), motion: None }
    }

    fn plus(&self, other: &Self) -> Self {
        self.with(other, &self.value + &other.value, || match self.alike(other) {
            Some((a, b, bend)) => Course::Known { slope: a + b, bend: bend.clone() },
            None if (&self.value * &other.value).is_negative() => Course::Unknown,
            None => self.by_signs(other),
        })
    }

    fn minus(&self, other: &Self) -> Self {
        let motion = other.motion.clone().map(|(course, trace)| match course {
            Course::Known { slope, bend } => (Course::Known { slope: -slope, bend }, trace),
            course => (course, trace),
        });
        self.plus(&Self { value: -&other.value, motion })
    }

    fn times(&self, other: &Self) -> Self {
        if self.is_always_zero() || other.is_always_zero() {
            return Self::zero();
        }
        self.with(other, &self.value * &other.value, || match self.alike(other) {
            Some((a, b, bend)) if a.is_zero() || b.is_zero() => {
                Course::Known { slope: a * &other.value + b * &self.value, bend: bend.clone() }
            }
            _ => self.by_signs(other),
        })
    }

    fn over(&self, other: &Self) -> Self {
        if self.is_always_zero() {
            return Self::zero();
        }
        let value = &self.value / &other.value;
        self.with(other, value.clone(), || match self.alike(other) {
            Some((a, b, bend)) if other.hold_sign() => Course::Known {
                slope: (a - b * value) / &other.value,
                bend: bend + b / &other.value,
            },
            _ => self.by_signs(other),
        })
    }

    fn order(&self, other: &Self) -> Option<Ordering> {
        Some(self.compare(other))
    }
}

impl Scalar for Traced {
    fn compare(&self, other: &Self) -> Ordering {
        if self.motion.is_some() || other.motion.is_some() {
            let difference = self.minus(other);
            if !difference.hold_sign() {
                difference.lose_trace();
            }
        }
        self.value.cmp(&other.value)
    }

    fn floor(&self) -> Self {
        let floor = Self::of(&self.value.floor());
        self.compare(&floor);
        self.compare(&floor.plus(&Self::one()));
        floor
    }

    fn ratio(&self) -> Ratio {
        self.lose_trace();
        self.value.clone()
    }

    fn bits(&self) -> usize {
        self.value.bits()
    }

    fn is_too_long(&self) -> bool {
        self.value.is_too_long()
    }

    fn moving(&self) -> Option<Ratio> {
        self.motion.as_ref().map(|_| self.value.clone())
    }
}
