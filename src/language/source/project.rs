//! A hand-in as a whole folder, with the teacher's files in it.

use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::folder::files_below;
use super::{Form, Result, Source, SourceError, file_name, folder_of, plain_text, snapshot};
use crate::code::{is_header, python_modules};
use crate::language::{Catalog, binary};
use crate::model::Project;
use crate::store::{Blob, Files, is_in_the_way};
use crate::text::{is_litter, is_project_file, is_test_folder, is_test_name};

/// With these a hand-in could change how the tests are run.
const CONFIGS: [&str; 7] = [
    "conftest.py",
    "pytest.ini",
    "pyproject.toml",
    "setup.cfg",
    "tox.ini",
    "sitecustomize.py",
    "usercustomize.py",
];
/// A build would take these for its own work, and leave the sources alone.
const BY_PRODUCTS: [&str; 5] = [".o", ".class", ".pyc", ".gch", "CMakeCache.txt"];

fn content(name: &str, path: &Path, catalog: &Catalog) -> Result<Blob> {
    let bytes = snapshot(path)?;
    let base = file_name(Path::new(name));
    let is_text = catalog.of_file(name).is_some()
        || is_header(name)
        || is_project_file(&base)
        || bytes.starts_with(b"#!");
    Ok(Blob::from_bytes(if is_text { plain_text(name, &bytes)? } else { bytes }))
}

impl Source {
    /// `has_suite`: the teacher's tests run in it, so that its own must not.
    pub fn of_project(
        path: &Path,
        project: &Project,
        has_suite: bool,
        catalog: &Catalog,
    ) -> Result<Self> {
        let teachers = |files: &[(String, PathBuf)]| {
            let read = |(name, path): &(String, PathBuf)| {
                Ok((name.clone(), content(name, path, catalog)?))
            };
            let files = files.iter().map(read).collect::<Result<Files>>();
            files.map_err(|error| {
                SourceError::Unknown(format!("one of the problem's files: {error}"))
            })
        };
        let (given, spares) = (teachers(&project.files)?, teachers(&project.spares)?);
        let real = path.canonicalize()?;
        let paths = match real.is_dir() {
            true => files_below(&real, std::slice::from_ref(&real), false)?,
            false => vec![(file_name(path), real.clone())],
        };
        let top = top_folder(&paths, project, &given);
        let mut source = Self { form: Form::Project, ..Self::default() };
        for (name, path) in &paths {
            let Some(name) = name.strip_prefix(&top) else { continue };
            let file = content(name, path, catalog)?;
            let is_built = BY_PRODUCTS.iter().any(|it| name.ends_with(it))
                || (!name.ends_with(".so")
                    && binary::inspect(&file.head(4096)?, file.len()).is_some());
            let is_dropped = is_built || (has_suite && is_part_of_tests(name));
            if !is_dropped {
                source.size += file.len();
                source.sources.push(name.to_owned());
                source.files.insert(name.to_owned(), file);
            }
        }
        for (name, file) in spares {
            if !source.files.keys().any(|it| is_in_the_way(it, &name)) {
                source.files.insert(name, file);
            }
        }
        source.files.retain(|own, _| !given.keys().any(|it| is_in_the_way(it, own)));
        source.sources.retain(|it| source.files.contains_key(it));
        source.files.extend(given);
        // A Makefile may write into a folder that is empty, or that held only what it had built.
        let is_folder = |it: &DirEntry| {
            it.file_type().is_dir()
                && (it.depth() == 0 || !is_litter(&it.file_name().to_string_lossy()))
        };
        let below = real.join(&top);
        for folder in WalkDir::new(&below)
            .min_depth(1)
            .max_depth(3)
            .into_iter()
            .filter_entry(is_folder)
            .flatten()
        {
            let name =
                format!("{}/", folder.path().strip_prefix(&below).unwrap_or(&below).display());
            if !source.files.keys().any(|it| is_in_the_way(it, &name) && !it.ends_with('/')) {
                source.files.insert(name, Blob::empty());
            }
        }
        Ok(source)
    }
}

fn is_part_of_tests(name: &str) -> bool {
    let base = file_name(Path::new(name));
    CONFIGS.contains(&&*base) || (is_test_name(&base) && name.split('/').any(is_test_folder))
}

/// The folder that stands for the teacher's own, among those that wrap the files. Empty, or
/// ending in `/`.
fn top_folder(paths: &[(String, PathBuf)], project: &Project, given: &Files) -> String {
    let tests =
        given.iter().filter(|it| it.0.ends_with(".py")).filter_map(|it| it.1.text(it.1.len()).ok());
    let imported = tests.flat_map(|it| python_modules(&it)).map(|it| it + ".py");
    let known = Vec::from_iter(imported.chain(project.starter.iter().chain(given.keys()).cloned()));
    let is_build_file =
        |name: &str| ["makefile", "cmakelists.txt"].contains(&&*name.to_lowercase());
    let below = |top: &str| Vec::from_iter(paths.iter().filter_map(|it| it.0.strip_prefix(top)));
    let tops = paths
        .iter()
        .flat_map(|(name, _)| name.match_indices('/').map(|it| folder_of(&name[..=it.0])));
    let tops = std::collections::BTreeSet::from_iter(tops.chain([""]));
    let fit = |top: &&str| {
        let inside = below(top);
        let shared = inside.iter().filter(|it| known.iter().any(|known| known == *it)).count();
        let builds = project.build.is_some() && inside.iter().any(|it| is_build_file(it));
        // The outermost build file starts the others.
        (builds.then_some(inside.len()), shared, inside.len(), top.len())
    };
    tops.into_iter().max_by_key(fit).unwrap_or_default().to_owned()
}
