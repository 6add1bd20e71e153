//! What contestants are given to read and to download.

use std::io;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::draft::{Material, Package, Result};
use super::names::plain;
use super::save::Tree;
use crate::model::ShownSamples;
use crate::store::Blob;
use crate::text::is_litter;

const SHOWN: [&str; 5] =
    ["interaction", "in.statement", "ans.statement", "in.download", "ans.download"];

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
    let reach = reach(material)?;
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

/// The files that a statement shows in place of a sample test's own, as `PLACE.interaction` and so on.
pub fn write_shown(material: &Material, test: usize, place: &str, package: &mut Package) {
    for ending in SHOWN {
        let path = material.problem.tests[test].input.with_extension(ending);
        if let Some(file) = own_file(material, &path) {
            package.files.add(format!("{place}.{ending}"), file);
        }
    }
}

/// The sample dialogues that have no test.
pub fn write_lone_dialogues(material: &Material, prefix: &str, package: &mut Package) -> Result {
    let ShownSamples::Kattis(top) = &material.problem.statements.samples else { return Ok(()) };
    for (name, file) in folder(material, top)?.files().filter(|it| it.0.ends_with(".interaction")) {
        let input = top.join(name).with_extension("in");
        if material.problem.tests.iter().all(|it| it.input != input) {
            package.files.add(format!("{prefix}{}", plain(name)), file.clone());
        }
    }
    Ok(())
}

fn own_file(material: &Material, path: &Path) -> Option<Blob> {
    let real = path.canonicalize().ok().filter(|it| it.is_file())?;
    real.starts_with(reach(material).ok()?).then(|| Blob::from_path(&real).ok())?
}

/// How far a link may lead.
fn reach(material: &Material) -> io::Result<PathBuf> {
    material.problem.boundary.clone().map_or_else(|| material.problem.root.canonicalize(), Ok)
}
