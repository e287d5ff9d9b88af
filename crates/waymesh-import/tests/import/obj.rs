use waymesh_core::{UpAxis, Vec3};
use waymesh_import::{ImportError, Model, parse_obj, read_model};

const SQUARE: &str = "v 0 0 0\nv 0 0 1.5\nv 2 0 1.5\nv 2 0 0\nf 1 2 3 4\n";

fn read(name: &str, bytes: &[u8]) -> Result<Model, ImportError> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), bytes).unwrap();
    read_model(folder.path().join(name))
}

#[track_caller]
fn assert_is_the_square(bytes: impl AsRef<[u8]>) {
    let mesh = read("level.OBJ", bytes.as_ref()).unwrap();
    let corners = [[0.0, 0.0, 0.0], [0.0, 0.0, 1.5], [2.0, 0.0, 1.5], [2.0, 0.0, 0.0]];
    assert_eq!(mesh.vertices(), corners.map(Vec3::from));
    assert_eq!(mesh.faces().map(|face| face.corners()).collect::<Vec<_>>(), [[0, 1, 2, 3]]);
    assert_eq!(mesh.warnings(), []);
}

#[test]
fn every_way_to_save_text_gives_the_same_mesh() {
    for line_end in ["\n", "\r\n", "\r", " \t\n\n", " # remark\n", "#remark\r\n", "\n# C:\\levels\\\n  "] {
        assert_is_the_square(SQUARE.replace('\n', line_end));
    }
    for space in ["\t", "   ", " \\\n", "\\ \r\n "] {
        assert_is_the_square(SQUARE.replace(' ', space));
    }
    assert_is_the_square(SQUARE.trim_end());
    assert_is_the_square(SQUARE.to_uppercase());
    assert_is_the_square(format!("\u{feff}{SQUARE}\u{1a}\0"));
    assert_is_the_square(
        format!("\u{feff}{SQUARE}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    );
    assert_is_the_square([b"o Fu\xdfboden\n", SQUARE.as_bytes()].concat());
}

#[test]
fn every_way_to_write_the_statements_gives_the_same_mesh() {
    for face in ["-4 -3 -2 -1", "1/1 2/1 3/1 4/1", "1//1 2//1 3//1 4//1", "1/1/1 -3/-1/-1 3/1/1 4/1/1"] {
        assert_is_the_square(SQUARE.replace("1 2 3 4", face));
    }
    assert_is_the_square(SQUARE.replace("1.5", "+15E-1 0.5"));
    assert_is_the_square(format!("f 1 2 3 4\n{}", SQUARE.replace("f 1 2 3 4", "l 1 2")));
    assert_is_the_square(format!("mtllib a b.mtl\nvt 0 \\\n0\nvn 0 1 0\ns off\n{SQUARE}"));
}

#[test]
fn negative_corners_count_back_from_their_own_line() {
    let mesh = parse_obj(&SQUARE.replace("1 2 3 4", "-4 -2 -1").repeat(2)).unwrap();
    assert_eq!(mesh.triangles(), [[0, 2, 3], [4, 6, 7]]);
}

#[test]
fn faces_know_their_line_and_names() {
    let text = format!("{SQUARE}o Große Halle\ng a b\nusemtl Material #25\nf 1 \\\n2 3\ng\nf 1 2 3");
    let mesh = parse_obj(&text).unwrap();
    let found: Vec<_> = mesh.faces().map(|f| (f.line(), f.object(), f.group(), f.material())).collect();
    let (object, material) = (Some("Große Halle"), Some("Material #25"));
    assert_eq!(
        found,
        [(5, None, None, None), (9, object, Some("a b"), material), (12, object, None, material)]
    );
}

#[test]
fn vertices_without_a_colour_are_white_if_any_has_one() {
    assert_eq!(parse_obj(SQUARE).unwrap().colours(), None);
    let mesh = parse_obj("v 0 0 0\nv 0 0 0 1 0 0\nv 0 0 0 0 1 0 0.5\nv 0 0 0 1").unwrap();
    assert_eq!(mesh.colours().unwrap(), [Vec3::ONE, Vec3::X, Vec3::Y, Vec3::ONE]);
}

#[test]
fn vertices_that_are_not_finite_reach_the_scene() {
    for word in ["nan", "-NaN", "inf", "-Infinity", "1e99", "-nan(ind)", "1.#INF00", "-1.#IND", "1.#QNAN"] {
        let scene = parse_obj(&SQUARE.replacen("1.5", word, 1)).unwrap().to_scene(UpAxis::Y).unwrap();
        assert!(!scene.meshes()[0].vertices()[1].is_finite(), "{word}");
        assert_eq!(scene.meshes()[0].triangles().len(), 2);
    }
}

#[test]
fn a_z_up_floor_faces_up_in_the_scene() {
    let scene = parse_obj("v 0 0 5\nv 1 0 5\nv 0 1 5\nf 1 2 3").unwrap().to_scene(UpAxis::Z).unwrap();
    let [a, b, c] =
        scene.meshes()[0].triangles()[0].map(|vertex| scene.meshes()[0].vertices()[vertex as usize]);
    assert_eq!(((b - a).cross(c - a), a.y), (Vec3::Y, 5.0));
}

#[test]
fn a_malformed_line_is_named_with_its_cause() {
    let too_many = format!("f{}", " 1".repeat(Model::MAX_FACE_CORNERS + 1));
    for (line, cause) in [
        ("f 1 2 9001", "a face uses vertex 9001, but the file has 4"),
        ("f 0 1 2", "counts vertices from 1"),
        ("f -5 1 2", "vertex -5, but only 4 come before it"),
        ("f 1 2", "but has 2"),
        ("f 1 2 3.0", "\"3.0\" is not a face's corner"),
        ("f 1 2 3/1f 1 2 3", "\"3/1f\" is not a face's corner"),
        ("f 1 2 99999999999999999999", "is not a face's corner"),
        (&too_many, "from 3 to 65536 corners"),
        ("v 1 2", "but has 2"),
        ("v 1 2 3 4 5 6 7 8", "but has 8"),
        ("v 1 two 3", "\"two\" is not a number"),
        ("v 1,5 2 3", "write 1.5, not 1,5"),
        ("\0\0\0", "a zero byte"),
        ("v1 2 3", "\"v1\" is not an OBJ statement"),
    ] {
        for line_end in ["\n", "\r\n", "\r"] {
            let text = format!("{SQUARE}\n{line}\nf 1 2 3\n").replace('\n', line_end);
            let message = read("level.obj", text.as_bytes()).unwrap_err().to_string();
            assert!(message.contains("level.obj:7: ") && message.contains(cause), "{message}");
        }
    }
}

#[test]
fn what_is_left_out_earns_one_warning() {
    let mesh = parse_obj(&format!("{SQUARE}surf 0 1 0 1 1 2 3 4\nff 1 2 3\nff 1 2 4")).unwrap();
    assert_eq!(mesh.warnings().iter().map(|warning| warning.line()).collect::<Vec<_>>(), [6, 7]);
}

#[test]
fn files_that_hold_no_level_are_refused() {
    assert!(matches!(read("level.obj", b""), Err(ImportError::NoFaces { .. })));
    assert!(matches!(read("level.usd", b""), Err(ImportError::UnknownFormat { .. })));
    assert!(matches!(read("level.obj", b"\x64\x86\x07\x00"), Err(ImportError::Malformed { .. })));
    assert!(matches!(read_model("missing.obj"), Err(ImportError::Unreadable { .. })));
}

#[test]
fn scrambled_text_gives_an_error_or_a_sound_mesh() {
    let pieces: Vec<_> =
        "v |f |g |\n|\r|\\|#|/|-|.|1 |2 |3 |0|é|nan |\nv 1 2 3\n|\nf 1 2 3 ".split('|').collect();
    let mut random = fastrand::Rng::with_seed(1);
    let mut sound = 0;
    for _ in 0..20_000 {
        let tail: String = (0..random.usize(..8)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        if let Ok(mesh) = parse_obj(&format!("{SQUARE}{tail}")) {
            assert!(mesh.to_scene(UpAxis::Y).is_ok(), "{tail:?}");
            sound += 1;
        }
    }
    assert!(sound > 1000);
}
