//! Choosing among a person's files where the problem brings the program's start itself.

use std::collections::HashSet;

use super::Wanted;
use super::program::{Content, Part, best_rank};
use crate::code::{EntryPoint, is_driver_name, is_header, narrow_down};
use crate::language::Language;
use crate::model::Include;
use crate::text::read_text;
use crate::units::MIB;

/// The files that a problem includes for one language, if the program starts in them.
pub struct Driver<'a> {
    language: &'a Language,
    include: &'a Include,
    pub content: Content,
}

fn stem_of(name: &str) -> &str {
    name.rsplit_once('.').map_or(name, |it| it.0)
}

impl<'a> Driver<'a> {
    /// One for each language of these parts that has one.
    pub fn all(wanted: &'a Wanted, parts: &[&Part<'a>]) -> Vec<Self> {
        let mut seen = HashSet::new();
        let firsts =
            parts.iter().filter(|it| it.item.language().is_some_and(|it| seen.insert(&it.name)));
        firsts.filter_map(|first| Self::of(wanted, first, parts)).collect()
    }

    fn of(wanted: &'a Wanted, first: &Part<'a>, parts: &[&Part]) -> Option<Self> {
        let language = first.item.language()?;
        let has_sources = |it: &&Include| it.files.iter().any(|it| language.claims(&it.0));
        let includes = wanted.includes.iter().filter(has_sources);
        let include = includes.min_by_key(|it| it.languages.is_empty())?;
        let own = || parts.iter().filter(|it| it.shares_language(first));
        let (mut text, mut starts) = (String::new(), false);
        for (name, path) in
            include.files.iter().filter(|it| language.claims(&it.0) || is_header(&it.0))
        {
            let content = first.content_of(read_text(path, 4 * MIB).ok()?);
            let stem = stem_of(name);
            let is_library = own().any(|it| it.content().mentions.names.contains(stem));
            let is_called_so = stem.trim_matches('_').eq_ignore_ascii_case("main")
                || (is_driver_name(stem) && !is_library);
            let mut modules =
                own().map(|it| it.item.stem()).chain(include.submission_stem.as_deref());
            starts |= match first.entry_point() {
                EntryPoint::Script(_) => {
                    is_called_so
                        || modules.any(|it| it != stem && content.mentions.names.contains(it))
                }
                EntryPoint::LinkedMain => content.has_main,
                EntryPoint::MarkedMain(_) => {
                    content.has_main && (is_called_so || !own().any(|it| it.has_main()))
                }
            };
            text = text + &content.text + "\n";
        }
        starts.then(|| Self { language, include, content: first.content_of(text) })
    }

    pub fn drives(&self, part: &Part) -> bool {
        part.item.language().is_some_and(|it| it.name == self.language.name)
    }

    fn replaces(&self, part: &Part) -> bool {
        self.include.files.iter().any(|it| it.0 == part.item.name)
    }

    /// Whether it takes this file as a module, by its name.
    pub fn imports(&self, part: &Part) -> bool {
        self.drives(part)
            && !part.is_linked()
            && !self.replaces(part)
            && self.content.mentions.names.contains(part.module_name())
    }

    /// What it uses that this file defines.
    fn calls<'p>(&self, part: &'p Part) -> HashSet<&'p String> {
        self.content.outline().lacks(part.content().outline()).collect()
    }

    /// Whether it imports the submission by a name that none of these has.
    fn lacks_submission(&self, parts: &[Part], among: &[usize]) -> bool {
        self.include.submission_stem.as_ref().is_some_and(|stem| {
            self.content.mentions.names.contains(stem)
                && among.iter().all(|&at| parts[at].module_name() != stem)
        })
    }

    /// Whether it takes both, each for something else.
    fn takes_both(&self, a: &Part, b: &Part) -> bool {
        let (from_a, from_b) = (self.calls(a), self.calls(b));
        match a.is_linked() {
            true => self.drives(b) && !from_a.is_empty() && from_a.is_disjoint(&from_b),
            false => self.imports(a) && self.imports(b) && a.module_name() != b.module_name(),
        }
    }
}

/// Those of `among` that may be what a driver calls. More than one is a doubt.
pub fn called_candidates(
    drivers: &[Driver],
    parts: &[Part],
    among: &[usize],
    is_named: impl Fn(usize) -> bool,
) -> Vec<usize> {
    let holds = |at: usize, test: &dyn Fn(&Driver, &Part) -> bool| {
        drivers.iter().any(|it| it.drives(&parts[at]) && test(it, &parts[at]))
    };
    let lacking: Vec<_> = drivers.iter().filter(|it| it.lacks_submission(parts, among)).collect();
    let is_imported = |at| holds(at, &|driver, part| driver.imports(part));
    let best = best_rank(parts, among, &is_named);
    let needs = |user: usize, at: usize| user != at && parts[user].needs(&parts[at]);
    let preferences: [&dyn Fn(usize) -> bool; 10] = [
        &|at| best.contains(&at),
        &|at| holds(at, &|_, _| true),
        &|at| is_imported(at) != lacking.iter().any(|it| it.drives(&parts[at])),
        &|at| is_named(at) || !parts[at].is_test(),
        &|at| holds(at, &|driver, part| !driver.calls(part).is_empty()),
        &|at| holds(at, &|driver, part| !driver.replaces(part)),
        &is_named,
        &|at| !parts[at].is_draft(),
        &|at| !parts[at].has_main(),
        &|at| is_imported(at) || !among.iter().any(|&it| needs(it, at) && !parts[it].is_test()),
    ];
    let mut left = narrow_down(among.to_vec(), &preferences);
    let go_together = |&a: &usize| {
        let is_fellow = |b: usize| holds(a, &|driver, part| driver.takes_both(part, &parts[b]));
        left.iter().all(|&b| a == b || is_fellow(b))
    };
    if left.iter().all(go_together) {
        left.truncate(1);
    }
    left
}
