//! What contestants are given to read and to download.

use std::io;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::draft::{Material, Package, Result};
use super::names::plain;
use super::save::Tree;
use super::targets::Target;
use crate::model::{Content, STAND_IN_ENDINGS, ShownSamples};
use crate::store::Blob;
use crate::text::is_litter;

/// A statement in Markdown, without its title, limits and samples.
pub struct Prose {
    /// A code, such as `en`.
    pub language: String,
    pub title: String,
    pub markdown: String,
    /// The samples that are only shown, and whether each stands beside a test.
    pub shown_samples: Vec<(String, bool)>,
    /// Each by the name that the text gives it.
    pub images: Vec<(String, Blob)>,
}

/// The statement in each form that the target wants and that could be made.
#[derive(Default)]
pub struct Printed {
    /// Its code, such as `en`.
    pub language: String,
    /// Where another language than the usual one was asked for.
    pub title: Option<String>,
    pub prose: Option<Prose>,
    pub translations: Vec<Prose>,
    pub pdf: Option<Blob>,
    pub html: Option<Blob>,
}

impl Prose {
    /// `text` as `FOLDER/NAME`, with the images beside it.
    pub fn write(&self, folder: &str, name: &str, text: &str, package: &mut Package) {
        package.files.add_text(format!("{folder}{name}"), format!("{}\n", text.trim()));
        for (name, image) in &self.images {
            let path = format!("{folder}{name}");
            let is_same =
                package.files.files().find(|it| *it.0 == path).map(|it| it.1.same_content(image));
            match is_same {
                Some(Ok(false)) => package.warn(format!("two languages have different images called {name}, and get the same; rename one")),
                _ => package.files.add(path, image.clone()),
            }
        }
    }
}

/// As a native problem has it. Gives whether there is one.
pub fn write_native(material: &Material, target: Target, package: &mut Package) -> bool {
    let Printed { prose: Some(usual), translations, .. } = &material.statement else {
        return false;
    };
    // Those beside a test go as files.
    let has_files = matches!(target, Target::Native | Target::Gradescope);
    let mut write = |prose: &Prose, name: &str, title: &str| {
        let samples = prose
            .shown_samples
            .iter()
            .filter(|it| !(has_files && it.1))
            .map(|it| format!("\n{}", it.0));
        let text = format!(
            "# {}\n\n{}{}",
            title.replace('\n', " "),
            prose.markdown.trim_start(),
            String::from_iter(samples)
        );
        prose.write("", name, &text, package);
    };
    write(usual, "statement.md", material.title());
    translations
        .iter()
        .for_each(|it| write(it, &format!("statement.{}.md", it.language), &it.title));
    true
}

/// What contestants get in place of a sample's `in` or `ans`, if its author hides the real one.
pub fn stand_in(material: &Material, test: usize, ending: &str) -> Option<Blob> {
    let path = |kind| material.problem.tests[test].input.with_extension(format!("{ending}.{kind}"));
    ["download", "statement"].into_iter().find_map(|it| own_file(material, &path(it)))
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
    for ending in STAND_IN_ENDINGS.map(|it| &it[1..]) {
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
    if let Some((_, Content::Text(text))) =
        material.problem.side_files.iter().find(|it| *it.0 == *path)
    {
        return Some(Blob::from_bytes(text.clone()));
    }
    let real = path.canonicalize().ok().filter(|it| it.is_file())?;
    real.starts_with(reach(material).ok()?).then(|| Blob::from_path(&real).ok())?
}

/// How far a link may lead.
fn reach(material: &Material) -> io::Result<PathBuf> {
    material.problem.boundary.clone().map_or_else(|| material.problem.root.canonicalize(), Ok)
}
