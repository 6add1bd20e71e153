//! Precompiling `<bits/stdc++.h>`, which is most of the time that a contest's C++ takes to build.
//!
//! GCC takes `NAME.gch` for a header wherever it meets one on the include path, if the flags
//! match. So the source and its command stay as they are, and only that path grows.

use std::sync::Arc;

use super::build::build_job;
use crate::exec::{Collect, Job, Precompiled, Reuse, Side};
use crate::language::{Blanks, Language, Source};
use crate::store::Blob;

const HEADER: &str = "bits/stdc++.h";
const SEARCH_PATH: &str = "CPLUS_INCLUDE_PATH";
/// How far into a source its first directive is looked for.
const START: u64 = 64 << 10;

/// For a lone source that includes the header before all else. A macro or a pragma above it, or a
/// file beside it with a library header's name, could change what the header means.
pub(super) fn precompiled_header(
    language: &Arc<Language>,
    source: &Source,
    flags: &[String],
    is_in_demand: bool,
) -> Option<Precompiled> {
    let [text] = source.files.values().collect::<Vec<_>>()[..] else { return None };
    let installed = language.installed().ok()?;
    let is_gcc = installed.version.contains("g++") && !installed.version.contains("clang");
    if !is_gcc || !starts_with_header(&text.text(START).ok()?) {
        return None;
    }
    let header = Source::of_text(language, format!("#include <{HEADER}>\n"));
    let mut maker = build_job(language, &header, flags, Side::Jury).ok()??;
    if maker.env.contains_key(SEARCH_PATH) {
        return None;
    }
    let blanks = Blanks { dir: ".", main: &header.main, ..Blanks::default() };
    let place = |blank| maker.argv.iter().position(|word| *word == blanks.fill_word(blank));
    let (input, output) = (place("{main}")?, place("{binary}")?);
    let made = format!("{HEADER}.gch");
    maker.argv[output].clone_from(&made);
    maker.argv.splice(input..input, ["-c", "-x", "c++-header"].map(String::from));
    maker.files.insert("bits/".to_owned(), Blob::empty());
    let maker = Job { collect: Collect::Only(made), reuse: Reuse::AnyExit, ..maker };
    Some(Precompiled { maker, variable: SEARCH_PATH.to_owned(), is_in_demand })
}

fn starts_with_header(text: &str) -> bool {
    let mut rest = text.trim_ascii_start();
    while let Some((comment, after)) = match rest.split_at_checked(2) {
        Some(("//", inside)) => inside.split_once('\n'),
        Some(("/*", inside)) => inside.split_once("*/"),
        _ => None,
    } {
        // A spliced line or a lone CR can end a comment elsewhere than it seems to.
        let splices = |line: &str| line.trim_end().ends_with('\\') || line.contains("??/");
        if comment.contains('\r') || comment.lines().any(splices) {
            return false;
        }
        rest = after.trim_ascii_start();
    }
    let after = |text, word| str::trim_start_matches(text, [' ', '\t']).strip_prefix(word);
    let name = after(rest, "#").and_then(|rest| after(rest, "include"));
    name.and_then(|name| after(name, "<").or_else(|| after(name, "\"")))
        .and_then(|name| name.strip_prefix(HEADER))
        .is_some_and(|rest| rest.starts_with(['>', '"']))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_comments_may_come_before_the_header() {
        for (start, is_first) in [
            ("", true),
            ("\n // a\n/* b\n c */ /**/", true),
            ("#define int long\n", false),
            ("#pragma GCC optimize(\"O3\")\n", false),
            ("// goes on \\\n", false),
            ("/* ends *\\\n/ int x; /* */\n", false),
            ("// ends\r#define A\n", false),
            ("/*", false),
        ] {
            let text = format!("{start}#include <bits/stdc++.h>\nint main() {{}}");
            assert_eq!(starts_with_header(&text), is_first, "{start:?}");
        }
        assert!(starts_with_header("# include\"bits/stdc++.h\""));
        assert!(!starts_with_header("#include <bits/stdc++.hpp>"));
    }
}
