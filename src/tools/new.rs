//! A small working problem to start from.

use std::fs;
use std::path::Path;

use crate::model::{Code, Finding, Result, Stop};
use crate::report::{Verbosity, print};
use crate::task::open_set;
use crate::text::{file_name, is_litter, printable, shell_word};

/// Each file's name and content.
type Files = &'static [(&'static str, &'static str)];

macro_rules! template {
    ($folder:literal: $($name:literal,)*) => {
        &[$(($name, include_str!(concat!("template/", $folder, $name)))),*]
    };
}

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
pub enum TemplateLanguage {
    Rust,
    Cpp,
    Python,
}

impl TemplateLanguage {
    /// The generators all draw as the Rust helper does, so one set of tests serves them.
    fn programs(self) -> Files {
        match self {
            Self::Rust => template!["rust/":
                "validator.rs",
                "generators/random.rs",
                "solutions/reference.rs",
                "solutions/wrong_answer/overflow.rs",
            ],
            Self::Cpp => template!["cpp/":
                "validator.cpp",
                "generators/random.cpp",
                "solutions/reference.cpp",
                "solutions/wrong_answer/overflow.cpp",
            ],
            Self::Python => template!["python/":
                "validator.py",
                "generators/integers.py",
                "solutions/reference.py",
                "solutions/wrong_answer/overflow.py",
            ],
        }
    }

    fn generator(self) -> &'static str {
        match self {
            Self::Rust | Self::Cpp => "random",
            // A `random.py` would shadow the module.
            Self::Python => "integers",
        }
    }
}

const TEXTS: Files = template!["": "problem.toml", "statement.md",];

const TESTS: Files = template!["":
    "tests/sample/1.in",
    "tests/sample/1.ans",
    "tests/secret/single.in",
    "tests/secret/single.ans",
    "tests/secret/overflow.in",
    "tests/secret/overflow.ans",
    "tests/secret/random-small.in",
    "tests/secret/random-small.ans",
    "tests/secret/random-large.in",
    "tests/secret/random-large.ans",
];

pub fn new_problem(given: &Path, language: TemplateLanguage, verbosity: Verbosity) -> Result<()> {
    let name = file_name(given);
    if name.is_empty() || is_litter(&name) {
        return Err(Stop::usage("a problem of that name would be passed over; choose another"));
    }
    let is_bare = given.as_os_str() == &*name;
    let parent = if is_bare { open_set()?.place_for_new() } else { None };
    let folder = parent.unwrap_or_default().join(given);
    let refused = |message| Stop::from(Finding::error(Code::Usage, message).at(&folder));
    if fs::read_dir(&folder).map_or(folder.exists(), |mut entries| entries.next().is_some()) {
        return Err(refused("this exists already; choose another name".to_owned()));
    }
    write(&folder, &title(&name), language)
        .map_err(|error| refused(format!("can't write this: {error}")))?;
    if verbosity != Verbosity::Quiet {
        let path = folder.to_string_lossy();
        let files: String = TEXTS
            .iter()
            .chain(language.programs())
            .map(|(name, _)| format!("  {name}\n"))
            .collect();
        print(&format!(
            "created {}\n{files}  tests/\nEdit them, then: judge regen {word} && judge verify {word}",
            printable(&path),
            word = shell_word(&path),
        ));
    }
    Ok(())
}

/// Letters and digits alone, which need no escaping in TOML or Markdown.
fn title(name: &str) -> String {
    let words: Vec<&str> =
        name.split(|it: char| !it.is_alphanumeric()).filter(|it| !it.is_empty()).collect();
    let text = if words.is_empty() { "problem".to_owned() } else { words.join(" ") };
    text.chars().take(1).flat_map(char::to_uppercase).chain(text.chars().skip(1)).collect()
}

fn write(folder: &Path, title: &str, language: TemplateLanguage) -> std::io::Result<()> {
    for (name, content) in [TEXTS, language.programs(), TESTS].concat() {
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        let content = content.replace("{{generator}}", language.generator());
        fs::write(path, content.replace("{{title}}", title))?;
    }
    Ok(())
}
