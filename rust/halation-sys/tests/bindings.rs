use std::{env, fs, path::Path};

/// With HALATION_UPDATE_BINDINGS set, this rewrites the bindings instead.
#[test]
fn the_bindings_are_those_of_the_header() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"));
    let generated = bindgen::builder()
        .header(folder.join("../../capi/include/halation.h").to_str().unwrap())
        .allowlist_item("(halation|HALATION)_.*")
        .formatter(bindgen::Formatter::Prettyplease)
        .generate_comments(false)
        .layout_tests(false)
        .derive_default(true)
        .translate_enum_integer_types(true)
        .merge_extern_blocks(true)
        .use_core()
        .generate()
        .unwrap()
        .to_string();
    let file = folder.join("src/bindings.rs");
    if env::var_os("HALATION_UPDATE_BINDINGS").is_some() {
        fs::write(&file, &generated).unwrap();
    }
    assert!(
        fs::read_to_string(&file).unwrap() == generated,
        "the bindings are stale; run this test with HALATION_UPDATE_BINDINGS=1"
    );
}
