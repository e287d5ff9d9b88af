//! The viewer as one file, with no server behind it.

use std::path::Path;

use anyhow::Result;
use waymesh::Vec3;

use crate::baked::Folder;
use crate::output_file;
use crate::view::{Session, Source, Subject, page};

/// Returns the warnings.
pub fn write(folder: &Folder, paths: &[Vec<Vec3>], file: &Path) -> Result<Vec<String>> {
    let (path, agent) = (folder.path.clone(), Some(folder.index()?.agent_type_name));
    let subject = Subject::open(Source { path, agent, ..Source::default() })?;
    let page = page::still(&Session::still(&subject, paths))?;
    output_file::replace(file, |out| Ok(out.write_all(page.as_bytes())?))?;
    Ok(subject.warnings)
}
