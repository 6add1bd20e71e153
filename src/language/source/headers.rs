//! Leading each `#include` to the program's own header, wherever its author keeps that.

use std::path::Path;

use super::companions::resolve;
use super::{MOST_BYTES, Source, closeness, folder_of};
use crate::code::{Inclusion, is_header, shared_ending};
use crate::store::Blob;

impl Source {
    /// Rewrites the lines that the compiler could not follow. A user's own build command has no
    /// place for a search path, and none would help with letter case or backslashes.
    pub(super) fn lead_to_headers(&mut self) {
        let is_code = |name: &&String| is_header(name) || self.sources.contains(name);
        let mended = |name: &String| Some((name.clone(), self.with_true_paths(name)?));
        let mended: Vec<_> = self.files.keys().filter(is_code).filter_map(mended).collect();
        self.files.extend(mended);
    }

    /// The file that the compiler finds for a line of `user`.
    pub fn included(&self, user: &str, inclusion: Inclusion) -> Option<&String> {
        let folders = inclusion.is_quoted.then(|| folder_of(user)).into_iter().chain([""]);
        let mut paths = folders.filter_map(|it| resolve(Path::new(it), inclusion.path));
        paths.find_map(|it| Some(self.files.get_key_value(it.to_str()?)?.0))
    }

    fn with_true_paths(&self, user: &str) -> Option<Blob> {
        let bytes = self.files.get(user)?.head(MOST_BYTES).ok()?;
        let (mut text, mut is_changed) = (Vec::new(), false);
        for line in bytes.split_inclusive(|&byte| byte == b'\n') {
            let mended = self.with_true_path(user, &String::from_utf8_lossy(line));
            is_changed |= mended.is_some();
            text.extend(mended.as_ref().map_or(line, |it| it.as_bytes()));
        }
        is_changed.then(|| Blob::from_bytes(text))
    }

    fn with_true_path(&self, user: &str, line: &str) -> Option<String> {
        let inclusion = Inclusion::on_line(line).filter(|it| self.included(user, *it).is_none())?;
        let fit = |name: &String| {
            (
                shared_ending(inclusion.path, name),
                name.ends_with(inclusion.path),
                closeness(name, user),
            )
        };
        let mut meant: Vec<&String> =
            self.files.keys().filter(|it| *it != user && inclusion.may_mean(it)).collect();
        let best = meant.iter().map(|it| fit(it)).max();
        meant.retain(|it| Some(fit(it)) == best);
        let [header] = meant[..] else { return None };
        let (open, up) = (line.find(['"', '<'])?, "../".repeat(user.matches('/').count()));
        let (before, after) = (&line[..open], &line[open + inclusion.path.len() + 2..]);
        Some(format!("{before}\"{up}{header}\"{after}"))
    }
}
