//! What a Python source demands of the way that it is run.

use super::lexer::{Token, TokenKind, in_word, tokens};
use crate::model::Syntax;

fn without_comments_and_strings(source: &str) -> String {
    let kept = tokens(source, Syntax::Python).map(|Token { kind, text, .. }| match kind {
        TokenKind::Comment => "",
        TokenKind::Literal => "\"\"",
        _ => text,
    });
    kept.collect()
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
pub fn needs_python2(source: &str) -> bool {
    let code = without_comments_and_strings(source);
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

pub fn has_relative_import(source: &str) -> bool {
    uses(&without_comments_and_strings(source), "from").any(|(_, after)| after.starts_with('.'))
}

/// The paths, without `.py` or leading dots, at which its `import` statements may find modules.
pub fn python_modules(source: &str) -> Vec<String> {
    let code = without_comments_and_strings(source).replace("\\\n", " ");
    let path = |dotted: &str| dotted.trim_matches('.').replace('.', "/");
    let mut modules = Vec::new();
    for (before, after) in uses(&code, "import") {
        let list = match after.strip_prefix('(') {
            Some(inside) => inside.split([')', '(']).next(),
            None => after.split(['\n', ';']).next(),
        };
        let statement = before.rsplit(['\n', ';', ':']).next().unwrap_or_default();
        let package = path(statement.trim().strip_prefix("from").unwrap_or_default().trim());
        let names =
            list.unwrap_or_default().split(',').filter_map(|it| it.split_whitespace().next());
        modules.extend(names.map(|name| path(&format!("{package}.{name}"))));
        modules.extend((!package.is_empty()).then_some(package));
    }
    modules
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn imports_are_read_as_paths() {
        let source =
            "import a.b as c, d # import e\nif f: from .g import (\n h,\n i)\nfrom . import j";
        assert_eq!(python_modules(source), ["a/b", "d", "g/h", "g/i", "g", "j"]);
    }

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
