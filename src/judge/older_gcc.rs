//! C++ that was written before GCC 13, which added `std::format` and took `<cstdint>` out of
//! other headers. Older testlibs depend on neither having happened.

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
    if let Some(language) = source.language().filter(|it| !it.has_own_build())
        && any(lacks_cstdint)
        && !any(defines_fixed_width)
    {
        let added = ["-include", "cstdint"].map(String::from);
        let choices = language.spec.flags.iter().flatten();
        let flags = Some(choices.map(|it| Words([&it.0[..], &added].concat())).collect());
        let variant = language.variant(LanguageSpec { flags, ..language.spec.clone() });
        source.form = Form::Language(Arc::new(variant));
    }
    Ok(())
}
