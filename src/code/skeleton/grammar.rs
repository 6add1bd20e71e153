//! The little that must be known of a language to find its statements.

use std::collections::HashSet;
use std::path::Path;

use crate::model::Syntax;
use crate::text::among;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Grammar {
    /// With C++.
    C,
    /// With C#, and others that put a type before a name.
    Java,
    /// With TypeScript.
    JavaScript,
    Go,
    /// With Scala and Swift.
    Kotlin,
    Rust,
    Python,
    /// A statement is a line, and this starts a comment.
    Plain(&'static str),
}

const EXTENSIONS: [(&str, Grammar); 11] = [
    ("c cc cp cpp cxx c++ h hh hpp hxx h++ tpp ino cu", Grammar::C),
    ("java cs d dart", Grammar::Java),
    ("js mjs cjs jsx ts tsx", Grammar::JavaScript),
    ("go", Grammar::Go),
    ("kt kts scala swift", Grammar::Kotlin),
    ("rs", Grammar::Rust),
    ("py py2 py3 pyw", Grammar::Python),
    ("rb pl sh bash r jl tcl awk nim ex exs cr", Grammar::Plain("#")),
    ("hs lua sql adb elm vhd", Grammar::Plain("--")),
    ("lisp scm rkt clj asm s", Grammar::Plain(";")),
    ("pas pp dpr php ml fs zig v m f90 vb", Grammar::Plain("//")),
];

const EVERYWHERE: &str = "if else for while return break continue true false";
const LIKE_C: &str = "do switch case default try catch throw class new this const static public private protected enum void";
const PRIMITIVES: &str = "int long short char float double bool struct goto using namespace";

impl Grammar {
    pub const FAMILIES: usize = EXTENSIONS.len();

    pub fn family(self) -> usize {
        EXTENSIONS.iter().position(|it| it.1 == self).unwrap_or(0)
    }

    /// `None` for a name that is not known as a source's.
    pub fn of_file(name: &str) -> Option<Self> {
        let extension = Path::new(name).extension()?.to_str()?.to_lowercase();
        EXTENSIONS.iter().find(|it| among(it.0, &extension)).map(|it| it.1)
    }

    pub(super) fn syntax(self) -> Syntax {
        match self {
            Self::C => Syntax::C,
            Self::Rust => Syntax::Rust,
            Self::Python | Self::Plain("#") => Syntax::Python,
            _ => Syntax::Java,
        }
    }

    /// As in `int x`, and not `let x: int`.
    pub(super) fn puts_type_first(self) -> bool {
        matches!(self, Self::C | Self::Java)
    }

    pub(super) fn ends_at_line_break(self) -> bool {
        !matches!(self, Self::C | Self::Java | Self::Rust)
    }

    /// Whether a condition needs no brackets, so that only its `{` ends it.
    pub(super) fn has_bare_conditions(self) -> bool {
        matches!(self, Self::Go | Self::Rust)
    }

    pub(super) fn keywords(self) -> HashSet<&'static str> {
        let lists: &[&str] = match self {
            Self::C => &[
                LIKE_C,
                PRIMITIVES,
                "unsigned signed auto sizeof typedef template typename operator delete \
                inline constexpr union extern friend virtual nullptr NULL and or not",
            ],
            Self::Java => &[
                LIKE_C,
                PRIMITIVES,
                "boolean byte final extends implements interface throws package import \
                instanceof super abstract foreach var readonly override internal assert null finally",
            ],
            Self::JavaScript => &[
                LIKE_C,
                "let var function of in async await export import typeof undefined extends \
                delete yield interface null finally",
            ],
            Self::Go => &[
                "func var const type struct interface range switch case default defer go package import \
                nil map int int64 float64 string bool byte",
            ],
            Self::Kotlin => &[
                LIKE_C,
                "fun func def val var let when in is until object override package import \
                interface lateinit struct null finally",
            ],
            Self::Rust => &[
                "fn let mut pub loop match in as impl struct enum trait use mod const static self where",
            ],
            Self::Python => &[
                "def class elif in is not and or import from as try except finally with lambda pass \
                raise yield global nonlocal del assert async await True False None self",
            ],
            Self::Plain(_) => &[
                "begin end then do done fi to in of let def function procedure local var my sub case \
                repeat until unless where and or not div mod elif elsif elseif define lambda cond",
            ],
        };
        lists.iter().chain([&EVERYWHERE]).flat_map(|it| it.split_whitespace()).collect()
    }
}
