//! Writes the four generated levels into a folder as OBJ files, for the comparison in Node, and lists them.

mod levels;

use std::fmt::Write;
use std::path::PathBuf;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = PathBuf::from(std::env::args_os().nth(1).ok_or("give a folder")?);
    std::fs::create_dir_all(&folder)?;
    for (name, scene) in levels::for_comparison() {
        let (mesh, mut text, file) = (&scene.meshes()[0], String::new(), folder.join(format!("{name}.obj")));
        mesh.vertices().iter().try_for_each(|at| writeln!(text, "v {} {} {}", at.x, at.y, at.z))?;
        mesh.triangles()
            .iter()
            .try_for_each(|[a, b, c]| writeln!(text, "f {} {} {}", a + 1, b + 1, c + 1))?;
        std::fs::write(&file, text)?;
        println!("{}", file.display());
    }
    Ok(())
}
