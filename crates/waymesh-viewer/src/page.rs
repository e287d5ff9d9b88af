//! The page, as one file that needs no other.

use std::collections::BTreeMap;
use std::io::Write;

use anyhow::Result;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use flate2::write::ZlibEncoder;
use waymesh::Vec3;

use crate::board::{Board, BoardPart};
use crate::figures::{self, GroundBlocks};
use crate::route;
use crate::source::LevelSource;
use crate::subject::Subject;

macro_rules! sources {
    ($($name:literal)*) => { [$(($name, include_str!(concat!("../page/src/", $name)))),*] };
}

const MODULES: &[(&str, &str)] = &sources!(
    "camera.js" "controls.js" "cut.js" "display.js" "dom.js" "gl.js" "main.js" "markers.js" "numbers.js" "packet.js" "panel.js"
    "paths.js" "renderer.js" "server.js" "settings.js" "shaders.js" "size.js" "vectors.js" "viewport.js"
    "tools/crowd.js" "tools/obstacle.js" "tools/path.js" "tools/tile.js" "tools/toolbar.js"
);

/// The page that asks a server.
pub fn live() -> String {
    with_packet("")
}

/// The viewer as one file.
pub struct SharedPage {
    /// The page, with its one answer built in.
    pub html: String,
    /// How many polygons it shows.
    pub polygon_count: usize,
    /// They can name folders, so the page does not hold them.
    pub warnings: Vec<String>,
}

/// The page of a baked folder, with a path for each of the Y-up `pairs`.
pub fn page_to_share(folder: &LevelSource, pairs: &[[Vec3; 2]]) -> Result<SharedPage> {
    let (subject, mut board) = (Subject::of_folder(folder)?, Board::still());
    figures::show_level(&subject, &mut board);
    let ground = subject.ground_that_fits()?.unwrap_or_else(|| subject.navmesh().clone());
    GroundBlocks::default().show(&ground, &mut board);
    board.set("about", BoardPart::of(figures::about(&subject, &ground)));
    board.set("paths", route::paths(subject.query(), pairs)?);
    let mut compressor = ZlibEncoder::new(Vec::new(), flate2::Compression::default());
    compressor.write_all(&board.packet(0, 0, None))?;
    let html = with_packet(&BASE64_STANDARD.encode(compressor.finish()?));
    Ok(SharedPage { html, polygon_count: ground.polygons().count(), warnings: subject.warnings })
}

/// An import map holds the modules, so they need neither files nor a bundler.
fn with_packet(packet: &str) -> String {
    let entry = |(name, code): &(&str, &str)| {
        let code = BASE64_STANDARD.encode(format!("{code}//# sourceURL=viewer/{name}"));
        (format!("viewer/{name}"), format!("data:text/javascript;charset=utf-8;base64,{code}"))
    };
    let imports: BTreeMap<_, _> = MODULES.iter().map(entry).collect();
    include_str!("../page/src/index.html")
        .replace("/* style */", include_str!("../page/src/style.css"))
        .replace("{{imports}}", &serde_json::json!({ "imports": imports }).to_string())
        .replace("{{packet}}", packet)
}
