//! The data files that a source may open.

use std::collections::{BTreeSet, HashSet};

use super::inclusion::{Inclusion, path_parts};

const LONGEST_PATH: usize = 200;

/// Whatever in a program's text could be a path. Too many do less harm than too few.
#[derive(Debug, Default)]
pub struct DataNames {
    /// As they are written.
    pub paths: BTreeSet<String>,
    /// Their parts, in lower case.
    parts: HashSet<String>,
    /// Of the names that are put together, such as `level%d.txt`.
    extensions: HashSet<String>,
}

/// Whether it is named as the files are on which people try a program. Many programs read such a
/// file in place of standard input if they find one.
pub fn is_named_as_test(file: &str) -> bool {
    let file = path_parts(file).next_back().unwrap_or_default().to_lowercase();
    let (stem, extension) = file.rsplit_once('.').unwrap_or((&file, ""));
    let stem = stem.trim_matches(|it: char| !it.is_alphabetic());
    ["in", "inp", "out", "ans"].contains(&extension)
        || ["in", "inp", "input", "stdin", "out", "output", "stdout"].contains(&stem)
}

impl DataNames {
    pub fn read(&mut self, source: &str) {
        for line in source.lines().filter(|it| Inclusion::on_line(it).is_none()) {
            let quoted = ['"', '\''].into_iter().flat_map(|it| line.split(it).skip(1).step_by(2));
            // A shell needs no quotes.
            let words = line.split(|it: char| !it.is_alphanumeric() && !"._-/".contains(it));
            let bare = words.filter(|it| it.contains('.') && !it.starts_with('.'));
            for path in quoted.chain(bare).filter(|it| it.len() <= LONGEST_PATH) {
                self.add(path.replace("\\\\", "\\"));
            }
        }
    }

    fn add(&mut self, path: String) {
        for part in path_parts(&path).map(str::to_lowercase) {
            if let Some((stem, extension)) = part.rsplit_once('.')
                && (stem.is_empty() || stem.contains(['%', '{', '*', '$']))
            {
                self.extensions.insert(extension.to_owned());
            }
            self.parts.insert(part);
        }
        self.paths.insert(path);
    }

    pub fn names(&self, file: &str) -> bool {
        path_parts(file).next_back().is_some_and(|it| self.parts.contains(&it.to_lowercase()))
    }

    /// By its name, by a folder that it lies in, or by a name that is put together.
    pub fn may_open(&self, file: &str) -> bool {
        let file = file.to_lowercase();
        path_parts(&file).any(|it| self.parts.contains(it))
            || file.rsplit_once('.').is_some_and(|it| self.extensions.contains(it.1))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::select;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_file_is_known_however_it_is_opened(
            stem in "x[a-zA-Z]{1,5}",
            call in select(&[
                "open('@.txt')", "fopen(\"data\\\\@.txt\")", "cat <@.txt", "f'{n}.txt'",
                "list(\"data\")", "name + \".txt\"",
            ][..]),
        ) {
            let mut names = DataNames::default();
            names.read(&call.replace('@', &stem));
            let file = format!("Data/{}.txt", stem.to_lowercase());
            prop_assert!(names.may_open(&file) && !names.may_open("notes/report.pdf"));
        }
    }
}
