//! The texts in which a problem is put to its contestants.

use std::collections::BTreeMap;
use std::path::PathBuf;

/// As Polygon and CMS name them in folders and files.
const LANGUAGES: &str = "arabic=ar armenian=hy azerbaijani=az belarusian=be bulgarian=bg catalan=ca \
    chinese=zh croatian=hr czech=cs danish=da dutch=nl english=en estonian=et finnish=fi french=fr \
    georgian=ka german=de greek=el hebrew=he hindi=hi hungarian=hu icelandic=is indonesian=id \
    italian=it japanese=ja kazakh=kk korean=ko kyrgyz=ky latvian=lv lithuanian=lt mongolian=mn \
    norwegian=no persian=fa polish=pl portuguese=pt romanian=ro russian=ru serbian=sr slovak=sk \
    slovene=sl spanish=es swedish=sv tajik=tg thai=th turkish=tr ukrainian=uk uzbek=uz vietnamese=vi";

/// The endings of the files that contestants are shown in place of a sample test's own.
pub const STAND_IN_ENDINGS: [&str; 5] =
    [".interaction", ".in.statement", ".ans.statement", ".in.download", ".ans.download"];

/// Loading opens none of these paths, so whoever does must see that they stay in the problem.
#[derive(Debug, Clone, Default)]
pub struct Statements {
    /// The one to print where no language is asked for comes first.
    pub all: Vec<Statement>,
    pub samples: ShownSamples,
    /// What `@{param.NAME}` stands for.
    pub parameters: BTreeMap<String, String>,
}

/// What contestants are shown as samples.
#[derive(Debug, Clone, Default)]
pub enum ShownSamples {
    /// The sample tests, or the files such as `1.interaction` that lie beside them.
    #[default]
    Tests,
    /// The same, and in this folder such a file needs no test, and `1.out` outranks the answer.
    Kattis(PathBuf),
    /// Only each `NAME.in` and `NAME.out` in this folder, since the tests hold a grader's secrets.
    Public(PathBuf),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Statement {
    /// A code such as `en` or `pt-br`, if the package tells.
    pub language: Option<String>,
    pub path: PathBuf,
    pub markup: Markup,
    /// In this language, where the package has it apart from the text.
    pub title: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Markup {
    Markdown,
    /// Markdown with `@{…}`, which holds several languages, and formulas in its blocks of code.
    LibraryChecker,
    Latex,
    /// The path is a folder with `legend.tex`, `input.tex` and the like.
    LatexSections,
    Pdf,
}

/// The code for `russian`, `RU`, `pt_BR` and the like, if the language is a known one.
pub fn language_code(name: &str) -> Option<String> {
    let name = name.to_lowercase().replace('_', "-");
    let (language, region) = name.split_once('-').unwrap_or((&name, ""));
    let mut known = LANGUAGES.split(' ').filter_map(|it| it.split_once('='));
    let (_, code) = known.find(|it| it.0 == language || it.1 == language)?;
    match region.len() {
        0 => Some(code.to_owned()),
        2 | 4 if region.bytes().all(|it| it.is_ascii_lowercase()) => {
            Some(format!("{code}-{region}"))
        }
        _ => None,
    }
}
