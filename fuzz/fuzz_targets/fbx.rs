#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| waymesh_fuzz::exercise("fbx", input));
