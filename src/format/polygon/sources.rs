//! A program from its `<source>`. Binaries are never used.

use std::path::Path;

use roxmltree::Node;

use super::manifest::Manifest;
use super::xml::{attribute, below};
use crate::language::is_further;
use crate::model::{Code, Dialect, Level, Program};

/// The start of a source type, and its language. The first that fits counts.
const TYPES: [(&str, &str); 27] = [
    ("c.", "c"),
    ("cpp", "cpp"),
    ("python.2", "python2"),
    ("python.pypy2", "python2"),
    ("python.pypy", "pypy"),
    ("python", "python"),
    ("javascript", "javascript"),
    ("js", "javascript"),
    ("nodejs", "javascript"),
    ("java", "java"),
    ("kotlin", "kotlin"),
    ("go", "go"),
    ("rust", "rust"),
    ("csharp", "csharp"),
    ("d.", "d"),
    ("delphi", "pascal"),
    ("pas", "pascal"),
    ("haskell", "haskell"),
    ("ocaml", "ocaml"),
    ("perl", "perl"),
    ("php", "php"),
    ("ruby", "ruby"),
    ("scala", "scala"),
    ("lua", "lua"),
    ("typescript", "typescript"),
    ("bash", "shell"),
    ("sh", "shell"),
];

fn builtin_language(source_type: &str) -> Option<&'static str> {
    let dotted = format!("{}.", source_type.to_lowercase());
    TYPES.iter().find(|(start, _)| dotted.starts_with(start)).map(|it| it.1)
}

/// What a type such as `cpp.g++17`, `cpp.gcc11-64-winlibs-g++20` or `rust.2021` declares.
fn dialect(source_type: &str) -> Dialect {
    let source_type = source_type.to_lowercase();
    let number_after = |word: &str| {
        let rest = source_type.rsplit_once(word)?.1;
        rest.split(|it: char| !it.is_ascii_digit()).next()?.parse::<u16>().ok()
    };
    let cpp = match source_type.as_str() {
        // These are older than any that names a standard, but testlib needs C++11.
        "cpp.g++" | "cpp.g++0x" | "cpp.ms" => Some(11),
        "cpp.ms2017" => Some(17),
        _ => number_after("++").filter(|year| *year >= 11),
    };
    Dialect {
        cpp,
        rust_edition: number_after("rust.").filter(|year| *year >= 2015),
        ..Dialect::default()
    }
}

/// The languages that a mask such as `cpp.*` or `java8;java11` covers.
pub fn languages_of_mask(mask: &str) -> Vec<&'static str> {
    let mut languages = Vec::new();
    for part in mask.split([';', ',', ' ']).filter(|part| !part.is_empty()) {
        let start = part.split('*').next().unwrap_or(part);
        languages.extend(builtin_language(start));
        // `java*` means the versions of Java, and `c*` is not taken for C++ either.
        let is_family = |it: &str| start.is_empty() || it.starts_with(start) && it.contains('.');
        if part.contains('*') {
            languages.extend(TYPES.iter().filter(|it| is_family(it.0)).map(|it| it.1));
        }
    }
    languages.sort_unstable();
    languages.dedup();
    languages
}

/// The set's own language for a type that no built-in one covers, by its name or an extension.
fn own_language(manifest: &Manifest, source_type: &str, path: &Path) -> Option<String> {
    let family = source_type.split('.').next().unwrap_or_default();
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let mut own = manifest.package.languages.iter();
    own.find(|(name, spec)| {
        *name == family || spec.extensions.iter().flatten().any(|it| *it == extension)
    })
    .map(|(name, _)| name.clone())
}

/// The program that `owner` holds. Where it can't be built, a finding of `level` says so.
pub fn program(manifest: &mut Manifest, owner: Node, level: Level) -> Option<Program> {
    let outcome = if level == Level::Error { "" } else { ", so it is left out" };
    let source = match below(owner, "source")[..] {
        [source] => source,
        ref all => {
            let message = format!("this has {} sources in place of one{outcome}", all.len());
            manifest.report(level, Code::Unsupported, owner, message);
            return None;
        }
    };
    let written = manifest.required_attribute(source, "path")?;
    let path = manifest.locate(source, written)?;
    if !path.exists() {
        let message = format!("{written} is missing{outcome}; restore it");
        manifest.report(level, Code::MissingSource, source, message);
        return None;
    }
    let mut program = Program::new(manifest.package.relative(&path), &path);
    if let Some(source_type) = attribute(source, "type") {
        program.dialect = Some(dialect(source_type));
        let builtin = builtin_language(source_type).map(str::to_owned);
        program.language = match builtin {
            Some(name) if !is_further(&name) => Some(name),
            _ => own_language(manifest, source_type, &path).or(builtin),
        };
        if program.language.is_none() {
            let message = format!(
                "no language is defined for {written}, of type `{source_type}`{outcome}; add one \
                 under [languages] in judge.toml"
            );
            manifest.report(level, Code::UnknownLanguage, source, message);
            return None;
        }
    }
    // A generator in files/ may well be named like a library that a Python solution imports.
    let is_python = program.language.as_ref().is_some_and(|it| it.starts_with("py"));
    if !(is_python && owner.has_tag_name("solution")) {
        let root = manifest.package.root.clone();
        let inside = manifest.package.list(&root);
        let files = inside.into_iter().filter(|it| it.is_named("files") && it.path.is_dir());
        program.search =
            files.filter(|it| manifest.package.kind(it).is_some()).map(|it| it.path).collect();
    }
    Some(program)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn the_standard_is_the_last_number_whatever_the_compiler(
            compiler in "(gcc1[1-4]-64-winlibs-|msys2-mingw64-9-|[é+a-f0-9-]{0,9})",
            year in 11..30_u16,
        ) {
            prop_assert_eq!(dialect(&format!("cpp.{compiler}G++{year}")).cpp, Some(year));
        }
    }
}
