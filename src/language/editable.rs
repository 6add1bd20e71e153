//! The parts of a toolchain that change while its version stays: wrapper scripts, and `paths`.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::store::Blob;
use crate::units::MIB;

/// A folder with more is a whole installation, which its version speaks for.
const MOST_FILES: usize = 20_000;
/// A larger file is known by its size.
const LARGEST_READ: u64 = 4 * MIB;

fn is_script(tool: &Path) -> bool {
    Blob::from_path(tool).and_then(|it| it.head(2)).is_ok_and(|start| start == b"#!")
}

/// The files and folders to watch, and a text that changes with them. The text holds no path of
/// this machine, so that workers with the same files agree on it.
pub fn survey<'a>(
    tools: impl Iterator<Item = &'a PathBuf>,
    paths: &'a [PathBuf],
) -> (Vec<PathBuf>, String) {
    let (mut watched, mut text) = (Vec::new(), String::new());
    for top in tools.filter(|tool| is_script(tool)).chain(paths) {
        let walk = WalkDir::new(top).sort_by_file_name().into_iter().flatten();
        for path in walk.take(MOST_FILES).map(walkdir::DirEntry::into_path) {
            if path.is_file()
                && let Ok(file) = Blob::from_path(&path)
            {
                let digest = (file.len() <= LARGEST_READ).then(|| file.digest().ok());
                let name = path.strip_prefix(top).unwrap_or(&path).display();
                text += &format!("\n{name} {} {digest:?}", file.len());
            }
            watched.push(path);
        }
    }
    (watched, text)
}
