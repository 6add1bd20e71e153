//! Bringing along the headers and modules that lie beside a source.

use std::path::{Component, Path, PathBuf};

use super::{MOST_BYTES, MOST_FILES, Reading, Result, Source, plain_text, snapshot};
use crate::code::imported_files;
use crate::model::{Content, Syntax};
use crate::store::Blob;

const HELPER: (&str, &str) = ("judge.rs", include_str!("../../helper/judge.rs"));

impl Source {
    /// Adds what the files name and lack, from `folder` as far as `home`, else from `search`.
    pub(super) fn add_companions(
        &mut self,
        folder: &Path,
        home: &Path,
        Reading { search, setting, .. }: Reading,
    ) -> Result<()> {
        let Some(syntax) = self.syntax() else { return Ok(()) };
        let below = folder.strip_prefix(home).unwrap_or(Path::new(""));
        let top = if folder.starts_with(home) { home } else { folder };
        let mut fallbacks = search.to_vec();
        if syntax == Syntax::C {
            fallbacks.extend([vec![top.to_owned()], user_include_path()].concat());
        }
        // Paths are from `top` while the search lasts.
        let placed = |(name, file): (&String, &Blob)| (below.join(name), file.clone());
        let mut found: Vec<(PathBuf, Blob)> = self.files.iter().map(placed).collect();
        let mut next = 0;
        while let Some((path, file)) = found.get(next).cloned().filter(|_| next < MOST_FILES) {
            next += 1;
            for name in imported_files(&file.text(MOST_BYTES)?, Some(syntax)) {
                let Some(place) = resolve(path.parent().unwrap_or(below), &name) else {
                    continue;
                };
                if found.iter().any(|(known, _)| *known == place) {
                    continue;
                }
                let is_near = |it: &PathBuf| {
                    it.starts_with(home) || setting.boundary.is_some_and(|set| it.starts_with(set))
                };
                let beside = top.join(&place).canonicalize().ok().filter(is_near);
                let elsewhere = fallbacks.iter().filter_map(|folder| {
                    let real = folder.join(&name).canonicalize().ok()?;
                    let allowed = if folder == top { home } else { &folder.canonicalize().ok()? };
                    (real.starts_with(allowed) || real.starts_with(home)).then_some(real)
                });
                let stated = setting
                    .headers
                    .get(name.rsplit('/').next().unwrap_or_default())
                    .filter(|_| setting.home.is_some());
                let lent =
                    if let Some(Content::File(path)) = stated { Some(path.clone()) } else { None };
                let text =
                    match beside.into_iter().chain(elsewhere).chain(lent).find(|it| it.is_file()) {
                        _ if let Some(Content::Text(text)) = stated => text.clone().into(),
                        Some(real) => {
                            let bytes = snapshot(&real)?;
                            self.size +=
                                if real.starts_with(home) { bytes.len() as u64 } else { 0 };
                            plain_text(&name, &bytes)?
                        }
                        None if name == HELPER.0 => HELPER.1.into(),
                        None => continue,
                    };
                // A `random.py` that imports `random` means the library, and so do its neighbours.
                let imports = || imported_files(&String::from_utf8_lossy(&text), Some(syntax));
                if syntax != Syntax::Python || !imports().contains(&name) {
                    found.push((place, Blob::from_bytes(text)));
                }
            }
        }
        let holds_all = |base: &&Path| found.iter().all(|(path, _)| path.starts_with(base));
        let base = below.ancestors().find(holds_all).unwrap_or(Path::new(""));
        let name =
            |path: &Path| path.strip_prefix(base).unwrap_or(path).to_string_lossy().into_owned();
        for own in self.sources.iter_mut().chain([&mut self.main]).filter(|it| !it.is_empty()) {
            *own = name(&below.join(&*own));
        }
        self.folder =
            Some(name(below)).filter(|it| !it.is_empty()).map_or_else(String::new, |it| it + "/");
        self.files = found.iter().map(|(path, file)| (name(path), file.clone())).collect();
        Ok(())
    }
}

/// `name` as seen from the relative `folder`, unless it is absolute or climbs out.
pub(super) fn resolve(folder: &Path, name: &str) -> Option<PathBuf> {
    let mut path = folder.to_owned();
    for part in Path::new(name).components() {
        match part {
            Component::Normal(part) => path.push(part),
            Component::CurDir => {}
            Component::ParentDir if path.pop() => {}
            _ => return None,
        }
    }
    Some(path)
}

/// The folders that the user's own compiler would search.
fn user_include_path() -> Vec<PathBuf> {
    let lists = ["CPATH", "CPLUS_INCLUDE_PATH", "C_INCLUDE_PATH"].map(std::env::var_os);
    lists.iter().flatten().flat_map(std::env::split_paths).filter(|it| it.is_absolute()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_stays_inside() {
        assert_eq!(resolve(Path::new("a"), "../b/./c.h"), Some("b/c.h".into()));
        assert_eq!(resolve(Path::new("a"), "../../c.h"), None);
        assert_eq!(resolve(Path::new("a"), "/c.h"), None);
    }
}
