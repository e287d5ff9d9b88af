//! The viewer as one file, with no server behind it.

use std::path::Path;

use anyhow::Result;
use waymesh::Vec3;
use waymesh_viewer::{LevelSource, SharedPage, page_to_share};

use super::{has_mark, refuse_to_replace_own_work};
use crate::agent_size::AgentSize;
use crate::baked::Folder;
use crate::output_file;

const MARK: &str = r#"<meta name="generator" content="Waymesh" />"#;

/// Writes a page with a path for each of the Y-up `pairs`.
pub fn write(
    folder: &Folder,
    AgentSize { radius, height }: AgentSize,
    pairs: &[[Vec3; 2]],
    leaves_out_level: bool,
    file: &Path,
) -> Result<SharedPage> {
    refuse_to_replace_own_work(file, "a page of your own", has_mark(MARK))?;
    let (path, agent) = (folder.path.clone(), folder.agent.clone());
    let page = page_to_share(
        &LevelSource { path, agent, leaves_out_level, radius, height, ..LevelSource::default() },
        pairs,
    )?;
    output_file::replace(file, |out| Ok(out.write_all(page.html.as_bytes())?))?;
    Ok(page)
}
