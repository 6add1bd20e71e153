//! The headers and modules that a source names, which are built with it.
//!
//! Only files of the language's own kind are brought along, so that no `#include` can fetch an
//! answer into the sandbox.

use std::path::{Component, Path, PathBuf};

use crate::model::Syntax;

const HEADERS: [&str; 7] = ["h", "hh", "hpp", "hxx", "inc", "tcc", "ipp"];

pub fn is_header(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, it)| HEADERS.contains(&it.to_lowercase().as_str()))
}

fn is_identifier(name: &str) -> bool {
    !name.is_empty() && name.chars().all(|it| it.is_alphanumeric() || it == '_')
}

fn included(line: &str) -> Option<String> {
    let rest = line.strip_prefix('#')?.trim_start().strip_prefix("include")?.trim_start();
    let name = match rest.strip_prefix('"') {
        Some(quoted) => quoted.split_once('"')?.0,
        // Other names in angle brackets are the system's, whatever lies beside the source.
        None => rest.starts_with("<testlib.h>").then_some("testlib.h")?,
    };
    is_header(name).then(|| name.to_owned())
}

/// Whatever `#include "…"` names, sources too.
pub fn quoted_includes(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter_map(|line| {
        let rest = line.trim().strip_prefix('#')?.trim_start().strip_prefix("include")?;
        Some(rest.trim_start().strip_prefix('"')?.split_once('"')?.0)
    })
}

fn rust_module(line: &str) -> Option<&str> {
    let (before, rest) = line.split_once("mod ")?;
    let name = rest.split_once(';')?.0.trim();
    (!before.contains("//") && is_identifier(name)).then_some(name)
}

fn python_modules(line: &str) -> Vec<&str> {
    let list = match line.strip_prefix("from ") {
        Some(rest) => rest.split_whitespace().next(),
        None => line.strip_prefix("import "),
    };
    let first_word = |item| str::split_whitespace(item).next();
    let modules = list.into_iter().flat_map(|list| list.split([',', ';'])).filter_map(first_word);
    modules.filter(|name| is_identifier(name)).collect()
}

/// The files that `text` may mean, relative to its own folder.
pub fn named_in(text: &str, syntax: Syntax) -> Vec<String> {
    let lines = text.lines().map(str::trim);
    match syntax {
        Syntax::C => lines.filter_map(included).collect(),
        Syntax::Rust => lines
            .filter_map(rust_module)
            .flat_map(|name| [format!("{name}.rs"), format!("{name}/mod.rs")])
            .collect(),
        Syntax::Python => lines.flat_map(python_modules).map(|name| format!("{name}.py")).collect(),
        Syntax::Java => Vec::new(),
    }
}

/// `name` as seen from the relative `folder`, unless it is absolute or climbs out.
pub fn resolve(folder: &Path, name: &str) -> Option<PathBuf> {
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
pub fn user_include_path() -> Vec<PathBuf> {
    let lists = ["CPATH", "CPLUS_INCLUDE_PATH", "C_INCLUDE_PATH"].map(std::env::var_os);
    lists.iter().flatten().flat_map(std::env::split_paths).filter(|it| it.is_absolute()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_languages_own_files_are_named() {
        let c = "# include \"a/b.H\"\n#include \"1.ans\"\n#include <math.h>\n#include<testlib.h>";
        assert_eq!(named_in(c, Syntax::C), ["a/b.H", "testlib.h"]);
        let rust = "pub mod a;\n// mod b;\nmod c { }\nmod ../d;";
        assert_eq!(named_in(rust, Syntax::Rust), ["a.rs", "a/mod.rs"]);
        let python = "import a, b as c\n  from d import e\nimport f.g";
        assert_eq!(named_in(python, Syntax::Python), ["a.py", "b.py", "d.py"]);
    }

    #[test]
    fn a_name_stays_inside() {
        assert_eq!(resolve(Path::new("a"), "../b/./c.h"), Some("b/c.h".into()));
        assert_eq!(resolve(Path::new("a"), "../../c.h"), None);
        assert_eq!(resolve(Path::new("a"), "/c.h"), None);
    }
}
