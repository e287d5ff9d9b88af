//! The page, as one file that needs no other.

use std::collections::BTreeMap;
use std::io::{self, Write};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use flate2::write::ZlibEncoder;

macro_rules! sources {
    ($($name:literal)*) => { [$(($name, include_str!(concat!("../../viewer/src/", $name)))),*] };
}

const MODULES: &[(&str, &str)] = &sources!(
    "camera.js" "controls.js" "display.js" "dom.js" "gl.js" "main.js" "markers.js" "packet.js" "panel.js"
    "renderer.js" "server.js" "settings.js" "shaders.js" "vectors.js" "viewport.js"
    "tools/crowd.js" "tools/obstacle.js" "tools/path.js" "tools/tile.js" "tools/toolbar.js"
);

/// The page that asks a server.
pub fn live() -> String {
    with_packet("")
}

/// The page with its one answer built in.
pub fn still(packet: &[u8]) -> io::Result<String> {
    let mut compressor = ZlibEncoder::new(Vec::new(), flate2::Compression::default());
    compressor.write_all(packet)?;
    Ok(with_packet(&BASE64_STANDARD.encode(compressor.finish()?)))
}

/// An import map holds the modules, so they need neither files nor a bundler.
fn with_packet(packet: &str) -> String {
    let entry = |(name, code): &(&str, &str)| {
        let code = BASE64_STANDARD.encode(format!("{code}//# sourceURL=viewer/{name}"));
        (format!("viewer/{name}"), format!("data:text/javascript;charset=utf-8;base64,{code}"))
    };
    let imports: BTreeMap<_, _> = MODULES.iter().map(entry).collect();
    include_str!("../../viewer/src/index.html")
        .replace("/* style */", include_str!("../../viewer/src/style.css"))
        .replace("{{imports}}", &serde_json::json!({ "imports": imports }).to_string())
        .replace("{{packet}}", packet)
}
