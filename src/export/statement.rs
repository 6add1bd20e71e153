//! What contestants are given to read and to download.

use std::path::Path;

use walkdir::WalkDir;

use super::draft::{Material, Package, Result};
use super::names::plain;
use super::save::Tree;
use crate::store::Blob;
use crate::text::is_litter;

/// A statement in Markdown, without its title, limits and samples.
pub struct Prose {
    pub markdown: String,
    /// Each by the name that the text gives it.
    pub images: Vec<(String, Blob)>,
}

/// The statement in each form that the target wants and that could be made.
#[derive(Default)]
pub struct Printed {
    /// Its code, such as `en`.
    pub language: String,
    pub prose: Option<Prose>,
    pub pdf: Option<Blob>,
    pub html: Option<Blob>,
}

/// The Markdown as `FOLDER/NAME` after `heading`, with its images beside it.
pub fn write_prose(
    material: &Material,
    folder: &str,
    name: &str,
    heading: &str,
    package: &mut Package,
) -> bool {
    let Some(Prose { markdown, images }) = &material.statement.prose else { return false };
    package.files.add_text(format!("{folder}{name}"), format!("{heading}{}\n", markdown.trim()));
    for (name, image) in images {
        package.files.add(format!("{folder}{name}"), image.clone());
    }
    true
}

/// As a native problem has it.
pub fn write_native(material: &Material, package: &mut Package) -> bool {
    let heading = format!("# {}\n\n", material.problem.title.replace('\n', " "));
    write_prose(material, "", "statement.md", &heading, package)
}

/// The files below a folder of the problem's. A link that leaves the set is not followed.
pub fn folder(material: &Material, top: &Path) -> Result<Tree> {
    let problem = material.problem;
    let reach = problem.boundary.clone().map_or_else(|| problem.root.canonicalize(), Ok)?;
    let is_wanted = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !is_litter(&entry.file_name().to_string_lossy())
    };
    let is_near = |entry: &walkdir::DirEntry| {
        !entry.path_is_symlink()
            || entry.path().canonicalize().is_ok_and(|it| it.starts_with(&reach))
    };
    let mut tree = Tree::default();
    let entries = WalkDir::new(top)
        .follow_links(true)
        .into_iter()
        .filter_entry(|it| is_wanted(it) && is_near(it));
    for entry in entries.flatten().filter(|it| it.file_type().is_file()) {
        let name = entry.path().strip_prefix(top).unwrap_or(entry.path()).to_string_lossy();
        let file = Blob::from_path(entry.path())?;
        if file.head(2)? == b"#!" { tree.add_program(name, file) } else { tree.add(name, file) }
    }
    Ok(tree)
}

/// In one folder, since no contest system takes more.
pub fn write_attachments(material: &Material, prefix: &str, package: &mut Package) -> Result {
    let Some(top) = &material.problem.attachments else { return Ok(()) };
    for (name, file) in folder(material, top)?.files() {
        let path = format!("{prefix}{}", plain(&name.replace('/', "_")));
        if file.head(2)? == b"#!" {
            package.files.add_program(path, file.clone())
        } else {
            package.files.add(path, file.clone())
        }
    }
    Ok(())
}

/// What a sample's two sides say to each other, where the problem has that written down.
pub fn interaction(material: &Material, test: usize) -> Option<Blob> {
    let path = material.problem.tests[test].input.with_extension("interaction");
    path.symlink_metadata().is_ok_and(|it| it.is_file()).then(|| Blob::from_path(&path).ok())?
}
