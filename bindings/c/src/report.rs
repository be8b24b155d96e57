//! Structs for C to read. Each part is behind a pointer of its own, so that every struct can grow.

use std::any::Any;
use std::ffi::{CString, c_char};
use std::ptr::null;
use std::sync::Arc;

/// Owns all that a struct points to. An `Arc`, unlike a `Box`, may move while it is pointed into.
#[derive(Default)]
pub struct Parts(Vec<Arc<dyn Any>>);

impl Parts {
    fn keep<T: 'static>(&mut self, part: T) -> Arc<T> {
        let part = Arc::new(part);
        self.0.push(part.clone());
        part
    }

    pub fn one<T: 'static>(&mut self, part: T) -> *const T {
        Arc::as_ptr(&self.keep(part))
    }

    pub fn array<T: 'static>(&mut self, items: Vec<T>) -> *const T {
        self.keep(items).as_ptr()
    }

    pub fn text(&mut self, text: &str) -> *const c_char {
        self.keep(c_string(text)).as_ptr()
    }

    pub fn list(&mut self, texts: impl Iterator<Item: AsRef<str>>) -> OddsmithList {
        let items: Vec<_> = texts.map(|text| self.text(text.as_ref())).collect();
        OddsmithList { count: items.len(), items: self.array(items) }
    }

    /// The struct that `view` makes of a value, or null for no value.
    pub fn optional<V, T: 'static>(
        &mut self,
        value: Option<V>,
        view: impl FnOnce(V, &mut Self) -> T,
    ) -> *const T {
        value.map_or(null(), |value| {
            let part = view(value, self);
            self.one(part)
        })
    }
}

/// A 0 would cut the text short, so it is shown as messages show other control characters.
pub fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', r"\u{0}")).expect("no 0 is left")
}

/// A struct with its parts. The struct comes first, so a pointer to it also points to the report.
#[repr(C)]
pub struct Report<T> {
    view: T,
    parts: Parts,
}

impl<T> Report<T> {
    pub fn new(view: impl FnOnce(&mut Parts) -> T) -> Box<Self> {
        let mut parts = Parts::default();
        Box::new(Self { view: view(&mut parts), parts })
    }

    pub fn view(&self) -> &T {
        &self.view
    }

    /// A report that the caller owns.
    pub fn give(view: impl FnOnce(&mut Parts) -> T) -> *mut T {
        Box::into_raw(Self::new(view)).cast()
    }

    /// # Safety
    /// `view` is null, or came from [`give`](Self::give) and is not used again.
    pub unsafe fn free(view: *mut T) {
        if !view.is_null() {
            // SAFETY: `give` made this pointer from a box of this type.
            drop(unsafe { Box::from_raw(view.cast::<Self>()) });
        }
    }
}

/// Some strings.
#[repr(C)]
pub struct OddsmithList {
    /// How many there are.
    pub count: usize,
    /// The strings.
    pub items: *const *const c_char,
}

/// Frees the list from `oddsmith_player_restore`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn oddsmith_list_free(list: *mut OddsmithList) {
    // SAFETY: by the header's rules, this is a list that the caller was given.
    unsafe { Report::free(list) }
}

/// Frees the string from `oddsmith_player_save`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn oddsmith_string_free(string: *mut c_char) {
    if !string.is_null() {
        // SAFETY: it came from `CString::into_raw`, and callers are told not to change it.
        drop(unsafe { CString::from_raw(string) });
    }
}
