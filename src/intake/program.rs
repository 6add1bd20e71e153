//! Which of a person's files is the program, and which others it is built with.

use std::cell::OnceCell;

use super::item::{Item, Kind};
use super::names::{is_main, words};
use super::owners::Upload;
use crate::code::{EntryPoint, Mentions, narrow_down};
use crate::model::Syntax;
use crate::text::read_text;
use crate::units::MIB;

/// A file of such a name is imported by its folder's.
const PACKAGE_STEMS: [&str; 3] = ["__init__", "mod", "index"];

/// A file, read only if its name does not settle the matter.
pub struct Part<'a> {
    pub file: &'a Upload,
    pub item: &'a Item,
    content: OnceCell<Content>,
}

struct Content {
    has_main: bool,
    mentions: Mentions,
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

    fn is_in(&self, language: &str) -> bool {
        self.item.language().is_some_and(|it| it.family() == language)
    }

    pub fn has_classes(&self) -> bool {
        self.syntax() == Some(Syntax::Java) || self.is_in("kotlin")
    }

    fn entry_point(&self) -> EntryPoint<'_> {
        let language = self.item.language().filter(|_| !self.is_in("javascript"));
        language.map_or(EntryPoint::Script(&[]), |it| it.entry_point())
    }

    fn content(&self) -> &Content {
        self.content.get_or_init(|| {
            let text = read_text(&self.item.real, 4 * MIB).unwrap_or_default();
            let mentions = match self.has_classes() {
                true => Mentions::of_classes(&text),
                false => Mentions::of_imports(&text, self.syntax()),
            };
            Content { has_main: self.entry_point().has_main_in(&text), mentions }
        })
    }

    fn is_script(&self) -> bool {
        matches!(self.entry_point(), EntryPoint::Script(_))
    }

    pub fn has_main(&self) -> bool {
        !self.is_script() && self.content().has_main
    }

    fn shares_language(&self, other: &Self) -> bool {
        match (self.syntax(), self.item.language(), other.item.language()) {
            (Some(syntax), ..) => other.syntax() == Some(syntax),
            (None, Some(own), Some(others)) => own.name == others.name,
            _ => false,
        }
    }

    fn needs(&self, other: &Self) -> bool {
        if self.syntax().is_none() && self.item.language().is_none() || !other.item.is_readable() {
            return false;
        }
        let Mentions { names, used_classes } = &self.content().mentions;
        let stem = other.item.stem();
        let package = other.item.folders.last().filter(|_| PACKAGE_STEMS.contains(&stem));
        let is_named = names.contains(stem) || package.is_some_and(|it| names.contains(it));
        let is_included =
            !self.has_classes() && stem != other.item.name && names.contains(&other.item.name);
        is_included
            || (is_named
                && self.shares_language(other)
                && (!other.has_main() || used_classes.contains(stem)))
    }

    fn is_test(&self) -> bool {
        let is_test = |word: &String| word == "test" || word == "tests";
        let stem = self.item.stem();
        words(stem).iter().any(is_test)
            || stem.ends_with("Test")
            || self.item.folders.iter().any(is_test)
    }

    /// Lower is likelier to be what was meant: beside a source, a script only builds it.
    fn rank(&self, is_named: bool) -> u8 {
        match &self.item.kind {
            Kind::Source(language) if is_named || language.name != "shell" => 0,
            // A compiler leaves `.d` files too.
            Kind::UndefinedLanguage if !self.item.name.ends_with(".d") => 0,
            Kind::Script if is_named => 0,
            Kind::Binary { runs_here: true } => 2,
            Kind::Binary { runs_here: false } => 3,
            _ => 1,
        }
    }
}

/// Those of `among` in which the program may start. More than one is a doubt.
pub fn entry_candidates(
    parts: &[Part],
    among: &[usize],
    is_named: impl Fn(&Item) -> bool,
) -> Vec<usize> {
    let named = |at: usize| is_named(parts[at].item);
    let rank = |at: usize| parts[at].rank(named(at));
    let best = among.iter().map(|&at| rank(at)).min();
    let called_main = |at: usize| is_main(parts[at].item.stem());
    let needs = |user: usize, at: usize| user != at && parts[user].needs(&parts[at]);
    let is_module = |at: usize| {
        among.iter().any(|&it| parts[at].shares_language(&parts[it]) && parts[it].has_main())
    };
    let preferences: [&dyn Fn(usize) -> bool; 7] = [
        &|at| Some(rank(at)) == best,
        &|at| named(at) || !parts[at].is_test(),
        &|at| parts[at].is_script() || parts[at].has_main() || (named(at) && !is_module(at)),
        &|at| !among.iter().any(|&user| called_main(user) && needs(user, at)),
        &named,
        &called_main,
        &|at| !among.iter().any(|&user| needs(user, at) && !parts[user].is_test()),
    ];
    narrow_down(among.to_vec(), &preferences)
}

/// `main` and all that it needs. Those in `own` are for this problem alone, so they are linked
/// in even if nothing names them.
pub fn with_companions(parts: &[Part], main: usize, own: &[usize]) -> Vec<usize> {
    let start = &parts[main];
    let links_all = start.syntax() == Some(Syntax::C) || start.has_classes() || start.is_in("go");
    let is_linked = |at: &usize| {
        let part = &parts[*at];
        links_all
            && *at != main
            && part.item.is_program()
            && start.shares_language(part)
            && part.item.folders.starts_with(&start.item.folders)
            && !part.is_test()
            && !part.has_main()
            && start.has_main()
    };
    let mut found: Vec<usize> =
        [main].into_iter().chain(own.iter().copied().filter(is_linked)).collect();
    let mut rest: Vec<usize> = (0..parts.len()).filter(|at| !found.contains(at)).collect();
    let mut next = 0;
    while let Some(&user) = found.get(next).filter(|_| !rest.is_empty()) {
        next += 1;
        let user = &parts[user];
        let nearness = |at: usize| {
            let folders = &parts[at].item.folders;
            let shared = folders.iter().zip(&user.item.folders).take_while(|(a, b)| a == b).count();
            (shared, *folders == user.item.folders)
        };
        // Of several `util.h`, one for each problem, it means the nearest.
        let is_nearest = |at: usize| {
            let name = &parts[at].item.name;
            PACKAGE_STEMS.contains(&parts[at].item.stem())
                || !(0..parts.len())
                    .any(|it| parts[it].item.name == *name && nearness(it) > nearness(at))
        };
        found.extend(rest.extract_if(.., |at| user.needs(&parts[*at]) && is_nearest(*at)));
    }
    found
}
