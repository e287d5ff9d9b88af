//! The header is generated. `WAYMESH_BLESS=1 cargo test -p waymesh-c` writes it again.

use std::path::Path;
use std::{env, fs};

#[test]
fn the_header_matches_the_library() {
    let package = Path::new(env!("CARGO_MANIFEST_DIR"));
    let (header, config) = (package.join("include/waymesh.h"), package.join("cbindgen.toml"));
    let generator = cbindgen::Builder::new().with_config(cbindgen::Config::from_file(config).unwrap());
    let mut generated = Vec::new();
    generator.with_src(package.join("src/lib.rs")).generate().unwrap().write(&mut generated);
    if env::var_os("WAYMESH_BLESS").is_some() {
        fs::write(&header, &generated).unwrap();
    }
    let (kept, generated) = (fs::read_to_string(header).unwrap(), String::from_utf8(generated).unwrap());
    assert!(kept.lines().eq(generated.lines()), "the header is out of date");
}

#[test]
fn the_guides_name_only_calls_that_exist() {
    let package = Path::new(env!("CARGO_MANIFEST_DIR"));
    let header = fs::read_to_string(package.join("include/waymesh.h")).unwrap();
    for guide in ["c.md", "detour-calls.md"] {
        let text = fs::read_to_string(package.join("../../docs").join(guide)).unwrap();
        for call in text.split('`').filter(|word| word.starts_with("wm_")) {
            assert!(header.contains(&format!("{call}(")), "{guide} names {call}");
        }
    }
}
