//! A program of several files.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::WalkDir;

use super::{
    Form, MOST_BYTES, MOST_FILES, Source, SourceError, file_name, names, plain_text, snapshot,
    unfit,
};
use crate::language::{Catalog, Language};
use crate::store::{Blob, Files};
use crate::text::is_litter;
use crate::units::format_size;

const DEEPEST: usize = 32;
/// Tools' output, not the author's work.
const BUILD_FOLDERS: [&str; 4] = ["target", "node_modules", "venv", "cmake-build-debug"];

impl Source {
    pub(super) fn of_folder(
        folder: &Path,
        home: Option<PathBuf>,
        chosen: Option<&Arc<Language>>,
        catalog: &Catalog,
    ) -> Result<Self, SourceError> {
        let home =
            home.filter(|home| folder.starts_with(home)).unwrap_or_else(|| folder.to_owned());
        let paths = files_below(folder, &home)?;
        if let [(_, only)] = &paths[..] {
            return Self::of_file(only, Some(home), chosen, catalog);
        }
        let language = match chosen {
            Some(language) => language,
            None => folder_language(paths.iter().map(|(name, _)| name.as_str()), catalog)?,
        };
        // With `--language pypy`, the sources are still called `.py`.
        let is_kin = |other: &Arc<Language>| other.spec.syntax == language.spec.syntax;
        let has_own = paths.iter().any(|(name, _)| language.claims(name));
        let (mut files, mut sources) = (Files::new(), Vec::new());
        for (mut name, path) in paths {
            let mut bytes = snapshot(&path)?;
            let is_source =
                language.claims(&name) || (!has_own && catalog.of_file(&name).is_some_and(is_kin));
            if is_source || names::is_header(&name) {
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
        let mut source =
            Self { form, files, main: String::new(), sources, given_name: String::new() };
        source.main = source.entry_among_sources(language, &file_name(folder))?;
        source.given_name = file_name(Path::new(&source.main));
        source.add_companions(folder, &home)?;
        Ok(source)
    }

    /// Narrows the sources down, by name and then by content, until one is left.
    fn entry_among_sources(
        &self,
        language: &Language,
        folder: &str,
    ) -> Result<String, SourceError> {
        let stem =
            |name: &String| Path::new(name).file_stem().unwrap_or_default().to_ascii_lowercase();
        let text = |name: &String| self.text_of(name).unwrap_or_default();
        let imported: Vec<String> = (language.spec.syntax.into_iter())
            .flat_map(|syntax| {
                self.sources.iter().flat_map(move |it| names::named_in(&text(it), syntax))
            })
            .collect();
        let signs: [&dyn Fn(&String) -> bool; 6] = [
            &|name| stem(name) == "__main__",
            &|name| stem(name) == "main",
            &|name| stem(name).eq_ignore_ascii_case(folder),
            &|name| !imported.contains(name),
            &|name| language.spec.entry.iter().flatten().any(|sign| text(name).contains(sign)),
            &|name| !name.contains('/'),
        ];
        let mut left: Vec<&String> = self.sources.iter().collect();
        for sign in signs {
            if left.iter().any(|name| sign(name)) {
                left.retain(|name| sign(name));
            }
        }
        let commands = [&language.spec.build, &language.spec.run];
        match left[..] {
            [] => unfit(format!("the folder holds no {} source", language.name)),
            [main] => Ok(main.clone()),
            [first, second, ..] if commands.into_iter().flatten().any(|it| it.uses("main")) => {
                unfit(format!(
                    "the program could start in {first} or in {second}; call the right one main"
                ))
            }
            _ => Ok(String::new()),
        }
    }
}

/// Each file's name below `folder`, and its path.
fn files_below(folder: &Path, home: &Path) -> Result<Vec<(String, PathBuf)>, SourceError> {
    let wanted = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        let is_output = entry.path().is_dir() && BUILD_FOLDERS.contains(&&*name);
        entry.depth() == 0 || !(is_litter(&name) || is_output)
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
        if entry.path_is_symlink() && !path.canonicalize()?.starts_with(home) {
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

fn folder_language<'a, 'c>(
    names: impl Iterator<Item = &'a str>,
    catalog: &'c Catalog,
) -> Result<&'c Arc<Language>, SourceError> {
    let mut found: Vec<_> = names.filter_map(|name| catalog.of_file(name)).collect();
    found.sort_by_key(|language| &language.name);
    found.dedup_by_key(|language| &language.name);
    if found.len() > 1 {
        // Beside other sources, a shell script only builds or tests them.
        found.retain(|language| language.name != "shell");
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
