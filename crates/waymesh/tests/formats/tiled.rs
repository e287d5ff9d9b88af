//! Tiled's maps. Tiles are 32 pixels, so the agent's radius is 8.

use std::io::Write;

use base64::Engine;
use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};
use waymesh::Vec2;

use crate::{Files, area_at, path, saved_otherwise};

/// The first tile is plain, and the second has a shape in its top left, which is longer than it is tall.
const TILESET: &str = r#"<tileset firstgid="1" tilewidth="32" tileheight="32" tilecount="3">
    <tile id="1"><objectgroup><object id="1" x="0" y="0" width="16" height="4"/></objectgroup></tile>
    <tile id="2"><properties><property name="collides" type="bool" value="true"/></properties></tile>
</tileset>"#;

fn map(attributes: &str, contents: &str) -> String {
    format!(
        "<?xml version=\"1.0\"?>\n<map {attributes} width=\"4\" height=\"3\" tilewidth=\"32\" tileheight=\"32\">\n{contents}\n</map>\n"
    )
}

fn layer(data: &str) -> String {
    format!("{TILESET}\n<layer name=\"é\" width=\"4\" height=\"3\">{data}</layer>")
}

fn csv(numbers: &[u32]) -> String {
    Vec::from_iter(numbers.iter().map(u32::to_string)).join(",")
}

/// The bounds of all that is solid.
fn solid(level: &waymesh::import::Level) -> [f32; 4] {
    let raised =
        level.scene.meshes()[0].vertices().iter().filter(|it| it.y > 0.0).map(|it| Vec2::new(it.x, it.z));
    let [low, high] =
        [Vec2::min, Vec2::max].map(|pick| (raised.clone().reduce(pick).unwrap() * 100.0).round() / 100.0);
    [low.x, low.y, high.x, high.y]
}

#[test]
fn each_encoding_and_json_give_one_scene() {
    let (files, numbers) = (Files::new(), [1, 1, 3, 0, 0, 2, 3, 1, 1, 1, 1, 0x4000_0002_u32]);
    let bytes = numbers.map(u32::to_le_bytes).concat();
    let (mut zlib, mut gzip) =
        (ZlibEncoder::new(Vec::new(), Compression::fast()), GzEncoder::new(Vec::new(), Compression::fast()));
    zlib.write_all(&bytes).and(gzip.write_all(&bytes)).unwrap();
    // One frame of one block that is stored as it is.
    let zstd = [&[0x28, 0xb5, 0x2f, 0xfd, 0x20, 48, 0x81, 1, 0], &bytes[..]].concat();
    let packed =
        [("", bytes), ("zlib", zlib.finish().unwrap()), ("gzip", gzip.finish().unwrap()), ("zstd", zstd)];
    let mut data = Vec::from(packed.map(|(name, bytes)| {
        format!(
            "<data encoding=\"base64\" compression=\"{name}\">\n {}\n</data>",
            base64::prelude::BASE64_STANDARD.encode(bytes)
        )
    }));
    data.push(format!("<data>{}</data>", numbers.map(|gid| format!("<tile gid=\"{gid}\"/>")).concat()));
    let text = map("", &layer(&format!("<data encoding=\"csv\">\n{}\n</data>", csv(&numbers))));
    let expected = files.level("a.tmx", &text).scene;
    for bytes in data.iter().map(|data| map("", &layer(data)).into_bytes()).chain(saved_otherwise(&text)) {
        assert!(files.level("a.tmx", bytes).scene == expected);
    }
    files.write("Tiles.tsx", TILESET);
    let json = format!(
        r#"{{ "width": 4, "height": 3, "tilewidth": 32, "tileheight": 32, "tilesets": [{{ "firstgid": 1, "source": "tiles.tsx" }}],
        "layers": [{{ "type": "tilelayer", "width": 4, "height": 3, "data": [{}] }}, {{ "type": "imagelayer" }}] }}"#,
        csv(&numbers)
    );
    let level = files.level("a.tmj", &json);
    assert!(level.scene == expected && level.files.len() == 2);

    let navmesh = waymesh::bake_scene(&expected).unwrap();
    assert!(path(&navmesh, &[16.0, 16.0], &[112.0, 16.0]).length() > 135.0);
    files.assert_refuses_each_cut("a.tmx", text.as_bytes(), 1);
    files.assert_refuses_each_cut("a.tmj", json.as_bytes(), 0);
    files.assert_refuses(
        "a.tmx",
        text.replace("1,1,3,", ""),
        ":7: layer \"é\": it is 4 by 3 cells, but lists 9",
    );
    files.assert_refuses("a.tmx", text.replace("1,1,3,", "1,1,4,"), "no tileset has the tile 4");
    files.assert_refuses(
        "a.tmx",
        text.replace("\"4\" height=\"3\"", "\"40000\" height=\"30000\""),
        "over 16777216 cells",
    );
    files.assert_refuses("a.tmx", map("orientation=\"hexagonal\"", ""), "only orthogonal and isometric");
}

#[test]
fn a_tiles_shape_is_flipped_about_its_diagonal_first() {
    let (files, [across, down, diagonal]) = (Files::new(), [1_u32 << 31, 1 << 30, 1 << 29]);
    let cases = [
        (0, [32.0, 0.0, 48.0, 4.0]),
        (across, [48.0, 0.0, 64.0, 4.0]),
        (down, [32.0, 28.0, 48.0, 32.0]),
        (diagonal, [32.0, 0.0, 36.0, 16.0]),
        // A quarter turn clockwise, and one the other way.
        (diagonal | across, [60.0, 0.0, 64.0, 16.0]),
        (diagonal | down, [32.0, 16.0, 36.0, 32.0]),
    ];
    for (flags, expected) in cases {
        let data = format!("<data encoding=\"csv\">0,{},{}</data>", 2 | flags, csv(&[0; 10]));
        assert_eq!(solid(&files.level("a.tmx", map("", &layer(&data)))), expected, "{flags:x}");
    }
}

#[test]
fn objects_are_where_tiled_draws_them() {
    let files = Files::new();
    files.write("post.tx", r#"<template><object width="10" height="6"><ellipse/></object></template>"#);
    let cases = [
        ("", r#"<object x="50" y="20" width="30" height="10" rotation="90"/>"#, [40.0, 20.0, 50.0, 50.0]),
        ("", r#"<object x="50" y="20"><polyline points="0,0 -5,9.5"/></object>"#, [45.0, 20.0, 50.0, 29.5]),
        ("", r#"<object x="50" y="20" template="post.tx" height="8"/>"#, [50.0, 20.0, 60.0, 28.0]),
        // A tile object stands on its position, and is scaled.
        ("", r#"<object gid="2" x="10" y="70" width="64" height="64"/>"#, [10.0, 6.0, 42.0, 14.0]),
        // The first cell's diamond. The map's left corner is at x = 0.
        (
            "orientation=\"isometric\"",
            r#"<object x="0" y="0" width="32" height="32"/>"#,
            [32.0, 0.0, 64.0, 32.0],
        ),
    ];
    for (attributes, object, [left, top, right, bottom]) in cases {
        let layers = format!(
            r#"{TILESET}<group offsetx="3"><objectgroup name="myWalls" offsety="5">{object}</objectgroup></group>"#
        );
        let level = files.level("a.tmx", map(attributes, &layers));
        assert_eq!(
            (solid(&level), level.warnings),
            ([left + 3.0, top + 5.0, right + 3.0, bottom + 5.0], vec![]),
            "{object}"
        );
    }
}

#[test]
fn names_properties_and_rules_say_what_objects_are() {
    let (files, square) = (Files::new(), r#"x="40" y="24" width="48" height="48""#);
    let with = |name: &str, more: &str| {
        map("", &format!(r#"<objectgroup name="{name}"><object {square} {more}</objectgroup>"#))
    };
    let mud = r#"><properties><property name="waymesh_area" value="mud"/></properties></object>"#;
    let cases = [
        ("Collision", "/>", "", 0),
        ("Triggers", "/>", "walk", 0),
        ("A", "type=\"Spawn\"/>", "walk", 0),
        ("A", mud, "mud", 0),
        ("A", "/>", "", 1),
    ];
    for (name, more, area, warnings) in cases {
        let level = files.level("a.tmx", with(name, more));
        assert_eq!(
            area_at(&waymesh::bake_scene(&level.scene).unwrap(), [64.0, 48.0]).unwrap_or_default(),
            area
        );
        assert_eq!(level.warnings.len(), warnings);
    }
    let level = files.level("a.toml", "meshes = [{ file = 'a.tmx' }]\nrules = [{ name = 'a', is = 'gate' }]");
    assert_eq!((level.scene.gates().len(), level.warnings.len()), (1, 0));
}

#[test]
fn an_infinite_map_has_ground_where_it_has_tiles() {
    let chunk = |x, y| format!(r#"<chunk x="{x}" y="{y}" width="2" height="2">1,1,1,1</chunk>"#);
    let data = format!("<data encoding=\"csv\">{}{}{}</data>", chunk(-2, -2), chunk(0, -2), chunk(0, 0));
    let navmesh = Files::new().navmesh("a.tmx", map("infinite=\"1\"", &layer(&data)));
    assert_eq!(area_at(&navmesh, [-32.0, 32.0]), None);
    assert!(path(&navmesh, &[-50.0, -10.0], &[10.0, 50.0]).length() > 100.0);
}
