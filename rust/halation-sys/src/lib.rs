//! Halation's C ABI. `halation.h` documents each name, and the crate `halation` wraps them safely.
#![no_std]
#![allow(non_camel_case_types, non_upper_case_globals)]

include!("bindings.rs");
