#![no_main]

#[allow(dead_code, reason = "only the file's reader is fuzzed")]
#[path = "../../crates/waymesh-cli/src/points/mod.rs"]
mod points;

/// Stands in for the command line's.
mod console {
    pub struct Console;

    impl Console {
        pub fn warn(&self, _: impl std::fmt::Display) {}
    }
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let file = waymesh_fuzz::as_file("txt", input);
    let pairs =
        file.and_then(|file| points::read_pairs(&file, waymesh::Axes::default(), &console::Console).ok());
    assert!(pairs.unwrap_or_default().as_flattened().iter().all(|point| point.is_finite()));
});
