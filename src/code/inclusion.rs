//! The `#include` lines of C and C++, and the files that their authors may have meant.

/// The system's own, whatever a program keeps under such a name.
const SYSTEM_HEADERS: &str = "assert complex ctype dirent errno error fcntl fenv float getopt glob \
    inttypes limits link locale malloc math memory poll pthread regex sched search semaphore setjmp \
    signal stdarg stdbool stddef stdint stdio stdlib string strings threads time unistd utime wait \
    wchar wctype";
const SYSTEM_FOLDERS: [&str; 5] = ["sys/", "bits/", "linux/", "arpa/", "netinet/"];

#[derive(Debug, Clone, Copy)]
pub struct Inclusion<'a> {
    pub path: &'a str,
    pub is_quoted: bool,
}

/// The parts of a path as Windows or Linux would write it.
pub fn path_parts(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    path.split(['/', '\\']).filter(|it| !it.is_empty())
}

/// How many parts two paths share at their ends, in any letter case.
pub fn shared_ending(left: &str, right: &str) -> usize {
    let pairs = path_parts(left).rev().zip(path_parts(right).rev());
    pairs.take_while(|(left, right)| left.eq_ignore_ascii_case(right)).count()
}

impl<'a> Inclusion<'a> {
    pub fn on_line(line: &'a str) -> Option<Self> {
        let operand = line.trim().strip_prefix('#')?.trim_start().strip_prefix("include")?.trim();
        let is_quoted = operand.starts_with('"');
        let inner = operand.strip_prefix(['"', '<'])?;
        Some(Self { path: inner.split_once(if is_quoted { '"' } else { '>' })?.0, is_quoted })
    }

    pub fn all(source: &'a str) -> impl Iterator<Item = Self> {
        source.lines().filter_map(Self::on_line)
    }

    /// Whether an IDE's search path, or a disk that ignores letter case, could lead to this file.
    pub fn may_mean(self, file: &str) -> bool {
        let shared = shared_ending(self.path, file);
        let is_in_system_folder = SYSTEM_FOLDERS.iter().any(|it| self.path.starts_with(it));
        if shared == 0 || is_in_system_folder || !self.path.contains('.') {
            return false;
        }
        let stem = self.path.strip_suffix(".h");
        let is_system = SYSTEM_HEADERS.split(' ').any(|it| Some(it) == stem);
        match self.is_quoted {
            true => !is_system || path_parts(file).next_back() == Some(self.path),
            false => !is_system && shared == path_parts(self.path).count(),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn the_systems_headers_stay_the_systems() {
        let means = |line, file| Inclusion::on_line(line).is_some_and(|it| it.may_mean(file));
        assert!(!means("#include <math.h>", "include/math.h"));
        assert!(!means("#include \"sys/types.h\"", "include/types.h"));
        assert!(!means("#include <list>", "list"));
        assert!(!means("#include \"string.h\"", "include/String.h"));
        assert!(means("#include \"string.h\"", "include/string.h"));
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn any_spelling_means_its_file(
            start in " ?# ?include ?",
            folder in r"(\.\./|[a-z]{1,3}[/\\]){0,2}",
            stem in "x[a-zA-Z]{1,5}",
        ) {
            let line = format!("{start}\"{folder}{stem}.h\" // \"y.h\"");
            let (inclusion, file) = (Inclusion::on_line(&line).unwrap(), stem.to_lowercase() + ".h");
            prop_assert!(inclusion.may_mean(&file) && !inclusion.may_mean("y.h"));
        }
    }
}
