//! Well-known languages with no built-in definition. A program in one is not its author's fault.

/// By the names that Kattis packages use.
const LANGUAGES: [(&str, &[&str]); 40] = [
    ("ada", &["adb", "ads"]),
    ("algol68", &["a68"]),
    ("apl", &["apl"]),
    ("clojure", &["clj"]),
    ("cobol", &["cob", "cbl"]),
    ("crystal", &["cr"]),
    ("csharp", &["cs"]),
    ("d", &["d"]),
    ("dart", &["dart"]),
    ("elixir", &["ex", "exs"]),
    ("erlang", &["erl"]),
    ("forth", &["fth", "4th", "forth", "frt"]),
    ("fortran", &["f90", "f95", "f03"]),
    ("fsharp", &["fs", "fsx"]),
    ("gerbil", &["ss"]),
    ("groovy", &["groovy"]),
    ("haskell", &["hs", "lhs"]),
    ("julia", &["jl"]),
    ("lisp", &["lisp", "cl"]),
    ("lua", &["lua"]),
    ("nim", &["nim"]),
    ("objectivec", &["m"]),
    ("ocaml", &["ml"]),
    ("odin", &["odin"]),
    ("pascal", &["pas", "dpr", "pp"]),
    ("perl", &["pm"]),
    ("php", &["php"]),
    ("prolog", &["pl"]),
    ("r", &["r"]),
    ("racket", &["rkt"]),
    ("ruby", &["rb"]),
    ("scala", &["scala"]),
    ("scheme", &["scm"]),
    ("simula", &["sim"]),
    ("smalltalk", &["st"]),
    ("snobol", &["sno"]),
    ("swift", &["swift"]),
    ("typescript", &["ts"]),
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

pub(super) fn advice(name: &str) -> String {
    // Perl and Prolog share an extension.
    let or = if name == "prolog" { " (or [languages.perl], if it is Perl)" } else { "" };
    format!("{name} is not a built-in language; add [languages.{name}] to judge.toml{or}")
}
