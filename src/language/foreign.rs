//! Well-known languages with no built-in definition. A program in one is not its author's fault.

/// By the names that Kattis packages use.
const LANGUAGES: [(&str, &[&str]); 29] = [
    ("ada", &["adb", "ads"]),
    ("algol68", &["a68"]),
    ("apl", &["apl"]),
    ("clojure", &["clj"]),
    ("cobol", &["cob", "cbl"]),
    ("crystal", &["cr"]),
    ("dart", &["dart"]),
    ("elixir", &["ex", "exs"]),
    ("erlang", &["erl"]),
    ("forth", &["fth", "4th", "forth", "frt"]),
    ("fortran", &["f90", "f95", "f03"]),
    ("fsharp", &["fs", "fsx"]),
    ("gerbil", &["ss"]),
    ("groovy", &["groovy"]),
    ("julia", &["jl"]),
    ("lisp", &["lisp", "cl"]),
    ("nim", &["nim"]),
    ("objectivec", &["m"]),
    ("odin", &["odin"]),
    ("prolog", &["pl"]),
    ("r", &["r"]),
    ("racket", &["rkt"]),
    ("scheme", &["scm"]),
    ("simula", &["sim"]),
    ("smalltalk", &["st"]),
    ("snobol", &["sno"]),
    ("swift", &["swift"]),
    ("visualbasic", &["vb"]),
    ("zig", &["zig"]),
];

/// The language that a file's name suggests. A set may have defined it.
pub fn of_file(name: &str) -> Option<&'static str> {
    let extension = name.rsplit_once('.')?.1.to_lowercase();
    LANGUAGES.iter().find(|(_, known)| known.contains(&&*extension)).map(|(name, _)| *name)
}

pub(super) fn named(name: &str) -> Option<&'static str> {
    LANGUAGES.iter().map(|(known, _)| *known).find(|known| known.eq_ignore_ascii_case(name))
}

/// Perl and Prolog share an extension, but only Prolog has clauses.
pub(super) fn is_prolog(source: &[u8]) -> bool {
    let text = String::from_utf8_lossy(source);
    let is_clause = |line: &str| {
        let head = line.split_once(":-").map(|it| it.0.trim());
        head.is_some_and(|it| {
            it.chars().next().is_none_or(char::is_lowercase) && !it.contains(['$', '"', '#', '\''])
        })
    };
    text.lines().any(is_clause) && text.lines().any(|line| line.trim_end().ends_with('.'))
}

pub(super) fn advice(name: &str) -> String {
    format!("{name} is not a built-in language; add [languages.{name}] to judge.toml")
}
