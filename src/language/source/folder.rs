//! A program of several files.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::WalkDir;

use super::{
    Form, MOST_BYTES, MOST_FILES, Reading, Result, Setting, Source, SourceError, file_name,
    plain_text, snapshot, stem_of, unfit,
};
use crate::code::{is_header, narrow_down};
use crate::language::{Catalog, Language, binary, foreign};
use crate::model::Syntax;
use crate::store::{Blob, Files, is_in_the_way};
use crate::text::{is_litter, leftovers_in};
use crate::units::format_size;

const SCRIPTS: [&str; 2] = ["build", "run"];
const DEEPEST: usize = 32;
/// Tools' output, not the author's work.
const BUILD_FOLDERS: [&str; 4] = ["target", "node_modules", "venv", "cmake-build-debug"];

impl Source {
    pub(super) fn of_folder(folder: &Path, reading: Reading) -> Result<Self> {
        let Reading { setting: setting @ Setting { catalog, .. }, search, chosen } = reading;
        let home = setting.home.filter(|home| folder.starts_with(home)).unwrap_or(folder);
        // The jury's own scripts may rely on what a tool made.
        let mut reach = [search, &[home.to_owned()]].concat();
        reach.extend(setting.boundary.map(Path::to_owned));
        let paths = files_below(folder, &reach, setting.takes_scripts)?;
        if setting.takes_scripts && paths.iter().any(|(name, _)| SCRIPTS.contains(&&**name)) {
            return Self::of_scripts(paths, catalog);
        }
        if let Some(only) = only_program(&paths, catalog) {
            let setting = Setting { home: Some(home), ..setting };
            let mut source = Self::of_file(only, Reading { setting, ..reading })?;
            for (name, path) in paths.iter().filter(|it| it.1 != only) {
                let (name, file) =
                    (format!("{}{name}", source.folder), Blob::from_bytes(snapshot(path)?));
                source.size += file.len();
                if name == source.main || !is_in_the_way(&name, &source.main) {
                    source.files.entry(name).or_insert(file);
                }
            }
            return Ok(source);
        }
        let language = match chosen {
            Some(language) => language,
            None => folder_language(&paths, setting.home.is_some(), catalog)?,
        };
        // With `--language pypy`, the sources are still called `.py`.
        let is_kin = |other: &Arc<Language>| other.spec.syntax == language.spec.syntax;
        let has_own = paths.iter().any(|(name, _)| language.claims(name));
        let takes_kin = !has_own || (chosen.is_some() && language.spec.syntax == Some(Syntax::C));
        let (mut files, mut sources, mut size) = (Files::new(), Vec::new(), 0);
        for (mut name, path) in paths {
            let mut bytes = snapshot(&path)?;
            size += bytes.len() as u64;
            let is_source = language.reads(&name, catalog)
                || (takes_kin && catalog.of_file(&name).is_some_and(is_kin));
            if is_source || is_header(&name) {
                bytes = plain_text(&name, &bytes)?;
            }
            if is_source {
                // Compilers go by the extension, and don't know `.CPP`.
                if let Some(dot) = name.rfind('.')
                    && !language.extensions().iter().any(|known| *known == name[dot + 1..])
                {
                    name[dot..].make_ascii_lowercase();
                }
                sources.push(name.clone());
            }
            files.insert(name, Blob::from_bytes(bytes));
        }
        let form = Form::Language(Arc::clone(language));
        let mut source = Self { form, files, sources, size, ..Self::default() };
        source.add_companions(folder, home, reading)?;
        Ok(source)
    }

    fn of_scripts(paths: Vec<(String, PathBuf)>, catalog: &Catalog) -> Result<Self> {
        let mut files = Files::new();
        for (name, path) in paths {
            let mut bytes = snapshot(&path)?;
            let is_code = SCRIPTS.contains(&&*name)
                || bytes.starts_with(b"#!")
                || is_header(&name)
                || catalog.of_file(&name).is_some();
            if is_code && binary::inspect(&bytes, bytes.len() as u64).is_none() {
                bytes = plain_text(&name, &bytes)?;
            }
            files.insert(name, Blob::from_bytes(bytes));
        }
        Ok(Self { form: Form::Scripts, files, main: "run".into(), ..Self::default() })
    }
}

/// The only file that is not data. A source in a subfolder keeps its place among the data.
fn only_program<'p>(paths: &'p [(String, PathBuf)], catalog: &Catalog) -> Option<&'p Path> {
    let is_code = |(name, path): &&(String, PathBuf)| {
        let starts_as_program = |file: Blob| {
            file.head(4096)
                .is_ok_and(|it| it.starts_with(b"#!") || binary::inspect(&it, file.len()).is_some())
        };
        paths.len() == 1
            || is_header(name)
            || catalog.of_file(name).is_some()
            || foreign::of_file(name).is_some()
            || Blob::from_path(path).is_ok_and(starts_as_program)
    };
    let mut code = paths.iter().filter(is_code);
    let (name, path) = code.next().filter(|_| code.next().is_none())?;
    let is_nested_source = name.contains('/') && catalog.of_file(name).is_some();
    (paths.len() == 1 || !(is_nested_source || is_header(name))).then_some(path)
}

/// Each file's name below `folder`, and its path. Links may lead into `reach`.
pub(super) fn files_below(
    folder: &Path,
    reach: &[PathBuf],
    keeps_leftovers: bool,
) -> Result<Vec<(String, PathBuf)>> {
    let mut leftovers = HashMap::new();
    let wanted = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        let is_output = entry.path().is_dir() && BUILD_FOLDERS.contains(&&*name);
        let mut is_leftover = |parent: &Path| {
            let known = leftovers.entry(parent.to_owned()).or_insert_with(|| leftovers_in(parent));
            known.contains(entry.file_name())
        };
        entry.depth() == 0
            || !(is_litter(&name)
                || is_output
                || (!keeps_leftovers && entry.path().parent().is_some_and(&mut is_leftover)))
    };
    let (mut files, mut bytes) = (Vec::new(), 0);
    for entry in
        WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter().filter_entry(wanted)
    {
        let entry = match entry {
            Err(error) if error.path().is_some_and(Path::is_symlink) => {
                let link = file_name(error.path().unwrap_or(folder));
                return unfit(format!("the link {link} leads nowhere; put a file in its place"));
            }
            other => other.map_err(io::Error::from)?,
        };
        let path = entry.path();
        let name = path.strip_prefix(folder).unwrap_or(path).to_string_lossy().into_owned();
        let is_near = |real: PathBuf| reach.iter().any(|it| real.starts_with(it));
        if entry.path_is_symlink() && !is_near(path.canonicalize()?) {
            return unfit(format!(
                "the link {name} leads out of the folder; put a file in its place"
            ));
        }
        if path.is_file() {
            bytes += path.metadata()?.len();
            files.push((name, path.to_owned()));
        }
        if files.len() > MOST_FILES || bytes > MOST_BYTES || entry.depth() > DEEPEST {
            let size = format_size(MOST_BYTES);
            return unfit(format!(
                "a program may have {MOST_FILES} files, {size} and {DEEPEST} levels"
            ));
        }
    }
    Ok(files)
}

/// Among a problem's own programs, the language with the most files wins.
fn folder_language<'c>(
    paths: &[(String, PathBuf)],
    is_jurys: bool,
    catalog: &'c Catalog,
) -> Result<&'c Arc<Language>> {
    let names = || paths.iter().map(|(name, _)| name);
    let mut found: Vec<_> = names().filter_map(|name| catalog.of_file(name)).collect();
    found.sort_by_key(|language| &language.name);
    found.dedup_by_key(|language| &language.name);
    // Beside other sources, a shell script only builds or tests them.
    if found.iter().any(|language| language.name != "shell") {
        found.retain(|language| language.name != "shell");
    } else if let Some(name) = names().find_map(|name| foreign::of_file(name)) {
        return Err(SourceError::Undefined(name));
    }
    let has_main = |language: &Language| {
        names().any(|it| language.claims(it) && stem_of(it).eq_ignore_ascii_case("main"))
    };
    if let Some(program) = found.iter().find(|it| it.is_often_auxiliary() && has_main(it))
        && found.iter().filter(|it| has_main(it)).count() == 1
    {
        return Ok(program);
    }
    found = narrow_down(found, &[&|it| !it.is_often_auxiliary()]);
    if is_jurys {
        let weight =
            |it: &Language| (names().filter(|name| it.claims(name)).count(), it.name == "cpp");
        let most = found.iter().map(|it| weight(it)).max();
        found.retain(|it| Some(weight(it)) == most);
    }
    match found[..] {
        [language] => Ok(language),
        [] => unfit("the folder holds no source in a known language"),
        [first, second, ..] => unfit(format!(
            "the folder holds both {} and {} sources; keep one program in it, or name the \
             language with --language",
            first.name, second.name
        )),
    }
}
