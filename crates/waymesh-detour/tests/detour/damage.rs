//! Files that are not what they should be.

use waymesh_detour::{ImportError, export, import};

use crate::ground::navmesh;
use crate::set::{self, Layer};

fn sound(bits: u32) -> Vec<u8> {
    let mut hill = Layer::floor(1, 0.0);
    hill.polygons[0].detail_vertices = vec![[12.0, 1.0, 4.0]];
    hill.polygons[0].detail_triangles = (0..4).map(|corner| [corner, (corner + 1) % 4, 4, 1]).collect();
    set::write(&[Layer::floor(0, 0.0), hill], bits)
}

fn with_word(mut bytes: Vec<u8>, at: usize, word: u32) -> Vec<u8> {
    bytes[4 * at..][..4].copy_from_slice(&word.to_ne_bytes());
    bytes
}

#[test]
fn a_set_cut_short_at_any_byte_is_refused() {
    for bytes in [sound(32), sound(64)] {
        assert!((0..bytes.len()).all(|length| import(&bytes[..length]).is_err()));
    }
}

#[test]
fn a_set_with_any_word_changed_is_refused_or_usable() {
    let odd =
        [0, 1, 2, 0x8000, 0x7fff_ffff, u32::MAX, 1e30_f32.to_bits(), 1e14_f32.to_bits(), (-3_f32).to_bits()];
    for bytes in [sound(32), sound(64)] {
        for (at, word) in (0..bytes.len() / 4).flat_map(|at| odd.map(|word| (at, word))) {
            if let Ok(set) = import(&with_word(bytes.clone(), at, word)) {
                assert!(navmesh(&set.index, &set.tiles).island_count() > 0, "word {at} as {word:#x}");
                assert!(export(&set.index, &set.tiles).unwrap().polygons > 0, "word {at} as {word:#x}");
            }
        }
    }
}

#[test]
fn counts_that_the_file_does_not_bear_out_are_refused() {
    let message = |at, word| import(&with_word(sound(32), at, word)).unwrap_err().to_string();
    assert!(message(2, u32::MAX).starts_with("tile 2 of 4294967295 is damaged: the file ends too soon"));
    assert!(message(2, 1).contains("more tiles than it says"));
    for count in 18..26 {
        assert!(message(count, 0x7fff_ffff).starts_with("tile 0 of 2 is damaged: its length does not match"));
    }
}

#[test]
fn other_files_are_told_apart() {
    let error = |at, word| import(&with_word(sound(32), at, word)).unwrap_err();
    assert_eq!(import(b"v 0 0 0\n").unwrap_err(), ImportError::NotATileSet);
    assert_eq!(import(&set::write(&[], 32)).unwrap_err(), ImportError::Empty);
    assert_eq!(error(13, 6), ImportError::Version { part: "tile", found: 6, supported: 7 });
    for (magic, name) in
        [(b"TSET", "tile cache"), (b"DNAV", "single Detour tile"), (b"TESM", "other byte order")]
    {
        assert!(error(0, u32::from_be_bytes(*magic)).to_string().contains(name));
    }
}
