//! What Python programs need: the right major version, and a package around relative imports.

use std::io;
use std::path::Path;

use super::{Form, Source, file_name};
use crate::language::{Catalog, binary};
use crate::store::Blob;

const PACKAGE: &str = "__program__";

/// The text without its comments, and with every literal emptied.
fn code_of(text: &str) -> String {
    let (mut code, mut rest) = (String::new(), text);
    while let Some(at) = rest.find(['#', '"', '\'']) {
        code.push_str(&rest[..at]);
        rest = &rest[at..];
        let opens = |quote: &&str| rest.starts_with(*quote);
        let Some(quote) = ["\"\"\"", "'''", "\"", "'"].into_iter().find(opens) else {
            rest = &rest[rest.find('\n').unwrap_or(rest.len())..];
            continue;
        };
        code.push_str("\"\"");
        let mut inside = rest[quote.len()..].chars();
        while !inside.as_str().is_empty() && !inside.as_str().starts_with(quote) {
            if inside.next() == Some('\\') {
                inside.next();
            }
        }
        rest = inside.as_str().strip_prefix(quote).unwrap_or_default();
    }
    code + rest
}

fn in_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// What stands before and after each use of a name that is nobody's attribute.
fn uses<'a>(code: &'a str, name: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
    let sides = code.match_indices(name).map(|(at, _)| (&code[..at], &code[at + name.len()..]));
    sides
        .filter(|(before, after)| {
            !before.ends_with(|it| in_word(it) || it == '.') && !after.starts_with(in_word)
        })
        .map(|(before, after)| {
            (before.trim_end_matches([' ', '\t']), after.trim_start_matches(' '))
        })
}

/// Whether it has a `print` statement, or calls a built-in function that Python 3 lacks.
pub(super) fn needs_python2(text: &str) -> bool {
    let code = code_of(text);
    let prints = uses(&code, "print").any(|(before, after)| {
        let word = after.split(|it| !in_word(it)).next().unwrap_or_default();
        (before.is_empty() || before.ends_with(['\n', ':', ';']))
            && (after.starts_with(|it| in_word(it) || it == '"') || after.starts_with(">>"))
            && !["if", "else", "for", "in", "is", "or", "and"].contains(&word)
    });
    let serves_both = ["NameError", "version_info", "except:"].iter().any(|it| code.contains(it));
    let lacks = |name| {
        let defines = |(before, after): (&str, &str)| {
            after.starts_with('=') || ["def", "import", " as"].iter().any(|it| before.ends_with(it))
        };
        uses(&code, name).any(|(before, after)| after.starts_with('(') || before.ends_with('='))
            && !uses(&code, name).any(defines)
    };
    prints || (!serves_both && ["raw_input", "xrange"].into_iter().any(lacks))
}

impl Source {
    /// Goes by the `#!` lines. Old problems name no version, so theirs is told from the code.
    pub(super) fn choose_python(&mut self, is_jurys: bool, catalog: &Catalog) -> io::Result<()> {
        if self.language().is_none_or(|language| language.name != "python") {
            return Ok(());
        }
        let texts = self.sources.iter().map(|name| self.text_of(name));
        let texts = texts.collect::<io::Result<Vec<_>>>()?;
        let lines = texts.iter().filter_map(|text| binary::interpreter(text.as_bytes()));
        let mut stated = lines.filter(|(program, _)| program != "python");
        let mut language = stated.find_map(|(program, _)| catalog.of_interpreter(&program));
        if language.is_none() && is_jurys && !self.main.ends_with(".py3") {
            self.seems_python2 = texts.iter().any(|text| needs_python2(text));
            language = catalog.named("python2").ok().filter(|_| self.seems_python2);
        }
        if let Some(language) = language.filter(|it| it.spec.syntax == self.syntax()) {
            self.form = Form::Language(language.clone());
        }
        Ok(())
    }

    /// Only what the program can reach must be well-formed: a folder may hold a broken draft.
    pub(super) fn drop_unused_modules(&mut self) {
        let texts: Vec<String> =
            self.sources.iter().map(|name| self.text_of(name).unwrap_or_default()).collect();
        let lines = texts.iter().flat_map(|text| text.lines()).filter(|it| it.contains("import"));
        let words: std::collections::HashSet<&str> =
            lines.flat_map(|line| line.split(|it| !in_word(it))).collect();
        self.sources.retain(|name| {
            let stem = Path::new(name).file_stem().unwrap_or_default().to_string_lossy();
            *name == self.main || *name == self.shown.0 || words.contains(&*stem)
        });
    }

    /// A relative import works only in a module that was itself imported from a package.
    pub(super) fn start_as_package(&mut self) -> io::Result<()> {
        let folder = self.main.strip_suffix(&file_name(Path::new(&self.main))).unwrap_or_default();
        let mut is_relative = false;
        for name in &self.sources {
            if name.strip_prefix(folder).is_some_and(|name| !name.contains('/')) {
                let code = code_of(&self.text_of(name)?);
                is_relative |= uses(&code, "from").any(|(_, after)| after.starts_with('.'));
            }
        }
        let Some(module) = self.main.strip_suffix(".py").filter(|_| is_relative) else {
            return Ok(());
        };
        let quoted = |text: String| serde_json::Value::from(text).to_string();
        let launcher = format!(
            "import os, runpy, sys\nsys.path.insert(1, os.path.join(sys.path[0], {}))\n\
             runpy.run_module({}, run_name='__main__', alter_sys=True)\n",
            quoted(format!("{PACKAGE}/{folder}")),
            quoted(format!("{PACKAGE}.{}", module.replace('/', "."))),
        );
        let inside = |name: &String| format!("{PACKAGE}/{name}");
        self.files = self.files.iter().map(|(name, file)| (inside(name), file.clone())).collect();
        self.files.entry(format!("{PACKAGE}/__init__.py")).or_insert_with(Blob::empty);
        self.sources = self.sources.iter().map(inside).collect();
        self.main = "__start__.py".to_owned();
        self.files.insert(self.main.clone(), Blob::from_bytes(launcher));
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn python2_is_told_by_its_code_alone() {
        for old in [
            "print 'a'",
            "if a: print b",
            "print >>f, 1",
            "print\"a\"",
            "n = raw_input()",
            "read = raw_input",
        ] {
            assert!(needs_python2(old), "{old}");
        }
        for new in [
            "print (1)",
            "# print it\n'''\nprint the sum\n'''",
            "s = 'a\\'; print b'",
            "xrange = range\nxrange(3)",
            "out.print if a else b",
            "f = lambda: print if a else b",
            "try: raw_input()\nexcept NameError: input()",
        ] {
            assert!(!needs_python2(new), "{new}");
        }
    }
}
