//! The other files that a source names.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::inclusion::{Inclusion, path_parts};
use super::lexer::in_word;
use super::python::python_modules;
use crate::model::Syntax;

const HEADERS: [&str; 8] = ["h", "hh", "hpp", "hxx", "h++", "inc", "tcc", "ipp"];
const IMPORTING_WORDS: [&str; 12] = [
    "import",
    "from",
    "mod",
    "require",
    "require_once",
    "require_relative",
    "include_once",
    "dofile",
    "use",
    "include",
    "include_str",
    "source",
];

pub fn is_header(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, it)| HEADERS.contains(&it.to_lowercase().as_str()))
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|it| !in_word(it)).filter(|it| !it.is_empty())
}

fn is_identifier(name: &str) -> bool {
    !name.is_empty() && name.chars().all(in_word)
}

/// Sources too, not only headers.
pub fn quoted_includes(source: &str) -> impl Iterator<Item = &str> {
    Inclusion::all(source).filter(|it| it.is_quoted).map(|it| it.path)
}

fn included_header(line: &str) -> Option<&str> {
    let Inclusion { path, is_quoted } = Inclusion::on_line(line)?;
    // Other names in angle brackets are the system's, whatever lies beside the source.
    ((is_quoted || path == "testlib.h") && is_header(path)).then_some(path)
}

fn rust_module(line: &str) -> Option<&str> {
    // Asking first is much quicker, and few lines have it.
    let (before, rest) = line.contains("mod ").then(|| line.split_once("mod "))??;
    let name = rest.split_once(';')?.0.trim();
    (!before.contains("//") && is_identifier(name)).then_some(name)
}

fn top_level_modules(line: &str) -> impl Iterator<Item = &str> {
    let list = match line.strip_prefix("from ") {
        Some(rest) => rest.split_whitespace().next(),
        None => line.strip_prefix("import "),
    };
    let items = list.unwrap_or_default().split([',', ';']);
    items.filter_map(|item| item.split_whitespace().next()).filter(|name| is_identifier(name))
}

/// Relative to the source's folder. Only files of the language's own kind count, so that no
/// `#include` can fetch an answer into the sandbox.
pub fn imported_files(source: &str, syntax: Option<Syntax>) -> Vec<String> {
    let lines = source.lines().map(str::trim);
    match syntax {
        Some(Syntax::C) => lines.filter_map(included_header).map(str::to_owned).collect(),
        Some(Syntax::Rust) => lines
            .filter_map(rust_module)
            .flat_map(|name| [format!("{name}.rs"), format!("{name}/mod.rs")])
            .collect(),
        Some(Syntax::Python) => {
            lines.flat_map(top_level_modules).map(|it| format!("{it}.py")).collect()
        }
        Some(Syntax::Java) | None => Vec::new(),
    }
}

/// Whether it imports a file of that name from its own folder.
pub fn imports_file(source: &str, syntax: Option<Syntax>, file: &Path) -> bool {
    if syntax.is_none() {
        return source.contains(&format!("./{}", file.file_stem().unwrap_or_default().display()));
    }
    imported_files(source, syntax).iter().any(|name| file.file_name() == Some(name.as_ref()))
}

/// The names by which a source in any language may mean other files. Too many do less harm than
/// too few.
#[derive(Debug, Default)]
pub struct Mentions {
    pub names: HashSet<String>,
    /// `names` are in lower case.
    pub ignores_case: bool,
    /// Those that it makes an object of, or takes a member from.
    pub used_classes: HashSet<String>,
    /// Its `#include` lines, by the name of the file in lower case.
    inclusions: HashMap<String, Vec<String>>,
}

impl Mentions {
    /// For a language in which a class needs no import.
    pub fn of_classes(source: &str) -> Self {
        let mut used_classes = HashSet::new();
        for line in source.lines() {
            let is_used = |it: &&str| {
                it.starts_with(char::is_uppercase)
                    && (line.contains(&format!("{it}.")) || line.contains(&format!("new {it}")))
            };
            used_classes.extend(words(line).take(200).filter(is_used).map(str::to_owned));
        }
        Self { names: words(source).map(str::to_owned).collect(), used_classes, ..Self::default() }
    }

    pub fn in_any_case(source: &str) -> Self {
        Self {
            names: words(source).map(str::to_lowercase).collect(),
            ignores_case: true,
            ..Self::default()
        }
    }

    pub fn of_imports(source: &str, syntax: Option<Syntax>) -> Self {
        let mut names = Vec::new();
        // Where the syntax is known, Perl's `use` is a word like any other.
        let imports = |word| IMPORTING_WORDS.contains(&word) && (word != "use" || syntax.is_none());
        for line in source.lines().filter(|it| words(it).any(imports)) {
            for path in line.split(['"', '\'']).skip(1).step_by(2) {
                let file = path.rsplit('/').next().unwrap_or(path);
                names.extend([file, file.rsplit_once('.').map_or(file, |it| it.0)]);
            }
            names.extend(words(line).filter(|_| syntax != Some(Syntax::C)));
        }
        let mut mentions =
            Self { names: names.into_iter().map(str::to_owned).collect(), ..Self::default() };
        if syntax == Some(Syntax::Python) {
            // A list of names may run over several lines.
            let modules = python_modules(source);
            mentions.names.extend(modules.iter().flat_map(|it| it.split('/')).map(str::to_owned));
        }
        for line in source.lines() {
            if let Some(file) =
                Inclusion::on_line(line).and_then(|it| path_parts(it.path).next_back())
            {
                mentions
                    .inclusions
                    .entry(file.to_ascii_lowercase())
                    .or_default()
                    .push(line.to_owned());
            }
        }
        mentions
    }

    /// Whether an `#include` may mean the file of this name and path.
    pub fn includes(&self, name: &str, path: impl Fn() -> String) -> bool {
        let lines = self.inclusions.get(&name.to_ascii_lowercase()).into_iter().flatten();
        lines.filter_map(|it| Inclusion::on_line(it)).any(|it| it.may_mean(&path()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_languages_own_files_are_named() {
        let c = "# include \"a/b.H\"\n#include \"1.ans\"\n#include <math.h>\n#include<testlib.h>";
        assert_eq!(imported_files(c, Some(Syntax::C)), ["a/b.H", "testlib.h"]);
        let rust = "pub mod a;\n// mod b;\nmod c { }\nmod ../d;";
        assert_eq!(imported_files(rust, Some(Syntax::Rust)), ["a.rs", "a/mod.rs"]);
        let python = "import a, b as c\n  from d import e\nimport f.g";
        assert_eq!(imported_files(python, Some(Syntax::Python)), ["a.py", "b.py", "d.py"]);
    }
}
