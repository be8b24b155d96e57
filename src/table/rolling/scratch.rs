//! Buffers that a thread lends to its rolls, so that they allocate nothing.

use std::cell::Cell;
use std::mem::ManuallyDrop;
use std::ops::{Deref, DerefMut};

use super::take::Take;
use crate::number::{Fraction64, Ratio};
use crate::table::pick::Pick;

/// Only `takes` is empty when it is lent.
pub(super) struct Buffers {
    pub takes: Vec<Take>,
    pub memory: Vec<u64>,
    pub locals: Vec<Ratio>,
    pub asks: Vec<Option<Fraction64>>,
    pub pick: Pick<Fraction64>,
    /// The next that are not lent.
    next: Option<Box<Buffers>>,
}

/// The most sets of buffers that a thread keeps, and the most items in each.
const MOST_KEPT: usize = 32;
const MOST_ITEMS: usize = 1 << 16;

struct Spares {
    first: Cell<Option<Box<Buffers>>>,
    count: Cell<usize>,
}

thread_local! {
    static SPARES: Spares = const { Spares { first: Cell::new(None), count: Cell::new(0) } };
}

/// Buffers that go back to the thread when dropped.
///
/// With any more to drop than that, a roll's result could not stay in registers.
pub(super) struct Scratch(ManuallyDrop<Option<Box<Buffers>>>);

impl Scratch {
    #[inline]
    pub fn new() -> Self {
        let spare = SPARES.try_with(|spares| {
            let mut buffers = spares.first.take()?;
            spares.first.set(buffers.next.take());
            spares.count.set(spares.count.get() - 1);
            Some(buffers)
        });
        spare.ok().flatten().map_or_else(Self::allocate, Self::of)
    }

    #[inline]
    fn of(buffers: Box<Buffers>) -> Self {
        Self(ManuallyDrop::new(Some(buffers)))
    }

    #[cold]
    fn allocate() -> Self {
        const USUAL: usize = 32;
        Self::of(Box::new(Buffers {
            takes: Vec::with_capacity(USUAL),
            memory: Vec::with_capacity(USUAL),
            locals: Vec::with_capacity(USUAL),
            asks: Vec::with_capacity(USUAL),
            pick: Pick::with_capacity(USUAL),
            next: None,
        }))
    }

    /// One that holds no buffers, and must not be read.
    pub const NONE: Self = Self(ManuallyDrop::new(None));

    #[inline]
    pub fn get(&self) -> Option<&Buffers> {
        self.0.as_deref()
    }

    /// Gives this thread enough for usual rolls, so that not even a rare one has to allocate. They
    /// work on so many rows, or numbers of memory.
    pub fn stock(items: usize) {
        const MOST_STOCKED: usize = 1 << 10;
        let items = items.min(MOST_STOCKED);
        for scratch in &mut [(); 6].map(|()| Self::new()) {
            if scratch.asks.capacity().min(scratch.memory.capacity()) < items {
                let Buffers { memory, asks, pick, .. } = &mut **scratch;
                (*memory, *asks) = (Vec::with_capacity(items), Vec::with_capacity(items));
                *pick = Pick::with_capacity(items);
            }
        }
    }

    /// With a copy of some memory.
    #[inline]
    pub fn holding(memory: &[u64]) -> Self {
        let mut scratch = Self::new();
        scratch.memory.clear();
        scratch.memory.extend_from_slice(memory);
        scratch
    }
}

impl Drop for Scratch {
    #[inline(always)]
    fn drop(&mut self) {
        if let Some(buffers) = self.0.take() {
            give_back(buffers);
        }
    }
}

#[inline(never)]
fn give_back(mut buffers: Box<Buffers>) {
    if buffers.takes.capacity().max(buffers.pick.widths.capacity()) > MOST_ITEMS {
        return;
    }
    buffers.takes.clear();
    // A thread that is ending has no spares, and the buffers are freed.
    let _ = SPARES.try_with(|spares| {
        if spares.count.get() < MOST_KEPT {
            buffers.next = spares.first.take();
            spares.first.set(Some(buffers));
            spares.count.set(spares.count.get() + 1);
        }
    });
}

impl Deref for Scratch {
    type Target = Buffers;

    #[inline]
    fn deref(&self) -> &Buffers {
        self.0.as_ref().expect("it holds buffers")
    }
}

impl DerefMut for Scratch {
    #[inline]
    fn deref_mut(&mut self) -> &mut Buffers {
        self.0.as_mut().expect("it holds buffers")
    }
}
