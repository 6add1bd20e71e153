//! Bringing along the headers and modules that lie beside a source.

use std::path::{Path, PathBuf};

use super::{MOST_BYTES, MOST_FILES, Source, SourceError, names, plain_text, snapshot};
use crate::model::Syntax;
use crate::store::Blob;

const HELPER: (&str, &str) = ("judge.rs", include_str!("../../helper/judge.rs"));

impl Source {
    /// Adds what the files name and lack, from `folder` as far as `home`, else from `search`.
    pub(super) fn add_companions(
        &mut self,
        folder: &Path,
        home: &Path,
        search: &[PathBuf],
    ) -> Result<(), SourceError> {
        let Some(syntax) = self.syntax() else { return Ok(()) };
        let below = folder.strip_prefix(home).unwrap_or(Path::new(""));
        let top = if folder.starts_with(home) { home } else { folder };
        let mut fallbacks = search.to_vec();
        if syntax == Syntax::C {
            fallbacks.extend([vec![top.to_owned()], names::user_include_path()].concat());
        }
        // Paths are from `top` while the search lasts.
        let placed = |(name, file): (&String, &Blob)| (below.join(name), file.clone());
        let mut found: Vec<(PathBuf, Blob)> = self.files.iter().map(placed).collect();
        let mut next = 0;
        while let Some((path, file)) = found.get(next).cloned().filter(|_| next < MOST_FILES) {
            next += 1;
            for name in names::named_in(&file.text(MOST_BYTES)?, syntax) {
                let Some(place) = names::resolve(path.parent().unwrap_or(below), &name) else {
                    continue;
                };
                if found.iter().any(|(known, _)| *known == place) {
                    continue;
                }
                let beside = top.join(&place).canonicalize().ok().filter(|it| it.starts_with(home));
                let elsewhere = fallbacks.iter().filter_map(|folder| {
                    let real = folder.join(&name).canonicalize().ok()?;
                    let allowed = if folder == top { home } else { &folder.canonicalize().ok()? };
                    (real.starts_with(allowed) || real.starts_with(home)).then_some(real)
                });
                let text = match beside.into_iter().chain(elsewhere).find(|it| it.is_file()) {
                    Some(real) => {
                        let bytes = snapshot(&real)?;
                        self.size += if real.starts_with(home) { bytes.len() as u64 } else { 0 };
                        plain_text(&name, &bytes)?
                    }
                    None if name == HELPER.0 => HELPER.1.into(),
                    None => continue,
                };
                // A `random.py` that imports `random` means the library, and so do its neighbours.
                let imports = names::named_in(&String::from_utf8_lossy(&text), syntax);
                if syntax != Syntax::Python || !imports.contains(&name) {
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
