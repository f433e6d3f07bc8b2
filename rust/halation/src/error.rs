use crate::ffi::string;
use halation_sys as sys;
use std::{fmt, path::PathBuf};

/// What a fallible call returns.
pub type Result<T> = std::result::Result<T, Error>;

/// An error or a warning. It displays as the command prints it, with the file and the line.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Error {
    /// A name that never changes, such as `file-not-found`.
    pub code: String,
    /// The cause, in words that later releases may change.
    pub message: String,
    /// The file at fault, if there is one.
    pub file: Option<PathBuf>,
    /// The line at fault, counted from 1.
    pub line: Option<u32>,
    /// The cause is the disk, the memory, the GPU or Halation itself, rather than the input.
    pub is_system_fault: bool,
    text: String,
}

impl Error {
    pub(crate) fn new(code: &str, message: impl Into<String>) -> Self {
        let message = message.into();
        let text = format!("halation: error: {message} [{code}]");
        Self { code: code.into(), message, file: None, line: None, is_system_fault: false, text }
    }

    pub(crate) fn bad_argument(message: impl Into<String>) -> Self {
        Self::new("bad-argument", message)
    }

    #[cfg(feature = "wgpu")]
    pub(crate) fn gpu(message: &str) -> Self {
        Self { is_system_fault: true, ..Self::new("gpu-error", message) }
    }

    #[cfg(feature = "wgpu")]
    pub(crate) fn because(mut self, cause: &str) -> Self {
        self.message = format!("{}: {cause}", self.message);
        self.text = format!("{}\n{cause}", self.text.trim_end());
        self
    }

    /// # Safety
    /// The library must have filled `from`.
    pub(crate) unsafe fn copied(from: &sys::halation_diagnostic) -> Self {
        // SAFETY: a diagnostic's strings are never null.
        let [code, message, file, text] = [from.code, from.message, from.location.file, from.text]
            .map(|each| unsafe { string(each) });
        Self {
            code,
            message,
            file: (!file.is_empty()).then(|| file.into()),
            line: u32::try_from(from.location.line).ok().filter(|&line| line > 0),
            is_system_fault: from.is_system_fault,
            text,
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.text.trim_end())
    }
}

// This is what a user sees of `unwrap`, and of an error that `main` returns.
impl fmt::Debug for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl std::error::Error for Error {}
