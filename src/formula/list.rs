//! Lists and lookups: those that have a name, and those that a formula makes.

use std::rc::Rc;
use std::sync::Arc;

use super::scope::{Scope, Steps};
use super::syntax::{List, Operator};
use crate::budget::MAX_ITEMS;
use crate::error::{Error, Result, brief};
use crate::number::{Ratio, Scalar};

const NO_INDEX: &str = "` has no index ";

impl<V: Copy> List<V> {
    pub(super) fn get(&self, index: &Ratio) -> Option<V> {
        Some(self.items[place(self.keys.as_deref(), self.items.len(), index.to_i64()?)?])
    }
}

/// Where an index is among so many items.
#[inline]
pub(super) fn place(keys: Option<&[i64]>, length: usize, index: i64) -> Option<usize> {
    match keys {
        Some(keys) => keys.binary_search(&index).ok(),
        None => usize::try_from(index).ok().filter(|&place| place < length),
    }
}

/// [`place`], in the list `name`.
pub(super) fn find(
    name: &str,
    keys: Option<&[i64]>,
    length: usize,
    index: &Ratio,
) -> Result<usize> {
    let found = index.to_i64().and_then(|index| place(keys, length, index));
    found.ok_or_else(|| missing(name, keys, length, index))
}

/// The error for an index that the list `name` lacks.
#[cold]
pub(super) fn missing(name: &str, keys: Option<&[i64]>, length: usize, index: &Ratio) -> Error {
    const SHOWN: usize = 8;
    let runs: Vec<(i64, i64)> = match keys {
        Some(keys) => {
            let runs = keys.chunk_by(|a, b| a.checked_add(1) == Some(*b));
            runs.map(|run| (run[0], run[run.len() - 1])).collect()
        }
        None => (length > 0).then(|| (0, length as i64 - 1)).into_iter().collect(),
    };
    let show = |&(first, last): &(i64, i64)| match first == last {
        true => first.to_string(),
        false => format!("{first} to {last}"),
    };
    let mut shown: Vec<String> = runs.iter().take(SHOWN).map(show).collect();
    if let [_, .., last] = &runs[SHOWN.min(runs.len()).saturating_sub(1)..] {
        shown[SHOWN - 1] = format!("..., {}", show(last));
    }
    let has =
        if runs.is_empty() { "it is empty".into() } else { format!("it has {}", shown.join(", ")) };
    let cure = match runs[..] {
        _ if !index.is_integer() => "round the index with floor(...)".into(),
        [(first, last)] => {
            format!("add the item, or keep the index within them with clamp(i, {first}, {last})")
        }
        _ => "add the item, or guard the index with if(...)".to_owned(),
    };
    Error::invalid(format!("`{}{NO_INDEX}{}: {has}", brief(name), brief(index))).cure(cure)
}

/// Whether an error is one of [`missing`].
pub(crate) fn is_missing_index(error: &Error) -> bool {
    error.message().contains(NO_INDEX)
}

/// The error for `least` or `most` of nothing.
#[cold]
pub(super) fn no_extreme(operator: Operator) -> Error {
    let name = if operator == Operator::Min { "least" } else { "most" };
    Error::invalid(format!("`{name}` has no values to choose from"))
        .cure(format!("guard it, as in if(n < 1, 0, {name}(i in 1..n: ...))"))
}

/// The count of a `fill`.
pub(super) fn length(count: &Ratio) -> Result<usize> {
    if !count.is_integer() || count.is_negative() {
        return Err(Error::invalid(format!("a list cannot have {} items", brief(count)))
            .cure("give it a whole number from 0 up, as max(0, floor(n)) is"));
    }
    let length = count.to_i64().filter(|&count| count <= MAX_ITEMS as i64).ok_or_else(|| {
        Error::limit(format!("{} items pass the limit of {MAX_ITEMS} in a list", brief(count)))
            .cure("make it shorter")
    })?;
    Ok(length as usize)
}

/// How many whole numbers lie from `first` to `last`, if that is at `most` so many.
pub(super) fn range_length(first: &Ratio, last: &Ratio, most: usize) -> Result<usize> {
    let range = || format!("the range {}..{}", brief(first), brief(last));
    if !first.is_integer() || !last.is_integer() {
        return Err(Error::invalid(format!("{} has an end that is not whole", range()))
            .cure("round it with floor(...)"));
    }
    let length = (last - first + Ratio::ONE).max(Ratio::ZERO).to_i64();
    length.filter(|&length| length <= most as i64).map(|length| length as usize).ok_or_else(|| {
        Error::limit(format!("{} passes the limit of {most} values", range()))
            .cure("narrow it to the values that can matter, as in 1..min(n, 100)")
    })
}

/// What a local holds.
#[derive(Clone)]
pub(super) enum Value<V, N> {
    Number(N),
    List(Items<V, N>),
}

/// The locals of a formula that is evaluated in `N`.
pub(super) type Locals<'a, V, N> = Scope<'a, Value<V, N>>;

impl<V, N> Value<V, N> {
    pub(super) fn number(self) -> N {
        let Self::Number(number) = self else { unreachable!("the parser knows each local's kind") };
        number
    }

    pub(super) fn list(self) -> Items<V, N> {
        let Self::List(items) = self else { unreachable!("the parser knows each local's kind") };
        items
    }

    /// The same in another kind of number.
    pub(super) fn map<M>(self, convert: impl Fn(&N) -> M) -> Value<V, M> {
        match self {
            Self::Number(number) => Value::Number(convert(&number)),
            Self::List(Items::Named(list)) => Value::List(Items::Named(list)),
            Self::List(Items::Range(first, length)) => Value::List(Items::Range(first, length)),
            Self::List(Items::Made(items)) => {
                Value::List(Items::Made(items.iter().map(convert).collect()))
            }
        }
    }
}

/// The value of a list.
#[derive(Clone)]
pub(super) enum Items<V, N> {
    Named(Arc<List<V>>),
    /// The first whole number, and how many there are.
    Range(Ratio, usize),
    Made(Rc<[N]>),
}

impl<V: Copy, N: Scalar> Items<V, N> {
    /// From `first` to `last`, which is none if `last` is less.
    pub(super) fn range(first: &Ratio, last: &Ratio) -> Result<Self> {
        Ok(Self::Range(first.clone(), range_length(first, last, MAX_ITEMS)?))
    }

    pub(super) fn len(&self) -> usize {
        match self {
            Self::Named(list) => list.items.len(),
            Self::Range(_, length) => *length,
            Self::Made(items) => items.len(),
        }
    }

    /// Where an index is. `written` is how the formula names the list.
    pub(super) fn find(&self, index: &Ratio, written: &str) -> Result<usize> {
        let (name, keys) = match self {
            Self::Named(list) => (&*list.name, list.keys.as_deref()),
            _ => (written, None),
        };
        find(name, keys, self.len(), index)
    }

    pub(super) fn get(&self, place: usize, inputs: &dyn Fn(V) -> N) -> N {
        match self {
            Self::Named(list) => inputs(list.items[place]),
            Self::Range(first, _) => N::of(&(first + Ratio::from(place))),
            Self::Made(items) => items[place].clone(),
        }
    }

    pub(super) fn iter(&self, inputs: &dyn Fn(V) -> N) -> impl Iterator<Item = N> {
        (0..self.len()).map(move |place| self.get(place, inputs))
    }

    /// Ascending, and counted from 0.
    pub(super) fn sorted(&self, inputs: &dyn Fn(V) -> N, steps: Steps) -> Result<Self> {
        steps.spend(sorting_steps(self.len()))?;
        let mut items: Vec<N> = self.iter(inputs).collect();
        items.sort_by(N::compare);
        Ok(Self::Made(items.into()))
    }
}

pub(super) fn sorting_steps(length: usize) -> u64 {
    length as u64 * u64::from(length.max(1).ilog2())
}
