//! What a person's files say of one another, and in which of them the program starts.

use std::cell::OnceCell;

use super::item::{Item, Kind};
use super::names::is_main;
use super::owners::Upload;
use crate::code::{
    EntryPoint, Inclusion, Mentions, Outline, narrow_down, python_modules, shared_ending,
};
use crate::model::Syntax;
use crate::text::{is_draft, read_text, words};
use crate::units::MIB;

/// A file of such a name is imported by its folder's.
const PACKAGE_STEMS: [&str; 3] = ["__init__", "mod", "index"];
/// Python files that only tools start.
const TOOL_SCRIPTS: [&str; 3] = ["__init__.py", "setup.py", "conftest.py"];

/// A file, read only if its name does not settle the matter.
pub struct Part<'a> {
    pub file: &'a Upload,
    pub item: &'a Item,
    content: OnceCell<Content>,
}

pub struct Content {
    pub text: String,
    pub has_main: bool,
    pub mentions: Mentions,
    syntax: Option<Syntax>,
    outline: OnceCell<Outline>,
}

impl Content {
    pub fn outline(&self) -> &Outline {
        self.outline.get_or_init(|| Outline::of(&self.text, self.syntax))
    }

    /// Whether it imports a Python module by way of this folder.
    pub fn imports_through(&self, folder: &str) -> bool {
        let is_inside = |module: &String| module.split('/').next() == Some(folder);
        self.syntax == Some(Syntax::Python) && python_modules(&self.text).iter().any(is_inside)
    }
}

impl<'a> Part<'a> {
    pub fn new(file: &'a Upload) -> Self {
        Self { file, item: &file.item, content: OnceCell::new() }
    }

    fn syntax(&self) -> Option<Syntax> {
        match self.item.kind {
            Kind::Header => Some(Syntax::C),
            _ => self.item.language()?.spec.syntax,
        }
    }

    pub fn is_in(&self, language: &str) -> bool {
        self.item.language().is_some_and(|it| it.family() == language)
    }

    pub fn has_classes(&self) -> bool {
        self.syntax() == Some(Syntax::Java)
            || ["kotlin", "csharp", "scala"].iter().any(|it| self.is_in(it))
    }

    /// Whether its language uses the sources that it is built with, without naming their files.
    pub fn is_linked(&self) -> bool {
        self.syntax() == Some(Syntax::C) || self.has_classes() || self.is_in("go")
    }

    pub fn entry_point(&self) -> EntryPoint<'a> {
        let language = self.item.language().filter(|_| !self.is_in("javascript"));
        language.map_or(EntryPoint::Script(&[]), |it| it.entry_point())
    }

    /// Any text, read in this file's language.
    pub fn content_of(&self, text: String) -> Content {
        // OCaml names a module, and Pascal a unit, in another letter case than its file.
        let mentions = match self.has_classes() {
            _ if self.is_in("ocaml") || self.is_in("pascal") => Mentions::in_any_case(&text),
            true => Mentions::of_classes(&text),
            false => Mentions::of_imports(&text, self.syntax()),
        };
        let has_main = self.entry_point().has_main_in(&text);
        Content { text, has_main, mentions, syntax: self.syntax(), outline: OnceCell::new() }
    }

    pub fn content(&self) -> &Content {
        let text = || match self.item.kind {
            Kind::Binary { .. } => String::new(),
            _ => read_text(&self.item.real, 4 * MIB).unwrap_or_default(),
        };
        self.content.get_or_init(|| self.content_of(text()))
    }

    pub fn is_script(&self) -> bool {
        matches!(self.entry_point(), EntryPoint::Script(_))
    }

    pub fn has_main(&self) -> bool {
        !self.is_script() && self.content().has_main
    }

    /// Not one under an `#if`.
    pub fn has_sure_main(&self) -> bool {
        self.has_main()
            && (self.syntax() != Some(Syntax::C)
                || self.content().outline().defined.contains("main"))
    }

    pub fn shares_language(&self, other: &Self) -> bool {
        match (self.syntax(), self.item.language(), other.item.language()) {
            (Some(syntax), ..) => other.syntax() == Some(syntax),
            (None, Some(own), Some(others)) => own.name == others.name,
            _ => false,
        }
    }

    pub fn shared_folders(&self, other: &Self) -> usize {
        self.item.folders.iter().zip(&other.item.folders).take_while(|(a, b)| a == b).count()
    }

    /// Its path without the first `skipped` folders.
    pub fn path_from(&self, skipped: usize) -> String {
        [&self.item.folders[skipped..], std::slice::from_ref(&self.item.name)].concat().join("/")
    }

    pub fn is_package(&self) -> bool {
        PACKAGE_STEMS.contains(&self.item.stem())
    }

    pub fn module_name(&self) -> &'a str {
        let folder = self.item.folders.last().filter(|_| self.is_package());
        folder.map_or(self.item.stem(), String::as_str)
    }

    fn is_code(&self) -> bool {
        self.syntax().is_some() || self.item.language().is_some()
    }

    pub fn needs(&self, other: &Self) -> bool {
        if !self.is_code() || !other.item.is_readable() {
            return false;
        }
        let Content { text, mentions, .. } = self.content();
        let Mentions { names, used_classes, .. } = mentions;
        let stem = other.item.stem();
        let is_named = names.contains(stem)
            || (self.content().mentions.ignores_case && names.contains(&stem.to_lowercase()))
            || names.contains(other.module_name());
        let is_included = match self.syntax() {
            Some(Syntax::C) => mentions.includes(&other.item.name, || other.path_from(0)),
            _ => !self.has_classes() && stem != other.item.name && names.contains(&other.item.name),
        };
        let is_go_package = || {
            let is_imported = |folder: &String| text.contains(&format!("/{folder}\""));
            self.is_in("go")
                && !other.is_test()
                && other.item.folders.last().is_some_and(is_imported)
        };
        is_included
            || (self.shares_language(other)
                && (is_named || is_go_package())
                && (!other.has_main() || used_classes.contains(stem)))
    }

    /// Whether it names the other's folder too, so that no nearer file of that name is meant.
    pub fn spells_out(&self, other: &Self) -> bool {
        let Some(folder) = other.item.folders.last() else { return false };
        let Content { text, mentions, .. } = self.content();
        let path = other.path_from(0);
        match self.syntax() {
            Some(Syntax::C) => Inclusion::all(text).any(|it| shared_ending(it.path, &path) > 1),
            _ if self.is_in("go") => true,
            _ => {
                let stem = other.item.stem();
                let ways = [".", "/", "::"].map(|gap| format!("{folder}{gap}{stem}"));
                mentions.names.contains(stem) && ways.iter().any(|it| text.contains(it))
            }
        }
    }

    pub fn is_test(&self) -> bool {
        let is_test = |word: &String| word == "test" || word == "tests";
        let stem = self.item.stem();
        words(stem).iter().any(is_test)
            || stem.ends_with("Test")
            || self.item.folders.iter().any(is_test)
    }

    pub fn is_draft(&self) -> bool {
        is_draft(self.item.stem()) || self.item.folders.iter().any(|it| is_draft(it))
    }

    /// Lower is likelier to be what was meant: beside a source, a script only builds it.
    fn rank(&self, is_named: bool) -> u8 {
        match &self.item.kind {
            Kind::Source(_) if TOOL_SCRIPTS.contains(&&*self.item.name) => 2,
            Kind::Source(language) if is_named || !language.is_often_auxiliary() => 0,
            Kind::Source(language) if language.name != "shell" && is_main(self.item.stem()) => 0,
            Kind::UndefinedLanguage => 0,
            Kind::Script if is_named => 0,
            Kind::Source(language) if language.name != "shell" => 1,
            Kind::Binary { runs_here: true } => 3,
            Kind::Binary { runs_here: false } => 4,
            _ => 2,
        }
    }
}

/// Those of `among` that are of the likeliest kind.
pub fn best_rank(parts: &[Part], among: &[usize], is_named: impl Fn(usize) -> bool) -> Vec<usize> {
    let rank = |at: usize| parts[at].rank(is_named(at));
    let best = among.iter().map(|&at| rank(at)).min();
    among.iter().copied().filter(|&at| Some(rank(at)) == best).collect()
}

/// Those of `among` in which the program may start. More than one is a doubt.
pub fn entry_candidates(
    parts: &[Part],
    among: &[usize],
    named: impl Fn(usize) -> bool,
) -> Vec<usize> {
    let called_main = |at: usize| is_main(parts[at].item.stem());
    let needs = |user: usize, at: usize| user != at && parts[user].needs(&parts[at]);
    let is_module = |at: usize| {
        among.iter().any(|&it| parts[at].shares_language(&parts[it]) && parts[it].has_main())
    };
    let is_in_project = |at: usize| {
        let is_project = |it: &Part| {
            [".vcxproj", ".csproj", ".cbp"].iter().any(|end| it.item.name.ends_with(end))
        };
        parts.iter().any(|it| is_project(it) && it.item.folders == parts[at].item.folders)
    };
    // Some call their program `test`.
    let is_only_reader = |at: usize| {
        let reads =
            |at: usize| ["input(", "stdin"].iter().any(|it| parts[at].content().text.contains(it));
        let is_framed =
            ["unittest", "pytest"].iter().any(|it| parts[at].content().text.contains(it));
        parts[at].item.stem() == "test"
            && !among.iter().any(|&it| named(it) || called_main(it))
            && reads(at)
            && !is_framed
            && among.iter().all(|&it| it == at || needs(at, it))
            && among.len() > 2
    };
    let preferences: [&dyn Fn(usize) -> bool; 11] = [
        // Before the next, since the only `main` is often in a class such as `AccountTest`.
        &|at| parts[at].is_script() || parts[at].has_main() || (named(at) && !is_module(at)),
        &|at| parts[at].item.real.metadata().is_ok_and(|it| it.len() > 0),
        &is_only_reader,
        &|at| named(at) || !parts[at].is_test(),
        &|at| !among.iter().any(|&user| called_main(user) && needs(user, at)),
        &named,
        &called_main,
        &|at| !parts[at].is_draft(),
        &|at| !among.iter().any(|&user| needs(user, at) && !parts[user].is_test()),
        &|at| parts[at].is_script() || parts[at].has_sure_main(),
        &is_in_project,
    ];
    narrow_down(best_rank(parts, among, &named), &preferences)
}
