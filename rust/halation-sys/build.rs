//! Finds libhalation with pkg-config, or else builds it from this repository with CMake.

use std::{fs, path::Path};

fn link(build: &Path, argument: &str) {
    if let Some(name) = argument.strip_prefix("-l") {
        println!("cargo::rustc-link-lib={name}");
    } else if !argument.starts_with('-') {
        let file = build.join(argument);
        let kind = if argument.ends_with(".a") { "static" } else { "dylib" };
        let name = file.file_name().and_then(|name| name.to_str()).expect("a library has no name");
        println!("cargo::rustc-link-search=native={}", file.parent().unwrap_or(build).display());
        println!("cargo::rustc-link-lib={kind}:+verbatim={name}");
    }
}

fn main() {
    let version = concat!(env!("CARGO_PKG_VERSION_MAJOR"), ".", env!("CARGO_PKG_VERSION_MINOR"));
    if pkg_config::Config::new().range_version(version.."2").probe("halation").is_ok() {
        return;
    }
    // An unoptimised library would take many times as long to compile shaders.
    let build =
        cmake::Config::new(".").profile("Release").build_target("link-line").build().join("build");
    let line =
        fs::read_to_string(build.join("link-line")).expect("CMake has not listed the libraries");
    line.split_whitespace().for_each(|argument| link(&build, argument));
}
