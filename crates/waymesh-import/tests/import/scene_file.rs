use std::fs;

use waymesh_core::{Area, Layer, Scene, Shape, UpAxis, Vec2, Vec3};
use waymesh_import::{ImportError, Overrides, read_level};

const SQUARE: &str = "v 0 0 0\nv 0 0 2\nv 2 0 2\nv 2 0 0\nf 1 2 3 4";
const MESH: &str = "[[meshes]]\nfile = \"parts/square.obj\"\n";

fn read_with(text: &str, overrides: &Overrides) -> Result<Scene, ImportError> {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("parts")).unwrap();
    fs::write(folder.path().join("parts/square.obj"), SQUARE).unwrap();
    fs::write(folder.path().join("level.toml"), text).unwrap();
    read_level(folder.path().join("level.toml"), overrides).map(|level| level.scene)
}

fn read(text: &str) -> Scene {
    read_with(text, &Overrides::default()).unwrap()
}

#[track_caller]
fn assert_near(found: Vec3, expected: [f32; 3]) {
    assert!(found.abs_diff_eq(expected.into(), 1e-5), "{found}");
}

#[test]
fn agents_and_areas_keep_the_files_order_and_flags_win() {
    let text = "[agents.ogre]\nradius = 2\nheight = 5\n[agents.imp]\nmax_climb = 0.1\npartition = \"Layers\"\n\
                [areas]\nwater = { cost = 5 }\nroad = { cost = 0.5 }\nwalk = { cost = 2 }";
    let mut overrides = Overrides::default();
    overrides.agent_type.height = Some(4.0);
    let scene = read_with(text, &overrides).unwrap();
    let agents: Vec<_> =
        scene.agent_types().map(|(name, it)| (name, it.radius, it.height, it.max_climb)).collect();
    assert_eq!(agents, [("ogre", 2.0, 4.0, 0.8), ("imp", 0.5, 4.0, 0.1)]);
    let areas: Vec<_> = scene.areas().iter().map(|(_, name, cost)| (name, cost)).collect();
    assert_eq!(areas, [("walk", 2.0), ("jump", 1.0), ("water", 5.0), ("road", 0.5), ("unwalk", 1.0)]);
}

#[test]
fn a_mesh_is_scaled_then_turned_then_moved_and_still_faces_up_when_mirrored() {
    let scene =
        read(&format!("{MESH}scale = [-2, 1, 1]\nrotation = 90\nposition = [10, 1, 0]\narea = \"jump\""));
    let mesh = &scene.meshes()[0];
    assert_near(mesh.vertices()[2], [12.0, 1.0, 4.0]);
    let [a, b, c] = mesh.triangles()[0].map(|vertex| mesh.vertices()[vertex as usize]);
    assert!((b - a).cross(c - a).y > 0.0);
    assert_eq!((mesh.name.as_str(), mesh.triangle_areas()), ("square", &[Area::JUMP; 2][..]));
}

#[test]
fn every_form_of_rotation_turns_the_same_way_in_either_axes() {
    let forms = [("y", "90"), ("y", "[0, 90, 0]"), ("y", "[0, 1, 0, 1]"), ("z", "90"), ("z", "[0, 0, 90]")];
    for (up, rotation) in forms {
        let text = format!(
            "up = \"{up}\"\n[[obstacles]]\ncenter = [0, 0, 0]\nsize = [1, 1, 1]\nrotation = {rotation}"
        );
        assert_near(read(&text).obstacles()[0].pose.transform_point(Vec3::X), [0.0, 0.0, -1.0]);
    }
}

#[test]
fn a_z_up_scene_is_converted_throughout() {
    let scene = read(
        "up = \"z\"\nseeds = [[1, 2, 3]]\n[[obstacles]]\ncenter = [1, 2, 3]\nsize = [4, 5, 6]\n\
         [[volumes]]\nshape = \"prism\"\noutline = [[0, 0], [1, 0], [0, 2]]\nheight = 3\narea = \"unwalk\"\n\
         [[links]]\nstart = [1, 2, 3]\nend = [0, 0, 9]",
    );
    let (point, obstacle) = (Vec3::new(1.0, 3.0, -2.0), &scene.obstacles()[0]);
    assert_eq!([scene.seeds()[0], obstacle.pose.position, scene.links()[0].start], [point; 3]);
    assert_eq!((scene.up_axis(), &obstacle.shape), (UpAxis::Z, &Shape::cuboid([4.0, 6.0, 5.0])));
    let outline = vec![Vec2::ZERO, Vec2::X, Vec2::new(0.0, -2.0)];
    assert_eq!(scene.volumes()[0].shape, Shape::Prism { outline, height: 3.0 });
}

#[test]
fn a_dynamic_mesh_stands_where_it_is_unless_placements_name_it() {
    let dynamic = format!("{MESH}dynamic = true\nlayer = \"dock\"\nposition = [5, 0, 0]\n");
    let scene = read(&format!(
        "{dynamic}{dynamic}{dynamic}name = \"lift\"\n{dynamic}name = \"spare\"\nplaced = false\n\
         [[placements]]\nprefab = \"lift\"\nstops = [[0, 1, 0], [0, 6, 0]]\nfootprint = {{ size = [2, 1, 2] }}"
    ));
    assert_eq!(scene.prefabs().collect::<Vec<_>>(), ["lift", "spare", "square", "square 2"]);
    let placed: Vec<_> =
        scene.placements().iter().map(|it| (it.name.as_str(), it.pose.position, it.layer)).collect();
    let (aside, dock) = (Vec3::X * 5.0, Layer::new(1));
    assert_eq!(placed, [("square", aside, dock), ("square 2", aside, dock), ("lift", Vec3::Y, dock)]);
    assert_eq!([0, 2].map(|mesh| scene.meshes()[mesh].vertices()[0]), [Vec3::ZERO, aside]);
    assert_eq!(scene.placements()[2].footprint.as_ref().unwrap().area, Area::UNWALK);
}

#[test]
fn a_file_saved_on_windows_reads_the_same() {
    let clean = format!("{MESH}name = \"préau\"\n");
    assert_eq!(read(&format!("\u{feff}{}", clean.replace('\n', "\r\n").replace('/', "\\\\"))), read(&clean));
}

#[test]
fn a_mistake_is_named_with_its_line() {
    let cube = "center = [0, 0, 0]\nsize = [1, 1, 1]";
    let link = "[[links]]\nstart = [0, 0, 0]\nend = [1, 0, 0]";
    let cases = [
        ("\n[mesh]".into(), ":2: unknown field `mesh`"),
        ("[agents.imp]\nradius = 1\nradios = 2".into(), ":3: unknown field `radios`"),
        ("\n[agents.imp]\nradius = -1".into(), ":2: agent type \"imp\": radius is -1"),
        ("[areas]\nmud = { cost = 0 }".into(), ":2: area \"mud\" has cost 0"),
        ("[areas]\nmud = 3".into(), "such as { cost = 5 }"),
        (format!("{MESH}area = \"watre\""), ":3: there is no area \"watre\""),
        (format!("{MESH}position = [1, 2, 3, 4]"), ":3: expected three finite numbers"),
        (format!("{MESH}position = [1, nan, 3]"), ":3: expected three finite numbers"),
        (format!("{MESH}rotation = [0, 0, 0, 0]"), ":3: a rotation is"),
        (format!("{MESH}scale = 0"), ":3: a scale is"),
        ("[[meshes]]\nfile = \"lost.obj\"".into(), "lost.obj"),
        ("[[meshes]]\nfile = \"level.toml\"".into(), ":2: a scene file cannot hold another"),
        (format!("[[obstacles]]\n{cube}\narea = \"walk\""), ":4: a box obstacle has no key `area`"),
        (format!("[[obstacles]]\n{cube}\nshape = \"cone\""), ":4: there is no shape \"cone\""),
        (
            "[[obstacles]]\nshape = \"cylinder\"\nradius = 1".into(),
            ":1: a cylinder obstacle needs `radius` and `height`",
        ),
        ("[[obstacles]]\nsize = [1, 1, 1]".into(), ":1: a box obstacle needs `center`"),
        ("[[obstacles]]\ncenter = [0, 0, 0]\nsize = [1, -1, 1]".into(), ":1: obstacle: size is -1"),
        (format!("[[volumes]]\n{cube}"), ":1: a volume needs the key `area`"),
        (format!("[[gates]]\n{cube}"), ":1: gate: it needs a name"),
        (format!("{link}\nend_layer = \"attic\""), ":4: there is no layer \"attic\""),
        (format!("{link}\nwidth = -1"), ":1: link: width is -1"),
        ("[[placements]]\nprefab = \"raft\"".into(), ":2: there is no prefab \"raft\""),
        (format!("seeds = {}", "[".repeat(100_000)), "level.toml:1:"),
    ];
    for (text, expected) in cases {
        let message = read_with(&text, &Overrides::default()).unwrap_err().to_string();
        assert!(message.contains("level.toml:") && message.contains(expected), "{message}");
    }
}
