//! The rules that hold for every call into the library.

use crate::{Error, Result};
use halation_sys as sys;
use std::ffi::{CStr, CString, OsStr, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

/// Returns one of the header's structs, with its `size` and these fields set.
macro_rules! sized {
    ($name:ident $(, $field:ident: $value:expr)* $(,)?) => {{
        #[allow(clippy::needless_update)]
        let filled = halation_sys::$name {
            size: size_of::<halation_sys::$name>(),
            $($field: $value,)*
            ..Default::default()
        };
        filled
    }};
}
pub(crate) use sized;

/// A type of handle that the caller frees.
pub trait Handle {
    const FREE: unsafe extern "C" fn(*mut Self);
}

macro_rules! handles {
    ($($name:ident => $free:ident),*) => {
        $(impl Handle for sys::$name {
            const FREE: unsafe extern "C" fn(*mut Self) = sys::$free;
        })*
    };
}
handles!(
    halation_compiled => halation_compiled_free,
    halation_context => halation_context_free,
    halation_error => halation_error_free,
    halation_menu => halation_menu_free,
    halation_player => halation_player_free,
    halation_preset => halation_preset_free,
    halation_preset_list => halation_preset_list_free,
    halation_strings => halation_strings_free,
    halation_text => halation_text_free
);

pub struct Owned<T: Handle>(pub *mut T);

// SAFETY: the header lets any thread use a handle.
unsafe impl<T: Handle> Send for Owned<T> {}
// SAFETY: threads may share a handle that they pass as `const`. Each wrapper takes `&mut self` for
// the other calls.
unsafe impl<T: Handle> Sync for Owned<T> {}

impl<T: Handle> Owned<T> {
    /// # Safety
    /// `create` must be a call that returns an error, or a handle through its argument.
    pub unsafe fn from(
        create: impl FnOnce(*mut *mut T) -> *mut sys::halation_error,
    ) -> Result<Self> {
        let mut handle = std::ptr::null_mut();
        // SAFETY: as the caller promises.
        unsafe { check(create(&mut handle)) }.map(|()| Self(handle))
    }
}

impl<T: Handle> Drop for Owned<T> {
    fn drop(&mut self) {
        // SAFETY: nothing else frees this handle.
        unsafe { T::FREE(self.0) }
    }
}

/// # Safety
/// `error` must be null, or an error that nothing else frees.
pub unsafe fn check(error: *mut sys::halation_error) -> Result<()> {
    if error.is_null() {
        return Ok(());
    }
    let error = Owned(error);
    // SAFETY: the diagnostic lives as long as its error.
    Err(unsafe { Error::copied(&*sys::halation_error_diagnostic(error.0)) })
}

/// # Safety
/// `text` must point to characters that end in a null.
pub unsafe fn string(text: *const c_char) -> String {
    // SAFETY: as the caller promises.
    unsafe { CStr::from_ptr(text) }.to_string_lossy().into_owned()
}

/// # Safety
/// Unless `count` is 0, that many items must start at `first`, and outlive `'a`.
pub unsafe fn slice<'a, T>(first: *const T, count: usize) -> &'a [T] {
    // SAFETY: as the caller promises.
    if count == 0 { &[] } else { unsafe { std::slice::from_raw_parts(first, count) } }
}

/// Walks a list whose accessor returns null past the end.
///
/// # Safety
/// The items must outlive `'a`.
pub unsafe fn items<'a, T: 'a>(at: impl Fn(usize) -> *const T) -> impl Iterator<Item = &'a T> {
    // SAFETY: as the caller promises.
    (0..).map_while(move |index| unsafe { at(index).as_ref() })
}

impl Owned<sys::halation_text> {
    pub fn bytes(&self) -> Vec<u8> {
        // SAFETY: a text holds that many bytes.
        unsafe { slice((*self.0).data.cast(), (*self.0).size) }.to_vec()
    }
}

impl Owned<sys::halation_strings> {
    pub fn to_vec(&self) -> Vec<String> {
        // SAFETY: the list owns its strings.
        unsafe {
            let count = sys::halation_strings_count(self.0);
            (0..count).map(|index| string(sys::halation_strings_at(self.0, index))).collect()
        }
    }
}

pub fn c_string(text: impl AsRef<OsStr>) -> Result<CString> {
    let text = text.as_ref();
    CString::new(text.as_encoded_bytes())
        .map_err(|_| Error::bad_argument(format!("{text:?} holds a null character")))
}

/// An array of C strings, with what its pointers point to.
pub struct CStrings {
    pub pointers: Vec<*const c_char>,
    _owners: Vec<CString>,
}

impl CStrings {
    pub fn new(texts: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Result<Self> {
        let owners = texts.into_iter().map(c_string).collect::<Result<Vec<_>>>()?;
        Ok(Self { pointers: owners.iter().map(|each| each.as_ptr()).collect(), _owners: owners })
    }
}

pub fn or_null(text: &Option<CString>) -> *const c_char {
    text.as_deref().map_or(std::ptr::null(), CStr::as_ptr)
}

/// Runs the body of a callback. A panic is printed as usual, and stops here.
pub fn without_panic<T: Default>(body: impl FnOnce() -> T) -> T {
    catch_unwind(AssertUnwindSafe(body)).unwrap_or_default()
}
