//! C++ that was written for an older GCC. Versions 11 to 13 each took headers out of others, and 13
//! added `std::format`. Older testlibs and validators depend on none of that having happened.

use std::io;
use std::sync::Arc;

use crate::language::{Form, Source};
use crate::model::{Dialect, LanguageSpec, Words};
use crate::store::Blob;

/// `format("%d", 1)` picks `std::format` over testlib's function, and gives `%d`. This overload
/// fits better than either, and calls testlib's.
const TESTLIB_FORMAT: &str = r"
#if __cplusplus >= 202002L && !defined(JUDGE_TESTLIB_FORMAT)
#define JUDGE_TESTLIB_FORMAT
template <class First, class... Rest>
std::string format(const char *text, First &&first, Rest &&...rest) {
    std::string (*plain)(const char *, ...) = ::format;
    return plain(text, first, rest...);
}
#endif
";
const FIXED_WIDTHS: [&str; 4] = ["int8_t", "int16_t", "int32_t", "int64_t"];
/// Headers that others once brought along, with what shows that a source needs each.
const ONCE_IMPLIED: [(&str, &[&str]); 5] = [
    ("array", &["std::array<"]),
    ("iterator", &["std::istream_iterator<", "std::ostream_iterator<"]),
    ("limits", &["std::numeric_limits<"]),
    ("memory", &["std::unique_ptr<", "std::shared_ptr<", "std::make_unique<", "std::make_shared<"]),
    ("utility", &["std::exchange("]),
];

fn is_testlib(name: &str) -> bool {
    name.rsplit('/').next() == Some("testlib.h")
}

fn has_older_format(testlib: &str) -> bool {
    testlib.contains("std::string format(const char") && !testlib.contains("__cpp_lib_format")
}

fn means_std_format(text: &str) -> bool {
    let mut patterns = text.split("format(\"").skip(1).filter_map(|rest| rest.split('"').next());
    patterns.any(|it| !it.contains('%') && it.contains('{'))
}

fn lacks_cstdint(text: &str) -> bool {
    FIXED_WIDTHS.iter().any(|name| text.contains(name))
        && !["stdint", "inttypes", "bits/stdc++.h"].iter().any(|header| text.contains(header))
}

fn lacks(text: &str, header: &str, signs: &[&str]) -> bool {
    signs.iter().any(|it| text.contains(it))
        && ![header, "bits/stdc++.h"].iter().any(|it| text.contains(&format!("<{it}>")))
}

/// Its own `typedef` may not agree with the header's.
fn defines_fixed_width(text: &str) -> bool {
    FIXED_WIDTHS.iter().any(|name| text.contains(&format!("{name};")))
}

/// For a package's programs, and for any that is built with testlib.
pub(super) fn keep_working(source: &mut Source, dialect: Dialect) -> io::Result<()> {
    if dialect.cpp.is_none() && !source.files.keys().any(|name| is_testlib(name)) {
        return Ok(());
    }
    let read = |(name, file): (&String, &Blob)| Ok((name.clone(), file.text(file.len())?));
    let texts: Vec<(String, String)> = source.files.iter().map(read).collect::<io::Result<_>>()?;
    let any = |holds: fn(&str) -> bool| texts.iter().any(|(_, text)| holds(text));

    let is_due = |name: &str, text: &str| is_testlib(name) && has_older_format(text);
    for (name, _) in texts.iter().filter(|it| is_due(&it.0, &it.1) && !any(means_std_format)) {
        let testlib = source.files[name].head(source.files[name].len())?;
        let mended = Blob::from_bytes([&testlib, TESTLIB_FORMAT.as_bytes()].concat());
        source.files.insert(name.clone(), mended);
    }
    // Not for every program, since a header that comes first disables the precompiled one.
    let is_cpp = source.language().is_some_and(|it| it.name == "cpp");
    let lacking = ONCE_IMPLIED.into_iter().filter(|(header, signs)| {
        is_cpp && texts.iter().any(|(_, text)| lacks(text, header, signs))
    });
    let cstdint = (any(lacks_cstdint) && !any(defines_fixed_width)).then_some("cstdint");
    let headers = cstdint.into_iter().chain(lacking.map(|it| it.0));
    let added = Vec::from_iter(headers.flat_map(|it| ["-include", it]).map(String::from));
    if let Some(language) = source.language().filter(|it| !it.has_own_build() && !added.is_empty())
    {
        let choices = language.spec.flags.iter().flatten();
        let flags = Some(choices.map(|it| Words([&it.0[..], &added].concat())).collect());
        let variant = language.variant(LanguageSpec { flags, ..language.spec.clone() });
        source.form = Form::Language(Arc::new(variant));
    }
    Ok(())
}
